//! Axes and curves, for the terminal and for SVG.

use super::wording::Wording;
use super::words::one_line;
use crate::answer::{Datum, Look, Table};
use crate::sorting::Sorting;

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let unit = libm::pow(10.0, libm::log10(least).floor());
    [1.0, 2.0, 5.0].into_iter().map(|size| size * unit).find(|&step| step >= least * 0.999_999).unwrap_or(10.0 * unit)
}

/// A range of values, with labelled ticks.
pub(super) struct Axis {
    low: f64,
    high: f64,
    /// Each tick's share of the way along, and its label.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Runs between round figures that enclose `values`, in at most about `steps` steps.
    pub fn around(values: impl Iterator<Item = f64>, steps: usize, percent: bool) -> Self {
        let (mut low, mut high) = extent(values);
        // From zero, unless that would squash the differences.
        if low > 0.0 && low <= high * 0.6 {
            low = 0.0;
        }
        if high - low <= high.abs() * 1e-9 {
            (low, high) = if high == 0.0 { (0.0, 1.0) } else { (low.min(0.0), high.max(0.0)) };
        }
        let step = round_step((high - low) / steps as f64);
        Self::ticked((low / step + 1e-9).floor() * step, (high / step - 1e-9).ceil() * step, step, percent)
    }

    /// Reaches at least `reach` to either side of `middle`, which has a tick.
    pub fn centred(middle: f64, reach: f64, percent: bool) -> Self {
        let step = round_step((reach / 2.0).max(1e-4));
        // Half of 50% is a round figure too.
        let step = if middle == 0.5 { step.min(0.25) } else { step };
        let steps = (reach / step - 1e-9).ceil().max(1.0);
        let mut axis = Self { low: middle - steps * step, high: middle + steps * step, ticks: Vec::new() };
        let values = (-steps as i32..=steps as i32).map(|count| middle + f64::from(count) * step);
        axis.ticks = values.map(|value| (axis.share(value), tick_label(value, step, percent))).collect();
        axis
    }

    fn ticked(low: f64, high: f64, step: f64, percent: bool) -> Self {
        let mut axis = Self { low, high, ticks: Vec::new() };
        let (first, last) = ((low / step - 1e-6).ceil(), (high / step + 1e-6).floor());
        let values = (0..=(last - first) as usize).map(|index| (first + index as f64) * step + 0.0);
        axis.ticks = values.map(|value| (axis.share(value), tick_label(value, step, percent))).collect();
        axis
    }

    /// From 0 at the low end to 1 at the high end.
    pub fn share(&self, value: f64) -> f64 {
        if self.high > self.low { ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0) } else { 0.5 }
    }
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

fn tick_label(value: f64, step: f64, percent: bool) -> String {
    let (value, step, unit) = if percent { (value * 100.0, step * 100.0, "%") } else { (value, step, "") };
    let power = libm::log10(step * 1.001).floor();
    if value != 0.0 && !(-6.0..7.0).contains(&power) {
        let places = (libm::log10(value.abs() * 1.001).floor() - power).max(0.0) as usize;
        return format!("{value:.places$e}{unit}");
    }
    let places = if power < -6.0 { 0 } else { (-power).max(0.0) as usize };
    format!("{value:.places$}{unit}")
}

/// Curves with a band round each.
pub(super) struct Fan {
    pub medians: Table,
    /// By curve and then by row: the band's lower and upper edge.
    pub bands: Bands,
}

pub(super) type Bands = Vec<Vec<Option<(f64, f64)>>>;

pub(super) struct Curves {
    pub across: Axis,
    pub up: Axis,
    /// Each curve's name, and its points from left to right as shares of the two axes.
    pub curves: Vec<(String, Vec<(f64, f64)>)>,
    /// For each curve that has one, its band from left to right: across, and up to the lower and the upper edge.
    pub bands: Vec<Vec<(f64, f64, f64)>>,
    /// The table's rows from left to right, each with its share of the axis.
    pub rows: Vec<(usize, f64)>,
    /// What each row is called.
    pub labels: Vec<String>,
    /// The name of the axis along the bottom, and that of the upright one, which may be empty.
    pub names: (String, String),
    /// Each marked height as a share of the upright axis, with its figure.
    pub lines: Vec<(f64, String)>,
}

