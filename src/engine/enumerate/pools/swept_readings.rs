//! Any readings of any plain pools together, by one sweep that carries only what they ask.
//!
//! Four things keep it short. A pool's sweep ends with the last die that is read. Faces that no reading tells apart are
//! one step. The widest sum lies in a row of weights, and not in the state. And where the readings allow, the pools
//! take turns at each face, so that their choices add up and do not multiply.

use smallvec::SmallVec;

use super::plain_pool::{PlainPool, place_of};
use super::readers::{Progress, Reader, Readers, Tally};
use super::selectors::Selectors;
use crate::diagnostic::Result;
use crate::engine::chances::Measure;
use crate::model::{Context, Reading, Selection, Value};
use crate::prob::pools::sweep::{Fold, sweep, sweep_with_total};
use crate::prob::{Budget, Dist, OrderedSet, limits};
use crate::sorting::Sorting;

/// One for each reading.
pub(in crate::engine::enumerate) type Answers = SmallVec<[Value; 3]>;

/// A sum goes into a row only while the row is short, and its steps leave few gaps.
const LONGEST_ROW: u64 = 50_000;
const WIDEST_STEP: u64 = 200;

/// `pools` come with the numbers by which the readings know them, and `decks` with the deck of each that shares one.
pub(in crate::engine::enumerate) fn swept<W: Measure>(
    pools: &[(u32, PlainPool<W>)],
    decks: &[Option<u32>],
    readings: &[Reading],
    cx: &mut Context,
) -> Result<Dist<Answers, W>> {
    let mut more = Vec::new();
    readings.iter().for_each(|reading| other_faces(reading, &mut more));
    let readers = Readers::new(Selectors::new(pools, &more), readings, cx)?;
    let (steps, step_of) = steps(&readers);
    let swept_pool = |(place, (_, pool)): (usize, &(u32, PlainPool<W>))| {
        let deck = decks.get(place).copied().flatten();
        let mut swept = pool.swept_pool(steps.len(), |face| step_of[place_of(face, &readers.selectors.faces)]);
        if deck.is_none() {
            swept.kept.end = swept.kept.start + readers.selectors.needed_of(place).min(pool.kept.len()) as u32;
        }
        crate::prob::pools::face_counts::SweptPool { deck, ..swept }
    };
    let swept_pools: Vec<_> = pools.iter().enumerate().map(swept_pool).collect();
    let rows = readers.tallies.iter().filter_map(|tally| Some((reach(tally, &readers)?, tally.register)));
    let (row, starts) = (rows.max(), starts(&readers)?);
    let carried = row.map(|(_, register)| register);
    let mut fold = Joint { cx, readers: &readers, steps: &steps, carried, pools: pools.len(), shown: Vec::new() };
    let ends = match row {
        Some((reach, _)) => sweep_with_total(&swept_pools, steps.len(), starts, reach, &mut fold)?,
        None => {
            let Dist { outcomes, weights, total, uncertainty } = sweep(&swept_pools, steps.len(), starts, &mut fold)?;
            Dist { outcomes: outcomes.into_iter().map(|end| (end, 0)).collect(), weights, total, uncertainty }
        }
    };
    cx.budget.spend((ends.len() * (100 + 60 * readings.len())) as u64)?;
    let answers = ends.outcomes.into_iter().zip(ends.weights).filter_map(|((end, total), weight)| {
        let mut end = end.filter(|end| readers.selectors.guessed_right(&end.registers))?;
        carried.inspect(|&register| end.registers[register] = total);
        Some((readers.readers.iter().map(|reader| readers.answer(reader, &end)).collect(), weight))
    });
    Ok(Dist::collect(answers, ends.total, ends.uncertainty))
}

/// The faces that a reading brings itself.
fn other_faces(reading: &Reading, faces: &mut Vec<Value>) {
    fn shown(selection: &Selection, faces: &mut Vec<Value>) {
        match selection {
            Selection::Shown(dice) => faces.extend(dice.parts().cloned()),
            _ => selection.parts().iter().for_each(|part| shown(part, faces)),
        }
    }
    match reading {
        Reading::Sum(terms) => terms.iter().for_each(|(_, term)| other_faces(term, faces)),
        Reading::Fold { faces: visited, .. } => faces.extend(visited.parts().cloned()),
        _ => {}
    }
    reading.selections().iter().for_each(|selection| shown(selection, faces));
}

