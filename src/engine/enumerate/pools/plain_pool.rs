//! Any pool as a choice among plain ones: known numbers of independent dice, of which a known range is kept.

use std::ops::Range;
use std::sync::Arc;

use super::totals::ExplodingDie;
use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::chains::recursion::CUT;
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Deck, Kind, Pool, Record, Value, dice_count};
use crate::prob::pools::face_counts::{Group, SweptPool};
use crate::prob::{Dist, OrderedMap, Uncertainty, limits};
use crate::sorting::Sorting;

#[derive(Clone)]
pub(in crate::engine::enumerate) struct Dice<W> {
    /// For a deal, the weights are the copies of each card.
    pub faces: Shared<W>,
    pub count: u32,
    pub dealt: bool,
}

#[derive(Clone)]
pub(in crate::engine::enumerate) struct PlainPool<W> {
    pub dice: Vec<Dice<W>>,
    /// By place, from the highest down.
    pub kept: Range<usize>,
}

/// Its outcomes are in no order.
pub(in crate::engine::enumerate) type Choices<W> = Dist<PlainPool<W>, W>;

impl<W: Measure> PlainPool<W> {
    pub fn new(dice: Vec<Dice<W>>) -> Self {
        Self { kept: 0..dice.iter().map(|dice| dice.count as usize).sum(), dice }
    }

    pub fn of(parts: impl IntoIterator<Item = (Shared<W>, u32)>) -> Self {
        Self::new(parts.into_iter().map(|(faces, count)| Dice { faces, count, dealt: false }).collect())
    }

    pub fn showing(dice: &[Value]) -> Self {
        Self::of(dice.chunk_by(|a, b| a == b).map(|same| (Arc::new(Dist::certain(same[0].clone())), same.len() as u32)))
    }

    pub fn size(&self) -> usize {
        self.dice.iter().map(|dice| dice.count as usize).sum()
    }

    /// With each face filed under the step of the sweep that `step` gives it, out of `steps`.
    pub fn swept_pool(&self, steps: usize, step: impl Fn(&Value) -> usize) -> SweptPool<W> {
        let group = |dice: &Dice<W>| {
            let mut weights = vec![W::default(); steps];
            for (face, weight) in dice.faces.iter() {
                let slot = &mut weights[step(face)];
                // Adding to nothing would count as a rounding, and like dice would then not be seen as alike.
                if slot.is_zero() { *slot = weight.clone() } else { slot.add(weight) }
            }
            let copies =
                dice.dealt.then(|| weights.iter().map(|copies| copies.share(&W::one()).round() as u32).collect());
            Group {
                count: dice.count,
                weights,
                copies,
                total: dice.faces.total.clone(),
                uncertainty: dice.faces.uncertainty,
            }
        };
        let groups = self.dice.iter().filter(|dice| dice.count > 0).map(group).collect();
        SweptPool { groups, kept: self.kept.start as u32..self.kept.end as u32, deck: None }
    }
}

/// Every face of any die in the pools, highest first.
pub(in crate::engine::enumerate) fn faces_of<'a, W: Measure>(
    pools: impl IntoIterator<Item = &'a PlainPool<W>>,
) -> Vec<Value> {
    let mut faces: Vec<Value> =
        pools.into_iter().flat_map(|pool| &pool.dice).flat_map(|dice| dice.faces.outcomes.iter().cloned()).collect();
    faces.order_by(|a, b| b.cmp(a));
    faces.dedup();
    faces
}

/// The place of a face in the result of [`faces_of`].
pub(in crate::engine::enumerate) fn place_of(face: &Value, faces: &[Value]) -> usize {
    faces.partition_point(|other| other > face)
}

fn only<W: Measure>(pool: PlainPool<W>) -> Choices<W> {
    Dist { outcomes: vec![pool], weights: vec![W::one()], total: W::one(), uncertainty: Uncertainty::default() }
}

