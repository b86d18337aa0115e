//! `track`: a reading of the state after each step of a game.

use super::settle;
use super::steps::{self, Steps};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine::chances;
use crate::engine::play::Keeping;
use crate::engine::sample::play::{Seen, offers, watched};
use crate::model::{Best, Context, Goal, Mark, Name, Record, Tactic, Value, Watch};
use crate::prob::OrderedMap;

const ASK_FOR_TACTICS: &str = "say how it is played: track(play(…, ours: \"random\", theirs: \"random\"), …)";

/// The items, the number of steps that are taken, and the reading after each step that can be, from step 0.
struct Tracked {
    items: Value,
    length: Value,
    readings: Vec<Value>,
}

pub(crate) fn track(game: &Value, reading: &Value, span: Span, cx: &mut Context) -> Result<Value> {
    let again;
    let best = match Best::of(game) {
        Some(best) if best.solved.as_ref().is_none_or(|solved| solved.playbook.is_some()) => best,
        known => {
            let goal = known.map_or_else(|| without_choices(game, span, cx), |best| Ok(best.goal.clone()))?;
            again = settle(goal, Keeping::Moves, false, cx)?;
            &again
        }
    };
    let tracked = if best.solved.is_some() { solved(best, reading, cx) } else { sampled(best, reading, cx) }?;
    let Tracked { items, length, readings } = tracked;
    let (length, names) = (chances(&length, cx)?, ["item", "played", "value"].map(Name::new));
    let mut steps = Vec::new();
    for (step, item) in (1..).zip(items.parts()) {
        let played = length.chance_that(|taken| taken.to_i64() >= Some(step as i64), cx)?;
        let fields = [item.clone(), played.into(), readings[step.min(readings.len() - 1)].clone()];
        steps.push(Record::value(names.into_iter().zip(fields).collect()));
    }
    Ok(Value::list(steps))
}

/// A rule as a game in which nobody decides.
fn without_choices(rule: &Value, span: Span, cx: &mut Context) -> Result<Goal> {
    let mut unsettled = None;
    let tried = offers(rule, (span, 200), &mut |choice| unsettled.insert(choice.unsettled()).span.is_some(), cx);
    match (unsettled, tried) {
        (Some(fault), _) => Err(fault.label("no tactic makes this choice").help(ASK_FOR_TACTICS)),
        (_, Err(fault)) if fault.cause != Cause::Limit => Err(fault),
        _ => Ok(Goal { tactics: [Tactic::RANDOM; 2], has_no_choices: true, ..Goal::of(rule.clone(), span) }),
    }
}

fn solved(best: &Best, reading: &Value, cx: &mut Context) -> Result<Tracked> {
    let steps = Steps::of(best, cx)?.map_err(untrackable)?;
    let marks = || steps.marks.iter().map(|(_, mark)| *mark);
    let items = marks().map(Mark::items).max_by_key(|items| items.parts().size_hint().0).cloned().unwrap_or_default();
    let after = |step: usize| {
        let is_last = |mark: &Mark| mark.taken == step || (mark.over && mark.taken < step);
        steps.stopped(|mark, cx| is_last(mark).then(|| mark.read(reading, cx)).transpose(), cx)
    };
    let readings = (0..=marks().map(|mark| mark.taken).max().unwrap_or(0)).map(after).collect::<Result<_>>()?;
    Ok(Tracked { items, length: steps.length(cx)?, readings })
}

fn sampled(best: &Best, reading: &Value, cx: &mut Context) -> Result<Tracked> {
    let watch = Some(Watch::Track(reading.clone()));
    let game = Best { goal: best.goal.clone(), solved: None, search: best.search.clone(), watch };
    let (seen, _) = watched(game, cx.settings.samples, cx)?;
    let longest = seen.iter().map(|(seen, _)| if let Seen::Over(steps, _) = seen { *steps } else { 0 }).max();
    let (mut items, mut lengths) = (Value::Nothing, OrderedMap::<Value, u64>::default());
    let mut readings = vec![OrderedMap::<Value, u64>::default(); 1 + longest.unwrap_or(0).max(1)];
    for (seen, count) in seen {
        match seen {
            Seen::Turns(count) => return Err(untrackable(count)),
            Seen::Items(own, _) if own.parts().count() >= items.parts().count() => items = own,
            Seen::Step(step, value) => *readings[step].entry(value).or_default() += count,
            Seen::Over(steps, value) => {
                cx.budget.spend(40 * (readings.len() - steps) as u64)?;
                *lengths.entry(Value::count(steps)).or_default() += count;
                readings[steps + 1..].iter_mut().for_each(|later| *later.entry(value.clone()).or_default() += count);
            }
            _ => {}
        }
    }
    let length = steps::sampled_length(lengths.into_iter().collect(), items.parts().count(), &best.goal, cx);
    let roll = |counts: OrderedMap<Value, u64>| steps::sampled(counts.into_iter().collect(), reading, &best.goal, cx);
    Ok(Tracked { items, length, readings: readings.into_iter().map(roll).collect() })
}

/// For a game with so many outermost `in_turn`s.
#[cold]
fn untrackable(count: usize) -> Fault {
    if count == 0 {
        return Fault::new(
            "`track` follows the steps of an `in_turn` with dice or choices in it, and this can end without one",
        )
        .help("write the game as steps: in_turn(1..6, start: …, step: (g, turn) => …)");
    }
    Fault::new("`track` follows one `in_turn`, and this game has several, one after another")
        .help("put one round them all: in_turn([\"deploy\", \"battle\"], start: …, step: (g, phase) => …)")
}
