//! Where a Markov chain ends, cycles included, without using the call stack.
//!
//! A state s with the steps w is eliminated by w(r, t) += w(r, s) w(s, t) / Σ w(s, ·), with its step to itself left out
//! (Grassmann, Taksar and Heyman), so nothing is subtracted. Only steps that lead backward need it.
//!
//! Invariant: each finished row leads only to later states. Cost: linear in the steps without cycles, and at worst
//! cubic in the states of one cycle.

use std::collections::BTreeMap;

use super::acyclic::push_through;
use super::chain::{Chain, Ending};
use super::components::Components;
use crate::diagnostic::Result;
use crate::prob::{Budget, Weight, limits, weights::dist};

/// Where a state leads, in proportion to the weights.
type Row<W> = Vec<(u32, W)>;

impl<W: Weight> Chain<W> {
    pub fn solve(self, budget: &mut Budget) -> Result<Ending<W>> {
        budget.spend(20 * (self.steps() + 2 * self.nodes()) as u64)?;
        match self.order_without_cycles() {
            Some(order) => push_through(&self, 0, order, budget),
            None => self.with_cycles(budget),
        }
    }

    fn with_cycles(self, budget: &mut Budget) -> Result<Ending<W>> {
        let Components { order, spans } =
            Components::of(self.nodes(), |node, i| self.row(node as u32)?.0.get(i).copied());
        let cyclic: usize = spans.iter().map(|span| span.len()).filter(|&size| size > 1).sum();
        let (mut ranked, ends): (Vec<u32>, Vec<u32>) = order.iter().partition(|&&node| self.row(node).is_some());
        ranked.extend(ends);
        let mut rank = vec![u32::MAX; self.nodes()];
        ranked.iter().enumerate().for_each(|(place, &node)| rank[node as usize] = place as u32);

        // From here on, nodes go by rank: states first, each component before those that it leads to.
        let (mut rows, mut steps, mut words) = (Vec::<Row<W>>::new(), self.steps(), 0);
        for (targets, odds) in ranked.iter().map_while(|&node| self.row(node)) {
            words += targets.len() * self.odds[odds].total.words();
            limits::weights::<W>(words, 1)?;
            rows.push(
                targets.iter().map(|to| rank[*to as usize]).zip(self.odds[odds].weights.iter().cloned()).collect(),
            );
        }
        drop(self);
        let mut roundings = 0;
        for state in 0..rows.len() {
            if rows[state].iter().any(|(to, _)| (*to as usize) < state) {
                let row = std::mem::take(&mut rows[state]);
                let mut row = substitute(row, &mut rows[..state], &mut roundings, budget)?;
                row.retain(|(to, _)| *to as usize != state);
                steps += row.len();
                limits::steps(steps)?;
                rows[state] = row;
            }
            if rows[state].is_empty() {
                return Ok(Ending::Trapped);
            }
        }
        // Elimination leaves long totals that mostly cancel, which only reducing as we go can find.
        let mut ending = if W::EXACT && 2 * cyclic > rows.len() {
            let ends = substitute(vec![(rank[0], W::one())], &mut rows, &mut roundings, budget)?;
            Ending::Reached { total: W::sum(ends.iter().map(|(_, weight)| weight)), ends }
        } else {
            let (mut onward, order) = (Self::default(), (0..rows.len() as u32).collect());
            for (state, row) in (0..).zip(rows) {
                let (targets, weights): (Vec<_>, Vec<_>) = row.into_iter().unzip();
                onward.set_row(state, &targets, &weights, None)?;
            }
            push_through(&onward, rank[0], order, budget)?
        };
        if let Ending::Reached { ends, .. } = &mut ending {
            for (end, weight) in ends {
                *end = ranked[*end as usize];
                weight.add_error(roundings);
            }
        }
        Ok(ending)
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
    let (steps, mut row) = (row, BTreeMap::new());
    row.extend(steps);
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
