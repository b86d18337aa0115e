//! Markov chains: where they end, and what is added on the way.

pub(crate) mod chain;
pub(super) mod components;
pub(super) mod fan;
pub(crate) mod forward;
pub(super) mod onward;
pub(crate) mod walk;
