//! The second pass. It brings throws out of the expressions that they are nested in, so that what is left of those is
//! plain arithmetic and no roll need be built for each state.
//!
//! ```text
//! go(a - (bucket b 5+), b)            →     roll t = bucket b 5+; go(a - t, b)
//! if n > 0 and choose(…) then x …     →     if n > 0 then (if choose(…) then x …) else …
//! ```
//!
//! Dice are left where they are while all that goes into them is narrow, since the whole is then listed once.

use super::Aim;
use super::expr::{Dice, Expr, Form, Function, Pool, Var};
use super::operation::Operation;
use crate::eval::code::Throwing;
use crate::eval::forms;
use crate::model::Value;

/// How many nodes may be copied, to give each branch its own rest of the rule.
const MOST_COPIED: usize = 600;

pub(super) fn flattened(function: Function, aim: Aim) -> Function {
    let mut flattener = Flattener { aim, vars: function.vars, room: MOST_COPIED };
    let body = flattener.last(function.body);
    Function { body, vars: flattener.vars, ..function }
}

struct Flattener<'a> {
    aim: Aim<'a>,
    vars: u32,
    room: usize,
}

impl Flattener<'_> {
    /// For code whose value is that of the whole rule.
    fn last(&mut self, mut expr: Expr) -> Expr {
        match &expr.form {
            Form::Throw { .. } => match self.throw(expr) {
                Ok(changed) => return self.last(changed),
                Err(same) => expr = same,
            },
            Form::Call(variant) => {
                let rolled = variant.rolled();
                return self.call(expr, &rolled);
            }
            Form::Add if !self.aim.game && expr.parts[0].dice() != Dice::None => {
                let (var, span) = (self.var(Pool::No), expr.span);
                let amount = std::mem::replace(&mut expr.parts[0], var.at(span));
                return self.last(Expr::new(
                    Form::Throw { var, throwing: Throwing::Plain, site: 0 },
                    [amount, expr],
                    span,
                ));
            }
            Form::If | Form::Let { .. } | Form::Add | Form::Truth | Form::Mark(_) => {}
            _ => return expr,
        }
        for place in if expr.form == Form::If { 1 } else { expr.parts.len() - 1 }..expr.parts.len() {
            let part = expr.take(place);
            expr.parts[place] = self.last(part);
        }
        expr
    }

    fn var(&mut self, pool: Pool) -> Var {
        Var::new(&mut self.vars, None, pool)
    }

    /// The arguments at these places are thrown first thing by the function, so they may as well be thrown here.
    fn call(&mut self, mut call: Expr, rolled: &[usize]) -> Expr {
        let suits = |arg: &Expr| arg.pool() != Pool::Surely && arg.dice() != Dice::None && !arg.parts.is_empty();
        let Some(last) = rolled.iter().rposition(|&place| suits(&call.parts[place])) else { return call };
        let mut throws = Vec::new();
        // In a game the order counts, and any of the earlier ones may turn out to hold dice.
        for &place in &rolled[..=last] {
            if self.aim.game || suits(&call.parts[place]) {
                let var = self.var(call.parts[place].pool());
                throws.push((var, std::mem::replace(&mut call.parts[place], var.at(call.span))));
            }
        }
        let thrown = throws.into_iter().rev().fold(call, |rest, (var, source)| {
            let span = source.span;
            Expr::new(Form::Throw { var, throwing: Throwing::Hands, site: 0 }, [source, rest], span)
        });
        self.last(thrown)
    }

    /// One step towards a throw of bare dice. The error is the same throw, where there is no such step.
    fn throw(&mut self, mut throw: Expr) -> Result<Expr, Expr> {
        let Form::Throw { var, throwing, site } = throw.form else { return Err(throw) };
        let (source, span) = (&throw.parts[0], throw.span);
        if let (Form::Constant(Value::Truth(truth)), Form::If) = (&source.form, &throw.parts[1].form)
            && throw.parts[1].parts[0].form == Form::Var(var)
            && !throw.parts[1].parts[1..].iter().any(|branch| branch.free().contains(&var))
        {
            let taken = if *truth { 1 } else { 2 };
            return Ok(throw.parts[1].take(taken));
        } else if throwing == Throwing::Outcome || !throw.throws() {
            return Err(throw);
        }
        match &source.form {
            Form::Apply(operation) if operation.is(&forms::TRUTH) => {
                // Only a condition would refuse the same outcomes.
                if throwing == Throwing::Truth && tests_first(&throw.parts[1], var) {
                    throw.parts[0] = throw.parts[0].take(0);
                    return Ok(throw);
                } else if !self.is_worth_it(source) {
                    return Err(throw);
                }
                let var = self.var(Pool::No);
                let test = std::mem::replace(&mut throw.parts[0].parts[0], var.at(span));
                Ok(Expr::new(Form::Throw { var, throwing: Throwing::Truth, site }, [test, throw], span))
            }
            Form::Let { .. } => Ok(moved_inside(throw, &[1])),
            Form::Throw { .. } if !source.throws() || self.is_worth_it(source) => Ok(moved_inside(throw, &[1])),
            Form::If if let Some(room) = self.room.checked_sub(throw.parts[1].size()) => {
                self.room = room;
                Ok(moved_inside(throw, &[1, 2]))
            }
            Form::Apply(operation) if self.is_worth_it(source) => {
                let inner = match operation {
                    Operation::Binary(_) | Operation::Versus(crate::syntax::ast::Ties::Draw) => Throwing::Plain,
                    _ if throwing == Throwing::Hands && operation.holds_its_arguments() => throwing,
                    _ => return Err(throw),
                };
                let thrown: Vec<_> =
                    (0..source.parts.len()).filter(|&place| source.parts[place].dice() != Dice::None).collect();
                // A choice beside other dice is refused.
                if thrown.len() > 1 && self.aim.game && source.dice() == Dice::Any {
                    return Err(throw);
                }
                let (mut whole, mut throws) = (throw.take(0), Vec::new());
                let chooses = self.aim.game && whole.dice() == Dice::Any;
                thrown.into_iter().for_each(|place| self.take_dice(&mut whole.parts[place], inner, &mut throws));
                let rest = if chooses {
                    // Dice that turn up in its other parts would stand beside the choice.
                    let plain = self.var(Pool::No);
                    throw.parts[0] = plain.at(span);
                    Expr::new(Form::Let { var: plain, certain: true }, [whole, throw], span)
                } else {
                    throw.parts[0] = whole;
                    throw
                };
                Ok(throws.into_iter().rev().fold(rest, |rest, (var, throwing, dice)| {
                    Expr::new(Form::Throw { var, throwing, site }, [dice, rest], span)
                }))
            }
            _ => Err(throw),
        }
    }

    /// Leaves a variable for the dice in a part of what is thrown. Arithmetic on wide values stays, and so stays in one piece.
    fn take_dice(&mut self, part: &mut Expr, throwing: Throwing, throws: &mut Vec<(Var, Throwing, Expr)>) {
        if matches!(part.form, Form::Apply(Operation::Binary(_)))
            && part.dice() == Dice::Plain
            && self.is_worth_it(part)
        {
            let sides = part.parts.iter_mut().filter(|side| side.dice() != Dice::None);
            return sides.for_each(|side| self.take_dice(side, Throwing::Plain, throws));
        }
        let var = self.var(if throwing == Throwing::Hands { part.pool() } else { Pool::No });
        throws.push((var, throwing, std::mem::replace(part, var.at(part.span))));
    }

    /// Whether it cannot be listed whole, or would have to be for nearly every state, or only sets throws side by side.
    fn is_worth_it(&self, source: &Expr) -> bool {
        if source.is_holder() && source.parts.iter().filter(|part| part.dice() != Dice::None).count() > 1 {
            return true;
        }
        (self.aim.game && source.dice() == Dice::Any) || source.reads_wide(&[], self.aim.wide)
    }
}

/// Whether the first thing that it does is to branch on this variable.
fn tests_first(expr: &Expr, var: Var) -> bool {
    match expr.form {
        Form::If => expr.parts[0].form == Form::Var(var),
        Form::Throw { .. } | Form::Let { .. } => tests_first(&expr.parts[0], var),
        _ => false,
    }
}

/// The throw's source, with the throw round each of these parts of it.
fn moved_inside(mut throw: Expr, places: &[usize]) -> Expr {
    let mut source = throw.take(0);
    for &place in places {
        let mut copy = throw.clone();
        copy.parts[0] = source.take(place);
        source.parts[place] = copy;
    }
    source
}
