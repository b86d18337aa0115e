//! Tries many candidates on every thread, once a few have shown that the budget can pay for them all.

use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::map_in_parallel;
use crate::model::Context;
use crate::number::format::thousands;
use crate::sorting::Sorting;

const PROBES: u64 = 8;
/// Probing stops once it has cost this much, so that a refusal is quick.
const PROBING: u64 = 300_000_000;
/// Neighbouring candidates share much of their work, so a thread takes a run of them.
const RUNS: u64 = 256;
const THIN_EVERY: usize = 500;

pub(super) struct Search<'a> {
    pub tool: &'a str,
    pub count: u64,
    /// What is counted: `combinations`.
    pub things: &'a str,
    /// How to have fewer.
    pub narrow: &'a str,
}

impl Search<'_> {
    /// Every result, in order.
    pub fn all<T: Send>(
        &self,
        cx: &mut Context,
        job: impl Fn(u64, &mut Context) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut found = self.thinned(cx, |index, cx| Ok((index, job(index, cx)?)), |_| {})?;
        found.order_by_key(|(index, _)| *index);
        Ok(found.into_iter().map(|(_, result)| result).collect())
    }

    /// The results that `thin` leaves, in no order.
    pub fn thinned<T: Send>(
        &self,
        cx: &mut Context,
        job: impl Fn(u64, &mut Context) -> Result<T> + Sync,
        thin: impl Fn(&mut Vec<T>) + Sync,
    ) -> Result<Vec<T>> {
        let (mut found, mut probed, mut costs) = (Vec::new(), Vec::new(), Vec::new());
        while costs.len() < PROBES as usize && (costs.len() < 2 || costs.iter().sum::<u64>() < PROBING) {
            // Steps of the golden ratio fall evenly, and in step with no list of a product.
            let index = ((costs.len() as f64 * 0.618_033_988_749_895).fract() * self.count as f64) as u64;
            if self.count <= PROBES / 2 || probed.contains(&index) {
                break;
            }
            let start = cx.budget.spent();
            found.push(job(index, cx)?);
            probed.push(index);
            costs.push(cx.budget.spent() - start);
        }
        let cost = usual(&mut costs);
        if cost.saturating_mul(self.count) > cx.budget.whole() {
            return Err(self.refusal(cost, cx));
        }
        let length = self.count.div_ceil(RUNS).max(1);
        let runs = map_in_parallel(self.count.div_ceil(length) as usize, cx, |run, cx| {
            let (start, mut found) = (run as u64 * length, Vec::new());
            for index in (start..self.count.min(start + length)).filter(|index| !probed.contains(index)) {
                found.push(job(index, cx)?);
                if found.len() % THIN_EVERY == 0 {
                    thin(&mut found);
                }
            }
            thin(&mut found);
            Ok(found)
        });
        found.extend(runs.map_err(|fault| self.ran_out(fault))?.into_iter().flatten());
        thin(&mut found);
        Ok(found)
    }

    /// Refuses at once, for a cost of each that is known beforehand.
    pub fn plan(&self, cost: u64, cx: &Context) -> Result<()> {
        if cost.saturating_mul(self.count) > cx.budget.whole() { Err(self.refusal(cost, cx)) } else { Ok(()) }
    }

    fn refusal(&self, cost: u64, cx: &Context) -> Fault {
        let Self { tool, count, things, narrow } = *self;
        let (whole, how_many) = (cx.budget.whole(), if count == u64::MAX { "over " } else { "" });
        let message = format!(
            "`{tool}` would try {how_many}{} {things} at about {} steps of work each, and the limit allows about {}",
            thousands(count),
            thousands(two_digits(cost)),
            thousands(two_digits(whole / cost.max(1))),
        );
        let effort = (1.5 * cx.settings.effort * cost as f64 * count as f64 / whole as f64).ceil();
        let more =
            if effort <= 1000.0 { format!(", or raise the work budget: --effort {effort}") } else { String::new() };
        Fault::because(Cause::TooMuchWork, message).help(format!("{narrow}{more}"))
    }

    fn ran_out(&self, fault: Fault) -> Fault {
        let Self { tool, count, things, narrow } = *self;
        if fault.cause != Cause::OutOfWork {
            return fault;
        }
        Fault::because(fault.cause, format!("`{tool}` ran out of work among its {} {things}", thousands(count)))
            .help(format!("{narrow}, or raise the work budget: --effort 10"))
    }
}

/// The mean cost, without the first, which also fills the caches, and without one outlier among several.
fn usual(costs: &mut [u64]) -> u64 {
    let Some((_, later)) = costs.split_first_mut() else { return 0 };
    later.order();
    let counted = &later[..later.len() - usize::from(later.len() > 3)];
    counted.iter().sum::<u64>() / counted.len().max(1) as u64
}

/// Rounded down.
fn two_digits(count: u64) -> u64 {
    if count < 100 { count } else { two_digits(count / 10) * 10 }
}
