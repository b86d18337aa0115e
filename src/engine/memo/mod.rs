//! Everything that is remembered from one question to the next, and when it is dropped.

mod last_test;
mod table;

use super::fast_forms::FastForms;
use crate::diagnostic::Fault;
use crate::model::{Accuracy, Context, Engines, Key, Stale, Value};
use crate::prob::{Dist, Exact, Wide};
use last_test::LastTest;
use std::any::Any;
use std::sync::Arc;
use table::Memo;

/// The enumerated rolls of one kind of weight.
#[derive(Default)]
pub(crate) struct RollMemos<W> {
    pub lasting: Memo<Arc<Dist<Value, W>>>,
    /// Those whose outcomes hold hands, which are good only until a view changes.
    pub passing: Memo<Arc<Dist<Value, W>>>,
}

#[derive(Default)]
pub(crate) struct Memos {
    /// The results of costly calls.
    pub calls: Memo<Value>,
    pub exact: RollMemos<Exact>,
    pub float: RollMemos<Wide>,
    /// Rolls that much work failed to enumerate, so that `auto` does not try them again.
    pub too_hard: Memo<Fault>,
    last_test: Option<LastTest>,
}

/// What the engines keep in a [`Context`].
struct Workshop {
    memos: Memos,
    fast_forms: &'static dyn FastForms,
}

/// For a new [`Context`].
pub(crate) fn engines(fast_forms: &'static dyn FastForms) -> Box<dyn Engines> {
    Box::new(Workshop { memos: Memos::default(), fast_forms })
}

impl Context {
    #[inline]
    fn workshop(&mut self) -> &mut Workshop {
        (&mut *self.engines as &mut dyn Any).downcast_mut().expect("there is only one kind")
    }

    #[inline]
    pub fn memos(&mut self) -> &mut Memos {
        &mut self.workshop().memos
    }

    pub fn fast_forms(&mut self) -> &'static dyn FastForms {
        self.workshop().fast_forms
    }

    /// The result of a costly call, if it is remembered. What it rests on is noted again.
    pub fn recalled(&mut self, call: &Key) -> Option<Value> {
        let (value, accuracy) = self.memos().calls.get(call)?.clone();
        self.accuracy.include(accuracy);
        Some(value)
    }
}

impl Engines for Workshop {
    fn blank(&self) -> Box<dyn Engines> {
        engines(self.fast_forms)
    }

    fn share(&mut self) {
        let Memos { calls, exact, float, too_hard, .. } = &mut self.memos;
        calls.share();
        too_hard.share();
        exact.lasting.share();
        float.lasting.share();
    }

    fn fork(&self) -> Box<dyn Engines> {
        let Memos { calls, exact, float, too_hard, .. } = &self.memos;
        let memos = Memos {
            calls: calls.fork(),
            exact: RollMemos { lasting: exact.lasting.fork(), passing: Memo::default() },
            float: RollMemos { lasting: float.lasting.fork(), passing: Memo::default() },
            too_hard: too_hard.fork(),
            last_test: None,
        };
        Box::new(Self { memos, ..*self })
    }

    fn forget(&mut self, stale: Stale) {
        let Memos { calls, exact, float, too_hard, last_test } = &mut self.memos;
        if stale == Stale::Hands {
            exact.passing.clear();
            return float.passing.clear();
        } else if stale == Stale::Everything {
            too_hard.clear();
        }
        calls.clear();
        exact.lasting.clear();
        float.lasting.clear();
        *last_test = None;
    }

    fn passed(&self, test: &Value, faces: &Value) -> Option<(Value, Accuracy)> {
        self.memos.last_test.as_ref()?.passed(test, faces)
    }

    fn note_passed(&mut self, test: &Value, faces: &Value, passed: (Value, Accuracy)) {
        self.memos.last_test = LastTest::of(test, faces, passed).or(self.memos.last_test.take());
    }
}
