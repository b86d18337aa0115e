//! All that passes between a kind of document and the judge: what the document has found, and how it takes a change.

mod edit;
mod pieces;
mod prose;

pub(crate) use edit::{Edit, spliced};
pub(crate) use pieces::{Below, Cell, Found, Kind, Piece, Row, Selection, labelled_code};
pub(crate) use prose::{Context, Prose};

/// A table that the judge has worded, for a draft that lacks it.
#[derive(Debug)]
pub(crate) struct NewTable {
    pub title: Option<String>,
    /// Each with its heading.
    pub columns: Vec<(String, Vec<String>)>,
}

/// Writes into one kind of document. `draft` is the text in which its pieces were found. Each method gives None for
/// what must be left to the author.
pub(crate) trait Pen {
    /// Whether it can make a change to the draft's own text.
    fn can_replace(&self, _edit: &Edit) -> bool {
        true
    }

    /// Whether advice may speak of Markdown, and of having a table written.
    fn is_markdown(&self) -> bool;

    /// Puts a figure in a blank cell.
    fn fill(&self, draft: &str, cell: &Cell, figure: &str) -> Option<Edit>;

    /// Puts a table below its comment.
    fn add_table(&self, draft: &str, comment: &Piece, table: &NewTable) -> Option<Edit>;

    /// Writes a table's rows anew, and its header too unless that is to be kept.
    fn replace_rows(&self, draft: &str, rows: &[Row], table: &NewTable, keep_header: bool) -> Option<Edit>;
}
