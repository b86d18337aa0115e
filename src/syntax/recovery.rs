//! Reads on past a mistake, to find each of the others once.
//!
//! Inside a statement, a mistake is overwritten with something harmless of the same length, and the statement is read
//! again. So every span stays true, and messages still quote what the author wrote. A complaint that touches an
//! overwritten place only follows from it: it is dropped, and more is overwritten.

use std::ops::Range;

use super::ast::{Ident, Stmt};
use super::follow_through::with_sound_fixes;
use super::layout::{Layout, Part};
use super::reader::Reader;
use super::sequence::statements_of;
use super::{Token, limits, tokens};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::sorting::Sorting;

/// How much text may be read again in all, so that a long statement full of mistakes is still refused quickly.
const MOST_BYTES_REREAD: usize = 2 << 20;

/// A statement that could not be read.
#[derive(Clone, Debug)]
pub(crate) struct Broken {
    pub span: Span,
    /// The name that it sets out to define, where that is clear.
    pub defines: Option<Ident>,
    /// One or more, in the order of the text.
    pub faults: Vec<Fault>,
}

pub(super) struct Recovery<'a> {
    text: &'a str,
    start: Span,
    layout: Layout<'a>,
    reread: usize,
}

impl<'a> Recovery<'a> {
    /// `text` begins at `start`.
    pub fn new(text: &'a str, start: Span) -> Self {
        Self { text, start, layout: Layout::new(text), reread: 0 }
    }

    /// Reads the whole text. `first` is what the grammar, which takes no notice of layout, said of its first statement.
    pub fn read(mut self, first: Fault, carry_on: &mut dyn FnMut() -> Result<()>) -> Result<Vec<Result<Stmt, Broken>>> {
        let mut statements = Vec::new();
        let (mut done, mut mistakes) = (0, 0);
        while let Some(range) = self.layout.statement(done) {
            carry_on()?;
            done = range.end;
            if mistakes >= limits::MISTAKES.most {
                let rest = range.start..self.text.len();
                statements.push(Err(self.broken(&rest, vec![limits::MISTAKES.refusal(self.span(&rest))])));
                break;
            }
            match self.attempt(&range, &self.text[range.clone()]) {
                Ok(read) => statements.extend(read.into_iter().map(Ok)),
                Err(fault) => {
                    // Another line could still complete it, however the lines so far are laid out.
                    let fault = if mistakes == 0 && first.cause == Cause::Unfinished { first.clone() } else { fault };
                    let mut faults = self.all_mistakes(&range, fault);
                    if let [only] = &mut faults[..]
                        && self.reread < MOST_BYTES_REREAD
                    {
                        *only = with_sound_fixes(only.clone(), &self.reader().onward(range.start), self.span(&range));
                    }
                    mistakes += faults.len();
                    statements.push(Err(self.broken(&range, faults)));
                }
            }
        }
        if mistakes == 0 {
            return Ok(vec![Err(self.broken(&(0..self.text.len()), vec![first]))]);
        }
        Ok(statements)
    }

    fn span(&self, range: &Range<usize>) -> Span {
        let offset = self.start.start as usize;
        Span::new(self.start.source, offset + range.start..offset + range.end)
    }

    fn range(&self, span: Span) -> Range<usize> {
        (span.start - self.start.start) as usize..(span.end - self.start.start) as usize
    }

    fn broken(&self, range: &Range<usize>, faults: Vec<Fault>) -> Broken {
        let ident = |name: Range<usize>| Ident { span: self.span(&name), name: self.text[name].to_owned() };
        Broken { span: self.span(range), defines: self.layout.defined_name(range.start).map(ident), faults }
    }

    /// Reads `overwritten` as though it stood at `range`.
    fn attempt(&self, range: &Range<usize>, overwritten: &str) -> Result<Vec<Stmt>> {
        statements_of(&self.reader().onward(range.start), overwritten)
    }

