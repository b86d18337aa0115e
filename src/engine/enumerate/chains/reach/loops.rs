//! Bounds a rule that loops or branches, by what one step can add and by how many steps there can be.
//!
//! Give each state s a number u(s), and let Y be 1 + (the u of all the states that a step leads to) - u(s). If the mean
//! of exp(θY) is at most 1 from every state, then the number of steps N has P(N > u(start) + x) ≤ exp(-θx), and so
//! ‖N‖ₖ ≤ u(start) + k/θ. A generous multiple of the mean number of steps serves as u.
//!
//! Invariant: the condition on θ is checked, so a poor u only loosens the bound. Cost: the steps × the sweeps to find u.

use smallvec::SmallVec;

use super::{Reach, is_whole};
use crate::diagnostic::Result;
use crate::engine::size::{Size, Sort};
use crate::model::{Kind, Op, Pool, Value};
use crate::number::fraction;
use crate::prob::{Budget, Components, OrderedSet, Weight, limits};

/// One way on from a state: its chance, and each state that then follows, with how many copies of it.
struct Branch {
    chance: f64,
    /// Whether it adds anything of its own.
    adds: bool,
    onward: SmallVec<[(u32, u32); 1]>,
}

/// The number of steps from state 0. A state with no branches takes none.
fn steps(rows: &[Vec<Branch>], budget: &mut Budget) -> Result<Size> {
    let edges: Vec<Vec<u32>> =
        rows.iter().map(|row| row.iter().flat_map(|branch| &branch.onward).map(|(to, _)| *to).collect()).collect();
    let order = Components::of(rows.len(), |state, i| edges[state].get(i).copied()).order;
    let cost = 100 + 8 * rows.iter().map(Vec::len).sum::<usize>() as u64;
    let ahead = |branch: &Branch, mean: &[f64]| {
        branch.onward.iter().map(|&(to, copies)| f64::from(copies) * mean[to as usize]).sum::<f64>()
    };
    let (mut mean, mut rise) = (vec![0.0; rows.len()], f64::INFINITY);
    while rise > 0.05 {
        budget.spend(cost)?;
        rise = 0.0;
        for state in order.iter().rev().map(|&state| state as usize) {
            let new: f64 = rows[state].iter().map(|branch| branch.chance * (1.0 + ahead(branch, &mean))).sum();
            rise = rise.max(new - std::mem::replace(&mut mean[state], new));
        }
        if mean[0] > 1e9 {
            return Ok(Size::up_to(f64::INFINITY));
        }
    }
    let rates = (0..40).map(|halvings| libm::ldexp(1.0, -halvings));
    for rate in rates {
        budget.spend(3 * cost)?;
        let shrinks = |(row, own): (&Vec<Branch>, &f64)| {
            let change =
                |branch: &Branch| branch.chance * libm::expm1(rate * (1.0 + 2.0 * (ahead(branch, &mean) - own)));
            row.is_empty() || row.iter().map(change).sum::<f64>() <= -1e-3 * rate
        };
        if rows.iter().zip(&mean).all(shrinks) {
            return Ok(Size::dying_away(2.0 * mean[0] + 1.0 / rate));
        }
    }
    Ok(Size::up_to(f64::INFINITY))
}

/// For a rule that multiplies its own result, and so has only its lower moments. Norms that one more step cannot raise
/// bound it, by Minkowski's inequality within each branch.
fn by_one_norm(rows: &[Vec<Branch>], each_step: Size, budget: &mut Budget) -> Result<Size> {
    const MOST_SWEEPS: usize = 5000;
    let cost = 100 + 60 * rows.iter().map(Vec::len).sum::<usize>() as u64;
    for k in [8.0, 4.0, 3.0, 2.5, 2.0, 1.5, 1.25, 1.1, 1.05, 1.02] {
        let (own, mut norms) = (each_step.norm(k), vec![0.0; rows.len()]);
        let after_a_step = |row: &[Branch], norms: &[f64]| {
            let part = |branch: &Branch| {
                let onward = branch.onward.iter().map(|&(to, copies)| f64::from(copies) * norms[to as usize]);
                branch.chance * libm::pow(onward.sum::<f64>() + if branch.adds { own } else { 0.0 }, k)
            };
            libm::pow(row.iter().map(part).sum(), 1.0 / k)
        };
        for _ in 0..MOST_SWEEPS {
            budget.spend(2 * cost)?;
            (0..rows.len()).rev().for_each(|state| norms[state] = 1.001 * after_a_step(&rows[state], &norms));
            if norms.iter().any(|norm| !norm.is_finite()) {
                break;
            } else if rows.iter().zip(&norms).all(|(row, norm)| 1.000_001 * after_a_step(row, &norms) <= *norm) {
                return Ok(Size::with_norm(k, norms[0]));
            }
        }
    }
    Ok(Size::UNPROVED)
}

