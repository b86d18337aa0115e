//! Plays an `in_turn` many times over, on whole numbers, along traces of the ordinary code.
//!
//! A *point* is where a game halts, with slots in the places that change: `{pikes: {red: true, models: s₀, away: s₁}, …}`.
//! The first game to leave a point runs the user's code on those symbols. Helpers, comprehensions, paths and all that
//! never changes fall away, and what is left is written down, with a fork wherever the code branched on a slot:
//!
//! ```text
//! s₈ = s₀ + s₄;  s₉ = s₈ == 0;  fork on s₉:  1 → the mark `over`,  0 → the next step
//! ```
//!
//! Later games run only that, and a fork that none has taken is traced when one does. An operation that is not known
//! here is one call of the ordinary code, whose results are remembered. The same dice are thrown in the same order as
//! by the ordinary code, which therefore takes over any game that cannot be traced.

mod code;
mod exploring;
mod operations;
mod playing;
mod symbol;
mod tape;

use crate::diagnostic::{Result, Span};
use crate::engine::{Halt, Spot, Traces};
use crate::model::{Choice, Context, Fingerprint, Kind, Layout, Mark, Moment, Name, Options, Record, Roll, Tag, Value};
use crate::prob::Lookup;
pub(super) use exploring::Exploring;
use playing::{Changes, Player, Stack, made};
use symbol::{Form, Symbol, Waiter, Words};
use tape::{Instruction, Tape, unusual};

/// In symbols, instructions and items, which is about 60 MB.
const MOST_SIZE: usize = 1_500_000;

#[derive(Default)]
pub(super) struct Program {
    points: Vec<Point>,
    numbers: Lookup<Fingerprint, u32>,
    blocks: Vec<Block>,
    words: Words,
    changes: Lookup<Span, Changes>,
    size: usize,
    spare: Vec<i64>,
}

struct Point {
    stack: Stack,
    waits: Waits,
    first: Option<u32>,
}

enum Waits {
    /// It is only where traces meet.
    Nothing,
    Throw(Symbol),
    Choice(Roll),
    Mark(Moment),
}

struct Block {
    instructions: Vec<Instruction>,
    exit: Exit,
}

enum Exit {
    /// On a slot, to a block for each value that it has had, lowest first.
    Fork(u32, Vec<(i64, u32)>),
    /// To a point, with the slot from which each of its own is filled.
    Go(u32, Vec<u32>),
}

impl Traces for Program {
    fn enter(&mut self, mark: &Mark, cx: &mut Context) -> Result<Spot> {
        let (stack, tape) = self.played(Stack::new(), Vec::new(), cx, |player| player.enter(mark))?;
        let (point, from) = self.point(&stack, cx)?;
        Ok(Spot { point, slots: from.iter().map(|slot| tape.slots[*slot as usize]).collect() })
    }

    fn halt(&self, spot: &Spot) -> Halt {
        match &self.points[spot.point as usize].waits {
            Waits::Throw(source) => Halt::Throw(self.words.filled(source, &spot.slots)),
            Waits::Choice(choice) => Halt::Choice(choice.clone()),
            Waits::Mark(moment) => Halt::Mark(*moment),
            Waits::Nothing => unreachable!("no game halts there"),
        }
    }

    fn go_on(&mut self, spot: &mut Spot, with: Value, cx: &mut Context) -> Result<()> {
        let (word, sort) = self.words.word(with);
        loop {
            spot.slots.extend([word, sort as i64]);
            let inputs = spot.slots.len();
            while !self.run(spot, cx)? {
                spot.slots.truncate(inputs);
                self.trace(spot, cx)?;
            }
            if !matches!(self.points[spot.point as usize].waits, Waits::Nothing) {
                return Ok(());
            }
        }
    }

