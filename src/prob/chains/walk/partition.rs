//! Splits an endless roll into finitely many cases: each total between two marks, and beyond each mark, each remainder.
//!
//! Invariant: a total is remembered only while it could still end between the marks. Cost: states × (the distance
//! between the marks + the period).

use super::{Step, Walk, wanders};
use crate::diagnostic::Result;
use crate::prob::{Budget, Exact};

/// Where to split.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Partition {
    /// Totals up to `low`, and from `high` up, are told apart only by their remainder. `low` is below `high`.
    pub low: i64,
    pub high: i64,
    pub period: i64,
}

/// The totals `first + n * step` for every n from 0 up. A step of 0 is a single total.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Progression {
    pub first: i64,
    pub step: i64,
}

impl Partition {
    /// The progression with the remainder of `total`, above the marks or below them.
    pub fn tail(self, rising: bool, total: i64) -> Progression {
        if rising {
            Progression { first: self.high + (total - self.high).rem_euclid(self.period), step: self.period }
        } else {
            Progression { first: self.low - (self.low - total).rem_euclid(self.period), step: -self.period }
        }
    }
}

/// A walk of the total's quotient by the period, with an end for each progression.
pub(crate) struct Split {
    pub quotient: Walk,
    /// Each progression that can come up, with its end and its weight.
    pub cases: Vec<(Progression, u32, Exact)>,
    pub total: Exact,
}

impl Walk {
    pub fn split(&self, at: Partition, budget: &mut Budget) -> Result<Split> {
        // A state of this walk, or None at any end, and the total so far or the progression that has its remainder.
        let place = |state: u32, total: i64, step: i64| {
            let may_end = self.bounds[state as usize].plus(total);
            let progression = match step {
                0 if may_end.low < at.high && may_end.high > at.low => Progression { first: total, step },
                0 => at.tail(may_end.low >= at.high, total),
                _ => at.tail(step > 0, total),
            };
            ((!self.is_end(state)).then_some(state), progression)
        };
        if !self.one_way {
            return Err(wanders());
        }
        let steps = |&(state, so_far): &(Option<u32>, Progression)| {
            let next = |step: &Step| {
                let quotient = (so_far.first.rem_euclid(at.period) + step.add).div_euclid(at.period);
                step.leading(place(step.to, so_far.first + step.add, so_far.step), quotient)
            };
            state.map_or(Vec::new(), |state| self.steps(state).iter().map(next).collect())
        };
        let (quotient, states) = Self::explore(place(0, 0, 0), budget, steps)?;
        let (ends, total) = quotient.ends(budget)?;
        let cases = ends.into_iter().map(|(end, weight)| (states[end as usize].1, end, weight)).collect();
        Ok(Split { quotient, cases, total })
    }
}
