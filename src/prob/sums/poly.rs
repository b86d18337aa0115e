//! A roll of whole numbers as a dense row of weights: a polynomial, whose products are sums of rolls.
//!
//! n copies are fⁿ, by doubling, or by the binomial theorem for two outcomes. A random number of copies is g(f), by
//! Horner's rule. Invariant: the weights and what is lost make up the total. Cost: log n convolutions, n steps, and the
//! most copies × the outcomes, in that order.

use crate::diagnostic::Result;
use crate::prob::{Budget, Uncertainty, Weight, limits, weights::dist};

/// `weights[i]` belongs to the outcome `low + i`.
#[derive(Clone, Debug)]
pub(crate) struct Poly<W> {
    pub low: i64,
    pub weights: Vec<W>,
    pub total: W,
    pub uncertainty: Uncertainty,
}

impl<W: Weight> Poly<W> {
    pub fn certain(outcome: i64) -> Self {
        Self { low: outcome, weights: vec![W::one()], total: W::one(), uncertainty: Uncertainty::default() }
    }

    /// From outcomes in any order, which the caller knows to lie close together.
    pub fn gather<'a>(
        pairs: impl Iterator<Item = (i64, &'a W)> + Clone,
        total: W,
        uncertainty: Uncertainty,
    ) -> Result<Self> {
        let low = pairs.clone().map(|(outcome, _)| outcome).min().unwrap_or(0);
        let len =
            pairs.clone().map(|(outcome, _)| (outcome.abs_diff(low) as usize).saturating_add(1)).max().unwrap_or(1);
        limits::outcomes(len)?;
        let mut weights = vec![W::default(); len];
        pairs.for_each(|(outcome, weight)| weights[(outcome - low) as usize].add(weight));
        Ok(Self { low, weights, total, uncertainty })
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// The outcomes that can happen.
    pub fn into_pairs(self) -> impl Iterator<Item = (i64, W)> {
        (self.low..).zip(self.weights).filter(|(_, weight)| !weight.is_zero())
    }

    pub fn reduced(mut self, budget: &mut Budget) -> Result<Self> {
        dist::reduce(&mut self.weights, &mut self.total, budget)?;
        Ok(self)
    }

    /// The sum of `count` copies, by doubling.
    pub fn by_squaring(&self, count: u64, budget: &mut Budget) -> Result<Self> {
        if self.len() == 2 && count < limits::MOST_OUTCOMES as u64 {
            return self.binomial(count, budget);
        }
        let mut sum = Self::certain(0);
        for bit in (0..u64::BITS - count.leading_zeros()).rev() {
            sum = W::convolve(&sum, &sum, budget)?;
            if count >> bit & 1 == 1 {
                sum = W::convolve(&sum, self, budget)?;
            }
        }
        Ok(sum)
    }

    /// The sum of `count` copies of a roll with two neighbouring outcomes.
    pub fn binomial(&self, count: u64, budget: &mut Budget) -> Result<Self> {
        let weights = binomial_row(count, &self.weights[1], &self.weights[0], budget)?;
        Ok(Self {
            low: self.low * count as i64,
            weights,
            total: self.total.power(count),
            uncertainty: self.uncertainty.times(count),
        })
    }

    /// The sum of a random number of copies, by Horner's rule. Neither roll may be negative.
    pub fn repeated(&self, counts: &Self, budget: &mut Budget) -> Result<Self> {
        let most = counts.low as u64 + counts.len() as u64 - 1;
        let len = (most as usize).saturating_mul(self.low as usize + self.len() - 1).saturating_add(1);
        let words = self.total.power_words(most) + counts.total.words();
        limits::outcomes(len)?;
        limits::weights::<W>(len, words)?;
        budget.plan::<W>(most as f64 * len as f64 / 2.0 * self.len().min(3) as f64 * W::cost(words / 2, 1) as f64)?;
        let (mut terms, mut scale) = (vec![Vec::new(); most as usize + 1], W::one());
        for (count, term) in terms.iter_mut().enumerate().rev() {
            if let Some(place) = count.checked_sub(counts.low as usize) {
                budget.multiply::<W>(1, scale.words(), counts.weights[place].words())?;
                term.push(scale.times(&counts.weights[place]));
            }
            if count > 0 {
                scale.scale(&self.total);
            }
        }
        let sum = W::horner(terms.into(), self, words, budget)?;
        let uncertainty = counts.uncertainty.and(self.uncertainty.times(most));
        Ok(Self { low: 0, weights: sum, total: scale.times(&counts.total), uncertainty })
    }
}

/// For each `k` up to `n`, `C(n, k) * hit^k * miss^(n - k)`.
pub(crate) fn binomial_row<W: Weight>(n: u64, hit: &W, miss: &W, budget: &mut Budget) -> Result<Vec<W>> {
    limits::outcomes(n as usize)?;
    let len = n as usize + 1;
    let both = W::sum([hit, miss]);
    let words = both.power_words(n);
    limits::weights::<W>(len, words)?;
    let each = 3 * W::cost(words, both.words());
    budget.plan::<W>(len as f64 * each as f64)?;
    if miss.is_zero() {
        return Ok(std::iter::repeat_n(W::default(), len - 1).chain([hit.power(n)]).collect());
    }
    let mut row = Vec::with_capacity(len);
    row.push(miss.power(n));
    for k in 0..n {
        budget.spend_on::<W>(each)?;
        let next = row[k as usize].times(&hit.times(&W::of(n - k)));
        row.push(next.over(&miss.times(&W::of(k + 1))));
    }
    Ok(row)
}
