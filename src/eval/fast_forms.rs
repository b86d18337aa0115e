//! Hands the engines the quicker forms of the user's code.

use std::any::Any;

use super::builtins::Stepper;
use super::code::Routine;
use super::machine::WordMachine;
use super::traces::{Exploring, Program};
use crate::engine::formula::StraightLine;
use crate::engine::{FastForms, Machine, Traces};
use crate::model::{Closure, Code, Context};

pub(crate) struct Evaluator;

impl FastForms for Evaluator {
    fn machine(&self, code: &dyn Code, game: bool) -> Option<Box<dyn Machine>> {
        match code as &dyn Any {
            code if code.is::<Routine>() => Some(Box::new(WordMachine::new(game))),
            code if code.is::<Stepper>() => Some(Box::new(Exploring::default())),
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
