//! A strongly connected component with a secret choice in it. Its values need not be fractions.
//!
//! Once one side's mixes are fixed, the other may as well pick first, and the game is one of turns. Its bounds are what
//! those mixes guarantee. Newton's method finds the mixes (Pollatschek and Avi-Itzhak). Where that leaves a gap, each
//! side improves on its own guarantee (Hoffman and Karp), which is sure to close in if the game always ends.

use super::{Chart, Mixes};
use crate::diagnostic::{Fault, Result};
use crate::prob::game::real::{Amount, Odds};
use crate::prob::game::{Bounded, Game, Graph, Player, Solution, State, Step};
use crate::prob::{Budget, Lookup};

const NEWTON_ROUNDS: usize = 20;
const MOST_ROUNDS: usize = 1000;
/// As shares of the largest value: a move that is only rounding, and a gap that is not worth closing.
const NOISE: f64 = 1e-14;
const CLOSE_ENOUGH: f64 = 1e-11;

pub(in crate::prob::game) fn kept_going() -> Fault {
    Fault::new("the two sides can together keep this going for ever, so its secret choice has no best mix").help(
        "count the rounds in an argument, and stop at a limit: if rounds == 0 then draw else …\nor give each round a chance of ending it",
    )
}

/// The component as a game of its own, whose first states are the members and whose ends are the ways out.
struct Loop {
    game: Game,
    members: usize,
    secrets: Vec<(State, Chart)>,
}

impl Game {
    /// Enters the members' values, picks and mixes in a solution that has those of all the states after them.
    pub(in crate::prob::game) fn bound_secret_loop(
        &self,
        members: &[State],
        (places, span): (&mut [u32], f64),
        solution: &mut Solution,
        budget: &mut Budget,
    ) -> Result<()> {
        let (part, exits) = self.graph.part(members, places);
        budget.spend(500 + 60 * part.edge_count() as u64)?;
        if can_go_on_for_ever(&part) {
            return Err(kept_going());
        }
        let ends = exits.iter().map(|&exit| solution.values[exit as usize]);
        let own = Loop::new(self, &part, ends, span);
        let (mixes, bounds, picks) = own.solve(budget)?;
        for ((place, &state), bound) in (0..).zip(members).zip(bounds) {
            solution.values[state as usize] = bound;
            if let Some((option, _)) = part.open(place).nth(picks[place as usize] as usize) {
                solution.picks[state as usize] = option;
            }
        }
        solution.mixes.extend(own.secrets.iter().map(|(place, _)| members[*place as usize]).zip(mixes));
        Ok(())
    }
}

/// Whether some states can be held among themselves, whatever the dice show.
fn can_go_on_for_ever(part: &Graph) -> bool {
    let (ways_in, mut held) = (part.ways_in(), vec![true; part.len()]);
    let mut doubtful: Vec<State> = part.states().collect();
    while let Some(state) = doubtful.pop() {
        let stays = |to: State| held.get(to as usize) == Some(&true);
        let (mut open, onward) = (part.open(state).map(|(_, to)| to), part.onward(state));
        let holds = match part.step(state) {
            Step::Secret(secret) if let Some(even) = secret.even.iter().position(|&even| even) => {
                let chart = secret.chart(onward.len());
                let always = |own| (0..chart.sizes[even]).all(|other| stays(onward[chart.pair(1 - even, own, other)]));
                (0..chart.sizes[1 - even]).any(always)
            }
            Step::Secret(_) | Step::Pick { .. } => open.any(stays),
            _ => open.all(stays),
        };
        if !holds && std::mem::take(&mut held[state as usize]) {
            doubtful.extend(ways_in.to(state));
        }
    }
    held.contains(&true)
}

impl Loop {
    fn new(whole: &Game, part: &Graph, ends: impl Iterator<Item = Bounded>, span: f64) -> Self {
        // An amount that no state has keeps the span of the whole game.
        let amount = |Bounded { value, low, high }| Amount { exact: None, value, low, high };
        let half = Bounded { value: span / 2.0, low: span / 2.0, high: span / 2.0 };
        let mut game = Game { amounts: vec![amount(half)], ..Game::default() };
        let (mut numbers, mut secrets) = (Lookup::default(), Vec::new());
        game.graph.reserve(part.len());
        for state in part.states() {
            let step = match part.step(state) {
                Step::Throw(odds) => Step::Throw(*numbers.entry(odds).or_insert_with(|| {
                    game.odds.push(whole.odds[odds as usize].clone());
                    game.odds.len() as u32 - 1
                })),
                Step::Add(added) => {
                    game.amounts.push(whole.amounts[added as usize].clone());
                    Step::Add(game.amounts.len() as u32 - 1)
                }
                step @ Step::Secret(secret) => {
                    secrets.push((state, secret.chart(part.onward(state).len())));
                    step
                }
                other => other,
            };
            game.graph.set(state, step, part.open(state).map(|(_, to)| to));
        }
        for end in ends {
            game.amounts.push(amount(end));
            let state = game.graph.reserve(1);
            game.graph.set(state, Step::End(game.amounts.len() as u32 - 1), []);
        }
        Self { game, members: part.len(), secrets }
    }

