//! The script text in a draft, with the figures and tables that it speaks for.

use std::ops::Range;

use super::prose::Prose;

/// A stretch of a draft that holds script text.
#[derive(Debug)]
pub(crate) struct Piece {
    /// All of it, with its fences, backticks or comment marks.
    pub range: Range<usize>,
    pub code_start: usize,
    pub code: String,
    pub kind: Kind,
    pub in_footnote: bool,
}

impl Piece {
    pub fn new(range: Range<usize>, code_start: usize, code: impl Into<String>, kind: Kind) -> Self {
        Self { range, code_start, code: code.into(), kind, in_footnote: false }
    }
}

#[derive(Debug)]
pub(crate) enum Kind {
    Block {
        show: bool,
    },
    Span,
    /// A comment, and the words that lead up to it.
    Claim(Prose),
    /// A comment that stands alone.
    Statements(Below),
    /// One of Obsidian's `%% comments %%`, which readers must not see.
    Aside,
    Unclosed,
    /// Nearly the start of a comment.
    Garbled,
}

/// What follows a comment that stands alone.
#[derive(Debug)]
pub(crate) enum Below {
    /// Its header, and then the rows of its body.
    Table(Vec<Row>),
    /// One paragraph, and then a table.
    Captioned(Cell, Vec<Row>),
    HtmlTable,
    /// Lines that look like a table but that Markdown reads as a paragraph.
    BrokenTable(Range<usize>),
    /// More raw HTML, in which Markdown would see no table.
    Html,
    Other,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub range: Range<usize>,
    /// As typed: Markdown would pad a short row and cut a long one.
    pub cells: Vec<Cell>,
}

#[derive(Debug)]
pub(crate) struct Cell {
    /// With its padding.
    pub range: Range<usize>,
    /// All that a reader sees of it, but for the answers of spans.
    pub label: String,
    /// None if a span or a claim of its own speaks for the cell.
    pub prose: Option<Prose>,
}
