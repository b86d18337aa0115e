//! What a game shows when it is played: the report on many games, and the story of one.

use super::{Datum, Distribution};
use crate::number::Number;

/// `explain play(...)`. Pairs are for `ours` and `theirs`.
#[derive(Clone, Debug)]
pub(crate) struct Playtest {
    /// As they would be written.
    pub tactics: [String; 2],
    pub aims_low: bool,
    /// What `by` makes of the outcome, or else the outcome.
    pub result: Distribution,
    /// The mean of that, if it is a score.
    pub score: Option<Number>,
    /// What the outermost `in_turn` calls an item, and how many of its steps are taken.
    pub length: Option<(String, Distribution)>,
    /// In a game, on average.
    pub decisions: [f64; 2],
    pub options: Vec<Worth>,
}

/// What one named option is worth to one side.
#[derive(Clone, Debug)]
pub(crate) struct Worth {
    pub enemy: bool,
    /// None for the side's tactic as a whole, against picking at random.
    pub option: Option<String>,
    /// Times in a game, on average. They have no bound of their own.
    pub offered: f64,
    pub taken: f64,
    /// The mean score if the side never takes it, unless that could not be worked out.
    pub without: Option<Number>,
    /// How much worse that is for the side.
    pub loss: Option<Number>,
}

/// A line in the story of one game.
#[derive(Clone, Debug)]
pub(crate) enum Beat {
    /// A step of `in_turn` begins, inside `depth` others. `name` is what the step calls its item.
    Step { depth: usize, name: String, item: Datum },
    /// A place in the state has a new value.
    Change { place: String, before: Datum, after: Datum },
    /// The outermost `in_turn` is over.
    Over,
}

/// The steps of what `track` gives.
pub(crate) struct Track<'a>(pub Vec<(&'a Datum, &'a Number, &'a Distribution)>);

impl Worth {
    pub fn side(&self) -> &'static str {
        if self.enemy { "theirs" } else { "ours" }
    }
}

impl Playtest {
    /// Its figures as one record, for comparing with another's.
    pub fn figures(&self) -> Vec<(String, Datum)> {
        let result = self.score.clone().map_or_else(|| Datum::Distribution(self.result.clone()), Datum::Number);
        let length = self.length.iter().map(|(_, roll)| ("length".to_owned(), Datum::Distribution(roll.clone())));
        let loss = |worth: &Worth| {
            let how = worth.option.as_ref().map_or("at random".to_owned(), |option| format!("without {option}"));
            Some((format!("what {} loses {how}", worth.side()), Datum::Number(worth.loss.clone()?)))
        };
        [("score".to_owned(), result)].into_iter().chain(length).chain(self.options.iter().filter_map(loss)).collect()
    }
}

impl<'a> Track<'a> {
    /// Any list of `{item, played, value}`, so that a part of one prints as the whole does.
    pub fn of(datum: &'a Datum) -> Option<Self> {
        let step = |step: &'a Datum| match step {
            Datum::Record(fields) if fields.iter().map(|(name, _)| name).eq(["item", "played", "value"]) => {
                let (Datum::Number(played), Datum::Distribution(value)) = (&fields[1].1, &fields[2].1) else {
                    return None;
                };
                Some((&fields[0].1, played, value))
            }
            _ => None,
        };
        let Datum::List(steps) = datum else { return None };
        steps.iter().map(step).collect::<Option<Vec<_>>>().filter(|steps| !steps.is_empty()).map(Self)
    }
}
