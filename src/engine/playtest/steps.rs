//! A solved game's outermost `in_turn`, and the rolls that stop the game at one of its marks.

use crate::diagnostic::Result;
use crate::engine::sample::sampled_roll;
use crate::model::{Best, Context, Die, Goal, Kind, Mark, Move, Op, Playbook, Roll, Solved, Value};
use crate::number::{Estimate, Interval, Number};
use crate::prob::game::{State, Step};
use crate::prob::{Lookup, OrderedSet};
use crate::sorting::Sorting;

/// Where a game is solved and yet gives only samples, many of them are taken, so each is of this size.
const THROWS: u64 = 40_000;

pub(super) struct Steps<'a> {
    best: &'a Best,
    solved: &'a Solved,
    playbook: &'a Playbook,
    /// Those that play can come to.
    pub marks: Vec<(State, &'a Mark)>,
}

impl<'a> Steps<'a> {
    /// The inner error is the number of outermost `in_turn`s in some game, where that is not 1.
    pub fn of(best: &'a Best, cx: &mut Context) -> Result<Result<Self, usize>> {
        let solved = best.solved.as_ref().expect("called for a solved game");
        let playbook = solved.playbook.as_ref().expect("with its moves");
        let (graph, mut marks) = (&playbook.game.graph, Vec::new());
        // Each state with whether an outermost `in_turn` is over by then.
        let (mut reached, mut next) = (OrderedSet::from_iter([(0, false)]), 0);
        while let Some(&(state, mut is_over)) = reached.get_index(next) {
            match playbook.moves.get(&state) {
                Some(Move::Mark(_, 0)) if is_over => return Ok(Err(2)),
                Some(Move::Mark(mark, 0)) => {
                    is_over = mark.over;
                    marks.push((state, &**mark));
                }
                _ if matches!(graph.step(state), Step::End(_)) && !is_over => return Ok(Err(0)),
                _ => {}
            }
            let onward = graph.followed(state, &playbook.solution.picks);
            cx.budget.spend(30 + 20 * onward.len() as u64)?;
            reached.extend(onward.iter().map(|&to| (to, is_over)));
            next += 1;
        }
        Ok(if marks.is_empty() { Err(0) } else { Ok(Self { best, solved, playbook, marks }) })
    }

    /// The number of steps that are taken.
    pub fn length(&self, cx: &mut Context) -> Result<Value> {
        self.stopped(|mark, _| Ok(mark.over.then(|| Value::count(mark.taken))), cx)
    }

    /// The roll of what `end` gives at the first mark where it gives anything, which it must by the last.
    pub fn stopped(
        &self,
        end: impl Fn(&Mark, &mut Context) -> Result<Option<Value>>,
        cx: &mut Context,
    ) -> Result<Value> {
        let (mut values, mut ends) = (OrderedSet::default(), Lookup::default());
        for (state, mark) in &self.marks {
            cx.budget.spend(20)?;
            ends.extend(end(mark, cx)?.map(|value| (*state, values.insert_full(value).0 as u32)));
        }
        let played = self.playbook.game.stopped(&self.playbook.solution.picks, &ends, values.len(), &mut cx.budget)?;
        let solved = self.solved.unscored(played, values.into_iter().collect());
        roll_of(
            Best { goal: self.best.goal.clone(), solved: Some(solved), search: self.best.search.clone(), watch: None },
            cx,
        )
    }
}

impl Solved {
    /// Another game of the same picks, which is as exact as they are.
    pub(super) fn unscored(&self, played: crate::prob::game::Game, values: Vec<Value>) -> Self {
        let rough = || Estimate::bounded(0.0, Interval::point(0.0)).into();
        let score: Number = if self.score.exact().is_some() { 0.into() } else { rough() };
        Self { played, values, score, is_scored: false, scores_outcome: false, offered: Vec::new(), playbook: None }
    }
}

/// A solved game as a roll.
pub(super) fn roll_of(best: Best, cx: &mut Context) -> Result<Value> {
    let (is_sampled, span, roll) = (best.search.is_some(), best.goal.span, best.value());
    if is_sampled {
        sampled_roll(&roll, cx.settings.samples.unwrap_or(THROWS), cx.settings.seed, span, cx)
    } else {
        Ok(roll)
    }
}

/// What a function, or nothing, made of the states in some games, with how often. Its code may bound what was not seen.
pub(super) fn sampled(mut counts: Vec<(Value, u64)>, reading: &Value, goal: &Goal, cx: &Context) -> Value {
    let game = Best { goal: goal.clone(), solved: None, search: None, watch: None }.value();
    let of = match reading {
        Value::Function(then) => Roll::value(Kind::Bind { source: game, then: (**then).clone() }, goal.span),
        _ => game,
    };
    counts.order();
    Roll::value(Kind::Sampled { counts, seed: cx.settings.seed, of }, goal.span)
}

/// How many steps some games took, of at most so many.
pub(super) fn sampled_length(mut counts: Vec<(Value, u64)>, most: usize, goal: &Goal, cx: &Context) -> Value {
    let die = Roll::value(Kind::Die(Die::Sides(most as i64 + 1)), goal.span);
    let of = Roll::value(Kind::Map { op: Op::Subtract, args: [die, Value::Int(1)].into() }, goal.span);
    counts.order();
    Roll::value(Kind::Sampled { counts, seed: cx.settings.seed, of }, goal.span)
}
