//! A proved bound on how large a roll's outcomes are, and so on what its unseen ones can add to a mean.
//!
//! Beside its range, a roll X that has none keeps a bound on all its moments: ‖X‖ₖ ≤ scale · k^degree for every k ≥ 1,
//! where ‖X‖ₖ is the k-th root of the mean of |X|ᵏ. Sums add the scales (Minkowski), and independent products multiply
//! them and add the degrees. Outcomes with the chance ε then add at most ε^(1 - 1/k) ‖X‖ₖ to the mean (Hölder), which
//! is least near k = ln(1/ε).
//!
//! Invariant: every number anywhere in an outcome obeys the bound. Cost: constant for each operation.

use crate::model::{Op, Value};

/// What is known of the outcomes, apart from their size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Truth,
    /// `win`, `draw` or `loss`.
    Verdict,
    Whole,
    Number,
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Size {
    pub sort: Sort,
    pub low: f64,
    pub high: f64,
    /// Infinite where nothing is proved.
    scale: f64,
    degree: f64,
    /// The highest k for which the bound holds.
    highest: f64,
    /// Inside a block that has rolled totals with no range: the power of the largest of them that multiplies the bound.
    rolled: f64,
}

impl Sort {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Whole | Self::Number, Self::Whole | Self::Number) => Self::Number,
            _ => Self::Anything,
        }
    }

    /// Of a sum or a product.
    fn with(self, other: Self) -> Self {
        let counted = |sort| if sort == Self::Truth { Self::Whole } else { sort };
        counted(self).or(counted(other))
    }
}