    /// The best mixes, were the states worth so much.
    fn mixes(&self, values: &[Bounded], budget: &mut Budget) -> Result<Vec<Mixes>> {
        let scores = |state| self.game.graph.onward(state).iter().map(|&to| values[to as usize].value);
        self.secrets.iter().map(|&(state, chart)| chart.mixes(scores(state), budget)).collect()
    }

    /// The game of turns in which all keep to these mixes, but for a `free` player.
    fn fixed(&self, mixes: &[Mixes], free: Option<Player>, budget: &mut Budget) -> Result<Solution> {
        let mut game = self.game.clone();
        budget.spend(300 + 10 * game.graph.edge_count() as u64)?;
        for (&(state, chart), mixes) in self.secrets.iter().zip(mixes) {
            let (onward, throw) = (self.game.graph.onward(state), Step::Throw(game.odds.len() as u32));
            let Some(side) = (0..2).find(|&side| Some(chart.player(side)) == free && !chart.secret.even[side]) else {
                game.odds.push(Odds::of_shares(mixes.pairs().map(|(_, chance)| chance).collect()));
                game.graph.set(state, throw, mixes.pairs().map(|(edge, _)| onward[edge]));
                continue;
            };
            game.odds.push(Odds::of_shares(mixes.taken(1 - side).map(|(_, share)| share).collect()));
            let (first, options) = (game.graph.reserve(chart.sizes[side]), 0..chart.sizes[side]);
            for own in options.clone() {
                let replies = mixes.taken(1 - side).map(|(other, _)| onward[chart.pair(side, own, other)]);
                game.graph.set(first + own as State, throw, replies);
            }
            let pick = Step::Pick { player: chart.player(side), staged: false };
            game.graph.set(state, pick, options.map(|own| first + own as State));
        }
        game.bound_values_from(self.game.graph.states(), budget)?.ok_or_else(kept_going)
    }

    /// The mixes of each secret choice, and the bounds and picks of each member.
    fn solve(&self, budget: &mut Budget) -> Result<(Vec<Mixes>, Vec<Bounded>, Vec<u32>)> {
        let largest = |each: &dyn Fn(usize) -> f64| (0..self.members).map(each).fold(0.0, f64::max);
        let even: Vec<_> = self.secrets.iter().map(|(_, chart)| Mixes::even(chart.sizes)).collect();
        let mut values = self.fixed(&even, None, budget)?.values;
        for _ in 0..NEWTON_ROUNDS {
            let next = self.fixed(&self.mixes(&values, budget)?, None, budget)?.values;
            let moved = largest(&|state| (next[state].value - values[state].value).abs());
            values = next;
            if moved <= NOISE * largest(&|state| values[state].value.abs()) {
                break;
            }
        }
        let scale = largest(&|state| values[state].value.abs());
        let (mut below, mut above, mut before) = (values.clone(), values, f64::INFINITY);
        let (mut high, mut low) = (Vec::new(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            (high, low) = (self.mixes(&below, budget)?, self.mixes(&above, budget)?);
            below = self.fixed(&high, Some(Player::Low), budget)?.values;
            above = self.fixed(&low, Some(Player::High), budget)?.values;
            let gap = largest(&|state| above[state].value - below[state].value);
            if gap <= CLOSE_ENOUGH * scale || gap >= std::mem::replace(&mut before, gap) {
                break;
            }
        }
        for ((mixes, low), (_, chart)) in high.iter_mut().zip(&low).zip(&self.secrets) {
            let side = usize::from(chart.player(1) == Player::Low);
            mixes.shares[side].clone_from(&low.shares[side]);
        }
        let played = self.fixed(&high, None, budget)?;
        let bounded = |state: usize| {
            let (low, high) = (below[state].low, above[state].high);
            Bounded { value: played.values[state].value.max(low).min(high), low, high }
        };
        Ok((high, (0..self.members).map(bounded).collect(), played.picks.clone()))
    }
}
