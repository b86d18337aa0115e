//! Writes down what is done with slots while one stretch of a game is played, and what had to be true of them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::symbol::{Sort, Symbol, Words};
use crate::diagnostic::{Fault, Result};
use crate::model::{Args, Context, Op, Value};
use crate::prob::Lookup;

/// A call with more slots than these seldom has the same arguments twice.
const MOST_KEYED: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Slot(u32),
    Word(i64),
}

/// Each fills the next slot.
pub(super) enum Instruction {
    Operate(Op, Operand, Operand),
    Select(u32, Operand, Operand),
    /// It fills a second slot too, with the sort of its result.
    Call(Box<Ordinary>),
}

type Work = dyn Fn(&mut [Value], &mut Context) -> Result<Value> + Send + Sync;

/// A part that is left to the ordinary code, with the results that it has given.
pub(super) struct Ordinary {
    work: Arc<Work>,
    args: Vec<Symbol>,
    reads: Vec<u32>,
    results: Lookup<SmallVec<[i64; MOST_KEYED]>, (i64, Sort)>,
}

impl Operand {
    #[inline(always)]
    fn read(self, slots: &[i64]) -> i64 {
        match self {
            Self::Slot(slot) => slots[slot as usize],
            Self::Word(word) => word,
        }
    }
}

impl Instruction {
    #[inline(always)]
    pub fn run(&mut self, slots: &mut Vec<i64>, words: &mut Words, cx: &mut Context) -> Result<()> {
        let word = match self {
            Self::Operate(op, a, b) => op.on_integers(a.read(slots), b.read(slots)).ok_or_else(unusual)?,
            Self::Select(test, yes, no) => if slots[*test as usize] != 0 { yes } else { no }.read(slots),
            Self::Call(call) => {
                let (word, sort) = call.run(slots, words, cx)?;
                slots.push(word);
                sort as i64
            }
        };
        slots.push(word);
        Ok(())
    }
}

impl Ordinary {
    fn run(&mut self, slots: &[i64], words: &mut Words, cx: &mut Context) -> Result<(i64, Sort)> {
        cx.budget.spend(20)?;
        let key =
            (self.reads.len() <= MOST_KEYED).then(|| self.reads.iter().map(|slot| slots[*slot as usize]).collect());
        if let Some(result) = key.as_ref().and_then(|key| self.results.get(key)) {
            return Ok(*result);
        }
        cx.budget.spend(200 + 40 * self.reads.len() as u64)?;
        let mut args: Args = self.args.iter().map(|arg| words.filled(arg, slots)).collect();
        let result = words.word((self.work)(&mut args, cx)?);
        words.size += usize::from(key.is_some());
        self.results.extend(key.map(|key| (key, result)));
        Ok(result)
    }
}

/// Says only that traces cannot follow the game, so nobody reads it.
#[cold]
pub(super) fn unusual() -> Fault {
    Fault::new("this is left to the ordinary code")
}

pub(super) struct Tape<'a> {
    pub cx: &'a mut Context,
    pub words: &'a mut Words,
    /// What each slot holds in this game.
    pub slots: Vec<i64>,
    /// Each stretch of instructions, with the slot on whose value the next one depends.
    pub stretches: Vec<(Vec<Instruction>, u32)>,
    pub last: Vec<Instruction>,
    /// While a branch is tried that this game may not take: how many more parts it may have.
    pub guessing: Option<u32>,
    /// Of calls.
    pub depth: u32,
}

