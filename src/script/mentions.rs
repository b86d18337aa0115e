//! The words that scripts have used, which tell whether a name that was set from outside can matter.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::diagnostic::{Diagnostic, nearest};
use crate::syntax::{TokenKind, tokens};

/// The names in the scripts that sessions have read. Its clones share one list, so that it can serve many files.
#[derive(Clone, Debug, Default)]
pub struct Mentions(Arc<Mutex<BTreeSet<String>>>);

impl Mentions {
    /// A warning, if no script has mentioned this name that [`Session::set`](super::Session::set) was given.
    pub fn unused(&self, name: &str) -> Option<Diagnostic> {
        let (words, name) = (self.words(), name.split(['(', '[', '.']).next().unwrap_or_default().trim());
        if words.contains(name) {
            return None;
        }
        let warning = Diagnostic::warning(format!("--set {name} changed nothing, since no script mentions `{name}`"));
        Some(match nearest(name, words.iter().map(String::as_str)) {
            Some(near) => warning.with_help(format!("did you mean `{near}`?")),
            None => warning,
        })
    }

    fn words(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn note(&self, code: &str) {
        let names = tokens(code).into_iter().filter(|token| matches!(token.kind, TokenKind::Name | TokenKind::Target));
        self.words().extend(names.map(|token| word_at(&code[token.range]).to_owned()));
    }
}

/// The `skill` of `skill+`.
pub(super) fn word_at(token: &str) -> &str {
    token
        .split(|c: char| (c.is_ascii_punctuation() && c != '_') || matches!(c, '‐'..='―' | '−'))
        .next()
        .unwrap_or_default()
}
