//! A sheet, as scripts will read it.

use serde::Serialize;
use ts_rs::TS;

#[derive(Default, Serialize, TS)]
pub struct Tab {
    pub name: Option<String>,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<SheetCell>>,
    pub unshown: usize,
    pub problem: Option<String>,
    /// Why the first few cells that cannot be read are errors.
    pub flaws: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct SheetCell {
    pub text: String,
    /// `blank`, or the library's name for its kind.
    pub kind: String,
}
