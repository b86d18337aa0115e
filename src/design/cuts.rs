//! Cuts a row of results into one run for each outcome, so that the runs' chances are nearest to the outcomes'.
//!
//! With Q(c) the chance of the first c results, and pᵢ that of outcome i, the least summed gap from outcome i on is
//!
//! ```text
//! fᵢ(c) = min over e ≥ c of |Q(e) − Q(c) − pᵢ| + fᵢ₊₁(e)
//! ```
//!
//! Moving a cut changes f by no more than the chance that it moves, so the sum falls until the run has pᵢ and rises
//! after. The best ends are thus neighbours, and the table costs one step for each outcome and result.
//!
//! Many tables may tie. The one with the nearest mean is found by branch and bound: the sums that the rest of a table
//! can reach lie between two ends, on a lattice, and a branch is left where no such sum could be nearer.

use std::ops::RangeInclusive;

use dashu_int::IBig;
use dashu_int::ops::{Abs, Gcd, RemEuclid};

use crate::diagnostic::{Cause, Fault, Result};
use crate::number::{Fraction, fraction};
use crate::prob::{Budget, Lookup};
use crate::sorting::Sorting;

/// In the table of f, counting each word of each entry.
const MOST_WORDS: u64 = 8_000_000;

/// For each outcome, how many results its run and the earlier ones take.
///
/// `wanted` and `results` are weights, and `worth` is each outcome's whole number, or 0 if outcomes have no mean.
pub(super) fn cuts(wanted: &[IBig], worth: &[IBig], results: &[IBig], budget: &mut Budget) -> Result<Vec<usize>> {
    let (wanted_total, results_total) = (wanted.iter().sum::<IBig>(), results.iter().sum::<IBig>());
    let words = (&wanted_total * &results_total).as_sign_words().1.len() as u64;
    let entries = wanted.len() as u64 * (results.len() as u64 + 1);
    if entries.saturating_mul(words + 2) > 3 * MOST_WORDS {
        let message = format!("a table of {} outcomes on {} results is past the limit", wanted.len(), results.len());
        return Err(
            Fault::because(Cause::Limit, message).help("group the outcomes, as in x // 10, or use a smaller die")
        );
    }
    let ways = running(results);
    let mut problem = Problem {
        wanted: wanted.iter().map(|weight| weight * &results_total).collect(),
        before: ways.iter().map(|ways| ways * &wanted_total).collect(),
        // Doubled twice, so that a whole number can stand for the wanted sum.
        worth: worth.iter().map(|worth| worth * 4).collect(),
        ways,
        least: Vec::new(),
        step: 60 + 30 * words,
    };
    problem.fill(budget)?;
    let sum: IBig = wanted.iter().zip(worth).map(|(weight, worth)| weight * worth).sum();
    let halves = Fraction::new(sum * results_total * 2, wanted_total);
    // It lies on the same side of every half as the true sum does.
    let aim = fraction::floor(&halves) * 2 + u8::from(!halves.is_integer());
    let reach = problem.reach(budget)?;
    problem.nearest(aim, &reach, budget)
}

/// From 0 to the total.
fn running(weights: &[IBig]) -> Vec<IBig> {
    let mut sums = vec![IBig::ZERO];
    weights.iter().for_each(|weight| sums.push(&sums[sums.len() - 1] + weight));
    sums
}

struct Problem {
    /// p and Q, over one total.
    wanted: Vec<IBig>,
    before: Vec<IBig>,
    worth: Vec<IBig>,
    /// Q, over the results' own total.
    ways: Vec<IBig>,
    /// f, for each outcome.
    least: Vec<Vec<IBig>>,
    /// The work of one step.
    step: u64,
}

/// An outcome, and the cut at which its run starts.
type State = (usize, usize);

/// The sums that the best tables have from some state on: `low` plus multiples of `stride`, up to `high`.
#[derive(Clone, Default)]
struct Reach {
    low: IBig,
    high: IBig,
    stride: IBig,
}