impl Tape<'_> {
    fn write(&mut self, mut instruction: Instruction) -> Result<u32> {
        let slot = self.slots.len() as u32;
        instruction.run(&mut self.slots, self.words, self.cx)?;
        self.last.push(instruction);
        Ok(slot)
    }

    fn operand(&mut self, symbol: &Symbol) -> Result<Operand> {
        match symbol {
            Symbol::Known(value) => Ok(Operand::Word(self.words.word(value.clone()).0)),
            Symbol::Slot(slot, _) => Ok(Operand::Slot(*slot)),
            Symbol::Made(_) => Err(unusual()),
        }
    }

    /// On the words themselves, so the caller answers for their sorts.
    pub fn operate(&mut self, op: Op, a: &Symbol, b: &Symbol, gives: Sort) -> Result<Symbol> {
        match (self.operand(a)?, self.operand(b)?) {
            (Operand::Word(a), Operand::Word(b)) => {
                Ok(Symbol::Known(self.words.value(op.on_integers(a, b).ok_or_else(unusual)?, gives)))
            }
            (a, b) => Ok(Symbol::Slot(self.write(Instruction::Operate(op, a, b))?, gives)),
        }
    }

    /// `yes` and `no` must be simple and of one sort.
    pub fn select(&mut self, test: &Symbol, yes: &Symbol, no: &Symbol) -> Result<Symbol> {
        let sort = yes.simple().filter(|sort| no.simple() == Some(*sort)).ok_or_else(unusual)?;
        match test {
            Symbol::Known(Value::Truth(truth)) => Ok(if *truth { yes } else { no }.clone()),
            Symbol::Slot(test, Sort::Truth) => {
                let select = Instruction::Select(*test, self.operand(yes)?, self.operand(no)?);
                Ok(Symbol::Slot(self.write(select)?, sort))
            }
            _ => Err(unusual()),
        }
    }

    /// The same value, in a slot. It must hold no dice.
    pub fn in_a_slot(&mut self, symbol: Symbol) -> Result<Symbol> {
        match symbol {
            Symbol::Slot(..) => Ok(symbol),
            Symbol::Known(value) => {
                let (word, sort) = self.words.word(value);
                Ok(Symbol::Slot(
                    self.write(Instruction::Operate(Op::Add, Operand::Word(word), Operand::Word(0)))?,
                    sort,
                ))
            }
            Symbol::Made(_) => {
                Ok(Symbol::Slot(self.write_call(vec![symbol], |args, _| Ok(args[0].clone()))?, Sort::Other))
            }
        }
    }

    /// What a slot holds, on which the rest of the trace then depends.
    pub fn branch_on(&mut self, slot: u32) -> Result<i64> {
        if !self.stretches.iter().any(|(_, own)| *own == slot) {
            if self.guessing.is_some() {
                return Err(unusual());
            }
            self.stretches.push((std::mem::take(&mut self.last), slot));
        }
        Ok(self.slots[slot as usize])
    }

    /// What a symbol stands for, on which the rest of the trace then depends.
    pub fn pin(&mut self, symbol: &Symbol) -> Result<Value> {
        if symbol.holds_a_rule() {
            return Err(unusual());
        }
        let mut reads = Vec::new();
        symbol.reads(&mut reads);
        reads.into_iter().try_for_each(|slot| self.branch_on(slot).map(drop))?;
        Ok(self.words.filled(symbol, &self.slots))
    }

    /// The value in this slot, whose sort is in the next.
    pub fn sorted(&mut self, slot: u32) -> Result<Symbol> {
        match Sort::ALL[self.branch_on(slot + 1)? as usize] {
            Sort::Steps => self.pin(&Symbol::Slot(slot, Sort::Steps)).map(Symbol::Known),
            sort => Ok(Symbol::Slot(slot, sort)),
        }
    }

    fn write_call(
        &mut self,
        args: Vec<Symbol>,
        work: impl Fn(&mut [Value], &mut Context) -> Result<Value> + Send + Sync + 'static,
    ) -> Result<u32> {
        if self.guessing.is_some() || args.iter().any(Symbol::holds_a_rule) {
            return Err(unusual());
        }
        let mut reads = Vec::new();
        args.iter().for_each(|arg| arg.reads(&mut reads));
        self.write(Instruction::Call(Box::new(Ordinary {
            work: Arc::new(work),
            args,
            reads,
            results: Lookup::default(),
        })))
    }

    /// Leaves some work to the ordinary code: now if its arguments are known, and otherwise in every game.
    pub fn ordinary(
        &mut self,
        args: Vec<Symbol>,
        work: impl Fn(&mut [Value], &mut Context) -> Result<Value> + Send + Sync + 'static,
    ) -> Result<Symbol> {
        match args.iter().map(|arg| arg.known().cloned()).collect::<Option<Args>>() {
            Some(mut known) => work(&mut known, self.cx).map(Symbol::Known),
            None => self.write_call(args, work).and_then(|slot| self.sorted(slot)),
        }
    }

    /// Does some work for every game, whether or not this one needs it. None if it must branch, or might fail.
    pub fn guess<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        const MOST_PARTS: u32 = 300;
        let (outer, slots, instructions, depth) = (self.guessing, self.slots.len(), self.last.len(), self.depth);
        self.guessing.get_or_insert(MOST_PARTS);
        let result = work(self).ok();
        self.guessing = outer.and(self.guessing);
        if result.is_none() {
            self.slots.truncate(slots);
            self.last.truncate(instructions);
            self.depth = depth;
        }
        result
    }
}
