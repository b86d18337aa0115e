//! The first pass. Top-level names become their values, built-ins become operations, and helpers are inlined. A call that
//! starts the next round stays a call, and each place where the rule may have to wait for dice is marked.
//!
//! ```text
//! left(n, lost) = max(0, n - lost)
//! { roll r = d6; go(left(a, r)) }     →     mark(a); roll r = d6; go(max(0, a - r))
//! ```

mod bindings;
mod calls;
mod choices;
mod recursion;
mod scope;

use std::sync::Arc;

use super::expr::{Dice, Expr, Form, Function, Pool, Var};
use super::operation::{CLOSURE, FAIL, FITS, LEFT_OUT, Operation, TOTAL, UNSEEN};
use super::raise::routine;
use super::shape::{Shape, Variant};
use super::sites::{Sites, slots_read};
use super::turns::TURNS;
use crate::diagnostic::Span;
use crate::eval::code::{self, Loop, Node, Routine, Throwing};
use crate::eval::forms::TRUTH;
use crate::model::{Closure, Context, Fingerprint, Name, Value};
use crate::number::Method;
use scope::Scope;

/// Past these, the code stays as it is written.
const MOST_NODES: usize = 3000;
const MOST_DEPTH: usize = 150;
/// The work that a top-level name is worth, before it is known to be needed.
const LOOK: u64 = 200_000;

pub(in crate::eval) struct Resolver<'a> {
    sites: &'a mut Sites,
    cx: &'a mut Context,
    game: bool,
    vars: u32,
    nodes: usize,
    depth: usize,
    /// The variables in which a roll is a mistake.
    certain: Vec<Var>,
    /// Those that hold only what has just been thrown.
    thrown: Vec<Var>,
    /// The functions that are being inlined.
    open: Vec<Fingerprint>,
}

impl<'a> Resolver<'a> {
    pub fn new(sites: &'a mut Sites, game: bool, cx: &'a mut Context) -> Self {
        Self { sites, cx, game, vars: 0, nodes: 0, depth: 0, certain: Vec::new(), thrown: Vec::new(), open: Vec::new() }
    }

    /// The rest of a rule from a site on, as a function of what the site holds. None where it is too large.
    pub fn site(mut self, number: usize) -> Option<Function> {
        let site = self.sites.get(number).clone();
        let (mut scope, mut params) = (Scope::new(site.owner, site.frame), Vec::new());
        for (&(slot, name), shape) in site.slots.iter().zip(&site.shapes) {
            scope.set(slot, name, self.given(shape, name, site.node.span, &mut params));
        }
        let body = match &site.node.form {
            code::Form::With(throwing, thrown, then) if let Some(pool) = site.thrown => {
                let source = scope.get(then.frame, thrown.span)?;
                self.throw(*throwing, source, pool, then, &scope, true)?
            }
            _ => self.unmarked(&site.node, &scope, true)?,
        };
        self.finish(params, body)
    }

    pub fn function(mut self, variant: &Variant) -> Option<Function> {
        let ((routine, _), mut params) = (variant.function().routine()?, Vec::new());
        let names = routine.params.iter().map(|param| param.name).chain(routine.captured.iter().map(|(_, name)| *name));
        let args =
            names.zip(&variant.shapes).map(|(name, shape)| self.given(shape, name, routine.body.span, &mut params));
        let args: Vec<_> = args.collect();
        let body = self.inlined(routine, &args, true)?;
        self.finish(params, body)
    }

    /// A value of this shape, with a new parameter for each of its words.
    fn given(&mut self, shape: &Shape, name: Option<Name>, span: Span, params: &mut Vec<Var>) -> Expr {
        shape.expr(name, span, &mut |name| {
            params.push(self.var(name, Pool::Perhaps));
            params[params.len() - 1].at(span)
        })
    }

    fn finish(self, params: Vec<Var>, body: Expr) -> Option<Function> {
        // This pays for the later passes too.
        self.cx.budget.spend(2000 + 500 * self.nodes as u64).ok()?;
        let params = params.into_iter().map(|param| (param, self.certain.contains(&param))).collect();
        Some(Function { params, body, vars: self.vars })
    }

