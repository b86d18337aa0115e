//! Rules that need their own result, such as one that adds as it goes. Floats close in on them round by round.
//!
//! A rule f = F(f) is the limit of F(F(… F(nothing known))), each round of which lists more of its chance. For `x + f`,
//! taken with the chance q, the sum of qⁿ xⁿ is the product of (1 + (qx)^(2^k)), so each round doubles what is covered.
//!
//! Invariant: the listed weights never exceed the true ones, and all that they lack is counted as lost. Cost: one
//! enumeration a round, until less than [`CUT`] is lost.

use std::sync::Arc;

use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Key, Kind, Roll, Value};
use crate::prob::{Dist, Lookup, Uncertainty};

/// Well under the promised 1e-12, so that a pool of many such rolls still keeps the promise.
pub(in crate::engine::enumerate) const CUT: f64 = 1e-17;
const MOST_OPEN: usize = 20_000;
const SETTLED: usize = usize::MAX;

pub(in crate::engine::enumerate) struct Recursion<W> {
    /// The rules being worked out, each with its depth.
    open: Lookup<Key, usize>,
    /// The depth of the outermost open rule that the current result rests on.
    rests_on: usize,
    /// Results of the round before, which stand in for rules that are open.
    assumed: Lookup<Key, Shared<W>>,
    /// Results of this round, each with the depth that it rests on.
    provisional: Lookup<Key, (Shared<W>, usize)>,
    /// Rules deeper than this count as lost, until a later round goes further.
    horizon: usize,
    met_horizon: bool,
    /// The depth of the outermost open rule that fractions have come back to.
    came_back_to: usize,
}

impl<W> Default for Recursion<W> {
    fn default() -> Self {
        let (open, assumed, provisional) = Default::default();
        Self { open, rests_on: SETTLED, assumed, provisional, horizon: 256, met_horizon: false, came_back_to: SETTLED }
    }
}

impl<W> Recursion<W> {
    /// Whether working out a rule that is not needed is safe from going deep.
    pub fn is_idle(&self) -> bool {
        self.open.len() < 8
    }
}

const ENDLESS: &str = "this roll is endless, so fractions cannot list its outcomes";

pub(in crate::engine) fn is_endless(fault: &Fault) -> bool {
    fault.cause == Cause::NotExact && fault.message == ENDLESS
}

pub(in crate::engine::enumerate) fn endless() -> Fault {
    Fault::because(Cause::NotExact, ENDLESS)
        .help("let floats answer it (--method auto), or give it a limit, as in explode(d6, times: 5)")
}

pub(in crate::engine) fn for_ever() -> Fault {
    Fault::new("this rule can go on for ever").help("every way through it must have some chance of reaching an end")
}

