//! Defines top-level names, and takes them from other files.

use std::sync::Arc;

use super::Excerpt;
use super::definitions::Defined;
use super::statements::Runner;
use crate::diagnostic::{Cause, Fault, Result, Source, Span};
use crate::eval::{Scope, ScopeId, builtins};
use crate::library::LIBRARIES;
use crate::model::Global;
use crate::syntax::ast::{Definition, Ident, Stmt, StmtKind};

const MOST_NESTED_FILES: usize = 64;

impl Runner<'_> {
    pub(super) fn define(&mut self, definition: &Definition, span: Span, scope: &Scope) -> Result<()> {
        let name = &definition.name.name;
        let owner = scope.owner(name);
        let slot = self.session.linker.slot(owner, name);
        let mut global = Some(self.compile(scope, |compiler| compiler.definition(definition, slot))?);
        if owner == scope.file
            && self.session.definitions.overrides.contains(name)
            && !self.session.definitions.libraries.contains(&owner)
        {
            let set = self.session.linker.slot(ScopeId::default(), name);
            global = self.session.cx.globals[set].clone();
            if owner == ScopeId::default() {
                return Ok(());
            }
        }
        if owner == scope.file && !self.session.definitions.overrides.contains(name) {
            self.warn_of_redefinition(definition, owner)?;
        }
        self.store(name, slot, global);
        if owner == scope.file && !scope.bundled && !self.session.definitions.overrides.contains(name) {
            self.set_places_in(name, slot)?;
        }
        if owner == scope.file {
            let params =
                definition.params.as_ref().map(|params| params.iter().map(|param| param.name.name.clone()).collect());
            self.session
                .definitions
                .scopes
                .entry(owner)
                .or_default()
                .insert(name.clone(), Defined { slot, span, params, imported: false });
        }
        Ok(())
    }

    pub(super) fn store(&mut self, name: &str, slot: usize, global: Option<Global>) {
        let cx = &mut self.session.cx;
        let globals = Arc::make_mut(&mut cx.globals);
        globals.resize(globals.len().max(slot + 1), None);
        // Nothing that was worked out can have read a name that meant nothing.
        if std::mem::replace(&mut globals[slot], global).is_some() || builtins::function(name).is_some() {
            cx.forget();
        }
    }

    pub(super) fn use_file(&mut self, path: &str, span: Span, scope: &Scope) -> Result<()> {
        let Some(files) = &self.session.host.shelf.files else {
            return Err(Fault::new("`use` cannot read files here").help("only the bundled libraries are available"));
        };
        let source = files.read(path, self.session.sources.get(span.source).name()).map_err(|error| {
            let fault = Fault::new(format!("cannot read `{path}`: {error}"));
            match LIBRARIES.iter().find(|library| library.name == path.trim_end_matches(".odds")) {
                Some(library) => fault.help(format!("for the bundled library, write: use {}", library.name)),
                None => fault.help("the path is relative to the file that says `use`"),
            }
        })?;
        self.import(&source, false, span, scope)?;
        self.session.definitions.note_mentions(source.text());
        Ok(())
    }

    pub(super) fn use_library(&mut self, name: &Ident, span: Span, scope: &Scope) -> Result<()> {
        let Some(library) = LIBRARIES.iter().find(|library| library.name.eq_ignore_ascii_case(&name.name)) else {
            let names: Vec<_> = LIBRARIES.iter().map(|library| library.name).collect();
            let help = format!(
                "the bundled libraries are {}; for a file, write: use \"{}.odds\"",
                names.join(", "),
                name.name
            );
            return Err(Fault::new(format!("there is no library `{}`", name.name)).at(name.span).help(help));
        };
        self.import(&Source::new(library.name, library.text), true, span, scope)
    }

    fn import(&mut self, source: &Source, bundled: bool, span: Span, scope: &Scope) -> Result<()> {
        if !scope.bodies.is_empty() {
            return Err(Fault::new("`use` cannot stand inside `for`").help("move it above the loop"));
        }
        let key = format!("{bundled} {}", source.name());
        let loaded = &mut self.session.definitions.loaded;
        let file = match loaded.get(&key) {
            Some(Some(file)) => *file,
            Some(None) => {
                return Err(Fault::new(format!("`{}` uses itself, directly or through other files", source.name()))
                    .help("move what they share into a file of its own"));
            }
            None if loaded.values().filter(|file| file.is_none()).count() >= MOST_NESTED_FILES => {
                return Err(Fault::because(Cause::Limit, "files use each other more deeply than the limit of 64")
                    .help("use them all from one file"));
            }
            None => {
                loaded.insert(key.clone(), None);
                let file = self.load(source, bundled).map_err(|fault| fault.related(span, "used here"));
                self.session.definitions.loaded.remove(&key);
                self.session.definitions.loaded.insert(key, Some(file.clone()?));
                file?
            }
        };
        for (name, theirs) in self.session.definitions.scopes.get(&file).cloned().unwrap_or_default() {
            self.session.cx.budget.spend(500)?;
            if bundled && name.starts_with('_') {
                continue;
            }
            let own = self.session.definitions.scopes.entry(scope.file).or_default();
            match own.get(&name).cloned() {
                Some(mine) if !mine.imported || mine.span == theirs.span => continue,
                Some(mine) => self.warn_of_clash(&name, mine.span, theirs.span, span),
                None => {}
            }
            let slot = self.session.linker.slot(scope.file, &name);
            self.store(&name, slot, self.session.cx.globals[theirs.slot].clone());
            if bundled && !scope.bundled {
                self.set_places_in(&name, slot)?;
            }
            self.session
                .definitions
                .scopes
                .entry(scope.file)
                .or_default()
                .insert(name, Defined { slot, imported: true, ..theirs });
        }
        Ok(())
    }

    fn warn_of_clash(&mut self, name: &str, earlier: Span, later: Span, span: Span) {
        let [earlier, later] = [earlier, later].map(|span| self.session.sources.get(span.source).name());
        if earlier != later {
            let warning = Fault::new(format!("`{name}` now comes from {later}, and no longer from {earlier}")).at(span);
            self.warn(&warning.help("use the one that you want last, or define the name yourself"));
        }
    }

    /// Runs a file's definitions, and nothing else, in a scope of its own.
    fn load(&mut self, source: &Source, bundled: bool) -> Result<ScopeId> {
        let scope = Scope { file: self.session.linker.new_scope(), bundled, ..Scope::default() };
        self.session.definitions.libraries.extend(bundled.then_some(scope.file));
        self.session.cx.budget.spend(20_000 + 500 * source.text().len() as u64)?;
        let statements = self.session.statements(Excerpt { source, start: 0, text: source.text() })?;
        self.session.definitions.bundled.extend(bundled.then(|| self.session.sources.add(source)));
        let defines = |statement: &&Stmt| {
            matches!(statement.kind, StmtKind::Define(_) | StmtKind::UseFile(_) | StmtKind::UseLibrary(_))
        };
        statements.iter().filter(defines).try_for_each(|statement| self.statement(statement, &scope))?;
        Ok(scope.file)
    }
}