    fn var(&mut self, name: Option<Name>, pool: Pool) -> Var {
        Var::new(&mut self.vars, name, pool)
    }

    fn value(&mut self, node: &Node, scope: &Scope) -> Option<Expr> {
        self.node(node, scope, false)
    }

    fn values(&mut self, nodes: &[Node], scope: &Scope) -> Option<Vec<Expr>> {
        nodes.iter().map(|node| self.value(node, scope)).collect()
    }

    /// `last` says that its value is that of the whole rule.
    fn node(&mut self, node: &Node, scope: &Scope, last: bool) -> Option<Expr> {
        let node = node.ordinary();
        let expr = self.unmarked(node, scope, last)?;
        let may_wait = match node.form {
            code::Form::With(..) => true,
            code::Form::Let(_) | code::Form::Choose(..) | code::Form::Match(..) => false,
            _ => !expr.parts.is_empty() && expr.dice() != Dice::None,
        };
        Some(if last && may_wait { self.marked(node, scope, expr) } else { expr })
    }

    fn marked(&mut self, node: &Node, scope: &Scope, expr: Expr) -> Expr {
        if matches!(expr.form, Form::Mark(_) | Form::Constant(_) | Form::Var(_)) {
            return expr;
        }
        let (slots, mut parts) = (slots_read(node, scope.names.len()), Vec::new());
        let shapes = slots.iter().map(|slot| Some(Shape::of(scope.get(*slot, node.span)?, true, &mut parts)));
        match shapes.collect::<Option<_>>() {
            Some(shapes) if parts.iter().all(|held| held.parts.is_empty()) => {
                let number = self.sites.at(node, scope.owner, scope.frame, &scope.names, shapes);
                parts.push(expr);
                Expr::new(Form::Mark(number), parts, node.span)
            }
            _ => expr,
        }
    }

    fn unmarked(&mut self, node: &Node, scope: &Scope, last: bool) -> Option<Expr> {
        (self.nodes, self.depth) = (self.nodes + 1, self.depth + 1);
        let fits = self.nodes <= MOST_NODES && self.depth <= MOST_DEPTH;
        let expr = if fits { crate::stack::deeper(|| self.form(node.ordinary(), scope, last)) } else { None };
        self.depth -= 1;
        expr
    }

