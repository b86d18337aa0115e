//! The work budget, which every loop that can grow polls. It counts work and not time, so results never vary.
//!
//! One unit is about a nanosecond on a current desktop processor.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Weight;
use crate::diagnostic::{Cause, Fault, Result};
use crate::host::{Host, Progress, Shelf, Threads};
use crate::settings::Settings;

/// For a whole script, draft or REPL entry.
const WHOLE: u64 = 7_000_000_000;
const POLL_EVERY: u64 = 500_000;

struct Shared {
    spent: AtomicU64,
    limit: u64,
    effort: f64,
    host: Option<Host>,
}

pub(crate) struct Budget {
    spent: u64,
    next_poll: u64,
    /// How much of `spent` the other threads know of.
    reported: u64,
    allowance: Allowance,
    done: Option<f64>,
    shared: Arc<Shared>,
}

/// Where the current attempt must give up.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    until: u64,
    /// What is left for arithmetic on fractions, which floats would save.
    fractions: u64,
}

impl Budget {
    pub fn new(settings: &Settings, host: Option<Host>) -> Self {
        let effort = settings.effort;
        // Whoever asks for more throws than usual has asked for the work too.
        let throws = settings.samples.map_or(1.0, |samples| (samples as f64 / 250_000.0).max(1.0));
        let limit = (WHOLE as f64 * effort * throws) as u64;
        let shared = Arc::new(Shared { spent: AtomicU64::new(0), limit, effort, host });
        let allowance = Allowance { until: u64::MAX, fractions: u64::MAX };
        Self { spent: 0, next_poll: POLL_EVERY, reported: 0, allowance, done: None, shared }
    }

    /// For another thread. It draws on the same whole budget.
    pub fn fork(&self) -> Self {
        Self { reported: self.spent, shared: self.shared.clone(), ..*self }
    }

    /// Takes over the work of a fork made since the last spending here.
    pub fn absorb(&mut self, fork: &mut Self) -> Result<()> {
        fork.report();
        self.reported += fork.spent - self.spent;
        self.spend(fork.spent - self.spent)
    }

    /// Those on which forks of this budget may be spent.
    pub fn threads(&self) -> Option<Arc<dyn Threads>> {
        self.shared.host.as_ref()?.threads.clone()
    }

    /// The host's files.
    pub fn shelf(&self) -> Arc<Shelf> {
        self.shared.host.as_ref().map(|host| host.shelf.clone()).unwrap_or_default()
    }

    /// Work done here so far, which does not depend on other threads.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// All the work that is allowed.
    pub fn whole(&self) -> u64 {
        self.shared.limit
    }

    /// `units` at the user's effort.
    pub fn scaled(&self, units: u64) -> u64 {
        (units as f64 * self.shared.effort) as u64
    }

    /// Starts an attempt with an allowance of its own. Hand the result to [`Self::end`].
    pub fn begin(&mut self, work: u64, fractions: u64) -> Allowance {
        let outer = self.allowance;
        self.allowance = Allowance { until: outer.until.min(self.spent.saturating_add(work)), fractions };
        self.next_poll = self.next_poll.min(self.allowance.until);
        outer
    }

    pub fn end(&mut self, outer: Allowance) {
        self.allowance = outer;
    }

    pub fn set_done(&mut self, done: impl Into<Option<f64>>) {
        self.done = done.into();
    }

    #[inline]
    pub fn spend(&mut self, units: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(units);
        if self.spent >= self.next_poll { self.poll() } else { Ok(()) }
    }

    /// Pays for `count` multiplications of weights of these sizes in words.
    #[inline]
    pub fn multiply<W: Weight>(&mut self, count: usize, a: usize, b: usize) -> Result<()> {
        self.spend_on::<W>((count as u64).saturating_mul(W::cost(a, b)))
    }

    /// Pays for arithmetic on weights.
    #[inline]
    pub fn spend_on<W: Weight>(&mut self, units: u64) -> Result<()> {
        if W::EXACT {
            self.allowance.fractions = self.allowance.fractions.checked_sub(units).ok_or_else(long_fractions)?;
        }
        self.spend(units)
    }

    /// Refuses at once a job of arithmetic that could not be paid for. It spends nothing.
    pub fn plan<W: Weight>(&self, units: f64) -> Result<()> {
        let units = units as u64;
        if W::EXACT && units > self.allowance.fractions.min(self.shared.limit) {
            return Err(long_fractions());
        }
        self.plan_work(units)
    }

    /// As [`Self::plan`] for fractions, where an attempt that floats could replace counts the job `reluctance` times over.
    pub fn plan_within_fractions(&self, units: f64, reluctance: f64) -> Result<()> {
        let optional = self.allowance.fractions < self.shared.limit / 8;
        self.plan::<super::Exact>(if optional { units * reluctance } else { units })
    }

    /// As [`Self::plan`], for work that floats would not save.
    pub fn plan_work(&self, units: u64) -> Result<()> {
        if units > self.allowance.until.saturating_sub(self.spent).min(self.shared.limit) {
            return Err(too_much(Cause::TooMuchWork));
        }
        Ok(())
    }

    /// Polls now, for a job that may be too short to reach its first poll.
    pub fn check_in(&mut self) -> Result<()> {
        self.poll()
    }

    #[cold]
    fn poll(&mut self) -> Result<()> {
        let all = self.report();
        self.next_poll = self.spent.saturating_add(POLL_EVERY).min(self.allowance.until);
        let progress = Progress { done: self.done, budget_used: (all as f64 / self.shared.limit as f64).min(1.0) };
        self.shared.host.iter().try_for_each(|host| host.poll(progress))?;
        if all > self.shared.limit {
            return Err(too_much(Cause::OutOfWork));
        }
        if self.spent >= self.allowance.until { Err(too_much(Cause::TooMuchWork)) } else { Ok(()) }
    }

    fn report(&mut self) -> u64 {
        // Capped, so that the shared count cannot wrap round.
        let new = (self.spent - self.reported).min(1 << 48);
        self.reported = self.spent;
        self.shared.spent.fetch_add(new, Ordering::Relaxed).saturating_add(new)
    }
}

impl Drop for Budget {
    fn drop(&mut self) {
        self.report();
    }
}

fn too_much(cause: Cause) -> Fault {
    Fault::because(cause, "this needs more work than the limit allows")
        .help("ask a smaller question, or raise the work budget: --effort 10")
}

#[cold]
fn long_fractions() -> Fault {
    Fault::because(Cause::NotExact, "the exact fractions need more work than the limit allows")
        .help("let floats answer it (--method auto), or raise the work budget: --effort 10")
}
