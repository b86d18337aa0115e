//! The linear systems of a walk. With w for a step's ways and W for their sum in a state, each has the form
//!
//! ```text
//! W x(s) = c(s) + Σ w x(to),   x = 0 at an end.
//! ```
//!
//! c = Σ w add gives the mean m, c = Σ w add (add + 2 m(to)) gives the mean square, and c = the ways into one end gives
//! the chance of that end. Elimination happens only inside a cycle.
//!
//! Invariant: all values are whole numbers over one denominator, which grows only by what a division needs, so no
//! common factor of two long numbers is taken. Cost: steps × the length of that denominator.

use std::collections::BTreeMap;

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};

use super::{Step, Walk};
use crate::diagnostic::Result;
use crate::number::{Fraction, fraction};
use crate::prob::chains::chain::{Chain, Ending};
use crate::prob::{Budget, Exact, Weight};

/// `pivot x = constant + Σ ways x(later)`, with states by their rank.
struct Equation {
    pivot: UBig,
    constant: IBig,
    later: BTreeMap<u32, UBig>,
}

/// The value of each state, as a numerator over `unit`.
struct Solution {
    values: Vec<IBig>,
    unit: UBig,
}

fn words(n: &IBig) -> usize {
    n.as_sign_words().1.len()
}

impl Walk {
    /// The mean, and if `spread` the variance.
    pub fn moments(&self, spread: bool, budget: &mut Budget) -> Result<[Fraction; 2]> {
        let first = self.solve(|step| &step.ways * IBig::from(step.add), budget)?;
        budget.spend(Exact::factor_cost(first.unit.as_words().len()))?;
        let (sum, unit) = (&first.values[0], IBig::from(first.unit));
        let mean = Fraction::new(sum.clone(), unit.clone());
        if !spread {
            return Ok([mean, fraction::whole(0)]);
        }
        let cross = |step: &Step| &unit * step.add + &first.values[step.to as usize] * 2;
        let second = self.solve(|step| cross(step) * (&step.ways * IBig::from(step.add)), budget)?;
        budget.spend(2 * Exact::factor_cost(2 * words(&unit) + second.unit.as_words().len()))?;
        let variance = &second.values[0] * &unit - sum * sum * &second.unit;
        Ok([mean, Fraction::new(variance, &unit * &unit * second.unit)])
    }

    /// Each end with its weight, and their total.
    pub fn ends(&self, budget: &mut Budget) -> Result<(Vec<(u32, Exact)>, Exact)> {
        let mut chain = Chain::default();
        for (state, row) in (0..).zip(&self.rows).filter(|(_, row)| !row.is_empty()) {
            let (targets, weights): (Vec<_>, Vec<_>) =
                row.iter().map(|step| (step.to, Exact::of_big(&step.ways))).unzip();
            chain.set_row(state, &targets, &weights, None)?;
        }
        match chain.solve(budget)? {
            Ending::Reached { ends, total } => Ok((ends, total)),
            Ending::Trapped => unreachable!("an end can be reached from every state"),
        }
    }

    /// The walk of those throws that stop at this end: each step is weighted by the chance of then doing so.
    pub fn given_end(&self, end: u32, budget: &mut Budget) -> Result<Self> {
        let into_end = |step: &Step| if step.to == end { step.ways.clone().into() } else { IBig::ZERO };
        let Solution { mut values, unit } = self.solve(into_end, budget)?;
        budget.spend(self.rows.len() as u64 * Exact::factor_cost(unit.as_words().len()))?;
        values[end as usize] = unit.into();
        let steps = |&state: &u32| {
            let weigh =
                |step: &Step| Step { ways: &step.ways * values[step.to as usize].clone().into_parts().1, ..*step };
            let mut row: Vec<_> = self.steps(state).iter().map(weigh).filter(|step| !step.ways.is_zero()).collect();
            let common = row.iter().fold(UBig::ZERO, |common, step| common.gcd(&step.ways));
            row.iter_mut().for_each(|step| step.ways /= &common);
            row
        };
        Ok(Self::explore(0, budget, steps)?.0)
    }

