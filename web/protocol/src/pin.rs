//! What has moved since the answers were pinned.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::files::StoredFile;
use crate::places::Place;

#[derive(Deserialize, TS)]
pub struct PinChange {
    /// Every file as it was when the answers were pinned, or null once they are not.
    pub files: Option<BTreeMap<String, StoredFile>>,
}

/// The questions that moved, largest first.
#[derive(Serialize, TS)]
pub struct SincePin {
    pub listed: Vec<Movement>,
    /// With those that are too many to list.
    pub count: usize,
}

#[derive(Serialize, TS)]
pub struct Movement {
    /// Null for a question that is gone.
    pub place: Option<Place>,
    pub question: String,
    /// How it was worded, if that was otherwise.
    pub was: Option<String>,
    pub brief: String,
    /// HTML, for an answer of many figures that has no place of its own to show them.
    pub details: Option<String>,
}

/// How far one statement has moved.
#[derive(Serialize, TS)]
pub struct Moved {
    pub changed: bool,
    pub html: String,
}
