//! The states of a `may_reroll`, and the ways in which players speak of which dice to keep.

use super::cases::Case;
use super::facts::Facts;
use super::wording::any_of;
use super::{Played, Sheet};
use crate::answer::Usage;
use crate::diagnostic::Result;
use crate::model::{Context, Hand, Move, Options, Rerolls, Value};
use crate::prob::game::{Graph, State};
use crate::prob::{Budget, OrderedMap};
use crate::sorting::{Sorting, distinct};

/// A die as it lies: its face, and its kind where a pool has several.
type Shown = (Value, Option<String>);

/// One decision. Dice go from the lowest up.
struct Seen<'a> {
    state: State,
    rerolls: &'a Rerolls,
    /// As [`Self::hand`], by their numbers in `rerolls`.
    faces: Vec<u32>,
    hand: Vec<Shown>,
    again: Vec<Shown>,
    up_to: usize,
}

/// What to say in a rule, with the habit that it stands for. One with none names the dice of a single hand.
type Words = OrderedMap<String, Option<Habit>>;

/// A way to say which dice are thrown again.
#[derive(Clone)]
enum Habit {
    KeepAll,
    ThrowAll,
    /// These faces, the lowest first where only some may be thrown.
    Throw(Vec<Shown>),
    Lowest(usize),
    Highest(usize),
    KeepLargestSet,
    KeepSets,
    KeepOneOfEach(i64, i64),
}

pub(super) fn sheet<'a>(moves: &[(State, &'a Move)], played: Played<'a>, cx: &mut Context) -> Result<Sheet<'a>> {
    let (graph, picks) = (&played.playbook.game.graph, &played.playbook.solution.picks);
    let (mut facts, mut states, mut seen) = (Facts::default(), Vec::new(), Vec::new());
    let mut options = OrderedMap::<String, f64>::default();
    let mut groups = OrderedMap::<(Option<&str>, u32), Vec<Case>>::default();
    for &(_, shown) in moves {
        let Move::Rerolls(decision, rerolls) = shown else { continue };
        let Options::Rerolls { dice, up_to, .. } = &decision.choice().options else { continue };
        let kinds: Vec<_> = dice.iter().map(|(die, _)| (dice.len() > 1).then(|| die.to_string())).collect();
        let shown = |&face: &u32| (rerolls.faces[face as usize].clone(), kinds[rerolls.hands.kind_of(face)].clone());
        for round in 0..rerolls.times {
            for (place, hand) in rerolls.hands.hands().enumerate() {
                let state = rerolls.hands.decision(rerolls.first, round, place);
                if played.playbook.solution.values[state as usize].value.is_nan() {
                    continue;
                }
                cx.budget.spend(1000 + 300 * hand.len() as u64)?;
                let kept = rerolls.hands.held(rerolls.first, graph.settles_on(state, picks).0);
                facts.add_state(decision, cx)?;
                facts.set("re-rolls left", &Value::Int((rerolls.times - round).into()));
                match &kinds[..] {
                    [_] => facts.set(
                        if hand.len() == 1 { "the die" } else { "dice" },
                        &Hand::whole(rerolls.dice(hand), Value::Nothing),
                    ),
                    _ => facts.set("dice", &Value::text(rerolls.named(hand, dice), 0)),
                }
                let entry = options.entry(rerolls.action(hand, kept, dice));
                let position = played.position(state, entry.index());
                *entry.or_default() += position.visits;
                let case = Case { state: states.len() as u32, action: position.take, weight: position.visits };
                groups
                    .entry((decision.purpose.map(|name| name.as_str()), rerolls.times - round))
                    .or_default()
                    .push(case);
                let again = Rerolls::thrown_again(hand, kept).iter().map(shown).collect();
                seen.push(Seen {
                    state,
                    rerolls,
                    faces: hand.to_vec(),
                    hand: hand.iter().map(shown).collect(),
                    again,
                    up_to: *up_to as usize,
                });
                states.push(position);
            }
        }
    }
    let mut words: Words = options.keys().map(|name| (name.clone(), None)).collect();
    groups.values_mut().try_for_each(|cases| name_habits(cases, &seen, &mut words, &mut cx.budget))?;
    let several_rounds = groups.keys().any(|(_, left)| *left > 1);
    let heading = |(purpose, left): (Option<&str>, u32)| {
        let left = if left == 1 { "the last re-roll".to_owned() } else { format!("{left} re-rolls left") };
        match purpose {
            Some(name) if several_rounds => format!("For `{name}`, with {left}"),
            Some(name) => format!("For `{name}`"),
            None => format!("With {left}"),
        }
    };
    let mut counts = vec![0.0; 1 + seen.iter().map(|own| own.again.len()).max().unwrap_or(0)];
    seen.iter().zip(&states).for_each(|(own, state)| counts[own.again.len()] += state.visits);
    let name = |count: usize| {
        if count == 0 {
            "keep all".to_owned()
        } else {
            format!("re-roll {}", super::super::words::counted(count, "die", "dice"))
        }
    };
    let (verdicts, habits) = (verdicts(&seen), words.values().cloned().collect::<Vec<_>>());
    let leads = move |state: u32, action: u32| {
        let seen = &seen[state as usize];
        let again = habits[action as usize].as_ref().map(|habit| habit.again(seen)).unwrap_or_default();
        (seen.state, seen.after(&again, graph).unwrap_or(graph.target(seen.state, 0)))
    };
    Ok(Sheet {
        title: "The re-roll".to_owned(),
        leads: Box::new(leads),
        enemy: false,
        facts,
        states,
        groups: groups.into_iter().map(|(key, cases)| (heading(key), cases)).collect(),
        words: words.into_keys().collect(),
        shares: counts.into_iter().enumerate().map(|(count, times)| (name(count), times)).collect(),
        verdicts,
        options: options.into_iter().map(|(name, times)| Usage { name, times, needed: true }).collect(),
    })
}