impl Reach {
    fn distance(&self, aim: &IBig) -> IBig {
        if *aim <= self.low || *aim >= self.high {
            return (&self.low - aim).max(aim - &self.high);
        }
        let past = IBig::from((aim - &self.low).rem_euclid(&self.stride));
        (&self.stride - &past).min(past)
    }
}

fn gcd(a: &IBig, b: &IBig) -> IBig {
    if a.is_zero() && b.is_zero() { IBig::ZERO } else { a.gcd(b).into() }
}

impl Problem {
    fn last_cut(&self) -> usize {
        self.before.len() - 1
    }

    fn cost(&self, (outcome, start): State, end: usize) -> IBig {
        let gap = (&self.before[end] - &self.before[start] - &self.wanted[outcome]).abs();
        match self.least.get(outcome + 1) {
            Some(later) => gap + &later[end],
            None => gap,
        }
    }

    /// An end of the run at which the cost is least.
    fn best_end(&self, state @ (outcome, start): State) -> (IBig, usize) {
        let last = self.last_cut();
        if outcome + 1 == self.wanted.len() {
            return (self.cost(state, last), last);
        }
        let enough = &self.before[start] + &self.wanted[outcome];
        let full = (start + self.before[start..].partition_point(|before| *before < enough)).min(last);
        let [short, full] = [full.saturating_sub(1).max(start), full].map(|end| (self.cost(state, end), end));
        short.min(full)
    }

    fn fill(&mut self, budget: &mut Budget) -> Result<()> {
        self.least = vec![Vec::new(); self.wanted.len()];
        for outcome in (0..self.wanted.len()).rev() {
            budget.spend(2 * self.step * self.before.len() as u64)?;
            self.least[outcome] = (0..=self.last_cut()).map(|start| self.best_end((outcome, start)).0).collect();
        }
        Ok(())
    }

    fn best_ends(&self, state @ (outcome, start): State, budget: &mut Budget) -> Result<RangeInclusive<usize>> {
        let (least, end) = self.best_end(state);
        let ties = |other: &usize| outcome + 1 < self.wanted.len() && self.cost(state, *other) == least;
        let (first, last) =
            ((start..end).rev().take_while(ties).last(), (end + 1..=self.last_cut()).take_while(ties).last());
        let ends = first.unwrap_or(end)..=last.unwrap_or(end);
        budget.spend((4 * self.step + 300) * (1 + ends.end() - ends.start()) as u64).map(|()| ends)
    }

    fn adds(&self, (outcome, start): State, end: usize) -> IBig {
        (&self.ways[end] - &self.ways[start]) * &self.worth[outcome]
    }

    /// For every state of a best table.
    fn reach(&self, budget: &mut Budget) -> Result<Lookup<State, Reach>> {
        let (mut states, mut starts) = (Vec::new(), vec![0]);
        for outcome in 0..self.wanted.len() {
            let mut is_next = vec![false; self.before.len()];
            for start in starts {
                let ends = self.best_ends((outcome, start), budget)?;
                is_next[ends.clone()].fill(true);
                states.push(((outcome, start), ends));
            }
            starts = (0..is_next.len()).filter(|&cut| is_next[cut]).collect();
        }
        let mut reach = Lookup::default();
        reach.insert((self.wanted.len(), self.last_cut()), Reach::default());
        for (state, ends) in states.into_iter().rev() {
            let through = ends.map(|end| {
                let (Reach { low, high, stride }, adds) = (&reach[&(state.0 + 1, end)], self.adds(state, end));
                Reach { low: low + &adds, high: high + adds, stride: stride.clone() }
            });
            let all = through.reduce(|a, b| Reach {
                stride: gcd(&gcd(&a.stride, &b.stride), &(&a.low - &b.low)),
                low: a.low.min(b.low),
                high: a.high.max(b.high),
            });
            reach.insert(state, all.unwrap_or_default());
        }
        Ok(reach)
    }

