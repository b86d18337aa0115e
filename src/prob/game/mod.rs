//! Stochastic games: who should pick what, and the mean score that follows.
//!
//! ```text
//! v(end) = its amount      v(add) = its amount + v(next)      v(throw) = Σ p · v(next)      v(pick) = max or min v(next)
//! v(secret) = the value of the matrix game on v(next)
//! ```
//!
//! Only play that ends has a score, so neither side may gain by waiting for ever. Floats solve the whole game and bound
//! every value. Fractions then solve the part that those bounds leave open, if that is affordable.

mod bounds;
mod component;
mod dead_ends;
mod equations;
mod graph;
mod improve;
mod played;
mod real;
mod secret;
mod solve;
mod sub_hands;
mod ties;

pub(crate) use bounds::Bounded;
pub(crate) use graph::{Graph, Player, Secret, State, Step};
pub(crate) use real::{Amount, Odds};
pub(crate) use secret::{Chart, Mixes};
pub(crate) use solve::Solution;
pub(crate) use sub_hands::{DiceKind, SubHands};

/// Play starts in state 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Game {
    pub graph: Graph,
    /// By the number in [`Step::Throw`].
    pub odds: Vec<Odds>,
    /// By the number in [`Step::End`] and [`Step::Add`].
    pub amounts: Vec<Amount>,
}
