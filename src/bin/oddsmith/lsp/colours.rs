//! Colouring, as semantic tokens.

use gen_lsp_types as lsp;
use oddsmith::editor::{TokenKind, tokens};

use super::document::Document;

/// The protocol's standard names, which every theme knows.
const COLOURS: [(TokenKind, &str); 8] = [
    (TokenKind::Number, "number"),
    (TokenKind::Die, "type"),
    (TokenKind::Target, "enumMember"),
    (TokenKind::Text, "string"),
    (TokenKind::Keyword, "keyword"),
    (TokenKind::Name, "variable"),
    (TokenKind::Operator, "operator"),
    (TokenKind::Comment, "comment"),
];
const CALL: usize = COLOURS.len();

pub(super) fn offer() -> lsp::SemanticTokensOptions {
    let token_types = COLOURS.iter().map(|(_, name)| *name).chain(["function"]).map(str::to_owned).collect();
    let legend = lsp::SemanticTokensLegend { token_types, token_modifiers: Vec::new() };
    lsp::SemanticTokensOptions { legend, full: Some(lsp::Full::Bool(true)), ..Default::default() }
}

pub(super) fn of(document: &Document) -> lsp::SemanticTokens {
    let (mut data, mut last) = (Vec::new(), lsp::Position::default());
    for piece in document.code() {
        let code = &document.source.text()[piece.clone()];
        for token in tokens(code) {
            let is_call = token.kind == TokenKind::Name && code[token.range.end..].starts_with('(');
            let Some(colour) = COLOURS.iter().position(|(kind, _)| *kind == token.kind) else { continue };
            let start = document.position(piece.start + token.range.start);
            let first_line = code[token.range].lines().next().unwrap_or_default();
            data.push(lsp::SemanticToken {
                delta_line: start.line - last.line,
                delta_start: start.character - if start.line == last.line { last.character } else { 0 },
                length: first_line.encode_utf16().count() as u32,
                token_type: if is_call { CALL } else { colour } as u32,
                token_modifiers_bitset: 0,
            });
            last = start;
        }
    }
    lsp::SemanticTokens { result_id: None, data }
}
