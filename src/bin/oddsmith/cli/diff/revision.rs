//! Files as they were at a git revision. git checks them out into a scratch folder, filters, links and submodules
//! included. What it keeps no versions of, being ignored or outside the repository, is taken as it is now.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{self, Component, Path, PathBuf};

use oddsmith::draft::refusal;
use oddsmith::{Diagnostic, Files, Source};
use tempfile::TempDir;

use super::git::{Repository, is_ignored};
use crate::cli::paths;
use crate::terminal::document::Document;
use crate::terminal::files::{DiskFiles, has_extension, is_docx, is_wanted, read_docx};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// No figure depends on these, and they may be large.
const ARTWORK: [&str; 12] = ["png", "jpg", "jpeg", "gif", "webp", "tif", "tiff", "psd", "xcf", "pdf", "stl", "mp4"];

pub(super) struct Revision {
    /// As the user wrote it.
    name: String,
    /// The real path of the repository's top folder.
    top: PathBuf,
    scratch: TempDir,
    /// Its files, by the paths that they had. Those that a sparse checkout leaves out are no part of either version.
    files: BTreeSet<PathBuf>,
    /// Submodules that lack the commit at which they stood.
    unfetched: Vec<PathBuf>,
}

impl Revision {
    /// In the repository that holds `path`.
    pub fn find(name: &str, path: &Path) -> Result<Self, Diagnostic> {
        let whole = path::absolute(path).unwrap_or_else(|_| path.to_owned());
        // A link has versions of its own, wherever it leads.
        let is_real = |folder: &&Path| folder.is_dir() && !folder.ancestors().any(Path::is_symlink);
        let folders = [whole.ancestors().find(is_real), whole.ancestors().find(|folder| folder.is_dir())];
        let [first, second] = folders.map(|folder| folder.unwrap_or(&whole));
        let repository = Repository::around(first).or_else(|_| Repository::around(second)).map_err(|error| {
            Diagnostic::error(format!("cannot find a git repository round {}: {error}", path.display()))
                .with_help("--since needs git; to compare two files, name both: oddsmith diff OLD NEW")
        })?;
        let commit = repository.commit(name).map_err(|_| {
            Diagnostic::error(format!("git knows no revision `{name}`")).with_help(
                "name a branch, a tag or a commit, such as HEAD or main; a shallow clone must fetch it first",
            )
        })?;
        let failed = |error| Diagnostic::error(format!("cannot check out {name}: {error}"));
        let (top, scratch, (files, unfetched)) =
            (repository.top.clone(), TempDir::new().map_err(failed)?, Default::default());
        let mut revision = Self { name: name.to_owned(), top, scratch, files, unfetched };
        revision.check_out(&repository, &commit).map_err(failed)?;
        Ok(revision)
    }

    fn check_out(&mut self, repository: &Repository, commit: &str) -> io::Result<()> {
        let (folder, index) = (self.then(&repository.top), self.scratch.path().join("index"));
        fs::create_dir_all(&folder)?;
        let entries = repository.check_out(commit, &folder, &index, |path| !has_extension(path, &ARTWORK))?;
        fs::remove_file(index)?;
        let left_out = repository.left_out()?;
        for entry in entries {
            let path = repository.top.join(&entry.path);
            match entry.submodule {
                None if left_out.contains(&path) && !path.exists() => {}
                None => _ = self.files.insert(path),
                Some(commit) => match Repository::around(&path) {
                    Ok(inner) if inner.top == path && inner.commit(&commit).is_ok() => {
                        self.check_out(&inner, &commit)?
                    }
                    _ => self.unfetched.push(path),
                },
            }
        }
        Ok(())
    }

