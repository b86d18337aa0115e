//! `best` and `play`: solves a game where it must or can, and otherwise leaves it to the sampler.

mod limits;
mod report;
mod steps;
mod track;

use std::sync::Arc;

pub(crate) use report::playtest;
pub(crate) use track::track;

use super::play::{Keeping, solve};
use super::sample::play::{offers, refuse_if_too_large, study};
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Accuracy, Best, Context, Detail, Goal, Key, Meta, Search, Style, Tag, Value};
use crate::number::Method;
use crate::settings::MethodChoice;

/// What is spent on solving a game that could be sampled instead.
const WORTH_SOLVING: u64 = 2_000_000_000;

/// The rule with its choices made, as an ordinary roll.
pub(crate) fn settled(goal: Goal, cx: &mut Context) -> Result<Value> {
    cx.met_choice = true;
    let key = Key::of_call(Meta::of(Tag::Goal, (goal.low, goal.playtest, cx.detail)), &goal.parts());
    if let Some(solved) = cx.recalled(&key) {
        return Ok(solved);
    } else if let Some((fault, _)) = cx.memos().too_hard.get(&key) {
        return Err(fault.clone());
    }
    cx.check_stack()?;
    if cx.deep_calls.insert(key.clone(), ()).is_some() {
        let name = goal.name();
        return Err(Fault::new(format!("this `{name}` needs its own result, so it would go on for ever")).help(
            format!("leave `{name}` out of the rule that comes back to itself, and put it once round the whole"),
        ));
    }
    let keeping = if cx.detail == Detail::Chances { Keeping::Nothing } else { Keeping::Moves };
    let (best, accuracy) = cx.tracing(|cx| {
        if goal.playtest && cx.detail == Detail::Strategy {
            // A report gives no advice, so it needs no names, which would keep like states apart.
            return without_words(cx, |cx| settle(goal, keeping, true, cx));
        }
        settle(goal, keeping, true, cx)
    });
    cx.deep_calls.remove(&key);
    if let Some(fault) = best.as_ref().err().filter(|fault| fault.cause == Cause::Limit) {
        cx.memos().too_hard.insert(key.clone(), fault.clone(), accuracy, 500);
    }
    let best = best?;
    let (bytes, roll) = (best.bytes(), best.value());
    cx.memos().calls.insert(key, roll.clone(), accuracy, bytes);
    Ok(roll)
}

fn without_words<T>(cx: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    let detail = cx.detail;
    cx.set_detail(Detail::Chances);
    let result = work(cx);
    cx.met_choice = true;
    cx.set_detail(detail);
    cx.met_choice = true;
    result
}

/// `is_new` unless the names in its limits are known to be offered.
fn settle(goal: Goal, keeping: Keeping, is_new: bool, cx: &mut Context) -> Result<Best> {
    let plays = |style: Style| goal.tactics.iter().any(|tactic| tactic.style == style);
    let (must, searches) = (needs_solving(&goal, cx)?, plays(Style::Search));
    let is_thrown = cx.detail == Detail::Moves || (cx.settings.method == MethodChoice::Sample && !cx.inside_roll);
    let may_sample = !must && (searches || matches!(cx.settings.method, MethodChoice::Auto | MethodChoice::Sample));
    let solved = if may_sample && is_thrown && !searches {
        None
    } else {
        let work = if may_sample { cx.budget.scaled(WORTH_SOLVING) } else { u64::MAX };
        let (outer, accuracy, start) = (cx.budget.begin(work, u64::MAX), cx.accuracy, cx.budget.spent());
        let solved = solve(&goal, keeping, (work, refuse_if_too_large), cx);
        cx.budget.end(outer);
        match solved {
            // Floats that only looked ahead have no part in a score that was proved in fractions.
            Ok(solved) if solved.score.exact().is_some() && cx.accuracy.method == Method::Float => {
                cx.accuracy = accuracy;
                Some(solved)
            }
            Ok(solved) => Some(solved),
            Err(fault) if may_sample && matches!(fault.cause, Cause::Limit | Cause::TooMuchWork) => None,
            Err(fault) if must && fault.message.starts_with("this game is too large") => {
                return Err(goal.too_large(&fault));
            }
            // Whatever happened to be running when the work ran out is not to blame.
            Err(fault)
                if fault.cause == Cause::OutOfWork && cx.budget.spent() - start > cx.budget.scaled(WORTH_SOLVING) =>
            {
                return Err(goal.too_large(
                    &fault.reworded(|words| words.replace("this needs", "this game is too large to solve: it needs")),
                ));
            }
            Err(fault) => return Err(fault),
        }
    };
    if is_new {
        limits::check(&goal, solved.as_ref().map_or(&[], |solved| &solved.offered), cx)?;
    }
    let search = match &solved {
        _ if !searches => None,
        // Where the whole game can be seen, looking forward from each decision comes to that.
        Some(_) => Some(Search::default()),
        None => Some(study(&goal, cx)?),
    };
    search.iter().for_each(|search| cx.accuracy.include(Accuracy::of_search(search.playouts)));
    Ok(Best { goal, solved, search: search.map(Arc::new), watch: None })
}

/// Whether a side that plays `"best"` has anything to choose. A game for one player leaves `theirs` as it is.
fn needs_solving(goal: &Goal, cx: &mut Context) -> Result<bool> {
    let [ours, theirs] = [false, true].map(|enemy| goal.tactic(enemy).style == Style::Best);
    let mut chooses = ours && theirs;
    if ours != theirs {
        let mut offered = |choice: &crate::model::Choice| {
            chooses |= choice.enemy == theirs;
            chooses
        };
        match offers(&goal.rule, (goal.span, 200), &mut offered, cx) {
            Err(fault) if matches!(fault.cause, Cause::Interrupted | Cause::OutOfWork) => return Err(fault),
            // A game at random may go where no tactic would, or on for ever.
            tried => chooses |= tried.is_err(),
        }
    }
    Ok(chooses)
}