impl Curves {
    /// `steps` is about the most that each axis has room for: across, then up.
    pub fn new(table: &Table, bands: &Bands, look: &Look, steps: (usize, usize)) -> Self {
        let wording = Wording::new(table, look, None);
        let labels: Vec<_> = wording.row_labels().iter().map(|label| one_line(label)).collect();
        let (places, across) = across(&table.rows, &labels, !look.rows.is_empty(), steps.0.max(1));
        let cells = || table.cells.iter().flatten();
        let edges = bands.iter().flatten().flatten().flat_map(|(low, high)| [*low, *high]);
        let up =
            Axis::around(cells().filter_map(drawable).chain(heights(look)).chain(edges), steps.1, all_percent(cells()));
        let curve = |(column, name): (usize, String)| {
            let point = |(row, &x): (&Vec<Datum>, &f64)| Some((across.share(x), up.share(drawable(&row[column])?)));
            let mut points: Vec<_> = table.cells.iter().zip(&places).filter_map(point).collect();
            points.order_by(|a, b| a.0.total_cmp(&b.0));
            let variable = wording.variables().1.filter(|name| look.columns.is_empty() && !name.is_empty());
            let joint = if look.headings.len() > 1 { " " } else { " = " };
            (one_line(&variable.map_or(name.clone(), |variable| format!("{variable}{joint}{name}"))), points)
        };
        let curves = wording.column_labels(false).into_iter().enumerate().map(curve).collect();
        let mut rows: Vec<_> = places.iter().map(|&x| across.share(x)).enumerate().collect();
        rows.order_by(|a, b| a.1.total_cmp(&b.1));
        let mut names = (one_line(wording.variables().0), one_line(wording.figures_name().unwrap_or_default()));
        if bands.iter().flatten().any(Option::is_some) {
            names.1 = "median, and 10% to 90%".to_owned();
        }
        let band = |edges: &Vec<Option<(f64, f64)>>| {
            rows.iter()
                .filter_map(|&(row, x)| edges[row].map(|(low, high)| (x, up.share(low), up.share(high))))
                .collect()
        };
        Self {
            bands: bands.iter().map(band).collect(),
            lines: marked(look, &up),
            across,
            up,
            curves,
            rows,
            labels,
            names,
        }
    }
}

/// The heights that the author marks.
pub(super) fn heights(look: &Look) -> impl Iterator<Item = f64> {
    look.lines.iter().filter_map(|line| drawable(&Datum::Number(line.clone())))
}

pub(super) fn marked(look: &Look, up: &Axis) -> Vec<(f64, String)> {
    heights(look).zip(&look.lines).map(|(height, line)| (up.share(height), line.cell(None))).collect()
}

/// Numbers lie to scale. Anything else, such as a ladder of dice, is evenly spaced.
fn across(rows: &[Datum], labels: &[String], own_labels: bool, steps: usize) -> (Vec<f64>, Axis) {
    let numbers: Option<Vec<_>> = rows.iter().map(drawable).collect();
    let numbers = numbers.filter(|numbers| {
        let (low, high) = extent(numbers.iter().copied());
        high - low > high.abs() * 1e-9
    });
    let to_scale = numbers.is_some();
    let places = numbers.unwrap_or_else(|| (0..rows.len()).map(|index| index as f64).collect());
    let (low, high) = extent(places.iter().copied());
    if to_scale && !own_labels && rows.len() > steps + 1 {
        let least = if places.iter().all(|place| place.fract() == 0.0) { 1.0 } else { 0.0 };
        let step = round_step(((high - low) / steps as f64).max(least));
        return (places, Axis::ticked(low, high, step, all_percent(rows.iter())));
    }
    let mut axis = Axis { low, high, ticks: Vec::new() };
    let ticks = places.iter().zip(labels).step_by(rows.len().div_ceil(steps + 1).max(1));
    axis.ticks = ticks.map(|(&place, label)| (axis.share(place), label.clone())).collect();
    axis.ticks.order_by(|a, b| a.0.total_cmp(&b.0));
    (places, axis)
}

pub(super) fn drawable(datum: &Datum) -> Option<f64> {
    let Datum::Number(number) = datum else { return None };
    let value = number.to_f64().clamp(-1e300, 1e300);
    Some(if value.abs() < 1e-290 { 0.0 } else { value })
}

fn all_percent<'a>(data: impl Iterator<Item = &'a Datum>) -> bool {
    data.into_iter().all(|datum| !matches!(datum, Datum::Number(number) if !number.percent))
}
