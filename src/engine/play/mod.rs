//! `best`: follows a rule to every state that it can reach, solves that game, and keeps the way to play it.

mod builder;
mod order;
mod rerolls;
mod scores;
mod size;
mod throws;

use super::listing::enumerating;
use super::method::fraction_allowance;
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Accuracy, Best, Context, Goal, Key, Meta, Playbook, Tag, Value};
use crate::number::Method;
use crate::settings::MethodChoice;
use builder::{Builder, Built};

/// The rule with its choices made, as an ordinary roll.
pub(crate) fn best(goal: Goal, cx: &mut Context) -> Result<Value> {
    cx.met_choice = true;
    let key = Key::of_call(Meta::of(Tag::Goal, (goal.low, cx.detail)), &[goal.rule.clone(), goal.by.clone()]);
    if let Some((solved, accuracy)) = cx.calls.get(&key) {
        cx.accuracy.include(*accuracy);
        return Ok(solved.clone());
    } else if let Some((fault, _)) = cx.too_hard.get(&key) {
        return Err(fault.clone());
    }
    cx.check_stack()?;
    if cx.deep_calls.insert(key.clone(), ()).is_some() {
        return Err(Fault::new("this `best` needs its own result, so it would go on for ever")
            .help("leave `best` out of the rule that comes back to itself, and put it once round the whole"));
    }
    let (solved, accuracy) = cx.tracing(|cx| {
        // Floats that only looked ahead have no part in a score that was proved in fractions.
        solve(goal, cx).inspect(|best| {
            if best.score.exact().is_some() && cx.accuracy.method == Method::Float {
                cx.accuracy = Accuracy::default();
            }
        })
    });
    cx.deep_calls.remove(&key);
    if let Some(fault) = solved.as_ref().err().filter(|fault| fault.cause == Cause::Limit) {
        cx.too_hard.insert(key.clone(), fault.clone(), accuracy, 500);
    }
    let solved = solved?;
    let shown = solved.playbook.as_ref().map_or(0, |playbook| playbook.game.graph.len());
    let bytes = 500 + 50 * solved.played.graph.len() + 200 * solved.values.len() + 300 * shown;
    let roll = solved.value();
    cx.calls.insert(key, roll.clone(), accuracy, bytes);
    Ok(roll)
}

fn solve(goal: Goal, cx: &mut Context) -> Result<Best> {
    let Built { mut game, values, scores_outcome, moves } = enumerating(cx, |cx| Builder::build(&goal, cx))?;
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
    let score = solution.value(0).ok_or_else(|| {
        Fault::because(
            Cause::Limit,
            "floats find no bound on this game's score, since it has a loop that costs nothing",
        )
        .help("give the loop a cost or a limit, or let fractions try for longer: --method exact")
    })?;
    let played = game.played(&solution.picks, &mut cx.budget)?;
    let playbook = moves.map(|moves| Playbook { game, solution, moves });
    Ok(Best { goal, played, values, score, scores_outcome, playbook })
}
