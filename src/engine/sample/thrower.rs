//! Throws a roll once, by walking its graph. Small parts are drawn from tables.

use std::ops::ControlFlow;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::log::Log;
use super::table::Table;
use super::volleys::{Fights, Played};
use crate::answer::Fate;
use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::fast_forms::Traces;
use crate::engine::listing::attempt;
use crate::engine::play::Habits;
use crate::model::{Context, Die, Hand, Key, Kind, LiveRolls, Mark, Op, Pool, Roll, Value, Verdict, values::ops};
use crate::prob::{Lookup, Wide};
use crate::syntax::ast::Ties;

/// What one throw may cost before its loop is taken to be stuck.
const THROW_WORK: u64 = 400_000_000;
/// With fewer rounds than this, the work went on the size of what was thrown, and not on a loop.
const MANY_ROUNDS: u64 = 20_000;
const TABLE_WORK: u64 = 1_000_000;
/// Entries in each of a thrower's caches, past which it starts afresh.
const MOST_REMEMBERED: usize = 300_000;

pub(super) struct Thrower {
    pub cx: Context,
    pub rng: Xoshiro256PlusPlus,
    /// Present when each die is to be shown, which rules out tables.
    pub log: Option<Log>,
    /// The latest duel of this stream, and the throws of it that are still to be used.
    pub duels: Option<(Key, Played)>,
    /// Of the samples that it has drawn from.
    pub noise: f64,
    /// The squares of their noise, summed over the current throw.
    noise_squared: f64,
    /// Whether a roll has a table depends on the roll alone, so that what is remembered never changes a throw.
    tables: Lookup<Key, Option<Arc<Table>>>,
    table_rows: usize,
    /// Where a rule goes after an outcome.
    onward: Lookup<Key, Value>,
    /// The rolls that `onward` keeps alive.
    onward_rolls: usize,
    pub fights: Fights,
    pub games: Games,
    throw_work: u64,
    give_up_at: u64,
    /// How often the loops of the current throw have gone round.
    rounds: u64,
}

/// What a thrower keeps from game to game. None of it changes a throw.
pub(super) struct Games {
    pub traces: Option<Box<dyn Traces>>,
    /// Until they have failed to follow a game.
    pub trusts_traces: bool,
    pub habits: Habits,
    /// How many games are under way, one inside another.
    pub nesting: usize,
}

impl Games {
    fn new(caches: bool) -> Self {
        Self { traces: None, trusts_traces: caches, habits: Habits::default(), nesting: 0 }
    }
}

impl Thrower {
    pub fn new(cx: &Context, seed: u64, stream: u64) -> Self {
        let mut cx = cx.blank();
        (cx.inside_roll, cx.enumerating) = (true, false);
        let (tables, onward, fights) = Default::default();
        Self {
            throw_work: cx.budget.scaled(THROW_WORK),
            games: Games::new(cx.settings.caches),
            cx,
            rng: stream_of(seed, stream),
            log: None,
            duels: None,
            noise: 0.0,
            noise_squared: 0.0,
            tables,
            table_rows: 0,
            onward,
            onward_rolls: 0,
            fights,
            give_up_at: 0,
            rounds: 0,
        }
    }

    pub fn start_stream(&mut self, seed: u64, stream: u64) {
        (self.rng, self.duels) = (stream_of(seed, stream), None);
    }

    #[inline]
    pub fn throw(&mut self, roll: &Value) -> Result<Value> {
        self.begin_throw();
        self.draw(roll)
    }

    #[inline]
    pub fn begin_throw(&mut self) {
        self.give_up_at = self.cx.budget.spent().saturating_add(self.throw_work);
        (self.noise_squared, self.rounds) = (0.0, 0);
    }

    fn add_noise(&mut self, noise: f64) {
        self.noise_squared += noise * noise;
        self.noise = self.noise.max(self.noise_squared.sqrt());
    }

