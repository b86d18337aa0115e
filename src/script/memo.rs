//! Answers that outlive their session, so that after an edit only what it affects is worked out again.
//!
//! A statement's key is a hash of its text, the settings, and the texts of the definitions that it can reach, in their
//! order. Reach is judged by words, which may find too much and never too little. Finding a key costs one look-up for
//! each word of those texts.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::Xxh3;

use super::mentions::word_at;
use super::{Session, Thoroughness};
use crate::answer::{Event, Status};
use crate::diagnostic::{Cause, Diagnostic, Place, Span};
use crate::eval::ScopeId;
use crate::prob::{Lookup, OrderedSet};
use crate::sorting::Sorting;
use crate::syntax::ast::Format;
use crate::syntax::{TokenKind, tokens};

/// An answer that no session has wanted is dropped after this many calls of [`Memo::age`].
const LIFETIME: u64 = 40;

/// What statements have come to, for [`Session::with_memo`]. Clones share one store.
///
/// It does not watch files: call [`Self::forget`] when one changes that a script uses or reads.
#[derive(Clone, Default)]
pub struct Memo {
    store: Arc<Mutex<Store>>,
    /// Tells apart different things that are asked of one statement.
    topic: &'static str,
}

#[derive(Default)]
struct Store {
    now: u64,
    /// Each with the time of its last use.
    entries: Lookup<u128, (Arc<Entry>, u64)>,
    words: Lookup<String, (Arc<[String]>, u64)>,
}

struct Entry {
    /// The statement and its definitions, where they stood then.
    places: Vec<Place>,
    events: Vec<Event>,
    outcome: Result<Option<Format>, Diagnostic>,
    /// The count of `roll` statements before and after.
    throws: (u64, u64),
}

/// All that a statement can depend on.
pub(crate) struct Reach {
    pub key: u128,
    /// Whether they have a definition or not.
    pub words: OrderedSet<String>,
    /// The statement, and then its definitions in order.
    spans: Vec<Span>,
}

impl Memo {
    /// Drops every answer.
    pub fn forget(&self) {
        super::with_room(|| self.store().entries.clear());
    }

    /// Call it after each complete run. It drops what has not been wanted for some dozens of them.
    pub fn age(&self) {
        let store = &mut *self.store();
        store.now += 1;
        super::with_room(|| store.entries.retain(|_, (_, used)| store.now - *used <= LIFETIME));
        store.words.retain(|_, (_, used)| store.now - *used <= LIFETIME);
    }

    /// The same store, with keys of its own.
    pub(crate) fn about(&self, topic: &'static str) -> Self {
        Self { store: self.store.clone(), topic }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn words(&self, code: &str) -> Arc<[String]> {
        let store = &mut *self.store();
        if let Some((words, used)) = store.words.get_mut(code) {
            *used = store.now;
            return words.clone();
        }
        // A keyword counts, since `save` can be a name.
        let named = |kind| matches!(kind, TokenKind::Name | TokenKind::Keyword | TokenKind::Target);
        let word = |text: &str| word_at(text).to_owned();
        let words = tokens(code).into_iter().filter(|token| named(token.kind)).map(|token| word(&code[token.range]));
        store.words.entry(code.to_owned()).or_insert((words.collect(), store.now)).0.clone()
    }

    fn recall(&self, key: u128, throws: u64) -> Option<Arc<Entry>> {
        let store = &mut *self.store();
        let (entry, used) = store.entries.get_mut(&key)?;
        *used = store.now;
        (entry.throws.0 == entry.throws.1 || entry.throws.0 == throws).then(|| entry.clone())
    }
}

impl Session {
    /// Takes answers from `memo` where it has them, and adds the others to it.
    pub fn with_memo(mut self, memo: Memo) -> Self {
        self.memo = Some(memo);
        self
    }

