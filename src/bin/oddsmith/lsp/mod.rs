//! `oddsmith lsp`: a language server for scripts and Markdown drafts.
//!
//! This thread reads messages and answers the quick ones. Another works out the odds, and every edit stops it.

mod assistance;
mod checking;
mod colours;
mod disk;
mod document;
mod report;
mod wire;
mod worker;
mod workspace;

use std::io::{self, BufRead};
use std::sync::Arc;

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use oddsmith::Diagnostic;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::terminal::Setup;
use workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    workspace: Arc<Workspace>,
    stage: Stage,
}

/// Why a request has no result.
type Refusal = (ErrorCode, String);

/// Serves until the editor says `exit` or goes away. False if it did not first ask for a shutdown.
pub(crate) fn run(setup: &Setup) -> Result<bool, Diagnostic> {
    let workspace = Arc::new(Workspace::new(setup.clone()));
    let shared = workspace.clone();
    let failed = |error: io::Error| Diagnostic::error(format!("the language server stopped: {error}"));
    std::thread::Builder::new().spawn(move || oddsmith::with_room(|| worker::run(&shared))).map_err(failed)?;
    Server { workspace, stage: Stage::Starting }.serve(&mut io::stdin().lock()).map_err(failed)
}

impl Server {
    fn serve(&mut self, input: &mut impl BufRead) -> io::Result<bool> {
        while let Some(message) = wire::receive(input)? {
            match message {
                Message::Notification(note) if note.method == "exit" => break,
                Message::Notification(note) if self.stage == Stage::Serving => {
                    if let Err((_, why)) = self.take(note) {
                        wire::log(&why);
                    }
                }
                Message::Request(request) => {
                    let id = request.id.clone();
                    match self.answer(request) {
                        Ok(Some(result)) => wire::send(Response::new_ok(id, result)),
                        Ok(None) => {}
                        Err((code, why)) => wire::send(Response::new_err(id, code as i32, why)),
                    }
                }
                Message::Notification(_) | Message::Response(_) => {}
            }
        }
        Ok(self.stage == Stage::ShutDown)
    }

    fn take(&self, note: Notification) -> Result<(), Refusal> {
        match &*note.method {
            "textDocument/didOpen" => self.workspace.open(read::<lsp::DidOpenTextDocumentParams>(note.params)?),
            "textDocument/didChange" => self.workspace.change(read::<lsp::DidChangeTextDocumentParams>(note.params)?),
            "textDocument/didClose" => self.workspace.close(&read::<lsp::DidCloseTextDocumentParams>(note.params)?),
            _ => {}
        }
        Ok(())
    }

    /// None if the answer will be sent later.
    fn answer(&mut self, request: Request) -> Result<Option<Value>, Refusal> {
        let (workspace, params) = (&self.workspace, request.params);
        let result = match (self.stage, &*request.method) {
            (Stage::Starting, "initialize") => {
                let refreshes = params.pointer("/capabilities/workspace/inlayHint/refreshSupport");
                workspace.state().refreshes_hints = refreshes == Some(&Value::Bool(true));
                self.stage = Stage::Serving;
                serde_json::to_value(introduction())
            }
            (Stage::Starting, _) => return Err((ErrorCode::ServerNotInitialized, "send `initialize` first".into())),
            (Stage::ShutDown, _) => return Err((ErrorCode::InvalidRequest, "the server is shut down".into())),
            (_, "initialize") => return Err((ErrorCode::InvalidRequest, "the server has already started".into())),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/inlayHint") => {
                workspace.ask_for_hints(request.id, read(params)?);
                return Ok(None);
            }
            (_, "textDocument/codeAction") => serde_json::to_value(workspace.actions(&read(params)?)),
            (_, "textDocument/semanticTokens/full") => {
                let document = workspace.document(&read::<lsp::SemanticTokensParams>(params)?.text_document.uri);
                serde_json::to_value(document.map(|document| colours::of(&document)))
            }
            (_, "textDocument/completion") => serde_json::to_value(assistance::complete(workspace, &read(params)?)),
            (_, "textDocument/hover") => serde_json::to_value(assistance::hover(workspace, &read(params)?)),
            (_, "textDocument/signatureHelp") => serde_json::to_value(assistance::signature(workspace, &read(params)?)),
            (_, "textDocument/definition") => serde_json::to_value(assistance::definition(workspace, &read(params)?)),
            (_, other) => return Err((ErrorCode::MethodNotFound, format!("oddsmith does not answer `{other}`"))),
        };
        result.map(Some).map_err(|error| (ErrorCode::InternalError, error.to_string()))
    }
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, format!("malformed parameters: {error}")))
}

fn introduction() -> lsp::InitializeResult {
    let after = |signs: &str| Some(signs.chars().map(String::from).collect());
    let capabilities = lsp::ServerCapabilities {
        text_document_sync: Some(lsp::TextDocumentSync::Kind(lsp::TextDocumentSyncKind::Incremental)),
        completion_provider: Some(lsp::CompletionOptions { trigger_characters: after(".\"/"), ..Default::default() }),
        hover_provider: Some(lsp::HoverProvider::Bool(true)),
        signature_help_provider: Some(lsp::SignatureHelpOptions {
            trigger_characters: after("(,"),
            ..Default::default()
        }),
        definition_provider: Some(lsp::DefinitionProvider::Bool(true)),
        code_action_provider: Some(lsp::CodeActionProvider::Bool(true)),
        inlay_hint_provider: Some(lsp::InlayHintProvider::Bool(true)),
        semantic_tokens_provider: Some(lsp::SemanticTokensProvider::SemanticTokensOptions(colours::offer())),
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    lsp::InitializeResult { capabilities, server_info: Some(lsp::ServerInfo { name: "oddsmith".to_owned(), version }) }
}
