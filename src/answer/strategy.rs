//! How to play a rule with choices, state by state.

use super::{Datum, Remark, Table};
use crate::diagnostic::Place;
use crate::number::Number;

/// An explanation of something that rests on `best`.
#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub remarks: Vec<Remark>,
    pub plans: Vec<Plan>,
    /// Options against options, if there is just one secret choice.
    pub chart: Option<Table>,
}

/// What to do at one choice in the source.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub place: Place,
    pub enemy: bool,
    /// What the chooser knows.
    pub facts: Vec<Fact>,
    pub options: Vec<Usage>,
    pub states: Vec<Position>,
}

/// One column of a plan. A game may have a million states, so each value is held once.
#[derive(Clone, Debug)]
pub(crate) struct Fact {
    pub name: String,
    /// Lowest first.
    pub values: Vec<Datum>,
    /// For each state, a place in `values`, or [`Self::ABSENT`].
    pub places: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Usage {
    pub name: String,
    /// How many times it is taken in a game, on average.
    pub times: f64,
    /// Whether there is any state in which nothing else is as good.
    pub needed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Position {
    /// A place among the plan's options.
    pub take: u32,
    /// In a secret choice, how often the option is taken there, and the same exactly if that is proved.
    pub share: Option<(f64, Option<Number>)>,
    /// How many times best play comes here in a game, on average.
    pub visits: f64,
    /// The mean of what is scored from here on. None where it has no bound.
    pub score: Option<Number>,
}

impl Strategy {
    /// How often each option is picked, in the secret choices that have one state and proved mixes.
    pub fn shares(&self) -> Vec<(String, Datum)> {
        let mut shares = Vec::new();
        for plan in self.plans.iter().filter(|plan| plan.facts.is_empty()) {
            let exact = |state: &Position| Some((state.take, state.share.clone()?.1?));
            let Some(taken) = plan.states.iter().map(exact).collect::<Option<Vec<_>>>() else { continue };
            for (place, option) in (0..).zip(&plan.options) {
                let share = taken.iter().find(|(take, _)| *take == place).map_or(0.into(), |(_, share)| share.clone());
                let name = format!("how often the {} picks {}", plan.chooser(), option.name);
                shares.push((name, Datum::Number(share.with_percent(true))));
            }
        }
        shares
    }
}

impl Plan {
    pub fn chooser(&self) -> &'static str {
        if self.enemy { "enemy" } else { "player" }
    }
}

impl Fact {
    pub const ABSENT: u32 = u32::MAX;

    pub fn of(&self, state: usize) -> Option<&Datum> {
        self.values.get(self.places[state] as usize)
    }
}
