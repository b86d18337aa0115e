//! Works out every outcome of a roll with its weight. The same code serves fractions and floats.

mod chains;
mod fight;
mod pools;
mod values;
mod volley;

pub(super) use chains::recursion::for_ever;
use std::sync::Arc;

pub(super) use chains::reach::size_of;
pub(super) use chains::recursion::is_endless;
pub(super) use pools::totals::top_face;
pub(super) use values::dice::sampled;

use super::chances::{Measure, Outcomes};
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Accuracy, Context, Fingerprint, Key, Kind, LiveRolls, Outline, Question, Record, Roll, Value};
use crate::prob::{Dist, Lookup, OrderedSet};

pub(super) type Shared<W> = Arc<Outcomes<W>>;

pub(super) struct Enumerator<'a, W> {
    pub cx: &'a mut Context,
    recursion: chains::recursion::Recursion<W>,
    endless: chains::endless::Endless,
    live_rolls: LiveRolls,
    /// The code with which the rules that are being worked out go on.
    followed: OrderedSet<Fingerprint>,
    /// By pool.
    outlines: Lookup<Key, Outline>,
    /// By the readings and their pools, with the outcomes that they hold in all.
    joints: Lookup<Fingerprint, pools::open_throw::Joint<W>>,
    joint_rows: usize,
}

impl<'a, W: Measure> Enumerator<'a, W> {
    pub fn new(cx: &'a mut Context) -> Self {
        let (outlines, joints, joint_rows) = Default::default();
        Self {
            cx,
            outlines,
            joints,
            joint_rows,
            recursion: chains::recursion::Recursion::default(),
            endless: chains::endless::Endless::default(),
            live_rolls: LiveRolls::take(),
            followed: OrderedSet::default(),
        }
    }

    /// A pool gives its total, and the dice in a list or record are thrown.
    pub fn dist(&mut self, value: &Value) -> Result<Shared<W>> {
        self.cx.budget.spend(60)?;
        let Value::Roll(roll) = value else {
            let value = value.clone().totalled(self.cx)?;
            return Ok(Arc::new(if value.has_dice() { self.thrown_parts(&value)? } else { Dist::certain(value) }));
        };
        let key = Key::of(value);
        if let Some(known) = self.known(&key) {
            return Ok(known);
        }
        if let Some((fault, _)) = self.cx.memos().too_hard.get(&key) {
            return Err(fault.clone());
        }
        self.cx.check_stack()?;
        self.cx.budget.spend(300)?;
        let start = self.cx.budget.spent();
        let outer = std::mem::take(&mut self.cx.accuracy);
        let result = crate::stack::deeper(|| self.settle(roll));
        let accuracy = self.cx.accuracy;
        self.cx.accuracy.include(outer);
        let (dist, lasting) = result.map_err(|fault| self.note_failure(&key, roll.blame(fault), start))?;
        if lasting && self.cx.settings.caches {
            self.remember(key, &dist, accuracy);
        }
        Ok(dist)
    }

    fn remember(&mut self, key: Key, dist: &Shared<W>, accuracy: Accuracy) {
        let (mut bytes, mut questions) = (200 + dist.len() * (48 + 8 * dist.total.words()), false);
        for meta in dist.outcomes.iter().filter(|outcome| !matches!(outcome, Value::Int(_))).map(Value::meta) {
            (bytes, questions) = (bytes + 50 * meta.size as usize, questions | meta.contents.questions);
        }
        let roll_memos = W::roll_memos(self.cx);
        if questions { &mut roll_memos.passing } else { &mut roll_memos.lasting }.insert(
            key,
            dist.clone(),
            accuracy,
            bytes,
        );
    }

    #[cold]
    fn note_failure(&mut self, key: &Key, fault: Fault, start: u64) -> Fault {
        let enough = match fault.cause {
            Cause::Limit => 200_000_000,
            Cause::TooMuchWork => self.cx.budget.scaled(1_000_000_000),
            _ => u64::MAX,
        };
        if self.cx.budget.spent() - start >= enough {
            self.cx.memos().too_hard.insert(key.clone(), fault.clone(), Accuracy::default(), 500);
        }
        fault
    }

