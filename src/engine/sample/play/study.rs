//! Before `"search"` plays, it learns to judge the game's states by playing it, and finds how many play-outs it can afford.
//!
//! This runs on one thread and goes by counted work, so it is the same on every machine.

use super::{Event, Sides};
use crate::diagnostic::Result;
use crate::engine::sample::thrower::Thrower;
use crate::engine::sample::{SAMPLE_WORK, TRIAL};
use crate::model::{Context, Goal, Judge, Layout, Scene, Search, Style, Value};

/// For games at random, and then for games in which it plays by what it has learnt.
const STUDY_WORK: [u64; 2] = [250_000_000, 450_000_000];
const SURVEY_WORK: u64 = 40_000_000;
/// The games that a sample should have room for.
const GAMES: u64 = 500;
const FEWEST_PLAYOUTS: u32 = 16;
const MOST_PLAYOUTS: u32 = 20_000;

pub(in crate::engine) fn study(goal: &Goal, cx: &mut Context) -> Result<Search> {
    // A habit costs too much to play thousands of games against, so it is taken to play well.
    let mut sparring = goal.clone();
    for tactic in sparring.tactics.iter_mut().filter(|tactic| tactic.style != Style::Random) {
        tactic.style = Style::Search;
    }
    let mut thrower = Thrower::new(cx, cx.settings.seed, TRIAL - 1);
    let studied = thrower.study(&sparring);
    cx.budget.absorb(&mut thrower.cx.budget)?;
    studied
}

impl Thrower {
    fn study(&mut self, goal: &Goal) -> Result<Search> {
        let mut search = Search { playouts: 1, horizon: 1, whims: 10, judge: self.first_look(goal)?, games: 0 };
        for (round, work) in STUDY_WORK.into_iter().enumerate().filter(|_| search.judge.is_some()).collect::<Vec<_>>() {
            let (until, mut scenes) = (self.cx.budget.spent() + self.cx.budget.scaled(work), Vec::new());
            while self.cx.budget.spent() < until {
                let (count, score) = self.practise(goal, &search, round > 0, &mut scenes)?;
                let judge = search.judge.as_mut().expect("there is one to teach");
                self.cx.budget.spend(3 * judge.cost() * count as u64)?;
                judge.learn(&scenes[..count], score);
                search.games += 1;
            }
        }
        (search.playouts, search.whims) = (FEWEST_PLAYOUTS, 0);
        let (start, mut games) = (self.cx.budget.spent(), 0);
        while games < 20 && self.cx.budget.spent() - start < SURVEY_WORK {
            self.begin_throw();
            self.play(&goal.rule, Sides::of(goal, Some(&search)), &mut |_, _| Ok(()))?;
            games += 1;
        }
        let room = self.cx.budget.scaled(SAMPLE_WORK) / GAMES * games;
        let playouts = u64::from(FEWEST_PLAYOUTS) * room / (self.cx.budget.spent() - start).max(1);
        search.playouts = (playouts.min(MOST_PLAYOUTS.into()) as u32 / 8 * 8).max(FEWEST_PLAYOUTS);
        search.horizon = 1 + (search.playouts / 32).max(1).ilog(8);
        Ok(search)
    }

    /// A judge who knows what changes in some games at random, and nothing more. None if they have no `in_turn`.
    fn first_look(&mut self, goal: &Goal) -> Result<Option<Judge>> {
        let (start, mut states, mut scores) = (self.cx.budget.spent(), Vec::<Value>::new(), Vec::new());
        while scores.len() < 100 && (scores.len() < 5 || self.cx.budget.spent() - start < SURVEY_WORK) {
            self.begin_throw();
            let ending = self.play(&goal.rule, Sides::at_random(goal), &mut |this, event| {
                if let Event::Mark(at, _) = event {
                    states.push(this.mark(at)?.state);
                }
                Ok(())
            })?;
            scores.push(self.score(&ending, goal)?);
        }
        let Some(first) = states.first() else { return Ok(None) };
        // An `in_turn` inside a step may go through something other than the game's state.
        let is_alike = |state: &&Value| match (first, state) {
            (Value::Record(first), Value::Record(state)) => first.names().eq(state.names()),
            _ => std::mem::discriminant(first) == std::mem::discriminant(*state),
        };
        Ok(Some(Judge::new(Layout::of(&states.iter().filter(is_alike).collect::<Vec<_>>()), &scores)))
    }

    /// Plays one game, and gives the number of its scenes and its score.
    fn practise(&mut self, goal: &Goal, search: &Search, tries: bool, scenes: &mut Vec<Scene>) -> Result<(usize, f64)> {
        let (layout, mut count) = (&search.judge.as_ref().expect("there is one to teach").layout, 0);
        self.begin_throw();
        let sides = if tries { Sides::of(goal, Some(search)) } else { Sides::at_random(goal) };
        let ending = self.play(&goal.rule, sides, &mut |this, event| {
            match event {
                Event::Again => count = 0,
                Event::Mark(at, moment) if !moment.over => {
                    scenes.resize_with(scenes.len().max(count + 1), Scene::default);
                    count += usize::from(this.survey(at, moment, layout, &mut scenes[count]));
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok((count, self.score(&ending, goal)?))
    }
}
