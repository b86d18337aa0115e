//! What the rest of a rule does with what has been thrown.

use super::expr::{Expr, Form, Pool, Var};

/// Whether it may come to a throw that is plain to see before it comes to a mark.
pub(super) fn waits(expr: &Expr) -> bool {
    let goes_on = matches!(expr.form, Form::Throw { .. } | Form::Let { .. } | Form::If);
    expr.throws() || (goes_on && expr.parts[1..].iter().any(waits))
}

/// Whether it reads nothing of a rolled pool but the total.
pub(super) fn only_totals(expr: &Expr, var: Var, totalled: bool) -> bool {
    match expr.form {
        Form::Var(own) => own != var || totalled,
        Form::Mark(_) => only_totals(&expr.run_parts()[0], var, totalled),
        _ if expr.totals_items() => expr.parts[0].parts.iter().all(|item| only_totals(item, var, true)),
        _ => expr.parts.iter().enumerate().all(|(place, part)| {
            let totalled = is_totalled(expr, place, totalled);
            only_totals(part, var, totalled)
        }),
    }
}

/// Whether a pool is totalled at this place in an expression, given whether the whole is.
pub(super) fn is_totalled(expr: &Expr, place: usize, totalled: bool) -> bool {
    match expr.form {
        Form::Let { .. } | Form::Throw { .. } | Form::If if place > 0 => totalled,
        Form::Add => true,
        _ => expr.totals(place),
    }
}

/// Whether it carries something other than these variables into its value, one for one.
pub(super) fn mixes(expr: &Expr, thrown: &[Var]) -> bool {
    let is_other = |part: &Expr| !part.reads(thrown) && !part.free().is_empty();
    expr.spreads() && expr.parts.iter().any(|part| is_other(part) || mixes(part, thrown))
}

/// As [`Expr::reads`], with what marks hold.
fn mentions(expr: &Expr, var: Var) -> bool {
    expr.form == Form::Var(var) || expr.parts.iter().any(|part| mentions(part, var))
}

/// Where it reads a variable, if that is once, and is sure to come before any throw.
pub(super) fn only_use(expr: &mut Expr, var: Var) -> Option<&mut Expr> {
    if expr.form == Form::Var(var) {
        return Some(expr);
    }
    let sure = match expr.form {
        Form::Apply(_) | Form::Let { .. } | Form::Call(_) | Form::CallValue => expr.parts.len(),
        Form::If | Form::Throw { .. } => 1,
        _ => 0,
    };
    let mut readers = expr.parts.iter_mut().enumerate().filter(|(_, part)| mentions(part, var));
    match (readers.next(), readers.next()) {
        (Some((place, part)), None) if place < sure => only_use(part, var),
        _ => None,
    }
}

/// Whether its value may be, or hold, a rolled pool of these as it is. One that is `totalled` is so only at the top.
pub(super) fn hands_on(expr: &Expr, pools: &[Var], totalled: bool) -> bool {
    match expr.form {
        Form::Var(var) => !totalled && var.pool != Pool::No && pools.contains(&var),
        Form::If | Form::Let { .. } | Form::Throw { .. } => {
            expr.parts[1..].iter().any(|part| hands_on(part, pools, totalled))
        }
        _ => expr.is_holder() && expr.parts.iter().any(|part| hands_on(part, pools, false)),
    }
}