    fn nearest(&self, aim: IBig, reach: &Lookup<State, Reach>, budget: &mut Budget) -> Result<Vec<usize>> {
        let due = running(&self.wanted);
        let (mut best, mut path, mut seen) = (None::<(IBig, Vec<usize>)>, Vec::new(), Lookup::default());
        let mut next = vec![((0, 0), aim)];
        while let Some((state @ (outcome, start), aim)) = next.pop() {
            budget.spend(400)?;
            let bound = reach[&state].distance(&aim);
            if best.as_ref().is_some_and(|(gap, _)| bound >= *gap) || seen.insert((state, aim.clone()), ()).is_some() {
                continue;
            }
            if seen.len() as u64 > MOST_WORDS / 2 {
                return Err(Fault::because(Cause::Limit, "more tables are equally near than the limit allows")
                    .help("group the outcomes, as in x // 10, or use a larger die"));
            }
            path.truncate(outcome);
            path.push(start);
            if outcome == self.wanted.len() {
                best = Some((bound, path[1..].to_vec()));
                continue;
            }
            // Of equals, the cut that keeps the table in step with the chances so far is tried first.
            let mut ends: Vec<usize> = self.best_ends(state, budget)?.collect();
            ends.order_by_key(|&end| (&self.before[end] - &due[outcome + 1]).abs());
            next.extend(ends.into_iter().rev().map(|end| ((outcome + 1, end), &aim - self.adds(state, end))));
        }
        Ok(best.map(|(_, cuts)| cuts).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::settings::Settings;

    /// The summed gap, and then the gap between the means, each times both totals.
    fn misses(wanted: &[i64], worth: &[i64], results: &[i64], cuts: &[usize]) -> (i64, i64) {
        let (wanted_total, results_total) = (wanted.iter().sum::<i64>(), results.iter().sum::<i64>());
        let run = |i: usize| results[if i == 0 { 0 } else { cuts[i - 1] }..cuts[i]].iter().sum::<i64>();
        let gaps = || (0..wanted.len()).map(|i| run(i) * wanted_total - wanted[i] * results_total);
        (gaps().map(i64::abs).sum(), gaps().zip(worth).map(|(gap, worth)| gap * worth).sum::<i64>().abs())
    }

    fn every_table(outcomes: usize, results: usize) -> Vec<Vec<usize>> {
        (1..outcomes).fold(vec![vec![results]], |tables, _| {
            let longer = |cuts: &Vec<usize>| (0..=cuts[0]).map(|cut| [&[cut], &cuts[..]].concat()).collect::<Vec<_>>();
            tables.iter().flat_map(longer).collect()
        })
    }

    #[test]
    fn no_table_is_nearer() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for case in 0..400 {
            let mut row =
                |length: usize, most: i64| (0..length).map(|_| random.random_range(1..=most)).collect::<Vec<_>>();
            let (wanted, results) =
                (row(1 + case % 7, [1, 2, 30][case % 3]), row(1 + case % 8, [1, 3, 9, 1, 2][case % 5]));
            let rising = |worth: &mut i64, step: &i64| Some(std::mem::replace(worth, *worth + step));
            let worth: Vec<i64> = row(wanted.len(), 1 + case as i64 % 11).iter().scan(-4, rising).collect();
            let big = |row: &[i64]| row.iter().copied().map(IBig::from).collect::<Vec<_>>();
            let budget = &mut Budget::new(&Settings::default(), None);
            let found = cuts(&big(&wanted), &big(&worth), &big(&results), budget).unwrap();
            let tables = every_table(wanted.len(), results.len());
            assert!(tables.contains(&found));
            let best = tables.iter().map(|cuts| misses(&wanted, &worth, &results, cuts)).min();
            assert_eq!(Some(misses(&wanted, &worth, &results, &found)), best, "{wanted:?} {worth:?} {results:?}");
        }
    }
}
