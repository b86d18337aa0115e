//! Counts what happens in many games, for `track` and the playtest report.

use super::{Event, Sides};
use crate::diagnostic::{Fault, Result, Span};
use crate::engine::sample::thrower::Thrower;
use crate::engine::sample::{Accumulator, Counts, TRIAL, run};
use crate::model::{Accuracy, Best, Choice, Context, Goal, Tactic, Value, Watch};
use crate::number::Method;
use crate::prob::OrderedSet;

/// One thing that a game showed.
pub(in crate::engine) enum Seen {
    /// What it scored, or else its outcome.
    Result(Value),
    /// The steps that its one outermost `in_turn` took, with the last reading.
    Over(usize, Value),
    /// The number of a step from 1, and the reading after it.
    Step(usize, Value),
    /// A decision by the enemy or the player.
    Decision(bool),
    /// An option with a name, whether that is a field's, and whether it was taken.
    Offer { enemy: bool, name: Value, is_field: bool, taken: bool },
    /// It had no outermost `in_turn`, or several.
    Turns(usize),
    /// The items of the outermost `in_turn`, and what it calls one.
    Items(Value, Value),
}

impl Seen {
    fn value(self) -> Value {
        let (kind, parts) = match self {
            Self::Result(result) => (0, vec![result]),
            Self::Over(steps, reading) => (1, vec![Value::count(steps), reading]),
            Self::Step(step, reading) => (2, vec![Value::count(step), reading]),
            Self::Decision(enemy) => (3, vec![Value::Truth(enemy)]),
            Self::Offer { enemy, name, is_field, taken } => {
                (4, [enemy, is_field, taken].map(Value::Truth).into_iter().chain([name]).collect())
            }
            Self::Turns(count) => (5, vec![Value::count(count)]),
            Self::Items(items, name) => (6, vec![items, name]),
        };
        Value::list(std::iter::once(Value::Int(kind)).chain(parts).collect())
    }

    fn of(value: &Value) -> Self {
        use Value::{Int, Truth};
        match &value.parts().cloned().collect::<Vec<_>>()[..] {
            [Int(0), result] => Self::Result(result.clone()),
            [Int(1), Int(steps), reading] => Self::Over(*steps as usize, reading.clone()),
            [Int(2), Int(step), reading] => Self::Step(*step as usize, reading.clone()),
            [Int(3), Truth(enemy)] => Self::Decision(*enemy),
            &[Int(4), Truth(enemy), Truth(is_field), Truth(taken), ref name] => {
                Self::Offer { enemy, name: name.clone(), is_field, taken }
            }
            [Int(5), Int(count)] => Self::Turns(*count as usize),
            [Int(6), items, name] => Self::Items(items.clone(), name.clone()),
            _ => unreachable!("made by `value`"),
        }
    }

    /// What one decision shows.
    pub fn at(choice: &Choice, allowed: &[u32], taken: u32) -> impl Iterator<Item = Self> {
        let (enemy, is_field) = (choice.enemy, choice.has_fields());
        let names: OrderedSet<&str> = allowed.iter().filter_map(|option| choice.name(*option as usize)).collect();
        let offer = move |name: &str| {
            let taken = choice.name(taken as usize) == Some(name);
            Self::Offer { enemy, name: Value::text(name, 0), is_field, taken }
        };
        names.into_iter().map(offer).chain((allowed.len() > 1).then_some(Self::Decision(enemy)))
    }
}

/// Counts each item of each outcome.
struct Items(Counts);

impl Accumulator for Items {
    fn new(_: &Value) -> Self {
        Self(Counts::default())
    }

    fn enter(&mut self, outcome: Value) -> Result<()> {
        outcome.parts().try_for_each(|item| self.0.enter(item.clone()))
    }

    fn merge(&mut self, later: Self) -> Result<()> {
        self.0.merge(later.0)
    }
}

