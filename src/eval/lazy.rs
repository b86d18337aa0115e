//! Runs code whose frame holds the pools of an open throw, and holds back their readings for as long as it can.
//!
//! It gives the results of the ordinary code, which it falls back on for anything else. It only asks less: one sum in
//! place of its terms, one die in place of a list, and one count of `pairs` in place of three.

use super::code::{Form, Frame, Invocation, Loop, Node, Throwing};
use super::{forms, run};
use crate::diagnostic::{Cause, Located, Result, Span};
use crate::model::{
    Args, Context, Deferred, Global, Kind, Op, Origin, Part, Question, Reading, ReadingSum, Value, Verdict, values::ops,
};

/// Longer lists are left to the ordinary code.
const MOST_ITEMS: usize = 1000;

impl Node {
    pub(super) fn run_settled(&self, frame: &mut Frame, cx: &mut Context) -> Result<Value> {
        self.run_lazily(frame, cx)?.settled(cx).at(self.span)
    }

    /// The result may be a deferred reading, or a list that holds some.
    fn run_lazily(&self, frame: &mut Frame, cx: &mut Context) -> Result<Value> {
        let span = self.span;
        cx.budget.spend(15).at(span)?;
        cx.check_stack()?;
        match &self.form {
            Form::Constant(_) | Form::Local(_) | Form::Global(_) | Form::Supposed(_) | Form::Lambda(_) => {
                self.run(frame, cx)
            }
            Form::Shortcut(shortcut) => shortcut.ordinary.run_lazily(frame, cx),
            Form::Binary(op, sides) => {
                let (a, b) = (sides[0].run_lazily(frame, cx)?, sides[1].run_lazily(frame, cx)?);
                match linear(*op, &a, &b).or_else(|| ReadingSum::graded(*op, &a, &b)) {
                    Some(sum) => Ok(sum.value()),
                    None => op.apply(a.settled(cx)?, b.settled(cx)?, span, cx),
                }
            }
            Form::Field(of, name) => {
                let of = of.run_lazily(frame, cx)?;
                match (of.deferred(), Verdict::ALL.into_iter().find(|verdict| verdict.name() == name.as_str())) {
                    (Some(Deferred::Pairs(known, both)), only @ Some(_)) => {
                        Ok(ReadingSum::of_reading(known, Reading::Pairs(both.clone(), only)).value())
                    }
                    _ => ops::field(of.settled(cx)?, *name, span, cx),
                }
            }
            Form::List(items) if items.len() <= MOST_ITEMS => {
                cx.budget.spend(60 + 30 * items.len() as u64)?;
                let list = Value::list(items.iter().map(|item| item.run_lazily(frame, cx)).collect::<Result<_>>()?);
                list.within_limits().at(span).map(|()| list)
            }
            Form::Record(fields) => {
                cx.budget.spend(40 + 15 * fields.len() as u64)?;
                let fields = fields.iter().map(|(name, field)| Ok((*name, field.run_settled(frame, cx)?)));
                let record = crate::model::Record::value(fields.collect::<Result<_>>()?);
                record.within_limits().at(span).map(|()| record)
            }
            Form::Let(binding) => {
                let value = binding.value.run_lazily(frame, cx)?;
                if let (Some(guard), Value::Roll(_)) = (&binding.guard, &value)
                    && !value.is_fixed_by_unknown()
                {
                    return Err(guard.refusal(&value));
                }
                frame[binding.slot] = value;
                let result = binding.rest.run_lazily(frame, cx)?;
                frame[binding.slot] = Value::Nothing;
                Ok(result)
            }
            Form::With(throwing, thrown, then) => {
                let (mut value, slot) = (thrown.run_lazily(frame, cx)?, then.params[0].slot);
                if value.has_dice() || matches!(throwing, Throwing::Truth | Throwing::Plain) {
                    value = value.settled(cx)?;
                }
                let (value, waits) = run::prepare(value, *throwing, then.number, thrown.span, cx)?;
                if waits {
                    // A sum that is asked now lets its pools go, and the paths after it can merge.
                    for (slot, _) in &then.captured {
                        if matches!(frame[*slot].deferred(), Some(Deferred::Sum(_))) {
                            frame[*slot] = frame[*slot].clone().settled(cx)?;
                        }
                    }
                    return Ok(crate::model::Roll::value(Kind::Bind { source: value, then: then.close(frame) }, span));
                }
                frame[slot] = value;
                let result = then.body.run_lazily(frame, cx)?;
                frame[slot] = Value::Nothing;
                Ok(result)
            }
            Form::Choose(slot, branches) => {
                branches[usize::from(!frame[*slot].truth("a condition").at(span)?)].run_lazily(frame, cx)
            }
            Form::Match(slot, arms)
                if arms.iter().flat_map(|(pattern, _)| pattern).all(|p| p.as_constant().is_some()) =>
            {
                run::choose_arm(*slot, arms, frame, cx).at(span)?.run_lazily(frame, cx)
            }
            Form::Given(steps) => forms::given(steps.run_settled(frame, cx)?, span, cx),
            Form::Native(native, args) => {
                let args = args.iter().map(|arg| arg.run_lazily(frame, cx)).collect::<Result<Args>>()?;
                if std::ptr::eq(*native, &forms::INDEX)
                    && let Some(item) = item(&args[0], args[1].clone().settled(cx)?, cx).at(span)?
                {
                    return Ok(item);
                }
                native.call(&mut settled(args, cx)?, span, cx)
            }
            Form::Call(call) if let Some(result) = call.run_lazily(frame, span, cx)? => Ok(result),
            Form::Loop(repeat) if let Some(list) = repeat.run_lazily(frame, cx)? => Ok(list),
            _ => {
                for slot in frame.iter_mut().filter(|slot| slot.is_open()) {
                    *slot = slot.clone().settled(cx).at(span)?;
                }
                self.run(frame, cx)
            }
        }
    }
}

