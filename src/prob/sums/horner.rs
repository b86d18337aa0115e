//! Horner's rule on rows of weights: the sum of each row times the next power of a short polynomial.
//!
//! ```text
//! Σ t[k] bᵏ = t[0] + b (t[1] + b (t[2] + …))
//! ```
//!
//! A row is packed into one long number with a slot for each weight, so multiplying by a term of b is a shifted
//! addition. Where b seldom changes, it multiplies by the sparse (1 - x) b, and then divides by 1 - x with a running
//! sum. For a plain die, the two are one pass.
//!
//! Invariant: every weight of every partial result fits its slot, so borrows between slots cancel by the end of a step.
//! Cost: rows × the words in the packed row × the terms or changes of b, which are 2 for a plain die.

use dashu_int::Word;

use super::convolve::changes;
use super::poly::{Poly, Rows, Summable};
use crate::diagnostic::Result;
use crate::prob::weights::words::{add_row, add_up_runs, subtract_row, window_sums};
use crate::prob::{Budget, Exact, Weight};

/// Past this many passes over a packed row, there are better ways to multiply it.
const MOST_PASSES: usize = 64;

/// `words` is about the size of the weights.
pub(super) fn row_by_row<W: Summable>(
    terms: &Rows<W>,
    by: &Poly<W>,
    words: usize,
    sums: &mut [W],
    budget: &mut Budget,
) -> Result<()> {
    let mut sum = Vec::new();
    for term in terms.iter().rev() {
        if !sum.is_empty() {
            let mut product = vec![W::default(); by.low as usize];
            W::multiply_rows(&sum, &by.weights, words, &mut product, budget)?;
            sum = product;
        }
        sum.resize(sum.len().max(terms.places(term)), W::default());
        sum.iter_mut().step_by(terms.stride).zip(term).for_each(|(sum, part)| sum.add(part));
    }
    sums.iter_mut().zip(&sum).for_each(|(sum, part)| sum.add(part));
    Ok(())
}

/// Holds the whole row as one long number, with a slot for each weight, so that a step is a few passes over it.
pub(super) fn exact(
    terms: &Rows<Exact>,
    by: &Poly<Exact>,
    words: usize,
    sums: &mut [Exact],
    budget: &mut Budget,
) -> Result<()> {
    let factor = (terms.iter().len() > 1).then(|| Factor::of(by));
    let Some(factor) = factor.filter(|factor| (1..=MOST_PASSES).contains(&factor.passes())) else {
        return row_by_row(terms, by, words, sums, budget);
    };
    let slots = slots(terms, &Exact::sum(&by.weights), budget)?;
    // Rows that grew as they went would touch many times their own size in fresh memory.
    let room = terms.len_by(by) * slots[slots.len() - 1];
    let (mut slot, mut sum, mut product) = (1, Vec::with_capacity(room), Vec::with_capacity(room));
    for (term, wider) in terms.iter().rev().zip(slots) {
        if wider > slot {
            product.clear();
            product.resize(sum.len() / slot * wider, 0);
            product.chunks_mut(wider).zip(sum.chunks(slot)).for_each(|(new, old)| new[..slot].copy_from_slice(old));
            std::mem::swap(&mut sum, &mut product);
            slot = wider;
        }
        budget.spend_on::<Exact>((sum.len() * (factor.passes() + 1)) as u64)?;
        if !sum.is_empty() {
            factor.multiply(&sum, slot, &mut product);
            std::mem::swap(&mut sum, &mut product);
        }
        sum.resize(sum.len().max(terms.places(term) * slot), 0);
        sum.chunks_mut(slot * terms.stride).zip(term).for_each(|(sum, part)| _ = add_row(sum, part.as_words(), 1));
    }
    sums.iter_mut().zip(sum.chunks(slot)).for_each(|(sum, words)| sum.add_slot(words));
    Ok(())
}

/// The words of a slot once each term is in, from the last term to the first. No weight is more than all of them together.
fn slots(terms: &Rows<Exact>, growth: &Exact, budget: &mut Budget) -> Result<Vec<usize>> {
    let (mut bound, mut slot, mut slots) = (Exact::default(), 1, Vec::with_capacity(terms.iter().len()));
    for term in terms.iter().rev() {
        budget.multiply::<Exact>(term.len() + 1, bound.words(), growth.words())?;
        bound.scale(growth);
        if let Some(longest) = term.iter().max_by_key(|part| part.bits()) {
            bound.add_product(longest, &Exact::of(2 * term.len() as u64 - 1));
        }
        if bound.as_words().len() > slot {
            // With a little to spare, long weights are seldom moved.
            slot = bound.as_words().len() * 17 / 16;
        }
        slots.push(slot);
    }
    Ok(slots)
}

/// A polynomial as its terms or, where those are fewer, as the changes from each term to the next.
#[derive(Default)]
struct Factor {
    rises: Vec<(usize, Exact)>,
    /// Empty unless these are changes.
    falls: Vec<(usize, Exact)>,
    /// Rises that each fall again after `run` terms, as an exploding die's do.
    runs: Vec<(usize, Exact)>,
    run: usize,
    low: usize,
    len: usize,
    /// Whether every term is 1.
    is_plain: bool,
}

