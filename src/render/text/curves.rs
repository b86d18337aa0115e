//! Curves, drawn in Braille dots.

use super::spans::filled;
use super::table;
use crate::answer::{Look, Table};
use crate::render::chart::{Axis, Bands, Curves};
use crate::render::document::Grid;
use crate::render::words::{shortened, width};
use crate::render::{Paint, Style};

const MARKERS: [char; 8] = ['●', '○', '▲', '□', '◆', '×', '▽', '+'];
const WIDEST: usize = 100;
const ABOUT_ROWS: usize = 15;
/// A plot with no more points than this is followed by its figures.
const MOST_LISTED: usize = 12;

pub(super) fn curves(points: &Table, bands: &Bands, look: &Look, figures: &Grid, style: &Style) -> String {
    let full = style.width.min(WIDEST);
    let chart = Curves::new(points, bands, look, (full / 8, 5));
    let margin = chart.up.ticks.iter().chain(&chart.lines).map(|(_, label)| width(label)).max().unwrap_or(0);
    // Every tick gets a row of its own.
    let steps = chart.up.ticks.len().saturating_sub(1).max(1);
    let rows_a_step = (ABOUT_ROWS / steps).max(1);
    let mut canvas = Canvas::new(full.saturating_sub(margin + 3).max(4), steps * rows_a_step + 1);
    for (series, band) in chart.bands.iter().enumerate() {
        band.iter().zip(band.iter().skip(1).chain(band.last())).for_each(|(from, to)| canvas.shade(*from, *to, series));
    }
    for (series, (_, curve)) in chart.curves.iter().enumerate() {
        curve.windows(2).for_each(|pair| canvas.line(pair[0], pair[1], series));
    }
    for (series, (_, curve)) in chart.curves.iter().enumerate() {
        let every = (curve.len() * 4).div_ceil(canvas.columns).max(1);
        curve.iter().skip(series % every).step_by(every).for_each(|&point| canvas.mark(point, series));
    }

    let marked: Vec<_> = chart.lines.iter().map(|(share, label)| (canvas.dot_at((0.0, *share)).1 / 4, label)).collect();
    let mut text = if chart.names.1.is_empty() { String::new() } else { shortened(&chart.names.1, style.width) + "\n" };
    for row in 0..canvas.rows {
        let tick = chart.up.ticks.get(steps - row / rows_a_step).filter(|_| row % rows_a_step == 0);
        let (label, edge) = tick.map_or(("", '│'), |(_, label)| (label, '┤'));
        let line = marked.iter().find(|(at, _)| *at == row);
        let (label, edge, ground) = line.map_or((label, edge, ' '), |(_, label)| (label, '┼', '╌'));
        text += &format!("{label:>margin$} {edge}{}\n", canvas.row(row, ground, style));
    }
    text += &foot(&chart.across, margin + 2, canvas.columns);
    let name = shortened(&chart.names.0, canvas.columns);
    text += &format!("{}{name}\n", " ".repeat(margin + 2 + (canvas.columns - width(&name)) / 2));
    let key = |(series, (name, _)): (usize, &(String, _))| {
        let entry = format!("{} {}", MARKERS[series % MARKERS.len()], shortened(name, style.width.saturating_sub(6)));
        (if series + 1 < chart.curves.len() { entry + "  " } else { entry }, Paint::Series(series))
    };
    text += &(filled(&chart.curves.iter().enumerate().map(key).collect::<Vec<_>>(), style) + "\n");
    if points.rows.len() <= MOST_LISTED {
        text += &format!("\n{}", table::table(figures, style));
    }
    text
}

/// The axis along the bottom, with as many of its labels as have room.
fn foot(axis: &Axis, indent: usize, columns: usize) -> String {
    let mut rule = vec!['─'; columns];
    let (mut labels, mut used) = (String::new(), 0);
    for (share, label) in &axis.ticks {
        let column = (share * (columns - 1) as f64).round() as usize;
        let label = shortened(label, columns.min(16));
        let start = (indent + column).saturating_sub(width(&label) / 2).min(indent + columns + 1 - width(&label));
        if start > used || used == 0 {
            rule[column] = '┬';
            labels += &format!("{}{label}", " ".repeat(start - used));
            used = start + width(&label);
        }
    }
    format!("{}└{}\n{labels}\n", " ".repeat(indent - 1), String::from_iter(rule))
}

#[derive(Clone, Copy, Default)]
struct Cell {
    dots: u8,
    marked: bool,
    /// A bit for each band that lies here.
    bands: u8,
    series: usize,
}

/// Each character holds two dots across and four down.
struct Canvas {
    columns: usize,
    rows: usize,
    cells: Vec<Cell>,
}

impl Canvas {
    fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows, cells: vec![Cell::default(); columns * rows] }
    }

    /// The ends of the axes lie in the middle of their characters.
    fn dot_at(&self, (x, y): (f64, f64)) -> (usize, usize) {
        (
            (x * (2 * (self.columns - 1)) as f64 + 1.0) as usize,
            ((1.0 - y) * (4 * (self.rows - 1)) as f64 + 2.0) as usize,
        )
    }

    fn cell(&mut self, (x, y): (usize, usize)) -> &mut Cell {
        &mut self.cells[y / 4 * self.columns + x / 2]
    }

    fn line(&mut self, from: (f64, f64), to: (f64, f64), series: usize) {
        const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
        let (a, b) = (self.dot_at(from), self.dot_at(to));
        let steps = a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)).max(1);
        for step in 0..=steps {
            let along = |from: usize, to: usize| (from * (steps - step) + to * step + steps / 2) / steps;
            let (x, y) = (along(a.0, b.0), along(a.1, b.1));
            let cell = self.cell((x, y));
            cell.dots |= DOTS[y % 4][x % 2];
            cell.series = series;
        }
    }

    fn mark(&mut self, point: (f64, f64), series: usize) {
        *self.cell(self.dot_at(point)) = Cell { dots: 0, marked: true, bands: 0, series };
    }

    /// Fills a band between two places across, each with its lower and upper edge.
    fn shade(&mut self, from: (f64, f64, f64), to: (f64, f64, f64), series: usize) {
        let (first, last) = (self.dot_at((from.0, 0.0)).0, self.dot_at((to.0, 0.0)).0);
        for x in first..=last {
            let along = |a: f64, b: f64| a + (b - a) * (x - first) as f64 / (last - first).max(1) as f64;
            for y in self.dot_at((0.0, along(from.2, to.2))).1..=self.dot_at((0.0, along(from.1, to.1))).1 {
                let cell = self.cell((x, y));
                (cell.bands, cell.series) = (cell.bands | 1 << (series % 8), series);
            }
        }
    }

    /// `ground` fills the characters that hold no dots.
    fn row(&self, row: usize, ground: char, style: &Style) -> String {
        let draw = |cell: &Cell| {
            let dots = char::from_u32(0x2800 + u32::from(cell.dots)).filter(|_| cell.dots > 0);
            let glyph = if cell.marked { Some(MARKERS[cell.series % MARKERS.len()]) } else { dots };
            let glyph = glyph.or((cell.bands > 0).then_some(if cell.bands.is_power_of_two() { '░' } else { '▒' }));
            glyph.map_or(ground.to_string(), |glyph| Paint::Series(cell.series).on(&glyph.to_string(), style))
        };
        let line: String = self.cells[row * self.columns..][..self.columns].iter().map(draw).collect();
        line.trim_end().to_owned()
    }
}
