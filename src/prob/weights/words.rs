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
