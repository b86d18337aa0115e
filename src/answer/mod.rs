//! What a statement gives back: typed results that know nothing of how they will be shown.

mod changes;
mod datum;
mod design;
mod distribution;
mod look;
mod playtest;
mod strategy;

pub(crate) use changes::{Change, Difference, Move, Overlay};
pub use datum::Datum;
pub(crate) use design::{Arm, Companion, Design, Lever, Offer, Setting, Tornado};
pub use distribution::Distribution;
pub(crate) use distribution::{Scale, Summary};
pub(crate) use look::Look;
pub(crate) use playtest::{Beat, Playtest, Track, Worth};
pub(crate) use strategy::{Fact, Plan, Position, Strategy, Usage};

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Place};
use crate::number::Method;

/// Something that a running script has to say.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(
    target_pointer_width = "64",
    expect(clippy::large_enum_variant, reason = "callers match on the answer itself, so it cannot be boxed")
)]
pub enum Event {
    /// A statement's result.
    Answer(Answer),
    /// The script goes on, but may not mean what its author thinks.
    Warning(Diagnostic),
}

/// The result of one statement.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The expression, the claim of a check, or the whole of a `table` or `plot`.
    pub(crate) place: Place,
    /// Those of the loops round it, outermost first.
    pub(crate) variables: Vec<(String, Datum)>,
    pub(crate) method: Method,
    /// The largest error of any inexact number that it was made from, for results that have none of their own.
    pub(crate) error: Option<f64>,
    /// If it rests on play by `"search"`: the play-outs from each decision, or 0 where that saw the whole game.
    pub(crate) search: Option<u32>,
    pub(crate) body: Body,
    pub(crate) look: Arc<Look>,
}

impl Answer {
    /// Where the statement stands, and what it says.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The weakest method that any part of the answer rests on.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The result, if the statement was an expression.
    pub fn value(&self) -> Option<&Datum> {
        match &self.body {
            Body::Value(datum) | Body::Design(datum, _) => Some(datum),
            _ => None,
        }
    }

    /// The rolls of several answers in one plot, as `plot a, b` shows them. None unless each is a roll or such a plot.
    ///
    /// ```
    /// use oddsmith::render::{self, Format, Style};
    ///
    /// let both = oddsmith::Answer::side_by_side([&oddsmith::answer("2d6")?, &oddsmith::answer("d12")?]).unwrap();
    /// assert!(render::answer(&both, Format::Csv, &Style::default()).unwrap().starts_with("outcome,2d6,d12\n"));
    /// # Ok::<(), oddsmith::Diagnostic>(())
    /// ```
    pub fn side_by_side<'a>(answers: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let (mut rolls, mut place, mut method, mut error) = (Vec::new(), None, Method::Exact, None::<f64>);
        let mut search = None;
        for answer in answers {
            search = search.max(answer.search);
            match &answer.body {
                Body::Value(Datum::Distribution(roll)) | Body::Design(Datum::Distribution(roll), _) => {
                    rolls.push((answer.place.text().to_owned(), roll.clone()))
                }
                Body::Bars(more) => rolls.extend_from_slice(more),
                _ => return None,
            }
            place.get_or_insert(&answer.place);
            (method, error) = (method.weaker(answer.method), error.into_iter().chain(answer.error).reduce(f64::max));
        }
        Some(Self {
            place: place?.clone(),
            variables: Vec::new(),
            method,
            error,
            search,
            body: Body::Bars(rolls),
            look: Arc::default(),
        })
    }

    /// How it went, if the statement was a check.
    pub fn status(&self) -> Option<Status> {
        match &self.body {
            Body::Check(check) => Some(check.status),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    Value(Datum),
    Table(Table),
    /// `plot x, y`: each roll with what the author wrote for it.
    Bars(Vec<(String, Distribution)>),
    /// `plot n in xs: ...`: the rows lie along the axis, each column is a curve, and every cell is a number.
    /// The answer's look may make a heat map of it.
    Curves(Table),
    Check(Check),
    Explain(Vec<Remark>),
    Strategy(Strategy),
    Playtest(Box<Playtest>),
    Throw(Throw),
    /// What moved between two runs, largest first.
    Changes(Vec<Change>),
    /// A value that a design tool gave, and how it is shown.
    Design(Datum, Arc<Design>),
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub row_name: String,
    /// The second variable. Without one, the columns are a record's fields, or one column named for the expression.
    pub column_name: Option<String>,
    pub rows: Vec<Datum>,
    pub columns: Vec<Datum>,
    /// Row by row. A field that one row's record lacks is an empty text.
    pub cells: Vec<Vec<Datum>>,
}

/// How a check went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The claim is certainly true.
    Pass,
    /// The claim is false, or not always true.
    Fail,
    /// An inexact number's error leaves it open.
    Undecided,
}

impl Status {
    /// `pass`, `fail` or `undecided`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Undecided => "undecided",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub status: Status,
    pub label: Option<String>,
    /// Unless it passed: each side of the comparison at fault, as written and as worked out.
    pub sides: Vec<(String, Datum)>,
    /// Why it is undecided and what would settle it, or how often a claim about a roll holds.
    pub note: Option<String>,
}

/// One line of an explanation.
#[derive(Clone, Debug)]
pub(crate) struct Remark {
    /// How far to indent it.
    pub depth: usize,
    pub text: String,
}

/// One real throw of an expression's dice.
#[derive(Clone, Debug)]
pub(crate) struct Throw {
    /// In the order thrown.
    pub dice_groups: Vec<DiceGroup>,
    /// How many more groups were thrown than are listed.
    pub unlisted: u64,
    /// Of a game of `in_turn`: each beat, with the number of groups before it.
    pub story: Vec<(usize, Beat)>,
    pub result: Datum,
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct DiceGroup {
    /// Such as `4d6kh3`.
    pub notation: String,
    pub dice: Vec<ThrownDie>,
}

#[derive(Clone, Debug)]
pub(crate) struct ThrownDie {
    pub face: Datum,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Kept,
    /// It counts, and it brought another die.
    Exploded,
    Dropped,
    Rerolled,
    /// It is no die, but what a player picked.
    Chosen,
}
