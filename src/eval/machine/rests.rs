//! What waits for a rule to end: the explorer's own stack, and above it any operations that look through the rule, as
//! `roll x = rule` and `done or rule` do.

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::engine::Guide;
use crate::model::{Closure, Context, Fingerprint, Value};
use crate::prob::OrderedMap;
use crate::prob::game::State;

/// The explorer's own numbers are below this.
const FIRST: u32 = 1 << 31;

/// Each operation, by what waits for it in turn.
#[derive(Default)]
pub(super) struct Rests(OrderedMap<(u32, Fingerprint), Arc<Closure>>);

impl Rests {
    fn top(&self, rest: u32) -> Option<(u32, &Arc<Closure>)> {
        self.0.get_index(rest.checked_sub(FIRST)? as usize).map(|((below, _), step)| (*below, step))
    }

    /// The number of `step` with `below` waiting for it.
    pub fn inside(&mut self, below: u32, step: &Arc<Closure>) -> u32 {
        if self.top(below).is_some_and(|(_, top)| top.id() == step.id() && step.once_is_enough()) {
            return below;
        }
        let entry = self.0.entry((below, step.id()));
        let number = FIRST + entry.index() as u32;
        entry.or_insert_with(|| step.clone());
        number
    }

    /// The rule as the code as written has it, and the explorer's number for what waits for that.
    pub fn whole(&self, mut rule: Value, mut rest: u32, cx: &mut Context) -> Result<(Value, u32)> {
        while let Some((below, step)) = self.top(rest) {
            (rule, rest) = (step.on_ending(rule, cx)?, below);
        }
        Ok((rule, rest))
    }

    /// As [`Guide::arrive`].
    pub fn arrive(&self, rule: Value, rest: u32, guide: &mut dyn Guide) -> Result<State> {
        let (rule, rest) = self.whole(rule, rest, guide.cx())?;
        guide.arrive(rule, rest)
    }

    /// As [`Guide::add`]. An operation would have to see the sum.
    pub fn add(&self, amount: i64, to: State, rest: u32, guide: &mut dyn Guide) -> Result<Option<State>> {
        if rest < FIRST { guide.add(amount, to, rest) } else { Ok(None) }
    }
}
