//! Damage dealt to models, one model at a time.

use crate::diagnostic::Result;
use crate::prob::{Budget, Poly, Uncertainty, Weight, limits};

/// The models under fire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Defenders {
    /// Of each model.
    pub wounds: usize,
    /// Of all of them together.
    pub capacity: usize,
}

impl Defenders {
    /// The wounds taken in all, after one more hit.
    #[inline]
    pub fn after(self, taken: usize, damage: usize, spill: bool) -> usize {
        let room = if spill { damage } else { self.wounds - taken % self.wounds };
        taken.saturating_add(damage.min(room)).min(self.capacity)
    }
}

/// The wounds taken in all after a random number of hits, each for a fresh roll of damage. No roll may be negative.
///
/// This is Horner's rule with "one more hit" as the variable, so that no two long weights are ever multiplied.
pub(crate) fn apply_damage<W: Weight>(
    taken: &Poly<W>,
    hits: &Poly<W>,
    damage: &Poly<W>,
    spill: bool,
    defenders: Defenders,
    budget: &mut Budget,
) -> Result<Poly<W>> {
    let most_hits = hits.low as usize + hits.len() - 1;
    let most_damage = damage.low as usize + damage.len() - 1;
    let (low, high) = (taken.low as usize, taken.low as usize + taken.len() - 1);
    let per_hit = if spill { most_damage } else { most_damage.min(defenders.wounds) };
    let top = high.saturating_add(most_hits.saturating_mul(per_hit)).min(defenders.capacity);
    let len = top - low + 1;
    let words = damage.total.power_words(most_hits as u64) + hits.total.words() + taken.total.words();
    limits::outcomes(len)?;
    limits::weights::<W>(len, words)?;
    let uncertainty = taken.uncertainty.and(hits.uncertainty).and(damage.uncertainty.times(most_hits as u64));
    let mut sum = vec![W::default(); len];

    if damage.len() == 1 && damage.uncertainty.lost == 0.0 {
        // Fixed damage leaves one path, which is walked once from each start.
        budget
            .plan::<W>((taken.len() * hits.len()) as f64 * W::cost(taken.total.words(), hits.total.words()) as f64)?;
        for (mut now, start) in (low..).zip(&taken.weights).filter(|(_, start)| !start.is_zero()) {
            budget.multiply::<W>(hits.len(), start.words(), hits.total.words())?;
            budget.spend((most_hits as u64).saturating_mul(4))?;
            (0..hits.low).for_each(|_| now = defenders.after(now, most_damage, spill));
            for ways in &hits.weights {
                sum[now - low].add_product(ways, start);
                now = defenders.after(now, most_damage, spill);
            }
        }
        return Ok(Poly { low: taken.low, weights: sum, total: taken.total.times(&hits.total), uncertainty });
    }

    // `at_least[i]` is the weight of `damage.weights[i..]`: all that a model with few wounds left can tell.
    let mut at_least = damage.weights.clone();
    (1..at_least.len()).rev().for_each(|i| at_least[i - 1] = W::sum([&at_least[i - 1], &at_least[i]]));
    let each = damage.len().min(per_hit + 1);
    budget.plan::<W>(most_hits as f64 * len as f64 / 2.0 * each as f64 * W::cost(words / 2, 1) as f64)?;
    let (mut scale, mut weight) = (W::one(), W::default());
    let mut reach = 0;
    for count in (0..=most_hits).rev() {
        if count < most_hits {
            // Where the hits still to come must take every wound, it does not matter how many are left.
            let last = len - 1;
            let doomed =
                if top == defenders.capacity && damage.low > 0 { last.saturating_sub(count + 1) } else { last };
            for at in doomed..reach.min(last) {
                let weight = std::mem::take(&mut sum[at]);
                sum[last].add(&weight);
            }
            reach = reach.min(doomed);
            budget.multiply::<W>((reach + 1) * each, scale.words() + hits.total.words() / 2, damage.total.words())?;
            // Wounds only grow, so going from the top down needs no second row.
            for at in (0..reach).chain([last]).rev() {
                std::mem::swap(&mut weight, &mut sum[at]);
                sum[at].clear();
                let reached = defenders.after(low + at, most_damage, spill) - low;
                for (i, ways) in damage.weights.iter().enumerate().filter(|_| !weight.is_zero()) {
                    let to = (at + damage.low as usize + i).min(reached);
                    sum[to].add_product(&weight, if to == reached { &at_least[i] } else { ways });
                    if to == reached {
                        break;
                    }
                }
            }
            reach = reach.saturating_add(per_hit).min(len);
            scale.scale(&damage.total);
        }
        if let Some(ways) = count.checked_sub(hits.low as usize).map(|i| hits.weights[i].times(&scale)) {
            budget.multiply::<W>(taken.len(), ways.words(), taken.total.words())?;
            sum.iter_mut().zip(&taken.weights).for_each(|(sum, start)| sum.add_product(&ways, start));
            reach = reach.max(taken.len());
        }
    }
    Ok(Poly { low: taken.low, weights: sum, total: scale.times(&hits.total).times(&taken.total), uncertainty })
}

