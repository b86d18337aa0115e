//! One version of a text, and its places as an editor counts them: lines, and UTF-16 units along each.

use std::ops::Range;
use std::path::{Path, PathBuf};

use gen_lsp_types as lsp;
use oddsmith::Source;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) struct Document {
    pub uri: lsp::Uri,
    /// Named by its path, if it has one.
    pub source: Source,
    pub is_draft: bool,
    /// The editor's, if it is open there.
    pub version: Option<i32>,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn new(uri: lsp::Uri, source: Source, is_draft: bool, version: Option<i32>) -> Self {
        let bytes = source.text().as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let line_starts = std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect();
        Self { uri, source, is_draft, version, line_starts }
    }

    pub fn changed(&self, change: lsp::TextDocumentContentChangeEvent, version: i32) -> Self {
        let text = match change {
            lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => whole.text,
            lsp::TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                let (text, start) = (self.source.text(), self.byte(part.range.start));
                [&text[..start], &part.text, &text[self.byte(part.range.end).max(start)..]].concat()
            }
        };
        Self::new(self.uri.clone(), Source::new(self.source.name(), text), self.is_draft, Some(version))
    }

    /// The pieces that are code.
    pub fn code(&self) -> Vec<Range<usize>> {
        let text = self.source.text();
        if self.is_draft { oddsmith::draft::code_ranges(text) } else { std::iter::once(0..text.len()).collect() }
    }

    /// Without its line break.
    fn line(&self, number: usize) -> &str {
        let (text, end) = (self.source.text(), self.line_starts.get(number + 1));
        text[self.line_starts[number]..*end.unwrap_or(&text.len())].trim_end_matches(['\r', '\n'])
    }

    /// A position past the end of a line, or of the text, means that end.
    pub fn byte(&self, position: lsp::Position) -> usize {
        let Some(start) = self.line_starts.get(position.line as usize) else { return self.source.text().len() };
        let (line, mut units) = (self.line(position.line as usize), 0);
        let passed = line.char_indices().find(|(_, c)| {
            units += c.len_utf16();
            units > position.character as usize
        });
        start + passed.map_or(line.len(), |(at, _)| at)
    }

    pub fn position(&self, byte: usize) -> lsp::Position {
        let byte = self.source.text().floor_char_boundary(byte);
        let line = self.line_starts.partition_point(|&start| start <= byte) - 1;
        let units = self.source.text()[self.line_starts[line]..byte].encode_utf16().count();
        lsp::Position { line: line as u32, character: units as u32 }
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp::Range {
        lsp::Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub fn end_of_line(&self, byte: usize) -> lsp::Position {
        let line = self.position(byte).line;
        lsp::Position { line, character: self.line(line as usize).encode_utf16().count() as u32 }
    }
}

/// None for a buffer that is no file.
pub(super) fn path_of(uri: &lsp::Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.0.strip_prefix("file://")?).decode_utf8().ok()?;
    Some(match path.strip_prefix('/') {
        Some(with_drive) if cfg!(windows) => with_drive.into(),
        Some(_) => (*path).into(),
        None => format!("//{path}").into(),
    })
}

pub(super) fn uri_of(path: &Path) -> lsp::Uri {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let path = path.strip_prefix("//").map_or_else(|| format!("/{}", path.trim_start_matches('/')), str::to_owned);
    lsp::Uri(format!("file://{}", utf8_percent_encode(&path, ESCAPED)))
}
