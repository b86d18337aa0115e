//! The sum of two independent rolls of whole numbers, each way of working it out where it is cheapest.
//!
//! c[k] = Σ a[i] b[k - i]. For rows of m and n weights, term by term costs mn products. Sliding uses c[k] - c[k - 1] =
//! Σ a[k - j] (b[j] - b[j - 1]), and costs m + n for each place where b changes. Packing each row into one long number
//! (Kronecker substitution) costs one fast multiplication.
//!
//! Invariant: all three give the same whole numbers, and floats only ever add, so their error stays relative.

use dashu_int::{UBig, Word};

use super::poly::{Poly, Summable};
use crate::diagnostic::Result;
use crate::prob::{Budget, Exact, Uncertainty, Weight, Wide, limits};

/// Every weight kept.
pub(in crate::prob) fn whole<W: Summable>(a: &Poly<W>, b: &Poly<W>, budget: &mut Budget) -> Result<Poly<W>> {
    let (len, words) = (a.len() + b.len() - 1, a.total.words() + b.total.words());
    limits::outcomes(len)?;
    limits::weights::<W>(len, words)?;
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut weights = Vec::with_capacity(len);
    W::multiply_rows(&long.weights, &short.weights, long.total.words(), &mut weights, budget)?;
    Ok(Poly {
        low: a.low + b.low,
        weights,
        total: a.total.times(&b.total),
        uncertainty: a.uncertainty.and(b.uncertainty),
    })
}

fn longest<W: Weight>(row: &[W]) -> usize {
    row.iter().map(W::words).max().unwrap_or(0)
}

fn plain_cost<W: Weight>(a: &[W], b: &[W], words: usize) -> f64 {
    let used = |row: &[W]| row.iter().filter(|weight| !weight.is_zero()).count() as f64;
    used(a) * used(b) * W::cost(words, longest(b)) as f64
}

pub(in crate::prob) fn term_by_term<W: Weight>(
    a: &[W],
    b: &[W],
    words: usize,
    product: &mut Vec<W>,
    budget: &mut Budget,
) -> Result<()> {
    budget.plan::<W>(plain_cost(a, b, words))?;
    let start = product.len();
    product.resize(start + a.len() + b.len() - 1, W::default());
    let terms: Vec<_> = b.iter().enumerate().filter(|(_, weight)| !weight.is_zero()).collect();
    let b_words = longest(b);
    for (i, x) in a.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
        budget.multiply::<W>(terms.len(), x.words(), b_words)?;
        let row = &mut product[start + i..];
        terms.iter().for_each(|&(j, y)| row[j].add_product(x, y));
    }
    Ok(())
}

pub(in crate::prob) fn exact_rows(
    a: &[Exact],
    b: &[Exact],
    words: usize,
    product: &mut Vec<Exact>,
    budget: &mut Budget,
) -> Result<()> {
    let len = (a.len() + b.len()) as f64;
    let b_words = longest(b);
    let plain = plain_cost(a, b, words);
    let changes = 2 + b.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let sliding = len * changes as f64 * Exact::cost(words, b_words) as f64;
    let packed_words = len * (words + b_words + 1) as f64;
    let packed = packed_words * 250.0;
    if packed < plain.min(sliding) && b.len() > 16 {
        budget.plan::<Exact>(packed)?;
        in_one_number(a, b, product, budget)
    } else if sliding < plain {
        budget.plan::<Exact>(sliding)?;
        slide(a, b, product, budget)
    } else {
        term_by_term(a, b, words, product, budget)
    }
}

/// Where a row rises and where it falls, from 0 before its start to 0 after its end, and by how much.
pub(in crate::prob) fn changes(row: &[Exact]) -> [Vec<(usize, Exact)>; 2] {
    let zero = Exact::default();
    let (mut rises, mut falls) = (Vec::new(), Vec::new());
    for j in 0..=row.len() {
        let (before, here) = (j.checked_sub(1).map_or(&zero, |j| &row[j]), row.get(j).unwrap_or(&zero));
        match here.compare(before) {
            std::cmp::Ordering::Greater => rises.extend(here.minus(before).map(|gap| (j, gap))),
            std::cmp::Ordering::Less => falls.extend(before.minus(here).map(|gap| (j, gap))),
            std::cmp::Ordering::Equal => {}
        }
    }
    [rises, falls]
}

