//! Exact sums of many dice, each weight from a few before it.
//!
//! If `g` is the product of the powers `f^n`, then `g' = Σ n * f' * (g / f)`, and each `g / f` is a series that can
//! be extended one coefficient at a time. A die whose weights seldom change is written as a sparse polynomial over
//! `1 - x`, so a plain die costs the same whatever its size.
//!
//! Invariant: each weight is a whole number, so the division by its place leaves nothing over. Cost: the outcomes × the
//! terms of the sparse polynomials, whatever the number of dice.

use dashu_int::IBig;

use super::poly::{Poly, Summable, binomial_terms};
use crate::diagnostic::Result;
use crate::prob::{Budget, Exact, Uncertainty, Weight, limits};

/// Multiples of earlier weights, each by how far back it lies: those to add, and then those to take away. In that order
/// no partial sum is negative.
#[derive(Default)]
struct Multiples([Vec<(usize, Exact)>; 2]);

impl Multiples {
    fn push(&mut self, back: usize, factor: IBig) {
        self.0[usize::from(factor < IBig::ZERO)].push((back, Exact::from_words(factor.as_sign_words().1)));
    }
}

/// One `f^n`, with as much of `g / f` as is still needed. That has no negative coefficient.
struct Factor {
    first: Exact,
    /// From each later coefficient `f[j]` that is not zero: `-f[j]`, which leads to the next coefficient of `g / f`.
    onward: Multiples,
    /// Likewise `n * j * f[j]`, which leads to this factor's part of `g'`.
    slope: Multiples,
    /// A ring whose length is a power of two.
    quotient: Vec<Exact>,
}

impl Factor {
    fn new(coefficients: &[IBig], exponent: &IBig) -> Self {
        let (mut onward, mut slope) = (Multiples::default(), Multiples::default());
        for (j, value) in coefficients.iter().enumerate().skip(1).filter(|(_, value)| !value.is_zero()) {
            onward.push(j, -value);
            slope.push(j - 1, exponent * j * value);
        }
        let quotient = vec![Exact::default(); coefficients.len().next_power_of_two()];
        Self { first: Exact::from_words(coefficients[0].as_sign_words().1), onward, slope, quotient }
    }

    fn products(&self) -> usize {
        1 + self.onward.0.iter().chain(&self.slope.0).map(Vec::len).sum::<usize>()
    }

    /// Coefficient `k - back` of `g / f`, which is 0 before the first.
    #[inline]
    fn earlier(&self, k: usize, back: usize) -> &Exact {
        &self.quotient[k.wrapping_sub(back) & (self.quotient.len() - 1)]
    }

    /// Takes coefficient `k` of `g`.
    fn advance(&mut self, k: usize, coefficient: &Exact) {
        let place = k & (self.quotient.len() - 1);
        let (mut next, [added, taken]) = (std::mem::take(&mut self.quotient[place]), &self.onward.0);
        next.clone_from(coefficient);
        added.iter().for_each(|(back, factor)| next.add_product(self.earlier(k, *back), factor));
        taken.iter().for_each(|(back, factor)| next.subtract_product(self.earlier(k, *back), factor));
        self.quotient[place] = next.over(&self.first);
    }
}

/// The recurrence pays where a roll is repeated, and its own weights are short or few.
fn repeated((die, count): &&(Poly<Exact>, u64)) -> bool {
    *count > 2 && (die.len() < 64 || die.total.words() < 3 || *count > 200)
}

pub(in crate::prob) fn sum_of_many(terms: &[(Poly<Exact>, u64)], budget: &mut Budget) -> Result<Poly<Exact>> {
    let many: Vec<_> = terms.iter().filter(repeated).collect();
    let mut sum = match many[..] {
        [] => Poly::certain(0),
        _ => product_of_powers(&many, budget)?,
    };
    for (die, count) in terms.iter().filter(|term| !repeated(term)) {
        sum = Exact::convolve(&sum, &die.by_squaring(*count, budget)?, budget)?;
    }
    Ok(sum)
}

/// The weights of the sum being below, at and above `mark`. It goes only as far as the mark, and keeps no row.
pub(in crate::prob) fn split(
    terms: &[(Poly<Exact>, u64)],
    mark: i64,
    budget: &mut Budget,
) -> Result<Option<[Exact; 3]>> {
    let mut varied: Vec<_> = terms.iter().filter(|(die, _)| die.len() > 1).cloned().collect();
    let (len, words) = size(&Vec::from_iter(&varied));
    let place = mark.checked_sub(terms.iter().map(|(die, n)| die.low * *n as i64).sum());
    let place = place.and_then(|place| usize::try_from(place).ok()).filter(|&place| place < len);
    // A short row is worth keeping for later questions.
    let Some(place) = place.filter(|_| len.saturating_mul(words) > 2000 && varied.iter().all(|term| repeated(&term)))
    else {
        return Ok(None);
    };
    let from_top = place > len / 2;
    varied.iter_mut().filter(|_| from_top).for_each(|(die, _)| die.weights.reverse());
    let varied = Vec::from_iter(&varied);
    let (mut passed, mut last, mut left) = (Exact::default(), Exact::default(), 1 + place.min(len - 1 - place));
    coefficients(&varied, left, budget, &mut |next| {
        left -= 1;
        if left == 0 { &mut last } else { &mut passed }.add(next);
    })?;
    let mut rest = product(&varied, |die| &die.total);
    rest.subtract_product(&Exact::sum([&passed, &last]), &Exact::one());
    let fixed = product(&Vec::from_iter(terms.iter().filter(|(die, _)| die.len() == 1)), |die| &die.total);
    let parts = if from_top { [rest, last, passed] } else { [passed, last, rest] };
    Ok(Some(parts.map(|part| part.times(&fixed))))
}

