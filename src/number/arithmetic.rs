//! Arithmetic and comparison that keep exact numbers exact, and carry the error of the others.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, SquareRootRem, UnsignedAbs};
use dashu_int::{IBig, Sign};

use super::{Amount, Estimate, Fraction, Interval, Method, Number, fraction};
use crate::diagnostic::{Cause, Fault, Result};

/// In the numerator and the denominator together: about 600,000 digits.
const MOST_BITS: usize = 2_000_000;

fn too_long() -> Fault {
    Fault::because(Cause::Limit, "this number would pass the limit of 600,000 digits").help("use smaller numbers")
}

impl Number {
    pub(crate) fn near(&self) -> Estimate {
        match &self.amount {
            Amount::Exact(exact) => Estimate::of_fraction(exact),
            Amount::Near(near) => *near,
        }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        match &self.amount {
            Amount::Exact(_) if self.words() * 64 > MOST_BITS => Err(too_long()),
            Amount::Near(near) if !near.is_finite() => {
                Err(Fault::because(Cause::Limit, "this inexact number would pass the limit of 1e308")
                    .help("use smaller numbers, or --method exact"))
            }
            _ => Ok(self),
        }
    }

    /// With nothing proved below, or above.
    pub(crate) fn without_bound(self, [below, above]: [bool; 2]) -> Self {
        let near = self.near();
        let low = if below { f64::NEG_INFINITY } else { near.sure.low };
        let sure = Interval { low, high: if above { f64::INFINITY } else { near.sure.high } };
        Self::from(Estimate { sure, method: near.method.weaker(Method::Float), ..near }).with_percent(self.percent)
    }

    /// Leaves it undecided unless there is a bound on both sides.
    pub(crate) fn proved(&self) -> Result<()> {
        if self.estimate().is_none_or(Estimate::is_proved) {
            return Ok(());
        }
        let why = format!("undecided: ≈{} rests on a mean with no proved bound", self.figure(None));
        Err(Fault::because(Cause::Undecided, why).help(
            "outcomes too rare to be seen could move it by any amount;\nif the roll has ends, state them: mean(clamp(x, 0, 100))",
        ))
    }

    fn apply(
        &self,
        other: &Self,
        exact: fn(&Fraction, &Fraction) -> Fraction,
        near: fn(f64, f64) -> f64,
    ) -> Result<Self> {
        match (self.exact(), other.exact()) {
            (Some(a), Some(b)) => Self::from(exact(a, b)),
            _ => self.near().combine(other.near(), near).into(),
        }
        .checked()
    }

    /// `1 - P(x)` is still a chance, but `P(x) + 3` is not.
    fn sums_to_percent(&self, other: &Self) -> bool {
        let fits = |n: &Self| n.percent || (0.0..=1.0).contains(&n.to_f64());
        (self.percent || other.percent) && fits(self) && fits(other)
    }

    pub(crate) fn plus(&self, other: &Self) -> Result<Self> {
        Ok(self.apply(other, |a, b| a + b, |a, b| a + b)?.with_percent(self.sums_to_percent(other)))
    }

