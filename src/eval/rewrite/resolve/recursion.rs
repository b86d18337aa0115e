//! Finds the calls by which a rule comes back to itself, and the sums that only add to what such a call gives.

use std::sync::Arc;

use super::Resolver;
use super::scope::Scope;
use crate::diagnostic::Span;
use crate::eval::code::{self, Node, Routine};
use crate::eval::forms::TRUTH;
use crate::eval::rewrite::expr::{Expr, Form};
use crate::eval::rewrite::operation::Operation;
use crate::model::{Closure, Fingerprint, Op, Value};
use crate::prob::OrderedSet;

impl Resolver<'_> {
    /// `amount + rule` or `rule - amount`, as a step of the rule.
    pub(super) fn running_total(
        &mut self,
        op: Op,
        sides: &[Node; 2],
        scope: &Scope,
        span: Span,
    ) -> Option<Option<Expr>> {
        let (rule, amount) = match (op, sides.each_ref().map(|side| self.goes_on(side, scope))) {
            (Op::Add | Op::Subtract, [true, false]) => (&sides[0], &sides[1]),
            (Op::Add, [false, true]) => (&sides[1], &sides[0]),
            _ => return None,
        };
        Some(self.value(amount, scope).zip(self.node(rule, scope, true)).map(|(mut amount, rest)| {
            if op == Op::Subtract {
                amount = Expr::apply(Operation::Binary(op), [Expr::constant(Value::Int(0), span), amount], span);
            }
            Expr::new(Form::Add, [amount, rest], span)
        }))
    }

    /// Whether it may end in a call that comes back to this code, or in a game to any code that comes back to itself.
    pub(super) fn goes_on(&mut self, node: &Node, scope: &Scope) -> bool {
        self.ends_in(node, scope, false, &mut |this, routine| {
            this.reaches(routine, scope.owner) || (this.game && this.reaches(routine, routine.id))
        })
    }

    /// Whether a function that a rule ends in is only the rest of the round: it does not call itself, and it is written
    /// inside the rule, or is handed an outcome, or has no way to end.
    pub(super) fn is_relay(&mut self, routine: &Routine, args: &[Expr]) -> bool {
        let (body, scope) = (&routine.body, &Scope::new(routine.id, 0));
        !self.ends_in(body, scope, false, &mut |_, next| next.id == routine.id)
            && (routine.name.is_none()
                || args.iter().any(|arg| self.is_outcome(arg))
                || self.ends_in(body, scope, true, &mut |this, next| this.reaches(next, routine.id)))
    }

    /// Whether some way through it, or `always` every way, ends in a call of a function that `suits`.
    fn ends_in(
        &mut self,
        node: &Node,
        scope: &Scope,
        always: bool,
        suits: &mut dyn FnMut(&mut Self, &Routine) -> bool,
    ) -> bool {
        let (ways, needs_all): (Vec<&Node>, _) = match &node.ordinary().form {
            code::Form::Call(call) => {
                let callee = self.callee(call, scope);
                let routine = callee.as_ref().and_then(|callee| callee.function()?.routine());
                return routine.is_some_and(|(routine, _)| suits(self, routine));
            }
            code::Form::Binary(Op::Add | Op::Subtract, sides) => (sides.iter().collect(), false),
            code::Form::Choose(_, sides) => (sides.iter().collect(), always),
            code::Form::Match(_, arms) => (arms.iter().map(|(_, arm)| arm).collect(), always),
            code::Form::Native(native, args) if *native == &TRUTH => (vec![&args[0]], always),
            code::Form::With(.., then) => (vec![&then.body], always),
            code::Form::Let(binding) => (vec![&binding.rest], always),
            _ => return false,
        };
        let ends_in = |way| self.ends_in(way, scope, always, suits);
        if needs_all { ways.into_iter().all(ends_in) } else { ways.into_iter().any(ends_in) }
    }

    /// Whether the body of a function leads to the routine `wanted`, by itself or through those that it calls.
    pub(super) fn reaches(&mut self, function: &Routine, wanted: Fingerprint) -> bool {
        self.leads_to(function, |node, callee| {
            callee == Some(wanted) || matches!(&node.form, code::Form::With(.., then) if then.id == wanted)
        })
    }

    /// Likewise for a call of `in_turn`.
    pub fn takes_turns(&mut self, function: &Routine) -> bool {
        self.leads_to(function, |node, _| {
            matches!(&node.form, code::Form::Global(name) if name.builtin.is_some_and(|entry| entry.name == "in_turn"))
        })
    }

    /// `is_wanted` is given each node, and the code that it calls.
    fn leads_to(&mut self, function: &Routine, is_wanted: impl Fn(&Node, Option<Fingerprint>) -> bool) -> bool {
        let (mut seen, mut waiting, mut called) = (OrderedSet::default(), Vec::new(), None::<Arc<Closure>>);
        loop {
            let routine = called.as_ref().map_or(Some(function), |called| Some(called.routine()?.0));
            let mut next = Vec::from_iter(routine.map(|routine| &routine.body));
            while let Some(node) = next.pop() {
                let callee = match &node.form {
                    // A rule too large to search is taken to come back.
                    _ if self.cx.budget.spend(10).is_err() => return true,
                    code::Form::Call(call) => {
                        self.callee(call, &Scope::new(function.id, 0)).and_then(|callee| callee.function().cloned())
                    }
                    _ => None,
                };
                if is_wanted(node, callee.as_ref().map(|callee| callee.code())) {
                    return true;
                }
                waiting.extend(callee.filter(|callee| seen.insert(callee.code())));
                node.parts(&mut |part| next.push(part));
            }
            called = waiting.pop();
            if called.is_none() {
                return false;
            }
        }
    }
}
