//! The playtest report. What an option is worth is what its side loses without it (Jaffe and others, "Evaluating
//! Competitive Game Balance with Restricted Play", 2012).

use super::steps::{Steps, roll_of, sampled, sampled_length};
use super::{settle, without_words};
use crate::answer::{Distribution, Playtest, Worth};
use crate::diagnostic::{Cause, Result};
use crate::engine::play::Keeping;
use crate::engine::sample::play::{Seen, games_for, watched};
use crate::engine::{chances_to_show, moments, statistics, with_dist};
use crate::model::{Best, Context, Goal, Limit, Move, Solved, Style, Tactic, Value, Verdict, Watch};
use crate::number::Number;
use crate::prob::OrderedMap;
use crate::prob::game::Step;

/// For the game itself if it is sampled, and for all the games with something taken away.
const WORK: [u64; 2] = [1_000_000_000, 3_000_000_000];
const FEWEST_GAMES: u64 = 50;
const MOST_GAMES: u64 = 100_000;
/// Of each side.
const MOST_OPTIONS: usize = 12;

/// What happens in a game, on average.
#[derive(Default)]
struct Facts {
    result: Value,
    /// The number of steps of its outermost `in_turn`, and what that calls one.
    length: Option<(Value, String)>,
    decisions: [f64; 2],
    /// By the side and the name: whether that is a field's, and how often it is offered and taken.
    offers: OrderedMap<(bool, Value), (bool, f64, f64)>,
}

impl Facts {
    fn note(&mut self, seen: Seen, times: f64) {
        match seen {
            Seen::Decision(enemy) => self.decisions[usize::from(enemy)] += times,
            Seen::Offer { enemy, name, is_field, taken } => {
                let own = self.offers.entry((enemy, name)).or_default();
                *own = (own.0 || is_field, own.1 + times, own.2 + if taken { times } else { 0.0 });
            }
            _ => {}
        }
    }
}

pub(crate) fn playtest(best: &Best, cx: &mut Context) -> Result<Playtest> {
    without_words(cx, |cx| report(best, cx))
}

fn report(best: &Best, cx: &mut Context) -> Result<Playtest> {
    let goal = &best.goal;
    let facts = match best.solved.as_ref().map(|solved| solved.playbook.is_some()) {
        Some(true) => from_graph(best, cx)?,
        Some(false) => from_graph(&settle(goal.clone(), Keeping::Moves, false, cx)?, cx)?,
        None => from_games(best, cx)?,
    };
    let chances = chances_to_show(&facts.result, cx)?;
    let is_score = |outcome: &Value| outcome.is_numeric() || Verdict::of(outcome).is_some();
    let is_share = |outcome: &Value| outcome.to_number().is_none_or(|n| (0.0..=1.0).contains(&n.to_f64()));
    let percent = chances.outcomes().iter().all(is_share);
    let score = chances.outcomes().iter().all(is_score).then(|| mean_score(&facts.result, cx)).transpose()?;
    let mut options = options(goal, &facts);
    let share = cx.budget.scaled(WORK[1]) / options.len().max(1) as u64;
    for (worth, restricted) in options.iter_mut().filter(|_| score.is_some()) {
        let Some((without, score)) = score_with(restricted, best, share, cx)?.zip(score.as_ref()) else { continue };
        let loss = if worth.enemy == goal.low { score.minus(&without) } else { without.minus(score) }?;
        (worth.without, worth.loss) = (Some(without.with_percent(percent)), Some(loss.with_percent(percent)));
    }
    let length = facts.length.map(|(roll, name)| Ok((name, distribution(&roll, cx)?))).transpose()?;
    Ok(Playtest {
        tactics: goal.tactics.each_ref().map(Tactic::to_string),
        aims_low: goal.low,
        result: with_dist!(&chances, dist => statistics::distribution(dist, &facts.result, cx))?,
        score: score.map(|score| score.with_percent(percent)),
        length,
        decisions: facts.decisions,
        options: options.into_iter().map(|(worth, _)| worth).collect(),
    })
}

