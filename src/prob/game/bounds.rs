//! True bounds on values that were found in floats.
//!
//! Take `U` with `U(s) ≥ added + Σ p·U(next)` for every option of `High` and for the one pick of `Low`. By induction on
//! the steps, no play against those picks that ends can score more than `U`, however `U` was guessed. `L` mirrors it.
//! Each sum is rounded outward. Without a cycle that is one pass; in a component, the guess is widened until a whole
//! pass leaves it as it is, as in optimistic value iteration (Hartmanns and Kaminski).

use super::component::Component;
use super::{Game, Graph, Player, State, Step};
use crate::diagnostic::Result;
use crate::prob::Budget;

/// Passes, past which a component's bounds are taken never to settle.
const MOST_PASSES: usize = 20_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounded {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Bounded {
    /// Of a state from which play cannot end.
    pub(super) const NONE: Self = Self { value: f64::NAN, low: f64::NAN, high: f64::NAN };

    /// Whether `other` is certainly better.
    #[inline]
    pub(super) fn loses_to(self, other: Self, player: Player) -> bool {
        if player == Player::High { self.high < other.low } else { self.low > other.high }
    }

    pub fn reach(self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }
}

impl Game {
    /// How far an outcome that was cut from a throw is taken to move a value. That is a proof only for chances.
    pub(super) fn span(&self) -> f64 {
        2.0 * self.amounts.iter().map(|amount| amount.value.abs()).fold(0.5, f64::max)
    }

    /// A state's bounds from those that follow it. With `held`, each side's guarantee rests on that option alone.
    #[inline]
    pub(super) fn bounded(
        &self,
        graph: &Graph,
        state: State,
        held: Option<u32>,
        span: f64,
        all: &[Bounded],
    ) -> Bounded {
        match graph.step(state) {
            Step::End(amount) => {
                let amount = &self.amounts[amount as usize];
                Bounded { value: amount.value, low: amount.low, high: amount.high }
            }
            Step::Add(amount) => {
                let (amount, next) = (&self.amounts[amount as usize], all[graph.onward(state)[0] as usize]);
                let (low, high) = (sum_at_most(amount.low, next.low), -sum_at_most(-amount.high, -next.high));
                Bounded { value: amount.value + next.value, low, high }
            }
            Step::Throw(odds) => {
                let odds = &self.odds[odds as usize];
                let (mut value, mut low, mut high, mut size) = (0.0, 0.0, 0.0, 0.0);
                let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
                for (share, &to) in odds.shares.iter().zip(graph.onward(state)) {
                    let next = all[to as usize];
                    (value, low, high) = (value + share * next.value, low + share * next.low, high + share * next.high);
                    size += share * if next.high > -next.low { next.high } else { -next.low };
                    least = if next.low < least { next.low } else { least };
                    most = if next.high > most { next.high } else { most };
                }
                let count = odds.shares.len() as f64;
                let slack = size * (odds.error + 0.51 * (count + 2.0) * f64::EPSILON + odds.lost)
                    + count * f64::MIN_POSITIVE * (1.0 + most.abs().max(least.abs()));
                // A mean lies between its extremes, which lets a loop of equal values be bounded with no slack at all.
                let cut = odds.lost * span;
                let (low, high) = ((low - slack).max(least) - cut, (high + slack).min(most) + cut);
                Bounded { value: value.max(low).min(high), low, high }
            }
            Step::Secret(_) => unreachable!("its mixes bound it"),
            Step::Pick { player, .. } => {
                let best = |a: f64, b: f64| if (player == Player::High) == (a > b) { a } else { b };
                let options = graph.open(state).map(|(_, to)| all[to as usize]);
                let free = options.reduce(|a, b| Bounded {
                    value: best(a.value, b.value),
                    low: best(a.low, b.low),
                    high: best(a.high, b.high),
                });
                let free = free.unwrap_or(Bounded::NONE);
                match held.map(|option| all[graph.target(state, option) as usize]) {
                    Some(held) if player == Player::High => Bounded { high: free.high, ..held },
                    Some(held) => Bounded { low: free.low, ..held },
                    None => free,
                }
            }
        }
    }
}

/// `a + b`, rounded down. Knuth's two-sum finds what rounding to the nearest left out.
#[inline]
fn sum_at_most(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let part = sum - a;
    if (a - (sum - part)) + (b - part) < 0.0 { sum.next_down() } else { sum }
}

impl Component<'_, f64> {
    /// Bounds the members, given their `values` under the best picks. `all` is laid out alike, with the exits' bounds.
    pub fn bound(&self, values: &[f64], all: &mut [Bounded], span: f64, budget: &mut Budget) -> Result<()> {
        let (graph, inner) = (&self.graph, self.graph.len());
        let bounded = |state: State, all: &[Bounded]| {
            self.game.bounded(graph, state, Some(self.picks[state as usize]), span, all)
        };
        // The guess: the errors of the exits, and twice the error of each step, added up along the way out.
        let points: Vec<_> = values.iter().map(|&value| Bounded { value, low: value, high: value }).collect();
        let slacks: Vec<f64> = graph
            .states()
            .map(|state| {
                let (step, value) = (bounded(state, &points), values[state as usize]);
                let rounding = if graph.player(state).is_some() { 0.0 } else { 2.0 * f64::EPSILON * value.abs() };
                2.0 * (step.high - value).max(value - step.low) + rounding
            })
            .collect();
        let mut reaches: Vec<f64> =
            slacks.iter().copied().chain(all[inner..].iter().map(|exit| exit.reach())).collect();
        self.evaluate(&mut reaches, |state| Some(slacks[state as usize]), 1e-6, budget)?;
        for &head in &self.heads {
            let (value, reach) = (values[head as usize], reaches[head as usize]);
            all[head as usize] = Bounded { value, low: value - reach, high: value + reach };
        }
        for _ in 0..MOST_PASSES {
            budget.spend(5 * (inner + graph.edge_count()) as u64)?;
            let (mut heads, mut widened) = (self.heads.iter().peekable(), false);
            for state in graph.states() {
                let (new, old) = (bounded(state, all), all[state as usize]);
                all[state as usize] = if heads.next_if_eq(&&state).is_some() {
                    widened |= new.low < old.low || new.high > old.high;
                    Bounded { low: old.low.min(new.low), high: old.high.max(new.high), ..old }
                } else {
                    new
                };
            }
            if !widened && all[..inner].iter().all(|bound| bound.low <= bound.high) {
                return Ok(());
            } else if !widened {
                break;
            }
        }
        for (bound, &value) in all[..inner].iter_mut().zip(values) {
            *bound = Bounded { value, low: f64::NEG_INFINITY, high: f64::INFINITY };
        }
        Ok(())
    }
}
