//! Compares a figure with the true numbers, at the precision and in the form that its author chose.

use std::cmp::Ordering;
use std::ops::Range;

use dashu_int::IBig;

use super::figure::{Bound, Form, Term};
use super::numeral::Numeral;
use super::verdict::FigureSite;
use crate::draft::found::Edit;
use crate::number::Number;
use crate::number::fraction::{self, Fraction, compare, round_scaled, ten_to, whole};

/// How one number of a figure stands. Ranges count in the prose that it was read from.
#[derive(Clone, Debug)]
pub(super) enum Agreement {
    Right,
    Mendable(Vec<Edit>),
    /// Certainly wrong, but no figure of this form is certainly right.
    Wrong(Range<usize>),
    /// The truth's error allows the figure, and others too.
    Open(Range<usize>),
}

/// One verdict for each number.
pub(super) fn compare_figure(form: &Form, truths: &[Number], site: FigureSite) -> Vec<Agreement> {
    match form {
        Form::Terms(terms) => compare_terms(terms, truths, site),
        Form::Fraction { top, bottom, rounded: true } => {
            vec![rounds_to(top, &Bounds::of(&truths[0]).times(&bottom.value()))]
        }
        Form::Fraction { top, bottom, .. } => vec![compare_fraction(top, bottom, &truths[0])],
        Form::OutOf { count, total } => vec![compare_out_of(count, total, &truths[0])],
    }
}

/// A dash or a word says that the truth is exactly `said`, with no rounding. `figure` may take its place.
pub(super) fn compare_certainty(range: Range<usize>, said: i64, truth: &Number, figure: Option<String>) -> Agreement {
    let (bounds, said) = (Bounds::of(truth), whole(said));
    match figure {
        _ if bounds.within(&said, &said) => Agreement::Right,
        _ if bounds.meets(&said, &said) => Agreement::Open(range),
        Some(text) => Agreement::Mendable(vec![Edit { range, text }]),
        None => Agreement::Wrong(range),
    }
}

/// The term is the digits of `1.2e-9`, which ends at `end`.
pub(super) fn compare_small(term: &Term, power: u32, end: usize, truth: &Number) -> Agreement {
    let scale = whole(ten_to(power + if term.percent { 2 } else { 0 }));
    match rounds_to(&term.numeral, &Bounds::of(truth).times(&scale)) {
        Agreement::Mendable(_) | Agreement::Wrong(_) => {
            let text = if truth.exact().is_some() { truth.figure(None) } else { first_figure(truth, None) };
            Agreement::Mendable(vec![Edit { range: term.numeral.range.start..end, text: text.replace('≈', "") }])
        }
        settled => settled,
    }
}

/// The least and the most that a number can be.
struct Bounds(Fraction, Fraction);

impl Bounds {
    fn of(number: &Number) -> Self {
        let (low, high) = number.bounds();
        Self(low, high)
    }

    /// Unreduced, because reducing a long fraction costs more than all the rest.
    fn times(&self, factor: &Fraction) -> Self {
        let times = |x: &Fraction| Fraction::new_raw(x.numer() * factor.numer(), x.denom() * factor.denom());
        Self(times(&self.0), times(&self.1))
    }

    fn rounded(&self, places: u32) -> (IBig, IBig) {
        let scale = ten_to(places);
        (round_scaled(&self.0, &scale), round_scaled(&self.1, &scale))
    }

    fn within(&self, low: &Fraction, high: &Fraction) -> bool {
        compare(&self.0, low).is_ge() && compare(&self.1, high).is_le()
    }

    fn meets(&self, low: &Fraction, high: &Fraction) -> bool {
        compare(&self.1, low).is_ge() && compare(&self.0, high).is_le()
    }
}

fn edit(numeral: &Numeral, units: &IBig) -> Edit {
    Edit { range: numeral.range.clone(), text: numeral.rewritten(units) }
}

fn rounds_to(numeral: &Numeral, truth: &Bounds) -> Agreement {
    let (low, high) = truth.rounded(numeral.places);
    match (low == high, low <= numeral.units && numeral.units <= high) {
        (true, true) => Agreement::Right,
        (true, false) => Agreement::Mendable(vec![edit(numeral, &low)]),
        (false, true) => Agreement::Open(numeral.range.clone()),
        (false, false) => Agreement::Wrong(numeral.range.clone()),
    }
}