    fn reader(&self) -> Reader<'a> {
        Reader::new(self.text, self.start.source, self.start.start as usize)
    }

    /// Where a fault lies, with all that its first fix would change.
    fn place(&self, fault: &Fault) -> Range<usize> {
        let span = fault.span.unwrap_or(self.start);
        let fix = fault.fixes.first().map_or(span, |fix| fix.span);
        self.range(Span { start: span.start.min(fix.start), end: span.end.max(fix.end), ..span })
    }

    fn touches(&self, a: &Range<usize>, b: &Range<usize>) -> bool {
        let between = self.text.get(a.end.min(b.end)..a.start.max(b.start));
        between.is_none_or(|between| between.trim_matches(' ').is_empty())
    }

    /// A function's head with a mistake in it reads as a call, which then trips over its first `roll` or `fresh`.
    /// Gives the statement with those blanked out, and the mistake that is left.
    fn without_markers(&self, statement: &Range<usize>, first: &Fault) -> Option<(String, Fault)> {
        let written = &self.text[statement.clone()];
        let (mut text, mut depth, mut is_blamed) = (written.to_owned(), 0, false);
        for Token { range, .. } in tokens(written).into_iter().skip(1) {
            match (&written[range.clone()], depth) {
                ("(" | "[" | "{", _) => depth += 1,
                (")" | "]" | "}", _) => depth -= 1,
                ("roll" | "fresh", 1) => {
                    is_blamed |= self.range(first.span?).start == statement.start + range.start;
                    text.replace_range(range.clone(), &" ".repeat(range.len()));
                }
                ("=", 0) => return is_blamed.then(|| self.attempt(statement, &text).err())?.map(|fault| (text, fault)),
                _ => {}
            }
        }
        None
    }

    fn all_mistakes(&mut self, statement: &Range<usize>, first: Fault) -> Vec<Fault> {
        let (mut text, first) =
            self.without_markers(statement, &first).unwrap_or_else(|| (self.text[statement.clone()].to_owned(), first));
        let mut place = self.place(&first);
        let mut faults = vec![first];
        let mut covered: Vec<Range<usize>> = Vec::new();
        let mut is_new = true;
        // Another language's comment is one mistake, whatever it says.
        if ["/*", "<!--"].iter().any(|open| text.starts_with(open)) {
            return faults;
        }
        while self.reread < MOST_BYTES_REREAD && statement.start <= place.start && place.end <= statement.end {
            self.reread += 4 * text.len();
            let last = faults.last().filter(|_| is_new);
            if last.is_some_and(|last| last.cause != Cause::Mistake) {
                break;
            }
            let mut part = self.layout.part_around(&place, statement);
            if let Some(done) = part.take_if(|part| covered.contains(&part.range)) {
                part = self.layout.part_around(&(done.range.start - 1..done.range.end), statement);
            }
            let rest_of_part = part.as_ref().map_or(statement, |part| &part.range);
            let outcome = match last.and_then(|last| self.mend(&mut text, statement, last, rest_of_part)) {
                Some(outcome) => outcome,
                None => {
                    let Some(Part { range, is_value }) = part else { break };
                    overwrite(&mut text, statement, &range, if is_value { "_" } else { " " }.repeat(range.len()));
                    place = range;
                    self.attempt(statement, &text).err()
                }
            };
            covered.push(place);
            let Some(next) = outcome else { break };
            place = self.place(&next);
            let overlapped =
                covered.iter().filter(|old| old.start < place.end.max(place.start + 1) && place.start < old.end);
            let whole = overlapped.cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            is_new = whole.is_none();
            match whole {
                Some(whole) => place = whole.start.min(place.start)..whole.end.max(place.end),
                None => faults.push(next),
            }
        }
        faults.order_by_key(|fault| fault.span.map(|span| span.start));
        // The grammar backs up to a block's first `;` when a later step cannot be read.
        let last = faults.pop();
        faults.retain(|fault| &self.text[self.place(fault)] != ";" || !fault.fixes.is_empty());
        faults.extend(last);
        faults
    }

    /// Overwrites just what `fault` would have fixed, and gives the next mistake, if any. Since a fix is a guess, it is
    /// given up unless the rest of its `part` is then sound, or has a mistake that is itself a known one.
    fn mend(
        &self,
        text: &mut String,
        statement: &Range<usize>,
        fault: &Fault,
        part: &Range<usize>,
    ) -> Option<Option<Fault>> {
        let fix = fault.fixes.first()?;
        let place = self.range(fix.span);
        let length = place.len();
        let mut stand_ins = vec!["_".repeat(length)];
        if self.text[place.clone()].is_ascii() {
            let fitting = [fix.replacement.trim(), "*"].into_iter().filter(|new| new.is_ascii() && new.len() <= length);
            stand_ins.extend(fitting.map(|new| format!("{new:length$}")));
        }
        stand_ins.into_iter().find_map(|stand_in| {
            let mut mended = text.clone();
            overwrite(&mut mended, statement, &place, stand_in);
            let next = self.attempt(statement, &mended).err();
            let is_apart = next.as_ref().is_none_or(|next| {
                let at = self.place(next);
                !self.touches(&at, &place) && (!next.fixes.is_empty() || !self.touches(&at, part))
            });
            is_apart.then(|| {
                *text = mended;
                next
            })
        })
    }
}

fn overwrite(text: &mut String, statement: &Range<usize>, place: &Range<usize>, with: String) {
    text.replace_range(place.start - statement.start..place.end - statement.start, &with);
}
