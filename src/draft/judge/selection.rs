//! Finds the last figure in the words that a comment is on. It is then read as one that stands before a comment.

use std::ops::Range;

use super::figure::{PERCENT, certainty, is_dash};
use super::value::numbers;
use crate::answer::Datum;
use crate::draft::found::{Prose, Selection};

/// Room for any figure with its bound and its twin, or for a text.
const MOST_BYTES_BEFORE: usize = 400;
/// A selection of this many words is a name or a phrase, and a longer one is a sentence.
const MOST_WORDS_OF_A_NAME: usize = 3;

/// The paragraph's words up to the end of the figure, and where that is in the draft.
pub(crate) fn leading_to_figure(draft: &str, selection: &Selection, value: &Datum) -> (Prose, usize) {
    let selected = selection.range.clone();
    let (words, truth) = (&draft[selected.clone()], value.cell(None));
    if is_dash(words) {
        return (Prose::plain(draft, selected.clone()), selected.end);
    }
    let is_number = numbers(value).is_some();
    let is_text = matches!(value, Datum::Text(_) | Datum::Truth(_)) || !is_number && !truth.contains(char::is_numeric);
    let name = is_text.then(|| named(draft, selection, &truth)).flatten();
    let end = match &name {
        Some(name) => name.end,
        None if is_text => selected.end,
        None => last_figure_end(draft, &selected, is_number).unwrap_or(selected.end),
    };
    let near = draft.ceil_char_boundary(end.saturating_sub(MOST_BYTES_BEFORE));
    let start = draft[near..end].rfind(['\n', '\t']).map_or(near, |edge| near + edge + 1);
    let emphasis = name.map_or(0..0, |name| name.start.max(start) - start..end - start);
    (Prose::plain(draft, start..end).with_emphasis(emphasis), end)
}

/// The words that stand for a text, if the selection shows where they start, as bold type does in Markdown.
fn named(draft: &str, selection: &Selection, truth: &str) -> Option<Range<usize>> {
    let words = &draft[selection.range.clone()];
    let count = words.split_whitespace().count();
    let ends_in_truth =
        words.trim_end_matches(['.', ',']).to_lowercase().ends_with(&format!(" {}", truth.to_lowercase()));
    let is_name = count < MOST_WORDS_OF_A_NAME || count == MOST_WORDS_OF_A_NAME && !ends_in_truth;
    let stressed =
        selection.stressed.clone().filter(|part| *part != selection.range && !draft[part.clone()].trim().is_empty());
    let name =
        stressed.or_else(|| (is_name && !words.contains(['"', '“', '”', '«'])).then(|| selection.range.clone()))?;
    let words = &draft[name.clone()];
    let end = name.start + words.trim_end().len();
    Some(end - words.trim().len()..end)
}

/// A figure that is selected only in part is read to its end. For a number, `D6` and `4+` are passed over.
fn last_figure_end(draft: &str, selected: &Range<usize>, is_number: bool) -> Option<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    let last_word = draft[selected.clone()].trim_end_matches(['.', ',']).rsplit(' ').next()?;
    if certainty(last_word).is_some() && !is_dash(last_word) || last_word.ends_with(']') {
        return None;
    }
    let mut until = selected.end;
    loop {
        let mut end = selected.start + draft[selected.start..until].rfind(is_digit)? + 1;
        let start = draft[..end].trim_end_matches(is_digit).len();
        if !is_number {
            let word = draft[end..].find(|c: char| c.is_whitespace() || ",;)".contains(c)).unwrap_or(draft.len() - end);
            return Some(end + word);
        }
        while let Some(rest) = draft[end..]
            .strip_prefix(is_digit)
            .or_else(|| draft[end..].strip_prefix(['.', ',', '/'])?.strip_prefix(is_digit))
        {
            end = draft.len() - rest.len();
        }
        let in_word = draft[..start].ends_with(char::is_alphabetic);
        if !in_word && !draft[end..].starts_with('+') {
            let rest = draft[end..].trim_start_matches([' ', '\u{a0}', '\u{202f}', '\u{2009}']);
            let signed = PERCENT.iter().find_map(|sign| rest.strip_prefix(sign));
            let end = signed.map_or(end, |after| draft.len() - after.len());
            return Some(end + usize::from(draft[end..].starts_with(')')));
        }
        until = draft[..start].trim_end_matches(char::is_alphanumeric).len().max(selected.start);
    }
}
