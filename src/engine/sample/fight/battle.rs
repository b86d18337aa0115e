//! Plays one fight between lists of units, or one that a clash settles, with thrown dice.

use std::sync::Arc;

use smallvec::SmallVec;

use super::QUIET_ROUNDS;
use crate::diagnostic::{Located, Result};
use crate::engine::sample::thrower::Thrower;
use crate::engine::sample::volleys::{Counts, Volley, Volleys};
use crate::model::{Clash, Fight, Rank, Unit, Value, Verdict};

/// Past this many models on one side times wounds on the other, too few volleys come up twice to be worth keeping.
const MOST_VOLLEYS: usize = 20_000;

struct Force<'a> {
    units: &'a [Arc<Unit>],
    /// Of each unit. One that has fled keeps its own.
    wounds: SmallVec<[usize; 4]>,
    /// The first unit that is still in the fight.
    front: usize,
}

impl Force<'_> {
    fn is_beaten(&self) -> bool {
        self.front == self.units.len()
    }

    /// The units still in the fight, each with its place in the list and its wounds.
    fn standing(&self) -> impl Iterator<Item = (usize, &Unit, usize)> {
        let units = (self.front..self.units.len()).map(|place| (place, &*self.units[place], self.wounds[place]));
        units.filter(|(.., wounds)| *wounds > 0)
    }

    fn wounds_left(&self) -> usize {
        self.wounds[self.front..].iter().sum()
    }

    fn models_left(&self) -> usize {
        self.standing().map(|(_, unit, wounds)| unit.models_with(wounds)).sum()
    }

    fn lose(&mut self, mut loss: usize) {
        while let Some(wounds) = self.wounds.get_mut(self.front) {
            let taken = loss.min(*wounds);
            (*wounds, loss) = (*wounds - taken, loss - taken);
            if *wounds > 0 {
                break;
            }
            self.front += 1;
        }
    }

    /// As a target, with the wounds that its first model has taken.
    fn ranks(&self) -> (SmallVec<[Rank; 4]>, usize) {
        let ranks = self.standing().map(|(_, unit, wounds)| unit.rank(wounds + unit.hurt(wounds)));
        (ranks.collect(), self.units[self.front].hurt(self.wounds[self.front]))
    }
}

/// One unit's part in a turn.
#[derive(Clone, Copy)]
struct Attack {
    side: usize,
    place: usize,
    /// Or, in a clash, the hits that it has scored.
    models: usize,
}

struct Battle<'a> {
    fight: &'a Fight,
    forces: [Force<'a>; 2],
    volleys: &'a mut Volleys,
    /// Whether its volleys are worth keeping.
    small: bool,
}

impl Thrower {
    pub(super) fn battle(&mut self, fight: &Fight, volleys: &mut Volleys) -> Result<Value> {
        let forces = [self.muster(&fight.sides[0])?, self.muster(&fight.sides[1])?];
        let few = |side: usize| forces[side].models_left().saturating_mul(forces[1 - side].wounds_left());
        let mut battle = Battle { fight, small: few(0).max(few(1)) <= MOST_VOLLEYS, forces, volleys };
        let turns = fight.turns.iter().flatten().max().map_or(0, |last| last + 1);
        let (mut rounds, mut quiet) = (0, 0);
        while !battle.is_over() {
            let last = fight.rounds == Some(rounds);
            if (quiet == QUIET_ROUNDS || (last && quiet > 0)) && battle.is_harmless(self)? {
                rounds -= quiet;
                break;
            }
            if last {
                break;
            }
            self.go_round()?;
            let before = battle.forces.each_ref().map(Force::wounds_left);
            for turn in 0..turns {
                if !battle.is_over() {
                    battle.turn(turn, self)?;
                }
            }
            let unchanged = before == battle.forces.each_ref().map(Force::wounds_left);
            (rounds, quiet) = (rounds + 1, if unchanged { quiet + 1 } else { 0 });
        }
        self.cx.budget.spend(100 + 20 * (fight.sides[0].len() + fight.sides[1].len()) as u64)?;
        Ok(if fight.counts_rounds { Value::Int(rounds as i64) } else { battle.outcome() })
    }

    fn muster<'a>(&mut self, units: &'a [Arc<Unit>]) -> Result<Force<'a>> {
        let (mut force, mut all) = (Force { units, wounds: SmallVec::new(), front: 0 }, 0);
        for unit in units {
            let wounds = unit.capacity(&self.draw(&unit.models)?, all)?;
            all += wounds;
            force.wounds.push(wounds);
        }
        force.lose(0);
        Ok(force)
    }
}

