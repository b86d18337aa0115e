//! The files that `check` and `diff` read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use oddsmith::Diagnostic;

use crate::terminal::files::is_wanted;

/// Each file once, in the order given, with a folder's scripts and drafts in the order of their names.
pub(super) fn files(paths: &[PathBuf]) -> Vec<Result<PathBuf, Diagnostic>> {
    let mut files: Vec<_> =
        paths.iter().flat_map(|path| if path.is_dir() { walk(path) } else { vec![Ok(path.clone())] }).collect();
    let mut seen = HashSet::new();
    files.retain(|file| {
        file.as_ref().ok().and_then(|path| path.canonicalize().ok()).is_none_or(|real| seen.insert(real))
    });
    files
}

fn walk(folder: &Path) -> Vec<Result<PathBuf, Diagnostic>> {
    // A downloaded copy of a repository has its .gitignore but no .git, and should be checked the same way.
    let in_git = folder.canonicalize().is_ok_and(|real| real.ancestors().any(|above| above.join(".git").exists()));
    let entries = WalkBuilder::new(folder).require_git(in_git).parents(in_git).sort_by_file_name(Ord::cmp).build();
    let wanted = |path: &Path| is_wanted(path) && path.is_file();
    let found = entries.filter_map(|entry| match entry {
        Ok(entry) => {
            wanted(entry.path()).then(|| Ok(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned()))
        }
        Err(error) => Some(Err(Diagnostic::error(format!("cannot read {error}")))),
    });
    found.collect()
}
