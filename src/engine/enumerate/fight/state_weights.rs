//! The weight waiting at the start of a turn in each state of a fight.

use super::force::State;
use crate::engine::chances::Measure;
use crate::prob::Wide;

pub(super) struct StateWeights<W> {
    cells: Vec<W>,
    /// More of it, in plain floats as shares of `total`, which the processor adds several at a time. It may be empty.
    shares: Vec<f64>,
    height: usize,
    pub total: W,
    /// The most roundings in anything added to the shares, and the widest losses of the two sides behind them.
    roundings: u64,
    widest: [usize; 2],
}

impl<W: Measure> StateWeights<W> {
    pub fn new([most_a, most_b]: State, total: W) -> Self {
        let cells = vec![W::default(); (most_a + 1) * (most_b + 1)];
        Self { cells, shares: Vec::new(), height: most_a + 1, total, roundings: 0, widest: [0; 2] }
    }

    /// Only for floats that skip what is negligible, since a plain float can underflow.
    pub fn allow_shares(&mut self) {
        self.shares = vec![0.0; self.cells.len()];
    }

    pub fn has_shares(&self) -> bool {
        !self.shares.is_empty()
    }

    /// The states in which the second side's is `b`, by the first side's. Its strikes stay within one of these.
    #[inline]
    pub fn column(&mut self, b: usize) -> &mut [W] {
        &mut self.cells[b * self.height..][..self.height]
    }

    /// Adds `share` times each of `chances` to a column, from the state `[a, b]` up.
    #[inline]
    pub fn add_shares(&mut self, [a, b]: State, share: f64, chances: &[f64]) {
        self.shares[b * self.height + a..].iter_mut().zip(chances).for_each(|(sum, chance)| *sum += share * chance);
    }

    /// Tells of the shares that one state adds: their roundings, and the most that they take off each side.
    pub fn note_shares(&mut self, roundings: u64, losses: [usize; 2]) {
        self.roundings = self.roundings.max(roundings);
        self.widest = [0, 1].map(|side| self.widest[side].max(losses[side]));
    }

    /// Shares cannot count their roundings, so here they are bounded for each step from state to state.
    pub fn roundings_of_a_step(&self) -> u64 {
        if self.has_shares() { self.roundings + ((self.widest[0] + 1) * (self.widest[1] + 1)) as u64 } else { 0 }
    }

    pub fn take(&mut self, [a, b]: State) -> W {
        let mut weight = std::mem::take(&mut self.column(b)[a]);
        if let Some(share) = self.shares.get(b * self.height + a).and_then(|share| W::of_wide(Wide::new(*share, 0))) {
            weight.add_product(&share, &self.total);
            self.roundings = self.roundings.max(weight.take_error());
        }
        weight
    }
}
