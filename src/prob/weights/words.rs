//! Long arithmetic in place, on words that run from the lowest up. Each gives what passes the top of the slice.
//!
//! sum ± row × factor, for a factor of one word. Invariant: the carry fits one word. Cost: one multiplication for each
//! word of the row.

use dashu_int::Word;

/// Words are taken this many at a time, since the processor's carry flag does not outlast a turn of a loop.
const AT_ONCE: usize = 4;

/// Adds `row * factor` to the start of `sum`.
#[inline]
pub(in crate::prob) fn add_row(sum: &mut [Word], row: &[Word], factor: Word) -> Word {
    each_word(sum, row, factor, Word::carrying_add)
}

/// Takes `row * factor` from the start of `rest`.
#[inline]
pub(in crate::prob) fn subtract_row(rest: &mut [Word], row: &[Word], factor: Word) -> Word {
    each_word(rest, row, factor, Word::borrowing_sub)
}

/// Adds to each run of `len` words the one before it, as that has become.
pub(in crate::prob) fn add_up_runs(words: &mut [Word], len: usize) {
    let (mut runs, mut carry) = (words.chunks_mut(len), false);
    let Some(mut before) = runs.next() else { return };
    for run in runs {
        carry = word_by_word(run, &before[..run.len()], carry, Word::carrying_add);
        before = run;
    }
}

/// Makes each slot of `sums` the sum of the `width` slots of `row` that end at its place, which must fit. False if the
/// slots are too long for a sum to stay in the processor's registers.
pub(in crate::prob) fn window_sums(row: &[Word], slot: usize, width: usize, sums: &mut [Word]) -> bool {
    type Pass = fn(&[Word], usize, &mut [Word]);
    #[rustfmt::skip]
    const BY_SLOT: [Pass; 12] = [
        slide::<1>, slide::<2>, slide::<3>, slide::<4>, slide::<5>, slide::<6>,
        slide::<7>, slide::<8>, slide::<9>, slide::<10>, slide::<11>, slide::<12>,
    ];
    BY_SLOT.get(slot - 1).map(|pass| pass(row, width, sums)).is_some()
}

fn slide<const SLOT: usize>(row: &[Word], width: usize, sums: &mut [Word]) {
    let (row, zero, mut sum) = (row.as_chunks::<SLOT>().0, [0; SLOT], [0 as Word; SLOT]);
    for (place, target) in sums.as_chunks_mut::<SLOT>().0.iter_mut().enumerate() {
        let (entering, leaving) =
            (row.get(place).unwrap_or(&zero), row.get(place.wrapping_sub(width)).unwrap_or(&zero));
        let (mut carry, mut borrow) = (false, false);
        for word in 0..SLOT {
            (sum[word], carry) = sum[word].carrying_add(entering[word], carry);
        }
        for word in 0..SLOT {
            (sum[word], borrow) = sum[word].borrowing_sub(leaving[word], borrow);
        }
        *target = sum;
    }
}

#[inline(always)]
fn each_word(all: &mut [Word], row: &[Word], factor: Word, apply: impl Fn(Word, Word, bool) -> (Word, bool)) -> Word {
    let (low, high) = all.split_at_mut(row.len());
    let mut carry =
        if factor == 1 { word_by_word(low, row, false, &apply).into() } else { multiples(low, row, factor, &apply) };
    for target in high {
        let passed;
        (*target, passed) = apply(*target, carry, false);
        if !passed {
            return 0;
        }
        carry = 1;
    }
    carry
}

/// The two must be of one length.
#[inline(always)]
fn word_by_word(
    all: &mut [Word],
    row: &[Word],
    mut carry: bool,
    apply: impl Fn(Word, Word, bool) -> (Word, bool),
) -> bool {
    let ((all, all_left), (row, row_left)) = (all.as_chunks_mut::<AT_ONCE>(), row.as_chunks::<AT_ONCE>());
    for ([a, b, c, d], words) in all.iter_mut().zip(row) {
        (*a, carry) = apply(*a, words[0], carry);
        (*b, carry) = apply(*b, words[1], carry);
        (*c, carry) = apply(*c, words[2], carry);
        (*d, carry) = apply(*d, words[3], carry);
    }
    for (target, word) in all_left.iter_mut().zip(row_left) {
        (*target, carry) = apply(*target, *word, carry);
    }
    carry
}

/// As [`word_by_word`], with `row` multiplied first.
#[inline(always)]
fn multiples(all: &mut [Word], row: &[Word], factor: Word, apply: impl Fn(Word, Word, bool) -> (Word, bool)) -> Word {
    let ((all, all_left), (row, row_left)) = (all.as_chunks_mut::<AT_ONCE>(), row.as_chunks::<AT_ONCE>());
    let (times, mut carry) = (|word: Word| word.carrying_mul(factor, 0), 0);
    for ([a, b, c, d], &[first, second, third, fourth]) in all.iter_mut().zip(row) {
        let (first, second, third, fourth) = (times(first), times(second), times(third), times(fourth));
        let (for_a, over) = first.0.carrying_add(carry, false);
        let (for_b, over) = second.0.carrying_add(first.1, over);
        let (for_c, over) = third.0.carrying_add(second.1, over);
        let (for_d, over) = fourth.0.carrying_add(third.1, over);
        let (top, mut over) = (fourth.1 + Word::from(over), false);
        (*a, over) = apply(*a, for_a, over);
        (*b, over) = apply(*b, for_b, over);
        (*c, over) = apply(*c, for_c, over);
        (*d, over) = apply(*d, for_d, over);
        carry = top + Word::from(over);
    }
    for (target, word) in all_left.iter_mut().zip(row_left) {
        let (part, above) = word.carrying_mul(factor, carry);
        let (changed, over) = apply(*target, part, false);
        (*target, carry) = (changed, above + Word::from(over));
    }
    carry
}
