//! Gives the explorer the states of an `in_turn` from its traces. A mark is followed as far as the next ones. A later choice
//! on the way is a state too, since many marks may lead to it. If that fails anywhere, each mark that is still to be
//! followed is handed back as a value.

use super::Program;
use super::playing::made;
use super::symbol::{Form, Waiter};
use super::tape::unusual;
use crate::diagnostic::{Cause, Result};
use crate::engine::{Guide, Halt, Machine, Spot, Traces};
use crate::eval::builtins::Turns;
use crate::eval::forms;
use crate::model::{Choice, Fingerprint, Kind, Mark, Name, Roll, Tag, Value};
use crate::prob::game::State;
use crate::prob::{Fan, Lookup, OrderedSet};

/// Of throws and choices between two marks. More are likely to be a loop.
const MOST_IN_A_ROW: usize = 40;
const MOST_PARTS: usize = 2000;

#[derive(Default)]
pub(in crate::eval) struct Exploring {
    program: Program,
    /// The rules that it has entered, each with what waits for its end.
    rules: OrderedSet<(Value, u32)>,
    /// By place, until the explorer has come to it.
    pending: Vec<Option<Pending>>,
    states: Lookup<Fingerprint, State>,
    /// The same for the parts of the fan in hand.
    parts: Lookup<Fingerprint, State>,
    /// Throws and choices that have been followed from the mark in hand.
    halts: usize,
    /// Throws that come straight after another. The ordinary code makes one state of a whole run of them.
    runs: usize,
    followed: usize,
    has_failed: bool,
}

enum Pending {
    /// With its place in `rules`.
    Mark(Spot, u32),
    /// Its fan, and where that starts.
    Choice(Box<Fan>, State),
}

fn id(spot: &Spot, rule: u32) -> Fingerprint {
    let numbers = spot.slots.iter().copied().chain([spot.point.into(), rule.into()]);
    Fingerprint::of_words(Tag::Spot, &numbers.map(i64::to_le_bytes).collect::<smallvec::SmallVec<[_; 40]>>())
}

impl Exploring {
    /// None if it has failed, unless for want of work or to start over.
    fn tried<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.has_failed || self.program.is_full() || self.runs > 100 + 2 * self.followed {
            return Ok(None);
        }
        match work(self) {
            Err(fault)
                if matches!(
                    fault.cause,
                    Cause::Interrupted | Cause::OutOfWork | Cause::TooMuchWork | Cause::Unread
                ) =>
            {
                Err(fault)
            }
            done => {
                self.has_failed = done.is_err();
                Ok(done.ok())
            }
        }
    }

    /// What a spot that has just halted stands for in the fan. `way` is how many halts there have been since the mark,
    /// and whether the last was a throw.
    fn target(
        &mut self,
        mut spot: Spot,
        rule: u32,
        way: (usize, bool),
        fan: &mut Fan,
        guide: &mut dyn Guide,
    ) -> Result<State> {
        let (id, halt) = (id(&spot, rule), self.program.halt(&spot));
        guide.cx().budget.spend(60 + spot.slots.len() as u64)?;
        if let Some(known) = self.states.get(&id).or_else(|| self.parts.get(&id)) {
            return Ok(*known);
        } else if way.0 > MOST_IN_A_ROW || self.halts > MOST_PARTS {
            return Err(unusual());
        }
        let source = match halt {
            Halt::Mark(moment) if moment.over && moment.depth == 0 => {
                let (whole, rest) = &self.rules[rule as usize];
                let (roll, _, then) = whole.as_bind().ok_or_else(unusual)?;
                let last = self.program.mark(&spot).state;
                guide.cx().budget.spend(25 * u64::from(last.meta().size))?;
                let ending = then.call(&[Mark::skipping_to(last)], roll.span, guide.cx())?;
                return guide.arrive(ending, *rest).inspect(|state| _ = self.states.insert(id, *state));
            }
            Halt::Mark(moment)
                if !moment.over && moment.depth + 1 == self.program.points[spot.point as usize].stack.len() =>
            {
                guide.cx().budget.spend(100 + 10 * spot.slots.len() as u64)?;
                spot.slots.shrink_to_fit();
                return Ok(self.new_state(id, Pending::Mark(spot, rule), guide));
            }
            Halt::Mark(_) => {
                self.program.go_on(&mut spot, Mark::SOURCE, guide.cx())?;
                return self.target(spot, rule, (way.0 + 1, way.1), fan, guide);
            }
            Halt::Throw(source) => source,
            Halt::Choice(choice) if way.0 > 0 => {
                let (mut own, outer) = (Box::<Fan>::default(), std::mem::take(&mut self.parts));
                let start = self.part(&Value::Roll(choice), &spot, rule, way, &mut own, guide)?;
                self.parts = outer;
                guide.cx().budget.spend(100)?;
                return Ok(self.new_state(id, Pending::Choice(own, start), guide));
            }
            Halt::Choice(choice) => Value::Roll(choice),
        };
        let part = self.part(&source, &spot, rule, way, fan, guide)?;
        self.parts.insert(id, part);
        Ok(part)
    }

    fn new_state(&mut self, id: Fingerprint, pending: Pending, guide: &mut dyn Guide) -> State {
        let state = guide.number(self.pending.len() as u32);
        self.pending.push(Some(pending));
        self.states.insert(id, state);
        state
    }

    /// Puts in the fan the throw or choice at which a spot has halted.
    fn part(
        &mut self,
        source: &Value,
        spot: &Spot,
        rule: u32,
        way: (usize, bool),
        fan: &mut Fan,
        guide: &mut dyn Guide,
    ) -> Result<State> {
        self.halts += 1;
        let choice: Option<&Choice> = if let Some(Kind::Choice(choice)) = source.kind() { Some(choice) } else { None };
        self.runs += usize::from(way.1 && choice.is_none());
        let (branch, begun) = (guide.branch(source)?.ok_or_else(unusual)?, fan.begin());
        for outcome in branch.outcomes {
            let with = match choice {
                Some(choice) => {
                    Value::count((0..choice.count()).position(|it| *choice.option(it) == outcome).ok_or_else(unusual)?)
                }
                // Only the ordinary code knows how to ask more of a pool that is known in part.
                None if matches!(&outcome, Value::Hand(hand) if hand.part().is_some()) => return Err(unusual()),
                None => outcome,
            };
            let mut next = spot.clone();
            self.program.go_on(&mut next, with, guide.cx())?;
            let target = self.target(next, rule, (way.0 + 1, choice.is_none()), fan, guide)?;
            fan.push(target);
        }
        Ok(fan.close(branch.step, begun))
    }

    /// What follows a mark inside nothing but steps, as the ordinary code has it. The mark itself may be the very state
    /// that led here.
    fn written(&self, spot: &Spot, rule: u32, guide: &mut dyn Guide) -> Result<Value> {
        let (stack, Mark { plan, taken, state, site, .. }) =
            (&self.program.points[spot.point as usize].stack, self.program.mark(spot));
        let mut game = Turns { plan: &plan, taken, span: site }.ready(&state, guide.cx())?;
        for step in stack.iter().rev().skip(1).map(made) {
            let (&Form::Waits(Waiter::Step, span), [plan, taken]) = (&step.form, &step.parts[..]) else {
                return Err(unusual());
            };
            let [plan, taken] = [plan, taken].map(|part| self.program.words.filled(part, &spot.slots));
            game = Turns { plan: &plan, taken: taken.natural("a count")? as usize, span }.once_rolled(
                game,
                None,
                guide.cx(),
            )?;
        }
        let (roll, _, then) = self.rules[rule as usize].0.as_bind().ok_or_else(unusual)?;
        if then.is_script() {
            return Ok(game);
        }
        let source = Mark::skipping_to(forms::as_hands(game, -3, roll.span, guide.cx())?);
        Ok(Roll::value(Kind::Bind { source, then: then.clone() }, roll.span))
    }
}

