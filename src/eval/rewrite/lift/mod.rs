//! The fifth pass. A run of throws becomes a function of the few values that it reads, which gives only what the rest of
//! the rule reads. It is then listed once for all the states that agree in those values, and its paths merge.
//!
//! ```text
//! roll x = (min(a, 3))d6; roll y = 2d6; if x[1] > y[1] then go(a, b - 1) else go(a - 1, b)
//!
//! → f = (p) => { roll x = (p)d6; roll y = 2d6; if x[1] > y[1] then exit(0) else exit(1) }
//!   exits f(min(a, 3)) { 0: go(a, b - 1), 1: go(a - 1, b) }
//! ```
//!
//! A later throw that has a mark before it becomes a state of its own, unless it uses these up, or something reads it
//! together with them, or no other state would come to it.

mod run;

use super::Aim;
use super::expr::{Dice, Expr, Form, Function, Pool, Var};
use super::operation::Operation;
use super::uses::only_totals;
use crate::eval::code::Throwing;
use crate::model::Op;
use run::{Lifted, Run, lift_whole};

pub(super) fn lifted(function: Function, aim: Aim) -> Function {
    let copies = (aim.is_state && !aim.game).then(|| function.params.iter().map(|(param, _)| vec![*param]).collect());
    let mut lifter = Lifter { aim, vars: function.vars, copies };
    let body = match function.body.form {
        Form::Throw { .. } if aim.throws_first => lifter.lift(function.body),
        _ => lifter.last(function.body, None),
    };
    Function { params: function.params, body, vars: lifter.vars }
}

struct Lifter<'a> {
    aim: Aim<'a>,
    vars: u32,
    /// For each parameter, the variables that are it, give or take a constant. None once an outcome has a name.
    copies: Option<Vec<Vec<Var>>>,
}

impl Lifter<'_> {
    /// `wait` is the state of the latest mark.
    fn last(&mut self, mut expr: Expr, wait: Option<&Expr>) -> Expr {
        let (first, own) = match expr.form {
            Form::Throw { .. } if expr.throws() => {
                return wait.filter(|wait| self.may_be_shared(wait)).cloned().unwrap_or_else(|| self.lift(expr));
            }
            Form::Mark(site) => {
                let held = &expr.parts[..expr.parts.len() - 1];
                (held.len(), Some(Expr::new(Form::Wait(site), held, expr.span)))
            }
            Form::Add => (1, None),
            Form::Truth => (0, None),
            Form::Throw { .. } | Form::Let { .. } | Form::If => (1, wait.cloned()),
            _ => return expr,
        };
        self.note_copy(&expr);
        for place in first..expr.parts.len() {
            let part = expr.take(place);
            expr.parts[place] = self.last(part, own.as_ref());
        }
        match (&expr.form, expr.parts.last().map(|part| &part.form)) {
            (Form::Mark(_), Some(Form::Wait(_) | Form::Mark(_))) => expr.take(first),
            _ => expr,
        }
    }

    /// Whether different states or outcomes may come to this one from here. Otherwise it would only cost its own keeping.
    fn may_be_shared(&self, wait: &Expr) -> bool {
        self.copies.as_ref().is_none_or(|copies| !copies.iter().all(|own| wait.reads(own)))
    }

    fn note_copy(&mut self, binding: &Expr) {
        let (Some(var), Some(copies)) = (binding.binder(), &mut self.copies) else { return };
        let mut value = &binding.parts[0];
        while matches!(value.form, Form::Apply(Operation::Binary(Op::Add | Op::Subtract)))
            && value.parts[1].free().is_empty()
        {
            value = &value.parts[0];
        }
        if let Form::Var(source) = value.form {
            copies.iter_mut().filter(|own| own.contains(&source)).for_each(|own| own.push(var));
        }
    }

    /// Goes on with the part at this place, after a throw that `names` its outcome or not.
    fn after(&mut self, throw: &mut Expr, place: usize, names: bool) {
        let (copies, rest) = (self.copies.clone(), throw.take(place));
        self.copies.take_if(|_| names);
        throw.parts[place] = self.last(rest, None);
        self.copies = copies;
    }

    fn lift(&mut self, mut throw: Expr) -> Expr {
        let Form::Throw { var, throwing, site } = throw.form else { return throw };
        let chooses = self.aim.game && throw.parts[0].dice() == Dice::Any;
        let run = if chooses { None } else { Run::new(self.aim, &mut self.vars).of(&throw) };
        match run {
            // The rest wants the outcome itself, so there is nothing to merge.
            Some(Lifted { is_bare: true, .. }) if var.pool == Pool::No => {}
            Some(Lifted { is_bare: true, .. })
                if var.pool == Pool::Surely
                    && throwing == Throwing::Hands
                    && only_totals(&throw.parts[1], var, !self.aim.keeps_pools) =>
            {
                throw.form = Form::Throw { var, throwing: Throwing::Truth, site };
            }
            Some(Lifted { mut exits, floated, .. }) => {
                for place in 1..exits.parts.len() {
                    let names = matches!(&exits.form, Form::Exits(vars) if !vars[place - 1].is_empty());
                    self.after(&mut exits, place, names);
                }
                return floated.into_iter().rev().fold(exits, |rest, mut binding| {
                    binding.parts[1] = rest;
                    binding
                });
            }
            None => {}
        }
        if throw.throws() {
            lift_whole(&mut throw.parts[0], self.aim, &mut self.vars);
        }
        self.after(&mut throw, 1, true);
        throw
    }
}
