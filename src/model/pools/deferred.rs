//! Readings of an open throw that have been written but not yet needed.
//!
//! `r[1] + r[3] + r[5]` need not branch on each die, and `dice(r)[2]` need not list the others. So the evaluator holds
//! such a value back, adds to it or narrows it, and asks only what is left. No built-in ever sees one.

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::model::{
    Context, Fingerprint, Hand, Known, Meta, Op, Origin, Part, Question, Reading, Selection, Tag, Value,
};

const LARGEST_FACTOR: u64 = 1 << 20;
const MOST_TERMS: usize = 1000;
/// Of a pool whose counts are graded.
const MOST_GRADED: u64 = 200;
/// The counts of fewer faces than these are as quickly asked one by one.
const FEWEST_GRADES: usize = 3;

#[derive(Debug, PartialEq)]
pub(crate) enum Deferred {
    Sum(ReadingSum),
    /// `dice(r)` or `sets(r)`
    List(Part, Question),
    Pairs(Arc<Known>, [Selection; 2]),
}

/// A whole number, plus whole multiples of readings that give whole numbers and cannot fail.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ReadingSum {
    known: Option<Arc<Known>>,
    constant: i64,
    terms: Vec<(i64, Reading)>,
    /// The size of the pool, if all that it reads is how many of those dice show one face.
    lone_count: Option<u64>,
    /// Whether it stands for false or true, and not 0 or 1.
    is_truth: bool,
}

impl Deferred {
    pub fn value(self) -> Value {
        Hand::Deferred(Box::new(self)).value()
    }

    pub(in crate::model) fn meta(&self) -> Meta {
        let (known, reading, constant) = match self {
            Self::Sum(sum) => (sum.known.as_ref(), Reading::Sum(sum.terms.clone()), sum.constant),
            Self::List(part, question) => (Some(&part.known), Reading::One(part.dice.clone(), question.clone()), 0),
            Self::Pairs(known, both) => (Some(known), Reading::Pairs(both.clone(), None), 0),
        };
        let of = if let Self::List(part, _) = self { part.meta() } else { known.map(|k| k.meta).unwrap_or_default() };
        let kind = Value::Truth(matches!(self, Self::Sum(sum) if sum.is_truth)).id();
        Meta::new(Fingerprint::small(Tag::Deferred, constant as u64).then(kind).then(reading.id())).with_meta(&of)
    }

    pub fn settle(&self, cx: &mut Context) -> Result<Value> {
        match self {
            Self::Sum(sum) => sum.settle(cx),
            Self::List(part, question) => part.ask(question.clone(), cx),
            Self::Pairs(known, both) => known.answer(Reading::Pairs(both.clone(), None), cx).cloned(),
        }
    }
}

impl ReadingSum {
    pub fn of_reading(known: &Arc<Known>, reading: Reading) -> Self {
        Self { known: Some(known.clone()), terms: vec![(1, reading)], ..Self::default() }
    }

    /// None unless the answer is sure to be a whole number.
    pub fn asking(part: &Part, question: Question) -> Option<Self> {
        let has = |place: i64| place != 0 && part.outline.size.is_some_and(|size| place.unsigned_abs() <= size);
        let sure = match &question {
            Question::Size if let Some(size) = part.outline.size => return Self::of(&Value::Int(size as i64)),
            Question::Size | Question::Count(_) => true,
            Question::Total => part.outline.small,
            Question::Nth(place) => part.outline.small && has(*place),
            _ => false,
        };
        let is_one_face = match (&question, &part.outline.faces) {
            (Question::Count(Value::Int(_)), _) => part.outline.small,
            (Question::Count(Value::Text(_)), Value::List(faces)) => {
                faces.items.iter().all(|face| matches!(face, Value::Text(_)))
            }
            _ => false,
        };
        let lone_count = part
            .outline
            .size
            .filter(|size| is_one_face && *size <= MOST_GRADED && matches!(part.dice, Selection::Thrown(_)));
        sure.then(|| Self { lone_count, ..Self::of_reading(&part.known, Reading::One(part.dice.clone(), question)) })
    }

