//! An inexact number: a value, and the intervals in which the truth lies.

use super::{Fraction, Method, fraction};

/// Standard deviations that hold 95% and 99.9% of a normal curve.
const LIKELY: f64 = 1.959_963_984_540_054;
const SURE: f64 = 3.290_526_731_491_895;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    /// What is reported: the bound of a float, or the 95% interval of a sample.
    pub likely: Interval,
    /// What decides comparisons: the same bound, or the 99.9% interval. It is infinite on a side where nothing is
    /// proved, and `likely` then only says how many digits to show.
    pub sure: Interval,
    pub method: Method,
}

impl Interval {
    pub fn point(x: f64) -> Self {
        Self { low: x, high: x }
    }

    pub fn around(value: f64, error: f64) -> Self {
        if error == 0.0 { Self::point(value) } else { Self { low: value - error, high: value + error }.widened() }
    }

    /// Outward by one step, to cover the rounding of the operation that gave the ends.
    pub fn widened(self) -> Self {
        Self { low: self.low.next_down(), high: self.high.next_up() }
    }

    /// Wilson's score interval for a share of `throws`.
    fn wilson(share: f64, throws: f64, z: f64) -> Self {
        let pull = z * z / throws;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let half = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        Self { low: (centre - half).clamp(0.0, share), high: (centre + half).clamp(share, 1.0) }
    }
}

impl Estimate {
    pub fn bounded(value: f64, bound: Interval) -> Self {
        Self { value, likely: bound, sure: bound, method: Method::Float }
    }

    /// A chance that came up in `share` of the throws.
    pub fn share(share: f64, throws: f64, method: Method) -> Self {
        let (likely, sure) = (Interval::wilson(share, throws, LIKELY), Interval::wilson(share, throws, SURE));
        Self { value: share, likely, sure, method }
    }

    /// An average of throws, with its standard error.
    pub fn normal(value: f64, standard_error: f64, method: Method) -> Self {
        // Wallace's upper bound on Student's t, for a spread that is itself judged from the throws.
        let freedom = (method.throws() - 1.0).clamp(1.0, 1e12);
        let t = |z: f64| ((freedom + 1.0) * libm::expm1(z * z / (freedom - 0.5))).sqrt();
        let around = |z: f64| Interval::around(value, t(z) * standard_error);
        Self { value, likely: around(LIKELY), sure: around(SURE), method }
    }

    pub fn of_fraction(exact: &Fraction) -> Self {
        let value = fraction::to_f64(exact);
        let fits = value.is_finite() && fraction::compare(&fraction::from_f64(value), exact).is_eq();
        let bound = if fits { Interval::point(value) } else { Interval::point(value).widened() };
        Self { method: Method::Exact, ..Self::bounded(value, bound) }
    }

    pub fn error(&self) -> f64 {
        match self.method {
            _ if !self.is_proved() => f64::INFINITY,
            Method::Sample { .. } => (self.likely.high - self.likely.low) / 2.0,
            _ => self.reach(),
        }
    }

    /// For a sampled chance: one over the square root of the throws that would give it this error.
    pub fn noise(&self) -> f64 {
        let (share, error) = (self.value.clamp(0.0, 1.0), self.reach().min(0.5));
        if error == 0.0 {
            0.0
        } else {
            error / LIKELY / (share * (1.0 - share)).max(error * (1.0 - error) / 2.0).sqrt()
        }
    }

    /// How far the truth may lie from the value, on either side.
    pub fn reach(&self) -> f64 {
        (self.value - self.likely.low).max(self.likely.high - self.value)
    }

    pub fn is_finite(&self) -> bool {
        self.value.is_finite() && (self.likely.high - self.likely.low).is_finite()
    }

    pub fn is_proved(&self) -> bool {
        self.sure.low.is_finite() && self.sure.high.is_finite()
    }

    /// Applies the same change to both intervals.
    pub fn reshape(self, value: f64, change: impl Fn(Interval) -> Interval) -> Self {
        Self { value, likely: change(self.likely), sure: change(self.sure), method: self.method }
    }

    /// `op` must take its extremes at the ends of the intervals, as the four operations, `min` and `max` do.
    /// Errors are taken at their worst, since two samples that share a seed are not independent.
    pub fn combine(self, other: Self, op: impl Fn(f64, f64) -> f64) -> Self {
        let hull = |a: Interval, b: Interval| {
            let ends = [op(a.low, b.low), op(a.low, b.high), op(a.high, b.low), op(a.high, b.high)];
            // Nothing times an end that is missing.
            let ends = ends.map(|end| if end.is_nan() { 0.0 } else { end });
            let low = ends.into_iter().fold(f64::INFINITY, f64::min);
            Interval { low, high: ends.into_iter().fold(f64::NEG_INFINITY, f64::max) }.widened()
        };
        Self {
            value: op(self.value, other.value),
            likely: hull(self.likely, other.likely),
            sure: hull(self.sure, other.sure),
            method: self.method.weaker(other.method).weaker(Method::Float),
        }
    }
}
