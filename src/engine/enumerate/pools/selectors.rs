//! Turns the dice that each pool shows at a face into those that each selection shows.
//!
//! Faces come highest first, so the highest `n` of anything are the first `n` to be placed. The lowest `n` are known
//! only with the number of dice. Where that depends on the throw, the sweep starts once for each number, and drops the
//! throws that prove it wrong.

use super::plain_pool::{PlainPool, faces_of, place_of};
use crate::diagnostic::Result;
use crate::engine::chances::Measure;
use crate::model::{Context, Keep, Pick, Selection, Value, values::faces, values::ops};

pub(in crate::engine::enumerate) type Registers = smallvec::SmallVec<[i64; 6]>;

enum Step {
    /// By its place among the pools of the sweep.
    Thrown(usize),
    /// With a count for each face.
    Shown(Vec<u32>),
    Join(Vec<usize>),
    Kept {
        of: usize,
        keep: Keep,
        /// The register that counts the dice of `of`. If their number is guessed, the next one holds the guess.
        placed: usize,
        guessed: bool,
    },
    Picked(Pick, usize, Option<usize>),
}

pub(in crate::engine::enumerate) struct Selector {
    step: Step,
    /// For each face, whether any of its dice can show it.
    pub possible: Vec<bool>,
    /// The most dice that it can have, and whether it always has so many.
    pub most: u32,
    fixed: bool,
    /// A bit for each pool of the sweep that it draws on.
    pub pools: u64,
    /// How many of its highest dice matter.
    needed: u32,
}

pub(in crate::engine::enumerate) struct Selectors<'a, W> {
    /// With the number by which selections know each.
    pools: &'a [(u32, PlainPool<W>)],
    /// Highest first.
    pub faces: Vec<Value>,
    /// Each after its parts.
    pub all: Vec<Selector>,
    selections: Vec<Selection>,
    pub registers: usize,
}

impl<'a, W: Measure> Selectors<'a, W> {
    /// `more` are faces to visit besides those of the pools.
    pub fn new(pools: &'a [(u32, PlainPool<W>)], more: &[Value]) -> Self {
        let mut faces = faces_of(pools.iter().map(|(_, pool)| pool));
        if !more.is_empty() {
            faces = faces::all_of(faces.iter().chain(more)).parts().cloned().collect();
        }
        Self { pools, faces, all: Vec::new(), selections: Vec::new(), registers: 0 }
    }

    pub fn new_registers(&mut self, count: usize) -> usize {
        self.registers += count;
        self.registers - count
    }

    /// The place of a selection, all of whose dice are read.
    pub fn read(&mut self, selection: &Selection, cx: &mut Context) -> Result<usize> {
        let place = self.add(selection, cx)?;
        self.need(place, u32::MAX);
        Ok(place)
    }

    fn need(&mut self, place: usize, dice: u32) {
        if dice <= self.all[place].needed {
            return;
        }
        self.all[place].needed = dice;
        let (parts, dice) = match &self.all[place].step {
            Step::Thrown(_) | Step::Shown(_) => return,
            Step::Join(parts) => (parts.clone(), dice),
            Step::Kept { of, guessed: true, .. } => (vec![*of], u32::MAX),
            Step::Kept { of, keep, .. } => {
                let kept = keep.narrow(0..self.all[*of].most as usize);
                (vec![*of], (kept.end as u32).min(dice.saturating_add(kept.start as u32)))
            }
            Step::Picked(_, own, other) => (std::iter::once(*own).chain(*other).collect(), u32::MAX),
        };
        parts.into_iter().for_each(|part| self.need(part, dice));
    }

