//! The REPL, driven through a pseudo-terminal.

mod commands;
mod completion;
mod editing;
mod help;
mod history;
mod saving;
mod terminal;
