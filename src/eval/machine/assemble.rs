//! From rewritten code to what the machine runs. It refuses no operation: each has the ordinary code to fall back on.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use super::code::{
    Action, Check, Code, Loop, Ordinary, Quick, Reduce, Sides, Slot, Statement, Term, Then, Throw, Wait,
};
use super::memory::{Memo, Memory};
use crate::eval::code::Throwing;
use crate::eval::rewrite::{
    Expr, FITS, Form, Function, LEFT_OUT, NUMBER, Operation, SAME, STAND_INS, TOTAL, Var, Variant,
};
use crate::eval::{forms, places};
use crate::model::Op;

pub(super) struct Assembler<'a> {
    memory: &'a mut Memory,
    /// By slot.
    scope: Vec<Var>,
    /// The functions that are called, by number.
    callees: &'a mut dyn FnMut(&Arc<Variant>) -> usize,
    /// Each lifted function, with what it is given.
    pub lifted: Vec<(Ordinary, Vec<Expr>)>,
}

fn check(certain: bool) -> Check {
    if certain { Check::Certain } else { Check::Anything }
}

/// In steps of the budget.
fn cost(exprs: &[Expr]) -> u64 {
    2 + exprs.iter().map(|expr| 3 * expr.size() as u64 / 2).sum::<u64>()
}

/// Whether it may meet dice that it would have to wait for.
fn may_stop(expr: &Expr) -> bool {
    !matches!(expr.form, Form::Constant(_) | Form::Var(_) | Form::Apply(_)) || expr.parts.iter().any(may_stop)
}

/// As [`Throw::steady`].
fn steady_arguments(throw: &Expr) -> Option<Vec<bool>> {
    let [_, Expr { form: Form::Call(_), parts: args, .. }] = &throw.parts[..] else { return None };
    let thrown = match &throw.form {
        Form::Throw { var, .. } => std::slice::from_ref(var),
        Form::Exits(exits) => exits.first()?,
        _ => return None,
    };
    Some(args.iter().map(|arg| !arg.free().iter().any(|var| thrown.contains(var))).collect())
}

impl<'a> Assembler<'a> {
    pub fn new(
        memory: &'a mut Memory,
        params: &[(Var, bool)],
        callees: &'a mut dyn FnMut(&Arc<Variant>) -> usize,
    ) -> Self {
        Self { memory, scope: params.iter().map(|(param, _)| *param).collect(), callees, lifted: Vec::new() }
    }

    /// None where it needs more slots than there are, or holds a constant that is no word.
    pub fn code(&mut self, function: &Function) -> Option<Code> {
        self.next_slot()?;
        let checks = function.params.iter().map(|(_, certain)| check(*certain)).collect();
        Some(Code { checks, body: self.statement(&function.body, None)? })
    }

    fn next_slot(&self) -> Option<Slot> {
        self.scope.len().try_into().ok()
    }

    fn binding<T>(&mut self, vars: &[Var], rest: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.scope.extend(vars);
        let rest = self.next_slot().and_then(|_| rest(self));
        self.scope.truncate(self.scope.len() - vars.len());
        rest
    }

