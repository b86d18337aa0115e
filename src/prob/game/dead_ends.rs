//! Which states can end the game, and which picks make sure that they do. Each search is linear in the edges.

use super::secret::kept_going;
use super::{Game, Graph, Player, State, Step};
use crate::diagnostic::{Fault, Result};
use crate::prob::Budget;

pub(super) fn grows_for_ever() -> Fault {
    Fault::new("the score here can grow without end, so best play would go on for ever")
        .help("give each round a risk or a cost, or count the rounds in an argument and stop at a limit")
}

impl Graph {
    /// Marks the states from which these picks never lead out of the graph. None if there are none.
    pub(super) fn trapped(&self, picks: &[u32]) -> Option<Vec<bool>> {
        let mut trapped = vec![true; self.len()];
        let frees = |state: State, trapped: &[bool]| {
            self.followed(state, picks).iter().any(|&to| trapped.get(to as usize) != Some(&true))
        };
        // Most edges lead to earlier states, so this settles nearly every graph.
        for _ in 0..2 {
            self.states()
                .for_each(|state| trapped[state as usize] = trapped[state as usize] && !frees(state, &trapped));
            if !trapped.contains(&true) {
                return None;
            }
        }
        let ways_in = self.ways_in();
        let mut free: Vec<State> = self.states().filter(|&state| !trapped[state as usize]).collect();
        while let Some(to) = free.pop() {
            for &state in ways_in.to(to) {
                if trapped[state as usize] && self.followed(state, picks).contains(&to) {
                    trapped[state as usize] = false;
                    free.push(state);
                }
            }
        }
        trapped.contains(&true).then_some(trapped)
    }

    /// Changes picks of the `movers`, one at a time and only where play is trapped, until it leads out from every state.
    /// False if it cannot.
    pub(super) fn escape(&self, picks: &mut [u32], movers: &[Player]) -> bool {
        let Some(mut trapped) = self.trapped(picks) else { return true };
        let ways_in = self.ways_in();
        let mut candidates: Vec<State> = self.states().rev().collect();
        while let Some(state) = candidates.pop() {
            if !trapped[state as usize] || !self.player(state).is_some_and(|player| movers.contains(&player)) {
                continue;
            }
            let Some((option, _)) = self.open(state).find(|(_, to)| trapped.get(*to as usize) != Some(&true)) else {
                continue;
            };
            (picks[state as usize], trapped[state as usize]) = (option, false);
            let mut free = vec![state];
            while let Some(to) = free.pop() {
                for &from in ways_in.to(to) {
                    if trapped[from as usize] && self.followed(from, picks).contains(&to) {
                        trapped[from as usize] = false;
                        free.push(from);
                    } else if trapped[from as usize] {
                        candidates.push(from);
                    }
                }
            }
        }
        !trapped.contains(&true)
    }
}

impl Game {
    /// Bars every option after which no way of playing is sure to end.
    pub(super) fn bar_dead_ends(&mut self, budget: &mut Budget) -> Result<()> {
        let (graph, ways_in) = (&self.graph, self.graph.ways_in());
        let mut alive = vec![true; graph.len()];
        let mut tempted = Vec::new();
        for round in 0.. {
            budget.spend(20 * (graph.len() + graph.edge_count()) as u64)?;
            let safe = |state: State| {
                graph.player(state).is_some() || graph.onward(state).iter().all(|&to| alive[to as usize])
            };
            let safe: Vec<bool> = graph.states().map(|state| alive[state as usize] && safe(state)).collect();
            let mut ends: Vec<bool> = graph.states().map(|state| matches!(graph.step(state), Step::End(_))).collect();
            let mut found: Vec<State> = graph.states().filter(|&state| ends[state as usize]).collect();
            while let Some(to) = found.pop() {
                for &state in ways_in.to(to) {
                    if safe[state as usize] && !std::mem::replace(&mut ends[state as usize], true) {
                        found.push(state);
                    }
                }
            }
            if round == 0 {
                // What piles up where no end is in reach is worth more than any end to the side that it favours.
                let added = graph.states().filter(|&state| !ends[state as usize]).filter_map(|state| {
                    if let Step::Add(amount) = graph.step(state) {
                        Some(self.amounts[amount as usize].value)
                    } else {
                        None
                    }
                });
                tempted.extend(added.clone().any(|added| added > 0.0).then_some(Player::High));
                tempted.extend(added.into_iter().any(|added| added < 0.0).then_some(Player::Low));
            }
            if std::mem::replace(&mut alive, ends) == alive {
                break;
            }
        }
        if graph.states().any(|state| graph.is_secret(state) && !alive[state as usize]) {
            return Err(kept_going());
        } else if !alive[0] {
            return Err(Fault::new("this rule can go on for ever, however it is played")
                .help("every way through it must have some chance of reaching an end"));
        }
        for state in self.graph.states().filter(|&state| alive[state as usize]) {
            let Some(player) = self.graph.player(state) else { continue };
            if tempted.contains(&player) && self.graph.open(state).any(|(_, to)| !alive[to as usize]) {
                return Err(grows_for_ever());
            }
            self.graph.bar(state, |_, to| !alive[to as usize]);
        }
        Ok(())
    }
}
