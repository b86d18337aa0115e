//! What a cell means, from its text alone. No cell is ever run as an expression.

use super::flaws::Flaw;
use super::numerals::{DecimalMarks, MINUS, Numeral};
use crate::number::Number;

const MOST_TERMS: usize = 8;

/// A cell that is not blank.
#[derive(Clone, Debug)]
pub struct Cell {
    pub(super) text: String,
    pub(crate) meaning: Meaning,
}

/// How a [`Cell`] is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CellKind {
    /// Such as `4`, `12,5`, `50%` or `24"`.
    Number,
    /// Such as `D6` or `2D3+1`.
    Roll,
    /// Such as `3+` or `4++`.
    Target,
    /// `true` or `false`.
    Truth,
    /// Anything else.
    Text,
    /// An error where a script reads it, such as a date. [`Sheet::problem`](super::Sheet::problem) says why.
    Unreadable,
}

#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    Whole(i64),
    Number(Box<Number>),
    Roll(Vec<Term>),
    Target(u32),
    Truth(bool),
    Text,
    Flawed(Flaw),
}

/// One part of a sum such as `2D6+1`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub negative: bool,
    pub count: u32,
    /// None for a plain number.
    pub sides: Option<u32>,
}

impl Cell {
    /// As it was typed, without the spaces round it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How a script reads it.
    pub fn kind(&self) -> CellKind {
        match self.meaning {
            Meaning::Whole(_) | Meaning::Number(_) => CellKind::Number,
            Meaning::Roll(_) => CellKind::Roll,
            Meaning::Target(_) => CellKind::Target,
            Meaning::Truth(_) => CellKind::Truth,
            Meaning::Text => CellKind::Text,
            Meaning::Flawed(_) => CellKind::Unreadable,
        }
    }
}

/// A dash, `N/A`, or the rule under a Markdown table's headings.
pub(super) fn is_blank(text: &str) -> bool {
    text.eq_ignore_ascii_case("n/a") || text.chars().all(|c| MINUS.contains(&c) || matches!(c, '—' | ':'))
}

pub(super) fn without_inches(text: &str) -> &str {
    let bare = text.strip_suffix(['"', '”', '“', '″']).or_else(|| text.strip_suffix("''"));
    bare.map_or(text, str::trim_end)
}

/// As a cell is read, where no file says how numbers are written.
pub(crate) fn read(text: &str) -> Meaning {
    meaning(text, DecimalMarks::default())
}

pub(super) fn meaning(text: &str, marks: DecimalMarks) -> Meaning {
    let bare = without_inches(text);
    let number = || match Numeral::of(bare)? {
        numeral if bare.contains(',') && numeral.is_ambiguous(marks) => Some(Meaning::Flawed(Flaw::Thousands)),
        numeral => numeral.number(marks).map(|number| Meaning::Number(Box::new(number))),
    };
    let target = || {
        let threshold = text.trim_end_matches('+');
        digits(threshold.trim_end()).filter(|_| (1..=3).contains(&(text.len() - threshold.len())))
    };
    (bare.parse().ok().map(Meaning::Whole))
        .or_else(|| target().map(Meaning::Target))
        .or_else(number)
        .or_else(|| terms(bare).map(Meaning::Roll))
        .or_else(|| [true, false].into_iter().find(|it| text.eq_ignore_ascii_case(&it.to_string())).map(Meaning::Truth))
        .or_else(|| Flaw::of_text(text).map(Meaning::Flawed))
        .unwrap_or(Meaning::Text)
}

fn digits(text: &str) -> Option<u32> {
    text.parse().ok().filter(|n| *n <= 1_000_000_000 && !text.starts_with('+'))
}

fn terms(mut text: &str) -> Option<Vec<Term>> {
    let (mut terms, mut negative) = (Vec::new(), false);
    while terms.len() < MOST_TERMS {
        let (term, rest) = text.split_at(text.find(|c| c == '+' || MINUS.contains(&c)).unwrap_or(text.len()));
        terms.push(match term.trim().split_once(['d', 'D']) {
            None => Term { negative, count: digits(term.trim())?, sides: None },
            Some((count, sides)) => {
                let sides = if sides == "%" { 100 } else { digits(sides).filter(|&sides| sides > 0)? };
                Term { negative, count: if count.is_empty() { 1 } else { digits(count)? }, sides: Some(sides) }
            }
        });
        let Some(sign) = rest.chars().next() else {
            return terms.iter().any(|term| term.sides.is_some()).then_some(terms);
        };
        (negative, text) = (sign != '+', &rest[sign.len_utf8()..]);
    }
    None
}
