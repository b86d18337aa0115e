//! Which top-level names compiled code reads, by itself or through the rules that it uses.

use std::any::Any;

use super::code::{Form, GlobalName, Node, Piece, Routine, WhatIf};
use crate::diagnostic::{Result, Span};
use crate::model::{Closure, Context, Global, Name};
use crate::prob::OrderedSet;
use crate::sorting::Sorting;

/// What a search for one name found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Read {
    At(Span),
    /// A name on the way has no definition yet.
    Perhaps,
    Never,
}

impl Global {
    pub(super) fn routine(&self) -> Option<&Routine> {
        let (Self::Rule(closure) | Self::Function(closure)) = self;
        (closure.script()?.0 as &dyn Any).downcast_ref()
    }
}

impl WhatIf {
    /// What is read outside it.
    fn arguments(&self) -> impl Iterator<Item = &Node> {
        self.paths.iter().flatten().chain(&self.values)
    }

    /// Whether it gives a new value to the whole of this name.
    fn replaces(&self, name: Name) -> bool {
        // `levers` also works its figure out as it stands.
        (self.trial.is_none() || self.wanted().is_some())
            && self.names.iter().zip(&self.paths).any(|(own, path)| *own == name && path.is_empty())
    }
}

impl Node {
    /// Visits the nodes straight below it.
    pub(super) fn parts<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match &self.form {
            Form::Constant(_) | Form::Local(_) | Form::Global(_) | Form::Supposed(_) => {}
            Form::Binary(_, two) | Form::Versus(_, two) | Form::Choose(_, two) => two.iter().for_each(visit),
            Form::Native(_, parts) | Form::List(parts) => parts.iter().for_each(visit),
            Form::Record(fields) => fields.iter().for_each(|(_, field)| visit(field)),
            Form::Text(pieces) => {
                for piece in pieces {
                    if let Piece::Value(value, _) = piece {
                        visit(value);
                    }
                }
            }
            Form::Field(part, _) | Form::OrElse(_, part) | Form::Given(part) => visit(part),
            Form::Call(call) => std::iter::once(&call.callee).chain(&call.args).for_each(visit),
            Form::WhatIf(call) => [&call.callee, &*call.subject].into_iter().chain(call.arguments()).for_each(visit),
            Form::Lambda(routine) => visit(&routine.body),
            Form::Let(binding) => [&binding.value, &binding.rest].into_iter().for_each(visit),
            Form::With(_, thrown, then) => [&**thrown, &then.body].into_iter().for_each(visit),
            Form::Match(_, arms) => {
                arms.iter().flat_map(|(pattern, value)| pattern.iter().chain([value])).for_each(visit)
            }
            Form::Loop(repeat) => {
                repeat
                    .binders
                    .iter()
                    .map(|(.., items)| items)
                    .chain(&repeat.filter)
                    .chain(&repeat.item)
                    .for_each(visit);
            }
            Form::Shortcut(shortcut) => visit(&shortcut.ordinary),
        }
    }

    /// The top-level names that are written in it.
    pub(super) fn names(&self) -> Vec<(&GlobalName, Span)> {
        let (mut names, mut next) = (Vec::new(), vec![self]);
        while let Some(node) = next.pop() {
            if let Form::Global(name) = &node.form {
                names.push((&**name, node.span));
            }
            node.parts(&mut |part| next.push(part));
        }
        names.order_by_key(|(_, span)| span.start);
        names
    }
}

/// The names in a definition that mean nothing just now.
pub(crate) fn unknown_names(definition: &Global, cx: &Context) -> Vec<(Name, Span)> {
    let names = definition.routine().into_iter().flat_map(|routine| routine.body.names());
    let unknown = names.filter(|(name, _)| name.builtin.is_none() && name.definition(cx).is_none());
    unknown.map(|(name, span)| (name.name, span)).collect()
}

/// Where a definition comes to read the top-level name in this slot.
pub(crate) fn reads_slot(definition: &Global, name: &str, slot: usize, cx: &mut Context) -> Result<Option<Span>> {
    let Some(routine) = definition.routine() else { return Ok(None) };
    let read = search(&routine.body, None, Name::new(name), &|global, _| global.slot == slot, cx)?;
    Ok(if let Read::At(span) = read { Some(span) } else { None })
}

/// Whether a question may read a top-level name that a script, and no bundled library, gives its meaning.
pub(crate) fn reads_name(question: &Closure, name: &str, cx: &mut Context) -> Result<bool> {
    let code = question.script().and_then(|(code, _)| (code as &dyn Any).downcast_ref::<Routine>());
    let Some(routine) = code else { return Ok(true) };
    Ok(matches!(search(&routine.body, None, Name::new(name), &|used, _| !used.bundled, cx)?, Read::At(_)))
}

/// A bit for the slot of each parameter that a call supplies, whose default is then never read.
fn supplied(routine: &Routine, count: usize, names: &[Name]) -> u64 {
    let given = routine.params.iter().enumerate().filter(|(place, param)| {
        param.slot < 64 && (*place < count - names.len() || param.name.is_some_and(|name| names.contains(&name)))
    });
    given.fold(0, |bits, (_, param)| bits | 1 << param.slot)
}

/// Looks for a use of `wanted` that `counts`, and that no `what_if` on the way has changed.
/// If `start` is a function's name, `call` has the number of arguments that it is given, and their names.
pub(super) fn search(
    start: &Node,
    call: Option<(usize, &[Name])>,
    wanted: Name,
    counts: &dyn Fn(&GlobalName, Option<&Global>) -> bool,
    cx: &mut Context,
) -> Result<Read> {
    let globals = cx.globals.clone();
    let (mut seen, mut found) = (OrderedSet::default(), Read::Never);
    let mut next = vec![(start, 0u64, call)];
    while let Some((node, given, call)) = next.pop() {
        cx.budget.spend(8)?;
        match &node.form {
            Form::Global(name) => {
                let definition = globals.get(name.slot).and_then(Option::as_ref);
                let is_builtin = definition.is_none() && name.builtin.is_some();
                if name.name == wanted && !is_builtin && counts(name, definition) {
                    return Ok(Read::At(node.span));
                }
                if let Some(routine) = definition.and_then(Global::routine) {
                    let given = call.map_or(0, |(count, names)| supplied(routine, count, names));
                    next.extend(seen.insert((name.slot, given)).then_some((&routine.body, given, None)));
                } else if !is_builtin {
                    found = Read::Perhaps;
                }
            }
            Form::OrElse(slot, _) if *slot < 64 && given >> slot & 1 == 1 => {}
            Form::Call(call) => {
                next.extend(call.args.iter().map(|arg| (arg, given, None)));
                next.push((&call.callee, given, Some((call.args.len(), &call.names))));
            }
            Form::WhatIf(call) if call.replaces(wanted) && call.is_built_in(cx) => {
                next.extend(call.arguments().map(|value| (value, given, None)));
            }
            _ => node.parts(&mut |part| next.push((part, given, None))),
        }
    }
    Ok(found)
}
