//! How numbers print. No more digits appear than the error supports.

use std::fmt;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign};

use super::fraction::{self, Fraction, round_scaled, ten_to};
use super::{Amount, Estimate, Method, Number};
use crate::syntax::ast::Format;

const USUAL_PLACES: u32 = 2;
/// Smaller numbers turn to powers of ten.
const MOST_PLACES: u32 = 8;
/// A longer fraction tells a reader nothing.
const READABLE_FRACTION: usize = 15;

impl Number {
    /// The digits alone, with no sign of inexactness: `56.25%`, `3.33`, `7`. `digits` fixes the decimal places.
    /// A chance that is merely close to 0% or 100% never prints as one of them.
    pub(crate) fn figure(&self, digits: Option<u32>) -> String {
        let shown = self.shown();
        let unit = if self.percent { "%" } else { "" };
        if self.exact().is_some() && shown.denom().is_one() && (digits.is_none() || !self.percent) {
            return format!("{}{unit}", shown.numer());
        }
        let supported = self.supported_places(self.percent);
        let leading_zeros = -magnitude(&shown).unwrap_or(0);
        let significant = if self.percent { 1 } else { 2 };
        let wanted = digits.unwrap_or(USUAL_PLACES.max((leading_zeros + significant).max(0) as u32));
        let places = wanted.min(supported);
        if digits.is_none() && places > MOST_PLACES && i64::from(places) >= leading_zeros {
            let kept = (i64::from(places) - leading_zeros).min(significant) as u32;
            let mantissa = fixed(&(&shown * fraction::whole(ten_to(leading_zeros as u32))), kept);
            return format!("{mantissa}e-{leading_zeros}{unit}");
        }
        let places = if digits.is_none() { places.min(MOST_PLACES) } else { places };
        if let Some(close) = self.merely_close(&shown, places) {
            return close + unit;
        }
        let text = fixed(&shown, places);
        // Trailing zeros say that the figure was rounded, so only an exact one loses them.
        let ends_here = self.exact().is_some() && (ten_to(places) % shown.denom()).is_zero();
        let trimmed = if ends_here && digits.is_none() && places > 0 { text.trim_end_matches('0') } else { &text };
        format!("{trimmed}{unit}")
    }

    /// [`Self::figure`], marked if it is inexact: `≈43.19%` for a float, `≈43.1% ± 0.1%` for a sample.
    pub(crate) fn cell(&self, digits: Option<u32>) -> String {
        self.marked(self.figure(digits), self.percent)
    }

    /// In the form that the author asked for, marked if it is inexact.
    pub(crate) fn formatted(&self, format: Format) -> String {
        let value = self.best();
        let (text, percent) = match format {
            Format::Decimals(places) => (fixed(&value, places.min(self.supported_places(false))), false),
            Format::Percent(places) => {
                (fixed(&(value * fraction::whole(100)), places.min(self.supported_places(true))) + "%", true)
            }
            Format::Fraction => return self.fraction().unwrap_or_else(|| self.cell(None)),
            Format::OneIn(places) => {
                let mark = if self.method() == Method::Float { "≈" } else { "" };
                return self
                    .printed(Format::OneIn(places))
                    .map_or_else(|| self.cell(None), |text| mark.to_owned() + &text);
            }
            Format::OutOf(total) => {
                let count = self.times(&fraction::whole(total).into()).unwrap_or_else(|_| self.clone());
                let rounded = count.exact().is_some_and(|exact| !(ten_to(USUAL_PLACES) % exact.denom()).is_zero());
                let mark = if rounded { "≈" } else { "" };
                (format!("{mark}{}/{total}", count.with_percent(false).figure(None)), self.percent)
            }
        };
        self.marked(text, percent)
    }

    /// The figure and its error, whatever the method: `43.19% ± 2e-11%`.
    pub(crate) fn with_error(&self) -> String {
        match self.error_figure() {
            Some(error) => format!("{} ± {error}", self.figure(None)),
            None => self.in_full(),
        }
    }

    /// Every decimal of an exact number that has an end, as one that was written does.
    fn in_full(&self) -> String {
        let shown = self.shown();
        let places = (0..=40).find(|&places| self.words() <= 6 && (ten_to(places) % shown.denom()).is_zero());
        places.map_or_else(|| self.figure(None), |places| fixed(&shown, places) + if self.percent { "%" } else { "" })
    }

    /// With the places of a figure of which `scale` steps make 1.
    pub(crate) fn as_written(&self, scale: &IBig) -> String {
        let places = scale.to_string().len().saturating_sub(if self.percent { 3 } else { 1 });
        fixed(&self.shown(), places as u32) + if self.percent { "%" } else { "" }
    }

    /// The error, rounded up to one digit and in the same unit as the figure: `0.1%`, `3e-13`.
    pub(crate) fn error_figure(&self) -> Option<String> {
        self.estimate().map(|near| error_text(near, self.percent))
    }

