//! Where a Markov chain with no cycles ends.
//!
//! weight(t) = Σ weight(s) w(s, t) / Σ w(s, ·), over the states s that lead to t. Invariant: a state has all its weight
//! before it hands any on. Cost: one product of a long number and a short one for each step.

use super::chain::{Chain, Ending, Odds};
use crate::diagnostic::Result;
use crate::prob::{Budget, Weight, limits};

/// Carries the weight from `start` through the states, each of which stands in `order` before those that it leads to.
///
/// No path meets two states at the same depth, so the product over the depths of a common multiple of their totals
/// makes every division exact, and no common factor of long numbers is ever needed.
pub(super) fn push_through<W: Weight>(
    chain: &Chain<W>,
    start: u32,
    order: Vec<u32>,
    budget: &mut Budget,
) -> Result<Ending<W>> {
    if order.iter().any(|&state| row(chain, state).0.is_empty()) {
        return Ok(Ending::Trapped);
    }
    let mut whole = W::one();
    if W::EXACT {
        let depths = Depths::of(chain, &order, budget)?;
        let words = depths.multiples.iter().map(W::bits).sum::<usize>() / 64 + 1;
        let cost = |(targets, odds): (&[u32], &Odds<W>)| {
            (targets.len() + 1) as f64 * W::cost(words, odds.total.words()) as f64
        };
        budget.plan::<W>(order.iter().map(|&state| cost(row(chain, state))).sum())?;
        // Each depth that a step skips costs one more product, so this way suits a chain that seldom skips.
        if words > 8 && depths.skipped <= 4 * order.len() {
            return depths.one_by_one(chain, start, &order, budget);
        }
        depths.multiples.iter().for_each(|multiple| whole.scale(multiple));
    }
    let (mut weights, mut held) = (vec![W::default(); chain.nodes()], 1);
    weights[start as usize] = whole.clone();
    for state in order {
        let (weight, (targets, odds)) = (std::mem::take(&mut weights[state as usize]), row(chain, state));
        if weight.is_zero() {
            continue;
        }
        held = held + targets.iter().filter(|to| weights[**to as usize].is_zero()).count() - 1;
        limits::weights::<W>(held, whole.words())?;
        budget.multiply::<W>(targets.len() + 1, weight.words(), odds.total.words())?;
        if let [to] = targets {
            weights[*to as usize].add(&weight);
            continue;
        }
        let each = weight.over(&odds.total);
        targets.iter().zip(&odds.weights).for_each(|(to, ways)| weights[*to as usize].add_product(&each, ways));
    }
    let ends = (0..).zip(weights).filter(|(_, weight)| !weight.is_zero());
    Ok(Ending::Reached { ends: ends.collect(), total: whole })
}

#[inline]
fn row<W: Weight>(chain: &Chain<W>, state: u32) -> (&[u32], &Odds<W>) {
    chain.row(state).map(|(targets, odds)| (targets, &chain.odds[odds])).expect("an order has no ends")
}

/// A state's depth is the longest way to it.
struct Depths<W> {
    /// By node. An end lies below every state.
    of_nodes: Vec<u32>,
    /// By depth: a common multiple of the totals there.
    multiples: Vec<W>,
    /// How many depths the weights would have to pass over, in all.
    skipped: usize,
}

impl<W: Weight> Depths<W> {
    fn of(chain: &Chain<W>, order: &[u32], budget: &mut Budget) -> Result<Self> {
        let (mut of_nodes, mut first_met, mut multiples) =
            (vec![0; chain.nodes()], vec![u32::MAX; chain.nodes()], Vec::<W>::new());
        // By odds: the last depth whose multiple has taken their total in.
        let mut counted = vec![u32::MAX; chain.odds.len()];
        for &state in order {
            let (depth, Some((targets, odds))) = (of_nodes[state as usize], chain.row(state)) else { continue };
            for to in targets.iter().map(|to| *to as usize) {
                (of_nodes[to], first_met[to]) = (of_nodes[to].max(depth + 1), first_met[to].min(depth + 1));
            }
            multiples.resize_with(multiples.len().max(depth as usize + 1), W::one);
            let (multiple, total) = (&mut multiples[depth as usize], &chain.odds[odds].total);
            if std::mem::replace(&mut counted[odds], depth) != depth && targets.len() > 1 && !multiple.same(total) {
                budget.spend_on::<W>(W::factor_cost(total.words()) + 2 * W::cost(multiple.words(), total.words()))?;
                *multiple = multiple.common_multiple(total);
            }
        }
        let mut skipped = 0;
        for ((node, depth), first) in (0..).zip(&mut of_nodes).zip(first_met) {
            if chain.row(node).is_none() {
                *depth = multiples.len() as u32;
            }
            skipped += depth.saturating_sub(first) as usize;
        }
        Ok(Self { of_nodes, multiples, skipped })
    }

