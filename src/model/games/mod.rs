//! Choices, turns and tactics, and a game once they are settled.

pub(super) mod best;
pub(super) mod choice;
pub(super) mod judge;
pub(super) mod tactic;
pub(super) mod turn;
