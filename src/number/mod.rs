//! Numbers that are either exact or carry their error, and how they print.

mod arithmetic;
mod estimate;
pub(crate) mod format;
pub(crate) mod fraction;
mod power;
mod print;

pub(crate) use estimate::{Estimate, Interval};
pub(crate) use fraction::Fraction;

/// How an answer was reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// With fractions.
    #[default]
    Exact,
    /// By the same enumeration in floating point, with an error bound.
    Float,
    /// From seeded throws, with a 95% interval.
    Sample {
        /// How many throws.
        samples: u64,
        /// The seed that repeats them.
        seed: u64,
    },
}

impl Method {
    /// `exact`, `float` or `sample`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Float => "float",
            Self::Sample { .. } => "sample",
        }
    }

    /// Infinite, unless it is a sample.
    pub(crate) fn throws(self) -> f64 {
        if let Self::Sample { samples, .. } = self { samples as f64 } else { f64::INFINITY }
    }

    /// The method of an answer that rests on both.
    pub(crate) fn weaker(self, other: Self) -> Self {
        match (self, other) {
            (Self::Sample { samples: a, .. }, Self::Sample { samples: b, .. }) if b < a => other,
            (Self::Sample { .. }, _) | (_, Self::Exact) => self,
            _ => other,
        }
    }
}

/// An exact fraction, or an estimate with its error. It displays as it would in a table.
#[derive(Clone, Debug)]
pub struct Number {
    pub(crate) amount: Amount,
    /// Chances print as percentages.
    pub(crate) percent: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Amount {
    Exact(Fraction),
    Near(Estimate),
}

impl Number {
    /// The nearest `f64`, which is infinite if the number is too large for one.
    pub fn to_f64(&self) -> f64 {
        match &self.amount {
            Amount::Exact(exact) => fraction::to_f64(exact),
            Amount::Near(near) => near.value,
        }
    }

    /// The exact value in lowest terms, such as `9/16` or `7`.
    pub fn fraction(&self) -> Option<String> {
        self.exact().map(Fraction::to_string)
    }

    /// The error bound, or half the 95% interval of a sample. An exact number has none.
    ///
    /// It is infinite for a mean on which no bound could be proved.
    pub fn error(&self) -> Option<f64> {
        self.estimate().map(Estimate::error)
    }

    /// How this number was reached.
    pub fn method(&self) -> Method {
        self.estimate().map_or(Method::Exact, |near| near.method)
    }

    pub(crate) fn exact(&self) -> Option<&Fraction> {
        match &self.amount {
            Amount::Exact(exact) => Some(exact),
            Amount::Near(_) => None,
        }
    }

    pub(crate) fn estimate(&self) -> Option<&Estimate> {
        match &self.amount {
            Amount::Exact(_) => None,
            Amount::Near(near) => Some(near),
        }
    }

    /// The value, if it is exactly a whole number that fits.
    pub(crate) fn to_i64(&self) -> Option<i64> {
        self.exact().filter(|exact| exact.denom().is_one()).and_then(|exact| exact.numer().try_into().ok())
    }

    pub(crate) fn with_percent(self, percent: bool) -> Self {
        Self { percent, ..self }
    }

    /// Machine words in the numerator and the denominator together.
    pub(crate) fn words(&self) -> usize {
        self.exact().map_or(1, |exact| exact.numer().as_sign_words().1.len() + exact.denom().as_sign_words().1.len())
    }
}

impl From<Fraction> for Number {
    fn from(exact: Fraction) -> Self {
        Self { amount: Amount::Exact(exact), percent: false }
    }
}

impl From<Estimate> for Number {
    fn from(near: Estimate) -> Self {
        Self { amount: Amount::Near(near), percent: false }
    }
}

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        fraction::whole(whole).into()
    }
}
