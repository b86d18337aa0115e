//! Fights between two sides, each a list of units in the order in which they take hits.

use std::sync::{Arc, LazyLock};

use crate::diagnostic::{Fault, Result, Span};
use crate::model::{Call, Closure, Context, Meta, Name, Native, Record, Tag, Takes, Unit, Value, Verdict};

/// In the order of [`Field::ALL`].
static NAMES: LazyLock<[Name; 5]> = LazyLock::new(|| ["result", "a", "b", "a_units", "b_units"].map(Name::new));

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fight {
    /// Neither is empty.
    pub sides: [Vec<Arc<Unit>>; 2],
    /// For each unit, the turn of the round in which it strikes. No turn is skipped.
    pub turns: [Vec<usize>; 2],
    /// Whether either side was written as a list.
    pub listed: bool,
    pub clash: Option<Clash>,
    pub rounds: Option<u64>,
    /// Whether the outcome is the number of rounds begun, in place of the result.
    pub counts_rounds: bool,
    /// The one field that is wanted, if the others would cost more to keep.
    pub only: Option<Field>,
}

/// A function from the models left on each side to the hits that each scores.
#[derive(Clone, Debug)]
pub(crate) struct Clash {
    pub rule: Arc<Closure>,
    pub span: Span,
}

impl PartialEq for Clash {
    fn eq(&self, other: &Self) -> bool {
        self.rule == other.rule
    }
}

/// A field of a fight's outcome. Sides count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Result,
    Total(usize),
    Units(usize),
}

impl Field {
    const ALL: [Self; 5] = [Self::Result, Self::Total(0), Self::Total(1), Self::Units(0), Self::Units(1)];
}

impl Fight {
    /// Whether it is one unit against another, each with its own attack.
    pub fn is_duel(&self) -> bool {
        self.clash.is_none() && self.sides.iter().all(|units| units.len() == 1)
    }

    /// For each turn of a round, whether each side has a unit that strikes in it.
    pub fn strikers(&self) -> Vec<[bool; 2]> {
        let turns = self.turns.iter().flatten().max().map_or(0, |last| last + 1);
        (0..turns).map(|turn| self.turns.each_ref().map(|side| side.contains(&turn))).collect()
    }

    /// The same fight for one field alone, where that spares remembering how many models each unit fled with.
    pub fn narrowed_to(&self, name: Name) -> Option<Self> {
        let flees_early = |units: &Vec<Arc<Unit>>| units.iter().rev().skip(1).any(|unit| unit.morale.is_some());
        let field = Field::ALL[NAMES.iter().position(|known| *known == name)?];
        self.sides.iter().any(flees_early).then(|| Self { only: Some(field), ..self.clone() })
    }

    /// `{result, a, b}`, with `a_units` and `b_units` for lists, from the models left in each unit.
    pub fn outcome(&self, result: Verdict, models: [&[usize]; 2]) -> Value {
        let value = |field: Field| match field {
            Field::Result => result.value(),
            Field::Total(side) => Value::count(models[side].iter().sum()),
            Field::Units(side) => Value::list(models[side].iter().copied().map(Value::count).collect()),
        };
        let fields = NAMES.iter().zip(Field::ALL).take(if self.listed { 5 } else { 3 });
        let wanted = fields.filter(|(_, field)| self.only.is_none_or(|only| only == *field));
        Record::value(wanted.map(|(name, field)| (*name, value(field))).collect())
    }

    /// For side `a`, if either is beaten.
    #[inline]
    pub fn verdict(beaten: [bool; 2]) -> Option<Verdict> {
        match beaten {
            [false, false] => None,
            [false, true] => Some(Verdict::Win),
            [true, true] => Some(Verdict::Draw),
            [true, false] => Some(Verdict::Loss),
        }
    }

    pub(in crate::model) fn meta(&self) -> Meta {
        let sizes = (self.sides[0].len(), self.sides[1].len());
        let details = (sizes, self.listed, self.clash.is_some(), self.rounds, self.counts_rounds, self.only);
        let start = self.clash.iter().fold(Meta::of(Tag::Fight, details), |meta, it| meta.with_meta(&it.rule.meta));
        let units = self.sides.iter().flatten().zip(self.turns.iter().flatten());
        units.fold(start, |meta, (unit, turn)| meta.with_meta(&unit.meta).with(&Value::count(*turn)))
    }
}

impl Clash {
    /// The roll of one round between these numbers of models. [`Self::hits`] reads its outcomes.
    pub fn roll(&self, models: [usize; 2], cx: &mut Context) -> Result<Value> {
        static THROWN: Native = Native::new("clash", &[Takes::Ending], |Call { args, span, .. }, cx| {
            args[0].clone().totalled(cx)?.map_parts(|hits| Ok(hits.clone().thrown(span)))
        });
        THROWN.on([self.rule.call(&models.map(Value::count), self.span, cx)?], self.span, cx)
    }

    /// The hits that each side scores. A field may be left out for none, as in a die's faces.
    pub fn hits(&self, outcome: &Value) -> Result<[usize; 2]> {
        let wrong = || {
            outcome
                .unfit("what `clash` gives", "a record of the hits that each side scores")
                .help("write, for example: clash: (ours, theirs) => {a: bucket ours 4+, b: bucket theirs 5+}")
        };
        let read = || {
            let Value::Record(record) = outcome else { return Err(wrong()) };
            let hits = [1, 2].map(|field| record.get(NAMES[field]));
            if hits.iter().flatten().count() < record.fields.len().min(2) {
                return Err(wrong());
            }
            let [a, b] = hits.map(|hits| hits.map_or(Ok(0), |hits| hits.natural("the number of hits")));
            Ok([a?, b?].map(|hits| hits.min(u32::MAX.into()) as usize))
        };
        read().map_err(|fault: Fault| fault.at(self.span))
    }
}
