//! How a session finds a statement's key in its [`Memo`], and takes the answer from there or adds it.

use xxhash_rust::xxh3::Xxh3;

use super::memo::{Entry, Memo};
use super::{Session, Thoroughness};
use crate::answer::{Event, Status};
use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::eval::ScopeId;
use crate::prob::OrderedSet;
use crate::sorting::Sorting;
use crate::syntax::ast::Format;

/// All that a statement can depend on.
pub(crate) struct Reach {
    pub key: u128,
    /// Whether they have a definition or not.
    pub words: OrderedSet<String>,
    /// The statement, and then its definitions in order.
    spans: Vec<Span>,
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
            memo.keep(key, entry);
        }
        outcome
    }
}
