//! Rules of several steps, those that come back to themselves among them.

pub(super) mod best;
pub(super) mod chain;
pub(super) mod endless;
mod lister;
pub(super) mod reach;
pub(super) mod recursion;
pub(super) mod rules;
