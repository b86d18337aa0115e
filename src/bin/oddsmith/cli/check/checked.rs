//! Checks one file, and mends it if asked.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use oddsmith::Diagnostic;
use oddsmith::draft::{self, Draft, Finding, Tracking, Untied};

use crate::cli::args::Mending;
use crate::terminal::document::Document;
use crate::terminal::files::{DiskFiles, is_markdown, read_file};
use crate::terminal::saving::{cannot_write, write_files};
use crate::terminal::{Setup, Watch};

pub(super) struct Checked {
    pub name: String,
    draft: Option<Draft>,
    untied: Vec<Diagnostic>,
    /// Why it could not be read or written.
    failure: Option<Diagnostic>,
    /// Whether its figures were mended on the disk.
    mended: bool,
}

impl Checked {
    pub fn failed(name: &str, error: Diagnostic) -> Self {
        Self { name: name.to_owned(), draft: None, untied: Vec::new(), failure: Some(error), mended: false }
    }

    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.draft.iter().flat_map(Draft::findings).map(|one| if self.mended { one.after_fixing() } else { one })
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let all = self.draft.iter().flat_map(Draft::diagnostics).chain(&self.untied).chain(&self.failure);
        all.flat_map(|first| [first].into_iter().chain(first.others()))
    }
}

/// Leaves out the files that another takes in whole. They may use its names, and are checked with it.
pub(super) fn without_included(mut files: Vec<Result<PathBuf, Diagnostic>>) -> Vec<Result<PathBuf, Diagnostic>> {
    let drafts = files.iter().flatten().filter(|path| files.len() > 1 && is_markdown(path) && path.is_file());
    let included =
        drafts.filter_map(|path| read_file(path).ok()).flat_map(|text| draft::included(&text, &DiskFiles::default()));
    let included: HashSet<_> = included.filter_map(|file| Path::new(file.name()).canonicalize().ok()).collect();
    let is_included =
        |path: &PathBuf| is_markdown(path) && path.canonicalize().is_ok_and(|real| included.contains(&real));
    files.retain(|file| !file.as_ref().is_ok_and(is_included));
    files
}

pub(super) fn check(
    file: &Result<PathBuf, Diagnostic>,
    how: Mending,
    untied: bool,
    setup: &Setup,
    watch: &Arc<Watch>,
) -> Checked {
    let path = match file {
        Ok(path) => path,
        Err(error) => return Checked::failed("", error.clone()),
    };
    let (document, mut session) = match Document::read(path).and_then(|read| Ok((read, setup.session(watch)?))) {
        Ok(ready) => ready,
        Err(error) => return Checked::failed(&path.display().to_string(), error),
    };
    let draft = document.check(&mut session, setup.digits);
    let untied = if untied { draft.untied().iter().map(Untied::warning).collect() } else { Vec::new() };
    let saved = if how.fix { mend(path, &document, &draft, how) } else { Ok(false) };
    let mended = matches!(saved, Ok(true));
    Checked { name: document.name().to_owned(), draft: Some(draft), untied, failure: saved.err(), mended }
}

/// Tells whether there was anything to mend.
fn mend(path: &Path, document: &Document, draft: &Draft, how: Mending) -> Result<bool, Diagnostic> {
    if let Document::Docx(docx) = document {
        let fixed = draft.fixed_docx(if how.untracked { Tracking::Untracked } else { Tracking::Tracked })?;
        return fixed.map_or(Ok(false), |bytes| save(path, docx.bytes(), &bytes).map(|()| true));
    }
    let fixed = draft.fixed_files();
    for (file, text) in &fixed {
        let path = if file.name() == document.name() { path } else { Path::new(file.name()) };
        save(path, file.text().as_bytes(), text.as_bytes())?;
    }
    Ok(!fixed.is_empty())
}

fn save(path: &Path, old: &[u8], mended: &[u8]) -> Result<(), Diagnostic> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let holds = |bytes| holds(path, bytes).map_err(|error| cannot_write(path, error));
    // Another draft that includes this file may have mended it already.
    if !holds(old)? && !holds(mended)? {
        let error = Diagnostic::error(format!("{} changed while it was being checked", path.display()));
        return Err(error.with_help("it was left as it is; run --fix again"));
    }
    write_files(&[(path, mended)], &[])
}

/// A piece at a time, since a book with its pictures is large.
fn holds(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let (mut file, mut buffer) = (File::open(path)?, vec![0; 1 << 16]);
    let is_as_long = file.metadata()?.len() == bytes.len() as u64;
    let is_next = |piece: &[u8]| file.read_exact(&mut buffer[..piece.len()]).is_ok() && buffer[..piece.len()] == *piece;
    Ok(is_as_long && bytes.chunks(1 << 16).all(is_next))
}
