//! Follows a rule to every state that its tactics can reach, solves that game, and keeps the way to play it.

mod builder;
mod decisions;
mod habit;
mod opening;
pub(super) mod order;
mod parts;
mod reroll_steps;
mod rerolls;
mod scores;
mod secret;
mod situation;
mod size;
mod throws;

pub(super) use builder::Keeping;
pub(super) use parts::{taken_apart, target_with_steps};
pub(super) use reroll_steps::spelled_out;
pub(super) use scores::worth;
pub(super) use situation::{Habits, ends_a_step};
pub(super) use size::Foresight;

use super::listing::{enumerating, fraction_allowance};
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Closure, Context, Detail, Goal, Playbook, Solved, Value};
use crate::number::{Estimate, Interval};
use crate::prob::game::{Game, Solution};
use crate::settings::MethodChoice;
use builder::{Builder, Built, Telling};
use throws::Throws;

/// Whether a roll that is not "throw this, then go on" is thrown whole, and never taken apart.
pub(crate) fn is_one_throw(roll: &Value) -> bool {
    roll.as_bind().is_none() && taken_apart(roll).is_none() && target_with_steps(roll, false).is_none()
}

/// Whether "throw `source`, then go on" leaves no doubt of what a player knows.
pub(crate) fn has_plain_order(source: &Value, then: &Closure) -> bool {
    let mut is_plain = true;
    order::doubts(source, then, &mut |_| is_plain = false);
    is_plain
}

pub(super) fn solve(goal: &Goal, keeping: Keeping, foresight: Foresight, cx: &mut Context) -> Result<Solved> {
    let build = |cx: &mut Context| {
        for telling in [Telling::WhileSmall, Telling::Merged(Default::default()), Telling::AsWritten] {
            let mut builder = Builder::new(goal, keeping, Throws::new(cx.detail != Detail::Chances), cx);
            builder.room.foresight = Some(foresight);
            if let Some(built) = builder.build_to_tell(telling)? {
                return Ok(built);
            }
        }
        unreachable!("any game can be told as it is written")
    };
    let Built { mut game, values, is_scored, scores_outcome, scores_chances, offered, moves, .. } =
        enumerating(cx, build)?;
    let solution = if is_scored { picked(&mut game, cx)? } else { Solution::of_no_picks(game.graph.len()) };
    let score = solution.value(0).ok_or_else(|| {
        Fault::because(
            Cause::Limit,
            "floats find no bound on this game's score, since it has a loop that costs nothing",
        )
        .help("give the loop a cost or a limit, or let fractions try for longer: --method exact")
    })?;
    // What was cut from an endless throw may lead to any score at all.
    let is_proved = !game.has_cut_throws() || (scores_chances && !game.adds());
    let score = match score.estimate().filter(|_| !is_proved) {
        Some(near) => Estimate { sure: Interval { low: f64::NEG_INFINITY, high: f64::INFINITY }, ..*near }.into(),
        None => score,
    };
    let played = game.played(&solution.picks, &mut cx.budget)?;
    let playbook = moves.map(|moves| Playbook { game, solution, moves });
    Ok(Solved { played, values, score, is_scored, scores_outcome, offered, playbook })
}

/// In floats, and then in fractions if they are allowed and affordable.
fn picked(game: &mut Game, cx: &mut Context) -> Result<Solution> {
    let mut solution = game.solve_in_floats(&mut cx.budget)?;
    if cx.settings.method != MethodChoice::Float {
        let outer = cx.budget.begin(u64::MAX, fraction_allowance(cx));
        let exact = game.solve_in_fractions(&mut solution, &mut cx.budget);
        cx.budget.end(outer);
        match exact {
            Err(fault)
                if matches!(fault.cause, Cause::NotExact | Cause::Limit)
                    && cx.settings.method != MethodChoice::Exact => {}
            other => other?,
        }
    }
    game.break_ties(&mut solution, &mut cx.budget)?;
    game.throw_mixes(&solution, &mut cx.budget).map(|()| solution)
}
