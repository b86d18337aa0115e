//! What could finish the word being typed.

use super::locals::locals;
use super::preview;
use crate::eval::builtins::entries;
use crate::library::LIBRARIES;
use crate::script::{Session, options};
use crate::sorting::Sorting;
use crate::syntax::{RESERVED, TokenKind, tokens};

/// What could stand in place of the end of the text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Completion {
    /// The byte from which the text would be replaced.
    pub start: usize,
    /// In alphabetical order.
    pub words: Vec<String>,
    /// Whether a file's path is being typed. Only the host knows what files there are.
    pub is_path: bool,
}

/// `typed` is a script up to the cursor.
pub fn complete(typed: &str, session: &Session) -> Completion {
    complete_at(typed, typed.len(), session)
}

/// As [`complete`], with the cursor at byte `at`. What follows may bind a name, as in `[n for n in 1..6]`.
pub(super) fn complete_at(script: &str, at: usize, session: &Session) -> Completion {
    let typed = &script[..at];
    let line = typed.rsplit('\n').next().unwrap_or_default();
    let word = last_word(line);
    let before = &line[..line.len() - word.len()];
    let follows =
        |text: &str, word: &str| last_word(text.trim_end_matches([' ', '\t', '('])).eq_ignore_ascii_case(word);
    let last = tokens(line).pop().filter(|token| token.range.end == line.len());
    let words = match last.as_ref().map(|token| (token.kind, line.split_at(token.range.start))) {
        Some((TokenKind::Text, (head, text))) if follows(head, "use") || follows(head, "sheet") => {
            let start = typed.len() - text.trim_start_matches('"').len();
            return Completion { start, words: Vec::new(), is_path: true };
        }
        _ if follows(before, "use") => starting_with(word, LIBRARIES.iter().map(|library| library.name)),
        Some((TokenKind::Name | TokenKind::Keyword | TokenKind::Operator, _))
            if before.ends_with('.') && !before.ends_with("..") =>
        {
            let head = before.trim_end_matches(|c: char| c.is_alphanumeric() || "_.".contains(c));
            let owner = &before[head.len()..before.len() - 1];
            let fields = preview::fields(owner, session).unwrap_or_else(|| session.field_names());
            starting_with(word, fields.iter().map(String::as_str).filter(|field| last_word(field) == *field))
        }
        Some((TokenKind::Name | TokenKind::Keyword, _)) => {
            let mut own = locals(script, at);
            own.extend(session.names().into_iter().map(|known| known.name));
            let others = ["save"].into_iter().chain(session.remembers_answers().then_some("ans"));
            let is_shown = tokens(line)
                .iter()
                .any(|token| ["table", "plot"].contains(&&*line[token.range.clone()].to_lowercase()));
            let others = others.chain(options().filter(|_| is_shown && before.trim_end().ends_with(',')));
            let built_in = entries().map(|entry| entry.name).chain(RESERVED.iter().copied()).chain(others);
            starting_with(word, own.iter().map(String::as_str).chain(built_in.map(|name| name as &str)))
        }
        _ => return Completion { start: typed.len(), words: Vec::new(), is_path: false },
    };
    Completion { start: typed.len() - word.len(), words, is_path: false }
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..]
}

/// The known words that start with `start`, in order; in any letter case, if none does in the same.
pub fn starting_with<'a>(start: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let lower = start.to_lowercase();
    let mut fitting: Vec<_> = known.into_iter().filter(|word| word.to_lowercase().starts_with(&lower)).collect();
    if fitting.iter().any(|word| word.starts_with(start)) {
        fitting.retain(|word| word.starts_with(start));
    }
    fitting.order();
    fitting.dedup();
    fitting.into_iter().map(str::to_owned).collect()
}
