//! Answers from seeded throws. Each batch has its own stream, so the number of threads changes nothing.

mod best;
mod bucket;
mod bulk;
mod columns;
mod fight;
mod limited_rerolls;
mod log;
mod picks;
pub(super) mod play;
mod pools;
mod table;
mod thrower;
mod thrown_pool;
mod volleys;

use std::sync::Arc;

use super::chances::Chances;
use super::moments::PowerSums;
use super::outcome_errors::Moments;
use super::parallel::Workers;
use super::{enumerate, statistics};
use crate::answer::Throw;
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{Accuracy, Context, Kind, Roll, Thoroughness, Value};
use crate::number::Method;
use crate::prob::{Exact, OrderedMap, limits};
use crate::sorting::Sorting;
use thrower::Thrower;

const USUAL_THROWS: u64 = 1_000_000;
const FEWEST_THROWS: u64 = 100;
/// What a sample of no stated size may cost.
const SAMPLE_WORK: u64 = 1_500_000_000;
/// The stream of the throws that only measure the cost.
const TRIAL: u64 = u64::MAX;

/// What is kept of the throws.
trait Accumulator: Send + Sized {
    /// An empty one. `example` is an outcome that has come up.
    fn new(example: &Value) -> Self;
    fn enter(&mut self, outcome: Value) -> Result<()>;
    fn merge(&mut self, later: Self) -> Result<()>;
}

#[derive(Default)]
struct Counts {
    /// Of false and true, which are all that most questions count.
    truths: [u64; 2],
    others: OrderedMap<Value, u64>,
}

impl Counts {
    fn listed(self) -> Vec<(Value, u64)> {
        let truths = [false, true].map(Value::Truth).into_iter().zip(self.truths);
        truths.filter(|(_, count)| *count > 0).chain(self.others).collect()
    }
}

impl Accumulator for Counts {
    fn new(_: &Value) -> Self {
        Self::default()
    }

    #[inline]
    fn enter(&mut self, outcome: Value) -> Result<()> {
        match outcome {
            Value::Truth(truth) => self.truths[usize::from(truth)] += 1,
            _ => *self.others.entry(outcome).or_default() += 1,
        }
        Ok(())
    }

    fn merge(&mut self, later: Self) -> Result<()> {
        self.truths.iter_mut().zip(later.truths).for_each(|(count, more)| *count += more);
        later.others.into_iter().for_each(|(outcome, count)| *self.others.entry(outcome).or_default() += count);
        let size = self.others.keys().next().map_or(1, |outcome| outcome.meta().size as usize);
        limits::outcomes(self.others.len().max(self.others.len() * size / 8))
            .map_err(|fault| fault.help("ask for a chance or a mean, or for fewer throws"))
    }
}

impl Accumulator for PowerSums {
    fn new(example: &Value) -> Self {
        Self::about(example.to_number().map_or(0.0, |number| number.to_f64()))
    }

    #[inline]
    fn enter(&mut self, outcome: Value) -> Result<()> {
        let value = match outcome {
            Value::Int(n) => n as f64,
            other => {
                let number = other.to_number().ok_or_else(|| statistics::not_a_number(&other))?;
                self.errors.add(&number, 1.0);
                number.to_f64()
            }
        };
        self.add(value, 1.0);
        Ok(())
    }

    fn merge(&mut self, later: Self) -> Result<()> {
        Self::merge(self, &later);
        Ok(())
    }
}

struct Sample<L> {
    accumulator: L,
    throws: u64,
    /// Of the samples that the roll itself draws from.
    noise: f64,
}

impl<L> Sample<L> {
    fn noise(&self) -> f64 {
        self.noise + 1.0 / (self.throws as f64).sqrt()
    }
}

pub(super) fn counts(roll: &Value, cx: &mut Context) -> Result<Chances> {
    let sample = run::<Counts>(roll, cx.settings.samples, cx.settings.seed, cx)?;
    let noise = sample.noise();
    let mut dist = enumerate::sampled::<Exact>(&sample.accumulator.listed(), cx.settings.seed);
    dist.uncertainty.noise = noise;
    Chances::of(Arc::new(dist))
}

pub(super) fn moments(roll: &Value, cx: &mut Context) -> Result<Moments> {
    let sample = run::<PowerSums>(roll, cx.settings.samples, cx.settings.seed, cx)?;
    let method = Method::Sample { samples: sample.throws, seed: cx.settings.seed };
    sample.accumulator.estimate(sample.noise(), sample.noise() * sample.noise(), method, enumerate::size_of(roll, cx)?)
}

/// `sample(x, n)`
pub(crate) fn sampled_roll(roll: &Value, throws: u64, seed: u64, span: Span, cx: &mut Context) -> Result<Value> {
    let mut counts = run::<Counts>(roll, Some(throws), seed, cx)?.accumulator.listed();
    counts.order();
    cx.accuracy.include(Accuracy::new(Method::Sample { samples: throws, seed }, 0.0));
    Ok(Roll::value(Kind::Sampled { counts, seed, of: roll.clone() }, span))
}

