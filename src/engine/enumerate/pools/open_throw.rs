//! Rolled pools that stay open until the block has finished with them, so that each path asks only what it needs.
//!
//! The block is run with pools that know nothing. Where it wants a reading, the path splits into one for each answer,
//! and each runs again from the start. A path's weight is that of all its answers together, which one sweep gives for
//! every path that has asked the same readings. Readings that share no pool have separate sweeps, and their weights
//! multiply. Other dice that are thrown meanwhile split the path too. The paths are disjoint and cover every throw.
//!
//! Paths never merge, so a throw that outlives a few other dice, or that leaves its block, is closed: `hands` takes over.

use std::sync::Arc;

use super::joint::Source;
use super::replay::{Replay, Stop, deferrable, has_unread, is_picked};
use super::swept_readings::Answers;
use crate::diagnostic::{Cause, Result};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{
    Accuracy, Fingerprint, Key, Kind, Known, Origin, Pool, Question, Reading, Roll, Selection, Tag, Value,
};
use crate::prob::{Dist, OrderedMap, OrderedSet, Uncertainty, limits};

const MOST_READINGS: usize = 64;
/// Paths for the other dice after the first, or round a loop, all of which might have merged.
const MOST_BRANCHES: usize = 2000;
/// About the work for each hand when they are listed.
const LISTING: f64 = 1500.0;

/// A sweep's result, with what it rests on.
pub(in crate::engine::enumerate) type Joint<W> = (Arc<Dist<Answers, W>>, Accuracy);

/// Readings that share pools, and so a sweep.
#[derive(Clone)]
struct Group<W> {
    pools: u64,
    ways: W,
    total: W,
}

/// Each outcome with its weight.
type Ends<W> = OrderedMap<Key, (Value, W)>;

/// One path, which grows and shrinks as the paths are walked.
struct OpenThrow<W> {
    id: Fingerprint,
    mark: u8,
    readings: Vec<Reading>,
    answers: Vec<(Fingerprint, Value)>,
    /// Of the other dice.
    outcomes: Vec<Value>,
    /// What the paths have come to, by the total that their weights are out of.
    ends: Vec<(W, Ends<W>)>,
    sweeps: OrderedSet<Fingerprint>,
    sweep_work: u64,
    looping_paths: usize,
    uncertainty: Uncertainty,
}