    /// The work in a throw, once the tables that most throws need are built.
    pub fn cost_of(&mut self, roll: &Value) -> Result<u64> {
        let mut cost = 0;
        for _ in 0..2 {
            let (start, mut throws) = (self.cx.budget.spent(), 0);
            while throws < 1000 && self.cx.budget.spent() - start < 50_000_000 {
                self.throw(roll)?;
                throws += 1;
            }
            cost = 20 + (self.cx.budget.spent() - start) / throws;
        }
        Ok(cost)
    }

    /// Every loop that goes on until the dice say otherwise calls this each time round.
    #[inline]
    pub fn go_round(&mut self) -> Result<()> {
        self.rounds += 1;
        self.go_on()
    }

    /// As [`Self::go_round`], for a loop whose length is known.
    #[inline]
    pub fn go_on(&mut self) -> Result<()> {
        self.cx.budget.spend(15 + self.crowding())?;
        if self.cx.budget.spent() > self.give_up_at { Err(self.too_long()) } else { Ok(()) }
    }

    #[cold]
    fn too_long(&self) -> Fault {
        if self.rounds < MANY_ROUNDS {
            return Fault::because(Cause::Limit, "one throw of this is too large: it passes the limit on work")
                .help("throw fewer or smaller pools, or raise the work budget: --effort 10");
        }
        Fault::because(Cause::Limit, "one throw of this passed the limit on work without ending, so it may go on for ever")
.help("give every loop a fair chance to end (a `given` that almost never holds has none), or raise the work budget: --effort 10")
    }

    /// The extra work in a draw once the tables have outgrown the processor's cache.
    #[inline]
    fn crowding(&self) -> u64 {
        self.table_rows as u64 / 16_384
    }

    /// None if it would cost much to build, or if the roll must be thrown to be shown.
    #[inline]
    pub fn table(&mut self, roll: &Value) -> Result<Option<&Arc<Table>>> {
        let id = Key::of(roll);
        if !self.tables.contains_key(&id) {
            self.build_table(roll)?;
        }
        Ok(self.tables.get(&id).and_then(Option::as_ref))
    }

    /// The one from which [`Self::draw`] would take its outcome.
    pub fn table_to_draw_from(&mut self, value: &Value) -> Result<Option<Arc<Table>>> {
        if matches!(value, Value::Roll(roll) if is_small(roll)) { Ok(self.table(value)?.cloned()) } else { Ok(None) }
    }

    #[cold]
    fn build_table(&mut self, roll: &Value) -> Result<()> {
        let mut scratch = self.cx.blank();
        let built = attempt::<Wide>(roll, TABLE_WORK, u64::MAX, &mut scratch);
        self.cx.budget.absorb(&mut scratch.budget)?;
        let table = match built {
            Ok(chances)
                if chances.lost() < 1e-13
                    && scratch.accuracy.method == crate::number::Method::Exact
                    && chances.method() == crate::number::Method::Float =>
            {
                Some(Arc::new(Table::of(&chances)))
            }
            Err(fault) if matches!(fault.cause, Cause::Mistake | Cause::Interrupted | Cause::OutOfWork) => {
                return Err(fault);
            }
            _ => None,
        };
        self.table_rows += 4 + table.as_ref().map_or(0, |table| table.outcomes.len());
        if self.table_rows > 4 * MOST_REMEMBERED {
            (self.tables, self.fights, self.table_rows) = Default::default();
        }
        self.tables.insert(Key::of(roll), table);
        Ok(())
    }

    /// A pool gives its total, and the dice in a list or record are thrown.
    #[inline(always)]
    pub fn draw(&mut self, value: &Value) -> Result<Value> {
        match value {
            Value::Int(n) => Ok(Value::Int(*n)),
            Value::Roll(roll) => {
                crate::stack::deeper(|| self.draw_roll(value, roll)).map_err(|fault| roll.blame(fault))
            }
            _ => self.draw_parts(value),
        }
    }

    fn draw_parts(&mut self, value: &Value) -> Result<Value> {
        if !value.has_dice() {
            return value.clone().totalled(&mut self.cx);
        }
        self.cx.budget.spend(100 * value.parts().count() as u64)?;
        value.map_parts(|part| self.draw(part))
    }

