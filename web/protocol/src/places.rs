//! Places in documents, and what is wrong there.

use serde::Serialize;
use ts_rs::TS;

/// A stretch of one document. It counts UTF-16 units, as the editor does: in the text that came with the request, or
/// for any other document in the text as it is stored.
#[derive(Clone, Serialize, TS)]
pub struct Place {
    pub file: String,
    pub from: usize,
    pub to: usize,
    /// That of `from`, counting from 1.
    pub line: usize,
}

#[derive(Clone, Serialize, TS)]
pub struct Edit {
    #[serde(flatten)]
    pub place: Place,
    pub insert: String,
}

/// Its edits are made together, and may be in several documents.
#[derive(Clone, Serialize, TS)]
pub struct Fix {
    pub label: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Serialize, TS)]
pub struct Problem {
    pub place: Place,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    /// Where the mistake lies, in words, if that is outside the statement that met it.
    pub origin: Option<String>,
    pub fixes: Vec<Fix>,
}