/// The outcomes of the sum, and the words in each weight.
fn size(terms: &[&(Poly<Exact>, u64)]) -> (usize, usize) {
    terms.iter().fold((1usize, 0usize), |(len, words), (die, n)| {
        let more = (die.len() - 1).saturating_mul(*n as usize);
        (len.saturating_add(more), words.saturating_add(die.total.power_words(*n)))
    })
}

fn product(terms: &[&(Poly<Exact>, u64)], part: fn(&Poly<Exact>) -> &Exact) -> Exact {
    terms.iter().fold(Exact::one(), |product, (die, n)| product.times(&part(die).power(*n)))
}

fn product_of_powers(terms: &[&(Poly<Exact>, u64)], budget: &mut Budget) -> Result<Poly<Exact>> {
    let (len, words) = size(terms);
    limits::outcomes(len)?;
    limits::weights::<Exact>(len, words)?;
    let symmetric = terms.iter().all(|(die, _)| die.weights.iter().eq(die.weights.iter().rev()));
    let needed = if symmetric { len.div_ceil(2) } else { len };
    let mut weights = Vec::with_capacity(len);
    coefficients(terms, needed, budget, &mut |coefficient| weights.push(coefficient.clone()))?;
    for k in needed..len {
        weights.push(weights[len - 1 - k].clone());
    }
    let low = terms.iter().map(|(die, n)| die.low * *n as i64).sum();
    let uncertainty =
        terms.iter().fold(Uncertainty::default(), |uncertainty, (die, n)| uncertainty.and(die.uncertainty.times(*n)));
    Ok(Poly { low, weights, total: product(terms, |die| &die.total), uncertainty })
}

/// Hands the first `count` weights of the sum to `take`.
fn coefficients(
    terms: &[&(Poly<Exact>, u64)],
    count: usize,
    budget: &mut Budget,
    take: &mut dyn FnMut(&Exact),
) -> Result<()> {
    if let [(die, n)] = terms
        && let [miss, hit] = &die.weights[..]
    {
        return binomial_terms(*n, hit, miss, count, budget, take);
    }
    let (mut factors, (_, words)) = (factors_of(terms), size(terms));
    let short = terms.iter().map(|(die, _)| die.total.words()).max().unwrap_or(1);
    let products = factors.iter().map(Factor::products).sum::<usize>();
    let each = (products as f64 * (Exact::cost(words, short) as f64 + 30.0) / 2.0 + 6.0 * words as f64) as u64;
    budget.plan::<Exact>(count as f64 * each as f64 + 4.0 * Exact::cost(words, words) as f64)?;
    let mut coefficient = product(terms, |die| &die.weights[0]);
    for k in 0..count {
        budget.spend_on::<Exact>(each)?;
        take(&coefficient);
        factors.iter_mut().for_each(|factor| factor.advance(k, &coefficient));
        coefficient.clear();
        for own in &factors {
            own.slope.0[0].iter().for_each(|(back, factor)| coefficient.add_product(own.earlier(k, *back), factor));
        }
        for own in &factors {
            own.slope.0[1]
                .iter()
                .for_each(|(back, factor)| coefficient.subtract_product(own.earlier(k, *back), factor));
        }
        coefficient = coefficient.over(&Exact::of(k as u64 + 1));
    }
    Ok(())
}

fn factors_of(terms: &[&(Poly<Exact>, u64)]) -> Vec<Factor> {
    let used = |row: &[IBig]| row.iter().filter(|value| !value.is_zero()).count();
    let mut divisions = IBig::ZERO;
    let mut factors = Vec::new();
    for (die, count) in terms {
        let plain: Vec<IBig> = die.weights.iter().map(|weight| weight.to_big().into()).collect();
        let before = std::iter::once(IBig::ZERO).chain(plain.iter().cloned());
        let changes: Vec<IBig> =
            plain.iter().chain([&IBig::ZERO]).zip(before).map(|(here, before)| here - before).collect();
        let sparse = used(&changes) + 1 < used(&plain);
        if sparse {
            divisions -= *count;
        }
        factors.push(Factor::new(if sparse { &changes } else { &plain }, &(*count).into()));
    }
    if !divisions.is_zero() {
        factors.push(Factor::new(&[IBig::ONE, IBig::NEG_ONE], &divisions));
    }
    factors
}
