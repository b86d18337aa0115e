//! A running total part of the way through a sweep.

use std::ops::Range;

use crate::prob::Weight;

/// Weights for a range of totals that starts at `low`.
#[derive(Clone, Default)]
pub(in crate::prob) struct PartialTotals<W> {
    pub low: usize,
    pub weights: Vec<W>,
}

impl<W: Weight> PartialTotals<W> {
    pub fn add(&mut self, low: usize, weights: &[W]) {
        self.cover(low, weights.len()).iter_mut().zip(weights).for_each(|(sum, part)| sum.add(part));
    }

    pub fn start() -> Self {
        Self { low: 0, weights: vec![W::one()] }
    }

    pub fn zeros(totals: Range<usize>) -> Self {
        Self { low: totals.start, weights: totals.map(|_| W::default()).collect() }
    }

    /// Adds `other`, with its totals raised by `rise` and its weights multiplied by `ways`. Gives how much it grew.
    #[inline]
    pub fn add_raised(&mut self, other: &Self, rise: usize, ways: &W) -> usize {
        self.add_at(other.low + rise, &other.weights, ways)
    }

    /// As [`Self::add_raised`], for a row of weights that starts at `low`.
    #[inline]
    pub fn add_at(&mut self, low: usize, weights: &[W], ways: &W) -> usize {
        let before = self.weights.len();
        W::add_multiples(self.cover(low, weights.len()), weights, ways);
        self.weights.len() - before
    }

    /// Of its longest weight.
    pub fn words(&self) -> usize {
        self.weights.iter().map(W::words).max().unwrap_or(0)
    }

    /// The weights of every total from 0 up.
    pub fn into_row(mut self) -> Vec<W> {
        self.cover(0, 1);
        self.weights
    }

    #[inline]
    fn cover(&mut self, low: usize, len: usize) -> &mut [W] {
        if low < self.low || low + len > self.low + self.weights.len() {
            self.grow(low, len);
        }
        &mut self.weights[low - self.low..]
    }

    fn grow(&mut self, low: usize, len: usize) {
        if self.weights.is_empty() {
            self.low = low;
        } else if low < self.low {
            self.weights.splice(0..0, std::iter::repeat_n(W::default(), self.low - low));
            self.low = low;
        }
        self.weights.resize_with(self.weights.len().max(low - self.low + len), W::default);
    }
}
