//! Follows a rule on its [rewritten](super::rewrite) code, with each value in one word.
//!
//! It has quick ways for arithmetic, lists and records, and calls the ordinary code for any other operation, once for
//! each set of arguments. Where a state fails in any way, a mistake included, the code as written takes that state over.

mod assemble;
mod code;
mod follow;
mod memory;
mod program;
mod quick;
mod rests;
mod store;
mod table;
mod terms;
mod tuning;
mod word;

use crate::diagnostic::{Cause, Result};
use crate::engine::{Guide, Machine};
use crate::eval::forms::TRUTH;
use crate::model::{Closure, Mark, Name, Phase, Roll, Value};
use crate::prob::Fan;
use crate::prob::game::State;
use code::Frame;
use follow::{Follow, Frames};
use memory::Memory;
use program::{Place, Program};
use terms::Work;
use tuning::Verdict;
use word::Word;

pub(super) struct WordMachine {
    game: bool,
    memory: Memory,
    program: Program,
    frames: Box<[Frame; 3]>,
    /// Whether the last state was followed to its end.
    succeeded: bool,
}

fn totals_pools(step: &Closure) -> bool {
    step.waiting() == Some(&TRUTH)
}

impl WordMachine {
    /// For a rule that goes on as `then` does.
    pub fn new(then: &Closure, game: bool) -> Self {
        let mut steps = std::iter::successors(then.looked_through(), |(first, _)| first.looked_through());
        let program = Program::new(game || steps.any(|(_, step)| !totals_pools(step)));
        let frames = Box::new([[Word::default(); 256]; 3]);
        Self { game, memory: Memory::new(), program, frames, succeeded: false }
    }

    /// Follows a state of a site, whose words are on the stack.
    fn follow(&mut self, site: usize, rest: u32, fan: &mut Fan, guide: &mut dyn Guide) -> Result<Option<State>> {
        let (began, [frame, spare, key_frame]) = (guide.cx().budget.spent(), &mut *self.frames);
        let mut work = Work { memory: &mut self.memory, guide, game: self.game, stop: None };
        self.succeeded = false;
        let Some(code) = self.program.code(site, &mut work) else { return Ok(None) };
        let mut follow = Follow { work, program: &mut self.program, fan, key_frame, rest, calls: 0 };
        let start = follow.enter(&code, 0, &mut Frames(frame, Some(spare)));
        follow.work.memory.store.cost += 40;
        follow.work.pay();
        if let Some(fault) = follow.work.stop {
            return Err(fault);
        }
        let (spent, edges) = (follow.work.guide.cx().budget.spent() - began, follow.fan.targets().len());
        let station = &mut follow.program.stations[site];
        if start.is_some() {
            station.tuning.look(&mut follow.work, frame);
        }
        match station.tuning.note(start.map(|_| edges), spent, follow.work.memory) {
            Verdict::Keep => {}
            Verdict::Rewrite => station.code = None,
            Verdict::Leave => station.is_ordinary = true,
        }
        self.succeeded = start.is_some();
        Ok(start)
    }

    /// Asks, of the first state of a site, whether it may be followed at all.
    fn ask_leave(&mut self, site: usize, rule: &Value, guide: &mut dyn Guide) -> Result<()> {
        self.program.stations[site].is_ordinary |= match guide.follows(rule) {
            Err(fault) if matches!(fault.cause, Cause::Interrupted | Cause::OutOfWork | Cause::Unread) => {
                return Err(fault);
            }
            follows => !follows.unwrap_or(false),
        };
        Ok(())
    }

    fn held(&mut self, place: u32) -> Vec<Value> {
        let Place { site, held, .. } = self.program.places[place as usize];
        let words = &self.program.held[held as usize..][..self.program.sites.get(site as usize).width];
        words.iter().map(|word| self.memory.store.value(*word)).collect()
    }

    /// One of its own states as the code as written has it, with the explorer's number for what waits for it.
    fn written(&mut self, place: u32, guide: &mut dyn Guide) -> Result<(Value, u32)> {
        let (held, Place { site, rest, .. }) = (self.held(place), self.program.places[place as usize]);
        let rule = self.program.sites.get(site as usize).run(held, guide.cx())?;
        self.program.rests.whole(rule, rest, guide.cx())
    }
}