impl Machine for Exploring {
    fn enter(&mut self, rule: &Value, rest: u32, fan: &mut Fan, guide: &mut dyn Guide) -> Result<Option<State>> {
        let Some(mark) = Mark::of(rule).filter(|mark| !mark.over && rule.meta().contents.unread == 0) else {
            return Ok(None);
        };
        self.tried(|this| {
            if !guide.follows(rule)? {
                return Err(unusual());
            }
            // Where nothing follows but what waits, it makes no difference at which mark it came in.
            let (spot, is_bare) = (this.program.enter(&mark, guide.cx())?, |rule: &Value| {
                rule.as_bind().is_some_and(|(.., then)| then.is_script())
            });
            let alike = this.rules.iter().take(8).position(|(own, its)| *its == rest && is_bare(own) && is_bare(rule));
            let rule = alike.unwrap_or_else(|| this.rules.insert_full((rule.clone(), rest)).0);
            this.halts = 0;
            this.target(spot, rule as u32, (0, false), fan, guide)
        })
    }

    fn expand(&mut self, place: u32, fan: &mut Fan, guide: &mut dyn Guide) -> Result<State> {
        let (spot, rule) = match self.pending[place as usize].take().ok_or_else(unusual)? {
            Pending::Mark(spot, rule) => (spot, rule),
            Pending::Choice(own, start) => {
                *fan = *own;
                return Ok(start);
            }
        };
        (self.followed, self.halts) = (self.followed + 1, 0);
        self.parts.clear();
        let start = self.tried(|this| {
            let mut next = spot.clone();
            guide.branch(&Mark::SOURCE)?;
            this.program.go_on(&mut next, Mark::SOURCE, guide.cx())?;
            this.target(next, rule, (0, false), fan, guide)
        })?;
        match start {
            Some(start) => Ok(start),
            None => self.written(&spot, rule, guide).and_then(|game| guide.arrive(game, self.rules[rule as usize].1)),
        }
    }

    fn settle(&mut self, _: u32) -> bool {
        false
    }

    fn names(&mut self, _: u32, _: &mut dyn FnMut(Name, &Value)) {}
}