fn distribution(roll: &Value, cx: &mut Context) -> Result<Distribution> {
    with_dist!(&chances_to_show(roll, cx)?, dist => statistics::distribution(dist, roll, cx))
}

/// Each named option, and then each side's skill as a whole, with the game in which it is taken away.
fn options(goal: &Goal, facts: &Facts) -> Vec<(Worth, Goal)> {
    let mut options = Vec::new();
    for enemy in [false, true] {
        let (tactic, own) = (goal.tactic(enemy), facts.offers.iter().filter(|((its, _), _)| *its == enemy));
        let mut add = |option: Option<String>, (offered, taken), tactic: Tactic| {
            let mut goal = goal.clone();
            goal.tactics[usize::from(enemy)] = tactic;
            options.push((Worth { enemy, option, offered, taken, without: None, loss: None }, goal));
        };
        // Where a side has options that are written with names, its texts are only whom or what they are used on.
        let has_fields = own.clone().any(|(_, (is_field, ..))| *is_field);
        let named = own.filter(|(_, (is_field, offered, _))| *is_field == has_fields && *offered > 0.0);
        for ((_, name), (_, offered, taken)) in named.take(MOST_OPTIONS) {
            let never = Limit { forced: false, names: vec![name.clone()] };
            add(Some(name.datum().cell(None)), (*offered, *taken), tactic.clone().limited(never));
        }
        let decisions = facts.decisions[usize::from(enemy)];
        if tactic.style != Style::Random && decisions > 0.0 {
            add(None, (decisions, decisions), Tactic { style: Style::Random, ..tactic.clone() });
        }
    }
    options
}

fn from_graph(best: &Best, cx: &mut Context) -> Result<Facts> {
    let Some((solved, playbook)) = best.solved.as_ref().and_then(|it| Some((it, it.playbook.as_ref()?))) else {
        return from_games(best, cx);
    };
    let mut facts = Facts { result: result(best, solved, cx)?, ..Facts::default() };
    // A game that may never end is refused here, before its visits are counted.
    chances_to_show(&facts.result, cx)?;
    if let Ok(steps) = Steps::of(best, cx)? {
        facts.length = Some((steps.length(cx)?, steps.marks[0].1.item_name()));
    }
    let (graph, picks) = (&playbook.game.graph, &playbook.solution.picks);
    let visits = playbook.game.visits(picks, &mut cx.budget)?;
    for (&state, shown) in playbook.moves.iter().filter(|(state, _)| visits[**state as usize] > 0.0) {
        let visits = visits[state as usize];
        match shown {
            Move::Choose(decision, edges) => {
                let (choice, is_random) = (decision.choice(), matches!(graph.step(state), Step::Throw(_)));
                let allowed = best.goal.tactic(choice.enemy).allowed(choice);
                let taken = if is_random { &edges[..] } else { &edges[picks[state as usize] as usize..][..1] };
                cx.budget.spend(200 * (taken.len() * allowed.len()) as u64)?;
                let seen = taken.iter().flat_map(|option| Seen::at(choice, &allowed, *option));
                seen.for_each(|seen| facts.note(seen, visits / taken.len() as f64));
            }
            Move::Secret(decision, options) => {
                let mixes = playbook.mixes(state, options);
                for (side, own) in decision.choice().sides().into_iter().flatten().enumerate() {
                    let allowed = best.goal.tactic(own.enemy).allowed(&own);
                    for (place, share) in mixes.taken(side) {
                        cx.budget.spend(200 * allowed.len() as u64)?;
                        Seen::at(&own, &allowed, options[side][place])
                            .for_each(|seen| facts.note(seen, visits * share));
                    }
                }
            }
            Move::Rerolls(..) => facts.decisions[0] += visits,
            _ => {}
        }
    }
    Ok(facts)
}

/// The roll of what a solved game scores.
fn result(best: &Best, solved: &Solved, cx: &mut Context) -> Result<Value> {
    let values = solved.values.iter().map(|value| best.goal.scored(value, cx)).collect::<Result<_>>()?;
    let solved = Some(solved.unscored(solved.played.without_scores(), values));
    let roll = roll_of(Best { goal: best.goal.clone(), solved, search: best.search.clone(), watch: None }, cx)?;
    Ok(roll.thrown(best.goal.span))
}

