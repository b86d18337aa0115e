//! Answers as Markdown.

use super::document::{Block, Grid};
use super::phrases::{self, Worst};
use super::words::{one_line, width};
use super::{Style, kinds, text};
use crate::answer::Answer;

/// `text` on one line, such that Markdown shows it as it is, in a paragraph or a table cell.
pub(crate) fn escape(text: &str) -> String {
    let text = one_line(text);
    let text = text.trim_start_matches(' ');
    let list_mark = list_mark(text);
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        if "\\`*_[]{}<>|&~$#^@".contains(c) || Some(at) == list_mark {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Where the character stands that would turn a line of this text into a list item, a rule or an underline.
fn list_mark(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    match (digits, &text.as_bytes()[digits..]) {
        (0, [b'-' | b'+' | b'=' | b':'] | [b'-' | b'+' | b'=' | b':', b' ' | b'-' | b'=' | b':', ..]) => Some(0),
        (1.., [b'.' | b')'] | [b'.' | b')', b' ', ..]) => Some(digits),
        _ => None,
    }
}

pub(crate) fn answer(answer: &Answer, style: &Style) -> String {
    let (document, mut worst) = (kinds::document(answer, style.digits), Worst::default());
    let block = |block: &Block| match block {
        Block::Value { text, note } => {
            let note = note.as_ref().map(|note| format!(" *({})*", escape(note))).unwrap_or_default();
            format!("{}{note}\n", text.lines().map(escape).collect::<Vec<_>>().join("\\\n"))
        }
        Block::Summary(line) => {
            let (first, rest) = line.split_at(line.ceil_char_boundary(1));
            escape(&(first.to_uppercase() + rest)) + ".\n"
        }
        Block::Outline(lines) => {
            lines.iter().map(|(depth, text)| format!("{}- {}\n", "  ".repeat(*depth), escape(text))).collect()
        }
        Block::Report(report) if report.quiet => String::new(),
        Block::Report(report) => {
            text::report(report, &style.plain()).lines().map(|line| format!("    {line}\n")).collect()
        }
        Block::Steps { groups, result } => {
            let steps = if groups.is_empty() { String::new() } else { escape(&phrases::in_words(groups)) + " → " };
            format!("{steps}**{}**\n", escape(result))
        }
        Block::Heading(text) => caption(text),
        Block::Table(grid)
        | Block::Listing(grid)
        | Block::Curves(_, grid)
        | Block::Fan(_, grid)
        | Block::HeatMap(_, grid)
        | Block::Tornado(_, grid) => table(grid, &mut worst),
        Block::Chances(chances) => table(&chances.grid(style), &mut worst),
    };
    let mut blocks: Vec<_> =
        answer.look.title.as_deref().map(caption).into_iter().chain(document.blocks.iter().map(block)).collect();
    blocks.extend(document.method(&worst).map(|note| format!("*≈ {}*\n", escape(&note))));
    blocks.join("\n")
}

/// Markdown has no captions, so it is a line in bold.
pub(crate) fn caption(text: &str) -> String {
    format!("**{}**\n", escape(text.trim()))
}

fn table(table: &Grid, worst: &mut Worst) -> String {
    worst.include(&table.worst);
    let text = table_of(table.columns.iter().map(|column| (column.heading.clone(), column.cells.clone())));
    text + &table.key.map(|key| format!("\n*{}*\n", escape(key))).unwrap_or_default()
}

/// From each column's heading and cells, as plain text.
pub(crate) fn table_of(columns: impl Iterator<Item = (String, Vec<String>)>) -> String {
    grid(&columns.map(|(heading, cells)| column(&heading, cells)).collect::<Vec<_>>())
}

struct Column {
    /// The heading and then the cells, escaped.
    lines: Vec<String>,
    right: bool,
    width: usize,
}

fn column(heading: &str, cells: impl IntoIterator<Item = String>) -> Column {
    let mut lines = vec![escape(heading)];
    let mut right = true;
    for cell in cells {
        right &= phrases::is_figure(&cell);
        lines.push(escape(&cell));
    }
    // One long cell should not pad every row.
    let width = lines.iter().map(|line| width(line)).max().unwrap_or(0).clamp(3, 60);
    Column { lines, right, width }
}

/// Padded, so that it reads well before it is rendered too.
fn grid(columns: &[Column]) -> String {
    let line = |cell: &dyn Fn(&Column) -> String| {
        format!("| {} |\n", columns.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let row = |index: usize| {
        line(&|column| {
            let cell = &column.lines[index];
            let padding = " ".repeat(column.width.saturating_sub(width(cell)));
            if column.right { padding + cell } else { format!("{cell}{padding}") }
        })
    };
    let rule = line(&|column| "-".repeat(column.width - 1) + if column.right { ":" } else { "-" });
    row(0) + &rule + &(1..columns[0].lines.len()).map(row).collect::<String>()
}
