//! The one way in which files are written: whole or not at all, never over an input, and keeping permissions and links.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use oddsmith::Diagnostic;
use same_file::Handle;

use super::files::{in_plain_words, is_docx};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Gives each file its new content in one step, so that a full disk or a crash leaves the old one whole. Nothing is
/// written if any of them is one of the `inputs`.
pub(crate) fn write_files(files: &[(&Path, &[u8])], inputs: &[PathBuf]) -> Result<(), Diagnostic> {
    if let Some((path, _)) = files.iter().find(|(path, _)| is_among(path, inputs)) {
        let error = Diagnostic::error(format!("will not overwrite {}, which is an input", path.display()));
        return Err(error.with_help("choose another name"));
    }
    if let Some((path, lock)) = files.iter().find_map(|(path, _)| Some((path, lock_file(path)?))) {
        let error =
            Diagnostic::error(format!("{} is open in a word processor, so it is left as it is", path.display()));
        return Err(error.with_help(format!("close it and try again; if it is not open, delete {}", lock.display())));
    }
    survive_size_limit();
    files.iter().try_for_each(|(path, bytes)| replace(path, bytes).map_err(|error| cannot_write(path, error)))
}

/// By the file's identity, whatever links lead to it. `-` is the file on standard input.
pub(crate) fn is_among(path: &Path, files: &[PathBuf]) -> bool {
    // Opening a pipe would wait for its other end.
    let identity = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let known = |file: &PathBuf| if file == Path::new("-") { Handle::stdin().ok() } else { identity(file) };
    identity(path).is_some_and(|own| files.iter().filter_map(known).any(|file| file == own))
}

/// What a word processor keeps beside a document that it has open, and will later write over.
fn lock_file(path: &Path) -> Option<PathBuf> {
    let beside = |path: PathBuf| {
        let name = path.file_name()?.to_str()?;
        // Word's `~$` takes the place of up to two letters of a long name.
        let in_word = name.char_indices().take(3).map(|(at, _)| format!("~${}", &name[at..]));
        in_word.chain([format!(".~lock.{name}#")]).map(|lock| path.with_file_name(lock)).find(|lock| lock.exists())
    };
    [Some(path.to_owned()), behind_links(path).ok()].into_iter().flatten().filter(|path| is_docx(path)).find_map(beside)
}

/// Past `ulimit -f`, a write should fail as on a full disk, and not end the process in the middle of it.
fn survive_size_limit() {
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::Signal::SIGXFSZ).thread_block();
}

pub(crate) fn cannot_write(path: &Path, error: io::Error) -> Diagnostic {
    let why = match error.kind() {
        ErrorKind::NotFound => "there is no such folder".to_owned(),
        _ => in_plain_words(error).to_string(),
    };
    Diagnostic::error(format!("cannot write {}: {why}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match path.metadata() {
        // A pipe or a device must not be swapped for a file.
        Ok(existing) if !existing.is_file() => return fs::write(path, bytes),
        // Renaming over a file would ignore that it is read-only.
        Ok(existing) => Some(File::options().write(true).open(path)?).filter(|_| has_other_names(&existing)),
        Err(_) => None,
    };
    let mut new = AtomicWriteFile::open(behind_links(path)?)?;
    new.write_all(bytes)?;
    let Some(old) = old else { return new.commit() };
    // A rename would part it from its other names. The copy has shown that the bytes fit, and outlasts a crash.
    new.sync_all()?;
    overwrite(old, &fs::read(path)?, bytes)?;
    new.discard()
}

/// Where symbolic links lead, even if nothing is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let steps = std::iter::successors(Some(path.to_owned()), |link| Some(link.with_file_name(link.read_link().ok()?)));
    steps
        .take(MOST_LINKS)
        .find(|step| !step.is_symlink())
        .ok_or_else(|| io::Error::other("its links go round in a circle"))
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

/// Other systems do not say.
#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

/// Nothing is cut off first, so the old text still has its room on the disk if the new one fails.
fn overwrite(mut file: File, old: &[u8], new: &[u8]) -> io::Result<()> {
    let mut write = |bytes: &[u8]| {
        let written = file.rewind().and_then(|()| file.write_all(bytes));
        written.and_then(|()| file.set_len(bytes.len() as u64)).and_then(|()| file.sync_all())
    };
    write(new).inspect_err(|_| drop(write(old)))
}
