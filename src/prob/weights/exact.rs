//! Whole numbers as weights.
//!
//! Nearly all the work is adding a product of short numbers to a sum. Doing that in place is several times faster than
//! through a general library, so that much is done here, and everything long or subtle is left to `dashu`.
//!
//! The one formula is sum += a × b, word by word with a carry. Invariant: words run from the lowest up, and the highest
//! is never 0, so equal numbers have equal words. Cost: the product of the two lengths, with no allocation up to four
//! words.

use std::cmp::Ordering;

use dashu_int::ops::Gcd;
use dashu_int::{DoubleWord, UBig, Word};
use num_modular::DivExact;
use smallvec::SmallVec;

use super::weight::Weight;
use super::wide::Wide;
use super::words::{add_row, subtract_row};
use crate::number::fraction;

/// Past this many words in both factors, the library's multiplication is the faster.
const SHORT: usize = 24;

/// Lowest word first, and never with a zero on top.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Exact(SmallVec<[Word; 4]>);

impl Clone for Exact {
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.0.clear();
        self.0.extend_from_slice(&other.0);
    }
}

impl Exact {
    pub fn from_words(words: &[Word]) -> Self {
        let mut whole = Self(SmallVec::from_slice(words));
        whole.trim();
        whole
    }

    pub fn as_words(&self) -> &[Word] {
        &self.0
    }

    /// Adds a number whose highest words may be zeros.
    pub fn add_slot(&mut self, words: &[Word]) {
        self.add_words(&words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)]);
    }

    pub fn to_big(&self) -> UBig {
        UBig::from_words(&self.0)
    }

    #[inline]
    fn trim(&mut self) {
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
    }

    #[inline]
    fn make_room(&mut self, words: usize) {
        if self.0.capacity() < words {
            self.0.reserve_exact(words + 1 - self.0.len());
        }
        match words - self.0.len() {
            1 => self.0.push(0),
            more => self.0.extend(std::iter::repeat_n(0, more)),
        }
    }

    #[inline]
    fn double(&self) -> Option<DoubleWord> {
        match self.0[..] {
            [] => Some(0),
            [low] => Some(low.into()),
            [low, high] => Some(DoubleWord::from(high) << Word::BITS | DoubleWord::from(low)),
            _ => None,
        }
    }

    #[inline]
    fn of_double(n: DoubleWord) -> Self {
        let words = (DoubleWord::BITS - n.leading_zeros()).div_ceil(Word::BITS);
        Self(SmallVec::from_buf_and_len([n as Word, (n >> Word::BITS) as Word, 0, 0], words as usize))
    }

    fn add_any_product(&mut self, a: &Self, b: &Self) {
        if let (long @ [_, _, _, ..], &[factor]) = (&a.0[..], &b.0[..])
            && self.0.len() >= long.len()
        {
            let carry = add_row(&mut self.0, long, factor);
            return self.push_carry(carry);
        }
        let product = a.double().zip(b.double()).and_then(|(a, b)| a.checked_mul(b));
        match product.and_then(|product| product.checked_add(self.double()?)) {
            Some(sum) => *self = Self::of_double(sum),
            None => self.add_long_product(a, b),
        }
    }

    #[inline(never)]
    fn add_long_product(&mut self, a: &Self, b: &Self) {
        let (long, short) = if a.0.len() >= b.0.len() { (&a.0[..], &b.0[..]) } else { (&b.0[..], &a.0[..]) };
        match *short {
            [] => return,
            [factor] if self.is_zero() => return self.set_multiple(long, factor),
            [1] => return self.add_words(long),
            _ if short.len() > SHORT => return self.add(&Self::of_big(&(a.to_big() * b.to_big()))),
            _ => {}
        }
        let words = long.len() + short.len();
        // A sum that is already longer, and whose top word has room for a carry, need not grow.
        if self.0.len() < words
            || self.0[self.0.len() - 1].leading_zeros() == 0
            || (self.0.len() == words && (long[long.len() - 1] | short[short.len() - 1]).leading_zeros() == 0)
        {
            self.make_room(self.0.len().max(words) + usize::from(!self.is_zero()));
        }
        let sum = &mut self.0[..];
        short.iter().enumerate().for_each(|(place, &factor)| _ = add_row(&mut sum[place..], long, factor));
        self.trim();
    }

    /// For a factor that is not zero.
    #[inline]
    fn scale_by_word(&mut self, factor: Word) {
        if factor != 1 {
            let mut carry = 0;
            self.0.iter_mut().for_each(|word| (*word, carry) = word.carrying_mul(factor, carry));
            self.push_carry(carry);
        }
    }

    /// For a zero.
    #[inline]
    fn set_multiple(&mut self, words: &[Word], factor: Word) {
        if self.0.capacity() < words.len() {
            self.0.reserve_exact(words.len() + 2);
        }
        self.0.extend_from_slice(words);
        self.scale_by_word(factor);
    }

    #[inline]
    fn add_words(&mut self, words: &[Word]) {
        let (low, high) = words.split_at(words.len().min(self.0.len()));
        if !high.is_empty() {
            self.0.reserve_exact(high.len());
            self.0.extend_from_slice(high);
        }
        let carry = add_row(&mut self.0, low, 1);
        self.push_carry(carry);
    }

    #[inline]
    fn push_carry(&mut self, carry: Word) {
        if carry != 0 {
            self.0.reserve_exact(1);
            self.0.push(carry);
        }
    }

    /// Takes away `a * b`, which must not be larger.
    #[inline]
    pub fn subtract_product(&mut self, a: &Self, b: &Self) {
        for (place, &factor) in b.0.iter().enumerate().filter(|_| !a.is_zero()) {
            subtract_row(&mut self.0[place..], &a.0, factor);
        }
        self.trim();
    }

    /// Division that leaves nothing over is multiplication by an inverse, from the lowest word up.
    fn divide_by_word(&mut self, divisor: Word) {
        let (twos, odd) = (divisor.trailing_zeros(), divisor >> divisor.trailing_zeros());
        // The first guess has five bits right, and each round doubles them (Newton).
        let better = |inverse: Word, _| inverse.wrapping_mul((2 as Word).wrapping_sub(odd.wrapping_mul(inverse)));
        let inverse = (0..4).fold(odd.wrapping_mul(3) ^ 2, better);
        let (words, mut borrow) = (&mut self.0[..], 0);
        for i in 0..words.len() {
            let pair =
                DoubleWord::from(words.get(i + 1).copied().unwrap_or(0)) << Word::BITS | DoubleWord::from(words[i]);
            let (rest, under) = ((pair >> twos) as Word).overflowing_sub(borrow);
            words[i] = rest.wrapping_mul(inverse);
            borrow = ((DoubleWord::from(words[i]) * DoubleWord::from(odd)) >> Word::BITS) as Word + Word::from(under);
        }
        assert_eq!(borrow, 0, "{EXACT_DIVISION}");
        self.trim();
    }
}

