//! Pools, and blocks that roll them.

pub(super) mod hands;
pub(super) mod joint;
pub(super) mod limited_rerolls;
pub(super) mod open_throw;
pub(super) mod plain_pool;
pub(super) mod readers;
pub(super) mod readings;
pub(super) mod replay;
pub(super) mod selectors;
pub(super) mod swept_readings;
pub(super) mod totals;
