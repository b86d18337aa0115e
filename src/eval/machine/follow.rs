//! Runs statements from one state to the next ones, and puts the edges in the state's fan.

use std::rc::Rc;
use std::sync::Arc;

use super::code::{Action, Code, Frame, Ordinary, Statement, Term, Then, Throw, Wait};
use super::memory::Thrown;
use super::program::{Place, Program};
use super::terms::Work;
use super::word::{HANDS, ROLL, Word};
use crate::diagnostic::Cause;
use crate::eval::run::prepare;
use crate::model::{Closure, Kind};
use crate::prob::Fan;
use crate::prob::game::State;

/// Between one throw and the next. More may be a rule that needs its own result.
const MOST_CALLS: u32 = 200;
/// In one state, of throws that follow another. Past these, the paths had better merge as the ordinary code merges them.
const MOST_NESTED: usize = 200_000;
/// With fewer outcomes than these, a throw makes its calls one at a time.
const MANY_OUTCOMES: usize = 8;

pub(super) struct Follow<'a> {
    pub work: Work<'a>,
    pub program: &'a mut Program,
    pub fan: &'a mut Fan,
    /// For the keys of states.
    pub key_frame: &'a mut Frame,
    /// The number of what waits for the rule to end.
    pub rest: u32,
    pub calls: u32,
}

/// The frame of the code that is running. That of a state's own code comes with a spare one, for the function that it
/// ends in, since it is needed again for the next outcome.
pub(super) struct Frames<'f>(pub &'f mut Frame, pub Option<&'f mut Frame>);

