//! Everything that binds a name or may have to wait for dice: blocks, functions, branches and loops.

use std::sync::Arc;

use super::Compiler;
use super::warnings::gives_whole_numbers;
use crate::diagnostic::{Result, Span};
use crate::eval::code::{Binding, Form, Loop, Node, Parameter, Routine, Slot, Throwing};
use crate::model::{Name, Value};
use crate::prob::Lookup;
use crate::syntax::ast::{Arm, Binder, Expr, Ident, Mode, Param, Step};

pub(super) type Build<'b, 'a> = &'b mut dyn FnMut(&mut Compiler<'a>) -> Result<Node>;

impl<'a> Compiler<'a> {
    /// Throws `value`, and goes on with its outcome in the slot that `then` is given.
    pub(super) fn with(
        &mut self,
        throwing: Throwing,
        value: Node,
        name: Option<&Ident>,
        span: Span,
        then: impl FnOnce(&mut Self, Slot) -> Result<Node>,
    ) -> Result<Node> {
        if throwing == Throwing::Plain {
            self.note_operand(&value);
        }
        let routine = self.routine(None, |this| {
            let slot = this.bind(name);
            let (name, mark, outer_roll) = (this.locals[slot], this.uses.len(), this.last_roll);
            if throwing == Throwing::Hands {
                this.last_roll = Some(slot);
            }
            let body = then(this, slot)?;
            this.last_roll = outer_roll;
            let only_totalled = this.uses[mark..].iter().all(|used| used.slot != slot || used.totalled);
            Ok((vec![Parameter { name, slot, optional: false, used: true, only_totalled, guard: None }], body))
        })?;
        Ok(Node { form: Form::With(throwing, Box::new(value), routine), span })
    }

    pub(super) fn choose(
        &mut self,
        condition: Node,
        span: Span,
        yes: Build<'_, 'a>,
        no: Build<'_, 'a>,
    ) -> Result<Node> {
        let test = condition.span;
        self.with(Throwing::Truth, condition, None, span, |this, slot| {
            let start = this.uses.len();
            let yes = yes(this)?;
            let middle = this.uses.len();
            let no = no(this)?;
            this.keep_longer_path(start, middle);
            Ok(Node { form: Form::Choose(slot, Box::new([yes, no])), span: test })
        })
        .map(Node::with_shortcut)
    }

    /// Of two branches, which start at these uses, only the one with more uses of a name counts for it.
    fn keep_longer_path(&mut self, start: usize, middle: usize) {
        let mut lead = Lookup::<Slot, isize>::default();
        for (i, used) in self.uses.iter().enumerate().skip(start) {
            *lead.entry(used.slot).or_default() += isize::from(used.counts) * if i < middle { 1 } else { -1 };
        }
        for (i, used) in self.uses.iter_mut().enumerate().skip(start) {
            if (i < middle) != (lead[&used.slot] >= 0) {
                used.counts = 0;
            }
        }
    }

    pub(super) fn match_arms(&mut self, subject: &Expr, arms: &[Arm], span: Span) -> Result<Node> {
        let whole_numbers = gives_whole_numbers(subject);
        let first = self.reached.len();
        let thrown = self.expr(subject)?;
        let second = self.reached.len();
        self.with(Throwing::Plain, thrown, None, span, |this, slot| {
            let patterns = arms
                .iter()
                .map(|arm| arm.pattern.as_ref().map(|pattern| this.expr(pattern)).transpose())
                .collect::<Result<Vec<_>>>()?;
            for pattern in patterns.iter().flatten().filter(|_| whole_numbers) {
                pattern
                    .as_constant()
                    .map_or(Ok(()), crate::model::values::faces::spells_numbers)
                    .map_err(|it| it.at(pattern.span))?;
            }
            this.warn_of_covered_arms(whole_numbers, arms, &patterns);
            let start = this.uses.len();
            let mut values = Vec::new();
            for arm in arms {
                let middle = this.uses.len();
                values.push(this.expr(&arm.value)?);
                this.cx.budget.spend(20 * (this.uses.len() - start) as u64)?;
                this.keep_longer_path(start, middle);
            }
            this.refuse_two_throws(first, second, span)?;
            Ok(Node { form: Form::Match(slot, patterns.into_iter().zip(values).collect()), span })
        })
    }

    fn binding(&mut self, name: &Ident, mode: Mode, value: Node, parameter: bool, rest: Build<'_, 'a>) -> Result<Node> {
        let span = name.span.to(value.span);
        let pool = self.pool_in(&value);
        if mode == Mode::Roll {
            return self.with(Throwing::Hands, value, Some(name), span, |this, slot| {
                this.pools.extend(pool.map(|_| (slot, true)));
                rest(this)
            });
        }
        let (slot, mark) = (self.bind(Some(name)), self.uses.len());
        self.pools.extend(pool.map(|thrown| (slot, thrown)));
        self.marks[slot].1 = mode != Mode::Unmarked;
        let rest = rest(self)?;
        self.cx.budget.spend(4 * (self.uses.len() - mark) as u64)?;
        let guard = self.guard(name, slot, mark, parameter).filter(|_| mode == Mode::Unmarked);
        self.release(slot, mark);
        Ok(Node { form: Form::Let(Box::new(Binding { slot, value, guard, rest })), span }.with_shortcut())
    }

