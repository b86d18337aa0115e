//! The total of the kept dice when all the dice are alike: a sum over the faces at which the kept dice end.
//!
//! With the lowest kept face at height h, and a of the n dice above it, the k highest have the generating function
//!
//! ```text
//! Σ over h, and over a < k, of   C(n, a) E(n - a) A(x)ᵃ x^(hk)
//! ```
//!
//! where A is one die above that face, counted from h, and E(m) is the ways for m dice to show that face or a lower
//! one, with at most n - k lower. The sum over a is Horner's rule. The middle of a pool sums over both its end faces.
//!
//! Invariant: each throw is counted once, under its own end faces. Cost: faces² × k² products, and faces³ × k² for the
//! middle. The dice that are dropped add only faces × n.

use std::ops::Range;

use super::face_counts::{Group, choose};
use crate::diagnostic::Result;
use crate::prob::sums::poly::Rows;
use crate::prob::{Budget, Poly, Summable, Uncertainty, Weight, binomial_row};

/// A face's height and its weight.
type Face<'a, W> = (usize, &'a W);

/// The weight of each total, unless a sweep would be faster. `heights` must fall, and some dice must be kept.
pub(in crate::prob) fn total<W: Summable>(
    dice: &Group<W>,
    heights: &[usize],
    kept: Range<u32>,
    budget: &mut Budget,
) -> Result<Option<Vec<W>>> {
    let faces: Vec<Face<W>> =
        heights.iter().copied().zip(&dice.weights).filter(|(_, weight)| !weight.is_zero()).collect();
    // Horner's rule costs a step for each change of weight between faces, and the sweep one for each kept die.
    let changes = if W::EXACT {
        dice.weights.windows(2).filter(|pair| !pair[0].same(&pair[1])).count()
    } else {
        dice.weights.len()
    };
    match kept.start {
        0 if changes < 2 * kept.len() => by_lowest_kept(dice, &faces, kept.len(), budget).map(Some),
        1.. if faces.len() * (changes + 2) <= 6 * kept.len() => by_both_ends(dice, &faces, kept, budget).map(Some),
        _ => Ok(None),
    }
}

/// One die that shows one of these faces, counted from `base`.
fn relative<W: Weight>(faces: &[Face<W>], base: usize) -> Result<Poly<W>> {
    Poly::gather(
        faces.iter().map(|(height, weight)| ((height - base) as i64, *weight)),
        W::one(),
        Uncertainty::default(),
    )
}

/// For each face that can be the lowest kept, sums over how many dice lie above it.
///
/// Neighbouring faces of one weight form a block. The dice above a whole block are then multiplied in once for it,
/// and those within it by a sliding window.
fn by_lowest_kept<W: Summable>(dice: &Group<W>, faces: &[Face<W>], kept: usize, budget: &mut Budget) -> Result<Vec<W>> {
    let words = dice.total.power_words(dice.count.into());
    let steps = faces.iter().map(|face| (faces[0].0 - face.0 + 1) as f64).sum::<f64>() * (kept * kept) as f64 / 2.0;
    budget.plan::<W>((steps + (faces.len() * dice.count as usize) as f64 * 3.0) * W::cost(words, 1) as f64)?;
    let (mut result, mut below, mut end, mut terms) = (Vec::new(), W::default(), faces.len(), Rows::new(1));
    // A long block with dice above it costs more than it saves.
    let blocks: Vec<_> = faces.chunk_by(|a, b| a.0 == b.0 + 1 && a.1.same(b.1)).collect();
    let longest = if kept > 16 { 1 } else { usize::MAX };
    for block in
        blocks.iter().enumerate().flat_map(|(i, block)| block.chunks(if i == 0 { usize::MAX } else { longest })).rev()
    {
        end -= block.len();
        let base = block[block.len() - 1].0;
        // By how many dice lie above the block: what the other kept dice add, counted from its lowest face.
        let mut within = vec![Vec::new(); if end == 0 { 1 } else { kept }];
        for (place, &(here, weight)) in block.iter().enumerate().rev() {
            let ways = ways_by_dice_above(dice.count, kept, weight, &below, words, budget)?;
            // The faces of a block have one weight, which goes into the terms, so that a step multiplies by none.
            let one = W::one();
            let higher = relative(&Vec::from_iter(block[..place].iter().map(|face| (face.0, &one))), here)?;
            for (outside, sums) in within.iter_mut().enumerate() {
                let mut picks = W::one();
                terms.clear();
                for (ways, inside) in ways[outside..].iter().take(if place == 0 { 1 } else { kept }).zip(1..) {
                    terms.push([ways.times(&picks)]);
                    picks.scale(&weight.times(&W::of(outside as u64 + inside)));
                    picks = picks.over(&W::of(inside));
                }
                terms.add_to(sums, (here - base) * (kept - outside), &higher, words, budget)?;
            }
            below.add(weight);
        }
        terms.clear();
        within.into_iter().for_each(|sums| terms.push(sums));
        terms.add_to(&mut result, base * kept, &relative(&faces[..end], base)?, words, budget)?;
    }
    Ok(result)
}