impl Battle<'_> {
    fn is_over(&self) -> bool {
        self.forces.iter().any(Force::is_beaten)
    }

    fn attacks(&self, turn: usize) -> SmallVec<[Attack; 4]> {
        let mut attacks = SmallVec::new();
        for (side, force) in self.forces.iter().enumerate() {
            let due = force.standing().filter(|(place, ..)| self.fight.turns[side][*place] == turn);
            attacks.extend(due.map(|(place, unit, wounds)| Attack { side, place, models: unit.models_with(wounds) }));
        }
        attacks
    }

    fn scored(&self, hits: [usize; 2]) -> [Attack; 2] {
        [0, 1].map(|side| Attack { side, place: self.forces[side].front, models: hits[side] })
    }

    fn turn(&mut self, turn: usize, thrower: &mut Thrower) -> Result<()> {
        thrower.cx.budget.spend(20 + 5 * (self.fight.sides[0].len() + self.fight.sides[1].len()) as u64)?;
        let attacks = match &self.fight.clash {
            None => self.attacks(turn),
            Some(clash) => {
                let hits = match self.clash_roll(clash, thrower)? {
                    (_, Some(table)) => clash.hits(table.draw(&mut thrower.rng))?,
                    (roll, None) => clash.hits(&thrower.draw(&roll)?)?,
                };
                SmallVec::from_slice(&self.scored(hits))
            }
        };
        for attacks in attacks.chunk_by(|one, next| one.side == next.side) {
            let defender = 1 - attacks[0].side;
            let before = self.forces[defender].wounds.clone();
            for &attack in attacks.iter().filter(|attack| attack.models > 0) {
                if !self.forces[defender].is_beaten() {
                    let loss = self.loss(attack, thrower).at(self.fight.sides[attack.side][attack.place].span)?;
                    self.forces[defender].lose(loss);
                }
            }
            let force = &mut self.forces[defender];
            if let Some(unit) = force.units.get(force.front).filter(|unit| unit.morale.is_some()) {
                thrower.cx.budget.spend(50)?;
                if thrower.breaks(unit, before[force.front], force.wounds[force.front])? {
                    force.front += 1;
                    force.lose(0);
                }
            }
        }
        Ok(())
    }

    fn loss(&mut self, attack: Attack, thrower: &mut Thrower) -> Result<usize> {
        if !self.small {
            thrower.cx.budget.spend(600)?;
            let roll = self.roll(attack, thrower)?;
            return thrower.loss(&(roll, None));
        }
        let enemy = &self.forces[1 - attack.side];
        thrower.cx.budget.spend(50 + 3 * enemy.units.len() as u64)?;
        let parts = [attack.side, attack.place, attack.models].into_iter();
        let key: Counts = parts.chain(enemy.wounds[enemy.front..].iter().copied()).map(|part| part as u32).collect();
        if let Some(known) = self.volleys.rolls.get(&key) {
            return thrower.loss(known);
        }
        thrower.cx.budget.spend(600)?;
        let roll = self.roll(attack, thrower)?;
        let volley = thrower.tabled(roll, true)?;
        thrower.loss(self.volleys.rolls.entry(key).or_insert(volley))
    }

    /// Of the wounds that it takes off the other side as that stands now.
    fn roll(&self, Attack { side, place, models }: Attack, thrower: &mut Thrower) -> Result<Value> {
        let (unit, (ranks, taken)) = (&self.fight.sides[side][place], self.forces[1 - side].ranks());
        match self.fight.clash {
            Some(_) => unit.score(Value::count(models), &ranks, taken, &mut thrower.cx),
            None => unit.strike(models, &ranks, taken, &mut thrower.cx),
        }
    }

    fn clash_roll(&mut self, clash: &Clash, thrower: &mut Thrower) -> Result<Volley> {
        thrower.cx.budget.spend(50)?;
        let models = self.forces.each_ref().map(Force::models_left);
        let key: Counts = models.iter().map(|&models| models as u32).collect();
        if let Some(known) = self.volleys.rolls.get(&key).filter(|_| self.small) {
            return Ok(known.clone());
        }
        thrower.cx.budget.spend(600)?;
        let roll = clash.roll(models, &mut thrower.cx)?;
        let volley = thrower.tabled(roll, self.small)?;
        if self.small {
            self.volleys.rolls.insert(key, volley.clone());
        }
        Ok(volley)
    }

    /// Whether neither side can hurt the other.
    fn is_harmless(&mut self, thrower: &mut Thrower) -> Result<bool> {
        let mut attacks = Vec::new();
        if let Some(clash) = &self.fight.clash {
            let (roll, _) = self.clash_roll(clash, thrower)?;
            let Some(table) = thrower.table(&roll)?.cloned() else { return Ok(false) };
            for outcome in &table.outcomes {
                attacks.extend(self.scored(clash.hits(outcome)?.map(|hits| hits.min(1))));
            }
        } else {
            for (side, force) in self.forces.iter().enumerate() {
                // One model's attack says as much as a whole army's.
                let few = |unit: &Unit, wounds| if unit.attacks_by_model() { 1 } else { unit.models_with(wounds) };
                attacks.extend(force.standing().map(|(place, unit, left)| Attack {
                    side,
                    place,
                    models: few(unit, left),
                }));
            }
        }
        for attack in attacks.into_iter().filter(|attack| attack.models > 0) {
            thrower.cx.budget.spend(600)?;
            let roll = self.roll(attack, thrower)?;
            if !thrower.is_always_zero(&roll)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn outcome(&mut self) -> Value {
        let verdict = Fight::verdict(self.forces.each_ref().map(Force::is_beaten)).unwrap_or(Verdict::Draw);
        let models = |force: &Force| -> SmallVec<[usize; 4]> {
            force.units.iter().zip(&force.wounds).map(|(unit, wounds)| unit.models_with(*wounds)).collect()
        };
        let [a, b] = self.forces.each_ref().map(models);
        let key = a.iter().chain(&b).map(|&models| models as u32).chain([verdict as u32]).collect();
        self.volleys.outcomes.entry(key).or_insert_with(|| self.fight.outcome(verdict, [&a, &b])).clone()
    }
}
