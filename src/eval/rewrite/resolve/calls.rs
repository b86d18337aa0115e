//! Calls: a helper is inlined, a built-in becomes an operation, and a call that starts the rule's next round stays a call.

use std::sync::Arc;

use super::Resolver;
use super::scope::Scope;
use crate::diagnostic::Span;
use crate::eval::code::{self, Invocation, Node, Routine, Slot};
use crate::eval::rewrite::expr::{Dice, Expr, Form, Pool};
use crate::eval::rewrite::operation::{Operation, SAME};
use crate::eval::rewrite::shape::Variant;
use crate::model::{Global, Name, Op, Value};
use crate::prob::OrderedSet;

/// Past this many nodes, no more helpers are inlined.
const MOST_INLINED: usize = 1000;
/// Likewise for those that end the rule, which do well enough as calls.
const MOST_RELAYED: usize = 300;
/// Of the functions in a table.
const MOST_TABLED: usize = 12;

impl Resolver<'_> {
    /// The function that is called, if its code is always the same.
    pub(super) fn callee(&mut self, call: &Invocation, scope: &Scope) -> Option<Expr> {
        let value = match &call.callee.form {
            code::Form::Global(name) if let Some(Global::Function(own)) = name.definition(self.cx) => {
                Value::Function(own.clone())
            }
            code::Form::Supposed(_) => self.defined(&call.callee)?,
            code::Form::Constant(value) => value.clone(),
            code::Form::Local(slot) => {
                return scope.get(*slot, call.callee.span).filter(|own| own.function().is_some());
            }
            _ => return None,
        };
        matches!(value, Value::Function(_)).then(|| Expr::constant(value, call.callee.span))
    }

    pub(super) fn call(&mut self, node: &Node, call: &Invocation, scope: &Scope, last: bool) -> Option<Expr> {
        let span = node.span;
        if let (code::Form::Global(name), Some(Ok(_))) = (&call.callee.form, &call.plan)
            && let (None, Some(entry)) = (name.definition(self.cx), name.builtin)
        {
            return self.built_in(entry.name, call, scope, last, span);
        }
        let callee = match self.callee(call, scope) {
            Some(callee) => callee,
            None if call.plan.is_some() => return self.written(node, scope),
            None => self.value(&call.callee, scope)?,
        };
        let args = self.values(&call.args, scope)?;
        let is_function = |entry: &&Value| matches!(entry, Value::Function(_));
        let table: OrderedSet<_> =
            callee.entries(|entry| entry.meta().contents.questions).into_iter().filter(is_function).cloned().collect();
        if callee.function().is_some() || callee.dice() != Dice::None || !(1..=MOST_TABLED).contains(&table.len()) {
            return self.called(callee, args, call, last, span);
        }
        // A function out of a table is told apart from the others there, so that each can be inlined.
        self.bind(callee, None, true, &mut |this, callee| {
            let other = this.called(callee.clone(), args.clone(), call, last, span)?;
            table.iter().try_rfold(other, |other, function| {
                let function = Expr::constant(function.clone(), span);
                let is_called = Expr::apply(Operation::Native(&SAME), [callee.clone(), function.clone()], span);
                Some(Expr::new(
                    Form::If,
                    [is_called, this.called(function, args.clone(), call, last, span)?, other],
                    span,
                ))
            })
        })
    }

    fn called(&mut self, callee: Expr, mut args: Vec<Expr>, call: &Invocation, last: bool, span: Span) -> Option<Expr> {
        // What the function reads of a pool has to be seen where the pool is thrown.
        let hands_on_a_pool = args.iter().any(|arg| matches!(arg.form, Form::Var(var) if var.pool == Pool::Surely));
        if let Some(function) = callee.function()
            && let Some((routine, _)) = function.routine()
            && let Some(mut args) = in_order(routine, &args, &call.names, span)
        {
            let has_room = self.nodes <= MOST_INLINED && !self.open.contains(&routine.id);
            // A library's own helpers read profiles, which is done once as a call and every time if they are inlined.
            let is_remembered =
                !hands_on_a_pool && matches!(&call.callee.form, code::Form::Global(name) if name.bundled);
            let is_inlined = has_room
                && !is_remembered
                && if last {
                    hands_on_a_pool || (self.nodes <= MOST_RELAYED && self.is_relay(routine, &args))
                } else {
                    !self.reaches(routine, routine.id)
                };
            args.extend(callee.captured());
            if is_inlined {
                return self.inlined(routine, &args, last);
            } else if last {
                return Some(Variant::call(function, args, span));
            }
        }
        let goes_on = last && callee.function().is_none() && call.names.is_empty() && !hands_on_a_pool;
        args.insert(0, callee);
        Some(Expr::new(
            if goes_on { Form::CallValue } else { Form::Apply(Operation::Call(call.names[..].into())) },
            args,
            span,
        ))
    }

    /// `args` has one for each parameter, and then what the function has captured.
    pub(super) fn inlined(&mut self, routine: &Routine, args: &[Expr], last: bool) -> Option<Expr> {
        let (mut scope, (args, captured)) =
            (Scope::new(routine.id, routine.frame), args.split_at(routine.params.len()));
        for (&(slot, name), value) in routine.captured.iter().zip(captured) {
            scope.set(slot, name, value.clone());
        }
        self.open.push(routine.id);
        let body = self.with_arguments(routine, args, &routine.rolled_params(), &scope, last);
        self.open.pop();
        body
    }

    /// Binds the last parameters to `args`. One that is `rolled` is written where it is thrown.
    fn with_arguments(
        &mut self,
        routine: &Routine,
        args: &[Expr],
        rolled: &[Slot],
        scope: &Scope,
        last: bool,
    ) -> Option<Expr> {
        let Some((arg, later)) = args.split_first() else {
            let body = self.node(&routine.body, scope, last)?;
            return Some(if last { self.marked(routine.body.ordinary(), scope, body) } else { body });
        };
        let param = &routine.params[routine.params.len() - args.len()];
        let rest = &mut |this: &mut Self, value: Expr| {
            this.with_arguments(routine, later, rolled, &scope.with(param.slot, param.name, value), last)
        };
        if rolled.contains(&param.slot) && arg.dice() != Dice::None {
            return rest(self, arg.clone());
        }
        self.bind(arg.clone(), param.name, param.guard.is_some(), rest)
    }

    fn built_in(
        &mut self,
        name: &'static str,
        call: &Invocation,
        scope: &Scope,
        last: bool,
        span: Span,
    ) -> Option<Expr> {
        let operation = Operation::BuiltIn(name, Arc::new(call.with_arguments(Vec::new())));
        if last
            && matches!(name, "choose" | "enemy_chooses")
            && let Some(choice) = self.choice(&operation, call, scope, span)
        {
            return choice;
        }
        let args = self.values(&call.args, scope)?;
        if matches!(name, "min" | "max") && args.len() > 1 && call.names.is_empty() {
            let op = Operation::Binary(if name == "min" { Op::Min } else { Op::Max });
            return args.into_iter().reduce(|a, b| Expr::apply(op.clone(), [a, b], span));
        }
        Some(Expr::apply(operation, args, span))
    }
}

/// An argument for each parameter. None where they do not fit.
fn in_order(function: &Routine, args: &[Expr], names: &[Name], span: Span) -> Option<Vec<Expr>> {
    let (mut given, by_place) = (vec![None; function.params.len()], args.len() - names.len());
    for (place, arg) in args.iter().enumerate() {
        let place = match place.checked_sub(by_place) {
            Some(named) => function.params.iter().position(|param| param.name == Some(names[named]))?,
            None => place,
        };
        if given.get_mut(place)?.replace(arg.clone()).is_some() {
            return None;
        }
    }
    let left_out = |optional: bool| optional.then(|| Expr::constant(Value::Nothing, span));
    given.into_iter().zip(&function.params).map(|(arg, param)| arg.or_else(|| left_out(param.optional))).collect()
}
