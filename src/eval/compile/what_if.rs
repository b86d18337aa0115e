//! A call of `what_if`.

use std::sync::Arc;

use super::Compiler;
use super::doubts::Doubt;
use crate::diagnostic::{Fault, Result, nearest};
use crate::eval::code::{Form, Node, Suppositions, WhatIf};
use crate::eval::reads::{Read, search};
use crate::model::Name;
use crate::syntax::ast::{Arg, Expr, Ident, Key};

impl Compiler<'_> {
    /// A call that runs `subject` with top-level names, or places in them, changed. Every one of `changes` has a name.
    pub(super) fn what_if(&mut self, callee: Node, subject: &Expr, changes: &[Arg]) -> Result<WhatIf> {
        let changed = changes.iter().map(top_level_name).collect::<Result<Vec<_>>>()?;
        let names: Vec<Name> = changed.iter().map(|name| Name::new(&name.name)).collect();
        let is_repeat = |&place: &usize| changes[place].path.is_empty() && names[..place].contains(&names[place]);
        if let Some(again) = (0..names.len()).find(is_repeat) {
            return Err(Fault::new(format!("`{}` is given twice in this call", names[again])).at(changed[again].span));
        }
        self.linker.supposed.extend(names.iter().map(|name| name.as_str()));
        let (outer, reached) = (self.supposed.len(), self.reached.len());
        self.supposed.extend(&names);
        let subject = self.expr(subject)?;
        self.supposed.truncate(outer);
        // It is another rule now, so nobody expects it to show the same dice as the original.
        self.reached.truncate(reached);
        let subject = Arc::new(subject);
        for &name in &changed {
            match &callee.form {
                // What the definition reads may change before it is used.
                Form::Global(word) if self.defining.is_some() => {
                    self.put_off(Doubt::Unread { callee: word.slot, subject: subject.clone(), name: name.clone() });
                }
                _ => self.refuse_unread_name(&subject, name)?,
            }
        }
        let values = changes.iter().map(|change| self.expr(&change.value)).collect::<Result<_>>()?;
        let paths = changes.iter().map(|change| change.path.iter().skip(1).map(|key| self.key(key)).collect());
        let paths = paths.collect::<Result<_>>()?;
        Ok(WhatIf { callee, subject, names, paths, values, outer: Suppositions::default(), trial: None })
    }

    pub(super) fn refuse_unread_name(&mut self, subject: &Node, Ident { name, span }: &Ident) -> Result<()> {
        if search(subject, None, Name::new(name), &|_, _| true, self.cx)? != Read::Never {
            return Ok(());
        }
        let message =
            format!("`{}` never reads a top-level `{name}`, so this changes nothing", self.quoted(subject.span));
        let fault = Fault::new(message).at(*span);
        let defined = self.cx.globals.iter().enumerate().filter(|(_, definition)| definition.is_some());
        let near = nearest(name, defined.map(|(slot, _)| self.linker.name(slot))).filter(|near| near != name);
        let fault = match near {
            Some(near) if self.definition_of(name).is_none() => {
                fault.help(format!("did you mean `{near}`?")).fix(*span, near)
            }
            _ => fault
                .help("it changes top-level names for the rules named inside it, and not parameters or local names"),
        };
        Err(fault)
    }
}

/// The name that a change's place starts at.
fn top_level_name(change: &Arg) -> Result<&Ident> {
    let written = change.name.as_ref().expect("a change has a name");
    match change.path.first() {
        None => Ok(written),
        Some(Key::Field(name)) => Ok(name),
        Some(Key::Value(_)) => Err(Fault::new("a place to change must start at a top-level name")
            .at(written.span)
            .help(format!("put the name first, as in `units{}`", written.name))),
    }
}
