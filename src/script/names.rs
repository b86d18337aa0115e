//! Tells which names a session has, for help and completion.

use std::sync::Arc;

use super::Session;
use super::definitions::Defined;
use crate::diagnostic::{Place, Span};
use crate::eval::ScopeId;
use crate::host::Files;

/// A name in scope, for help and completion.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    /// What it is called.
    pub name: String,
    /// The parameters' names, if it is a function.
    pub params: Option<Vec<String>>,
    /// The definition as written.
    pub definition: String,
    /// The comment lines straight above the definition, without their `#`.
    pub comment: String,
    /// The file or library that `use` took it from.
    pub from: Option<String>,
    /// Where the definition stands.
    pub place: Place,
}

impl Definition {
    /// Its name, with the parameters if it is a function.
    pub fn signature(&self) -> String {
        self.params.as_ref().map_or_else(|| self.name.clone(), |params| format!("{}({})", self.name, params.join(", ")))
    }
}

impl Session {
    /// What `use` reads files with.
    pub(crate) fn files(&self) -> Option<Arc<dyn Files>> {
        self.host.shelf.files.clone()
    }

    /// The span by which a statement would stand at this place.
    pub(crate) fn span_at(&mut self, place: &Place) -> Span {
        Span::new(self.sources.add(&place.source), place.range.clone())
    }

    /// Some code, and then each definition that it can reach in the top-level scope.
    pub(crate) fn grounds(&mut self, code: &Place) -> Vec<Place> {
        let span = self.span_at(code);
        let (words, names) = (self.reach(span).words, self.definitions.scopes.get(&ScopeId::default()));
        let definitions = words.iter().filter_map(|word| names?.get(word)).map(|it| self.sources.place(it.span));
        std::iter::once(code.clone()).chain(definitions).collect()
    }

    /// Whether a sheet that has been read has a blank cell whose row and column are both among these names.
    pub(crate) fn has_blank_cell(&self, names: &[String]) -> bool {
        self.host.shelf.sheets().iter().any(|sheet| {
            let columns: Vec<_> = names.iter().filter_map(|name| sheet.column(name).ok()).collect();
            let mut rows = sheet.rows().iter().filter(|row| names.iter().any(|name| name == row.label()));
            rows.any(|row| columns.iter().any(|&column| row.cells()[column].is_none()))
        })
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        self.definitions.scopes.get(&ScopeId::default()).is_some_and(|names| names.contains_key(name))
    }

    /// The names that have definitions, in the order in which they first got one.
    pub fn names(&self) -> Vec<Definition> {
        let describe = |(name, defined): (&String, &Defined)| {
            let source = self.sources.get(defined.span.source);
            let before = source.text()[..defined.span.start as usize].trim_end_matches([' ', '\t']);
            let lines = before.lines().rev().take_while(|_| before.ends_with('\n'));
            let mut comment: Vec<_> = lines.map_while(|line| line.trim().strip_prefix('#')).map(str::trim).collect();
            comment.reverse();
            Definition {
                name: name.clone(),
                params: defined.params.clone(),
                definition: self.sources.text(defined.span).to_owned(),
                comment: comment.join("\n"),
                place: self.sources.place(defined.span),
                from: defined.imported.then(|| source.name().to_owned()),
            }
        };
        self.definitions.scopes.get(&ScopeId::default()).into_iter().flatten().map(describe).collect()
    }

    /// Field names that definitions in this session have written, and those of the built-ins' records.
    pub(crate) fn field_names(&self) -> Vec<String> {
        let built_in = ["result", "a", "b", "win", "draw", "loss", "models", "wounds", "initiative"];
        self.linker.fields().filter(|name| !built_in.contains(name)).chain(built_in).map(str::to_owned).collect()
    }
}
