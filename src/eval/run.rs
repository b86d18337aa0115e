//! Runs compiled code.

use smallvec::SmallVec;

use super::code::{Form, Frame, GlobalName, Invocation, Node, Piece, Throwing};
use super::{cell, forms};
use crate::diagnostic::{Cause, Fault, Located, Result, Span};
use crate::model::{Args, Context, Global, Kind, Native, Record, Roll, Value, values::faces, values::ops};

const LONGEST_TEXT: usize = 1_000_000;

/// Where the steps and branches of an expression lead.
pub(super) enum Step<'a> {
    Done(Value),
    /// What is left to run, which is neither.
    Last(&'a Node),
}

impl Node {
    #[inline(always)]
    pub(super) fn run(&self, frame: &mut Frame, cx: &mut Context) -> Result<Value> {
        match &self.form {
            Form::Constant(value) => Ok(value.quick_clone()),
            Form::Local(slot) => Ok(frame[*slot].quick_clone()),
            _ => self.run_compound(frame, cx),
        }
    }

    /// As [`Self::run`], for what is most often plain arithmetic.
    #[inline(always)]
    fn run_argument(&self, frame: &mut Frame, cx: &mut Context) -> Result<Value> {
        match &self.form {
            Form::Shortcut(shortcut) if let Some(value) = shortcut.run(frame, &cx.globals) => {
                cx.budget.spend(5 + 3 * shortcut.parts).map(|()| value)
            }
            _ => self.run(frame, cx),
        }
    }

    fn run_compound(&self, frame: &mut Frame, cx: &mut Context) -> Result<Value> {
        let node = match self.last_step(frame, cx)? {
            Step::Done(value) => return Ok(value),
            Step::Last(node) => node,
        };
        let span = node.span;
        match &node.form {
            Form::Binary(op, sides) => {
                let (a, b) = (sides[0].run(frame, cx)?, sides[1].run(frame, cx)?);
                if let (Value::Int(a), Value::Int(b)) = (&a, &b)
                    && let Some(value) = op.on_whole(*a, *b)
                {
                    return Ok(value);
                }
                op.apply(a, b, span, cx)
            }
            Form::Field(of, name) => {
                if let Form::Local(slot) = of.form
                    && let Value::Record(record) = &frame[slot]
                    && let Some(value) = record.get(*name)
                {
                    return Ok(value.clone());
                }
                ops::field(of.run(frame, cx)?, *name, span, cx)
            }
            Form::Call(invocation) => invocation.run(frame, span, cx),
            Form::Native(native, args) => call_native(native, args, frame, span, cx),
            _ => node.run_rarer(frame, cx).at(span),
        }
    }

    /// Goes through blocks and branches in a loop, so that long ones use no stack.
    #[inline(always)]
    pub(super) fn last_step(&self, frame: &mut Frame, cx: &mut Context) -> Result<Step<'_>> {
        let mut node = self;
        loop {
            let span = node.span;
            cx.budget.spend(10).at(span)?;
            node = match &node.form {
                Form::Shortcut(shortcut) => match shortcut.run(frame, &cx.globals) {
                    Some(value) => return cx.budget.spend(3 * shortcut.parts).at(span).map(|()| Step::Done(value)),
                    None => &shortcut.ordinary,
                },
                Form::Let(binding) => {
                    let value = binding.value.run(frame, cx)?;
                    if let (Some(guard), Value::Roll(_)) = (&binding.guard, &value)
                        && !value.is_fixed_by_unknown()
                    {
                        return Err(guard.refusal(&value));
                    }
                    frame[binding.slot].quick_set(value);
                    &binding.rest
                }
                Form::With(throwing, thrown, then) => {
                    let (value, waits) = match (throwing, thrown.run(frame, cx)?) {
                        (Throwing::Truth, value @ Value::Truth(_))
                        | (Throwing::Plain | Throwing::Hands, value @ Value::Int(_)) => (value, false),
                        (_, value) => prepare(value, *throwing, then.number, thrown.span, cx)?,
                    };
                    if waits {
                        cx.budget.spend(100)?;
                        return Ok(Step::Done(Roll::value(
                            Kind::Bind { source: value, then: then.close(frame) },
                            span,
                        )));
                    }
                    frame[then.params[0].slot].quick_set(value);
                    &then.body
                }
                Form::Choose(slot, branches) => &branches[usize::from(!frame[*slot].truth("a condition").at(span)?)],
                Form::Match(slot, arms) => choose_arm(*slot, arms, frame, cx).at(span)?,
                _ => return Ok(Step::Last(node)),
            };
        }
    }

    #[inline(never)]
    fn run_rarer(&self, frame: &mut Frame, cx: &mut Context) -> Result<Value> {
        let span = self.span;
        let value = match &self.form {
            Form::Global(name) => return name.value(span, cx),
            Form::Supposed(supposed) => return super::what_if::supposed(&supposed.0, &supposed.1, span, cx),
            Form::WhatIf(call) => return call.run(frame, span, cx),
            Form::Versus(ties, sides) => {
                return forms::versus(sides[0].run(frame, cx)?, sides[1].run(frame, cx)?, *ties, span, cx);
            }
            Form::List(items) => {
                cx.budget.spend(60 + 30 * items.len() as u64)?;
                Value::list(items.iter().map(|item| item.run(frame, cx)).collect::<Result<_>>()?)
            }
            Form::Record(fields) => {
                cx.budget.spend(40 + 15 * fields.len() as u64)?;
                let mut values = SmallVec::with_capacity(fields.len());
                for (name, field) in fields {
                    values.push((*name, field.run(frame, cx)?));
                }
                Record::value(values)
            }
            Form::Text(pieces) => text(pieces, span, frame, cx)?,
            Form::Lambda(routine) => {
                cx.budget.spend(80)?;
                routine.close(frame).value()
            }
            Form::OrElse(slot, default) if frame[*slot].is_nothing() => default.run(frame, cx)?,
            Form::OrElse(slot, _) => frame[*slot].clone(),
            Form::Given(steps) => forms::given(steps.run(frame, cx)?, span, cx)?,
            Form::Loop(repeat) => repeat.run(frame, cx)?,
            _ => return self.run(frame, cx),
        };
        value.within_limits().map(|()| value)
    }
}

