//! States in which both sides pick at once, each solved as a zero-sum matrix game.
//!
//! ```text
//! min over columns of (x · A)  ≤  v  ≤  max over rows of (A · y)        for any mixes x and y
//! ```
//!
//! So a value's bounds are what each mix guarantees, however the mixes were found. In fractions the two must meet.

mod exact;
mod looping;
mod settled;
mod tableau;

use super::{Bounded, Player, Secret, State};
use crate::diagnostic::Result;
use crate::number::Fraction;
use crate::prob::Budget;
pub(super) use looping::kept_going;
use tableau::Tableau;

/// How often each side takes each of its options.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mixes {
    pub shares: [Vec<f64>; 2],
    /// The same, where they are proved.
    pub exact: Option<[Vec<Fraction>; 2]>,
    /// As many rows as columns, whose equations give the mixes.
    basis: [Vec<usize>; 2],
}

/// A [`Secret`] with its number of columns.
#[derive(Clone, Copy)]
pub(crate) struct Chart {
    secret: Secret,
    pub sizes: [usize; 2],
}

impl Secret {
    pub fn chart(self, pairs: usize) -> Chart {
        Chart { secret: self, sizes: [self.rows as usize, pairs / self.rows as usize] }
    }
}

impl Mixes {
    pub fn even(sizes: [usize; 2]) -> Self {
        Self { shares: sizes.map(|size| vec![1.0 / size as f64; size]), ..Self::default() }
    }

    fn pure(sizes: [usize; 2], picks: [usize; 2]) -> Self {
        let shares = [0, 1].map(|side| (0..sizes[side]).map(|option| f64::from(option == picks[side])).collect());
        Self { shares, exact: None, basis: picks.map(|pick| vec![pick]) }
    }

    /// The options that a side ever takes, with their shares.
    pub fn taken(&self, side: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        self.shares[side].iter().copied().enumerate().filter(|(_, share)| *share > 0.0)
    }

    /// The edges that are ever followed, with their chances.
    fn pairs(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        let columns = self.shares[1].len();
        self.taken(0).flat_map(move |(row, p)| self.taken(1).map(move |(column, q)| (row * columns + column, p * q)))
    }
}

impl Chart {
    /// The edge on which `side` takes `own`.
    #[inline]
    pub fn pair(self, side: usize, own: usize, other: usize) -> usize {
        if side == 0 { own * self.sizes[1] + other } else { other * self.sizes[1] + own }
    }

    pub fn player(self, side: usize) -> Player {
        if side == 0 { self.secret.player } else { self.secret.player.other() }
    }

    /// Turns a score into what a side wants more of.
    pub fn sign(self, side: usize) -> f64 {
        if self.player(side) == Player::High { 1.0 } else { -1.0 }
    }

    /// The mixes that neither side can exploit, or the best reply to a side that picks evenly.
    pub fn mixes(self, scores: impl Iterator<Item = f64>, budget: &mut Budget) -> Result<Mixes> {
        let gains: Vec<f64> = scores.map(|score| score * self.sign(0)).collect();
        budget.spend(150 + 8 * gains.len() as u64)?;
        let line = |side: usize, own: usize| {
            let (gains, sign) = (&gains, self.sign(0) * self.sign(side));
            (0..self.sizes[1 - side]).map(move |other| sign * gains[self.pair(side, own, other)])
        };
        let first_best = |side: usize, worth: &dyn Fn(usize) -> f64| {
            let options = (0..self.sizes[side]).map(|own| (own, worth(own)));
            options.fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
        };
        if let Some(even) = self.secret.even.iter().position(|&even| even) {
            let (side, mut mixes) = (1 - even, Mixes::even(self.sizes));
            let (pick, _) = first_best(side, &|own| line(side, own).sum());
            (0..).zip(&mut mixes.shares[side]).for_each(|(own, share)| *share = f64::from(own == pick));
            return Ok(mixes);
        }
        let [(row, floor), (column, ceiling)] =
            [0, 1].map(|side| first_best(side, &|own| line(side, own).fold(f64::INFINITY, f64::min)));
        if floor >= -ceiling {
            return Ok(Mixes::pure(self.sizes, [row, column]));
        }
        let tableau = Tableau::solved(&gains, self.sizes[1], budget)?;
        Ok(Mixes { shares: tableau.shares(), exact: None, basis: tableau.basis() })
    }

    /// For each side, whether another mix would do as well, as far as floats can tell.
    pub fn has_other_mixes(self, scores: &[f64], budget: &mut Budget) -> Result<[bool; 2]> {
        let gains: Vec<f64> = scores.iter().map(|score| score * self.sign(0)).collect();
        Tableau::solved(&gains, self.sizes[1], budget)?.has_other_mixes(budget)
    }

    /// The least that a side's mix can get of `gain`, which is asked of each edge. It is rounded down.
    pub fn guarantee(self, side: usize, mix: &[f64], gain: impl Fn(usize) -> f64) -> f64 {
        let (replies, taken) = (self.sizes[1 - side], mix.iter().enumerate().filter(|(_, share)| **share > 0.0));
        let against = |other| least_mean(taken.clone().map(|(own, share)| (*share, gain(self.pair(side, own, other)))));
        let each = (0..replies).map(against);
        match self.secret.even[1 - side] {
            true => least_mean(each.map(|gain| (1.0 / replies as f64, gain))),
            false => each.fold(f64::INFINITY, f64::min),
        }
    }

    pub(super) fn bounded(self, mixes: &Mixes, onward: &[State], all: &[Bounded]) -> Bounded {
        let (next, high) = (|edge: usize| all[onward[edge] as usize], usize::from(self.player(0) == Player::Low));
        let low = self.guarantee(high, &mixes.shares[high], |edge| next(edge).low);
        let high = -self.guarantee(1 - high, &mixes.shares[1 - high], |edge| -next(edge).high);
        let value: f64 = mixes.pairs().map(|(edge, chance)| chance * next(edge).value).sum();
        Bounded { value: value.max(low).min(high), low, high }
    }
}

/// A mean, rounded down. The shares add up to 1 but for their own rounding.
#[inline]
fn least_mean(parts: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (mut mean, mut size, mut least, mut count) = (0.0, 0.0, f64::INFINITY, 0.0);
    for (share, gain) in parts {
        (mean, size, least, count) = (mean + share * gain, size + share * gain.abs(), least.min(gain), count + 1.0);
    }
    (mean - size * (count + 3.0) * f64::EPSILON - count * f64::MIN_POSITIVE).max(least)
}
