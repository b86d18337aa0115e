//! Names the cell of a sheet that an error is about.
//!
//! A value does not know where it came from, and a small number has no room to. So this looks for the cells whose
//! value the message quotes, and keeps those whose column, and then whose row, the code at fault names.

use super::Session;
use crate::diagnostic::{Cause, Fault};
use crate::model::Value;
use crate::sheet::{Cell, Meaning, Row, Sheet, folded, is_date};

const MOST_NAMED: usize = 3;

struct Suspect<'a> {
    sheet: &'a Sheet,
    row: &'a Row,
    column: usize,
    cell: &'a Cell,
}

impl Session {
    pub(super) fn with_cells_named(&self, fault: Fault) -> Fault {
        let sheets = self.host.shelf.sheets();
        if fault.cause != Cause::Mistake || sheets.iter().any(|sheet| fault.message.starts_with(sheet.name())) {
            return fault;
        }
        let message = squeezed(&fault.message);
        let mut suspects = Vec::new();
        for (sheet, row) in sheets.iter().flat_map(|sheet| sheet.rows().iter().map(move |row| (sheet, row))) {
            let cells = row.cells().iter().enumerate().filter_map(|(column, cell)| Some((column, cell.as_ref()?)));
            let quoted = cells.filter(|(_, cell)| quotes(&message, cell));
            suspects.extend(quoted.map(|(column, cell)| Suspect { sheet, row, column, cell }));
        }
        let spans = fault.span.iter().chain(fault.related.iter().map(|(span, _)| span));
        let near: String = spans.clone().flat_map(|span| folded(self.sources.text(*span)).chain(['\n'])).collect();
        let own_spans = spans.filter(|span| !self.definitions.bundled.contains(&span.source));
        let far: String = own_spans.take(2).flat_map(|span| folded(self.sources.get(span.source).text())).collect();
        // A number that happens to be in a sheet proves nothing, unless the code reads its column.
        if !narrow(&mut suspects, |it| it.is_read_in(&near)) && !narrow(&mut suspects, |it| it.is_read_in(&far)) {
            let takes_rows = self.takes_rows(&fault);
            suspects.retain(|it| takes_rows || matches!(it.cell.meaning, Meaning::Text));
        }
        if self.is_written_out(&fault, &message) {
            return fault;
        }
        let is_current =
            |it: &Suspect| fault.rolled.iter().any(|note| note.ends_with(&format!("= {}", it.row.label())));
        let is_picked = |it: &Suspect| near.contains(&format!("\"{}\"", folded(it.row.label()).collect::<String>()));
        if !narrow(&mut suspects, is_current) {
            narrow(&mut suspects, is_picked);
        }
        let Some(first) = suspects.first() else { return fault };
        let places = suspects.iter().take(MOST_NAMED).map(|it| it.sheet.place(it.row.number(), it.column));
        let more = if suspects.len() > MOST_NAMED { ", among others" } else { "" };
        let date = if is_date(first.cell.text()) { "; the spreadsheet may have turned it into a date" } else { "" };
        let note = format!(" ({}{more}{date})", places.collect::<Vec<_>>().join("; or "));
        fault.followed_by(&note)
    }

    /// Whether the fault arose in a bundled library, which reads the columns of a row itself.
    fn takes_rows(&self, fault: &Fault) -> bool {
        let mut spans = fault.span.iter().chain(fault.related.iter().map(|(span, _)| span));
        spans.any(|span| self.definitions.bundled.contains(&span.source))
    }

    /// Whether the code at fault is itself the value that the message ends with.
    fn is_written_out(&self, fault: &Fault, message: &str) -> bool {
        let written = fault.span.map(|span| squeezed(self.sources.text(span))).unwrap_or_default();
        !written.is_empty() && message.ends_with(&written)
    }
}

impl Suspect<'_> {
    /// As `.Save` or `"Save"`, in folded code.
    fn is_read_in(&self, code: &str) -> bool {
        let heading: String = folded(&self.sheet.headings()[self.column]).collect();
        let is_whole = |at: usize| {
            let (before, after) = (&code[..at], &code[at + heading.len()..]);
            before.ends_with(['.', '"']) && !after.starts_with(|c: char| c.is_alphanumeric())
        };
        code.match_indices(&heading).any(|(at, _)| is_whole(at))
    }
}

/// Keeps those that pass the test, if any do, and tells whether any did.
fn narrow(suspects: &mut Vec<Suspect>, test: impl Fn(&Suspect) -> bool) -> bool {
    suspects.truncate(10_000);
    let any = suspects.iter().any(&test);
    if any {
        suspects.retain(test);
    }
    any
}

/// In lower case, and with no spaces in a sum of dice.
fn squeezed(text: &str) -> String {
    text.to_lowercase().replace(" + ", "+").replace(" - ", "-")
}

fn quotes(message: &str, cell: &Cell) -> bool {
    let (kind, value) = match &cell.meaning {
        Meaning::Text => return message.contains(&squeezed(&Value::text(cell.text(), 0).to_string())),
        Meaning::Flawed(_) => return false,
        Meaning::Whole(whole) => ("number", whole.to_string()),
        Meaning::Number(number) => ("number", Value::from((**number).clone()).to_string()),
        Meaning::Target(threshold) => ("target", format!("{threshold}+")),
        Meaning::Roll(_) => ("roll", cell.text().to_lowercase().replace([' ', '"'], "")),
        Meaning::Truth(truth) => ("is", truth.to_string()),
    };
    let stands_alone = |(at, _): (usize, &str)| {
        let (before, after) = (message[..at].trim_end(), &message[at + value.len()..]);
        (before.ends_with(kind) || before.ends_with("it is")) && (after.is_empty() || after.starts_with([' ', ',']))
    };
    message.match_indices(&value).any(stands_alone)
}