    /// The fraction, if it adds something to the figure and is short enough to read.
    pub(crate) fn readable_fraction(&self) -> Option<String> {
        let exact = self.exact().filter(|exact| !exact.denom().is_one() && self.words() <= 2)?;
        Some(exact.to_string()).filter(|text| text.len() <= READABLE_FRACTION)
    }

    /// The exact value, or the estimate's own value as a fraction.
    pub(crate) fn best(&self) -> Fraction {
        match &self.amount {
            Amount::Exact(exact) => exact.clone(),
            Amount::Near(near) => fraction::from_f64(near.value),
        }
    }

    fn shown(&self) -> Fraction {
        if self.percent { self.best() * fraction::whole(100) } else { self.best() }
    }

    /// Down to the place of the error's first digit.
    fn supported_places(&self, percent: bool) -> u32 {
        let error = self.estimate().map_or(0.0, Estimate::reach) * if percent { 100.0 } else { 1.0 };
        if error > 0.0 { (-round_up(error).1).max(0) as u32 } else { u32::MAX }
    }

    /// `<0.01` or `>99.99`, where rounding would claim a certainty.
    fn merely_close(&self, shown: &Fraction, places: u32) -> Option<String> {
        let (low, high) = self.bounds();
        let is = |bound: &Fraction, n: i64| fraction::compare(bound, &fraction::whole(n));
        if !self.percent || is(&low, 0).is_lt() || is(&high, 1).is_gt() || is(&high, 0).is_eq() || is(&low, 1).is_eq() {
            return None;
        }
        let rounded = round_scaled(shown, &ten_to(places));
        let hundred = ten_to(places + 2);
        // An estimate's bound has to clear its error as well.
        let margin = self.estimate().map_or(0.0, Estimate::reach) * 100.0;
        let steps = (fraction::floor(&(fraction::from_f64(margin) * fraction::whole(ten_to(places)))) + IBig::ONE)
            .max(IBig::ONE);
        let text = |units: IBig| fixed(&fraction::decimal(units, places), places);
        if rounded.is_zero() {
            Some(format!("<{}", text(steps)))
        } else {
            (rounded == hundred).then(|| format!(">{}", text(hundred - steps)))
        }
    }

    fn marked(&self, text: String, percent: bool) -> String {
        let Some(near) = self.estimate() else { return text };
        let coarse = !near.is_proved()
            || matches!(near.method, Method::Sample { .. })
            || self.supported_places(percent) <= USUAL_PLACES;
        match (text.starts_with(['<', '>']), coarse) {
            (true, _) => text,
            (false, true) => format!("≈{text} ± {}", error_text(near, percent)),
            (false, false) => format!("≈{text}"),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cell(None))
    }
}

/// With exactly `places` decimals. Halves round away from zero.
pub(crate) fn fixed(x: &Fraction, places: u32) -> String {
    let scaled = round_scaled(x, &ten_to(places));
    let sign = if scaled.sign() == Sign::Negative { "-" } else { "" };
    let digits = scaled.unsigned_abs().to_string();
    let places = places as usize;
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, decimals) = digits.split_at(digits.len() - places);
    if places == 0 { format!("{sign}{whole}") } else { format!("{sign}{whole}.{decimals}") }
}

/// The power of ten of the first digit of a number below 1, or 0 for a larger one. None for zero.
fn magnitude(x: &Fraction) -> Option<i64> {
    if x.numer().is_zero() {
        return None;
    }
    let (top, bottom) = (IBig::from(x.numer().unsigned_abs()), x.denom());
    let mut zeros = (bottom.bit_len().saturating_sub(top.bit_len() + 1) as f64 * std::f64::consts::LOG10_2) as u32;
    while &(&top * ten_to(zeros)) < bottom {
        zeros += 1;
    }
    Some(-i64::from(zeros))
}

/// One digit and a power of ten that together are at least `error`.
fn round_up(error: f64) -> (u32, i32) {
    let text = format!("{error:.3e}");
    let (mantissa, power) = text.split_once('e').unwrap_or(("9", "308"));
    let (digit, power) = (mantissa.parse::<f64>().unwrap_or(9.0).ceil() as u32, power.parse().unwrap_or(0));
    if digit == 10 { (1, power + 1) } else { (digit, power) }
}

fn error_text(near: &Estimate, percent: bool) -> String {
    if !near.is_proved() {
        return "?".to_owned();
    }
    let (scale, unit) = if percent { (100.0, "%") } else { (1.0, "") };
    let text = match round_up(near.reach() * scale) {
        (0, _) => "0".to_owned(),
        (digit, power @ -6..0) => fixed(&fraction::decimal(digit.into(), -power as u32), -power as u32),
        (digit, power @ 0..12) => (IBig::from(digit) * ten_to(power as u32)).to_string(),
        (digit, power) => format!("{digit}e{power}"),
    };
    text + unit
}

/// With commas between the thousands.
pub(crate) fn thousands(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", thousands(count / 1000), count % 1000) }
}
