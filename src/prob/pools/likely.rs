//! Lets a large sweep in floats leave out what almost never happens.
//!
//! With `rest(u)` the ways to place the unplaced dice `u` on the faces still to come, a choice that leads from `u` to
//! `v` has the chance `ways × rest(v) / rest(u)`. The number of dice on a face lies within ten standard deviations of
//! its mean all but always, so the states worth keeping grow as √n for each pool, and not as n. Whatever is left out is
//! added up, and becomes part of the answer's bound.

use super::face_counts::Choice;
use crate::prob::Weight;
use crate::sorting::Sorting;

/// A sweep leaves nothing out while it would take fewer steps than this in all.
pub(in crate::prob) const AFFORDABLE: f64 = 6e7;
/// The most chance that one cut may drop. Ten million cuts still drop under 1e-13.
pub(in crate::prob) const NEGLIGIBLE: f64 = 1e-20;

/// The chance of one of several options, which stand likeliest first.
#[derive(Clone, Copy)]
pub(in crate::prob) struct Likelihood {
    pub own: f64,
    /// With that of all the later ones.
    pub onward: f64,
}

/// Sorts options by their chances, likeliest first.
pub(in crate::prob) fn ranked<T>(options: &mut Vec<T>, chances: impl IntoIterator<Item = f64>) -> Vec<Likelihood> {
    let mut both: Vec<_> = chances.into_iter().zip(options.drain(..)).collect();
    both.order_by(|a, b| b.0.total_cmp(&a.0));
    let mut ranked: Vec<_> = both.iter().map(|&(own, _)| Likelihood { own, onward: own }).collect();
    (1..ranked.len()).rev().for_each(|i| ranked[i - 1].onward += ranked[i].onward);
    options.extend(both.into_iter().map(|(_, option)| option));
    ranked
}

/// Ranks each row of a pool's choices. `before` and `after` are its `rest` on either side of the face.
pub(in crate::prob) fn ranked_choices<W: Weight>(
    rows: &mut [Vec<Choice<W>>],
    before: &[W],
    after: &[W],
) -> Vec<Vec<Likelihood>> {
    let rank = |(row, rest): (&mut Vec<Choice<W>>, &W)| {
        let chance = |choice: &Choice<W>| choice.ways.times(&after[choice.next as usize]).share(rest);
        let chances: Vec<f64> = row.iter().map(|choice| if rest.is_zero() { 0.0 } else { chance(choice) }).collect();
        ranked(row, chances)
    };
    rows.iter_mut().zip(before).map(rank).collect()
}

/// The chance that has been left out.
#[derive(Default)]
pub(in crate::prob) struct LeftOut(f64);

impl LeftOut {
    pub fn add(&mut self, chance: f64) {
        // What is too small for a float is still not nothing.
        self.0 += chance.max(1e-300);
    }

    /// How many of the options are worth following from a state that has this `chance`. The rest are left out.
    #[inline]
    pub fn cut(&mut self, options: &[Likelihood], chance: f64) -> usize {
        let worth = options.partition_point(|option| chance * option.onward >= NEGLIGIBLE);
        options.get(worth).inspect(|first| self.add(chance * first.onward));
        worth
    }

    /// With room for its own roundings.
    pub fn bound(&self) -> f64 {
        self.0 * 1.001
    }
}
