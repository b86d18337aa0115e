//! Takes a value apart into what is played first, and what waits for it.

use super::order::only_thrown;
use crate::engine::explore::rest::Then;
use crate::model::{Kind, Op, Value};

/// A target whose die may hold a choice, where it is about to be thrown.
pub(in crate::engine) fn target_with_steps(value: &Value, is_ending: bool) -> Option<&crate::model::Target> {
    let test = match value.kind() {
        Some(Kind::Throw(test)) => test,
        _ if is_ending => value,
        _ => return None,
    };
    if let Value::Target(target) = test { test.meta().contents.steps.then_some(target) } else { None }
}

/// The one part of a value that has dice, and what is done with its outcome. None if that is not its shape.
pub(in crate::engine) fn taken_apart(value: &Value) -> Option<(Then, Value)> {
    let Value::Roll(roll) = value else {
        return only_thrown(value.parts()).map(|(place, part)| (Then::Part(value.clone(), place), part.clone()));
    };
    let (then, part) = match &roll.kind {
        Kind::Total(part) if part.as_bind().is_some() => (Then::Total, part),
        Kind::Throw(part) if part.has_dice() => (Then::Throw(roll.span), part),
        Kind::Total(pool) if pool.meta().contents.steps => (Then::Total, pool),
        Kind::Map { op, args } => {
            let (place, part) = only_thrown(args.iter())?;
            let then = match (op, &args[..]) {
                (Op::Add, _) if args[1 - place].is_numeric() || matches!(args[1 - place], Value::Record(_)) => {
                    Then::Add(args[1 - place].clone(), roll.span)
                }
                (Op::Subtract, [_, less]) if let (0, Some(less)) = (place, less.to_number()) => {
                    Then::Add(less.negated().into(), roll.span)
                }
                _ => Then::Operation(roll.clone(), place),
            };
            (then, part)
        }
        Kind::Versus { a, b, .. } => {
            let (place, part) = only_thrown([a, b].into_iter())?;
            (Then::Operation(roll.clone(), place), part)
        }
        _ => return None,
    };
    Some((then, part.clone()))
}
