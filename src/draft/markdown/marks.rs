//! The marks that set oddsmith's blocks, spans and comments apart from a draft's others.

use crate::draft::found::labelled_code;

pub(super) const OPEN: &str = "<!--";
pub(super) const CLOSE: &str = "-->";
/// Markdown treats these as it does a comment's marks, and they are as long as Obsidian's `%%`, for which they stand.
pub(super) const INSTRUCTION: [&str; 2] = ["<?", "?>"];

/// Whether a fence's class asks for the source to be shown, or None if the block is not ours.
pub(super) fn shows_source(class: &str) -> Option<bool> {
    match class.to_ascii_lowercase().as_str() {
        "odds" => Some(false),
        "odds-show" => Some(true),
        _ => None,
    }
}

/// The expression in a code span. A bare `odds:` is someone writing about the feature.
pub(super) fn span_code(span: &str) -> Option<&str> {
    span.trim_start().strip_prefix("odds:").filter(|code| !code.trim().is_empty())
}

/// What follows `<!-- odds:`, if the text starts so.
pub(super) fn comment_code(text: &str) -> Option<&str> {
    labelled_code(text.strip_prefix(OPEN).or_else(|| text.strip_prefix(INSTRUCTION[0]))?)
}

/// The mark that ends the comment with which the text starts.
pub(super) fn closer(text: &str) -> &'static str {
    if text.starts_with(INSTRUCTION[0]) { INSTRUCTION[1] } else { CLOSE }
}

/// Whether the text starts with what was surely meant for `<!-- odds:`, and would otherwise go unchecked. Word
/// processors turn `--` into a dash.
pub(super) fn is_garbled_comment(text: &str) -> bool {
    let Some(rest) = text.strip_prefix("<!").filter(|_| comment_code(text).is_none()) else { return false };
    let rest = rest.trim_start_matches(['-', '–', '—']).trim_start();
    let (word, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
    let first = rest.split_whitespace().next().unwrap_or_default();
    let is_call = first.starts_with(char::is_alphabetic) && first.contains('(');
    match word.to_ascii_lowercase().as_str() {
        "odds" => first.starts_with(':') || is_call,
        "odd" | "oddsmith" => {
            rest.starts_with(':') && rest.split_whitespace().nth(1).is_some_and(|code| code.contains('('))
        }
        _ => false,
    }
}