impl Machine for WordMachine {
    fn enter(&mut self, rule: &Value, mut rest: u32, fan: &mut Fan, guide: &mut dyn Guide) -> Result<Option<State>> {
        let Some((roll, source, mut then)) = rule.as_bind() else { return Ok(None) };
        while let Some((first, step)) = then.looked_through()
            && (self.program.keeps_pools || totals_pools(step))
        {
            (then, rest) = (first, self.program.rests.inside(rest, step));
        }
        if rule.meta().contents.unread != 0 {
            return Ok(None);
        }
        let (site, held) = match (then.routine(), Mark::of(rule)) {
            // Raised code is only ever a part of what another machine is following, and would be lifted again without end.
            (Some((routine, _)), _) if routine.is_raised() || routine.is_chain || routine.name.is_some() => {
                return Ok(None);
            }
            (Some((routine, captured)), _) if routine.params.len() == 1 => (
                self.program.sites.entry(source, routine, captured, roll.span),
                [captured, std::slice::from_ref(source)],
            ),
            (_, Some(mark))
                if let Some((_, [_, held @ ..])) = Phase::of(then).filter(|_| then.is_script() && !self.game)
                    && let Some(site) = self.program.sites.turns(&mark) =>
            {
                (site, [held, &[]])
            }
            _ => return Ok(None),
        };
        let mut work = Work { memory: &mut self.memory, guide, game: self.game, stop: None };
        let station = self.program.station(site, &mut work);
        if station.is_ordinary {
            return Ok(None);
        } else if self.game && station.tuning.is_new() {
            self.ask_leave(site, rule, guide)?;
        }
        let Memory { store, stack, .. } = &mut self.memory;
        stack.clear();
        let push = &mut |value: &Value| store.word(value).map(|word| stack.push(word));
        if self.program.sites.get(site).words(held.into_iter().flatten(), push).is_none() {
            return Ok(None);
        }
        self.follow(site, rest, fan, guide)
    }

    fn expand(&mut self, place: u32, fan: &mut Fan, guide: &mut dyn Guide) -> Result<State> {
        let Place { site, rest, held } = self.program.places[place as usize];
        let (site, station) = (site as usize, &self.program.stations[site as usize]);
        if self.game && station.tuning.is_new() && !station.is_ordinary {
            let (rule, _) = self.written(place, guide)?;
            self.ask_leave(site, &rule, guide)?;
        }
        self.memory.stack.clear();
        self.memory.stack.extend_from_slice(&self.program.held[held as usize..][..self.program.sites.get(site).width]);
        if let Some(start) = self.follow(site, rest, fan, guide)? {
            return Ok(start);
        }
        let (rule, rest) = self.written(place, guide)?;
        guide.arrive(rule, rest)
    }

    fn decision(&mut self, place: u32, guide: &mut dyn Guide) -> Option<(Roll, Vec<(Name, Value)>)> {
        let Value::Roll(choice) = self.memory.store.value(self.program.choice).as_bind()?.1.clone() else {
            return None;
        };
        let (Place { site, held, .. }, mut known) = (self.program.places[place as usize], Vec::new());
        let Some(pieces) = self.program.stations[site as usize].pieces.clone() else {
            self.names(place, &mut |name, value| known.push((name, value.clone())));
            return Some((choice, known));
        };
        let count = self.program.sites.get(site as usize).width;
        self.frames[0][..count].copy_from_slice(&self.program.held[held as usize..][..count]);
        let mut work = Work { memory: &mut self.memory, guide, game: self.game, stop: None };
        for (name, term) in pieces.names.iter().zip(&pieces.terms) {
            let word = work.term(term, &mut self.frames[0])?;
            known.push((*name, work.memory.store.value(word)));
        }
        Some((choice, known))
    }

    fn settle(&mut self, place: u32) -> bool {
        let tuning = &mut self.program.stations[self.program.places[place as usize].site as usize].tuning;
        let settles = self.succeeded && tuning.is_tried();
        tuning.is_settled |= settles;
        settles
    }

    fn names(&mut self, place: u32, visit: &mut dyn FnMut(Name, &Value)) {
        let held = self.held(place);
        let site = self.program.sites.get(self.program.places[place as usize].site as usize);
        for ((_, name), value) in site.slots.iter().zip(site.values(held)) {
            name.inspect(|name| visit(*name, &value));
        }
    }
}
