//! The third pass. Steps that follow from one throw are brought together, past steps that have nothing to do with them,
//! so that they can be lifted as one.
//!
//! ```text
//! roll x = 5d6; roll y = 5d6; roll s = (count(x, 4+))d6     →     roll x = 5d6; roll s = (count(x, 4+))d6; roll y = 5d6
//! ```
//!
//! A game keeps its order, which says what a player knows.

use super::Aim;
use super::expr::{Expr, Form, Function, Var};

pub(super) fn gathered(mut function: Function, aim: Aim) -> Function {
    if !aim.game {
        gather(&mut function.body);
    }
    function
}

/// For code whose value is that of the whole rule.
fn gather(expr: &mut Expr) {
    if let Some(var) = expr.binder().filter(|_| expr.throws()) {
        gather_after(&mut expr.parts[1], vec![var]);
    }
    match expr.form {
        Form::If => expr.parts[1..].iter_mut().for_each(gather),
        Form::Throw { .. } | Form::Let { .. } | Form::Mark(_) | Form::Add | Form::Truth => {
            expr.parts.last_mut().into_iter().for_each(gather);
        }
        _ => {}
    }
}

/// `own` are the variables that the throw has led to so far.
fn gather_after(rest: &mut Expr, mut own: Vec<Var>) {
    let step = unmarked(rest);
    if !step.parts.first().is_some_and(|value| value.reads(&own))
        && leads_to_a_throw(step, own.clone(), Vec::new())
        && let Some(later) = taken_out(step, &own, Vec::new(), Vec::new())
    {
        step.parts[1] = std::mem::replace(step, later);
    }
    if let Some(var) = name_of(step).filter(|_| step.parts[0].reads(&own)) {
        own.push(var);
        gather_after(&mut step.parts[1], own);
    }
}

fn unmarked(mut expr: &mut Expr) -> &mut Expr {
    while let Form::Mark(_) = expr.form {
        expr = expr.parts.last_mut().expect("a mark has its code");
    }
    expr
}

fn name_of(step: &Expr) -> Option<Var> {
    step.binder().filter(|_| !matches!(step.form, Form::Loop { .. }))
}

/// Whether a later step throws dice that depend on `own`, and on none of the `others`.
fn leads_to_a_throw(step: &Expr, mut own: Vec<Var>, mut others: Vec<Var>) -> bool {
    if let Form::Mark(_) = step.form {
        return leads_to_a_throw(&step.run_parts()[0], own, others);
    }
    let Some(var) = name_of(step) else { return false };
    let follows = step.parts[0].reads(&own) && !step.parts[0].reads(&others);
    if follows { &mut own } else { &mut others }.push(var);
    (follows && step.throws()) || leads_to_a_throw(&step.parts[1], own, others)
}

/// Takes out the first later step that reads `own`, and none of the names that it would pass. The marks on the way go
/// too, since the code as written would take that step again from there.
fn taken_out(step: &mut Expr, own: &[Var], mut passed: Vec<Var>, mut read: Vec<Var>) -> Option<Expr> {
    passed.push(name_of(step)?);
    read.extend(step.parts[0].free());
    let next = unmarked(&mut step.parts[1]);
    // Copies of the same code share their names.
    name_of(next).filter(|var| !passed.contains(var) && !read.contains(var))?;
    let taken = if next.parts[0].reads(own) && !next.parts[0].reads(&passed) {
        let rest = next.take(1);
        std::mem::replace(next, rest)
    } else {
        taken_out(next, own, passed, read)?
    };
    step.parts[1] = std::mem::replace(next, Expr::constant(Default::default(), step.span));
    Some(taken)
}
