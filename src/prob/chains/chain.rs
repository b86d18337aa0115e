//! Where a Markov chain ends, cycles included, without using the call stack.
//!
//! A state s with the steps w is eliminated by w(r, t) += w(r, s) w(s, t) / Σ w(s, ·), with its step to itself left out
//! (Grassmann, Taksar and Heyman), so nothing is subtracted. Only steps that lead backward need it.
//!
//! Invariant: each finished row leads only to later states. Cost: linear in the steps without cycles, and at worst
//! cubic in the states of one cycle.

use std::collections::BTreeMap;

use super::components::Components;
use super::onward::{Row, push_through};
use crate::diagnostic::Result;
use crate::prob::{Budget, Weight, limits, weights::dist};

/// Nodes are numbered from 0, the start. A node with no row is an end.
#[derive(Clone)]
pub(crate) struct Chain<W> {
    rows: Vec<Option<Row<W>>>,
    steps: usize,
}

pub(crate) enum Ending<W> {
    /// Each end that is reached, with its weight out of the total.
    Reached { ends: Vec<(u32, W)>, total: W },
    /// Some state can be reached from which no end can.
    Trapped,
}

impl<W: Weight> Chain<W> {
    pub fn new() -> Self {
        Self { rows: Vec::new(), steps: 0 }
    }

    pub fn set_row(&mut self, node: u32, mut row: Row<W>) -> Result<()> {
        row.retain(|(to, _)| *to != node);
        row.sort_by_key(|(to, _)| *to);
        row.dedup_by(|later, kept| {
            let equal = later.0 == kept.0;
            if equal {
                kept.1.add(&later.1);
            }
            equal
        });
        row.shrink_to_fit();
        let nodes = row.last().map_or(node, |(last, _)| node.max(*last)) as usize + 1;
        self.rows.resize_with(self.rows.len().max(nodes), || None);
        self.steps += row.len();
        limits::steps(self.steps)?;
        limits::weights::<W>(self.steps, row.first().map_or(0, |(_, weight)| weight.words()))?;
        self.rows[node as usize] = Some(row);
        Ok(())
    }

    pub fn solve(mut self, budget: &mut Budget) -> Result<Ending<W>> {
        budget.spend(20 * (self.steps + 2 * self.rows.len()) as u64)?;
        let (order, cyclic) = self.order_without_cycles().map_or_else(|| self.order(), |order| (order, 0));
        let mut rank = vec![u32::MAX; self.rows.len()];
        let states = order.iter().filter(|&&node| self.rows[node as usize].is_some());
        let ends = order.iter().filter(|&&node| self.rows[node as usize].is_none());
        let ranked: Vec<u32> = states.chain(ends).copied().collect();
        ranked.iter().enumerate().for_each(|(place, &node)| rank[node as usize] = place as u32);

        // From here on, nodes go by rank: states first, each component before those that it leads to.
        let mut rows: Vec<Row<W>> = ranked.iter().map_while(|&node| self.rows[node as usize].take()).collect();
        rows.iter_mut().flatten().for_each(|(to, _)| *to = rank[*to as usize]);
        let mut roundings = 0;
        for state in 0..rows.len() {
            if rows[state].iter().any(|(to, _)| (*to as usize) < state) {
                let row = std::mem::take(&mut rows[state]);
                let mut row = substitute(row, &mut rows[..state], &mut roundings, budget)?;
                row.retain(|(to, _)| *to as usize != state);
                self.steps += row.len();
                limits::steps(self.steps)?;
                rows[state] = row;
            }
            if rows[state].is_empty() {
                return Ok(Ending::Trapped);
            }
        }
        // Elimination leaves long totals that mostly cancel, which only reducing as we go can find.
        let (mut ends, total) = if W::EXACT && 2 * cyclic > rows.len() {
            let ends = substitute(vec![(rank[0], W::one())], &mut rows, &mut roundings, budget)?;
            let total = W::sum(ends.iter().map(|(_, weight)| weight));
            (ends, total)
        } else {
            push_through(rows, rank[0] as usize, ranked.len(), budget)?
        };
        for (end, weight) in &mut ends {
            *end = ranked[*end as usize];
            weight.add_error(roundings);
        }
        Ok(Ending::Reached { ends, total })
    }

    /// Each node before those it leads to (Kahn). This is near the order in which they were found, and so lie in memory.
    fn order_without_cycles(&self) -> Option<Vec<u32>> {
        let mut ways_in = vec![0u32; self.rows.len()];
        self.rows.iter().flatten().flatten().for_each(|(to, _)| ways_in[*to as usize] += 1);
        let (mut order, mut done) = (Vec::from_iter((ways_in[0] == 0).then_some(0)), 0);
        while let Some(&node) = order.get(done) {
            for (to, _) in self.rows[node as usize].iter().flatten() {
                ways_in[*to as usize] -= 1;
                order.extend((ways_in[*to as usize] == 0).then_some(*to));
            }
            done += 1;
        }
        ways_in.iter().all(|&left| left == 0).then_some(order)
    }

    /// The reachable nodes with each strongly connected component before those it leads to, and how many lie on cycles.
    fn order(&self) -> (Vec<u32>, usize) {
        let Components { order, spans } =
            Components::of(self.rows.len(), |node, i| Some(self.rows[node].as_ref()?.get(i)?.0));
        (order, spans.iter().map(|span| span.len()).filter(|&size| size > 1).sum())
    }
}

/// Replaces each step of `row` to one of the `earlier` states by that state's own steps, which all lead onward.
///
/// By the Markov chain tree theorem, changing one row by a share changes every result by at most twice that share.
/// That bound goes into `roundings`, since counting step by step would grow exponentially.
fn substitute<W: Weight>(
    row: Row<W>,
    earlier: &mut [Row<W>],
    roundings: &mut u64,
    budget: &mut Budget,
) -> Result<Row<W>> {
    let strip = |row: &mut Row<W>| 2 * row.iter_mut().map(|(_, weight)| weight.take_error()).max().unwrap_or(0);
    let mut row: BTreeMap<u32, W> = row.into_iter().collect();
    while let Some(entry) = row.first_entry().filter(|entry| (*entry.key() as usize) < earlier.len()) {
        let (through, weight) = entry.remove_entry();
        let onward = &mut earlier[through as usize];
        *roundings += strip(onward);
        let total = W::sum(onward.iter().map(|(_, weight)| weight));
        budget.spend(25 * onward.len() as u64)?;
        budget.spend_on::<W>(W::factor_cost(total.words().min(weight.words())))?;
        budget.multiply::<W>(onward.len() + if W::EXACT { row.len() } else { 0 }, total.words(), weight.words())?;
        let share = if W::EXACT {
            let common = total.common_factor(&weight);
            let scale = total.over(&common);
            row.values_mut().for_each(|other| other.scale(&scale));
            weight.over(&common)
        } else {
            weight.over(&total)
        };
        onward.iter().for_each(|(to, ways)| row.entry(*to).or_default().add_product(ways, &share));
        if W::EXACT {
            let mut weights: Vec<W> = row.values_mut().map(std::mem::take).collect();
            let mut total = W::sum(&weights);
            limits::weights::<W>(weights.len(), total.words())?;
            dist::reduce(&mut weights, &mut total, budget)?;
            row.values_mut().zip(weights).for_each(|(slot, weight)| *slot = weight);
        }
    }
    let mut row: Row<W> = row.into_iter().collect();
    *roundings += strip(&mut row);
    Ok(row)
}
