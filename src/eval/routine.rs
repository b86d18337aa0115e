//! Calls compiled functions and rules.

use std::any::Any;
use std::cell::LazyCell;
use std::sync::Arc;

use super::builtins::{arguments, no_such_argument};
use super::code::{Form, Frame, Routine, Slot, Throwing};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine::formula::{Locals, int};
use crate::model::{Closure, Code, Context, Fingerprint, Key, Meta, Name, Value};

const MOST_CALLS: usize = 20_000;
/// Shallower calls are not checked for repeats, which keeps ordinary ones cheap.
const DEEP: usize = 50;
const WORTH_REMEMBERING: u64 = 3000;

/// Adds a value that led to a mistake.
#[cold]
pub(super) fn noting(fault: Fault, name: Option<Name>, value: &Value) -> Fault {
    let telling = matches!(fault.cause, Cause::Mistake | Cause::Undecided)
        && !matches!(value, Value::Nothing | Value::Function(_) | Value::Unit(_));
    if let (Some(name), true, Value::Record(row)) = (name, telling, value)
        && let Some(label) = row.label()
    {
        return fault.when(name.as_str(), label);
    }
    match name.filter(|_| telling && value.meta().size < 20).map(|name| (name, value.to_string())) {
        Some((name, text)) if text.len() <= 50 => fault.when(name.as_str(), text),
        _ => fault,
    }
}

#[inline(always)]
fn on_stack<const SLOTS: usize>(work: impl FnOnce(&mut Frame) -> Result<Value>) -> Result<Value> {
    let mut frame = [const { Value::Nothing }; SLOTS];
    let result = work(&mut frame);
    frame.into_iter().for_each(Value::quick_drop);
    result
}

impl Closure {
    /// Its code and what it has captured, if it is the author's own.
    pub(super) fn routine(&self) -> Option<(&Routine, &[Value])> {
        let (code, captured) = self.script()?;
        Some(((code as &dyn Any).downcast_ref()?, captured))
    }
}

impl Routine {
    /// The slots of the parameters that are thrown before anything else is done.
    pub(super) fn rolled_params(&self) -> Vec<Slot> {
        let (mut slots, mut node) = (Vec::new(), self.body.ordinary());
        while let Form::With(Throwing::Hands, thrown, then) = &node.form
            && let Form::Local(slot) = thrown.form
            && self.params.iter().any(|param| param.slot == slot)
            && !then.captured.iter().any(|(captured, _)| *captured == slot)
        {
            slots.push(slot);
            node = then.body.ordinary();
        }
        slots
    }

    #[inline]
    pub(super) fn close(self: &Arc<Self>, frame: &Frame) -> Closure {
        Closure::new(self.clone(), self.captured.iter().map(|(slot, _)| frame[*slot].quick_clone()).collect())
    }

