//! Plays a rule forward, throwing its dice, and stops wherever someone must decide or a step of `in_turn` ends.
//!
//! It takes values apart just as the explorer does, so it refuses the same choices.

use crate::diagnostic::{Cause, Result};
use crate::engine::explore::rest::{Next, Then, already_rolled};
use crate::engine::fast_forms::{Halt, Spot};
use crate::engine::play::order::{self, Doubt};
use crate::engine::play::{ends_a_step, spelled_out, taken_apart, target_with_steps};
use crate::engine::sample::thrower::Thrower;
use crate::model::{Choice, Kind, Layout, Mark, Moment, Options, Roll, Scene, Value};

/// A game in progress.
#[derive(Clone)]
pub(super) struct Position {
    /// What is being played. While there is a `spot`, it is the first mark of the `in_turn` that the spot is in.
    pub value: Value,
    /// Whether it is an outcome, in which rolled pools stay pools.
    is_outcome: bool,
    /// What waits for it, innermost last.
    pub stack: Vec<Then>,
    spot: Option<Spot>,
    /// Whether it may leave the ordinary code for traces of it.
    traced: bool,
    /// The steps that the outermost `in_turn` has taken.
    pub turn: usize,
    /// A digest of every pick and outcome since it was set.
    pub path: Option<u64>,
}

pub(super) enum Stop {
    /// A [`Kind::Choice`] of listed options, or a secret one.
    Choice(Roll),
    Mark(Moment),
    /// The position's value is what the rule ends in, perhaps with dice still to be thrown.
    End,
}

impl Position {
    pub fn at_start_of(rule: &Value, traced: bool) -> Self {
        Self { value: rule.clone(), is_outcome: false, stack: Vec::new(), spot: None, traced, turn: 0, path: None }
    }

    fn note(&mut self, event: impl FnOnce() -> u64) {
        self.path =
            self.path.map(|path| (path.rotate_left(23) ^ event()).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    }

    fn set(&mut self, next: Next) {
        (self.is_outcome, self.value) = match next {
            Next::Rule(value) => (false, value),
            Next::Outcome(value) => (true, value),
        };
    }
}

pub(super) fn asked(choice: &Roll) -> &Choice {
    let Kind::Choice(choice) = &choice.kind else { unreachable!("a stop is made only of a choice") };
    choice
}

impl Thrower {
    /// Asking again gives the same stop, until [`Self::pass`].
    pub(super) fn advance(&mut self, at: &mut Position) -> Result<Stop> {
        loop {
            self.go_round()?;
            let stop = if at.spot.is_some() { self.along_trace(at)? } else { self.along_value(at)? };
            match stop {
                Some(Stop::Mark(moment)) if moment.depth == 0 => at.turn = moment.taken,
                _ => {}
            }
            if let Some(stop) = stop {
                return Ok(stop);
            }
        }
    }

    /// Goes on from a choice with this option, or from a mark.
    pub(super) fn pass(&mut self, at: &mut Position, option: u32) -> Result<()> {
        at.note(|| option.into());
        let mut outcome = match Choice::at_start_of(&at.value) {
            Some(choice) => choice.outcome(option as usize),
            None => Mark::SOURCE,
        };
        if let (Some(spot), Some(traces)) = (&mut at.spot, &mut self.games.traces) {
            if !matches!(traces.halt(spot), Halt::Mark(Moment { depth: 0, over: true, .. })) {
                return traces.go_on(spot, Value::Int(option.into()), &mut self.cx);
            }
            outcome = Mark::skipping_to(traces.mark(spot).state);
            at.spot = None;
        }
        self.go_on_with(at, outcome)
    }

    /// The mark at which it has stopped.
    pub(super) fn mark(&mut self, at: &Position) -> Result<Mark> {
        match (&at.spot, &self.games.traces) {
            (Some(spot), Some(traces)) => {
                let mark = traces.mark(spot);
                self.cx.budget.spend(100 + 25 * u64::from(mark.state.meta().size)).map(|()| mark)
            }
            _ => Ok(Mark::of(&at.value).expect("it has stopped at a mark")),
        }
    }

    /// Fills in the scene at a mark. False if its state does not have this layout.
    pub(super) fn survey(&self, at: &Position, moment: Moment, layout: &Layout, scene: &mut Scene) -> bool {
        scene.numbers.clear();
        (scene.turn, scene.step) = (at.turn, moment.taken * 4 + moment.depth);
        match (&at.spot, &self.games.traces) {
            (Some(spot), Some(traces)) => traces.read(spot, layout, &mut scene.numbers),
            _ => Mark::of(&at.value).is_some_and(|mark| layout.read(&mark.state, &mut scene.numbers)),
        }
    }

    fn along_trace(&mut self, at: &mut Position) -> Result<Option<Stop>> {
        let (Some(spot), Some(traces)) = (&at.spot, &self.games.traces) else { unreachable!("a spot is on a trace") };
        let outcome = match traces.halt(spot) {
            Halt::Choice(choice) => return Ok(Some(Stop::Choice(choice))),
            Halt::Mark(moment) => return Ok(Some(Stop::Mark(moment))),
            Halt::Throw(source) => self.throw_for(&source, at)?,
        };
        let (Some(spot), Some(traces)) = (&mut at.spot, &mut self.games.traces) else { unreachable!("it is still") };
        traces.go_on(spot, outcome, &mut self.cx).map(|()| None)
    }

