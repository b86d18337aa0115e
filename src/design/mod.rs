//! Design from the odds: searches that ask the language many questions, and rank the answers.
//!
//! Each tool gives an ordinary value, which carries the [`Design`] that is printed when it stands alone. The tools know
//! the engines only by `engine::chances`, and the evaluator only by the functions that they are given.

mod common_rolls;
mod cuts;
mod fair_points;
mod least_squares;
mod levers;
mod lookup;
mod ranking;
mod rules_for;
mod search;
mod steps;
mod supposing;
mod tune;
mod whole_roll;
mod words;

pub(crate) use common_rolls::common_rolls;
pub(crate) use fair_points::fair_points;
pub(crate) use levers::levers;
pub(crate) use lookup::lookup;
pub(crate) use rules_for::rules_for;
pub(crate) use steps::{Definition, SIDES};
pub(crate) use supposing::{Change, Figures, Spot, must_stop};
pub(crate) use tune::tune;
pub(crate) use words::can_be_typed;

use std::sync::Arc;

use crate::answer::Design;
use crate::diagnostic::Result;
use crate::model::{Context, Value};

/// How a value prints when it stands alone, if a design tool gave it.
pub(crate) fn of(value: &Value, cx: &mut Context) -> Result<Option<Arc<Design>>> {
    match value {
        Value::List(list) => Ok(list.design.clone()),
        roll => Ok(lookup::design(roll, cx)?.map(Arc::new)),
    }
}
