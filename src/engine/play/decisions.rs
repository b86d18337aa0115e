//! The choices of a large game whose strategy is to be told. Its rewritten code finds the states, and those that the rest
//! of the rule cannot tell apart are one, known by the sums that it reads.

use super::builder::{Builder, Telling};
use crate::engine::explore::Explorer;
use crate::model::{Choice, Decision, Detail, Kind, Move, Roll, Style, Value, Wording};
use crate::prob::Fan;
use crate::prob::game::{State, Step};

/// With more states than these, each is no longer listed under all the names that are in sight.
const MOST_LISTED: usize = 5000;

impl Builder<'_> {
    /// Notes the state in hand. False if the game must be told in another way.
    pub(super) fn tells(&mut self, telling: &mut Telling, state: State, fan: &Fan, explorer: &mut Explorer) -> bool {
        let Telling::Merged(sites) = telling else {
            let is_plain =
                self.goal.tactics.iter().all(|tactic| tactic.style == Style::Best && tactic.limits.is_empty());
            let may_merge = is_plain && self.cx.detail == Detail::Strategy && self.room.marks == 0;
            let noted = self.moves.as_ref().map_or(0, |moves| moves.len());
            return !(matches!(telling, Telling::WhileSmall) && may_merge && noted > MOST_LISTED);
        };
        match self.moves.as_ref().and_then(|moves| moves.last()).filter(|(last, _)| **last == state) {
            Some((_, Move::Choose(decision, _))) => return sites.entry(decision.choice().site).or_default().is_none(),
            Some((_, Move::Throw(_))) | None => {}
            Some(_) => return false,
        }
        let is_choice = |step: Step| !matches!(step, Step::Throw(_) | Step::Add(_) | Step::End(_));
        let mut parts = fan.parts().rev();
        let Some((first, edges)) = parts.next() else { return true };
        if parts.any(|(step, _)| is_choice(step)) {
            return false;
        } else if !is_choice(first) {
            return true;
        }
        let decision = explorer.decision(state, self).filter(|_| matches!(first, Step::Pick { .. }));
        let Some((made, held)) = decision else { return false };
        let Kind::Choice(asked) = &made.kind else { return false };
        // What was in sight in rewritten code has none of the author's names.
        let unknowing = || {
            let wording =
                asked.wording.as_ref().map(|own| Box::new(Wording { labels: own.labels.clone(), known: Vec::new() }));
            match Roll::value(Kind::Choice(Box::new(Choice { wording, ..Choice::clone(asked) })), made.span) {
                Value::Roll(roll) => Some(roll),
                _ => None,
            }
        };
        let choice = match sites.entry(asked.site).or_insert_with(unknowing) {
            None => return false,
            Some(known) if matches!(&known.kind, Kind::Choice(own) if own.options == asked.options && own.enemy == asked.enemy) => {
                Some(known.clone())
            }
            Some(_) => unknowing(),
        };
        let Some(choice) = choice else { return false };
        self.note(state, |_| Move::Choose(Decision { choice, purpose: None, held }, (0..edges.len() as u32).collect()));
        true
    }
}
