//! Finds the last figure in the words that a comment is on. It is then read as one that stands before a comment.

use std::ops::Range;

use super::figure::{PERCENT, is_dash};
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
    let shape = match value {
        Datum::Distribution(roll) if roll.odds().is_none() && roll.chance_of_true().is_none() => Shape::Dice,
        _ if is_number => Shape::Number,
        _ if truth.ends_with('+') => Shape::Target,
        _ => Shape::Dice,
    };
    let is_text = matches!(value, Datum::Text(_) | Datum::Truth(_)) || !is_number && !truth.contains(char::is_numeric);
    let name = is_text.then(|| named(draft, selection, &truth)).flatten();
    let end = match &name {
        Some(name) => name.end,
        None if is_text => selected.end,
        None => last_figure_end(draft, &selected, shape).unwrap_or(selected.end),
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
    // Bold words that open a sentence are its title.
    let is_figure = |part: &Range<usize>| part.start > selection.range.start && !draft[part.clone()].trim().is_empty();
    let stressed =
        selection.stressed.clone().filter(is_figure).filter(|part| !ends_in_truth || part.end == selection.range.end);
    let name =
        stressed.or_else(|| (is_name && !words.contains(['"', '“', '”', '«'])).then(|| selection.range.clone()))?;
    let words = &draft[name.clone()];
    let end = name.start + words.trim_end().len();
    Some(end - words.trim().len()..end)
}

/// The kinds of figure that hold digits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Number,
    Target,
    /// Or a sum, which may end in a number.
    Dice,
}

/// Figures of another shape than the value's are passed over, as the `D6` in "56% on a D6" is. One that is selected
/// only in part is read to its end.
fn last_figure_end(draft: &str, selected: &Range<usize>, wanted: Shape) -> Option<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut until = selected.end;
    loop {
        let mut end = selected.start + draft[selected.start..until].rfind(is_digit)? + 1;
        let start = draft[..end].trim_end_matches(is_digit).len();
        let next_digit = |rest: &'_ str| {
            Some(rest.len() - rest.strip_prefix(['.', ',', '/']).unwrap_or(rest).strip_prefix(is_digit)?.len())
        };
        while let Some(length) = next_digit(&draft[end..]) {
            end += length;
        }
        let rest = &draft[end..];
        let found = match draft[..start].ends_with(char::is_alphabetic) {
            true => Shape::Dice,
            false if rest.starts_with('+') && !rest[1..].starts_with(is_digit) => Shape::Target,
            false if wanted == Shape::Dice && draft[..start].trim_end().ends_with(['+', '-', '−', '–', '*', '×']) => {
                Shape::Dice
            }
            false => Shape::Number,
        };
        if found == wanted && wanted != Shape::Number {
            return Some(end + rest.find(|c: char| c.is_whitespace() || ",;)".contains(c)).unwrap_or(rest.len()));
        } else if found == wanted {
            let spaced = rest.trim_start_matches([' ', '\u{a0}', '\u{202f}', '\u{2009}']);
            let rest = PERCENT.iter().find_map(|sign| spaced.strip_prefix(sign)).unwrap_or(rest);
            return Some(draft.len() - rest.strip_prefix([')', ']']).unwrap_or(rest).len());
        }
        until = draft[..start].trim_end_matches(char::is_alphanumeric).len().max(selected.start);
    }
}
