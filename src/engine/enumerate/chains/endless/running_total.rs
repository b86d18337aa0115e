//! Rules that carry a running total in an argument, such as `go(roll n) = if 4+ then n else go(n + d6)`.
//!
//! Their states never repeat. With the total made an unknown x they do: a state that holds x + c is the state that
//! holds x, after a step that adds c. Where the rule does more with x than add to it, the walk ends, and what the rule
//! does next follows an endless throw like any other.
//!
//! Invariant: x is the walk's total so far. Cost: the rule's states without the total, times its ways to end.

use std::cmp::Reverse;

use super::cases::{Case, ways_of};
use super::symbolic::{Assumptions, Term};
use super::{possible, share, whole};
use crate::diagnostic::Result;
use crate::engine::chances::Measure;
use crate::engine::enumerate::Enumerator;
use crate::engine::enumerate::chains::recursion::endless;
use crate::model::{Closure, Fingerprint, Key, Kind, Op, Roll, Unknown, Value};
use crate::number::Fraction;
use crate::prob::chains::walk::{Builder, Step};
use crate::prob::{OrderedMap, OrderedSet};

/// A rule with more states than this is searched for a running total, and with it taken out must have fewer than `MOST`.
const MANY_STATES: usize = 200;
const MOST_STATES: usize = 5000;
const MOST_TRIED: usize = 3;

/// Some code, and the place of a value that it has captured.
type Slot = (Fingerprint, usize);

#[derive(Clone, PartialEq, Eq, Hash)]
enum State {
    /// Before the total is met.
    Before(Value),
    Carrying(Value),
    Ended(Value),
}

fn holds_unknown(value: &Value) -> bool {
    value.meta().contents.unknown
}

/// Whether it is the unknown plus things that do not hold it, so that no marks or period could matter to it.
fn only_adds(value: &Value) -> bool {
    match value.kind() {
        Some(Kind::Map { op: Op::Add | Op::Subtract, args }) => value.meta().size < 200 && args.iter().all(only_adds),
        Some(Kind::Unknown(_)) => true,
        _ => !holds_unknown(value),
    }
}

/// The state with the unknown in this place.
fn with_unknown(state: &Value, place: usize) -> Value {
    let Some((roll, source, then)) = state.as_bind() else { unreachable!("only a rule captures values") };
    Roll::value(
        Kind::Bind { source: source.clone(), then: then.recapturing(place, Unknown::plain().value()) },
        roll.span,
    )
}