/// Each thing that was seen in so many games, or in as many as is usual, with how often; and how many they were.
pub(in crate::engine) fn watched(best: Best, games: Option<u64>, cx: &mut Context) -> Result<(Vec<(Seen, u64)>, u64)> {
    let seed = cx.settings.seed;
    let sample = run::<Items>(&best.value(), games, seed, cx)?;
    cx.accuracy.include(Accuracy::new(Method::Sample { samples: sample.throws, seed }, 0.0));
    Ok((sample.accumulator.0.listed().iter().map(|(seen, count)| (Seen::of(seen), *count)).collect(), sample.throws))
}

/// How many times a roll can be thrown for so much work.
pub(in crate::engine) fn games_for(roll: &Value, work: u64, cx: &mut Context) -> Result<u64> {
    let mut thrower = Thrower::new(cx, cx.settings.seed, TRIAL);
    let cost = thrower.cost_of(roll);
    cx.budget.absorb(&mut thrower.cx.budget)?;
    Ok(work / cost?)
}

/// Calls `offered` on the choices of games at random, until it has had enough or so many `games` are played.
pub(in crate::engine) fn offers(
    rule: &Value,
    (span, games): (Span, usize),
    offered: &mut dyn FnMut(&Choice) -> bool,
    cx: &mut Context,
) -> Result<()> {
    let goal = Goal { tactics: [Tactic::RANDOM; 2], ..Goal::of(rule.clone(), span) };
    let (mut thrower, mut enough) = (Thrower::new(cx, 0, TRIAL), false);
    let start = thrower.cx.budget.spent();
    let played = (0..games).try_for_each(|_| -> Result<(), Option<Fault>> {
        thrower.begin_throw();
        thrower.play(rule, Sides::at_random(&goal), &mut |_, event| {
            if let Event::Pick(choice, ..) = event {
                enough = enough || offered(choice);
            }
            Ok(())
        })?;
        if enough || thrower.cx.budget.spent() - start > 40_000 * games as u64 { Err(None) } else { Ok(()) }
    });
    cx.budget.absorb(&mut thrower.cx.budget)?;
    played.err().flatten().map_or(Ok(()), Err)
}

impl Thrower {
    /// Plays one game, and gives the list of what was seen.
    pub(super) fn watch(&mut self, goal: &Goal, sides: Sides, watch: &Watch) -> Result<Value> {
        let (mut seen, mut turns, mut last, mut reading) = (Vec::new(), 0, None, Value::Int(0));
        let ending = self.play(&goal.rule, sides, &mut |this, event| {
            match (event, watch) {
                (Event::Again, _) => (seen, turns, last) = (Vec::new(), 0, None),
                (Event::Pick(choice, allowed, taken), Watch::Report) => {
                    this.cx.budget.spend(300 * allowed.len() as u64)?;
                    seen.extend(Seen::at(choice, allowed, taken));
                }
                (Event::Mark(at, moment), Watch::Report | Watch::Track(_)) if moment.depth == 0 => {
                    // A game that `until` ends has two marks with the same steps taken.
                    if let Watch::Track(read) = watch
                        && last.replace(moment.taken) != Some(moment.taken)
                    {
                        reading = this.mark(at)?.read(read, &mut this.cx)?;
                        reading = this.draw(&reading)?;
                        seen.extend((moment.taken > 0).then(|| Seen::Step(moment.taken, reading.clone())));
                    }
                    if moment.over {
                        let mark = this.mark(at)?;
                        seen.push(Seen::Items(mark.items().labelled(), Value::text(mark.item_name(), 0)));
                        seen.push(Seen::Over(moment.taken, reading.clone()));
                        turns += 1;
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        seen.extend((turns != 1).then_some(Seen::Turns(turns)));
        if !matches!(watch, Watch::Track(_)) {
            let result = goal.scored(&ending, &mut self.cx)?.thrown(goal.span);
            seen.push(Seen::Result(self.draw(&result)?));
        }
        self.cx.budget.spend(200 * seen.len() as u64)?;
        Ok(Value::list(seen.into_iter().map(Seen::value).collect()))
    }
}
