//! Names a place in a document that has no lines, as its author would look for it.

use std::fmt;
use std::ops::Range;

/// Where a place lies in a word processor's document.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Landmark {
    /// The nearest heading above it.
    pub heading: Option<String>,
    /// The words round it, or round what its comment is on.
    pub words: String,
}

/// Those of one text.
#[derive(Debug)]
pub(crate) struct Landmarks {
    /// In order.
    pub headings: Vec<Range<usize>>,
    /// Where each comment starts, below all the words, and the words that it is on.
    pub notes: Vec<(usize, Range<usize>)>,
}

impl Landmarks {
    pub(super) fn of(&self, text: &str, place: &Range<usize>) -> Landmark {
        const WORDS_BESIDE: usize = 6;
        const MOST_BYTES: usize = 80;
        let note = self.notes[..self.notes.partition_point(|(start, _)| *start <= place.start)].last();
        let place = note.map_or(place, |(_, words)| words);
        let heading = self.headings[..self.headings.partition_point(|heading| heading.start <= place.start)].last();
        let near = &text[text.ceil_char_boundary(place.start.saturating_sub(MOST_BYTES))..place.start];
        let before = near.rsplit('\n').next().unwrap_or_default();
        let end = text.floor_char_boundary(place.end.min(place.start + MOST_BYTES));
        let after =
            text[place.start..text.floor_char_boundary(end + MOST_BYTES)].split('\n').next().unwrap_or_default();
        let from = before.rmatch_indices(' ').nth(WORDS_BESIDE).map_or(0, |(at, _)| at + 1);
        let mut spaces = after.match_indices(' ').map(|(at, _)| at).filter(|at| place.start + at >= end);
        let to = spaces.nth(WORDS_BESIDE).unwrap_or(after.len());
        let (start, end) = (place.start - before.len() + from, place.start + to);
        let cut = |is_whole: bool| if is_whole { "" } else { "…" };
        let (opening, closing) = (cut(start == 0 || text[..start].ends_with('\n')), cut(text[end..].starts_with('\n')));
        Landmark {
            heading: heading.map(|heading| text[heading.clone()].trim().replace('\t', " ")),
            words: format!("{opening}{}{closing}", text[start..end].trim().replace('\t', " | ")),
        }
    }
}

impl fmt::Display for Landmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(heading) = self.heading.as_ref().filter(|heading| **heading != self.words) {
            write!(f, "under “{heading}”, ")?;
        }
        write!(f, "at “{}”", self.words)
    }
}