    fn form(&mut self, node: &Node, scope: &Scope, last: bool) -> Option<Expr> {
        let span = node.span;
        let (operation, args) = match &node.form {
            code::Form::Constant(value) => return Some(Expr::constant(value.clone(), span)),
            code::Form::Local(slot) => return scope.get(*slot, span),
            code::Form::Global(_) | code::Form::Supposed(_) if let Some(value) = self.defined(node) => {
                return Some(Expr::constant(value, span));
            }
            code::Form::Binary(op, sides) if last && let Some(sum) = self.running_total(*op, sides, scope, span) => {
                return sum;
            }
            code::Form::Binary(op, sides) => {
                (Operation::Binary(*op), self.values(&sides[..], scope)?.into_iter().map(operand).collect())
            }
            code::Form::Versus(ties, sides) => (Operation::Versus(*ties), self.values(&sides[..], scope)?),
            code::Form::Native(native, args) if last && *native == &TRUTH && self.goes_on(&args[0], scope) => {
                return Some(Expr::new(Form::Truth, [self.node(&args[0], scope, true)?], span));
            }
            code::Form::Native(native, args) if last && *native == &TURNS => {
                let turns = self.sites.recursion(args[0].as_constant()?)?;
                return Some(Variant::call(&turns, self.values(&args[1..], scope)?, span));
            }
            code::Form::Native(native, args) => (Operation::Native(native), self.values(args, scope)?),
            code::Form::List(items) => (Operation::List, self.values(items, scope)?),
            code::Form::Record(fields) => {
                let values = fields.iter().map(|(_, field)| self.value(field, scope)).collect::<Option<_>>()?;
                (Operation::Record(fields.iter().map(|(name, _)| *name).collect()), values)
            }
            code::Form::Field(of, name) => (Operation::Field(*name), vec![self.value(of, scope)?]),
            code::Form::Call(call) => return self.call(node, call, scope, last),
            code::Form::Lambda(routine) => {
                let blank = Closure::new(routine.clone(), routine.captured.iter().map(|_| Value::Nothing).collect());
                let blank = Some(Expr::constant(blank.value(), span));
                if routine.captured.is_empty() {
                    return blank;
                }
                let captured = routine.captured.iter().map(|(slot, _)| scope.get(*slot, span));
                (Operation::Native(&CLOSURE), std::iter::once(blank).chain(captured).collect::<Option<_>>()?)
            }
            code::Form::OrElse(slot, default) => {
                let given = scope.get(*slot, span)?;
                return match given.form {
                    Form::Constant(Value::Nothing) => self.value(default, scope),
                    Form::Var(_) => {
                        let left_out = Expr::apply(Operation::Native(&LEFT_OUT), [given.clone()], span);
                        Some(Expr::new(Form::If, [left_out, self.value(default, scope)?, given], span))
                    }
                    _ => Some(given),
                };
            }
            code::Form::Let(binding) => {
                let (value, name) =
                    (self.value(&binding.value, scope)?, binding.guard.as_ref().map(|guard| guard.name));
                return self.bind(value, name, binding.guard.is_some(), &mut |this, value| {
                    this.node(&binding.rest, &scope.with(binding.slot, name, value), last)
                });
            }
            code::Form::With(throwing, thrown, then) => return self.with(node, *throwing, thrown, then, scope, last),
            code::Form::Choose(slot, branches) => {
                let [yes, no] = [0, 1].map(|side| self.node(&branches[side], scope, last));
                return Some(Expr::new(Form::If, [scope.get(*slot, span)?, yes?, no?], span));
            }
            code::Form::Match(slot, arms) => return self.arms(&scope.get(*slot, span)?, arms, scope, last),
            _ => return self.written(node, scope),
        };
        Some(Expr::apply(operation, args, span))
    }

    /// The value of a top-level name, if it comes at once and rests on nothing inexact.
    fn defined(&mut self, name: &Node) -> Option<Value> {
        let (accuracy, outer) = (std::mem::take(&mut self.cx.accuracy), self.cx.budget.begin(LOOK, u64::MAX));
        let value = name.run(&mut [], self.cx).ok().filter(|_| self.cx.accuracy.method == Method::Exact);
        self.cx.budget.end(outer);
        self.cx.accuracy = accuracy;
        value
    }

    fn written(&mut self, node: &Node, scope: &Scope) -> Option<Expr> {
        let slots = slots_read(node, scope.slots.len());
        let args = slots.iter().map(|slot| scope.get(*slot, node.span)).collect::<Option<Vec<_>>>()?;
        let code = routine(slots.iter().map(|slot| (*slot, scope.names[*slot])), Vec::new(), scope.frame, node.clone());
        Some(Expr::apply(Operation::Written(Arc::new(code)), args, node.span))
    }

    fn with(
        &mut self,
        node: &Node,
        throwing: Throwing,
        thrown: &Node,
        then: &Routine,
        scope: &Scope,
        last: bool,
    ) -> Option<Expr> {
        let (mut source, param, span) = (self.value(thrown, scope)?, &then.params[0], node.span);
        let inner = |value: Expr| Scope { owner: then.id, ..scope.with(param.slot, param.name, value) };
        let is_plain = source.dice() == Dice::None && !source.is_target();
        match &then.body.form {
            code::Form::Choose(..) if is_plain => return self.unmarked(&then.body, &inner(source), last),
            code::Form::Loop(repeat) if repeat.binders.len() == 1 && is_plain => {
                return self.repeat(repeat, source, &inner(Expr::constant(Value::Nothing, span)), span);
            }
            // The middle of `a < b < c` is not thrown in the order in which it is written.
            _ if then.is_chain && is_plain => {
                let total = Expr::apply(Operation::Native(&TOTAL), [source], span);
                return self.bind(total, None, true, &mut |this, value| this.node(&then.body, &inner(value), last));
            }
            _ if then.is_chain => return self.written(node, scope),
            // In a game, a call may give a choice and not dice.
            _ if throwing == Throwing::Hands
                && is_plain
                && matches!(source.form, Form::Apply(_))
                && !(self.game && source.is_opaque()) =>
            {
                source = Expr::apply(Operation::Native(&UNSEEN), [source], thrown.span);
            }
            _ => {}
        }
        let pool = if throwing == Throwing::Hands { source.pool() } else { Pool::No };
        self.throw(throwing, source, pool, then, scope, last).map(|throw| Expr { span, ..throw })
    }

