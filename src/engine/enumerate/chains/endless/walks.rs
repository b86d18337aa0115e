//! Turns a roll of whole numbers into a walk.
//!
//! A rule's states become the walk's own, and `x + rule` is x's walk and then a step to that rule's state, which is how
//! a running total closes a cycle. Invariant: a state stands for its roll times a factor, added to the total so far.
//! Cost: the rule's steps, and a copy of each addend's walk for each state that it leads to.

use std::cmp::Ordering;
use std::sync::Arc;

use super::cases::{Case, ways_of};
use super::{possible, whole};
use crate::diagnostic::Result;
use crate::engine::chances::Measure;
use crate::engine::enumerate::chains::recursion::endless;
use crate::engine::enumerate::{Enumerator, fight};
use crate::model::{Key, Kind, Op, Value};
use crate::number::fraction;
use crate::prob::chains::walk::{Builder, Step, Walk, too_large};
use crate::prob::{OrderedMap, OrderedSet};

/// Past this many, a sum is taken whole.
const MOST_ADDENDS: usize = 64;
/// A factor that grows with each round never closes a cycle.
const LARGEST_FACTOR: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    /// A roll, by its number, times a factor.
    Roll(usize, i64),
    /// A state of a spliced walk, by the splice's number.
    Inside(usize, u32),
    End,
}

/// A walk times a factor, and what follows it.
#[derive(Clone)]
struct Splice(Arc<Walk>, i64, State);

#[derive(Default)]
struct Assembly {
    rolls: OrderedSet<Value>,
    splices: OrderedMap<(*const Walk, i64, State), Splice>,
}

impl Assembly {
    fn roll(&mut self, roll: &Value, factor: i64) -> State {
        State::Roll(self.rolls.insert_full(roll.clone()).0, factor)
    }

    fn splice(&mut self, walk: Arc<Walk>, factor: i64, then: State) -> State {
        State::Inside(self.splices.insert_full((Arc::as_ptr(&walk), factor, then), Splice(walk, factor, then)).0, 0)
    }
}

/// Each addend of a sum, with its factor.
fn addends(sum: &Value, factor: i64) -> Option<Vec<(&Value, i64)>> {
    let (mut open, mut found) = (vec![(sum, factor)], Vec::new());
    while let Some((part, factor)) = open.pop() {
        match part.kind() {
            _ if open.len() + found.len() > MOST_ADDENDS || factor.unsigned_abs() > LARGEST_FACTOR => return None,
            _ if !part.meta().contents.steps => found.push((part, factor)),
            Some(Kind::Total(inner) | Kind::Throw(inner @ Value::Roll(_))) => open.push((inner, factor)),
            Some(Kind::Map { op: Op::Add, args }) => open.extend([(&args[1], factor), (&args[0], factor)]),
            Some(Kind::Map { op: Op::Subtract, args }) => open.extend([(&args[1], -factor), (&args[0], factor)]),
            Some(Kind::Map { op: Op::Multiply, args })
                if let [Value::Int(by), other] | [other, Value::Int(by)] = &args[..] =>
            {
                open.push((other, factor.checked_mul(*by)?))
            }
            _ => found.push((part, factor)),
        }
    }
    Some(found)
}

