//! Numbers as people write them, with either a point or a comma before the decimals.
//!
//! `12,5` and `1.200,5` can be read only one way. `1,200` can be read two ways, so the file's other numbers decide.

use crate::number::{Fraction, Number, fraction};

const MOST_DIGITS: usize = 400;
pub(super) const MINUS: [char; 5] = ['-', '−', '–', '‐', '‑'];

/// Which marks the numbers of a file that can be read only one way show to be decimal.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct DecimalMarks {
    pub point: bool,
    pub comma: bool,
}

/// Digits and marks, with what stood round them.
pub(super) struct Numeral<'a> {
    negative: bool,
    digits: &'a str,
    exponent: i32,
    percent: bool,
}

impl<'a> Numeral<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let (negative, text) = match text.strip_prefix(['-', '−', '–', '‐', '‑']) {
            Some(rest) => (true, rest),
            None => (false, text.strip_prefix('+').unwrap_or(text)),
        };
        let (percent, text) = text.strip_suffix('%').map_or((false, text), |rest| (true, rest.trim_end()));
        let (digits, exponent) = match text.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, exponent.parse::<i16>().ok().filter(|e| (-400..=400).contains(e))?),
            None => (text, 0),
        };
        let allowed = |c: char| c.is_ascii_digit() || matches!(c, '.' | ',') || is_thin_space(c);
        let fits = digits.len() <= MOST_DIGITS && digits.ends_with(|c: char| c.is_ascii_digit());
        (fits && digits.chars().all(allowed)).then_some(Self { negative, digits, exponent: exponent.into(), percent })
    }

    /// Its whole part and its decimals, if it is well formed with this decimal mark.
    fn split(&self, mark: char) -> Option<(&'a str, &'a str)> {
        let (whole, decimals) = self.digits.split_once(mark).unwrap_or((self.digits, ""));
        let mut groups = whole.split(|c: char| !c.is_ascii_digit());
        let (first, mut rest) = (groups.next().unwrap_or_default(), groups.peekable());
        let may_group = self.exponent == 0 && (1..=3).contains(&first.len()) && !first.starts_with('0');
        let grouped_well = rest.peek().is_none() || (may_group && rest.all(|group| group.len() == 3));
        (grouped_well && decimals.bytes().all(|byte| byte.is_ascii_digit())).then_some((whole, decimals))
    }

    /// The mark that it shows to be decimal, if any.
    pub fn evidence(&self) -> DecimalMarks {
        let [point, comma] = ['.', ','].map(|mark| self.split(mark).is_some());
        DecimalMarks { point: point && !comma, comma: comma && !point }
    }

    /// Whether it reads two ways, and `file` does not settle which.
    pub fn is_ambiguous(&self, file: DecimalMarks) -> bool {
        self.digits.contains(['.', ','])
            && file.point == file.comma
            && ['.', ','].iter().all(|&mark| self.split(mark).is_some())
    }

    pub fn number(&self, file: DecimalMarks) -> Option<Number> {
        let [likelier, other] = if file.comma && !file.point { [',', '.'] } else { ['.', ','] };
        let (whole, decimals) = self.split(likelier).or_else(|| self.split(other))?;
        let digits: String = whole.chars().chain(decimals.chars()).filter(char::is_ascii_digit).collect();
        let digits: dashu_int::IBig = digits.parse().ok()?;
        let digits = if self.negative { -digits } else { digits };
        let amount: Fraction = match decimals.len() as i32 - self.exponent + if self.percent { 2 } else { 0 } {
            places @ 1.. => fraction::decimal(digits, places as u32),
            zeros => fraction::whole(digits * fraction::ten_to(zeros.unsigned_abs())),
        };
        Some(Number::from(amount).with_percent(self.percent))
    }
}

/// What some languages put between thousands.
fn is_thin_space(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{202f}' | '\u{2009}')
}
