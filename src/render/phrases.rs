//! The wording that every format shares.

use super::Paint;
use super::bins::Bins;
use super::words::thousands;
use crate::answer::{Answer, Datum};
use crate::number::{Method, Number};

/// `56.25% (9/16)`, without the fraction when that is too long to read.
pub(super) fn full(number: &Number, digits: Option<u32>) -> String {
    match number.readable_fraction() {
        Some(fraction) => format!("{} ({fraction})", number.cell(digits)),
        None => number.cell(digits),
    }
}

/// Marked if it is inexact, with its error left to the [`method`] note.
pub(super) fn brief(number: &Number, digits: Option<u32>) -> String {
    let figure = number.figure(digits);
    if number.error().is_none() || figure.starts_with(['<', '>']) { figure } else { format!("≈{figure}") }
}

/// [`brief`], for a column of chances, which one tiny chance must not widen.
pub(super) fn chance(chance: &Number, digits: Option<u32>) -> String {
    let tiny = chance.to_f64() < 0.001 && chance.to_i64().is_none();
    brief(chance, digits.or(tiny.then_some(2)))
}

/// For each bin, the chance of its lowest outcome or more.
pub(super) fn at_least(bins: &Bins, digits: Option<u32>) -> Vec<String> {
    let figure = |bin| match bins.at_least(0, bin) {
        // Rounding error must not turn the whole of a roll into ">99.99%".
        all if bin == 0 && all.method() == Method::Float => "≈100%".to_owned(),
        part => chance(&part, digits),
    };
    (0..bins.len()).map(figure).collect()
}

/// Keeps the number with the largest error.
#[derive(Default)]
pub(super) struct Worst(Option<Number>);

impl Worst {
    pub fn see(&mut self, number: &Number) {
        if number.error() > self.0.as_ref().and_then(Number::error) {
            self.0 = Some(number.clone());
        }
    }

    pub fn include(&mut self, other: &Self) {
        other.0.iter().for_each(|number| self.see(number));
    }

    /// The numbers that a value shows in a cell.
    pub fn see_datum(&mut self, datum: &Datum) {
        match datum {
            Datum::Number(number) => self.see(number),
            Datum::List(items) => items.iter().for_each(|item| self.see_datum(item)),
            Datum::Record(fields) => fields.iter().for_each(|(_, item)| self.see_datum(item)),
            Datum::Distribution(roll) => match &roll.summary {
                Some(summary) => self.see(&summary.mean),
                None => roll.iter().take(8).for_each(|(_, chance)| self.see(&chance)),
            },
            _ => {}
        }
    }

    pub fn of<'a>(data: impl IntoIterator<Item = &'a Datum>) -> Self {
        let mut worst = Self::default();
        data.into_iter().for_each(|datum| worst.see_datum(datum));
        worst
    }

    pub fn error(&self) -> Option<f64> {
        self.0.as_ref().and_then(Number::error)
    }
}

/// How an inexact answer was reached, and its largest error. An exact one needs no note.
pub(super) fn method(answer: &Answer, worst: &Worst) -> Option<String> {
    let inherited = || answer.error.filter(|&error| error > 0.0).map(one_digit);
    let error = worst.0.as_ref().and_then(Number::error_figure).or_else(inherited);
    let unproved = worst.error().or(answer.error).is_some_and(f64::is_infinite);
    match answer.method {
        Method::Exact => None,
        Method::Float if unproved => Some("float, with no proved bound".to_owned()),
        // A figure in a format is printed only as far as its error allows.
        Method::Float if !answer.look.formats.is_empty() && answer.look.formats.iter().all(Option::is_some) => {
            Some("float, right to the last digit shown".to_owned())
        }
        Method::Float => Some(error.map_or("float".to_owned(), |error| format!("float, within {error}"))),
        Method::Sample { samples, seed } => {
            let error = error.map(|error| format!(", 95% sure within {error}")).unwrap_or_default();
            let error = if unproved { ", with no proved bound".to_owned() } else { error };
            let (throws, search) = match answer.search {
                None => ("throws", String::new()),
                Some(0) => ("games", "; strong play by search, and no proof of the best".to_owned()),
                Some(playouts) => {
                    let playouts = thousands(playouts.into());
                    (
                        "games",
                        format!(
                            "; strong play by search, at {playouts} play-outs a decision, and no proof of the best"
                        ),
                    )
                }
            };
            Some(format!("sample of {} {throws}, seed {seed}{error}{search}", thousands(samples)))
        }
    }
}

/// Rounded up, so that it is still a bound.
pub(super) fn one_digit(error: f64) -> String {
    if error.is_infinite() {
        return "unknown".to_owned();
    }
    let unit = libm::pow(10.0, libm::log10(error).floor());
    let rounded = format!("{:.0e}", (error / unit).ceil() * unit);
    rounded.parse::<f64>().ok().filter(|size| (1e-4..1e9).contains(size)).map_or(rounded, |size| size.to_string())
}

/// Whether a cell may stand in a column that lines up on the right.
pub(super) fn is_figure(cell: &str) -> bool {
    let starts_as_one = cell.trim_start().chars().next().is_none_or(|c| c.is_ascii_digit() || "-–—−+≈<>≤≥".contains(c));
    starts_as_one || matches!(cell, "never" | "always")
}

/// Groups of spans on one line, with no paint.
pub(super) fn in_words(groups: &[Vec<(String, Paint)>]) -> String {
    let words = |spans: &Vec<(String, Paint)>| spans.iter().map(|(text, _)| &**text).collect::<Vec<_>>().join(" ");
    groups.iter().map(words).collect::<Vec<_>>().join("; ")
}

/// With its fraction, or else more places or its error.
pub(super) fn in_full(number: &Number) -> String {
    match number.readable_fraction() {
        Some(_) => full(number, None),
        None if number.error().is_some() => format!("≈{}", number.with_error()),
        None if number.to_f64() < 1e-6 || number.to_i64().is_some() => number.cell(None),
        None => number.cell(Some(8)),
    }
}
