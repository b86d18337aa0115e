//! A choice whose options are each the rest of the rule becomes a choice among stand-ins, which is the same in many states.
//!
//! ```text
//! choose([go(n - 1), go(n - 2)])        →     if choose([first, second]) is first then go(n - 1) else go(n - 2)
//! choose([go(n - k) for k in moves])    →     k = moves[the place of choose(stand-ins for moves)]; go(n - k)
//! ```

use super::Resolver;
use super::scope::Scope;
use crate::diagnostic::Span;
use crate::eval::code::{self, Invocation, Loop, Node, Throwing};
use crate::eval::forms::INDEX;
use crate::eval::rewrite::expr::{Dice, Expr, Form, Pool};
use crate::eval::rewrite::operation::{FITS, Operation, STAND_INS};
use crate::model::{Choice, Detail, Op, Value};

const MOST_OPTIONS: usize = 30;

impl Resolver<'_> {
    /// For a choice that ends the rule. None where it is of another kind, and the inner None where it is too large.
    pub(super) fn choice(
        &mut self,
        choose: &Operation,
        call: &Invocation,
        scope: &Scope,
        span: Span,
    ) -> Option<Option<Expr>> {
        let is_named = call.names.len() == call.args.len();
        // A plain item of a list may be what a tactic knows the option by.
        let options = match &call.args[..] {
            named if is_named => named,
            [Node { form: code::Form::List(items), .. }] if items.iter().all(|item| self.goes_on(item, scope)) => items,
            // A strategy tells such options by their values.
            [Node { form: code::Form::With(Throwing::Outcome, items, then), .. }]
                if let code::Form::Loop(repeat) = &then.body.form
                    && let ([_], Some(option)) = (&repeat.binders[..], &repeat.item)
                    && self.cx.detail == Detail::Chances
                    && self.goes_on(option, scope) =>
            {
                let items = self.value(items, scope).filter(|items| items.dice() == Dice::None)?;
                let scope = scope.with(then.params[0].slot, None, Expr::constant(Value::Nothing, span));
                return self.option_for_each(choose, repeat, items, &scope, span).map(Some);
            }
            _ => return None,
        };
        (1..=MOST_OPTIONS)
            .contains(&options.len())
            .then(|| self.written_options(choose, options, is_named, scope, span))
    }

    fn written_options(
        &mut self,
        choose: &Operation,
        options: &[Node],
        is_named: bool,
        scope: &Scope,
        span: Span,
    ) -> Option<Expr> {
        let stand_ins: Vec<_> =
            (0..options.len()).map(|place| Expr::constant(Value::Int(Choice::stand_in(place + 1)), span)).collect();
        let (final_option, others) = options.split_last()?;
        let (var, mut rest) = (self.var(None, Pool::No), self.node(final_option, scope, true)?);
        for (option, stand_in) in others.iter().zip(&stand_ins).rev() {
            let is_taken = Expr::apply(Operation::Native(&FITS), [var.at(span), stand_in.clone()], span);
            rest = Expr::new(Form::If, [is_taken, self.node(option, scope, true)?, rest], span);
        }
        let args = if is_named { stand_ins } else { vec![Expr::apply(Operation::List, stand_ins, span)] };
        let throw = Form::Throw { var, throwing: Throwing::Plain, site: 0 };
        Some(Expr::new(throw, [Expr::apply(choose.clone(), args, span), rest], span))
    }

    fn option_for_each(
        &mut self,
        choose: &Operation,
        repeat: &Loop,
        items: Expr,
        scope: &Scope,
        span: Span,
    ) -> Option<Expr> {
        let (&(slot, name, _), option) = (repeat.binders.first()?, repeat.item.as_ref()?);
        // The items that pass the filter, which has no dice to decide how many options there are.
        let mut offered = self.repeat(&Loop { item: None, ..repeat.clone() }, items, scope, span)?;
        offered.form = Form::Loop { var: offered.binder().filter(|_| offered.dice() == Dice::None)?, find: false };
        let [list, taken] = [(); 2].map(|()| self.var(None, Pool::No));
        let none = Expr::constant(Value::Int(Choice::stand_in(0)), span);
        let place = Expr::apply(Operation::Binary(Op::Subtract), [taken.at(span), none], span);
        let item = Expr::apply(Operation::Native(&INDEX), [list.at(span), place], span);
        let rest = self.bind(item, Some(name), false, &mut |this, item| {
            this.node(option, &scope.with(slot, Some(name), item), true)
        })?;
        let stand_ins = Expr::apply(Operation::Native(&STAND_INS), [list.at(span)], span);
        let throw = Form::Throw { var: taken, throwing: Throwing::Plain, site: 0 };
        let choice = Expr::new(throw, [Expr::apply(choose.clone(), [stand_ins], span), rest], span);
        Some(Expr::new(Form::Let { var: list, certain: true }, [offered, choice], span))
    }
}
