//! Texts that spell numbers, as the rows of a results table do: `5-8`, `9 or more`, `≤4`, `1, 3-4`, `96-00`.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use super::numerals::{DecimalMarks, MINUS, Numeral};
use crate::diagnostic::{Fault, Result};
use crate::number::Number;

/// The numbers between two ends.
pub(crate) struct Band {
    pub low: Bound<Number>,
    pub high: Bound<Number>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Figure(&'a str),
    Dash,
    Plus,
    Comma,
    /// In lower case. A sign such as `≤` is spelt as a word.
    Word(&'a str),
}

use Token::{Comma, Dash, Figure, Plus, Word};

const UPWARD: [&str; 7] = ["more", "higher", "above", "greater", "over", "up", "plus"];
const DOWNWARD: [&str; 6] = ["less", "lower", "below", "fewer", "under", "down"];

/// None for a text that is about something else, and an error for one that only starts as numbers do.
pub(crate) fn bands(text: &str) -> Result<Option<Vec<Band>>> {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    let lower = text.to_lowercase();
    let tokens = tokens(&lower);
    if let Some(bands) = listed(&tokens) {
        return Ok(Some(bands));
    }
    match tokens[..] {
        [Figure(_), Dash | Plus | Comma | Word("or" | "and" | "to"), ..] | [Word("≤" | "≥" | "<" | ">"), ..] => {
            Err(spells_no_numbers(text))
        }
        [Figure(_), Word(_), Figure(_)] if text.split_whitespace().count() == 3 && !text.contains(['/', ':']) => {
            Err(spells_no_numbers(text))
        }
        _ => Ok(None),
    }
}

pub(crate) fn spells_no_numbers(text: &str) -> Fault {
    Fault::new(format!("the text {text:?} does not say which numbers it stands for"))
        .help("write them lowest first, as in \"5-8\", \"5 to 8\", \"9+\", \"4 or less\" or \"1, 3-4\"")
}

fn tokens(mut text: &str) -> Vec<Token<'_>> {
    const SIGNS: [(&str, &str); 8] =
        [("<=", "≤"), ("=<", "≤"), ("⩽", "≤"), (">=", "≥"), ("⩾", "≥"), ("...", "to"), ("..", "to"), ("…", "to")];
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start_matches(|c: char| (c.is_whitespace() && c != '\n') || "\"”″".contains(c));
        let Some(first) = text.chars().next() else { return tokens };
        let (token, length) = match first {
            _ if let Some((sign, word)) = SIGNS.iter().find(|(sign, _)| text.starts_with(sign)) => {
                (Word(word), sign.len())
            }
            '0'..='9' => (Figure(figure(text)), figure(text).len()),
            '+' => (Plus, 1),
            ',' | ';' | '\n' | '&' => (Comma, 1),
            _ if MINUS.contains(&first) || "—~".contains(first) => (Dash, first.len_utf8()),
            _ => {
                let letters = text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
                let length = letters.max(first.len_utf8());
                (Word(&text[..length]), length)
            }
        };
        tokens.push(token);
        text = &text[length..];
    }
}

/// The digits with which a text starts, and any decimals after a point.
pub(super) fn figure(text: &str) -> &str {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(text);
    let decimals = text[whole..].strip_prefix('.').map_or(0, digits);
    &text[..if decimals > 0 { whole + 1 + decimals } else { whole }]
}

fn listed(mut tokens: &[Token]) -> Option<Vec<Band>> {
    let mut bands = Vec::new();
    loop {
        let (band, rest) = band(tokens)?;
        bands.push(band);
        tokens = match rest {
            [] | [Comma | Word(".")] => return Some(bands),
            [Comma, Word("or" | "and"), rest @ ..] | [Comma | Word("or" | "and"), rest @ ..] => rest,
            _ => return None,
        };
    }
}

/// The first band, and what follows it.
fn band<'a, 't>(tokens: &'a [Token<'t>]) -> Option<(Band, &'a [Token<'t>])> {
    let upward = |low| Band { low, high: Unbounded };
    let downward = |high| Band { low: Unbounded, high };
    match tokens {
        [Word("≥"), rest @ ..] | [Word("at"), Word("least"), rest @ ..] => {
            return signed(rest).map(|(n, rest)| (upward(Included(n)), rest));
        }
        [Word("≤"), rest @ ..] | [Word("at"), Word("most"), rest @ ..] | [Word("up"), Word("to"), rest @ ..] => {
            return signed(rest).map(|(n, rest)| (downward(Included(n)), rest));
        }
        [Word(word), Word("than"), rest @ ..] | [Word(word), rest @ ..] => {
            let (n, rest) = signed(rest)?;
            return match *word {
                word if word == ">" || UPWARD[..5].contains(&word) => Some((upward(Excluded(n)), rest)),
                word if word == "<" || DOWNWARD[..5].contains(&word) => Some((downward(Excluded(n)), rest)),
                _ => None,
            };
        }
        _ => {}
    }
    let (first, rest) = signed(tokens)?;
    Some(match rest {
        [Dash | Word("to" | "through" | "thru"), end @ ..] if let Some((last, rest)) = signed(end) => {
            // A d10's 0 and a d100's 00 are its highest face.
            let last = top_face(end[0]).filter(|_| first.to_f64() > 0.0).unwrap_or(last);
            first.compare(&last).ok().filter(|order| order.is_le())?;
            (Band { low: Included(first), high: Included(last) }, rest)
        }
        [Plus, rest @ ..] => (upward(Included(first)), rest),
        [Dash, rest @ ..] => (downward(Included(first)), rest),
        [Word("or" | "and") | Comma, Word(word), rest @ ..] if UPWARD.contains(word) => (upward(Included(first)), rest),
        [Word("or" | "and") | Comma, Word(word), rest @ ..] if DOWNWARD.contains(word) => {
            (downward(Included(first)), rest)
        }
        _ => {
            let only = top_face(tokens[0]).filter(|_| tokens[0] != Figure("0")).unwrap_or(first);
            (Band { low: Included(only.clone()), high: Included(only) }, rest)
        }
    })
}

fn top_face(token: Token) -> Option<Number> {
    let place = [Figure("0"), Figure("00"), Figure("000")].iter().position(|zeros| *zeros == token)?;
    Some(Number::from([10i64, 100, 1000][place]))
}

fn signed<'a, 't>(tokens: &'a [Token<'t>]) -> Option<(Number, &'a [Token<'t>])> {
    let (sign, digits, rest) = match tokens {
        [Figure(digits), rest @ ..] | [Plus, Figure(digits), rest @ ..] => (1, *digits, rest),
        [Dash, Figure(digits), rest @ ..] => (-1, *digits, rest),
        _ => return None,
    };
    // In `1,000` the comma may part thousands.
    if let [Comma, Figure(group), ..] = rest
        && group.len() == 3
        && group.starts_with('0')
        && !digits.starts_with('0')
    {
        return None;
    }
    let number = match digits.parse::<i64>() {
        Ok(whole) => Number::from(sign * whole),
        Err(_) => Numeral::of(digits)?.number(DecimalMarks::default())?.times(&Number::from(sign)).ok()?,
    };
    Some((number, rest))
}