fn compare_terms(terms: &[Term], truths: &[Number], site: FigureSite) -> Vec<Agreement> {
    let in_percent = matches!(site, FigureSite::Cell { in_percent: true });
    let compare_term = |term: &Term, truth: &Number, scale: i64| {
        let mut agreement = compare_term(term, truth, scale);
        if let Agreement::Mendable(edits) = &mut agreement
            && let (Some(edit), Some(bound)) = (edits.last_mut(), short_of_certainty(term, truth, scale))
        {
            edit.text = bound;
        }
        agreement
    };
    let read = |percent: bool| -> Vec<Agreement> {
        let scale = |term: &Term, truth: &Number| if term.percent || (percent && truth.percent) { 100 } else { 1 };
        terms.iter().zip(truths).map(|(term, truth)| compare_term(term, truth, scale(term, truth))).collect()
    };
    let bare = || terms.iter().zip(truths).filter(|(term, truth)| truth.percent && !term.percent);
    if bare().next().is_none() || in_percent || bare().any(|(term, _)| term.numeral.to_f64().abs() > 1.0) {
        return read(true);
    }
    // A bare 0.5 may be a half or half a percent. A bare 0 or 1 is a plain chance only where it is exactly so.
    let rounded_whole = bare().all(|(term, _)| term.numeral.places == 0) && bare().any(|(_, p)| p.to_i64().is_none());
    let (plain, percent) = (read(false), read(true));
    let right = |agreement: &[Agreement]| agreement.iter().all(|agreement| matches!(agreement, Agreement::Right));
    if rounded_whole || right(&percent) { percent } else { plain }
}

/// `<1` or `>99`, where a chance in the term's form would promise a certainty.
fn short_of_certainty(term: &Term, truth: &Number, scale: i64) -> Option<String> {
    let bounds = Bounds::of(truth);
    let (low, high) = bounds.times(&whole(scale)).rounded(term.numeral.places);
    let is_open = compare(&bounds.0, &whole(0)).is_gt() && compare(&bounds.1, &whole(1)).is_lt();
    let certain = ten_to(term.numeral.places) * IBig::from(scale);
    match truth.percent && term.tolerance.is_none() && is_open && !certain.is_one() {
        true if high.is_zero() => Some(format!("<{}", term.numeral.rewritten(&IBig::ONE))),
        true if low == certain => Some(format!(">{}", term.numeral.rewritten(&(certain - 1)))),
        _ => None,
    }
}

fn compare_term(term: &Term, truth: &Number, scale: i64) -> Agreement {
    let bounds = Bounds::of(truth).times(&whole(scale));
    let numeral = &match term.numeral.has_comma() && scale == 1 {
        true => term.numeral.read_near(truth.to_f64()),
        false => term.numeral.clone(),
    };
    let (value, range) = (numeral.value(), numeral.range.clone());
    if let Some(tolerance) = term.tolerance.as_ref().map(Numeral::value) {
        let (low, high) = (&value - &tolerance, &value + &tolerance);
        let units = round_scaled(&(truth.best() * whole(scale)), &ten_to(numeral.places));
        let centre = fraction::decimal(units.clone(), numeral.places);
        return match (bounds.within(&low, &high), bounds.meets(&low, &high)) {
            (true, _) => Agreement::Right,
            (_, true) => Agreement::Open(range),
            _ if bounds.within(&(&centre - &tolerance), &(&centre + &tolerance)) => {
                Agreement::Mendable(vec![edit(numeral, &units)])
            }
            // The estimate is less sure than the old figure was.
            _ => {
                let written = term.tolerance.as_ref().expect("it has a tolerance");
                let reach = (&bounds.1 - &centre).max(&centre - &bounds.0) * whole(ten_to(written.places));
                Agreement::Mendable(vec![edit(numeral, &units), edit(written, &(fraction::floor(&reach) + 1))])
            }
        };
    }
    let Some(Bound { side, or_equal, in_words, start }) = term.bound else { return rounds_to(numeral, &bounds) };
    let beyond =
        [&bounds.0, &bounds.1].map(|end| compare(end, &value)).map(|order| order == side || or_equal && order.is_eq());
    let (low, high) = bounds.rounded(numeral.places);
    match beyond {
        [true, true] => Agreement::Right,
        // Taking words out could break the sentence.
        [false, false] if low == high && !in_words => {
            Agreement::Mendable(vec![Edit { range: start..range.start, text: String::new() }, edit(numeral, &low)])
        }
        [false, false] => Agreement::Wrong(range),
        _ => Agreement::Open(range),
    }
}

