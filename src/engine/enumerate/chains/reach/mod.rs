//! Proves how large a roll's outcomes can be, for the mean of a roll that is sampled or cut.
//!
//! Dice, pools and operations go by their structure. A rule is tried in three ways: as a walk, which lists it or gives it
//! a finite form (`loops`); with a stand-in for each result, so that one call covers them all (`stand_ins`); and state by
//! state (`loops` again).
//!
//! Invariant: whatever cannot be proved is [`Size::UNPROVED`]. Cost: at most one allowance for each way.

mod loops;
mod pools;
mod stand_ins;
mod thrown;

use crate::diagnostic::{Cause, Result};
use crate::engine::chances::Outcomes;
use crate::engine::enumerate::{Enumerator, fight};
use crate::engine::listing::within;
use crate::engine::size::{Size, Sort};
use crate::model::{Context, Die, Fight, Key, Kind, Question, Value, Verdict};
use crate::prob::{Exact, Lookup, Weight, Wide};
use thrown::StandIn;

/// For listing a roll that has no other bound.
const LISTING: u64 = 300_000_000;
const WITH_STAND_INS: u64 = 30_000_000;
const STATE_BY_STATE: u64 = 700_000_000;

struct Reach<'a, 'e> {
    engine: &'a mut Enumerator<'e, Exact>,
    /// A roll is unproved while it is being worked out, so that none rests on itself.
    known: Lookup<Key, Size>,
    stand_ins: Vec<StandIn>,
    /// How many rules lie round the current roll.
    depth: usize,
}

pub(in crate::engine) fn size_of(roll: &Value, cx: &mut Context) -> Result<Size> {
    let accuracy = cx.accuracy;
    let size = within::<Exact, _>(u64::MAX, u64::MAX, cx, |engine| {
        let mut reach = Reach { engine, known: Lookup::default(), stand_ins: Vec::new(), depth: 0 };
        Ok(reach.tried(u64::MAX, |reach| reach.size(roll))?.unwrap_or(Size::UNPROVED))
    });
    cx.accuracy = accuracy;
    size
}

impl Reach<'_, '_> {
    /// None where `work` fails, or needs more than this allowance.
    fn tried<T>(&mut self, allowance: u64, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let budget = &mut self.engine.cx.budget;
        let (outer, depth) = (budget.begin(budget.scaled(allowance), u64::MAX), self.depth);
        let result = work(self);
        self.engine.cx.budget.end(outer);
        self.depth = depth;
        match result {
            Err(fault) if matches!(fault.cause, Cause::Interrupted | Cause::Unread) => Err(fault),
            other => Ok(other.ok()),
        }
    }

    fn size(&mut self, value: &Value) -> Result<Size> {
        self.engine.cx.budget.spend(150)?;
        let Value::Roll(roll) = value else { return self.plain_size(value) };
        let key = Key::of(value);
        if let Some(known) = self.known.get(&key) {
            return Ok(*known);
        }
        self.engine.cx.check_stack()?;
        self.known.insert(key.clone(), Size::UNPROVED);
        let size = crate::stack::deeper(|| self.roll_size(value, &roll.kind));
        self.known.remove(&key);
        let size = if roll.meta.contents.unknown { size? } else { size?.alone() };
        // Out of any rule, more ways are tried.
        if size.is_proved() || self.depth > 0 {
            self.known.insert(key, size);
        }
        Ok(size)
    }

    fn plain_size(&mut self, value: &Value) -> Result<Size> {
        let nothing = Size::between(Sort::Anything, 0.0, 0.0);
        Ok(match value {
            _ if let Some(size) = Size::of_number(value) => size,
            Value::Hand(_) => return value.clone().totalled(self.engine.cx).and_then(|total| self.size(&total)),
            Value::List(_) | Value::Record(_) => {
                let parts =
                    value.parts().try_fold(nothing, |all, part| self.size(part).map(|size| all.beside(size)))?;
                parts.of_sort(Sort::Anything)
            }
            Value::Text(_) if Verdict::of(value).is_some() => nothing.of_sort(Sort::Verdict),
            Value::Target(_) => Size::TRUTH.of_sort(Sort::Anything),
            Value::Unit(_) => Size::UNPROVED,
            _ => nothing,
        })
    }

    fn one_of<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Result<Size> {
        let mut all: Option<Size> = None;
        for value in values {
            let size = self.size(value)?;
            all = Some(all.map_or(size, |all| all.or(size)));
        }
        Ok(all.unwrap_or(Size::UNPROVED))
    }

