//! A whole number that has been thrown but is not named, such as "any large total of `d6!`".
//!
//! It passes through the user's code as a roll does, so the code hands back a graph of what it would do with it. That
//! is how one call covers endlessly many outcomes.

use std::cmp::Ordering;

use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{Kind, Meta, Op, Pool, Roll, Tag, Value, values::ops};

/// `times * x + plus`, where x is the number.
#[derive(Debug, PartialEq)]
pub(crate) struct Unknown {
    pub times: Value,
    pub plus: Value,
    /// Where that is known: the nearest that it comes, and whether it goes up from there or down.
    pub edge: Option<(Value, bool)>,
    /// Whether it stands for a rolled pool, of which only the total can be had.
    pub pool: bool,
}

impl Unknown {
    pub fn plain() -> Self {
        Self { times: Value::Int(1), plus: Value::Int(0), edge: None, pool: false }
    }

    /// Stands for any outcome of some roll, of whatever kind. Its maker knows the roll by this number.
    pub fn stand_in(index: usize, pool: bool) -> Value {
        Self { times: Value::Nothing, plus: Value::count(index), edge: None, pool }.value()
    }

    pub fn stands_for(&self) -> Option<usize> {
        self.plus.to_i64().filter(|_| self.times.is_nothing()).map(|index| index as usize)
    }

    pub fn value(self) -> Value {
        Roll::value(Kind::Unknown(Box::new(self)), Span::default())
    }

    pub(in crate::model) fn meta(&self) -> Meta {
        let start = Meta::of(Tag::Unknown, (self.pool, self.edge.as_ref().map(|(_, rising)| *rising)));
        let mut meta = start.with(&self.times).with(&self.plus).with_all(self.edge.as_ref().map(|(edge, _)| edge));
        meta.contents.unknown = true;
        meta
    }

    /// Whether it is among these faces, where they are a number or a target.
    pub(in crate::model) fn fits(&self, faces: &Value) -> Option<Result<bool>> {
        match faces {
            _ if self.stands_for().is_some() => Some(Err(Self::refusal())),
            Value::Target(target) if target.die.is_some() || target.reroll.is_some() => Some(Err(Self::refusal())),
            Value::Target(target) => {
                Some(self.compare(&target.threshold).map(|order| order.is_gt() == target.at_least))
            }
            _ => faces.is_numeric().then(|| self.compare(faces).map(|_| false)),
        }
    }

    /// How it compares with a number, if that is the same for all that it may be.
    fn compare(&self, number: &Value) -> Result<Ordering> {
        let Some((edge, rising)) = &self.edge else { return Err(Self::refusal()) };
        match (ops::opposed(edge, number)?, rising) {
            (crate::model::Verdict::Win, true) => Ok(Ordering::Greater),
            (crate::model::Verdict::Loss, false) => Ok(Ordering::Less),
            _ => Err(Fault::because(Cause::Undecided, "undecided: this total may or may not be among those faces")),
        }
    }

    /// For whatever needs the number itself.
    pub fn refusal() -> Fault {
        Fault::because(Cause::NotExact, "this needs each total of an endless roll in turn")
    }
}

impl Value {
    /// Itself, for code that goes by how a value is written, which an [`Unknown`] inside it would mislead.
    pub fn known(&self) -> Result<&Self> {
        if self.meta().contents.unknown { Err(Unknown::refusal()) } else { Ok(self) }
    }

    /// Whether it looks like a roll only because it is worked out from an [`Unknown`], so that each use gives the same.
    #[cold]
    pub fn is_fixed_by_unknown(&self) -> bool {
        fn fixed(value: &Value) -> bool {
            match value.kind() {
                Some(Kind::Unknown(_)) => true,
                Some(Kind::Map { op: Op::Native(native), args }) => {
                    matches!(native.name, "floor" | "ceil" | "round" | "abs" | "clamp" | "in") && args.iter().all(fixed)
                }
                Some(Kind::Map { args, .. }) => args.iter().all(fixed),
                Some(Kind::Total(inner)) => fixed(inner),
                _ => !value.has_dice(),
            }
        }
        let meta = self.meta();
        meta.contents.unknown && meta.size < 200 && (fixed(self) || self.starts_with_stand_in())
    }

    /// The rule has run with real outcomes already, and so has met any guard that they would.
    fn starts_with_stand_in(&self) -> bool {
        match self.kind() {
            Some(Kind::Unknown(unknown)) => unknown.stands_for().is_some(),
            Some(Kind::Map { args, .. }) => args.iter().any(Self::starts_with_stand_in),
            Some(Kind::Versus { a, b, .. } | Kind::Pairs { a, b, .. }) => {
                [a, b].into_iter().any(Self::starts_with_stand_in)
            }
            Some(
                Kind::Bind { source: inner, .. }
                | Kind::Total(inner)
                | Kind::Throw(inner)
                | Kind::Read { pool: inner, .. }
                | Kind::Pool(Pool::Kept { pool: inner, .. }),
            ) => inner.starts_with_stand_in(),
            _ => false,
        }
    }
}