    pub(crate) fn reach(&self, span: Span) -> Reach {
        let memo = self.memo.clone().unwrap_or_default();
        let names = self.definitions.scopes.get(&ScopeId::default());
        let mut words: OrderedSet<String> = self.definitions.overrides.iter().cloned().collect();
        words.extend(memo.words(self.sources.text(span)).iter().cloned());
        let (mut spans, mut next) = (vec![span], 0);
        while let Some(word) = words.get_index(next) {
            next += 1;
            let Some(defined) = names.and_then(|names| names.get(word)) else { continue };
            spans.push(defined.span);
            // A used file's rules see only that file's names.
            if !defined.imported {
                words.extend(memo.words(self.sources.text(defined.span)).iter().cloned());
            }
        }
        // Texts as outcomes are listed in the order in which they were written.
        spans[1..].order_by_key(|span| (self.sources.get(span.source).name(), span.start));

        let mut hash = Xxh3::new();
        let settings = format!("{:?} {:?} {}", self.cx.settings, self.throws.0, memo.topic);
        let texts = spans.iter().flat_map(|&span| [self.sources.get(span.source).name(), self.sources.text(span)]);
        for text in texts.chain([&*settings]) {
            hash.update(&(text.len() as u64).to_le_bytes());
            hash.update(text.as_bytes());
        }
        Reach { key: hash.digest128(), words, spans }
    }

    /// Whether [`Self::execute`] would need no work for this statement.
    pub(crate) fn knows(&self, reach: &Reach) -> bool {
        self.memo.as_ref().is_some_and(|memo| memo.recall(reach.key, self.throws.1).is_some())
    }

    /// Does `work`, unless the memo has what came of it. It must define nothing. `is_cell` tells an expression in a
    /// sentence from a statement with the same text.
    pub(super) fn remembered(
        &mut self,
        (span, thoroughness, is_cell): (Span, Thoroughness, bool),
        sink: &mut dyn FnMut(Event),
        work: impl FnOnce(&mut Self, &mut dyn FnMut(Event)) -> Result<Option<Format>, Diagnostic>,
    ) -> Result<Option<Format>, Diagnostic> {
        let Some(memo) = self.memo.clone().filter(|_| !self.remembers_answers()) else { return work(self, sink) };
        let reach = self.reach(span);
        let key = reach.key ^ u128::from(thoroughness == Thoroughness::Utmost) ^ (u128::from(is_cell) << 1);
        let places: Vec<_> = reach.spans.iter().map(|&span| self.sources.place(span)).collect();
        if let Some(entry) = memo.recall(key, self.throws.1) {
            self.throws.1 += entry.throws.1 - entry.throws.0;
            return entry.replay(&places, sink);
        }

        let (throws, had_whole_budget) = (self.throws.1, self.cx.budget.spent() == 0);
        let mut events = Vec::new();
        let mut outcome = work(self, &mut |event| events.push(event));
        // A check that does not pass leaves out any side that it was stopped in the middle of.
        let has_sides = |event: &Event| matches!(event, Event::Answer(answer) if answer.status().is_some_and(|status| status != Status::Pass));
        if events.iter().any(has_sides)
            && let Err(stop) = self.cx.budget.check_in()
            && stop.cause == Cause::Interrupted
        {
            outcome = Err(self.report(stop.at(span)));
        }
        let entry = Entry { places: places.clone(), events, outcome, throws: (throws, self.throws.1) };
        let outcome = entry.replay(&places, sink);
        let is_lasting = match outcome.as_ref().map_err(|error| error.0.cause) {
            // The help for an unknown name draws on the whole text.
            Err(Cause::Interrupted | Cause::UnknownName) => false,
            Err(Cause::OutOfWork) => had_whole_budget,
            _ => true,
        };
        if is_lasting {
            let store = &mut *memo.store();
            store.entries.insert(key, (Arc::new(entry), store.now));
        }
        outcome
    }
}

impl Entry {
    /// Says it all again, with its places where their statements stand now.
    fn replay(&self, now: &[Place], sink: &mut dyn FnMut(Event)) -> Result<Option<Format>, Diagnostic> {
        let follow = |place: &mut Place| {
            let holds = |then: &Place| {
                then.file() == place.file()
                    && then.range.start <= place.range.start
                    && place.range.end <= then.range.end
            };
            if let Some((then, now)) = self.places.iter().zip(now).find(|(then, _)| holds(then)) {
                let start = now.range.start + place.range.start - then.range.start;
                *place = Place { source: now.source.clone(), range: start..start + place.range.len() };
            }
        };
        for mut event in self.events.iter().cloned() {
            match &mut event {
                Event::Answer(answer) => follow(&mut answer.place),
                Event::Warning(warning) => warning.move_places(&follow),
            }
            sink(event);
        }
        self.outcome.clone().map_err(|mut error| {
            error.move_places(&follow);
            error
        })
    }
}
