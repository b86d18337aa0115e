//! Throws a volley: its hits, the saves against them, and their damage.

use crate::diagnostic::{Result, Span};
use crate::engine::sample::thrower::Thrower;
use crate::model::{HitGroup, Kind, Pool, Value, Volley};
use crate::prob::sums::damage::Defenders;

impl Thrower {
    /// The wounds that it takes off.
    pub(in crate::engine::sample) fn wounds(&mut self, volley: &Volley) -> Result<Value> {
        let (capacity, mut taken) = (volley.capacity(), volley.taken);
        for hit_group in &volley.hit_groups {
            self.cx.budget.spend(5 * volley.ranks.len() as u64)?;
            let (mut hits, mut start) = (self.count_of(&hit_group.hits)?, 0usize);
            for (place, rank) in volley.ranks.iter().enumerate() {
                let end = start.saturating_add(rank.defenders.capacity);
                // Damage that spills may go on past this rank.
                let defenders = Defenders { capacity: capacity - start, ..rank.defenders };
                while hits > 0 && taken < end {
                    let last = place + 1 == volley.ranks.len();
                    let batch = if last { hits } else { hits.min(sure_hits(hit_group, defenders, end - taken)) };
                    hits -= batch;
                    let unsaved = match &rank.save {
                        Value::Nothing => batch,
                        _ => {
                            self.cx.budget.spend(300)?;
                            self.count_of(&rank.unsaved(Value::count(batch), Span::default())?)?
                        }
                    };
                    taken = start + self.damage(unsaved, hit_group, defenders, taken - start)?;
                }
                start = end;
            }
        }
        Ok(Value::count(taken - volley.taken))
    }

    /// As [`Self::draw`], with no table for the total of a large pool.
    fn count_of(&mut self, hits: &Value) -> Result<usize> {
        let pool = if let Some(Kind::Total(pool)) = hits.kind() { pool } else { hits };
        let count = match pool.kind() {
            Some(Kind::Pool(Pool::Dice { count: Value::Int(1000..), .. })) if self.log.is_none() => self.total(pool)?,
            _ => self.draw(hits)?,
        };
        Ok(usize::try_from(count.natural("the number of hits")?).unwrap_or(usize::MAX))
    }

    /// The wounds taken in all, after so many more hits.
    fn damage(&mut self, hits: usize, hit_group: &HitGroup, defenders: Defenders, mut taken: usize) -> Result<usize> {
        let size = |damage: u64| usize::try_from(damage).unwrap_or(usize::MAX);
        if let Value::Int(damage @ 0..) = hit_group.damage
            && (hit_group.spill || damage <= 1 || defenders.wounds == 1)
        {
            let each = size(if hit_group.spill { damage } else { damage.min(1) } as u64);
            return Ok(taken.saturating_add(hits.saturating_mul(each)).min(defenders.capacity));
        }
        for _ in 0..hits {
            if taken == defenders.capacity {
                break;
            }
            self.go_round()?;
            taken = defenders.after(taken, size(self.draw(&hit_group.damage)?.natural("damage")?), hit_group.spill);
        }
        Ok(taken)
    }
}

/// How many hits are sure to fall on a rank with `left` wounds, so that their saves can be thrown together.
fn sure_hits(hit_group: &HitGroup, defenders: Defenders, left: usize) -> usize {
    let most = match (&hit_group.damage, hit_group.spill) {
        (Value::Int(damage @ 0..), true) => (*damage).min(left as i64) as usize,
        (Value::Int(damage @ 0..), false) => (*damage).min(defenders.wounds as i64) as usize,
        (_, true) => left,
        (_, false) => defenders.wounds,
    };
    if most == 0 { usize::MAX } else { left.div_ceil(most) }
}