/// Keeps the author's denominator where it can, so that a table of 36ths stays one.
fn compare_fraction(top: &Numeral, bottom: &Numeral, truth: &Number) -> Agreement {
    let (value, range) = (top.value() / bottom.value(), top.range.start..bottom.range.end);
    let bounds = Bounds::of(truth);
    match truth.exact() {
        _ if bounds.within(&value, &value) => Agreement::Right,
        _ if bounds.meets(&value, &value) => Agreement::Open(range),
        Some(exact) if (&bottom.units % exact.denom()).is_zero() => {
            Agreement::Mendable(vec![edit(top, &(exact.numer() * &bottom.units / exact.denom()))])
        }
        Some(exact) if truth.readable_fraction().is_some() => {
            Agreement::Mendable(vec![edit(top, exact.numer()), edit(bottom, exact.denom())])
        }
        _ => Agreement::Wrong(range),
    }
}

/// `3 in 10` rounds the count, and `1 in 8` rounds the total.
fn compare_out_of(count: &Numeral, total: &Numeral, truth: &Number) -> Agreement {
    let (bounds, range) = (Bounds::of(truth), count.range.start..total.range.end);
    let is_one = count.places == 0 && count.units.is_one();
    let total = &total.read_near(if is_one { 1.0 / truth.to_f64() } else { f64::INFINITY });
    let share = bounds.times(&total.value());
    let (least, most) = share.rounded(count.places);
    let rare = count.places == 0 && least == most && most <= IBig::ONE;
    if truth.to_i64() == Some(0) || !(is_one || rare) {
        return rounds_to(count, &share);
    }
    if compare(&bounds.0, &whole(0)) != Ordering::Greater {
        return Agreement::Open(range);
    }
    let (low, high) = Bounds(bounds.1.recip(), bounds.0.recip()).rounded(total.places);
    // "1 in 1" would promise a certainty.
    if high.is_one() && total.places == 0 && truth.to_i64() != Some(1) {
        let tenths = IBig::from(10);
        return match bounds.times(&whole(10)).rounded(0) {
            (low, high) if low == high => Agreement::Mendable(vec![edit(count, &low), edit(total, &tenths)]),
            _ => Agreement::Wrong(range),
        };
    }
    match (low == high, is_one && low <= total.units && total.units <= high) {
        (true, true) => Agreement::Right,
        (true, false) => Agreement::Mendable(vec![edit(count, &IBig::ONE), edit(total, &low)]),
        (false, true) => Agreement::Open(range),
        (false, false) => Agreement::Wrong(range),
    }
}

/// A figure for a new cell, with no more digits than are certain, so that it passes its own check.
pub(super) fn first_figure(truth: &Number, digits: Option<u32>) -> String {
    const USUAL_PLACES: u32 = 2;
    let most = digits.unwrap_or(USUAL_PLACES);
    if truth.exact().is_some() {
        let usual = truth.figure(digits);
        return if usual.contains('e') { truth.figure(Some(most)) } else { usual };
    }
    let (scale, unit) = if truth.percent { (100, "%") } else { (1, "") };
    let bounds = Bounds::of(truth).times(&whole(scale));
    let written = |units: IBig, places| crate::number::format::fixed(&fraction::decimal(units, places), places);
    let (low, high) = bounds.rounded(most);
    if truth.percent && high.is_zero() {
        return format!("<{}%", written(IBig::ONE, most));
    }
    if low == high {
        return format!("≈{}{unit}", written(low, most));
    }
    let centre = (&low + &high) / 2;
    let tolerance = (&high - &low) / 2 + 2;
    format!("≈{}{unit} ± {}{unit}", written(centre, most), written(tolerance, most))
}
