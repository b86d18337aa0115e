//! A rule whose choices are all made. It is solved where `best` is called, so no engine ever has a choice to guess.

use std::sync::Arc;

use super::choice::unthrown;
use super::{Branch, Choice, Kind, Meta, Name, Op, Roll, Tag, Value, Verdict};
use crate::diagnostic::Span;
use crate::number::Number;
use crate::prob::OrderedMap;
use crate::prob::game::{Game, Solution, State, Step, SubHands};

/// What `best` is asked to do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Goal {
    pub rule: Value,
    /// A function that scores an outcome, or Nothing.
    pub by: Value,
    pub low: bool,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Best {
    pub goal: Goal,
    /// With every pick made.
    pub played: Game,
    /// For each amount of the game: what the rule ends in, perhaps still to be thrown, or what is added to it.
    pub values: Vec<Value>,
    /// The mean score. It is exact only if the picks are proved best.
    pub score: Number,
    /// Whether that is the mean of the outcome itself.
    pub scores_outcome: bool,
    /// Only when it is to be shown.
    pub playbook: Option<Playbook>,
}

/// A solved game, with what happens in each state in the author's terms.
#[derive(Debug)]
pub(crate) struct Playbook {
    pub game: Game,
    pub solution: Solution,
    pub moves: OrderedMap<State, Move>,
}

#[derive(Debug)]
pub(crate) enum Move {
    Throw(Arc<Listed>),
    Choose(Decision),
    Rerolls(Decision, Rerolls),
}

/// A roll with its outcomes, one for each edge of a throw.
#[derive(Debug)]
pub(crate) struct Listed {
    pub roll: Value,
    pub outcomes: Vec<Value>,
    pub odds: u32,
}

#[derive(Debug)]
pub(crate) struct Decision {
    /// A [`Kind::Choice`].
    pub choice: Roll,
    /// The name that its result is rolled for, where that is outside the rule that chooses.
    pub purpose: Option<Name>,
    /// What the rest of the rule still needs, innermost first.
    pub held: Vec<(Name, Value)>,
}

/// The states of one `may_reroll`.
#[derive(Debug)]
pub(crate) struct Rerolls {
    pub hands: Arc<SubHands>,
    /// For each face of [`SubHands`].
    pub faces: Arc<[Value]>,
    pub first: State,
    pub times: u32,
}

impl Listed {
    pub fn branch(&self) -> Branch {
        Branch { step: Step::Throw(self.odds), outcomes: self.outcomes.clone() }
    }
}

impl Decision {
    pub fn choice(&self) -> &Choice {
        let Kind::Choice(choice) = &self.choice.kind else { unreachable!("a decision is made only of a choice") };
        choice
    }
}

impl Rerolls {
    /// Some dice, highest first.
    pub fn dice(&self, faces: &[u32]) -> Vec<Value> {
        faces.iter().rev().map(|&face| self.faces[face as usize].clone()).collect()
    }

    /// The dice of a hand that are not kept.
    pub fn thrown_again(hand: &[u32], kept: &[u32]) -> Vec<u32> {
        let mut kept = kept.iter().peekable();
        hand.iter().filter(|face| kept.next_if_eq(face).is_none()).copied().collect()
    }

    /// Such as `6 4 1`, or `6 (d8) 4 (d6)` where the pool has several `kinds` of die.
    pub fn named(&self, faces: &[u32], kinds: &[(Value, u32)]) -> String {
        let named = faces.iter().rev().map(|&face| match kinds {
            [_] => self.faces[face as usize].to_string(),
            _ => format!("{} ({})", self.faces[face as usize], kinds[self.hands.kind_of(face)].0),
        });
        named.collect::<Vec<_>>().join(" ")
    }

    pub fn action(&self, hand: &[u32], kept: &[u32], kinds: &[(Value, u32)]) -> String {
        match &Self::thrown_again(hand, kept)[..] {
            [] if hand.len() == 1 => "keep".to_owned(),
            [] => "keep all".to_owned(),
            again => format!("re-roll {}", self.named(again, kinds)),
        }
    }
}

impl PartialEq for Best {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Best {
    pub fn value(self) -> Value {
        let span = self.goal.span;
        unthrown(Roll::value(Kind::Best(Box::new(self)), span), span)
    }

    /// Whether the score is a chance: that of true or of `win`.
    pub fn counts_wins(&self) -> bool {
        let settled =
            |value: &Value| matches!(value, Value::Truth(_) | Value::Target(_)) || Verdict::of(value).is_some();
        let tests =
            |value: &Value| matches!(value.kind(), Some(Kind::Map { op: Op::Compare(_), .. } | Kind::Versus { .. }));
        self.goal.by.is_nothing() && self.values.iter().all(|value| settled(value) || tests(value))
    }

    /// What `best` gave, if this is it and nothing more.
    pub fn of(value: &Value) -> Option<&Self> {
        let value = if let Some(Kind::Throw(inner)) = value.kind() { inner } else { value };
        let (_, source, then) = value.as_bind()?;
        match source.kind() {
            Some(Kind::Best(best)) if then.only_hands_on() => Some(best),
            _ => None,
        }
    }

    /// It goes by the play that was found, since the same rule may be solved again under other definitions.
    pub(super) fn meta(&self) -> Meta {
        let details = (self.played.digest(), self.score.exact().is_some(), self.playbook.is_some(), self.goal.low);
        let parts = [self.goal.rule.id(), self.goal.by.id()];
        Meta::of(Tag::Best, details).with_ids(parts.into_iter()).with_all(&self.values)
    }
}
