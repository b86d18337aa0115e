//! The files as the editor sees them: its open buffers, saved or not, in front of the disk.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use oddsmith::{Files, Source};

use super::document::{Document, uri_of};
use crate::terminal::files::{DiskFiles, is_draft};

/// The open documents at one moment, by their real paths.
#[derive(Clone, Default)]
pub(super) struct Buffers(HashMap<PathBuf, Arc<Document>>);

/// A buffer need not have been saved yet.
fn real(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

impl Buffers {
    pub fn of(documents: &[Arc<Document>]) -> Self {
        Self(documents.iter().map(|open| (real(Path::new(open.source.name())), open.clone())).collect())
    }

    pub fn at(&self, path: &Path) -> Option<&Arc<Document>> {
        self.0.get(&real(path))
    }

    /// The document in which a place lies. None for a bundled library.
    pub fn holding(&self, source: &Source) -> Option<Arc<Document>> {
        let path = Path::new(source.name());
        let saved = || Arc::new(Document::new(uri_of(path), source.clone(), is_draft(path), None));
        self.at(path).cloned().or_else(|| path.is_absolute().then(saved))
    }

    fn stamp(&self, path: &Path) -> Stamp {
        match (self.at(path), path.metadata()) {
            (Some(open), _) => Stamp::Open(open.source.text().into()),
            (None, Ok(file)) => Stamp::Saved(file.len(), file.modified().ok()),
            (None, Err(_)) => Stamp::Missing,
        }
    }
}

/// Changes when a file does.
#[derive(PartialEq, Eq)]
enum Stamp {
    Open(Box<str>),
    Saved(u64, Option<SystemTime>),
    Missing,
}

/// The files that some answers rest on, as they were then.
#[derive(Clone, Default)]
pub(super) struct Reads(Arc<Mutex<HashMap<PathBuf, Stamp>>>);

impl Reads {
    pub fn are_outdated(&self, buffers: &Buffers) -> bool {
        let reads = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        reads.iter().any(|(path, then)| buffers.stamp(path) != *then)
    }
}

pub(super) struct EditorFiles {
    buffers: Buffers,
    reads: Reads,
    disk: DiskFiles,
}

impl EditorFiles {
    pub fn new(buffers: Buffers, reads: Reads) -> Self {
        Self { buffers, reads, disk: DiskFiles::default() }
    }

    fn buffer(&self, path: &str, from: &str) -> Option<&Source> {
        let path = Path::new(from).with_file_name(path);
        let mut reads = self.reads.0.lock().unwrap_or_else(PoisonError::into_inner);
        reads.entry(path.clone()).or_insert_with(|| self.buffers.stamp(&path));
        self.buffers.at(&path).map(|open| &open.source)
    }
}

impl Files for EditorFiles {
    fn read(&self, path: &str, from: &str) -> io::Result<Source> {
        self.buffer(path, from).cloned().map_or_else(|| self.disk.read(path, from), Ok)
    }

    fn read_bytes(&self, path: &str, from: &str) -> io::Result<Vec<u8>> {
        self.buffer(path, from).map_or_else(|| self.disk.read_bytes(path, from), |open| Ok(open.text().into()))
    }
}
