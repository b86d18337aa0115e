//! The file that carries typed entries from one run to the next: `#V2`, and then one entry a line, with `\n` for a
//! line end and `\\` for a backslash. rustyline's own code would rewrite it in place, and stop at a stray byte.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustyline::history::History;

use crate::terminal::saving::write_files;

pub(super) const MOST_ENTRIES: usize = 5000;
const HEADING: &str = "#V2";

/// History is a convenience, so a file that cannot be read or written is passed over.
pub(super) struct HistoryFile(Option<PathBuf>);

impl HistoryFile {
    pub fn in_data_folder() -> Self {
        Self(dirs::data_dir().map(|folder| folder.join("oddsmith").join("history")))
    }

    pub fn read(&self, history: &mut impl History) {
        for entry in self.0.iter().flat_map(|path| entries(path)).flatten() {
            let _ = history.add_owned(entry);
        }
    }

    /// Writes at once, so that closing the window loses nothing and several windows can share the file.
    pub fn add(&self, history: &mut impl History, entry: &str) {
        if let (Ok(true), Some(path)) = (history.add(entry), &self.0) {
            let _ = append(path, entry);
        }
    }
}

fn entries(path: &Path) -> io::Result<Vec<String>> {
    let bytes = fs::read(path)?;
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.lines().filter(|line| !line.is_empty()).peekable();
    let is_escaped = lines.next_if_eq(&HEADING).is_some();
    let unescaped = |line: &str| line.split(r"\\").map(|part| part.replace(r"\n", "\n")).collect::<Vec<_>>().join(r"\");
    Ok(lines.map(|line| if is_escaped { unescaped(line) } else { line.to_owned() }).collect())
}

fn append(path: &Path, entry: &str) -> io::Result<()> {
    let folder = path.parent().ok_or(ErrorKind::NotFound)?;
    fs::create_dir_all(folder)?;
    // The file is replaced, so other windows wait on its folder.
    let _lock = File::open(folder).inspect(|folder| drop(folder.lock()));
    let mut private = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
    private.append(true).create(true).open(path)?;
    let mut entries = entries(path)?;
    entries.push(entry.to_owned());
    let kept = &entries[entries.len().saturating_sub(MOST_ENTRIES)..];
    let lines = kept.iter().map(|entry| entry.replace('\\', r"\\").replace('\n', r"\n") + "\n");
    let text = format!("{HEADING}\n{}", lines.collect::<String>());
    write_files(&[(path, text.as_bytes())], &[]).map_err(io::Error::other)
}
