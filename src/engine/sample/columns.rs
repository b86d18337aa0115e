//! Works out a formula for many throws at once, with one column of numbers for each of its parts.
//!
//! A pool is a column for each die. It is sorted by Batcher's network, whose comparisons are the same for every throw,
//! so the processor makes several at a time and guesses no branch. Cost: n log² n / 4 comparisons for n dice.

use crate::engine::fast_forms::formula::{Dice, Formula, MOST_NAMES};
use crate::model::Op;

/// Enough to hide the cost of walking the formula, and few enough to stay in the processor's nearest cache.
pub(super) const ROWS: usize = 128;

pub(super) type Column<T = i64> = [T; ROWS];

/// What one roll gave in each throw.
pub(super) enum Drawn {
    Numbers(Box<Column>),
    Dice(Vec<Column<i16>>),
}

/// Puts the dice of each throw in order, highest first.
pub(super) fn sort(dice: &mut [Column<i16>]) {
    let doubling = || std::iter::successors(Some(1), |n| Some(n * 2));
    let count = dice.len();
    for run in doubling().take_while(|&run| run < count) {
        for gap in std::iter::successors(Some(run), |gap| Some(gap / 2)).take_while(|&gap| gap > 0) {
            for start in (gap % run..count - gap).step_by(2 * gap) {
                for upper in (start..start + gap).take_while(|upper| upper + gap < count) {
                    if upper / (2 * run) == (upper + gap) / (2 * run) {
                        let (above, below) = dice.split_at_mut(upper + gap);
                        for (high, low) in above[upper].iter_mut().zip(&mut below[0]) {
                            (*high, *low) = ((*high).max(*low), (*high).min(*low));
                        }
                    }
                }
            }
        }
    }
}

/// For a formula whose slots are places in `drawn`. None if any throw gives no whole number, even on a branch not taken.
pub(super) fn work_out(formula: &Formula, drawn: &[Drawn]) -> Option<Column> {
    Columns { drawn, named: Default::default() }.column(formula)
}

struct Columns<'a> {
    drawn: &'a [Drawn],
    named: [Option<Box<Column>>; MOST_NAMES],
}

impl<'a> Columns<'a> {
    fn column(&mut self, formula: &Formula) -> Option<Column> {
        Some(match formula {
            Formula::Constant(n) => [*n; ROWS],
            Formula::Number(slot) => match &self.drawn[*slot] {
                Drawn::Numbers(numbers) => **numbers,
                Drawn::Dice(_) => return None,
            },
            Formula::Binary(op, sides) => combined(*op, self.column(&sides[0])?, &self.column(&sides[1])?)?,
            Formula::If(parts) => {
                let (test, yes, no) = (self.column(&parts[0])?, self.column(&parts[1])?, self.column(&parts[2])?);
                std::array::from_fn(|row| std::hint::select_unpredictable(test[row] != 0, yes[row], no[row]))
            }
            Formula::Let(depth, parts) => {
                self.named[*depth] = Some(Box::new(self.column(&parts[0])?));
                self.column(&parts[1])?
            }
            Formula::Named(depth) => **self.named[*depth].as_ref()?,
            Formula::Sum(dice) => {
                let mut sums = [0i32; ROWS];
                for die in self.kept(dice).filter(|dice| !dice.is_empty())? {
                    sums.iter_mut().zip(die).for_each(|(sum, face)| *sum += i32::from(*face));
                }
                sums.map(i64::from)
            }
            Formula::Nth(dice, place) => {
                let (dice, mut column) = (self.kept(dice)?, self.column(place)?);
                for (row, cell) in column.iter_mut().enumerate() {
                    let place = if *cell > 0 { *cell - 1 } else { dice.len() as i64 + *cell };
                    *cell = dice.get(usize::try_from(place).ok()?)?[row].into();
                }
                column
            }
            Formula::Count(dice, face) => {
                let face = self.column(face)?;
                let narrow = face.map(|face| face as i16);
                let fits =
                    face.iter().zip(narrow).fold(true, |fits, (face, narrow)| fits & (*face == i64::from(narrow)));
                fits.then_some(count(self.kept(dice)?, |row, die| die == narrow[row]))?
            }
            Formula::CountBetween(dice, low, high) => {
                let narrow = |n: i64| n.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                let (possible, low, high) =
                    (*low <= i64::from(i16::MAX) && *high >= i64::from(i16::MIN), narrow(*low), narrow(*high));
                count(self.kept(dice)?, |_, die| possible & (low <= die) & (die <= high))
            }
            Formula::Total(_) | Formula::Field(..) | Formula::Global(_) => return None,
        })
    }

    fn kept(&self, dice: &Dice) -> Option<&'a [Column<i16>]> {
        let Drawn::Dice(all) = &self.drawn[dice.slot] else { return None };
        Some(dice.keep.map_or(all, |keep| &all[keep.narrow(0..all.len())]))
    }
}

fn count(dice: &[Column<i16>], fits: impl Fn(usize, i16) -> bool) -> Column {
    let mut counts = [0i16; ROWS];
    for die in dice {
        (0..ROWS).for_each(|row| counts[row] += i16::from(fits(row, die[row])));
    }
    counts.map(i64::from)
}

fn combined(op: Op, mut left: Column, right: &Column) -> Option<Column> {
    #[inline(always)]
    fn each(op: Op, left: &mut Column, right: &Column) -> Option<()> {
        left.iter_mut().zip(right).try_for_each(|(a, b)| op.on_integers(*a, *b).map(|result| *a = result))
    }
    // The common operators each get a loop with no choice in it.
    match op {
        Op::Add => each(Op::Add, &mut left, right),
        Op::Subtract => each(Op::Subtract, &mut left, right),
        Op::Multiply => each(Op::Multiply, &mut left, right),
        _ => each(op, &mut left, right),
    }?;
    Some(left)
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_network_sorts_every_number_of_dice() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for count in 0..=64 {
            let mut dice: Vec<Column<i16>> =
                (0..count).map(|_| std::array::from_fn(|row| rng.random_range(-1..=row as i16))).collect();
            let throw = |dice: &[Column<i16>], row: usize| dice.iter().map(|die| die[row]).collect::<Vec<_>>();
            let mut expected: Vec<_> = (0..ROWS).map(|row| throw(&dice, row)).collect();
            expected.iter_mut().for_each(|throw| throw.sort_by(|a, b| b.cmp(a)));
            sort(&mut dice);
            assert_eq!((0..ROWS).map(|row| throw(&dice, row)).collect::<Vec<_>>(), expected);
        }
    }
}
