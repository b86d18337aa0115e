//! Works out terms. None stands for any failure, after which the code as written takes the state over.

use super::code::{Check, Frame, Loop, Ordinary, Sides, Term};
use super::memory::Memory;
use super::quick;
use super::word::{ROLL, STEPS, Word};
use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::Guide;
use crate::eval::rewrite::raised;
use crate::model::{Args, Op};

/// Results of one function that are remembered, past which it starts afresh.
const MOST_RESULTS: usize = 200_000;

pub(super) struct Work<'a> {
    pub memory: &'a mut Memory,
    pub guide: &'a mut dyn Guide,
    pub game: bool,
    /// One that the code as written would meet too, whatever the rule is.
    pub stop: Option<Fault>,
}

impl Work<'_> {
    /// Passes over a fault, unless it must stop the work.
    pub fn kept<T>(&mut self, result: Result<T>) -> Option<T> {
        let stops = |fault: &Fault| matches!(fault.cause, Cause::Interrupted | Cause::OutOfWork | Cause::TooMuchWork);
        result.map_err(|fault| self.stop = self.stop.take().or(stops(&fault).then_some(fault))).ok()
    }

    pub fn pay(&mut self) -> Option<()> {
        let paid = self.guide.cx().budget.spend(std::mem::take(&mut self.memory.store.cost));
        self.kept(paid)
    }

    /// In a game, the code as written says whether a name may keep a choice for later.
    #[inline(always)]
    pub fn checked(&self, word: Word, check: Check) -> Option<Word> {
        match check {
            Check::Thrown(throwing) => word.unthrown(throwing),
            Check::Free => Some(word),
            Check::Certain => (!word.is(ROLL)).then_some(word),
            Check::Anything => (!(self.game && word.is(STEPS))).then_some(word),
        }
    }

    #[inline(always)]
    pub fn term(&mut self, term: &Term, frame: &mut Frame) -> Option<Word> {
        match term {
            Term::Constant(word) => Some(*word),
            Term::Local(slot) => Some(frame[*slot as usize]),
            _ => self.compound(term, frame),
        }
    }

    /// Puts them on the stack, and gives where they start.
    #[inline(always)]
    pub fn push(&mut self, terms: &[Term], frame: &mut Frame) -> Option<usize> {
        let start = self.memory.stack.len();
        for term in terms {
            let word = self.term(term, frame)?;
            self.memory.stack.push(word);
        }
        Some(start)
    }

    #[inline(always)]
    fn binary(&mut self, op: Op, Sides([a, b], ordinary): &Sides, frame: &mut Frame) -> Option<Word> {
        let (a, b) = (self.term(a, frame)?, self.term(b, frame)?);
        if let (Some(a), Some(b)) = (a.operand(), b.operand())
            && let Some(n) = op.on_integers(a, b)
            && let Some(word) = matches!(op, Op::Compare(_)).then_some(Word::truth(n != 0)).or(Word::number(n))
        {
            return Some(word);
        }
        self.other_binary(op, [a, b], *ordinary)
    }

    #[inline(never)]
    fn other_binary(&mut self, op: Op, sides: [Word; 2], ordinary: Ordinary) -> Option<Word> {
        quick::binary(op, sides, &mut self.memory.store).or_else(|| self.ordinary_on(ordinary, &sides))
    }

    fn compound(&mut self, term: &Term, frame: &mut Frame) -> Option<Word> {
        match term {
            Term::Add(sides) => self.binary(Op::Add, sides, frame),
            Term::Subtract(sides) => self.binary(Op::Subtract, sides, frame),
            Term::Compare(comparison, sides) => self.binary(Op::Compare(*comparison), sides, frame),
            Term::Max(sides) => self.binary(Op::Max, sides, frame),
            Term::Min(sides) => self.binary(Op::Min, sides, frame),
            Term::Field(name, ordinary, of) => {
                let of = self.term(of, frame)?;
                if let Some((_, Some(names), parts)) = self.memory.store.parts(of)
                    && let Some(place) = names.iter().position(|own| own == name)
                {
                    return Some(parts[place]);
                }
                self.ordinary_on(*ordinary, &[of])
            }
            Term::If(parts) => {
                let taken = if self.term(&parts[0], frame)?.as_truth()? { 1 } else { 2 };
                self.term(&parts[taken], frame)
            }
            _ => self.rarer(term, frame),
        }
    }

    #[inline(never)]
    fn rarer(&mut self, term: &Term, frame: &mut Frame) -> Option<Word> {
        let start = self.memory.stack.len();
        let word = match term {
            Term::Binary(op, sides) => return self.binary(*op, sides, frame),
            Term::Let(slot, check, both) => {
                let value = self.term(&both[0], frame)?;
                frame[*slot as usize] = self.checked(value, *check)?;
                return self.term(&both[1], frame);
            }
            Term::Or(both) => self.term(&both[0], frame).or_else(|| {
                // Raised code has lost the marks that say when a choice is made.
                self.stop.is_none().then(|| self.term(&both[1], frame))?.filter(|word| !(self.game && word.is(STEPS)))
            }),
            Term::Apply(quick, ordinary, args) => {
                self.push(args, frame)?;
                let Memory { store, stack, .. } = &mut *self.memory;
                quick.on(&stack[start..], store).or_else(|| self.ordinary(*ordinary, start))
            }
            Term::Reduce(reduce, ordinary, list) => {
                let whole = match &**list {
                    Term::Apply(super::code::Quick::List(_), _, items) => self.push(items, frame).map(|_| None)?,
                    Term::Loop(repeat) if !repeat.find => self.each(repeat, frame).map(|()| None)?,
                    other => Some(self.term(other, frame)?),
                };
                let items = whole.map_or(Some(&self.memory.stack[start..]), |list| self.memory.store.items(list));
                items.and_then(|items| reduce.of(items)).or_else(|| {
                    let list = whole.or_else(|| self.list(start))?;
                    self.ordinary_on(*ordinary, &[list])
                })
            }
            Term::Loop(repeat) => {
                self.each(repeat, frame)?;
                if repeat.find { self.memory.stack.get(start).copied() } else { self.list(start) }
            }
            _ => self.term(term, frame),
        };
        self.memory.stack.truncate(start);
        word
    }

    /// Of what is on the stack from there up.
    fn list(&mut self, start: usize) -> Option<Word> {
        let Memory { store, stack, .. } = &mut *self.memory;
        let shape = store.list_shape(stack.len() - start);
        store.compound(shape, &stack[start..])
    }

    /// Puts a loop's items on the stack.
    fn each(&mut self, repeat: &Loop, frame: &mut Frame) -> Option<()> {
        let list = self.term(&repeat.items, frame)?;
        let count = self.memory.store.items(list)?.len();
        self.memory.store.cost += repeat.cost * count as u64;
        if self.memory.store.cost > 100_000 {
            self.pay()?;
        }
        for place in 0..count {
            frame[repeat.slot as usize] = self.memory.store.items(list)?[place];
            if self.term(&repeat.filter, frame)?.as_truth()? {
                let item = self.term(&repeat.item, frame)?;
                self.memory.stack.push(item);
                if repeat.find {
                    break;
                }
            }
        }
        Some(())
    }

    #[inline(never)]
    fn ordinary_on(&mut self, number: Ordinary, args: &[Word]) -> Option<Word> {
        let start = self.memory.stack.len();
        self.memory.stack.extend_from_slice(args);
        let word = self.ordinary(number, start);
        self.memory.stack.truncate(start);
        word
    }

    /// On what is on the stack from `start` up.
    #[inline]
    pub fn ordinary(&mut self, number: Ordinary, start: usize) -> Option<Word> {
        let Memory { store, memos, stack, .. } = &mut *self.memory;
        memos[number].asked += 1;
        store.cost += 10;
        memos[number].results.get(&stack[start..]).or_else(|| self.worked_out(number, start))
    }

    #[cold]
    fn worked_out(&mut self, number: Ordinary, start: usize) -> Option<Word> {
        let Memory { store, memos, stack, .. } = &mut *self.memory;
        let memo = &mut memos[number];
        let args: Args = stack[start..].iter().map(|word| store.value(*word)).collect();
        store.cost += 150;
        let function = memo.raised.get_or_insert_with(|| raised(&memo.params, &memo.body));
        let value = function.call(&args, memo.body.span, self.guide.cx());
        let value = self.kept(value)?;
        let Memory { store, memos, stack, .. } = &mut *self.memory;
        let (word, results) = (store.word(&value)?, &mut memos[number].results);
        if results.len() >= MOST_RESULTS {
            results.clear();
        }
        results.insert(&stack[start..], word);
        Some(word)
    }
}