    fn along_value(&mut self, at: &mut Position) -> Result<Option<Stop>> {
        let value = at.value.clone();
        if value.as_bind().is_some() {
            return self.along_bind(&value, at);
        } else if let Some(target) = target_with_steps(&value, at.stack.is_empty()) {
            at.set(Next::Rule(target.throw(Default::default())));
        } else if !(value.has_dice() && value.meta().contents.steps) && at.stack.is_empty() {
            return Ok(Some(Stop::End));
        } else if let Some(hand) = already_rolled(&value) {
            self.hand_up(at, hand.clone())?;
        } else if !value.has_dice() {
            let outcome = if at.is_outcome { value } else { value.totalled(&mut self.cx)? };
            self.hand_up(at, outcome)?;
        } else if let Some((then, part)) = value.meta().contents.steps.then(|| taken_apart(&value)).flatten() {
            at.stack.push(then);
            at.set(Next::Rule(part));
        } else {
            let thrown = self.throw_for(&value, at);
            let misplaced = |fault: crate::diagnostic::Fault| match fault.cause {
                Cause::Unsettled => order::misplaced(&value),
                _ => fault,
            };
            at.set(Next::Outcome(thrown.map_err(misplaced)?));
        }
        Ok(None)
    }

    fn along_bind(&mut self, value: &Value, at: &mut Position) -> Result<Option<Stop>> {
        let Some((rule, source, _)) = value.as_bind() else { unreachable!("called for a bind") };
        if let Some(mark) = Mark::of(value) {
            let depth = at.stack.iter().filter(|then| ends_a_step(then)).count();
            if at.traced && self.games.trusts_traces && depth == 0 && !mark.over {
                let traces = self.games.traces.get_or_insert_with(|| self.cx.fast_forms().traces());
                at.spot = Some(traces.enter(&mark, &mut self.cx)?);
            }
            return Ok(Some(Stop::Mark(Moment { depth, taken: mark.taken, over: mark.over })));
        } else if let Some(outcome) = self.if_doubted(value, at)? {
            at.set(Next::Outcome(outcome));
            return Ok(None);
        }
        match source {
            Value::Roll(choice) if let Kind::Choice(asked) = &choice.kind => match asked.options {
                Options::Listed(_) | Options::Secret(_) => return Ok(Some(Stop::Choice(choice.clone()))),
                Options::Rerolls { .. } => at.set(Next::Rule(spelled_out(value)?)),
            },
            _ if source.meta().contents.steps && !matches!(source.kind(), Some(Kind::Best(_))) => {
                self.cx.budget.spend(40)?;
                at.stack.push(Then::Bind(rule.clone()));
                at.set(Next::Rule(source.clone()));
            }
            _ => {
                let outcome = self.throw_for(source, at).map_err(|fault| rule.blame(fault))?;
                self.go_on_with(at, outcome)?;
            }
        }
        Ok(None)
    }

    /// The outcome of a rule that is not to be followed step by step. It refuses a choice whose order is left open.
    fn if_doubted(&mut self, value: &Value, at: &mut Position) -> Result<Option<Value>> {
        let Some((rule, source, then)) = value.as_bind() else { return Ok(None) };
        let mut doubts = Vec::new();
        order::doubts(source, then, &mut |doubt| doubts.push(doubt));
        for doubt in doubts {
            let refusal = |fault: crate::diagnostic::Fault| match fault.cause {
                Cause::Unsettled => doubt.refusal(rule),
                _ => fault,
            };
            match doubt {
                Doubt::Kept(_, kept) => self.try_out(kept).map_err(refusal)?,
                Doubt::Chain if self.try_out(source).is_err_and(|fault| fault.cause == Cause::Unsettled) => {}
                _ => return self.throw_for(value, at).map(Some).map_err(refusal),
            }
        }
        Ok(None)
    }

    /// Throws a roll only to see whether it holds a choice.
    fn try_out(&mut self, roll: &Value) -> Result<()> {
        let (rng, log) = (self.rng.clone(), self.log.take());
        let thrown = self.draw(roll);
        (self.rng, self.log) = (rng, log);
        thrown.map(drop)
    }

    fn throw_for(&mut self, source: &Value, at: &mut Position) -> Result<Value> {
        if at.path.is_some() && source.has_dice() && !matches!(source, Value::Roll(_)) {
            return source.map_parts(|part| if part.has_dice() { self.throw_for(part, at) } else { self.draw(part) });
        }
        let outcome = self.draw(source)?;
        at.note(|| outcome.id().bits());
        Ok(outcome)
    }

    /// Goes on with the rest of the bind that the position holds.
    fn go_on_with(&mut self, at: &mut Position, outcome: Value) -> Result<()> {
        let Some((rule, _, then)) = at.value.as_bind() else { unreachable!("called at a bind") };
        let next = then.call(&[outcome], rule.span, &mut self.cx).map_err(|fault| rule.blame(fault))?;
        at.set(Next::Rule(next));
        Ok(())
    }

    fn hand_up(&mut self, at: &mut Position, outcome: Value) -> Result<()> {
        let then = at.stack.pop().expect("something waits");
        at.set(then.apply(outcome, &mut self.cx)?);
        Ok(())
    }
}
