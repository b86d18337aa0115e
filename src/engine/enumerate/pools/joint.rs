//! The chances of several readings of several pools together, each time in the cheapest way that they allow.

use std::sync::Arc;

use super::plain_pool::PlainPool;
use super::readings::score;
use super::swept_readings::{Answers, swept};
use super::totals::is_additive;
use crate::diagnostic::{Cause, Result, Span};
use crate::engine::chances::Measure;
use crate::engine::enumerate::Enumerator;
use crate::model::{
    Context, Kind, Name, Op, Pick, Pool, Question, Reading, Record, Roll, Selection, Value, values::faces,
};
use crate::prob::Dist;

/// One of the pools that readings know by number.
#[derive(Clone)]
pub(in crate::engine::enumerate) struct Source {
    pub pool: Value,
    /// For one of several hands from a deck: the number of the first.
    pub deck: Option<u32>,
}

/// What each die of one pool adds to one reading, if it shows faces that pass every filter.
struct Term<'a> {
    reading: usize,
    pool: u32,
    times: i64,
    question: &'a Question,
    filters: Vec<&'a Value>,
}

impl<W: Measure> Enumerator<'_, W> {
    pub(in crate::engine::enumerate) fn joint(
        &mut self,
        sources: &[Source],
        readings: &[Reading],
    ) -> Result<Dist<Answers, W>> {
        let read = readings.iter().fold(0, |pools, reading| pools | reading.pools());
        let numbers: Vec<u32> = (0..sources.len() as u32).filter(|number| read >> number & 1 == 1).collect();
        let shared = |number: u32| {
            let deck = sources[number as usize].deck?;
            numbers.iter().any(|&other| other != number && sources[other as usize].deck == Some(deck)).then_some(deck)
        };
        let decks: Vec<_> = numbers.iter().map(|&number| shared(number)).collect();
        if readings.is_empty() {
            return Ok(Dist::certain(Answers::new()));
        } else if let [only] = readings
            && decks.iter().all(Option::is_none)
            && let Some(roll) = as_roll(only, sources)
        {
            match self.dist(&roll) {
                // Some throws may lack the die that is asked for.
                Err(fault) if fault.cause == Cause::Mistake && matches!(only, Reading::One(_, Question::Nth(_))) => {}
                dist => return dist?.map(|answer| Ok(Answers::from_elem(answer.clone(), 1))),
            }
        }
        let mut terms = Vec::new();
        if numbers.iter().all(|&number| is_additive(&sources[number as usize].pool))
            && readings.iter().enumerate().all(|(place, reading)| gather(reading, place, 1, &mut terms))
        {
            return self.sums(sources, &numbers, &terms, readings.len());
        }
        let pools: Vec<Value> = numbers.iter().map(|&number| sources[number as usize].pool.clone()).collect();
        let choices = pools.iter().map(|pool| self.plain_pools(pool)).collect::<Result<Vec<_>>>()?;
        let numbered = |pools: &[PlainPool<W>]| numbers.iter().copied().zip(pools.iter().cloned()).collect::<Vec<_>>();
        let sure = |choice: &crate::engine::enumerate::pools::plain_pool::Choices<W>| {
            (choice.outcomes.len() == 1 && choice.uncertainty.lost == 0.0 && choice.uncertainty.noise == 0.0)
                .then(|| choice.outcomes[0].clone())
        };
        if let Some(plain) = choices.iter().map(sure).collect::<Option<Vec<_>>>() {
            return swept(&numbered(&plain), &decks, readings, self.cx);
        }
        let lists = self.with_choices(&choices, &mut Vec::new(), &mut |this, plain| {
            swept(&numbered(plain), &decks, readings, this.cx)?.map(|answers| Ok(Value::list(answers.to_vec())))
        })?;
        lists.map(|answers| Ok(answers.parts().cloned().collect()))
    }

    /// Totals and counts together are the fields of one sum.
    fn sums(&mut self, sources: &[Source], numbers: &[u32], terms: &[Term], count: usize) -> Result<Dist<Answers, W>> {
        let names: Vec<_> = (0..count).map(|i| Name::new(&format!("{i:02}"))).collect();
        let mut parts = Vec::new();
        for &number in numbers {
            let scores = |face: &Value, cx: &mut Context| {
                let mut sums = vec![Value::Nothing; count];
                for term in terms.iter().filter(|term| term.pool == number) {
                    let (part, sum) = (term.part(face, cx)?, &mut sums[term.reading]);
                    *sum = if sum.is_nothing() { part } else { Op::Add.plain(sum, &part, cx)? };
                }
                let fields = names.iter().copied().zip(sums).filter(|(_, sum)| !sum.is_nothing());
                Ok(if count == 1 {
                    fields.map(|(_, sum)| sum).next().unwrap_or_default()
                } else {
                    Record::value(fields.collect())
                })
            };
            parts.push((Arc::new(self.additive(&sources[number as usize].pool, &scores)?), 1));
        }
        let sums = if let [(only, _)] = &parts[..] { only.clone() } else { Arc::new(self.sum(&parts)?) };
        sums.map(|sums| match sums {
            Value::Record(record) if count > 1 => {
                Ok(names.iter().map(|&name| record.get(name).cloned().unwrap_or(Value::Int(0))).collect())
            }
            other => Ok(Answers::from_elem(other.clone(), count)),
        })
    }
}

