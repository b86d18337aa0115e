//! Writes the journal as a script that runs by itself, from wherever it is put.

use std::path::{Path, PathBuf};

use oddsmith::editor::Act;
use oddsmith::{Datum, Definition, Diagnostic, Settings};

use super::journal::{Journal, Passage, Statement};
use super::recall::{self, Restated};
use super::{entry, paths};
use crate::terminal::choices::METHODS;
use crate::terminal::saving::{cannot_write, is_among};

#[derive(Default)]
pub(super) struct Script {
    pub text: String,
    /// The ways in which running it may not repeat what the user saw.
    pub cautions: Vec<String>,
}

/// `names` are those in scope, which tell what files are in use.
pub(super) fn script(journal: &Journal, path: &Path, names: &[Definition]) -> Result<Script, Diagnostic> {
    if journal.statements().next().is_none() {
        return Err(Diagnostic::error("there is nothing to save yet"));
    }
    let folder = paths::folder_of(path).canonicalize().map_err(|error| cannot_write(path, error))?;
    refuse_used_file(journal, path, names)?;

    let mut script = Script::default();
    script.heading(journal);
    let mut all_restated = recall::restate(journal).into_iter();
    for passage in &journal.passages {
        let (text, mut done) = (passage.source.text(), 0);
        for (statement, restated) in passage.statements.iter().zip(&mut all_restated) {
            script.text += text[done..statement.range.start].trim_start_matches('\u{feff}');
            done = statement.range.end;
            let left_out = reason_to_leave_out(statement, journal);
            let moved = used_file(passage, statement).and_then(|file| use_from(&folder, &file));
            script.statement(Restated { text: moved.unwrap_or(restated.text), ..restated }, left_out);
            if left_out.is_some() && !entry::is_blank(text[done..].lines().next().unwrap_or_default()) {
                script.text.push('\n');
            }
        }
        script.text += text[done..].trim_end();
        script.text.push('\n');
    }
    script.text = script.text.replace("\r\n", "\n");
    if journal.statements().any(|(_, statement)| statement.failed) {
        script.cautions.push("The checks that did not pass are comments in it.".to_owned());
    }
    Ok(script)
}

impl Script {
    /// What the command line gave, and a script cannot.
    fn heading(&mut self, journal: &Journal) {
        let options = options(&journal.settings);
        if !options.is_empty() {
            self.text += &format!("# Run with {options}\n");
            self.cautions.push(format!("For the same answers, run it with {options}."));
        }
        if journal.mixed_methods {
            self.cautions.push("A script has one method, so answers from before `:set method` may differ.".to_owned());
        }
        for (name, expression) in &journal.fixed {
            self.text += &format!("{name} = {expression}\n");
        }
    }

    fn statement(&mut self, Restated { preface, mut text, doubt }: Restated, left_out: Option<&str>) {
        if let Some(preface) = preface {
            self.text += &format!("{preface}\n");
        }
        self.cautions.extend(doubt.map(|name| format!("`{name}` in it is an inexact answer, written as a figure.")));
        // Under another statement, `- 3` would be the rest of that one.
        if entry::continues(&text, "0") {
            text = format!("({text})");
        }
        if let Some(reason) = left_out {
            text = format!("# {reason}: {}", text.replace("\r\n", "\n").replace(['\r', '\n'], "\n# "));
        }
        self.text += &text;
    }
}

fn options(settings: &Settings) -> String {
    let usual = Settings::default();
    let options = [
        (settings.method != usual.method).then(|| format!("--method {}", METHODS.name(settings.method))),
        settings.samples.map(|samples| format!("--samples {samples}")),
        (settings.seed != usual.seed).then(|| format!("--seed {}", settings.seed)),
        (settings.effort != usual.effort).then(|| format!("--effort {}", settings.effort)),
    ];
    options.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn reason_to_leave_out(statement: &Statement, journal: &Journal) -> Option<&'static str> {
    match &statement.act {
        Act::Define(name) if journal.fixed.iter().any(|(fixed, _)| fixed == name) => Some("Replaced by --set"),
        _ => statement.failed.then_some("Did not pass"),
    }
}

/// The file that a `use` read, unless its path is absolute and so good from anywhere.
fn used_file(passage: &Passage, statement: &Statement) -> Option<PathBuf> {
    let Act::UseFile(written) = &statement.act else { return None };
    let file = Some(Path::new(written)).filter(|path| path.is_relative())?;
    let file = paths::folder_of(Path::new(passage.source.name())).join(file);
    Some(paths::folder_of(&file).canonicalize().ok()?.join(file.file_name()?))
}

fn use_from(folder: &Path, file: &Path) -> Option<String> {
    let path = pathdiff::diff_paths(file, folder)?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    Some(format!("use {}", Datum::Text(path).expression()))
}

/// The script would say `use` of itself, and the definitions that the file held would be gone.
fn refuse_used_file(journal: &Journal, path: &Path, names: &[Definition]) -> Result<(), Diagnostic> {
    let named = journal.statements().filter_map(|(passage, statement)| used_file(passage, statement));
    let used = named.chain(names.iter().filter_map(|known| known.from.as_ref().map(PathBuf::from)));
    if is_among(path, &used.collect::<Vec<_>>()) {
        let message = format!("what you have entered uses {}, so it cannot take that file's place", path.display());
        return Err(Diagnostic::error(message).with_help("save it under another name"));
    }
    Ok(())
}