/// The middle of a pool. For each two faces that can be the highest and the lowest kept, sums over how many dice lie
/// between them.
fn by_both_ends<W: Summable>(
    dice: &Group<W>,
    faces: &[Face<W>],
    kept: Range<u32>,
    budget: &mut Budget,
) -> Result<Vec<W>> {
    let (skipped, count, words) = (kept.start as usize, kept.len(), dice.total.power_words(dice.count.into()));
    let steps = (0..faces.len()).flat_map(|low| faces[..low].iter().map(move |high| high.0 - faces[low].0 + words / 4));
    let steps = steps.sum::<usize>() as f64 * (count * count) as f64 / 2.0;
    budget.plan::<W>((steps + (faces.len() * dice.count as usize) as f64 * 6.0) * W::cost(words, 1) as f64)?;
    // Where turning every die over changes no chance, each pair of faces also stands for the pair that it turns into.
    let (last, span) = (faces.len() - 1, faces[0].0 + faces[faces.len() - 1].0);
    let is_even = kept.start + kept.end == dice.count
        && faces.iter().zip(faces.iter().rev()).all(|(a, b)| a.0 + b.0 == span && a.1.same(b.1));
    let (mut result, mut doubled, mut rows) = (vec![W::default(); faces[0].0 * count + 1], Vec::new(), Rows::new(1));
    // For each face so far: the ways to make it the highest kept, by how many kept dice show it, from the most down.
    let mut tops: Vec<Vec<W>> = Vec::new();
    // By how many kept dice lie between the two faces, and then how many show the higher: the ways to pick the former.
    let picks: Vec<Vec<W>> = (0..if faces.len() > 2 { count - 1 } else { 1.min(count - 1) })
        .map(|between| {
            budget.multiply::<W>(2 * count, words / 2, 1)?;
            let mut picks = choose::<W>((skipped + between) as u32, between as u32);
            let next = |higher: usize| {
                picks = picks.times(&W::of(higher as u64)).over(&W::of((higher - between) as u64));
                picks.clone()
            };
            Ok((skipped + between + 1..skipped + count).map(next).collect())
        })
        .collect::<Result<_>>()?;
    for (place, &(low, weight)) in faces.iter().enumerate() {
        let [above, below] = [&faces[..place], &faces[place + 1..]].map(|side| W::sum(side.iter().map(|face| face.1)));
        let ways = ways_by_dice_above(dice.count, kept.end as usize, weight, &below, words, budget)?;
        result[low * count].add(&above.polynomial(ways[..=skipped].iter().rev()));

        // The same, times the ways for the other dice to make this face the lowest kept.
        let mut bottoms = Vec::new();
        for (between, picks) in picks.iter().enumerate().take(if place > 1 { count } else { place }) {
            budget.multiply::<W>(picks.len(), words / 2, words / 2)?;
            bottoms.push(Vec::from_iter(picks.iter().zip(&ways[skipped + between + 1..]).map(|(a, b)| a.times(b))));
        }
        let highest = &faces[..if is_even { place.min(last + 1 - place) } else { place }];
        for (top, &(high, _)) in highest.iter().enumerate().filter(|_| count > 1) {
            let inside = &faces[top + 1..place];
            rows.clear();
            rows.stride = high - low;
            for bottom in &bottoms[..if inside.is_empty() { 1 } else { count - 1 }] {
                budget.multiply::<W>(bottom.len(), words / 2, words / 2)?;
                rows.push(bottom.iter().zip(tops[top].iter().rev()).map(|(a, b)| a.times(b)));
            }
            let sums = if is_even && top + place < last { &mut doubled } else { &mut result };
            rows.add_to(sums, low * count + rows.stride, &relative(inside, low)?, words, budget)?;
        }
        if !is_even || 2 * place < last {
            tops.push(ways_to_end_here(kept.end - 1, kept.start, weight, &above, words, budget)?);
        }
    }
    for (total, ways) in doubled.iter().enumerate().filter(|(_, ways)| !ways.is_zero()) {
        result[total].add(ways);
        result[span * count - total].add(ways);
    }
    Ok(result)
}

/// For each number of dice above a face: the ways to pick them, and for the others to make that face the lowest kept.
fn ways_by_dice_above<W: Weight>(
    size: u32,
    kept: usize,
    weight: &W,
    below: &W,
    words: usize,
    budget: &mut Budget,
) -> Result<Vec<W>> {
    let mut all = ways_to_end_here(size, size - kept as u32, weight, below, words, budget)?;
    let mut picks = W::one();
    for (above, ways) in (0..size).zip(&mut all) {
        ways.scale(&picks);
        picks.scale(&W::of((size - above).into()));
        picks = picks.over(&W::of((above + 1).into()));
    }
    Ok(all)
}

/// For each number of dice from `most` down to one more than `dropped`: the ways for each of them to show a face or
/// lie beyond it, with no more than `dropped` beyond.
fn ways_to_end_here<W: Weight>(
    most: u32,
    dropped: u32,
    weight: &W,
    beyond: &W,
    words: usize,
    budget: &mut Budget,
) -> Result<Vec<W>> {
    let either = W::sum([beyond, weight]);
    let row = binomial_row(most.into(), beyond, weight, budget)?;
    let (mut ways, mut edge) = (W::sum(&row[..=dropped as usize]), row[dropped as usize].clone());
    let mut all = Vec::new();
    for dice in (dropped + 1..=most).rev() {
        budget.multiply::<W>(5, words, words.min(4))?;
        all.push(ways.clone());
        edge.scale(&W::of((dice - dropped).into()));
        edge = edge.over(&weight.times(&W::of(dice.into())));
        ways.add_product(&edge, beyond);
        ways = ways.over(&either);
    }
    Ok(all)
}
