//! Names and arguments: which are written out where they are used, and which become variables.

use super::Resolver;
use crate::eval::rewrite::expr::{Dice, Expr, Form, Pool};
use crate::eval::rewrite::operation::{Operation, TOTAL};
use crate::eval::rewrite::uses::{hands_on, only_totals, only_use};
use crate::model::Name;

/// Of dice that are written out again wherever their name is used.
const MOST_REPEATED: usize = 40;

impl Resolver<'_> {
    /// Gives a value a name, unless it may as well be written out. Dice are, since each use throws them afresh, and so is
    /// a function, so that its calls can be inlined.
    pub(super) fn bind(
        &mut self,
        value: Expr,
        name: Option<Name>,
        certain: bool,
        rest: &mut dyn FnMut(&mut Self, Expr) -> Option<Expr>,
    ) -> Option<Expr> {
        let dice = value.dice();
        if let (Form::Var(var), true) = (&value.form, certain) {
            self.certain.push(*var);
        }
        let is_leaf = matches!(value.form, Form::Var(_) | Form::Constant(_));
        let is_repeated = value.function().is_some() || (dice == Dice::Plain && !certain);
        if (is_leaf && dice == Dice::None) || (is_repeated && value.size() <= MOST_REPEATED) {
            return rest(self, value);
        }
        let (var, span) =
            (self.var(name, if value.pool() == Pool::Surely { Pool::Surely } else { Pool::No }), value.span);
        self.thrown.extend(self.is_outcome(&value).then_some(var));
        let mut rest = rest(self, var.at(span))?;
        let certain = certain || self.certain.contains(&var);
        // A rolled pool that only passes through it could not be handed on by a lifted function.
        let passes_a_pool = !value.is_holder() && hands_on(&value, &value.free(), false);
        let is_totalled = passes_a_pool && dice == Dice::None && only_totals(&rest, var, false);
        let value = if is_totalled { Expr::apply(Operation::Native(&TOTAL), [value], span) } else { value };
        // In a game, a name may not keep a choice.
        if !certain
            && !self.game
            && value.is_cheap()
            && value.pool() == Pool::No
            && let Some(only) = only_use(&mut rest, var)
        {
            *only = value;
            return Some(rest);
        }
        Some(Expr::new(Form::Let { var, certain }, [value, rest], span))
    }

    /// Whether it is dice or what they have given, and is not added to anything else.
    pub(super) fn is_outcome(&self, expr: &Expr) -> bool {
        let is_thrown = |part: &Expr| part.dice() != Dice::None || part.reads(&self.thrown);
        let is_pure = |part: &Expr| part.free().is_empty() || self.is_outcome(part);
        is_thrown(expr) && (!expr.spreads() || expr.parts.iter().all(is_pure))
    }
}
