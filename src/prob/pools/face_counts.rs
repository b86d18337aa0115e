//! What a pool can show, one face at a time: how many of the dice still unplaced show this face, and in how many ways.
//!
//! This is the half of a pool question that knows the dice. The half that reads them is a fold in `sweep` or `keep`.

use std::ops::Range;

use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::prob::{Budget, Lookup, OrderedMap, OrderedSet, Uncertainty, Weight, limits};

/// Like dice, with a weight for each face of the sweep.
#[derive(Clone, Debug)]
pub(crate) struct Group<W> {
    pub count: u32,
    pub weights: Vec<W>,
    /// For cards dealt without putting any back: the copies of each face. `weights` then holds the same numbers.
    pub copies: Option<Vec<u32>>,
    pub total: W,
    pub uncertainty: Uncertainty,
}

/// A pool whose faces are listed in the order of the sweep.
#[derive(Clone, Debug)]
pub(crate) struct SweptPool<W> {
    pub groups: Vec<Group<W>>,
    /// Which dice count, by their place in the sweep.
    pub kept: Range<u32>,
    /// For a hand that is dealt from the same deck as others of the sweep: that deck's number. It keeps every card.
    pub deck: Option<u32>,
}

impl<W: Weight> SweptPool<W> {
    pub fn size(&self) -> u32 {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// The copies of each face, if it is one hand of cards.
    pub(in crate::prob) fn copies(&self) -> Option<&[u32]> {
        self.groups.first()?.copies.as_deref()
    }

    pub fn uncertainty(&self) -> Uncertainty {
        self.groups.iter().fold(Uncertainty::default(), |uncertainty, group| {
            uncertainty.and(group.uncertainty.times(group.count.into()))
        })
    }

    /// Words in the number of all throws.
    pub fn words(&self) -> usize {
        self.groups.iter().map(|group| group.total.power_words(group.count.into())).sum()
    }

    /// The number of all throws.
    pub fn total(&self) -> W {
        self.groups.iter().fold(W::one(), |total, group| {
            total.times(&match &group.copies {
                Some(copies) => choose(copies.iter().sum(), group.count),
                None => group.total.power(group.count.into()),
            })
        })
    }

    /// By face and group: the first group whose dice are the same from there on. A d8 without its 8 and 7 is a d6.
    fn alike(&self, faces: usize, budget: &mut Budget) -> Result<Vec<Vec<usize>>> {
        let groups = &self.groups;
        limits::steps(groups.len() * faces)?;
        budget.spend((groups.len() * groups.len() + 20).saturating_mul(faces) as u64)?;
        let mut alike = vec![vec![0; groups.len()]; faces + 1];
        for face in (0..faces).rev() {
            for (g, group) in groups.iter().enumerate() {
                let same = |&h: &usize| {
                    let dice = group.copies.is_none() && groups[h].copies.is_none();
                    let (mine, theirs) = (&group.weights[face], &groups[h].weights[face]);
                    dice && alike[face + 1][h] == alike[face + 1][g] && mine.same(theirs)
                };
                alike[face][g] = (0..g).find(same).unwrap_or(g);
            }
        }
        Ok(alike)
    }

    /// About how many choices a sweep meets. It ends with the last kept die, and unlike dice multiply its states.
    pub fn sweep_size(&self, faces: usize, budget: &mut Budget) -> Result<f64> {
        let alike = self.alike(faces, budget)?;
        let (mut size, mut started) = (0.0, vec![false; self.groups.len()]);
        for (face, alike) in alike.iter().enumerate().take(faces) {
            let mut counts = vec![0; self.groups.len()];
            for (g, group) in self.groups.iter().enumerate() {
                started[g] |= !group.weights[face].is_zero();
                counts[alike[g]] += if started[g] { group.count } else { 0 };
            }
            size +=
                counts.iter().map(|&count| libm::pow(f64::from(count.min(self.kept.end) + 1), 2.0)).product::<f64>();
        }
        Ok(size)
    }

    /// The same pool, swept from the other end.
    pub fn reversed(mut self) -> Self {
        let size = self.size();
        for group in &mut self.groups {
            group.weights.reverse();
            group.copies.iter_mut().for_each(|copies| copies.reverse());
        }
        Self { kept: size - self.kept.end..size - self.kept.start, ..self }
    }
}

pub(in crate::prob) fn choose<W: Weight>(n: u32, k: u32) -> W {
    if k > n {
        return W::default();
    }
    (0..k.min(n - k)).fold(W::one(), |ways, i| ways.times(&W::of((n - i).into())).over(&W::of((i + 1).into())))
}

/// The dice of each group that are still to be placed.
type Unplaced = SmallVec<[u32; 6]>;

/// One thing that can happen at a face.
pub(crate) struct Choice<W> {
    /// Kept dice that show it.
    pub shown: u32,
    /// The next face's number for the dice that are then unplaced.
    pub next: u32,
    pub ways: W,
}

/// A pool part of the way through its sweep.
pub(crate) struct FaceCounts<'a, W> {
    pool: &'a SweptPool<W>,
    size: u32,
    face: usize,
    unplaced: OrderedSet<Unplaced>,
    alike: Vec<Vec<usize>>,
    /// By group and face: the weight of this face and the later ones.
    tails: Vec<Vec<W>>,
    /// By group and count: the ways to place that many dice on the faces after this one.
    endings: Lookup<(usize, u32), W>,
}

