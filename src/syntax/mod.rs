//! From text to a syntax tree.
//!
//! The grammar accepts any text, marking the first place where something is missing. `mistakes` explains that
//! place. Otherwise a `Reader` turns the pairs into the tree, and refuses the forms that have two readings.
//! From the first mistake on, `recovery` takes over, and finds the others.

pub(crate) mod ast;
mod brackets;
mod bucket;
mod control;
mod dice;
mod follow_through;
mod grammar;
mod habits;
mod layout;
mod limits;
mod matching;
mod mistakes;
mod names;
mod neighbours;
mod precedence;
mod reader;
mod recovery;
mod sequence;
mod statement;
mod target;
mod term;
#[cfg(test)]
mod tests;
mod text;
mod tokens;

use crate::diagnostic::{Cause, Fault, Result, Span};
use ast::{Expr, Format, Stmt};
use matching::formatted;
pub(crate) use names::RESERVED;
use reader::{Reader, shortened};
pub(crate) use recovery::Broken;
use recovery::Recovery;
use sequence::{explained, next_statement};
pub use tokens::{Token, TokenKind, tokens};

/// Reads a script, or a piece of a source that begins at `start`.
pub(crate) fn parse(text: &str, start: Span) -> Result<Vec<Stmt>> {
    parse_while(text, start, &mut || Ok(()))
}

/// As [`parse`], asking `carry_on` now and then. The first mistake carries the others.
pub(crate) fn parse_while(text: &str, start: Span, carry_on: &mut dyn FnMut() -> Result<()>) -> Result<Vec<Stmt>> {
    let (mut statements, mut faults) = (Vec::new(), Vec::new());
    for statement in parse_each(text, start, carry_on)? {
        match statement {
            Ok(statement) => statements.push(statement),
            Err(broken) => faults.extend(broken.faults),
        }
    }
    Fault::first_of(faults).map_or(Ok(statements), Err)
}

/// Every statement in order, sound or broken. It fails only for the size of the text, or if `carry_on` does.
pub(crate) fn parse_each(
    text: &str,
    start: Span,
    carry_on: &mut dyn FnMut() -> Result<()>,
) -> Result<Vec<Result<Stmt, Broken>>> {
    const LONG_TEXT_BYTES: usize = 16 << 10;
    limits::check_size(text, start)?;
    limits::with_stack_for(text, || {
        let mut statements = Vec::new();
        let (mut done, mut asked) = (0, 0);
        // One statement at a time, so that mistakes come in order and pest's pairs never pile up.
        while done < text.len() {
            if done - asked >= LONG_TEXT_BYTES {
                asked = done;
                carry_on()?;
            }
            let (rest, offset) = (&text[done..], start.start as usize + done);
            match next_statement(&Reader::new(rest, start.source, offset), rest) {
                Ok((statement, length)) => {
                    statements.extend(statement.map(Ok));
                    done += length;
                }
                Err(fault) => {
                    let span = Span::new(start.source, offset..offset + rest.len());
                    // A refusal for size must be quick.
                    if fault.cause == Cause::Limit && rest.len() >= LONG_TEXT_BYTES {
                        statements.push(Err(Broken { span, defines: None, faults: vec![fault] }));
                    } else {
                        statements.extend(Recovery::new(rest, span).read(fault, carry_on)?);
                    }
                    break;
                }
            }
        }
        Ok(statements)
    })
}

/// Advice for a phrase of another tool that reads as something else here, and failed at `place` in `source`.
pub(crate) fn habit_at(source: &str, place: Span) -> Option<Fault> {
    source.get(place.range())?;
    let recognise = || Ok(habits::recognise(&Reader::new(source, place.source, 0), place).map(shortened));
    limits::with_stack_for(source, recognise).ok()?
}

/// Reads one expression with an optional `:FORMAT`, as inside a text's braces.
pub(crate) fn parse_formatted(text: &str, start: Span) -> Result<(Expr, Option<Format>)> {
    limits::check_size(text, start)?;
    limits::with_stack_for(text, || {
        let reader = Reader::new(text, start.source, start.start as usize);
        formatted(&reader, text).map_err(|fault| explained(fault, &reader))
    })
}
