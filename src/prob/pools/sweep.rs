//! Any question about pools, answered by visiting the faces and not the dice, and folding a small state along.
//!
//! After each face, the layer holds for each (unplaced dice, state) the ways to place the other dice on the faces so
//! far and reach that state. A move puts `k` of a pool's `n` unplaced dice on the face, in `C(n, k) × weight^k` ways.
//! The cost is faces × entries × moves, where the pools' moves multiply, or add up if the fold lets them take turns.

use std::hash::Hash;

use super::face_counts::{FaceCounts, SweptPool};
use super::likely::{self, AFFORDABLE, LeftOut, NEGLIGIBLE};
use super::moves::{Moves, Numbering, Table, Turn, UNSET};
use super::partial_totals::PartialTotals;
use crate::diagnostic::Result;
use crate::prob::{Budget, Dist, OrderedSet, Uncertainty, Weight, limits};
use crate::sorting::Sorting;

/// The half of a pool question that reads the dice.
pub(crate) trait Fold {
    type State: Ord + Hash + Clone;

    fn budget(&mut self) -> &mut Budget;

    /// The state after a face that `counts` dice of each pool show, and what that adds to the carried total.
    fn step(&mut self, state: &Self::State, face: usize, counts: &[u32]) -> Result<(Self::State, i32)>;

    /// Whether `step` does the same at every face, so that its results can be kept from one to the next.
    fn ignores_face(&self) -> bool {
        false
    }

    /// An order of the pools in which a step for each one's dice alone does the same as one step for them all.
    fn turns(&self) -> Option<Vec<usize>> {
        None
    }
}

/// What the sweep holds for one state: its weight, or a weight for each carried total.
trait Ways<W>: Clone + Default {
    const CARRIES: bool;

    fn weights(&self) -> &[W];
    /// Gives how many weights it has gained.
    fn gain(&mut self, from: &Self, rise: i32, ways: &W) -> usize;
    fn trim(&mut self, _negligible: impl FnMut(&W) -> bool) {}
}

#[derive(Clone, Default)]
struct Single<W>(W);

impl<W: Weight> Ways<W> for Single<W> {
    const CARRIES: bool = false;

    #[inline]
    fn weights(&self) -> &[W] {
        std::slice::from_ref(&self.0)
    }

    #[inline]
    fn gain(&mut self, from: &Self, _: i32, ways: &W) -> usize {
        self.0.add_product(&from.0, ways);
        0
    }
}

impl<W: Weight> Ways<W> for PartialTotals<W> {
    const CARRIES: bool = true;

    #[inline]
    fn weights(&self) -> &[W] {
        &self.weights
    }

    #[inline]
    fn gain(&mut self, from: &Self, rise: i32, ways: &W) -> usize {
        self.add_at(from.low.wrapping_add_signed(rise as isize), &from.weights, ways)
    }

    fn trim(&mut self, mut negligible: impl FnMut(&W) -> bool) {
        while self.weights.pop_if(|weight| negligible(weight)).is_some() {}
        let low = self.weights.iter().take_while(|weight| negligible(weight)).count();
        self.weights.drain(..low);
        self.low += low;
    }
}

/// The chances of the fold's last state. Each of `starts` begins with the whole weight.
pub(crate) fn sweep<W: Weight, F: Fold>(
    pools: &[SweptPool<W>],
    faces: usize,
    starts: Vec<F::State>,
    fold: &mut F,
) -> Result<Dist<F::State, W>> {
    let (ends, total, uncertainty) = Sweep::new(pools, starts, Single(W::one()), fold)?.run(faces)?;
    Ok(Dist::collect(ends.into_iter().map(|(state, ways)| (state, ways.0)), total, uncertainty))
}

/// As [`sweep`], with a total beside the state that lies in a row of weights, and so costs no look-ups.
/// It never strays further from 0 than `reach`.
pub(crate) fn sweep_with_total<W: Weight, F: Fold>(
    pools: &[SweptPool<W>],
    faces: usize,
    starts: Vec<F::State>,
    reach: u32,
    fold: &mut F,
) -> Result<Dist<(F::State, i64), W>> {
    let start = PartialTotals { low: reach as usize, weights: vec![W::one()] };
    let (ends, total, uncertainty) = Sweep::new(pools, starts, start, fold)?.run(faces)?;
    let each = ends.into_iter().flat_map(|(state, row)| {
        let totals = (row.low as i64 - i64::from(reach)..).zip(row.weights);
        totals.filter(|(_, weight)| !weight.is_zero()).map(move |(total, weight)| ((state.clone(), total), weight))
    });
    Ok(Dist::collect(each, total, uncertainty))
}