    fn draw_roll(&mut self, value: &Value, roll: &Roll) -> Result<Value> {
        self.cx.budget.spend(20 + self.crowding())?;
        if is_small(roll) && self.log.is_none() {
            let key = Key::of(value);
            if !self.tables.contains_key(&key) {
                self.build_table(value)?;
            }
            if let Some(Some(table)) = self.tables.get(&key) {
                return Ok(table.draw(&mut self.rng).clone());
            }
        }
        if roll.meta.depth > 16 || roll.meta.contents.steps {
            self.cx.check_stack()?;
        }
        match &roll.kind {
            Kind::Die(Die::Sides(sides)) if self.log.is_none() => Ok(Value::Int(self.rng.random_range(1..=*sides))),
            Kind::Die(_) | Kind::Rerolled { .. } | Kind::Pool(_) => self.total(value),
            Kind::Chance(chance) => {
                let chance = chance.number("a chance")?;
                self.add_noise(chance.estimate().map_or(0.0, |near| near.noise()));
                let outcome = Value::Truth(self.rng.random::<f64>() < chance.to_f64());
                self.log.iter_mut().for_each(|log| log.note(value, [&(outcome.clone(), Fate::Kept)]));
                Ok(outcome)
            }
            Kind::Total(pool) => match pool.kind() {
                Some(Kind::Pool(Pool::Dice { die, count }))
                    if self.log.is_some() && matches!(die.kind(), Some(Kind::Passes(_))) =>
                {
                    self.shown_bucket(count, die)
                }
                _ => self.draw(pool),
            },
            Kind::Read { pool, question } => self.read(pool, question),
            Kind::Pairs { a, b, only } => self.pairs(a, b, *only),
            Kind::Fold { pools, start, step } => self.fold_faces(pools, start, step, roll.span),
            Kind::Hands { pool, .. } => self.hand(pool),
            Kind::Throw(test) => match self.draw(test)? {
                Value::Target(target) => self.draw(&target.throw(roll.span)),
                other => Ok(other),
            },
            Kind::Passes(stages) => {
                for stage in stages {
                    if self.draw(&stage.test)?.truth("a bucket's stage")? == stage.save {
                        return Ok(Value::Truth(false));
                    }
                }
                Ok(Value::Truth(true))
            }
            Kind::Map { op, args } => {
                let result = match &args[..] {
                    // The other fields of a rule's records may not add up.
                    [sum] if let (Op::Field(name), Some(pool)) = (op, pool_of_a_rule(sum)) => {
                        ops::field(self.hand(pool)?, *name, roll.span, &mut self.cx)
                    }
                    [only] => op.run(&[self.draw(only)?], roll.span, &mut self.cx),
                    [a, b] => op.run(&[self.draw(a)?, self.draw(b)?], roll.span, &mut self.cx),
                    _ => op.run(
                        &args.iter().map(|arg| self.draw(arg)).collect::<Result<Vec<_>>>()?,
                        roll.span,
                        &mut self.cx,
                    ),
                }?;
                if result.has_dice() { self.draw(&result) } else { Ok(result) }
            }
            Kind::Versus { a, b, ties } => self.versus(a, b, *ties).map(Verdict::value),
            Kind::Bind { .. } => self.follow(value),
            Kind::Given(inner) => loop {
                self.go_round()?;
                let outcome = self.draw(inner)?;
                if !outcome.is_nothing() {
                    return Ok(outcome);
                }
            },
            Kind::Unknown(_) => Err(crate::model::Unknown::refusal()),
            Kind::Wounds(volley) => self.wounds(volley),
            Kind::Fight(fight) => self.fight(fight, Key::of(value)),
            Kind::Choice(choice) => Err(choice.unsettled()),
            Kind::Best(best) => self.best(best, roll.span),
            Kind::Sampled { counts, .. } => {
                let throws: u64 = counts.iter().map(|(_, count)| count).sum();
                self.cx.budget.spend(counts.len() as u64)?;
                self.add_noise(1.0 / (throws as f64).sqrt());
                let mut place = self.rng.random_range(0..throws);
                let hit = counts.iter().find(|(_, count)| place.checked_sub(*count).map(|rest| place = rest).is_none());
                Ok(hit.map(|(outcome, _)| outcome.clone()).unwrap_or_default())
            }
        }
    }