    /// Only the steps up to the last `given` are thrown again, so a call after them is still the last thing done.
    pub(super) fn block(&mut self, steps: &[Step], value: &Expr) -> Result<Node> {
        let Some((last, Step::Given(condition))) =
            steps.iter().enumerate().rfind(|(_, step)| matches!(step, Step::Given(_)))
        else {
            return self.steps(steps, &mut |this| this.expr(value));
        };
        let conditions = self.steps(&steps[..=last], &mut |this| {
            let rest = this.routine(None, |this| {
                Ok((Vec::new(), this.steps(&steps[last + 1..], &mut |this| this.expr(value))?))
            })?;
            Ok(Node { form: Form::Lambda(rest), span: value.span })
        })?;
        Ok(Node { form: Form::Given(Box::new(conditions)), span: condition.span })
    }

    fn steps(&mut self, steps: &[Step], end: Build<'_, 'a>) -> Result<Node> {
        let Some((first, later)) = steps.split_first() else { return end(self) };
        let rest = &mut |this: &mut Self| this.steps(later, end);
        match first {
            Step::Bind { name, mode, value } => {
                self.warn_of_unfinished(name, value.span);
                let value = self.expr(value)?;
                self.binding(name, *mode, value, false, rest)
            }
            Step::Given(condition) => {
                let test = self.expr(condition)?;
                self.choose(test, condition.span, rest, &mut |_| Ok(Node::constant(Value::Nothing, condition.span)))
            }
        }
    }

    pub(super) fn callable(&mut self, name: Option<Name>, params: &[Param], body: &Expr) -> Result<Arc<Routine>> {
        let outside_loop = std::mem::replace(&mut self.outside_loop, self.locals.len());
        let routine = self.routine(name, |this| {
            let (first, mark) = (this.locals.len(), this.uses.len());
            for param in params {
                let slot = this.bind(None);
                this.marks[slot] = (Some(Name::new(&param.name.name)), param.mode != Mode::Unmarked);
            }
            let body = this.parameters(params, first, body)?;
            this.cx.budget.spend((params.len() * (this.uses.len() - mark)) as u64)?;
            let describe = |(slot, param): (Slot, &Param)| Parameter {
                name: Some(Name::new(&param.name.name)),
                slot,
                optional: param.default.is_some(),
                used: this.uses[mark..].iter().any(|used| used.slot == slot),
                only_totalled: false,
                guard: this.guard(&param.name, slot, mark, true).filter(|_| param.mode == Mode::Unmarked),
            };
            Ok(((first..).zip(params).map(describe).collect(), body))
        });
        self.outside_loop = outside_loop;
        routine
    }

    /// Each parameter in turn, as a step of a block, so that a default sees the ones before it already thrown.
    fn parameters(&mut self, params: &[Param], mut slot: Slot, body: &Expr) -> Result<Node> {
        let mut params = params.iter();
        while let Some(Param { name, mode, default }) = params.next() {
            if default.is_none() && *mode != Mode::Roll {
                self.locals[slot] = Some(Name::new(&name.name));
                slot += 1;
                continue;
            }
            self.cx.check_stack()?;
            let mut value = self.read(slot, name.span);
            if let Some(default) = default {
                value.form = Form::OrElse(slot, Box::new(self.expr(default)?));
            }
            return self
                .binding(name, *mode, value, true, &mut |this| this.parameters(params.as_slice(), slot + 1, body));
        }
        self.expr(body)
    }

    /// A comprehension, or `find` if there is no item.
    pub(super) fn repeat(
        &mut self,
        binders: &[Binder],
        filter: Option<&Expr>,
        item: Option<&Expr>,
        span: Span,
    ) -> Result<Node> {
        let first = self.expr(&binders[0].items)?;
        self.with(Throwing::Outcome, first, None, span, |this, list| {
            let outside_loop = std::mem::replace(&mut this.outside_loop, this.locals.len());
            let mut bound = Vec::new();
            for binder in binders {
                let items =
                    if bound.is_empty() { this.read(list, binder.items.span) } else { this.expr(&binder.items)? };
                bound.push((this.bind(Some(&binder.name)), Name::new(&binder.name.name), items));
                this.looping.push(binder.name.clone());
            }
            let [filter, item] = [filter, item].map(|part| part.map(|part| this.expr(part)).transpose());
            this.outside_loop = outside_loop;
            this.looping.truncate(this.looping.len() - binders.len());
            Ok(Node { form: Form::Loop(Box::new(Loop { binders: bound, filter: filter?, item: item? })), span })
        })
    }
}
