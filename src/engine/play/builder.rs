//! Builds a game's graph from the states that the explorer finds.

use std::sync::Arc;

use super::situation::{Habits, Situation};
use super::size::Room;
use super::throws::Throws;
use crate::diagnostic::{Fault, Result, Span};
use crate::engine::explore::{Explorer, Manner};
use crate::model::{Context, Fingerprint, Goal, Move, Roll, Style, Tactic, Value};
use crate::prob::game::{Amount, Game, Graph, Player, State, SubHands};
use crate::prob::{Fan, Lookup, OrderedMap};

/// What is kept of a game besides its graph.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Keeping {
    Nothing,
    Moves,
    /// Where the enemy, or else the player, chooses outside any step of `in_turn`.
    Choices(bool),
}

/// How the choices of a game are noted.
pub(super) enum Telling {
    AsWritten,
    /// As written, unless the game proves large.
    WhileSmall,
    /// By each choice's place: the choice with nothing known, or None if the ordinary code has met it.
    Merged(OrderedMap<Span, Option<Roll>>),
}

/// What is the same wherever in a game one `may_reroll` is met.
pub(super) struct Layout {
    pub hands: Arc<SubHands>,
    pub faces: Arc<[Value]>,
    /// Each whole hand as a rolled pool.
    pub pools: Vec<Value>,
    pub first_throw: u32,
}

pub(super) struct Built {
    pub game: Game,
    /// For each of its amounts.
    pub values: Vec<Value>,
    pub is_scored: bool,
    pub scores_outcome: bool,
    /// Whether every score is a chance, and so lies between 0 and 1 even where a throw was cut.
    pub scores_chances: bool,
    pub offered: Vec<(bool, Value)>,
    pub moves: Option<OrderedMap<State, Move>>,
    pub choices: Vec<(Situation, State)>,
    pub throws: Throws,
}

pub(super) struct Builder<'a> {
    pub cx: &'a mut Context,
    pub goal: &'a Goal,
    pub graph: Graph,
    pub throws: Throws,
    pub layouts: Lookup<(Fingerprint, u64), Arc<Layout>>,
    /// Of the state in hand, if it is a `may_reroll`: its layout, and how many times the dice may be thrown again.
    pub rerolling: Option<(Arc<Layout>, u32)>,
    pub room: Room,
    pub moves: Option<OrderedMap<State, Move>>,
    pub amounts: Vec<Amount>,
    pub values: Vec<Value>,
    /// The numbers of the amounts that are added.
    pub additions: Lookup<Fingerprint, u32>,
    pub scores_outcome: bool,
    pub scores_chances: bool,
    /// Whether a side that plays for the score has met a choice.
    pub has_picks: bool,
    /// Why the ends have no score. It is no mistake unless there is a pick.
    pub unscored: Option<Option<Fault>>,
    pub keeping: Keeping,
    pub choices: Vec<(Situation, State)>,
    pub offered: Vec<(bool, Value)>,
    pub habits: Habits,
}

impl<'a> Builder<'a> {
    pub fn new(goal: &'a Goal, keeping: Keeping, throws: Throws, cx: &'a mut Context) -> Self {
        let (graph, layouts, rerolling, amounts, values, additions, choices, offered, habits) = Default::default();
        Self {
            room: Room::new(&cx.budget),
            cx,
            goal,
            graph,
            throws,
            layouts,
            rerolling,
            moves: (keeping == Keeping::Moves).then(OrderedMap::default),
            amounts,
            values,
            additions,
            scores_outcome: true,
            scores_chances: true,
            has_picks: goal.tactics.iter().all(|tactic| tactic.style == Style::Best),
            unscored: (!goal.tactics.iter().any(Tactic::aims)).then_some(None),
            keeping,
            choices,
            offered,
            habits,
        }
    }

    pub fn build(self) -> Result<Built> {
        Ok(self.build_to_tell(Telling::AsWritten)?.expect("any game can be told as it is written"))
    }

    /// None if it cannot be told that way.
    pub fn build_to_tell(self, mut telling: Telling) -> Result<Option<Built>> {
        let mut this = self;
        let manner = match telling {
            Telling::Merged(_) => Manner::LargeGame,
            _ if this.keeping == Keeping::Nothing => Manner::Game,
            _ => Manner::ShownGame,
        };
        let mut explorer = Explorer::new(&this.goal.rule, manner, this.cx)?;
        let (mut fan, mut state) = (Fan::default(), 0);
        while (state as usize) < explorer.len() {
            if state % 64 == 63 {
                explorer.names(state, &mut |name, value| this.room.note(name, value));
            }
            explorer.expand(state, &mut fan, &mut this)?;
            if this.moves.is_some() && !this.tells(&mut telling, state, &fan, &mut explorer) {
                return Ok(None);
            }
            this.graph.reserve(explorer.len() - this.graph.len());
            this.place(state, &fan);
            explorer.spare(this.graph.len());
            this.room.check(&this.graph)?;
            state += 1;
            this.room.look_ahead(state, this.goal, this.cx)?;
        }
        let is_scored = match this.unscored {
            Some(Some(fault)) if this.has_picks => return Err(fault),
            Some(_) => {
                this.amounts.fill(Amount::whole(0));
                false
            }
            None => true,
        };
        let game = Game { graph: this.graph, odds: std::mem::take(&mut this.throws.odds), amounts: this.amounts };
        let Self { values, scores_outcome, scores_chances, offered, moves, choices, throws, .. } = this;
        Ok(Some(Built {
            game,
            values,
            is_scored,
            scores_outcome: scores_outcome && is_scored,
            scores_chances,
            offered,
            moves,
            choices,
            throws,
        }))
    }

    /// Gives a state its edges. Each inner part of its fan becomes a state of its own.
    fn place(&mut self, state: State, fan: &Fan) {
        if let Some((layout, times)) = self.rerolling.take() {
            return self.place_rerolls(state, &layout, times, fan.targets());
        }
        let Some(inner) = fan.parts().len().checked_sub(1) else { return };
        let first = self.graph.reserve(inner);
        for (place, (step, targets)) in fan.parts().enumerate() {
            let onward = targets.iter().map(|&to| Fan::inner(to).map_or(to, |part| first + part as State));
            self.graph.set(if place == inner { state } else { first + place as State }, step, onward);
        }
    }

    pub fn player(&self, enemy: bool) -> Player {
        Player::of(enemy, self.goal.low)
    }

    pub fn note(&mut self, state: State, what: impl FnOnce(&Self) -> Move) {
        let shown = self.moves.is_some().then(|| what(self));
        self.moves.iter_mut().zip(shown).for_each(|(moves, shown)| _ = moves.insert(state, shown));
    }
}
