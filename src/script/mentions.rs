//! The names that scripts have used, which tell whether one that was set from outside can matter.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::diagnostic::{Diagnostic, nearest};
use crate::syntax::{TokenKind, tokens};

/// The names in the scripts that sessions have read. Its clones share one list, so that it can serve many files.
#[derive(Clone, Debug, Default)]
pub struct Mentions(Arc<Mutex<Names>>);

#[derive(Debug, Default)]
struct Names {
    written: BTreeSet<String>,
    /// Those that were set from outside, and that some question reads.
    read: BTreeSet<String>,
}

impl Mentions {
    /// An error, if no question has read this name that [`Session::set`](super::Session::set) was given.
    pub fn unused(&self, name: &str) -> Option<Diagnostic> {
        let (names, name) = (self.names(), top_level_name(name));
        if names.read.contains(name) {
            return None;
        }
        let error = Diagnostic::error(format!("--set {name} changes nothing, since no question reads `{name}`"));
        Some(match nearest(name, names.written.iter().map(String::as_str)).filter(|near| *near != name) {
            Some(near) => error.with_help(format!("did you mean `{near}`?")),
            None => error.with_help(
                "it sets a top-level name that a script reads, and no parameter, loop's variable or library's own name",
            ),
        })
    }

    fn names(&self) -> MutexGuard<'_, Names> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn note(&self, code: &str) {
        let names = tokens(code).into_iter().filter(|token| matches!(token.kind, TokenKind::Name | TokenKind::Target));
        self.names().written.extend(names.map(|token| word_at(&code[token.range]).to_owned()));
    }

    pub(super) fn is_read(&self, name: &str) -> bool {
        self.names().read.contains(name)
    }

    pub(super) fn note_read(&self, name: &str) {
        self.names().read.insert(name.to_owned());
    }
}

/// The `units` of `units["Levy"].Shoot`, and the `f` of `f(x)`.
pub(super) fn top_level_name(set: &str) -> &str {
    set.split(['(', '[', '.']).next().unwrap_or_default().trim()
}

/// The `skill` of `skill+`.
pub(super) fn word_at(token: &str) -> &str {
    token
        .split(|c: char| (c.is_ascii_punctuation() && c != '_') || matches!(c, '‐'..='―' | '−'))
        .next()
        .unwrap_or_default()
}
