//! A secret choice in a game that is played and not solved. Neither side's pick reaches the other's.

use rand::RngExt;

use super::walk::Position;
use super::{Event, Sides};
use crate::diagnostic::Result;
use crate::engine::sample::thrower::Thrower;
use crate::model::{Choice, Goal, Places, Search, Style};
use crate::prob::game::{Player, Secret};

/// A chart gets the play-outs of so many ordinary decisions, shared among its pairs.
const DECISIONS: u32 = 4;

impl Thrower {
    /// The pair of picks, as one option of `choice`.
    pub(super) fn pick_in_secret(
        &mut self,
        at: &Position,
        (choice, both): (&Choice, &[Choice; 2]),
        (goal, sides): (&Goal, Sides),
        see: &mut dyn FnMut(&mut Self, Event) -> Result<()>,
    ) -> Result<u32> {
        let allowed = both.each_ref().map(|own| goal.tactic(own.enemy).allowed(own));
        let habits = self.games.habits.picks_in_secret(&at.value, at.stack.iter().rev(), goal, &mut self.cx)?;
        let mut picks = [0; 2];
        for (side, own) in both.iter().enumerate() {
            picks[side] = match (habits[side], &goal.tactic(own.enemy).style, sides.search) {
                (Some(pick), ..) => pick,
                (_, Style::Search, Some(search)) if allowed[side].len() > 1 && !self.has_whim(search) => {
                    let shares = self.searched_mix(at, (choice, &allowed), side, goal, search)?;
                    allowed[side][self.one_of(&shares)?]
                }
                (_, Style::Search, _) => self.any_of(&allowed[side]),
                _ => self.pick(at, own, &allowed[side], goal, sides)?,
            };
        }
        for (side, own) in both.iter().enumerate() {
            self.log.iter_mut().for_each(|log| log.choice(own, own.label(picks[side] as usize), goal));
            see(self, Event::Pick(own, &allowed[side], picks[side]))?;
        }
        Ok(choice.pair(picks) as u32)
    }

    /// A side's best mix for the chart that play-outs from each pair give.
    fn searched_mix(
        &mut self,
        at: &Position,
        (choice, allowed): (&Choice, &[Places; 2]),
        side: usize,
        goal: &Goal,
        search: &Search,
    ) -> Result<Vec<f64>> {
        let pairs = allowed[0].len() * allowed[1].len();
        let (seed, playouts) = (self.rng.random(), (DECISIONS * search.playouts / pairs as u32).max(2));
        let mut scores = Vec::with_capacity(pairs);
        for (ours, theirs) in allowed[0].iter().flat_map(|ours| allowed[1].iter().map(move |theirs| (ours, theirs))) {
            let mut after = at.clone();
            self.pass(&mut after, choice.pair([*ours, *theirs]) as u32)?;
            scores.push(self.mean_of_playouts(&after, (seed, playouts), goal, search)?);
        }
        let even = goal.tactics.each_ref().map(|tactic| tactic.style == Style::Random);
        let secret = Secret { rows: allowed[0].len() as u32, player: Player::of(false, goal.low), even };
        let mut mixes = secret.chart(pairs).mixes(scores.into_iter(), &mut self.cx.budget)?;
        Ok(std::mem::take(&mut mixes.shares[side]))
    }

    /// Within a play-out.
    pub(super) fn any_pair(&mut self, choice: &Choice, both: &[Choice; 2], goal: &Goal) -> u32 {
        choice.pair(both.each_ref().map(|own| self.any_of(&goal.tactic(own.enemy).allowed(own)))) as u32
    }
}
