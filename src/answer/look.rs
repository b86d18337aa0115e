//! How an author asked for a table or a plot to look.

use crate::number::Number;
use crate::syntax::ast::Format;

/// What is left empty is as the script wrote it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub title: Option<String>,
    /// What to call each variable, and then the figures.
    pub headings: Vec<String>,
    /// A label for each row.
    pub rows: Vec<String>,
    /// A label for each column.
    pub columns: Vec<String>,
    /// What stands for the `d` of `d8`.
    pub dice: Option<String>,
    /// Whether it stands in a draft, whose readers expect `d3+1` and not its mean.
    pub for_readers: bool,
    /// One for every figure, or one for each column. None leaves a column as it is.
    pub formats: Vec<Option<Format>>,
    /// What stands for a figure that is exactly zero.
    pub zero: Option<String>,
    /// Whether neighbouring rows that print alike become one.
    pub join: bool,
    /// Whether rows and columns change places, after all the rest.
    pub sideways: bool,
    /// Heights that are marked across a plot, or that the scale of a heat map must reach.
    pub lines: Vec<Number>,
    /// Whether a plot's points are a heat map, and not curves.
    pub heat_map: bool,
    /// What to call a roll that a search picked.
    pub picked: Option<String>,
}

impl Look {
    /// Whether the table's words are other than the script's.
    pub fn changes_table(&self) -> bool {
        let has_words = [&self.headings, &self.rows, &self.columns].iter().any(|words| !words.is_empty());
        has_words
            || !self.formats.is_empty()
            || self.dice.is_some()
            || self.zero.is_some()
            || self.join
            || self.sideways
    }
}
