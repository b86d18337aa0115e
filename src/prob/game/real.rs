//! The numbers of a game, and the arithmetic that serves for floats and fractions alike.

use dashu_int::IBig;
use dashu_int::ops::Gcd;

use super::Player;
use crate::diagnostic::Result;
use crate::number::{Fraction, Number, fraction};
use crate::prob::{Budget, Exact, Weight, Wide};

/// A score, or something added to one.
#[derive(Clone, Debug)]
pub(crate) struct Amount {
    pub(super) exact: Option<Fraction>,
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Amount {
    pub fn new(number: &Number) -> Self {
        if let Some(small) = number.to_i64().and_then(|whole| i32::try_from(whole).ok()) {
            return Self::whole(small);
        }
        let near = number.near();
        Self { exact: number.exact().cloned(), value: near.value, low: near.sure.low, high: near.sure.high }
    }

    pub fn whole(n: i32) -> Self {
        Self { exact: Some(fraction::whole(n)), value: n.into(), low: n.into(), high: n.into() }
    }

    pub fn value(&self) -> f64 {
        self.value
    }
}

/// The chances of a throw's edges.
#[derive(Clone, Debug)]
pub(crate) struct Odds {
    pub shares: Vec<f64>,
    /// The most that any share is off by, as a part of it.
    pub error: f64,
    /// The chance that is missing from the shares, and could lead anywhere.
    pub lost: f64,
    /// The weights and their total, where they are known exactly.
    pub(super) ways: Option<(Vec<IBig>, IBig)>,
}

impl Odds {
    pub fn exact(weights: &[Exact], total: &Exact) -> Self {
        let whole = |weight: &Exact| IBig::from(weight.to_big());
        Self {
            shares: weights.iter().map(|weight| weight.share(total).max(f64::MIN_POSITIVE)).collect(),
            error: 2.0 * f64::EPSILON,
            lost: 0.0,
            ways: Some((weights.iter().map(whole).collect(), whole(total))),
        }
    }

    pub fn float(weights: &[Wide], total: &Wide, lost: f64) -> Self {
        let shares = weights.iter().map(|weight| weight.over(total));
        let error = shares.clone().map(Wide::relative_error).fold(0.0, f64::max);
        Self { shares: shares.map(Wide::to_f64).collect(), error, lost, ways: None }
    }

    /// Of shares that add up to 1 but for their own rounding.
    pub(super) fn of_shares(shares: Vec<f64>) -> Self {
        Self { error: (shares.len() + 3) as f64 * f64::EPSILON, shares, lost: 0.0, ways: None }
    }

    /// The weight of each edge, in proportion. None if `W` is exact and these are not.
    pub fn weights<W: Weight>(&self) -> Option<Vec<W>> {
        match self.ways.as_ref().filter(|_| W::EXACT) {
            Some((weights, _)) => Some(weights.iter().map(|ways| W::of_big(&ways.clone().into_parts().1)).collect()),
            None => {
                let roundings = (2.0 * self.error / f64::EPSILON).ceil() as u32;
                self.shares.iter().map(|&share| W::of_wide(Wide::new(share, roundings))).collect()
            }
        }
    }
}

pub(super) trait Real: Clone {
    const EXACT: bool;

    fn of(n: i32) -> Self;
    fn amount(amount: &Amount) -> Self;
    fn share(odds: &Odds, edge: usize) -> Self;
    /// The mean of one value for each edge.
    fn mean<'a>(odds: &Odds, values: impl Iterator<Item = &'a Self>) -> Self
    where
        Self: 'a;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
    fn rough(&self) -> f64;
    fn is_zero(&self) -> bool;
    fn is_above(&self, other: &Self) -> bool;
    /// Pays for `count` operations on numbers of this one's size.
    fn pay(&self, count: usize, budget: &mut Budget) -> Result<()>;

    #[inline]
    fn beats(&self, other: &Self, player: Player) -> bool {
        if player == Player::High { self.is_above(other) } else { other.is_above(self) }
    }
}

impl Real for f64 {
    const EXACT: bool = false;

    fn of(n: i32) -> Self {
        n.into()
    }

    fn amount(amount: &Amount) -> Self {
        amount.value
    }

    fn share(odds: &Odds, edge: usize) -> Self {
        odds.shares[edge]
    }

    #[inline]
    fn mean<'a>(odds: &Odds, values: impl Iterator<Item = &'a Self>) -> Self {
        odds.shares.iter().zip(values).map(|(share, value)| share * value).sum()
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn rough(&self) -> f64 {
        *self
    }

    fn is_zero(&self) -> bool {
        *self == 0.0
    }

    fn is_above(&self, other: &Self) -> bool {
        self > other
    }

    #[inline]
    fn pay(&self, count: usize, budget: &mut Budget) -> Result<()> {
        budget.spend(3 + 2 * count as u64)
    }
}

const KNOWN_EXACTLY: &str = "fractions are tried only on a game whose numbers are all exact";

impl Real for Fraction {
    const EXACT: bool = true;

    fn of(n: i32) -> Self {
        fraction::whole(n)
    }

    fn amount(amount: &Amount) -> Self {
        amount.exact.clone().expect(KNOWN_EXACTLY)
    }

    fn share(odds: &Odds, edge: usize) -> Self {
        let (weights, total) = odds.ways.as_ref().expect(KNOWN_EXACTLY);
        Self::new(weights[edge].clone(), total.clone())
    }

    /// Over a common denominator, so that only the result is reduced.
    fn mean<'a>(odds: &Odds, values: impl Iterator<Item = &'a Self>) -> Self {
        let (weights, total) = odds.ways.as_ref().expect(KNOWN_EXACTLY);
        let (mut top, mut bottom) = (IBig::ZERO, IBig::ONE);
        for (weight, value) in weights.iter().zip(values) {
            if *value.denom() == bottom {
                top += weight * value.numer();
            } else {
                let common = IBig::from((&bottom).gcd(value.denom()));
                let more = value.denom() / &common;
                top = top * &more + weight * value.numer() * (&bottom / common);
                bottom *= more;
            }
        }
        Self::new(top, bottom * total)
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn rough(&self) -> f64 {
        fraction::to_f64(self)
    }

    fn is_zero(&self) -> bool {
        self.numer().is_zero()
    }

    fn is_above(&self, other: &Self) -> bool {
        fraction::compare(self, other).is_gt()
    }

    fn pay(&self, count: usize, budget: &mut Budget) -> Result<()> {
        let words = Exact::of_big(&self.denom().clone().into_parts().1).words();
        budget.spend_on::<Exact>(Exact::factor_cost(words).saturating_mul(1 + count as u64))
    }
}
