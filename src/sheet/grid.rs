//! The filled cells of a file as they were saved, before any is known to be a heading.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use super::MOST_BYTES;
use super::block::Block;
use super::flaws::Flaw;
use crate::diagnostic::{Cause, Fault, Result};

const MOST_CELLS: usize = 500_000;
pub(super) const MOST_COLUMNS: usize = 1000;

/// How a cell was stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stored {
    Text,
    /// As a number, so that its point is a decimal point whatever the file's texts do.
    Number,
    Flawed(Flaw),
}

impl Stored {
    /// A spreadsheet shows 15 digits, and the rest is the error of its floats: 0.1 + 0.2 is 0.3.
    pub fn float(float: f64) -> (String, Self) {
        let shown = format!("{float:.14e}").parse().unwrap_or(float);
        (shown.to_string(), if shown.is_finite() { Self::Number } else { Self::Flawed(Flaw::TooLarge) })
    }
}

#[derive(Clone)]
pub(super) struct Filled {
    /// From 0.
    pub column: usize,
    pub text: String,
    pub stored: Stored,
}

/// A row with something in it.
pub(super) struct Line {
    /// As a spreadsheet shows it, from 1.
    pub number: usize,
    pub cells: Vec<Filled>,
    /// In a text file, its fields, filled or not.
    pub fields: usize,
}

pub(super) struct Grid {
    /// What messages call it.
    pub name: String,
    pub lines: Vec<Line>,
    /// Each has its value in its top left cell.
    pub merges: Vec<Block>,
    /// What parts the fields of a text file.
    pub separator: Option<char>,
    cells: usize,
    bytes: usize,
}

pub(super) fn too_large(name: &str, limit: &str) -> Fault {
    Fault::because(Cause::Limit, format!("{name} passes a sheet's limit of {limit}"))
        .help("save the rows and columns that you need as a file of their own")
}

impl Grid {
    pub fn new(name: String, separator: Option<char>) -> Self {
        Self { name, lines: Vec::new(), merges: Vec::new(), separator, cells: 0, bytes: 0 }
    }

    /// Cells come row by row, from the left. One with nothing but spaces is left out.
    pub fn add(&mut self, row: usize, column: usize, text: &str, stored: Stored) -> Result<()> {
        self.bytes += text.len();
        if self.bytes > MOST_BYTES {
            return Err(too_large(&self.name, "20 MB of text"));
        }
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
        if text.is_empty() {
            return Ok(());
        }
        self.cells += 1;
        if self.cells > MOST_CELLS || column >= MOST_COLUMNS {
            return Err(too_large(&self.name, if column >= MOST_COLUMNS { "1,000 columns" } else { "500,000 cells" }));
        }
        // Some systems store an accent apart from its letter, and a script would then not find the name.
        let text: Cow<str> = if text.is_ascii() { text.into() } else { text.nfc().collect() };
        let cell = Filled { column, text: text.into_owned(), stored };
        match self.lines.last_mut().filter(|line| line.number == row) {
            Some(line) => line.cells.push(cell),
            None => self.lines.push(Line { number: row, cells: vec![cell], fields: 0 }),
        }
        Ok(())
    }

    /// Gives each merged cell below the headings to all that it covers, in the rows that hold anything of their own.
    /// One that starts a row and runs over all the headings is a banner, and goes.
    pub fn spread_merges(&mut self, heading_row: usize, headed: RangeInclusive<usize>) -> Result<()> {
        let mut spread = Vec::new();
        for merge in self.merges.iter().filter(|merge| merge.top() > heading_row) {
            let first = self.lines.partition_point(|line| line.number < merge.top());
            let top = self.lines.get_mut(first).filter(|line| line.number == merge.top());
            let Some((cells, at)) = top.and_then(|line| {
                let at = line.cells.binary_search_by_key(&merge.left(), |cell| cell.column).ok()?;
                Some((&mut line.cells, at))
            }) else {
                continue;
            };
            let follows_label = at > 0 && cells[at - 1].column + 1 == merge.left();
            let starts_row = !follows_label && merge.left() <= *headed.start() && merge.columns.end() > headed.start();
            if starts_row && merge.columns.end() >= headed.end() {
                cells.remove(at);
                continue;
            }
            let cell = cells[at].clone();
            // A label that runs over other columns is not their value.
            let right = if starts_row { *headed.start() } else { *merge.columns.end().min(headed.end()) };
            for line in (first..self.lines.len()).take_while(|&line| merge.rows.contains(&self.lines[line].number)) {
                let columns = merge.left()..=right.max(merge.left());
                for column in columns.filter(|&column| (line, column) != (first, merge.left())) {
                    (self.cells, self.bytes) = (self.cells + 1, self.bytes + cell.text.len());
                    if self.cells > MOST_CELLS || self.bytes > MOST_BYTES {
                        let limit = if self.cells > MOST_CELLS { "500,000 cells" } else { "20 MB of text" };
                        return Err(too_large(&self.name, limit));
                    }
                    spread.push((line, Filled { column, ..cell.clone() }));
                }
            }
        }
        for (line, cell) in spread {
            // A spreadsheet may keep a value hidden under a merged cell.
            let cells = &mut self.lines[line].cells;
            match cells.binary_search_by_key(&cell.column, |cell| cell.column) {
                Ok(at) => cells[at] = cell,
                Err(at) => cells.insert(at, cell),
            }
        }
        self.lines.retain(|line| !line.cells.is_empty());
        Ok(())
    }

    pub fn crop(&mut self, block: &Block) {
        self.lines.retain_mut(|line| {
            line.cells.retain(|cell| block.columns.contains(&cell.column));
            block.rows.contains(&line.number) && !line.cells.is_empty()
        });
    }
}

/// A column as a spreadsheet letters it.
pub(super) fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}
