//! Parts a run of throws from the rest of the rule: what goes into its function, what that is given, and what it gives.

use std::sync::Arc;

use crate::eval::rewrite::Aim;
use crate::eval::rewrite::expr::{Dice, Expr, Form, Function, Pool, Var};
use crate::eval::rewrite::operation::{EXIT, Operation, TOTAL};
use crate::eval::rewrite::uses::{hands_on, is_totalled, mixes, only_totals, waits};
use crate::model::Value;

/// More readings of a pool than these, asked whether or not they are needed, may cost more than asking as it goes.
const MOST_READINGS: usize = 6;

/// Makes dice a function of what they read.
pub(super) fn lift_whole(dice: &mut Expr, aim: Aim, vars: &mut u32) {
    let mut run = Run::new(aim, vars);
    if !dice.parts.is_empty()
        && let Some(body) = run.inner(dice, true)
    {
        *dice = run.call(body);
    }
}

pub(super) struct Lifted {
    pub exits: Expr,
    /// Names that do not depend on the dice, and are now bound before them.
    pub floated: Vec<Expr>,
    /// Whether it is one throw, which gives its own outcome or total and nothing else.
    pub is_bare: bool,
}

/// A run of throws, as it is parted from the rest of the rule.
pub(super) struct Run<'a> {
    aim: Aim<'a>,
    /// How many variables are numbered.
    vars: &'a mut u32,
    /// The variables in sight that are bound in the function, and those that are bound after it.
    inside: Vec<Var>,
    later: Vec<Var>,
    /// The function's parameters, and what each is given.
    inputs: Vec<(Var, Expr)>,
    /// Of the way out that is in hand, with what the function gives each.
    outputs: Vec<(Var, Expr)>,
    exits: Vec<(Vec<Var>, Expr)>,
    floated: Vec<Expr>,
    throws: usize,
}

impl<'a> Run<'a> {
    pub fn new(aim: Aim<'a>, vars: &'a mut u32) -> Self {
        let (inside, later, inputs, outputs, exits, floated) = Default::default();
        Self { aim, vars, inside, later, inputs, outputs, exits, floated, throws: 1 }
    }

    /// None where the rest of the rule needs the dice of a pool themselves.
    pub fn of(mut self, throw: &Expr) -> Option<Lifted> {
        let (source, var) = (self.inner(&throw.parts[0], true)?, throw.binder()?);
        self.inside.push(var);
        let body = Expr::new(throw.form.clone(), [source, self.cut(&throw.parts[1], true)?], throw.span);
        let is_bare = self.throws == 1 && matches!(&self.exits[..], [(only, _)] if only[..] == [var]);
        let (vars, arms): (Vec<_>, Vec<_>) = std::mem::take(&mut self.exits).into_iter().unzip();
        let parts: Vec<_> = std::iter::once(self.call(body)).chain(arms).collect();
        Some(Lifted { exits: Expr::new(Form::Exits(vars), parts, throw.span), floated: self.floated, is_bare })
    }

    fn call(&mut self, body: Expr) -> Expr {
        let (inputs, span) = (std::mem::take(&mut self.inputs), body.span);
        let (params, args): (Vec<_>, Vec<_>) = inputs.into_iter().map(|(param, arg)| ((param, false), arg)).unzip();
        Expr::apply(Operation::Lifted(Arc::new(Function { params, body, vars: *self.vars })), args, span)
    }

    /// The function's share of code that ends the rule. It is `sure` to run, or else lies under a condition.
    fn cut(&mut self, expr: &Expr, sure: bool) -> Option<Expr> {
        let before =
            (self.inside.len(), self.later.len(), self.inputs.len(), self.exits.len(), self.floated.len(), self.throws);
        self.step(expr, sure).or_else(|| {
            self.inside.truncate(before.0);
            self.later.truncate(before.1);
            self.inputs.truncate(before.2);
            self.exits.truncate(before.3);
            self.floated.truncate(before.4);
            self.throws = before.5;
            self.outputs.clear();
            self.exit(expr)
        })
    }

