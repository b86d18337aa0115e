//! What moves when a rule changes.
//!
//! ```
//! use oddsmith::{answer, diff, render};
//!
//! let (before, after) = (answer("P(d6 >= 4)")?, answer("P(d6 >= 3)")?);
//! let moved = diff::moved(&before, &after, 0.0).unwrap();
//! assert_eq!(render::brief(&moved, None).as_deref(), Some("+16.67%, from 50%"));
//! assert!(diff::moved(&before, &answer("1/2")?, 0.0).is_none());
//! # Ok::<(), oddsmith::Diagnostic>(())
//! ```

mod matching;
mod moves;
mod questions;
mod rewording;

pub use questions::Questions;

use std::cmp::Ordering;

use crate::answer::{Answer, Body, Change, Difference};
use crate::diagnostic::{Place, Source};
use crate::number::Method;
use crate::sorting::Sorting;
use matching::{Descent, Pair};
use questions::{Question, Sort};

/// Only what moved, as an answer to render, or None if nothing did. A figure that moved by less than `threshold`, or
/// by no more than its error allows, has not moved.
pub fn compare(old: &Questions, new: &Questions, threshold: f64) -> Option<Answer> {
    changes(&matching::pairs(&old.0, &new.0, Descent::Unknown), threshold)
}

/// As [`compare`], for two answers that the caller knows to be to one question.
pub fn moved(old: &Answer, new: &Answer, threshold: f64) -> Option<Answer> {
    let [old, new] = [old, new].map(|answer| Question::of("", answer.clone()));
    answer(vec![Found::of((Some(&old), Some(&new)), threshold)?])
}

/// What became of one question. See [`follow`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Followed {
    /// As it is written, on one line.
    pub question: String,
    /// How it was written, if that was otherwise.
    pub was: Option<String>,
    /// Where it stands, unless it is gone.
    pub place: Option<Place>,
    /// Whether it had no earlier self.
    pub is_new: bool,
    /// Whether it only asks if a figure in a draft is right.
    pub is_printed_figure: bool,
    /// What moved, as an answer to render.
    pub change: Option<Answer>,
    /// Whether that says more than its [`brief`](crate::render::brief) does.
    pub has_details: bool,
}

/// As [`compare`], question by question, for an editor in which `old` has been edited into `new`. So a question that
/// stands where another stood is taken for the same one, however it is worded. Those that did not move come last.
pub fn follow(old: &Questions, new: &Questions) -> Vec<Followed> {
    let pairs = matching::pairs(&old.0, &new.0, Descent::Edited);
    let mut all: Vec<_> = pairs.into_iter().map(|pair| (pair, Found::of(pair, 0.0))).collect();
    all.order_by(|(_, a), (_, b)| match (a, b) {
        (Some(a), Some(b)) => a.order(b),
        _ => a.is_none().cmp(&b.is_none()),
    });
    let followed = |((old, new), found): (Pair, Option<Found>)| {
        let question = new.or(old)?;
        let is_detailed = |found: &Found| matches!(&found.change.what, Difference::Figures(moves, rolls) if moves.len() > 1 || !rolls.is_empty());
        Some(Followed {
            question: question.title.clone(),
            was: earlier_wording((old, new)).map(str::to_owned),
            place: new.map(|new| new.place.clone()),
            is_new: old.is_none(),
            is_printed_figure: question.sort() == Sort::PrintedFigure,
            has_details: found.as_ref().is_some_and(is_detailed),
            change: answer(found.into_iter().collect()),
        })
    };
    all.into_iter().filter_map(followed).collect()
}

fn earlier_wording<'a>((old, new): Pair<'a>) -> Option<&'a str> {
    let (old, new) = old.zip(new)?;
    (old.identity != new.identity && old.title != new.title).then_some(&old.title)
}

struct Found {
    change: Change,
    method: Method,
    is_printed_figure: bool,
}

impl Found {
    fn of((old, new): Pair, threshold: f64) -> Option<Self> {
        let (question, what) = match (old, new) {
            (Some(old), Some(new)) => (new, moves::between(&old.outcome, &new.outcome, threshold)?),
            (None, Some(new)) => (new, Difference::Added(new.outcome.brief())),
            (Some(old), None) => (old, Difference::Removed(old.outcome.brief())),
            (None, None) => return None,
        };
        Some(Self {
            change: Change { question: question.title.clone(), place: question.place.clone(), what },
            method: old.iter().chain(&new).fold(Method::Exact, |method, one| method.weaker(one.outcome.method())),
            is_printed_figure: question.sort() == Sort::PrintedFigure,
        })
    }

    /// The checks of a design, then the figures, largest first, and only then the printed ones that went stale.
    fn order(&self, other: &Self) -> Ordering {
        let key = |one: &Self| match &one.change.what {
            Difference::Figures(moves, _) => (1, moves[0].size()),
            Difference::Verdict(..) => (2 * u8::from(one.is_printed_figure), 0.0),
            Difference::Added(_) => (3, 0.0),
            Difference::Removed(_) => (4, 0.0),
        };
        let (own, other) = (key(self), key(other));
        own.0.cmp(&other.0).then(other.1.total_cmp(&own.1))
    }
}

fn changes(pairs: &[Pair], threshold: f64) -> Option<Answer> {
    let labelled = |&pair: &Pair| {
        let mut found = Found::of(pair, threshold)?;
        // A table or a check that is known by its likeness is plainly the same one.
        let is_guess =
            pair.0.zip(pair.1).is_some_and(|(old, new)| old.likeness.is_none() || old.likeness != new.likeness);
        if let Some(was) = earlier_wording(pair).filter(|_| is_guess) {
            found.change.question += &format!(", which was {was}");
        }
        Some(found)
    };
    let mut found: Vec<_> = pairs.iter().filter_map(labelled).collect();
    found.order_by(Found::order);
    answer(found)
}

fn answer(found: Vec<Found>) -> Option<Answer> {
    let method = found.iter().map(|one| one.method).reduce(Method::weaker)?;
    Some(Answer {
        place: Place { source: Source::new("diff", ""), range: 0..0 },
        variables: Vec::new(),
        method,
        error: None,
        search: None,
        look: Default::default(),
        body: Body::Changes(found.into_iter().map(|one| one.change).collect()),
    })
}
