//! Plays games that are not solved, one at a time, with each choice made as it comes.

mod growth;
mod search;
mod secret;
mod study;
mod walk;
mod watch;

use rand::RngExt;

pub(in crate::engine) use growth::refuse_if_too_large;
pub(in crate::engine) use study::study;
pub(in crate::engine) use watch::{Seen, games_for, offers, watched};

use super::thrower::Thrower;
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Best, Choice, Goal, Places, Search, Style, Value};
use walk::{Position, Stop, asked};

/// The two sides of a game.
#[derive(Clone, Copy)]
struct Sides<'a> {
    /// None where nobody makes choices.
    goal: Option<&'a Goal>,
    search: Option<&'a Search>,
    /// Whether a side that plays for the score picks at random instead.
    is_aimless: bool,
}

impl<'a> Sides<'a> {
    fn of(goal: &'a Goal, search: Option<&'a Search>) -> Self {
        Self { goal: Some(goal), search, is_aimless: false }
    }

    fn at_random(goal: &'a Goal) -> Self {
        Self { is_aimless: true, ..Self::of(goal, None) }
    }
}

/// What is seen of a game as it is played.
enum Event<'a> {
    /// It is played from the start again, so what was seen of it is void.
    Again,
    Mark(&'a Position, crate::model::Moment),
    /// With the options that were allowed, and the one that was taken.
    Pick(&'a Choice, &'a Places, u32),
}

impl Thrower {
    /// What a game ends in, which may have dice still to be thrown.
    pub(super) fn unsolved(&mut self, best: &Best) -> Result<Value> {
        let sides = Sides::of(&best.goal, best.search.as_deref());
        match &best.watch {
            Some(watch) => self.watch(&best.goal, sides, watch),
            None => self.play(&best.goal.rule, sides, &mut |_, _| Ok(())),
        }
    }

    /// The same for a rule that starts at a mark, and may hold no choice.
    pub(super) fn in_turn(&mut self, rule: &Value) -> Result<Value> {
        self.play(rule, Sides { goal: None, search: None, is_aimless: false }, &mut |_, _| Ok(()))
    }

    /// Traces throw the same dice as the ordinary code. So where they fail, it plays the same game again, and has the
    /// last word on any mistake.
    fn play(
        &mut self,
        rule: &Value,
        sides: Sides,
        see: &mut dyn FnMut(&mut Self, Event) -> Result<()>,
    ) -> Result<Value> {
        let has_habit = |goal: &Goal| goal.tactics.iter().any(|tactic| matches!(tactic.style, Style::Habit(_)));
        let traced = self.games.trusts_traces && self.log.is_none() && !sides.goal.is_some_and(has_habit);
        if self.games.nesting == 0 {
            self.games.traces.take_if(|traces| traces.is_full());
        }
        let rng = self.rng.clone();
        self.games.nesting += 1;
        let ending = match self.play_on(Position::at_start_of(rule, traced), sides, see) {
            Err(fault)
                if traced && !matches!(fault.cause, Cause::Interrupted | Cause::OutOfWork | Cause::TooMuchWork) =>
            {
                (self.rng, self.games.trusts_traces) = (rng, false);
                see(self, Event::Again).and_then(|()| self.play_on(Position::at_start_of(rule, false), sides, see))
            }
            ending => ending,
        };
        self.games.nesting -= 1;
        ending
    }

    fn play_on(
        &mut self,
        mut at: Position,
        sides: Sides,
        see: &mut dyn FnMut(&mut Self, Event) -> Result<()>,
    ) -> Result<Value> {
        // An `in_turn` that is only one throw of a larger game has no story of its own.
        let is_told = self.log.as_ref().is_some_and(|log| !log.is_in_a_game());
        loop {
            let option = match self.advance(&mut at)? {
                Stop::End => return Ok(at.value),
                Stop::Mark(moment) => {
                    if is_told {
                        let mark = self.mark(&at)?;
                        self.log.iter_mut().for_each(|log| log.mark(&mark, moment.depth));
                    }
                    see(self, Event::Mark(&at, moment)).map(|()| 0)?
                }
                Stop::Choice(choice) => {
                    let choice = asked(&choice);
                    let goal = sides.goal.filter(|goal| !goal.has_no_choices).ok_or_else(|| choice.unsettled())?;
                    if let Some(both) = choice.sides() {
                        self.pick_in_secret(&at, (choice, &both), (goal, sides), see)?
                    } else {
                        let allowed = goal.tactic(choice.enemy).allowed(choice);
                        let option = self.pick(&at, choice, &allowed, goal, sides)?;
                        self.log.iter_mut().for_each(|log| log.choice(choice, choice.label(option as usize), goal));
                        see(self, Event::Pick(choice, &allowed, option)).map(|()| option)?
                    }
                }
            };
            self.pass(&mut at, option)?;
        }
    }

    fn pick(&mut self, at: &Position, choice: &Choice, allowed: &Places, goal: &Goal, sides: Sides) -> Result<u32> {
        let tactic = goal.tactic(choice.enemy);
        match (&tactic.style, sides.search) {
            _ if allowed.len() == 1 => Ok(allowed[0]),
            (Style::Habit(_), _) => {
                self.games.habits.pick((&at.value, choice), at.stack.iter().rev(), tactic, &mut self.cx)
            }
            (Style::Search, Some(search)) if !self.has_whim(search) => self.search(at, goal, search),
            // The side made no choice in the games that were tried first.
            (Style::Best, _) if !sides.is_aimless => {
                Err(goal.too_large(&Fault::because(Cause::Limit, "this game is too large to solve")))
            }
            _ => Ok(self.any_of(allowed)),
        }
    }

    fn has_whim(&mut self, search: &Search) -> bool {
        search.whims > 0 && self.rng.random_range(0..100) < search.whims
    }

    fn any_of(&mut self, allowed: &Places) -> u32 {
        allowed[self.rng.random_range(0..allowed.len() as u32) as usize]
    }
}
