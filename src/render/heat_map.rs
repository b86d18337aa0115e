//! A table of numbers as shades, for the terminal and for SVG.
//!
//! Every scale grows darker as the value rises, so it reads in grey print, and runs from yellow or white to blue,
//! which colour-blind readers can tell apart. A scale with a middle is neutral grey there.

use super::chart::{Axis, drawable, heights};
use super::phrases::{brief, in_full};
use super::wording::Wording;
use super::words::one_line;
use crate::answer::{Datum, Look, Table};
use crate::number::Number;
use crate::syntax::ast::Format;

/// Chances that all lie below this are of rare events, and would look alike on a scale round 50%.
const RARE: f64 = 0.125;

pub(super) struct HeatMap {
    /// The name of the side and its labels, then those of the top.
    pub edges: [(String, Vec<String>); 2],
    /// Row by row.
    pub cells: Vec<Vec<Cell>>,
    pub scale: Axis,
    pub scale_name: String,
    /// Whether the middle of the scale means even odds, or zero.
    pub centred: bool,
}

pub(super) struct Cell {
    pub figure: String,
    pub in_full: String,
    /// How far along the scale it lies, from 0 to 1. None for a blank cell.
    pub share: Option<f64>,
}

impl HeatMap {
    pub fn new(points: &Table, look: &Look, digits: Option<u32>) -> Self {
        let wording = Wording::new(points, look, digits);
        let numbers = || points.cells.iter().flatten().filter_map(number);
        let values = || points.cells.iter().flatten().filter_map(drawable).chain(heights(look));
        let (low, high) = values().fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
        let percent = numbers().all(|number| number.percent);
        let middle = match percent && low >= 0.0 && high <= 1.0 {
            true => (high >= RARE).then_some(0.5),
            false => (low < 0.0 && high > 0.0).then_some(0.0),
        };
        let scale = match middle {
            Some(middle) => Axis::centred(middle, (high - middle).max(middle - low), percent),
            None => Axis::around(values(), 4, percent),
        };
        // Enough places to tell the shades apart, and no more.
        let largest = high.max(-low) * if percent { 100.0 } else { 1.0 };
        let whole = numbers().all(|number| !number.percent && number.to_i64().is_some());
        let places = digits.unwrap_or([12.5, 1.25].iter().filter(|&&least| largest < least && !whole).count() as u32);
        let cell = |row: usize, column: usize| {
            let datum = &points.cells[row][column];
            let usual = number(datum).filter(|number| {
                wording.format(column, number.percent).is_none() && !(look.zero.is_some() && number.to_i64() == Some(0))
            });
            let figure = usual.map_or_else(|| wording.figure(row, column), |number| short(number, places));
            let in_full = number(datum).map(in_full).unwrap_or_default();
            Cell { figure: one_line(&figure), in_full, share: drawable(datum).map(|value| scale.share(value)) }
        };
        let (height, width) = (points.rows.len(), points.columns.len());
        let cells = match look.sideways {
            false => (0..height).map(|row| (0..width).map(|column| cell(row, column)).collect()).collect(),
            true => (0..width).map(|column| (0..height).map(|row| cell(row, column)).collect()).collect(),
        };
        let edge =
            |name: &str, labels: Vec<String>| (one_line(name), labels.iter().map(|label| one_line(label)).collect());
        let (down, across) = wording.variables();
        let mut edges =
            [edge(down, wording.row_labels()), edge(across.unwrap_or_default(), wording.column_labels(false))];
        if look.sideways {
            edges.reverse();
        }
        let scale_name = one_line(wording.figures_name().unwrap_or_default());
        Self { edges, cells, scale, scale_name, centred: middle.is_some() }
    }

    /// Red, green and blue for a share of the scale.
    pub fn color(&self, share: f64) -> [u8; 3] {
        const FROM_WHITE: [[u8; 3]; 5] =
            [[250, 250, 250], [196, 216, 236], [130, 170, 212], [60, 112, 174], [12, 48, 110]];
        const THROUGH_GREY: [[u8; 3]; 5] =
            [[255, 238, 150], [228, 200, 124], [168, 168, 168], [76, 116, 172], [12, 48, 110]];
        let stops = if self.centred { THROUGH_GREY } else { FROM_WHITE };
        let below = ((share * 4.0) as usize).min(3);
        let part = share * 4.0 - below as f64;
        [0, 1, 2]
            .map(|c| (f64::from(stops[below][c]) * (1.0 - part) + f64::from(stops[below + 1][c]) * part).round() as u8)
    }

    /// Whether white stands out more than black does on this share of the scale.
    pub fn is_dark(&self, share: f64) -> bool {
        share > if self.centred { 0.745 } else { 0.735 }
    }
}

fn number(cell: &Datum) -> Option<&Number> {
    if let Datum::Number(number) = cell { Some(number) } else { None }
}

fn short(number: &Number, places: u32) -> String {
    let format = if number.percent { Format::Percent(places) } else { Format::Decimals(places) };
    number.printed(format).unwrap_or_else(|| brief(number, Some(places)))
}