impl<W: Measure> Enumerator<'_, W> {
    /// A roll's outcomes, and whether they are final.
    pub(in crate::engine::enumerate) fn settle(&mut self, roll: &Roll) -> Result<(Shared<W>, bool)> {
        let value = Value::Roll(roll.clone());
        let id = Key::of(&value);
        if let Some((dist, depth)) = self.recursion.provisional.get(&id) {
            self.recursion.rests_on = self.recursion.rests_on.min(*depth);
            return Ok((dist.clone(), false));
        }
        if W::EXACT && self.endless.rules_out(&id, self.cx.views_version) {
            return Err(endless());
        }
        let outer = std::mem::replace(&mut self.recursion.rests_on, SETTLED);
        let came_back_before = std::mem::replace(&mut self.recursion.came_back_to, SETTLED);
        let mut result = if matches!(roll.kind, Kind::Bind { .. }) {
            self.open_rule(roll, &value)
        } else {
            self.work_out(roll, &value)
        };
        let came_back_to = std::mem::replace(&mut self.recursion.came_back_to, came_back_before);
        if W::EXACT && result.as_ref().is_err_and(is_endless) {
            if came_back_to < self.recursion.open.len() {
                // That rule will take this roll in as a part of itself.
                self.recursion.came_back_to = came_back_to.min(came_back_before);
            } else {
                result = self.list_despite_endless_part(&value);
                self.recursion.came_back_to = came_back_before;
            }
        }
        let rests_on = self.recursion.rests_on;
        self.recursion.rests_on = rests_on.min(outer);
        let dist = result?;
        if rests_on != SETTLED && !self.recursion.open.contains_key(&id) {
            self.recursion.provisional.insert(id, (dist.clone(), rests_on));
        }
        Ok((dist, rests_on == SETTLED))
    }

    /// A rule that adds `step` and starts again with the chance `again`, and otherwise ends in `last`.
    /// Each round of this doubles the number of steps that are covered.
    pub(in crate::engine::enumerate) fn adding_up(
        &mut self,
        last: Outcomes<W>,
        step: Outcomes<W>,
        mut again: W,
    ) -> Result<Outcomes<W>> {
        let (mut sum, mut steps) = (Arc::new(last), Arc::new(step));
        while again.share(&W::one()) > CUT {
            let longer = self.sum(&[(steps.clone(), 1), (sum.clone(), 1)])?;
            let (parts, total) = ([(&*sum, W::one()), (&longer, again.clone())], W::sum([&W::one(), &again]));
            sum = Arc::new(trimmed(&Dist::mixture(&parts, &total, Uncertainty::default(), &mut self.cx.budget)?));
            again = again.times(&again);
            if again.share(&W::one()) > CUT {
                steps = Arc::new(trimmed(&self.sum(&[(steps, 2)])?));
            }
        }
        let mut sum = Arc::unwrap_or_clone(sum);
        sum.uncertainty.lost += again.share(&W::one()).max(1e-26);
        sum.total.add_error(1);
        Ok(sum)
    }

    fn open_rule(&mut self, roll: &Roll, value: &Value) -> Result<Shared<W>> {
        let (id, state) = (Key::of(value), &mut self.recursion);
        let depth = state.open.len();
        let again = state.open.get(&id).copied();
        if again.is_some() || depth >= if W::EXACT { MOST_OPEN } else { state.horizon } {
            if W::EXACT {
                state.came_back_to = again.unwrap_or(0);
                return Err(endless());
            }
            state.met_horizon |= again.is_none();
            state.rests_on = again.unwrap_or(0);
            return Ok(state.assumed.get(&id).cloned().unwrap_or_else(|| Arc::new(Dist::unknown())));
        }
        state.open.insert(id.clone(), depth);
        let result = self.close_in(roll, value, depth);
        self.recursion.open.remove(&id);
        result
    }

    fn close_in(&mut self, roll: &Roll, value: &Value, depth: usize) -> Result<Shared<W>> {
        let mut lost_before = f64::INFINITY;
        loop {
            let dist = self.work_out(roll, value)?;
            let state = &mut self.recursion;
            if state.rests_on == SETTLED {
                return Ok(dist);
            }
            let dist = Arc::new(trimmed(&dist));
            if state.rests_on < depth {
                return Ok(dist);
            }
            // Nothing further out is needed, so the rounds happen here.
            state.rests_on = SETTLED;
            let round = state.provisional.extract_if(|_, (_, rests_on)| *rests_on >= depth);
            state.assumed.extend(round.map(|(id, (dist, _))| (id, dist)));
            state.assumed.insert(Key::of(value), dist.clone());
            let lost = dist.uncertainty.lost;
            let deeper = depth == 0 && std::mem::take(&mut state.met_horizon);
            if lost <= CUT || (lost < 1e-13 && lost > lost_before * 0.9999) {
                return Ok(dist);
            }
            if deeper && state.horizon >= MOST_OPEN {
                return Err(Fault::because(
                    Cause::Limit,
                    "this rule goes deeper than the limit of 20,000 calls, and may go on for ever",
                )
                .help("make the call the last thing that the rule does, and carry a running total in an argument"));
            } else if deeper {
                state.horizon = MOST_OPEN.min(state.horizon * 2);
            } else if lost >= lost_before {
                return if lost > 1e-6 { Err(for_ever()) } else { Ok(dist) };
            }
            lost_before = lost;
        }
    }
}

/// Without the outcomes too rare to matter, which a rule that branches would otherwise double each round.
fn trimmed<W: Measure>(dist: &Outcomes<W>) -> Outcomes<W> {
    let mut uncertainty = dist.uncertainty;
    let kept = dist.iter().filter(|(_, weight)| {
        let share = weight.share(&dist.total);
        uncertainty.lost += if share < 1e-26 { share * 1.001 } else { 0.0 };
        share >= 1e-26
    });
    let (outcomes, weights) = kept.map(|(outcome, weight)| (outcome.clone(), weight.clone())).unzip();
    Dist { outcomes, weights, total: dist.total.clone(), uncertainty }
}
