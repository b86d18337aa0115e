//! The total of the kept dice of a pool.
//!
//! Faces are visited from one end. When k of the n unplaced dice show a face of weight w and height h, and j of them
//! are kept, the row of totals so far is multiplied by C(n, k) wᵏ and raised by jh. Like dice go to `kept_alike`
//! instead.
//!
//! Invariant: for each set of unplaced dice, the row holds the ways to have placed the others with each total. Cost:
//! faces × kept² × the totals for one kind of die, from whichever end has fewer dice to count.

use super::face_counts::{FaceCounts, SweptPool};
use super::partial_totals::PartialTotals;
use crate::diagnostic::Result;
use crate::prob::{Budget, Poly, Summable, Weight, limits, pools::kept_alike};

/// `scores` gives what each face adds, in the order of the sweep. They must lie close together.
pub(crate) fn total<W: Summable>(pool: SweptPool<W>, scores: &[i64], budget: &mut Budget) -> Result<Poly<W>> {
    let kept = pool.kept.len();
    let reversed = pool.clone().reversed();
    let (pool, mut scores) = if reversed.sweep_size(scores.len(), budget)? < pool.sweep_size(scores.len(), budget)? {
        (reversed, scores.iter().rev().copied().collect())
    } else {
        (pool, scores.to_vec())
    };
    let rising = scores.first() < scores.last();
    if rising {
        scores.iter_mut().for_each(|score| *score = -*score);
    }
    let low = scores.iter().copied().min().unwrap_or(0);
    let heights: Vec<usize> = scores.iter().map(|score| (score - low) as usize).collect();
    let len = heights.iter().max().unwrap_or(&0).saturating_mul(kept).saturating_add(1);
    limits::outcomes(len)?;
    limits::weights::<W>(len, pool.words())?;

    let like_dice = match &pool.groups[..] {
        [dice] if kept > 0 && dice.copies.is_none() && heights.is_sorted_by(|a, b| a > b) => {
            kept_alike::total(dice, &heights, pool.kept.clone(), budget)?
        }
        _ => None,
    };
    let mut weights = like_dice.map_or_else(|| by_sweep(&pool, &heights, budget), Ok)?;
    weights.resize(len, W::default());
    let mut low = low * kept as i64;
    if rising {
        weights.reverse();
        low = -(low + len as i64 - 1);
    }
    Ok(Poly { low, weights, total: pool.total(), uncertainty: pool.uncertainty() })
}

/// Any pool and any kept dice: each set of unplaced dice carries the weights of the total so far.
fn by_sweep<W: Weight>(pool: &SweptPool<W>, heights: &[usize], budget: &mut Budget) -> Result<Vec<W>> {
    let mut face_counts = FaceCounts::new(pool, heights.len(), budget)?;
    let mut layer = vec![PartialTotals::start()];
    for &height in heights {
        let all_choices = face_counts.advance(budget)?;
        // Each row is made at its full length, as growing one would copy it many times.
        let mut spans: Vec<(usize, usize)> = Vec::new();
        for (choices, from) in all_choices.iter().zip(&layer) {
            for choice in choices {
                spans.resize(spans.len().max(choice.next as usize + 1), (usize::MAX, 0));
                let (span, low) = (&mut spans[choice.next as usize], from.low + height * choice.shown as usize);
                *span = (span.0.min(low), span.1.max(low + from.weights.len()));
            }
        }
        let held = spans.iter().map(|(low, end)| end.saturating_sub(*low)).sum();
        limits::steps(held)?;
        let mut next: Vec<PartialTotals<W>> =
            spans.into_iter().map(|(low, end)| PartialTotals::zeros(low..end)).collect();
        for (choices, from) in all_choices.into_iter().zip(layer) {
            let words = from.words();
            limits::weights::<W>(held, words)?;
            for choice in choices {
                budget.multiply::<W>(from.weights.len(), words, choice.ways.words())?;
                next[choice.next as usize].add_raised(&from, height * choice.shown as usize, &choice.ways);
            }
        }
        layer = next;
    }
    let mut result = PartialTotals::default();
    layer.iter().for_each(|end| result.add(end.low, &end.weights));
    Ok(result.into_row())
}
