//! Builds a game from the states that the explorer finds. It says which parts of a rule are one throw, and what a choice,
//! an addition and an end are in the game's terms.

use std::sync::Arc;

use super::order::{self, Doubt};
use super::parts::{taken_apart, target_with_steps};
use super::reroll_steps::spelled_out;
use super::scores::{Score, score};
use super::situation::{Habits, Situation, ends_a_step, situation};
use super::size::Room;
use super::throws::{Throws, sampled};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine::explore::rest::{self, Rest, Then};
use crate::engine::explore::{Explorer, Manner, Opening, Purpose};
use crate::engine::fast_forms::Branch;
use crate::model::{
    Choice, Closure, Context, Decision, Detail, Fingerprint, Goal, Kind, Layer, Listed, Mark, Move, Name, Options,
    Phase, Places, Roll, Style, Tactic, Value,
};
use crate::prob::game::{Amount, Game, Graph, Player, State, Step, SubHands};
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
    amounts: Vec<Amount>,
    values: Vec<Value>,
    /// The numbers of the amounts that are added.
    additions: Lookup<Fingerprint, u32>,
    scores_outcome: bool,
    scores_chances: bool,
    /// Whether a side that plays for the score has met a choice.
    pub has_picks: bool,
    /// Why the ends have no score. It is no mistake unless there is a pick.
    unscored: Option<Option<Fault>>,
    keeping: Keeping,
    choices: Vec<(Situation, State)>,
    offered: Vec<(bool, Value)>,
    habits: Habits,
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

    /// The options of a listed choice that its side may take. A habit must have made its `pick`.
    pub fn options(&mut self, choice: &Choice, pick: Option<u32>) -> Result<Places> {
        let tactic = self.goal.tactic(choice.enemy);
        if self.goal.has_no_choices {
            return Err(choice.unsettled());
        }
        for name in tactic.limits.iter().flat_map(|limit| &limit.names) {
            let own = (choice.enemy, name.clone());
            if !self.offered.contains(&own) && (0..choice.count()).any(|option| choice.is_called(option, name)) {
                self.offered.push(own);
            }
        }
        self.has_picks |= tactic.aims();
        Ok(pick.map_or_else(|| tactic.allowed(choice), |pick| Places::from_slice(&[pick])))
    }

    /// A listed choice as one step, with the option that each edge is.
    fn choice(&mut self, choice: &Choice, pick: Option<u32>) -> Result<(Branch, Places)> {
        let edges = self.options(choice, pick)?;
        let step = match self.goal.tactic(choice.enemy).style {
            Style::Best | Style::Search => Step::Pick { player: self.player(choice.enemy), staged: false },
            Style::Random | Style::Habit(_) => Step::Throw(self.throws.even(edges.len(), self.cx)?),
        };
        Ok((
            Branch { step, outcomes: edges.iter().map(|option| choice.option(*option as usize).clone()).collect() },
            edges,
        ))
    }

    /// What comes first in a rule that starts with a choice.
    fn open_choice(&mut self, state: State, value: &Value, choice: &Roll, rest: &Rest) -> Result<Opening> {
        let (Some((rule, _, then)), Kind::Choice(asked)) = (value.as_bind(), &choice.kind) else { unreachable!() };
        let tactic = self.goal.tactic(asked.enemy);
        let pick = match (&asked.options, &tactic.style) {
            (Options::Rerolls { .. }, Style::Best | Style::Search) => {
                return Ok(Opening::Bind(self.rerolls(state, choice, then, rest)?, rule.clone()));
            }
            (Options::Rerolls { .. }, _) => return spelled_out(value).map(Opening::Instead),
            (Options::Secret(_), _) => {
                let picks = self.habits.picks_in_secret(value, waiting(rest), self.goal, self.cx)?;
                let (branch, options) = self.secret(asked, picks)?;
                self.note(state, |this| Move::Secret(this.decision(choice, then, rest), options.into()));
                return Ok(Opening::Bind(branch, rule.clone()));
            }
            (_, Style::Habit(_)) => Some(self.habits.pick((value, asked), waiting(rest), tactic, self.cx)?),
            _ => None,
        };
        if self.keeping == Keeping::Choices(asked.enemy) && depth(rest) == 0 {
            self.choices.push((situation(value, waiting(rest)), state));
        }
        let (branch, edges) = self.choice(asked, pick)?;
        self.note(state, |this| Move::Choose(this.decision(choice, then, rest), edges));
        Ok(Opening::Bind(branch, rule.clone()))
    }

    /// What comes first in "throw `source`, then go on".
    fn open_bind(&mut self, state: State, value: &Value, rest: &Rest) -> Result<Opening> {
        let Some((rule, source, then)) = value.as_bind() else { unreachable!("called for a bind") };
        if let Some(whole) = self.as_one_throw(value, self.looks_for_marks(rest))? {
            return self.throw_or_end(state, value, whole, rest);
        } else if let Value::Roll(choice) = source
            && matches!(choice.kind, Kind::Choice(_))
        {
            return self.open_choice(state, value, choice, rest);
        }
        let Some(listed) = self
            .listed(source, self.looks_for_marks(rest) && Phase::of(then).is_none())
            .map_err(|fault| rule.blame(fault))?
        else {
            return Ok(Opening::Inside(Then::Bind(rule.clone()), source.clone()));
        };
        let branch = self.throw(state, listed);
        if let Some(mark) = Mark::of(value) {
            self.room.marks += 1;
            let kept = if self.moves.is_some() { self.with_whole_hands(mark.state.clone())? } else { Value::Nothing };
            self.note(state, |_| Move::Mark(Box::new(Mark { state: kept, ..mark }), depth(rest)));
        }
        Ok(Opening::Bind(branch, rule.clone()))
    }

    /// Whether an `in_turn` here would be the outermost, whose steps are to be shown even if they hold no choice.
    fn looks_for_marks(&self, rest: &Rest) -> bool {
        self.moves.is_some() && (self.goal.playtest || self.goal.has_no_choices) && depth(rest) == 0
    }

    /// None for a part that is to be followed step by step.
    fn listed(&mut self, part: &Value, looks_for_marks: bool) -> Result<Option<Arc<Listed>>> {
        let has_steps = || part.meta().contents.steps && (part.as_bind().is_some() || taken_apart(part).is_some());
        if looks_for_marks && has_steps() {
            return Ok(None);
        }
        self.throws.list_unless_it_may_choose(part, self.cx)
    }

    /// The outcomes of a rule that is not to be followed step by step. It refuses a choice whose order is left open.
    fn as_one_throw(&mut self, value: &Value, looks_for_marks: bool) -> Result<Option<Arc<Listed>>> {
        let Some((rule, source, then)) = value.as_bind() else { return Ok(None) };
        let mut doubts = Vec::new();
        order::doubts(source, then, &mut |doubt| doubts.push(doubt));
        for doubt in doubts {
            let suspect = match doubt {
                Doubt::Kept(_, kept) => kept,
                Doubt::Chain if self.throws.list(source, self.cx)?.is_none() => continue,
                _ => value,
            };
            match self.throws.list(suspect, self.cx)? {
                None => return Err(doubt.refusal(rule)),
                Some(_) if matches!(doubt, Doubt::Kept(..)) => {}
                whole => return Ok(whole),
            }
        }
        let settled = matches!(source.kind(), Some(Kind::Choice(_) | Kind::Best(_)));
        let has_an_end = looks_for_marks || Phase::of(then).is_some();
        if !settled && !has_an_end && self.throws.is_endless(value, then.code(), self.cx)? {
            self.throws.list(value, self.cx)
        } else {
            Ok(None)
        }
    }

    fn throw(&mut self, state: State, listed: Arc<Listed>) -> Branch {
        let branch = listed.branch();
        self.note(state, |_| Move::Throw(listed));
        branch
    }

    fn throw_or_end(&mut self, state: State, value: &Value, listed: Arc<Listed>, rest: &Rest) -> Result<Opening> {
        if rest.is_none() { self.end(value.clone()) } else { Ok(Opening::Whole(self.throw(state, listed))) }
    }

    fn end(&mut self, ending: Value) -> Result<Opening> {
        self.cx.budget.spend(300)?;
        let score = match self.unscored.is_none().then(|| score(&ending, self.goal, self.cx)) {
            Some(Err(fault)) if fault.cause == Cause::Mistake && !self.has_picks => {
                self.unscored = Some(Some(fault));
                Score::none()
            }
            scored => scored.unwrap_or_else(|| Ok(Score::none()))?,
        };
        let is_kept = self.goal.playtest || matches!(ending, Value::Hand(_));
        let ending = if is_kept { self.with_whole_hands(ending) } else { ending.totalled(self.cx) }?;
        self.scores_outcome &= score.is_own;
        self.scores_chances &= score.is_chance;
        self.amounts.push(Amount::new(&score.mean));
        self.values.push(ending);
        Ok(Opening::End(Step::End(self.values.len() as u32 - 1)))
    }

    /// A pool that is known only in part could not answer what is asked of it later, so it is listed or else totalled.
    fn with_whole_hands(&mut self, value: Value) -> Result<Value> {
        match &value {
            Value::Hand(hand) if !hand.shown().is_empty() => Ok(value),
            Value::Hand(hand) if self.throws.hands_are_few() => hand.dice(self.cx).map(|_| value.clone()),
            Value::List(_) | Value::Record(_) if value.meta().contents.hands => {
                value.map_parts(|part| self.with_whole_hands(part.clone()))
            }
            _ => value.totalled(self.cx),
        }
    }

    pub fn player(&self, enemy: bool) -> Player {
        Player::of(enemy, self.goal.low)
    }

    pub fn note(&mut self, state: State, what: impl FnOnce(&Self) -> Move) {
        let shown = self.moves.is_some().then(|| what(self));
        self.moves.iter_mut().zip(shown).for_each(|(moves, shown)| _ = moves.insert(state, shown));
    }

    /// A choice with what waits for it.
    pub fn decision(&self, choice: &Roll, then: &Closure, rest: &Rest) -> Decision {
        let (mut held, mut purpose) = (Vec::new(), None);
        if self.cx.detail == Detail::Strategy {
            then.names(&mut |name, value| held.push((name, value.clone())));
            for frame in std::iter::successors(rest.as_deref(), |frame| frame.below.as_deref()).take(8) {
                match &frame.then {
                    Then::Bind(rule) if let Kind::Bind { then, .. } = &rule.kind => {
                        then.names(&mut |name, value| held.push((name, value.clone())));
                        let site = choice.span;
                        let inside = rule.span.source == site.source
                            && rule.span.start <= site.start
                            && site.end <= rule.span.end;
                        then.layers(&mut |layer| {
                            if let (Layer::Script(code, _), false) = (layer, inside) {
                                purpose = purpose.or(code.rolled_name());
                            }
                        });
                    }
                    Then::Add(added, _) => held.push((Name::new("the total so far"), added.clone())),
                    _ => {}
                }
            }
        }
        Decision { choice: choice.clone(), purpose, held }
    }
}