    /// A value as arithmetic would take it, if that is such a sum.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Int(n) => Some(Self { constant: *n, ..Self::default() }),
            Value::Hand(hand) => match &**hand {
                Hand::Deferred(deferred) if let Deferred::Sum(sum) = &**deferred => Some(sum.clone()),
                Hand::Whole { dice, .. } if let [lone @ Value::Int(_)] = &dice[..] => Self::of(lone),
                _ => Self::asking(value.open_part()?, Question::Total),
            },
            _ => None,
        }
    }

    pub fn value(self) -> Value {
        if self.terms.is_empty() { Value::Int(self.constant) } else { Deferred::Sum(self).value() }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// This and `times` the other, unless that grows too large or they read different throws.
    pub fn plus(mut self, times: i64, other: Self) -> Option<Self> {
        let apart = self.known.as_ref().zip(other.known.as_ref()).is_some_and(|(a, b)| a.meta.id != b.meta.id);
        if apart || self.terms.len() + other.terms.len() > MOST_TERMS {
            return None;
        }
        (self.known, self.is_truth) = (self.known.or(other.known), false);
        self.lone_count = self.lone_count.or(other.lone_count).filter(|_| self.terms.len() + other.terms.len() == 1);
        self.constant = self.constant.checked_add(other.constant.checked_mul(times)?)?;
        for (factor, term) in other.terms {
            let factor = factor.checked_mul(times).filter(|factor| factor.unsigned_abs() <= LARGEST_FACTOR)?;
            self.terms.push((factor, term));
        }
        Some(self)
    }

    /// An operator on a number and what is made of one face's count, such as `count(r, 6) > 2`.
    pub fn graded(op: Op, a: &Value, b: &Value) -> Option<Self> {
        let (held, is_first, other) = match (a.deferred(), b.deferred(), a, b) {
            (Some(Deferred::Sum(sum)), _, _, Value::Int(other)) => (sum, true, *other),
            (_, Some(Deferred::Sum(sum)), Value::Int(other), _) => (sum, false, *other),
            _ => return None,
        };
        let (size, (times, term)) = (held.lone_count?, held.terms.first()?);
        let (dice, face, grades) = match term {
            Reading::One(dice, Question::Count(face)) => (dice, face, None),
            Reading::Graded(dice, face, grades) => (dice, face, Some(grades)),
            _ => return None,
        };
        let grade = |count: u64| {
            let own =
                held.constant.checked_add(times * grades.map_or(count as i64, |grades| grades[count as usize]))?;
            let (a, b) = if is_first { (own, other) } else { (other, own) };
            op.on_integers(a, b).filter(|grade| grade.unsigned_abs() <= LARGEST_FACTOR / 2)
        };
        let constant = grade(0)?;
        let grades = (0..=size).map(|count| Some(grade(count)? - constant)).collect::<Option<_>>()?;
        let terms = vec![(1, Reading::Graded(dice.clone(), face.clone(), grades))];
        Some(Self { constant, terms, is_truth: matches!(op, Op::Compare(_)), known: held.known.clone(), ..*held })
    }

    /// How many of these truths hold, if some are held back.
    pub fn counting(truths: &[Value]) -> Option<Self> {
        truths.iter().try_fold(Self::default(), |sum, truth| match (truth, truth.deferred()) {
            (Value::Truth(holds), _) => sum.plus(1, Self { constant: (*holds).into(), ..Self::default() }),
            (_, Some(Deferred::Sum(own))) if own.is_truth => sum.plus(1, own.clone()),
            _ => None,
        })
    }

    /// Terms that share no pool are asked apart, since each pool alone may have a quicker way than a sweep.
    fn settle(&self, cx: &mut Context) -> Result<Value> {
        let mut groups: Vec<u64> = Vec::new();
        for (_, term) in &self.terms {
            let pools = term.pools();
            let joined = groups.extract_if(.., |group| *group & pools != 0).fold(pools, |all, group| all | group);
            groups.push(joined);
        }
        let mut sum = Value::Int(self.constant);
        for (known, group) in self.known.iter().cycle().zip(groups) {
            let mut terms: Vec<_> = self.terms.iter().filter(|(_, term)| term.pools() & group != 0).cloned().collect();
            cx.budget.spend(60 * terms.len() as u64)?;
            let is_graded = |term: &(i64, Reading)| matches!(term.1, Reading::Graded(..));
            if terms.iter().filter(|term| is_graded(term)).count() < FEWEST_GRADES {
                for (times, term) in terms.extract_if(.., |term| is_graded(term)).collect::<Vec<_>>() {
                    let Reading::Graded(dice, face, grades) = term else { continue };
                    let count = known.answer(Reading::One(dice, Question::Count(face)), cx)?.whole("a count")?;
                    sum = Op::Add.plain(&sum, &Value::Int(times * grades[count as usize]), cx)?;
                }
            }
            if terms.is_empty() {
                continue;
            }
            let (times, reading) = if let [only] = &terms[..] { only.clone() } else { (1, Reading::Sum(terms)) };
            let part = Op::Multiply.plain(&Value::Int(times), known.answer(reading, cx)?, cx)?;
            sum = Op::Add.plain(&sum, &part, cx)?;
        }
        Ok(if self.is_truth { Value::Truth(sum != Value::Int(0)) } else { sum })
    }
}

impl Value {
    /// Itself, if it is a pool of an open throw.
    pub fn open_part(&self) -> Option<&Part> {
        let Self::Hand(hand) = self else { return None };
        hand.part().filter(|part| matches!(part.known.origin, Origin::Open { .. }))
    }

    pub fn deferred(&self) -> Option<&Deferred> {
        let Self::Hand(hand) = self else { return None };
        if let Hand::Deferred(deferred) = &**hand { Some(deferred) } else { None }
    }

    /// Whether it is, or is a list or record that holds, a pool or a deferred reading of an open throw.
    #[inline]
    pub fn is_open(&self) -> bool {
        match self {
            Self::Hand(_) => self.open_part().is_some() || self.deferred().is_some(),
            Self::List(_) | Self::Record(_) => self.meta().contents.unread & !Origin::ANY_SITE != 0,
            _ => false,
        }
    }

    fn holds_deferred(&self) -> bool {
        self.is_open() && (self.deferred().is_some() || self.parts().any(Self::holds_deferred))
    }

    /// With every deferred reading in it asked.
    pub fn settled(self, cx: &mut Context) -> Result<Self> {
        match self.deferred() {
            Some(deferred) => deferred.settle(cx),
            None if self.holds_deferred() => self.map_parts(|part| part.clone().settled(cx)),
            None => Ok(self),
        }
    }
}
