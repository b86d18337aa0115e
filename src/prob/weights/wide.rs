//! A float that cannot overflow or underflow, and that counts its own roundings.
//!
//! The range lets the exact algorithms run unchanged, and keeps tiny tails from turning into 0.
//! The count gives an error bound that holds by construction.
//!
//! After n roundings, the relative error is at most (1 + u)ⁿ - 1, where u is the error of one. A sum counts the larger
//! n plus one, and a product or a quotient counts both plus one. Invariant: no value is negative, so nothing cancels.
//! Cost: a few machine operations each.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::weight::Weight;

const fn two_to(power: i64) -> f64 {
    f64::from_bits(((1023 + power) as u64) << 52)
}

const BLOCK: f64 = two_to(256);
const HIGHEST: f64 = two_to(128);
const LOWEST: f64 = two_to(-128);

/// `digits * 2^(256 * block)`, which is never negative.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wide {
    digits: f64,
    block: i32,
    /// It lies within this many roundings of the true value.
    roundings: u32,
}

impl Default for Wide {
    /// Zero lies in a block far below any other, so that addition needs no test for it.
    fn default() -> Self {
        Self { digits: 0.0, block: i32::MIN / 2, roundings: 0 }
    }
}

impl Wide {
    /// Kept apart, so that the usual case is small enough to inline.
    #[inline(never)]
    fn add_any_product(&mut self, a: &Self, b: &Self) {
        self.add(&a.times(b));
    }

    pub fn new(x: f64, roundings: u32) -> Self {
        let mut wide = Self { digits: x, block: 0, roundings };
        while !wide.is_zero() && x.is_finite() && !(LOWEST..HIGHEST).contains(&wide.digits) {
            wide = wide.settled();
        }
        wide.settled()
    }

    #[inline]
    fn settled(self) -> Self {
        if self.digits >= HIGHEST {
            Self { digits: self.digits / BLOCK, block: self.block + 1, ..self }
        } else if self.digits >= LOWEST {
            self
        } else if self.digits == 0.0 {
            Self::default()
        } else {
            Self { digits: self.digits * BLOCK, block: self.block - 1, ..self }
        }
    }

    pub fn roundings(self) -> u32 {
        self.roundings
    }

    /// A bound on the error as a share of the value.
    pub fn relative_error(self) -> f64 {
        // A count that has hit its ceiling bounds nothing.
        if self.roundings == u32::MAX { f64::INFINITY } else { f64::from(self.roundings) * f64::EPSILON * 0.501 }
    }

    /// Anything too small for a float becomes the smallest one, so that what is possible never looks impossible.
    pub fn to_f64(self) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        let step = if self.block < 0 { 1.0 / BLOCK } else { BLOCK };
        (0..self.block.unsigned_abs().min(6)).fold(self.digits, |x, _| x * step).max(f64::MIN_POSITIVE)
    }
}

impl Weight for Wide {
    const EXACT: bool = false;

    #[inline]
    fn of(n: u64) -> Self {
        Self { digits: n as f64, block: 0, roundings: u32::from(n >> 53 != 0) }.settled()
    }

    fn of_big(n: &UBig) -> Self {
        let shift = n.bit_len().saturating_sub(64);
        let top = Self::of(u64::try_from(n >> shift).unwrap_or(u64::MAX));
        if shift == 0 {
            return top;
        }
        let digits = top.digits * two_to((shift % 256) as i64);
        Self { digits, block: (shift / 256) as i32, roundings: 2 }.settled()
    }

    fn of_wide(x: Wide) -> Option<Self> {
        Some(x)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.digits == 0.0
    }

    fn same(&self, other: &Self) -> bool {
        self.roundings == 0 && other.roundings == 0 && self.digits == other.digits && self.block == other.block
    }

    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        self.block.cmp(&other.block).then(self.digits.total_cmp(&other.digits))
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        let roundings = self.roundings.max(other.roundings).saturating_add(1);
        if self.block == other.block {
            *self = Self { digits: self.digits + other.digits, block: self.block, roundings }.settled();
        } else if self.is_zero() {
            *self = *other;
        } else {
            let (large, small) = if self.block > other.block { (*self, *other) } else { (*other, *self) };
            let digits = large.digits + if large.block - 1 == small.block { small.digits / BLOCK } else { 0.0 };
            *self = Self { digits, block: large.block, roundings }.settled();
        }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        let roundings = self.roundings.saturating_add(other.roundings).saturating_add(1);
        // Held above zero's block. Anything so small is as good as the smallest number.
        let block = self.block.saturating_add(other.block).clamp(i32::MIN / 4, i32::MAX / 4);
        Self { digits: self.digits * other.digits, block, roundings }.settled()
    }

    #[inline]
    fn scale(&mut self, factor: &Self) {
        *self = self.times(factor);
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        let digits = self.digits + a.digits * b.digits;
        if a.block.wrapping_add(b.block) != self.block || digits >= HIGHEST || self.digits == 0.0 {
            return self.add_any_product(a, b);
        }
        let roundings = (u64::from(a.roundings) + u64::from(b.roundings) + 1).max(self.roundings.into()) + 1;
        (self.digits, self.roundings) = (digits, roundings.min(u32::MAX.into()) as u32);
    }

    #[inline]
    fn over(self, divisor: &Self) -> Self {
        self.times(&Self {
            digits: 1.0 / divisor.digits,
            block: -divisor.block,
            roundings: divisor.roundings.saturating_add(1),
        })
    }

    fn common_factor(&self, _: &Self) -> Self {
        Self { roundings: 0, ..*self }
    }

    fn common_multiple(&self, _: &Self) -> Self {
        Self::one()
    }

    fn share(&self, total: &Self) -> f64 {
        self.over(total).to_f64()
    }

    fn bits(&self) -> usize {
        1
    }

    fn power_words(&self, _: u64) -> usize {
        1
    }

    fn cost(_: usize, _: usize) -> u64 {
        4
    }

    fn take_error(&mut self) -> u64 {
        std::mem::take(&mut self.roundings).into()
    }

    fn add_error(&mut self, roundings: u64) {
        self.roundings = self.roundings.saturating_add(roundings.try_into().unwrap_or(u32::MAX));
    }
}