    /// As [`push_through`], with each weight out of the product of only the multiples above its own depth. The numbers
    /// are then half as long on average, and none is divided.
    fn one_by_one(&self, chain: &Chain<W>, start: u32, order: &[u32], budget: &mut Budget) -> Result<Ending<W>> {
        let mut by_depth = vec![Vec::new(); self.multiples.len()];
        order.iter().for_each(|&state| by_depth[self.of_nodes[state as usize] as usize].push(state));
        // Few nodes hold weight at once, so they take turns with its memory. Each has its place, and the depth it is at.
        let (mut places, mut held, mut free) = (vec![u32::MAX; chain.nodes()], vec![(W::one(), 0)], Vec::new());
        places[start as usize] = 0;
        // By odds: the depth at which they were last needed, and their weights out of its multiple.
        let (mut weight, mut shares) = (W::default(), vec![(usize::MAX, Vec::new()); chain.odds.len()]);
        for (depth, (states, multiple)) in by_depth.into_iter().zip(&self.multiples).enumerate() {
            for state in states {
                let place = std::mem::replace(&mut places[state as usize], u32::MAX);
                let (Some(own), Some((targets, odds))) = (held.get_mut(place as usize), chain.row(state)) else {
                    continue;
                };
                self.deepen(own, depth, budget)?;
                weight.clear();
                std::mem::swap(&mut weight, &mut own.0);
                free.push(place);
                limits::weights::<W>(held.len(), weight.words())?;
                budget.multiply::<W>(targets.len(), weight.words(), multiple.words())?;
                let (Odds { weights, total }, scaled) = (&chain.odds[odds], &mut shares[odds]);
                let shares = match targets {
                    [_] => std::slice::from_ref(multiple),
                    _ if multiple.same(total) => weights,
                    _ if scaled.0 == depth => &scaled.1,
                    _ => {
                        let factor = multiple.clone().over(total);
                        *scaled = (depth, weights.iter().map(|ways| ways.times(&factor)).collect());
                        &scaled.1
                    }
                };
                for (&to, share) in targets.iter().zip(shares) {
                    let place = &mut places[to as usize];
                    if *place == u32::MAX {
                        *place = free.pop().unwrap_or(held.len() as u32);
                        held.resize_with(held.len().max(*place as usize + 1), Default::default);
                    }
                    let onward = &mut held[*place as usize];
                    self.deepen(onward, depth + 1, budget)?;
                    onward.0.add_product(&weight, share);
                }
            }
        }
        let (mut ends, mut whole) = (Vec::new(), (W::one(), 0));
        for (end, place) in (0..).zip(places) {
            if let Some(own) = held.get_mut(place as usize).filter(|own| !own.0.is_zero()) {
                self.deepen(own, self.multiples.len(), budget)?;
                ends.push((end, std::mem::take(&mut own.0)));
            }
        }
        self.deepen(&mut whole, self.multiples.len(), budget)?;
        Ok(Ending::Reached { ends, total: whole.0 })
    }

    #[inline]
    fn deepen(&self, (weight, reached): &mut (W, usize), depth: usize, budget: &mut Budget) -> Result<()> {
        let from = std::mem::replace(reached, depth);
        if from < depth && !weight.is_zero() {
            for multiple in &self.multiples[from..depth] {
                budget.multiply::<W>(1, weight.words(), multiple.words())?;
                weight.scale(multiple);
            }
        }
        Ok(())
    }
}
