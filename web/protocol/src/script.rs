//! A script, and its answers statement by statement.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::pin::{Moved, SincePin};
use crate::places::{Fix, Place, Problem};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ScriptRequest {
    pub name: String,
    pub text: String,
    /// Of a chart, in pixels.
    pub width: u32,
    /// The ids of work that must not be started.
    pub held: Vec<String>,
    pub wishes: Vec<Wishes>,
    pub overlay_view: View,
}

/// What the user has asked of the statement that stands `at` some place.
#[derive(Clone, Default, Deserialize, TS)]
pub struct Wishes {
    pub at: usize,
    pub look: Look,
    /// It was stopped before its id was known, and is held unless its answer is.
    pub stopped: bool,
}

/// How the user wants one statement shown.
#[derive(Clone, Default, Deserialize, TS)]
pub struct Look {
    pub view: View,
    /// A table in place of a picture, or the reverse. Null leaves it to the engine.
    pub figures: Option<bool>,
    pub asides: Vec<AsideKind>,
    /// For a throw.
    pub seed: u32,
    pub overlaid: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum View {
    #[default]
    Exactly,
    AtLeast,
    AtMost,
}

/// Something more that can be asked of a statement.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AsideKind {
    Explanation,
    Throw,
    Levers,
    Lookup,
}

/// What the engine says while it works on a script. An `index` counts the statements of the outline.
#[derive(Serialize, TS)]
#[serde(tag = "event", rename_all = "camelCase")]
pub enum Report {
    Outline { statements: Vec<Place> },
    Working { index: Option<usize>, id: String },
    Cell { index: usize, cell: Cell },
    Overlay { shown: Option<Shown> },
    Pin { each: Vec<Option<Moved>>, all: Option<SincePin> },
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    /// The same for as long as a question, and all that it reads, are the same. A definition has none.
    pub id: Option<String>,
    pub is_held: bool,
    /// The broken statement that it is waiting for.
    pub waits_for: Option<Place>,
    pub answers: Vec<Shown>,
    /// How many more answers there are than are shown.
    pub unshown: usize,
    pub problems: Vec<Problem>,
    pub asides: Vec<Aside>,
    /// Those that can be asked of it.
    pub aside_kinds: Vec<AsideKind>,
    /// What its first answer can put into the script.
    pub offers: Vec<Offer>,
}

#[derive(Serialize, TS)]
pub struct Offer {
    /// Of the answer's table, from 0. Null if it is the whole table.
    pub row: Option<usize>,
    pub fix: Fix,
}

#[derive(Serialize, TS)]
pub struct Aside {
    pub kind: AsideKind,
    pub html: String,
}

#[derive(Clone, Serialize, TS)]
pub struct Shown {
    pub kind: ShownKind,
    pub html: String,
    /// Whether it is a picture, or could be drawn as one.
    pub chart: bool,
    /// Whether it is shown as a table.
    pub figures: bool,
    /// Whether its chances can be added up, to give "at least" and "at most".
    pub cumulative: bool,
    /// Whether it can be laid over other rolls.
    pub roll: bool,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ShownKind {
    Line,
    Block,
    Pass,
    Fail,
    Undecided,
}
