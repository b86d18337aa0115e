//! What one thread of work carries with it: the budget, the definitions, and what it has already worked out.

use std::sync::Arc;

use super::last_test::LastTest;
use super::{Accuracy, Closure, Detail, Fingerprint, Key, Reading, Value, View};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::prob::{Budget, Dist, Exact, Lookup, OrderedMap, Wide};
use crate::settings::Settings;
use crate::stack;

/// Address space, of which only the pages in use are ever touched.
pub(crate) const STACK: usize = if cfg!(target_arch = "wasm32") { 128 << 20 } else { 256 << 20 };

/// Runs `work` on a stack deep enough for any script. A session does so by itself, but a nested call costs nothing,
/// so this speeds up a loop of short scripts. It also gives room to print or drop a deeply nested answer.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    // Without the room, the first check of the stack gives an error.
    stack::grown(STACK / 4 * 3, STACK, work).unwrap_or_else(|work| work())
}

/// How much work an answer is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Thoroughness {
    Usual,
    /// A better method or more throws, because the usual answer left something undecided.
    Utmost,
}

/// What a top-level name stands for.
#[derive(Clone, Debug)]
pub(crate) enum Global {
    /// Worked out afresh from the latest definitions.
    Rule(Arc<Closure>),
    Function(Arc<Closure>),
}

/// Results by key. Threads share what was there when they started, and keep what they add to themselves.
pub(crate) struct Cache<T> {
    shared: Arc<Lookup<Key, (T, Accuracy)>>,
    own: Lookup<Key, (T, Accuracy)>,
    bytes: usize,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { shared: Arc::default(), own: Lookup::default(), bytes: 0 }
    }
}

impl<T: Clone> Cache<T> {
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

impl Cache<Value> {
    /// The numbers that this thread has added, unless they are many.
    pub fn own_numbers(&self) -> Vec<(Key, Value, Accuracy)> {
        const MOST: usize = 100;
        let numbers = self.own.iter().filter(|(_, (value, _))| value.is_numeric() && self.own.len() <= MOST);
        numbers.map(|(key, (value, accuracy))| (key.clone(), value.clone(), *accuracy)).collect()
    }
}

/// The enumerated rolls of one kind of weight.
pub(crate) struct RollCaches<W> {
    pub lasting: Cache<Arc<Dist<Value, W>>>,
    /// Those whose outcomes hold hands, which are good only until a view changes.
    pub passing: Cache<Arc<Dist<Value, W>>>,
}

impl<W> Default for RollCaches<W> {
    fn default() -> Self {
        Self { lasting: Cache::default(), passing: Cache::default() }
    }
}

pub(crate) struct Context {
    pub budget: Budget,
    pub settings: Settings,
    pub thoroughness: Thoroughness,
    pub detail: Detail,
    /// Whether anything that is remembered may depend on `detail`.
    pub met_choice: bool,
    /// Of everything worked out since it was last reset.
    pub accuracy: Accuracy,
    /// By the slot that the compiler gave each name.
    pub globals: Arc<Vec<Option<Global>>>,
    /// The results of costly calls.
    pub calls: Cache<Value>,
    pub last_test: Option<LastTest>,
    /// The calls in progress, beyond a depth at which it is worth looking for a repeat.
    pub deep_calls: Lookup<Key, ()>,
    pub call_depth: usize,
    pub exact: RollCaches<Exact>,
    pub float: RollCaches<Wide>,
    /// Rolls that much work failed to enumerate, so that `auto` does not try them again.
    pub too_hard: Cache<Fault>,
    /// By the site of a `roll`.
    pub views: OrderedMap<Fingerprint, View>,
    /// Goes up whenever a view changes.
    pub views_version: u64,
    /// Whether every `roll` is to list its dice, because a reading was lost on its way to the enumerator.
    pub whole_hands: bool,
    /// The open throw that was last asked something new, and the reading. None stands for every die.
    pub wanted: Option<(Fingerprint, Option<Reading>)>,
    /// Where the `roll`s stand whose throws could not be kept open.
    pub closed_rolls: Vec<Span>,
    /// Whether an enumerator is at work further up the stack.
    pub enumerating: bool,
    /// Whether any engine is, so that a query here is one inside a roll.
    pub inside_roll: bool,
    /// Whether this is already one of several threads.
    pub forked: bool,
}

impl Context {
    pub fn new(settings: Settings, budget: Budget, globals: Arc<Vec<Option<Global>>>) -> Self {
        Self {
            budget,
            settings,
            thoroughness: Thoroughness::Usual,
            detail: Detail::Chances,
            met_choice: false,
            accuracy: Accuracy::default(),
            globals,
            calls: Cache::default(),
            last_test: None,
            deep_calls: Lookup::default(),
            call_depth: 0,
            exact: RollCaches::default(),
            float: RollCaches::default(),
            too_hard: Cache::default(),
            views: OrderedMap::default(),
            views_version: 0,
            whole_hands: false,
            wanted: None,
            closed_rolls: Vec::new(),
            enumerating: false,
            inside_roll: false,
            forked: false,
        }
    }

