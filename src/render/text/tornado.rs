//! Tornado charts.

use super::grid::{self, Column, GAP};
use super::spans::paragraph;
use crate::answer::Tornado;
use crate::render::tornado::{Bars, End, Row};
use crate::render::{Paint, Style};

const WIDEST: usize = 41;
const NARROWEST: usize = 9;
const LOWERED: char = '░';
const RAISED: char = '█';

pub(super) fn tornado(tornado: &Tornado, style: &Style) -> String {
    let Bars { rows, reach, note } = Bars::new(tornado, style.digits);
    let of_ends = |side: usize, part: fn(&End) -> &String| {
        rows.iter().map(|row| row.ends[side].as_ref().map(part).cloned().unwrap_or_default()).collect()
    };
    let settings = |side| Column::new("", of_ends(side, |end| &end.setting)).within(12).painted(Paint::Dim);
    let figures = |side| Column::figures("", of_ends(side, |end| &end.figure));
    let mut columns =
        vec![Column { right: true, ..settings(0) }, figures(0), figures(1), Column { right: false, ..settings(1) }];
    let labels = Column::new("", rows.iter().map(|row| row.label.clone()).collect()).painted(Paint::Bold);
    let free = style.width.saturating_sub(grid::total_width(&columns) + 2 * GAP);
    columns.insert(0, Column { right: false, ..labels.within(free.saturating_sub(NARROWEST).max(12)) });
    let room = free.saturating_sub(columns[0].width).clamp(NARROWEST, WIDEST);
    let middle = (reach[0] * (room - 1) as f64).round() as usize;
    let bar = |row: &Row| {
        let mut line = vec![' '; room];
        for End { length, is_raised, .. } in row.bars() {
            let cells = ((length.abs() * (room - 1) as f64).round() as usize).max(usize::from(length.abs() > 1e-9));
            let filled =
                if *length < 0.0 { middle.saturating_sub(cells)..middle } else { middle..room.min(middle + 1 + cells) };
            line[filled].fill(if *is_raised { RAISED } else { LOWERED });
        }
        line[middle] = '│';
        line.into_iter().collect()
    };
    columns.insert(3, Column::new("", rows.iter().map(bar).collect()).painted(Paint::Series(0)));
    let key = [format!("{LOWERED} lowered, {RAISED} raised")].into_iter().chain(note).collect::<Vec<_>>().join("; ");
    grid::draw(&columns, style) + &paragraph(&key, 0, Paint::Dim, style)
}
