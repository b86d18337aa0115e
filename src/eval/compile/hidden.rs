//! Refuses a loop's variable that has the name of something that a rule reads.

use super::Compiler;
use crate::diagnostic::{Fault, Result, Span};
use crate::eval::code::{Form, Node};
use crate::eval::reads::{Read, search};
use crate::model::Name;

impl Compiler<'_> {
    /// `rule` is a name, and `whole` is that name or its call.
    pub(super) fn refuse_hidden_names(
        &mut self,
        rule: &Node,
        call: Option<(usize, &[Name])>,
        whole: Span,
    ) -> Result<()> {
        let Form::Global(used) = &rule.form else { return Ok(()) };
        if used.definition(self.cx).is_none() {
            return Ok(());
        }
        let looping = self.looping.iter().map(|variable| (Name::new(&variable.name), Some(variable.span)));
        let outer =
            self.scope.constants.iter().filter(|(name, _)| name != "ans").map(|(name, _)| (Name::new(name), None));
        let mut hidden: Vec<(Name, Option<Span>, Span)> = Vec::new();
        for (name, span) in outer.chain(looping).collect::<Vec<_>>() {
            if !self.supposed.contains(&name)
                && hidden.iter().all(|(other, ..)| *other != name)
                && self.definition_of(name.as_str()).is_some()
                && let Read::At(read) = search(rule, call, name, &|name, its| !name.is_library_function(its), self.cx)?
            {
                hidden.push((name, span, read));
            }
        }
        let Some(&(name, variable, read)) = hidden.first() else { return Ok(()) };
        let changes: Vec<_> = hidden.iter().map(|(name, ..)| format!("{name}: {name}")).collect();
        let meant = format!("what_if({}, {})", self.quoted(whole), changes.join(", "));
        let rule = used.name;
        let fault =
            Fault::new(format!("`{rule}` reads the top-level `{name}`, so it does not vary with this `{name}`"))
                .at(whole)
                .related(read, "read here")
                .help(format!("write `{meant}` for it to vary,\nor give the variable another name if it should not"))
                .fix(whole, meant);
        Err(variable.into_iter().fold(fault, |fault, span| fault.related(span, "another variable")))
    }
}
