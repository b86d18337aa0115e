//! Arithmetic on small whole numbers and thrown dice, which builds no values on the way.
//!
//! It gives up on anything unusual, so it never reports an error.

use crate::model::{Global, Hand, Keep, Name, Op, Value};

/// Larger hands go the ordinary way, which pays the budget as it goes.
const MOST_DICE: usize = 64;
/// Names that one expression may bind at once.
pub(crate) const MOST_NAMES: usize = 4;

/// Gives a whole number, or a truth as 1 or 0. Locals go by their slot, and its own names by their depth.
#[derive(Clone, Debug)]
// A plain tag is quicker to branch on than one packed into a field.
#[repr(u8)]
pub(crate) enum Formula {
    Constant(i64),
    /// A rolled pool gives its total.
    Total(usize),
    /// A rolled pool gives nothing, as it would have to stay a pool.
    Number(usize),
    Field(usize, Name),
    /// A top-level name, by its slot. It gives nothing unless it is defined as a plain number.
    Global(usize),
    Binary(Op, Box<[Formula; 2]>),
    If(Box<[Formula; 3]>),
    Let(usize, Box<[Formula; 2]>),
    Named(usize),
    Sum(Dice),
    Nth(Dice, Box<Formula>),
    Count(Dice, Box<Formula>),
    CountBetween(Dice, i64, i64),
}

/// What is kept of a rolled pool.
#[derive(Clone, Debug)]
pub(crate) struct Dice {
    pub slot: usize,
    pub keep: Option<Keep>,
}

/// What the slots hold.
pub(crate) trait Locals {
    fn value(&self, slot: usize) -> Option<&Value>;

    /// A pool that the sampler has thrown and made no value of, highest first.
    fn bare_dice(&self, _slot: usize) -> Option<&[i16]> {
        None
    }
}

impl Locals for [Value] {
    #[inline(always)]
    fn value(&self, slot: usize) -> Option<&Value> {
        self.get(slot)
    }
}

/// What the names that are not locals stand for.
struct Names<'a> {
    globals: &'a [Option<Global>],
    own: [i64; MOST_NAMES],
}

/// The rest of a block that throws the same dice whatever has come up, and ends in a formula.
pub(crate) struct StraightLine {
    /// Of the outcome that it starts from.
    pub slot: usize,
    /// The rolls after that, in order, each with its slot.
    pub later: Vec<(usize, Value)>,
    /// The values of the other slots.
    pub frame: Vec<Value>,
    pub formula: Formula,
    pub gives_truth: bool,
}

impl Formula {
    #[inline]
    pub fn run(&self, locals: &(impl Locals + ?Sized), globals: &[Option<Global>]) -> Option<i64> {
        self.compound(locals, &mut Names { globals, own: [0; MOST_NAMES] })
    }

    #[inline(always)]
    fn part(&self, locals: &(impl Locals + ?Sized), named: &mut Names) -> Option<i64> {
        match self {
            Self::Constant(n) => Some(*n),
            Self::Total(slot) | Self::Number(slot) if let Some(Value::Int(n)) = locals.value(*slot) => Some(*n),
            Self::Field(slot, name) => field(locals.value(*slot)?, *name),
            _ => self.compound(locals, named),
        }
    }

    fn compound(&self, locals: &(impl Locals + ?Sized), named: &mut Names) -> Option<i64> {
        match self {
            Self::Constant(n) => Some(*n),
            Self::Total(slot) => Dice { slot: *slot, keep: None }.ask(Ask::Sum, locals),
            Self::Number(slot) => int(locals.value(*slot)?),
            Self::Field(slot, name) => field(locals.value(*slot)?, *name),
            Self::Global(slot) => global(named.globals, *slot),
            Self::Binary(op, sides) => op.on_integers(sides[0].part(locals, named)?, sides[1].part(locals, named)?),
            Self::If(parts) => parts[if parts[0].part(locals, named)? != 0 { 1 } else { 2 }].part(locals, named),
            Self::Let(depth, parts) => {
                named.own[*depth] = parts[0].part(locals, named)?;
                parts[1].part(locals, named)
            }
            Self::Named(depth) => Some(named.own[*depth]),
            Self::Sum(dice) => dice.ask(Ask::Sum, locals),
            Self::Nth(dice, place) => dice.ask(Ask::Nth(place.part(locals, named)?), locals),
            Self::Count(dice, face) => {
                face.part(locals, named).and_then(|face| dice.ask(Ask::Count(face, face), locals))
            }
            Self::CountBetween(dice, low, high) => dice.ask(Ask::Count(*low, *high), locals),
        }
    }
}

#[derive(Clone, Copy)]
enum Ask {
    Sum,
    Nth(i64),
    /// Of the faces from the first to the second.
    Count(i64, i64),
}

impl Dice {
    #[inline(always)]
    fn ask(&self, ask: Ask, locals: &(impl Locals + ?Sized)) -> Option<i64> {
        if let Some(dice) = locals.bare_dice(self.slot) {
            return match ask {
                // Narrow numbers are compared several at a time.
                Ask::Count(low, high) if let (Ok(low), Ok(high)) = (low.try_into(), high.try_into()) => {
                    let fitting = self.kept(dice).iter().map(|die| u16::from((low..=high).contains(die)));
                    Some(fitting.sum::<u16>().into())
                }
                _ => self.answer(ask, dice, |&die| Some(die.into())),
            };
        }
        let Value::Hand(hand) = locals.value(self.slot)? else { return None };
        let Hand::Whole { dice, .. } = &**hand else { return None };
        if dice.len() > MOST_DICE { None } else { self.answer(ask, dice, int) }
    }

    #[inline(always)]
    fn kept<'a, T>(&self, dice: &'a [T]) -> &'a [T] {
        self.keep.map_or(dice, |keep| &dice[keep.narrow(0..dice.len())])
    }

    #[inline(always)]
    fn answer<T>(&self, ask: Ask, dice: &[T], face: impl Fn(&T) -> Option<i64>) -> Option<i64> {
        let dice = self.kept(dice);
        match ask {
            Ask::Sum => {
                // The total of no dice depends on their kind of face.
                let (first, rest) = dice.split_first()?;
                rest.iter().try_fold(face(first)?, |sum, die| sum.checked_add(face(die)?))
            }
            Ask::Nth(place) => {
                face(dice.get(usize::try_from(if place > 0 { place - 1 } else { dice.len() as i64 + place }).ok()?)?)
            }
            Ask::Count(low, high) => {
                dice.iter().try_fold(0, |count, die| Some(count + i64::from((low..=high).contains(&face(die)?))))
            }
        }
    }
}

pub(crate) fn global(globals: &[Option<Global>], slot: usize) -> Option<i64> {
    if let Some(Global::Rule(rule)) = globals.get(slot)? { rule.script()?.0.constant() } else { None }
}

#[inline(always)]
pub(crate) fn field(value: &Value, name: Name) -> Option<i64> {
    if let Value::Record(record) = value { int(record.get(name)?) } else { None }
}

#[inline(always)]
pub(crate) fn int(value: &Value) -> Option<i64> {
    if let Value::Int(n) = value { Some(*n) } else { None }
}