    fn roll_size(&mut self, value: &Value, kind: &Kind) -> Result<Size> {
        Ok(match kind {
            Kind::Die(Die::Sides(sides)) => Size::between(Sort::Whole, 1.0, *sides as f64),
            Kind::Die(Die::Faces(faces, _)) => self.one_of(faces.iter().map(|(face, _)| face))?,
            Kind::Chance(_) | Kind::Passes(_) | Kind::Throw(Value::Target(_)) => Size::TRUTH,
            Kind::Versus { .. } => Size::between(Sort::Verdict, 0.0, 0.0),
            Kind::Total(inner) | Kind::Throw(inner) | Kind::Hands { pool: inner, .. } => self.size(inner)?,
            Kind::Sampled { of, .. } => self.size(of)?,
            Kind::Rerolled { die, times, .. } => match (self.size(die)?, times) {
                (size, _) if size.has_range() => size,
                (size, Some(times)) => size.times(Size::up_to(*times as f64 + 1.0)),
                (_, None) => self.as_walk(value)?.unwrap_or(Size::UNPROVED),
            },
            Kind::Pool(_) => self.read(value, &Question::Total)?,
            Kind::Read { pool, question } => self.read(pool, question)?,
            Kind::Pairs { a, only, .. } => {
                let pairs = self.read(a, &Question::Size)?;
                pairs.within(0.0, pairs.high).of_sort(if only.is_some() { Sort::Whole } else { Sort::Anything })
            }
            Kind::Map { op, args } => {
                let sizes = args.iter().map(|arg| self.size(arg)).collect::<Result<Vec<_>>>()?;
                let size = Size::of_operation(*op, &sizes);
                if size.is_proved() || self.depth > 0 { size } else { self.listed(value)?.unwrap_or(size) }
            }
            Kind::Wounds(volley) => {
                let mut dealt = Size::up_to(0.0);
                for group in &volley.hit_groups {
                    dealt = dealt.plus(self.size(&group.hits)?.times(self.size(&group.damage)?));
                }
                let capacity = volley.capacity() as f64;
                // A volley with no limit on its models has room for billions.
                let most = if capacity < 1e9 || !dealt.is_proved() { capacity.min(dealt.high) } else { dealt.high };
                dealt.of_sort(Sort::Whole).within(0.0, most)
            }
            Kind::Fight(fight) => self.fight(value, fight)?,
            Kind::Unknown(unknown) => match unknown.stands_for().and_then(|index| self.stand_ins.get(index)) {
                Some(StandIn::Outcome(size)) => *size,
                Some(StandIn::Pool(_)) => self.read(value, &Question::Total)?,
                None => Size::UNPROVED,
            },
            Kind::Bind { .. } => self.rule(value)?,
            // Under "search" even a solved game cannot be listed, but its ends are known.
            Kind::Best(best)
                if let Some(solved) = best.solved.as_ref().filter(|it| best.search.is_some() && !it.played.adds()) =>
            {
                self.one_of(&solved.values)?
            }
            _ => self.listed(value)?.unwrap_or(Size::UNPROVED),
        })
    }

    fn rule(&mut self, rule: &Value) -> Result<Size> {
        let is_closed = !rule.meta().contents.unknown;
        if is_closed && let Some(size) = self.as_walk(rule)? {
            return Ok(size);
        }
        let is_outermost = self.depth == 0;
        let roughly =
            self.tried(if is_outermost { WITH_STAND_INS } else { u64::MAX }, |this| this.with_stand_ins(rule))?;
        let mut size = roughly.unwrap_or(Size::UNPROVED);
        if !size.is_proved() {
            size = self.by_its_code(rule)?.unwrap_or(size);
        }
        if is_outermost {
            self.known.retain(|_, size| size.is_proved());
            if !size.is_proved() && is_closed {
                self.known.insert(Key::of(rule), Size::UNPROVED);
                size = self.tried(STATE_BY_STATE, |this| this.state_by_state(rule))?.unwrap_or(size);
            }
        }
        Ok(size)
    }

    /// From every outcome, in floats, if they can all be listed.
    fn listed(&mut self, roll: &Value) -> Result<Option<Size>> {
        if roll.meta().contents.unknown {
            return Ok(None);
        }
        let listed = self.tried(LISTING, |this| {
            let dist = Enumerator::<Wide>::new(this.engine.cx).dist(roll)?;
            is_whole(&dist).then(|| this.one_of(&dist.outcomes)).transpose()
        });
        listed.map(Option::flatten)
    }

    fn fight(&mut self, roll: &Value, fight: &Fight) -> Result<Size> {
        let (mut models, mut wounds) = ([Size::up_to(0.0); 2], Size::up_to(0.0));
        let mut most = [Vec::new(), Vec::new()];
        for (side, unit) in (0..2).flat_map(|side| fight.sides[side].iter().map(move |unit| (side, unit))) {
            let own = self.size(&unit.models)?;
            most[side].push(own.high as usize);
            (models[side], wounds) = (models[side].plus(own), wounds.plus(own.times(Size::up_to(unit.wounds as f64))));
        }
        if !fight.counts_rounds {
            let either = models[0].beside(models[1]);
            return Ok(either.within(0.0, either.high).of_sort(Sort::Anything));
        } else if let Some(rounds) = fight.rounds {
            return Ok(Size::up_to(rounds as f64));
        } else if let Some(size) = self.as_walk(roll)? {
            return Ok(size);
        }
        // Each round in which something happens takes a wound.
        let chance = self.tried(LISTING, |this| {
            let mut floats = Enumerator::<Wide>::new(this.engine.cx);
            wounds.has_range().then(|| fight::least_chance_of_a_wound(fight, &most, &mut floats)).transpose()
        })?;
        Ok(chance.flatten().map_or(Size::up_to(f64::INFINITY), |chance| wounds.times(Size::tries(chance))))
    }
}

/// Whether no outcome is missing from the list.
fn is_whole<W: Weight>(dist: &Outcomes<W>) -> bool {
    dist.uncertainty.lost == 0.0 && dist.uncertainty.noise == 0.0
}
