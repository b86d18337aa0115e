//! The files that scripts name, and the sheets that a session has read from them.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::diagnostic::{Fault, Result, Source, SourceId, Span};
use crate::sheet::Sheet;

/// Finds the files that `use` and `sheet` name.
pub trait Files: Send + Sync {
    /// Reads `path`, as written in the source named `from`. One file must always get the same name.
    fn read(&self, path: &str, from: &str) -> io::Result<Source>;

    /// The same for a sheet, which may be a workbook or a text in any encoding. Unless it is replaced, it gives the
    /// text of [`Self::read`]. It is called again before each later script, to see whether the file has changed.
    fn read_bytes(&self, path: &str, from: &str) -> io::Result<Vec<u8>> {
        self.read(path, from).map(|source| source.text().as_bytes().to_vec())
    }

    /// Told which tab a script takes from a sheet that it has read, or that it names none.
    fn note_tab(&self, _path: &str, _from: &str, _tab: Option<&str>) {}
}

/// One script sees one version of each file, on every thread.
#[derive(Default)]
pub(crate) struct Shelf {
    pub files: Option<Arc<dyn Files>>,
    contents: Mutex<Contents>,
}

#[derive(Clone, Default)]
struct Contents {
    sources: Vec<(SourceId, Source)>,
    /// By its path, and the name of the source in which that is written.
    read: BTreeMap<[String; 2], File>,
}

#[derive(Clone)]
struct File {
    bytes: Arc<[u8]>,
    /// By tab, and block of cells.
    sheets: BTreeMap<[Option<String>; 2], Arc<Sheet>>,
}

impl Shelf {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An independent copy.
    pub fn with_files(&self, files: Option<Arc<dyn Files>>) -> Arc<Self> {
        Arc::new(Self { files, contents: Mutex::new(self.contents().clone()) })
    }

    /// A path is relative to the source in which it is written.
    pub fn note_source(&self, id: SourceId, source: &Source) {
        let sources = &mut self.contents().sources;
        if sources.iter().rev().all(|(known, _)| *known != id) {
            sources.push((id, source.clone()));
        }
    }

    pub fn sheet(
        &self,
        path: &str,
        written_in: SourceId,
        tab: Option<&str>,
        cells: Option<&str>,
    ) -> Result<Arc<Sheet>> {
        let Some(files) = &self.files else { return Err(Fault::new("`sheet` cannot read files here")) };
        let contents = &mut *self.contents();
        let from = contents.sources.iter().find(|(id, _)| *id == written_in).map_or(Source::TYPED, |it| it.1.name());
        let file = match contents.read.entry([path, from].map(str::to_owned)) {
            std::collections::btree_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::btree_map::Entry::Vacant(new) => {
                let bytes = files.read_bytes(path, from).map_err(|error| {
                    Fault::new(format!("cannot read `{path}`: {error}"))
                        .help("the path is relative to the file that says `sheet`")
                })?;
                new.insert(File { bytes: bytes.into(), sheets: BTreeMap::new() })
            }
        };
        let key = [tab, cells].map(|part| part.map(str::to_owned));
        if let Some(known) = file.sheets.get(&key) {
            return Ok(known.clone());
        }
        files.note_tab(path, from, tab);
        let sheet = Arc::new(Sheet::load(path, &file.bytes, tab, cells)?);
        Ok(file.sheets.entry(key).or_insert(sheet).clone())
    }

    /// What is written there.
    pub fn text(&self, span: Span) -> Option<String> {
        let contents = self.contents();
        let (_, source) = contents.sources.iter().find(|(id, _)| *id == span.source)?;
        source.text().get(span.range()).map(str::to_owned)
    }

    /// Every sheet that has been read.
    pub fn sheets(&self) -> Vec<Arc<Sheet>> {
        self.contents().read.values().flat_map(|file| file.sheets.values().cloned()).collect()
    }

    /// Drops the files that have changed since they were read, and tells whether there were any.
    pub fn drop_changed(&self) -> bool {
        let Some(files) = &self.files else { return false };
        let read = &mut self.contents().read;
        let before = read.len();
        read.retain(|[path, from], file| files.read_bytes(path, from).is_ok_and(|bytes| *bytes == *file.bytes));
        read.len() < before
    }
}
