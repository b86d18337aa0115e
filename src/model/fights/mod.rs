//! Units, and the volleys and fights between them.

pub(super) mod fight;
pub(super) mod unit;
pub(super) mod volley;
