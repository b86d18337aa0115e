//! Markov chains: where they end, and what is added on the way.

mod acyclic;
pub(crate) mod chain;
pub(super) mod components;
mod eliminate;
pub(super) mod fan;
pub(crate) mod forward;
pub(crate) mod walk;
