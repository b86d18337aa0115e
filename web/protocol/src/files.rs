//! Documents, and which of them another reads.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StoredFile {
    Text(String),
    Base64(String),
}

/// All that a script or a draft reads, directly or not: scripts, sheets, included drafts and pictures.
#[derive(Serialize, TS)]
pub struct Reads {
    pub files: Vec<Read>,
    /// False if an error or slow work kept some of it from being run, so that it may read more.
    pub complete: bool,
}

#[derive(Serialize, TS)]
pub struct Read {
    pub name: String,
    pub found: bool,
    /// For a sheet, each tab that was asked for. Null is a `sheet(…)` that names none.
    pub tabs: Vec<Option<String>>,
}
