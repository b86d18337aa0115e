//! Finds the parameter in which a function only carries a running total. That need not be part of a state, since it can
//! be added on the way instead.
//!
//! ```text
//! go(left, n) = if left == 0 then n else … go(left - 1, n + 1)        go(left, n)  →  n + go(left, 0)
//! ```

use super::expr::{Expr, Form, Function, Var};
use super::operation::{FAIL, Operation};
use super::shape::Variant;
use crate::eval::code::Throwing;
use crate::model::Op;

/// Its place, for `function` as it is resolved from `own`.
pub(in crate::eval) fn running_total(function: &Function, own: &Variant) -> Option<usize> {
    let mut places = 0..if calls(&function.body) { function.params.len() } else { 0 };
    places.find(|&place| only_adds(&function.body, function.params[place].0, own, place))
}

fn calls(expr: &Expr) -> bool {
    matches!(expr.form, Form::Call(_)) || expr.parts.iter().any(calls)
}

/// Whether every way through it ends in the total plus something, or hands that on in the same place.
fn only_adds(expr: &Expr, total: Var, own: &Variant, place: usize) -> bool {
    let (parts, reads) = (&expr.parts, |part: &Expr| part.reads(&[total]));
    match &expr.form {
        Form::Mark(_) => only_adds(&expr.run_parts()[0], total, own, place),
        Form::Let { var, .. } | Form::Throw { var, throwing: Throwing::Hands, .. } if reads(&parts[0]) => {
            carries(&parts[0], total) && !reads(&parts[1]) && only_adds(&parts[1], *var, own, place)
        }
        Form::Let { .. } | Form::Throw { .. } | Form::If | Form::Add => {
            !reads(&parts[0]) && parts[1..].iter().all(|part| only_adds(part, total, own, place))
        }
        Form::Call(variant) => {
            let suits = |(at, arg): (usize, &Expr)| if at == place { carries(arg, total) } else { !reads(arg) };
            **variant == *own && parts.iter().enumerate().all(suits)
        }
        // What a `match` does not cover is no way through.
        Form::Apply(operation) if operation.is(&FAIL) => true,
        _ => carries(expr, total),
    }
}

/// Whether it is the total, with things that do not read it added or taken away.
fn carries(expr: &Expr, total: Var) -> bool {
    let (parts, is_free) = (&expr.parts, |part: &Expr| !part.reads(&[total]));
    match expr.form {
        Form::Var(var) => var == total,
        Form::Apply(Operation::Binary(Op::Add)) if is_free(&parts[0]) => carries(&parts[1], total),
        Form::Apply(Operation::Binary(Op::Add | Op::Subtract)) => carries(&parts[0], total) && is_free(&parts[1]),
        Form::If => is_free(&parts[0]) && carries(&parts[1], total) && carries(&parts[2], total),
        _ => false,
    }
}