    fn throw(
        &mut self,
        throwing: Throwing,
        source: Expr,
        pool: Pool,
        then: &Routine,
        scope: &Scope,
        last: bool,
    ) -> Option<Expr> {
        let (param, span) = (&then.params[0], source.span);
        let var = self.var(param.name, pool);
        self.thrown.extend(self.is_outcome(&source).then_some(var));
        let inner = Scope { owner: then.id, ..scope.with(param.slot, param.name, var.at(span)) };
        let rest = self.node(&then.body, &inner, last)?;
        Some(Expr::new(Form::Throw { var, throwing, site: then.number }, [source, rest], span))
    }

    fn repeat(&mut self, repeat: &Loop, items: Expr, scope: &Scope, span: Span) -> Option<Expr> {
        let (slot, name, _) = &repeat.binders[0];
        let var = self.var(Some(*name), Pool::No);
        let scope = scope.with(*slot, Some(*name), var.at(span));
        let always = Expr::constant(Value::Truth(true), span);
        let filter = repeat.filter.as_ref().map_or(Some(always), |filter| self.value(filter, &scope))?;
        let item = repeat.item.as_ref().map_or(Some(var.at(span)), |item| self.value(item, &scope))?;
        let form = Form::Loop { var, find: repeat.item.is_none() };
        if !self.certain.contains(&var) {
            return Some(Expr::new(form, [items, filter, item], span));
        }
        let checked = Form::Let { var: self.var(None, Pool::No), certain: true };
        Some(Expr::new(form, [items, Expr::new(checked, [var.at(span), filter], span), item], span))
    }

    fn arms(&mut self, subject: &Expr, arms: &[(Option<Node>, Node)], scope: &Scope, last: bool) -> Option<Expr> {
        let covered = arms.iter().position(|(pattern, _)| pattern.is_none());
        let mut rest = match covered {
            Some(place) => self.node(&arms[place].1, scope, last)?,
            None => Expr::apply(Operation::Native(&FAIL), [], subject.span),
        };
        let tested = &arms[..covered.unwrap_or(arms.len())];
        self.nodes += tested.len() * tested.len() / 4;
        for (pattern, value) in tested.iter().rev() {
            let pattern = self.value(pattern.as_ref()?, scope)?;
            let fits = Expr::apply(Operation::Native(&FITS), [subject.clone(), pattern], value.span);
            rest = Expr::new(Form::If, [fits, self.node(value, scope, last)?, rest], value.span);
        }
        Some(rest)
    }
}

/// Arithmetic on a record throws the dice in it, and totals its rolled pools.
fn operand(mut side: Expr) -> Expr {
    let span = side.span;
    match &side.form {
        Form::Constant(record @ Value::Record(_)) if record.has_dice() && !record.meta().contents.steps => {
            return Expr::apply(Operation::Native(&UNSEEN), [side], span);
        }
        Form::Apply(Operation::Record(_)) => {
            for field in
                side.parts.iter_mut().filter(|field| field.pool() == Pool::Surely && field.dice() == Dice::None)
            {
                *field = Expr::apply(Operation::Native(&TOTAL), [field.clone()], span);
            }
        }
        _ => {}
    }
    side
}
