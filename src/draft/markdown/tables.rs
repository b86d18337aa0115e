//! Writes what a draft's table lacks: a cell, its joined rows, or the whole of it.

use unicode_width::UnicodeWidthStr;

use super::layout::{is_blank, line_at, line_break, next_line};
use crate::draft::found::{Cell, Edit, NewTable, Pen, Piece, Row};
use crate::render::markdown::{caption, escape, table_of};

pub(crate) struct MarkdownPen;

/// With its caption.
pub(super) fn markdown_of(table: &NewTable) -> String {
    table.title.as_deref().map(|title| caption(title) + "\n").unwrap_or_default() + &pipe_table(table)
}

fn pipe_table(table: &NewTable) -> String {
    table_of(table.columns.iter().cloned()).trim_end().to_owned()
}

impl Pen for MarkdownPen {
    fn is_markdown(&self) -> bool {
        true
    }

    fn fill(&self, draft: &str, cell: &Cell, figure: &str) -> Option<Edit> {
        let text = escape(figure);
        // The figure takes the place of padding, so that the columns stay in line.
        let padding = draft[cell.range.clone()].bytes().take_while(|&byte| byte == b' ').count();
        let start = cell.range.start + padding.min(1);
        Some(Edit { range: start..start + padding.saturating_sub(2).min(text.width()), text })
    }

    fn add_table(&self, draft: &str, comment: &Piece, table: &NewTable) -> Option<Edit> {
        let (table, new_line) = (markdown_of(table), line_break(draft, comment.range.start));
        let blank_line = new_line.trim_end_matches([' ', '\t']);
        let lines = table.lines().flat_map(|line| [if line.is_empty() { blank_line } else { &new_line }, line]);
        let mut text: String = lines.collect();
        // Markdown would take the next line for one more row.
        if !is_blank(line_at(draft, next_line(draft, comment.range.end))) {
            text += blank_line;
        }
        let at = comment.range.end + line_at(draft, comment.range.end).len();
        Some(Edit { range: at..at, text })
    }

    fn replace_rows(&self, draft: &str, rows: &[Row], table: &NewTable, keep_header: bool) -> Option<Edit> {
        let (first_row, kept_lines) = if keep_header { (1, 2) } else { (0, 0) };
        let (start, last) = (rows[first_row].range.start, rows[rows.len() - 1].range.start);
        let text = pipe_table(table).lines().skip(kept_lines).collect::<Vec<_>>().join(&line_break(draft, start));
        Some(Edit { range: start..last + line_at(draft, last).len(), text })
    }
}
