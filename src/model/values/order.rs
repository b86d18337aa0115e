//! Equality, order and hash of values, as outcomes and keys.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use crate::model::{Value, Verdict};
use crate::number::fraction;

impl Value {
    /// The order in which outcomes print: as [`Ord`], but with texts where the author wrote them.
    pub fn cmp_as_written(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) if Verdict::of(self).or(Verdict::of(other)).is_none() => {
                (a.rank, &a.text).cmp(&(b.rank, &b.text))
            }
            (Self::Record(_), Self::Record(_)) => self.parts().cmp(other.parts()),
            _ => self.cmp(other),
        }
    }

    fn kind_order(&self) -> u8 {
        match self {
            Self::Truth(_) => 0,
            Self::Int(_) => 1,
            Self::Number(_) => 2,
            Self::Text(_) => 3,
            Self::Target(_) => 4,
            Self::List(_) => 5,
            Self::Record(_) => 6,
            Self::Hand(_) => 7,
            _ => 8,
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Truth(a), Self::Truth(b)) => a == b,
            (Self::Hand(a), Self::Hand(b)) if a.shown() != b.shown() => false,
            _ => {
                let equal = self.id() == other.id();
                assert!(
                    !(cfg!(checks_keys) && equal) || crate::model::values::key::same_structure(self, other),
                    "{self} shares a fingerprint with {other}"
                );
                equal
            }
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(match self {
            Self::Int(n) => *n as u64,
            Self::Truth(truth) => u64::from(*truth),
            other => other.id().bits(),
        });
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            _ if self == other => Ordering::Equal,
            _ => by_content(self, other)
                .then_with(|| (self.kind_order(), self.id()).cmp(&(other.kind_order(), other.id()))),
        }
    }
}

fn by_content(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Text(x), Value::Text(y)) => {
            let place = |value| Verdict::of(value).map_or(3, |verdict| verdict as u8);
            (place(a), &x.text).cmp(&(place(b), &y.text))
        }
        (Value::Target(x), Value::Target(y)) => x.threshold.cmp(&y.threshold),
        (Value::Hand(x), Value::Hand(y)) => x.shown().cmp(y.shown()),
        (Value::List(x), Value::List(y)) => x.items.cmp(&y.items),
        (Value::Record(x), Value::Record(y)) => x.cmp_by_name(y),
        _ => match (a.to_number(), b.to_number()) {
            (Some(x), Some(y)) => fraction::compare(&x.best(), &y.best()),
            _ => Ordering::Equal,
        },
    }
}
