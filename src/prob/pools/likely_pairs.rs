//! The sweep of `pairs` for large pools: in plain floats, and with only the likely states.
//!
//! Each row holds chances, none of which is small enough to underflow. A new chance is a sum of at most `m` products,
//! so a turn adds to its roundings `m + 1` and those of the factor. With n dice a side a turn costs about n², not n⁴.

use super::face_counts::{FaceCounts, SweptPool};
use super::likely::{self, LeftOut, Likelihood, NEGLIGIBLE};
use crate::diagnostic::Result;
use crate::prob::{Budget, OrderedMap, Poly, Uncertainty, Weight, Wide, limits};

#[derive(Default)]
struct Scores {
    low: usize,
    chances: Vec<f64>,
    /// How many rows have been added into it.
    terms: u64,
}

/// As in [`crate::prob::pools::pairs`].
type Layer = OrderedMap<([u32; 2], i64), Scores>;

/// One pool's choices at a face, by the number of its unplaced dice: the dice shown, the next number, and the chance.
struct Choices {
    rows: Vec<Vec<(u32, u32)>>,
    odds: Vec<Vec<Likelihood>>,
    roundings: u64,
}

/// As [`crate::prob::pools::pairs::score`], for floats.
pub(in crate::prob) fn score<W: Weight>(
    pools: &[SweptPool<W>; 2],
    faces: usize,
    [win, draw, loss]: [usize; 3],
    budget: &mut Budget,
) -> Result<Poly<W>> {
    let mut dice = [FaceCounts::new(&pools[0], faces, budget)?, FaceCounts::new(&pools[1], faces, budget)?];
    let all = dice[0].rest()[0].times(&dice[1].rest()[0]);
    let mut layer = Layer::from_iter([(([0, 0], 0), Scores { low: 0, chances: vec![1.0], terms: 0 })]);
    let (mut left_out, mut roundings) = (LeftOut::default(), 0);
    for _ in 0..faces {
        let choices = [Choices::next(&mut dice[0], budget)?, Choices::next(&mut dice[1], budget)?];
        let (behind, ahead) = std::mem::take(&mut layer).into_iter().partition(|((_, lead), _)| *lead < 0);
        for (states, first, beaten) in [(behind, 0, loss), (ahead, 1, win)] {
            let mut halfway = Layer::default();
            place(states, first, &choices[first], beaten, &mut halfway, &mut left_out, budget)?;
            roundings += most_terms(&halfway);
            place(halfway, 1 - first, &choices[1 - first], draw, &mut layer, &mut left_out, budget)?;
        }
        roundings += most_terms(&layer) + choices[0].roundings + choices[1].roundings;
    }
    let mut scores = Scores::default();
    layer.values().for_each(|end| _ = scores.add(end.low, &end.chances, 1.0));
    let roundings = u32::try_from(roundings + scores.terms).unwrap_or(u32::MAX);
    let weight = |chance: f64| W::of_wide(Wide::new(chance, roundings)).unwrap_or_default().times(&all);
    let uncertainty = pools[0].uncertainty().and(pools[1].uncertainty());
    Ok(Poly {
        low: scores.low as i64,
        weights: scores.chances.into_iter().map(weight).collect(),
        total: pools[0].total().times(&pools[1].total()),
        uncertainty: Uncertainty { lost: uncertainty.lost + left_out.bound(), ..uncertainty },
    })
}

fn most_terms(layer: &Layer) -> u64 {
    layer.values().map(|scores| scores.terms + 1).max().unwrap_or(0)
}

impl Choices {
    fn next<W: Weight>(dice: &mut FaceCounts<W>, budget: &mut Budget) -> Result<Self> {
        let mut before = dice.rest();
        let mut rows = dice.advance(budget)?;
        let mut after = dice.rest();
        let odds = likely::ranked_choices(&mut rows, &before, &after);
        let worst = |weights: &mut dyn Iterator<Item = &mut W>| weights.map(W::take_error).max().unwrap_or(0);
        let ways = worst(&mut rows.iter_mut().flatten().map(|choice| &mut choice.ways));
        let roundings = ways + worst(&mut before.iter_mut()) + worst(&mut after.iter_mut()) + 4;
        let rows = rows.iter().map(|row| row.iter().map(|choice| (choice.shown, choice.next)).collect()).collect();
        Ok(Self { rows, odds, roundings })
    }
}

impl Scores {
    /// Gives how much it grew.
    #[inline]
    fn add(&mut self, low: usize, chances: &[f64], factor: f64) -> usize {
        let before = self.chances.len();
        if before == 0 {
            self.low = low;
        } else if low < self.low {
            self.chances.splice(0..0, std::iter::repeat_n(0.0, self.low - low));
            self.low = low;
        }
        let start = low - self.low;
        self.chances.resize(self.chances.len().max(start + chances.len()), 0.0);
        self.chances[start..].iter_mut().zip(chances).for_each(|(sum, chance)| *sum += chance * factor);
        self.terms += 1;
        self.chances.len() - before
    }
}

/// One pool's turn. Each of its dice that finds a partner waiting adds `each`.
fn place(
    states: Layer,
    pool: usize,
    choices: &Choices,
    each: usize,
    next: &mut Layer,
    left_out: &mut LeftOut,
    budget: &mut Budget,
) -> Result<()> {
    let sign = if pool == 0 { 1 } else { -1 };
    let mut held: usize = next.values().map(|scores| scores.chances.len()).sum();
    for ((mut unplaced, lead), mut from) in states {
        budget.spend(20 + 3 * from.chances.len() as u64)?;
        let rare = from.chances.iter_mut().filter(|chance| **chance > 0.0 && **chance < NEGLIGIBLE);
        rare.for_each(|chance| left_out.add(std::mem::take(chance)));
        let possible = |chance: &f64| *chance > 0.0;
        let Some((first, last)) = from.chances.iter().position(possible).zip(from.chances.iter().rposition(possible))
        else {
            continue;
        };
        let (chances, at, waiting) = (&from.chances[first..=last], unplaced[pool] as usize, (-sign * lead).max(0));
        let worth = left_out.cut(&choices.odds[at], chances.iter().sum());
        budget.spend((worth * (30 + chances.len() / 2)) as u64)?;
        for (&(shown, after), odds) in choices.rows[at][..worth].iter().zip(&choices.odds[at]) {
            unplaced[pool] = after;
            let to = next.entry((unplaced, lead + sign * i64::from(shown))).or_default();
            held += to.add(from.low + first + each * waiting.min(shown.into()) as usize, chances, odds.own);
        }
        // Each chance takes half the room of a weight.
        limits::steps(held / 2)?;
        limits::states(next.len())?;
    }
    Ok(())
}