#[inline]
fn run_all(nodes: &[Node], frame: &mut Frame, cx: &mut Context) -> Result<Args> {
    let mut values = Args::with_capacity(nodes.len());
    for node in nodes {
        values.push(node.run_argument(frame, cx)?);
    }
    Ok(values)
}

/// The usual one or two arguments stay on the stack.
#[inline(always)]
fn with_values(
    nodes: &[Node],
    frame: &mut Frame,
    cx: &mut Context,
    work: impl FnOnce(&mut [Value], &mut Context) -> Result<Value>,
) -> Result<Value> {
    let mut values = match nodes {
        [only] => [only.run(frame, cx)?, Value::Nothing],
        [a, b] => [a.run(frame, cx)?, b.run(frame, cx)?],
        _ => return work(&mut run_all(nodes, frame, cx)?, cx),
    };
    let result = work(&mut values[..nodes.len()], cx);
    values.into_iter().for_each(Value::quick_drop);
    result
}

#[inline]
fn call_native(
    native: &'static Native,
    args: &[Node],
    frame: &mut Frame,
    span: Span,
    cx: &mut Context,
) -> Result<Value> {
    cx.budget.spend(30).at(span)?;
    with_values(args, frame, cx, |args, cx| native.call(args, span, cx))
}

/// What is thrown, and whether it holds dice that must be waited for. `site` tells one `roll` from another.
#[inline]
pub(super) fn prepare(
    value: Value,
    throwing: Throwing,
    site: i64,
    span: Span,
    cx: &mut Context,
) -> Result<(Value, bool)> {
    let value = match throwing {
        Throwing::Truth => value.totalled(cx).at(span)?.thrown(span),
        Throwing::Plain => value.totalled(cx).at(span)?,
        Throwing::Outcome => value,
        Throwing::Hands => forms::as_hands(value, site, span, cx).at(span)?,
    };
    let waits = if throwing == Throwing::Outcome { matches!(value, Value::Roll(_)) } else { value.has_dice() };
    Ok((value, waits))
}

pub(super) fn choose_arm<'a>(
    slot: usize,
    arms: &'a [(Option<Node>, Node)],
    frame: &mut Frame,
    cx: &mut Context,
) -> Result<&'a Node> {
    for (pattern, value) in arms {
        let Some(pattern) = pattern else { return Ok(value) };
        let wanted = faces::checked(pattern.run(frame, cx)?, cx).at(pattern.span)?;
        if faces::fits(&frame[slot], &wanted, cx).at(pattern.span)? {
            return Ok(value);
        }
    }
    let outcome = &frame[slot];
    let texts =
        arms.iter().map(|(pattern, _)| pattern.as_ref()?.as_constant().filter(|text| matches!(text, Value::Text(_))));
    let known = texts.collect::<Option<Vec<_>>>().filter(|texts| texts.len() <= 8).map_or_else(String::new, |texts| {
        format!("its arms are {};\n", texts.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
    });
    Err(Fault::new(format!("no arm of this `match` covers the outcome {outcome}"))
        .help(format!("{known}add an arm `{outcome}: …`, or end with `else: …`")))
}

