//! The one kind of table in which results are remembered.

use std::sync::Arc;

use crate::model::{Accuracy, Key, Value};
use crate::prob::Lookup;

/// Results by key. Threads share what was there when they started, and keep what they add to themselves.
pub(crate) struct Memo<T> {
    shared: Arc<Lookup<Key, (T, Accuracy)>>,
    own: Lookup<Key, (T, Accuracy)>,
    bytes: usize,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { shared: Arc::default(), own: Lookup::default(), bytes: 0 }
    }
}

impl<T: Clone> Memo<T> {
    const MOST_BYTES: usize = 100 << 20;

    #[inline]
    pub fn get(&self, key: &Key) -> Option<&(T, Accuracy)> {
        self.own.get(key).or_else(|| self.shared.get(key))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    pub fn insert(&mut self, key: Key, result: T, accuracy: Accuracy, bytes: usize) {
        if self.bytes + bytes > Self::MOST_BYTES {
            self.clear();
        }
        self.bytes += bytes;
        self.own.insert(key, (result, accuracy));
    }

    pub fn clear(&mut self) {
        if self.bytes > 0 {
            *self = Self::default();
        }
    }

    pub(super) fn share(&mut self) {
        if !self.own.is_empty() {
            Arc::make_mut(&mut self.shared).extend(std::mem::take(&mut self.own));
        }
    }

    pub(super) fn fork(&self) -> Self {
        Self { shared: self.shared.clone(), own: Lookup::default(), bytes: self.bytes.min(Self::MOST_BYTES / 2) }
    }
}

impl Memo<Value> {
    /// The numbers that this thread has added, unless they are many.
    pub fn own_numbers(&self) -> Vec<(Key, Value, Accuracy)> {
        const MOST: usize = 100;
        let numbers = self.own.iter().filter(|(_, (value, _))| value.is_numeric() && self.own.len() <= MOST);
        numbers.map(|(key, (value, accuracy))| (key.clone(), value.clone(), *accuracy)).collect()
    }
}
