//! The splits of a short rule, which go by what a wrong action loses and not by how often it is taken.

use super::cases::{Case, MOST_RUNS, Split};
use super::facts::Feature;
use crate::answer::Fact;
use crate::diagnostic::Result;
use crate::prob::{Budget, Lookup, OrderedMap};
use crate::sorting::Sorting;

/// Only the commonest actions can be in a short rule.
const MOST_ACTIONS: usize = 12;

/// For each case and each action, how much of the score is lost in a game by taking that action there.
pub(super) struct Regrets {
    actions: Vec<u32>,
    by_state: Lookup<u32, Vec<f64>>,
}

impl Regrets {
    /// `loss` is for one visit to a state.
    pub fn new(cases: &[Case], loss: &dyn Fn(u32, u32) -> f64, budget: &mut Budget) -> Result<Self> {
        let mut weights = OrderedMap::<u32, f64>::default();
        cases.iter().for_each(|case| *weights.entry(case.action).or_default() += case.weight);
        weights.sort_by(|_, a, _, b| b.total_cmp(a));
        let actions: Vec<u32> = weights.into_keys().take(MOST_ACTIONS).collect();
        budget.spend((cases.len() * (100 + 60 * actions.len())) as u64)?;
        // Of actions that are as good, the one that best play takes sounds right.
        let regret = |case: &Case, action: u32| {
            case.weight * (loss(case.state, action) + 1e-13 * f64::from(action != case.action))
        };
        let row = |case: &Case| (case.state, actions.iter().map(|action| regret(case, *action)).collect());
        Ok(Self { by_state: cases.iter().map(row).collect(), actions })
    }

    fn totals(&self, cases: &[Case]) -> Vec<f64> {
        let mut totals = vec![0.0; self.actions.len()];
        for case in cases {
            totals.iter_mut().zip(&self.by_state[&case.state]).for_each(|(total, regret)| *total += regret);
        }
        totals
    }

    /// The one action that loses least in all these cases, and what it loses.
    pub fn least(&self, cases: &[Case]) -> (u32, f64) {
        let all = self.actions.iter().copied().zip(self.totals(cases));
        all.reduce(|least, next| if next.1 < least.1 { next } else { least }).unwrap_or_default()
    }

    /// None if no split in two saves anything. Of equal splits, the earlier feature's is taken.
    pub fn best_split(&self, cases: &[Case], features: &[Feature], budget: &mut Budget) -> Result<Option<Split>> {
        let (totals, whole) = (self.totals(cases), self.least(cases).1);
        let mut best: Option<Split> = None;
        for (feature, own) in features.iter().enumerate() {
            budget.spend((cases.len() * (25 + 2 * totals.len())) as u64)?;
            let places = || cases.iter().map(|case| own.places[case.state as usize]);
            if (own.values.len() > MOST_RUNS && !own.values[0].is_numeric())
                || places().any(|place| place == Fact::ABSENT)
            {
                continue;
            }
            let mut sorted: Vec<(u32, &Case)> = places().zip(cases).collect();
            sorted.order_by_key(|(place, _)| *place);
            let mut left = vec![0.0; totals.len()];
            for pair in sorted.windows(2) {
                left.iter_mut().zip(&self.by_state[&pair[0].1.state]).for_each(|(sum, regret)| *sum += regret);
                if pair[0].0 != pair[1].0 {
                    let right = totals.iter().zip(&left).map(|(total, left)| total - left);
                    let gain = whole - left.iter().copied().fold(f64::MAX, f64::min) - right.fold(f64::MAX, f64::min);
                    if gain > best.as_ref().map_or(1e-10, |best| best.gain) + 1e-9 * whole {
                        best = Some(Split { feature, starts: vec![pair[1].0], gain });
                    }
                }
            }
        }
        Ok(best)
    }
}