impl<W: Measure> Enumerator<'_, W> {
    /// What a rule's next throw leads to, in no order.
    pub(in crate::engine::enumerate) fn onward(&mut self, state: &Value) -> Result<Outcomes<W>> {
        let Some((roll, source, then)) = state.as_bind() else { unreachable!("a state is a rule") };
        let opens = matches!(source.kind(), Some(Kind::Given(_))) || deferrable(source, then).is_some();
        if opens && let Some(ends) = self.open_throw(roll, state)? {
            return Ok(ends);
        }
        let thrown = self.dist(source)?;
        let may_open = matches!(source.kind(), None | Some(Kind::Hands { .. } | Kind::Bind { .. }));
        if may_open
            && has_unread(&thrown)
            && let Some(ends) = self.open_throw(roll, state)?
        {
            return Ok(ends);
        }
        let mut outcomes = Vec::with_capacity(thrown.len());
        for outcome in &thrown.outcomes {
            limits::rolls(self.live_rolls.growth())?;
            outcomes.push(then.call(std::slice::from_ref(outcome), roll.span, self.cx)?.totalled(self.cx)?);
        }
        Ok(Dist {
            outcomes,
            weights: thrown.weights.clone(),
            total: thrown.total.clone(),
            uncertainty: thrown.uncertainty,
        })
    }

    /// The chances of a question that is best put to an open throw of its pools, if it is one.
    pub(in crate::engine::enumerate) fn read_openly(
        &mut self,
        roll: &Roll,
        value: &Value,
    ) -> Result<Option<Outcomes<W>>> {
        let suits = match &roll.kind {
            Kind::Pool(_) => is_picked(value),
            Kind::Read { pool, question } => {
                is_picked(pool) || matches!(question, Question::Size | Question::Sets | Question::NthSet(_))
            }
            Kind::Pairs { a, b, .. } => is_picked(a) || is_picked(b),
            Kind::Fold { pools, .. } => pools.iter().any(is_picked),
            _ => false,
        };
        let Some(ends) = suits.then(|| self.open_throw(roll, value)).transpose()?.flatten() else { return Ok(None) };
        if ends.outcomes.iter().any(Value::has_dice) {
            return self.then(&ends, Self::dist).map(Some);
        }
        Ok(Some(Dist::collect(ends.outcomes.into_iter().zip(ends.weights), ends.total, ends.uncertainty)))
    }

    /// None if the throw cannot stay open.
    fn open_throw(&mut self, roll: &Roll, start: &Value) -> Result<Option<Outcomes<W>>> {
        let meta = start.meta();
        let free = !(meta.contents.unread | Origin::ANY_SITE);
        let mark = free & free.wrapping_neg();
        if mark == 0 || self.cx.whole_hands || self.cx.closed_rolls.contains(&roll.span) {
            return Ok(None);
        }
        let (readings, answers, outcomes, ends, sweeps, sweep_work, looping_paths, uncertainty) = Default::default();
        let mut throw = OpenThrow {
            id: meta.id,
            mark,
            readings,
            answers,
            outcomes,
            ends,
            sweeps,
            sweep_work,
            looping_paths,
            uncertainty,
        };
        let ends = match self.walk(start, &mut throw, &[], 1) {
            Err(Stop::Fault(fault)) => return Err(fault),
            Ok(()) => self.gathered(throw)?,
            Err(_) => None,
        };
        self.cx.closed_rolls.extend((ends.is_none() && start.as_bind().is_some()).then_some(roll.span));
        Ok(ends)
    }

    /// Follows every path that begins with the current one.
    fn walk(
        &mut self,
        start: &Value,
        throw: &mut OpenThrow<W>,
        groups: &[Group<W>],
        branches: usize,
    ) -> Result<(), Stop<W>> {
        self.cx.check_stack()?;
        self.cx.budget.spend(250 + 30 * throw.answers.len() as u64)?;
        self.cx.wanted = None;
        let known = Known::new(Origin::Open { throw: throw.id, mark: throw.mark }, throw.answers.clone());
        let (mark, outcomes, (sources, followed)) = (throw.mark, throw.outcomes.iter(), Default::default());
        let mut replay = Replay { engine: self, known, mark, outcomes, sources, hands: 1.0, steps: 0, followed };
        let result = replay.run(start);
        throw.looping_paths += usize::from(replay.has_looped());
        let Replay { sources, hands, .. } = replay;
        match result {
            Ok(_) if throw.looping_paths > MOST_BRANCHES => Err(Stop::Close),
            Ok(None) => Ok(()),
            Ok(Some(end)) => Ok(self.arrive(end, throw, groups)?),
            Err(Stop::Branch(dice)) => self.branch_on_dice(start, throw, groups, branches, &dice),
            Err(Stop::Fault(fault)) if fault.cause == Cause::Unread => {
                let Some((_, reading)) = self.cx.wanted.take_if(|(id, _)| *id == throw.id) else {
                    return Err(fault.into());
                };
                let costly = throw.sweep_work as f64 > 1e6 + LISTING * hands && hands < limits::MOST_STATES as f64;
                let is_new =
                    |reading: &Reading| !throw.readings.contains(reading) && throw.readings.len() < MOST_READINGS;
                let reading = reading.filter(|reading| !costly && is_new(reading)).ok_or(Stop::Close)?;
                self.branch_on_reading(start, throw, groups, branches, reading, &sources)
            }
            Err(stop) => Err(stop),
        }
    }

    /// A path for each outcome of some other dice.
    fn branch_on_dice(
        &mut self,
        start: &Value,
        throw: &mut OpenThrow<W>,
        groups: &[Group<W>],
        branches: usize,
        dice: &Shared<W>,
    ) -> Result<(), Stop<W>> {
        let branches = if throw.outcomes.is_empty() { 1 } else { branches.saturating_mul(dice.len()) };
        if branches > MOST_BRANCHES {
            return Err(Stop::Close);
        }
        let reached = || groups.iter().map(|group| group.ways.share(&group.total)).product::<f64>();
        throw.note(dice.uncertainty, reached);
        let mut groups = groups.to_vec();
        for (outcome, ways) in dice.iter() {
            throw.outcomes.push(outcome.clone());
            groups.push(Group { pools: 0, ways: ways.clone(), total: dice.total.clone() });
            self.walk(start, throw, &groups, branches)?;
            groups.pop();
            throw.outcomes.pop();
        }
        Ok(())
    }

    /// A path for each answer to a reading that is possible after the answers so far.
    fn branch_on_reading(
        &mut self,
        start: &Value,
        throw: &mut OpenThrow<W>,
        groups: &[Group<W>],
        branches: usize,
        reading: Reading,
        sources: &[Source],
    ) -> Result<(), Stop<W>> {
        // Hands from one deck count as one pool.
        let with_decks = |pools: u64| {
            let read = sources.iter().enumerate().filter(|(number, _)| pools >> number & 1 == 1);
            read.fold(pools, |pools, (_, source)| pools | source.deck.map_or(0, |deck| 1 << deck))
        };
        let (id, mut pools) = (reading.id(), with_decks(reading.pools()));
        let (joined, mut groups): (Vec<_>, Vec<_>) = groups.iter().cloned().partition(|group| group.pools & pools != 0);
        joined.iter().for_each(|group| pools |= group.pools);
        let earlier = throw.readings.iter().zip(&throw.answers).filter(|(earlier, _)| earlier.pools() & pools != 0);
        let (mut readings, known): (Vec<_>, Vec<_>) =
            earlier.map(|(reading, known)| (reading.clone(), known.clone())).unzip();
        if let Some(left) = cards_left(&reading, &readings, &known, sources) {
            let card = self.dist(&left)?;
            throw.readings.push(reading);
            for (face, ways) in card.iter() {
                let drawn = Group { pools, ways: ways.clone(), total: card.total.clone() };
                let both = |all: Group<W>, more: &Group<W>| Group {
                    pools,
                    ways: all.ways.times(&more.ways),
                    total: all.total.times(&more.total),
                };
                throw.answers.push((id, face.clone()));
                groups.push(joined.iter().fold(drawn, both));
                self.walk(start, throw, &groups, branches)?;
                groups.pop();
                throw.answers.pop();
            }
            throw.readings.pop();
            return Ok(());
        }
        readings.push(reading.clone());

        let read = sources.iter().enumerate().filter(|(number, _)| pools >> number & 1 == 1);
        let pool_id = |(number, source): (usize, &Source)| {
            Fingerprint::of(Tag::Joint, (number as u32, source.deck, source.pool.meta().layout)).then(source.pool.id())
        };
        let key = id.then_all(read.map(pool_id).collect::<Vec<_>>()).then_all(known.iter().map(|(id, _)| *id));
        let spent = self.cx.budget.spent();
        let joint = match self.remembered_joint(key, sources, &readings) {
            // A question that some hands cannot answer may never be put to those hands.
            Err(fault) if fault.cause == Cause::Mistake => return Err(Stop::Close),
            other => other?,
        };
        throw.sweep_work += self.cx.budget.spent() - spent;
        if throw.sweeps.insert(key) {
            throw.note(joint.uncertainty, || 1.0);
        }

        let order = |answers: &Answers| answers[..known.len()].iter().cmp(known.iter().map(|(_, answer)| answer));
        let first = joint.outcomes.partition_point(|answers| order(answers).is_lt());
        throw.readings.push(reading);
        for (answers, ways) in joint.iter().skip(first).take_while(|(answers, _)| order(answers).is_eq()) {
            throw.answers.push((id, answers[known.len()].clone()));
            groups.push(Group { pools, ways: ways.clone(), total: joint.total.clone() });
            self.walk(start, throw, &groups, branches)?;
            groups.pop();
            throw.answers.pop();
        }
        throw.readings.pop();
        Ok(())
    }

    fn remembered_joint(
        &mut self,
        key: Fingerprint,
        sources: &[Source],
        readings: &[Reading],
    ) -> Result<Arc<Dist<Answers, W>>> {
        if let Some((joint, accuracy)) = self.joints.get(&key) {
            self.cx.accuracy.include(*accuracy);
            return Ok(joint.clone());
        }
        let outer = std::mem::take(&mut self.cx.accuracy);
        let joint = self.joint(sources, readings).map(Arc::new);
        let accuracy = self.cx.accuracy;
        self.cx.accuracy.include(outer);
        let joint = joint?;
        // Dice that are rules may still be closing in on their own result.
        if joint.uncertainty.lost < 1e-13 && self.cx.settings.caches {
            self.joint_rows += joint.len() * (1 + readings.len() / 3);
            if self.joint_rows > limits::MOST_STATES {
                (self.joints, self.joint_rows) = Default::default();
            }
            self.joints.insert(key, (joint.clone(), accuracy));
        }
        Ok(joint)
    }

    fn arrive(&mut self, end: Value, throw: &mut OpenThrow<W>, groups: &[Group<W>]) -> Result<()> {
        limits::rolls(self.live_rolls.growth())?;
        let (mut ways, mut total) = (W::one(), W::one());
        for group in groups {
            self.cx.budget.multiply::<W>(2, total.words(), group.total.words())?;
            ways.scale(&group.ways);
            total.scale(&group.total);
        }
        if !W::EXACT {
            ways = ways.over(&std::mem::replace(&mut total, W::one()));
        }
        self.cx.budget.spend(60 + 5 * throw.ends.len() as u64)?;
        let place = throw.ends.iter().rposition(|(other, _)| other.same(&total)).unwrap_or(throw.ends.len());
        if place == throw.ends.len() {
            throw.ends.push((total, OrderedMap::default()));
        }
        let ends = &mut throw.ends[place].1;
        ends.entry(Key::of(&end)).or_insert_with(|| (end, W::default())).1.add(&ways);
        limits::states(ends.len())
    }

    /// Over one total. None where a `given` has left too little to go on.
    fn gathered(&mut self, throw: OpenThrow<W>) -> Result<Option<Outcomes<W>>> {
        let mut total = W::one();
        for (own, _) in &throw.ends {
            self.cx.budget.spend_on::<W>(if total.same(&W::one()) { 0 } else { W::factor_cost(own.words()) })?;
            total = total.common_multiple(own);
        }
        let (mut outcomes, mut weights) = (Vec::new(), Vec::new());
        for (own, ends) in throw.ends {
            let factor = total.clone().over(&own);
            self.cx.budget.multiply::<W>(ends.len(), own.words(), factor.words())?;
            for (end, ways) in ends.into_values() {
                outcomes.push(end);
                weights.push(ways.times(&factor));
            }
        }
        let (uncertainty, kept) = (throw.uncertainty, W::sum(&weights).share(&total));
        let doubtful = kept + uncertainty.lost < 0.999 && (uncertainty.noise > 0.0 || uncertainty.lost > 1e-4 * kept);
        Ok((!outcomes.is_empty() && !doubtful).then_some(Dist { outcomes, weights, total, uncertainty }))
    }
}

