//! Everything that is remembered from one question to the next, and when it is dropped.

use std::sync::Arc;

use super::pools::last_test::LastTest;
use super::{Accuracy, Key, Value};
use crate::diagnostic::Fault;
use crate::prob::{Dist, Exact, Lookup, Wide};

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

    fn share(&mut self) {
        if !self.own.is_empty() {
            Arc::make_mut(&mut self.shared).extend(std::mem::take(&mut self.own));
        }
    }

    fn fork(&self) -> Self {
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

/// The enumerated rolls of one kind of weight.
pub(crate) struct RollMemos<W> {
    pub lasting: Memo<Arc<Dist<Value, W>>>,
    /// Those whose outcomes hold hands, which are good only until a view changes.
    pub passing: Memo<Arc<Dist<Value, W>>>,
}

impl<W> Default for RollMemos<W> {
    fn default() -> Self {
        Self { lasting: Memo::default(), passing: Memo::default() }
    }
}

#[derive(Default)]
pub(crate) struct Memos {
    /// The results of costly calls.
    pub calls: Memo<Value>,
    pub last_test: Option<LastTest>,
    pub exact: RollMemos<Exact>,
    pub float: RollMemos<Wide>,
    /// Rolls that much work failed to enumerate, so that `auto` does not try them again.
    pub too_hard: Memo<Fault>,
}

impl Memos {
    pub(super) fn share(&mut self) {
        self.calls.share();
        self.too_hard.share();
        self.exact.lasting.share();
        self.float.lasting.share();
    }

    pub(super) fn fork(&self) -> Self {
        Self {
            calls: self.calls.fork(),
            last_test: None,
            exact: RollMemos { lasting: self.exact.lasting.fork(), passing: Memo::default() },
            float: RollMemos { lasting: self.float.lasting.fork(), passing: Memo::default() },
            too_hard: self.too_hard.fork(),
        }
    }

    pub(super) fn forget(&mut self) {
        self.too_hard.clear();
        self.forget_results();
    }

    /// What was too hard stays so.
    pub(super) fn forget_results(&mut self) {
        self.calls.clear();
        self.last_test = None;
        self.exact.lasting.clear();
        self.float.lasting.clear();
    }

    pub(super) fn forget_hands(&mut self) {
        self.exact.passing.clear();
        self.float.passing.clear();
    }
}
