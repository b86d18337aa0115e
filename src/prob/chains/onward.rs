//! Where a Markov chain with no cycles ends.
//!
//! weight(t) = Σ weight(s) w(s, t) / Σ w(s, ·), over the states s that lead to t. Invariant: a state has all its weight
//! before it hands any on. Cost: one product of a long number and a short one for each step.

use crate::diagnostic::Result;
use crate::prob::{Budget, Weight, limits};

/// Where a state leads, in proportion to the weights. A step back to itself changes nothing, so it is left out.
pub(in crate::prob) type Row<W> = Vec<(u32, W)>;

/// Carries the weight through rows that all lead onward.
///
/// No path meets two states at the same depth, so the product over the depths of a common multiple of their totals
/// makes every division exact, and no common factor of long numbers is ever needed.
pub(in crate::prob) fn push_through<W: Weight>(
    rows: Vec<Row<W>>,
    start: usize,
    nodes: usize,
    budget: &mut Budget,
) -> Result<(Row<W>, W)> {
    let totals: Vec<W> = rows.iter().map(|row| W::sum(row.iter().map(|(_, weight)| weight))).collect();
    let mut whole = W::one();
    if W::EXACT {
        let (mut depths, mut multiples) = (vec![0; nodes], Vec::<W>::new());
        for (state, (row, total)) in rows.iter().zip(&totals).enumerate() {
            let depth = depths[state];
            row.iter().for_each(|(to, _)| depths[*to as usize] = depths[*to as usize].max(depth + 1));
            multiples.resize_with(multiples.len().max(depth + 1), W::one);
            if row.len() > 1 && !multiples[depth].same(total) {
                budget.spend_on::<W>(
                    W::factor_cost(total.words()) + 2 * W::cost(multiples[depth].words(), total.words()),
                )?;
                multiples[depth] = multiples[depth].common_multiple(total);
            }
        }
        let words = multiples.iter().map(W::bits).sum::<usize>() / 64 + 1;
        let cost = |(row, total): (&Row<W>, &W)| (row.len() + 1) as f64 * W::cost(words, total.words()) as f64;
        budget.plan::<W>(rows.iter().zip(&totals).map(cost).sum())?;
        // Each depth that a step skips costs one more product, so this way suits a chain that seldom skips.
        depths[rows.len()..].fill(multiples.len());
        let mut first_met = depths.clone();
        for (row, depth) in rows.iter().zip(&depths) {
            row.iter().for_each(|(to, _)| first_met[*to as usize] = first_met[*to as usize].min(depth + 1));
        }
        let skipped: usize = depths.iter().zip(&first_met).map(|(depth, first)| depth - first).sum();
        if words > 8 && skipped <= 4 * rows.len() {
            return depth_by_depth(rows, &totals, start, &depths, &multiples, budget);
        }
        multiples.iter().for_each(|multiple| whole.scale(multiple));
    }
    let mut weights = vec![W::default(); nodes];
    weights[start] = whole.clone();
    let (states, mut held) = (rows.len(), 1);
    for (state, (row, total)) in rows.into_iter().zip(totals).enumerate() {
        let weight = std::mem::take(&mut weights[state]);
        if weight.is_zero() {
            continue;
        }
        held += row.iter().filter(|(to, _)| weights[*to as usize].is_zero()).count();
        held -= 1;
        limits::weights::<W>(held, whole.words())?;
        budget.multiply::<W>(row.len() + 1, weight.words(), total.words())?;
        if let [(to, _)] = row[..] {
            weights[to as usize].add(&weight);
            continue;
        }
        let each = weight.over(&total);
        row.iter().for_each(|(to, ways)| weights[*to as usize].add_product(&each, ways));
    }
    let ends = (0..).zip(weights).skip(states).filter(|(_, weight)| !weight.is_zero());
    Ok((ends.collect(), whole))
}

/// As [`push_through`], with each weight out of the product of only the `multiples` above its own depth. The numbers are
/// then half as long on average, and none is divided.
fn depth_by_depth<W: Weight>(
    mut rows: Vec<Row<W>>,
    totals: &[W],
    start: usize,
    depths: &[usize],
    multiples: &[W],
    budget: &mut Budget,
) -> Result<(Row<W>, W)> {
    let deepen = |(weight, reached): &mut (W, usize), depth: usize, budget: &mut Budget| {
        for multiple in multiples[*reached..depth].iter().take(if weight.is_zero() { 0 } else { usize::MAX }) {
            budget.multiply::<W>(1, weight.words(), multiple.words())?;
            weight.scale(multiple);
        }
        *reached = depth;
        Result::Ok(())
    };
    let mut order: Vec<u32> = (0..rows.len() as u32).collect();
    order.sort_by_key(|&state| depths[state as usize]);
    let mut weights = vec![(W::default(), 0); depths.len()];
    weights[start].0 = W::one();
    let mut held = 1;
    for state in order.into_iter().map(|state| state as usize) {
        let (depth, row) = (depths[state], std::mem::take(&mut rows[state]));
        deepen(&mut weights[state], depth, budget)?;
        let weight = std::mem::take(&mut weights[state].0);
        if weight.is_zero() {
            continue;
        }
        held = held + row.iter().filter(|(to, _)| weights[*to as usize].0.is_zero()).count() - 1;
        limits::weights::<W>(held, weight.words())?;
        budget.multiply::<W>(row.len(), weight.words(), multiples[depth].words())?;
        for (to, ways) in &row {
            let share = match row.len() {
                1 => multiples[depth].clone(),
                _ if multiples[depth].same(&totals[state]) => ways.clone(),
                _ => multiples[depth].clone().over(&totals[state]).times(ways),
            };
            let onward = &mut weights[*to as usize];
            deepen(onward, depth + 1, budget)?;
            onward.0.add_product(&weight, &share);
        }
    }
    let (mut ends, mut whole) = (Vec::new(), (W::one(), 0));
    for (end, mut weight) in (0..).zip(weights).skip(rows.len()).filter(|(_, (weight, _))| !weight.is_zero()) {
        deepen(&mut weight, multiples.len(), budget)?;
        ends.push((end, weight.0));
    }
    deepen(&mut whole, multiples.len(), budget)?;
    Ok((ends, whole.0))
}