    fn add(&mut self, selection: &Selection, cx: &mut Context) -> Result<usize> {
        cx.budget.spend(100 + 10 * (self.faces.len() + self.all.len()) as u64)?;
        if let Some(known) = self.selections.iter().position(|other| other == selection) {
            return Ok(known);
        }
        let parts = selection.parts().iter().map(|part| self.add(part, cx)).collect::<Result<Vec<_>>>()?;
        let mut possible = vec![false; self.faces.len()];
        let mut pools = parts.iter().fold(0, |pools, &part| pools | self.all[part].pools);
        let (step, most, fixed) = match selection {
            Selection::Thrown(number) => {
                let place = self.pools.iter().position(|(own, _)| own == number).expect("every pool read is swept");
                let pool = &self.pools[place].1;
                faces_of([pool]).iter().for_each(|face| possible[place_of(face, &self.faces)] = true);
                pools = 1 << place;
                (Step::Thrown(place), pool.kept.len() as u32, true)
            }
            Selection::Shown(dice) => {
                let mut counts = vec![0; self.faces.len()];
                dice.parts().for_each(|die| counts[place_of(die, &self.faces)] += 1);
                possible = counts.iter().map(|&count| count > 0).collect();
                (Step::Shown(counts), dice.parts().count() as u32, true)
            }
            Selection::Join(_) => {
                let all = || parts.iter().map(|&part| &self.all[part]);
                possible = (0..self.faces.len()).map(|face| all().any(|part| part.possible[face])).collect();
                let most = all().fold(0u32, |most, part| most.saturating_add(part.most));
                (Step::Join(parts.clone()), most, all().all(|part| part.fixed))
            }
            Selection::Kept(_, keep) => {
                let Selector { most, fixed, .. } = self.all[parts[0]];
                possible.clone_from(&self.all[parts[0]].possible);
                let guessed = !fixed && !keep.highest;
                let placed = self.new_registers(1 + usize::from(guessed));
                let step = Step::Kept { of: parts[0], keep: *keep, placed, guessed };
                (step, keep.narrow(0..most as usize).len() as u32, fixed)
            }
            Selection::Picked(pick, _) => {
                possible.clone_from(&self.all[parts[0]].possible);
                match pick.faces() {
                    Some(wanted) => {
                        for (face, possible) in self.faces.iter().zip(&mut possible) {
                            *possible = *possible && faces::fits(face, wanted, cx)?;
                        }
                    }
                    None => ops::tell_apart(&self.faces, cx)?,
                }
                (Step::Picked(pick.clone(), parts[0], parts.get(1).copied()), self.all[parts[0]].most, false)
            }
        };
        self.selections.push(selection.clone());
        self.all.push(Selector { step, possible, most, fixed, pools, needed: 0 });
        Ok(self.all.len() - 1)
    }

    /// How many of a pool's highest dice matter.
    pub fn needed_of(&self, pool: usize) -> usize {
        let own = self.all.iter().find(|selector| matches!(selector.step, Step::Thrown(place) if place == pool));
        own.map_or(0, |selector| selector.needed as usize)
    }

    /// Whether dice that show one face may come in several lots, or the dice of several faces in one.
    pub fn take_dice_singly(&self) -> bool {
        let singly = |step: &Step| {
            !matches!(step, Step::Shown(_) | Step::Picked(Pick::Unique | Pick::Cancel | Pick::Common, ..))
        };
        self.all.iter().all(|selector| singly(&selector.step))
    }

    pub fn go_by_rank(&self) -> bool {
        self.all.iter().any(|selector| matches!(selector.step, Step::Kept { .. }))
    }

    /// What tells one face from another, as far as picking dice goes.
    pub fn traits(&self, face: usize) -> impl Iterator<Item = i64> {
        let picks = self.all.iter().filter(|selector| matches!(selector.step, Step::Picked(..)));
        picks.map(move |selector| selector.possible[face].into())
    }

    /// Each register that holds a guess, with the number of dice that it counts up to.
    pub fn guesses(&self) -> impl Iterator<Item = (usize, u32)> {
        self.all.iter().filter_map(|selector| match selector.step {
            Step::Kept { of, placed, guessed: true, .. } => Some((placed + 1, self.all[of].most)),
            _ => None,
        })
    }

    pub fn guessed_right(&self, registers: &[i64]) -> bool {
        self.guesses().all(|(guess, _)| registers[guess - 1] == registers[guess])
    }

    /// Fills `shown` with the dice that each selector has at a face. False if a guess has proved wrong.
    #[inline]
    pub fn run(&self, face: usize, counts: &[u32], registers: &mut [i64], shown: &mut Vec<u32>) -> bool {
        shown.clear();
        for selector in &self.all {
            shown.push(match &selector.step {
                Step::Thrown(pool) => counts[*pool],
                Step::Shown(counts) => counts[face],
                Step::Join(parts) => parts.iter().fold(0, |sum: u32, &part| sum.saturating_add(shown[part])),
                Step::Kept { of, keep, placed, guessed } => {
                    let size = if *guessed { registers[placed + 1] as usize } else { self.all[*of].most as usize };
                    let (kept, before) = (keep.narrow(0..size), registers[*placed] as usize);
                    let after = before + shown[*of] as usize;
                    if *guessed && after > size {
                        return false;
                    }
                    // Past the last place at which anything changes, all counts are alike.
                    let last = if kept.end < size { kept.end } else { kept.start };
                    registers[*placed] = if *guessed { after } else { after.min(last) } as i64;
                    (after.clamp(kept.start, kept.end) - before.clamp(kept.start, kept.end)) as u32
                }
                Step::Picked(..) if !selector.possible[face] => 0,
                Step::Picked(pick, own, other) => pick.among(shown[*own], other.map_or(0, |other| shown[other])),
            });
        }
        true
    }
}
