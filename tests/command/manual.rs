//! Runs every example in README.md and docs/.
//!
//! A block marked `oddsmith` is a transcript of the REPL: `> ` starts an entry, `. ` continues it, and the other lines
//! are its reply at 80 columns. The transcripts of a page share one scope. `UPDATE_DOCS=1` rewrites the replies.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Printed between the replies to the earlier entries and the reply to the new one.
const DIVIDER: &str = "end of the earlier entries";

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    docs.chain([Path::new(ROOT).join("README.md")]).collect()
}

fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap().replace("\r\n", "\n")
}

/// Where the content of each block of this language lies.
fn blocks(page: &str, language: &str) -> Vec<Range<usize>> {
    let content = |(event, block): (Event, Range<usize>)| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if *info == *language => {
            let text = page[block.clone()].trim_end();
            Some(block.start + text.find('\n')? + 1..block.start + text.rfind('\n')? + 1)
        }
        _ => None,
    };
    Parser::new(page).into_offset_iter().filter_map(content).collect()
}

fn oddsmith(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    command.current_dir(folder).args(["--color", "never"]).env_remove("PANDOC_VERSION");
    command
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[track_caller]
fn assert_succeeded(output: &Output, what: &str) {
    assert!(output.status.success(), "{what}:\n{}{}", text(&output.stdout), text(&output.stderr));
}

/// A piped REPL takes a single entry, so each run first loads the entries that worked before it.
struct Repl {
    folder: TempDir,
    earlier: String,
}

impl Repl {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::copy(Path::new(ROOT).join("examples/cookbook/skirmish.csv"), folder.path().join("skirmish.csv")).unwrap();
        Self { folder, earlier: String::new() }
    }

    fn enter(&mut self, entry: &str) -> String {
        fs::write(self.folder.path().join("earlier.odds"), format!("{}{DIVIDER:?}\n", self.earlier)).unwrap();
        let mut command = oddsmith(self.folder.path());
        let output = command.args(["--seed", "0", "-i", "earlier.odds"]).write_stdin(entry).output().unwrap();
        let after = |stream, mark| {
            let mut lines = text(stream).lines();
            assert!(lines.any(|line| line.starts_with(mark)), "before `{entry}`:\n{}", text(&output.stderr));
            lines.map(|line| format!("{}\n", line.trim_end())).collect::<String>()
        };
        if matches!(output.status.code(), Some(0 | 1)) && !entry.starts_with(':') {
            self.earlier += &format!("{entry}\n");
        }
        after(&output.stderr, "Loaded earlier.odds") + &after(&output.stdout, DIVIDER)
    }

    /// The transcript as it really goes.
    fn replay(&mut self, transcript: &str) -> String {
        let mut entries: Vec<String> = Vec::new();
        for line in transcript.lines() {
            if let Some(first) = line.strip_prefix("> ") {
                entries.push(first.to_owned());
            } else if let Some(more) = line.strip_prefix(". ") {
                *entries.last_mut().expect("`. ` continues an entry") += &format!("\n{more}");
            }
        }
        entries.iter().map(|entry| format!("> {}\n{}", entry.replace('\n', "\n. "), self.enter(entry))).collect()
    }
}

/// How many transcripts a page has, and what is wrong with them.
fn replay(path: &Path) -> (usize, String) {
    let (page, mut repl) = (read(path), Repl::new());
    let (mut updated, mut copied, mut wrong) = (String::new(), 0, String::new());
    let transcripts = blocks(&page, "oddsmith");
    for block in &transcripts {
        let (shown, real) = (&page[block.clone()], repl.replay(&page[block.clone()]));
        if shown != real {
            let line = page[..block.start].lines().count();
            wrong += &format!("{}:{line} shows\n{shown}but it goes\n{real}\n", path.display());
        }
        updated += &page[copied..block.start];
        updated += &real;
        copied = block.end;
    }
    updated += &page[copied..];
    if updating() && updated != page {
        fs::write(path, updated).unwrap();
    }
    (transcripts.len(), wrong)
}

#[test]
fn transcripts_show_the_real_replies() {
    // The reference has a test of its own, which writes it.
    let pages = pages().into_iter().filter(|path| !path.ends_with("reference.md"));
    let replays: Vec<_> = pages.map(|path| std::thread::spawn(move || replay(&path))).collect();
    let (counts, wrong): (Vec<_>, String) = replays.into_iter().map(|replay| replay.join().unwrap()).unzip();
    assert!(counts.iter().any(|count| *count > 0), "found no transcript");
    assert!(wrong.is_empty() || updating(), "{wrong}If the new replies are right, run: UPDATE_DOCS=1 cargo test");
}

fn updating() -> bool {
    std::env::var_os("UPDATE_DOCS").is_some()
}

#[test]
fn claims_and_checks_hold() {
    assert_succeeded(&oddsmith(Path::new(ROOT)).args(["check", "README.md", "docs"]).output().unwrap(), "the manual");
}

#[test]
fn sample_drafts_hold() {
    let folder = TempDir::new().unwrap();
    let mut count = 0;
    for path in pages() {
        let page = read(&path);
        for block in blocks(&page, "markdown") {
            // `check` refuses a draft with nothing to check, and a sample may hold only expressions.
            fs::write(folder.path().join("draft.md"), format!("{}\n<!-- odds: check true -->\n", &page[block]))
                .unwrap();
            let output = oddsmith(folder.path()).args(["check", "draft.md"]).output().unwrap();
            assert_succeeded(&output, &path.display().to_string());
            count += 1;
        }
    }
    assert!(count > 0, "found no sample draft");
}

#[test]
fn a_wrong_figure_is_reported_as_the_manual_shows() {
    let page = read(&Path::new(ROOT).join("docs/rulebooks.md"));
    let first = |language| &page[blocks(&page, language).remove(0)];
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("draft.md"), first("markdown").replace("19 / 13 / 69", "19 / 17 / 69")).unwrap();
    let output = oddsmith(folder.path()).args(["check", "draft.md"]).output().unwrap();
    assert_eq!(format!("$ oddsmith check draft.md\n{}", text(&output.stdout)), first("console"));
}

#[test]
fn json_is_as_the_manual_shows() {
    let page = read(&Path::new(ROOT).join("docs/command.md"));
    for line in page[blocks(&page, "json").remove(0)].lines() {
        let shown: serde_json::Value = serde_json::from_str(line).unwrap();
        let source = shown["source"].as_str().unwrap();
        let output = oddsmith(Path::new(ROOT)).args(["--format", "json", source]).output().unwrap();
        assert_eq!(text(&output.stdout).trim_end(), line);
    }
}

#[test]
fn the_tutorials_change_moves_what_it_shows() {
    let page = read(&Path::new(ROOT).join("docs/tutorial.md"));
    let last = |language| &page[blocks(&page, language).pop().unwrap()];
    let (call, shown) = last("console").split_once('\n').unwrap();
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("volley.odds"), last("odds")).unwrap();
    let output = oddsmith(folder.path()).args(call.split(' ').skip(2)).output().unwrap();
    assert_eq!(text(&output.stdout), shown);
}
