//! The `oddsmith` command, run as a user runs it.

#![cfg(feature = "cli")]

#[cfg(target_os = "linux")]
mod action;
mod advice;
mod arguments;
mod cases;
mod diff;
mod documents;
mod explain;
#[cfg(unix)]
mod git;
mod json;
mod lsp;
mod manual;
mod mistakes;
mod other_programs;
mod playtests;
#[cfg(unix)]
mod repl;
mod reports;
mod rulebook;
mod sheets;
mod statuses;
#[cfg(unix)]
mod terminal;
mod text;
mod warnings;

use std::process::Output;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_oddsmith");

struct Ran {
    status: Option<i32>,
    out: String,
    err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

fn oddsmith(arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("PANDOC_VERSION");
    command
}

fn run(arguments: &[&str]) -> Ran {
    oddsmith(arguments).output().unwrap().into()
}

/// Runs in a new folder that holds `files`.
fn run_among(files: &[(&str, &[u8])], arguments: &[&str]) -> Ran {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    oddsmith(arguments).current_dir(&folder).output().unwrap().into()
}

/// The standard output of a run that must succeed.
#[track_caller]
fn printed(arguments: &[&str]) -> String {
    let ran = run(arguments);
    assert_eq!(ran.status, Some(0), "{arguments:?}: {}", ran.err);
    ran.out
}

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Whether some line starts with these words, however they are spaced.
fn has_row(text: &str, row: &str) -> bool {
    let row: Vec<_> = row.split_whitespace().collect();
    text.lines().any(|line| line.split_whitespace().collect::<Vec<_>>().starts_with(&row))
}

#[track_caller]
fn assert_rows(text: &str, rows: &[&str]) {
    for row in rows {
        assert!(has_row(text, row), "no row `{row}` in\n{text}");
    }
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

fn widest(text: &str) -> usize {
    text.lines().map(|line| line.chars().count()).max().unwrap_or(0)
}
