//! Threads, started only when work turns out to be long.

use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::Result;
use crate::host::Threads;
use crate::model::{Context, STACK};

/// The threads that a piece of work may use, this one among them.
pub(crate) struct Workers {
    threads: Option<Arc<dyn Threads>>,
    pub count: usize,
}

impl Workers {
    pub const ONE: Self = Self { threads: None, count: 1 };

    pub fn of(cx: &Context) -> Self {
        let Some(threads) = cx.budget.threads().filter(|_| !cx.forked) else { return Self::ONE };
        let count = cx.settings.threads.filter(|&count| count > 0).unwrap_or_else(|| threads.cores()).clamp(1, 256);
        Self { threads: Some(threads), count }
    }

    /// The result of each job, in order. A thread that is free takes the next.
    pub fn map<J: Send, T: Send>(&self, jobs: impl Iterator<Item = J>, work: impl Fn(J) -> T + Sync) -> Vec<T> {
        let Some(threads) = self.threads.as_ref().filter(|_| self.count > 1) else { return jobs.map(work).collect() };
        let mut slots: Vec<_> = jobs.map(|job| (Some(job), None)).collect();
        let count = self.count.min(slots.len());
        let queue = Mutex::new(slots.iter_mut());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || std::iter::from_fn(next).for_each(|(job, result)| *result = job.take().map(&work));
        threads.run(count, STACK, &drain);
        // A host that ran nothing must not lose a job.
        drain();
        slots.into_iter().filter_map(|(_, result)| result).collect()
    }
}

/// Runs `count` independent jobs, and gives their results in order or the first fault.
///
/// They run here until they have proved costly. The rest then each start from the same state, whatever the number of threads.
pub(crate) fn map_in_parallel<T: Send>(
    count: usize,
    cx: &mut Context,
    job: impl Fn(usize, &mut Context) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    const WORTH_THREADS: u64 = 3_000_000;
    const BATCH: usize = 256;
    let start = cx.budget.spent();
    let mut results = Vec::with_capacity(count);
    while results.len() < count && (cx.budget.spent() - start < WORTH_THREADS || count - results.len() == 1) {
        results.push(job(results.len(), cx)?);
    }
    if results.len() == count {
        return Ok(results);
    }
    cx.engines.share();
    let workers = Workers::of(cx);
    while results.len() < count {
        let batch = results.len()..count.min(results.len() + BATCH);
        let parent = &*cx;
        let run = |i: usize| {
            let mut cx = parent.fork();
            cx.budget.set_done(i as f64 / count as f64);
            cx.budget.check_in()?;
            Ok((job(i, &mut cx)?, cx.accuracy, cx.memos().calls.own_numbers()))
        };
        for outcome in workers.map(batch, run) {
            let (result, accuracy, numbers) = outcome?;
            // What follows a table often asks for its figures again.
            numbers.into_iter().for_each(|(key, number, its)| cx.memos().calls.insert(key, number, its, 400));
            cx.accuracy.include(accuracy);
            results.push(result);
        }
    }
    Ok(results)
}
