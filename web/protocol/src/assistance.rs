//! Colours, steppers, completion and help.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::places::Place;

/// The tokens that are wanted are those from `from` to `to`.
#[derive(Deserialize, TS)]
pub struct Colouring {
    pub name: String,
    pub text: String,
    pub from: usize,
    pub to: usize,
}

#[derive(Deserialize, TS)]
pub struct Cursor {
    pub name: String,
    pub text: String,
    pub at: usize,
}

#[derive(Serialize, TS)]
pub struct Colours {
    pub tokens: Vec<Token>,
    pub steppers: Vec<Stepper>,
}

#[derive(Serialize, TS)]
pub struct Token {
    #[serde(flatten)]
    pub place: Place,
    /// `call`, or the library's name for its kind.
    pub kind: String,
}

#[derive(Serialize, TS)]
pub struct Stepper {
    #[serde(flatten)]
    pub place: Place,
    pub name: String,
    pub down: Option<String>,
    pub up: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Completions {
    /// What an option would replace.
    pub place: Place,
    pub options: Vec<Completion>,
}

#[derive(Serialize, TS)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    pub about: String,
}

/// The nearest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CompletionKind {
    Local,
    Defined,
    BuiltIn,
}

/// Help on the word at a place.
#[derive(Serialize, TS)]
pub struct Explained {
    pub place: Place,
    pub signature: String,
    pub about: String,
}

/// One entry of the reference.
#[derive(Serialize, TS)]
pub struct Entry {
    pub name: String,
    pub group: String,
    pub signature: String,
    pub about: String,
    pub examples: Vec<String>,
}