    /// The same, with its first step taken in. None where that is better left out, or leads to what cannot be handed on.
    fn step(&mut self, expr: &Expr, sure: bool) -> Option<Expr> {
        let mut step = expr;
        while let Form::Mark(_) = step.form {
            step = &step.run_parts()[0];
        }
        let takes = match step.form {
            _ if !step.reads(&self.inside) => false,
            Form::Let { .. } if sure && !step.parts[0].reads(&self.inside) && step.parts[0].dice() == Dice::None => {
                let hole = Expr::constant(Value::Nothing, step.span);
                self.floated.push(Expr::new(step.form.clone(), [step.parts[0].clone(), hole], step.span));
                return self.cut(&step.parts[1], sure);
            }
            Form::Throw { var, .. } if step.throws() => {
                let reads_its_dice = |pool: &Var| pool.pool != Pool::No && !only_totals(&step.parts[0], *pool, true);
                self.inside.iter().any(reads_its_dice)
                    || self.uses_up(step)
                    || self.meets(&step.parts[1], self.inside.clone(), vec![var])
            }
            Form::Let { .. } | Form::Throw { .. } if self.only_stores(&step.parts[0]) => false,
            Form::Let { .. } => step.parts[0].dice() == Dice::None && !self.may_hide_dice(&step.parts[0]),
            Form::Throw { .. } | Form::If => true,
            _ => false,
        };
        let first = takes.then(|| self.tried(&step.parts[0]))??;
        let (outer, mut parts) = (self.inside.len(), vec![first]);
        self.throws += usize::from(step.throws());
        self.inside.extend(step.binder());
        for part in &step.parts[1..] {
            parts.push(self.cut(part, sure && step.form != Form::If)?);
        }
        self.inside.truncate(outer);
        Some(Expr::new(step.form.clone(), parts, step.span))
    }

    /// Whether a throw's dice come from the function's, and nothing after it reads those, as with hits and then saves.
    fn uses_up(&self, throw: &Expr) -> bool {
        let read: Vec<_> = throw.parts[0].free().into_iter().filter(|var| self.inside.contains(var)).collect();
        !read.is_empty() && !throw.parts[1].reads(&read) && self.keeps_together(&throw.parts[0], &self.inside)
    }

    /// Whether it is best left outside, since the function could not hand on dice that turned up in its value.
    fn may_hide_dice(&self, expr: &Expr) -> bool {
        let reads_a_pool = expr.parts.iter().any(|part| part.pool() == Pool::Surely && part.reads(&self.inside));
        let is_unseen = || expr.is_opaque() || expr.free().iter().any(|var| !self.inside.contains(var));
        self.aim.hides_dice && !reads_a_pool && is_unseen()
    }

    /// Whether it puts plain outcomes beside other values, which would all have to be given to the function in vain.
    fn only_stores(&self, expr: &Expr) -> bool {
        let reads_a_pool = self.inside.iter().any(|var| var.pool != Pool::No && expr.reads(&[*var]));
        expr.is_holder() && mixes(expr, &self.inside) && !reads_a_pool
    }

    /// Whether something that the function could work out reads both sets of variables, or what is made of them.
    fn meets(&self, expr: &Expr, mut ours: Vec<Var>, mut theirs: Vec<Var>) -> bool {
        if !(expr.reads(&ours) && expr.reads(&theirs)) && expr.binder().is_none() {
            return false;
        }
        let both = [&ours[..], &theirs[..]].concat();
        let joins = match expr.form {
            Form::Apply(_) if !expr.is_holder() => Some(expr),
            Form::If => Some(&expr.parts[0]).filter(|condition| condition.reads(&both)),
            _ => None,
        };
        if joins.is_some_and(|part| self.keeps_together(part, &both)) {
            return true;
        }
        if let Some(var) = expr.binder() {
            ours.extend(expr.parts[0].reads(&ours).then_some(var));
            theirs.extend(expr.parts[0].reads(&theirs).then_some(var));
        }
        expr.run_parts().iter().any(|part| self.meets(part, ours.clone(), theirs.clone()))
    }

    /// Whether it is best worked out whole from these variables: it reads nothing wide, and adds nothing else to them.
    fn keeps_together(&self, expr: &Expr, thrown: &[Var]) -> bool {
        !mixes(expr, thrown) && !expr.reads_wide(thrown, self.aim.wide)
    }

    /// As [`Self::inner`], with no trace left if it fails.
    fn tried(&mut self, expr: &Expr) -> Option<Expr> {
        let (inputs, inside) = (self.inputs.len(), self.inside.len());
        let inner = if self.aim.game && expr.dice() == Dice::Any { None } else { self.inner(expr, false) };
        if inner.is_none() {
            self.inputs.truncate(inputs);
            self.inside.truncate(inside);
        }
        inner
    }

    /// An expression as the function would have it. None where it reads what is bound later, or, unless it is `needed`,
    /// what is wide.
    fn inner(&mut self, expr: &Expr, needed: bool) -> Option<Expr> {
        match expr.form {
            Form::Constant(_) => return Some(expr.clone()),
            Form::Var(var) if self.later.contains(&var) => return None,
            Form::Var(var) if self.inside.contains(&var) => return Some(expr.clone()),
            _ if expr.ends_the_rule() => return None,
            _ if expr.is_cheap()
                && !expr.reads(&self.inside)
                && !expr.reads(&self.later)
                && !expr.free().is_empty() =>
            {
                return (needed || !expr.is_wide(self.aim.wide)).then(|| self.input(expr.clone()));
            }
            // The dice for each item may be narrow where the list is not, and the machine can then put them in a list.
            Form::Loop { find: false, .. }
                if expr.parts[2].dice() == Dice::Plain
                    && !expr.reads(&self.inside)
                    && !expr.reads(&self.later)
                    && expr.reads_wide(&[], self.aim.wide) =>
            {
                let mut list = expr.clone();
                lift_whole(&mut list.parts[2], self.aim, self.vars);
                return needed.then(|| self.input(list));
            }
            _ => {}
        }
        let (outer, mut parts) = (self.inside.len(), Vec::new());
        for (place, part) in expr.parts.iter().enumerate() {
            self.inside.extend(expr.binder().filter(|_| place == 1));
            parts.push(self.inner(part, needed)?);
        }
        self.inside.truncate(outer);
        Some(Expr::new(expr.form.clone(), parts, expr.span))
    }

