//! Runs statements in a scope. It gives typed answers and prints nothing.

mod advice;
mod cells;
mod check;
mod defining;
mod definitions;
mod explain;
mod look;
mod memo;
mod mentions;
mod names;
mod printing;
mod recalling;
mod running;
mod session;
mod set;
mod statements;
mod tables;
mod unread;

pub(crate) use crate::model::Thoroughness;
pub use crate::model::with_room;
pub(crate) use look::options;
pub use memo::Memo;
pub use mentions::Mentions;
pub use names::Definition;
pub(crate) use recalling::Reach;
pub(crate) use session::Excerpt;
pub use session::Session;
