//! Where in a step a choice is met, which is all that a habit's pick depends on.

use super::throws::Throws;
use crate::engine::explore::rest::Then;
use crate::model::{Fingerprint, Key, Kind, Phase, Value};
use crate::prob::Lookup;

/// What has been worked out for habits, none of which changes a pick.
#[derive(Default)]
pub(in crate::engine) struct Habits {
    /// By the tactic and its side, and the [`situation`]: a place among the options that are allowed.
    pub(super) picks: Lookup<(Fingerprint, bool, Situation), u32>,
    pub(super) throws: Option<Throws>,
}

pub(super) type Situation = (Key, Fingerprint);

/// Whether it waits for the end of a step of `in_turn`.
pub(in crate::engine) fn ends_a_step(then: &Then) -> bool {
    let Then::Bind(rule) = then else { return false };
    matches!(&rule.kind, Kind::Bind { then, .. } if matches!(Phase::of(then), Some((Phase::Stepped, _))))
}

/// A choice, with what waits for it, innermost first.
pub(super) fn situation<'a>(rule: &Value, waiting: impl Iterator<Item = &'a Then>) -> Situation {
    (Key::of(rule), waiting.fold(Fingerprint::default(), |id, then| id.then(then.id())))
}
