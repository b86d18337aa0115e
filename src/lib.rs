//! Exact dice odds for people who design wargames and other tabletop rules.
//!
//! For one question, there is [`answer`]:
//!
//! ```
//! let answer = oddsmith::answer("veteran = d8; P(veteran vs d6)")?;
//! assert_eq!(answer.value().unwrap().to_string(), "56.25%");
//! # Ok::<(), oddsmith::Diagnostic>(())
//! ```
//!
//! A [`Session`] keeps definitions from one script to the next, and hands each result to the caller as it comes.
//!
//! ```
//! use oddsmith::{Datum, Event, Session, Settings, Source};
//!
//! let script = Source::new("duel", "veteran = d8; P(veteran vs d6)");
//! let mut answers = Vec::new();
//! Session::new(Settings::default()).run(&script, &mut |event| {
//!     if let Event::Answer(answer) = event {
//!         answers.push(answer);
//!     }
//! })?;
//!
//! let Some(Datum::Number(chance)) = answers[0].value() else { panic!("a chance is a number") };
//! assert_eq!(chance.fraction().as_deref(), Some("9/16"));
//! # Ok::<(), oddsmith::Diagnostic>(())
//! ```
//!
//! Every answer says by which [`Method`] it was reached, and a [`Number`] that is not exact carries its error. A
//! mistake in a script is a [`Diagnostic`] that points at its [`Place`].
//!
//! Results are `Serialize`, as the JSON that the command prints:
//!
//! ```
//! let json = serde_json::to_value(oddsmith::answer("mean(d6)")?).unwrap();
//! assert_eq!((&json["value"], &json["exact"]), (&3.5.into(), &"7/2".into()));
//! # Ok::<(), oddsmith::Diagnostic>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | Text, Markdown, HTML, SVG and CSV | [`render`] |
//! | Checking, fixing and rendering a rulebook | [`draft`] |
//! | What moves when a rule changes | [`diff`] |
//! | Colouring, completion, help and previews | [`editor`] |
//! | A script that is answered as it is typed | [`notebook`] |
//! | Files that scripts `use`, and their sheets | [`Files`], [`sheet`] |
//! | Progress and cancelling | [`Watcher`] |
//! | Threads and memory | [`Threads`], [`MemoryCap`] |
//!
//! The library touches no terminal, clock or file. The default feature `threads` lets a session start threads, and
//! `cli` adds the `oddsmith` command. With `default-features = false` it builds for `wasm32-unknown-unknown`.

mod answer;
mod design;
mod diagnostic;
pub mod diff;
pub mod draft;
pub mod editor;
mod engine;
mod eval;
mod host;
mod library;
mod model;
pub mod notebook;
mod number;
mod prob;
pub mod render;
mod script;
mod settings;
pub mod sheet;
mod sorting;
mod stack;
mod syntax;

pub use answer::{Answer, Datum, Distribution, Event, Status};
pub use diagnostic::{Diagnostic, Fix, Landmark, Place, Severity, Source};
#[cfg(feature = "rewriting")]
pub use eval::shown as rewriting;
pub use host::{Files, MemoryCap, Progress, Threads, Watcher};
pub use number::{Method, Number};
pub use script::{Definition, Mentions, Session, with_room};
pub use settings::{MethodChoice, Settings};
pub use stack::lend_stacks;

/// Runs a script with the usual settings, and gives its last answer.
pub fn answer(script: &str) -> Result<Answer, Diagnostic> {
    Session::new(Settings::default()).answer(script)
}
