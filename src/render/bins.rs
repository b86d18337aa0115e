//! Fits the outcomes of one or more rolls into a few rows or bars: long tails fold, and many outcomes are grouped.

use std::cmp::Ordering;
use std::ops::Range;

use indexmap::IndexMap;

use super::View;
use super::chart::round_step;
use super::words::{one_line, thousands};
use crate::answer::{Datum, Distribution};
use crate::number::{Number, fraction};
use crate::sorting::Sorting;

/// A tail folds where less than this much chance lies beyond.
const TAIL: f64 = 0.001;
/// So few bars all have room for a label, so their axis need not be to scale.
const FEW: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Up to this many outcomes all get a bin. It is also about the number of groups.
    pub plenty: usize,
    /// With the tails folded, up to this many still do.
    pub most: usize,
    /// Whether numbers that cannot come up get empty bins, which keeps an axis to scale.
    pub gaps: bool,
}

impl Limits {
    pub const SCREEN: Self = Self { plenty: 21, most: 36, gaps: false };
    pub const ALL: Self = Self { plenty: usize::MAX, most: usize::MAX, gaps: false };
}

pub(super) struct Bins<'a> {
    rolls: Vec<&'a Distribution>,
    /// Every outcome of any of the rolls.
    axis: Vec<&'a Datum>,
    /// For each roll, its own index of each outcome on the axis.
    slots: Vec<Vec<Option<u32>>>,
    bins: Vec<(Range<usize>, Label)>,
    /// Whether the outcomes are numbers, lowest first.
    pub numeric: bool,
}

enum Label {
    Outcomes,
    AtMost,
    AtLeast,
    Others,
    Gap(String),
}

impl<'a> Bins<'a> {
    pub fn new(rolls: Vec<&'a Distribution>, limits: Limits) -> Self {
        let numeric = rolls.iter().all(|roll| roll.summary.is_some());
        let (axis, places) = if numeric { in_order(&rolls) } else { as_written(&rolls) };
        let mut slots = vec![vec![None; axis.len()]; rolls.len()];
        for (slots, places) in slots.iter_mut().zip(places) {
            places.into_iter().enumerate().for_each(|(index, place)| slots[place] = Some(index as u32));
        }
        let mut bins = Self { rolls, axis, slots, bins: Vec::new(), numeric };
        bins.bins = if numeric { bins.grouped(limits) } else { bins.likeliest(limits) };
        bins
    }

    pub fn len(&self) -> usize {
        self.bins.len()
    }

