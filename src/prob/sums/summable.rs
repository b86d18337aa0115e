//! How each kind of weight adds rolls up.

use super::poly::{Poly, Rows, Summable};
use super::{convolve, horner, recurrence};
use crate::diagnostic::Result;
use crate::prob::{Budget, Exact, Wide};

impl Summable for Exact {
    fn convolve(a: &Poly<Self>, b: &Poly<Self>, budget: &mut Budget) -> Result<Poly<Self>> {
        convolve::whole(a, b, budget)
    }

    fn multiply_rows(a: &[Self], b: &[Self], words: usize, product: &mut Vec<Self>, budget: &mut Budget) -> Result<()> {
        convolve::exact_rows(a, b, words, product, budget)
    }

    fn horner(terms: &Rows<Self>, by: &Poly<Self>, words: usize, sums: &mut [Self], budget: &mut Budget) -> Result<()> {
        horner::exact(terms, by, words, sums, budget)
    }

    fn sum_of_many(terms: &[(Poly<Self>, u64)], budget: &mut Budget) -> Result<Poly<Self>> {
        recurrence::sum_of_many(terms, budget)
    }

    fn split_sum(terms: &[(Poly<Self>, u64)], mark: i64, budget: &mut Budget) -> Result<Option<[Self; 3]>> {
        recurrence::split(terms, mark, budget)
    }
}

impl Summable for Wide {
    fn convolve(a: &Poly<Self>, b: &Poly<Self>, budget: &mut Budget) -> Result<Poly<Self>> {
        convolve::float(a, b, budget)
    }

    fn multiply_rows(a: &[Self], b: &[Self], words: usize, product: &mut Vec<Self>, budget: &mut Budget) -> Result<()> {
        convolve::term_by_term(a, b, words, product, budget)
    }

    fn horner(terms: &Rows<Self>, by: &Poly<Self>, words: usize, sums: &mut [Self], budget: &mut Budget) -> Result<()> {
        horner::row_by_row(terms, by, words, sums, budget)
    }

    fn sum_of_many(terms: &[(Poly<Self>, u64)], budget: &mut Budget) -> Result<Poly<Self>> {
        terms.iter().try_fold(Poly::certain(0), |sum, (term, count)| {
            Self::convolve(&sum, &term.by_squaring(*count, budget)?, budget)
        })
    }

    /// Floats would have to subtract.
    fn split_sum(_: &[(Poly<Self>, u64)], _: i64, _: &mut Budget) -> Result<Option<[Self; 3]>> {
        Ok(None)
    }
}
