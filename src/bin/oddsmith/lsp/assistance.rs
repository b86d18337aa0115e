//! Completion, help and going to a definition.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gen_lsp_types as lsp;
use oddsmith::editor::{Origin, Spot, Suggestion};

use super::disk::Reads;
use super::document::{Document, uri_of};
use super::workspace::Workspace;

/// Definitions that take longer than this to read go without, since no other message is read meanwhile.
const PATIENCE: Duration = Duration::from_millis(300);

fn spot(workspace: &Workspace, cursor: &lsp::TextDocumentPositionParams) -> Option<(Arc<Document>, Spot)> {
    let document = workspace.document(&cursor.text_document.uri)?;
    let patience = workspace.patience();
    patience.allow(Some(PATIENCE));
    let session = workspace.session(&workspace.buffers(), Reads::default(), patience).ok()?;
    let spot = Spot::new(&document.source, &document.code(), document.byte(cursor.position), session)?;
    Some((document, spot))
}

fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

pub(super) fn complete(workspace: &Workspace, cursor: &lsp::TextDocumentPositionParams) -> Option<lsp::CompletionList> {
    let (document, spot) = spot(workspace, cursor)?;
    let (bytes, suggestions) = spot.suggestions(|typed| paths(Path::new(document.source.name()), typed));
    let item = |(rank, one): (usize, Suggestion)| lsp::CompletionItem {
        kind: Some(match one.origin {
            Origin::File => lsp::CompletionItemKind::File,
            Origin::Field => lsp::CompletionItemKind::Field,
            _ if one.signature.starts_with(&format!("{}(", one.word)) => lsp::CompletionItemKind::Function,
            Origin::BuiltIn => lsp::CompletionItemKind::Keyword,
            _ => lsp::CompletionItemKind::Variable,
        }),
        text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(lsp::TextEdit {
            range: document.range(bytes.clone()),
            new_text: one.word.clone(),
        })),
        label: one.word,
        detail: Some(one.signature).filter(|signature| !signature.is_empty()),
        documentation: Some(one.about).filter(|about| !about.is_empty()).map(lsp::Documentation::String),
        sort_text: Some(format!("{rank:02}")),
        ..Default::default()
    };
    let items = suggestions.into_iter().enumerate().map(item).collect();
    // The list is cut to a length, so the editor must ask again as the word grows.
    Some(lsp::CompletionList { is_incomplete: true, items, ..Default::default() })
}

/// What lies in the folder that a path has reached.
fn paths(document: &Path, typed: &str) -> Vec<String> {
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let entries = document.with_file_name(format!("./{folder}")).read_dir().into_iter().flatten().flatten();
    let path = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        Some(format!("{folder}{name}{}", if entry.path().is_dir() { "/" } else { "" }))
    };
    entries.filter_map(path).collect()
}

pub(super) fn hover(workspace: &Workspace, cursor: &lsp::TextDocumentPositionParams) -> Option<lsp::Hover> {
    let (document, spot) = spot(workspace, cursor)?;
    let (bytes, help) = spot.help()?;
    // An author's comment stays text, so only the built-ins' own words are Markdown.
    let about = match help.origin {
        Origin::BuiltIn => help.about,
        _ => help.about.chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c])).collect(),
    };
    let fence = "`".repeat(help.signature.matches('`').count() + 3);
    let text = format!("{fence}oddsmith\n{}\n{fence}\n\n{}", help.signature, about.replace("\\`", "`"));
    Some(lsp::Hover { contents: lsp::Contents::MarkupContent(markdown(text)), range: Some(document.range(bytes)) })
}

pub(super) fn signature(workspace: &Workspace, cursor: &lsp::TextDocumentPositionParams) -> Option<lsp::SignatureHelp> {
    let label = spot(workspace, cursor)?.1.signature()?;
    let signatures = vec![lsp::SignatureInformation { label, ..Default::default() }];
    Some(lsp::SignatureHelp { signatures, ..Default::default() })
}

pub(super) fn definition(workspace: &Workspace, cursor: &lsp::TextDocumentPositionParams) -> Option<lsp::Location> {
    let (document, spot) = spot(workspace, cursor)?;
    if let Some(path) = spot.quoted() {
        let file = Some(Path::new(document.source.name()).with_file_name(path)).filter(|file| file.is_file())?;
        return Some(lsp::Location { uri: uri_of(&file), range: lsp::Range::default() });
    }
    let place = spot.definition()?;
    let holder = workspace.buffers().holding(place.source())?;
    Some(lsp::Location { uri: holder.uri.clone(), range: holder.range(place.range()) })
}