    fn bind(&self, args: &[Value], names: &[Name], frame: &mut Frame) -> Result<()> {
        let (by_place, by_name) = args.split_at(args.len() - names.len());
        if by_place.len() > self.params.len() {
            return Err(Fault::new(format!(
                "`{}` takes {}, but is given {}",
                self.signature(),
                arguments(self.params.len()),
                args.len()
            )));
        }
        self.params.iter().zip(by_place).for_each(|(param, arg)| frame[param.slot].quick_set(arg.quick_clone()));
        for (name, arg) in names.iter().zip(by_name) {
            let Some(param) = self.params.iter().find(|param| param.name == Some(*name)) else {
                let known = self.params.iter().filter_map(|param| param.name).map(Name::as_str);
                return Err(no_such_argument(&self.signature(), name.as_str(), known));
            };
            if !std::mem::replace(&mut frame[param.slot], arg.clone()).is_nothing() {
                return Err(Fault::new(format!("`{name}` is given twice in this call")));
            }
        }
        for param in &self.params {
            match (&frame[param.slot], &param.guard) {
                (Value::Nothing, _) if !param.optional => {
                    return Err(Fault::new(format!(
                        "`{}` needs a value for `{}`",
                        self.signature(),
                        param.name.map_or("it", Name::as_str)
                    )));
                }
                (roll @ Value::Roll(_), Some(guard)) if !roll.is_fixed_by_unknown() => return Err(guard.refusal(roll)),
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn enter(
        &self,
        frame: &mut Frame,
        captured: &[Value],
        args: &[Value],
        names: &[Name],
        cx: &mut Context,
    ) -> Result<Value> {
        self.bind(args, names, frame)?;
        self.captured.iter().zip(captured).for_each(|((slot, _), value)| frame[*slot].quick_set(value.quick_clone()));
        let open = args.iter().chain(captured).any(Value::is_open);
        let result = if open { self.body.run_settled(frame, cx) } else { self.body.run(frame, cx) };
        let result = result.map_err(|fault| self.noting_inputs(fault, frame))?;
        result.within_limits().map(|()| result)
    }

    #[cold]
    pub(super) fn noting_inputs(&self, fault: Fault, frame: &Frame) -> Fault {
        let inputs = self.params.iter().map(|param| (param.slot, param.name)).chain(self.captured.iter().copied());
        inputs.fold(fault, |fault, (slot, name)| noting(fault, name, &frame[slot]))
    }

    fn run(&self, captured: &[Value], args: &[Value], names: &[Name], cx: &mut Context) -> Result<Value> {
        cx.budget.spend(25 + 2 * self.frame as u64)?;
        cx.call_depth += 1;
        let result = if cx.call_depth > DEEP && (cx.call_depth > MOST_CALLS || cx.check_stack().is_err()) {
            Err(Fault::because(
                Cause::Limit,
                "calls here nest deeper than the limit of 20,000, so this may go on for ever",
            )
            .help("check that the rule reaches its end, or use a comprehension: sum([… for n in 1..100000])"))
        } else if cfg!(target_arch = "wasm32") && cx.call_depth > DEEP {
            crate::stack::deeper(|| self.enter(&mut vec![Value::Nothing; self.frame], captured, args, names, cx))
        } else if self.frame <= 4 {
            on_stack::<4>(|frame| self.enter(frame, captured, args, names, cx))
        } else if self.frame <= 12 {
            on_stack::<12>(|frame| self.enter(frame, captured, args, names, cx))
        } else {
            self.enter(&mut vec![Value::Nothing; self.frame], captured, args, names, cx)
        };
        cx.call_depth -= 1;
        result
    }

    /// A top-level call, which is remembered if it was costly, and refused if it needs its own result.
    fn run_named(&self, name: Name, args: &[Value], names: &[Name], span: Span, cx: &mut Context) -> Result<Value> {
        let key = LazyCell::new(|| Key::of_call(Meta::new(self.id.then_all(names.iter().map(|name| name.id()))), args));
        if !cx.memos().calls.is_empty()
            && let Some(value) = cx.recalled(&key)
        {
            return Ok(value);
        }
        let deep = (cx.call_depth >= DEEP).then(|| key.clone());
        if deep.as_ref().is_some_and(|key| cx.deep_calls.insert(key.clone(), ()).is_some()) {
            return Err(Fault::new(format!("`{name}` needs its own result, so it would go on for ever"))
                .help("a name is a rule, not a box that holds a value: give the new value a new name, or give the rule a way to end"));
        }
        let start = cx.budget.spent();
        let (mut result, accuracy) = cx.tracing(|cx| self.run(&[], args, names, cx));
        if let Ok(Value::Roll(roll)) = &mut result
            && !self.params.is_empty()
        {
            roll.returned_by(span);
        }
        deep.inspect(|key| _ = cx.deep_calls.remove(key));
        let cost = cx.budget.spent() - start;
        if let (Ok(value), true) = (&result, cx.settings.caches && cost >= WORTH_REMEMBERING) {
            cx.memos().calls.insert(key.clone(), value.clone(), accuracy, 300 + 100 * value.meta().size as usize);
        }
        result
    }
}

/// What a routine's frame would hold, were its one argument these dice.
struct Frameless<'a> {
    routine: &'a Routine,
    captured: &'a [Value],
    dice: &'a [i16],
}

impl Locals for Frameless<'_> {
    #[inline]
    fn value(&self, slot: Slot) -> Option<&Value> {
        self.routine.captured.iter().zip(self.captured).find(|((own, _), _)| *own == slot).map(|(_, value)| value)
    }

    #[inline]
    fn bare_dice(&self, slot: Slot) -> Option<&[i16]> {
        (self.routine.params[0].slot == slot).then_some(self.dice)
    }
}

impl Code for Routine {
    fn id(&self) -> Fingerprint {
        self.id
    }

    fn signature(&self) -> String {
        let params = self.params.iter().filter_map(|param| param.name).map(Name::as_str).collect::<Vec<_>>().join(", ");
        self.name.map_or_else(|| format!("({params}) => …"), |name| format!("{name}({params})"))
    }

    fn call(&self, captured: &[Value], args: &[Value], names: &[Name], span: Span, cx: &mut Context) -> Result<Value> {
        match self.name {
            Some(name) => self.run_named(name, args, names, span, cx),
            None => self.run(captured, args, names, cx),
        }
    }

    fn on_bare_dice(&self, captured: &[Value], dice: &[i16], cx: &mut Context) -> Result<Option<Value>> {
        let (Form::Shortcut(shortcut), [_]) = (&self.body.form, &self.params[..]) else { return Ok(None) };
        cx.budget.spend(10 + 3 * shortcut.parts)?;
        Ok(shortcut.run(&Frameless { routine: self, captured, dice }, &cx.globals))
    }

    fn extreme_endings(&self, cx: &Context) -> Option<Vec<Value>> {
        self.body.extreme_endings(cx)
    }

    fn constant(&self) -> Option<i64> {
        int(self.body.as_constant()?)
    }

    fn only_totals(&self) -> bool {
        matches!(&self.params[..], [param] if param.only_totalled)
    }

    fn ignores(&self, place: usize) -> bool {
        self.params.get(place).is_some_and(|param| !param.used)
    }

    fn captured_name(&self, place: usize) -> Option<(Name, bool)> {
        let (name, marked) = self.holds[place];
        Some((name?, marked))
    }

    fn rolled_name(&self) -> Option<Name> {
        self.params.first()?.name
    }

    fn is_chain(&self) -> bool {
        self.is_chain
    }
}
