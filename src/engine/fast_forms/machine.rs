//! How the explorer and a rule's rewritten code work together, so that neither imports the other.

use crate::diagnostic::Result;
use crate::model::{Context, Listed, Name, Roll, Value};
use crate::prob::Fan;
use crate::prob::game::{State, Step};

/// A throw or a choice, with what each of its edges gives. A choice's options may still hold dice.
#[derive(Clone)]
pub(crate) struct Branch {
    pub step: Step,
    pub outcomes: Vec<Value>,
}

impl Listed {
    pub fn branch(&self) -> Branch {
        Branch { step: Step::Throw(self.odds), outcomes: self.outcomes.clone() }
    }
}

/// Runs rewritten code from one state to the next. It knows its own states by their places, and what waits for the end
/// of a rule by a number, which it only hands back.
pub(crate) trait Machine {
    /// Puts the first moves of a [`crate::model::Kind::Bind`] in the fan, and gives the target that it starts at. None where
    /// only the ordinary code can.
    fn enter(&mut self, rule: &Value, rest: u32, fan: &mut Fan, guide: &mut dyn Guide) -> Result<Option<State>>;

    /// Likewise for a state of its own. Where it must, it leads to the same state as the ordinary code has it.
    fn expand(&mut self, place: u32, fan: &mut Fan, guide: &mut dyn Guide) -> Result<State>;

    /// Promises, if it can, that a state just expanded will have the same fan whenever it is expanded again.
    fn settle(&mut self, place: u32) -> bool;

    /// Visits what a state holds under the author's names.
    fn names(&mut self, place: u32, visit: &mut dyn FnMut(Name, &Value));

    /// The last [`crate::model::Kind::Choice`] in the fan of a state just expanded, and all that the rest of the rule reads
    /// there, each under the name or the sum by which it does.
    fn decision(&mut self, _place: u32, _guide: &mut dyn Guide) -> Option<(Roll, Vec<(Name, Value)>)> {
        None
    }
}

/// The explorer, as a machine sees it.
pub(crate) trait Guide {
    fn cx(&mut self) -> &mut Context;

    /// A roll as one throw, or a [`crate::model::Kind::Choice`] as one choice. None where it is not that simple.
    fn branch(&mut self, source: &Value) -> Result<Option<Branch>>;

    /// Whether a rule, and others that go on with the same code, may be followed step by step.
    fn follows(&mut self, rule: &Value) -> Result<bool>;

    /// The state that a value stands for.
    fn arrive(&mut self, value: Value, rest: u32) -> Result<State>;

    /// The state that adds an amount and goes on to another. None where an addition cannot be a step.
    fn add(&mut self, amount: i64, to: State, rest: u32) -> Result<Option<State>>;

    /// Numbers a new state of the machine's own.
    fn number(&mut self, place: u32) -> State;
}
