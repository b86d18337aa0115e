//! Calls: a helper is inlined, a built-in becomes an operation, and a call that ends the rule stays a call.

use std::sync::Arc;

use super::Resolver;
use super::scope::Scope;
use crate::diagnostic::Span;
use crate::eval::code::{self, Invocation, Node, Routine, Slot, Throwing};
use crate::eval::rewrite::expr::{Dice, Expr, Form, Pool};
use crate::eval::rewrite::operation::{FITS, Operation};
use crate::model::{Closure, Global, Name, Op, Value};

/// Past this many nodes, no more helpers are inlined.
const MOST_INLINED: usize = 1000;

impl Resolver<'_> {
    /// The author's function that is called, if it is always the same.
    pub(super) fn callee(&mut self, call: &Invocation, scope: &Scope) -> Option<Arc<Closure>> {
        let value = match &call.callee.form {
            code::Form::Global(name) if let Some(Global::Function(own)) = name.definition(self.cx) => {
                return Some(own.clone());
            }
            code::Form::Supposed(_) => self.defined(&call.callee)?,
            code::Form::Constant(value) => value.clone(),
            code::Form::Local(slot) => match scope.get(*slot, call.callee.span)?.form {
                Form::Constant(value) => value,
                _ => return None,
            },
            _ => return None,
        };
        if let Value::Function(function) = value { Some(function) } else { None }
    }

    pub(super) fn call(&mut self, node: &Node, call: &Invocation, scope: &Scope, last: bool) -> Option<Expr> {
        let span = node.span;
        if let (code::Form::Global(name), Some(Ok(_))) = (&call.callee.form, &call.plan)
            && let (None, Some(entry)) = (name.definition(self.cx), name.builtin)
        {
            return self.built_in(entry.name, call, scope, last, span);
        }
        let Some(function) = self.callee(call, scope) else {
            if call.plan.is_some() {
                return self.written(node, scope);
            }
            let args = std::iter::once(&call.callee).chain(&call.args).map(|arg| self.value(arg, scope));
            return Some(Expr::apply(Operation::Call(call.names[..].into()), args.collect::<Option<Vec<_>>>()?, span));
        };
        let mut args = self.values(&call.args, scope)?;
        if let Some((routine, captured)) = function.routine()
            && let Some(args) = in_order(routine, &args, &call.names, span)
        {
            let has_room = self.nodes <= MOST_INLINED && !self.open.contains(&routine.id);
            // What the function reads of a pool has to be seen where the pool is thrown.
            let hands_on_a_pool = args.iter().any(|arg| matches!(arg.form, Form::Var(var) if var.pool == Pool::Surely));
            // A library's own helpers read profiles, which is done once as a call and every time if they are inlined.
            let is_remembered =
                !hands_on_a_pool && matches!(&call.callee.form, code::Form::Global(name) if name.bundled);
            if last && !(hands_on_a_pool && has_room) {
                return Some(Expr::new(Form::Call(function.clone()), args, span));
            } else if has_room && !is_remembered && (last || !self.reaches(routine, routine.id)) {
                return self.inlined(routine, captured, args, last);
            }
        }
        args.insert(0, Expr::constant(Value::Function(function), span));
        Some(Expr::apply(Operation::Call(call.names[..].into()), args, span))
    }

    pub(super) fn inlined(
        &mut self,
        routine: &Routine,
        captured: &[Value],
        args: Vec<Expr>,
        last: bool,
    ) -> Option<Expr> {
        let mut scope = Scope::new(routine.id, routine.frame);
        for (&(slot, name), value) in routine.captured.iter().zip(captured) {
            scope.set(slot, name, Expr::constant(value.clone(), routine.body.span));
        }
        self.open.push(routine.id);
        let body = self.with_arguments(routine, &args, &routine.rolled_params(), &scope, last);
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
        let is_named = call.names.len() == call.args.len();
        let options = match &call.args[..] {
            _ if !(last && matches!(name, "choose" | "enemy_chooses")) => &[][..],
            named if is_named => named,
            // A plain item of a list may be what a tactic knows the option by.
            [Node { form: code::Form::List(items), .. }] if items.iter().all(|item| self.goes_on(item, scope)) => {
                &items[..]
            }
            _ => &[][..],
        };
        if let Some((final_option, others)) = options.split_last().filter(|_| options.len() <= 30) {
            // The choice is then the same in every state, and each option is the rest of the rule.
            let numbers: Vec<_> = (0..options.len()).map(|place| Expr::constant(Value::count(place), span)).collect();
            let (var, mut rest) = (self.var(None, Pool::No), self.node(final_option, scope, true)?);
            for (option, number) in others.iter().zip(&numbers).rev() {
                let is_taken = Expr::apply(Operation::Native(&FITS), [var.at(span), number.clone()], span);
                rest = Expr::new(Form::If, [is_taken, self.node(option, scope, true)?, rest], span);
            }
            let args = if is_named { numbers } else { vec![Expr::apply(Operation::List, numbers, span)] };
            let throw = Form::Throw { var, throwing: Throwing::Plain, site: 0 };
            return Some(Expr::new(throw, [Expr::apply(operation, args, span), rest], span));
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