impl<W: Measure> Enumerator<'_, W> {
    /// If the rule carries a running total, makes its [`Self::cases`] the ways in which it stops adding to it.
    pub(super) fn find_running_total(&mut self, rule: &Value) -> Result<()> {
        let (mut states, mut next) = (OrderedSet::from_iter(rule.as_bind().map(|_| rule.clone())), 0);
        while states.len() < MANY_STATES {
            let Some(state) = states.get_index(next).cloned() else { return Ok(()) };
            states.extend(
                self.cases(&state)?.iter().map(|case| &case.rest).filter(|rest| rest.as_bind().is_some()).cloned(),
            );
            next += 1;
        }
        let mut seen = OrderedMap::<Slot, OrderedSet<i64>>::default();
        for (code, captured) in
            states.iter().filter_map(|state| state.as_bind()?.2.script()).map(|(code, captured)| (code.id(), captured))
        {
            for (place, value) in captured.iter().enumerate() {
                if let Value::Int(n) = value {
                    seen.entry((code, place)).or_default().insert(*n);
                }
            }
        }
        seen.sort_by_cached_key(|_, values| Reverse(values.len()));
        for (slot, _) in seen.into_iter().filter(|(_, values)| values.len() > 3).take(MOST_TRIED) {
            if let Some(cases) = possible(self.exactly(|this| this.carrying(rule, slot)))? {
                self.endless.cases.insert(Key::of(rule), cases.into());
                break;
            }
        }
        Ok(())
    }

    fn carrying(&mut self, rule: &Value, slot: Slot) -> Result<Vec<Case>> {
        let mut builder = Builder::new(None);
        builder.push([self.step_to(rule, Some(slot))?], &mut self.cx.budget)?;
        while let Some(Some(state)) = builder.waiting() {
            let row = match &state {
                _ if builder.states.len() > MOST_STATES => return Err(endless()),
                State::Ended(_) => Vec::new(),
                State::Before(rule) => self.steps_from(rule, Some(slot))?,
                State::Carrying(rule) => self.steps_from(rule, None)?,
            };
            builder.push(row, &mut self.cx.budget)?;
        }
        let (walk, states) = builder.finish(&mut self.cx.budget)?;
        if matches!(walk.range(), (Some(_), Some(_))) {
            // That was no running total.
            return Err(endless());
        }
        let ((ends, total), mut cases) = (walk.ends(&mut self.cx.budget)?, Vec::new());
        for (end, weight) in ends {
            let Some(State::Ended(rest)) = &states[end as usize] else { unreachable!("no other state is an end") };
            let chance = share(weight.to_big(), &total.to_big());
            if !holds_unknown(rest) {
                cases.push(Case { chance, far: None, rest: rest.clone() });
                continue;
            }
            let totals = walk.given_end(end, &mut self.cx.budget)?;
            // A total that goes both ways cannot be split at a mark, and need not be where it is only added to.
            if only_adds(rest) && totals.range() == (None, None) {
                let totals = std::sync::Arc::new(totals);
                for (own, Term { times, rest }) in self.expand(rest, &mut Assumptions::everywhere())? {
                    let far = (!times.numer().is_zero()).then(|| (times, totals.clone()));
                    cases.push(Case { chance: own * &chance, far, rest });
                }
                continue;
            }
            let ways = self.split_cases(&totals, false, &mut |this, _, assumed| this.expand(rest, assumed))?;
            cases.extend(ways.into_iter().map(|case| Case { chance: case.chance * &chance, ..case }));
        }
        Ok(cases)
    }

    /// `sought` is the total's slot, until it has been met.
    fn steps_from(&mut self, state: &Value, sought: Option<Slot>) -> Result<Vec<Step<Option<State>>>> {
        let Some((roll, source, then)) = state.as_bind() else { unreachable!("a state is a rule") };
        let (mut cases, mut adds) = (Vec::new(), Vec::new());
        if holds_unknown(source) {
            let rest = then.call(&[Unknown::plain().value()], roll.span, self.cx)?;
            for (chance, add) in self.additions(source)? {
                cases.push(Case { chance, far: None, rest: rest.clone() });
                adds.push(add);
            }
        } else {
            cases = self.finite_cases(state)?;
        }
        let mut row = Vec::with_capacity(cases.len());
        for (i, (case, ways)) in cases.iter().zip(ways_of(&cases, &mut self.cx.budget)?).enumerate() {
            let step = self.step_to(&case.rest, sought)?;
            row.push(Step { to: step.to, add: step.add.saturating_add(adds.get(i).copied().unwrap_or(0)), ways });
        }
        Ok(row)
    }

    /// What is added to the unknown, with its chance.
    fn additions(&mut self, sum: &Value) -> Result<Vec<(Fraction, i64)>> {
        let added = |(chance, Term { times, rest })| {
            if times.numer() == times.denom() { Ok((chance, whole(&rest)?)) } else { Err(endless()) }
        };
        self.expand_thrown(sum, &mut Assumptions::everywhere())?.into_iter().map(added).collect()
    }

    /// Whether it can do without the number itself, as a `roll` can and a `match` cannot.
    fn passes_on(&mut self, then: &Closure) -> Result<bool> {
        let tried = self.exactly(|this| then.call(&[Unknown::plain().value()], Default::default(), this.cx));
        possible(tried).map(|result| result.is_some())
    }

    fn step_to(&mut self, value: &Value, sought: Option<Slot>) -> Result<Step<Option<State>>> {
        let step = |state, add| Ok(Step::sure(Some(state), add));
        let Some((_, source, then)) = value.as_bind() else { return step(State::Ended(value.clone()), 0) };
        let (code, captured) = then.script().map(|(code, captured)| (code.id(), captured)).unwrap_or_default();
        if let Some((wanted, place)) = sought {
            return match captured.get(place) {
                Some(Value::Int(total)) if code == wanted => step(State::Carrying(with_unknown(value, place)), *total),
                _ => step(State::Before(value.clone()), 0),
            };
        }
        let places: Vec<_> = (0..captured.len()).filter(|&place| holds_unknown(&captured[place])).collect();
        match (holds_unknown(source), &places[..]) {
            (false, [place]) if only_adds(&captured[*place]) && captured[*place].is_fixed_by_unknown() => {
                let add = self.additions(&captured[*place])?[0].1;
                step(State::Carrying(with_unknown(value, *place)), add)
            }
            (false, [_, ..]) => step(State::Carrying(value.clone()), 0),
            (true, []) if only_adds(source) && then.script().is_some() && self.passes_on(then)? => {
                step(State::Carrying(value.clone()), 0)
            }
            _ => step(State::Ended(value.clone()), 0),
        }
    }
}
