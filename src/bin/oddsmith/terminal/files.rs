//! Reading files.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use oddsmith::draft::{Docx, MOST_DOCX_BYTES, refusal};
use oddsmith::{Diagnostic, Files, Source};

/// Room for a very long draft. The parser holds scripts to a limit of their own.
const MOST_MEGABYTES: u64 = 64;

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub(crate) fn is_markdown(path: &Path) -> bool {
    has_extension(path, &["md", "markdown"])
}

pub(crate) fn is_docx(path: &Path) -> bool {
    has_extension(path, &["docx"])
}

pub(crate) fn is_draft(path: &Path) -> bool {
    is_markdown(path) || is_docx(path)
}

/// Whether it counts when it is found in a folder. Word keeps a lock file beside an open document.
pub(crate) fn is_wanted(path: &Path) -> bool {
    (is_script(path) || is_draft(path))
        && !path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$"))
}

pub(crate) fn is_script(path: &Path) -> bool {
    has_extension(path, &["odds"])
}

/// The source is named by `path`, as given.
pub(crate) fn read_file(path: &Path) -> Result<Source, Diagnostic> {
    let name = path.display().to_string();
    if is_docx(path) {
        let error = Diagnostic::error(format!("{name} is a rulebook draft, not a script"));
        return Err(error.with_help(format!("to test its figures: oddsmith check {name}")));
    }
    refusal(&name, &[]).map_or_else(|| source(name, read_path(path)), Err)
}

/// `name` is what reports call it.
pub(crate) fn read_docx(path: &Path, name: &str) -> Result<Docx, Diagnostic> {
    let bytes =
        read_up_to(path, MOST_DOCX_BYTES).map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))?;
    Docx::open(name, bytes)
}

/// And one byte more, to show that there is more.
fn read_up_to(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let read = |file: File| {
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most as u64) as usize + 1);
        file.take(most as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    File::open(path).and_then(read).map_err(in_plain_words)
}

/// As [`read_file`], with `-` for standard input.
pub(crate) fn read_input(path: &Path) -> Result<Source, Diagnostic> {
    if path == Path::new("-") { read_stdin() } else { read_file(path) }
}

pub(crate) fn read_stdin() -> Result<Source, Diagnostic> {
    source("<stdin>".to_owned(), read_text(io::stdin().lock()))
}

fn source(name: String, text: io::Result<String>) -> Result<Source, Diagnostic> {
    match text {
        Ok(text) => Ok(Source::new(name, text)),
        Err(error) => Err(Diagnostic::error(format!("cannot read {name}: {error}"))),
    }
}

fn read_path(path: &Path) -> io::Result<String> {
    File::open(path).and_then(read_text).map_err(in_plain_words)
}

pub(crate) fn in_plain_words(error: io::Error) -> io::Error {
    let words = match error.kind() {
        ErrorKind::NotFound => "there is no such file",
        ErrorKind::IsADirectory => "it is a folder",
        ErrorKind::PermissionDenied => "permission is denied",
        ErrorKind::StorageFull => "the disk is full",
        _ => return error,
    };
    io::Error::new(error.kind(), words)
}

fn read_text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    let limit = MOST_MEGABYTES << 20;
    if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        let why = format!("it is over the limit of {MOST_MEGABYTES} MB; split it into smaller files");
        return Err(io::Error::new(ErrorKind::FileTooLarge, why));
    }
    as_text(bytes)
}

fn as_text(bytes: Vec<u8>) -> io::Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = good.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let why = format!("line {line} is not UTF-8 text; save the file again with UTF-8 as its encoding");
        io::Error::new(ErrorKind::InvalidData, why)
    })
}

/// Finds the files that `use` and `sheet` name, beside the file that names them.
#[derive(Default)]
pub(crate) struct DiskFiles {
    /// The first name under which each real file was read.
    names: Mutex<HashMap<PathBuf, String>>,
}

impl Files for DiskFiles {
    fn read(&self, path: &str, from: &str) -> io::Result<Source> {
        let path = beside(from, path);
        let text = read_path(&path)?;
        let mut names = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        let name = names.entry(path.canonicalize()?).or_insert_with(|| path.display().to_string());
        Ok(Source::new(name.clone(), text))
    }

    fn read_bytes(&self, path: &str, from: &str) -> io::Result<Vec<u8>> {
        read_up_to(&beside(from, path), oddsmith::sheet::MOST_BYTES)
    }
}

fn beside(from: &str, path: &str) -> PathBuf {
    Path::new(from).parent().unwrap_or(Path::new("")).join(path).components().collect()
}
