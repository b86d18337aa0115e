//! Puts a `mark` element round each stale figure of a draft.

use std::collections::BTreeMap;
use std::ops::Range;

use oddsmith::Source;
use oddsmith::draft::{Finding, code_ranges};
use pulldown_cmark::{Event, Options, Parser};

/// Each file that has stale figures, with them marked. Their code is the same, so the memo has all that they ask.
pub fn marked(failures: &[Finding]) -> Vec<Source> {
    let mut files = BTreeMap::new();
    for (index, place) in failures.iter().enumerate().filter(|(_, one)| one.is_claim()).map(|(i, one)| (i, one.place()))
    {
        files.entry(place.file()).or_insert((place.source(), Vec::new())).1.push((place.range(), index));
    }
    files.into_values().filter_map(|(source, figures)| with_marks(source, figures)).collect()
}

fn with_marks(source: &Source, mut figures: Vec<(Range<usize>, usize)>) -> Option<Source> {
    figures.sort_by_key(|(range, _)| range.start);
    let (text, mut marked, mut done) = (source.text(), String::new(), 0);
    let (code, spans) = (code_ranges(text), code_spans(text));
    for (range, index) in figures {
        // Markup inside backticks would be shown as it is.
        let span = spans.iter().find(|span| span.start <= range.start && range.end <= span.end);
        let range = span.cloned().unwrap_or_else(|| within_cell(text, range));
        if range.start >= done && code.iter().all(|code| code.end <= range.start || range.end <= code.start) {
            let (before, figure) = (&text[done..range.start], &text[range.clone()]);
            marked += &format!("{before}<mark data-finding=\"{index}\">{figure}</mark>");
            done = range.end;
        }
    }
    (done > 0).then(|| Source::new(source.name(), marked + &text[done..]))
}

fn code_spans(text: &str) -> Vec<Range<usize>> {
    let events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
    events.filter(|(event, _)| matches!(event, Event::Code(_))).map(|(_, range)| range).collect()
}

/// A blank cell's mark is empty, so that the page's style can fill it.
fn within_cell(text: &str, range: Range<usize>) -> Range<usize> {
    if text[range.clone()].trim().is_empty() { range.start..range.start } else { range }
}