    /// The bin's outcome, if it has just one.
    pub fn outcome(&self, bin: usize) -> Option<&'a Datum> {
        let (range, label) = &self.bins[bin];
        (range.len() == 1 && matches!(label, Label::Outcomes)).then(|| self.axis[range.start])
    }

    pub fn label(&self, bin: usize, digits: Option<u32>) -> String {
        let (range, label) = &self.bins[bin];
        let name = |place: usize| one_line(&self.axis[place].cell(digits));
        match label {
            Label::Outcomes if range.len() == 1 => name(range.start),
            Label::Outcomes => span(&name(range.start), &name(range.end - 1)),
            Label::AtMost => format!("≤{}", name(range.end - 1)),
            Label::AtLeast => format!("≥{}", name(range.start)),
            Label::Others => format!("({} others)", thousands(range.len() as u64)),
            Label::Gap(text) => text.clone(),
        }
    }

    /// None if the roll has no outcome in the bin.
    pub fn chance(&self, roll: usize, bin: usize) -> Option<Number> {
        let range = self.bins[bin].0.clone();
        self.slots[roll][range.clone()].iter().any(Option::is_some).then(|| self.sum(roll, range))
    }

    pub fn at_least(&self, roll: usize, bin: usize) -> Number {
        self.sum(roll, self.bins[bin].0.start..self.axis.len())
    }

    /// None if the bin has no bar.
    pub fn viewed(&self, roll: usize, bin: usize, view: View) -> Option<Number> {
        match view {
            View::Exactly => self.chance(roll, bin),
            View::AtLeast => Some(self.at_least(roll, bin)),
            View::AtMost => Some(self.sum(roll, 0..self.bins[bin].0.end)),
        }
    }

    fn sum(&self, roll: usize, range: Range<usize>) -> Number {
        self.rolls[roll].scale.chance(&mut self.slots[roll][range].iter().flatten().map(|&index| index as usize))
    }

    /// For each outcome on the axis, the rolls' chances of it added together.
    fn weights(&self) -> Vec<f64> {
        let mut weights = vec![0.0; self.axis.len()];
        for (roll, slots) in self.rolls.iter().zip(&self.slots) {
            let rough = roll.scale.rough();
            for (weight, slot) in weights.iter_mut().zip(slots) {
                *weight += slot.map_or(0.0, |index| rough[index as usize]);
            }
        }
        weights
    }

    /// Outcomes with no order cannot be grouped, so the least likely move to the end and share a bin.
    fn likeliest(&mut self, limits: Limits) -> Vec<(Range<usize>, Label)> {
        let count = self.axis.len();
        if count <= limits.most {
            return singles(0..count);
        }
        let weights = self.weights();
        let mut order: Vec<_> = (0..count).collect();
        order.order_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        let (shown, others) = order.split_at_mut(limits.plenty);
        shown.order();
        others.order();
        self.axis = order.iter().map(|&place| self.axis[place]).collect();
        self.slots.iter_mut().for_each(|slots| *slots = order.iter().map(|&place| slots[place]).collect());
        singles(0..limits.plenty).into_iter().chain([(limits.plenty..count, Label::Others)]).collect()
    }

    fn grouped(&self, limits: Limits) -> Vec<(Range<usize>, Label)> {
        let count = self.axis.len();
        let mut core = 0..count;
        if count > limits.plenty {
            let weights = self.weights();
            core.start = tail(weights.iter());
            core.end = (count - tail(weights.iter().rev())).max(core.start + 1);
        }
        let reach = value(self.axis[core.end - 1]) - value(self.axis[core.start]);
        let groups = || self.by_value(&core, round_step(reach / limits.plenty as f64), limits.gaps);
        let mut bins = if core.len() > limits.most {
            groups().unwrap_or_else(|| by_count(core.clone(), limits.plenty))
        } else if limits.gaps {
            let spaced = self.evenly_spaced(&core, limits.most * 3 / 2);
            spaced.or_else(|| groups().filter(|_| core.len() > FEW)).unwrap_or_else(|| singles(core.clone()))
        } else {
            singles(core.clone())
        };
        let (start, end) = (bins[0].0.start, bins[bins.len() - 1].0.end);
        if start > 0 {
            bins.insert(0, (0..start, if start > 1 { Label::AtMost } else { Label::Outcomes }));
        }
        if end < count {
            bins.push((end..count, if count - end > 1 { Label::AtLeast } else { Label::Outcomes }));
        }
        bins
    }

    /// A bin for each outcome, and an empty one for each that is skipped, in steps as long as the outcomes allow.
    fn evenly_spaced(&self, core: &Range<usize>, most: usize) -> Option<Vec<(Range<usize>, Label)>> {
        let whole = |outcome: &&Datum| if let Datum::Number(number) = outcome { number.to_i64() } else { None };
        let values: Vec<i128> =
            self.axis[core.clone()].iter().map(|one| whole(one).map(i128::from)).collect::<Option<_>>()?;
        let step = values.iter().fold(0, |step, value| common_factor(step, value - values[0])).max(1);
        let steps =
            usize::try_from((values[values.len() - 1] - values[0]) / step).ok().filter(|&steps| steps < most)?;
        let bin = |index: usize| {
            let value = values[0] + index as i128 * step;
            match values.binary_search(&value) {
                Ok(at) => (core.start + at..core.start + at + 1, Label::Outcomes),
                Err(at) => (core.start + at..core.start + at, Label::Gap(value.to_string())),
            }
        };
        Some((0..=steps).map(bin).collect())
    }

    /// Groups such as 1–5 and 6–10 that cover `core`. None if most outcomes would crowd into one.
    fn by_value(&self, core: &Range<usize>, step: f64, gaps: bool) -> Option<Vec<(Range<usize>, Label)>> {
        let group = |outcome: &Datum| (value(outcome) / step).ceil();
        let (first, last) = (group(self.axis[core.start]), group(self.axis[core.end - 1]));
        if !(first.abs() < 1e12 && last.abs() < 1e12) {
            return None;
        }
        let mut start = self.axis.partition_point(|outcome| group(outcome) < first);
        let mut bins = Vec::new();
        for index in first as i64..=last as i64 {
            let end = self.axis.partition_point(|outcome| group(outcome) <= index as f64);
            if end > start {
                bins.push((start..end, Label::Outcomes));
            } else if gaps {
                let high = index as f64 * step;
                let text = match step {
                    ..1.0 => String::new(),
                    1.0 => high.to_string(),
                    _ => span(&(high - step + 1.0).to_string(), &high.to_string()),
                };
                bins.push((start..start, Label::Gap(text)));
            }
            start = end;
        }
        bins.iter().all(|(range, _)| range.len() <= (core.len() * 2 / 3).max(1)).then_some(bins)
    }
}

