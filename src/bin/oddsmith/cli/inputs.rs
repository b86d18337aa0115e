//! The files that one rendering reads, and the wait for one of them to change.

use std::collections::HashSet;
use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use oddsmith::{Diagnostic, Files, Source};

use crate::terminal::files::DiskFiles;

/// An editor saves in several steps.
const SETTLING: Duration = Duration::from_millis(80);

#[derive(Default)]
pub(super) struct Inputs {
    disk: DiskFiles,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Each file as it was named and as it really is. It need not exist yet.
    paths: HashSet<PathBuf>,
    watcher: Option<(RecommendedWatcher, Receiver<notify::Result<Event>>)>,
    failure: Option<notify::Error>,
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot watch for changes: {error}"))
}

impl Inputs {
    pub fn watched() -> Result<Self, Diagnostic> {
        let (sender, events) = channel();
        let watcher = Some((notify::recommended_watcher(sender).map_err(cannot_watch)?, events));
        Ok(Self { disk: DiskFiles::default(), state: Mutex::new(State { watcher, ..State::default() }) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Call it before reading the file, so that no change goes unseen.
    pub fn add(&self, path: &Path) {
        let state = &mut *self.state();
        for path in [in_real_folder(path), path.canonicalize().ok()].into_iter().flatten() {
            // Editors replace a file rather than write to it, so it is the folder that must be watched.
            if let (Some((watcher, _)), Some(folder)) =
                (&mut state.watcher, path.ancestors().skip(1).find(|p| p.is_dir()))
                && let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
            {
                state.failure = Some(error);
            }
            state.paths.insert(path);
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.state().paths.iter().cloned().collect()
    }

    pub fn wait_for_change(&self) -> Result<(), Diagnostic> {
        let state = &mut *self.state();
        state.failure.take().map_or(Ok(()), |error| Err(cannot_watch(error)))?;
        for event in state.watcher.iter().flat_map(|(_, events)| events) {
            let event = event.map_err(cannot_watch)?;
            let ours = |changed: &PathBuf| state.paths.iter().any(|path| path.starts_with(changed));
            if event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(ours)) {
                break;
            }
        }
        std::thread::sleep(SETTLING);
        Ok(())
    }
}

/// With the links among its folders resolved, as they are in the paths of events.
fn in_real_folder(path: &Path) -> Option<PathBuf> {
    let path = path::absolute(path).ok()?;
    path.ancestors().skip(1).find_map(|folder| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?)))
}

impl Files for Inputs {
    fn read(&self, path: &str, from: &str) -> io::Result<Source> {
        self.add(&Path::new(from).with_file_name(path));
        self.disk.read(path, from)
    }

    fn read_bytes(&self, path: &str, from: &str) -> io::Result<Vec<u8>> {
        self.add(&Path::new(from).with_file_name(path));
        self.disk.read_bytes(path, from)
    }
}
