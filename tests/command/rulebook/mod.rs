//! `oddsmith check`, `oddsmith render` and the filters, run as a user runs them.

mod checking;
mod claims;
mod designs;
mod docx;
mod editors;
mod filters;
mod labels;
mod mending;
mod players;
mod rendering;
mod tables;
mod untied;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const ODDSMITH: &str = env!("CARGO_BIN_EXE_oddsmith");

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder to work in.
struct Desk(TempDir);

#[derive(Debug)]
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    fn draft(text: &str) -> Self {
        Self::with(&[("draft.md", text)])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Run {
        self.execute(Command::new(ODDSMITH).args(arguments.split(' ')), "")
    }

    fn execute(&self, command: &mut Command, input: &str) -> Run {
        let mut command = assert_cmd::Command::from_std(std::mem::replace(command, Command::new("")));
        let output = command.current_dir(self.0.path()).write_stdin(input).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}\n{}", self.out, self.err);
        self
    }

    fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn summary(&self) -> &str {
        self.out.lines().last().unwrap_or_default()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

/// `--fix` turns one draft into the other, which passes and is then left alone.
#[track_caller]
fn assert_mends(wrong: &str, right: &str) {
    let desk = Desk::draft(wrong);
    desk.run("check draft.md").exits(1);
    assert_eq!(desk.read("draft.md"), wrong);
    desk.run("check --fix draft.md").exits(0);
    assert_eq!(desk.read("draft.md"), right);
    assert!(desk.run("check --fix draft.md").exits(0).summary().ends_with(" passed, 0 failed"), "{right}");
    assert_eq!(desk.read("draft.md"), right);
}

/// The draft is refused with that message, and `--fix` leaves it alone.
#[track_caller]
fn assert_refused(draft: &str, message: &str) {
    let draft = format!("1%<!-- odds: P(d2 > 1) -->\n\n{draft}");
    let desk = Desk::draft(&draft);
    let objects = desk.run("check --fix draft.md --format json").exits(2).objects();
    let errors: Vec<_> = objects.iter().filter_map(|object| object["message"].as_str()).collect();
    assert_has(&errors.join("\n"), &[message]);
    assert_eq!(desk.read("draft.md"), draft);
}
