//! The wounds that a volley takes off. A save is folded into the damage, as a chance that the hit does none.

use super::Enumerator;
use super::values::dice::whole_numbers;
use crate::diagnostic::Result;
use crate::engine::chances::{Measure, Outcomes};
use crate::model::{HitGroup, Kind, Pool, Rank, Value, Volley};
use crate::prob::Poly;
use crate::prob::sums::damage::{apply_damage, apply_damage_to_ranks};

impl<W: Measure> Enumerator<'_, W> {
    pub(super) fn wounds(&mut self, volley: &Volley) -> Result<Outcomes<W>> {
        let taken = volley.taken as i64;
        let mut so_far = Poly::certain(taken);
        for hit_group in &volley.hit_groups {
            so_far = match &volley.ranks[..] {
                [rank] => self.wound_rank(&so_far, hit_group, rank)?,
                ranks => {
                    let hits = self.hits(&hit_group.hits)?;
                    self.cx.budget.spend(600 * ranks.len() as u64)?;
                    let (mut targets, capacity) = (Vec::with_capacity(ranks.len()), volley.capacity());
                    for rank in ranks {
                        let most = if hit_group.spill { capacity } else { rank.defenders.wounds };
                        targets.push((rank.defenders, self.damage(&hit_group.damage, &rank.save, most)?));
                    }
                    apply_damage_to_ranks(&so_far, &hits, targets, hit_group.spill, &mut self.cx.budget)?
                }
            };
        }
        Ok(whole_numbers(Poly { low: so_far.low - taken, ..so_far }))
    }

    fn wound_rank(&mut self, so_far: &Poly<W>, hit_group: &HitGroup, rank: &Rank) -> Result<Poly<W>> {
        let (hits, save) = match (&hit_group.hits, hit_group.hits.kind()) {
            // Saving against each model's hits leaves a plain sum, which is far quicker than going hit by hit.
            (Value::Roll(roll), Some(Kind::Pool(Pool::Dice { die, count }))) if !rank.save.is_nothing() => {
                (&Pool::of(count.clone(), rank.unsaved(die.clone(), roll.span)?, roll.span)?, &Value::Nothing)
            }
            (hits, _) => (hits, &rank.save),
        };
        let hits = self.hits(hits)?;
        let most = if hit_group.spill { rank.defenders.capacity } else { rank.defenders.wounds };
        let damage = self.damage(&hit_group.damage, save, most)?;
        apply_damage(so_far, &hits, &damage, hit_group.spill, rank.defenders, &mut self.cx.budget)
    }

    fn hits(&mut self, hits: &Value) -> Result<Poly<W>> {
        self.naturals(hits, "the number of hits", i64::MAX as usize)
    }

    /// What one hit does, up to `most`.
    fn damage(&mut self, damage: &Value, save: &Value, most: usize) -> Result<Poly<W>> {
        let mut damage = self.naturals(damage, "damage", most)?;
        if !save.is_nothing() {
            let ([saved, unsaved], test) = self.test(save, "`save`")?;
            let none = saved.times(&damage.total);
            let (total, uncertainty) = (damage.total.times(&test.total), damage.uncertainty.and(test.uncertainty));
            let mut pairs: Vec<_> = damage.into_pairs().map(|(wounds, ways)| (wounds, ways.times(&unsaved))).collect();
            pairs.push((0, none));
            let possible = pairs.iter().filter(|(_, ways)| !ways.is_zero()).map(|(wounds, ways)| (*wounds, ways));
            damage = Poly::gather(possible, total, uncertainty)?;
        }
        damage.reduced(&mut self.cx.budget)
    }
}
