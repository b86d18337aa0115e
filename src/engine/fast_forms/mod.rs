//! The quicker forms of the user's code, as the engines see them. The evaluator makes them, and the engines, which do not
//! import it, ask for them through [`FastForms`].

pub(crate) mod formula;
mod machine;
mod traces;

use crate::model::{Closure, Context};
use formula::StraightLine;
pub(crate) use machine::{Branch, Guide, Machine};
pub(crate) use traces::{Halt, Spot, Traces};

pub(crate) trait FastForms: Sync {
    /// What follows rules that go on as `then` does: in a game, or else in a chain. Most are worth it only for a rule that
    /// `is_large`.
    fn machine(&self, then: &Closure, game: bool, is_large: bool, cx: &mut Context) -> Option<Box<dyn Machine>>;

    /// What plays an `in_turn` many times over.
    fn traces(&self) -> Box<dyn Traces>;

    /// The rest of a block, if it only throws more dice and then does arithmetic on whole numbers.
    fn straight_line(&self, rest: &Closure, cx: &mut Context) -> Option<StraightLine>;
}
