//! Texts that list keywords, such as `Assault 2; anti-vehicle 4+`, and the numbers inside other texts.

use super::bands::figure;
use super::cell::{self, Meaning};
use super::numerals::{DecimalMarks, MINUS, Numeral};
use crate::diagnostic::{Fault, Result};
use crate::number::Number;

pub(crate) struct Keyword<'a> {
    /// With its value.
    pub written: &'a str,
    pub name: &'a str,
    pub value: Option<&'a str>,
}

/// The longest end of a keyword that is tried as its value.
const LONGEST_VALUE: usize = 40;

impl<'a> Keyword<'a> {
    /// `Burst`, `Assault 2`, `Tough(3)` or `Poison: elves`.
    pub fn of(written: &'a str) -> Self {
        let bracketed = || written.strip_suffix([')', ']'])?.split_once(['(', '[']);
        let last_words = || {
            let gaps = written.match_indices(char::is_whitespace).filter(|(at, _)| written.len() - at <= LONGEST_VALUE);
            gaps.map(|(at, _)| written.split_at(at))
                .find(|(_, value)| !matches!(cell::read(value.trim()), Meaning::Text | Meaning::Truth(_)))
        };
        match bracketed().or_else(|| written.split_once(':')).or_else(last_words) {
            Some((name, value)) if !name.trim().is_empty() => {
                Self { written, name: name.trim(), value: Some(value.trim()).filter(|value| !value.is_empty()) }
            }
            _ => Self { written, name: written, value: None },
        }
    }

    /// A value makes a difference only where the one that is asked for has one.
    pub fn answers(&self, asked: &Keyword) -> bool {
        let same = |a: &str, b: &str| words(a).eq(words(b));
        let same_value = |value| self.value.is_some_and(|own| same(own, value));
        same(self.name, asked.name) && asked.value.is_none_or(same_value)
    }

    /// Its name, with plain spaces and hyphens.
    pub fn field(&self) -> String {
        self.name.split_whitespace().collect::<Vec<_>>().join(" ").replace(MINUS, "-")
    }
}

/// In lower case, with no regard to what joins its words. A sign before a digit stays.
fn words(text: &str) -> impl Iterator<Item = char> {
    let joins = |(at, c): &(usize, char)| {
        let is_sign = || text[at + c.len_utf8()..].starts_with(|next: char| next.is_ascii_digit());
        c.is_whitespace() || *c == '_' || (MINUS.contains(c) && !is_sign())
    };
    text.char_indices().filter(move |it| !joins(it)).flat_map(|(_, c)| c.to_lowercase())
}

/// What stands between commas, semicolons and line breaks, or in square brackets as on a datasheet.
pub(crate) fn keywords(text: &str) -> Vec<Keyword<'_>> {
    let (mut items, mut start, mut in_value) = (Vec::new(), 0, false);
    for (at, c) in text.char_indices() {
        let parts = match c {
            '\n' | '\r' => true,
            '[' if !in_value && text[start..at].trim_end().is_empty() => true,
            '(' | '[' => {
                in_value = true;
                false
            }
            ')' | ']' => !std::mem::take(&mut in_value) && c == ']',
            _ => !in_value && matches!(c, ',' | ';' | '•'),
        };
        if parts {
            items.push(&text[start..at]);
            (start, in_value) = (at + c.len_utf8(), false);
        }
    }
    items.push(&text[start..]);
    let tidy = items.into_iter().map(|item| {
        let item = item.trim();
        item.strip_prefix("- ").unwrap_or(item).trim_end_matches(['.', '*']).trim()
    });
    tidy.filter(|item| !cell::is_blank(item)).map(Keyword::of).collect()
}

/// In order. A dash is a sign unless it follows a letter, a digit or an inch mark.
pub(crate) fn numbers(text: &str) -> Result<Vec<Number>> {
    let unclear = |why: &str, help: &str| Fault::new(format!("in the text {text:?}, {why}")).help(help);
    if let Some(sign) = text.chars().find(|c| c.is_numeric() && !c.is_ascii()) {
        return Err(unclear(&format!("{sign} is not read as a number"), "write it in digits, as in 1.5"));
    }
    let in_digits =
        text.as_bytes().array_windows().filter(|[a, b, c]| a.is_ascii_digit() && *b == b',' && c.is_ascii_digit());
    if in_digits.count() == 1 {
        let help = "write a space after it to part two numbers, or a point for decimals";
        return Err(unclear("the comma could part two numbers or belong to one", help));
    }
    let (mut numbers, mut next) = (Vec::new(), 0);
    while let Some(gap) = text[next..].find(|c: char| c.is_ascii_digit()) {
        let start = next + gap;
        let end = start + figure(&text[start..]).len();
        next = end + usize::from(text[end..].starts_with('%'));
        let opens = |before: &&str| !before.ends_with(|c: char| c.is_alphanumeric() || "\"”″%+.".contains(c));
        let start = text[..start].strip_suffix('.').filter(opens).map_or(start, str::len);
        let start = text[..start].strip_suffix(MINUS).filter(opens).map_or(start, str::len);
        let number = Numeral::of(&text[start..next]).and_then(|numeral| numeral.number(DecimalMarks::default()));
        numbers.push(number.ok_or_else(|| unclear("a number is too long", "use at most 400 digits"))?);
    }
    Ok(numbers)
}
