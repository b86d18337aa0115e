//! Checks one file, and mends it if asked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use oddsmith::draft::{self, Draft, Finding};
use oddsmith::{Diagnostic, Source};

use crate::terminal::files::{DiskFiles, is_draft, read_file, read_input};
use crate::terminal::saving::write_files;
use crate::terminal::{Setup, Watch};

pub(super) struct Checked {
    pub name: String,
    draft: Option<Draft>,
    /// Why it could not be read or written.
    failure: Option<Diagnostic>,
    /// Whether its figures were mended on the disk.
    mended: bool,
}

impl Checked {
    pub fn failed(name: &str, error: Diagnostic) -> Self {
        Self { name: name.to_owned(), draft: None, failure: Some(error), mended: false }
    }

    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.draft.iter().flat_map(Draft::findings).map(|one| if self.mended { one.after_fixing() } else { one })
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let all = self.draft.iter().flat_map(Draft::diagnostics).chain(&self.failure);
        all.flat_map(|first| [first].into_iter().chain(first.others()))
    }
}

/// Leaves out the files that another takes in whole. They may use its names, and are checked with it.
pub(super) fn without_included(mut files: Vec<Result<PathBuf, Diagnostic>>) -> Vec<Result<PathBuf, Diagnostic>> {
    let drafts = files.iter().flatten().filter(|path| files.len() > 1 && is_draft(path) && path.is_file());
    let included =
        drafts.filter_map(|path| read_file(path).ok()).flat_map(|text| draft::included(&text, &DiskFiles::default()));
    let included: HashSet<_> = included.filter_map(|file| Path::new(file.name()).canonicalize().ok()).collect();
    let is_included = |path: &PathBuf| is_draft(path) && path.canonicalize().is_ok_and(|real| included.contains(&real));
    files.retain(|file| !file.as_ref().is_ok_and(is_included));
    files
}

pub(super) fn check(file: &Result<PathBuf, Diagnostic>, fix: bool, setup: &Setup, watch: &Arc<Watch>) -> Checked {
    let path = match file {
        Ok(path) => path,
        Err(error) => return Checked::failed("", error.clone()),
    };
    let (source, mut session) = match read_input(path).and_then(|source| Ok((source, setup.session(watch)?))) {
        Ok(ready) => ready,
        Err(error) => return Checked::failed(&path.display().to_string(), error),
    };
    let draft = match is_draft(path) {
        true => Draft::check(&source, &mut session, setup.digits),
        false => Draft::check_script(&source, &mut session),
    };
    let fixed = if fix { draft.fixed_files() } else { Vec::new() };
    let own_path = |file: &Source| if file.name() == source.name() { path.clone() } else { file.name().into() };
    let saved =
        (!fixed.is_empty()).then(|| fixed.iter().try_for_each(|(file, text)| save(&own_path(file), file, text)));
    let mended = matches!(saved, Some(Ok(())));
    Checked { name: source.name().to_owned(), draft: Some(draft), failure: saved.and_then(Result::err), mended }
}

fn save(path: &Path, draft: &Source, mended: &str) -> Result<(), Diagnostic> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    // Another draft that includes this file may have mended it already.
    if ![draft.text(), mended].contains(&read_file(path)?.text()) {
        let error = Diagnostic::error(format!("{} changed while it was being checked", draft.name()));
        return Err(error.with_help("it was left as it is; run --fix again"));
    }
    write_files(&[(path, mended.as_bytes())], &[])
}
