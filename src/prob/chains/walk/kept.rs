//! The total of the highest or lowest few of several independent walks, as in `5d10!!kh3`.
//!
//! The walks rise together, and stop from the lowest up. While n are still rising, each rise by 1 adds as many as there
//! are kept places among the top n. A walk puts off choosing a step for as long as it can, so like walks stay level.
//!
//! Invariant: every walk that is still rising will end at the present level or above it. Cost: n² × faces states for n
//! like exploding dice.

use std::ops::Range;

use dashu_int::UBig;

use super::{Step, Walk, wanders};
use crate::diagnostic::Result;
use crate::prob::Budget;
use crate::sorting::Sorting;

/// A step, with how far it raises the least that the total can be.
struct Choice {
    rise: i64,
    to: u32,
    ways: UBig,
    /// Of all the choices that rise further.
    later: UBig,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Walker {
    /// How far above the level its next choice lies.
    due: i64,
    walk: u32,
    state: u32,
    choice: u32,
}

impl Walk {
    /// Each state's choices, from the lowest rise up.
    fn choices(&self) -> Vec<Vec<Choice>> {
        let of_state = |(row, own): (&Vec<Step>, &super::Bounds)| {
            let mut row: Vec<_> =
                row.iter().map(|step| (step.add + self.bounds[step.to as usize].low - own.low, step)).collect();
            row.order_by_key(|(rise, _)| *rise);
            let mut later: UBig = row.iter().map(|(_, step)| &step.ways).sum();
            let choice = |(rise, step): (i64, &Step)| {
                later -= &step.ways;
                Choice { rise, to: step.to, ways: step.ways.clone(), later: later.clone() }
            };
            row.into_iter().map(choice).collect()
        };
        self.rows.iter().zip(&self.bounds).map(of_state).collect()
    }

    /// `dice` is each walk with its number of copies, and `kept` counts places from the highest down.
    pub fn total_of_kept(dice: &[(&Self, u32)], kept: Range<usize>, budget: &mut Budget) -> Result<Self> {
        if dice.iter().any(|(walk, _)| !walk.bounds[0].has_floor()) {
            return Err(wanders());
        }
        let count: u64 = dice.iter().map(|(_, count)| u64::from(*count)).sum();
        budget.plan_work(count.saturating_pow(3).saturating_mul(200))?;
        let choices: Vec<_> = dice.iter().map(|(walk, _)| walk.choices()).collect();
        // Raises the level to the next choice.
        let risen = |mut walkers: Vec<Walker>, ways: &UBig| {
            let counted = kept.end.min(walkers.len()).saturating_sub(kept.start);
            walkers.truncate(if counted == 0 { 0 } else { walkers.len() });
            walkers.sort_unstable();
            let rise = walkers.first().map_or(0, |walker| walker.due);
            walkers.iter_mut().for_each(|walker| walker.due -= rise);
            Step { to: Some(walkers), add: rise.saturating_mul(counted as i64), ways: ways.clone() }
        };
        let steps = |state: &Option<Vec<Walker>>| match state.as_deref() {
            None => {
                let copies = |(walk, (die, count)): (u32, &(&Self, u32))| {
                    std::iter::repeat_n(Walker { due: die.bounds[0].low, walk, state: 0, choice: 0 }, *count as usize)
                };
                vec![risen((0..).zip(dice).flat_map(copies).collect(), &UBig::ONE)]
            }
            Some([]) => Vec::new(),
            Some([next, others @ ..]) => {
                let all = &choices[next.walk as usize];
                let (row, place) = (&all[next.state as usize], next.choice as usize);
                let with = |walker: Option<Walker>| others.iter().copied().chain(walker).collect();
                let Choice { rise, to, ways, later } = &row[place];
                let onward = (!all[*to as usize].is_empty()).then_some(Walker { state: *to, choice: 0, ..*next });
                let put_off =
                    row.get(place + 1).map(|after| Walker { due: after.rise - rise, choice: next.choice + 1, ..*next });
                vec![risen(with(onward), ways), risen(with(put_off), later)]
            }
        };
        Ok(Self::explore(None, budget, steps)?.0)
    }
}
