//! Whole phrases of other tools, found round a mistake and put into this language.
//!
//! They are read from the text, since the grammar stops in the middle of most of them, and takes a few for something else.

mod anydice;
mod conditional;
mod dialects;
mod english;
mod rollers;
mod spreadsheet;

use super::grammar::LINE_ENDS;
use super::reader::Reader;
use super::{TokenKind, tokens};
use crate::diagnostic::{Fault, Span};

/// Longer lines are not searched.
const LONGEST_LINE: usize = 1000;

/// The advice for a phrase that `place` lies in, if it is a known one.
pub(super) fn recognise(reader: &Reader<'_>, place: Span) -> Option<Fault> {
    let line = Line::around(reader, place)?;
    let habit = line.roller_dice().or_else(|| line.anydice()).or_else(|| line.conditional_chance());
    habit.or_else(|| line.spreadsheet()).or_else(|| line.english())
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    kind: TokenKind,
    span: Span,
}

/// The line of a mistake. Words go by their place in it.
struct Line<'r, 'a> {
    reader: &'r Reader<'a>,
    words: Vec<Word<'a>>,
    mistake: Span,
}

impl<'r, 'a> Line<'r, 'a> {
    fn around(reader: &'r Reader<'a>, mistake: Span) -> Option<Self> {
        let start = Span { end: mistake.start, ..mistake };
        let before = reader.before(start).rsplit(LINE_ENDS).next()?.len() as u32;
        let after = reader.after(start).split(LINE_ENDS).next()?.len() as u32;
        let whole = Span { start: start.start - before, end: start.start + after, ..start };
        let text = Some(reader.written(whole)).filter(|text| text.len() <= LONGEST_LINE)?;
        let words = tokens(text).into_iter().filter(|token| token.kind != TokenKind::Comment).map(|token| {
            let [start, end] = [token.range.start, token.range.end].map(|offset| whole.start + offset as u32);
            Word { text: &text[token.range], kind: token.kind, span: Span { start, end, ..whole } }
        });
        Some(Self { reader, words: words.collect(), mistake })
    }

    fn is(&self, place: usize, text: &str) -> bool {
        self.words.get(place).is_some_and(|word| word.text.eq_ignore_ascii_case(text))
    }

    fn span(&self, first: usize, last: usize) -> Span {
        self.words[first].span.to(self.words[last].span)
    }

    /// What is written from the word `first` up to the word `end`, if anything is.
    fn text(&self, first: usize, end: usize) -> Option<&'a str> {
        (first < end && end <= self.words.len()).then(|| self.reader.written(self.span(first, end - 1)))
    }

    fn holds_mistake(&self, span: Span) -> bool {
        span.start <= self.mistake.start && self.mistake.start < span.end
    }

    fn nesting(&self, place: usize) -> i32 {
        let word = self.words[place];
        i32::from(word.kind == TokenKind::Bracket) * if matches!(word.text, "(" | "[" | "{") { 1 } else { -1 }
    }

    /// The bracket that closes the one at `open`.
    fn closer(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..self.words.len()).take_while(|_| self.nesting(open) > 0).find(|&place| {
            depth += self.nesting(place);
            depth == 0
        })
    }

    /// The words in `places` that stand in no bracket of their own.
    fn outermost(&self, places: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        let mut depth = 0;
        places.filter(move |&place| {
            depth += self.nesting(place);
            depth == 0 && self.nesting(place) == 0
        })
    }

    /// What the brackets at `open` hold, parted at each of `separators`.
    fn parts(&self, open: usize, separators: &[&str]) -> Option<Vec<&'a str>> {
        let close = self.closer(open)?;
        let ends = self.outermost(open + 1..close).filter(|&place| separators.iter().any(|word| self.is(place, word)));
        let mut first = open + 1;
        ends.chain([close]).map(|end| self.text(std::mem::replace(&mut first, end + 1), end)).collect()
    }

    fn starts_statement(&self, place: usize) -> bool {
        place == 0 || self.is(place - 1, ";")
    }

    /// `spelling`, in parentheses if an operator beside `span` could bind to a part of it.
    fn fitted(&self, span: Span, spelling: &str) -> String {
        let before = self.words.iter().rfind(|word| word.span.end <= span.start);
        let after = self.words.iter().find(|word| word.span.start >= span.end);
        let stands_alone = before.is_none_or(|word| matches!(word.text, "(" | "[" | "{" | "," | ";" | "=" | ":"))
            && after.is_none_or(|word| matches!(word.text, ")" | "]" | "}" | "," | ";"));
        if stands_alone { spelling.to_owned() } else { operand(spelling) }
    }

    fn mend(&self, message: impl Into<String>, span: Span, spelling: &str) -> Fault {
        self.reader.mend(message, span, &self.fitted(span, spelling))
    }
}

/// `text`, in parentheses unless it is one term.
fn operand(text: &str) -> String {
    let mut depth = 0;
    let is_one_term = tokens(text).into_iter().all(|token| {
        let written = &text[token.range];
        depth += i32::from(matches!(written, "(" | "[" | "{")) - i32::from(matches!(written, ")" | "]" | "}"));
        depth > 0 || written == "." || !matches!(token.kind, TokenKind::Operator | TokenKind::Keyword)
    });
    if is_one_term { text.to_owned() } else { format!("({text})") }
}
