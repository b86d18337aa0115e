//! Tells early that a game is too large to solve, from how seldom games at random come to the same state.
//!
//! ```text
//! states ≥ seen + once · (once − 1) / (2 · (twice + 1))      (Chao, 1987)
//! ```
//!
//! It is taken for each step on its own, over the marks of `in_turn`. Unequal chances only lower it, so it errs on the
//! side of going on.

use super::{Event, Sides};
use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::sample::TRIAL;
use crate::engine::sample::thrower::Thrower;
use crate::model::{Context, Fingerprint, Goal, Value};
use crate::number::format::thousands;
use crate::prob::Lookup;

const MOST_WORK: u64 = 400_000_000;
/// How far past the room the estimate must lie, since it has noise of its own.
const MARGIN: f64 = 2.0;

/// `room` is how many marks could be afforded.
pub(in crate::engine) fn refuse_if_too_large(goal: &Goal, room: f64, cx: &mut Context) -> Result<()> {
    let mut thrower = Thrower::new(cx, 0, TRIAL);
    let counted = thrower.count_marks(goal, MARGIN * room);
    cx.budget.absorb(&mut thrower.cx.budget)?;
    // A mistake is for the solver to report, in its own order.
    match counted {
        Ok(steps) if steps.iter().sum::<f64>() > MARGIN * room => Err(too_large(&steps, room)),
        Err(fault) if matches!(fault.cause, Cause::Interrupted | Cause::OutOfWork) => Err(fault),
        _ => Ok(()),
    }
}

impl Thrower {
    /// For each step, the least number of states that it seems to have. It stops once they are `enough` in all.
    fn count_marks(&mut self, goal: &Goal, enough: f64) -> Result<Vec<f64>> {
        let (start, mut games, mut before) = (self.cx.budget.spent(), 0, 0.0);
        // The step at which each state was first seen, and how often it has been.
        let mut seen = Lookup::<Fingerprint, (usize, u32)>::default();
        loop {
            let mut marks = Vec::new();
            self.begin_throw();
            self.play(&goal.rule, Sides::at_random(goal), &mut |this, event| {
                match event {
                    Event::Again => marks.clear(),
                    Event::Mark(at, moment) if !moment.over && (moment.taken > 0 || moment.depth == 0) => {
                        // The solver tells rolled pools apart only by what is asked of them.
                        let state = Some(this.mark(at)?.state).filter(|state| !state.meta().contents.hands);
                        let when = [at.turn, moment.depth, moment.taken].map(|count| Value::count(count).id());
                        marks.extend(state.map(|state| state.id().then_all(when)));
                    }
                    _ => {}
                }
                Ok(())
            })?;
            marks.into_iter().enumerate().for_each(|(step, mark)| seen.entry(mark).or_insert((step, 0)).1 += 1);
            games += 1u32;
            let is_spent = self.cx.budget.spent() - start > MOST_WORK;
            if is_spent || (games >= 16 && games.is_power_of_two()) {
                let steps = estimates(seen.values());
                let all: f64 = steps.iter().sum();
                if is_spent || all > enough || all <= 1.5 * std::mem::replace(&mut before, all) {
                    return Ok(steps);
                }
            }
        }
    }
}

fn estimates<'a>(seen: impl Iterator<Item = &'a (usize, u32)>) -> Vec<f64> {
    let mut steps = Vec::<[f64; 3]>::new();
    for &(step, times) in seen {
        steps.resize(steps.len().max(step + 1), [0.0; 3]);
        steps[step][times.min(3) as usize - 1] += 1.0;
    }
    steps.iter().map(|[once, twice, more]| once + twice + more + once * (once - 1.0) / (2.0 * (twice + 1.0))).collect()
}

#[cold]
fn too_large(steps: &[f64], room: f64) -> Fault {
    let rough = |count: f64| {
        let unit = 10u64.pow((count as u64).max(10).ilog10() - 1);
        thousands(count as u64 / unit * unit)
    };
    // Later steps have more states than so few games can show.
    let peak = steps.iter().copied().fold(0.0, f64::max);
    let reach = steps.iter().position(|count| *count >= peak / 10.0).unwrap_or(0).max(1).min(steps.len() - 1);
    let factor = libm::pow(steps[reach].max(1.0), 1.0 / reach.max(1) as f64);
    let message = format!(
        "this game is too large to solve: it can stand in more than {} ways between its steps, and there is room for about {}",
        rough(steps.iter().sum()),
        rough(room)
    );
    Fault::because(Cause::Limit, message).help(format!(
        "at first each step multiplies the ways by about {factor:.1}, to {} after {reach} of its {} steps",
        rough(steps[reach]),
        steps.len()
    ))
}