fn from_games(best: &Best, cx: &mut Context) -> Result<Facts> {
    let (seen, games) = games(&best.goal, best, Watch::Report, cx.budget.scaled(WORK[0]), true, cx)?;
    let (mut facts, mut lengths, mut name, mut most) = (Facts::default(), Vec::new(), None, 0);
    let has_turns = !seen.iter().any(|(seen, _)| matches!(seen, Seen::Turns(_)));
    facts.result = results(&seen, best, cx);
    for (seen, count) in seen {
        match seen {
            Seen::Over(steps, _) => lengths.push((Value::count(steps), count)),
            Seen::Items(items, own) => (name, most) = (Some(own.datum().cell(None)), most.max(items.parts().count())),
            seen => facts.note(seen, count as f64 / games as f64),
        }
    }
    facts.length = name.filter(|_| has_turns).map(|name| (sampled_length(lengths, most, &best.goal, cx), name));
    Ok(facts)
}

/// Plays as many games as the work allows, with the search of `best`. Unless it `must`, it plays none where those are few.
fn games(
    goal: &Goal,
    best: &Best,
    watch: Watch,
    work: u64,
    must: bool,
    cx: &mut Context,
) -> Result<(Vec<(Seen, u64)>, u64)> {
    let game = || Best { goal: goal.clone(), solved: None, search: best.search.clone(), watch: Some(watch.clone()) };
    let games = match cx.settings.samples {
        Some(games) => games,
        None => games_for(&game().value(), work, cx)?.min(cx.budget.scaled(MOST_GAMES)),
    };
    if games < FEWEST_GAMES && !must && cx.settings.samples.is_none() {
        return Ok((Vec::new(), 0));
    }
    let unit = if cx.settings.samples.is_some() { 1 } else { 10u64.pow(games.max(10).ilog10()) };
    watched(game(), Some((games / unit * unit).max(FEWEST_GAMES.min(games.max(unit)))), cx)
}

fn results(seen: &[(Seen, u64)], best: &Best, cx: &Context) -> Value {
    let result =
        |(seen, count): &(Seen, u64)| if let Seen::Result(it) = seen { Some((it.clone(), *count)) } else { None };
    sampled(seen.iter().filter_map(result).collect(), &best.goal.by, &best.goal, cx)
}

fn mean_score(result: &Value, cx: &mut Context) -> Result<Number> {
    let chances = chances_to_show(result, cx)?;
    if chances.outcomes().iter().any(|outcome| matches!(outcome, Value::Int(_) | Value::Number(_))) {
        return Ok(moments(result, false, cx)?.mean);
    }
    chances.chance_that(|outcome| *outcome == Value::Truth(true) || Verdict::of(outcome) == Some(Verdict::Win), cx)
}

/// The mean score of the game of `best` under other tactics. None if that needs more than so much work.
fn score_with(goal: &Goal, best: &Best, work: u64, cx: &mut Context) -> Result<Option<Number>> {
    let score = |cx: &mut Context| {
        let other = if best.solved.is_some() { Some(settle(goal.clone(), Keeping::Nothing, false, cx)?) } else { None };
        let other = other.as_ref().unwrap_or(best);
        let result = match &other.solved {
            Some(solved) if solved.is_scored && other.search.is_none() => return Ok(Some(solved.score.clone())),
            Some(solved) => result(other, solved, cx)?,
            None => match games(goal, other, Watch::Result, work, false, cx)? {
                (_, 0) => return Ok(None),
                (seen, _) => results(&seen, other, cx),
            },
        };
        mean_score(&result, cx).map(Some)
    };
    let outer = cx.budget.begin(if cx.settings.samples.is_some() { u64::MAX } else { 2 * work }, u64::MAX);
    let score = score(cx);
    cx.budget.end(outer);
    match score {
        Err(fault) if matches!(fault.cause, Cause::Limit | Cause::TooMuchWork) => Ok(None),
        // Without an option, a game may never end.
        Err(fault) if fault.cause == Cause::Mistake && fault.message.contains("for ever") => Ok(None),
        score => score,
    }
}
