//! A value in 64 bits.

use crate::eval::code::Throwing;

/// Its kind is in the two lowest bits. A number, a truth or the total of a rolled pool stands in the highest 40.
/// Anything else is a row of the [store](super::store), with flags for what it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Word(i64);

const NUMBER: i64 = 0;
/// A rolled pool of whole numbers, with its place in the store.
const HAND: i64 = 1;
const TRUTH: i64 = 2;
const STORED: i64 = 3;
const SHIFT: u32 = 24;

/// As [`crate::model::Value::has_dice`].
pub(super) const DICE: i64 = 4;
/// It is a rolled pool, or a list or record that holds one.
pub(super) const HANDS: i64 = 8;
pub(super) const ROLL: i64 = 16;
/// It is a roll that may hold a choice.
pub(super) const STEPS: i64 = 32;
pub(super) const TARGET: i64 = 64;
pub(super) const TEXT: i64 = 128;

impl Word {
    #[inline(always)]
    pub fn number(n: i64) -> Option<Self> {
        n.checked_mul(1 << SHIFT).map(Self)
    }

    #[inline(always)]
    pub fn count(n: u32) -> Self {
        Self(i64::from(n) << SHIFT)
    }

    #[inline(always)]
    pub const fn truth(truth: bool) -> Self {
        Self((truth as i64) << SHIFT | TRUTH)
    }

    pub fn hand(total: i64, place: usize) -> Option<Self> {
        Some(Self(Self::number(total).filter(|_| place < 1 << (SHIFT - 2))?.0 | (place as i64) << 2 | HAND))
    }

    /// Shape 0 is that of the values that are not taken apart.
    #[inline(always)]
    pub const fn stored(shape: usize, row: u32, flags: i64) -> Self {
        Self((row as i64) << 32 | (shape as i64) << 8 | flags | STORED)
    }

    /// The shape and the row, if it is stored.
    #[inline(always)]
    pub fn place(self) -> Option<(usize, u32)> {
        match self.0 & 3 {
            STORED => Some(((self.0 as u32 >> 8) as usize, (self.0 >> 32) as u32)),
            HAND => Some((0, (self.0 as u32 & ((1 << SHIFT) - 1)) >> 2)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn flags(self) -> i64 {
        match self.0 & 3 {
            STORED => self.0 & 0xfc,
            HAND => HANDS,
            _ => 0,
        }
    }

    #[inline(always)]
    pub fn is(self, flags: i64) -> bool {
        self.flags() & flags != 0
    }

    /// What arithmetic makes of it. There are bits to spare, so a sum of two cannot overflow.
    #[inline(always)]
    pub fn operand(self) -> Option<i64> {
        (self.0 & 3 != STORED).then_some(self.0 >> SHIFT)
    }

    /// Of a number or a rolled pool.
    #[inline(always)]
    pub fn as_number(self) -> Option<i64> {
        matches!(self.0 & 3, NUMBER | HAND).then_some(self.0 >> SHIFT)
    }

    #[inline(always)]
    pub fn as_truth(self) -> Option<bool> {
        (self.0 & 3 == TRUTH).then_some(self.0 >> SHIFT != 0)
    }

    /// For a word made by [`Self::count`].
    #[inline(always)]
    pub fn as_count(self) -> u32 {
        (self.0 >> SHIFT) as u32
    }

    /// What throwing it gives, where that plainly takes no dice and no work.
    #[inline(always)]
    pub fn unthrown(self, throwing: Throwing) -> Option<Self> {
        match self.0 & 3 {
            HAND if matches!(throwing, Throwing::Truth | Throwing::Plain) => Some(Self(self.0 >> SHIFT << SHIFT)),
            STORED => {
                let totalled = matches!(throwing, Throwing::Truth | Throwing::Plain) && self.is(HANDS);
                (!totalled && !self.waits(throwing)).then_some(self)
            }
            _ => Some(self),
        }
    }

    /// Whether throwing it takes dice.
    #[inline(always)]
    pub fn waits(self, throwing: Throwing) -> bool {
        self.is(match throwing {
            Throwing::Truth | Throwing::Hands => DICE | TARGET,
            Throwing::Plain => DICE,
            Throwing::Outcome => ROLL,
        })
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0 as u64
    }
}
