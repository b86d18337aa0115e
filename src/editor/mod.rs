//! What an editor needs: tokens for colouring, completion, help for a name, and a preview.
//!
//! ```
//! use oddsmith::editor::{self, Help, TokenKind};
//! use oddsmith::{Session, Settings};
//!
//! let session = Session::new(Settings::default());
//! assert_eq!(editor::tokens("d8 vs d10")[1].kind, TokenKind::Keyword);
//! assert_eq!(editor::complete("1 + medi", &session).words, ["median"]);
//! assert!(matches!(editor::help("median", &session), Some(Help::BuiltIn(_))));
//! assert_eq!(editor::preview("2d6", &session, None).as_deref(), Some("2 to 12, mean 7"));
//! ```

mod complete;
mod help;
mod locals;
mod preview;
mod spot;
mod statements;

pub use crate::diagnostic::nearest;
pub use crate::library::{LIBRARIES, Library};
pub use crate::syntax::{Token, TokenKind, tokens};
pub use complete::{Completion, complete, starting_with};
pub use help::{BuiltIn, Help, built_ins, help, signature};
pub use preview::preview;
pub use spot::{Origin, Spot, Suggestion};
pub use statements::{Act, Statement, statements};