impl<'a, W: Weight> FaceCounts<'a, W> {
    pub fn new(pool: &'a SweptPool<W>, faces: usize, budget: &mut Budget) -> Result<Self> {
        let groups = &pool.groups;
        limits::weights::<W>(pool.size() as usize, pool.words())?;
        let alike = pool.alike(faces, budget)?;
        let tail = |group: &Group<W>| {
            let mut tails = vec![W::default(); faces + 1];
            (0..faces).rev().for_each(|face| tails[face] = W::sum([&tails[face + 1], &group.weights[face]]));
            tails
        };
        let start = merged(groups.iter().map(|group| group.count).collect(), &alike[0]);
        let (unplaced, tails) = (OrderedSet::from_iter([start]), groups.iter().map(tail).collect());
        Ok(Self { pool, size: pool.size(), face: 0, unplaced, alike, tails, endings: Lookup::default() })
    }

    /// Moves on one face. For each number that the unplaced dice had before it, gives what can happen there.
    /// The whole pool is number 0 at the first face.
    pub fn advance(&mut self, budget: &mut Budget) -> Result<Vec<Vec<Choice<W>>>> {
        let before = std::mem::take(&mut self.unplaced);
        self.endings.clear();
        let mut held = 0;
        let mut all = Vec::with_capacity(before.len());
        for unplaced in &before {
            let choices = self.choices(unplaced, budget)?;
            held += choices.len();
            limits::steps(held)?;
            limits::weights::<W>(held, choices.iter().map(|choice| choice.ways.words()).max().unwrap_or(0))?;
            all.push(choices);
        }
        self.face += 1;
        Ok(all)
    }

    /// For each number that the unplaced dice now have: the ways to place them on the faces still to come.
    pub fn rest(&self) -> Vec<W> {
        let ways = |(g, &count): (usize, &u32)| match &self.pool.groups[g].copies {
            Some(copies) => choose(copies[self.face..].iter().sum(), count),
            None => self.tails[g][self.face].power(count.into()),
        };
        let all =
            |unplaced: &Unplaced| unplaced.iter().enumerate().map(ways).fold(W::one(), |all, own| all.times(&own));
        self.unplaced.iter().map(all).collect()
    }

