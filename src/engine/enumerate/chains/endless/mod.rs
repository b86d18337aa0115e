//! Fractions for endless rolls, whose outcomes cannot be listed.
//!
//! Such a roll becomes a [`Walk`] (`walks`, `pools`), or a few cases that each hold one (`cases`). What is then asked
//! of it is finite: a roll with few outcomes, such as `d6! > 9` (`listing`), or a mean and a variance (`moments`).
//!
//! Invariant: every step here is exact or gives up, and giving up is the same fault as not having tried, so floats then
//! answer and report any mistake. Cost: at most one allowance for each enumeration.

mod cases;
mod listing;
mod moments;
mod pools;
mod running_total;
mod symbolic;
mod walks;

use std::sync::Arc;

use dashu_int::UBig;

use super::recursion::{endless, is_endless};
use crate::diagnostic::{Cause, Result};
use crate::engine::chances::Measure;
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Key, Kind, Op, Pool, Thoroughness, Value};
use crate::number::Fraction;
use crate::prob::chains::walk::Walk;
use crate::prob::{Lookup, OrderedSet};
use crate::settings::MethodChoice;

/// What `auto` spends before it turns to floats, and what it spends when they leave something undecided.
const USUAL_WORK: u64 = 40_000_000;
const UTMOST_WORK: u64 = 1_500_000_000;

/// What one enumeration has found out about its endless rolls.
#[derive(Default)]
pub(in crate::engine::enumerate) struct Endless {
    /// Rolls that cannot be listed, or are being tried.
    unlisted: OrderedSet<Key>,
    /// None for a roll that has no walk, or whose walk is being built.
    walks: Lookup<Key, Option<Arc<Walk>>>,
    cases: Lookup<Key, Arc<[cases::Case]>>,
    moments: Lookup<(Key, bool), Option<[Fraction; 2]>>,
    /// Of the views with which these were found.
    version: u64,
    spent: u64,
    busy: bool,
}

impl Endless {
    #[inline]
    pub fn rules_out(&self, roll: &Key, version: u64) -> bool {
        !self.unlisted.is_empty() && self.version == version && self.unlisted.contains(roll)
    }
}

/// Whether an endless part always makes it endless too.
fn stays_endless(roll: &Value) -> bool {
    matches!(
        roll.kind(),
        Some(
            Kind::Map { op: Op::Add | Op::Subtract, .. }
                | Kind::Pool(Pool::Dice { .. } | Pool::Exploding { .. } | Pool::Join(_))
                | Kind::Total(_)
                | Kind::Throw(_)
        )
    )
}

/// None where fractions have given up, as opposed to a fault that must stop them.
fn possible<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(fault) if is_endless(&fault) => Ok(None),
        other => other.map(Some),
    }
}

fn share(ways: UBig, total: &UBig) -> Fraction {
    Fraction::new_raw(ways.into(), total.clone().into())
}

fn whole(value: &Value) -> Result<i64> {
    value.to_i64().ok_or_else(endless)
}

impl<W: Measure> Enumerator<'_, W> {
    /// The outcomes of a roll that has an endless part, if they are few.
    pub(in crate::engine::enumerate) fn list_despite_endless_part(&mut self, roll: &Value) -> Result<Shared<W>> {
        self.exactly(|this| {
            let (before, _) = this.endless.unlisted.insert_full(Key::of(roll));
            if stays_endless(roll) {
                return Err(endless());
            }
            let listed = this.listed(roll)?;
            // Whatever failed meanwhile may have failed only for want of this.
            this.endless.unlisted.truncate(before);
            Ok(Arc::new(listed))
        })
    }

    /// Runs `work` within the allowance. Any fault that floats could get round, or would report, becomes [`endless`].
    fn exactly<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Endless { version, spent, busy, .. } = self.endless;
        if version != self.cx.views_version {
            self.endless = Endless { version: self.cx.views_version, spent, busy, ..Endless::default() };
        }
        let result = if busy {
            self.cx.check_stack().and_then(|()| work(self))
        } else {
            let utmost = self.cx.thoroughness == Thoroughness::Utmost || self.cx.settings.method == MethodChoice::Exact;
            let allowance = self.cx.budget.scaled(if utmost { UTMOST_WORK } else { USUAL_WORK });
            let Some(left) = allowance.checked_sub(spent) else { return Err(endless()) };
            let (start, outer) = (self.cx.budget.spent(), self.cx.budget.begin(left, u64::MAX));
            self.endless.busy = true;
            let result = work(self);
            self.endless.busy = false;
            self.cx.budget.end(outer);
            self.endless.spent += self.cx.budget.spent() - start;
            result
        };
        result.map_err(|fault| match fault.cause {
            Cause::Interrupted | Cause::OutOfWork | Cause::Unread => fault,
            _ => endless(),
        })
    }

    /// Each outcome of a finite roll with its ways, and their total.
    fn counted(&mut self, roll: &Value) -> Result<(Vec<(Value, UBig)>, UBig)> {
        let dist = self.dist(roll)?;
        self.count_ways(&dist)
    }

    fn count_ways(&mut self, dist: &crate::engine::chances::Outcomes<W>) -> Result<(Vec<(Value, UBig)>, UBig)> {
        self.cx.budget.spend((40 + dist.total.words() as u64) * dist.len() as u64)?;
        let pairs = dist.iter().map(|(outcome, weight)| Some((outcome.clone(), weight.ways()?)));
        let counted = pairs.collect::<Option<_>>().zip(dist.total.ways());
        counted.filter(|_| dist.uncertainty.noise == 0.0).ok_or_else(endless)
    }
}
