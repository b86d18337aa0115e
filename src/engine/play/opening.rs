//! Says which parts of a rule are one throw, and what a choice, an addition and an end are in a game's terms.

use std::sync::Arc;

use super::builder::{Builder, Keeping};
use super::order::{self, Doubt};
use super::parts::{taken_apart, target_with_steps};
use super::reroll_steps::spelled_out;
use super::scores::{Score, score};
use super::situation::{ends_a_step, situation};
use super::throws::sampled;
use crate::diagnostic::{Cause, Result};
use crate::engine::explore::rest::{self, Rest, Then};
use crate::engine::explore::{Opening, Purpose};
use crate::engine::fast_forms::Branch;
use crate::model::{
    Choice, Closure, Context, Decision, Detail, Kind, Layer, Listed, Mark, Move, Name, Options, Phase, Places, Roll,
    Style, Value,
};
use crate::prob::game::{Amount, State, Step};

impl Builder<'_> {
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
                _ if choice.hides_its_options() && !self.goal.tactic(choice.enemy).limits.is_empty() => None,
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