/// The distinct outcomes of a few throws, with rolled pools left as they are.
pub(super) fn some_throws(roll: &Value, throws: usize, cx: &mut Context) -> Result<Vec<Value>> {
    let mut thrower = Thrower::new(cx, 0, TRIAL);
    let mut outcomes = (0..throws).map(|_| thrower.throw(roll)).collect::<Result<Vec<_>>>()?;
    outcomes.order();
    outcomes.dedup();
    Ok(outcomes)
}

/// One throw, with every die noted. `number` tells it from the others of the same seed.
pub(crate) fn throw(roll: &Value, seed: u64, number: u64, cx: &mut Context) -> Result<Throw> {
    let mut thrower = Thrower::new(cx, seed, number);
    thrower.log = Some(log::Log::default());
    let result = thrower.throw(roll)?.datum();
    cx.accuracy.include(thrower.cx.accuracy);
    let log = thrower.log.take().unwrap_or_default();
    Ok(Throw { dice_groups: log.dice_groups, unlisted: log.unlisted, story: log.story, result, seed })
}

fn run<L: Accumulator>(roll: &Value, wanted: Option<u64>, seed: u64, cx: &mut Context) -> Result<Sample<L>> {
    let mut first = Thrower::new(cx, seed, TRIAL);
    let example = first.throw(roll)?;
    let (throws, cost) = match wanted {
        Some(throws) if throws <= 64 => (throws.max(1), 0),
        _ => {
            let cost = first.cost_of(roll)?;
            (affordable(wanted, cost, cx)?, cost)
        }
    };
    let size = (throws / 64).clamp(16, 16_384);
    let batches = throws.div_ceil(size);
    // A few hundred whole games are worth threads too.
    let workers =
        if throws > 2000 || throws.saturating_mul(cost) > 30_000_000 { Workers::of(cx) } else { Workers::ONE };
    let mut throwers = vec![first];
    throwers.extend((1..workers.count).map(|_| Thrower::new(cx, seed, TRIAL)));

    let mut accumulator = L::new(&example);
    // Each thrower takes a few batches between merges, so that threads seldom wait for each other.
    let turn = if batches > 8 * throwers.len() as u64 { 4 } else { 1 };
    for start in (0..batches).step_by(throwers.len() * turn) {
        let work = |(i, thrower): (usize, &mut Thrower)| {
            let mine = (start + (i * turn) as u64..batches).take(turn);
            let batch = |batch: u64| {
                thrower.start_stream(seed, batch);
                thrower.cx.budget.set_done(start as f64 / batches as f64);
                let mut part = L::new(&example);
                throw_many(roll, size.min(throws - batch * size), thrower, &mut part).map(|()| part)
            };
            mine.map(batch).collect::<Result<Vec<L>>>()
        };
        for part in workers.map(throwers.iter_mut().enumerate(), work) {
            part?.into_iter().try_for_each(|part| accumulator.merge(part))?;
        }
    }
    throwers.iter().for_each(|thrower| cx.accuracy.include(thrower.cx.accuracy));
    Ok(Sample { accumulator, throws, noise: throwers.iter().map(|thrower| thrower.noise).fold(0.0, f64::max) })
}

fn throw_many(roll: &Value, mut throws: u64, thrower: &mut Thrower, kept: &mut impl Accumulator) -> Result<()> {
    const ROWS: u64 = columns::ROWS as u64;
    if throws >= ROWS
        && let Some(mut bulk) = thrower.bulk(roll)?
    {
        while throws >= ROWS
            && let Some(mut outcomes) = thrower.throw_in_bulk(&mut bulk)?
        {
            outcomes.try_for_each(|outcome| kept.enter(outcome))?;
            throws -= ROWS;
        }
    }
    (0..throws).try_for_each(|_| kept.enter(thrower.throw(roll)?))
}

/// How many throws to make, when each costs `cost`.
fn affordable(wanted: Option<u64>, cost: u64, cx: &Context) -> Result<u64> {
    if let Some(throws) = wanted {
        let fits = cx.budget.plan_work(throws.saturating_mul(cost) / 2);
        return fits
            .map(|()| throws)
            .map_err(|fault| fault.help("ask for fewer throws, or raise the work budget: --effort 10"));
    }
    let (most, work) = if cx.thoroughness == Thoroughness::Utmost {
        (20 * USUAL_THROWS, 2 * SAMPLE_WORK)
    } else {
        (USUAL_THROWS, SAMPLE_WORK)
    };
    let throws = cx.budget.scaled(most).min(cx.budget.scaled(work) / cost.max(1));
    if throws < FEWEST_THROWS {
        return Err(Fault::because(Cause::TooMuchWork, "even 100 throws of this need more work than the limit allows")
            .help("ask a smaller question, or raise the work budget: --effort 10"));
    }
    let unit = 10u64.pow(throws.ilog10());
    Ok(throws / unit * unit)
}
