//! An endless roll in finite form: a Markov chain whose steps add to a running total.
//!
//! `d6!` is one state, with five steps that add 1 to 5 and end, and one that adds 6 and comes back. The roll is the
//! total on reaching an end, so its generating function is rational, and each of its chances and moments solves a
//! small linear system (`equations`). Sums, maxima, comparisons and remainders of walks are walks (`pairing`, `kept`).
//!
//! Invariant: an end can be reached from every state. Cost: building a walk is linear in its steps, but for a cycle
//! with steps of both signs, whose bounds take states × steps.

mod equations;
mod kept;
mod pairing;
mod partition;

use std::hash::Hash;

use dashu_int::UBig;

pub(crate) use partition::{Partition, Progression, Split};

use super::components::Components;
use crate::diagnostic::{Fault, Result};
use crate::prob::{Budget, OrderedSet, limits};
use crate::sorting::Sorting;

const MOST_STEPS: usize = 1_000_000;
/// With the limit on steps, it keeps every total that is ever compared well inside an `i64`.
const LARGEST_ADD: i64 = 1 << 38;
/// Stands for no bound.
const FAR: i64 = 1 << 61;

/// A state's steps are taken in proportion to their ways.
#[derive(Clone, Debug)]
pub(crate) struct Step<S = u32> {
    pub to: S,
    pub add: i64,
    pub ways: UBig,
}

impl<S> Step<S> {
    pub fn sure(to: S, add: i64) -> Self {
        Self { to, add, ways: UBig::ONE }
    }
}

impl Step {
    /// The same step in another walk.
    fn leading<S>(&self, to: S, add: i64) -> Step<S> {
        Step { to, add, ways: self.ways.clone() }
    }
}

/// State 0 is the start, and a state with no steps is an end.
#[derive(Debug)]
pub(crate) struct Walk {
    rows: Vec<Vec<Step>>,
    /// Each state before those that it leads to, as far as cycles allow.
    order: Vec<u32>,
    /// The least and the most that may yet be added from each state.
    bounds: Vec<Bounds>,
    /// Whether no cycle adds anything before it is settled which way the total is unbounded.
    one_way: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Bounds {
    low: i64,
    high: i64,
}

impl Bounds {
    fn plus(self, add: i64) -> Self {
        let shift = |bound: i64| if bound.abs() == FAR { bound } else { bound + add };
        Self { low: shift(self.low), high: shift(self.high) }
    }

    fn has_floor(self) -> bool {
        self.low > -FAR
    }

    fn has_ceiling(self) -> bool {
        self.high < FAR
    }
}

/// Numbers a walk's states, which may be of any type, as they are found.
pub(crate) struct Builder<S> {
    pub states: OrderedSet<S>,
    rows: Vec<Vec<Step>>,
    steps: usize,
}

impl<S: Hash + Eq + Clone> Builder<S> {
    pub fn new(start: S) -> Self {
        Self { states: OrderedSet::from_iter([start]), rows: Vec::new(), steps: 0 }
    }

    /// The first state that has no row yet.
    pub fn waiting(&self) -> Option<S> {
        self.states.get_index(self.rows.len()).cloned()
    }

    /// Gives that state its row.
    pub fn push(&mut self, row: impl IntoIterator<Item = Step<S>>, budget: &mut Budget) -> Result<()> {
        let number = |Step { to, add, ways }| Step { to: self.states.insert_full(to).0 as u32, add, ways };
        let mut row: Vec<Step> = row.into_iter().filter(|step| !step.ways.is_zero()).map(number).collect();
        self.steps += row.len();
        budget.spend(200 + row.iter().map(|step| 120 + step.ways.as_words().len() as u64).sum::<u64>())?;
        if self.steps > MOST_STEPS || row.iter().any(|step| step.add.unsigned_abs() > LARGEST_ADD as u64) {
            return Err(too_large());
        }
        row.order_by_key(|step| (step.to, step.add));
        row.dedup_by(|later, kept| {
            ((later.to, later.add) == (kept.to, kept.add)).then(|| kept.ways += &later.ways).is_some()
        });
        self.rows.push(row);
        Ok(())
    }

    /// The walk, and what each of its states stands for.
    pub fn finish(self, budget: &mut Budget) -> Result<(Walk, OrderedSet<S>)> {
        Ok((Walk::of_rows(self.rows, budget)?, self.states))
    }
}

pub(crate) fn too_large() -> Fault {
    limits::too_many("1,000,000 steps in an endless roll")
}

/// For a walk that leaves no bound on either side, such as one that goes up and down at random.
fn wanders() -> Fault {
    Fault::new("this roll's chances are not fractions")
}

impl Walk {
    /// The walk with these steps from each state.
    pub fn explore<S: Hash + Eq + Clone>(
        start: S,
        budget: &mut Budget,
        mut steps: impl FnMut(&S) -> Vec<Step<S>>,
    ) -> Result<(Self, OrderedSet<S>)> {
        let mut builder = Builder::new(start);
        while let Some(state) = builder.waiting() {
            builder.push(steps(&state), budget)?;
        }
        builder.finish(budget)
    }

