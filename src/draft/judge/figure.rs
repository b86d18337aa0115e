//! Reads the figure that ends a stretch of prose: `56%`, `0,56`, `9/16`, `1 in 8`, `25 / 17 / 58`.
//! It reads backwards, because only the figure's end is marked.

use std::cmp::Ordering;
use std::ops::Range;

use super::numeral::Numeral;

pub(super) const PERCENT: [&str; 4] = ["%", "％", "percent", "per cent"];
/// What may stand between a figure and its comment.
pub(super) const CLOSERS: [char; 18] =
    [')', ']', '.', ',', ';', ':', '!', '?', '"', '”', '“', '»', '\'', '’', '″', '×', '$', '…'];

/// How authors print "cannot happen".
const DASHES: [&str; 8] = ["-", "--", "---", "–", "—", "−", "‒", "―"];

/// The spellings of each side, and whether they take in the figure itself. One that ends another comes after it.
const BOUNDS: [(&[&str], Ordering, bool); 4] = [
    (&["≤", "<=", "at most", "no more than", "not more than", "not over"], Ordering::Less, true),
    (&["≥", ">=", "at least", "no less than", "not less than", "not under"], Ordering::Greater, true),
    (&["<", "under", "below", "less than", "fewer than"], Ordering::Less, false),
    (&[">", "over", "above", "more than", "better than"], Ordering::Greater, false),
];

/// One decimal number.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub numeral: Numeral,
    pub percent: bool,
    pub bound: Option<Bound>,
    /// The 0.2 of `43.1% ± 0.2%`.
    pub tolerance: Option<Numeral>,
}

/// The `<` of `<1%`, or the words of `at least 90%`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    /// The side of the figure on which the truth is said to lie.
    pub side: Ordering,
    pub or_equal: bool,
    pub in_words: bool,
    pub start: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Terms(Vec<Term>),
    /// `9/16`. It is exact unless `rounded`, as `≈20/36` and `20.25/36` are.
    Fraction {
        top: Numeral,
        bottom: Numeral,
        rounded: bool,
    },
    /// `1 in 8`, `3 out of 10`
    OutOf {
        count: Numeral,
        total: Numeral,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub range: Range<usize>,
    pub form: Form,
}

/// Whether the text after a comment goes on with the figure's percent sign.
pub(crate) fn starts_with_percent(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '\u{a0}', '\u{202f}', '*', '_', '=']);
    PERCENT.iter().any(|sign| text.starts_with(sign))
}

pub(crate) fn is_dash(text: &str) -> bool {
    DASHES.contains(&text.trim())
}

/// The 0 or the 1 that a dash or a word stands for.
pub(super) fn certainty(word: &str) -> Option<i64> {
    match word.to_lowercase().as_str() {
        "never" | "impossible" | "none" => Some(0),
        "always" | "certain" | "automatic" => Some(1),
        other => is_dash(other).then_some(0),
    }
}

/// The same bytes, with zeros for each dash in `50 / – / 50`.
pub(super) fn with_dashes_as_zeros(text: &str) -> String {
    let zeroed = |part: &str| match is_dash(part) && text.contains('/') {
        true => part.replace(part.trim(), &"0".repeat(part.trim().len())),
        false => part.to_owned(),
    };
    text.split('/').map(zeroed).collect::<Vec<_>>().join("/")
}

/// `1.2e-9` or `3e-12%`, as a very small number prints: the digits, how many places they are moved, and the end.
pub(super) fn with_exponent(text: &str) -> Option<(Term, u32, usize)> {
    let mut cursor = Cursor::new(text);
    let end = cursor.0.len();
    let percent = cursor.eat(&PERCENT);
    let (digits, power) = cursor.0.rsplit_once("e-")?;
    let power = power.parse().ok().filter(|&power| power < 100_000)?;
    Some((Term { numeral: Numeral::ending(digits)?, percent, bound: None, tolerance: None }, power, end))
}

/// A figure for one number. Only a `chance` can be written as `1 in 8`: a unit also kills 10 in 3.5 rounds.
pub(super) fn single(text: &str, chance: bool, percent_follows: bool) -> Option<Figure> {
    let mut cursor = Cursor::new(text);
    let end = cursor.0.len();
    let mut term = cursor.term()?;
    term.percent |= percent_follows;
    let figure = |cursor: Cursor, form| Some(Figure { range: cursor.0.len()..end, form });
    if term.percent || term.bound.is_some() || term.tolerance.is_some() {
        return figure(cursor, Form::Terms(vec![term]));
    }
    let (last, mut ahead) = (term.numeral.clone(), cursor);
    if ahead.eat(&["/", "⁄"]) {
        let top = ahead.numeral().filter(|_| last.units.signum().is_one())?;
        // Neither the end of `25 / 17 / 58` nor that of `3 1/3` is a fraction.
        let mut before = ahead;
        if before.eat(&["/"]) || (!chance && before.after_digit()) || (chance && ahead.bound().is_some()) {
            return None;
        }
        let (top, bottom) = (top.read_near(f64::INFINITY), last.read_near(f64::INFINITY));
        let rounded = top.places > 0 || before.eat(&["≈", "~"]);
        return figure(ahead, Form::Fraction { top, bottom, rounded }).filter(|_| last.places % 3 == 0);
    }
    if chance && last.to_f64() >= 1.0 && ahead.eat(&[" in", "-in-", " out of", " in every"]) {
        let count = ahead.numeral().filter(|_| ahead.bound().is_none())?;
        return figure(ahead, Form::OutOf { count, total: last });
    }
    // Nor is the end of `3:1`, `3 to 1` or `1 296` a figure.
    let ratio = chance && last.places == 0 && ahead.eat(&[":", " to"]) && ahead.after_digit();
    let thousands = last.places == 0 && last.range.len() == 3 && cursor.after_digit();
    figure(cursor, Form::Terms(vec![term])).filter(|_| !ratio && !thousands)
}

