//! What a design tool found, as one picture: its table or its headline, and then its chart.

use super::{Picture, frame, stacked, table};
use crate::render::document::{Block, Document};
use crate::render::words::wrapped;
use crate::render::{Style, phrases};

const NOTE_WIDTH: usize = 90;

pub(super) fn draw(document: &Document, chart: Option<Picture>, style: &Style) -> Option<Picture> {
    let Document { answer, blocks } = document;
    let title = if let Some(Block::Heading(headline)) = blocks.first() { headline } else { answer.place.text() };
    let summaries = blocks.iter().filter_map(|block| if let Block::Summary(note) = block { Some(note) } else { None });
    let mut notes: Vec<_> = summaries.flat_map(|note| wrapped(note, NOTE_WIDTH)).collect();
    let grid = blocks.iter().find_map(|block| if let Block::Table(grid) = block { Some(grid) } else { None });
    let Some(grid) = grid else {
        let chart = chart?;
        let ((heading, height), full) = (frame::heading(title, style), f64::from(style.pixels));
        let note = (!notes.is_empty()).then(|| notes.join(" "));
        let (lines, last) = frame::note_lines(note, frame::MARGIN, -frame::MARGIN / 2.0, full);
        let parts = [(&heading, height), (&chart.shapes, chart.height), (&lines, last + frame::MARGIN / 2.0)];
        let (shapes, height) = stacked(parts.into_iter());
        return Some(Picture { shapes, height, ..chart });
    };
    notes.extend(phrases::method(answer, &grid.worst).map(|note| format!("≈ {note}")));
    let above = table(title, grid, &notes);
    let (shapes, height) = stacked([&above].into_iter().chain(&chart).map(|part| (&part.shapes, part.height)));
    let width = chart.map_or(0, |chart| chart.width).max(above.width);
    Some(Picture { shapes, height, width, ..above })
}
