//! What one thread of work carries with it: the budget, the definitions, and what it has already worked out.

use std::any::Any;
use std::sync::Arc;

use super::{Accuracy, Closure, Detail, Fingerprint, Key, Reading, Value, View};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::prob::{Budget, Lookup, OrderedMap};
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

/// What the engines keep from one question to the next. A context only carries it, and says when it is out of date.
pub(crate) trait Engines: Any + Send + Sync {
    /// With nothing worked out.
    fn blank(&self) -> Box<dyn Engines>;

    /// Makes what is worked out so far visible to every later [`Self::fork`].
    fn share(&mut self);

    fn fork(&self) -> Box<dyn Engines>;

    fn forget(&mut self, stale: Stale);

    /// Those of these faces that pass a test which reads rolled pools, if that has been noted.
    fn passed(&self, test: &Value, faces: &Value) -> Option<(Value, Accuracy)>;

    fn note_passed(&mut self, test: &Value, faces: &Value, passed: (Value, Accuracy));
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stale {
    /// The results that hold rolled pools.
    Hands,
    /// The other results. What was too hard stays so.
    Results,
    Everything,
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
    pub engines: Box<dyn Engines>,
    /// The calls in progress, beyond a depth at which it is worth looking for a repeat.
    pub deep_calls: Lookup<Key, ()>,
    pub call_depth: usize,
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
    pub fn new(
        settings: Settings,
        budget: Budget,
        globals: Arc<Vec<Option<Global>>>,
        engines: Box<dyn Engines>,
    ) -> Self {
        Self {
            budget,
            settings,
            thoroughness: Thoroughness::Usual,
            detail: Detail::Chances,
            met_choice: false,
            accuracy: Accuracy::default(),
            globals,
            engines,
            deep_calls: Lookup::default(),
            call_depth: 0,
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
        self.beside(self.engines.blank())
    }

    /// For another thread. Each fork starts alike, so no result depends on which thread had which job.
    pub fn fork(&self) -> Self {
        self.beside(self.engines.fork())
    }

    fn beside(&self, engines: Box<dyn Engines>) -> Self {
        Self {
            thoroughness: self.thoroughness,
            detail: self.detail,
            inside_roll: self.inside_roll,
            call_depth: self.call_depth,
            forked: true,
            ..Self::new(self.settings.clone(), self.budget.fork(), self.globals.clone(), engines)
        }
    }

    /// Drops everything worked out, because a definition or a setting has changed.
    pub fn forget(&mut self) {
        self.engines.forget(Stale::Everything);
    }

    pub fn set_thoroughness(&mut self, thoroughness: Thoroughness) {
        if std::mem::replace(&mut self.thoroughness, thoroughness) != thoroughness {
            self.engines.forget(Stale::Results);
        }
    }

    pub fn set_detail(&mut self, detail: Detail) {
        if std::mem::replace(&mut self.detail, detail) != detail && std::mem::take(&mut self.met_choice) {
            self.engines.forget(Stale::Results);
        }
    }

    pub fn views_changed(&mut self) {
        self.views_version += 1;
        self.engines.forget(Stale::Hands);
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
