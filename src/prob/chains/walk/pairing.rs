//! Two independent walks taken together, for their comparison, maximum, minimum or sum.
//!
//! None of these changes, but for a shift, when both totals shift alike. So a state is the two walks' states and the
//! first one's lead, and the one that lags takes the next step, until their bounds settle the question.
//!
//! Invariant: the lead stays within one step and one bound of 0, so the states are finite. Cost: states of the one ×
//! states of the other × the leads that come up, which for `d8!` against `d6!` is 6.

use std::cmp::Ordering;

use super::{Bounds, Step, Walk, wanders};
use crate::diagnostic::Result;
use crate::prob::{Budget, Exact, Weight};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    /// With the first one's lead.
    Racing(u32, u32, i64),
    /// What is left of the first and then of the second, where each still counts.
    Adding(Option<u32>, Option<u32>),
    Decided(Ordering),
}

#[derive(Clone, Copy)]
enum Question {
    Order,
    /// The higher for `Greater`, or else the lower.
    Extreme(Ordering),
    Difference,
}

impl Walk {
    /// The weights of this being higher, equal and lower, and their total.
    pub fn against(&self, other: &Self, budget: &mut Budget) -> Result<([Exact; 3], Exact)> {
        let (race, states) = self.race(other, Question::Order, budget)?;
        let (ends, total) = race.ends(budget)?;
        let mut weights: [Exact; 3] = Default::default();
        for (end, weight) in ends {
            let State::Decided(order) = states[end as usize] else { unreachable!("a race for order ends in one") };
            weights[(1 - order as i8) as usize].add(&weight);
        }
        Ok((weights, total))
    }

    /// The higher for `Greater`, or else the lower.
    pub fn extreme(&self, other: &Self, wanted: Ordering, budget: &mut Budget) -> Result<Self> {
        Ok(self.race(other, Question::Extreme(wanted), budget)?.0)
    }

    pub fn plus(&self, other: &Self, budget: &mut Budget) -> Result<Self> {
        let (a, b) = (self.bounds[0], other.bounds[0]);
        let finite = |bounds: Bounds| bounds.has_floor() && bounds.has_ceiling();
        let one_after_the_other = |first: &Self, second: &Self, budget| {
            let steps = |state: &State| first.adding(second, 1, *state);
            Ok(Self::explore(State::Adding(Some(0), Some(0)), budget, steps)?.0)
        };
        if finite(b) {
            one_after_the_other(other, self, budget)
        } else if finite(a) || agree(a, b) || !(self.one_way && other.one_way) {
            one_after_the_other(self, other, budget)
        } else {
            // Going up and then down would leave no way to compare the sum with anything.
            Ok(self.race(&other.times(-1, budget)?, Question::Difference, budget)?.0)
        }
    }

    /// The steps from a [`State::Adding`], with the second walk's multiplied by `sign`.
    fn adding(&self, second: &Self, sign: i64, state: State) -> Vec<Step<State>> {
        let live = |walk: &Self, state: u32| (!walk.is_end(state)).then_some(state);
        match state {
            State::Adding(Some(a), b) if !self.is_end(a) => {
                self.steps(a).iter().map(|step| step.leading(State::Adding(live(self, step.to), b), step.add)).collect()
            }
            State::Adding(_, Some(b)) => {
                let next = |step: &Step| step.leading(State::Adding(None, live(second, step.to)), sign * step.add);
                second.steps(b).iter().map(next).collect()
            }
            _ => Vec::new(),
        }
    }

    fn race(&self, second: &Self, question: Question, budget: &mut Budget) -> Result<(Self, Vec<State>)> {
        if !(self.one_way && second.one_way) {
            return Err(wanders());
        }
        let bounds = |a: u32, b: u32, lead| (self.bounds[a as usize].plus(lead), second.bounds[b as usize]);
        // The state that the race is then in, and what is added on the way.
        let settle = |a: u32, b: u32, lead: i64| {
            let (x, y) = bounds(a, b, lead);
            let (first, other) = ((State::Adding(Some(a), None), lead), (State::Adding(None, Some(b)), 0));
            match question {
                Question::Order if x.low > y.high => (State::Decided(Ordering::Greater), 0),
                Question::Order if x.high < y.low => (State::Decided(Ordering::Less), 0),
                Question::Order if x.low == x.high && x == y => (State::Decided(Ordering::Equal), 0),
                Question::Extreme(wanted) if x.low >= y.high => {
                    if wanted.is_gt() {
                        first
                    } else {
                        other
                    }
                }
                Question::Extreme(wanted) if x.high <= y.low => {
                    if wanted.is_gt() {
                        other
                    } else {
                        first
                    }
                }
                Question::Difference if agree(x, Bounds { low: -y.high, high: -y.low }) => {
                    (State::Adding(Some(a), Some(b)), lead)
                }
                _ => (State::Racing(a, b, lead), 0),
            }
        };
        let steps = |state: &State| {
            let State::Racing(a, b, lead) = *state else {
                return self.adding(second, if matches!(question, Question::Difference) { -1 } else { 1 }, *state);
            };
            let (x, y) = bounds(a, b, lead);
            if second.is_end(b) || (!self.is_end(a) && lags(x, y)) {
                let next = |step: &Step| {
                    let (to, add) = settle(step.to, b, lead + step.add);
                    step.leading(to, add)
                };
                return self.steps(a).iter().map(next).collect();
            }
            // An extreme is the second walk's total so far, and then the extreme of what is left.
            let next = |step: &Step| {
                let (to, add) = settle(a, step.to, lead - step.add);
                step.leading(to, add + if matches!(question, Question::Extreme(_)) { step.add } else { 0 })
            };
            second.steps(b).iter().map(next).collect()
        };
        let (race, states) = Self::explore(State::Racing(0, 0, 0), budget, steps)?;
        Ok((race, states.into_iter().collect()))
    }
}

/// Whether both are bounded on the same side.
fn agree(a: Bounds, b: Bounds) -> bool {
    (a.has_floor() && b.has_floor()) || (a.has_ceiling() && b.has_ceiling())
}

/// Whether the walk with the bounds `x` is the one to step.
fn lags(x: Bounds, y: Bounds) -> bool {
    if !agree(x, x) || !agree(y, y) {
        !agree(x, x)
    } else if x.has_floor() && y.has_floor() {
        x.low <= y.low
    } else {
        !(x.has_ceiling() && y.has_ceiling()) || x.high >= y.high
    }
}
