//! Lays outcomes on a line of whole numbers, so that sums of rolls become products of polynomials.
//!
//! A value's place on its axis is (value - lowest) / stride, and the axes of a record are the digits of one mixed-radix
//! number. Invariant: each axis has room for the whole sum, so no digit ever carries. Cost: one pass over the outcomes,
//! and a line as long as the product of the axes.

use dashu_int::ops::Gcd;
use smallvec::SmallVec;

use crate::engine::chances::{Measure, Outcomes};
use crate::model::{Name, Record, Value};
use crate::prob::{Dist, Poly};

/// One whole number in each outcome: the outcome itself, or a field of it.
struct Axis {
    name: Option<Name>,
    /// The lowest value in each term.
    lows: Vec<i64>,
    /// What all the differences are multiples of.
    stride: i64,
    /// The lowest sum, and how many places the sums take.
    origin: i64,
    places: i64,
}

/// A numbering of outcomes under which adding them is adding their numbers.
pub(in crate::engine::enumerate) struct Encoding(Vec<Axis>);

pub(in crate::engine::enumerate) fn coordinate(outcome: &Value, name: Option<Name>) -> Option<i64> {
    match (outcome, name) {
        (Value::Int(_) | Value::Truth(_), None) => outcome.to_i64(),
        (Value::Record(record), Some(name)) => record.get(name).map_or(Some(0), |part| coordinate(part, None)),
        _ => None,
    }
}

impl Encoding {
    /// For sums of up to `count` outcomes from each list. None if they would lie too thinly along it.
    pub fn through(terms: &[(&[Value], u64)]) -> Option<Self> {
        let mut names = Vec::new();
        for (outcomes, count) in terms {
            if let Value::Record(first) = outcomes.first()? {
                let alike = |outcome: &Value| matches!(outcome, Value::Record(record) if record.fields.len() == first.fields.len());
                // A truth that nothing is added to stays a truth.
                let passes_through = *count == 1
                    && outcomes.iter().any(|outcome| outcome.parts().any(|part| !matches!(part, Value::Int(_))));
                if passes_through || !outcomes.iter().all(alike) || Record::padding(outcomes.iter()).is_some() {
                    return None;
                }
                let new: Vec<_> = first.names().map(Some).filter(|name| !names.contains(name)).collect();
                names.extend(new);
            }
        }
        if names.is_empty() {
            names.push(None);
        }
        let axes = names.into_iter().map(|name| Self::axis(terms, name)).collect::<Option<Vec<_>>>()?;
        let places = axes.iter().try_fold(1i64, |places, axis| places.checked_mul(axis.places))?;
        // At most this many sums are distinct, however they lie.
        let multisets = |(outcomes, count): &(&[Value], u64)| {
            let kinds = outcomes.len() as u64 - 1;
            (1..=kinds.min(*count).min(60)).fold(1.0, |ways, i| ways * ((kinds.max(*count) + i) as f64 / i as f64))
        };
        let distinct: f64 = terms.iter().map(multisets).product();
        (places <= 64 || places as f64 <= 12.0 * distinct).then_some(Self(axes))
    }

    fn axis(terms: &[(&[Value], u64)], name: Option<Name>) -> Option<Axis> {
        let (mut lows, mut stride, mut origin, mut span) = (Vec::new(), 0u64, 0i64, 0i64);
        for (outcomes, count) in terms {
            let first = coordinate(&outcomes[0], name)?;
            let (mut low, mut high) = (first, first);
            for outcome in *outcomes {
                let value = coordinate(outcome, name)?;
                (low, high) = (low.min(value), high.max(value));
                if stride != 1 {
                    stride = Some(value.abs_diff(first)).filter(|&gap| gap > 0).map_or(stride, |gap| gap.gcd(stride));
                }
            }
            lows.push(low);
            origin = origin.checked_add(low.checked_mul(*count as i64)?)?;
            span = span.checked_add(high.checked_sub(low)?.checked_mul(*count as i64)?)?;
        }
        origin.checked_add(span)?;
        let stride = stride.max(1) as i64;
        Some(Axis { name, lows, stride, origin, places: (span / stride).checked_add(1)? })
    }

    /// Of an outcome of the `term`th list.
    pub fn place(&self, term: usize, outcome: &Value) -> i64 {
        self.0.iter().fold(0, |place, axis| {
            place * axis.places + (coordinate(outcome, axis.name).unwrap_or(0) - axis.lows[term]) / axis.stride
        })
    }

    /// For plain numbers: the last place whose sum is at most 0, and whether that sum is 0.
    pub fn zero(&self) -> Option<(i64, bool)> {
        let [axis] = &self.0[..] else { return None };
        axis.origin.checked_neg().map(|gap| (gap.div_euclid(axis.stride), gap % axis.stride == 0))
    }

    pub fn has_fields(&self) -> bool {
        self.0.len() > 1
    }

    fn sum_at(&self, mut place: i64) -> Value {
        let mut value = |axis: &Axis| {
            let here = place % axis.places;
            place /= axis.places;
            Value::Int(axis.origin + here * axis.stride)
        };
        if let [axis @ Axis { name: None, .. }] = &self.0[..] {
            return value(axis);
        }
        let mut fields: SmallVec<_> = self.0.iter().rev().filter_map(|axis| Some((axis.name?, value(axis)))).collect();
        fields.reverse();
        Record::value(fields)
    }

    pub fn sums<W: Measure>(&self, poly: Poly<W>) -> Outcomes<W> {
        let (total, uncertainty) = (poly.total.clone(), poly.uncertainty);
        let pairs = poly.into_pairs().map(|(place, weight)| (self.sum_at(place), weight));
        if self.has_fields() {
            return Dist::collect(pairs, total, uncertainty);
        }
        let (outcomes, weights) = pairs.unzip();
        Dist { outcomes, weights, total, uncertainty }
    }
}
