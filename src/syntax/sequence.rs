//! Reads statements one after another, as far as the first mistake, which may be a habit from another tool.

use super::ast::Stmt;
use super::grammar::{Pair, Rule};
use super::habits;
use super::matching::pairs;
use super::reader::{Reader, shortened};
use crate::diagnostic::{Cause, Fault, Result};

/// The statement that `text` starts with, if there is one, and how much of `text` it takes.
pub(super) fn next_statement<'a>(reader: &Reader<'a>, text: &'a str) -> Result<(Option<Stmt>, usize)> {
    let read = |pair: Pair<'a>| {
        let length = pair.as_str().len();
        let statement = pair.into_inner().find(|inner| inner.as_rule() != Rule::EOI);
        Ok((statement.map(|statement| reader.statement(statement)).transpose()?, length))
    };
    pairs(reader, Rule::next_statement, text).and_then(read).map_err(|fault| explained(fault, reader))
}

/// All the statements of `text`, up to its first mistake. It stands where the reader's text starts.
pub(super) fn statements_of<'a>(reader: &Reader<'a>, text: &'a str) -> Result<Vec<Stmt>> {
    let (mut statements, mut done) = (Vec::new(), 0);
    while done < text.len() {
        let (statement, length) = next_statement(&reader.onward(done), &text[done..])?;
        statements.extend(statement);
        done += length;
    }
    Ok(statements)
}

pub(super) fn explained(fault: Fault, reader: &Reader<'_>) -> Fault {
    let habit = fault.span.filter(|_| fault.cause == Cause::Mistake).and_then(|place| habits::recognise(reader, place));
    shortened(habit.unwrap_or(fault))
}
