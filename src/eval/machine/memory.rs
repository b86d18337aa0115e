//! All that a machine has worked out about values and dice. It lasts for one exploration.

use std::rc::Rc;

use super::code::Ordinary;
use super::store::Store;
use super::table::Table;
use super::word::Word;
use crate::eval::rewrite::{Expr, Var};
use crate::model::Closure;
use crate::prob::Lookup;
use crate::prob::game::Step;

pub(super) struct Memory {
    pub store: Store,
    pub memos: Vec<Memo>,
    /// By the number of a throw.
    pub throws: Vec<Throws>,
    /// The arguments of the operations that are under way.
    pub stack: Vec<Word>,
}

/// A function that the ordinary code works out, with its results so far.
pub(super) struct Memo {
    pub params: Vec<Var>,
    pub body: Expr,
    /// Made when it is first needed, which for most is never.
    pub raised: Option<Closure>,
    pub results: Table,
    pub asked: u64,
}

/// What each value has come to at one throw.
#[derive(Default)]
pub(super) struct Throws {
    pub last: Option<(Word, Rc<Thrown>)>,
    pub all: Lookup<Word, Rc<Thrown>>,
}

pub(super) enum Thrown {
    Already(Word),
    Dice(Step, Vec<Word>),
    /// The option that is taken is thrown in its turn.
    Choice(Step, Vec<Word>),
}

impl Memo {
    pub fn new(params: Vec<Var>, body: Expr) -> Self {
        Self { results: Table::new(params.len()), params, body, raised: None, asked: 0 }
    }

    /// How many values each parameter has had.
    pub fn widths(&self) -> Vec<usize> {
        let column = |place: usize| (0..self.results.len() as u32).map(move |row| self.results.key(row)[place]);
        (0..self.params.len()).map(|place| column(place).collect::<crate::prob::OrderedSet<_>>().len()).collect()
    }
}

impl Memory {
    pub fn new() -> Self {
        Self { store: Store::new(), memos: Vec::new(), throws: Vec::new(), stack: Vec::new() }
    }

    pub fn new_memo(&mut self, memo: Memo) -> Ordinary {
        self.memos.push(memo);
        self.memos.len() - 1
    }

    pub fn new_throw(&mut self) -> usize {
        self.throws.push(Throws::default());
        self.throws.len() - 1
    }
}
