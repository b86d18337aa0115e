//! What the command and the REPL share: files, the clock, Ctrl-C and the two output streams.

pub(crate) mod choices;
pub(crate) mod document;
pub(crate) mod files;
mod memory;
mod output;
mod printer;
mod report;
pub(crate) mod saving;
mod setup;
mod watch;

pub(crate) use printer::Printer;
pub(crate) use setup::{Color, Setup};
pub(crate) use watch::Watch;