fn text(pieces: &[Piece], span: Span, frame: &mut Frame, cx: &mut Context) -> Result<Value> {
    let mut text = String::new();
    for piece in pieces {
        let before = text.len();
        match piece {
            Piece::Literal(literal) => text += literal,
            Piece::Value(node, format) => {
                let value = node.run(frame, cx)?;
                value.known()?;
                text += &cell::text(value, *format, cx).at(node.span)?;
            }
        }
        cx.budget.spend(100 + 6 * (text.len() - before) as u64)?;
        if text.len() > LONGEST_TEXT {
            return Err(Fault::because(Cause::Limit, "this text would pass the limit of 1,000,000 bytes")
                .help("print a table or a list instead"));
        }
    }
    Ok(Value::text(text, span.start))
}

impl GlobalName {
    pub(super) fn value(&self, span: Span, cx: &mut Context) -> Result<Value> {
        match (self.definition(cx).cloned(), self.builtin) {
            (Some(Global::Function(function)), _) => Ok(Value::Function(function)),
            (Some(Global::Rule(rule)), _) => {
                rule.call(&[], span, cx).map_err(|fault| called_from(fault, span, "used here"))
            }
            (None, Some(builtin)) => Ok(builtin.value()),
            (None, None) => {
                let fault = Fault::because(Cause::UnknownName, format!("`{}` is not defined", self.name)).at(span);
                Err(self
                    .near
                    .into_iter()
                    .fold(fault, |fault, near| fault.help(format!("did you mean `{near}`?")).fix(span, near.as_str())))
            }
        }
    }
}

#[cold]
pub(super) fn called_from(fault: Fault, call: Span, label: &str) -> Fault {
    let inside = |span: Span| span.source == call.source && call.start <= span.start && span.end <= call.end;
    if fault.span.is_none_or(inside) { fault.at(call) } else { fault.related(call, label) }
}

impl Invocation {
    #[inline]
    fn run(&self, frame: &mut Frame, span: Span, cx: &mut Context) -> Result<Value> {
        let callee = match (&self.callee.form, &self.plan) {
            (Form::Global(name), _) if let Some(Global::Function(own)) = name.definition(cx) => {
                Value::Function(own.clone())
            }
            (callee, Some(plan)) => {
                let is_undefined = matches!(callee, Form::Global(name) if name.definition(cx).is_none());
                let own = (!is_undefined).then(|| self.callee.run(frame, cx)).transpose()?;
                // `p = 1/3` cannot be called, so `p(...)` can only mean the built-in.
                let Some(own @ Value::Function(_)) = own else {
                    let plan = plan.as_ref().map_err(|fault| fault.clone().at(span))?;
                    let call = |frame: &mut Frame, cx: &mut Context| {
                        plan.call(run_all(&self.args, frame, cx)?, &self.names, span, cx)
                    };
                    return match (&self.choice, plan.direct()) {
                        (Some(choice), _) => choice.made(frame, span, cx, call),
                        (_, Some(native)) => call_native(native, &self.args, frame, span, cx),
                        _ => call(frame, cx),
                    };
                };
                own
            }
            _ => self.callee.run(frame, cx)?.totalled(cx)?,
        };
        with_values(&self.args, frame, cx, |args, cx| {
            let Value::Function(function) = &callee else {
                return Err(not_callable(&callee, args).at(self.callee.span));
            };
            function.call_named(args, &self.names, span, cx).map_err(|fault| called_from(fault, span, "in this call"))
        })
    }
}

#[cold]
fn not_callable(callee: &Value, args: &[Value]) -> Fault {
    let fault = Fault::new(format!("only a function can be called, but this is {}", callee.described()));
    match (callee, args) {
        (Value::List(_), [place]) => fault.help(format!("to pick an item, use square brackets: [{place}]")),
        (_, [factor]) if callee.is_numeric() => fault.help(format!("to multiply, write: … * ({factor})")),
        (Value::Roll(_), _) => fault.help("if the dice choose a function, throw them first: { roll f = …; f(…) }"),
        _ => fault,
    }
}
