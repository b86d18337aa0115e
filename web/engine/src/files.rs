//! The page's documents, as the files that scripts read.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use base64::prelude::{BASE64_STANDARD, Engine};
use oddsmith::{Files, Source};
use oddsmith_protocol::files::StoredFile;

pub fn bytes_of(file: StoredFile) -> Arc<[u8]> {
    match file {
        StoredFile::Text(text) => text.into_bytes().into(),
        StoredFile::Base64(text) => BASE64_STANDARD.decode(text).unwrap_or_default().into(),
    }
}

pub fn is_script(name: &str) -> bool {
    name.to_lowercase().ends_with(".odds")
}

/// Every name that has been asked for, found or not, with the tabs that were read of it.
type Wanted = BTreeMap<String, BTreeSet<Option<String>>>;

/// Its clones share the list of what was wanted.
#[derive(Clone, Default)]
pub struct Folder {
    pub files: BTreeMap<String, Arc<[u8]>>,
    wanted: Arc<Mutex<Wanted>>,
}

impl Folder {
    pub fn new(files: BTreeMap<String, Arc<[u8]>>) -> Self {
        Self { files, wanted: Arc::default() }
    }

    pub fn wanted(&self) -> MutexGuard<'_, Wanted> {
        self.wanted.lock().expect("there is one thread")
    }

    /// A document as the editor would hold it.
    pub fn source(&self, name: &str) -> Option<Source> {
        let text = String::from_utf8_lossy(self.files.get(name)?);
        Some(Source::new(name, text.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
    }
}

/// The name of the file at `path`, as written in the file named `from`.
pub fn resolved(path: &str, from: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

impl Files for Folder {
    fn read(&self, path: &str, from: &str) -> io::Result<Source> {
        let text =
            String::from_utf8(self.read_bytes(path, from)?).map_err(|_| io::Error::other("it is not UTF-8 text"))?;
        Ok(Source::new(resolved(path, from), text))
    }

    fn read_bytes(&self, path: &str, from: &str) -> io::Result<Vec<u8>> {
        let name = resolved(path, from);
        let bytes = self.files.get(&name).map(|bytes| bytes.to_vec());
        let missing = io::Error::new(io::ErrorKind::NotFound, format!("no document is named {name}"));
        self.wanted().entry(name).or_default();
        bytes.ok_or(missing)
    }

    fn note_tab(&self, path: &str, from: &str, tab: Option<&str>) {
        self.wanted().entry(resolved(path, from)).or_default().insert(tab.map(str::to_owned));
    }
}
