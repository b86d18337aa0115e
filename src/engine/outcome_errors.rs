//! What the errors of a roll's own outcomes, such as an inner query's result, do to its mean and variance.
//!
//! If each outcome is off by e, the mean is off by the average of e, and the variance by at most 2σ‖e‖ + ‖e‖², where
//! ‖e‖² is the average of e². Neither grows unless the truth can, so queries may nest to any depth.

use super::size::Size;
use crate::diagnostic::Result;
use crate::number::{Estimate, Interval, Method, Number};

#[derive(Clone, Debug)]
pub(crate) struct Moments {
    pub mean: Number,
    pub variance: Number,
}

impl Moments {
    /// With no bound on any side on which the roll's unseen outcomes have none.
    pub(super) fn proved_by(self, size: Size) -> Self {
        let open = [size.low, size.high].map(f64::is_infinite);
        Self {
            mean: if size.is_proved() { self.mean } else { self.mean.without_bound(open) },
            variance: if size.bounds_power(2.0) { self.variance } else { self.variance.without_bound([false, true]) },
        }
    }
}

/// Weighted sums, for the reported interval and then for the sure one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OutcomeErrors {
    below: [f64; 2],
    above: [f64; 2],
    squares: [f64; 2],
    largest: f64,
    count: u64,
    method: Method,
}

impl OutcomeErrors {
    pub fn add(&mut self, outcome: &Number, weight: f64) {
        let Some(near) = outcome.estimate() else { return };
        let gaps = [near.likely, near.sure].map(|bound| (near.value - bound.low, bound.high - near.value));
        let reach = gaps.map(|(below, above)| below.max(above));
        self.merge(&Self {
            below: gaps.map(|(below, _)| below * weight),
            above: gaps.map(|(_, above)| above * weight),
            squares: reach.map(|reach| reach * reach * weight),
            largest: if reach[1].is_finite() { reach[1] } else { reach[0] },
            count: 1,
            method: near.method,
        });
    }

    pub fn merge(&mut self, other: &Self) {
        for i in 0..2 {
            self.below[i] += other.below[i];
            self.above[i] += other.above[i];
            self.squares[i] += other.squares[i];
        }
        self.largest = self.largest.max(other.largest);
        self.count += other.count;
        self.method = self.method.weaker(other.method);
    }

    /// The weights were out of `total`, and a share `unplaced` of the chance could belong to any outcome.
    pub fn widen(&self, moments: Moments, total: f64, unplaced: f64, spread: bool) -> Result<Moments> {
        if self.count == 0 {
            return Ok(moments);
        }
        let rounding = 1.0 + (self.count + 8) as f64 * f64::EPSILON;
        let average = |sum: f64, largest: f64| {
            if sum.is_finite() { (sum / total + unplaced * largest).min(largest) * rounding } else { f64::INFINITY }
        };
        let error = |bound: &dyn Fn(usize) -> Interval| {
            let method = self.method.weaker(Method::Float);
            Number::from(Estimate { value: 0.0, likely: bound(0), sure: bound(1), method })
        };
        let mean = moments.mean.plus(&error(&|i| Interval {
            low: -average(self.below[i], self.largest),
            high: average(self.above[i], self.largest),
        }))?;
        if !spread {
            return Ok(Moments { mean, ..moments });
        }
        let deviation =
            [moments.variance.near().likely, moments.variance.near().sure].map(|it| it.high.max(0.0).sqrt());
        let deviation = if deviation[1].is_finite() { deviation[1] } else { deviation[0] };
        let variance = moments.variance.plus(&error(&|i| {
            let square = average(self.squares[i], self.largest * self.largest);
            Interval::around(0.0, (2.0 * deviation * square.sqrt() + square) * rounding)
        }))?;
        Ok(Moments { mean, variance })
    }
}