fn settled(args: Args, cx: &mut Context) -> Result<Args> {
    args.into_iter().map(|arg| arg.settled(cx)).collect()
}

fn linear(op: Op, a: &Value, b: &Value) -> Option<ReadingSum> {
    if !(matches!(op, Op::Add | Op::Subtract | Op::Multiply) && (a.is_open() || b.is_open())) {
        return None;
    }
    let (a, b) = (ReadingSum::of(a)?, ReadingSum::of(b)?);
    match (op, a.as_constant(), b.as_constant()) {
        (Op::Add, ..) => a.plus(1, b),
        (Op::Subtract, ..) => a.plus(-1, b),
        (_, Some(times), _) => ReadingSum::default().plus(times, b),
        (_, _, times) => ReadingSum::default().plus(times?, a),
    }
}

/// `of[place]`
fn item(of: &Value, place: Value, cx: &mut Context) -> Result<Option<Value>> {
    let Some(place) = ReadingSum::of(&place).and_then(|place| place.as_constant()) else { return Ok(None) };
    let (part, question) = match (of, of.deferred()) {
        (Value::List(list), _) => {
            return Ok(Question::index(place, list.items.len(), "", "").ok().map(|place| list.items[place].clone()));
        }
        (_, Some(Deferred::List(part, list))) => (part, list.item(place)),
        _ if let Some(part) = of.open_part() => (part, Some(Question::Nth(place))),
        _ => return Ok(None),
    };
    question.map(|question| ask(part, question, cx)).transpose()
}

fn ask(part: &Part, question: Question, cx: &mut Context) -> Result<Value> {
    ReadingSum::asking(part, question.clone()).map_or_else(|| part.ask(question, cx), |sum| Ok(sum.value()))
}

