//! Hands the engines the quicker forms of the user's code.

use std::any::Any;

use super::builtins::Stepper;
use super::code::Routine;
use super::machine::WordMachine;
use super::rewrite::{Resolver, Sites};
use super::traces::{Exploring, Program};
use crate::engine::formula::StraightLine;
use crate::engine::{FastForms, Machine, Traces};
use crate::model::{Closure, Context, Phase, Value};

pub(crate) struct Evaluator;

impl FastForms for Evaluator {
    fn machine(&self, then: &Closure, game: bool, is_large: bool, cx: &mut Context) -> Option<Box<dyn Machine>> {
        let (code, held) = Phase::first_code(then)?;
        match code as &dyn Any {
            // Traces see the steps of a game, and follow one `in_turn` into another.
            code if code.is::<Stepper>() && (game || nests(&held[0], cx)) => Some(Box::new(Exploring::default())),
            code if is_large && (code.is::<Stepper>() || code.is::<Routine>()) => {
                Some(Box::new(WordMachine::new(then, game)))
            }
            _ => None,
        }
    }

    fn traces(&self) -> Box<dyn Traces> {
        Box::new(Program::default())
    }

    fn straight_line(&self, rest: &Closure, cx: &mut Context) -> Option<StraightLine> {
        let (routine, captured) = rest.routine()?;
        routine.as_straight_line(captured, cx)
    }
}

/// Whether the step of an `in_turn` with this plan may hold another.
fn nests(plan: &Value, cx: &mut Context) -> bool {
    let Some(Value::Function(step)) = plan.parts().nth(1) else { return false };
    step.routine().is_none_or(|(step, _)| Resolver::new(&mut Sites::default(), false, cx).takes_turns(step))
}
