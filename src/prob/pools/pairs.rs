//! Two sorted pools, paired from the top.
//!
//! At each face the pool that is behind places its dice first. They lose to the dice that wait for them, and any more
//! can only draw with what the other pool then places. So the pools take turns, and no step needs both their choices.

use super::face_counts::{Choice, FaceCounts, SweptPool};
use super::moves::{Table, UNSET};
use super::partial_totals::PartialTotals;
use crate::diagnostic::Result;
use crate::prob::{Budget, Poly, Weight, limits};

struct State<W> {
    /// Each pool's number for its unplaced dice.
    unplaced: [u32; 2],
    /// How many more dice the first has placed, which follows from those.
    lead: i64,
    scores: PartialTotals<W>,
}

#[derive(Default)]
struct Layer<W> {
    states: Vec<State<W>>,
    /// By their unplaced dice.
    places: Table,
}

/// The total score, where a win, a draw and a loss for the first pool each add theirs. Both pools keep as many dice.
pub(crate) fn score<W: Weight>(
    pools: &[SweptPool<W>; 2],
    faces: usize,
    [win, draw, loss]: [usize; 3],
    budget: &mut Budget,
) -> Result<Poly<W>> {
    // The states hold two counts and a score, and each has a count to choose. Few of them are far from the middle.
    let dice = pools[0].kept.len() as f64;
    let steps = faces as f64 * dice * dice * dice * (dice * win.max(draw).max(loss) as f64) / 12.0;
    if !W::EXACT && steps > crate::prob::pools::likely::AFFORDABLE {
        return crate::prob::pools::likely_pairs::score(pools, faces, [win, draw, loss], budget);
    }
    if dice > 60.0 && faces > 2 {
        budget.plan::<W>(steps)?;
    }
    let mut all_face_counts = [FaceCounts::new(&pools[0], faces, budget)?, FaceCounts::new(&pools[1], faces, budget)?];
    let mut states = vec![State { unplaced: [0; 2], lead: 0, scores: PartialTotals::start() }];
    for _ in 0..faces {
        let choices = [all_face_counts[0].advance(budget)?, all_face_counts[1].advance(budget)?];
        let ((behind, ahead), mut layer) = (states.into_iter().partition(|state| state.lead < 0), Layer::default());
        for (states, first, beaten) in [(behind, 0, loss), (ahead, 1, win)] {
            let mut halfway = Layer::default();
            place(states, first, &choices[first], beaten, &mut halfway, budget)?;
            place(halfway.states, 1 - first, &choices[1 - first], draw, &mut layer, budget)?;
        }
        states = layer.states;
    }
    let mut result = PartialTotals::default();
    states.iter().for_each(|end| result.add(end.scores.low, &end.scores.weights));
    let [a, b] = pools;
    Ok(Poly {
        low: 0,
        weights: result.into_row(),
        total: a.total().times(&b.total()),
        uncertainty: a.uncertainty().and(b.uncertainty()),
    })
}

/// One pool's turn. Each of its dice that finds a partner waiting adds `each`.
fn place<W: Weight>(
    states: Vec<State<W>>,
    pool: usize,
    choices: &[Vec<Choice<W>>],
    each: usize,
    next: &mut Layer<W>,
    budget: &mut Budget,
) -> Result<()> {
    let sign = if pool == 0 { 1 } else { -1 };
    let mut held = next.states.iter().map(|state| state.scores.weights.len()).sum();
    for State { mut unplaced, lead, scores: from } in states {
        let (words, waiting) = (from.words(), (-sign * lead).max(0) as usize);
        let possible = from.weights.iter().filter(|weight| !weight.is_zero()).count();
        let choices = &choices[unplaced[pool] as usize];
        let longest = choices.iter().map(|choice| choice.ways.words()).max().unwrap_or(0);
        budget.spend((choices.len() * (30 + from.weights.len())) as u64)?;
        budget.multiply::<W>(choices.len() * possible, words, longest)?;
        for choice in choices {
            unplaced[pool] = choice.next;
            let mut row = next.places.row(unplaced[0]);
            let place = row.cell(unplaced[1])?;
            if *place == UNSET {
                *place = next.states.len() as u32;
                let lead = lead + sign * i64::from(choice.shown);
                next.states.push(State { unplaced, lead, scores: PartialTotals::default() });
            }
            let to = &mut next.states[*place as usize].scores;
            held += to.add_raised(&from, each * waiting.min(choice.shown as usize), &choice.ways);
        }
        limits::steps(held)?;
        limits::weights::<W>(held, words)?;
        limits::states(next.states.len())?;
    }
    Ok(())
}