/// A face for each step of the sweep, and the step for each face.
fn steps<W: Measure>(readers: &Readers<W>) -> (Vec<usize>, Vec<usize>) {
    let (selectors, faces) = (&readers.selectors, 0..readers.selectors.faces.len());
    let only_adds = readers.readers.iter().all(|reader| matches!(reader, Reader::Tally(_)));
    if !(only_adds && readers.pairings.is_empty() && selectors.take_dice_singly()) {
        return (faces.clone().collect(), faces.collect());
    }
    let (mut kinds, mut steps, mut step_of) = (OrderedSet::default(), Vec::new(), Vec::new());
    let by_rank = selectors.go_by_rank();
    for face in faces {
        let scores = readers.tallies.iter().flat_map(|tally| &tally.dice).map(|(_, scores)| scores[face]);
        let graded = readers.tallies.iter().flat_map(|tally| &tally.grades).map(|(_, own, _)| i64::from(*own == face));
        let kind: Vec<i64> = scores.chain(graded).chain(selectors.traits(face)).collect();
        // Where the order of the dice matters, only neighbours can go together.
        if by_rank && kinds.last() != Some(&kind) {
            kinds.clear();
        }
        let (place, new) = kinds.insert_full(kind);
        steps.extend(new.then_some(face));
        step_of.push(if by_rank { steps.len() - 1 } else { place });
    }
    (steps, step_of)
}

/// How far from 0 a tally can go, if it suits a row.
fn reach<W: Measure>(tally: &Tally, readers: &Readers<W>) -> Option<u32> {
    let widest = |scores: &[i64]| scores.iter().map(|score| score.unsigned_abs()).max().unwrap_or(0);
    let dice = tally.dice.iter().map(|(selector, scores)| (*selector, widest(scores)));
    let pairs = tally.pairs.iter().map(|(pairing, scores)| (readers.pairings[*pairing].sides[0], widest(scores)));
    let part = |(selector, step): (usize, u64)| {
        (step <= WIDEST_STEP).then(|| step * u64::from(readers.selectors.all[selector].most))
    };
    let reach = dice.chain(pairs).map(part).sum::<Option<u64>>();
    reach.filter(|reach| *reach <= LONGEST_ROW && tally.grades.is_empty()).map(|reach| reach as u32)
}

/// One for each combination of guesses.
fn starts<W: Measure>(readers: &Readers<W>) -> Result<Vec<Option<Progress>>> {
    let registers = SmallVec::from_elem(0, readers.selectors.registers);
    let mut starts = vec![Progress { registers, values: readers.first_values.clone() }];
    for (register, most) in readers.selectors.guesses() {
        limits::states(starts.len().saturating_mul(most as usize))?;
        let guess = |start: &Progress, size: u32| {
            let mut start = start.clone();
            start.registers[register] = size.into();
            start
        };
        starts = starts.iter().flat_map(|start| (0..=most).map(|size| guess(start, size))).collect();
    }
    Ok(starts.into_iter().map(Some).collect())
}

struct Joint<'a, W> {
    cx: &'a mut Context,
    readers: &'a Readers<'a, W>,
    steps: &'a [usize],
    /// The register whose tally the sweep carries for us.
    carried: Option<usize>,
    pools: usize,
    shown: Vec<u32>,
}

impl<W: Measure> Fold for Joint<'_, W> {
    /// None once a guess has proved wrong.
    type State = Option<Progress>;

    fn budget(&mut self) -> &mut Budget {
        &mut self.cx.budget
    }

    fn step(&mut self, before: &Self::State, step: usize, counts: &[u32]) -> Result<(Self::State, i32)> {
        let (readers, face) = (self.readers, self.steps[step]);
        self.cx.budget.spend(20 + 6 * (readers.selectors.all.len() + readers.selectors.registers) as u64)?;
        let Some(mut after) = before.clone() else { return Ok((None, 0)) };
        if !readers.selectors.run(face, counts, &mut after.registers, &mut self.shown) {
            return Ok((None, 0));
        }
        readers.run(face, &self.shown, &mut after, self.cx)?;
        let rise = self.carried.map_or(0, |register| std::mem::take(&mut after.registers[register]));
        Ok((Some(after), rise as i32))
    }

    fn ignores_face(&self) -> bool {
        let selectors = &self.readers.selectors;
        let blind = |reader: &Reader| match reader {
            Reader::Fold(_, _, step, visited) => step.ignores(1) && visited.iter().all(|&visited| visited),
            _ => matches!(reader, Reader::LargestSet(..)),
        };
        selectors.take_dice_singly() && selectors.traits(0).next().is_none() && self.readers.readers.iter().all(blind)
    }

    fn turns(&self) -> Option<Vec<usize>> {
        let readers = self.readers;
        let singly = |reader: &Reader| matches!(reader, Reader::Tally(_) | Reader::Total(..) | Reader::Face(..));
        if !(readers.selectors.take_dice_singly() && readers.readers.iter().all(singly)) {
            return None;
        }
        // A side's wins are right if the other side places its dice first, as if it won the ties.
        let (mut early, mut late) = (0, 0);
        for (pairing, scores) in readers.tallies.iter().flat_map(|tally| &tally.pairs) {
            let [a, b] = readers.pairings[*pairing].sides.map(|side| readers.selectors.all[side].pools);
            let (first, second) = match scores {
                [_, 0, 0] => (b, a),
                [0, 0, _] => (a, b),
                _ => return None,
            };
            (early, late) = (early | first, late | second);
        }
        let mut order: Vec<usize> = (0..self.pools).collect();
        order.order_by_key(|pool| late >> pool & 1);
        (early & late == 0).then_some(order)
    }
}
