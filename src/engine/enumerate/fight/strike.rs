//! What one side's volley can do to the other in a given state.

use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::engine::chances::Measure;
use crate::prob::{Uncertainty, Wide};
use crate::sorting::Sorting;

/// How far a volley lowers the defender's state.
pub(super) struct Row<W> {
    /// In rising order.
    losses: Vec<(usize, W)>,
    /// Their chances, for floats to judge what is negligible.
    chances: Vec<f64>,
    /// The same from the greatest loss down, if no loss between is missing.
    falling: Vec<f64>,
    /// For each loss, the chance of it or any smaller one, and of it or any greater one.
    up_to: Vec<f64>,
    from: Vec<f64>,
    /// For each loss, the weight of it or any greater one.
    tails: Vec<W>,
    pub total: W,
    /// The weights of no loss, and of everything else.
    pub nothing: W,
    pub something: W,
    pub uncertainty: Uncertainty,
    /// The most in any of the chances.
    pub roundings: u64,
}

#[derive(Clone)]
pub(super) struct Strike<W> {
    pub row: Rc<Row<W>>,
    /// How many of the row's losses leave the defender standing.
    survived: usize,
    /// Its state when beaten, with the weight of that.
    pub beaten: Beaten<W>,
}

pub(super) type Beaten<W> = SmallVec<[(usize, W); 1]>;

impl<W: Measure> Strike<W> {
    /// On a side with `left` wounds, which ends in the state `wiped_out` if it loses them all.
    #[inline]
    pub fn on(row: Rc<Row<W>>, left: usize, wiped_out: usize) -> Self {
        let survived = row.losses.partition_point(|(loss, _)| *loss < left);
        let beaten = row.tails.get(survived).map(|weight| (wiped_out, weight.clone())).into_iter().collect();
        Self { row, survived, beaten }
    }

    /// From losses in any order, none of which beats the defender.
    pub fn of(mut losses: Vec<(usize, W)>, beaten: Beaten<W>, total: W, uncertainty: Uncertainty) -> Self {
        losses.order_by_key(|(loss, _)| *loss);
        losses.dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1.add(&later.1)).is_some());
        let row = Row::new(losses, W::sum(beaten.iter().map(|(_, weight)| weight)), total, uncertainty);
        Self { survived: row.len(), row: Rc::new(row), beaten }
    }

    /// The losses that leave the defender in the fight, no loss included.
    pub fn losses(&self) -> &[(usize, W)] {
        &self.row.losses[..self.survived]
    }

    pub fn chances(&self) -> &[f64] {
        &self.row.chances[..self.survived]
    }

    /// The chances of a range of the losses from the greatest down, if they follow one another.
    #[inline]
    pub fn falling(&self, stretch: Range<usize>) -> Option<&[f64]> {
        let all = &self.row.falling;
        (!all.is_empty() && !stretch.is_empty()).then(|| &all[all.len() - stretch.end..all.len() - stretch.start])
    }

    pub fn ignore_victory_below(&mut self, least: f64) {
        if least > 0.0 && W::sum(self.beaten.iter().map(|(_, weight)| weight)).share(&self.row.total) < least {
            self.beaten.clear();
        }
    }

    pub fn len(&self) -> usize {
        self.survived + self.beaten.len()
    }

    /// The range of the losses that has less than `least` of the chance on either side of it.
    #[inline]
    pub fn likely(&self, least: f64) -> Range<usize> {
        if least == 0.0 {
            return 0..self.survived;
        }
        let end = self.row.from[..self.survived].partition_point(|&chance| chance >= least);
        self.row.up_to[..end].partition_point(|&chance| chance < least)..end
    }
}

impl<W: Measure> Row<W> {
    pub fn harmless() -> Self {
        Self::new(vec![(0, W::one())], W::default(), W::one(), Uncertainty::default())
    }

    pub fn losses(&self) -> &[(usize, W)] {
        &self.losses
    }

    pub fn len(&self) -> usize {
        self.losses.len()
    }

    /// `rest` is the weight of whatever is known to happen that is not among the losses.
    pub fn new(losses: Vec<(usize, W)>, mut rest: W, total: W, uncertainty: Uncertainty) -> Self {
        if let Some(lost) = W::of_wide(Wide::new(uncertainty.lost, 0)).filter(|lost| !lost.is_zero()) {
            rest.add_product(&lost, &total);
        }
        let rest = (!rest.is_zero()).then_some(rest);
        let mut tails: Vec<W> = losses.iter().map(|(_, weight)| weight.clone()).collect();
        (1..tails.len()).rev().for_each(|i| tails[i - 1] = W::sum([&tails[i - 1], &tails[i]]));
        let harmless = losses.first().filter(|(loss, _)| *loss == 0);
        let something = W::sum(tails.get(usize::from(harmless.is_some())).into_iter().chain(&rest));
        let nothing = harmless.map(|(_, weight)| weight.clone()).unwrap_or_default();
        let chances: Vec<f64> =
            losses.iter().map(|(_, weight)| if W::EXACT { 1.0 } else { weight.share(&total) }).collect();
        let running = |sum: &mut f64, chance: &f64| {
            *sum += chance;
            Some(*sum)
        };
        let unbroken = !W::EXACT && losses.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
        let falling = chances.iter().rev().filter(|_| unbroken).copied().collect();
        let mut from: Vec<f64> = chances.iter().rev().scan(0.0, running).collect();
        from.reverse();
        let roundings = |weight: &W| weight.clone().take_error();
        Self {
            roundings: losses.iter().map(|(_, weight)| roundings(weight)).max().unwrap_or(0) + roundings(&total) + 2,
            up_to: chances.iter().scan(0.0, running).collect(),
            from,
            falling,
            losses,
            chances,
            tails,
            total,
            nothing,
            something,
            uncertainty,
        }
    }
}
