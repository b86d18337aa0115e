//! A table as a picture.

use super::frame::{LINE, MARGIN, length};
use super::{Picture, escape};
use crate::render::document::Grid;
use crate::render::words::{one_line, shortened};

const ROW: f64 = 22.0;
const PADDING: f64 = 10.0;
/// Bold letters are wider.
const BOLD: f64 = 1.1;

/// The title stands above it, and the notes below.
pub(in crate::render) fn table(title: &str, grid: &Grid, notes: &[String]) -> Picture {
    let title = shortened(&one_line(title), 100);
    let text = |x: f64, y: f64, attributes: &str, text: &str| {
        format!("<text x=\"{x:.1}\" y=\"{y:.1}\"{attributes}>{}</text>\n", escape(&one_line(text)))
    };
    let (top, rows) = (MARGIN + LINE + 4.0, grid.columns[0].cells.len());
    let below = |row: usize| top + ROW * (row + 1) as f64;
    let (mut cells, mut right) = (String::new(), MARGIN);
    for (place, column) in grid.columns.iter().enumerate() {
        let all = || std::iter::once(&column.heading).chain(&column.cells);
        let room = BOLD * all().map(|cell| length(&one_line(cell))).fold(0.0, f64::max);
        let (x, anchor) = if column.is_figures() { (room, " text-anchor=\"end\"") } else { (0.0, "") };
        for (row, cell) in all().enumerate() {
            let weight = if row == 0 || place == 0 { " font-weight=\"bold\"" } else { "" };
            cells += &text(right + PADDING + x, below(row) - 7.0, &format!("{anchor}{weight}"), cell);
        }
        right += room + 2.0 * PADDING;
    }
    let mut shapes = text(MARGIN, MARGIN + 12.0, " font-size=\"14\" font-weight=\"bold\"", &title);
    for row in 0..=rows {
        let (class, stroke) = if row == 0 { ("odds-axis", "#222") } else { ("odds-grid", "#ddd") };
        shapes += &format!("<path class=\"{class}\" d=\"M{MARGIN} {}H{right:.1}\" stroke=\"{stroke}\"/>\n", below(row));
    }
    let mut bottom = below(rows);
    for note in notes {
        bottom += LINE;
        shapes += &text(MARGIN, bottom, " class=\"odds-note\" font-size=\"11\" fill=\"#555\"", note);
    }
    let widest = notes.iter().map(|note| length(note)).fold(length(&title) * BOLD * 14.0 / 12.0, f64::max);
    let width = (right.max(MARGIN + widest) + MARGIN).ceil() as u32;
    Picture { title, shapes: shapes + &cells, width, height: bottom + MARGIN }
}
