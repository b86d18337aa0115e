//! Outcomes with weights over one total.
//!
//! An outcome's chance is its weight over the total. A mixture brings its parts to the least common multiple of their
//! totals. Invariant: the true chance of any set of outcomes lies between its weight's share and that plus what is
//! lost. Cost: one product for each outcome of each part, and a sort.

use std::hash::Hash;

use crate::diagnostic::Result;
use crate::number::Method;
use crate::prob::{Budget, OrderedMap, Weight, limits};
use crate::sorting::Sorting;

/// What is uncertain about a row of weights, apart from rounding.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Uncertainty {
    /// At most this much chance is missing from the weights, and could belong to any outcome.
    pub lost: f64,
    /// `1 / sqrt(throws)`, added up over the uses of samples that went into the weights.
    pub noise: f64,
    /// The smallest of those samples.
    pub source: Method,
}

impl Uncertainty {
    pub fn losing(lost: f64) -> Self {
        Self { lost, ..Self::default() }
    }

    /// Of a result that needs both.
    pub fn and(self, other: Self) -> Self {
        let lost = self.lost + other.lost * (1.0 - self.lost);
        Self { lost: lost.min(1.0), noise: self.noise + other.noise, source: self.source.weaker(other.source) }
    }

    /// Of a result that needs one or the other.
    pub fn or(self, other: Self) -> Self {
        Self {
            lost: self.lost.max(other.lost),
            noise: self.noise.max(other.noise),
            source: self.source.weaker(other.source),
        }
    }

    /// Of a result that needs `count` independent copies.
    pub fn times(self, count: u64) -> Self {
        let all = (0..u64::BITS - count.leading_zeros()).rev().fold(Self::default(), |so_far, bit| {
            if count >> bit & 1 == 1 { so_far.and(so_far).and(self) } else { so_far.and(so_far) }
        });
        // No result depends on each of many like dice by more than its share (the Efron-Stein decomposition).
        Self { noise: self.noise * (count as f64).sqrt(), ..all }
    }
}

/// Distinct outcomes in rising order, none with a weight of zero.
#[derive(Clone, Debug)]
pub(crate) struct Dist<T, W> {
    pub outcomes: Vec<T>,
    pub weights: Vec<W>,
    pub total: W,
    pub uncertainty: Uncertainty,
}

impl<T: Ord + Hash + Clone, W: Weight> Dist<T, W> {
    pub fn certain(outcome: T) -> Self {
        Self { outcomes: vec![outcome], weights: vec![W::one()], total: W::one(), uncertainty: Uncertainty::default() }
    }

    /// A roll of which nothing is known yet.
    pub fn unknown() -> Self {
        Self { outcomes: Vec::new(), weights: Vec::new(), total: W::one(), uncertainty: Uncertainty::losing(1.0) }
    }

    /// From pairs in any order. Equal outcomes merge.
    pub fn collect(pairs: impl IntoIterator<Item = (T, W)>, total: W, uncertainty: Uncertainty) -> Self {
        Self::of_pairs(pairs.into_iter().collect(), total, uncertainty)
    }

