//! What can happen in one turn of a round, in a given state: the volleys, and the morale tests after them.

use std::rc::Rc;

use smallvec::SmallVec;

use super::force::{Force, Standing, State};
use super::strike::{Beaten, Row, Strike};
use super::volleys::{Attackers, Volleys};
use crate::diagnostic::Result;
use crate::engine::chances::Measure;
use crate::engine::enumerate::Enumerator;
use crate::model::{Clash, Fight, Thoroughness};
use crate::prob::{Budget, Dist, Lookup, Uncertainty, limits};

pub(super) enum Exchange<W> {
    /// By this side.
    Alone(usize, Strike<W>),
    Together([Strike<W>; 2], Totals<W>),
    /// One of these pairs, each with what its own weights are multiplied by.
    Clash(Vec<(W, [Strike<W>; 2])>, Totals<W>),
}

#[derive(Default)]
pub(super) struct Totals<W> {
    total: W,
    nothing: W,
    something: W,
    uncertainty: Uncertainty,
}

impl<W: Measure> Totals<W> {
    #[inline]
    fn of([first, second]: &[Strike<W>; 2]) -> Self {
        let (first, second) = (&*first.row, &*second.row);
        let mut something = first.something.times(&second.total);
        something.add_product(&first.nothing, &second.something);
        Self {
            total: first.total.times(&second.total),
            nothing: first.nothing.times(&second.nothing),
            something,
            uncertainty: first.uncertainty.and(second.uncertainty),
        }
    }
}

impl<W: Measure> Exchange<W> {
    /// Its total, and the weights of nothing and of something happening.
    #[inline]
    fn weights(&self) -> [&W; 3] {
        match self {
            Self::Alone(_, Strike { row, .. }) => [&row.total, &row.nothing, &row.something],
            Self::Together(_, all) | Self::Clash(_, all) => [&all.total, &all.nothing, &all.something],
        }
    }

    #[inline]
    pub fn total(&self) -> &W {
        self.weights()[0]
    }

    #[inline]
    pub fn nothing(&self) -> &W {
        self.weights()[1]
    }

    #[inline]
    pub fn uncertainty(&self) -> Uncertainty {
        match self {
            Self::Alone(_, strike) => strike.row.uncertainty,
            Self::Together(_, all) | Self::Clash(_, all) => all.uncertainty,
        }
    }

    /// Each side's strike in each way that it can go, with that way's factor if there are several.
    pub fn branches(&self) -> impl Iterator<Item = (Option<&W>, [Option<&Strike<W>>; 2])> {
        let (one, several) = match self {
            Self::Alone(side, strike) => (Some([0, 1].map(|at| (at == *side).then_some(strike))), &[][..]),
            Self::Together(both, _) => (Some(both.each_ref().map(Some)), &[][..]),
            Self::Clash(branches, _) => (None, &branches[..]),
        };
        let several = several.iter().map(|(ways, both)| (Some(ways), both.each_ref().map(Some)));
        one.map(|strikes| (None, strikes)).into_iter().chain(several)
    }

    /// Tells how many sides strike.
    #[inline]
    pub fn ignore_victories_below(&mut self, least: f64) -> usize {
        let ignore = |strike: &mut Strike<W>| strike.ignore_victory_below(least);
        match self {
            Self::Alone(_, strike) => ignore(strike),
            Self::Together(both, _) => both.iter_mut().for_each(ignore),
            Self::Clash(branches, _) => branches.iter_mut().flat_map(|(_, both)| both).for_each(ignore),
        }
        if matches!(self, Self::Alone(..)) { 1 } else { 2 }
    }
}

/// The weight of a round in which something happens, out of the product of its turns' totals.
#[inline]
pub(super) fn eventful<W: Measure>(round: &[Exchange<W>]) -> W {
    let [_, nothing, something] = round[0].weights();
    let (mut quiet, mut eventful) = (nothing.clone(), something.clone());
    for [total, nothing, something] in round[1..].iter().map(Exchange::weights) {
        eventful.scale(total);
        eventful.add_product(&quiet, something);
        quiet.scale(nothing);
    }
    eventful
}

/// The weights of holding and of breaking, and their total.
type MoraleWeights<W> = ([W; 3], Uncertainty);

