//! One answer in a format, and one after another: blank lines, titles, shared headings, one picture from several plots.

use super::html::STYLE_SHEET;
use super::rows::Rows;
use super::words::{escaped, one_line};
use super::{Format, Style, html, json, kinds, markdown, svg, text};
use crate::answer::Answer;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// One answer by itself. None if it has no place in this format, as a check has none in CSV.
pub fn answer(answer: &Answer, format: Format, style: &Style) -> Option<String> {
    let spreadsheet = |delimiter| {
        let mut rows = Rows::new(answer, delimiter, style.digits);
        rows.guards_dates = format == Format::Excel;
        kinds::of(answer).rows(&mut rows);
        rows.finish()
    };
    match format {
        Format::Text => Some(text::answer(answer, style)),
        Format::Json => Some(json::line(answer)),
        Format::Csv => spreadsheet(b','),
        Format::Tsv => spreadsheet(b'\t'),
        Format::Excel => spreadsheet(b',').map(|rows| format!("{BYTE_ORDER_MARK}{rows}")),
        Format::Markdown => Some(markdown::answer(answer, style)),
        Format::Html => Some(html::answer(answer, style)),
        Format::Svg => svg::plot(answer, style),
    }
}

/// An answer in one line, such as `2 to 12, mean 7`. Tables, plots, throws and explanations have none.
pub fn brief(answer: &Answer, digits: Option<u32>) -> Option<String> {
    kinds::of(answer).brief(answer, digits).map(|text| one_line(&text))
}

/// Sets a script's answers one after another, as the command prints them.
#[derive(Default)]
pub struct Flow {
    /// Whether the last answer was a single line, if there was one.
    last_was_line: Option<bool>,
    last_heading: String,
    pictures: Vec<svg::Picture>,
}

impl Flow {
    /// What to write next. None if the answer has no place in this format.
    pub fn next(&mut self, one: &Answer, format: Format, style: &Style) -> Option<String> {
        let apart = kinds::of(one).stands_apart();
        let (body, is_line) = match format {
            Format::Json => return answer(one, format, style),
            Format::Svg => {
                self.pictures.push(svg::picture(&kinds::document(one, style.digits), style)?);
                return Some(String::new());
            }
            Format::Text => {
                let body = text::answer(one, style);
                let is_line = !apart && (one.value().is_some() || body.lines().count() == 1);
                (
                    if apart && one.look.title.is_none() && has_neighbours(one) {
                        text::title(one, style) + &body
                    } else {
                        body
                    },
                    is_line,
                )
            }
            Format::Html => {
                let title = format!("<p><code>{}</code></p>\n", escaped(one.place.text()));
                (title + &html::answer(one, style), true)
            }
            _ if one.status().is_some() => return None,
            Format::Markdown => (markdown::answer(one, style), false),
            Format::Csv | Format::Tsv | Format::Excel => {
                let body = answer(one, format, style)?;
                let body =
                    body.strip_prefix(BYTE_ORDER_MARK).filter(|_| format == Format::Excel).unwrap_or(&body).to_owned();
                let (heading, rows) = body.split_once('\n').unwrap_or_default();
                if !apart && self.last_was_line == Some(true) && heading == self.last_heading {
                    return Some(rows.to_owned());
                }
                heading.clone_into(&mut self.last_heading);
                self.last_was_line = self.last_was_line.and(Some(false));
                (body, !apart)
            }
        };
        if body.is_empty() {
            return Some(body);
        }
        Some(match self.last_was_line.replace(is_line) {
            None if format == Format::Excel => format!("{BYTE_ORDER_MARK}{body}"),
            None if format == Format::Html => {
                format!("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<style>\n{STYLE_SHEET}</style>\n{body}")
            }
            Some(last) if !(last && is_line) => format!("\n{body}"),
            _ => body,
        })
    }

    /// What was held back until the end, since a file can hold only one SVG document. The flow then starts anew.
    pub fn finish(&mut self) -> String {
        let pictures = std::mem::take(self).pictures;
        if pictures.is_empty() { String::new() } else { svg::document(&pictures) }
    }

    /// Whether any picture is being held back.
    pub fn has_pictures(&self) -> bool {
        !self.pictures.is_empty()
    }
}

/// Among other statements, a reader needs to know which one a table answers.
fn has_neighbours(answer: &Answer) -> bool {
    let (text, range) = (answer.place.source.text(), &answer.place.range);
    let is_blank = |part: Option<&str>| part.unwrap_or_default().chars().all(char::is_whitespace);
    !(is_blank(text.get(..range.start)) && is_blank(text.get(range.end..)))
}
