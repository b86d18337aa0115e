//! Named texts, and spans that know which text they point into.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::landmarks::{Landmark, Landmarks};

/// A named text: a file, a line typed at the REPL, or a bundled library. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Source(Arc<Content>);

#[derive(Debug)]
struct Content {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    landmarks: Option<Landmarks>,
}

impl Source {
    /// The name of a script that was typed. It names no folder, so `use` starts from the working one.
    pub const TYPED: &str = "<input>";

    /// `name` is what reports call the text. For a file it is the path, which `use` is relative to.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(Arc::new(Content { name: name.into(), text: text.into(), line_starts: OnceLock::new(), landmarks: None }))
    }

    /// The words of a document whose author sees no lines.
    pub(crate) fn with_landmarks(name: &str, text: String, landmarks: Landmarks) -> Self {
        Self(Arc::new(Content {
            name: name.to_owned(),
            text,
            line_starts: OnceLock::new(),
            landmarks: Some(landmarks),
        }))
    }

    pub(super) fn landmark(&self, range: &Range<usize>) -> Option<Landmark> {
        self.0.landmarks.as_ref().map(|landmarks| landmarks.of(self.text(), range))
    }

    /// What reports call this text.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The line and the column, in characters, of a byte offset. Both count from 1.
    pub(crate) fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let text = self.text();
        let starts = self.0.line_starts.get_or_init(|| {
            let ends_line = |at: usize, byte: u8| byte == b'\n' || (byte == b'\r' && !text[at + 1..].starts_with('\n'));
            let ends = text.bytes().enumerate().filter(|&(at, byte)| ends_line(at, byte));
            std::iter::once(0).chain(ends.map(|(at, _)| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let before = text.get(starts[line - 1]..offset).unwrap_or_default();
        (line, before.trim_start_matches('\u{feff}').chars().count() + 1)
    }
}

/// Which of a session's [`Sources`] a span points into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SourceId(u32);

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(source: SourceId, range: Range<usize>) -> Self {
        Self { source, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Every text that a session has read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Source>);

impl Sources {
    /// Adding the latest source again gives the same id, since a draft is read in many pieces.
    pub fn add(&mut self, source: &Source) -> SourceId {
        let known = self.0.iter().rposition(|other| Arc::ptr_eq(&other.0, &source.0));
        let index = known.unwrap_or_else(|| {
            self.0.push(source.clone());
            self.0.len() - 1
        });
        SourceId(index as u32)
    }

    pub fn get(&self, id: SourceId) -> &Source {
        &self.0[id.0 as usize]
    }

    /// What the author wrote there.
    pub fn text(&self, span: Span) -> &str {
        self.get(span.source).text().get(span.range()).unwrap_or_default()
    }
}
