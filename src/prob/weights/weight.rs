//! What the enumerator counts with: whole numbers for exact answers, or [`Wide`] floats.

use std::cmp::Ordering;
use std::fmt::Debug;

use dashu_int::UBig;

use super::wide::Wide;

/// A number of ways. Floats are never subtracted, which is why they keep their precision in the far tails.
pub(crate) trait Weight: Clone + Debug + Default + Send + Sync + 'static {
    const EXACT: bool;

    fn of(n: u64) -> Self;
    fn of_big(n: &UBig) -> Self;
    /// None for exact weights, which cannot hold an inexact number.
    fn of_wide(x: Wide) -> Option<Self>;
    fn is_zero(&self) -> bool;
    /// Whether the two are known to be equal.
    fn same(&self, other: &Self) -> bool;
    /// Without regard to rounding errors.
    fn compare(&self, other: &Self) -> Ordering;
    fn add(&mut self, other: &Self);
    /// None for floats. `less` must not be larger.
    fn minus(&self, _less: &Self) -> Option<Self> {
        None
    }
    fn times(&self, other: &Self) -> Self;
    fn scale(&mut self, factor: &Self);
    fn add_product(&mut self, a: &Self, b: &Self);
    /// Adds each of `row`, times `factor`, to the sum beside it.
    #[inline]
    fn add_multiples(sums: &mut [Self], row: &[Self], factor: &Self) {
        let pairs = sums.iter_mut().zip(row).filter(|(_, weight)| !weight.is_zero());
        pairs.for_each(|(sum, weight)| sum.add_product(weight, factor));
    }
    /// For exact weights, the division must leave nothing over.
    fn over(self, divisor: &Self) -> Self;
    /// What both can be divided by. Any float will do, and the first keeps the numbers near 1.
    fn common_factor(&self, other: &Self) -> Self;
    /// What can be divided by both.
    fn common_multiple(&self, other: &Self) -> Self;
    fn share(&self, total: &Self) -> f64;
    /// Size in bits, as far as it affects cost.
    fn bits(&self) -> usize;
    /// Work units for one [`Self::add_product`] on these sizes in words.
    fn cost(a: usize, b: usize) -> u64;
    /// Takes off the rounding error, for a caller that can bound it better than step by step.
    fn take_error(&mut self) -> u64 {
        0
    }
    fn add_error(&mut self, _roundings: u64) {}

    /// Makes it zero, keeping any memory that it has.
    fn clear(&mut self) {
        *self = Self::default();
    }

    fn one() -> Self {
        Self::of(1)
    }

    fn words(&self) -> usize {
        self.bits().div_ceil(64)
    }

    fn power(&self, exponent: u64) -> Self {
        let mut result = Self::one();
        for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
            result = result.times(&result);
            if exponent >> bit & 1 == 1 {
                result.scale(self);
            }
        }
        result
    }

    fn sum<'a>(weights: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        weights.into_iter().for_each(|weight| sum.add(weight));
        sum
    }

    /// The sum of each coefficient times its power of this, from the highest power down to none.
    fn polynomial<'a>(&self, coefficients: impl IntoIterator<Item = &'a Self>) -> Self {
        coefficients.into_iter().fold(Self::default(), |higher, coefficient| {
            let mut sum = coefficient.clone();
            sum.add_product(&higher, self);
            sum
        })
    }

    /// Words in `self.power(exponent)`, without working it out.
    fn power_words(&self, exponent: u64) -> usize {
        (self.bits().saturating_sub(1).saturating_mul(exponent as usize) / 64)
            .saturating_add(exponent as usize / 128 + 1)
    }

    /// Work units for a common factor.
    fn factor_cost(words: usize) -> u64 {
        if Self::EXACT { 60 + (words as u64).saturating_mul(150 + 3 * words as u64) } else { 1 }
    }
}
