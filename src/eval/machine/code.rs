//! What the machine runs: rewritten code, with its variables as slots and its values as words.

use std::rc::Rc;
use std::sync::Arc;

use super::word::Word;
use crate::diagnostic::Span;
use crate::eval::code::Throwing;
use crate::model::{Closure, Name, Op};
use crate::syntax::ast::Comparison;

pub(super) type Slot = u8;
pub(super) type Frame = [Word; 256];

/// The number of the ordinary code for an operation, whose results are remembered.
pub(super) type Ordinary = usize;

/// Gives a value.
// A plain tag is quicker to branch on than one packed into a field.
#[repr(u8)]
pub(super) enum Term {
    Constant(Word),
    Local(Slot),
    Add(Box<Sides>),
    Subtract(Box<Sides>),
    Compare(Comparison, Box<Sides>),
    Max(Box<Sides>),
    Min(Box<Sides>),
    Binary(Op, Box<Sides>),
    Field(Name, Ordinary, Box<Term>),
    /// The quick way, if it applies to these arguments, and otherwise the ordinary code.
    Apply(Quick, Ordinary, Vec<Term>),
    /// Likewise for one list, which is not stored if it is only made to be reduced.
    Reduce(Reduce, Ordinary, Box<Term>),
    If(Box<[Term; 3]>),
    Let(Slot, Check, Box<[Term; 2]>),
    Loop(Box<Loop>),
    /// Where the first meets dice that it cannot wait for, the ordinary code works out the whole.
    Or(Box<[Term; 2]>),
}

pub(super) struct Sides(pub [Term; 2], pub Ordinary);

/// What a value must be, to be given a name.
#[derive(Clone, Copy)]
pub(super) enum Check {
    /// Of what is about to be thrown.
    Free,
    Anything,
    Certain,
    Thrown(Throwing),
}

pub(super) struct Loop {
    pub slot: Slot,
    pub find: bool,
    pub items: Term,
    pub filter: Term,
    pub item: Term,
    /// For each item.
    pub cost: u64,
}

pub(super) enum Quick {
    Never,
    List(usize),
    Record(usize),
    Index,
    With(Arc<[Name]>),
    Put,
    /// Gives the record, if it has the field.
    IfField,
    Values,
    Join,
    Fits,
    In,
    Truth,
    Not,
    Total,
    Number,
    Same,
    StandIns,
    LeftOut,
    Abs,
    Clamp,
    /// Of a quotient, from its two sides.
    Floor,
    Ceil,
    /// The same, beside a third number.
    Ratio(Comparison),
}

#[derive(Clone, Copy)]
pub(super) enum Reduce {
    Sum,
    Len,
    Min,
    Max,
    Any,
    All,
}

/// What is left to do of a rule, with the cost of its own terms.
pub(super) struct Statement(pub Action, pub u64);

#[repr(u8)]
pub(super) enum Action {
    End(Term),
    /// Of the function with this number.
    Call(usize, Vec<Term>),
    /// Of the function that the first term gives. The ordinary code calls any that is not simply the author's.
    CallValue(Vec<Term>, Ordinary),
    Let(Slot, Check, Term, Box<Statement>),
    Add(Term, Box<Statement>),
    /// This operation waits for the rest.
    Inside(Arc<Closure>, Box<Statement>),
    Throw(Box<Throw>),
    Wait(Wait),
}

/// The state at the site with this number.
pub(super) struct Wait(pub usize, pub Vec<Term>);

/// A place where a value may turn out to hold dice.
pub(super) struct Throw {
    pub source: Term,
    pub throwing: Throwing,
    pub site: i64,
    pub span: Span,
    /// Its place among those whose throws are remembered.
    pub number: usize,
    /// Without one, the dice are thrown there and then.
    pub wait: Option<Rc<Wait>>,
    pub then: Then,
    /// Where every outcome goes straight to one call: whether each of its arguments is the same for them all.
    pub steady: Option<Vec<bool>>,
}

pub(super) enum Then {
    Bind(Slot, Statement),
    Branches([Statement; 2]),
    /// With the slot of the first variable of each.
    Exits(Slot, Vec<Statement>),
}

pub(super) struct Code {
    /// For each parameter, which has the slot of its place.
    pub checks: Vec<Check>,
    pub body: Statement,
}
