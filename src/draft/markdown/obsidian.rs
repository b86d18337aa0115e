//! Obsidian's additions to Markdown: `%% comments %%` and `==highlights==`.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::layout::{DIALECT, is_blank};
use super::marks::{CLOSE, OPEN};

/// Each comment, with its marks.
pub(super) fn comments(text: &str) -> Vec<Range<usize>> {
    let (mut comments, mut open) = (Vec::new(), None);
    for run in runs(text, "%%") {
        let before = &text[..run.start];
        // The first of `50%%%` is the figure's own sign.
        let signs = usize::from(before.ends_with(|c: char| c.is_ascii_digit() || c == '\\'));
        match open.take() {
            Some(start) => comments.push(start..run.end),
            None => open = (run.len() == signs + 2).then(|| run.end - 2),
        }
    }
    comments
}

/// Each highlight, with its marks.
pub(super) fn highlights(text: &str) -> Vec<Range<usize>> {
    let (mut highlights, mut open) = (Vec::new(), None);
    for run in runs(text, "==").into_iter().filter(|run| run.len() == 2) {
        let (before, after) = (&text[..run.start], &text[run.end..]);
        let same_paragraph = |start: &usize| !text[*start..run.end].lines().any(is_blank);
        match open.take().filter(same_paragraph) {
            Some(start) if !before.ends_with(char::is_whitespace) => highlights.push(start..run.end),
            _ if before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '\\') => {}
            _ => open = after.starts_with(|c: char| !c.is_whitespace()).then_some(run.start),
        }
    }
    highlights
}

/// Each run of the mark's character that is at least as long as the mark, outside code and HTML.
fn runs(text: &str, mark: &str) -> Vec<Range<usize>> {
    if !text.contains(mark) {
        return Vec::new();
    }
    let (mut runs, mut at) = (Vec::new(), 0);
    for literal in literal_stretches(text).into_iter().chain(std::iter::once(text.len()..text.len())) {
        while let Some(found) = text.get(at..literal.start).and_then(|prose| prose.find(mark)) {
            let end = text.len() - text[at + found..].trim_start_matches(&mark[..1]).len();
            runs.push(at + found..end);
            at = end;
        }
        at = at.max(literal.end);
    }
    runs
}

fn literal_stretches(text: &str) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    for (event, range) in Parser::new_ext(text, DIALECT).into_offset_iter() {
        match event {
            // Prose may go on after a comment that starts a line.
            Event::Start(Tag::HtmlBlock) if text[range.clone()].trim_start().starts_with(OPEN) => {
                let comments = text[range.clone()].match_indices(OPEN).map(|(at, _)| range.start + at);
                let end = |start: usize| text[start..range.end].find(CLOSE).map_or(range.end, |end| start + end);
                stretches.extend(comments.map(|start| start..end(start)));
            }
            Event::Code(_) | Event::InlineHtml(_) | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => {
                stretches.push(range);
            }
            _ => {}
        }
    }
    stretches
}
