//! Powers with any exponent.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Estimate, Fraction, Interval, Number};
use crate::diagnostic::{Fault, Result};

/// The roots of longer numbers are not looked for.
const MOST_BITS: usize = 4096;

impl Number {
    /// For an exponent that is no whole number. It is exact only where the root is rational, as `8^(2/3)` is.
    pub(crate) fn fractional_power(&self, exponent: &Self) -> Result<Self> {
        let zero = Self::from(0);
        if self.orderings(&zero).1.is_lt() {
            return Err(Fault::new(format!("a negative number has only whole powers, but the exponent is {exponent}"))
                .help("raise its size instead: abs(x)^…"));
        }
        if self.to_i64() == Some(0) {
            return if exponent.decide(&zero, |order| order.is_gt())? { Ok(zero) } else { self.power(-1) };
        }
        if let (Some(base), Some(exponent)) = (self.exact(), exponent.exact())
            && let (Ok(degree), Ok(times)) = (usize::try_from(exponent.denom()), i64::try_from(exponent.numer()))
            && let (Some(top), Some(bottom)) = (root(base.numer(), degree), root(base.denom(), degree))
        {
            return Self::from(Fraction::new_raw(top, bottom)).power(times);
        }
        if self.exact().is_some() && !self.to_f64().is_normal() {
            return self.ln()?.times(exponent)?.exp();
        }
        let from_zero = |ends: Interval| Interval { low: ends.low.max(0.0), ..ends };
        let above_zero = |near: Estimate| near.reshape(near.value.max(0.0), from_zero);
        // libm is within one step of the true value, and each end moves outward by two.
        let power = above_zero(self.near()).combine(exponent.near(), libm::pow);
        Self::from(above_zero(power.reshape(power.value, Interval::widened))).checked()
    }
}

fn root(whole: &IBig, degree: usize) -> Option<IBig> {
    let whole: UBig = whole.unsigned_abs();
    if whole.is_one() {
        return Some(IBig::ONE);
    }
    let root = (degree < whole.bit_len() && whole.bit_len() <= MOST_BITS).then(|| whole.nth_root(degree))?;
    (root.pow(degree) == whole).then(|| root.into())
}