pub(super) struct Exchanges<'a, 'e, W> {
    forces: &'a [Force<'a>; 2],
    /// For each turn, whether each side strikes in it.
    pub strikers: Vec<[bool; 2]>,
    clash: Option<&'a Clash>,
    engine: &'a mut Enumerator<'e, W>,
    volleys: Volleys<'a, W>,
    harmless: Rc<Row<W>>,
    /// The hits of a clash, by the models left.
    clashes: Lookup<[usize; 2], Rc<Dist<[usize; 2], W>>>,
    held: usize,
    /// By side and member, and its models left and lost.
    morale_weights: Lookup<[usize; 4], Rc<MoraleWeights<W>>>,
}

impl<'a, 'e, W: Measure> Exchanges<'a, 'e, W> {
    pub fn new(
        fight: &'a Fight,
        forces: &'a [Force<'a>; 2],
        strikers: Vec<[bool; 2]>,
        engine: &'a mut Enumerator<'e, W>,
    ) -> Self {
        let (clash, harmless) = (fight.clash.as_ref(), Rc::new(Row::harmless()));
        let volleys = Volleys::new(forces, clash.is_some(), fight.rounds.is_none_or(|rounds| rounds > 1));
        let (clashes, morale_weights) = Default::default();
        Self { forces, strikers, clash, engine, volleys, harmless, clashes, held: 0, morale_weights }
    }

    pub fn budget(&mut self) -> &mut Budget {
        &mut self.engine.cx.budget
    }

    pub fn takes_care(&self) -> bool {
        self.engine.cx.thoroughness == Thoroughness::Utmost
    }

    pub fn is_clash(&self) -> bool {
        self.clash.is_some()
    }

    pub fn top(&self) -> State {
        self.forces.each_ref().map(Force::top)
    }

    /// Before any test of morale.
    pub fn standings(&self, state: State) -> [Standing; 2] {
        [0, 1].map(|side| (state[side], self.forces[side].wounds_left(state[side]) == 0))
    }

    pub fn is_over(&self, state: State) -> bool {
        self.standings(state).iter().any(|(_, beaten)| *beaten)
    }

    /// Every turn, as if the earlier ones changed nothing.
    pub fn round(&mut self, state: State) -> Result<SmallVec<[Exchange<W>; 2]>> {
        (0..self.strikers.len()).map(|turn| self.turn(turn, state)).collect()
    }

    #[inline]
    pub fn turn(&mut self, turn: usize, state: State) -> Result<Exchange<W>> {
        if let Some(clash) = self.clash {
            return self.clash(clash, state);
        }
        let [first, second] = self.strikers[turn];
        let mut by = |side: usize| {
            let front = self.forces[side].front(state[side]);
            self.strike(self.volleys.attackers(side, turn, front.member, Some(front.wounds)), 1 - side, state[1 - side])
        };
        if first && second {
            let both = [by(0)?, by(1)?];
            let totals = Totals::of(&both);
            return Ok(Exchange::Together(both, totals));
        }
        Ok(Exchange::Alone(usize::from(second), by(usize::from(second))?))
    }

    fn clash(&mut self, clash: &Clash, state: State) -> Result<Exchange<W>> {
        let models = [0, 1].map(|side| self.forces[side].models_left(state[side]));
        if !self.clashes.contains_key(&models) {
            let roll = clash.roll(models, self.engine.cx)?;
            let hits = self.engine.dist(&roll)?.map(|outcome| clash.hits(outcome))?.reduced(self.budget())?;
            self.held += hits.len();
            limits::steps(self.held)?;
            self.budget().spend(100 * hits.len() as u64)?;
            self.clashes.insert(models, Rc::new(hits));
        }
        let hits = self.clashes[&models].clone();
        let (mut strikes, mut common) = ([0, 1].map(|_| Lookup::default()), [W::one(), W::one()]);
        for (side, scored) in hits.outcomes.iter().flat_map(|scored| scored.iter().enumerate()) {
            if !strikes[side].contains_key(scored) {
                let attackers =
                    Attackers { side, member: self.forces[side].front(state[side]).member, models: *scored };
                let strike = self.strike(Some(attackers), 1 - side, state[1 - side])?;
                common[side] = common[side].common_multiple(&strike.row.total);
                strikes[side].insert(*scored, strike);
            }
        }
        let common = common[0].times(&common[1]);
        self.budget().spend(100 * hits.len() as u64)?;
        self.budget().multiply::<W>(8 * hits.len(), hits.total.words(), common.words())?;
        let mut all = Totals { total: hits.total.times(&common), ..Totals::default() };
        all.something = hits.lost_weight().map_or_else(W::default, |lost| lost.times(&common));
        let mut branches = Vec::with_capacity(hits.len());
        for (scored, weight) in hits.iter() {
            let both = [0, 1].map(|side| Strike::clone(&strikes[side][&scored[side]]));
            let own = Totals::of(&both);
            let ways = common.clone().over(&own.total).times(weight);
            all.nothing.add_product(&own.nothing, &ways);
            all.something.add_product(&own.something, &ways);
            all.uncertainty = all.uncertainty.or(own.uncertainty);
            branches.push((ways, both));
        }
        all.uncertainty = all.uncertainty.and(hits.uncertainty);
        Ok(Exchange::Clash(branches, all))
    }

    #[inline]
    fn strike(&mut self, attackers: Option<Attackers>, defender: usize, state: usize) -> Result<Strike<W>> {
        // Finding the attackers, or who is left, goes through a side's units.
        let units = self.forces[1 - defender].members.len() as u64;
        self.budget().spend(38 + 2 * units)?;
        let force = &self.forces[defender];
        let left = force.wounds_left(state);
        let Some(attackers) = attackers else { return Ok(Strike::on(self.harmless.clone(), left, 0)) };
        let row = self.volleys.row(attackers, left, self.engine)?;
        if force.can_flee {
            self.with_morale(Strike::on(row, left, force.after(state, left)), defender, state)
        } else {
            Ok(Strike::on(row, left, 0))
        }
    }

    /// Turns losses of wounds into changes of state. Only the unit that ends in front can have both lost and kept models.
    fn with_morale(&mut self, strike: Strike<W>, defender: usize, state: usize) -> Result<Strike<W>> {
        let force = &self.forces[defender];
        let (mut tests, mut common, mut worst) = (Vec::new(), W::one(), Uncertainty::default());
        for (loss, _) in strike.losses() {
            let after = force.after(state, *loss);
            let test = self.morale_test(defender, state, after)?;
            if let Some(([.., total], uncertainty)) = test.as_deref() {
                (common, worst) = (common.common_multiple(total), worst.or(*uncertainty));
            }
            tests.push((after, test));
        }
        self.budget().spend(80 * tests.len() as u64)?;
        self.budget().multiply::<W>(5 * tests.len(), strike.row.total.words(), common.words())?;
        let mut beaten: Beaten<W> = strike.beaten.iter().map(|(left, weight)| (*left, weight.times(&common))).collect();
        let mut losses = Vec::new();
        for ((_, weight), (after, test)) in strike.losses().iter().zip(tests) {
            let Some(([holds, breaks, total], _)) = test.as_deref() else {
                losses.push((state - after, weight.times(&common)));
                continue;
            };
            let each = common.clone().over(total).times(weight);
            losses.extend((!holds.is_zero()).then(|| (state - after, each.times(holds))));
            match force.after_flight(after) {
                _ if breaks.is_zero() => {}
                (fled, true) => beaten.push((fled, each.times(breaks))),
                (next, false) => losses.push((state - next, each.times(breaks))),
            }
        }
        Ok(Strike::of(losses, beaten, strike.row.total.times(&common), strike.row.uncertainty.and(worst)))
    }

    /// None where the change of state calls for no test.
    fn morale_test(&mut self, side: usize, before: usize, after: usize) -> Result<Option<Rc<MoraleWeights<W>>>> {
        let [before, after] = [before, after].map(|state| self.forces[side].front(state));
        let member = &self.forces[side].members[after.member];
        let had = member.unit.models_with(if before.member == after.member { before.wounds } else { member.capacity });
        let left = member.unit.models_with(after.wounds);
        if left == had || member.unit.morale.is_none() {
            return Ok(None);
        }
        let key = [side, after.member, left, had - left];
        if let Some(known) = self.morale_weights.get(&key) {
            return Ok(Some(known.clone()));
        }
        let roll = member.unit.holds(left, had - left, self.engine.cx)?;
        let test = self.engine.test(&roll, "what `morale` gives");
        let ([holds, breaks], dist) = test.map_err(|fault| fault.at(member.unit.span))?;
        limits::states(self.morale_weights.len())?;
        let weights = Rc::new(([holds, breaks, dist.total.clone()], dist.uncertainty));
        Ok(Some(self.morale_weights.entry(key).or_insert(weights).clone()))
    }
}