    fn known(&mut self, key: &Key) -> Option<Shared<W>> {
        let roll_memos = W::roll_memos(self.cx);
        let (dist, accuracy) = roll_memos.lasting.get(key).or_else(|| roll_memos.passing.get(key))?.clone();
        self.cx.accuracy.include(accuracy);
        Some(dist)
    }

    fn work_out(&mut self, roll: &Roll, value: &Value) -> Result<Shared<W>> {
        if let Some(read) = self.read_openly(roll, value)? {
            return Ok(Arc::new(read));
        }
        Ok(Arc::new(match &roll.kind {
            Kind::Die(die) => self.die(die)?,
            Kind::Chance(chance) => self.chance(chance)?,
            Kind::Rerolled { die, faces, times } => self.rerolled(die, faces, *times)?,
            Kind::Pool(_) => self.read(value, &Question::Total)?,
            Kind::Total(pool) => return self.dist(pool),
            Kind::Read { pool, question } => self.read(pool, question)?,
            Kind::Pairs { a, b, only } => self.pairs(a, b, *only)?,
            Kind::Fold { pools, start, step } => self.fold_faces(pools, start, step, roll.span)?,
            Kind::Hands { pool, site } => self.hands(pool, *site)?,
            Kind::Throw(test) => return self.thrown(test, roll.span),
            Kind::Passes(stages) => self.passes(stages)?,
            Kind::Map { op, args } => self.map(value, *op, args, roll.span)?,
            Kind::Versus { a, b, ties } => self.versus(a, b, *ties)?,
            Kind::Bind { .. } => self.rule(roll, value)?,
            Kind::Given(inner) => {
                let thrown = self.dist(inner)?;
                let kept = thrown.given(|_, outcome| !outcome.is_nothing()).ok_or_else(|| {
                    Fault::new("this `given` never holds, so its block would be thrown again for ever")
                        .help("`given` throws only the dice of its own block again")
                })?;
                if kept.uncertainty.lost > 1e-3 && thrown.uncertainty.lost < 1e-9 {
                    return Err(Fault::new("this `given` holds only about where its endless roll is cut")
                        .help("give the roll a limit, as in explode(d6, times: 50)"));
                }
                kept
            }
            Kind::Wounds(volley) => self.wounds(volley)?,
            Kind::Fight(fight) => fight::enumerate(fight, self)?,
            Kind::Choice(choice) => return Err(choice.unsettled()),
            Kind::Best(best) => self.best(best, roll.span)?,
            Kind::Sampled { counts, seed, .. } => values::dice::sampled(counts, *seed),
            Kind::Unknown(_) => return Err(crate::model::Unknown::refusal()),
        }))
    }

    /// As one die of a pool: targets are thrown, records have the same fields, and the weights are small.
    pub fn faces(&mut self, die: &Value) -> Result<Shared<W>> {
        let dist = self.dist(&die.clone().thrown(Default::default()))?;
        if matches!(die.kind(), Some(Kind::Die(crate::model::Die::Sides(_)))) {
            return Ok(dist);
        }
        self.cx.budget.spend(40 * dist.len() as u64)?;
        let padded = match Record::padding(dist.outcomes.iter()) {
            Some(names) => dist.map(|face| Ok(Record::padded(face, &names)))?,
            None => Outcomes::clone(&dist),
        };
        Ok(Arc::new(padded.reduced(&mut self.cx.budget)?))
    }

    /// Goes on from each outcome with a roll of its own.
    fn then<T>(
        &mut self,
        first: &Dist<T, W>,
        mut next: impl FnMut(&mut Self, &T) -> Result<Shared<W>>,
    ) -> Result<Outcomes<W>> {
        let (mut parts, mut held) = (Vec::with_capacity(first.outcomes.len()), 0);
        for outcome in &first.outcomes {
            self.cx.budget.spend(200)?;
            let part = next(self, outcome)?;
            held += part.len();
            crate::prob::limits::steps(held)?;
            crate::prob::limits::weights::<W>(held, part.total.words())?;
            parts.push(part);
        }
        let parts: Vec<_> = parts.iter().map(|part| &**part).zip(first.weights.iter().cloned()).collect();
        Dist::mixture(&parts, &first.total, first.uncertainty, &mut self.cx.budget)
    }
}
