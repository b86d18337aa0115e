//! Operations on independent rolls.
//!
//! ```text
//! P(a > b) = Σ P(a = x) P(b < x)
//! P(max = x) = P(a = x) P(b < x) + P(b = x) P(a ≤ x)
//! ```
//!
//! Both go by running sums. Any other operation visits every combination of outcomes. Invariant: no weight is found by
//! subtraction, so tiny tails keep their precision. Cost: the sum of the numbers of outcomes for the first two, and
//! their product for the rest.

use std::cmp::Ordering;
use std::sync::Arc;

use smallvec::SmallVec;

use super::dice::truths;
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Context, Op, Value, Verdict, values::ops};
use crate::number::fraction;
use crate::prob::{Dist, Tally, Uncertainty, limits};
use crate::sorting::Sorting;
use crate::syntax::ast::{Comparison, Ties};

impl<W: Measure> Enumerator<'_, W> {
    pub(in crate::engine::enumerate) fn map(
        &mut self,
        whole: &Value,
        op: Op,
        args: &[Value],
        span: Span,
    ) -> Result<Outcomes<W>> {
        if matches!(op, Op::Add | Op::Subtract)
            && let Some(sum) = self.linear(whole)?
        {
            return Ok(sum);
        }
        if let (Op::Field(name), [sum]) = (op, args)
            && let Some(field) = self.field_of_sum(sum, name)?
        {
            return Ok(field);
        }
        if let (Op::Compare(comparison), [a, b]) = (op, args)
            && let Some((weights, uncertainty)) = self.opposed_sums(a, b)?
        {
            return Ok(compared(comparison, &weights, W::sum(&weights), uncertainty));
        }
        let dists = args.iter().map(|arg| self.dist(arg)).collect::<Result<SmallVec<[_; 2]>>>()?;
        match (op, &dists[..]) {
            (Op::Add, [a, b]) => self.sum(&[(a.clone(), 1), (b.clone(), 1)]),
            (Op::Compare(comparison), [a, b]) if ordered(a) && ordered(b) => Ok(compared(
                comparison,
                &self.opposed(a, b)?,
                a.total.times(&b.total),
                a.uncertainty.and(b.uncertainty),
            )),
            (Op::Max | Op::Min, [a, b]) if ordered(a) && ordered(b) => self.extreme(a, b, matches!(op, Op::Max)),
            _ => self.product(&dists, |outcomes, cx| op.run(outcomes, span, cx)),
        }
    }

    /// A list or record with its dice thrown.
    pub(in crate::engine::enumerate) fn thrown_parts(&mut self, holder: &Value) -> Result<Outcomes<W>> {
        self.cx.check_stack()?;
        let dists = holder.parts().map(|part| self.dist(part)).collect::<Result<Vec<_>>>()?;
        self.product(&dists, |parts, cx| {
            cx.budget.spend(100 * parts.len() as u64)?;
            let mut parts = parts.iter();
            let thrown = holder.map_parts(|_| Ok(parts.next().cloned().unwrap_or_default()))?;
            thrown.within_limits().map(|()| thrown)
        })
    }

    /// Every combination of outcomes, one by one.
    pub(in crate::engine::enumerate) fn product(
        &mut self,
        dists: &[Shared<W>],
        mut combine: impl FnMut(&[Value], &mut Context) -> Result<Value>,
    ) -> Result<Outcomes<W>> {
        let count = dists.iter().fold(1u64, |count, dist| count.saturating_mul(dist.len() as u64));
        let words: usize = dists.iter().map(|dist| dist.total.words()).sum();
        let last_words = dists.last().map_or(1, |dist| dist.total.words());
        let each = W::cost(words - last_words.min(words), last_words);
        self.cx.budget.plan_work(count.saturating_mul(60))?;
        self.cx.budget.plan::<W>(count as f64 * each as f64)?;
        let total = dists.iter().fold(W::one(), |total, dist| total.times(&dist.total));
        let uncertainty =
            dists.iter().fold(Uncertainty::default(), |uncertainty, dist| uncertainty.and(dist.uncertainty));

        let mut tally = Tally::<_, W>::default();
        let mut places = vec![0; dists.len()];
        let mut outcomes = vec![Value::Nothing; dists.len()];
        // `ways[i]` is the weight of the outcomes before the `i`th.
        let mut ways = vec![W::one(); dists.len()];
        let (mut changed, mut rolls) = (0, false);
        for _ in 0..count {
            for i in changed..dists.len() {
                outcomes[i] = dists[i].outcomes[places[i]].clone();
                if i + 1 < dists.len() {
                    ways[i + 1] = ways[i].times(&dists[i].weights[places[i]]);
                }
            }
            self.cx.budget.spend(35 + tally.len() as u64 / 8192)?;
            self.cx.budget.spend_on::<W>(each)?;
            let result = combine(&outcomes, self.cx).map_err(|fault| when_thrown(fault, dists, &outcomes))?;
            rolls |= result.has_dice();
            let last = dists.len() - 1;
            tally.slot(result)?.add_product(&dists[last].weights[places[last]], &ways[last]);
            limits::weights::<W>(tally.len(), words)?;
            changed = (0..dists.len()).rfind(|&i| places[i] + 1 < dists[i].len()).unwrap_or(0);
            places[changed] += 1;
            places[changed + 1..].fill(0);
        }
        self.cx.budget.spend(150 * tally.len() as u64)?;
        let results = tally.finish(total, uncertainty);
        if rolls { self.then(&results, Self::dist) } else { Ok(results) }
    }

    /// The weights of `a` being higher, equal and lower, through running sums and never pair by pair.
    fn opposed(&mut self, a: &Outcomes<W>, b: &Outcomes<W>) -> Result<[W; 3]> {
        if a.len() > b.len() {
            let [higher, equal, lower] = self.opposed(b, a)?;
            return Ok([lower, equal, higher]);
        }
        self.cx.budget.plan::<W>(3.0 * a.len() as f64 * W::cost(a.total.words(), b.total.words()) as f64)?;
        let mut result: [W; 3] = Default::default();
        let mut ends = Vec::with_capacity(a.len());
        let (mut passed, mut j) = (W::default(), 0);
        for (outcome, weight) in a.iter() {
            let before = j;
            while j < b.len() && by_value(&b.outcomes[j], outcome).is_lt() {
                passed.add(&b.weights[j]);
                j += 1;
            }
            let end = j + b.outcomes[j..].iter().take_while(|other| by_value(other, outcome).is_eq()).count();
            self.cx.budget.spend_on::<W>((j - before) as u64 * (5 + b.total.words() as u64))?;
            self.cx.budget.multiply::<W>(3, a.total.words(), b.total.words())?;
            result[0].add_product(&passed, weight);
            result[1].add_product(&W::sum(&b.weights[j..end]), weight);
            ends.push(end);
        }
        // From the other end as well, since subtracting would cost floats their precision in the tails.
        self.cx.budget.spend(b.len() as u64 * (5 + 2 * b.total.words() as u64))?;
        let (mut passed, mut j) = (W::default(), b.len());
        for (end, weight) in ends.into_iter().zip(&a.weights).rev() {
            b.weights[end..j].iter().rev().for_each(|other| passed.add(other));
            j = end;
            result[2].add_product(&passed, weight);
        }
        Ok(result)
    }

    fn extreme(&mut self, a: &Outcomes<W>, b: &Outcomes<W>, highest: bool) -> Result<Outcomes<W>> {
        let mut faces: Vec<(&Value, &W, usize)> = [a, b]
            .iter()
            .enumerate()
            .flat_map(|(side, dist)| dist.iter().map(move |(outcome, weight)| (outcome, weight, side)))
            .collect();
        self.cx.budget.plan::<W>(faces.len() as f64 * W::cost(a.total.words(), b.total.words()) as f64)?;
        limits::weights::<W>(faces.len(), a.total.words() + b.total.words())?;
        faces.order_by(|x, y| if highest { x.0.cmp(y.0) } else { y.0.cmp(x.0) });
        let mut passed: [W; 2] = Default::default();
        let mut pairs = Vec::with_capacity(faces.len());
        for (outcome, weight, side) in faces {
            self.cx.budget.spend(60)?;
            self.cx.budget.multiply::<W>(1, a.total.words(), b.total.words())?;
            let outcome = if let Value::Truth(truth) = outcome { Value::Int((*truth).into()) } else { outcome.clone() };
            pairs.push((outcome, weight.times(&passed[1 - side])));
            passed[side].add(weight);
        }
        Ok(Dist::collect(pairs, a.total.times(&b.total), a.uncertainty.and(b.uncertainty)))
    }

    /// Win, draw and loss, before any rule for ties.
    fn verdicts(&mut self, a: &Value, b: &Value) -> Result<Outcomes<W>> {
        let verdicts = Verdict::ALL.map(Verdict::value).into_iter();
        if let Some((weights, uncertainty)) = self.opposed_sums(a, b)? {
            let total = W::sum(&weights);
            return Ok(Dist::collect(verdicts.zip(weights), total, uncertainty));
        }
        let (a, b) = (self.dist(a)?, self.dist(b)?);
        if ordered(&a) && ordered(&b) {
            Ok(Dist::collect(
                verdicts.zip(self.opposed(&a, &b)?),
                a.total.times(&b.total),
                a.uncertainty.and(b.uncertainty),
            ))
        } else {
            self.product(&[a, b], |sides, _| ops::opposed(&sides[0], &sides[1]).map(Verdict::value))
        }
    }

    pub(in crate::engine::enumerate) fn versus(&mut self, a: &Value, b: &Value, ties: Ties) -> Result<Outcomes<W>> {
        let results = self.verdicts(a, b)?;
        self.break_ties(results, ties)
    }

    pub(in crate::engine::enumerate) fn break_ties(&mut self, results: Outcomes<W>, ties: Ties) -> Result<Outcomes<W>> {
        let is_draw = |result: &Value| Verdict::of(result) == Some(Verdict::Draw);
        let instead =
            |verdict: Verdict| results.map(|result| Ok(if is_draw(result) { verdict.value() } else { result.clone() }));
        match ties {
            Ties::Draw => Ok(results),
            Ties::Win => instead(Verdict::Win),
            Ties::Lose => instead(Verdict::Loss),
            Ties::Split => {
                let halves = [instead(Verdict::Win)?, instead(Verdict::Loss)?];
                Dist::mixture(
                    &[(&halves[0], W::one()), (&halves[1], W::one())],
                    &W::of(2),
                    Uncertainty::default(),
                    &mut self.cx.budget,
                )
            }
            Ties::Reroll => results.given(|_, result| !is_draw(result)).ok_or_else(|| {
                Fault::new("these two always tie, so `ties reroll` would go on for ever")
                    .help("use `ties win`, `ties lose` or `ties split`")
            }),
        }
    }

    pub(in crate::engine::enumerate) fn add_pairwise(&mut self, a: Shared<W>, b: Shared<W>) -> Result<Shared<W>> {
        self.product(&[a, b], |terms, cx| Op::Add.plain(&terms[0], &terms[1], cx)).map(Arc::new)
    }
}