impl<W: Measure> Enumerator<'_, W> {
    pub(in crate::engine::enumerate) fn plain_pools(&mut self, pool: &Value) -> Result<Choices<W>> {
        self.cx.check_stack()?;
        let Some(Kind::Pool(kind)) = pool.kind() else {
            let plain = match pool {
                Value::Hand(_) => self.rolled_pool(pool)?,
                die => PlainPool::of([(self.faces(die)?, 1)]),
            };
            return Ok(only(plain));
        };
        match kind {
            Pool::Dice { die, count } => {
                let (faces, counts) = (self.faces(die)?, self.dist(count)?.map(dice_count)?);
                let outcomes = counts.outcomes.iter().map(|&count| PlainPool::of([(faces.clone(), count)])).collect();
                Ok(Dist { outcomes, weights: counts.weights, total: counts.total, uncertainty: counts.uncertainty })
            }
            Pool::Exploding { die, count, faces, times } => {
                let exploding_die = self.exploding_die(die, faces.as_ref(), *times)?;
                let counts = self.dist(count)?.map(dice_count)?;
                self.choose_then(&counts, |this, &count| this.explosions(&exploding_die, count))
            }
            Pool::Join(parts) => self.joined(parts),
            Pool::Deal { cards, count } => {
                Ok(only(PlainPool::new(vec![Dice { faces: self.card(cards)?, count: *count, dealt: true }])))
            }
            Pool::SomeRerolled { .. } => self.some_rerolled(pool),
            Pool::ThenExploded { pool, faces, times } => self.then_exploded(pool, faces.as_ref(), *times),
            Pool::Picked { pick, pools } => self.picked_pools(pick, pools),
            Pool::Deals { .. } => unreachable!("several hands are never read as one pool"),
            Pool::Kept { pool, keep } => {
                let mut pools = self.plain_pools(pool)?;
                pools.outcomes.iter_mut().for_each(|pool| pool.kept = keep.narrow(pool.kept.clone()));
                Ok(pools)
            }
        }
    }

    /// One card, with its copies as its weight.
    pub(in crate::engine::enumerate) fn card(&mut self, deck: &Deck) -> Result<Shared<W>> {
        self.cx.budget.spend(100 * deck.stacks().len() as u64)?;
        let cards = deck.stacks().iter().map(|(card, copies)| (card.clone(), W::of((*copies).into())));
        Ok(Arc::new(Dist::collect(cards, W::of(deck.size()), Uncertainty::default())))
    }

    /// As [`Self::then`], for choices of pools.
    pub(in crate::engine::enumerate) fn choose_then<T>(
        &mut self,
        first: &Dist<T, W>,
        mut next: impl FnMut(&mut Self, &T) -> Result<Choices<W>>,
    ) -> Result<Choices<W>> {
        let (mut parts, mut held, mut common, mut worst) = (Vec::new(), 0, W::one(), Uncertainty::default());
        for outcome in &first.outcomes {
            let part = next(self, outcome)?;
            held += part.outcomes.iter().map(|pool| 1 + pool.dice.len()).sum::<usize>();
            limits::steps(held)?;
            self.cx.budget.spend(500 * part.outcomes.len() as u64)?;
            self.cx.budget.spend_on::<W>(W::factor_cost(part.total.words()))?;
            (common, worst) = (common.common_multiple(&part.total), worst.or(part.uncertainty));
            parts.push(part);
        }
        let mut all = Dist {
            outcomes: Vec::new(),
            weights: Vec::new(),
            total: common.times(&first.total),
            uncertainty: first.uncertainty.and(worst),
        };
        for (part, weight) in parts.into_iter().zip(&first.weights) {
            let factor = common.clone().over(&part.total).times(weight);
            self.cx.budget.multiply::<W>(part.weights.len(), factor.words(), part.total.words())?;
            all.weights.extend(part.weights.iter().map(|ways| ways.times(&factor)));
            all.outcomes.extend(part.outcomes);
        }
        Ok(all)
    }

    fn joined(&mut self, parts: &[Value]) -> Result<Choices<W>> {
        let mut all = only(PlainPool::of([]));
        for part in parts {
            let mut more = self.plain_pools(part)?;
            // Dice that were kept from a larger pool are not independent, so each hand of them is a choice of its own.
            if more.outcomes.iter().any(|pool| pool.kept.len() < pool.size()) {
                let hands = self.then(&more, |this, pool| this.whole_hands(pool).map(Arc::new))?;
                let outcomes = hands
                    .outcomes
                    .iter()
                    .map(|hand| PlainPool::showing(&hand.parts().cloned().collect::<Vec<_>>()))
                    .collect();
                more = Dist { outcomes, weights: hands.weights, total: hands.total, uncertainty: hands.uncertainty };
            }
            all = self.choose_then(&all, |this, pool| {
                this.cx.budget.spend((more.outcomes.len() * (10 * pool.dice.len() + 100)) as u64)?;
                let both = |other: &PlainPool<W>| PlainPool::new([&pool.dice[..], &other.dice[..]].concat());
                Ok(Dist {
                    outcomes: more.outcomes.iter().map(both).collect(),
                    weights: more.weights.clone(),
                    total: more.total.clone(),
                    uncertainty: more.uncertainty,
                })
            })?;
        }
        if all.outcomes.iter().any(|pool| pool.size() > u32::MAX as usize / 2) {
            return Err(Fault::because(Cause::Limit, "this pool would pass the limit of 1,000,000,000 dice")
                .help("throw fewer dice"));
        }
        if let Some(names) = Record::padding(faces_of(&all.outcomes).iter()) {
            for dice in all.outcomes.iter_mut().flat_map(|pool| &mut pool.dice) {
                dice.faces = Arc::new(dice.faces.map(|face| Ok(Record::padded(face, &names)))?);
            }
        }
        Ok(all)
    }

    /// So many dice that exploded, one that did not for each die that started, and a free one for each that met the limit.
    fn explosions(&mut self, exploding_die: &ExplodingDie<W>, count: u32) -> Result<Choices<W>> {
        let whole = |mut part: Outcomes<W>| {
            part.total = W::sum(&part.weights);
            Arc::new(part)
        };
        let (again, stop) = (whole(exploding_die.part(true)), whole(exploding_die.part(false)));
        let (times, total) = (exploding_die.times, &exploding_die.die.total);
        // By the explosions and the free dice that one die brings.
        let mut one = Vec::new();
        for explosions in 0..=times {
            self.cx.budget.multiply::<W>(30, total.power_words(times), total.power_words(times))?;
            let ways = again.total.power(explosions).times(&total.power(times - explosions));
            let free = explosions == times && !exploding_die.cut;
            one.push(((explosions, u32::from(free)), ways.times(if free { total } else { &stop.total })));
        }
        let (mut all, mut all_total) = (OrderedMap::from_iter([((0, 0), W::one())]), W::one());
        let mut uncertainty = exploding_die.uncertainty().times(count.into());
        for _ in 0..count {
            self.cx.budget.spend(20 * (all.len() * one.len()) as u64)?;
            self.cx.budget.multiply::<W>(all.len() * one.len(), all_total.words(), total.power_words(times))?;
            for ((explosions, free), ways) in std::mem::take(&mut all) {
                one.iter().for_each(|((more, freed), factor)| {
                    all.entry((explosions + more, free + freed)).or_default().add_product(&ways, factor)
                });
            }
            all_total.scale(&total.power(times + 1));
            all.retain(|_, ways| {
                let negligible = exploding_die.cut && ways.share(&all_total) < CUT / 100.0;
                uncertainty.lost += if negligible { CUT / 100.0 } else { 0.0 };
                !negligible && !ways.is_zero()
            });
            limits::states(all.len())?;
        }
        let pool = |(explosions, free): (u64, u32)| {
            PlainPool::of([
                (again.clone(), explosions as u32),
                (stop.clone(), count - free),
                (exploding_die.die.clone(), free),
            ])
        };
        let (outcomes, weights) = all.into_iter().map(|(shape, ways)| (pool(shape), ways)).unzip();
        Ok(Dist { outcomes, weights, total: all_total, uncertainty })
    }
}
