//! A word processor's document that has been checked.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::places::Severity;

#[derive(Deserialize, TS)]
pub struct DocxRequest {
    pub name: String,
    /// A comment to read or write with it, which it does not have yet.
    pub tie: Option<Tie>,
}

#[derive(Deserialize, TS)]
pub struct Tie {
    /// Those of an untied figure.
    pub from: usize,
    pub to: usize,
    pub code: String,
    /// The path of a script for the document to `use` from its start.
    pub rules: Option<String>,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DocxCopy {
    Tied,
    Mended,
    ForPlayers,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SavedDocx {
    Base64(String),
    Problem(String),
}

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DocxReading {
    /// In the order in which they stand.
    pub figures: Vec<DocxFigure>,
    /// Mistakes in its comments, and checks that do not pass.
    pub problems: Vec<DocxProblem>,
    /// Whether an error has left some of it unread.
    pub has_error: bool,
    pub can_mend: bool,
    /// Whether it takes any name from a script or a library.
    pub uses_rules: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DocxFigure {
    /// Its bytes in the document's words.
    pub from: usize,
    pub to: usize,
    pub heading: Option<String>,
    /// Its sentence or its row, in three parts.
    pub before: String,
    pub text: String,
    pub after: String,
    pub state: FigureState,
    /// Its expression, and the value of that.
    pub source: Option<String>,
    pub value: Option<String>,
    /// What is wrong with it.
    pub fault: Option<String>,
    /// How many figures it stands for, if it is an untied table.
    pub in_table: Option<usize>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FigureState {
    Right,
    Stale,
    Untied,
}

#[derive(Serialize, TS)]
pub struct DocxProblem {
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    /// Where it lies, in words.
    pub origin: Option<String>,
}
