//! Levers as bars to either side of a figure, for the terminal and for SVG.

use super::phrases::brief;
use super::words::one_line;
use crate::answer::{Arm, Tornado};
use crate::sorting::Sorting;

/// The rest are in its table.
const MOST_BARS: usize = 30;

pub(super) struct Bars {
    pub rows: Vec<Row>,
    /// How far the longest bars reach to the left and to the right, as shares of the whole width.
    pub reach: [f64; 2],
    /// How many levers are not drawn, if any.
    pub note: Option<String>,
}

pub(super) struct Row {
    pub label: String,
    /// On the left and on the right.
    pub ends: [Option<End>; 2],
}

pub(super) struct End {
    pub setting: String,
    pub figure: String,
    pub is_raised: bool,
    /// From the middle, as a share of the whole width. Both of a lever's may go the same way.
    pub length: f64,
}

impl Bars {
    pub fn new(tornado: &Tornado, digits: Option<u32>) -> Self {
        let levers = &tornado.levers[..tornado.levers.len().min(MOST_BARS)];
        let shifts = || levers.iter().flat_map(|lever| [&lever.down, &lever.up]).flatten().map(|arm| arm.shift);
        let [left, right] =
            [-1.0, 1.0].map(|way: f64| shifts().map(|shift| (way * shift).min(1e300)).fold(0.0, f64::max));
        let whole = (left + right).max(f64::MIN_POSITIVE);
        let end = |arm: &Option<Arm>, is_raised: bool| {
            let Arm { setting, figure, shift } = arm.as_ref()?;
            let figure = format!("{}{}", if tornado.several { "±" } else { "" }, brief(figure, digits));
            Some(End { setting: one_line(setting), figure, is_raised, length: (shift / whole).clamp(-1.0, 1.0) })
        };
        let rows = levers.iter().map(|lever| {
            let mut ends = [end(&lever.down, false), end(&lever.up, true)];
            let [down, up] = ends.each_ref().map(|end| end.as_ref().map_or(0.0, |end| end.length));
            if down > up {
                ends.reverse();
            }
            Row { label: one_line(&lever.label), ends }
        });
        let more = tornado.levers.len() - levers.len();
        let note = (more > 0).then(|| format!("and {more} more that matter less"));
        let reach = if left + right > 0.0 { [left / whole, right / whole] } else { [0.5; 2] };
        Self { rows: rows.collect(), reach, note }
    }
}

impl Row {
    /// The longer first, so that the shorter is drawn over it.
    pub fn bars(&self) -> Vec<&End> {
        let mut bars: Vec<_> = self.ends.iter().flatten().collect();
        bars.order_by(|a, b| b.length.abs().total_cmp(&a.length.abs()));
        bars
    }
}