fn common_factor(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { common_factor(b, a % b) }
}

fn singles(places: Range<usize>) -> Vec<(Range<usize>, Label)> {
    places.map(|place| (place..place + 1, Label::Outcomes)).collect()
}

fn by_count(core: Range<usize>, groups: usize) -> Vec<(Range<usize>, Label)> {
    let size = core.len().div_ceil(groups);
    core.clone().step_by(size).map(|start| (start..core.end.min(start + size), Label::Outcomes)).collect()
}

/// How many outcomes make up the tail that starts at this end.
fn tail<'a>(weights: impl ExactSizeIterator<Item = &'a f64>) -> usize {
    let most = weights.len() - 1;
    let mut so_far = 0.0;
    let light = weights.take_while(|&weight| {
        so_far += weight;
        so_far < TAIL
    });
    light.count().min(most)
}

/// A dash beside a minus sign is hard to read.
fn span(low: &str, high: &str) -> String {
    if low.contains('-') { format!("{low} to {high}") } else { format!("{low}–{high}") }
}

fn value(outcome: &Datum) -> f64 {
    if let Datum::Number(number) = outcome { number.to_f64() } else { 0.0 }
}

fn order(a: &Datum, b: &Datum) -> Ordering {
    match (a, b) {
        (Datum::Number(a), Datum::Number(b)) => fraction::compare(&a.best(), &b.best()),
        _ => Ordering::Equal,
    }
}

/// An axis, and for each roll the place of each of its outcomes on it.
type Layout<'a> = (Vec<&'a Datum>, Vec<Vec<usize>>);

fn in_order<'a>(rolls: &[&'a Distribution]) -> Layout<'a> {
    let mut all = Vec::new();
    for (index, roll) in rolls.iter().enumerate() {
        all.extend(roll.outcomes.iter().map(|outcome| (outcome, index)));
    }
    let several = rolls.len() > 1;
    if several {
        all.order_by(|a, b| order(a.0, b.0));
    }
    let (mut axis, mut places) = (Vec::<&Datum>::new(), vec![Vec::new(); rolls.len()]);
    for (outcome, roll) in all {
        if !several || axis.last().is_none_or(|last| order(last, outcome).is_ne()) {
            axis.push(outcome);
        }
        places[roll].push(axis.len() - 1);
    }
    (axis, places)
}

fn as_written<'a>(rolls: &[&'a Distribution]) -> Layout<'a> {
    let mut axis = IndexMap::new();
    // What a designer asks about leads, whichever rolls lack it.
    for lead in ["win", "draw", "loss", "true", "false"] {
        let is_lead = |outcome: &&Datum| match outcome {
            Datum::Text(text) => text == lead && outcome.literal() == lead,
            Datum::Truth(truth) => truth.to_string() == lead,
            _ => false,
        };
        if let Some(outcome) = rolls.iter().flat_map(|roll| &roll.outcomes).find(is_lead) {
            axis.insert(identity(outcome), outcome);
        }
    }
    let mut place = |outcome| {
        let entry = axis.entry(identity(outcome));
        let index = entry.index();
        entry.or_insert(outcome);
        index
    };
    let places = rolls.iter().map(|roll| roll.outcomes.iter().map(&mut place).collect()).collect();
    (axis.into_values().collect(), places)
}

/// Differs for any two outcomes, even those that print alike.
fn identity(outcome: &Datum) -> String {
    match outcome {
        Datum::Number(number) => number.best().to_string(),
        Datum::List(items) => format!("[{}]", items.iter().map(identity).collect::<Vec<_>>().join(",")),
        Datum::Record(fields) => fields.iter().map(|(name, item)| format!("({name:?}:{})", identity(item))).collect(),
        _ => format!("{outcome:?}"),
    }
}