    fn mark(&self, spot: &Spot) -> Mark {
        let (Form::Mark { taken, over, site }, [plan, state]) = self.top(spot) else { unreachable!("it is at a mark") };
        let [plan, state] = [plan, state].map(|part| self.words.filled(part, &spot.slots));
        Mark { plan, taken: *taken, state, over: *over, site: *site }
    }

    fn read(&self, spot: &Spot, layout: &Layout, numbers: &mut Vec<i64>) -> bool {
        self.read_part(&self.top(spot).1[1], &spot.slots, layout, numbers)
    }

    fn is_full(&self) -> bool {
        self.size + self.words.size > MOST_SIZE
    }
}

/// What a tape holds once a trace is written.
struct Written {
    slots: Vec<i64>,
    stretches: Vec<(Vec<Instruction>, u32)>,
    last: Vec<Instruction>,
}

impl Program {
    fn top(&self, spot: &Spot) -> (&Form, &[Symbol]) {
        let top = made(self.points[spot.point as usize].stack.last().expect("a stack ends in its halt"));
        (&top.form, &top.parts)
    }

    fn read_part(&self, part: &Symbol, slots: &[i64], layout: &Layout, numbers: &mut Vec<i64>) -> bool {
        match (part, layout) {
            (_, Layout::Fixed) => true,
            (Symbol::Slot(slot, sort), Layout::Number(..)) if sort.is_number() => {
                numbers.push(slots[*slot as usize]);
                true
            }
            (Symbol::Made(made), Layout::Parts(own)) if matches!(made.form, Form::List | Form::Record(_)) => {
                let mut parts = made.parts.iter().zip(own);
                made.parts.len() == own.len() && parts.all(|(part, own)| self.read_part(part, slots, own, numbers))
            }
            _ => layout.read(&self.words.filled(part, slots), numbers),
        }
    }

    /// Moves a spot to the next point. False if it comes to a fork that no game has taken.
    #[inline]
    fn run(&mut self, spot: &mut Spot, cx: &mut Context) -> Result<bool> {
        let (mut next, mut work) = (self.points[spot.point as usize].first, 10);
        while let Some(block) = next {
            let Block { instructions, exit } = &mut self.blocks[block as usize];
            instructions.iter_mut().try_for_each(|it| it.run(&mut spot.slots, &mut self.words, cx))?;
            work += 6 + 3 * instructions.len();
            next = match exit {
                Exit::Fork(slot, ways) => {
                    ways.binary_search_by_key(&spot.slots[*slot as usize], |way| way.0).ok().map(|way| ways[way].1)
                }
                Exit::Go(point, from) => {
                    self.spare.clear();
                    self.spare.extend(from.iter().map(|slot| spot.slots[*slot as usize]));
                    std::mem::swap(&mut self.spare, &mut spot.slots);
                    spot.point = *point;
                    return cx.budget.spend((work + from.len() / 2) as u64).map(|()| true);
                }
            };
        }
        Ok(false)
    }

    fn played(
        &mut self,
        stack: Stack,
        slots: Vec<i64>,
        cx: &mut Context,
        play: impl FnOnce(&mut Player) -> Result<()>,
    ) -> Result<(Stack, Written)> {
        let (stretches, last) = Default::default();
        let mut tape = Tape { cx, words: &mut self.words, slots, stretches, last, guessing: None, depth: 0 };
        let mut player = Player { tape: &mut tape, stack, changes: &mut self.changes };
        play(&mut player)?;
        let stack = player.stack;
        Ok((stack, Written { slots: tape.slots, stretches: tape.stretches, last: tape.last }))
    }

