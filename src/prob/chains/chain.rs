//! A Markov chain with its weights. Most nodes throw one of a few rolls, so each list of weights is stored once.
//!
//! Invariant: no node leads to itself, which changes nothing, or twice to another.

use crate::diagnostic::Result;
use crate::prob::{Weight, limits};

/// Nodes are numbered from 0, the start. A node with no row is an end.
#[derive(Clone, Default)]
pub(crate) struct Chain<W> {
    /// By node: its place in `odds`, and its first place in `targets`.
    rows: Vec<Option<(u32, u32)>>,
    targets: Vec<u32>,
    pub(super) odds: Vec<Odds<W>>,
    words: usize,
    /// By the caller's number for a roll: the last way in which its edges merged, and the odds that came of it.
    merges: Vec<Option<(Vec<u32>, u32)>>,
    /// By node: the last place in `targets` that led to it.
    latest: Vec<u32>,
    /// For each edge of the row in hand: its place in the row, unless it leads straight back.
    places: Vec<u32>,
}

#[derive(Clone)]
pub(super) struct Odds<W> {
    pub weights: Vec<W>,
    pub total: W,
}

pub(crate) enum Ending<W> {
    /// Each end that is reached, with its weight out of the total.
    Reached { ends: Vec<(u32, W)>, total: W },
    /// Some state can be reached from which no end can.
    Trapped,
}

impl<W: Weight> Chain<W> {
    /// Where a node leads, in proportion to the weights. Rows with the same `roll` must have the same weights.
    pub fn set_row(&mut self, node: u32, targets: &[u32], weights: &[W], roll: Option<u32>) -> Result<()> {
        let nodes = self.rows.len().max(targets.iter().fold(node, |last, to| last.max(*to)) as usize + 1);
        self.rows.resize(nodes, None);
        self.latest.resize(nodes, u32::MAX);
        let first = self.targets.len() as u32;
        self.places.clear();
        for &to in targets {
            let latest = &mut self.latest[to as usize];
            if to != node && !(first..u32::MAX).contains(latest) {
                *latest = self.targets.len() as u32;
                self.targets.push(to);
            }
            self.places.push(if to == node { u32::MAX } else { *latest - first });
        }
        limits::steps(self.targets.len())?;
        let known = roll.and_then(|roll| self.merges.get(roll as usize)?.as_ref());
        let odds = match known.filter(|(places, _)| places.iter().eq(&self.places)) {
            Some((_, odds)) => *odds,
            None => self.merged(weights, self.targets.len() - first as usize, roll)?,
        };
        self.rows[node as usize] = Some((odds, first));
        Ok(())
    }

    fn merged(&mut self, weights: &[W], len: usize, roll: Option<u32>) -> Result<u32> {
        let mut sums = vec![W::default(); len];
        for (&place, weight) in self.places.iter().zip(weights) {
            match sums.get_mut(place as usize) {
                Some(sum) if sum.is_zero() => sum.clone_from(weight),
                Some(sum) => sum.add(weight),
                None => {}
            }
        }
        let (total, odds) = (W::sum(&sums), self.odds.len() as u32);
        self.words += len * total.words();
        limits::weights::<W>(self.words, 1)?;
        self.odds.push(Odds { weights: sums, total });
        if let Some(roll) = roll.map(|roll| roll as usize) {
            self.merges.resize(self.merges.len().max(roll + 1), None);
            self.merges[roll] = Some((self.places.clone(), odds));
        }
        Ok(odds)
    }

    pub(super) fn nodes(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn steps(&self) -> usize {
        self.targets.len()
    }

    /// Where a node leads, and its place in `odds`. None for an end.
    #[inline]
    pub(super) fn row(&self, node: u32) -> Option<(&[u32], usize)> {
        let (odds, first) = self.rows[node as usize]?;
        Some((&self.targets[first as usize..][..self.odds[odds as usize].weights.len()], odds as usize))
    }

    /// The nodes that are not ends, each before those that it leads to (Kahn), unless there is a cycle. This is near the
    /// order in which they were found, and so lie in memory.
    pub(super) fn order_without_cycles(&self) -> Option<Vec<u32>> {
        let mut ways_in = vec![0u32; self.nodes()];
        self.targets.iter().for_each(|to| ways_in[*to as usize] += 1);
        let (mut order, mut done) = (Vec::with_capacity(self.nodes()), 0);
        order.extend((ways_in[0] == 0).then_some(0));
        while let Some(&node) = order.get(done) {
            for &to in self.row(node).map_or(&[][..], |(targets, _)| targets) {
                ways_in[to as usize] -= 1;
                if ways_in[to as usize] == 0 {
                    order.push(to);
                }
            }
            done += 1;
        }
        order.retain(|&node| self.rows[node as usize].is_some());
        ways_in.iter().all(|&left| left == 0).then_some(order)
    }
}