/// One card from what is left of a deck, where that is what a reading turns up, and all that the `earlier` readings of
/// that deck have done is turn up others. So a card that is never looked at is never dealt.
fn cards_left(
    reading: &Reading,
    earlier: &[Reading],
    known: &[(Fingerprint, Value)],
    sources: &[Source],
) -> Option<Value> {
    let deck = |reading: &Reading| {
        let Reading::One(Selection::Thrown(hand), Question::Total) = reading else { return None };
        let source = &sources[*hand as usize];
        let Some(Kind::Pool(Pool::Deal { cards, count: 1 })) = source.pool.kind() else { return None };
        Some((source.deck?, cards))
    };
    let (own, cards) = deck(reading)?;
    let mut cards = cards.kinds().all(|card| matches!(card, Value::Int(_) | Value::Text(_))).then(|| cards.clone())?;
    for (reading, (_, turned)) in earlier.iter().zip(known) {
        deck(reading).filter(|(other, _)| *other == own)?;
        cards = cards.without(turned)?;
    }
    Some(Pool::Deal { cards, count: 1 }.value(Default::default()))
}

impl<W> OpenThrow<W> {
    /// Takes in what is uncertain about some dice that are thrown with the chance `reached`.
    fn note(&mut self, more: Uncertainty, reached: impl FnOnce() -> f64) {
        let lost = self.uncertainty.lost + if more.lost > 0.0 { more.lost * reached().max(1e-280) } else { 0.0 };
        self.uncertainty = Uncertainty { lost: lost.min(1.0), ..self.uncertainty.and(more) };
    }
}