    /// `wait` is that of the latest mark.
    fn statement(&mut self, expr: &Expr, wait: Option<&Rc<Wait>>) -> Option<Statement> {
        let (parts, slot) = (&expr.parts, self.next_slot()?);
        // A throw that the passes have seen, and left, is made there and then. No mark before it holds after it.
        let wait = wait.filter(|_| !expr.throws() && !matches!(expr.form, Form::Exits(_)));
        let (throwing, site, then) = match &expr.form {
            Form::Mark(site) => {
                let (code, held) = parts.split_last()?;
                let wait = Rc::new(Wait(*site, self.terms(held)?));
                return self.statement(code, Some(&wait));
            }
            Form::Wait(site) => return Some(Statement(Action::Wait(Wait(*site, self.terms(parts)?)), cost(parts))),
            Form::Call(function) => {
                return Some(Statement(Action::Call((self.callees)(function), self.terms(parts)?), cost(parts)));
            }
            Form::CallValue => {
                let params: Vec<_> = (0..parts.len() as u32).map(Var::numbered).collect();
                let args: Vec<_> = params.iter().map(|param| param.at(expr.span)).collect();
                let call = Memo::new(params, Expr::apply(Operation::Call([].into()), args, expr.span));
                return Some(Statement(Action::CallValue(self.terms(parts)?, self.memory.new_memo(call)), cost(parts)));
            }
            Form::Let { var, certain } => {
                let rest = Box::new(self.binding(&[*var], |this| this.statement(&parts[1], wait))?);
                return Some(Statement(
                    Action::Let(slot, check(*certain), self.term(&parts[0])?, rest),
                    cost(&parts[..1]),
                ));
            }
            Form::Add => {
                let rest = Box::new(self.statement(&parts[1], None)?);
                return Some(Statement(Action::Add(self.term(&parts[0])?, rest), cost(&parts[..1])));
            }
            Form::Truth => {
                let rest = Box::new(self.statement(&parts[0], None)?);
                return Some(Statement(Action::Inside(forms::TRUTH.awaiting(expr.span), rest), 4));
            }
            Form::Throw { var, throwing, site } => {
                (*throwing, *site, Then::Bind(slot, self.binding(&[*var], |this| this.statement(&parts[1], wait))?))
            }
            Form::If => (
                Throwing::Truth,
                0,
                Then::Branches([self.statement(&parts[1], wait)?, self.statement(&parts[2], wait)?]),
            ),
            Form::Exits(exits) => {
                let arms = exits
                    .iter()
                    .zip(&parts[1..])
                    .map(|(vars, arm)| self.binding(vars, |this| this.statement(arm, None)));
                (Throwing::Outcome, 0, Then::Exits(slot, arms.collect::<Option<_>>()?))
            }
            _ => return Some(Statement(Action::End(self.term(expr)?), cost(std::slice::from_ref(expr)))),
        };
        let (source, number) = (self.term(&parts[0])?, self.memory.new_throw());
        let (span, wait, steady) = (parts[0].span, wait.cloned(), steady_arguments(expr));
        let throw = Throw { source, throwing, site, span, number, wait, then, steady };
        Some(Statement(Action::Throw(Box::new(throw)), cost(&parts[..1])))
    }

