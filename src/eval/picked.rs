//! Names the rolls that a search has picked, which their chances alone would not tell apart.

use std::any::Any;

use super::code::{Form, Invocation, Node, Routine, Slot};
use crate::design::{can_be_typed, must_stop};
use crate::diagnostic::{Result, Sources};
use crate::model::{Closure, Context, Fingerprint, Global, Kind, Value};
use crate::prob::OrderedSet;

const LONGEST_NAME: usize = 80;

/// The candidates of the searches that a question ends in, each with how it is written.
pub(crate) struct Picked(Vec<(Fingerprint, String)>);

impl Picked {
    /// None unless the question gives what `find`, `sort`, `min` or `max` with `by:`, or a design tool has picked.
    pub fn by(question: &Closure, sources: &Sources, cx: &mut Context) -> Result<Option<Self>> {
        let code = question.script().and_then(|(code, _)| (code as &dyn Any).downcast_ref::<Routine>());
        let globals = cx.globals.clone();
        let mut walk =
            Walk { globals: &globals, entered: OrderedSet::default(), picking: Vec::new(), lists: Vec::new() };
        if !code.is_some_and(|routine| walk.picks(&routine.body, &mut Vec::new())) {
            return Ok(None);
        }
        let (accuracy, mut written) = (cx.accuracy, Vec::new());
        for item in walk.candidates() {
            match item.run(&mut [], cx) {
                Ok(roll) => {
                    written.push((roll.id(), sources.text(item.span).split_whitespace().collect::<Vec<_>>().join(" ")))
                }
                Err(fault) if must_stop(&fault) => return Err(fault),
                Err(_) => {}
            }
        }
        cx.accuracy = accuracy;
        Ok(Some(Self(written)))
    }

    /// As the list of candidates has it, in notation, or both.
    pub fn name(&self, roll: &Value) -> String {
        let written = self.0.iter().find(|(id, written)| *id == roll.id() && written.len() <= LONGEST_NAME);
        match written {
            Some((_, written)) if can_be_typed(roll) => format!("{written} ({roll})"),
            Some((_, written)) => written.clone(),
            None => roll.to_string(),
        }
    }

    /// With its name in place of each roll in it. A lone die and a row of a sheet show what they are already.
    pub fn named(&self, value: &Value) -> Value {
        match value {
            Value::Roll(roll) if !matches!(roll.kind, Kind::Die(_)) => Value::text(self.name(value), 0),
            Value::Record(row) if row.label().is_some() => value.clone(),
            _ if value.has_dice() => value.map_parts(|part| Ok(self.named(part))).unwrap_or_else(|_| value.clone()),
            _ => value.clone(),
        }
    }
}

struct Walk<'a> {
    globals: &'a [Option<Global>],
    /// The definitions that it has been into, and those of them that pick.
    entered: OrderedSet<usize>,
    picking: Vec<usize>,
    /// What the searches go through.
    lists: Vec<&'a Node>,
}

impl<'a> Walk<'a> {
    fn body_of(&self, node: &Node) -> Option<(usize, &'a Node)> {
        let Form::Global(name) = &node.form else { return None };
        let routine = self.globals.get(name.slot)?.as_ref()?.routine().filter(|_| !name.bundled)?;
        Some((name.slot, &routine.body))
    }

    /// Whether its value is, or holds, something picked. `locals` are the slots that do.
    fn picks(&mut self, node: &'a Node, locals: &mut Vec<Slot>) -> bool {
        crate::stack::deeper(|| match &node.form {
            Form::Local(slot) => locals.contains(slot),
            Form::Global(_) => self.body_of(node).is_some_and(|(slot, body)| {
                if self.entered.insert(slot) && self.picks(body, &mut Vec::new()) {
                    self.picking.push(slot);
                }
                self.picking.contains(&slot)
            }),
            Form::Call(call) if self.body_of(&call.callee).is_none() && is_search(call) => {
                self.lists.push(node);
                true
            }
            Form::Call(call) => self.picks(&call.callee, locals),
            Form::Loop(repeat) => {
                let Some(item) = &repeat.item else {
                    self.lists.extend(repeat.binders.iter().map(|(.., items)| items));
                    return true;
                };
                repeat.binders.iter().for_each(|(slot, _, items)| self.bind(*slot, items, locals));
                self.picks(item, locals)
            }
            Form::Let(binding) => {
                self.bind(binding.slot, &binding.value, locals);
                self.picks(&binding.rest, locals)
            }
            Form::With(_, thrown, then) => {
                self.lists.extend(matches!(then.body.form, Form::Loop(_)).then_some(&**thrown));
                self.bind(then.params[0].slot, thrown, locals);
                self.picks(&then.body, locals)
            }
            Form::Choose(_, branches) => branches.iter().any(|branch| self.picks(branch, locals)),
            Form::WhatIf(call) => {
                call.wanted().is_some() || (call.trial.is_none() && self.picks(&call.subject, locals))
            }
            Form::Field(of, _) => self.picks(of, locals),
            Form::Native(native, args) if native.name.starts_with('[') => self.picks(&args[0], locals),
            Form::List(items) => items.iter().any(|item| self.picks(item, locals)),
            Form::Record(fields) => fields.iter().any(|(_, field)| self.picks(field, locals)),
            _ => false,
        })
    }

    fn bind(&mut self, slot: Slot, value: &'a Node, locals: &mut Vec<Slot>) {
        let picks = self.picks(value, locals);
        locals.retain(|other| *other != slot);
        locals.extend(picks.then_some(slot));
    }

    /// The items of the searched lists that are an author's own names, or calls of their functions on plain values.
    fn candidates(mut self) -> Vec<&'a Node> {
        let (mut found, mut entered) = (Vec::new(), OrderedSet::default());
        while let Some(node) = self.lists.pop() {
            let is_closed = |node: &Node| matches!(node.form, Form::Constant(_) | Form::Global(_));
            let is_own = |item: &&Node| match &item.form {
                Form::Call(call) => self.body_of(&call.callee).is_some() && call.args.iter().all(is_closed),
                _ => self.body_of(item).is_some(),
            };
            match (&node.form, self.body_of(node)) {
                (Form::List(items), _) => found.extend(items.iter().filter(is_own)),
                (Form::Call(call), _) => self.lists.extend(&call.args),
                (_, Some((slot, body))) if entered.insert(slot) => self.lists.push(body),
                _ => {}
            }
        }
        found
    }
}

fn is_search(call: &Invocation) -> bool {
    let Form::Global(callee) = &call.callee.form else { return false };
    match callee.builtin.map(|entry| entry.name) {
        Some("min" | "max") => call.names.iter().any(|name| name.as_str() == "by"),
        Some("sort") => call.args.len() > 1,
        name => matches!(name, Some("rules_for" | "common_rolls")),
    }
}
