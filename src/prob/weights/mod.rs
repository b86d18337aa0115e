//! What is counted with, and outcomes with their weights.

pub(super) mod dist;
pub(super) mod exact;
pub(super) mod weight;
pub(super) mod wide;
pub(super) mod words;