struct Sweep<'a, W, F: Fold, H> {
    pools: &'a [SweptPool<W>],
    fold: &'a mut F,
    total: W,
    states: OrderedSet<F::State>,
    /// Of the dice that each pool shows at a face.
    counts: Numbering,
    /// By counts and state: the next state, or where a total is carried, a place in `rises`.
    steps: Table,
    rises: Vec<(u32, i32)>,
    /// Of the dice that each pool has unplaced.
    places: Numbering,
    /// By place: the fold's states there.
    layer: Vec<Vec<(u32, H)>>,
    /// Present once the sweep has proved too large to follow everything.
    left_out: Option<LeftOut>,
}

type Ends<S, H, W> = (Vec<(S, H)>, W, Uncertainty);

impl<'a, W: Weight, F: Fold, H: Ways<W>> Sweep<'a, W, F, H> {
    fn new(pools: &'a [SweptPool<W>], starts: Vec<F::State>, start: H, fold: &'a mut F) -> Result<Self> {
        let (states, mut places) = (OrderedSet::from_iter(starts), Numbering::new(pools.len()));
        places.tuples.push(std::iter::repeat_n(0, pools.len()).collect());
        let layer = vec![(0..states.len() as u32).map(|state| (state, start.clone())).collect()];
        let (counts, (steps, rises)) = (Numbering::new(pools.len()), Default::default());
        Ok(Self { pools, fold, total: W::one(), states, counts, steps, rises, places, layer, left_out: None })
    }

    fn run(mut self, faces: usize) -> Result<Ends<F::State, H, W>> {
        let pools = self.pools;
        let mut dice =
            pools.iter().map(|pool| FaceCounts::new(pool, faces, self.fold.budget())).collect::<Result<Vec<_>>>()?;
        self.total = Moves::all_throws(pools);
        let turns = match self.fold.turns().filter(|_| pools.iter().all(|pool| pool.deck.is_none())) {
            Some(order) => order.into_iter().map(Some).collect(),
            None => vec![None],
        };
        for face in 0..faces {
            for only in &turns {
                let turn = Turn::take(&mut dice, *only, self.fold.budget())?;
                self.advance(face, turn, (faces - face) * turns.len())?;
            }
        }
        let uncertainty = pools.iter().fold(Uncertainty::default(), |all, pool| all.and(pool.uncertainty()));
        let lost = uncertainty.lost + self.left_out.map_or(0.0, |left_out| left_out.bound());
        let ends = self.layer.into_iter().flatten().map(|(state, ways)| (self.states[state as usize].clone(), ways));
        Ok((ends.collect(), self.total, Uncertainty { lost, ..uncertainty }))
    }