/// A tie goes to fewer dice, so what best play never throws again is never worth throwing.
fn verdicts(seen: &[Seen]) -> Vec<String> {
    let thrown = distinct(seen.iter().flat_map(|own| &own.again));
    let all = distinct(seen.iter().flat_map(|own| &own.hand));
    let [most, allowed] =
        [|own: &Seen| own.again.len(), |own: &Seen| own.up_to].map(|of| seen.iter().map(of).max().unwrap_or(0));
    let never: Vec<Shown> = all.into_iter().filter(|die| thrown.binary_search(die).is_err()).cloned().collect();
    if most == 0 {
        return vec!["Never worth taking: any re-roll.".to_owned()];
    }
    let faces = (!never.is_empty()).then(|| format!("Never worth re-rolling: {}.", faces(&never)));
    faces
        .into_iter()
        .chain((most < allowed).then(|| format!("It is never worth re-rolling more than {most}.")))
        .collect()
}

/// Words the cases by as few habits as it can, the one that fits most cases first.
fn name_habits(cases: &mut [Case], seen: &[Seen], words: &mut Words, budget: &mut Budget) -> Result<()> {
    let of = |case: &Case| &seen[case.state as usize];
    let mut open: Vec<&mut Case> = cases.iter_mut().filter(|case| case.weight > 0.0).collect();
    let dice = open.iter().map(|case| of(case).hand.len()).max().unwrap_or(0);
    if dice == 1 {
        let [keep, again] = [("keep", Habit::KeepAll), ("re-roll", Habit::ThrowAll)]
            .map(|(word, habit)| words.insert_full(word.to_owned(), Some(habit)).0 as u32);
        open.into_iter().for_each(|case| case.action = if of(case).again.is_empty() { keep } else { again });
        return Ok(());
    }
    let all = distinct(open.iter().flat_map(|case| &of(case).hand));
    let thrown = distinct(open.iter().flat_map(|case| of(case).again.iter().cloned()));
    let mut habits = vec![Habit::KeepAll, Habit::ThrowAll, Habit::Throw(thrown)];
    if all.iter().all(|(_, kind)| kind.is_none()) && all.len() <= 20 {
        let faces = || all.iter().map(|die| (*die).clone());
        habits.extend((1..all.len()).map(|count| Habit::Throw(faces().take(count).collect())));
        habits.extend((1..all.len()).map(|count| Habit::Throw(faces().skip(count).collect())));
        habits.extend(all.iter().map(|kept| Habit::Throw(faces().filter(|face| face != *kept).collect())));
        habits.extend([Habit::KeepLargestSet, Habit::KeepSets]);
        habits.extend((1..dice.min(6)).flat_map(|count| [Habit::Lowest(count), Habit::Highest(count)]));
        let numbers: Vec<i64> =
            faces().filter_map(|(face, _)| if let Value::Int(n) = face { Some(n) } else { None }).collect();
        let runs = (2..=dice.min(6)).rev().flat_map(|length| numbers.windows(length));
        habits.extend(runs.map(|run| Habit::KeepOneOfEach(run[0], run[run.len() - 1])));
    }
    let limited = open.iter().any(|case| of(case).up_to < of(case).hand.len());
    if limited {
        habits.order_by_key(|habit| matches!(habit, Habit::Throw(_)));
    }
    budget.spend((open.len() * habits.len() * (80 + 25 * dice)) as u64)?;
    let fits = |case: &Case| {
        habits.iter().map(|habit| habit.again(of(case)).into_iter().eq(&of(case).again)).collect::<Vec<bool>>()
    };
    let mut open: Vec<(Vec<bool>, &mut Case)> = open.drain(..).map(|case| (fits(case), case)).collect();
    // Unless one habit says it all, a hand that is kept is said to be kept.
    if !(0..habits.len()).any(|habit| open.iter().all(|(fits, _)| fits[habit])) {
        open.iter_mut().filter(|(fits, _)| fits[0]).for_each(|(fits, _)| fits[1..].fill(false));
    }
    while let Some((count, best)) = (0..habits.len())
        .rev()
        .map(|habit| (open.iter().filter(|(fits, _)| fits[habit]).count(), habit))
        .max_by_key(|(count, _)| *count)
    {
        if count == 0 {
            break;
        }
        let action = words.insert_full(habits[best].words(limited), Some(habits[best].clone())).0 as u32;
        open.extract_if(.., |(fits, _)| fits[best]).for_each(|(_, case)| case.action = action);
    }
    Ok(())
}

