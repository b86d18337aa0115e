//! What the two threads share: the open documents, and what has been found in each.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gen_lsp_types as lsp;
use lsp_server::{Notification, Request, RequestId, Response};
use oddsmith::{MemoryCap, Progress, Session, Source, Watcher};

use super::disk::{Buffers, EditorFiles, Reads};
use super::document::{Document, path_of};
use super::report::Report;
use super::wire;
use crate::terminal::Setup;
use crate::terminal::files::{is_draft, is_script};

pub(super) struct Workspace {
    pub setup: Setup,
    memory: Arc<MemoryCap>,
    state: Mutex<State>,
    edited: Condvar,
    /// How many edits there have been. It changes only while the state is locked.
    edits: Arc<AtomicU64>,
}

#[derive(Default)]
pub(super) struct State {
    /// The one last edited comes first.
    open: Vec<Open>,
    pub refreshes_hints: bool,
    refreshes: i32,
}

struct Open {
    document: Arc<Document>,
    /// None until this version has been looked at.
    report: Option<Report>,
    /// The requests for hints that wait for that.
    waiting: Vec<(RequestId, lsp::Range)>,
}

/// Stops work at the next edit, or when its time is up.
pub(super) struct Patience {
    edits: Arc<AtomicU64>,
    edits_at_start: u64,
    deadline: Mutex<Option<Instant>>,
}

impl Patience {
    pub fn allow(&self, time: Option<Duration>) {
        *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) = time.map(|time| Instant::now() + time);
    }

    pub fn is_overtaken(&self) -> bool {
        self.edits.load(SeqCst) != self.edits_at_start
    }

    pub fn has_run_out(&self) -> bool {
        let deadline = *self.deadline.lock().unwrap_or_else(PoisonError::into_inner);
        self.is_overtaken() || deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

impl Watcher for Patience {
    fn carry_on(&self, _: Progress) -> bool {
        !self.has_run_out()
    }
}

impl State {
    fn find(&mut self, uri: &lsp::Uri) -> Option<&mut Open> {
        self.open.iter_mut().find(|open| open.document.uri == *uri)
    }

    fn remove(&mut self, uri: &lsp::Uri) -> Option<Arc<Document>> {
        let open = self.open.remove(self.open.iter().position(|open| open.document.uri == *uri)?);
        open.waiting.into_iter().for_each(|(id, _)| wire::send(Response::new_ok(id, ())));
        Some(open.document)
    }
}

impl Workspace {
    pub fn new(setup: Setup) -> Self {
        let (state, edited, edits) = Default::default();
        Self { memory: setup.watch().memory.clone(), setup, state, edited, edits }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts a new version, or none, in the place of the old.
    fn replace(&self, uri: &lsp::Uri, edit: impl FnOnce(Option<Arc<Document>>) -> Option<Arc<Document>>) {
        let mut state = self.state();
        match edit(state.remove(uri)) {
            Some(document) => state.open.insert(0, Open { document, report: None, waiting: Vec::new() }),
            None => publish_diagnostics(uri.clone(), None, Vec::new()),
        }
        self.edits.fetch_add(1, SeqCst);
        self.edited.notify_one();
    }

    pub fn open(&self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let name = path_of(&uri).map_or_else(|| uri.0.replace('/', " "), |path| path.display().to_string());
        let is_markdown = language_id == lsp::LanguageKind::Markdown && !is_script(Path::new(&name));
        let is_draft = is_markdown || is_draft(Path::new(&name));
        self.replace(&uri, |_| {
            Some(Document::new(uri.clone(), Source::new(name, text), is_draft, Some(version)).into())
        });
    }

    pub fn change(&self, params: lsp::DidChangeTextDocumentParams) {
        let apply = |old: Arc<Document>, change| Arc::new(old.changed(change, params.text_document.version));
        let uri = &params.text_document.text_document_identifier.uri;
        self.replace(uri, |old| Some(params.content_changes.into_iter().fold(old?, apply)));
    }

    pub fn close(&self, params: &lsp::DidCloseTextDocumentParams) {
        self.replace(&params.text_document.uri, |_| None);
    }

    pub fn document(&self, uri: &lsp::Uri) -> Option<Arc<Document>> {
        self.state().find(uri).map(|open| open.document.clone())
    }

    pub fn documents(&self) -> Vec<Arc<Document>> {
        self.state().open.iter().map(|open| open.document.clone()).collect()
    }

    pub fn buffers(&self) -> Buffers {
        Buffers::of(&self.documents())
    }

    /// It lasts until the next edit.
    pub fn patience(&self) -> Arc<Patience> {
        let edits = self.edits.clone();
        Arc::new(Patience { edits_at_start: edits.load(SeqCst), edits, deadline: Mutex::default() })
    }

    pub fn wait_for_edit(&self, since: &Patience, at_most: Duration) {
        drop(self.edited.wait_timeout_while(self.state(), at_most, |_| !since.is_overtaken()));
    }

    pub fn session(
        &self,
        buffers: &Buffers,
        reads: Reads,
        patience: Arc<Patience>,
    ) -> Result<Session, oddsmith::Diagnostic> {
        let files = Arc::new(EditorFiles::new(buffers.clone(), reads));
        self.setup.session_with(files, patience, self.memory.clone())
    }

    /// Tells the editor, unless the document has changed since.
    pub fn publish(&self, document: &Arc<Document>, report: Report) {
        let state = &mut *self.state();
        let Some(open) = state.find(&document.uri).filter(|open| Arc::ptr_eq(&open.document, document)) else { return };
        publish_diagnostics(document.uri.clone(), document.version, report.diagnostics());
        let may_be_shown = open.report.is_some() || open.waiting.is_empty();
        open.waiting.drain(..).for_each(|(id, range)| wire::send(Response::new_ok(id, report.hints(range))));
        open.report = Some(report);
        if may_be_shown && state.refreshes_hints {
            state.refreshes += 1;
            wire::send(Request::new(state.refreshes.into(), "workspace/inlayHint/refresh".to_owned(), ()));
        }
    }

    pub fn ask_for_hints(&self, id: RequestId, params: lsp::InlayHintParams) {
        match self.state().find(&params.text_document.uri) {
            Some(Open { report: Some(report), .. }) => wire::send(Response::new_ok(id, report.hints(params.range))),
            Some(open) => open.waiting.push((id, params.range)),
            None => wire::send(Response::new_ok(id, ())),
        }
    }

    /// There are none for a version that has not been looked at, since an older one's would spoil the text.
    pub fn actions(&self, params: &lsp::CodeActionParams) -> Option<Vec<lsp::CodeAction>> {
        Some(self.state().find(&params.text_document.uri)?.report.as_ref()?.actions(params))
    }
}

fn publish_diagnostics(uri: lsp::Uri, version: Option<i32>, diagnostics: Vec<lsp::Diagnostic>) {
    let params = lsp::PublishDiagnosticsParams { uri, version, diagnostics };
    wire::send(Notification::new("textDocument/publishDiagnostics".to_owned(), params));
}
