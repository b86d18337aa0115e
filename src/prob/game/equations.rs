//! The linear equations of one component under fixed picks, by Gaussian elimination with no subtraction.
//!
//! Every cycle passes through a *head*: a state to which some edge leads back. So each state's value is a sum of the
//! heads' values and a constant, and only the heads need equations: `x = c + M·x`. A pivot is the chance of going
//! anywhere but straight back (Grassmann, Taksar and Heyman), which keeps floats accurate in a loop that seldom ends.
//!
//! It costs the edges times the heads that each state sees, and then the fill of the elimination.

use std::collections::BTreeMap;
use std::ops::Range;

use super::real::Real;
use super::{Graph, Odds, State, Step};
use crate::diagnostic::Result;
use crate::prob::{Budget, limits};

/// Chances of reaching heads, by their place among the heads.
type Terms<T> = Vec<(u32, T)>;

struct Equation<T> {
    /// How much of each earlier equation was put into this one.
    earlier: Terms<T>,
    /// Divided by the pivot, as is `leak`.
    later: Terms<T>,
    /// The chance of leaving the component.
    leak: T,
    pivot: T,
}

pub(super) struct Equations<T>(Vec<Equation<T>>);

impl<T: Real> Equations<T> {
    /// The picks must lead out from every state. None if, in floats, iteration promises to be cheaper.
    pub fn new(
        graph: &Graph,
        picks: &[u32],
        heads: &[State],
        odds: &[Odds],
        budget: &mut Budget,
    ) -> Result<Option<Self>> {
        let mut allowed = if T::EXACT { u64::MAX } else { 20_000_000 + 100 * graph.edge_count() as u64 };
        let Some(rows) = head_rows::<T>(graph, picks, heads, odds, &mut allowed, budget)? else { return Ok(None) };
        let (mut equations, mut held) = (Vec::<Equation<T>>::with_capacity(rows.len()), 0);
        for (own, (terms, mut leak)) in (0..).zip(rows) {
            let (mut row, mut earlier) = (BTreeMap::new(), Vec::new());
            row.extend(terms);
            while let Some(entry) = row.first_entry().filter(|entry| *entry.key() < own) {
                let (head, share) = entry.remove_entry();
                let known = &equations[head as usize];
                let cost = 10 * (1 + known.later.len());
                share.pay(if T::EXACT { cost / 4 } else { cost }, budget)?;
                allowed = allowed.saturating_sub(cost as u64);
                for (to, part) in &known.later {
                    let more = share.times(part);
                    row.entry(*to).and_modify(|sum| *sum = sum.plus(&more)).or_insert(more);
                }
                leak = leak.plus(&share.times(&known.leak));
                earlier.push((head, share));
            }
            row.remove(&own);
            let pivot = row.values().fold(leak.clone(), |sum, share| sum.plus(share));
            held += row.len() + earlier.len();
            if T::EXACT {
                limits::steps(held)?;
            } else if allowed == 0 || held > limits::MOST_STEPS || pivot.is_zero() {
                return Ok(None);
            }
            let later = row.into_iter().map(|(to, share)| (to, share.over(&pivot))).collect();
            equations.push(Equation { earlier, later, leak: leak.over(&pivot), pivot });
        }
        Ok(Some(Self(equations)))
    }

    /// Turns `c` into `x`.
    pub fn solve(&self, heads: &mut [T], budget: &mut Budget) -> Result<()> {
        let gathered = |own: usize, terms: &Terms<T>, heads: &[T]| {
            terms.iter().fold(heads[own].clone(), |sum, (head, share)| sum.plus(&share.times(&heads[*head as usize])))
        };
        for (own, equation) in self.0.iter().enumerate() {
            heads[own] = gathered(own, &equation.earlier, heads).over(&equation.pivot);
            heads[own].pay(2 * equation.earlier.len(), budget)?;
        }
        for (own, equation) in self.0.iter().enumerate().rev() {
            heads[own] = gathered(own, &equation.later, heads);
            heads[own].pay(2 * equation.later.len(), budget)?;
        }
        Ok(())
    }
}

impl Equations<f64> {
    /// Turns the first arrivals at each head into all its visits: `y = b + y·M`.
    pub fn count_visits(&self, heads: &mut [f64]) {
        for (own, equation) in self.0.iter().enumerate() {
            equation.later.iter().for_each(|(head, share)| heads[*head as usize] += heads[own] * share);
        }
        for (own, equation) in self.0.iter().enumerate().rev() {
            heads[own] /= equation.pivot;
            equation.earlier.iter().for_each(|(head, share)| heads[*head as usize] += heads[own] * share);
        }
    }
}

type HeadRow<T> = (Terms<T>, T);

/// For each head, the chance of each head being the next that play meets, and of it leaving before it meets any.
fn head_rows<T: Real>(
    graph: &Graph,
    picks: &[u32],
    heads: &[State],
    odds: &[Odds],
    allowed: &mut u64,
    budget: &mut Budget,
) -> Result<Option<Vec<HeadRow<T>>>> {
    let mut terms: Terms<T> = (0..heads.len() as u32).map(|head| (head, T::of(1))).collect();
    // For each state, its run of `terms` and its leak. A head stands for itself.
    let mut seen: Vec<(Range<usize>, T)> = vec![(0..0, T::of(0)); graph.len()];
    heads.iter().enumerate().for_each(|(place, &head)| seen[head as usize].0 = place..place + 1);
    let outside = (0..0, T::of(1));
    let mut last_place = vec![0; heads.len()];
    let mut rows = Vec::with_capacity(heads.len());
    for state in graph.states() {
        let (onward, first) = (graph.followed(state, picks), terms.len());
        let row = if let Step::Throw(number) = graph.step(state) {
            let (mut leak, mut work) = (T::of(0), onward.len());
            for (edge, &to) in onward.iter().enumerate() {
                let (share, (run, its_leak)) =
                    (T::share(&odds[number as usize], edge), seen.get(to as usize).unwrap_or(&outside));
                leak = leak.plus(&share.times(its_leak));
                work += run.len();
                for place in run.clone() {
                    let (head, part) = (terms[place].0, share.times(&terms[place].1));
                    match last_place[head as usize] {
                        known if known >= first => terms[known].1 = terms[known].1.plus(&part),
                        _ => {
                            last_place[head as usize] = terms.len();
                            terms.push((head, part));
                        }
                    }
                }
            }
            leak.pay(2 * work, budget)?;
            *allowed = allowed.saturating_sub(work as u64);
            if T::EXACT {
                limits::steps(terms.len())?;
            } else if *allowed == 0 || terms.len() > limits::MOST_STEPS {
                return Ok(None);
            }
            (first..terms.len(), leak)
        } else {
            seen.get(onward[0] as usize).unwrap_or(&outside).clone()
        };
        if heads.get(rows.len()) == Some(&state) {
            rows.push((terms[row.0].to_vec(), row.1));
        } else {
            seen[state as usize] = row;
        }
    }
    Ok(Some(rows))
}
