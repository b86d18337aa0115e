//! The script text in a draft, with the figures and tables that it speaks for.

use std::ops::Range;

use super::prose::Prose;

/// All that has been found in a draft.
#[derive(Debug, Default)]
pub(crate) struct Found {
    /// In the order in which they are read.
    pub pieces: Vec<Piece>,
    /// The stretches of prose that hold a digit, and the tables in the order in which they start.
    pub passages: Vec<Prose>,
    pub tables: Vec<Range<usize>>,
}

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
    /// A comment, and the words that it is on.
    Selection(Selection),
    /// A comment that stands alone.
    Statements(Below),
    /// One of Obsidian's `%% comments %%`, which readers must not see.
    Aside,
    /// Nearly a comment: what is wrong with it, and what to do.
    Flawed(&'static str, &'static str),
}

/// Words in a draft that has no markup, where a line end or a tab ends each paragraph.
#[derive(Debug)]
pub(crate) struct Selection {
    pub range: Range<usize>,
    /// The last stretch of it in bold, italics or the like.
    pub stressed: Option<Range<usize>>,
    /// The table that it is in.
    pub table: Option<Range<usize>>,
}

/// What follows a comment that stands alone.
#[derive(Debug)]
pub(crate) enum Below {
    /// Its header, and then the rows of its body.
    Table(Vec<Row>),
    /// One paragraph, and then a table.
    Captioned(Cell, Vec<Row>),
    /// Why no table can be read or written there, and what to do.
    Unfit(&'static str, &'static str),
    /// Lines that look like a table but that Markdown reads as a paragraph.
    BrokenTable(Range<usize>),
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

/// What follows `odds:`, if the inside of a comment starts so.
pub(crate) fn labelled_code(inside: &str) -> Option<&str> {
    let (word, rest) = inside.trim_start().split_at_checked("odds".len())?;
    rest.trim_start().strip_prefix(':').filter(|_| word.eq_ignore_ascii_case("odds"))
}