    fn versus(&mut self, a: &Value, b: &Value, ties: Ties) -> Result<Verdict> {
        loop {
            return Ok(match (ops::opposed(&self.draw(a)?, &self.draw(b)?)?, ties) {
                (Verdict::Draw, Ties::Reroll) => {
                    self.go_round()?;
                    continue;
                }
                (Verdict::Draw, Ties::Win) => Verdict::Win,
                (Verdict::Draw, Ties::Lose) => Verdict::Loss,
                (Verdict::Draw, Ties::Split) => [Verdict::Win, Verdict::Loss][self.rng.random_range(0..2u32) as usize],
                (verdict, _) => verdict,
            });
        }
    }

    /// A loop and not a recursion, so that a rule may come back to itself any number of times.
    fn follow(&mut self, start: &Value) -> Result<Value> {
        let mut reached: Option<Value> = None;
        loop {
            let state = reached.as_ref().unwrap_or(start);
            let Some((roll, source, then)) = state.as_bind() else { return self.draw(state) };
            if Mark::of(state).is_some() {
                return self.in_turn(state).and_then(|ending| self.draw(&ending));
            }
            self.go_round()?;
            let outcome = match source {
                Value::Roll(hands) if let Kind::Hands { pool, .. } = &hands.kind => {
                    match self.roll_pool(pool, then).map_err(|fault| hands.blame(fault))? {
                        ControlFlow::Break(result) => return Ok(result),
                        ControlFlow::Continue(hand) => hand,
                    }
                }
                _ => self.draw(source)?,
            };
            let repeats = !matches!(&outcome, Value::Hand(hand) if !matches!(&**hand, Hand::Whole { dice, .. } if dice.len() <= 4));
            let key = (repeats && self.cx.settings.caches).then(|| then.key(std::slice::from_ref(&outcome)));
            if let Some(next) = key.as_ref().and_then(|key| self.onward.get(key)) {
                self.cx.budget.spend(40)?;
                reached = Some(next.clone());
                continue;
            }
            let live_rolls = LiveRolls::take();
            let next = then.call(&[outcome], roll.span, &mut self.cx).map_err(|fault| roll.blame(fault))?;
            if let Some(key) = key.filter(|_| next.meta().size <= 200) {
                self.onward_rolls += live_rolls.growth();
                if self.onward.len() >= MOST_REMEMBERED || self.onward_rolls >= 2 * MOST_REMEMBERED {
                    self.onward.clear();
                    self.onward_rolls = 0;
                }
                self.cx.budget.spend(150)?;
                self.onward.insert(key, next.clone());
            }
            reached = Some(next);
        }
    }
}

/// Whether it is worth looking for a table of it.
#[inline]
fn is_small(roll: &Roll) -> bool {
    !roll.meta.contents.steps
        && !matches!(
            roll.kind,
            Kind::Map { .. }
                | Kind::Versus { .. }
                | Kind::Hands { .. }
                | Kind::Sampled { .. }
                | Kind::Die(Die::Sides(_))
        )
}

/// The pool, totalled or not, if it repeats a rule.
fn pool_of_a_rule(value: &Value) -> Option<&Value> {
    match value.kind()? {
        Kind::Total(pool) => pool_of_a_rule(pool),
        Kind::Pool(_) => value.meta().contents.steps.then_some(value),
        _ => None,
    }
}

fn stream_of(seed: u64, stream: u64) -> Xoshiro256PlusPlus {
    let scrambled: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
    Xoshiro256PlusPlus::seed_from_u64(
        scrambled ^ Xoshiro256PlusPlus::seed_from_u64(!stream).random::<u64>().rotate_left(29),
    )
}