impl Purpose for Builder<'_> {
    fn cx(&mut self) -> &mut Context {
        self.cx
    }

    fn open(&mut self, state: State, value: &Value, rest: &Rest) -> Result<Opening> {
        if value.as_bind().is_some() {
            return self.open_bind(state, value, rest);
        } else if let Some(target) = target_with_steps(value, rest.is_none()) {
            return Ok(Opening::Instead(target.throw(self.goal.span)));
        } else if rest.is_none() && !(value.has_dice() && value.meta().contents.steps) {
            return self.end(value.clone());
        }
        let apart = taken_apart(value);
        let listed = match apart {
            Some(_) => self.listed(value, self.looks_for_marks(rest))?,
            None => self.throws.list(value, self.cx)?,
        };
        match (listed, apart) {
            (Some(whole), _) => self.throw_or_end(state, value, whole, rest),
            (None, Some((then, part))) => {
                let step = if let Then::Add(added, _) = &then { self.addition(added, rest)? } else { None };
                Ok(match step {
                    Some(step) => Opening::Add(step, part),
                    None => Opening::Inside(then, part),
                })
            }
            (None, None) => Err(order::misplaced(value)),
        }
    }

    fn branch(&mut self, source: &Value) -> Result<Option<Branch>> {
        self.room.marks += u64::from(*source == Mark::SOURCE);
        if let Some(Kind::Choice(choice)) = source.kind() {
            // What a habit picks depends on all that follows.
            let has_habit = self.goal.tactics.each_ref().map(|tactic| matches!(tactic.style, Style::Habit(_)));
            return Ok(match choice.options {
                Options::Listed(_) if !has_habit[usize::from(choice.enemy)] => Some(self.choice(choice, None)?.0),
                Options::Secret(_) if has_habit == [false; 2] => Some(self.secret(choice, [None; 2])?.0),
                _ => None,
            });
        }
        Ok(self.throws.list_unless_it_may_choose(source, self.cx)?.map(|listed| listed.branch()))
    }

    fn follows(&mut self, value: &Value) -> Result<bool> {
        Ok(self.as_one_throw(value, false)?.is_none())
    }

    fn addition(&mut self, added: &Value, rest: &Rest) -> Result<Option<Step>> {
        let Some(amount) = added.to_number().filter(|_| self.goal.by.is_nothing() && rest::passes_numbers(rest)) else {
            return Ok(None);
        };
        if amount.method().throws().is_finite() {
            return Err(sampled());
        }
        Ok(Some(Step::Add(*self.additions.entry(added.id()).or_insert_with(|| {
            self.amounts.push(Amount::new(&amount));
            self.values.push(added.clone());
            self.values.len() as u32 - 1
        }))))
    }
}

/// Innermost first.
fn waiting(rest: &Rest) -> impl Iterator<Item = &Then> + Clone {
    std::iter::successors(rest.as_deref(), |frame| frame.below.as_deref()).map(|frame| &frame.then)
}

/// How many steps of `in_turn` are under way.
fn depth(rest: &Rest) -> usize {
    waiting(rest).filter(|then| ends_a_step(then)).count()
}