/// As [`apply_damage`], where each hit goes to the first of several ranks that has wounds left, and does that rank's damage.
pub(crate) fn apply_damage_to_ranks<W: Weight>(
    taken: &Poly<W>,
    hits: &Poly<W>,
    mut ranks: Vec<(Defenders, Poly<W>)>,
    spill: bool,
    budget: &mut Budget,
) -> Result<Poly<W>> {
    let common = ranks.iter().fold(W::one(), |common, (_, damage)| common.common_multiple(&damage.total));
    let (mut ends, mut capacity, mut per_hit, mut worst) = (Vec::new(), 0usize, 0, Uncertainty::default());
    for (defenders, damage) in &mut ranks {
        let factor = common.clone().over(&damage.total);
        damage.weights.iter_mut().for_each(|weight| weight.scale(&factor));
        (per_hit, worst) = (per_hit.max(damage.low as usize + damage.len() - 1), worst.or(damage.uncertainty));
        capacity = capacity.saturating_add(defenders.capacity);
        ends.push(capacity);
    }
    let (low, most_hits) = (taken.low as usize, hits.low as usize + hits.len() - 1);
    let len = (low + taken.len() - 1).saturating_add(most_hits.saturating_mul(per_hit)).min(capacity) - low + 1;
    let words = common.power_words(most_hits as u64) + hits.total.words() + taken.total.words();
    limits::outcomes(len)?;
    limits::weights::<W>(len, words)?;
    let each = ranks.iter().map(|(_, damage)| damage.len()).max().unwrap_or(1) + 1;
    budget.plan::<W>(most_hits as f64 * len as f64 / 2.0 * each as f64 * W::cost(words / 2, 1) as f64)?;

    let (mut sum, mut scale, mut reach) = (vec![W::default(); len], W::one(), 0);
    for count in (0..=most_hits).rev() {
        if count < most_hits {
            budget.multiply::<W>((reach + 1) * each, scale.words() + hits.total.words() / 2, common.words())?;
            for at in (0..reach).rev() {
                let (weight, now) = (std::mem::take(&mut sum[at]), low + at);
                let place = ends.partition_point(|&end| end <= now);
                let Some((defenders, damage)) = ranks.get(place).filter(|_| !weight.is_zero()) else {
                    sum[at] = weight.times(&common);
                    continue;
                };
                let into_rank = now - (ends[place] - defenders.capacity);
                let room = if spill { capacity - now } else { defenders.wounds - into_rank % defenders.wounds };
                for (wounds, ways) in (damage.low as usize..).zip(&damage.weights).filter(|(_, ways)| !ways.is_zero()) {
                    sum[at + wounds.min(room)].add_product(&weight, ways);
                }
            }
            reach = reach.saturating_add(per_hit).min(len);
            scale.scale(&common);
        }
        if let Some(ways) = count.checked_sub(hits.low as usize).map(|i| hits.weights[i].times(&scale)) {
            budget.multiply::<W>(taken.len(), ways.words(), taken.total.words())?;
            sum.iter_mut().zip(&taken.weights).for_each(|(sum, start)| sum.add_product(&ways, start));
            reach = reach.max(taken.len());
        }
    }
    let uncertainty = taken.uncertainty.and(hits.uncertainty).and(worst.times(most_hits as u64));
    Ok(Poly { low: taken.low, weights: sum, total: scale.times(&hits.total).times(&taken.total), uncertainty })
}
