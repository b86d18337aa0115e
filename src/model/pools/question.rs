//! What can be asked of one pool's dice.

use std::sync::LazyLock;

use crate::diagnostic::{Fault, Result};
use crate::model::{Context, Fingerprint, Meta, Name, Op, Record, Tag, Value, values::faces};
use crate::sorting::Sorting;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    Total,
    Count(Value),
    /// How many dice there are.
    Size,
    LargestSet,
    LongestRun,
    /// From 1 for the highest, or from -1 for the lowest.
    Nth(i64),
    Dice,
    Sets,
    /// One of the sets, from 1 for the largest.
    NthSet(u32),
}

impl Question {
    pub(in crate::model) fn meta(&self) -> Meta {
        let start = Meta::new(Fingerprint::of(Tag::Question, std::mem::discriminant(self)));
        match self {
            Self::Count(faces) => start.with(faces),
            Self::Nth(place) => start.with(&Value::Int(*place)),
            Self::NthSet(place) => start.with(&Value::Int((*place).into())),
            Self::Total | Self::Size | Self::LargestSet | Self::LongestRun | Self::Dice | Self::Sets => start,
        }
    }

    /// The answer for these dice, highest first. `like` is any face that they could have shown.
    pub fn answer(&self, dice: &[Value], like: Option<&Value>, cx: &mut Context) -> Result<Value> {
        cx.budget.spend(5 + 3 * dice.len() as u64)?;
        match self {
            Self::Total => match dice {
                [] => Ok(Record::zero_like(like)),
                [first, rest @ ..] => rest.iter().try_fold(first.clone(), |sum, die| Op::Add.plain(&sum, die, cx)),
            },
            Self::Count(Value::Int(wanted)) if dice.iter().all(|die| matches!(die, Value::Int(_))) => {
                Ok(Value::count(dice.iter().filter(|die| matches!(die, Value::Int(face) if face == wanted)).count()))
            }
            Self::Count(wanted) => dice
                .iter()
                .try_fold(0, |count, die| Ok(count + i64::from(faces::fits(die, wanted, cx)?)))
                .map(Value::Int),
            Self::Size => Ok(Value::count(dice.len())),
            Self::LargestSet => {
                crate::model::values::ops::tell_apart(dice, cx)?;
                Ok(Value::count(dice.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0)))
            }
            Self::LongestRun => {
                let mut numbers = dice.iter().map(|die| die.whole("each face in a run")).collect::<Result<Vec<_>>>()?;
                numbers.dedup();
                Ok(Value::count(
                    numbers.chunk_by(|a, b| a.checked_sub(1) == Some(*b)).map(<[_]>::len).max().unwrap_or(0),
                ))
            }
            Self::Nth(place) => Ok(dice[Self::index(*place, dice.len(), "this pool", "dice")?].clone()),
            Self::Dice => Ok(Value::list(dice.to_vec())),
            Self::Sets => Ok(Value::list(sets(dice, cx)?)),
            Self::NthSet(place) => {
                let sets = sets(dice, cx)?;
                Ok(sets[Self::index((*place).into(), sets.len(), "this pool", "sets")?].clone())
            }
        }
    }

    /// Where the item at a place, as users count it, stands among `len` items.
    #[inline]
    pub fn index(place: i64, len: usize, whole: &str, parts: &str) -> Result<usize> {
        match place.unsigned_abs() {
            0 => Err(Fault::new("places count from 1, so there is no place 0")
                .help("the first is [1], and the last is [-1]")),
            far if far > len as u64 => {
                Err(Fault::new(format!("there is no place {place}: the number of {parts} in {whole} is {len}")))
            }
            far => Ok(if place > 0 { far as usize - 1 } else { len - far as usize }),
        }
    }

    /// The question that gives one item of this one's list.
    pub fn item(&self, place: i64) -> Option<Self> {
        match self {
            Self::Dice => Some(Self::Nth(place)),
            Self::Sets => u32::try_from(place).ok().filter(|&place| place > 0).map(Self::NthSet),
            _ => None,
        }
    }

    /// `{size, face}`
    pub fn set(size: usize, face: &Value) -> Value {
        static NAMES: LazyLock<[Name; 2]> = LazyLock::new(|| ["size", "face"].map(Name::new));
        Record::value(NAMES.iter().copied().zip([Value::count(size), face.clone()]).collect())
    }
}

fn sets(dice: &[Value], cx: &mut Context) -> Result<Vec<Value>> {
    crate::model::values::ops::tell_apart(dice, cx)?;
    let mut sets: Vec<_> = dice.chunk_by(|a, b| a == b).collect();
    cx.budget.spend(150 * sets.len() as u64)?;
    sets.order_by_key(|set| std::cmp::Reverse(set.len()));
    Ok(sets.iter().map(|set| Question::set(set.len(), &set[0])).collect())
}
