//! What an answer rests on.

use crate::number::Method;

/// The weakest method, and the largest error, of the queries behind a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Accuracy {
    pub method: Method,
    pub error: f64,
    /// If it rests on play by `"search"`: the play-outs from each decision, or 0 where that saw the whole game.
    pub search: Option<u32>,
}

impl Accuracy {
    pub fn new(method: Method, error: f64) -> Self {
        Self { method, error, search: None }
    }

    pub fn of_search(playouts: u32) -> Self {
        Self { search: Some(playouts), ..Self::default() }
    }

    #[inline]
    pub fn include(&mut self, other: Self) {
        if other.method != Method::Exact {
            (self.method, self.error) = (self.method.weaker(other.method), self.error.max(other.error));
        }
        self.search = self.search.filter(|playouts| *playouts > 0).or(other.search).or(self.search);
    }
}