    pub fn terms(&mut self, exprs: &[Expr]) -> Option<Vec<Term>> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        let quick = self.part(expr)?;
        if !may_stop(expr) {
            return Some(quick);
        }
        let free = expr.free();
        let args = free.iter().map(|var| self.part(&var.at(expr.span))).collect::<Option<_>>()?;
        let whole = Term::Apply(Quick::Never, self.memory.new_memo(Memo::new(free, expr.clone())), args);
        Some(Term::Or(Box::new([quick, whole])))
    }

    fn parts(&mut self, exprs: &[Expr]) -> Option<Vec<Term>> {
        exprs.iter().map(|expr| self.part(expr)).collect()
    }

    fn part(&mut self, expr: &Expr) -> Option<Term> {
        let (parts, slot) = (&expr.parts, self.next_slot()?);
        let (var, must_be) = match &expr.form {
            Form::Constant(value) => return self.memory.store.word(value).map(Term::Constant),
            Form::Var(var) => {
                return self.scope.iter().rposition(|own| own == var).map(|slot| Term::Local(slot as Slot));
            }
            Form::Apply(operation) => return self.applied(operation, expr),
            Form::If => {
                return Some(Term::If(Box::new([self.part(&parts[0])?, self.part(&parts[1])?, self.part(&parts[2])?])));
            }
            Form::Loop { var, find } => {
                let (filter, item) = self.binding(&[*var], |this| this.part(&parts[1]).zip(this.part(&parts[2])))?;
                let items = self.part(&parts[0])?;
                return Some(Term::Loop(Box::new(Loop {
                    slot,
                    find: *find,
                    items,
                    filter,
                    item,
                    cost: cost(&parts[1..]),
                })));
            }
            Form::Let { var, certain } => (var, check(*certain)),
            Form::Throw { var, throwing, .. } => (var, Check::Thrown(*throwing)),
            _ => return None,
        };
        let both = [self.part(&parts[0])?, self.binding(&[*var], |this| this.part(&parts[1]))?];
        Some(Term::Let(slot, must_be, Box::new(both)))
    }

    fn applied(&mut self, operation: &Operation, expr: &Expr) -> Option<Term> {
        // `floor(a / b)` and `a / b > c` would make a fraction on the way, so each is taken as one operation.
        let quotient = match (operation, &expr.parts[..]) {
            (Operation::BuiltIn("floor" | "ceil", _), [first]) | (Operation::Binary(Op::Compare(_)), [first, _]) => {
                Some(first).filter(|first| first.form == Form::Apply(Operation::Binary(Op::Divide)))
            }
            _ => None,
        };
        let args = &quotient.map_or(Cow::from(&expr.parts), |own| [&own.parts, &expr.parts[1..]].concat().into());
        let params: Vec<_> = (0..args.len() as u32).map(Var::numbered).collect();
        let mut body: Vec<_> = params.iter().map(|param| param.at(expr.span)).collect();
        if let Some(quotient) = quotient {
            let sides: Vec<_> = body.drain(..2).collect();
            body.insert(0, Expr::new(quotient.form.clone(), sides, quotient.span));
        }
        let ordinary = self.memory.new_memo(Memo::new(params, Expr::apply(operation.clone(), body, expr.span)));
        let mut terms = self.parts(args)?;
        let quick = match operation {
            Operation::Binary(Op::Compare(comparison)) if quotient.is_some() => Quick::Ratio(*comparison),
            Operation::Binary(op) => {
                let sides = Box::new(Sides(terms.try_into().ok()?, ordinary));
                return Some(match op {
                    Op::Add => Term::Add(sides),
                    Op::Subtract => Term::Subtract(sides),
                    Op::Compare(comparison) => Term::Compare(*comparison, sides),
                    Op::Max => Term::Max(sides),
                    Op::Min => Term::Min(sides),
                    _ => Term::Binary(*op, sides),
                });
            }
            Operation::Field(name) => return Some(Term::Field(*name, ordinary, Box::new(terms.pop()?))),
            Operation::List => Quick::List(self.memory.store.list_shape(args.len())),
            Operation::Record(names) => Quick::Record(self.memory.store.record_shape(names)),
            Operation::BuiltIn("with", call) if call.names.len() + 1 == args.len() => {
                Quick::With(call.names[..].into())
            }
            Operation::BuiltIn(name, call) if call.names.is_empty() => match (*name, args.len()) {
                (_, 1) if let Some(reduce) = reducing(name) => {
                    return Some(Term::Reduce(reduce, ordinary, Box::new(terms.pop()?)));
                }
                ("floor", 2) => Quick::Floor,
                ("ceil", 2) => Quick::Ceil,
                ("abs", 1) => Quick::Abs,
                ("clamp", 3) => Quick::Clamp,
                ("values", 1) => Quick::Values,
                ("join", _) => Quick::Join,
                _ => Quick::Never,
            },
            Operation::Lifted(_) => {
                self.lifted.push((ordinary, args.to_vec()));
                Quick::Never
            }
            _ if operation.is(&forms::INDEX) => Quick::Index,
            _ if operation.is(&forms::IN) => Quick::In,
            _ if operation.is(&FITS) => Quick::Fits,
            _ if operation.is(&forms::TRUTH) => Quick::Truth,
            _ if operation.is(&forms::NOT) => Quick::Not,
            _ if operation.is(&places::PUT) => Quick::Put,
            _ if operation.is(&places::UNLESS_NAMED_BY_VALUE) => Quick::IfField,
            _ if operation.is(&TOTAL) => Quick::Total,
            _ if operation.is(&NUMBER) => Quick::Number,
            _ if operation.is(&SAME) => Quick::Same,
            _ if operation.is(&STAND_INS) => Quick::StandIns,
            _ if operation.is(&LEFT_OUT) => Quick::LeftOut,
            _ => Quick::Never,
        };
        Some(Term::Apply(quick, ordinary, terms))
    }
}

fn reducing(built_in: &str) -> Option<Reduce> {
    Some(match built_in {
        "sum" => Reduce::Sum,
        "len" => Reduce::Len,
        "min" => Reduce::Min,
        "max" => Reduce::Max,
        "any" => Reduce::Any,
        "all" => Reduce::All,
        _ => return None,
    })
}