impl Invocation {
    /// None for a call that is not of a top-level function or a built-in.
    fn run_lazily(&self, frame: &mut Frame, span: Span, cx: &mut Context) -> Result<Option<Value>> {
        let Form::Global(name) = &self.callee.form else { return Ok(None) };
        let arguments = |frame: &mut Frame, cx: &mut Context| {
            self.args.iter().map(|arg| arg.run_lazily(frame, cx)).collect::<Result<Args>>()
        };
        let (builtin, plan) = match (name.definition(cx).cloned(), name.builtin, &self.plan) {
            (Some(Global::Function(own)), ..) => {
                let result = own.call_named(&arguments(frame, cx)?, &self.names, span, cx);
                return result.map(Some).map_err(|fault| run::called_from(fault, span, "in this call"));
            }
            (None, Some(builtin), Some(Ok(plan))) if self.choice.is_none() => (builtin.name, plan),
            _ => return Ok(None),
        };
        if let ("sum" | "len", [list]) = (builtin, &self.args[..])
            && let Some(sum) = sum_over_dice(list, builtin == "len", frame, cx)?
        {
            return Ok(Some(sum.value()));
        }
        let args = arguments(frame, cx)?;
        if self.names.is_empty()
            && let Some(held) = held_back(builtin, &args, cx).at(span)?
        {
            return Ok(Some(held));
        }
        plan.call(settled(args, cx)?, &self.names, span, cx).map(Some)
    }
}

/// A built-in's result as a deferred reading, if it can be one.
fn held_back(builtin: &str, args: &[Value], cx: &mut Context) -> Result<Option<Value>> {
    let list = args.first().and_then(Value::deferred);
    let listed = if let Some(Deferred::List(part, Question::Dice)) = list { Some(part) } else { None };
    let part = args.first().and_then(Value::open_part).or(listed);
    let sum = match (builtin, part, args) {
        ("dice", Some(part), [_]) => return Ok(Some(Deferred::List(part.clone(), Question::Dice).value())),
        ("sets", Some(part), [_]) => return Ok(Some(Deferred::List(part.clone(), Question::Sets).value())),
        ("pairs", _, [Value::Hand(a), Value::Hand(b)]) => {
            let parts = Part::together(&[a, b]).filter(|parts| parts.iter().all(|part| part.outline.small));
            let open = parts.filter(|parts| matches!(parts[0].known.origin, Origin::Open { .. }));
            let both = |parts: &[Part]| [parts[0].dice.clone(), parts[1].dice.clone()];
            return Ok(open.map(|parts| Deferred::Pairs(parts[0].known.clone(), both(&parts)).value()));
        }
        ("count", Some(part), [_, faces]) => {
            let faces = crate::model::values::faces::checked(faces.clone().settled(cx)?, cx)?;
            let faces = part.plain_faces(faces, cx)?;
            // A function may fail on some face, and must then do so even if the count is never used.
            let sure = !faces.meta().contents.questions;
            ReadingSum::asking(part, Question::Count(faces)).filter(|_| sure)
        }
        ("sum", Some(part), [_]) => ReadingSum::asking(part, Question::Total),
        ("sum", _, [list @ Value::List(_)]) if list.is_open() => {
            list.parts().try_fold(ReadingSum::default(), |sum, item| sum.plus(1, ReadingSum::of(item)?))
        }
        ("any" | "all", _, [all @ Value::List(list)])
            if all.is_open()
                && let Some(held) = ReadingSum::counting(&list.items) =>
        {
            let held = held.value().settled(cx)?;
            let (none, every) = (held == Value::Int(0), held == Value::count(list.items.len()));
            return Ok(Some(Value::Truth(if builtin == "any" { !none } else { every })));
        }
        ("max" | "min", _, [a, b]) => ReadingSum::graded(if builtin == "max" { Op::Max } else { Op::Min }, a, b),
        ("len", _, [Value::List(list)]) => return Ok(Some(Value::count(list.items.len()))),
        ("len", _, [_]) => match list {
            Some(Deferred::List(part, Question::Dice)) => ReadingSum::asking(part, Question::Size),
            Some(Deferred::List(part, _)) => {
                Some(ReadingSum::of_reading(&part.known, Reading::One(part.unique(), Question::Size)))
            }
            _ => None,
        },
        ("max" | "min", _, [_]) if let Some(part) = listed.filter(|part| part.outline.small) => {
            ReadingSum::asking(part, Question::Nth(if builtin == "max" { 1 } else { -1 }))
        }
        _ => None,
    };
    Ok(sum.map(ReadingSum::value))
}

