//! A small roll's chances, laid out to draw from in one step (Walker's alias method).
//!
//! n outcomes fill n equal slots, each shared by at most two of them. Invariant: an outcome's shares add up to n times
//! its chance. Cost: linear to build, and one random word and one comparison to draw.

use rand::Rng;

use super::columns::{Column, ROWS};
use crate::answer::Scale;
use crate::engine::chances::Chances;
use crate::engine::with_dist;
use crate::model::{Hand, Record, Value};

/// The most dice, and faces, that are sorted by counting.
const FEW: usize = 64;
const AT_ONCE: usize = 8;

pub(super) struct Table {
    pub outcomes: Vec<Value>,
    pub chances: Vec<f64>,
    /// The outcomes again, if they are a few small whole numbers.
    pub numbers: Option<Vec<i16>>,
    /// The outcomes as a list, highest first.
    pub faces: Value,
    /// Whether some outcomes are records that lack the fields of others, which a die's faces may not.
    pub needs_padding: bool,
    /// Whether every outcome is equally likely.
    fair: bool,
    /// Equal slots, each with how much of it, out of 2^64, goes to the first of its two outcomes.
    slots: Vec<(u64, [u32; 2])>,
}

impl Table {
    /// There must be an outcome.
    pub fn of(chances: &Chances) -> Self {
        let (outcomes, chances) = (chances.outcomes().to_vec(), with_dist!(chances, dist => dist.rough()));
        // An outcome that 64 random bits could never pick would only crowd the processor's cache.
        let likely = (0..).zip(&chances).filter(|(_, chance)| **chance > 1e-24);
        let mut slots: Vec<_> = likely.clone().map(|(own, _)| (u64::MAX, [own; 2])).collect();
        let scale = slots.len() as f64 / chances.iter().sum::<f64>();
        let mut left: Vec<f64> = likely.map(|(_, chance)| chance * scale).collect();
        let (mut small, mut large): (Vec<_>, Vec<_>) = (0..left.len()).partition(|&i| left[i] < 1.0);
        while let (Some(own), Some(&other)) = (small.pop(), large.last()) {
            slots[own] = ((left[own] * u64::MAX as f64) as u64, [own, other].map(|slot| slots[slot].1[0]));
            left[other] -= 1.0 - left[own];
            if left[other] < 1.0 {
                small.extend(large.pop());
            }
        }
        let faces = Value::list(outcomes.iter().rev().cloned().collect());
        let number = |outcome: &Value| if let Value::Int(n) = outcome { i16::try_from(*n).ok() } else { None };
        Self {
            numbers: if outcomes.len() <= FEW { outcomes.iter().map(number).collect() } else { None },
            fair: chances.iter().all(|chance| *chance == chances[0]),
            needs_padding: Record::padding(outcomes.iter()).is_some(),
            outcomes,
            chances,
            faces,
            slots,
        }
    }

    pub fn slots(&self) -> &[(u64, [u32; 2])] {
        &self.slots
    }

    #[inline]
    pub fn pick(&self, rng: &mut impl Rng) -> usize {
        let spot = u128::from(rng.next_u64()) * self.slots.len() as u128;
        let (share, [own, other]) = self.slots[(spot >> 64) as usize];
        std::hint::select_unpredictable((spot as u64) < share, own, other) as usize
    }

    #[inline]
    pub fn can_sort(&self, dice: usize) -> bool {
        dice <= FEW && self.outcomes.len() <= FEW
    }

    /// Throws that many dice, and gives each one's `face`, highest first. It sorts by counting.
    #[inline]
    pub fn throw_sorted<T: Copy + Default>(
        &self,
        dice: usize,
        rng: &mut impl Rng,
        face: impl Fn(usize) -> T,
    ) -> [T; FEW + AT_ONCE] {
        let (mut counts, mut shown) = ([0u8; FEW], 0u64);
        self.pick_several(dice, rng, |pick| {
            counts[pick % FEW] += 1;
            shown |= 1 << (pick % FEW);
        });
        let (mut sorted, mut place) = ([T::default(); FEW + AT_ONCE], 0);
        while let Some(pick) = shown.checked_ilog2() {
            let (face, count) = (face(pick as usize), usize::from(counts[pick as usize]));
            // Writing too many saves a branch that the processor would often guess wrongly.
            sorted[place % FEW..][..AT_ONCE].fill(face);
            if count > AT_ONCE {
                sorted[place..][..count].fill(face);
            }
            (place, shown) = (place + count, shown ^ 1 << pick);
        }
        sorted
    }

    /// The dice of [`Self::throw_sorted`] as they fall, into one row of their columns. The outcomes must be numbers.
    #[inline]
    pub fn throw_into(&self, dice: &mut [Column<i16>], row: usize, rng: &mut impl Rng) {
        let (Some(numbers), count) = (&self.numbers, dice.len()) else { return };
        let mut dice = dice.iter_mut();
        self.pick_several(count, rng, |pick| dice.next().into_iter().for_each(|die| die[row % ROWS] = numbers[pick]));
    }

    #[inline]
    fn pick_several(&self, dice: usize, rng: &mut impl Rng, mut note: impl FnMut(usize)) {
        if !self.fair {
            return (0..dice).for_each(|_| note(self.pick(rng)));
        }
        // Four digits of one random fraction, which leaves each hand within a part in 10^12 of its chance.
        let mut digits = |count: usize| {
            (0..count).fold(rng.next_u64(), |fraction, _| {
                let spot = u128::from(fraction) * self.slots.len() as u128;
                note((spot >> 64) as usize);
                spot as u64
            });
        };
        (0..dice / 4).for_each(|_| digits(4));
        if !dice.is_multiple_of(4) {
            digits(dice % 4);
        }
    }

    /// The dice must come highest first.
    #[inline]
    pub fn hand(&self, dice: impl Iterator<Item = Value>) -> Hand {
        Hand::of_sorted(dice.collect(), self.faces.clone())
    }

    #[inline]
    pub fn draw(&self, rng: &mut impl Rng) -> &Value {
        &self.outcomes[self.pick(rng)]
    }
}
