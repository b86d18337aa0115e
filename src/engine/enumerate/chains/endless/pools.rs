//! Pools with endlessly many dice, or with endless dice, as walks.
//!
//! A total or a count adds up one small walk for each die. Keeping or dropping k of an exploding pool's dice needs only
//! the k most extreme so far, so those are the state, and any die that they let go is added.
//!
//! Cost: the dice × the faces, and when k are held, × the ways to choose k faces.

use std::sync::Arc;

use dashu_int::UBig;

use super::cases::ways_of;
use super::{possible, whole};
use crate::diagnostic::{Result, Span};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::Enumerator;
use crate::engine::enumerate::chains::recursion::endless;
use crate::engine::enumerate::pools::totals::top_face;
use crate::model::{Context, Keep, Kind, Name, Op, Pool, Question, Roll, Value, dice_count, values::faces};
use crate::prob::chains::walk::{Step, Walk};
use crate::prob::{Dist, OrderedSet, Uncertainty};

const MOST_HELD: u64 = 30;

/// What is asked of a pool.
pub(super) enum Score {
    Read(Question),
    /// Of its total.
    Field(Name),
}

/// `count` copies of a walk.
pub(super) struct Part {
    pub each: Arc<Walk>,
    pub count: Value,
}

/// Like dice, whose faces can be listed.
struct Group {
    /// Each with its ways, and whether it explodes.
    faces: Vec<(Value, UBig, bool)>,
    /// The most extra dice from each.
    times: Option<u64>,
}

/// The dice that are held, with the throw that comes next.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct KeptSoFar {
    group: usize,
    /// The dice of the group that are still to be thrown, once that is known.
    left: Option<u32>,
    /// The explosions of the die in hand, if there is a limit on them.
    explosions: u64,
    /// Highest first.
    held: Vec<i64>,
}

pub(super) fn scored_pool(roll: &Value) -> Option<(&Value, Score)> {
    match roll.kind()? {
        Kind::Pool(_) => Some((roll, Score::Read(Question::Total))),
        Kind::Read { pool, question } => Some((pool, Score::Read(question.clone()))),
        Kind::Map { op: Op::Field(name), args } => {
            let pool = if let Some(Kind::Total(pool)) = args[0].kind() { pool } else { &args[0] };
            matches!(pool.kind(), Some(Kind::Pool(_))).then_some((pool, Score::Field(*name)))
        }
        _ => None,
    }
}

/// The pool before anything is kept or dropped, and those steps in order.
fn unkept(mut pool: &Value) -> (&Value, Vec<Keep>) {
    let mut keeps = Vec::new();
    while let Some(Kind::Pool(Pool::Kept { pool: inner, keep })) = pool.kind() {
        keeps.insert(0, *keep);
        pool = inner;
    }
    (pool, keeps)
}

/// The parts of a join, however deep.
fn joined(pool: &Value) -> Vec<&Value> {
    let (mut open, mut parts) = (vec![pool], Vec::new());
    while let Some(part) = open.pop() {
        match part.kind() {
            Some(Kind::Pool(Pool::Join(inner))) => open.extend(inner),
            _ => parts.push(part),
        }
    }
    parts
}

/// Its die and its count, if it is like dice, exploding or not.
fn like_dice(part: &Value) -> Option<(&Value, Value)> {
    match part.kind()? {
        Kind::Pool(Pool::Dice { die, count } | Pool::Exploding { die, count, .. }) => Some((die, count.clone())),
        Kind::Die(_) | Kind::Rerolled { .. } => Some((part, Value::Int(1))),
        _ => None,
    }
}

fn explodes(part: &Value) -> bool {
    matches!(part.kind(), Some(Kind::Pool(Pool::Exploding { .. })))
}

impl Score {
    fn adds(&self) -> bool {
        matches!(self, Self::Read(Question::Total | Question::Count(_)) | Self::Field(_))
    }

    /// What a face adds.
    fn of(&self, face: &Value, cx: &mut Context) -> Result<i64> {
        match (self, face) {
            (Self::Read(Question::Total), _) => whole(face),
            (Self::Read(Question::Count(wanted)), _) => faces::fits(face, wanted, cx).map(i64::from),
            (Self::Field(name), Value::Record(record)) => whole(record.get(*name).ok_or_else(endless)?),
            _ => Err(endless()),
        }
    }