    /// With the same definitions and budget, and nothing worked out.
    pub fn blank(&self) -> Self {
        let blank = Self::new(self.settings.clone(), self.budget.fork(), self.globals.clone());
        Self {
            thoroughness: self.thoroughness,
            detail: self.detail,
            inside_roll: self.inside_roll,
            call_depth: self.call_depth,
            forked: true,
            ..blank
        }
    }

    /// Makes what is worked out so far visible to every later [`Self::fork`].
    pub fn share(&mut self) {
        self.calls.share();
        self.too_hard.share();
        self.exact.lasting.share();
        self.float.lasting.share();
    }

    /// For another thread. Each fork starts alike, so no result depends on which thread had which job.
    pub fn fork(&self) -> Self {
        let mut fork = self.blank();
        fork.calls = self.calls.fork();
        fork.too_hard = self.too_hard.fork();
        fork.exact.lasting = self.exact.lasting.fork();
        fork.float.lasting = self.float.lasting.fork();
        fork
    }

    /// Drops everything worked out, because a definition or a setting has changed.
    pub fn forget(&mut self) {
        self.too_hard.clear();
        self.forget_results();
    }

    pub fn set_thoroughness(&mut self, thoroughness: Thoroughness) {
        if std::mem::replace(&mut self.thoroughness, thoroughness) != thoroughness {
            self.forget_results();
        }
    }

    pub fn set_detail(&mut self, detail: Detail) {
        if std::mem::replace(&mut self.detail, detail) != detail && std::mem::take(&mut self.met_choice) {
            self.forget_results();
        }
    }

    fn forget_results(&mut self) {
        self.calls.clear();
        self.last_test = None;
        self.exact.lasting.clear();
        self.float.lasting.clear();
    }

    pub fn views_changed(&mut self) {
        self.views_version += 1;
        self.exact.passing.clear();
        self.float.passing.clear();
    }

    /// Runs `work`, and tells what its result alone rests on.
    #[inline]
    pub fn tracing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Accuracy) {
        let outer = std::mem::take(&mut self.accuracy);
        let result = work(self);
        let inner = self.accuracy;
        self.accuracy.include(outer);
        (result, inner)
    }

    /// The stated limits on depth come first. This catches their combinations.
    #[inline]
    pub fn check_stack(&self) -> Result<()> {
        if stacker::remaining_stack().is_some_and(|left| left < STACK / 8) {
            if stack::was_refused() {
                return Err(stack::no_room());
            }
            return Err(Fault::because(Cause::Limit, "rules here nest past the limit on recursion depth")
                .help("make the call the last thing that the rule does, and carry a running total in an argument"));
        }
        Ok(())
    }
}
