//! A draft that has been checked.

use serde::Serialize;
use ts_rs::TS;

use crate::pin::SincePin;
use crate::places::{Fix, Problem};

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub page: String,
    /// Whether an error has left the page unfinished.
    pub has_error: bool,
    /// The page with its stale figures marked, if it has any. A mark's `data-finding` counts among `failures`.
    pub preview: Option<String>,
    /// How many figures and checks it holds.
    pub checked: usize,
    /// Those that are not right.
    pub failures: Vec<Problem>,
    /// Mistakes in its code, missing pictures and dead links.
    pub problems: Vec<Problem>,
    /// What `check --fix` would do.
    pub mend_all: Option<Fix>,
    pub since_pin: Option<SincePin>,
}