    /// The roll that asks it of a pool.
    fn asked_of(&self, pool: &Value) -> Value {
        let kind = match self {
            Self::Read(Question::Total) => return pool.clone(),
            Self::Read(question) => Kind::Read { pool: pool.clone(), question: question.clone() },
            Self::Field(name) => Kind::Map { op: Op::Field(*name), args: std::iter::once(pool.clone()).collect() },
        };
        Roll::value(kind, Span::default())
    }
}

impl<W: Measure> Enumerator<'_, W> {
    pub(super) fn pool_walk(&mut self, pool: &Value, score: &Score) -> Result<Arc<Walk>> {
        if let Some(parts) = self.added_parts(pool, score)? {
            let mut sum: Option<Arc<Walk>> = None;
            for Part { mut each, count } in parts {
                if count != Value::Int(1) {
                    each = Arc::new(each.repeated(&*self.walk_of(&count)?, &mut self.cx.budget)?);
                }
                sum = Some(
                    sum.map_or_else(|| Ok(each.clone()), |sum| sum.plus(&each, &mut self.cx.budget).map(Arc::new))?,
                );
            }
            return sum.ok_or_else(endless);
        }
        let (pool, keeps) = unkept(pool);
        let parts = joined(pool);
        if let [keep @ Keep { drop: true, .. }] = keeps[..]
            && parts.iter().any(|part| explodes(part))
        {
            return Ok(Arc::new(self.kept_walk(&parts, keep, Some(score))?.0));
        }
        let mut dice = Vec::new();
        for part in parts {
            let (die, count) = like_dice(part).filter(|_| !explodes(part)).ok_or_else(endless)?;
            dice.push((self.walk_of(die)?, dice_count(&count)?));
        }
        let all = dice.iter().map(|(_, count)| *count as usize).sum();
        let mut kept = keeps.iter().fold(0..all, |kept, keep| keep.narrow(kept));
        match score {
            Score::Read(Question::Total) => {}
            Score::Read(Question::Nth(place)) => {
                let place = kept.start + Question::index(*place, kept.len(), "this pool", "dice")?;
                kept = place..place + 1;
            }
            _ => return Err(endless()),
        }
        let dice: Vec<_> = dice.iter().map(|(walk, count)| (&**walk, *count)).collect();
        Walk::total_of_kept(&dice, kept, &mut self.cx.budget).map(Arc::new)
    }

    /// None unless each die adds its own part to the answer.
    pub(super) fn added_parts(&mut self, pool: &Value, score: &Score) -> Result<Option<Vec<Part>>> {
        let parts = joined(pool);
        if !score.adds() || (parts.len() == 1 && like_dice(parts[0]).is_none()) {
            return Ok(None);
        }
        let each = |part: &Value| match like_dice(part) {
            Some((die, count)) => Ok(Part { each: self.one_die(part, die, score)?, count }),
            None => Ok(Part { each: self.walk_of(&score.asked_of(part))?, count: Value::Int(1) }),
        };
        parts.into_iter().map(each).collect::<Result<_>>().map(Some)
    }

    /// What one of a part's dice adds, with all that it brings.
    fn one_die(&mut self, part: &Value, die: &Value, score: &Score) -> Result<Arc<Walk>> {
        let Some(Group { faces, times }) = possible(self.group(part, die))? else {
            let walk = if explodes(part) { Err(endless()) } else { self.numbers_walk(die) }?;
            let Score::Read(Question::Count(wanted)) = score else {
                return if matches!(score, Score::Field(_)) { Err(endless()) } else { Ok(walk) };
            };
            let cases = self.split_cases(&walk, false, &mut |this, face, assumed| {
                let fits = faces::fits(&face, wanted, this.cx)?;
                this.expand(&Value::Truth(fits), assumed)
            })?;
            let counts = cases.iter().map(|case| i64::from(case.rest == Value::Truth(true)));
            return Walk::of_faces(counts.zip(ways_of(&cases, &mut self.cx.budget)?), &mut self.cx.budget)
                .map(Arc::new);
        };
        let adds = faces.iter().map(|(face, ..)| score.of(face, self.cx)).collect::<Result<Vec<_>>>()?;
        let steps = |explosions: &Option<u64>| {
            let Some(so_far) = *explosions else { return Vec::new() };
            let step = |((_, ways, explodes), add): (&(Value, UBig, bool), &i64)| {
                let again = *explodes && Some(so_far) != times;
                Step { to: again.then_some(so_far + u64::from(times.is_some())), add: *add, ways: ways.clone() }
            };
            faces.iter().zip(&adds).map(step).collect()
        };
        Ok(Arc::new(Walk::explore(Some(0), &mut self.cx.budget, steps)?.0))
    }

    fn group(&mut self, part: &Value, die: &Value) -> Result<Group> {
        let die = self.faces(die)?;
        let (marks, times) = match part.kind() {
            Some(Kind::Pool(Pool::Exploding { faces, times, .. })) => {
                (self.marks(&die, faces.as_ref().map_or_else(|| top_face(&die), Ok)?)?, *times)
            }
            _ => (vec![false; die.len()], None),
        };
        let faces = self.count_ways(&die)?.0.into_iter().zip(marks).map(|((face, ways), mark)| (face, ways, mark));
        Ok(Group { faces: faces.collect(), times })
    }

    /// The answer to any question about a few dice that are kept from an exploding pool. None for any other roll.
    pub(super) fn read_kept_hands(&mut self, roll: &Value) -> Result<Option<Outcomes<W>>> {
        let Some((pool, Score::Read(question))) = scored_pool(roll) else { return Ok(None) };
        let (pool, keeps) = unkept(pool);
        let parts = joined(pool);
        let first = match (keeps.first(), &question) {
            _ if !parts.iter().any(|part| explodes(part)) => return Ok(None),
            (Some(keep), _) if !keep.drop => *keep,
            (None, Question::Nth(place)) => Keep { highest: *place > 0, drop: false, count: place.unsigned_abs() },
            _ => return Ok(None),
        };
        let (walk, states) = self.kept_walk(&parts, first, None)?;
        let ((ends, total), mut pairs) = (walk.ends(&mut self.cx.budget)?, Vec::new());
        for (end, ways) in ends {
            let held: Vec<_> = states[end as usize].held.iter().map(|face| Value::Int(*face)).collect();
            let kept = keeps.iter().fold(0..held.len(), |kept, keep| keep.narrow(kept));
            pairs.push((question.answer(&held[kept], None, self.cx)?, W::of_big(&ways.to_big())));
        }
        Dist::collect(pairs, W::of_big(&total.to_big()), Uncertainty::default()).reduced(&mut self.cx.budget).map(Some)
    }

    /// Holds the dice that `keep` picks out. With a score, the dice that are let go add it.
    fn kept_walk(
        &mut self,
        parts: &[&Value],
        keep: Keep,
        score: Option<&Score>,
    ) -> Result<(Walk, OrderedSet<KeptSoFar>)> {
        let (mut groups, mut adds) = (Vec::new(), crate::prob::Lookup::default());
        for part in parts {
            let (die, count) = like_dice(part).ok_or_else(endless)?;
            let (group, counts) = (self.group(part, die)?, self.counted(&count)?.0);
            for (face, ..) in &group.faces {
                let Value::Int(n) = face else { return Err(endless()) };
                adds.insert(*n, score.map_or(Ok(0), |score| score.of(face, self.cx))?);
            }
            let counts = counts.into_iter().map(|(count, ways)| Ok((dice_count(&count)?, ways)));
            groups.push((group, counts.collect::<Result<Vec<_>>>()?));
        }
        let steps = |state: &KeptSoFar| {
            let Some((group, counts)) = groups.get(state.group) else { return Vec::new() };
            let with_left = |left: u32, held| match left {
                0 => KeptSoFar { group: state.group + 1, held, ..KeptSoFar::default() },
                _ => KeptSoFar { group: state.group, left: Some(left), explosions: 0, held },
            };
            let Some(left) = state.left else {
                let start = |(count, ways): &(u32, UBig)| Step {
                    to: with_left(*count, state.held.clone()),
                    add: 0,
                    ways: ways.clone(),
                };
                return counts.iter().map(start).collect();
            };
            let throw = |(face, ways, explodes): &(Value, UBig, bool)| {
                let (mut held, face) = (state.held.clone(), face.to_i64().unwrap_or(0));
                held.insert(held.partition_point(|other| *other > face), face);
                let spare = (held.len() as u64 > keep.count)
                    .then(|| held.remove(if keep.highest { held.len() - 1 } else { 0 }));
                let to = match *explodes && Some(state.explosions) != group.times {
                    true => KeptSoFar {
                        explosions: state.explosions + u64::from(group.times.is_some()),
                        ..with_left(left, held)
                    },
                    false => with_left(left - 1, held),
                };
                Step { to, add: spare.map_or(0, |face| adds[&face]), ways: ways.clone() }
            };
            group.faces.iter().map(throw).collect()
        };
        // A hand that could grow without end would only use up the allowance.
        if keep.count > MOST_HELD {
            return Err(endless());
        }
        Walk::explore(KeptSoFar::default(), &mut self.cx.budget, steps)
    }
}
