//! How the sampler plays an `in_turn` without making values of its states.

use crate::diagnostic::Result;
use crate::model::{Context, Layout, Mark, Moment, Roll, Value};

/// Plays an outermost `in_turn` on whole numbers, along traces of the ordinary code. An error says only that it cannot.
pub(crate) trait Traces: Send {
    fn enter(&mut self, mark: &Mark, cx: &mut Context) -> Result<Spot>;

    /// What the game waits for.
    fn halt(&self, spot: &Spot) -> Halt;

    /// Goes on to the next halt, with the outcome of a throw or the place of an option.
    fn go_on(&mut self, spot: &mut Spot, with: Value, cx: &mut Context) -> Result<()>;

    /// The mark at which it has halted.
    fn mark(&self, spot: &Spot) -> Mark;

    /// As [`Layout::read`], for the state at that mark.
    fn read(&self, spot: &Spot, layout: &Layout, numbers: &mut Vec<i64>) -> bool;

    /// Whether it has grown so large that it is better to start afresh.
    fn is_full(&self) -> bool;
}

/// A game in progress on [`Traces`].
#[derive(Clone)]
pub(crate) struct Spot {
    pub point: u32,
    pub slots: Vec<i64>,
}

pub(crate) enum Halt {
    Throw(Value),
    /// A [`crate::model::Kind::Choice`] whose options have their names, but perhaps not their values.
    Choice(Roll),
    Mark(Moment),
}