    pub(crate) fn minus(&self, other: &Self) -> Result<Self> {
        Ok(self.apply(other, |a, b| a - b, |a, b| a - b)?.with_percent(self.sums_to_percent(other)))
    }

    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        Ok(self.apply(other, |a, b| a * b, |a, b| a * b)?.with_percent(self.percent && other.percent))
    }

    pub(crate) fn divided_by(&self, other: &Self) -> Result<Self> {
        if other.compare(&0.into())?.is_eq() {
            return Err(Fault::new("this divides by zero"));
        }
        Ok(self.apply(other, |a, b| a / b, |a, b| a / b)?.with_percent(self.percent && !other.percent))
    }

    pub(crate) fn negated(&self) -> Self {
        let flipped = match &self.amount {
            Amount::Exact(exact) => Self::from(-exact),
            Amount::Near(near) => near.reshape(-near.value, |i| Interval { low: -i.high, high: -i.low }).into(),
        };
        flipped.with_percent(self.percent)
    }

    pub(crate) fn abs(&self) -> Self {
        let size = match &self.amount {
            Amount::Exact(exact) if exact.numer().sign() == Sign::Negative => Self::from(-exact),
            Amount::Exact(_) => self.clone(),
            Amount::Near(near) => {
                let fold = |i: Interval| Interval { low: i.low.max(-i.high).max(0.0), high: i.high.max(-i.low) };
                near.reshape(near.value.abs(), fold).into()
            }
        };
        size.with_percent(self.percent)
    }

    pub(crate) fn power(&self, exponent: i64) -> Result<Self> {
        let size = exponent.unsigned_abs();
        let raised = match &self.amount {
            Amount::Exact(exact) => {
                let bits = exact.numer().unsigned_abs().bit_len().max(1) + exact.denom().bit_len() - 2;
                // Only the parity of the exponent matters to 0, 1 and -1.
                let size = if bits == 0 && size > 2 { 2 + size % 2 } else { size };
                if (bits as u64).saturating_mul(size) > MOST_BITS as u64 {
                    return Err(too_long());
                }
                Self::from(Fraction::new_raw(exact.numer().pow(size as usize), exact.denom().pow(size as usize)))
                    .checked()?
            }
            Amount::Near(_) => (0..u64::BITS - size.leading_zeros()).rev().try_fold(Self::from(1), |so_far, bit| {
                let squared = so_far.times(&so_far)?;
                if size >> bit & 1 == 1 { squared.times(self) } else { Ok(squared) }
            })?,
        };
        if exponent < 0 { Self::from(1).divided_by(&raised) } else { Ok(raised.with_percent(self.percent)) }
    }

    pub(crate) fn sqrt(&self) -> Result<Self> {
        let root = |n: &IBig| {
            Some(n.unsigned_abs().sqrt_rem()).filter(|(_, rest)| rest.is_zero()).map(|(root, _)| root.into())
        };
        if fraction::compare(&self.bounds().1, &fraction::whole(0)).is_lt() {
            return Err(Fault::new("a negative number has no square root"));
        }
        if let Some(exact) = self.exact()
            && let (Some(top), Some(bottom)) = (root(exact.numer()), root(exact.denom()))
        {
            return Ok(Fraction::new_raw(top, bottom).into());
        }
        let near = self.near();
        let ends = |i: Interval| Interval { low: i.low.max(0.0).sqrt(), high: i.high.max(0.0).sqrt() }.widened();
        let root = near.reshape(near.value.max(0.0).sqrt(), ends);
        Self::from(Estimate { method: near.method.weaker(Method::Float), ..root }).checked()
    }

    /// An exact number beyond the range of floats is split: ln(m·2^k) = ln m + k ln 2.
    pub(crate) fn ln(&self) -> Result<Self> {
        if self.decide(&0.into(), |order| order.is_le())? {
            return Err(Fault::new("only a number above zero has a logarithm"));
        }
        if self.to_i64() == Some(1) {
            return Ok(0.into());
        }
        let bits = |exact: &Fraction| exact.numer().unsigned_abs().bit_len() as i64 - exact.denom().bit_len() as i64;
        match self.exact().map(bits) {
            Some(doublings) if doublings.abs() > 900 => {
                let two = Self::from(2);
                self.divided_by(&two.power(doublings)?)?.ln()?.plus(&two.ln()?.times(&doublings.into())?)
            }
            _ => self.through_rising(libm::log),
        }
    }

    pub(crate) fn exp(&self) -> Result<Self> {
        if self.to_i64() == Some(0) {
            return Ok(1.into());
        }
        let power = self.through_rising(libm::exp)?.near();
        Ok(power.reshape(power.value, |ends| Interval { low: ends.low.max(0.0), ..ends }).into())
    }

    /// For a function that only rises. libm is within one step of the true value, and each end moves outward by two.
    fn through_rising(&self, function: fn(f64) -> f64) -> Result<Self> {
        let near = self.near();
        let image =
            |ends: Interval| Interval { low: function(ends.low), high: function(ends.high) }.widened().widened();
        Self::from(Estimate { method: near.method.weaker(Method::Float), ..near.reshape(function(near.value), image) })
            .checked()
    }

    /// The larger or the smaller. Unlike a comparison, this is never undecided.
    pub(crate) fn extreme(&self, other: &Self, wanted: Ordering) -> Self {
        match self.compare(other) {
            Ok(order) if order == wanted.reverse() => other.clone(),
            Ok(_) => self.clone(),
            Err(_) => {
                let pick = if wanted.is_gt() { f64::max } else { f64::min };
                Self::from(self.near().combine(other.near(), pick)).with_percent(self.percent || other.percent)
            }
        }
    }

    /// The least and the most that this number can be.
    pub(crate) fn bounds(&self) -> (Fraction, Fraction) {
        match &self.amount {
            Amount::Exact(exact) => (exact.clone(), exact.clone()),
            Amount::Near(near) => (fraction::from_f64(near.sure.low), fraction::from_f64(near.sure.high)),
        }
    }

    /// The lowest and the highest way in which the two can compare.
    pub(crate) fn orderings(&self, other: &Self) -> (Ordering, Ordering) {
        if let (Some(a), Some(b)) = (self.exact(), other.exact()) {
            let order = fraction::compare(a, b);
            return (order, order);
        }
        let ((a_low, a_high), (b_low, b_high)) = (self.bounds(), other.bounds());
        let [a, b] = [self, other].map(|number| number.estimate().map_or(Interval::point(0.0), |near| near.sure));
        let lowest = if (a.low - b.high).is_finite() { fraction::compare(&a_low, &b_high) } else { Ordering::Less };
        (lowest, if (a.high - b.low).is_finite() { fraction::compare(&a_high, &b_low) } else { Ordering::Greater })
    }

    /// Whether `test` holds of how the two compare. Undecided if their errors allow either answer.
    pub(crate) fn decide(&self, other: &Self, test: impl Fn(Ordering) -> bool) -> Result<bool> {
        let (lowest, highest) = self.orderings(other);
        let verdict = test(lowest);
        let agrees = test(highest) == verdict && (lowest != highest.reverse() || test(Ordering::Equal) == verdict);
        if agrees { Ok(verdict) } else { Err(self.undecided(other)) }
    }

    pub(crate) fn compare(&self, other: &Self) -> Result<Ordering> {
        match self.orderings(other) {
            (lowest, highest) if lowest == highest => Ok(lowest),
            _ => Err(self.undecided(other)),
        }
    }

    /// The whole number that `rounding` gives. Undecided if the error allows more than one.
    pub(crate) fn rounded(&self, rounding: impl Fn(&Fraction) -> IBig) -> Result<IBig> {
        if let Some(exact) = self.exact() {
            return Ok(rounding(exact));
        }
        let (low, high) = self.bounds();
        let whole = rounding(&low);
        if whole == rounding(&high) {
            return Ok(whole);
        }
        self.proved()?;
        Err(self.method().undecided(format!("{} could round either way", self.with_error())))
    }

    fn undecided(&self, other: &Self) -> Fault {
        if let Err(unproved) = self.proved().and(other.proved()) {
            return unproved;
        }
        let message = format!("{} is too close to {} to tell", self.with_error(), other.with_error());
        self.method().weaker(other.method()).undecided(message)
    }
}

impl Method {
    /// Says what would settle a question that this method left open.
    pub(crate) fn undecided(self, why: String) -> Fault {
        Fault::because(Cause::Undecided, format!("undecided: {why}")).help(match self {
            Self::Sample { .. } => "more throws may settle it (--samples, --effort, or the n of sample(x, n)),\nor allow for the error: x ~ y within 1%",
            _ => "allow for the error, as in x ~ y within 0.0001% or x >= y - 0.0001%,\nor ask for fractions: --method exact, with --effort if needed, and with a limit (times: 20) on any endless roll",
        })
    }
}
