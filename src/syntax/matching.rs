//! Runs the grammar on a text, and stops at the first place where something is missing.

use super::ast::{Expr, Format};
use super::grammar::{self, Children, Pair, Rule};
use super::limits;
use super::mistakes::ErrorSite;
use super::reader::Reader;
use crate::diagnostic::Result;

pub(super) fn is_expression(text: &str) -> bool {
    formatted(&Reader::new(text, Default::default(), 0), text).is_ok()
}

pub(super) fn formatted<'a>(reader: &Reader<'a>, text: &'a str) -> Result<(Expr, Option<Format>)> {
    let mut parts = pairs(reader, Rule::formatted, text)?.into_inner();
    let value = reader.expr(parts.required())?;
    Ok((value, parts.optional(Rule::format).map(|format| reader.format(&format)).transpose()?))
}

/// Runs the grammar. The tree that comes back has nothing missing.
pub(super) fn pairs<'a>(reader: &Reader<'a>, rule: Rule, text: &'a str) -> Result<Pair<'a>> {
    // An entry rule matches any text, unless pest finds the stack too small.
    let pair = grammar::leading(rule, text).ok_or_else(|| limits::NESTING.refusal(reader.between(0, 0)))?;
    match ErrorSite::find(reader, &pair, text.len()) {
        Some(error_site) => Err(error_site.fault()),
        None => Ok(pair),
    }
}
