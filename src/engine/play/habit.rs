//! A habit's pick: the rest of the innermost step, solved as a small game for the habit's own score.

use super::builder::{Builder, Keeping};
use super::situation::{Habits, Situation, ends_a_step, situation};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine::explore::rest::Then;
use crate::engine::listing::enumerating;
use crate::model::{Choice, Context, Goal, Kind, Op, Roll, Style, Tactic, Value};

const MOST_REMEMBERED: usize = 500_000;

impl Habits {
    /// The option to take, where `rule` starts with `choice`. `waiting` is what waits for it, innermost first.
    pub fn pick<'a>(
        &mut self,
        (rule, choice): (&Value, &Choice),
        waiting: impl Iterator<Item = &'a Then> + Clone,
        tactic: &Tactic,
        cx: &mut Context,
    ) -> Result<u32> {
        let Style::Habit(habit) = &tactic.style else { unreachable!("called for a habit") };
        let (allowed, waiting) = (tactic.allowed(choice), waiting.take_while(|then| !ends_a_step(then)));
        let (id, here) = (tactic.value().id(), situation(rule, waiting.clone()));
        if allowed.len() == 1 {
            return Ok(allowed[0]);
        } else if let Some(pick) = self.picks.get(&(id, choice.enemy, here.clone())) {
            return Ok(allowed[*pick as usize]);
        }
        let step = waiting.fold(rule.clone(), |part, then| put_back(part, then, choice.site));
        let mut goal = Goal { by: habit.clone(), low: choice.enemy, ..Goal::of(step, choice.site) };
        goal.tactics[usize::from(choice.enemy)].limits.clone_from(&tactic.limits);
        let picks = self.solve(&goal, choice.enemy, cx).map_err(|fault| inapplicable(fault, choice))?;
        if self.picks.len() > MOST_REMEMBERED {
            self.picks.clear();
        }
        let pick = picks[0].1;
        let all = picks.into_iter().chain([(here, pick)]).filter(|_| cx.settings.caches);
        self.picks.extend(all.map(|(situation, pick)| ((id, choice.enemy, situation), pick)));
        Ok(allowed[pick as usize])
    }

    /// This side's picks in the same step, the first of them first.
    fn solve(&mut self, goal: &Goal, enemy: bool, cx: &mut Context) -> Result<Vec<(Situation, u32)>> {
        let mut built = enumerating(cx, |cx| {
            Builder::new(goal, Keeping::Choices(enemy), self.throws.take().unwrap_or_default(), cx).build()
        })?;
        let mut solution = built.game.solve_in_floats(&mut cx.budget)?;
        built.game.break_ties(&mut solution, &mut cx.budget)?;
        self.throws = built.throws.for_another_game(built.game.odds);
        Ok(built.choices.into_iter().map(|(situation, state)| (situation, solution.picks[state as usize])).collect())
    }
}

/// The value that was taken apart, with `part` in the place of what was played first.
fn put_back(part: Value, then: &Then, span: Span) -> Value {
    let (kind, span) = match then {
        Then::Bind(roll) | Then::Operation(roll, _) => match (&roll.kind, then) {
            (Kind::Bind { then, .. }, _) => (Kind::Bind { source: part, then: then.clone() }, roll.span),
            (Kind::Map { op, args }, Then::Operation(_, place)) => {
                let mut args = args.clone();
                args[*place] = part;
                (Kind::Map { op: *op, args }, roll.span)
            }
            (Kind::Versus { b, ties, .. }, Then::Operation(_, 0)) => {
                (Kind::Versus { a: part, b: b.clone(), ties: *ties }, roll.span)
            }
            (Kind::Versus { a, ties, .. }, _) => (Kind::Versus { a: a.clone(), b: part, ties: *ties }, roll.span),
            _ => unreachable!("nothing else is taken apart"),
        },
        Then::Add(added, span) => (Kind::Map { op: Op::Add, args: [added.clone(), part].into() }, *span),
        Then::Part(holder, place) => {
            let mut places = 0..;
            let whole = holder.map_parts(|own| Ok(if places.next() == Some(*place) { &part } else { own }.clone()));
            return whole.unwrap_or_default();
        }
        Then::Total => (Kind::Total(part), span),
        Then::Throw(span) => (Kind::Throw(part), *span),
    };
    Roll::value(kind, span)
}

#[cold]
fn inapplicable(fault: Fault, choice: &Choice) -> Fault {
    let which = choice.described();
    match fault.cause {
        Cause::Limit => Fault::new(format!("a habit cannot make {which}: the rest of its step is too large to look through"))
            .at(choice.site)
            .help("a habit looks to the end of the innermost step of `in_turn`, or else of the whole rule,\nso write the game in shorter steps, or play it with \"search\""),
        Cause::Mistake | Cause::UnknownName => fault
            .reworded(|words| words.replace("`by` must", "a habit must"))
            .followed_by(&format!(", so the habit cannot make {which}"))
            .at(choice.site)
            .related(choice.site, "the habit is asked here"),
        _ => fault,
    }
}
