//! Pools of dice, and what is known and asked of one that has been rolled.

pub(super) mod deck;
pub(super) mod deferred;
pub(super) mod hand;
pub(super) mod part;
pub(super) mod pick;
pub(super) mod pool;
pub(super) mod question;
pub(super) mod reading;
