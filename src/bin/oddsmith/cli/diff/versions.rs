//! The two versions that `diff` compares.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oddsmith::{Diagnostic, Files};

use super::revision::Revision;
use crate::cli::paths;
use crate::terminal::Setup;
use crate::terminal::document::Document;
use crate::terminal::files::DiskFiles;

pub(super) struct Version {
    pub setup: Setup,
    /// Where its scripts' `use` and `sheet` look.
    pub reader: Arc<dyn Files>,
    pub files: Vec<File>,
}

pub(super) struct File {
    /// The same in both versions.
    pub name: String,
    pub document: Document,
}

/// Old, then new.
pub(super) fn both(paths: &[PathBuf], since: Option<&str>, setup: &Setup) -> Result<[Version; 2], Diagnostic> {
    match (since, paths) {
        (Some(revision), []) => around_revision(revision, &[".".into()], setup),
        (Some(revision), _) => around_revision(revision, paths, setup),
        (None, [old, new]) if old.exists() && new.exists() && old.is_dir() != new.is_dir() => {
            Err(Diagnostic::error("a file cannot be compared with a folder")
                .with_help("name two files, or two folders"))
        }
        (None, [old, new]) => Ok([on_disk(old, setup.clone())?, on_disk(new, setup.clone())?]),
        (None, [path]) if !setup.definitions.is_empty() => {
            Ok([on_disk(path, Setup { definitions: Vec::new(), ..setup.clone() })?, on_disk(path, setup.clone())?])
        }
        _ => Err(Diagnostic::error("`diff` needs two versions to compare").with_help(
            "write one of:\noddsmith diff OLD NEW\noddsmith diff FILE --set armour=3+\noddsmith diff --since main",
        )),
    }
}

fn on_disk(root: &Path, setup: Setup) -> Result<Version, Diagnostic> {
    let name = |path: &Path| path.strip_prefix(root).unwrap_or(path).display().to_string();
    let found = paths::files(&[root.to_owned()]).into_iter();
    let files =
        found.map(|path| path.and_then(|path| Ok(File { name: name(&path), document: Document::read(&path)? })));
    Ok(Version { setup, reader: Arc::new(DiskFiles::default()), files: files.collect::<Result<_, _>>()? })
}

fn around_revision(name: &str, roots: &[PathBuf], setup: &Setup) -> Result<[Version; 2], Diagnostic> {
    let revision = Revision::find(name, &roots[0])?;
    let unreadable =
        |path: &Path, error| Diagnostic::error(format!("cannot read {} at {name}: {error}", path.display()));
    let (mut old, mut present) = (Vec::<File>::new(), Vec::new());
    for root in roots {
        let listed = revision.list(root).map_err(|error| unreadable(root, error))?;
        // A path that is in neither version is a slip, which reading it will report.
        present.extend((root.exists() || listed.is_empty()).then(|| root.clone()));
        // What the walk of the working files passes over is no part of either version.
        let walked: Vec<_> = paths::files(std::slice::from_ref(root)).into_iter().flatten().collect();
        walked.iter().try_for_each(|path| revision.require_fetched(path).map_err(|error| unreadable(path, error)))?;
        for path in
            listed.iter().filter(|path| !path.exists() || walked.iter().any(|other| plain(other) == plain(path)))
        {
            if old.iter().all(|known| known.name != plain(path)) {
                old.push(File { name: plain(path), document: revision.document(path)? });
            }
        }
    }
    let new = paths::files(&present)
        .into_iter()
        .map(|path| path.and_then(|path| Ok(File { name: plain(&path), document: Document::read(&path)? })));
    Ok([
        Version { setup: setup.clone(), reader: Arc::new(revision), files: old },
        Version { setup: setup.clone(), reader: Arc::new(DiskFiles::default()), files: new.collect::<Result<_, _>>()? },
    ])
}

fn plain(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).display().to_string()
}
