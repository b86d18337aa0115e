//! An answer for the clipboard: a word processor shows its figures, and a spreadsheet takes their values.

use super::rows::{Rows, VALUE_FOLLOWS, is_numeral};
use super::words::escaped;
use super::{Style, kinds};
use crate::answer::Answer;

/// The rows of [`Format::Csv`](super::Format::Csv) as an HTML table. None if the answer has no rows.
///
/// Each number carries its full value, and each text is marked as one, so that `2-5` is not taken for a date.
pub fn cells(answer: &Answer, style: &Style) -> Option<String> {
    let mut rows = Rows::for_cells(answer, style.digits);
    kinds::of(answer).rows(&mut rows);
    let text = rows.finish()?;
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').has_headers(false).from_reader(text.as_bytes());
    let mut html = String::from("<table>\n");
    for (place, row) in reader.records().flatten().enumerate() {
        let row: String = row.iter().map(|text| cell(if place == 0 { "th" } else { "td" }, text)).collect();
        html += &format!("<tr>{row}</tr>\n");
    }
    Some(html + "</table>\n")
}

/// `sdval` and `sdnum` are for LibreOffice, and the style is for Excel.
fn cell(tag: &str, text: &str) -> String {
    let (shown, value) = match text.split_once(VALUE_FOLLOWS) {
        Some((shown, value)) => (shown, value.parse().ok()),
        None => (text, printed_value(text)),
    };
    let attributes = match value.filter(|value: &f64| value.is_finite()) {
        Some(value) => {
            let places =
                shown.split_once('.').map_or(0, |(_, rest)| rest.chars().take_while(char::is_ascii_digit).count());
            let percentage = format!("{:.places$}%", 0.0);
            let format = if shown.ends_with('%') { &percentage } else { "General" };
            format!("align=\"right\" sdval=\"{value:?}\" sdnum=\"1033;1033;{format}\"")
        }
        None => r#"sdnum="1033;1033;@" style="mso-number-format:'\@'""#.to_owned(),
    };
    format!("<{tag} {attributes}>{}</{tag}>", escaped(shown))
}

/// The value of a figure in its author's own format, if that is a decimal.
fn printed_value(text: &str) -> Option<f64> {
    let figure = text.trim_start_matches("mean ").trim_start_matches('≈');
    is_numeral(figure.strip_prefix('-').unwrap_or(figure)).then_some(())?;
    match figure.strip_suffix('%') {
        Some(percentage) => Some(percentage.parse::<f64>().ok()? / 100.0),
        None => figure.parse().ok(),
    }
}
