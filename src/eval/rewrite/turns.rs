//! An `in_turn` in which nobody chooses, as the recursion that it stands for. Any rule can then be followed alike.
//!
//! ```text
//! turns(taken, roll state) = if taken == len(items) or until(state) then state else turns(taken + 1, step(state, items[taken + 1]))
//! ```

use super::expr::{Expr, Form, Var};
use super::operation::Operation;
use super::raise::raised;
use crate::diagnostic::Span;
use crate::eval::builtins::Turns;
use crate::eval::code::Throwing;
use crate::eval::forms;
use crate::model::Takes::Any;
use crate::model::{Closure, Native, Op, Value};
use crate::syntax::ast::Comparison;

/// `turns` as the code as written has it, from the plan, the steps taken and the state.
pub(super) static TURNS: Native = Native::new("turns", &[Any], |call, cx| {
    let [plan, Value::Int(taken), state] = call.args else { unreachable!("built by `recursion`") };
    Turns { plan, taken: *taken as usize, span: call.span }.once_rolled(state.clone(), None, cx)
});

pub(super) fn recursion(plan: &Value, span: Span) -> Closure {
    let (constant, turns) = (|value: &Value| Expr::constant(value.clone(), span), Turns { plan, taken: 0, span });
    let binary = |op, a, b: usize| Expr::apply(Operation::Binary(op), [a, constant(&Value::count(b))], span);
    let call = |parts: &[Expr]| Expr::apply(Operation::Call([].into()), parts, span);
    let ([taken, given, state], [items, step, until]) = ([0, 1, 2].map(Var::numbered), turns.arguments());

    let next = binary(Op::Add, taken.at(span), 1);
    let item = Expr::apply(Operation::Native(&forms::INDEX), [constant(items), next.clone()], span);
    let stepped = call(&[constant(step), state.at(span), item]);
    let mut rest = Expr::apply(Operation::Native(&TURNS), [constant(plan), next, stepped], span);
    let is_over = binary(Op::Compare(Comparison::Equal), taken.at(span), items.parts().count());
    for ends in until.given().map(|until| call(&[constant(until), state.at(span)])).into_iter().chain([is_over]) {
        rest = Expr::new(Form::If, [ends, state.at(span), rest], span);
    }
    let throw = Form::Throw { var: state, throwing: Throwing::Hands, site: turns.site() };
    raised(&[taken, given], &Expr::new(throw, [given.at(span), rest], span))
}
