//! Puts candidates in order of a score that may be inexact, and says where its error leaves the order open.

use std::ops::Range;

use super::words::listed;
use crate::model::Value;
use crate::number::{Method, Number, fraction};
use crate::sorting::Sorting;

/// How many of the nearest a search gives.
pub(super) const SHOWN: usize = 10;

pub(super) struct Scored<T> {
    /// Its place among the candidates as they were given.
    pub index: u64,
    /// The lowest comes first.
    pub score: Number,
    pub item: T,
    rough: f64,
}

impl<T> Scored<T> {
    pub fn new(index: u64, score: Number, item: T) -> Self {
        Self { index, rough: score.to_f64() + 0.0, score, item }
    }

    /// The least and the most that the score can be.
    fn ends(&self) -> (f64, f64) {
        self.score.estimate().map_or((self.rough, self.rough), |near| (near.sure.low, near.sure.high))
    }

    fn may_follow(&self, later: &Self) -> bool {
        (self.score.exact().is_none() || later.score.exact().is_none()) && later.ends().0 <= self.ends().1
    }
}

/// Keeps the best `most` in order, and then whichever of the others could be the best of them.
pub(super) fn thin<T>(rows: &mut Vec<Scored<T>>, most: usize) {
    rows.order_by(|a, b| {
        let closely = || fraction::compare(&a.score.best(), &b.score.best());
        a.rough.total_cmp(&b.rough).then_with(closely).then(a.index.cmp(&b.index))
    });
    if let Some(next) = (most..rows.len()).min_by(|&a, &b| rows[a].ends().0.total_cmp(&rows[b].ends().0)) {
        rows.swap(most, next);
        rows.truncate(most + 1);
    }
}

pub(super) struct Ranking<T> {
    pub rows: Vec<Scored<T>>,
    /// Runs of rows whose order is open. The last may end one past the rows, in a candidate that is left out.
    open: Vec<Range<usize>>,
}

impl<T> Ranking<T> {
    pub fn of(mut rows: Vec<Scored<T>>, most: usize) -> Self {
        thin(&mut rows, most);
        let mut open: Vec<Range<usize>> = Vec::new();
        for (first, row) in rows.iter().enumerate() {
            let Some(last) = (first + 1..rows.len()).rfind(|&later| row.may_follow(&rows[later])) else { continue };
            match open.last_mut() {
                Some(run) if first < run.end => run.end = run.end.max(last + 1),
                _ => open.push(first..last + 1),
            }
        }
        // Floats that cannot be told apart are nearly always equal, and rounding is no reason to reorder them.
        for run in &open {
            let run = &mut rows[run.clone()];
            if !run.iter().any(|row| matches!(row.score.method(), Method::Sample { .. })) {
                run.order_by_key(|row| row.index);
            }
        }
        rows.truncate(most);
        Self { rows, open }
    }

    /// The field that warns a script of a row whose place is open.
    pub fn undecided(&self, row: usize) -> (&'static str, Option<Value>) {
        ("undecided", self.open.iter().any(|run| run.contains(&row)).then_some(Value::Truth(true)))
    }

    /// A sentence for each run whose order is open.
    pub fn notes(&self, label: impl Fn(usize) -> String) -> Vec<String> {
        let name = |row: usize| if row < self.rows.len() { label(row) } else { "some that are left out".to_owned() };
        let note = |run: &Range<usize>| format!("the error cannot tell these apart: {}", listed(run.clone().map(name)));
        self.open.iter().map(note).collect()
    }
}
