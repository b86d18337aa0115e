//! A file that `check`, `diff` or `render` has read.

use std::path::Path;

use oddsmith::draft::{Docx, Draft};
use oddsmith::{Diagnostic, Session, Source};

use super::files::{is_docx, is_markdown, read_docx, read_input};

pub(crate) enum Document {
    Script(Source),
    Markdown(Source),
    Docx(Docx),
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        match is_docx(path) {
            true => read_docx(path, &path.display().to_string()).map(Self::Docx),
            false => Ok(Self::of_text(path, read_input(path)?)),
        }
    }

    pub fn of_text(path: &Path, source: Source) -> Self {
        if is_markdown(path) { Self::Markdown(source) } else { Self::Script(source) }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Script(source) | Self::Markdown(source) => source.name(),
            Self::Docx(docx) => docx.name(),
        }
    }

    pub fn check(&self, session: &mut Session, digits: Option<u32>) -> Draft {
        match self {
            Self::Script(source) => Draft::check_script(source, session),
            Self::Markdown(source) => Draft::check(source, session, digits),
            Self::Docx(docx) => Draft::check_docx(docx, session, digits),
        }
    }
}
