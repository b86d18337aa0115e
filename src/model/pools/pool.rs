//! Pools of dice not yet thrown.

use std::ops::Range;

use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{Context, Deck, Die, Hand, Kind, Meta, Pick, Roll, Tag, Value};

const MOST_DICE: u64 = 1_000_000_000;

#[derive(Debug, PartialEq)]
pub(crate) enum Pool {
    /// `count` independent rolls of anything. The count may be a roll.
    Dice {
        die: Value,
        count: Value,
    },
    /// Each die that shows `faces`, or else its top face, adds another: at most `times` in a row, if there is a limit.
    Exploding {
        die: Value,
        count: Value,
        faces: Option<Value>,
        times: Option<u64>,
    },
    /// Pools, thrown together.
    Join(Vec<Value>),
    Deal {
        cards: Deck,
        count: u32,
    },
    /// At most `up_to` of the dice that show `faces` are thrown again, each at most `times` times if there is a limit.
    /// `pool` is like dice, a join of them, or another of these.
    SomeRerolled {
        pool: Value,
        faces: Value,
        times: Option<u64>,
        up_to: u64,
        /// The places of its [`Self::like_dice`], in the order in which they are taken when they show the same face.
        order: Vec<usize>,
    },
    /// As [`Self::Exploding`], on the dice that a [`Self::SomeRerolled`] leaves. `times` is never 0.
    ThenExploded {
        pool: Value,
        faces: Option<Value>,
        times: Option<u64>,
    },
    Kept {
        pool: Value,
        keep: Keep,
    },
    /// Some dice of the first pool. The pick may look at a second.
    Picked {
        pick: Pick,
        pools: Vec<Value>,
    },
    /// Hands from one deck. It stands only in a [`Kind::Hands`], whose outcomes are then lists.
    Deals {
        cards: Deck,
        counts: Vec<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Keep {
    pub highest: bool,
    /// Whether those dice are dropped, and the others kept.
    pub drop: bool,
    pub count: u64,
}

impl Keep {
    /// What is left of some dice, by their places from the highest down.
    pub fn narrow(self, dice: Range<usize>) -> Range<usize> {
        let count = self.count.min(dice.len() as u64) as usize;
        match (self.highest, self.drop) {
            (true, false) => dice.start..dice.start + count,
            (true, true) => dice.start + count..dice.end,
            (false, false) => dice.end - count..dice.end,
            (false, true) => dice.start..dice.end - count,
        }
    }
}

/// Checks a number of dice.
#[inline]
pub(crate) fn dice_count(count: &Value) -> Result<u32> {
    match count.natural("a number of dice")? {
        count @ ..=MOST_DICE => Ok(count as u32),
        _ => Err(Fault::because(Cause::Limit, "this pool would pass the limit of 1,000,000,000 dice")
            .help("throw fewer dice")),
    }
}

impl Pool {
    #[inline]
    pub fn value(self, span: Span) -> Value {
        Roll::value(Kind::Pool(self), span)
    }

    /// `count of die`
    #[inline]
    pub fn of(count: Value, die: Value, span: Span) -> Result<Value> {
        let count = match count {
            Value::Roll(_) | Value::Target(_) => count.thrown(span),
            plain => Value::Int(dice_count(&plain)?.into()),
        };
        if matches!((&count, die.kind()), (Value::Int(1), Some(Kind::Die(Die::Sides(_))))) {
            return Ok(die);
        }
        Ok(Self::Dice { die: die.thrown(span), count }.value(span))
    }

    /// A pool, rolled or not, from what a pool function was given. A list has one die for each item.
    pub fn read(value: &Value, span: Span, cx: &mut Context) -> Result<Option<Value>> {
        let Value::List(list) = value else {
            return Ok((value.is_pool() || matches!(value, Value::Hand(_))).then(|| value.clone()));
        };
        cx.budget.spend(60 * list.items.len() as u64)?;
        let items =
            list.items.iter().map(|item| Ok(item.clone().totalled(cx)?.thrown(span))).collect::<Result<Vec<_>>>()?;
        if !items.iter().any(Value::has_dice) {
            return Ok(Some(Hand::whole(items, Value::Nothing)));
        }
        Self::of_each(items, span).map(Some)
    }

    /// One die for each item. Equal ones are gathered, which makes the sweep shorter.
    pub fn of_each(items: Vec<Value>, span: Span) -> Result<Value> {
        let mut counts = crate::prob::OrderedMap::<Value, i64>::default();
        items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
        let parts = counts.into_iter().map(|(die, count)| Self::of(Value::Int(count), die, span));
        Ok(Self::Join(parts.collect::<Result<_>>()?).value(span))
    }

    /// Each die with its count, in a pool of like dice, a join of them, or a limited re-roll of either.
    pub fn like_dice(pool: &Value) -> Vec<(Value, Value)> {
        let (mut parts, mut kinds) = (vec![pool], Vec::new());
        while let Some(part) = parts.pop() {
            match part.kind() {
                Some(Kind::Pool(Self::Join(inner))) => parts.extend(inner.iter().rev()),
                Some(Kind::Pool(Self::SomeRerolled { pool, .. })) => parts.push(pool),
                Some(Kind::Pool(Self::Dice { die, count })) => kinds.push((die.clone(), count.clone())),
                _ => kinds.push((part.clone(), Value::Int(1))),
            }
        }
        kinds
    }

    #[inline]
    pub(in crate::model) fn meta(&self) -> Meta {
        match self {
            Self::Dice { die, count } => Meta::of(Tag::Dice, ()).with(die).with(count),
            Self::Exploding { die, count, faces, times } => {
                Meta::of(Tag::Exploding, times).with(die).with(count).with_all(faces)
            }
            Self::Join(parts) => Meta::of(Tag::Join, ()).with_all(parts),
            Self::Deal { cards, count } => cards.meta(Meta::of(Tag::Deal, count)),
            Self::SomeRerolled { pool, faces, times, up_to, order: _ } => {
                Meta::of(Tag::SomeRerolled, (times, up_to)).with(pool).with(faces)
            }
            Self::ThenExploded { pool, faces, times } => Meta::of(Tag::ThenExploded, times).with(pool).with_all(faces),
            Self::Kept { pool, keep } => Meta::of(Tag::Kept, keep).with(pool),
            Self::Picked { pick, pools } => pick.meta().with_all(pools),
            Self::Deals { cards, counts } => cards
                .meta(Meta::of(Tag::Deals, ()))
                .with_ids(counts.iter().map(|count| Value::Int((*count).into()).id())),
        }
    }
}
