//! Turns rewritten code back into ordinary code, which the evaluator runs and the enumerator lists like any other.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::expr::{Expr, Form, Var};
use super::operation::Operation;
use crate::diagnostic::Span;
use crate::eval::code::{self, Binding, Guard, Invocation, Loop, Node, Parameter, Routine, Slot, Throwing};
use crate::model::{Closure, Fingerprint, Name, Tag};
use crate::sorting::Sorting;

/// An expression that gives a value, as a function of these variables.
pub(in crate::eval) fn raised(params: &[Var], body: &Expr) -> Closure {
    let mut raiser =
        Raiser { scope: params.iter().copied().map(Some).collect(), frame: params.len() + slots_needed(body) };
    let body = raiser.node(body);
    Arc::new(routine(params.iter().map(|param| param.name).enumerate(), Vec::new(), raiser.frame, body)).close(&[])
}

/// One whose parameters may be given anything. No other has its fingerprint, so nothing that is remembered can be taken
/// for its results.
pub(super) fn routine(
    params: impl Iterator<Item = (Slot, Option<Name>)>,
    captured: Vec<(Slot, Option<Name>)>,
    frame: usize,
    body: Node,
) -> Routine {
    // Far past the compiler's numbers.
    static COUNT: AtomicU64 = AtomicU64::new(1 << 62);
    let id = Fingerprint::small(Tag::Routine, COUNT.fetch_add(1, Ordering::Relaxed));
    let param = |(slot, name)| Parameter { name, slot, optional: true, used: true, only_totalled: false, guard: None };
    let (params, holds) = (params.map(param).collect(), captured.iter().map(|(_, name)| (*name, false)).collect());
    Routine { number: 0, id, name: None, params, captured, holds, is_chain: false, frame, body }
}

impl Routine {
    /// For the rest of a block. No outcome is ever left out, so only [`routine`] makes that optional.
    pub(in crate::eval) fn is_raised(&self) -> bool {
        self.params.iter().all(|param| param.optional)
    }
}

fn slots_needed(expr: &Expr) -> usize {
    let own = match expr.form {
        Form::Loop { .. } => 2,
        Form::Let { .. } | Form::Throw { .. } | Form::If => 1,
        _ => 0,
    };
    own + expr.parts.iter().map(slots_needed).max().unwrap_or(0)
}

impl Invocation {
    pub(super) fn with_arguments(&self, args: Vec<Node>) -> Self {
        let (callee, names, plan, choice) =
            (self.callee.clone(), self.names.clone(), self.plan.clone(), self.choice.clone());
        Self { callee, args, names, plan, choice }
    }
}

struct Raiser {
    /// By slot.
    scope: Vec<Option<Var>>,
    frame: usize,
}

impl Raiser {
    fn node(&mut self, expr: &Expr) -> Node {
        let (span, parts, slot) = (expr.span, &expr.parts, self.scope.len());
        let form = match &expr.form {
            Form::Constant(value) => code::Form::Constant(value.clone()),
            Form::Var(var) => code::Form::Local(self.slot(*var).expect("a variable is bound before it is read")),
            Form::Apply(operation) => applied(operation, parts.iter().map(|part| self.node(part)).collect(), span),
            Form::Let { var, certain } => {
                let name = var.name.unwrap_or_else(|| Name::new("it"));
                let guard = certain.then(|| Box::new(Guard { name, span, uses: Vec::new(), parameter: false }));
                let (value, rest) = (self.node(&parts[0]), self.binding(Some(*var), |this| this.node(&parts[1])));
                code::Form::Let(Box::new(Binding { slot, value, guard, rest }))
            }
            Form::Throw { var, throwing, site } => {
                self.with(expr, Some(*var), *throwing, *site, |this| this.node(&parts[1]))
            }
            Form::If => self.with(expr, None, Throwing::Truth, 0, |this| Node {
                form: code::Form::Choose(slot, Box::new([this.node(&parts[1]), this.node(&parts[2])])),
                span,
            }),
            Form::Loop { var, find } => self.with(expr, None, Throwing::Outcome, 0, |this| {
                let name = var.name.unwrap_or_else(|| Name::new("it"));
                let binders = vec![(slot + 1, name, Node { form: code::Form::Local(slot), span })];
                this.binding(Some(*var), |this| {
                    let (filter, item) = (Some(this.node(&parts[1])), (!find).then(|| this.node(&parts[2])));
                    Node { form: code::Form::Loop(Box::new(Loop { binders, filter, item })), span }
                })
            }),
            _ => unreachable!("the others only end a rule"),
        };
        Node { form, span }
    }

    fn slot(&self, var: Var) -> Option<Slot> {
        self.scope.iter().rposition(|bound| *bound == Some(var))
    }

    fn binding(&mut self, var: Option<Var>, rest: impl FnOnce(&mut Self) -> Node) -> Node {
        self.scope.push(var);
        let rest = rest(self);
        self.scope.pop();
        rest
    }

    /// Throws the first part of `expr`, and goes on with the others.
    fn with(
        &mut self,
        expr: &Expr,
        var: Option<Var>,
        throwing: Throwing,
        site: i64,
        rest: impl FnOnce(&mut Self) -> Node,
    ) -> code::Form {
        let read = expr.parts[1..].iter().flat_map(Expr::free).filter(|read| Some(*read) != expr.binder());
        let mut captured: Vec<_> = read.filter_map(|read| Some((self.slot(read)?, read.name))).collect();
        captured.order_by_key(|(slot, _)| *slot);
        captured.dedup_by_key(|(slot, _)| *slot);
        let (thrown, param) = (self.node(&expr.parts[0]), (self.scope.len(), var.and_then(|var| var.name)));
        let then = routine(std::iter::once(param), captured, self.frame, self.binding(var, rest));
        code::Form::With(throwing, Box::new(thrown), Arc::new(Routine { number: site, ..then }))
    }
}

fn applied(operation: &Operation, mut args: Vec<Node>, span: Span) -> code::Form {
    let two = |args: Vec<Node>| args.into_boxed_slice().try_into().expect("an operator has two sides");
    let call =
        |callee, args, names| code::Form::Call(Box::new(Invocation { callee, args, names, plan: None, choice: None }));
    match operation {
        Operation::Binary(op) => code::Form::Binary(*op, two(args)),
        Operation::Versus(ties) => code::Form::Versus(*ties, two(args)),
        Operation::Native(native) => code::Form::Native(native, args),
        Operation::List => code::Form::List(args),
        Operation::Record(names) => code::Form::Record(names.iter().copied().zip(args).collect()),
        Operation::Field(name) => code::Form::Field(Box::new(args.remove(0)), *name),
        Operation::BuiltIn(_, call) => code::Form::Call(Box::new(call.with_arguments(args))),
        Operation::Call(names) => {
            let callee = args.remove(0);
            call(callee, args, names.to_vec())
        }
        Operation::Written(routine) => call(Node::constant(routine.close(&[]).value(), span), args, Vec::new()),
        Operation::Lifted(function) => {
            let params: Vec<_> = function.params.iter().map(|(param, _)| *param).collect();
            call(Node::constant(raised(&params, &function.body).value(), span), args, Vec::new())
        }
    }
}
