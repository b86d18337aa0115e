//! Fights, enumerated.
//!
//! A round is a few turns, one for each initiative. A state is a number for each side (see [`force`]), which only falls.

mod by_rounds;
mod exchange;
mod force;
mod length;
mod pace;
mod state_weights;
mod strike;
mod to_the_finish;
mod volleys;

use std::sync::Arc;

use super::Enumerator;
use crate::diagnostic::Result;
use crate::engine::chances::{Measure, Outcomes};
use crate::model::{Fight, Value, Verdict};
use crate::prob::chains::walk::Walk;
use crate::prob::{Dist, OrderedMap, Uncertainty};
use exchange::Exchanges;
use force::{Force, Standing, State};
pub(super) use pace::least_chance_of_a_wound;

/// The weight of each way that the fight has ended: its result for the first side, and the models left.
struct Ends<'a, W> {
    forces: &'a [Force<'a>; 2],
    weights: OrderedMap<(Verdict, State), W>,
}

impl<W: Measure> Ends<'_, W> {
    /// With neither side beaten, it is a draw.
    #[inline]
    fn slot(&mut self, standings: [Standing; 2]) -> &mut W {
        let verdict = Fight::verdict(standings.map(|(_, beaten)| beaten)).unwrap_or(Verdict::Draw);
        self.weights.entry((verdict, [0, 1].map(|side| self.forces[side].healed(standings[side].0)))).or_default()
    }

    fn finish(self, fight: &Fight, swapped: bool, total: W, uncertainty: Uncertainty) -> Outcomes<W> {
        let outcome = |(verdict, state): (Verdict, State)| {
            let [first, second] = [0, 1].map(|side| self.forces[side].models_by_unit(state[side]));
            if swapped {
                fight.outcome(verdict.flipped(), [&second, &first])
            } else {
                fight.outcome(verdict, [&first, &second])
            }
        };
        Dist::collect(self.weights.into_iter().map(|(end, weight)| (outcome(end), weight)), total, uncertainty)
    }
}

/// A rolled size of a side's first unit is only a choice of starting state. Any other makes it a different fight.
pub(super) fn enumerate<W: Measure>(fight: &Fight, engine: &mut Enumerator<W>) -> Result<Outcomes<W>> {
    let behind = fight.sides.iter().flat_map(|units| &units[1..]);
    let sizes: Vec<_> = behind.map(|unit| unit.models.clone()).collect();
    if !sizes.iter().any(Value::has_dice) {
        return enumerate_sized(fight, &sizes, engine);
    }
    let thrown = engine.dist(&Value::list(sizes))?;
    engine.then(&thrown, |engine, sizes| enumerate_sized(fight, sizes.items("the sizes")?, engine).map(Arc::new))
}

/// The number of rounds, for a fight that has no limit on them.
pub(super) fn length<W: Measure>(fight: &Fight, engine: &mut Enumerator<W>) -> Result<Walk> {
    let sizes: Vec<_> = fight.sides.iter().flat_map(|units| &units[1..]).map(|unit| unit.models.clone()).collect();
    if !fight.counts_rounds || fight.rounds.is_some() || sizes.iter().any(Value::has_dice) {
        return Err(super::chains::recursion::endless());
    }
    let Deployment { start, forces, strikers, .. } = deploy(fight, &sizes, engine)?;
    length::walk(&start, &mut Exchanges::new(fight, &forces, strikers, engine))
}

/// A fight before its first round.
struct Deployment<'a, W> {
    start: Dist<State, W>,
    forces: [Force<'a>; 2],
    /// For each turn, whether each side strikes in it.
    strikers: Vec<[bool; 2]>,
    /// Whether side b comes first in all of these.
    swapped: bool,
}

/// `sizes` is the models in each unit of side a but its first, and then the same for b.
fn deploy<'a, W: Measure>(fight: &'a Fight, sizes: &[Value], engine: &mut Enumerator<W>) -> Result<Deployment<'a, W>> {
    // The solver needs less memory if a round does not end with the first side striking alone.
    let mut strikers = fight.strikers();
    engine.cx.budget.spend((strikers.len() * (fight.sides[0].len() + fight.sides[1].len())) as u64)?;
    let swapped = strikers.last() == Some(&[true, false]);
    if swapped {
        strikers.iter_mut().for_each(|turn| turn.reverse());
    }
    let sizes = <[_; 2]>::from(sizes.split_at(fight.sides[0].len() - 1));
    let mut muster = |side: usize| {
        let front = engine.dist(&fight.sides[side][0].models)?;
        let wounds = front.map(|models| fight.sides[side][0].capacity(models, 0))?;
        let most = wounds.outcomes.last().copied().unwrap_or(0);
        let force = Force::new(fight, side, most, sizes[side], &mut engine.cx.budget)?;
        Ok((wounds.map(|wounds| Ok(force.after(force.top(), most - wounds)))?, force))
    };
    let [first, second]: [Result<_>; 2] = [muster(usize::from(swapped)), muster(usize::from(!swapped))];
    let ((first, first_force), (second, second_force)) = (first?, second?);
    engine.cx.budget.spend(50 * first.len() as u64 * second.len() as u64)?;
    let pairs = first.iter().flat_map(|(a, x)| second.iter().map(move |(b, y)| ([*a, *b], x.times(y))));
    let start = Dist::collect(pairs, first.total.times(&second.total), first.uncertainty.and(second.uncertainty));
    Ok(Deployment { start, forces: [first_force, second_force], strikers, swapped })
}

fn enumerate_sized<W: Measure>(fight: &Fight, sizes: &[Value], engine: &mut Enumerator<W>) -> Result<Outcomes<W>> {
    let Deployment { start, forces, strikers, swapped } = deploy(fight, sizes, engine)?;
    let mut exchanges = Exchanges::new(fight, &forces, strikers, engine);
    let mut ends = Ends { forces: &forces, weights: OrderedMap::default() };
    let (total, uncertainty) = if fight.rounds.is_none() && !fight.counts_rounds {
        to_the_finish::solve(&start, &mut exchanges, &mut ends)?
    } else {
        let lengths = by_rounds::play(&start, fight.rounds, &mut exchanges, &mut ends)?;
        if fight.counts_rounds {
            return lengths.map(|rounds| Ok(Value::Int(*rounds as i64)));
        }
        (lengths.total, lengths.uncertainty)
    };
    if fight.listed {
        exchanges
            .budget()
            .spend((1000 + 100 * (fight.sides[0].len() + fight.sides[1].len()) as u64) * ends.weights.len() as u64)?;
    }
    Ok(ends.finish(fight, swapped, total, uncertainty))
}