impl<W: Measure> Enumerator<'_, W> {
    pub(in crate::engine::enumerate) fn walk_of(&mut self, roll: &Value) -> Result<Arc<Walk>> {
        self.exactly(|this| {
            let key = Key::of(roll);
            if let Some(Some(known)) = this.endless.walks.get(&key) {
                return Ok(known.clone());
            }
            let walk = match possible(this.counted(roll))? {
                Some((faces, _)) => {
                    let faces = faces.into_iter().map(|(face, ways)| Ok((whole(&face)?, ways)));
                    Arc::new(Walk::of_faces(faces.collect::<Result<Vec<_>>>()?, &mut this.cx.budget)?)
                }
                None => this.endless_walk(roll)?,
            };
            this.endless.walks.insert(key, Some(walk.clone()));
            Ok(walk)
        })
    }

    /// For a roll that is known not to list.
    pub(super) fn endless_walk(&mut self, roll: &Value) -> Result<Arc<Walk>> {
        let key = Key::of(roll);
        if let Some(known) = self.endless.walks.get(&key) {
            return known.clone().ok_or_else(endless);
        }
        self.endless.walks.insert(key.clone(), None);
        let walk = self.build_walk(roll)?;
        self.endless.walks.insert(key, Some(walk.clone()));
        Ok(walk)
    }

    fn build_walk(&mut self, roll: &Value) -> Result<Arc<Walk>> {
        if let Some((pool, score)) = super::pools::scored_pool(roll) {
            return self.pool_walk(pool, &score);
        }
        Ok(Arc::new(match roll.kind().ok_or_else(endless)? {
            Kind::Total(inner) | Kind::Throw(inner @ Value::Roll(_)) => return self.walk_of(inner),
            Kind::Fight(fight) => fight::length(fight, self)?,
            Kind::Map { op: op @ (Op::Add | Op::Subtract | Op::Max | Op::Min), args }
                if let Some([a, b]) = self.both_walks(&args[0], &args[1])? =>
            {
                let budget = &mut self.cx.budget;
                match op {
                    Op::Add => a.plus(&b, budget)?,
                    Op::Subtract => a.plus(&b.times(-1, budget)?, budget)?,
                    _ => {
                        a.extreme(&b, if matches!(op, Op::Max) { Ordering::Greater } else { Ordering::Less }, budget)?
                    }
                }
            }
            _ => self.assemble(roll)?,
        }))
    }

    pub(super) fn both_walks(&mut self, a: &Value, b: &Value) -> Result<Option<[Arc<Walk>; 2]>> {
        let Some(a) = possible(self.walk_of(a))? else { return Ok(None) };
        Ok(possible(self.walk_of(b))?.map(|b| [a, b]))
    }

    fn assemble(&mut self, start: &Value) -> Result<Walk> {
        self.find_running_total(start)?;
        let mut parts = Assembly::default();
        let mut builder = Builder::new(parts.roll(start, 1));
        while let Some(state) = builder.waiting() {
            let row = match state {
                State::End => Vec::new(),
                State::Inside(splice, at) => {
                    let Splice(walk, factor, then) = &parts.splices[splice];
                    let next = |step: &Step| Step {
                        to: if walk.steps(step.to).is_empty() { *then } else { State::Inside(splice, step.to) },
                        add: step.add.saturating_mul(*factor),
                        ways: step.ways.clone(),
                    };
                    walk.steps(at).iter().map(next).collect()
                }
                State::Roll(roll, factor) => {
                    let cases = self.cases(&parts.rolls[roll].clone())?;
                    let mut row = Vec::with_capacity(cases.len());
                    for (case, ways) in cases.iter().zip(ways_of(&cases, &mut self.cx.budget)?) {
                        row.push(Step { ways, ..self.enter(case, factor, &mut parts)? });
                    }
                    row
                }
            };
            builder.push(row, &mut self.cx.budget)?;
        }
        Ok(builder.finish(&mut self.cx.budget)?.0)
    }

    /// The step that adds one case.
    fn enter(&mut self, case: &Case, factor: i64, parts: &mut Assembly) -> Result<Step<State>> {
        let mut addends = addends(&case.rest, factor).ok_or_else(too_large)?;
        let (mut to, mut add) = (State::End, 0i64);
        if let Some(last) = self.last_call(&addends, parts)? {
            let (rule, factor) = addends.remove(last);
            to = parts.roll(rule, factor);
        }
        for (addend, factor) in addends {
            match addend.to_i64() {
                Some(n) => add = n.checked_mul(factor).and_then(|n| n.checked_add(add)).ok_or_else(too_large)?,
                None => to = parts.splice(self.walk_of(addend)?, factor, to),
            }
        }
        if let Some((times, walk)) = &case.far {
            let factor = whole(&crate::number::Number::from(times * fraction::whole(factor)).into())?;
            to = parts.splice(walk.clone(), factor, to);
        }
        Ok(Step::sure(to, add))
    }

    /// Which addend is the rule to go on with: one that has been met, or else the only one that may be endless.
    fn last_call(&mut self, addends: &[(&Value, i64)], parts: &Assembly) -> Result<Option<usize>> {
        if let Some(met) = addends.iter().position(|(addend, _)| parts.rolls.contains(*addend)) {
            return Ok(Some(met));
        }
        let rules: Vec<_> = (0..addends.len()).filter(|&i| addends[i].0.as_bind().is_some()).collect();
        let Some((last, others)) = rules.split_last() else { return Ok(None) };
        for &i in others {
            if possible(self.dist(addends[i].0))?.is_none() {
                return Ok(Some(i));
            }
        }
        Ok(Some(*last))
    }
}
