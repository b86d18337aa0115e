//! Throws `reroll(p, faces, up_to: n)` and what follows it, for which each die must remember its kind.

use super::thrower::Thrower;
use super::thrown_pool::{ThrownPool, counts};
use crate::answer::Fate;
use crate::diagnostic::{Result, Span};
use crate::model::{Kind, Pool, Record, Value, values::faces};

/// A die that still counts.
struct Live {
    /// In the thrown pool.
    place: usize,
    /// Which of the pool's kinds of die it is.
    kind: usize,
    die: Value,
}

impl Thrower {
    /// For a [`Pool::SomeRerolled`] or a [`Pool::ThenExploded`].
    pub(super) fn fill_limited(&mut self, pool: &Value, thrown: &mut ThrownPool, lists: &mut Vec<Value>) -> Result<()> {
        let Some(Kind::Pool(Pool::ThenExploded { pool, faces, times })) = pool.kind() else {
            return self.live_dice(pool, thrown, lists).map(drop);
        };
        for Live { place, die, .. } in self.live_dice(pool, thrown, lists)? {
            let again = self.explodes_on(&die, faces.as_ref())?;
            if faces::fits(&thrown[place].0, &again, &mut self.cx)? {
                thrown[place].1 = Fate::Exploded;
                self.repeat_die(&die, &again, times.map(|times| times - 1), Fate::Exploded, thrown)?;
            }
        }
        Ok(())
    }

    fn live_dice(&mut self, pool: &Value, thrown: &mut ThrownPool, lists: &mut Vec<Value>) -> Result<Vec<Live>> {
        self.cx.check_stack()?;
        let Some(Kind::Pool(Pool::SomeRerolled { pool, faces, times, up_to, order })) = pool.kind() else {
            let mut live = Vec::new();
            for (kind, (die, count)) in Pool::like_dice(pool).into_iter().enumerate() {
                let start = thrown.len();
                self.fill(&Pool::Dice { die: die.clone(), count }.value(Span::default()), thrown, lists)?;
                let places = (start..thrown.len()).filter(|&place| counts(thrown[place].1));
                live.extend(places.map(|place| Live { place, kind, die: die.clone() }));
            }
            return Ok(live);
        };
        let first_list = lists.len();
        let mut live = self.live_dice(pool, thrown, lists)?;
        let all_faces: Vec<_> = lists[first_list..].iter().flat_map(Value::parts).collect();
        let names = Record::padding(all_faces.into_iter());
        let mut waiting = Vec::new();
        for (i, die) in live.iter().enumerate() {
            let face = &thrown[die.place].0;
            let face = names.as_ref().map_or_else(|| face.clone(), |names| Record::padded(face, names));
            let rank = || order.iter().position(|kind| *kind == die.kind);
            waiting.extend(faces::place(&face, faces, &mut self.cx)?.map(|turn| (turn, face, rank(), i)));
        }
        waiting.sort();
        for (.., i) in waiting.into_iter().take(usize::try_from(*up_to).unwrap_or(usize::MAX)) {
            thrown[live[i].place].1 = Fate::Rerolled;
            self.repeat_die(&live[i].die, faces, times.map(|times| times - 1), Fate::Rerolled, thrown)?;
            live[i].place = thrown.len() - 1;
        }
        Ok(live)
    }
}
