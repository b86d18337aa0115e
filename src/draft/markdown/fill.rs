//! The finished Markdown: expressions filled in, and comments gone.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::layout::{is_blank, line_above, line_at, line_break, line_start, next_line};
use super::tables::markdown_of;
use crate::answer::{Answer, Body, Companion, Track};
use crate::diagnostic::Source;
use crate::draft::found::{Edit, spliced};
use crate::draft::reading::{Filling, Reading};
use crate::render::markdown::escape;
use crate::render::{self, Style};

/// A plot on its way into a rulebook. Each method gives Markdown that shows it.
pub(crate) struct Plot {
    pub svg: String,
    description: String,
}

impl Plot {
    /// As an image in a file beside the Markdown.
    pub fn linked(&self, file_name: &str) -> String {
        const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
        format!("![{}]({})", self.description, utf8_percent_encode(file_name, UNSAFE))
    }

    /// As an image that needs no file.
    pub fn embedded(&self) -> String {
        format!("![{}]({})", self.description, data_url("image/svg+xml", self.svg.as_bytes()))
    }

    /// As HTML, on one line, since a blank one would end it.
    pub fn inline(&self) -> String {
        let svg = &self.svg[self.svg.find("<svg").unwrap_or(0)..];
        format!("<figure class=\"odds-plot\">{}</figure>", svg.trim_end().replace('\n', " "))
    }
}

pub(super) fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", STANDARD.encode(bytes))
}

/// What a block printed, as Markdown with a blank line between answers.
pub(super) fn printed(answers: &[Answer], style: &Style, show_plot: &mut dyn FnMut(Plot) -> String) -> String {
    let one = |answer: &Answer| match is_plot(answer).then(|| render::svg::plot(answer, style)).flatten() {
        Some(svg) => {
            show_plot(Plot { svg, description: escape(answer.look.title.as_deref().unwrap_or(answer.place.text())) })
        }
        None => render::markdown::answer(answer, style).trim().to_owned(),
    };
    answers.iter().map(one).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn is_plot(answer: &Answer) -> bool {
    match &answer.body {
        Body::Design(_, design) => matches!(design.companion, Companion::Tornado(_)),
        Body::Value(steps) => Track::of(steps).is_some(),
        other => matches!(other, Body::Bars(_) | Body::Curves(_)),
    }
}

impl Reading {
    /// The draft as its readers should see it. Claimed figures stay as the author wrote them.
    pub fn markdown(&self, draft: &Source, style: &Style, show_plot: &mut dyn FnMut(Plot) -> String) -> String {
        let text = self.text.as_ref().map_or(draft, |text| &text.whole).text();
        let mut edits = Vec::new();
        for (range, filling) in &self.fillings {
            let range = range.clone();
            edits.push(match filling {
                Filling::Block { shown, answers } => block(text, range, *shown, &printed(answers, style, show_plot)),
                Filling::Span(value) => span(text, range, value),
                Filling::Claim => claim(text, range),
                Filling::Statements { table: None } => removal(text, range),
                Filling::Statements { table: Some(table) } => block(text, range, false, &markdown_of(table)),
            });
        }
        spliced(text, &edits)
    }
}

fn block(text: &str, range: Range<usize>, shown: bool, printed: &str) -> Edit {
    if !shown && printed.is_empty() {
        return removal(text, range);
    }
    let new_line = line_break(text, range.start);
    let blank_line = new_line.trim_end_matches([' ', '\t']);
    let gap = format!("{blank_line}{new_line}");
    let start = line_start(text, range.start);
    // A fence parts itself from its neighbours, but a table or a paragraph would run into them.
    let crowded = !is_blank(line_above(text, start)) && is_blank(&text[start..range.start]);
    let mut filled = match (shown, crowded) {
        (true, _) => text[range.clone()].replacen("odds-show", "oddsmith", 1),
        (false, true) => new_line.clone(),
        (false, false) => String::new(),
    };
    if shown && !printed.is_empty() {
        filled += &gap;
    }
    for (index, line) in printed.lines().enumerate() {
        filled += if index == 0 {
            ""
        } else if line.is_empty() {
            blank_line
        } else {
            &new_line
        };
        filled += line;
    }
    if !printed.is_empty() && !is_blank(line_at(text, next_line(text, range.end))) {
        filled += blank_line;
    }
    Edit { range, text: filled }
}

fn span(text: &str, range: Range<usize>, value: &str) -> Edit {
    let mut filled = escape(value);
    // At the start of a line, `7.` would begin a list.
    let numbered = value.bytes().all(|byte| byte.is_ascii_digit()) && text[range.end..].starts_with(['.', ')']);
    if numbered && text[..range.start].trim_end_matches([' ', '\t', '>', '-', '*']).ends_with(['\n', '\r']) {
        filled.push('\\');
    }
    Edit { range, text: filled }
}

fn claim(text: &str, range: Range<usize>) -> Edit {
    // A comment that was wrapped onto a line of its own takes the line break with it, so as to leave no blank line.
    let start = line_start(text, range.start);
    let wrapped = is_blank(&text[start..range.start]);
    let words_end = text[..start].trim_end().len();
    let range = if wrapped && !is_blank(line_above(text, start)) { words_end..range.end } else { range };
    // `**56%**` is not bold if a letter touches it.
    let needed = text[..range.start].ends_with(['*', '_', '~']) && text[range.end..].starts_with(char::is_alphanumeric);
    Edit { range, text: if needed { "<!-- -->" } else { "" }.to_owned() }
}

/// Leaves one blank line where the piece stood, so that its neighbours stay apart.
fn removal(text: &str, range: Range<usize>) -> Edit {
    let start = line_start(text, range.start);
    let below = next_line(text, range.end);
    let alone = start == range.start && line_at(text, range.end).trim().is_empty();
    let after_blank = line_above(text, start).trim().is_empty();
    let end = match (alone && after_blank, line_at(text, below).trim().is_empty()) {
        (true, true) => next_line(text, below),
        (true, false) => below,
        (false, _) => range.end,
    };
    Edit { range: range.start..end, text: String::new() }
}