impl Factor {
    fn of(by: &Poly<Exact>) -> Self {
        let empty = || Self { low: by.low as usize, len: by.len(), ..Self::default() };
        if by.weights.iter().all(|weight| weight.as_words() == [1]) {
            let (rises, falls) = (vec![(0, Exact::one())], vec![(by.len(), Exact::one())]);
            return Self { rises, falls, is_plain: true, ..empty() };
        }
        let terms = by.weights.iter().cloned().enumerate().filter(|(_, weight)| !weight.is_zero()).collect();
        let [rises, falls] = changes(&by.weights);
        let ways = [Self { rises: terms, ..empty() }, Self { rises, falls, ..empty() }, empty().in_runs(&by.weights)];
        ways.into_iter().min_by_key(Self::passes).unwrap_or_default()
    }

    /// With the runs that are as long as the middle one taken out of the changes.
    fn in_runs(mut self, weights: &[Exact]) -> Self {
        let lengths: Vec<usize> =
            weights.chunk_by(Exact::same).filter(|run| !run[0].is_zero()).map(<[_]>::len).collect();
        self.run = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
        let mut rest = Vec::with_capacity(weights.len());
        for run in weights.chunk_by(Exact::same) {
            if run.len() == self.run && !run[0].is_zero() {
                self.runs.push((rest.len(), run[0].clone()));
                rest.resize(rest.len() + run.len(), Exact::default());
            } else {
                rest.extend_from_slice(run);
            }
        }
        [self.rises, self.falls] = changes(&rest);
        self
    }

    fn is_changes(&self) -> bool {
        !(self.falls.is_empty() && self.runs.is_empty())
    }

    fn passes(&self) -> usize {
        let words = self.rises.iter().chain(&self.falls).chain(&self.runs).map(|(_, weight)| weight.as_words().len());
        words.sum::<usize>() + usize::from(self.is_changes()) + 2 * usize::from(!self.runs.is_empty())
    }

    fn multiply(&self, row: &[Word], slot: usize, product: &mut Vec<Word>) {
        let len = row.len() + (self.low + self.len - 1) * slot;
        product.resize(len, 0);
        if self.is_plain && window_sums(row, slot, self.len, &mut product[self.low * slot..]) {
            return product[..self.low * slot].fill(0);
        }
        product.fill(0);
        let mut untouched = true;
        let mut apply =
            |terms: &[(usize, Exact)], pass: fn(&mut [Word], &[Word], Word) -> Word, product: &mut [Word]| {
                for (place, weight) in terms {
                    for (start, &factor) in ((self.low + place) * slot..len).zip(weight.as_words()) {
                        let row = &row[..row.len().min(len - start)];
                        if std::mem::take(&mut untouched) && factor == 1 {
                            product[start..][..row.len()].copy_from_slice(row);
                        } else {
                            pass(&mut product[start..], row, factor);
                        }
                    }
                }
            };
        if !self.runs.is_empty() {
            apply(&self.runs, add_row, product);
            let risen = product[..len - self.run * slot].to_vec();
            subtract_row(&mut product[self.run * slot..], &risen, 1);
        }
        apply(&self.rises, add_row, product);
        apply(&self.falls, subtract_row, product);
        if self.is_changes() {
            add_up_runs(product, slot);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::prob::Uncertainty;
    use crate::settings::Settings;

    fn weight() -> impl Strategy<Value = Exact> {
        let word = prop_oneof![Just(0), Just(1), Just(Word::MAX), any::<Word>()];
        prop_oneof![30 => 0..3usize, 1 => 0..16usize]
            .prop_flat_map(move |len| prop::collection::vec(word.clone(), len))
            .prop_map(|words| Exact::from_words(&words))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn packed_rows_agree_with_plain_ones(
            terms in prop::collection::vec(prop::collection::vec(weight(), 1..4), 1..6),
            runs in prop::collection::vec((weight(), prop_oneof![Just(4), 1..7usize]), 1..9),
            low in 0..3i64,
            stride in 1..4usize,
            plain: bool,
        ) {
            let mut rows = Rows::new(stride);
            terms.into_iter().for_each(|term| rows.push(term));
            let weights = runs.into_iter().flat_map(|(weight, len)| vec![if plain { Exact::one() } else { weight }; len]).collect();
            let by = Poly { low, weights, total: Exact::one(), uncertainty: Uncertainty::default() };
            let budget = &mut Budget::new(&Settings::default(), None);
            let [mut packed, mut by_rows] = [(); 2].map(|()| vec![Exact::one(); rows.len_by(&by) + 1]);
            exact(&rows, &by, 2, &mut packed, budget).unwrap();
            row_by_row(&rows, &by, 2, &mut by_rows, budget).unwrap();
            prop_assert_eq!(packed, by_rows);
        }
    }
}
