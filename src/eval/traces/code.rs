//! Runs compiled code on symbols, as `run.rs` does on values.

use std::any::Any;
use std::sync::Arc;

use super::symbol::{Form as Shape, Sort, Symbol, Waiter};
use super::tape::{Tape, unusual};
use crate::diagnostic::{Result, Span};
use crate::eval::code::{Form, Invocation, Loop, Node, Routine, Throwing};
use crate::eval::forms;
use crate::model::{Code, Fingerprint, Global, Name, Record, Tag, Value, values::faces};

const MOST_DEPTH: u32 = 100;
const TRUE: Symbol = Symbol::Known(Value::Truth(true));

fn routine_of(code: &dyn Code) -> Option<&Routine> {
    (code as &dyn Any).downcast_ref()
}

fn closure(routine: &Arc<Routine>, frame: &[Symbol]) -> Symbol {
    Shape::Function(routine.clone()).of(routine.captured.iter().map(|(slot, _)| frame[*slot].clone()).collect())
}

impl Tape<'_> {
    fn run(&mut self, node: &Node, frame: &mut [Symbol]) -> Result<Symbol> {
        self.cx.budget.spend(40)?;
        if let Some(left) = &mut self.guessing {
            *left = left.checked_sub(1).ok_or_else(unusual)?;
        }
        self.cx.check_stack()?;
        crate::stack::deeper(|| self.run_here(node, frame))
    }

    fn run_all<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>, frame: &mut [Symbol]) -> Result<Vec<Symbol>> {
        nodes.into_iter().map(|node| self.run(node, frame)).collect()
    }

    fn run_here(&mut self, node: &Node, frame: &mut [Symbol]) -> Result<Symbol> {
        let span = node.span;
        match &node.form {
            Form::Constant(value) => Ok(Symbol::Known(value.clone())),
            Form::Local(slot) => Ok(frame[*slot].clone()),
            Form::Global(name) if let Some(Global::Rule(rule)) = name.definition(self.cx) => {
                self.call(&Symbol::Known(Value::Function(rule.clone())), Vec::new(), &[], span)
            }
            Form::Global(_) | Form::Supposed(_) => node.run(&mut [], self.cx).map(Symbol::Known),
            Form::Shortcut(shortcut) => self.run(&shortcut.ordinary, frame),
            Form::Binary(op, sides) => {
                let (a, b) = (self.run(&sides[0], frame)?, self.run(&sides[1], frame)?);
                self.binary(*op, a, b, span)
            }
            &Form::Versus(ties, ref sides) => {
                let sides = self.run_all(&sides[..], frame)?;
                self.ordinary(sides, move |sides, cx| forms::versus(sides[0].clone(), sides[1].clone(), ties, span, cx))
            }
            Form::Native(native, args) => {
                let args = self.run_all(args, frame)?;
                self.native(native, args, span)
            }
            Form::List(items) => Ok(Shape::List.of(self.run_all(items, frame)?)),
            Form::Record(fields) => {
                let Value::Record(like) =
                    Record::value(fields.iter().map(|(name, _)| (*name, Value::Int(0))).collect())
                else {
                    unreachable!("it is a record")
                };
                Ok(Shape::Record(like).of(self.run_all(fields.iter().map(|(_, field)| field), frame)?))
            }
            Form::Field(of, name) => {
                let of = self.run(of, frame)?;
                self.field(of, *name, span)
            }
            Form::Call(invocation) => self.invoke(invocation, frame, span),
            Form::Lambda(routine) => Ok(closure(routine, frame)),
            Form::OrElse(slot, default) if matches!(frame[*slot], Symbol::Known(Value::Nothing)) => {
                self.run(default, frame)
            }
            Form::OrElse(slot, _) => Ok(frame[*slot].clone()),
            Form::Let(binding) => {
                frame[binding.slot] = self.run(&binding.value, frame)?;
                if binding.guard.is_some() && frame[binding.slot].is_roll() {
                    return Err(unusual());
                }
                self.run(&binding.rest, frame)
            }
            Form::With(throwing, thrown, then) => {
                let value = self.run(thrown, frame)?;
                self.with(*throwing, value, then, frame, span)
            }
            Form::Choose(slot, branches) => self.choose(frame[*slot].clone(), branches, frame),
            Form::Match(slot, arms) => {
                let outcome = self.pin(&frame[*slot])?;
                for (pattern, value) in arms {
                    let Some(pattern) = pattern else { return self.run(value, frame) };
                    let pattern = self.run(pattern, frame)?;
                    let wanted = faces::checked(self.pin(&pattern)?, self.cx)?;
                    if faces::fits(&outcome, &wanted, self.cx)? {
                        return self.run(value, frame);
                    }
                }
                Err(unusual())
            }
            Form::Loop(repeat) => self.repeat(repeat, frame),
            _ => Err(unusual()),
        }
    }

    fn with(
        &mut self,
        how: Throwing,
        value: Symbol,
        then: &Arc<Routine>,
        frame: &mut [Symbol],
        span: Span,
    ) -> Result<Symbol> {
        let value = if value.has_dice() { value } else { self.prepared(value, how, span)? };
        let waits = if how == Throwing::Outcome { value.is_roll() } else { value.has_dice() };
        if !waits {
            frame[then.params[0].slot] = value;
            return self.run(&then.body, frame);
        }
        // These may leave the order of a choice open.
        let is_kept = |((slot, _), (name, marked)): (&(usize, _), &(Option<Name>, bool))| {
            name.is_some() && !marked && frame[*slot].is_roll() && frame[*slot].has_steps()
        };
        if then.is_chain || then.captured.iter().zip(&then.holds).any(is_kept) {
            return Err(unusual());
        }
        Ok(Shape::Waits(Waiter::Function(Some(how)), span).of(vec![closure(then, frame), value]))
    }

    /// As `run::prepare`, for all but the dice inside a list or record.
    pub fn prepared(&mut self, value: Symbol, how: Throwing, span: Span) -> Result<Symbol> {
        match &value {
            _ if how == Throwing::Outcome || value.simple().is_some() || value.is_rule() => Ok(value),
            Symbol::Known(Value::List(_) | Value::Record(_)) | Symbol::Made(_) if how == Throwing::Hands => Ok(value),
            Symbol::Made(made) if matches!(made.form, Shape::Function(_)) => Ok(value),
            Symbol::Made(made) => {
                let parts = made.parts.iter().map(|part| self.prepared(part.clone(), Throwing::Plain, span));
                Ok(made.form.clone().of(parts.collect::<Result<_>>()?))
            }
            _ => self.ordinary(vec![value], move |args, cx| match (how, args[0].clone()) {
                (Throwing::Hands, value) => forms::as_hands(value, -10 - i64::from(span.start), span, cx),
                (Throwing::Truth, value) => Ok(value.totalled(cx)?.thrown(span)),
                (_, value) => value.totalled(cx),
            }),
        }
    }

    /// Two branches that are only arithmetic are both worked out, so that the trace need not fork.
    fn choose(&mut self, test: Symbol, branches: &[Node; 2], frame: &mut [Symbol]) -> Result<Symbol> {
        let both = |this: &mut Self| {
            let yes = this.run(&branches[0], frame)?;
            yes.simple().ok_or_else(unusual)?;
            let no = this.run(&branches[1], frame)?;
            this.select(&test, &yes, &no)
        };
        if let Some(value) = matches!(test, Symbol::Slot(_, Sort::Truth)).then(|| self.guess(both)).flatten() {
            return Ok(value);
        }
        let holds = self.pin(&test)?.truth("a condition")?;
        self.run(&branches[usize::from(!holds)], frame)
    }

    fn repeat(&mut self, repeat: &Loop, frame: &mut [Symbol]) -> Result<Symbol> {
        let mut found = Vec::new();
        self.visit(repeat, 0, &mut found, frame)?;
        if repeat.item.is_none() {
            return found.pop().ok_or_else(unusual);
        } else if found.iter().step_by(2).any(|present| present.known().is_none()) {
            let filtered = Shape::Filtered.of(found);
            return if filtered.has_dice() { Ok(Shape::List.of(self.items(&filtered)?)) } else { Ok(filtered) };
        }
        Ok(Shape::List.of(found.into_iter().skip(1).step_by(2).collect()))
    }

    /// Adds whether each item is present, and the item, by turns.
    fn visit(&mut self, repeat: &Loop, depth: usize, found: &mut Vec<Symbol>, frame: &mut [Symbol]) -> Result<()> {
        let (slot, _, items) = &repeat.binders[depth];
        let items = self.run(items, frame)?;
        for (present, item) in self.entries(&items)? {
            frame[*slot] = item;
            if depth + 1 == repeat.binders.len() {
                found.extend(self.entry(repeat, present, frame)?.into_iter().flatten());
            } else if self.holds(&present)? {
                self.visit(repeat, depth + 1, found, frame)?;
            }
            if repeat.item.is_none() && !found.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Whether the item in hand is in the new list, and what it becomes. None if it is known not to be.
    fn entry(&mut self, repeat: &Loop, mut present: Symbol, frame: &mut [Symbol]) -> Result<Option<[Symbol; 2]>> {
        if let Some(filter) = &repeat.filter {
            let test = |this: &mut Self, present: &Symbol, frame: &mut [Symbol]| {
                let passes = this.run(filter, frame)?;
                this.select(present, &passes, &Symbol::Known(Value::Truth(false)))
            };
            present = match present.known().is_none().then(|| self.guess(|this| test(this, &present, frame))).flatten()
            {
                Some(passes) => passes,
                None if self.holds(&present)? => test(self, &TRUE, frame)?,
                None => return Ok(None),
            };
        }
        if let (Some(item), None) = (&repeat.item, present.known())
            && let Some(item) = self.guess(|this| this.run(item, frame))
        {
            return Ok(Some([present, item]));
        } else if !self.holds(&present)? {
            return Ok(None);
        }
        Ok(Some(match &repeat.item {
            Some(item) => [TRUE, self.run(item, frame)?],
            None => [TRUE, frame[repeat.binders[0].0].clone()],
        }))
    }

    pub fn holds(&mut self, test: &Symbol) -> Result<bool> {
        self.pin(test)?.truth("a condition")
    }

    /// Each item that may be in a list, after whether it is.
    pub fn entries(&mut self, list: &Symbol) -> Result<Vec<(Symbol, Symbol)>> {
        let items = match list {
            Symbol::Made(made) if matches!(made.form, Shape::Filtered) => {
                return Ok(made.parts.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect());
            }
            Symbol::Made(made) if matches!(made.form, Shape::List) => made.parts.clone(),
            Symbol::Made(_) => return Err(unusual()),
            _ => self.pin(list)?.items("a list")?.iter().cloned().map(Symbol::Known).collect(),
        };
        Ok(items.into_iter().map(|item| (TRUE, item)).collect())
    }

    /// The items that are in a list.
    pub fn items(&mut self, list: &Symbol) -> Result<Vec<Symbol>> {
        let mut items = Vec::new();
        for (present, item) in self.entries(list)? {
            items.extend(self.holds(&present)?.then_some(item));
        }
        Ok(items)
    }

    fn invoke(&mut self, call: &Invocation, frame: &mut [Symbol], span: Span) -> Result<Symbol> {
        let name = if let Form::Global(name) = &call.callee.form { Some(name) } else { None };
        let is_undefined = call.plan.is_some() && name.is_some_and(|name| name.definition(self.cx).is_none());
        let callee = if is_undefined { None } else { Some(self.run(&call.callee, frame)?) };
        let args = self.run_all(&call.args, frame)?;
        match (callee, &call.plan) {
            (Some(own @ (Symbol::Known(Value::Function(_)) | Symbol::Made(_) | Symbol::Slot(..))), _) => {
                self.call(&own, args, &call.names, span)
            }
            (_, Some(Ok(plan))) => {
                let builtin = name.and_then(|name| name.builtin).map_or("", |entry| entry.name);
                if let Some(result) = self.builtin(builtin, &args, &call.names, span)? {
                    return Ok(result);
                }
                let (plan, names) = (plan.clone(), call.names.clone());
                self.ordinary(args, move |args, cx| plan.call(args.iter().cloned().collect(), &names, span, cx))
            }
            _ => Err(unusual()),
        }
    }

    pub fn call(&mut self, function: &Symbol, args: Vec<Symbol>, names: &[Name], span: Span) -> Result<Symbol> {
        let closure = match function {
            Symbol::Made(made) if let Shape::Function(routine) = &made.form => {
                return self.enter(routine, made.parts.clone(), args, names);
            }
            _ if let Value::Function(closure) = self.pin(function)? => closure,
            _ => return Err(unusual()),
        };
        if let Some((code, captured)) = closure.script() {
            if let Some(routine) = routine_of(code) {
                // The ordinary code remembers costly calls, but its rules cannot be looked into as well as these.
                if let Some(known) = args.iter().map(|arg| arg.known().cloned()).collect::<Option<Vec<_>>>() {
                    let result = Symbol::Known(closure.call_named(&known, names, span, self.cx)?);
                    if !result.has_steps() {
                        return Ok(result);
                    }
                }
                return self.enter(routine, captured.iter().cloned().map(Symbol::Known).collect(), args, names);
            }
            for name in ["choose", "enemy_chooses"] {
                if code.id() == Fingerprint::of(Tag::BuiltIn, name)
                    && let Some(choice) = self.builtin(name, &args, names, span)?
                {
                    return Ok(choice);
                }
            }
        }
        let names = names.to_vec();
        self.ordinary(args, move |args, cx| closure.call_named(args, &names, span, cx))
    }

    fn enter(&mut self, routine: &Routine, captured: Vec<Symbol>, args: Vec<Symbol>, names: &[Name]) -> Result<Symbol> {
        let mut frame = vec![Symbol::Known(Value::Nothing); routine.frame];
        let is_empty = |symbol: &Symbol| matches!(symbol, Symbol::Known(Value::Nothing));
        let by_place = args.len() - names.len();
        for (place, arg) in args.into_iter().enumerate() {
            let param = match place.checked_sub(by_place) {
                None => routine.params.get(place),
                Some(named) => routine.params.iter().find(|param| param.name == Some(names[named])),
            };
            let param = param.filter(|param| is_empty(&frame[param.slot]) && !(param.guard.is_some() && arg.is_roll()));
            frame[param.ok_or_else(unusual)?.slot] = arg;
        }
        if self.depth >= MOST_DEPTH
            || routine.params.iter().any(|param| !param.optional && is_empty(&frame[param.slot]))
        {
            return Err(unusual());
        }
        routine.captured.iter().zip(captured).for_each(|((slot, _), value)| frame[*slot] = value);
        self.depth += 1;
        let result = self.run(&routine.body, &mut frame)?;
        self.depth -= 1;
        Ok(result)
    }
}