/// The rules that one result goes on with, and what it holds beside them. Its size is at most that of their sum.
#[derive(Default)]
struct Parts<'v> {
    rules: SmallVec<[(&'v Value, u32); 1]>,
    others: SmallVec<[(&'v Value, u32); 1]>,
    /// Whether some copies are one throw, multiplied.
    multiplies: bool,
}

fn parts(result: &Value) -> Parts<'_> {
    const MOST_COPIES: u32 = 10_000;
    let (mut open, mut parts) = (SmallVec::<[_; 4]>::from_elem((result, 1u32), 1), Parts::default());
    while let Some((part, copies)) = open.pop() {
        match part.kind().filter(|_| part.meta().contents.steps && part.meta().size < 1000 || part.as_bind().is_some())
        {
            Some(Kind::Bind { .. }) => parts.rules.push((part, copies)),
            Some(Kind::Total(inner) | Kind::Throw(inner)) => open.push((inner, copies)),
            Some(Kind::Map { op: Op::Add | Op::Subtract | Op::Max | Op::Min, args }) => {
                open.extend(args.iter().map(|arg| (arg, copies)));
            }
            Some(Kind::Pool(Pool::Dice { die, count: Value::Int(count) }))
                if let Some(copies) =
                    u32::try_from(*count * i64::from(copies)).ok().filter(|all| *all <= MOST_COPIES) =>
            {
                open.push((die, copies));
            }
            Some(Kind::Map { op: Op::Multiply, args })
                if let [Value::Int(by), other] | [other, Value::Int(by)] = &args[..]
                    && let Ok(copies @ ..=MOST_COPIES) =
                        u32::try_from(by.unsigned_abs().saturating_mul(copies.into())) =>
            {
                parts.multiplies = true;
                open.push((other, copies));
            }
            _ => parts.others.push((part, copies)),
        }
    }
    parts
}

impl Reach<'_, '_> {
    /// For a roll of whole numbers that is small enough to list, or that adds to a total as it goes.
    pub(super) fn as_walk(&mut self, roll: &Value) -> Result<Option<Size>> {
        self.tried(super::LISTING, |this| {
            let walk = this.engine.walk_of(roll)?;
            let (low, high) = walk.range();
            let (low, high) = (low.map_or(f64::NEG_INFINITY, |n| n as f64), high.map_or(f64::INFINITY, |n| n as f64));
            // A walk counts a truth as a number.
            let sort = if low >= 2.0 || high < 0.0 { Sort::Whole } else { Sort::Anything };
            if low.is_finite() && high.is_finite() {
                return Ok(Size::between(sort, low, high));
            }
            let (mut rows, mut largest) = (Vec::new(), 0);
            for row in walk.rows() {
                let total = row.iter().map(|step| &step.ways).sum();
                this.engine.cx.budget.spend(100 * row.len() as u64)?;
                largest = row.iter().map(|step| step.add.unsigned_abs()).fold(largest, u64::max);
                let branch = |step: &crate::prob::chains::walk::Step| Branch {
                    chance: fraction::ratio_to_f64(&step.ways, &total),
                    adds: true,
                    onward: [(step.to, 1)].into(),
                };
                rows.push(row.iter().map(branch).collect());
            }
            let size = steps(&rows, &mut this.engine.cx.budget)?.times(Size::up_to(largest as f64));
            Ok(size.of_sort(sort).within(low, high))
        })
    }

    /// Follows every state of a rule, and those of the rules that it adds up.
    pub(super) fn state_by_state(&mut self, rule: &Value) -> Result<Size> {
        self.depth += 1;
        let (mut states, mut rows) = (OrderedSet::from_iter([rule.clone()]), Vec::new());
        let (mut each_step, mut adds, mut held) = (None::<Size>, false, 0);
        let mut is_multiplied = false;
        while let Some(state) = states.get_index(rows.len()).cloned() {
            let onward = self.tried(u64::MAX, |this| this.engine.onward(&state))?.filter(is_whole);
            let Some(onward) = onward else {
                let size = self.size(&state)?;
                if !size.is_proved() {
                    return Ok(Size::UNPROVED);
                }
                each_step = Some(each_step.map_or(size, |all| all.or(size)));
                rows.push(vec![Branch { chance: 1.0, adds: true, onward: SmallVec::new() }]);
                continue;
            };
            held += onward.len();
            limits::states(states.len()).and(limits::steps(2 * held))?;
            self.engine.cx.budget.spend(100 * onward.len() as u64)?;
            let mut row = Vec::with_capacity(onward.len());
            for (result, weight) in onward.iter() {
                let Parts { rules, others, multiplies } = parts(result);
                is_multiplied |= multiplies && !rules.is_empty();
                adds |= !rules.is_empty() && (rules.len() + others.len() > 1 || rules[0].1 != 1);
                let own = if rules.is_empty() { Some(self.size(result)?) } else { self.sum_of(&others)? };
                if own.is_some_and(|size| !size.is_proved()) {
                    return Ok(Size::UNPROVED);
                }
                each_step = each_step.into_iter().chain(own).reduce(Size::or);
                let numbered = |(rule, copies): (&Value, u32)| (states.insert_full(rule.clone()).0 as u32, copies);
                row.push(Branch {
                    chance: weight.share(&onward.total),
                    adds: own.is_some(),
                    onward: rules.into_iter().map(numbered).collect(),
                });
            }
            rows.push(row);
        }
        let each_step = each_step.unwrap_or(Size::UNPROVED).of_sort(Sort::Anything);
        if is_multiplied {
            return by_one_norm(&rows, each_step, &mut self.engine.cx.budget);
        } else if !adds {
            return Ok(each_step);
        }
        Ok(steps(&rows, &mut self.engine.cx.budget)?.times(each_step.or(each_step.negated())))
    }

    fn sum_of(&mut self, parts: &[(&Value, u32)]) -> Result<Option<Size>> {
        let mut sum: Option<Size> = None;
        for (part, copies) in parts {
            let size = Size::up_to(f64::from(*copies)).times(self.size(part)?.abs());
            sum = Some(sum.map_or(size, |sum| sum.plus(size)));
        }
        Ok(sum)
    }
}