    fn choices(&mut self, unplaced: &Unplaced, budget: &mut Budget) -> Result<Vec<Choice<W>>> {
        let placed = self.size - unplaced.iter().sum::<u32>();
        let mut partial = vec![(unplaced.clone(), W::one())];
        for (g, &count) in unplaced.iter().enumerate() {
            if count == 0 || self.pool.groups[g].weights[self.face].is_zero() {
                continue;
            }
            let row = self.row_until(g, count, self.pool.kept.end.saturating_sub(placed), budget)?;
            let size = partial.len().saturating_mul(row.len());
            limits::states(size)?;
            budget.spend((size * (120 + 4 * unplaced.len())) as u64)?;
            let extend = |(left, ways): &(Unplaced, W), (shown, factor): &(u32, W)| {
                let mut left = left.clone();
                left[g] -= shown;
                (left, factor.times(ways))
            };
            partial = partial.iter().flat_map(|start| row.iter().map(|option| extend(start, option))).collect();
        }
        let kept = self.pool.kept.clone();
        let clip = |place: u32| place.clamp(kept.start, kept.end);
        let mut choices: OrderedMap<(u32, u32), W> = OrderedMap::default();
        for (mut left, mut ways) in partial {
            let now = self.size - left.iter().sum::<u32>();
            // Past the last kept die, it no longer matters where the others fall.
            if now >= kept.end {
                for (g, count) in left.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
                    let ending = self.ending(g, std::mem::take(count));
                    budget.multiply::<W>(1, ways.words(), ending.words())?;
                    ways.scale(ending);
                }
            }
            let (next, _) = self.unplaced.insert_full(merged(left, &self.alike[self.face + 1]));
            choices.entry((clip(now) - clip(placed), next as u32)).or_default().add(&ways);
        }
        Ok(choices.into_iter().map(|((shown, next), ways)| Choice { shown, next, ways }).collect())
    }

    /// As [`Self::row`], but once the last kept die is placed it no longer matters how many more show this face. So
    /// `needed` or more go together, as all `count` dice placed.
    fn row_until(&self, g: usize, count: u32, needed: u32, budget: &mut Budget) -> Result<Vec<(u32, W)>> {
        let (tails, words) = (&self.tails[g][self.face..], self.pool.words());
        if self.pool.groups[g].copies.is_some() || count <= needed || tails[1].is_zero() {
            return self.row(g, count, count + 1, budget);
        }
        let finished = |options: &[(u32, W)]| tails[1].polynomial(options.iter().map(|(_, ways)| ways));
        // Whole numbers can take the few ways of showing less from all the ways.
        let by_difference = W::EXACT && needed + 8 < count - needed;
        let mut row = self.row(g, count, if by_difference { needed } else { count + 1 }, budget)?;
        let ways = if by_difference {
            budget.multiply::<W>(2, words, words)?;
            let fewer = finished(&row).times(&tails[1].power((count - needed + 1).into()));
            tails[0].power(count.into()).minus(&fewer)
        } else {
            budget.multiply::<W>(row.len() - needed as usize, words, tails[1].words())?;
            Some(finished(&row.split_off(needed as usize)))
        };
        row.extend(ways.map(|ways| (count, ways)));
        Ok(row)
    }

    /// How many of a group's `count` dice can show this face, if fewer than `below`, with the ways for each.
    fn row(&self, g: usize, count: u32, below: u32, budget: &mut Budget) -> Result<Vec<(u32, W)>> {
        let group = &self.pool.groups[g];
        let weight = &group.weights[self.face];
        let (least, most, from) = match &group.copies {
            Some(copies) => {
                let later = copies[self.face + 1..].iter().sum::<u32>();
                (count.saturating_sub(later), count.min(copies[self.face]), copies[self.face])
            }
            None if self.tails[g][self.face + 1].is_zero() => return Ok(vec![(count, weight.power(count.into()))]),
            None => (0, count, count),
        };
        let factor = if group.copies.is_some() { &W::one() } else { weight };
        let mut row = Vec::new();
        let mut ways = W::one();
        for shown in 0..below.min(most + 1) {
            budget.multiply::<W>(2, ways.words(), factor.words())?;
            limits::weights::<W>(row.len(), ways.words())?;
            let next = ways.times(&factor.times(&W::of((from - shown).into()))).over(&W::of((shown + 1).into()));
            let this = std::mem::replace(&mut ways, next);
            if shown >= least {
                row.push((shown, this));
            }
        }
        Ok(row)
    }

    fn ending(&mut self, g: usize, count: u32) -> &W {
        let (group, tail, face) = (&self.pool.groups[g], &self.tails[g][self.face + 1], self.face);
        self.endings.entry((g, count)).or_insert_with(|| match &group.copies {
            Some(copies) => choose(copies[face + 1..].iter().sum(), count),
            None => tail.power(count.into()),
        })
    }
}

fn merged(mut unplaced: Unplaced, alike: &[usize]) -> Unplaced {
    for (g, &first) in alike.iter().enumerate().filter(|&(g, &first)| g != first) {
        unplaced[first] += std::mem::take(&mut unplaced[g]);
    }
    unplaced
}