    /// Apart from [`Self::collect`], so that the sort is not compiled again for every caller.
    fn of_pairs(mut pairs: Vec<(T, W)>, total: W, uncertainty: Uncertainty) -> Self {
        pairs.retain(|(_, weight)| !weight.is_zero());
        pairs.order_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|later, kept| {
            let equal = later.0 == kept.0;
            if equal {
                kept.1.add(&later.1);
            }
            equal
        });
        let (outcomes, weights) = pairs.into_iter().unzip();
        Self { outcomes, weights, total, uncertainty }
    }

    pub fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&T, &W)> + ExactSizeIterator + Clone {
        self.outcomes.iter().zip(&self.weights)
    }

    pub fn map<U: Ord + Hash + Clone>(&self, mut change: impl FnMut(&T) -> Result<U>) -> Result<Dist<U, W>> {
        let mut tally = Tally::<_, W>::default();
        for (outcome, weight) in self.iter() {
            tally.slot(change(outcome)?)?.add(weight);
        }
        Ok(tally.finish(self.total.clone(), self.uncertainty))
    }

    /// The outcomes that `keep` marks, as if no others could happen. None if it marks none.
    pub fn given(&self, mut keep: impl FnMut(usize, &T) -> bool) -> Option<Self> {
        let kept = self.iter().enumerate().filter(|(i, (outcome, _))| keep(*i, outcome));
        let (outcomes, weights): (Vec<T>, Vec<W>) =
            kept.map(|(_, (outcome, weight))| (outcome.clone(), weight.clone())).unzip();
        let mut total = W::sum(&weights);
        let mut uncertainty = self.uncertainty;
        // Whatever was lost may all have been kept.
        if let Some(lost) = self.lost_weight() {
            total.add(&lost);
            uncertainty.lost = lost.share(&total);
        }
        if total.is_zero() {
            return None;
        }
        uncertainty.noise /= total.share(&self.total).sqrt();
        Some(Self { outcomes, weights, total, uncertainty })
    }

    /// The missing chance as a weight, if there is any.
    pub fn lost_weight(&self) -> Option<W> {
        let share = W::of_wide(crate::prob::Wide::new(self.uncertainty.lost, 0)).filter(|share| !share.is_zero())?;
        Some(share.times(&self.total))
    }

    /// With the smallest weights that say the same.
    pub fn reduced(mut self, budget: &mut Budget) -> Result<Self> {
        reduce(&mut self.weights, &mut self.total, budget)?;
        Ok(self)
    }

    /// One of several rolls, each chosen with its weight out of `total`.
    pub fn mixture(parts: &[(&Self, W)], total: &W, uncertainty: Uncertainty, budget: &mut Budget) -> Result<Self> {
        let mut common = W::one();
        for (part, _) in parts {
            if !common.same(&part.total) {
                budget.spend_on::<W>(
                    W::factor_cost(part.total.words().min(common.words())) + W::cost(common.words(), 2),
                )?;
                common = common.common_multiple(&part.total);
            }
        }
        let mut tally = Tally::<_, W>::default();
        let (mut lost, mut worst) = (0.0, Uncertainty::default());
        for (part, weight) in parts {
            let factor = common.clone().over(&part.total).times(weight);
            budget.multiply::<W>(part.len() + 2, factor.words(), part.total.words())?;
            budget.spend(20 * part.len() as u64)?;
            for (outcome, ways) in part.iter() {
                tally.slot(outcome.clone())?.add_product(ways, &factor);
            }
            limits::weights::<W>(tally.len(), common.words() + total.words())?;
            if part.uncertainty.lost > 0.0 {
                lost += weight.share(total) * part.uncertainty.lost;
            }
            worst = worst.or(part.uncertainty);
        }
        let inner = uncertainty.and(worst);
        Ok(tally.finish(common.times(total), Uncertainty { lost: (uncertainty.lost + lost).min(1.0), ..inner }))
    }
}

/// Divides exact weights and their total by their common factor. Floats are brought back near 1 if they have strayed.
pub(in crate::prob) fn reduce<W: Weight>(weights: &mut [W], total: &mut W, budget: &mut Budget) -> Result<()> {
    let mut factor = total.common_factor(total);
    if W::EXACT {
        for weight in weights.iter() {
            if factor.bits() <= 1 {
                break;
            }
            budget.spend_on::<W>(W::factor_cost(factor.words()).min(W::cost(weight.words(), weight.words()) * 8))?;
            factor = factor.common_factor(weight);
        }
    }
    let worthwhile = if W::EXACT { factor.bits() > 1 } else { total.share(&W::one()) > 1e30 };
    if worthwhile {
        budget.multiply::<W>(weights.len(), total.words(), factor.words())?;
        for weight in weights.iter_mut().chain([total]) {
            *weight = std::mem::take(weight).over(&factor);
        }
    }
    Ok(())
}

/// Gathers weights by outcome.
pub(crate) struct Tally<T, W>(OrderedMap<T, W>);

impl<T, W> Default for Tally<T, W> {
    fn default() -> Self {
        Self(OrderedMap::default())
    }
}

impl<T: Ord + Hash + Clone, W: Weight> Tally<T, W> {
    #[inline]
    pub fn slot(&mut self, outcome: T) -> Result<&mut W> {
        limits::outcomes(self.0.len())?;
        Ok(self.0.entry(outcome).or_default())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn finish(self, total: W, uncertainty: Uncertainty) -> Dist<T, W> {
        Dist::collect(self.0, total, uncertainty)
    }
}