    /// `constant` gives each step's part of c.
    fn solve(&self, constant: impl Fn(&Step) -> IBig, budget: &mut Budget) -> Result<Solution> {
        let states: Vec<u32> = self.order.iter().copied().filter(|&state| !self.is_end(state)).collect();
        let mut rank = vec![None; self.rows.len()];
        (0..).zip(&states).for_each(|(place, &state)| rank[state as usize] = Some(place));
        let mut equations: Vec<Equation> = Vec::with_capacity(states.len());
        for &state in &states {
            let mut own = Equation { pivot: UBig::ZERO, constant: IBig::ZERO, later: BTreeMap::new() };
            for step in self.steps(state) {
                own.pivot += &step.ways;
                own.constant += constant(step);
                rank[step.to as usize].inspect(|to| *own.later.entry(*to).or_default() += &step.ways);
                budget.spend(100 + 3 * Exact::cost(words(&own.constant), step.ways.as_words().len()))?;
            }
            own.eliminate(&equations, budget)?;
            equations.push(own);
        }

        // A value is brought up to date with the denominator only when it is read.
        let (mut unit, mut factors) = (UBig::ONE, Vec::<UBig>::new());
        let mut known = vec![(IBig::ZERO, 0); states.len()];
        for (place, Equation { pivot, constant, later }) in equations.into_iter().enumerate().rev() {
            let (long, short) = (unit.as_words().len() + words(&constant), pivot.as_words().len());
            let mut sum = constant * &unit;
            for (to, ways) in later {
                let (value, version) = &mut known[to as usize];
                budget.spend((factors.len() - *version + 1) as u64 * (30 + Exact::cost(long, short)))?;
                factors[*version..].iter().for_each(|factor| *value *= factor);
                *version = factors.len();
                sum += &*value * ways;
            }
            budget.spend(Exact::factor_cost(short) + 4 * Exact::cost(long, short) + Exact::cost(long / 2, long / 2))?;
            let common = (&sum).gcd(&pivot);
            if common != pivot {
                factors.push(pivot / &common);
                unit *= &factors[factors.len() - 1];
            }
            known[place] = (sum / common, factors.len());
        }
        let mut since = vec![UBig::ONE; factors.len() + 1];
        budget.spend(states.len() as u64 * Exact::cost(unit.as_words().len(), unit.as_words().len() / 3 + 1))?;
        (0..factors.len()).rev().for_each(|i| since[i] = &since[i + 1] * &factors[i]);
        let mut values = vec![IBig::ZERO; self.rows.len()];
        states
            .iter()
            .zip(known)
            .for_each(|(&state, (value, version))| values[state as usize] = value * &since[version]);
        Ok(Solution { values, unit })
    }
}

impl Equation {
    /// Leaves only states that come after this one, which comes after all the `earlier` ones.
    fn eliminate(&mut self, earlier: &[Self], budget: &mut Budget) -> Result<()> {
        while let Some(entry) = self.later.first_entry().filter(|entry| *entry.key() as usize <= earlier.len()) {
            let (state, ways) = entry.remove_entry();
            let Some(other) = earlier.get(state as usize) else {
                self.pivot -= ways;
                break;
            };
            let size = self.pivot.as_words().len() + other.pivot.as_words().len();
            let terms = (self.later.len() + other.later.len() + 2) as u64;
            budget.spend(terms * (60 + Exact::factor_cost(size) / 4) + 4 * Exact::cost(words(&self.constant), size))?;
            self.pivot *= &other.pivot;
            self.constant = &self.constant * &other.pivot + &other.constant * &ways;
            self.later.values_mut().for_each(|own| *own *= &other.pivot);
            other.later.iter().for_each(|(to, more)| *self.later.entry(*to).or_default() += more * &ways);
            let common = self.later.values().fold(self.pivot.clone(), |common, ways| common.gcd(ways));
            let common = (&self.constant).gcd(&common);
            if !common.is_one() {
                self.constant /= &common;
                self.later.values_mut().chain([&mut self.pivot]).for_each(|ways| *ways /= &common);
            }
        }
        Ok(())
    }
}
