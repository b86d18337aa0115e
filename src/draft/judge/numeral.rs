//! A number as an author wrote it, and another number written the same way.

use std::ops::Range;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, Sign};

use crate::number::fraction::{self, Fraction};

const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
/// Besides the point and the comma, these may part thousands.
const GROUP_MARKS: [char; 5] = ['\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

#[derive(Clone, Debug)]
pub(super) struct Numeral {
    pub range: Range<usize>,
    /// The digits as one whole number, with its sign.
    pub units: IBig,
    pub places: u32,
    point: Option<char>,
    group: Option<char>,
    /// How many digits stand before the point.
    whole_digits: usize,
    sign: Option<char>,
}

impl Numeral {
    /// The number with which `text` ends.
    pub fn ending(text: &str) -> Option<Self> {
        let digits_start = |end: usize| text[..end].trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let mut start = digits_start(text.len());
        let (mut groups, mut marks) = (vec![&text[start..]], Vec::new());
        while let Some(mark) = text[..start].chars().next_back() {
            let (end, last) = (start - mark.len_utf8(), groups[groups.len() - 1]);
            let before = digits_start(end);
            let joins = matches!(mark, '.' | ',') || (GROUP_MARKS.contains(&mark) && last.len() == 3);
            let bare_point = mark == '.' && marks.is_empty() && starts_word(&text[..end]);
            if last.is_empty() || !joins || (before == end && !bare_point) {
                break;
            }
            groups.push(&text[before..end]);
            marks.push(mark);
            start = before;
        }
        groups.reverse();
        let point = marks.first().copied().filter(|mark| matches!(mark, '.' | ',') && marks.get(1) != Some(mark));
        let (whole, decimals) = groups.split_at(groups.len() - usize::from(point.is_some()));
        let grouped = whole.len() == 1 || (whole[0].len() <= 3 && whole[1..].iter().all(|group| group.len() == 3));
        let before = &text[..start];
        // The 6 of `d6` and the 9 of `1e-9` are no figures.
        let exponent = before.strip_suffix("e-").is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
        if !grouped || exponent || before.ends_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        let sign = before.chars().next_back().filter(|&sign| {
            (sign == '+' || MINUS_SIGNS.contains(&sign)) && starts_word(&before[..start - sign.len_utf8()])
        });
        let size: IBig = groups.concat().parse().ok()?;
        Some(Self {
            range: start - sign.map_or(0, char::len_utf8)..text.len(),
            units: if sign.is_some_and(|sign| sign != '+') { -size } else { size },
            places: decimals.concat().len().try_into().ok()?,
            point,
            group: marks.last().copied().filter(|_| whole.len() > 1),
            whole_digits: whole.concat().len(),
            sign,
        })
    }

    pub fn value(&self) -> Fraction {
        fraction::decimal(self.units.clone(), self.places)
    }

    pub fn to_f64(&self) -> f64 {
        fraction::to_f64(&self.value())
    }

    pub fn has_comma(&self) -> bool {
        self.point == Some(',')
    }

    /// `1,296` is about one in Germany and over a thousand in Britain. Gives the reading that is nearer to `truth`.
    pub fn read_near(&self, truth: f64) -> Self {
        let value = self.to_f64().abs();
        let doubtful = self.places == 3 && self.group.is_none() && self.whole_digits <= 3 && value >= 1.0;
        if doubtful && truth.abs() > value * 1000f64.sqrt() {
            Self { places: 0, point: None, group: self.point, ..self.clone() }
        } else {
            self.clone()
        }
    }

    /// Other digits, with the same decimal places, marks and kind of sign.
    pub fn rewritten(&self, units: &IBig) -> String {
        let places = self.places as usize;
        let digits = units.unsigned_abs().to_string();
        let digits = "0".repeat((places + self.whole_digits.min(1)).saturating_sub(digits.len())) + &digits;
        let (whole, decimals) = digits.split_at(digits.len() - places);
        let mut text = String::new();
        text.extend(match units.sign() {
            Sign::Negative => self.sign.filter(|&sign| sign != '+').or(Some('-')),
            Sign::Positive => self.sign.filter(|&sign| sign == '+'),
        });
        for (index, digit) in whole.chars().enumerate() {
            text.extend(self.group.filter(|_| index > 0 && (whole.len() - index) % 3 == 0));
            text.push(digit);
        }
        text.extend(self.point);
        text + decimals
    }
}

/// Whether what follows `before` begins a word, so that a dash there is a sign and not a hyphen.
fn starts_word(before: &str) -> bool {
    before.chars().next_back().is_none_or(|c| c.is_whitespace() || "([{\"“≈~<>≤≥=/$".contains(c))
}