/// With nothing times anything as nothing.
fn product(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

impl Size {
    pub const UNPROVED: Self = Self::between(Sort::Anything, f64::NEG_INFINITY, f64::INFINITY);
    pub const TRUTH: Self = Self::between(Sort::Truth, 0.0, 1.0);

    pub const fn between(sort: Sort, low: f64, high: f64) -> Self {
        Self { sort, low, high, scale: high.max(-low), degree: 0.0, highest: f64::INFINITY, rolled: 0.0 }
    }

    pub fn up_to(most: f64) -> Self {
        Self::between(Sort::Whole, 0.0, most)
    }

    /// A count whose k-th norm is at most `scale` · k.
    pub fn dying_away(scale: f64) -> Self {
        Self { scale, degree: 1.0, ..Self::up_to(f64::INFINITY) }
    }

    /// The tries up to and including the first that stops, if each stops with at least this chance. They are at most
    /// 1 + E / chance, where E is exponential and so has ‖E‖ₖ ≤ k.
    pub fn tries(chance: f64) -> Self {
        Self { low: 1.0, ..Self::dying_away(1.0 + 1.0 / chance) }
    }

    /// None unless it is a number or a truth.
    pub fn of_number(value: &Value) -> Option<Self> {
        let number = value.to_number()?;
        let whole = number.exact().is_some_and(|exact| exact.is_integer());
        let sort = if whole { Sort::Whole } else { Sort::Number };
        let (sort, range) = (if matches!(value, Value::Truth(_)) { Sort::Truth } else { sort }, number.near().sure);
        Some(Self::between(sort, range.low, range.high))
    }

    pub fn has_range(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub fn is_proved(self) -> bool {
        self.bounds_power(1.0)
    }

    /// Whether rare outcomes add little to the mean of this power.
    pub fn bounds_power(self, power: f64) -> bool {
        self.scale.is_finite() && self.highest > power
    }

    /// A roll of which only this norm is known.
    pub fn with_norm(k: f64, norm: f64) -> Self {
        Self { scale: norm, highest: k, ..Self::UNPROVED }
    }

    pub fn norm(self, k: f64) -> f64 {
        if k <= self.highest { self.scale * libm::pow(k, self.degree) } else { f64::INFINITY }
    }

    pub fn of_sort(self, sort: Sort) -> Self {
        Self { sort, ..self }
    }

    /// With this range, which is all that is needed where it is finite.
    pub fn within(self, low: f64, high: f64) -> Self {
        let low = if low.is_nan() { f64::NEG_INFINITY } else { low };
        let high = if high.is_nan() { f64::INFINITY } else { high };
        let ranged = Self::between(self.sort, low, high);
        if ranged.has_range() { ranged } else { Self { low, high, ..self } }
    }

    fn joined(self, other: Self, sort: Sort, scale: f64) -> Self {
        let (degree, highest) = (self.degree.max(other.degree), self.highest.min(other.highest));
        Self { sort, scale, degree, highest, rolled: self.rolled.max(other.rolled), ..self }
    }

    /// One or the other, by a choice that does not look at them.
    pub fn or(self, other: Self) -> Self {
        let either = self.joined(other, self.sort.or(other.sort), self.scale.max(other.scale));
        either.within(self.low.min(other.low), self.high.max(other.high))
    }

    /// Either of two that are both thrown.
    pub fn beside(self, other: Self) -> Self {
        let both = self.joined(other, self.sort.or(other.sort), self.scale + other.scale);
        both.within(self.low.min(other.low), self.high.max(other.high))
    }

    /// A field that one of two records lacks counts as 0.
    fn as_addend(self) -> Self {
        if self.sort == Sort::Anything { self.within(self.low.min(0.0), self.high.max(0.0)) } else { self }
    }

    pub fn plus(self, other: Self) -> Self {
        let (a, b) = (self.as_addend(), other.as_addend());
        a.joined(b, a.sort.with(b.sort), a.scale + b.scale).within(a.low + b.low, a.high + b.high)
    }

    pub fn negated(self) -> Self {
        Self { sort: self.sort.with(Sort::Whole), low: -self.high, high: -self.low, ..self }
    }

    pub fn abs(self) -> Self {
        self.within(self.low.max(-self.high).max(0.0), self.high.max(-self.low))
    }

    /// Also the total of `self` rolls of `other`.
    pub fn times(self, other: Self) -> Self {
        let ends = [self.low, self.high].map(|a| [other.low, other.high].map(|b| product(a, b)));
        let ends = ends.as_flattened().iter().copied();
        let (sort, scale) = (self.sort.with(other.sort), product(self.scale, other.scale));
        let (degree, rolled) = (self.degree + other.degree, self.rolled + other.rolled);
        let (low, high) = (ends.clone().fold(f64::INFINITY, f64::min), ends.fold(f64::NEG_INFINITY, f64::max));
        Self { sort, scale, degree, highest: self.highest.min(other.highest), rolled, ..self }.within(low, high)
    }

    /// To a whole power from 0 up: ‖Xⁿ‖ₖ = ‖X‖ₙₖⁿ.
    fn raised(self, power: f64) -> Self {
        let scale = libm::pow(self.scale * libm::pow(power.max(1.0), self.degree), power);
        let most = libm::pow(self.abs().high, power);
        let highest = self.highest / power.max(1.0);
        let raised = Self { scale, degree: self.degree * power, highest, rolled: self.rolled * power, ..self };
        raised.of_sort(self.sort.with(Sort::Whole)).within(if self.low >= 0.0 { 0.0 } else { -most }, most)
    }

    fn power(self, exponent: Self) -> Self {
        let (base, most) = (self.abs(), exponent.high);
        let one = Self::between(Sort::Number, -1.0, 1.0);
        match (exponent.low >= 0.0, most.is_finite()) {
            (true, _) if base.high <= 1.0 => one,
            (true, true) if exponent.low == most => self.raised(most),
            (true, true) => self.raised(most).beside(one),
            (false, _) if base.low >= 1.0 && most.is_finite() => self.raised(most.max(0.0)).beside(one),
            _ => Self::UNPROVED,
        }
    }

    /// A whole number that can be divided by is at least 1 from zero.
    fn reciprocal(self) -> Self {
        match self.sort {
            _ if self.low > 0.0 || self.high < 0.0 => Self::between(Sort::Number, 1.0 / self.high, 1.0 / self.low),
            Sort::Whole | Sort::Truth => Self::between(Sort::Number, -1.0, 1.0),
            _ => Self::UNPROVED,
        }
    }

    fn rounded(self) -> Self {
        // The ends themselves may have been rounded the wrong way.
        let (low, high) = (self.low - 1e-9 * self.low.abs(), self.high + 1e-9 * self.high.abs());
        Self { sort: Sort::Whole, scale: self.scale + 1.0, ..self }.within(low.floor(), high.ceil())
    }

    fn extreme(self, other: Self, pick: fn(f64, f64) -> f64) -> Self {
        self.beside(other).within(pick(self.low, other.low), pick(self.high, other.high))
    }

    /// Of an operation on independent rolls.
    pub fn of_operation(op: Op, args: &[Self]) -> Self {
        match (op, op.symbol(), args) {
            (Op::Compare(_), ..) | (Op::Native(_), "in" | "not " | "truth" | "~" | "~ within", _) => Self::TRUTH,
            (Op::Field(_), _, [record]) => record.of_sort(Sort::Anything),
            (Op::Add, _, [a, b]) => a.plus(*b),
            (Op::Subtract, _, [a, b]) => a.plus(b.negated()),
            (Op::Multiply, _, [a, b]) => a.times(*b),
            (Op::Divide, _, [a, b]) => a.times(b.reciprocal()),
            (Op::FloorDivide, _, [a, b]) => a.times(b.reciprocal()).rounded(),
            (Op::Modulo, _, [a, b]) => b.within(b.low.min(0.0), b.high.max(0.0)).of_sort(a.sort.with(b.sort)),
            (Op::Power, _, [a, b]) => a.power(*b),
            (Op::Max, _, [a, b]) => a.extreme(*b, f64::max),
            (Op::Min, _, [a, b]) => a.extreme(*b, f64::min),
            (Op::Native(_), "clamp", [a, low, high]) => a.extreme(*low, f64::max).extreme(*high, f64::min),
            (Op::Native(_), "abs", [a]) => a.abs(),
            (Op::Native(_), "floor" | "ceil", [a]) => a.rounded(),
            // Whatever the places, rounding gives at most twice the size.
            (Op::Native(_), "round", [a, _]) => a.times(Self::between(Sort::Number, 0.0, 2.0)),
            (Op::Native(_), "sqrt", [a]) => {
                Self { sort: Sort::Number, scale: a.scale + 1.0, ..*a }.within(0.0, a.high.max(0.0).sqrt())
            }
            (Op::Native(_), "ln", [a]) if a.low > 0.0 || a.sort == Sort::Whole => {
                let least = libm::log(if a.low > 0.0 { a.low } else { 1.0 });
                let scale = a.scale + least.abs();
                Self { sort: Sort::Number, scale, ..*a }.within(least, libm::log(a.high.max(1.0)))
            }
            (Op::Native(_), "exp", [a]) => Self::between(Sort::Number, 0.0, libm::exp(a.high)),
            _ => Self::UNPROVED,
        }
    }

    /// As the rest of a block sees it, once it is rolled.
    pub fn once_rolled(self) -> Self {
        if self.has_range() || !self.is_proved() { self } else { Self { scale: 1.0, degree: 0.0, rolled: 1.0, ..self } }
    }

    /// Of a block, where `self` is that of what follows its first roll, and `first` is that roll's.
    pub fn after_rolling(self, first: Self) -> Self {
        if self.rolled == 0.0 || first.has_range() || !first.is_proved() {
            return self;
        }
        let factor = Self { scale: first.scale + 1.0, ..first }.raised(self.rolled);
        self.times(factor).of_sort(self.sort).within(self.low, self.high)
    }

    /// For a roll that stands in no block.
    pub fn alone(self) -> Self {
        Self { rolled: 0.0, ..self }
    }

    /// A distance r such that outcomes with at most this chance add at most chance · r^power to the mean of
    /// |X - centre|^power. Where that is not proved, it covers only the sides that have an end.
    pub fn reach(self, centre: f64, chance: f64, power: f64) -> f64 {
        let reach = if self.has_range() || !self.bounds_power(power) {
            [centre - self.low, self.high - centre].into_iter().filter(|gap| gap.is_finite()).fold(0.0, f64::max)
        } else {
            let k = (-libm::log(chance)).clamp(power, self.highest);
            (self.norm(k) + centre.abs()) * libm::pow(chance.min(1.0), -1.0 / k)
        };
        reach * 1.001 + 1e-9 * centre.abs()
    }
}