    /// Adds the way that this game takes from its point.
    #[cold]
    fn trace(&mut self, spot: &Spot, cx: &mut Context) -> Result<()> {
        let (stack, with) = (self.points[spot.point as usize].stack.clone(), spot.slots.len() as u32 - 2);
        let (stack, Written { slots, stretches, last }) =
            self.played(stack, spot.slots.clone(), cx, |it| it.go_on(with))?;
        let (point, from) = self.point(&stack, cx)?;
        let forks = stretches
            .into_iter()
            .map(|(instructions, slot)| Block { instructions, exit: Exit::Fork(slot, Vec::new()) });
        let (mut before, mut next) = (None, self.points[spot.point as usize].first);
        for block in forks.chain([Block { instructions: last, exit: Exit::Go(point, from) }]) {
            let is_new = next.is_none();
            let number = next.unwrap_or(self.blocks.len() as u32);
            match (before.map(|before: u32| &mut self.blocks[before as usize].exit), is_new) {
                (Some(Exit::Fork(slot, ways)), true) => {
                    let word = slots[*slot as usize];
                    ways.insert(ways.partition_point(|way| way.0 < word), (word, number));
                }
                (None, true) => self.points[spot.point as usize].first = Some(number),
                _ => {}
            }
            next = match (self.blocks.get(number as usize).map(|known| &known.exit), &block.exit) {
                (None, _) => None,
                (Some(Exit::Fork(slot, ways)), Exit::Fork(own, _)) if slot == own => {
                    ways.iter().find(|way| way.0 == slots[*slot as usize]).map(|way| way.1)
                }
                _ => return Err(unusual()),
            };
            if is_new {
                self.size += 4 + 2 * block.instructions.len();
                self.blocks.push(block);
            }
            before = Some(number);
        }
        Ok(())
    }

    /// The number of the point with this stack, and the slots from which its own are filled.
    fn point(&mut self, stack: &Stack, cx: &mut Context) -> Result<(u32, Vec<u32>)> {
        let (mut from, size) = (Vec::new(), stack.iter().map(Symbol::size).sum::<usize>());
        stack.iter().for_each(|part| part.reads(&mut from));
        cx.budget.spend(100 + (30 + from.len() as u64 / 2) * size as u64)?;
        let id = Fingerprint::of(Tag::Trace, ()).then_all(stack.iter().map(|part| part.id(&from)));
        let number = *self.numbers.entry(id).or_insert(self.points.len() as u32);
        if number as usize == self.points.len() {
            cx.budget.spend(30 * size as u64)?;
            self.size += 10 + size;
            let stack: Stack = stack.iter().map(|part| part.renumbered(&from)).collect();
            self.points.push(Point { waits: waits(&stack), stack, first: None });
        }
        Ok((number, from))
    }
}

fn waits(stack: &Stack) -> Waits {
    let Some((top, below)) = stack.split_last().map(|(top, below)| (made(top), below)) else { return Waits::Nothing };
    match top.form {
        Form::Throw => Waits::Throw(top.parts[0].clone()),
        Form::Mark { taken, over, .. } => {
            let depth = below.iter().filter(|part| matches!(made(part).form, Form::Waits(Waiter::Step, _))).count();
            Waits::Mark(Moment { depth, taken, over })
        }
        Form::Choice { enemy, site } => {
            // Each option keeps what it is called by, and otherwise holds only its place.
            let named = top.parts[0].opened().map(|(form, options)| {
                let name = |(place, option): (usize, Symbol)| match (&form, option) {
                    (Form::Record(_), _) => Value::count(place),
                    (_, Symbol::Known(option)) => option,
                    (_, option) => {
                        let origin = if let Some((Form::Record(like), _)) = option.opened() {
                            like.origin.clone()
                        } else {
                            None
                        };
                        Record::row([(Name::new(""), Value::count(place))].into_iter().collect(), origin)
                    }
                };
                let names = options.into_iter().enumerate().map(name).map(Symbol::Known).collect();
                form.of(names)
            });
            let options = Options::Listed(named.as_ref().and_then(Symbol::known).cloned().unwrap_or_default());
            let choice = Roll::value(Kind::Choice(Box::new(Choice { options, enemy, site, wording: None })), site);
            let Value::Roll(choice) = choice else { unreachable!("it is a roll") };
            Waits::Choice(choice)
        }
        _ => Waits::Nothing,
    }
}