/// `sum([f(x) for x in dice(r) if g(x)])`, or its `len`, as a sum over the faces of `f(face) × count(r, face)`.
fn sum_over_dice(list: &Node, counting: bool, frame: &mut Frame, cx: &mut Context) -> Result<Option<ReadingSum>> {
    let Form::With(Throwing::Outcome, items, then) = &list.form else { return Ok(None) };
    let Form::Loop(repeat) = &then.body.form else { return Ok(None) };
    let ([(slot, ..)], Some(_)) = (&repeat.binders[..], &repeat.item) else { return Ok(None) };
    let items = items.run_lazily(frame, cx)?;
    let Some(Deferred::List(part, Question::Dice)) = items.deferred() else { return Ok(None) };
    if !part.outline.small || part.outline.faces.parts().count() > MOST_ITEMS {
        return Ok(None);
    }
    let mut sum = ReadingSum::default();
    for face in part.outline.faces.parts() {
        let item =
            repeat.item_for(*slot, face, frame, cx).and_then(|item| item.map(|item| item.settled(cx)).transpose());
        let times = match item {
            Ok(None) => continue,
            Ok(Some(_)) if counting => 1,
            Ok(Some(Value::Int(times))) => times,
            Ok(Some(Value::Truth(truth))) => truth.into(),
            Err(fault) if fault.cause != Cause::Mistake => return Err(fault),
            // That face may never come up, so the dice are listed after all.
            _ => return Ok(None),
        };
        let count = ReadingSum::asking(part, Question::Count(face.clone()));
        let Some(longer) = count.and_then(|count| sum.plus(times, count)) else { return Ok(None) };
        sum = longer;
    }
    Ok(Some(sum))
}

impl Loop {
    /// For a comprehension over one short list.
    fn run_lazily(&self, frame: &mut Frame, cx: &mut Context) -> Result<Option<Value>> {
        let ([(slot, name, items)], Some(_)) = (&self.binders[..], &self.item) else { return Ok(None) };
        let items = items.run_lazily(frame, cx)?;
        let items = if items.deferred().is_some() { items.settled(cx)? } else { items };
        if !matches!(&items, Value::List(list) if list.items.len() <= MOST_ITEMS) {
            return Ok(None);
        }
        let mut found = Vec::new();
        for item in items.parts() {
            let noted = |fault| super::routine::noting(fault, Some(*name), item);
            found.extend(self.item_for(*slot, item, frame, cx).map_err(noted)?);
        }
        let list = Value::list(found);
        list.within_limits().map(|()| Some(list))
    }

    /// None where the filter leaves the item out.
    fn item_for(&self, slot: usize, item: &Value, frame: &mut Frame, cx: &mut Context) -> Result<Option<Value>> {
        cx.budget.spend(90)?;
        frame[slot] = item.clone();
        let passes =
            |filter: &Node| super::repeat::certain(filter.run_settled(frame, cx)?.totalled(cx)?).at(filter.span);
        let kept = self.item.as_ref().zip(self.filter.as_ref().map_or(Ok(true), passes)?.then_some(()));
        let result = kept.map(|(item, ())| item.run_lazily(frame, cx)).transpose()?;
        frame[slot] = Value::Nothing;
        Ok(result)
    }
}