/// A figure for `count` numbers in a row.
pub(super) fn several(text: &str, count: usize, percent_follows: bool) -> Option<Figure> {
    let mut cursor = Cursor::new(text);
    let end = cursor.0.len();
    let mut terms = vec![cursor.term()?];
    while terms.len() < count {
        cursor.eat(&["≈", "~"]);
        let word = cursor.eat(&[" and", " or"]);
        if !(cursor.eat(&["/", ",", ";", ":", "--", "-", "–", "|"]) || word) {
            return None;
        }
        terms.push(cursor.term()?);
    }
    let range = cursor.0.len()..end;
    if cursor.eat(&["/"]) && cursor.term().is_some() {
        return None;
    }
    terms.reverse();
    let percent = percent_follows || terms.iter().any(|term| term.percent);
    terms.iter_mut().for_each(|term| term.percent = percent);
    Some(Figure { range, form: Form::Terms(terms) })
}

/// A cell's text up to the end of its figure. None if what follows is no unit or footnote mark.
pub(super) fn without_unit(cell: &str, chance: bool) -> Option<&str> {
    let digits = cell.trim_end_matches(|c: char| !c.is_ascii_digit()).len();
    let rest = cell[digits..].trim_start();
    let sign = PERCENT.iter().find(|sign| rest.starts_with(*sign));
    let (figure, unit) = cell.split_at(sign.map_or(digits, |sign| cell.len() - rest.len() + sign.len()));
    let changes_meaning =
        unit.trim_start().starts_with(['%', '‰', '<', '>', '=', '^']) || chance && unit.starts_with(['+', '-']);
    (!changes_meaning).then_some(figure)
}

/// Whether a cell may hold this before its figure: words such as "about", but no other number and no stray sign.
pub(super) fn is_preamble(text: &str) -> bool {
    let text = text.trim_end();
    let text = ["≤", "≥", "<=", ">=", "->"].iter().find_map(|sign| text.strip_suffix(sign)).unwrap_or(text);
    !text.contains(|c: char| c.is_ascii_digit() || "<>≤≥%^".contains(c)) && !text.ends_with(['+', '-', '−', '–', '/'])
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn new(text: &'a str) -> Self {
        Self(text.trim_end_matches(|c: char| c.is_whitespace() || CLOSERS.contains(&c)))
    }

    /// A space in a word stands for any white space.
    fn eat(&mut self, words: &[&str]) -> bool {
        let before = |word: &&str| {
            word.chars().rev().try_fold(self.0.trim_end(), |text, wanted| {
                text.strip_suffix(|c: char| c.eq_ignore_ascii_case(&wanted) || (wanted == ' ' && c.is_whitespace()))
            })
        };
        words.iter().find_map(before).map(|rest| self.0 = rest).is_some()
    }

    fn after_digit(self) -> bool {
        self.0.trim_end().ends_with(|c: char| c.is_ascii_digit())
    }

    fn numeral(&mut self) -> Option<Numeral> {
        let numeral = Numeral::ending(self.0.trim_end())?;
        self.0 = &self.0[..numeral.range.start];
        Some(numeral)
    }

    fn term(&mut self) -> Option<Term> {
        let mut percent = self.eat(&PERCENT);
        let (mut numeral, mut tolerance) = (self.numeral()?, None);
        if self.eat(&["±"]) {
            percent |= self.eat(&PERCENT);
            tolerance = Some(std::mem::replace(&mut numeral, self.numeral()?));
        }
        // "It takes at least 8 models" names the value itself, so for a count only `<` and `>` are bounds.
        let bound = self.bound().filter(|bound| percent || !(bound.or_equal || bound.in_words));
        if let Some(bound) = bound {
            self.0 = &self.0[..bound.start];
            // Without its sign, `5<1` would be 51.
            if self.0.ends_with(|c: char| c.is_ascii_digit()) || self.0.trim_end().ends_with(['<', '>', '≤', '≥']) {
                return None;
            }
        }
        (!self.inside_formula()).then_some(Term { numeral, percent, bound, tolerance })
    }

    fn bound(self) -> Option<Bound> {
        let mut spellings = BOUNDS.iter().flat_map(|(all, side, equal)| all.iter().map(move |one| (one, side, equal)));
        spellings.find_map(|(spelling, &side, &or_equal)| {
            let (mut ahead, in_words) = (self, spelling.starts_with(char::is_alphabetic));
            let found = ahead.eat(&[spelling]);
            // Neither "moreover" nor the arrow `->` is one.
            let joined = ahead.0.ends_with(|c: char| if in_words { c.is_alphabetic() } else { matches!(c, '-' | '=') });
            (found && !joined).then_some(Bound { side, or_equal, in_words, start: ahead.0.len() })
        })
    }

    /// Whether what was just read is the end of something like `2+3` or `10^-3`.
    fn inside_formula(self) -> bool {
        let before = self.0.trim_end_matches(['+', '-', '*', '^']);
        let signs = &self.0[before.len()..];
        // A lone dash makes a range, each of whose ends can be a claim.
        !signs.is_empty() && signs != "-" && signs != "--" && before.ends_with(|c: char| c.is_ascii_digit())
    }
}
