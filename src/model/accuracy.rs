//! What an answer rests on.

use crate::number::Method;

/// The weakest method, and the largest error, of the queries behind a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Accuracy {
    pub method: Method,
    pub error: f64,
}

impl Accuracy {
    pub fn new(method: Method, error: f64) -> Self {
        Self { method, error }
    }

    pub fn of_search(_: u32) -> Self {
        Self::default()
    }

    #[inline]
    pub fn include(&mut self, other: Self) {
        if other.method != Method::Exact {
            *self = Self { method: self.method.weaker(other.method), error: self.error.max(other.error) };
        }
    }
}