impl Term<'_> {
    fn part(&self, face: &Value, cx: &mut Context) -> Result<Value> {
        cx.budget.spend(20)?;
        for filter in self.filters.iter().rev() {
            if !faces::fits(face, filter, cx)? {
                return Ok(Record::zero_like(Some(face).filter(|_| *self.question == Question::Total)));
            }
        }
        let score = score(self.question, face, cx)?;
        if self.times == 1 { Ok(score) } else { Op::Multiply.plain(&Value::Int(self.times), &score, cx) }
    }
}

/// False unless each die adds its own part to the reading.
fn gather<'a>(reading: &'a Reading, place: usize, times: i64, terms: &mut Vec<Term<'a>>) -> bool {
    let (dice, question) = match reading {
        Reading::Sum(parts) => return parts.iter().all(|(times, part)| gather(part, place, *times, terms)),
        Reading::One(dice, question @ (Question::Total | Question::Count(_) | Question::Size)) => (dice, question),
        _ => return false,
    };
    let mut open = vec![(dice, Vec::new())];
    while let Some((dice, mut filters)) = open.pop() {
        match dice {
            Selection::Thrown(pool) => {
                terms.push(Term { reading: place, pool: *pool, times, question, filters: filters.clone() })
            }
            Selection::Join(_) => {}
            Selection::Picked(Pick::Showing(faces), _) => filters.push(faces),
            _ => return false,
        }
        open.extend(dice.parts().iter().map(|part| (part, filters.clone())));
    }
    true
}

/// The same question of unrolled dice, for which there may be a quicker way than a general sweep.
fn as_roll(reading: &Reading, sources: &[Source]) -> Option<Value> {
    fn pool(dice: &Selection, sources: &[Source]) -> Option<Value> {
        let whole = |part: &Selection| matches!(part, Selection::Thrown(_));
        let pool = match dice {
            Selection::Thrown(number) => return Some(sources[*number as usize].pool.clone()),
            Selection::Kept(of, keep) => Pool::Kept { pool: pool(of, sources)?, keep: *keep },
            Selection::Join(parts) if parts.iter().all(whole) && dice.pools().count_ones() as usize == parts.len() => {
                Pool::Join(parts.iter().map(|part| pool(part, sources)).collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(pool.value(Span::default()))
    }
    let kind = match reading {
        Reading::One(dice, Question::Total) => return pool(dice, sources),
        Reading::One(_, Question::Size | Question::Sets | Question::NthSet(_)) => return None,
        Reading::One(dice, question) => Kind::Read { pool: pool(dice, sources)?, question: question.clone() },
        Reading::Pairs([a, b], only) if a.pools() & b.pools() == 0 => {
            Kind::Pairs { a: pool(a, sources)?, b: pool(b, sources)?, only: *only }
        }
        _ => return None,
    };
    Some(Roll::value(kind, Span::default()))
}
