//! Single dice and single tests.
//!
//! With q for the chance of the faces that are thrown again, at most t times, such a face keeps qᵗ of its chance, and
//! any other gets 1 + q + … + qᵗ times its own. With no limit, that is 1 / (1 - q). A bucket's stages multiply.
//! Invariant: an inexact chance gives each side only what is sure, and the rest counts as lost. Cost: the faces + t.

use std::sync::Arc;

use dashu_int::ops::UnsignedAbs;

use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::chains::recursion::is_endless;
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Die, Op, Record, Stage, Value, values::faces};
use crate::number::{Amount, Method};
use crate::prob::{Dist, Poly, Uncertainty, Wide, limits};

impl<W: Measure> Enumerator<'_, W> {
    pub(in crate::engine::enumerate) fn die(&mut self, die: &Die) -> Result<Outcomes<W>> {
        match die {
            Die::Sides(sides) => {
                limits::outcomes(*sides as usize)?;
                self.cx.budget.spend(15 * *sides as u64)?;
                let (outcomes, weights) = (1..=*sides).map(|face| (Value::Int(face), W::one())).unzip();
                Ok(Dist { outcomes, weights, total: W::of(*sides as u64), uncertainty: Uncertainty::default() })
            }
            Die::Faces(faces, _) => {
                self.cx.budget.spend(100 * faces.len() as u64)?;
                let total = W::of_big(&faces.iter().map(|(_, weight)| weight).sum());
                let (outcomes, weights) = faces.iter().map(|(face, weight)| (face.clone(), W::of_big(weight))).unzip();
                let listed = Dist { outcomes, weights, total, uncertainty: Uncertainty::default() };
                if !listed.outcomes.iter().any(Value::has_dice) {
                    return Ok(Dist::collect(
                        listed.outcomes.into_iter().zip(listed.weights),
                        listed.total,
                        listed.uncertainty,
                    ));
                }
                let thrown = self.then(&listed, Self::dist)?;
                match Record::padding(thrown.outcomes.iter()) {
                    Some(names) => thrown.map(|face| Ok(Record::padded(face, &names))),
                    None => Ok(thrown),
                }
            }
        }
    }

    pub(in crate::engine::enumerate) fn chance(&mut self, chance: &Value) -> Result<Outcomes<W>> {
        let ([yes, no], total, uncertainty) = match chance.number("a chance")?.amount {
            Amount::Exact(exact) => {
                let (yes, total) = (exact.numer().unsigned_abs(), exact.denom().unsigned_abs());
                ([W::of_big(&yes), W::of_big(&(&total - &yes))], W::of_big(&total), Uncertainty::default())
            }
            Amount::Near(near) => {
                // What a bound leaves open counts as lost. A sample's error is noise about its value.
                let sampled = matches!(near.method, Method::Sample { .. });
                let ends = if sampled { [near.value; 2] } else { [near.sure.low, near.sure.high] };
                let [low, high] = ends.map(|end| end.clamp(0.0, 1.0));
                let noise = if sampled { near.noise() } else { 0.0 };
                let weight = |share: f64| {
                    W::of_wide(Wide::new(share, 1)).ok_or_else(|| {
                        Fault::because(Cause::NotExact, "this chance is inexact, so fractions cannot use it")
                            .help("let floats answer it: --method auto")
                    })
                };
                (
                    [weight(low)?, weight(1.0 - high)?],
                    W::one(),
                    Uncertainty { lost: high - low, noise, source: near.method },
                )
            }
        };
        Ok(truths(yes, no, total, uncertainty))
    }

    pub(in crate::engine::enumerate) fn rerolled(
        &mut self,
        die: &Value,
        again: &Value,
        times: Option<u64>,
    ) -> Result<Outcomes<W>> {
        let die = self.faces(die)?;
        let marks = self.marks(&die, again)?;
        self.reroll_marked(&die, &marks, times).map_err(|fault| match fault.cause {
            Cause::Mistake => fault.help(format!("leave some face out of {again}")),
            _ => fault,
        })
    }

    /// Which of a die's faces are among `wanted`.
    pub(in crate::engine::enumerate) fn marks(&mut self, die: &Outcomes<W>, wanted: &Value) -> Result<Vec<bool>> {
        self.cx.budget.spend(5 * die.len() as u64)?;
        die.outcomes.iter().map(|face| faces::fits(face, wanted, self.cx)).collect()
    }

    pub(in crate::engine::enumerate) fn reroll_marked(
        &mut self,
        die: &Outcomes<W>,
        marks: &[bool],
        times: Option<u64>,
    ) -> Result<Outcomes<W>> {
        let Some(times) = times else {
            return die
                .given(|i, _| !marks[i])
                .ok_or_else(|| Fault::new("every face of this die is re-rolled, so it would go on for ever"));
        };
        let words = die.total.power_words(times);
        self.cx.budget.plan::<W>((times as f64 * 3.0 + die.len() as f64) * W::cost(words, die.total.words()) as f64)?;
        let marked = W::sum(die.weights.iter().zip(marks).filter(|(_, marked)| **marked).map(|(weight, _)| weight));
        // The ways to come to the last throw, and the ways to come to any throw at all.
        let (mut last, mut any) = (W::one(), W::one());
        for _ in 0..times {
            self.cx.budget.multiply::<W>(3, any.words(), die.total.words())?;
            last.scale(&marked);
            any.scale(&die.total);
            any.add(&last);
        }
        let pairs = die
            .iter()
            .zip(marks)
            .map(|((face, weight), &marked)| (face.clone(), weight.times(if marked { &last } else { &any })));
        Ok(Dist::collect(pairs, die.total.power(times + 1), die.uncertainty.times(times + 1)))
    }

    pub(in crate::engine::enumerate) fn thrown(&mut self, test: &Value, span: Span) -> Result<Shared<W>> {
        let throw = |this: &mut Self, outcome: &Value| match outcome {
            Value::Target(target) => this.dist(&target.throw(span)),
            other => Ok(Arc::new(Dist::certain(other.clone()))),
        };
        if matches!(test, Value::Target(_)) {
            return throw(self, test);
        }
        let dist = self.dist(test)?;
        if dist.outcomes.iter().any(|outcome| matches!(outcome, Value::Target(_))) {
            self.then(&dist, throw).map(Arc::new)
        } else {
            Ok(dist)
        }
    }

    /// The weights of true and of false, and the roll that they are from. `what` names its role.
    pub fn test(&mut self, test: &Value, what: &str) -> Result<([W; 2], Shared<W>)> {
        let dist = self.dist(test)?;
        let mut weights: [W; 2] = Default::default();
        for (outcome, weight) in dist.iter() {
            weights[usize::from(!outcome.truth(what)?)].add(weight);
        }
        Ok((weights, dist))
    }

    pub(in crate::engine::enumerate) fn passes(&mut self, stages: &[Stage]) -> Result<Outcomes<W>> {
        let (mut through, mut stopped, mut total, mut uncertainty) =
            (W::one(), W::default(), W::one(), Uncertainty::default());
        for stage in stages {
            let (weights, dist) = self.test(&stage.test, "a bucket's stage")?;
            self.cx.budget.multiply::<W>(4, total.words(), dist.total.words())?;
            stopped.scale(&dist.total);
            stopped.add_product(&through, &weights[usize::from(!stage.save)]);
            through.scale(&weights[usize::from(stage.save)]);
            total.scale(&dist.total);
            uncertainty = uncertainty.and(dist.uncertainty);
        }
        truths(through, stopped, total, uncertainty).reduced(&mut self.cx.budget)
    }

    /// A roll of whole numbers from 0 up, none above `most`. `what` names its role.
    pub fn naturals(&mut self, roll: &Value, what: &str, most: usize) -> Result<Poly<W>> {
        let dist = match self.dist(roll) {
            // An endless roll has few outcomes once it is capped.
            Err(fault) if is_endless(&fault) && most < limits::MOST_OUTCOMES => {
                let capped = Op::Min.apply(roll.clone(), Value::count(most), Span::default(), self.cx)?;
                self.dist(&capped)
            }
            other => other,
        }?;
        let counts = dist
            .outcomes
            .iter()
            .map(|outcome| Ok(outcome.natural(what)?.min(most as u64) as i64))
            .collect::<Result<Vec<_>>>()?;
        let poly = Poly::gather(counts.iter().copied().zip(&dist.weights), dist.total.clone(), dist.uncertainty)?;
        self.cx.budget.spend((20 + dist.total.words() as u64) * poly.len() as u64)?;
        Ok(poly)
    }
}

pub(in crate::engine::enumerate) fn truths<W: Measure>(
    yes: W,
    no: W,
    total: W,
    uncertainty: Uncertainty,
) -> Outcomes<W> {
    Dist::collect([(Value::Truth(false), no), (Value::Truth(true), yes)], total, uncertainty)
}

pub(in crate::engine::enumerate) fn whole_numbers<W: Measure>(poly: Poly<W>) -> Outcomes<W> {
    let (total, uncertainty) = (poly.total.clone(), poly.uncertainty);
    let (outcomes, weights) = poly.into_pairs().map(|(outcome, weight)| (Value::Int(outcome), weight)).unzip();
    Dist { outcomes, weights, total, uncertainty }
}

pub(in crate::engine) fn sampled<W: Measure>(counts: &[(Value, u64)], seed: u64) -> Outcomes<W> {
    let samples = counts.iter().map(|(_, count)| count).sum();
    let uncertainty =
        Uncertainty { lost: 0.0, noise: 1.0 / (samples as f64).sqrt(), source: Method::Sample { samples, seed } };
    Dist::collect(counts.iter().map(|(outcome, count)| (outcome.clone(), W::of(*count))), W::of(samples), uncertainty)
}
