//! A roll of whole numbers as a dense row of weights: a polynomial, whose products are sums of rolls.
//!
//! n copies are fⁿ, by doubling, or by the binomial theorem for two outcomes. A random number of copies is g(f), by
//! Horner's rule. Invariant: the weights and what is lost make up the total. Cost: log n convolutions, n steps, and the
//! most copies × the outcomes, in that order.

use std::ops::Range;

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

/// A kind of weight, with its ways to add rolls up.
pub(crate) trait Summable: Weight {
    /// The sum of two independent rolls.
    fn convolve(a: &Poly<Self>, b: &Poly<Self>, budget: &mut Budget) -> Result<Poly<Self>>;
    /// Appends the product of two rows of coefficients, whose own are about `words` long.
    fn multiply_rows(a: &[Self], b: &[Self], words: usize, product: &mut Vec<Self>, budget: &mut Budget) -> Result<()>;
    /// As [`Rows::add_to`], for `sums` that are long enough.
    fn horner(terms: &Rows<Self>, by: &Poly<Self>, words: usize, sums: &mut [Self], budget: &mut Budget) -> Result<()>;
    /// The sum of many copies of each roll.
    fn sum_of_many(terms: &[(Poly<Self>, u64)], budget: &mut Budget) -> Result<Poly<Self>>;
    /// The weights of that sum being below, at and above `mark`, where that is cheaper than the sum itself.
    fn split_sum(terms: &[(Poly<Self>, u64)], mark: i64, budget: &mut Budget) -> Result<Option<[Self; 3]>>;
}

/// Rows of coefficients, each of which has a weight only at every `stride`th place.
pub(crate) struct Rows<W> {
    /// End to end.
    weights: Vec<W>,
    rows: Vec<Range<usize>>,
    pub stride: usize,
}

impl<W: Summable> Rows<W> {
    pub fn new(stride: usize) -> Self {
        Self { weights: Vec::new(), rows: Vec::new(), stride }
    }

    pub fn clear(&mut self) {
        self.weights.clear();
        self.rows.clear();
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = W>) {
        let start = self.weights.len();
        self.weights.extend(row);
        self.rows.push(start..self.weights.len());
    }

    /// Adds each row times the next power of `by`, which has no negative outcome, to `sums` from the place `start` on.
    /// `words` is about the size of the weights.
    pub fn add_to(
        &self,
        sums: &mut Vec<W>,
        start: usize,
        by: &Poly<W>,
        words: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        sums.resize(sums.len().max(start + self.len_by(by)), W::default());
        W::horner(self, by, words, &mut sums[start..], budget)
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &[W]> + ExactSizeIterator {
        self.rows.iter().map(|row| &self.weights[row.clone()])
    }

    /// From the first weight of a row to the last.
    pub(super) fn places(&self, row: &[W]) -> usize {
        (row.len() * self.stride).saturating_sub(self.stride - 1)
    }

    /// The places in the sum of each row times the next power of `by`.
    pub(super) fn len_by(&self, by: &Poly<W>) -> usize {
        let (degree, rows) = (by.low as usize + by.len() - 1, self.iter().enumerate());
        rows.filter(|(_, row)| !row.is_empty()).map(|(power, row)| power * degree + self.places(row)).max().unwrap_or(0)
    }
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
}

impl<W: Summable> Poly<W> {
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
    fn binomial(&self, count: u64, budget: &mut Budget) -> Result<Self> {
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
        let (mut ways, mut scale) = (vec![W::default(); most as usize + 1], W::one());
        for (count, ways) in ways.iter_mut().enumerate().rev() {
            if let Some(place) = count.checked_sub(counts.low as usize) {
                budget.multiply::<W>(1, scale.words(), counts.weights[place].words())?;
                *ways = scale.times(&counts.weights[place]);
            }
            if count > 0 {
                scale.scale(&self.total);
            }
        }
        let (mut terms, mut sum) = (Rows::new(1), Vec::new());
        ways.into_iter().for_each(|ways| terms.push((!ways.is_zero()).then_some(ways)));
        terms.add_to(&mut sum, 0, self, words, budget)?;
        let uncertainty = counts.uncertainty.and(self.uncertainty.times(most));
        Ok(Self { low: 0, weights: sum, total: scale.times(&counts.total), uncertainty })
    }
}

/// For each `k` up to `n`, `C(n, k) * hit^k * miss^(n - k)`.
pub(crate) fn binomial_row<W: Weight>(n: u64, hit: &W, miss: &W, budget: &mut Budget) -> Result<Vec<W>> {
    limits::outcomes(n as usize)?;
    let len = n as usize + 1;
    limits::weights::<W>(len, W::sum([hit, miss]).power_words(n))?;
    let mut row = Vec::with_capacity(len);
    binomial_terms(n, hit, miss, len, budget, &mut |term| row.push(term.clone()))?;
    Ok(row)
}

/// Hands the first `count` of those to `take`.
pub(super) fn binomial_terms<W: Weight>(
    n: u64,
    hit: &W,
    miss: &W,
    count: usize,
    budget: &mut Budget,
    take: &mut dyn FnMut(&W),
) -> Result<()> {
    let both = W::sum([hit, miss]);
    let each = 3 * W::cost(both.power_words(n), both.words());
    budget.plan::<W>(count as f64 * each as f64)?;
    let mut term = miss.power(n);
    take(&term);
    for k in 1..count as u64 {
        budget.spend_on::<W>(each)?;
        if !miss.is_zero() {
            term.scale(&hit.times(&W::of(n + 1 - k)));
            term = term.over(&miss.times(&W::of(k)));
        } else if k == n {
            term = hit.power(n);
        }
        take(&term);
    }
    Ok(())
}
