//! Warns of definitions that do less than they seem to.

use super::Session;
use super::statements::Runner;
use crate::diagnostic::{Cause, Diagnostic, Fault, Result, Severity, SourceId};
use crate::eval::{ScopeId, reads_slot, unknown_names};
use crate::model::Global;
use crate::syntax::ast::Definition;

impl Runner<'_> {
    /// For a name that `use` has brought into `file`, and that is about to be defined there.
    pub(super) fn warn_of_redefinition(&mut self, definition: &Definition, file: ScopeId) -> Result<()> {
        let Session { definitions, cx, sources, .. } = &mut *self.session;
        let name = &definition.name.name;
        let Some(names) = definitions.scopes.get(&file) else { return Ok(()) };
        let Some(imported) = names.get(name).filter(|defined| defined.imported) else { return Ok(()) };
        // A number that happens to be called `target` is not an attempt to change the library's function.
        if definitions.bundled.contains(&imported.span.source)
            && imported.params.is_some()
            && definition.params.is_none()
        {
            return Ok(());
        }
        let mut theirs = definitions.scopes.values().filter_map(|names| names.get(name));
        let Some(original) = theirs.find(|defined| !defined.imported && defined.span == imported.span) else {
            return Ok(());
        };
        for (reader, defined) in names.iter().filter(|(reader, defined)| defined.imported && *reader != name) {
            let Some(rule) = cx.globals[defined.slot].clone() else { continue };
            let Some(read) = reads_slot(&rule, name, original.slot, cx)? else { continue };
            let from = sources.get(imported.span.source).name();
            let call = if matches!(rule, Global::Function(_)) { format!("{reader}(…)") } else { reader.clone() };
            let warning = Fault::new(format!("`{reader}` goes on reading the `{name}` of {from}, and not this one"))
                .at(definition.name.span)
                .related(read, "read here")
                .help(format!(
                    "call yours `my_{name}`, and for it to be read write `what_if({call}, {name}: my_{name})`"
                ));
            self.warn(&warning);
            break;
        }
        Ok(())
    }
}

impl Session {
    /// A warning for each name that means nothing in the definitions that this source has made.
    pub(crate) fn unknown_names_in(&self, source: SourceId) -> Vec<Diagnostic> {
        const MOST: usize = 100;
        let names = self.definitions.scopes.get(&ScopeId::default()).into_iter().flatten();
        let own = names.filter(|(_, defined)| defined.span.source == source);
        let mut warnings: Vec<_> =
            own.flat_map(|(name, _)| self.unknown_names_of(name, &|_| false)).take(MOST + 1).collect();
        if warnings.len() > MOST {
            warnings[MOST] =
                Diagnostic::warning(format!("more names are not defined, past the limit of {MOST} warnings"));
        }
        warnings
    }

    /// The same for one definition, but for the names that are `coming`.
    pub(crate) fn unknown_names_of(&self, owner: &str, coming: &dyn Fn(&str) -> bool) -> Vec<Diagnostic> {
        const MOST_LISTED: usize = 5;
        let defined = self.definitions.scopes.get(&ScopeId::default()).and_then(|names| names.get(owner));
        let Some(definition) = defined.and_then(|defined| self.cx.globals[defined.slot].as_ref()) else {
            return Vec::new();
        };
        let mut names = unknown_names(definition, &self.cx);
        let mut seen = crate::prob::OrderedSet::default();
        names.retain(|(name, _)| {
            !self.linker.supposed.contains(name.as_str()) && !coming(name.as_str()) && seen.insert(name.as_str())
        });
        let warning = |(name, span)| {
            let fault =
                self.with_advice(Fault::because(Cause::UnknownName, format!("`{name}` is not defined")).at(span));
            self.sources
                .report(&fault.followed_by(&format!(", so `{owner}` fails when it gets here")), Severity::Warning)
        };
        names.into_iter().take(MOST_LISTED).map(warning).collect()
    }
}