    fn advance(&mut self, face: usize, mut turn: Turn<W>, turns_left: usize) -> Result<()> {
        let places = std::mem::replace(&mut self.places, Numbering::new(self.pools.len())).tuples;
        let layer = std::mem::take(&mut self.layer);
        if !W::EXACT && self.left_out.is_none() && self.pools.iter().all(|pool| pool.deck.is_none()) {
            let held = |entries: &[(u32, H)]| entries.iter().map(|(_, ways)| ways.weights().len()).sum::<usize>() + 8;
            let steps =
                places.iter().zip(&layer).map(|(place, entries)| turn.size(place) as f64 * held(entries) as f64);
            self.left_out = (steps.sum::<f64>() * turns_left as f64 > AFFORDABLE).then(LeftOut::default);
        }
        if W::EXACT {
            // Later faces seldom take much less than this one, so fractions can give up before they call the fold.
            let steps: f64 =
                places.iter().zip(&layer).map(|(place, own)| turn.size(place) as f64 * own.len() as f64).sum();
            self.fold
                .budget()
                .plan::<W>(steps * (turns_left / 3) as f64 * W::cost(self.total.words() / 2, 1) as f64)?;
        }
        if self.left_out.is_some() {
            turn.rank();
        }
        // A fold that looks at the face starts a new list of states, so that old ones are not kept for ever.
        let earlier = (!self.fold.ignores_face()).then(|| {
            (self.steps, self.rises) = Default::default();
            std::mem::take(&mut self.states)
        });
        let words: usize = self.pools.iter().map(SweptPool::words).sum();
        let (mut slots, mut held) = (Table::default(), 0);
        for (place, mut entries) in places.iter().zip(layer) {
            let chances = self.chances(&turn, place, &mut entries);
            let cut = self.left_out.as_mut().map(|left_out| (left_out, chances.iter().sum()));
            let numbers = [&mut self.counts, &mut self.places];
            let (mut moves, odds) = Moves::list(self.pools, &turn, face, place, numbers, cut, self.fold.budget())?;
            let odds = if self.left_out.is_some() { likely::ranked(&mut moves, odds) } else { Vec::new() };
            self.layer.resize_with(self.places.tuples.len(), Vec::new);
            let move_words = moves.iter().map(|step| step.ways.words()).max().unwrap_or(0);
            // Each entry follows only the first so many moves.
            let mut worth =
                |i: usize| self.left_out.as_mut().map_or(moves.len(), |left_out| left_out.cut(&odds, chances[i]));
            let mut entries: Vec<_> =
                entries.into_iter().enumerate().map(|(i, (state, ways))| (worth(i), state, ways)).collect();
            entries.order_by(|a, b| b.0.cmp(&a.0));
            let all_weights = || entries.iter().flat_map(|(.., ways)| ways.weights());
            let (mut weights, entry_words) = (all_weights().count(), all_weights().map(W::words).max().unwrap_or(0));
            // Move by move, all that is read and written lies in three rows, which stay in the processor's cache.
            for (rank, step) in moves.iter().enumerate() {
                while let Some((.., ways)) = entries.pop_if(|(worth, ..)| *worth <= rank) {
                    weights -= ways.weights().len();
                }
                let budget = self.fold.budget();
                budget.multiply::<W>(weights, entry_words, move_words)?;
                budget.spend(if H::CARRIES { 20 } else { 3 } * entries.len() as u64)?;
                let (mut steps, mut slots) = (self.steps.row(step.counts), slots.row(step.next));
                let row = &mut self.layer[step.next as usize];
                for &(_, state, ref ways) in &entries {
                    let cell = steps.cell(state)?;
                    if *cell == UNSET {
                        self.fold.budget().spend(80)?;
                        let before = &earlier.as_ref().unwrap_or(&self.states)[state as usize];
                        let (stepped, rise) =
                            self.fold.step(before, face, &self.counts.tuples[step.counts as usize])?;
                        *cell = self.states.insert_full(stepped).0 as u32;
                        if H::CARRIES {
                            self.rises.push((std::mem::replace(cell, self.rises.len() as u32), rise));
                        }
                        limits::states(self.states.len())?;
                    }
                    let (after, rise) = if H::CARRIES { self.rises[*cell as usize] } else { (*cell, 0) };
                    let slot = slots.cell(after)?;
                    if *slot == UNSET {
                        *slot = row.len() as u32;
                        row.push((after, H::default()));
                        held += 1;
                    }
                    held += row[*slot as usize].1.gain(ways, rise, &step.ways);
                }
                limits::steps(held)?;
            }
            limits::weights::<W>(held, words)?;
        }
        self.fold.budget().spend(slots.cells as u64)
    }

    /// The chance of each entry of a place, where the sweep leaves things out.
    fn chances(&mut self, turn: &Turn<W>, place: &[u32], entries: &mut [(u32, H)]) -> Vec<f64> {
        let Some(left_out) = &mut self.left_out else { return Vec::new() };
        let scale = turn.rest(place).over(&self.total);
        let chance = |weight: &W| weight.times(&scale).share(&W::one());
        let of_entry = |(_, ways): &mut (u32, H)| {
            ways.trim(|weight| {
                let chance = chance(weight);
                (chance < NEGLIGIBLE).then(|| left_out.add(chance)).is_some()
            });
            chance(&W::sum(ways.weights()))
        };
        entries.iter_mut().map(of_entry).collect()
    }
}