impl Follow<'_> {
    /// Runs a function, whose arguments are on the stack from `start` up.
    #[inline]
    pub fn enter(&mut self, code: &Code, start: usize, frames: &mut Frames) -> Option<State> {
        for (place, check) in code.checks.iter().enumerate() {
            frames.0[place % 256] = self.work.checked(self.work.memory.stack[start + place], *check)?;
        }
        self.run(&code.body, None, frames)
    }

    /// Gives a state, or a part of the fan.
    fn run(&mut self, mut next: &Statement, mut added: Option<i64>, frames: &mut Frames) -> Option<State> {
        let state = loop {
            self.work.memory.store.cost += next.1;
            next = match &next.0 {
                Action::Call(function, args) => {
                    let start = self.work.push(args, frames.0)?;
                    break self.call(*function, start, frames)?;
                }
                Action::CallValue(terms, ordinary) => break self.call_value(terms, *ordinary, frames)?,
                Action::Throw(throw) => {
                    let word = self.work.term(&throw.source, frames.0)?;
                    match (word.unthrown(throw.throwing), &throw.wait) {
                        (Some(word), _) => self.after(throw, word, frames.0)?,
                        (_, Some(wait)) if word.waits(throw.throwing) => break self.wait(wait, frames.0)?,
                        _ => return self.throw(throw, word, added, frames),
                    }
                }
                Action::Let(slot, check, value, rest) => {
                    let value = self.work.term(value, frames.0)?;
                    frames.0[*slot as usize] = self.work.checked(value, *check)?;
                    rest
                }
                Action::Add(amount, rest) => {
                    added = Word::number(added.unwrap_or(0) + self.work.term(amount, frames.0)?.operand()?)?.operand();
                    rest
                }
                Action::Inside(step, rest) => return added.is_none().then(|| self.inside(step, rest, frames))?,
                Action::Wait(wait) => break self.wait(wait, frames.0)?,
                Action::End(term) => {
                    let word = self.work.term(term, frames.0)?;
                    let sum = |added: i64| Word::number(added + word.operand()?);
                    break if word.is(ROLL) {
                        self.end(word)?
                    } else {
                        self.end(added.take().map_or(Some(word), sum)?)?
                    };
                }
            };
        };
        let Some(amount) = added else { return Some(state) };
        self.work.memory.store.cost += 15;
        let state = self.program.rests.add(amount, state, self.rest, self.work.guide);
        self.work.kept(state)?
    }

    /// Runs the rest of a rule, with an operation waiting for it.
    #[inline(never)]
    fn inside(&mut self, step: &Arc<Closure>, rest: &Statement, frames: &mut Frames) -> Option<State> {
        let outer = self.rest;
        self.rest = self.program.rests.inside(outer, step);
        let state = self.run(rest, None, frames);
        self.rest = outer;
        state
    }

    /// What follows an outcome.
    #[inline(always)]
    fn after<'t>(&self, throw: &'t Throw, outcome: Word, frame: &mut Frame) -> Option<&'t Statement> {
        match &throw.then {
            Then::Bind(slot, rest) => {
                frame[*slot as usize] = outcome;
                Some(rest)
            }
            Then::Branches(branches) => Some(&branches[usize::from(!outcome.as_truth()?)]),
            Then::Exits(first, arms) => {
                let (number, values) = self.work.memory.store.items(outcome)?.split_first()?;
                for (slot, value) in frame[*first as usize..].iter_mut().zip(values) {
                    *slot = *value;
                }
                arms.get(number.as_count() as usize)
            }
        }
    }

    #[inline(never)]
    fn throw(&mut self, throw: &Throw, source: Word, added: Option<i64>, frames: &mut Frames) -> Option<State> {
        // Only a state's own code has a fan to throw into.
        let thrown = (frames.1.is_some() || !source.waits(throw.throwing)).then(|| self.thrown(throw, source))??;
        let begun = self.fan.begin();
        let step = match &*thrown {
            Thrown::Already(word) => return self.run(self.after(throw, *word, frames.0)?, added, frames),
            Thrown::Dice(step, outcomes) if added.is_none() && self.call_for_each(throw, outcomes, frames)? => step,
            Thrown::Dice(step, outcomes) => {
                for outcome in outcomes {
                    let next = self.after(throw, *outcome, frames.0)?;
                    let to = self.run(next, added, frames)?;
                    self.fan.push(to);
                }
                self.work.memory.store.cost += 20 + 3 * outcomes.len() as u64;
                step
            }
            Thrown::Choice(step, options) => {
                let mut shape = None;
                for option in options {
                    let to = match option.unthrown(throw.throwing) {
                        Some(word) => self.run(self.after(throw, word, frames.0)?, added, frames)?,
                        None => self.throw(throw, *option, added, frames)?,
                    };
                    // Options that are records of different fields are given the same fields by the code as written.
                    if let Some(own) = self.program.records.get(&to)
                        && *shape.get_or_insert(*own) != *own
                    {
                        return None;
                    }
                    self.fan.push(to);
                }
                self.program.choice = source;
                self.work.memory.store.cost += 20 + 5 * options.len() as u64;
                step
            }
        };
        if self.fan.targets().len() > MOST_NESTED && begun > 0 {
            return None;
        } else if self.work.memory.store.cost > 20_000 {
            self.work.pay()?;
        }
        Some(self.fan.close(*step, begun))
    }

    /// Puts in the fan the edges of a throw whose many outcomes all make one call, and otherwise gives false. The calls are
    /// written out first, so that the processor can wait for several look-ups at once.
    fn call_for_each(&mut self, throw: &Throw, outcomes: &[Word], frames: &mut Frames) -> Option<bool> {
        let Some(steady) = throw.steady.as_ref().filter(|_| outcomes.len() >= MANY_OUTCOMES) else {
            return Some(false);
        };
        let Statement(Action::Call(function, args), cost) = self.after(throw, outcomes[0], frames.0)? else {
            return Some(false);
        };
        if self.program.functions[*function].total.is_some() {
            return Some(false);
        }
        let (start, width) = (self.work.push(args, frames.0)?, args.len() + 1);
        self.work.memory.stack.push(Word::count(self.rest));
        for outcome in &outcomes[1..] {
            self.after(throw, *outcome, frames.0)?;
            for (place, (arg, is_steady)) in args.iter().zip(steady).enumerate() {
                let word =
                    if *is_steady { self.work.memory.stack[start + place] } else { self.work.term(arg, frames.0)? };
                self.work.memory.stack.push(word);
            }
            self.work.memory.stack.push(Word::count(self.rest));
        }
        let end = self.work.memory.stack.len();
        for row in (0..outcomes.len()).map(|place| start + place * width) {
            let to = match self.program.functions[*function].recent.get(&self.work.memory.stack[row..row + width]) {
                Some(known) => known.as_count(),
                None => {
                    self.work.memory.stack.extend_from_within(row..row + width);
                    let state = self.called(*function, end, frames)?;
                    self.work.memory.stack.truncate(end);
                    state
                }
            };
            self.fan.push(to);
        }
        self.work.memory.stack.truncate(start);
        self.work.memory.store.cost += 20 + (4 + cost / 2) * outcomes.len() as u64;
        Some(true)
    }

    #[inline]
    fn thrown(&mut self, throw: &Throw, source: Word) -> Option<Rc<Thrown>> {
        let throws = &self.work.memory.throws[throw.number];
        if let Some((last, thrown)) = &throws.last
            && *last == source
        {
            return Some(thrown.clone());
        }
        let known = throws.all.get(&source).cloned();
        let thrown = match known {
            Some(known) => known,
            None => {
                let listed = Rc::new(self.listed(throw, source)?);
                self.work.memory.throws[throw.number].all.insert(source, listed.clone());
                listed
            }
        };
        self.work.memory.throws[throw.number].last = Some((source, thrown.clone()));
        Some(thrown)
    }

    #[cold]
    fn listed(&mut self, throw: &Throw, source: Word) -> Option<Thrown> {
        let (value, cx) = (self.work.memory.store.value(source), self.work.guide.cx());
        let choice = value
            .as_bind()
            .filter(|(_, source, then)| matches!(source.kind(), Some(Kind::Choice(_))) && then.only_hands_on());
        let prepared = match choice {
            Some((_, choice, _)) => Ok((choice.clone(), true)),
            None => prepare(value.clone(), throw.throwing, throw.site, throw.span, cx),
        };
        let (source, waits) = self.work.kept(prepared)?;
        if !waits {
            return self.work.memory.store.word(&source).map(Thrown::Already);
        }
        let branch = loop {
            let version = self.work.guide.cx().views_version;
            match self.work.guide.branch(&source) {
                Err(fault) if fault.cause == Cause::Unread && self.work.guide.cx().views_version != version => {}
                other => break self.work.kept(other)??,
            }
        };
        self.work.memory.store.cost += 200 + 10 * branch.outcomes.len() as u64;
        let words: Vec<_> =
            branch.outcomes.iter().map(|outcome| self.work.memory.store.word(outcome)).collect::<Option<_>>()?;
        Some(if choice.is_some() { Thrown::Choice(branch.step, words) } else { Thrown::Dice(branch.step, words) })
    }

    #[inline(never)]
    fn call_value(&mut self, terms: &[Term], ordinary: Ordinary, frames: &mut Frames) -> Option<State> {
        let start = self.work.push(terms, frames.0)?;
        let state = match self.program.callee_on_stack(start, self.work.memory) {
            Some(function) => self.call(function, start + 1, frames),
            None => {
                self.work.memory.stack.truncate(start + terms.len());
                let word = self.work.ordinary(ordinary, start)?;
                self.end(word)
            }
        };
        self.work.memory.stack.truncate(start);
        state
    }

    /// With what is on the stack from `start` up.
    #[inline(always)]
    fn call(&mut self, function: usize, start: usize, frames: &mut Frames) -> Option<State> {
        self.work.memory.stack.push(Word::count(self.rest));
        self.work.memory.store.cost += 6;
        let callee = &self.program.functions[function];
        if let Some(place) = callee.total
            && let given = self.work.memory.stack[start + place]
            && let Some(total) = given.as_number().filter(|total| *total != 0 && !given.is(HANDS))
        {
            return self.call_adding(function, start, place, total, frames);
        }
        let state = match callee.recent.get(&self.work.memory.stack[start..]) {
            Some(state) => state.as_count(),
            None => self.called(function, start, frames)?,
        };
        self.work.memory.stack.truncate(start);
        Some(state)
    }

    /// Makes the call with no total at this place, and adds the total on the way to it.
    #[inline(never)]
    fn call_adding(
        &mut self,
        function: usize,
        start: usize,
        place: usize,
        total: i64,
        frames: &mut Frames,
    ) -> Option<State> {
        self.work.memory.stack[start + place] = Word::count(0);
        self.work.memory.store.cost += 15;
        let known = self.program.functions[function].recent.get(&self.work.memory.stack[start..]);
        let state = known.map(Word::as_count).or_else(|| self.called(function, start, frames))?;
        self.work.memory.stack.truncate(start);
        let sum = self.program.rests.add(total, state, self.rest, self.work.guide);
        let sum = self.work.kept(sum)?;
        self.program.functions[function].total.take_if(|_| sum.is_none());
        sum
    }

    #[inline(never)]
    fn called(&mut self, function: usize, start: usize, frames: &mut Frames) -> Option<State> {
        let code = self.program.function(function, &mut self.work)?;
        let frame = frames.1.as_deref_mut().unwrap_or(&mut *frames.0);
        let places = self.program.places.len();
        self.calls += 1;
        let state = (self.calls <= MOST_CALLS).then(|| self.enter(&code, start, &mut Frames(frame, None)))??;
        self.calls -= 1;
        self.work.memory.store.cost += 15;
        let is_new = self.program.places.len() > places;
        self.program.functions[function].remember(&self.work.memory.stack[start..], state, is_new);
        Some(state)
    }

    fn end(&mut self, word: Word) -> Option<State> {
        let key = [word, Word::count(self.rest)];
        self.work.memory.store.cost += 8;
        if let Some(known) = self.program.ends.get(&key) {
            return Some(known.as_count());
        }
        let state = self.program.rests.arrive(self.work.memory.store.value(word), self.rest, self.work.guide);
        let state = self.work.kept(state)?;
        self.program.ends.insert(&key, Word::count(state));
        if let Some((shape, Some(_), _)) = self.work.memory.store.parts(word) {
            self.program.records.insert(state, shape);
        }
        Some(state)
    }

    /// The state at a site. Those that agree in all that its code reads are one.
    fn wait(&mut self, Wait(site, held): &Wait, frame: &mut Frame) -> Option<State> {
        let start = self.work.push(held, frame)?;
        let (end, pieces) = (start + held.len(), self.program.station(*site, &mut self.work).pieces.clone());
        let mut by_pieces = false;
        if let Some(pieces) = &pieces {
            self.key_frame[..held.len()].copy_from_slice(&self.work.memory.stack[start..]);
            self.work.memory.store.cost += pieces.cost;
            by_pieces = self.work.push(&pieces.terms, self.key_frame).is_some();
        }
        if !by_pieces {
            self.work.memory.stack.truncate(end);
        }
        self.work.memory.stack.push(Word::count(self.rest));
        self.work.memory.store.cost += 15;
        let (key, station) = (if by_pieces { end } else { start }, &self.program.stations[*site]);
        let state = match station.states[usize::from(by_pieces)].get(&self.work.memory.stack[key..]) {
            Some(known) => known.as_count(),
            None => {
                let state = self.new_state(*site, start..end)?;
                let states = &mut self.program.stations[*site].states[usize::from(by_pieces)];
                states.insert(&self.work.memory.stack[key..], Word::count(state));
                state
            }
        };
        self.work.memory.stack.truncate(start);
        Some(state)
    }

    /// For what is on the stack in this range.
    fn new_state(&mut self, site: usize, held: std::ops::Range<usize>) -> Option<State> {
        let (memory, program) = (&mut *self.work.memory, &mut *self.program);
        // Paying for what is kept bounds the memory too.
        memory.store.cost += 40 + 10 * held.len() as u64;
        if program.stations[site].is_ordinary {
            let values = memory.stack[held].iter().map(|word| memory.store.value(*word)).collect();
            let value = program.sites.get(site).run(values, self.work.guide.cx());
            let state = value.and_then(|value| program.rests.arrive(value, self.rest, self.work.guide));
            return self.work.kept(state);
        }
        program.places.push(Place { site: site as u32, rest: self.rest, held: program.held.len().try_into().ok()? });
        program.held.extend_from_slice(&memory.stack[held]);
        Some(self.work.guide.number(program.places.len() as u32 - 1))
    }
}