const EXACT_DIVISION: &str = "the denominator was chosen to make this division exact";

impl Weight for Exact {
    const EXACT: bool = true;

    #[inline]
    fn of(n: u64) -> Self {
        Self::of_double(n as DoubleWord)
    }

    #[inline]
    fn of_big(n: &UBig) -> Self {
        Self(SmallVec::from_slice(n.as_words()))
    }

    fn of_wide(_: Wide) -> Option<Self> {
        None
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn same(&self, other: &Self) -> bool {
        self == other
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.0.len().cmp(&other.0.len()).then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        if let Some(sum) = self.double().zip(other.double()).and_then(|(a, b)| a.checked_add(b)) {
            *self = Self::of_double(sum);
            return;
        }
        self.add_words(&other.0);
    }

    fn minus(&self, less: &Self) -> Option<Self> {
        let mut rest = self.clone();
        rest.subtract_product(less, &Self::one());
        Some(rest)
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        if let ([a], [b]) = (&self.0[..], &other.0[..]) {
            return Self::of_double(DoubleWord::from(*a) * DoubleWord::from(*b));
        }
        let mut product = Self::default();
        product.add_any_product(self, other);
        product
    }

    #[inline]
    fn scale(&mut self, factor: &Self) {
        if let [word] = factor.0[..] { self.scale_by_word(word) } else { *self = self.times(factor) }
    }

    #[inline(always)]
    fn add_product(&mut self, a: &Self, b: &Self) {
        // Most sums keep their length, and so can change in place.
        match (&a.0[..], &b.0[..], &mut self.0[..]) {
            ([a], [b], [low]) if let (new, 0) = a.carrying_mul(*b, *low) => *low = new,
            ([a], [b], [low, high])
                if let (new_low, carry) = a.carrying_mul(*b, *low)
                    && let Some(new_high) = high.checked_add(carry) =>
            {
                (*low, *high) = (new_low, new_high);
            }
            _ => self.add_any_product(a, b),
        }
    }

    fn add_multiples(sums: &mut [Self], row: &[Self], factor: &Self) {
        let word = if let [word] = factor.0[..] { Some(word) } else { None };
        for (sum, weight) in sums.iter_mut().zip(row) {
            match (word, &weight.0[..], &mut sum.0[..]) {
                (_, [], _) => {}
                (Some(word), [part], [low]) if let (new, 0) = part.carrying_mul(word, *low) => *low = new,
                (Some(word), part @ ([_] | [_, _]), [low, high])
                    if let (new_low, carry) = part[0].carrying_mul(word, *low)
                        && let (new_high, 0) = part.get(1).unwrap_or(&0).carrying_mul_add(word, *high, carry) =>
                {
                    (*low, *high) = (new_low, new_high);
                }
                _ => sum.add_any_product(weight, factor),
            }
        }
    }

    #[inline]
    fn over(mut self, divisor: &Self) -> Self {
        match divisor.0[..] {
            [1] => {}
            [word] => self.divide_by_word(word),
            _ => return Self::of_big(&self.to_big().div_exact(divisor.to_big(), &()).expect(EXACT_DIVISION)),
        }
        self
    }

    fn common_factor(&self, other: &Self) -> Self {
        if self.is_zero() || self == other { other.clone() } else { Self::of_big(&self.to_big().gcd(other.to_big())) }
    }

    fn common_multiple(&self, other: &Self) -> Self {
        other.clone().over(&self.common_factor(other)).times(self)
    }

    fn share(&self, total: &Self) -> f64 {
        match (&self.0[..], &total.0[..]) {
            ([part], [total]) => *part as f64 / *total as f64,
            _ => fraction::ratio_to_f64(&self.to_big(), &total.to_big()),
        }
    }

    #[inline]
    fn bits(&self) -> usize {
        self.0.last().map_or(0, |top| self.0.len() * Word::BITS as usize - top.leading_zeros() as usize)
    }

    #[inline]
    fn cost(a: usize, b: usize) -> u64 {
        let (short, long) = (a.min(b).max(1) as u64, a.max(b) as u64);
        // Long multiplication gives way to faster methods at a few dozen words.
        let each = if short > 32 { (32 * short).isqrt() } else { short + 1 };
        long.saturating_mul(each).saturating_add(if long > 2 { 15 } else { 6 })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Words at the edges are what make carries run.
    fn whole() -> impl Strategy<Value = Exact> {
        let word =
            prop_oneof![Just(0), Just(1), Just(Word::MAX), Just(Word::MAX / 2), Just(Word::MAX / 2 + 1), any::<Word>()];
        prop_oneof![4 => 0..4usize, 1 => 0..40usize]
            .prop_flat_map(move |len| prop::collection::vec(word.clone(), len))
            .prop_map(|words| Exact::from_words(&words))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn arithmetic_agrees_with_the_library(sum in whole(), a in whole(), b in whole()) {
            let mut result = sum.clone();
            result.add_product(&a, &b);
            prop_assert_eq!(&result, &Exact::of_big(&(sum.to_big() + a.to_big() * b.to_big())));
            let mut row = [sum.clone()];
            Exact::add_multiples(&mut row, std::slice::from_ref(&a), &b);
            prop_assert_eq!(&row[0], &result);
            result.subtract_product(&a, &b);
            prop_assert_eq!(&result, &sum);
            let mut scaled = a.clone();
            scaled.scale(&b);
            prop_assert_eq!(&scaled, &a.times(&b));
            result.add(&a);
            prop_assert_eq!(&result, &Exact::of_big(&(sum.to_big() + a.to_big())));
            prop_assert_eq!(a.compare(&b), a.to_big().cmp(&b.to_big()));
            if !b.is_zero() {
                prop_assert_eq!(a.times(&b).over(&b), a);
            }
        }
    }
}
