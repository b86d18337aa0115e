//! The top-level names of a session, and the files that they came from.

use super::Mentions;
use crate::diagnostic::{SourceId, Span};
use crate::eval::ScopeId;
use crate::prob::{Lookup, OrderedMap};

#[derive(Clone, Debug)]
pub(super) struct Defined {
    pub slot: usize,
    pub span: Span,
    pub params: Option<Vec<String>>,
    pub imported: bool,
}

#[derive(Clone, Default)]
pub(super) struct Definitions {
    /// Names that were set from outside, which scripts cannot change.
    pub overrides: Vec<String>,
    /// The top-level names in which a place was set from outside, each with that place as it was written.
    pub places: Vec<(String, String)>,
    pub mentions: Option<Mentions>,
    /// By the file that they stand in.
    pub scopes: OrderedMap<ScopeId, OrderedMap<String, Defined>>,
    /// Files and libraries by name. None while one is still being read.
    pub loaded: Lookup<String, Option<ScopeId>>,
    pub libraries: Vec<ScopeId>,
    /// The texts of those libraries.
    pub bundled: Vec<SourceId>,
}

impl Definitions {
    pub fn note_mentions(&self, code: &str) {
        self.mentions.iter().for_each(|mentions| mentions.note(code));
    }

    /// Those of every file and library.
    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        self.scopes.values().flatten().map(|(name, _)| name.as_str())
    }

    /// So that a file that has been edited is read again.
    pub fn forget_files(&mut self) {
        self.loaded.clear();
    }
}