    /// The parameter that is given this value.
    fn input(&mut self, value: Expr) -> Expr {
        let (known, span) =
            (self.inputs.iter().find(|(_, input)| *input == value).map(|(param, _)| *param), value.span);
        let param = known.unwrap_or_else(|| Var::new(self.vars, None, Pool::No));
        self.inputs.extend(known.is_none().then_some((param, value)));
        param.at(span)
    }

    /// Leaves the function, for the rest of the rule.
    fn exit(&mut self, expr: &Expr) -> Option<Expr> {
        let rest = self.outer(expr, !self.aim.keeps_pools)?;
        let (vars, values): (Vec<_>, Vec<_>) = std::mem::take(&mut self.outputs).into_iter().unzip();
        let is_pool = |var: &Var| var.pool == Pool::Surely;
        let pools: Vec<_> = self.inside.iter().copied().filter(is_pool).collect();
        if values.iter().filter(|value| value.reads(&pools)).count() > MOST_READINGS {
            return None;
        }
        let way = (vars, rest);
        let number = self.exits.iter().position(|known| *known == way).unwrap_or(self.exits.len());
        self.exits.extend((number == self.exits.len()).then_some(way));
        let list: Vec<_> = std::iter::once(Expr::constant(Value::count(number), expr.span)).chain(values).collect();
        Some(Expr::apply(Operation::Native(&EXIT), list, expr.span))
    }

    /// An expression as the rest of the rule would have it. A rolled pool there is `totalled` or not.
    fn outer(&mut self, expr: &Expr, totalled: bool) -> Option<Expr> {
        let thrown: Vec<_> = expr.free().into_iter().filter(|var| self.inside.contains(var)).collect();
        match expr.form {
            _ if thrown.is_empty() => return Some(expr.clone()),
            Form::Var(var) => return self.output(expr.clone(), var.pool != Pool::No, totalled),
            // The code as written must be able to go on from a mark, so it stays only where totals will do for that. It
            // keeps apart the outcomes that it holds, so it must also be needed.
            Form::Mark(_) => {
                let code = &expr.run_parts()[0];
                let is_needed = self.aim.hides_dice || waits(code);
                if !is_needed || !thrown.iter().all(|&var| var.pool == Pool::No || only_totals(code, var, totalled)) {
                    return self.outer(code, totalled);
                }
                thrown
                    .iter()
                    .try_for_each(|var| self.output(var.at(expr.span), var.pool != Pool::No, true).map(drop))?;
                return Some(expr.clone());
            }
            _ if expr.dice() == Dice::None
                && !mixes(expr, &self.inside)
                && !self.may_hide_dice(expr)
                && (totalled || expr.pool() != Pool::Surely)
                && !hands_on(expr, &thrown, totalled) =>
            {
                if let Some(inner) = self.tried(expr) {
                    return self.output(inner, totalled && expr.pool() != Pool::No, totalled);
                }
            }
            _ => {}
        }
        let (outer, mut parts) = (self.later.len(), Vec::new());
        for (place, part) in expr.parts.iter().enumerate() {
            self.later.extend(expr.binder().filter(|_| place == 1));
            let totalled = is_totalled(expr, place, totalled);
            parts.push(if expr.totals_items() && mixes(part, &self.inside) {
                let items = part.parts.iter().map(|item| self.outer(item, true)).collect::<Option<Vec<_>>>()?;
                Expr::new(part.form.clone(), items, part.span)
            } else {
                self.outer(part, totalled)?
            });
        }
        self.later.truncate(outer);
        Some(Expr::new(expr.form.clone(), parts, expr.span))
    }

    /// The variable by which the rest of the rule knows a value of the function's.
    fn output(&mut self, mut value: Expr, is_pool: bool, totalled: bool) -> Option<Expr> {
        let (own, span) = (if let Form::Var(var) = value.form { Some(var) } else { None }, value.span);
        if is_pool {
            value = totalled.then(|| Expr::apply(Operation::Native(&TOTAL), [value], span))?;
        }
        let known = self
            .outputs
            .iter()
            .find(|(var, other)| *other == value && own.is_none_or(|own| own == *var))
            .map(|(var, _)| *var);
        let var = known.or(own).unwrap_or_else(|| Var::new(self.vars, None, Pool::No));
        self.outputs.extend(known.is_none().then_some((var, value)));
        Some(var.at(span))
    }
}