    /// One throw of a die with these faces and ways.
    pub fn of_faces(faces: impl IntoIterator<Item = (i64, UBig)>, budget: &mut Budget) -> Result<Self> {
        let mut builder = Builder::new(false);
        builder.push(faces.into_iter().map(|(add, ways)| Step { to: true, add, ways }), budget)?;
        builder.push([], budget)?;
        Ok(builder.finish(budget)?.0)
    }

    fn of_rows(rows: Vec<Vec<Step>>, budget: &mut Budget) -> Result<Self> {
        let Components { order, spans } = Components::of(rows.len(), |state, i| Some(rows[state].get(i)?.to));
        let (mut bounds, mut one_way) = (vec![Bounds { low: FAR, high: -FAR }; rows.len()], true);
        let mut done = vec![false; rows.len()];
        for span in spans {
            let states = &order[span];
            let steps = || states.iter().flat_map(|&state| &rows[state as usize]);
            let inside = || steps().filter(|step| !done[step.to as usize]);
            let (rises, falls) = (inside().any(|step| step.add > 0), inside().any(|step| step.add < 0));
            if steps().next().is_none() {
                bounds[states[0] as usize] = Bounds { low: 0, high: 0 };
            } else if steps().all(|step| !done[step.to as usize]) {
                return Err(Fault::new("this rule can go on for ever"));
            }
            // Bellman and Ford: a bound that still moves after as many rounds as there are states has no limit.
            let [mut sinks, mut soars] = [falls && !rises, rises && !falls];
            for round in 0.. {
                budget.spend(5 * steps().count() as u64)?;
                let mut moved = [false; 2];
                for &state in states.iter().rev() {
                    let before = bounds[state as usize];
                    let onward = rows[state as usize].iter().map(|step| bounds[step.to as usize].plus(step.add));
                    let mut after =
                        onward.fold(before, |a, b| Bounds { low: a.low.min(b.low), high: a.high.max(b.high) });
                    after = Bounds {
                        low: if sinks { -FAR } else { after.low },
                        high: if soars { FAR } else { after.high },
                    };
                    moved = [moved[0] || after.low != before.low, moved[1] || after.high != before.high];
                    bounds[state as usize] = after;
                }
                if moved == [false; 2] {
                    break;
                } else if round > states.len() {
                    (sinks, soars) = (sinks || moved[0], soars || moved[1]);
                }
            }
            let own = bounds[states[0] as usize];
            one_way &= own.has_floor() || own.has_ceiling() || !(rises || falls);
            states.iter().for_each(|&state| done[state as usize] = true);
        }
        Ok(Self { rows, order, bounds, one_way })
    }

    pub fn steps(&self, state: u32) -> &[Step] {
        &self.rows[state as usize]
    }

    /// The steps of every state.
    pub fn rows(&self) -> &[Vec<Step>] {
        &self.rows
    }

    fn is_end(&self, state: u32) -> bool {
        self.steps(state).is_empty()
    }

    /// The least and the most that the total can be.
    pub fn range(&self) -> (Option<i64>, Option<i64>) {
        let all = self.bounds[0];
        (all.has_floor().then_some(all.low), all.has_ceiling().then_some(all.high))
    }

    pub fn times(&self, factor: i64, budget: &mut Budget) -> Result<Self> {
        let scaled = |step: &Step| step.leading(step.to, step.add.saturating_mul(factor));
        Ok(Self::explore(0, budget, |&state| self.steps(state).iter().map(scaled).collect())?.0)
    }

    /// The total of a number of copies that `count` gives, which is never below 0.
    pub fn repeated(&self, count: &Self, budget: &mut Budget) -> Result<Self> {
        let least = |state: u32| count.bounds[state as usize].low;
        if least(0) < 0 {
            return Err(Fault::new("a number of dice cannot be negative"));
        }
        budget.plan_work((least(0) as u64).saturating_mul(300 * self.rows.len() as u64))?;
        // The count's state, the copies that are sure to come before its next step, and the state of the first of them.
        let steps = |&(counter, copies, state): &(u32, i64, u32)| match copies {
            0 => {
                let more = |step: &Step| step.add + least(step.to) - least(counter);
                count.steps(counter).iter().map(|step| step.leading((step.to, more(step), 0), 0)).collect()
            }
            _ => {
                let next = |to| if self.is_end(to) { (counter, copies - 1, 0) } else { (counter, copies, to) };
                self.steps(state).iter().map(|step| step.leading(next(step.to), step.add)).collect()
            }
        };
        // A first step of its own, since no copies at all would make the start an end.
        let all = |state: &Option<_>| match state {
            None => vec![Step::sure(Some((0, least(0), 0)), 0)],
            Some(state) => {
                let row: Vec<Step<_>> = steps(state);
                row.into_iter().map(|Step { to, add, ways }| Step { to: Some(to), add, ways }).collect()
            }
        };
        Ok(Self::explore(None, budget, all)?.0)
    }
}
