//! Curves.

use super::frame::{Frame, SAMPLE};
use super::{AXIS_PIXELS, PIXELS_A_NAME, color, escape};
use crate::answer::{Answer, Datum, Table};
use crate::render::Style;
use crate::render::chart::{Bands, Curves};
use crate::render::phrases::{self, Worst};
use crate::render::words::shortened;

const DASHES: [&str; 5] = ["none", "7 4", "2 3", "10 3 2 3", "14 5"];
/// Each starts from the point that it marks: a circle, a square, a triangle, a diamond and a triangle upside down.
const MARKERS: [&str; 5] = [
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3-3h6v6h-6z",
    "m0-4l4 7h-8z",
    "m0-4l4 4-4 4-4-4z",
    "m0 4l4-7h-8z",
];
const MOST_MARKERS: usize = 32;
const MOST_TITLES: usize = 600;
const PIXELS_A_TICK: usize = 53;
/// Keeps the first and the last marker clear of the frame.
const INSET: f64 = 12.0;

/// A fan has bands, and its least sure figure.
pub(super) fn draw(answer: &Answer, points: &Table, fan: Option<(&Bands, &Worst)>, style: &Style) -> (String, f64) {
    let is_named = !answer.look.rows.is_empty() || !points.rows.iter().all(|row| matches!(row, Datum::Number(_)));
    let pixels = style.pixels as usize;
    let ticks = if is_named { pixels.saturating_sub(AXIS_PIXELS) / PIXELS_A_NAME } else { pixels / PIXELS_A_TICK };
    let chart = Curves::new(points, fan.map_or(&Vec::new(), |(bands, _)| bands), &answer.look, (ticks, 6));
    let names: Vec<_> = chart.curves.iter().map(|(name, _)| name.as_str()).collect();
    // The axis already names a lone curve.
    let legend = if names == [&chart.names.1] { &[][..] } else { &names };
    let sample = |series, x, y| line(series, &[(x, y), (x + SAMPLE, y)]) + &marker(series, (x + SAMPLE / 2.0, y));
    let mut frame = Frame::new(legend, (&chart.up, &chart.names.1), style, sample);
    frame.mark(&chart.lines);
    let (left, span) = (frame.left + INSET, frame.right - frame.left - 2.0 * INSET);
    for (series, band) in chart.bands.iter().enumerate().filter(|(_, band)| !band.is_empty()) {
        let edges = band.iter().map(|&(x, low, _)| (x, low)).chain(band.iter().rev().map(|&(x, _, high)| (x, high)));
        let points: Vec<_> = edges.map(|(x, y)| format!("{:.1},{:.1}", left + x * span, frame.y(y))).collect();
        let (points, color, dashes) = (points.join(" "), color(series), DASHES[series % DASHES.len()]);
        frame.add(&format!(
            r#"<polygon points="{points}" fill="{color}" fill-opacity="0.16" stroke="{color}" stroke-width="0.7" stroke-dasharray="{dashes}"/>"#
        ));
    }
    for (series, (_, curve)) in chart.curves.iter().enumerate() {
        let placed: Vec<_> = curve.iter().map(|&(x, y)| (left + x * span, frame.y(y))).collect();
        frame.add(&line(series, &placed));
        for &point in placed.iter().step_by(placed.len().div_ceil(MOST_MARKERS).max(1)) {
            frame.add(&marker(series, point));
        }
    }
    for (row, x) in chart.rows.iter().step_by(chart.rows.len().div_ceil(MOST_TITLES).max(1)) {
        for (cell, (name, _)) in points.cells[*row].iter().zip(&chart.curves) {
            let Datum::Number(number) = cell else { continue };
            if !number.to_f64().is_finite() {
                continue;
            }
            let (x, y) = (left + x * span, frame.y(chart.up.share(number.to_f64())));
            let curve = if names.len() > 1 { format!("{}, ", shortened(name, 40)) } else { String::new() };
            let (place, value) = (&chart.labels[*row], phrases::in_full(number));
            let title = escape(&format!("{curve}{} {place}: {value}", chart.names.0));
            frame.add(&format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="5" fill-opacity="0" data-at="{row}"><title>{title}</title></circle>"#
            ));
        }
    }
    let labels: Vec<_> = chart.across.ticks.iter().map(|(x, label)| (left + x * span, label.clone())).collect();
    let ordered = labels.iter().all(|(_, label)| phrases::is_figure(label));
    let note = phrases::method(answer, fan.map_or(&Worst::of(points.cells.iter().flatten()), |(_, worst)| worst));
    frame.finish(&labels, ordered, &chart.names.0, note)
}

fn line(series: usize, points: &[(f64, f64)]) -> String {
    let points = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ");
    let (color, dashes) = (color(series), DASHES[series % DASHES.len()]);
    format!(
        r#"<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2" stroke-dasharray="{dashes}"/>"#
    )
}

fn marker(series: usize, (x, y): (f64, f64)) -> String {
    let (shape, color) = (MARKERS[series % MARKERS.len()], color(series));
    let fill = if series.is_multiple_of(2) { color } else { "#fff" };
    format!(r#"<path d="M{x:.1} {y:.1}{shape}" fill="{fill}" stroke="{color}" stroke-width="1.5"/>"#)
}