/// Each weight from the one before it, by looking only where `b` changes: two places for a plain die.
fn slide(a: &[Exact], b: &[Exact], product: &mut Vec<Exact>, budget: &mut Budget) -> Result<()> {
    let ([rises, falls], b_words) = (changes(b), longest(b));
    let mut running = Exact::default();
    for k in 0..a.len() + b.len() - 1 {
        budget.multiply::<Exact>(rises.len() + falls.len(), running.words(), b_words)?;
        for (j, by) in &rises {
            a.get(k.wrapping_sub(*j)).inspect(|x| running.add_product(x, by));
        }
        for (j, by) in &falls {
            a.get(k.wrapping_sub(*j)).inspect(|x| running.subtract_product(x, by));
        }
        product.push(running.clone());
    }
    Ok(())
}

/// Packs each row into one long number, so that a fast multiplication does all the pairs at once.
fn in_one_number(a: &[Exact], b: &[Exact], product: &mut Vec<Exact>, budget: &mut Budget) -> Result<()> {
    /// One multiplication cannot be interrupted, so long rows go piece by piece.
    const PIECE_WORDS: usize = 1 << 17;
    let size = |row: &[Exact]| row.iter().map(|weight| weight.as_words().len()).max().unwrap_or(0);
    let slot = size(a) + size(b) + 1;
    let pack = |row: &[Exact]| {
        let mut words = vec![0 as Word; row.len() * slot];
        for (weight, place) in row.iter().zip(words.chunks_mut(slot)) {
            place[..weight.as_words().len()].copy_from_slice(weight.as_words());
        }
        UBig::from_words(&words)
    };
    let start = product.len();
    product.resize(start + a.len() + b.len() - 1, Exact::default());
    let piece = (PIECE_WORDS / slot).max(1);
    for (i, left) in a.chunks(piece).enumerate() {
        for (j, right) in b.chunks(piece).enumerate() {
            budget.spend_on::<Exact>(((left.len() + right.len()) * slot * 250) as u64)?;
            let packed = pack(left) * pack(right);
            for (sum, words) in product[start + (i + j) * piece..].iter_mut().zip(packed.as_words().chunks(slot)) {
                sum.add(&Exact::from_words(words));
            }
        }
    }
    Ok(())
}

/// Long rows go through plain floats, which are several times faster. Their far tails count as lost.
pub(in crate::prob) fn float(a: &Poly<Wide>, b: &Poly<Wide>, budget: &mut Budget) -> Result<Poly<Wide>> {
    /// Lifts chances so that no product of two that are kept falls below the range of a float.
    const LIFT: f64 = f64::from_bits((1023 + 500) << 52);
    let pairs = a.len() as f64 * b.len() as f64;
    if pairs < 1e6 || plain_cost(&a.weights, &b.weights, 1) < pairs / 2.0 {
        return whole(a, b, budget)?.reduced(budget);
    }
    let cut = if pairs < 4e8 { 1e-300 } else { 1e-30 };
    let lifted = |poly: &Poly<Wide>| {
        let shares: Vec<Wide> = poly.weights.iter().map(|weight| weight.over(&poly.total)).collect();
        let chances: Vec<f64> = shares.iter().map(|share| share.to_f64()).collect();
        let first = chances.iter().position(|&chance| chance >= cut).unwrap_or(0);
        let last = chances.iter().rposition(|&chance| chance >= cut).unwrap_or(0);
        let lost = chances.iter().filter(|&&chance| chance < cut).sum::<f64>() * 1.001;
        let row: Vec<f64> = chances[first..=last].iter().map(|&x| if x < cut { 0.0 } else { x * LIFT }).collect();
        let roundings = shares.iter().map(|share| share.roundings()).max().unwrap_or(0);
        (poly.low + first as i64, row, roundings, poly.uncertainty.and(Uncertainty::losing(lost)))
    };
    let (a_low, a_row, a_roundings, a_doubt) = lifted(a);
    let (b_low, b_row, b_roundings, b_doubt) = lifted(b);
    limits::outcomes(a_row.len() + b_row.len())?;
    budget.plan::<Wide>(a_row.len() as f64 * b_row.len() as f64 / 3.0)?;
    let mut sums = vec![0.0; a_row.len() + b_row.len() - 1];
    for (i, x) in a_row.iter().enumerate() {
        budget.spend(1 + b_row.len() as u64 / 3)?;
        sums[i..].iter_mut().zip(&b_row).for_each(|(sum, y)| *sum += x * y);
    }
    let roundings = a_roundings.saturating_add(b_roundings).saturating_add(a_row.len().min(b_row.len()) as u32 + 1);
    let weights = sums.into_iter().map(|sum| Wide::new(sum, roundings)).collect();
    Poly { low: a_low + b_low, weights, total: Wide::new(LIFT * LIFT, 0), uncertainty: a_doubt.and(b_doubt) }
        .reduced(budget)
}
