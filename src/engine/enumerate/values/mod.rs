//! Single dice, and operations on independent rolls.

pub(super) mod dice;
pub(super) mod encoding;
pub(super) mod operators;
pub(super) mod sums;
