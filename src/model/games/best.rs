//! A rule whose choices are all made. Who makes them, and how, is settled where `best` or `play` is called, so no engine
//! ever has a choice to guess.

use std::sync::Arc;

use super::choice::unthrown;
use crate::diagnostic::{Fault, Result, Span};
use crate::model::{
    Choice, Context, Fingerprint, Judge, Kind, Mark, Meta, Name, Op, Places, Roll, Tactic, Tag, Value, Verdict,
};
use crate::number::Number;
use crate::prob::OrderedMap;
use crate::prob::game::{Game, Mixes, Solution, State, SubHands};

/// What `best` or `play` is asked to do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Goal {
    pub rule: Value,
    /// A function that scores an outcome, or Nothing.
    pub by: Value,
    pub low: bool,
    /// The player's and the enemy's.
    pub tactics: [Tactic; 2],
    /// Whether it was asked by `play`, so that `explain` reports on it.
    pub playtest: bool,
    /// Whether nobody has said how to play, so that a choice is a mistake.
    pub has_no_choices: bool,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Best {
    pub goal: Goal,
    /// None if it can only be played, a game at a time.
    pub solved: Option<Solved>,
    /// If a side searches. Its answers are then samples, even if it is solved.
    pub search: Option<Arc<Search>>,
    /// What a game that is not solved gives in place of its outcome.
    pub watch: Option<Watch>,
}

#[derive(Debug)]
pub(crate) struct Solved {
    /// With every pick made.
    pub played: Game,
    /// For each amount of the game: what the rule ends in, perhaps still to be thrown, or what is added to it.
    pub values: Vec<Value>,
    /// The mean score, or 0 if it is not scored. It is exact only if the picks are proved best.
    pub score: Number,
    pub is_scored: bool,
    /// Whether the score is the mean of the outcome itself.
    pub scores_outcome: bool,
    /// The names in the tactics' limits that were met, with true for the enemy's.
    pub offered: Vec<(bool, Value)>,
    /// Only when it is to be shown.
    pub playbook: Option<Playbook>,
}

/// How `"search"` plays one game.
#[derive(Debug, Default)]
pub(crate) struct Search {
    /// From each decision. With none, it has seen the whole game.
    pub playouts: u32,
    /// The steps after which a play-out is judged.
    pub horizon: u32,
    pub judge: Option<Judge>,
    /// Of every 100 picks, those that it makes at random, to learn from them.
    pub whims: u32,
    /// Those that the judge has learnt from.
    pub games: u64,
}

/// What is noted of a game.
#[derive(Clone, Debug)]
pub(crate) enum Watch {
    Result,
    Report,
    /// This reading after each step.
    Track(Value),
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
    /// With the option that each edge is.
    Choose(Decision, Places),
    /// With each side's options, in the order of the rows and the columns.
    Secret(Decision, Box<[Places; 2]>),
    Rerolls(Decision, Rerolls),
    /// With how many steps of other `in_turn`s it is inside.
    Mark(Box<Mark>, usize),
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

impl Playbook {
    /// How the sides pick at a secret choice, among so many options. Where neither plays for the score, that is evenly.
    pub fn mixes(&self, state: State, options: &[Places; 2]) -> Mixes {
        let even = || Mixes::even(options.each_ref().map(|own| own.len()));
        self.solution.mixes.get(&state).map_or_else(even, Mixes::clone)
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

impl Goal {
    /// Best play by both sides, for a high outcome.
    pub fn of(rule: Value, span: Span) -> Self {
        let tactics = Default::default();
        Self { rule, by: Value::Nothing, low: false, tactics, playtest: false, has_no_choices: false, span }
    }

    pub fn tactic(&self, enemy: bool) -> &Tactic {
        &self.tactics[usize::from(enemy)]
    }

    pub fn name(&self) -> &'static str {
        if self.playtest { "play" } else { "best" }
    }

    /// The values that it is made of.
    pub fn parts(&self) -> [Value; 4] {
        [self.rule.clone(), self.by.clone(), self.tactics[0].value(), self.tactics[1].value()]
    }

    /// `by` on each outcome of an ending, as `roll` would give it, so that a pool is still a pool.
    pub fn scored(&self, ending: &Value, cx: &mut Context) -> Result<Value> {
        let Value::Function(by) = &self.by else { return Ok(ending.clone()) };
        if !ending.has_dice() {
            return by.call(std::slice::from_ref(ending), self.span, cx);
        }
        let site = Fingerprint::of(Tag::Scored, ()).then(ending.id()).then(self.by.id());
        let source = if ending.is_pool() {
            Roll::value(Kind::Hands { pool: ending.clone(), site }, self.span)
        } else {
            ending.clone()
        };
        Ok(Roll::value(Kind::Bind { source, then: (**by).clone() }, self.span))
    }

    /// The same refusal at the call, with what to write instead.
    #[cold]
    pub fn too_large(&self, why: &Fault) -> Fault {
        let search = "for strong play that needs no solving, write: play(…, ours: \"search\", theirs: \"search\")";
        let help = why.help.as_ref().map_or(search.to_owned(), |help| format!("{help}\n{search}"));
        Fault::because(why.cause, why.message.clone()).at(self.span).help(help)
    }
}

impl PartialEq for Best {
    fn eq(&self, other: &Self) -> bool {
        self.values() == other.values()
    }
}

impl Best {
    pub fn value(self) -> Value {
        let span = self.goal.span;
        unthrown(Roll::value(Kind::Best(Box::new(self)), span), span)
    }

    fn values(&self) -> &[Value] {
        self.solved.as_ref().map_or(&[], |solved| &solved.values)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let Some(solved) = &self.solved else { return 2_200_000 };
        let shown = solved.playbook.as_ref().map_or(0, |playbook| playbook.game.graph.len());
        500 + 50 * solved.played.graph.len() + 200 * solved.values.len() + 300 * shown
    }

    /// Whether the score is a chance: that of true or of `win`.
    pub fn counts_wins(&self) -> bool {
        let settled =
            |value: &Value| matches!(value, Value::Truth(_) | Value::Target(_)) || Verdict::of(value).is_some();
        let tests =
            |value: &Value| matches!(value.kind(), Some(Kind::Map { op: Op::Compare(_), .. } | Kind::Versus { .. }));
        self.goal.by.is_nothing() && self.values().iter().all(|value| settled(value) || tests(value))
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

    /// The mean of its outcome, if the solver has found that.
    pub fn mean(&self) -> Option<&Number> {
        self.solved.as_ref().filter(|solved| solved.scores_outcome && self.search.is_none()).map(|it| &it.score)
    }

    /// It goes by the play that was found, since the same rule may be solved again under other definitions.
    pub(in crate::model) fn meta(&self) -> Meta {
        let solved =
            self.solved.as_ref().map(|it| (it.played.digest(), it.score.exact().is_some(), it.playbook.is_some()));
        let search = self.search.as_ref().map(|search| (search.playouts, search.games));
        let watch = match &self.watch {
            Some(Watch::Track(reading)) => reading.clone(),
            other => Value::Int(other.as_ref().map_or(0, |watch| 1 + i64::from(matches!(watch, Watch::Report)))),
        };
        let parts = self.goal.parts().map(|part| part.id());
        let meta = Meta::of(Tag::Best, (solved, search, self.goal.low, self.goal.playtest));
        meta.with_ids(parts.into_iter()).with_id(watch.id()).with_all(self.values())
    }
}
