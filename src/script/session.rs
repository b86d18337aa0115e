//! A scope of definitions, with its settings and its work budget.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::definitions::Definitions;
use super::{Memo, Mentions, with_room};
use crate::diagnostic::{Diagnostic, Result, Severity, Source, Sources, Span};
use crate::engine::engines;
use crate::eval::Evaluator;
use crate::eval::Linker;
use crate::host::{Files, Host, MemoryCap, Threads, Watcher};
use crate::model::{Context, Value};
use crate::prob::Budget;
use crate::settings::Settings;
use crate::syntax;
use crate::syntax::ast::Stmt;

/// Script text that stands inside a larger source, such as a comment in a draft.
#[derive(Clone, Copy)]
pub(crate) struct Excerpt<'a> {
    pub source: &'a Source,
    /// Where the text starts in the source.
    pub start: usize,
    /// The same bytes as in the source, except that markup such as `> ` may be blanked out.
    pub text: &'a str,
}

/// A scope of definitions in which scripts run. A clone is independent of the original.
pub struct Session {
    pub(super) cx: Context,
    pub(super) linker: Linker,
    pub(super) sources: Sources,
    pub(super) definitions: Definitions,
    pub(crate) host: Host,
    /// The seed of `roll` statements, if it is not that of samples, and how many there have been.
    pub(crate) throws: (Option<u64>, u64),
    /// Nothing until something is printed, and None unless it is wanted.
    pub(super) last_answer: Option<Value>,
    pub(crate) memo: Option<Memo>,
    /// The work that has gone into advice since the budget was filled.
    pub(super) advice_given: AtomicU64,
}

impl Session {
    /// An empty scope. `use` reaches only the bundled libraries until [`Self::with_files`] is called.
    pub fn new(settings: Settings) -> Self {
        let budget = Budget::new(&settings, Some(Host::default()));
        let (linker, sources, definitions) = Default::default();
        Self {
            cx: Context::new(settings, budget, Arc::default(), engines(&Evaluator)),
            linker,
            sources,
            definitions,
            host: Host::default(),
            throws: (None, 0),
            last_answer: None,
            memo: None,
            advice_given: AtomicU64::new(0),
        }
    }

    /// Lets `use` and `sheet` read files.
    pub fn with_files(mut self, files: Arc<dyn Files>) -> Self {
        self.host.shelf = self.host.shelf.with_files(Some(files));
        self.refill();
        self
    }

    /// Lets `watcher` follow and stop long work.
    pub fn with_watcher(mut self, watcher: Arc<dyn Watcher>) -> Self {
        self.host.watcher = Some(watcher);
        self.refill();
        self
    }

    /// Works on these threads, in place of any of its own.
    pub fn with_threads(mut self, threads: Arc<dyn Threads>) -> Self {
        self.host.threads = Some(threads);
        self.refill();
        self
    }

    /// Stops work that passes `cap`. Give all of a process's sessions the same one.
    pub fn with_memory_cap(mut self, cap: Arc<MemoryCap>) -> Self {
        self.host.memory = Some(cap);
        self.refill();
        self
    }

    pub(crate) fn refill(&mut self) {
        self.advice_given = AtomicU64::new(0);
        if self.host.shelf.drop_changed() {
            with_room(|| self.cx.forget());
        }
        self.cx.budget = Budget::new(&self.cx.settings, Some(self.host.clone()));
    }

    /// Keeps the definitions, and forgets what was worked out under the old settings.
    pub fn change_settings(&mut self, settings: Settings) {
        self.cx.settings = settings;
        with_room(|| self.cx.forget());
        self.refill();
    }

    /// Seeds `roll` statements apart from samples. Each one throws anew.
    pub fn seed_throws(&mut self, seed: u64) {
        self.throws = (Some(seed), 0);
    }

    /// From now on, `ans` is the value of the last expression printed. A definition keeps the one that it saw.
    pub fn remember_answers(&mut self) {
        self.last_answer.get_or_insert_default();
    }

    pub(crate) fn remembers_answers(&self) -> bool {
        self.last_answer.is_some()
    }

    /// From now on, the names in scripts are added to `mentions`.
    pub fn note_mentions_in(&mut self, mentions: Mentions) {
        self.definitions.mentions = Some(mentions);
    }

    /// Turns the spans of parsed statements into places.
    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn span_of(&mut self, excerpt: Excerpt) -> Span {
        let source = self.sources.add(excerpt.source);
        self.host.shelf.note_source(source, excerpt.source);
        Span::new(source, excerpt.start..excerpt.start + excerpt.text.len())
    }

    pub(crate) fn parse(&mut self, excerpt: Excerpt) -> Result<Vec<Stmt>, Diagnostic> {
        let statements = self.statements(excerpt).map_err(|fault| self.sources.report(&fault, Severity::Error))?;
        self.definitions.note_mentions(excerpt.text);
        Ok(statements)
    }

    pub(super) fn statements(&mut self, excerpt: Excerpt) -> Result<Vec<Stmt>> {
        syntax::parse_while(excerpt.text, self.span_of(excerpt), &mut || self.cx.budget.check_in())
    }
}

impl Clone for Session {
    fn clone(&self) -> Self {
        let host = Host { shelf: self.host.shelf.with_files(self.host.shelf.files.clone()), ..self.host.clone() };
        let budget = Budget::new(&self.cx.settings, Some(host.clone()));
        Self {
            cx: Context::new(self.cx.settings.clone(), budget, self.cx.globals.clone(), self.cx.engines.blank()),
            linker: self.linker.clone(),
            sources: self.sources.clone(),
            definitions: self.definitions.clone(),
            host,
            throws: self.throws,
            last_answer: self.last_answer.clone(),
            memo: self.memo.clone(),
            advice_given: AtomicU64::new(0),
        }
    }
}

impl Drop for Session {
    /// Values can nest more deeply than the caller's stack would bear.
    fn drop(&mut self) {
        with_room(|| {
            self.cx.forget();
            (self.cx.globals, self.last_answer) = Default::default();
        });
    }
}
