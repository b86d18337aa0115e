//! Throws a pool's dice one by one, and keeps what became of each.

use rand::RngExt;

use super::thrower::Thrower;
use crate::answer::Fate;
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine::enumerate::top_face;
use crate::engine::listing::listed;
use crate::engine::with_dist;
use crate::model::{Die, Hand, Kind, Pool, Record, Value, dice_count, values::faces};
use crate::sorting::Sorting;

const MOST_THROWN: usize = 2_000_000;
const LONGEST_CHAIN: u64 = 1_000_000;

/// Every die as it fell, re-rolled and dropped ones too.
pub(super) type ThrownPool = Vec<(Value, Fate)>;

pub(super) fn counts(fate: Fate) -> bool {
    matches!(fate, Fate::Kept | Fate::Exploded)
}

impl Thrower {
    pub(super) fn any_hand(&mut self, pool: &Value) -> Result<Hand> {
        let (mut thrown_pool, mut lists) = (ThrownPool::new(), Vec::new());
        self.fill(pool, &mut thrown_pool, &mut lists)?;
        if !matches!(pool, Value::Hand(_)) {
            self.log.iter_mut().for_each(|log| log.note(pool, &thrown_pool));
        }
        let mut dice: Vec<Value> =
            thrown_pool.into_iter().filter(|(_, fate)| counts(*fate)).map(|(face, _)| face).collect();
        let mut faces = match lists.len() {
            1 => lists.swap_remove(0),
            _ if lists.iter().any(Value::is_nothing) => Value::Nothing,
            _ => {
                let mut all: Vec<Value> = lists.iter().flat_map(Value::parts).cloned().collect();
                self.cx.budget.spend(40 * all.len() as u64)?;
                all.order_by(|a, b| b.cmp(a));
                all.dedup();
                Value::list(all)
            }
        };
        if matches!(dice.first().or(faces.parts().next()), Some(Value::Record(_)))
            && let Some(names) = Record::padding(dice.iter().chain(faces.parts().collect::<Vec<_>>()))
        {
            dice.iter_mut().for_each(|die| *die = Record::padded(die, &names));
            faces = faces.map_parts(|face| Ok(Record::padded(face, &names)))?;
        }
        self.cx.budget.spend(100 + 25 * dice.len() as u64)?;
        dice.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Hand::of_sorted(dice, faces))
    }

    /// Throws a pool into `thrown_pool`. `lists` gets the faces of each kind of die, or Nothing where they are too many.
    pub(super) fn fill(&mut self, pool: &Value, thrown_pool: &mut ThrownPool, lists: &mut Vec<Value>) -> Result<()> {
        self.cx.check_stack()?;
        let mut list_faces = |this: &mut Self, die: &Value| {
            this.table(die).map(|table| lists.push(table.map(|table| table.faces.clone()).unwrap_or_default()))
        };
        let Some(Kind::Pool(kind)) = pool.kind() else {
            let Value::Hand(hand) = pool else {
                let die = pool.clone().thrown(Span::default());
                return list_faces(self, &die).and_then(|()| self.one_die(&die, thrown_pool));
            };
            let (dice, faces) = hand.dice(&mut self.cx)?;
            thrown_pool.extend(dice.iter().map(|die| (die.clone(), Fate::Kept)));
            lists.push(if faces.is_nothing() { Value::list(dice.to_vec()) } else { faces.clone() });
            return Ok(());
        };
        let start = thrown_pool.len();
        match kind {
            Pool::Dice { die, count } => {
                let count = dice_count(&self.draw(count)?)?;
                room_for(start + count as usize)?;
                list_faces(self, die)?;
                (0..count).try_for_each(|_| self.one_die(die, thrown_pool))?;
            }
            Pool::Exploding { die, count, faces, times } => {
                list_faces(self, die)?;
                let again = self.explodes_on(die, faces.as_ref())?;
                for _ in 0..dice_count(&self.draw(count)?)? {
                    self.repeat_die(die, &again, *times, Fate::Exploded, thrown_pool)?;
                }
            }
            Pool::Join(parts) => parts.iter().try_for_each(|part| self.fill(part, thrown_pool, lists))?,
            Pool::Deal { cards, count } => {
                thrown_pool.extend(self.deal(cards, *count)?.into_iter().map(|card| (card, Fate::Kept)));
                lists.extend([cards.value(), Value::list(Vec::new())]);
            }
            Pool::SomeRerolled { .. } | Pool::ThenExploded { .. } => self.fill_limited(pool, thrown_pool, lists)?,
            Pool::Picked { pick, pools } => self.fill_picked(pick, pools, thrown_pool, lists)?,
            Pool::Deals { .. } => unreachable!("several hands are never read as one pool"),
            Pool::Kept { pool, keep } => {
                self.fill(pool, thrown_pool, lists)?;
                let mut live: Vec<usize> = (start..thrown_pool.len()).filter(|&i| counts(thrown_pool[i].1)).collect();
                self.cx.budget.spend(30 * live.len() as u64)?;
                live.order_by(|&a, &b| thrown_pool[b].0.cmp(&thrown_pool[a].0));
                let kept = keep.narrow(0..live.len());
                live.iter()
                    .enumerate()
                    .filter(|(place, _)| !kept.contains(place))
                    .for_each(|(_, &i)| thrown_pool[i].1 = Fate::Dropped);
            }
        }
        Ok(())
    }

    /// The die that counts ends up last.
    pub(super) fn one_die(&mut self, die: &Value, thrown_pool: &mut ThrownPool) -> Result<()> {
        self.go_on()?;
        room_for(thrown_pool.len())?;
        let face = match die.kind() {
            Some(Kind::Rerolled { die, faces, times }) => {
                return self.repeat_die(die, faces, *times, Fate::Rerolled, thrown_pool);
            }
            Some(Kind::Die(Die::Sides(sides))) => Value::Int(self.rng.random_range(1..=*sides)),
            Some(Kind::Die(Die::Faces(faces, _))) if self.table(die)?.is_none() => {
                self.cx.budget.spend(40 * faces.len() as u64)?;
                let total = faces.iter().map(|(_, weight)| weight).sum();
                let mut left = self.rng.random::<f64>();
                let place = faces.iter().position(|(_, weight)| {
                    left -= crate::number::fraction::ratio_to_f64(weight, &total);
                    left < 0.0
                });
                self.draw(&faces[place.unwrap_or(faces.len() - 1)].0)?
            }
            _ => match self.table(die)?.cloned() {
                Some(table) if self.log.is_none() || matches!(die.kind(), Some(Kind::Die(_))) => {
                    table.draw(&mut self.rng).clone()
                }
                _ => self.draw(die)?,
            },
        };
        thrown_pool.push((face, Fate::Kept));
        Ok(())
    }

    /// Throws a die, and again while it shows `again`. The earlier throws get `fate`.
    pub(super) fn repeat_die(
        &mut self,
        die: &Value,
        again: &Value,
        times: Option<u64>,
        fate: Fate,
        thrown_pool: &mut ThrownPool,
    ) -> Result<()> {
        let die = &die.clone().thrown(Span::default());
        for thrown in 0.. {
            self.one_die(die, thrown_pool)?;
            let Some((face, last)) = thrown_pool.last_mut() else { break };
            if Some(thrown) == times || !faces::fits(face, again, &mut self.cx)? {
                break;
            }
            *last = fate;
            if times.is_none() {
                self.go_round()?;
                if thrown == LONGEST_CHAIN && fate == Fate::Exploded {
                    return Err(Fault::because(
                        Cause::Limit,
                        "one die here has exploded past the limit of 1,000,000 times, so it may go on for ever",
                    )
                    .help("give it a limit: explode(…, times: 3)"));
                }
            }
            if fate == Fate::Rerolled && self.log.is_none() {
                thrown_pool.pop();
            }
        }
        Ok(())
    }

    /// The faces that are named, or else the die's top face.
    pub(super) fn explodes_on(&mut self, die: &Value, faces: Option<&Value>) -> Result<Value> {
        Ok(match (faces, die.kind()) {
            (Some(faces), _) => faces.clone(),
            (None, Some(Kind::Die(Die::Sides(sides)))) => Value::Int(*sides),
            _ => with_dist!(&listed(die, "explode", &mut self.cx)?, dist => top_face(dist)?.clone()),
        })
    }
}

#[inline]
pub(super) fn room_for(dice: usize) -> Result<()> {
    if dice > MOST_THROWN {
        return Err(Fault::because(
            Cause::Limit,
            "this throw is too large: it passes the limit of 2,000,000 dice thrown one by one",
        )
        .help("ask for a total or a count of fewer dice"));
    }
    Ok(())
}