    /// Where the old version of a real path lies.
    fn then(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.top).map_or(path.to_owned(), |inside| self.scratch.path().join("tree").join(inside))
    }

    /// Where a path led at the revision: an absolute one with no `..` and no links. Nothing need be there.
    fn real(&self, path: &Path) -> io::Result<PathBuf> {
        let mut path = path::absolute(path)?;
        'anew: for _ in 0..MOST_LINKS {
            let (mut real, mut rest) = (PathBuf::new(), path.components());
            while let Some(part) = rest.next() {
                match part {
                    Component::ParentDir => drop(real.pop()),
                    _ => real.push(part),
                }
                if let Ok(target) = self.on_disk(&real).read_link() {
                    real.pop();
                    path = real.join(target).join(rest);
                    continue 'anew;
                }
            }
            return Ok(real);
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    /// What stands for a real path on the disk.
    fn on_disk(&self, real: &Path) -> PathBuf {
        let then = self.then(real);
        let is_there = |path: &Path| path.symlink_metadata().is_ok();
        if !is_there(&then) && is_there(real) && is_ignored(real) { real.to_owned() } else { then }
    }

    /// An error for a path of which the old version cannot be known.
    pub fn require_fetched(&self, path: &Path) -> io::Result<()> {
        let real = if self.unfetched.is_empty() { return Ok(()) } else { self.real(path)? };
        match self.unfetched.iter().find(|submodule| real.starts_with(submodule)) {
            Some(submodule) => Err(io::Error::other(format!("fetch the submodule {} first", submodule.display()))),
            None => Ok(()),
        }
    }

    /// The scripts and drafts at or under `path`, but for hidden ones, each once, by a path that starts with `path`.
    pub fn list(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        let root = self.real(path)?;
        let found: Vec<_> = match self.on_disk(&root) == root {
            true => {
                paths::files(std::slice::from_ref(&root)).into_iter().flatten().filter(|file| file.exists()).collect()
            }
            false => self.files.iter().filter(|file| file.starts_with(&root)).cloned().collect(),
        };
        let mut seen = HashSet::new();
        let wanted = |file: PathBuf| {
            let rest = file.strip_prefix(&root).ok()?;
            let hidden = rest.iter().any(|part| part.to_string_lossy().starts_with('.'));
            (file == root || !hidden && is_wanted(rest)).then_some(())?;
            let real = self.real(&file).ok().filter(|real| self.on_disk(real).is_file())?;
            seen.insert(real).then(|| path.join(rest).components().filter(|part| *part != Component::CurDir).collect())
        };
        Ok(found.into_iter().filter_map(wanted).collect())
    }

    /// The file that holds what `path` held.
    fn file(&self, path: &Path) -> io::Result<PathBuf> {
        self.require_fetched(path)?;
        let missing = || io::Error::new(ErrorKind::NotFound, format!("there is no such file at {}", self.name));
        Some(self.on_disk(&self.real(path)?)).filter(|file| file.exists()).ok_or_else(missing)
    }

    /// The path and the revision, as in `rules.odds@main`.
    fn label(&self, path: &Path) -> io::Result<String> {
        let whole = path::absolute(path)?;
        let folder = self.real(whole.parent().unwrap_or(&whole))?;
        let whole = folder.join(whole.file_name().unwrap_or_default());
        let shown = pathdiff::diff_paths(&whole, std::env::current_dir()?).unwrap_or(whole);
        Ok(format!("{}@{}", shown.display(), self.name))
    }

    pub fn document(&self, path: &Path) -> Result<Document, Diagnostic> {
        let unreadable = |error| Diagnostic::error(format!("cannot read {} at {}: {error}", path.display(), self.name));
        refusal(&path.to_string_lossy(), &[]).map_or(Ok(()), Err)?;
        match is_docx(path) {
            true => read_docx(&self.file(path).map_err(unreadable)?, &self.label(path).map_err(unreadable)?)
                .map(Document::Docx),
            false => Ok(Document::of_text(path, self.source(path).map_err(unreadable)?)),
        }
    }

    fn source(&self, path: &Path) -> io::Result<Source> {
        let old = DiskFiles::default().read(&self.file(path)?.to_string_lossy(), "")?;
        Ok(Source::new(self.label(path)?, old.text()))
    }

    /// The file that `path` names, as written in the source named `from`.
    fn beside(&self, path: &str, from: &str) -> PathBuf {
        Path::new(from.strip_suffix(&format!("@{}", self.name)).unwrap_or(from)).with_file_name(path)
    }
}

impl Files for Revision {
    fn read(&self, path: &str, from: &str) -> io::Result<Source> {
        self.source(&self.beside(path, from))
    }

    fn read_bytes(&self, path: &str, from: &str) -> io::Result<Vec<u8>> {
        DiskFiles::default().read_bytes(&self.file(&self.beside(path, from))?.to_string_lossy(), "")
    }
}
