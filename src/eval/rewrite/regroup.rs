//! The fourth pass. The terms of a sum that have just been thrown are added to each other first, so that throws with the
//! same total merge.
//!
//! ```text
//! go(gap - h - bonus + p)     →     go(gap - (h - p) - number(bonus))
//! ```
//!
//! A term is passed over only if it proves to be a number, since a sum of records has its fields in the order they come.

use super::Aim;
use super::expr::{Dice, Expr, Form, Function, Var};
use super::operation::{NUMBER, Operation};
use super::uses::mixes;
use crate::model::Op;

/// Each with whether it is taken away.
type Terms = Vec<(bool, Expr)>;

pub(super) fn regrouped(mut function: Function, aim: Aim) -> Function {
    if !aim.hides_dice {
        regroup(&mut function.body, &mut Vec::new());
    }
    function
}

fn regroup(expr: &mut Expr, thrown: &mut Vec<Var>) {
    if let Some(sum) = with_outcomes_together(expr, thrown) {
        *expr = sum;
    }
    thrown.extend(expr.binder().filter(|_| expr.throws() || is_outcome(&expr.parts[0], thrown)));
    expr.parts.iter_mut().for_each(|part| regroup(part, thrown));
}

/// A multiple is left out, since its sums are seldom the same.
fn is_outcome(term: &Expr, thrown: &[Var]) -> bool {
    term.reads(thrown) && !mixes(term, thrown) && term.form != Form::Apply(Operation::Binary(Op::Multiply))
}

fn with_outcomes_together(sum: &Expr, thrown: &[Var]) -> Option<Expr> {
    let (mut terms, mut first) = (Vec::new(), sum);
    while let Form::Apply(Operation::Binary(op @ (Op::Add | Op::Subtract))) = first.form {
        terms.insert(0, (op == Op::Subtract, &first.parts[1]));
        first = &first.parts[0];
    }
    terms.insert(0, (false, first));
    let places: Vec<_> = (0..terms.len()).filter(|&place| is_outcome(terms[place].1, thrown)).collect();
    let &[start, .., end] = &places[..] else { return None };
    if places.len() == end + 1 || sum.dice() != Dice::None {
        return None;
    }
    let (mut others, mut outcomes, is_taken) = (Terms::new(), Terms::new(), terms[start].0);
    for (place, (minus, term)) in terms.into_iter().enumerate() {
        if places.contains(&place) {
            outcomes.push((minus != is_taken, term.clone()));
        } else if (start..end).contains(&place) {
            others.push((minus, Expr::apply(Operation::Native(&NUMBER), [term.clone()], term.span)));
        } else {
            others.push((minus, term.clone()));
        }
    }
    others.insert(start, (is_taken, added(outcomes)?));
    added(others)
}

fn added(terms: Terms) -> Option<Expr> {
    let add = |(_, sum): (bool, Expr), (minus, term): (bool, Expr)| {
        let span = sum.span;
        (false, Expr::apply(Operation::Binary(if minus { Op::Subtract } else { Op::Add }), [sum, term], span))
    };
    terms.into_iter().reduce(add).map(|(_, sum)| sum)
}
