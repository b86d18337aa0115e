//! Exact sums of many dice, each weight from a few before it.
//!
//! If `g` is the product of the powers `f^n`, then `g' = Σ n * f' * (g / f)`, and each `g / f` is a series that can
//! be extended one coefficient at a time. A die whose weights seldom change is written as a sparse polynomial over
//! `1 - x`, so a plain die costs the same whatever its size.
//!
//! Invariant: each weight is a whole number, so the division by its place leaves nothing over. Cost: the outcomes × the
//! terms of the sparse polynomials, whatever the number of dice.

use dashu_int::IBig;

use num_modular::DivExact;

use crate::diagnostic::Result;
use crate::prob::{Budget, Exact, Poly, Uncertainty, Weight, limits};

/// One `f^n`, with as much of `g / f` as is still needed.
struct Factor {
    first: IBig,
    /// For each later coefficient of `f` that is not zero: its place `j`, its value, and `n * j` times that.
    terms: Vec<(usize, IBig, IBig)>,
    quotient: Vec<IBig>,
}

impl Factor {
    fn new(coefficients: &[IBig], exponent: &IBig) -> Self {
        let later = coefficients.iter().enumerate().skip(1).filter(|(_, value)| !value.is_zero());
        let terms = later.map(|(j, value)| (j, value.clone(), exponent * j * value)).collect();
        Self { first: coefficients[0].clone(), terms, quotient: vec![IBig::ZERO; coefficients.len()] }
    }

    /// Takes coefficient `k` of `g`, and adds this factor's part of coefficient `k` of `g'` to `slope`.
    fn advance(&mut self, k: usize, coefficient: &IBig, slope: &mut IBig) {
        let ring = self.quotient.len();
        let mut next = std::mem::take(&mut self.quotient[k % ring]);
        next.clone_from(coefficient);
        for (j, value, _) in self.terms.iter().take_while(|(j, ..)| *j <= k) {
            let earlier = &self.quotient[(k - j) % ring];
            if *value == IBig::NEG_ONE { next += earlier } else { next -= earlier * value }
        }
        self.quotient[k % ring] = divided(next, &self.first);
        for (j, _, scaled) in self.terms.iter().take_while(|(j, ..)| *j <= k + 1) {
            *slope += &self.quotient[(k + 1 - j) % ring] * scaled;
        }
    }
}

fn divided(x: IBig, by: &IBig) -> IBig {
    if by.is_one() { x } else { x.div_exact(by.clone(), &()).expect("a power of a polynomial has whole coefficients") }
}

/// The recurrence pays where a roll is repeated, and its own weights are short or few.
fn repeated((die, count): &&(Poly<Exact>, u64)) -> bool {
    *count > 2 && (die.len() < 64 || die.total.words() < 3 || *count > 200)
}

pub(in crate::prob) fn sum_of_many(terms: &[(Poly<Exact>, u64)], budget: &mut Budget) -> Result<Poly<Exact>> {
    let many: Vec<_> = terms.iter().filter(repeated).collect();
    let mut sum = match many[..] {
        [] => Poly::certain(0),
        [(die, count)] if die.len() == 2 => die.binomial(*count, budget)?,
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
    let (mut passed, mut last) = (IBig::ZERO, IBig::ZERO);
    coefficients(&varied, 1 + place.min(len - 1 - place), budget, |next| passed += std::mem::replace(&mut last, next))?;
    let rest = IBig::from(product(&varied, |die| &die.total).to_big()) - &passed - &last;
    let fixed = product(&Vec::from_iter(terms.iter().filter(|(die, _)| die.len() == 1)), |die| &die.total);
    let parts = if from_top { [rest, last, passed] } else { [passed, last, rest] };
    Ok(Some(parts.map(|part| weight(&part).times(&fixed))))
}

fn weight(coefficient: &IBig) -> Exact {
    Exact::from_words(coefficient.as_sign_words().1)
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
    coefficients(terms, needed, budget, |coefficient| weights.push(weight(&coefficient)))?;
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
    mut take: impl FnMut(IBig),
) -> Result<()> {
    let (mut factors, (_, words)) = (factors_of(terms), size(terms));
    let short = terms.iter().map(|(die, _)| die.total.words()).max().unwrap_or(1);
    let products = factors.iter().map(|factor| 2 * factor.terms.len() as u64 + 1).sum::<u64>();
    let each = (products as f64 * (Exact::cost(words, short) as f64 + 30.0) / 2.0 + 6.0 * words as f64) as u64;
    budget.plan::<Exact>(count as f64 * each as f64 + 4.0 * Exact::cost(words, words) as f64)?;
    let mut coefficient = IBig::from(product(terms, |die| &die.weights[0]).to_big());
    for k in 0..count {
        budget.spend_on::<Exact>(each)?;
        let mut slope = IBig::ZERO;
        factors.iter_mut().for_each(|factor| factor.advance(k, &coefficient, &mut slope));
        take(std::mem::replace(&mut coefficient, divided(slope, &(k + 1).into())));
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
