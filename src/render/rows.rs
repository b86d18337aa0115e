//! Answers as CSV and TSV. Nothing is grouped, and a number is a plain decimal that a spreadsheet can add.

use super::phrases::{self, Worst};
use super::words::{one_line, visible};
use crate::answer::{Answer, Datum, Look};
use crate::number::format::fixed;
use crate::number::{Method, Number};
use crate::sheet::may_become_a_date;

/// Parts a number as it is shown from its value. No text holds it, since control characters are made visible.
pub(super) const VALUE_FOLLOWS: char = '\u{1f}';

/// A line of headings, then rows.
pub(super) struct Rows<'a> {
    writer: csv::Writer<Vec<u8>>,
    answer: &'a Answer,
    pub digits: Option<u32>,
    /// Whether a cell may hold a line end. Few readers of TSV allow it.
    multiline: bool,
    /// Whether a number is written both as it is shown and as its value.
    twofold: bool,
    /// Whether a spreadsheet is to open it, which would make dates of `1-3` and `1/2`.
    pub guards_dates: bool,
}

impl<'a> Rows<'a> {
    pub fn new(answer: &'a Answer, delimiter: u8, digits: Option<u32>) -> Self {
        let writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        Self { writer, answer, digits, multiline: delimiter == b',', twofold: false, guards_dates: false }
    }

    /// Rows with tabs, for [`cells`](super::cells()).
    pub fn for_cells(answer: &'a Answer, digits: Option<u32>) -> Self {
        Self { twofold: true, ..Self::new(answer, b'\t', digits) }
    }

    /// None if nothing was written.
    pub fn finish(self) -> Option<String> {
        String::from_utf8(self.writer.into_inner().ok()?).ok().filter(|text| !text.is_empty())
    }

    pub fn look(&self) -> &'a Look {
        &self.answer.look
    }

    /// The cell that says what was asked.
    pub fn expression(&self) -> String {
        self.text(self.answer.place.text())
    }

    pub fn headings<'h>(&mut self, names: impl IntoIterator<Item = &'h str>) {
        let extra = if self.answer.method == Method::Exact { &[][..] } else { &["method", "error"] };
        let names: Vec<_> =
            names.into_iter().chain(extra.iter().copied()).map(|name| self.text(&one_line(name))).collect();
        self.write(names);
    }

    /// A plain number cannot carry a mark, so each row of an inexact answer ends in its method and largest error.
    pub fn row(&mut self, mut cells: Vec<String>, worst: &Worst) {
        if self.answer.method != Method::Exact {
            let error = worst.error().or(self.answer.error).map(phrases::one_digit);
            cells.extend([self.answer.method.name().to_owned(), error.unwrap_or_default()]);
        }
        self.write(cells);
    }

    pub fn write(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        // Rows of one length, written to memory, cannot fail.
        let _ = self.writer.write_record(cells);
    }

    pub fn cell(&self, datum: &Datum) -> String {
        let chance = if let Datum::Distribution(roll) = datum { roll.chance_of_true() } else { None };
        match (datum, &chance) {
            (Datum::Number(number), _) | (_, Some(number)) => self.number(number),
            _ => self.text(&datum.cell(self.digits)),
        }
    }

    pub fn number(&self, number: &Number) -> String {
        let value = self.decimal(number);
        if !self.twofold {
            return value;
        }
        let figure = number.figure(self.digits);
        let shown = if is_numeral(figure.trim_start_matches('-')) { &figure } else { &value };
        format!("{shown}{VALUE_FOLLOWS}{value}")
    }

    fn decimal(&self, number: &Number) -> String {
        let value = number.to_f64();
        // A chance is a share here, and keeps the precision that its percentage would have.
        let wanted = self.digits.map(|digits| digits + if number.percent { 2 } else { 0 });
        // A mean with no proved bound keeps the places that are likely.
        let error = number.estimate().map(|near| if near.is_proved() { near.error() } else { near.reach() });
        let supported = error.filter(|&error| error > 0.0).map(|error| (-libm::log10(error)).ceil().max(0.0) as u32);
        if number.exact().is_some_and(|exact| exact.denom().is_one()) {
            return number.fraction().unwrap_or_default();
        }
        match wanted.into_iter().chain(supported).min() {
            Some(places) if wanted.is_some() || places <= 20 => fixed(&number.best(), places),
            Some(places) if value != 0.0 => {
                format!("{value:.*e}", (f64::from(places) + libm::log10(value.abs()).floor()).max(0.0) as usize)
            }
            _ if value.is_finite() => format!("{value:?}"),
            _ => fixed(&number.best(), 0),
        }
    }

    /// An apostrophe keeps a spreadsheet from running the text as a formula.
    pub fn text(&self, text: &str) -> String {
        let text = if self.multiline { visible(text).into_owned() } else { one_line(text) };
        let is_negative = text.strip_prefix('-').is_some_and(is_numeral);
        // As a formula it stays a text, and shows no mark. It holds no quote mark, so it can run nothing.
        if self.guards_dates && may_become_a_date(&text) && !is_negative && !is_numeral(&text) {
            return format!("=\"{text}\"");
        }
        if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative { format!("'{text}") } else { text }
    }
}

/// `3`, `0.25`, `1.5e-9` or `50%`, which a spreadsheet reads as a number.
pub(super) fn is_numeral(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && text.strip_suffix('%').unwrap_or(text).parse::<f64>().is_ok()
}
