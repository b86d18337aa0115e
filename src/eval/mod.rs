//! The language's meaning. It folds what is constant and builds a graph of rolls, and never throws a die.

pub(crate) mod builtins;
pub(crate) mod cell;
mod code;
mod compile;
mod endings;
mod faced;
mod fast_forms;
mod forms;
mod lazy;
mod machine;
mod picked;
mod places;
mod reads;
mod repeat;
mod rewrite;
mod routine;
mod run;
mod shortcut;
mod straight;
mod traces;
mod trials;
mod what_if;

pub(crate) use compile::{Compiler, Linker, Scope, ScopeId};
pub(crate) use fast_forms::Evaluator;
pub(crate) use forms::as_truth;
pub(crate) use picked::Picked;
pub(crate) use reads::{reads_name, reads_slot, unknown_names};
#[cfg(feature = "rewriting")]
pub use rewrite::shown;