impl Seen<'_> {
    /// Where it leads to throw these dice again. None if that is not allowed.
    fn after(&self, again: &[&Shown], graph: &Graph) -> Option<State> {
        let mut again = again.iter().peekable();
        let kept = self.faces.iter().zip(&self.hand).filter(|(_, die)| again.next_if(|own| **own == *die).is_none());
        let kept: Vec<u32> = kept.map(|(face, _)| *face).collect();
        let (Rerolls { hands, first, .. }, mut stages) = (self.rerolls, vec![self.state]);
        while let Some(stage) = stages.pop() {
            let held = hands.held(*first, stage);
            if held == kept {
                return Some(graph.target(stage, 0));
            } else if Rerolls::thrown_again(held, &kept).len() + kept.len() == held.len() {
                stages.extend(graph.edges(stage).skip(1).map(|(to, _)| to));
            }
        }
        None
    }
}

impl Habit {
    /// The dice that it throws again, from the lowest up.
    fn again<'a>(&self, Seen { hand, up_to, .. }: &'a Seen) -> Vec<&'a Shown> {
        let sets = || hand.chunk_by(|a, b| a == b);
        match self {
            Self::KeepAll => Vec::new(),
            Self::ThrowAll => hand.iter().collect(),
            Self::Throw(faces) => hand.iter().filter(|die| faces.contains(die)).take(*up_to).collect(),
            Self::Lowest(count) => hand.iter().take(*count).collect(),
            Self::Highest(count) => hand.iter().skip(hand.len().saturating_sub(*count)).collect(),
            Self::KeepLargestSet => {
                let largest = sets().max_by_key(|set| set.len()).map(|set| &set[0]);
                hand.iter().filter(|die| Some(*die) != largest).collect()
            }
            Self::KeepSets => sets().filter(|set| set.len() == 1).flatten().collect(),
            Self::KeepOneOfEach(low, high) => {
                let wanted = |set: &[Shown]| set[0].0.to_i64().is_some_and(|face| (*low..=*high).contains(&face));
                sets().flat_map(|set| &set[usize::from(wanted(set))..]).collect()
            }
        }
    }

    /// `limited` if not all the dice may be thrown again.
    fn words(&self, limited: bool) -> String {
        let some = |count: usize| if count == 1 { "die".to_owned() } else { format!("{count} dice") };
        match self {
            Self::KeepAll => "keep all".to_owned(),
            Self::ThrowAll => "re-roll all".to_owned(),
            Self::Throw(wanted) if limited => format!("re-roll {}, the lowest first, as far as allowed", faces(wanted)),
            Self::Throw(wanted) => format!("re-roll every {}", faces(wanted)),
            Self::Lowest(count) => format!("re-roll the lowest {}", some(*count)),
            Self::Highest(count) => format!("re-roll the highest {}", some(*count)),
            Self::KeepLargestSet => {
                "keep the largest set (the highest, if there is a tie) and re-roll the rest".to_owned()
            }
            Self::KeepSets => "keep the dice that match another and re-roll the rest".to_owned(),
            Self::KeepOneOfEach(low, high) => format!("keep one each of {low} to {high} and re-roll the rest"),
        }
    }
}

/// `1 to 3`, `1 or 6`, or `1 to 4 on a d8 and 1 to 3 on a d6`.
fn faces(dice: &[Shown]) -> String {
    let mut kinds = OrderedMap::<&Option<String>, Vec<&Value>>::default();
    dice.iter().for_each(|(face, kind)| kinds.entry(kind).or_default().push(face));
    let named = kinds.into_iter().map(|(kind, faces)| {
        let follows =
            |a: &&Value, b: &&Value| matches!((a, b), (Value::Int(a), Value::Int(b)) if a.checked_add(1) == Some(*b));
        let runs = faces.chunk_by(follows).flat_map(|run| match run {
            [first, _, .., last] => vec![format!("{first} to {last}")],
            _ => run.iter().map(ToString::to_string).collect(),
        });
        any_of(runs.collect()) + &kind.as_ref().map_or(String::new(), |kind| format!(" on a {kind}"))
    });
    named.collect::<Vec<_>>().join(" and ")
}