/// From the weights of the left side being higher, equal and lower.
pub(in crate::engine::enumerate) fn compared<W: Measure>(
    comparison: Comparison,
    weights: &[W; 3],
    total: W,
    uncertainty: Uncertainty,
) -> Outcomes<W> {
    let mut sides: [W; 2] = Default::default();
    let orders = [Ordering::Greater, Ordering::Equal, Ordering::Less];
    orders.iter().zip(weights).for_each(|(order, weight)| sides[usize::from(comparison.holds(*order))].add(weight));
    let [no, yes] = sides;
    truths(yes, no, total, uncertainty)
}

/// Whether its outcomes are all exact numbers, which are then in rising order.
fn ordered<W>(dist: &Outcomes<W>) -> bool {
    dist.outcomes.iter().all(|outcome| match outcome {
        Value::Number(number) => number.exact().is_some(),
        other => other.is_numeric(),
    })
}

#[inline]
fn by_value(a: &Value, b: &Value) -> Ordering {
    match (a.to_i64(), b.to_i64()) {
        (Some(a), Some(b)) => a.cmp(&b),
        _ => a.to_number().zip(b.to_number()).map_or(Ordering::Equal, |(a, b)| fraction::compare(&a.best(), &b.best())),
    }
}

#[cold]
fn when_thrown<W: Measure>(fault: Fault, dists: &[Shared<W>], outcomes: &[Value]) -> Fault {
    let thrown: Vec<_> = outcomes
        .iter()
        .zip(dists)
        .filter(|(_, dist)| dist.len() > 1)
        .map(|(outcome, _)| outcome.to_string())
        .take(4)
        .collect();
    if fault.cause != Cause::Mistake || thrown.is_empty() || fault.label.is_some() {
        return fault;
    }
    fault.label(format!("when the dice give {}", thrown.join(" and ")))
}
