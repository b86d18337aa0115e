//! Answers that outlive their session, so that after an edit only what it affects is worked out again.
//!
//! A statement's key is a hash of its text, the settings, and the texts of the definitions that it can reach, in their
//! order. Reach is judged by words, which may find too much and never too little. Finding a key costs one look-up for
//! each word of those texts.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::mentions::word_at;
use crate::answer::Event;
use crate::diagnostic::{Diagnostic, Place};
use crate::prob::Lookup;
use crate::syntax::ast::Format;
use crate::syntax::{TokenKind, tokens};

/// An answer that no session has wanted is dropped after this many calls of [`Memo::age`].
const LIFETIME: u64 = 40;

/// What statements have come to, for [`Session::with_memo`](super::Session::with_memo). Clones share one store.
///
/// It does not watch files: call [`Self::forget`] when one changes that a script uses or reads.
#[derive(Clone, Default)]
pub struct Memo {
    store: Arc<Mutex<Store>>,
    /// Tells apart different things that are asked of one statement.
    pub(super) topic: &'static str,
}

#[derive(Default)]
struct Store {
    now: u64,
    /// Each with the time of its last use.
    entries: Lookup<u128, (Arc<Entry>, u64)>,
    words: Lookup<String, (Arc<[String]>, u64)>,
}

pub(super) struct Entry {
    /// The statement and its definitions, where they stood then.
    pub places: Vec<Place>,
    pub events: Vec<Event>,
    pub outcome: Result<Option<Format>, Diagnostic>,
    /// The count of `roll` statements before and after.
    pub throws: (u64, u64),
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

    pub(super) fn words(&self, code: &str) -> Arc<[String]> {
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

    pub(super) fn keep(&self, key: u128, entry: Entry) {
        let store = &mut *self.store();
        store.entries.insert(key, (Arc::new(entry), store.now));
    }

    pub(super) fn recall(&self, key: u128, throws: u64) -> Option<Arc<Entry>> {
        let store = &mut *self.store();
        let (entry, used) = store.entries.get_mut(&key)?;
        *used = store.now;
        (entry.throws.0 == entry.throws.1 || entry.throws.0 == throws).then(|| entry.clone())
    }
}

impl Entry {
    /// Says it all again, with its places where their statements stand now.
    pub(super) fn replay(&self, now: &[Place], sink: &mut dyn FnMut(Event)) -> Result<Option<Format>, Diagnostic> {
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
