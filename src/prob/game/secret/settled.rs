//! What becomes of a game's secret choices once it is solved.

use super::exact;
use crate::diagnostic::Result;
use crate::prob::Budget;
use crate::prob::game::{Game, Odds, Secret, Solution, State, Step};

impl Game {
    /// Turns each secret choice that play can reach into a throw of its mixes, as [`Self::played`] needs.
    pub fn throw_mixes(&mut self, solution: &Solution, budget: &mut Budget) -> Result<()> {
        let mut sure = None;
        for state in self.graph.states().filter(|_| !solution.mixes.is_empty()) {
            let mixes = solution.mixes.get(&state).filter(|mixes| mixes.exact.is_some() || solution.exact.is_empty());
            let Some(mixes) = mixes else { continue };
            let onward: Vec<State> = mixes.pairs().map(|(edge, _)| self.graph.onward(state)[edge]).collect();
            budget.spend(100 + 30 * onward.len() as u64)?;
            let mut add = |odds: Odds| {
                self.odds.push(odds);
                self.odds.len() as u32 - 1
            };
            let odds = match &mixes.exact {
                _ if onward.len() == 1 => *sure.get_or_insert_with(|| add(exact::sure())),
                Some(exact) => add(exact::odds(exact, budget)?),
                None => add(Odds::of_shares(mixes.pairs().map(|(_, chance)| chance).collect())),
            };
            self.graph.settle_secret(state, Step::Throw(odds), onward);
        }
        Ok(())
    }

    /// The game before it was solved, in which a side has only the one option at each of these secret choices.
    pub fn forcing_secrets(&self, side: usize, picks: &[(State, usize)], budget: &mut Budget) -> Result<Self> {
        let mut game = self.forcing(&[], budget)?;
        for &(state, own) in picks {
            let (Step::Secret(secret), onward) = self.graph.unsolved(state) else { continue };
            let chart = secret.chart(onward.len());
            let step = Step::Secret(Secret { rows: if side == 0 { 1 } else { secret.rows }, ..secret });
            game.graph.set(state, step, (0..chart.sizes[1 - side]).map(|other| onward[chart.pair(side, own, other)]));
        }
        Ok(game)
    }
}
