//! Builds a game from the states that the explorer finds. It says which parts of a rule are one throw, and what a choice,
//! an addition and an end are in the game's terms.

use std::sync::Arc;

use super::order::{self, Doubt, only_thrown};
use super::rerolls::Layout;
use super::scores::score;
use super::size::Room;
use super::throws::{Throws, sampled};
use crate::diagnostic::Result;
use crate::engine::explore::rest::{self, Rest, Then};
use crate::engine::explore::{Explorer, Manner, Opening, Purpose};
use crate::model::{
    Branch, Choice, Closure, Context, Decision, Detail, Fingerprint, Goal, Kind, Layer, Listed, Move, Name, Op,
    Options, Roll, Value,
};
use crate::prob::game::{Amount, Game, Graph, Player, State, Step};
use crate::prob::{Fan, Lookup, OrderedMap};

pub(super) struct Built {
    pub game: Game,
    /// For each of its amounts.
    pub values: Vec<Value>,
    pub scores_outcome: bool,
    pub moves: Option<OrderedMap<State, Move>>,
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
}

impl<'a> Builder<'a> {
    pub fn build(goal: &'a Goal, cx: &'a mut Context) -> Result<Built> {
        let shown = cx.detail != Detail::Chances;
        let mut explorer = Explorer::new(&goal.rule, if shown { Manner::ShownGame } else { Manner::Game }, cx)?;
        let (graph, layouts, rerolling, amounts, values, additions) = Default::default();
        let (room, moves, throws) = (Room::new(&cx.budget), shown.then(OrderedMap::default), Throws::new(shown));
        let mut this = Self {
            cx,
            goal,
            graph,
            throws,
            layouts,
            rerolling,
            room,
            moves,
            amounts,
            values,
            additions,
            scores_outcome: true,
        };
        let (mut fan, mut state) = (Fan::default(), 0);
        while (state as usize) < explorer.len() {
            if state % 64 == 63 {
                explorer.names(state, &mut |name, value| this.room.note(name, value));
            }
            explorer.expand(state, &mut fan, &mut this)?;
            this.graph.reserve(explorer.len() - this.graph.len());
            this.place(state, &fan);
            explorer.spare(this.graph.len());
            this.room.check(&this.graph)?;
            state += 1;
        }
        let game = Game { graph: this.graph, odds: this.throws.odds, amounts: this.amounts };
        Ok(Built { game, values: this.values, scores_outcome: this.scores_outcome, moves: this.moves })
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

    /// A choice as one step. None for one that takes several.
    fn choice(&mut self, choice: &Choice) -> Option<Branch> {
        let Options::Listed(options) = &choice.options else { return None };
        let step = Step::Pick { player: self.player(choice.enemy), staged: false };
        Some(Branch { step, outcomes: options.parts().cloned().collect() })
    }

    /// What comes first in "throw `source`, then go on".
    fn open_bind(&mut self, state: State, value: &Value, rest: &Rest) -> Result<Opening> {
        let Some((rule, source, then)) = value.as_bind() else { unreachable!("called for a bind") };
        if let Some(whole) = self.as_one_throw(value, rule, source, then)? {
            return self.throw_or_end(state, value, whole, rest);
        }
        let branch = if let Value::Roll(choice) = source
            && let Kind::Choice(asked) = &choice.kind
        {
            match self.choice(asked) {
                Some(branch) => {
                    self.note(state, |this| Move::Choose(this.decision(choice, then, rest)));
                    branch
                }
                None => self.rerolls(state, choice, then, rest)?,
            }
        } else {
            match self.throws.list_unless_it_may_choose(source, self.cx).map_err(|fault| rule.blame(fault))? {
                Some(listed) => self.throw(state, listed),
                None => return Ok(Opening::Inside(Then::Bind(rule.clone()), source.clone())),
            }
        };
        Ok(Opening::Bind(branch, rule.clone()))
    }

    /// The outcomes of a rule that is not to be followed step by step. It refuses a choice whose order is left open.
    fn as_one_throw(
        &mut self,
        value: &Value,
        rule: &Roll,
        source: &Value,
        then: &Closure,
    ) -> Result<Option<Arc<Listed>>> {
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
        if !settled && self.throws.is_endless(value, then.code(), self.cx)? {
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
        let (score, own) = score(&ending, self.goal, self.cx)?;
        // A pool that is known only in part could not answer what is asked of it after `best`.
        let ending = match &ending {
            Value::Hand(hand) if !hand.shown().is_empty() => ending,
            Value::Hand(hand) if self.throws.hands_are_few() => hand.dice(self.cx).map(|_| ending.clone())?,
            _ => ending.totalled(self.cx)?,
        };
        self.scores_outcome &= own;
        self.amounts.push(Amount::new(&score));
        self.values.push(ending);
        Ok(Opening::End(Step::End(self.values.len() as u32 - 1)))
    }

    pub fn player(&self, enemy: bool) -> Player {
        if enemy == self.goal.low { Player::High } else { Player::Low }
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
            Some(_) => self.throws.list_unless_it_may_choose(value, self.cx)?,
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
        if let Some(Kind::Choice(choice)) = source.kind() {
            return Ok(self.choice(choice));
        }
        Ok(self.throws.list_unless_it_may_choose(source, self.cx)?.map(|listed| listed.branch()))
    }

    fn follows(&mut self, value: &Value) -> Result<bool> {
        let Some((rule, source, then)) = value.as_bind() else { return Ok(true) };
        Ok(self.as_one_throw(value, rule, source, then)?.is_none())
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

/// A target whose die may hold a choice, where it is about to be thrown.
fn target_with_steps(value: &Value, is_ending: bool) -> Option<&crate::model::Target> {
    let test = match value.kind() {
        Some(Kind::Throw(test)) => test,
        _ if is_ending => value,
        _ => return None,
    };
    if let Value::Target(target) = test { test.meta().contents.steps.then_some(target) } else { None }
}

/// The one part of a value that has dice, and what is done with its outcome. None if that is not its shape.
fn taken_apart(value: &Value) -> Option<(Then, Value)> {
    let Value::Roll(roll) = value else {
        return only_thrown(value.parts()).map(|(place, part)| (Then::Part(value.clone(), place), part.clone()));
    };
    let (then, part) = match &roll.kind {
        Kind::Total(part) if part.as_bind().is_some() => (Then::Total, part),
        Kind::Throw(part) if part.has_dice() => (Then::Throw(roll.span), part),
        Kind::Total(pool) if pool.meta().contents.steps => (Then::Total, pool),
        Kind::Map { op, args } => {
            let (place, part) = only_thrown(args.iter())?;
            let then = match (op, &args[..]) {
                (Op::Add, _) if args[1 - place].is_numeric() || matches!(args[1 - place], Value::Record(_)) => {
                    Then::Add(args[1 - place].clone(), roll.span)
                }
                (Op::Subtract, [_, less]) if let (0, Some(less)) = (place, less.to_number()) => {
                    Then::Add(less.negated().into(), roll.span)
                }
                _ => Then::Operation(roll.clone(), place),
            };
            (then, part)
        }
        Kind::Versus { a, b, .. } => {
            let (place, part) = only_thrown([a, b].into_iter())?;
            (Then::Operation(roll.clone(), place), part)
        }
        _ => return None,
    };
    Some((then, part.clone()))
}
