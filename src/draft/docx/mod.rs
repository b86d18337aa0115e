//! Drafts from Word, Google Docs and LibreOffice, whose claims are comments on their figures.

mod comments;
mod mending;
mod package;
mod pieces;
mod players;
mod runs;
mod styles;
mod tables;
mod text;
mod tying;
mod typing;
mod xml;

use std::ops::Range;
use std::sync::Arc;

pub use package::{MOST_BYTES, refusal};
pub use runs::Tracking;

use super::includes::Assembled;
use super::reading::Reading;
use crate::diagnostic::{Diagnostic, Source};
use crate::render::words::visible;
use crate::script::{Session, with_room};
use comments::Comment;
use package::{Package, Part};
use runs::Cutter;
use text::{Anchor, Text};

const ROLES: [&str; 9] = [
    "styles",
    "footnotes",
    "endnotes",
    "header",
    "footer",
    "comments",
    "commentsExtended",
    "commentsIds",
    "commentsExtensible",
];

/// A `.docx` file that has been opened. Cheap to clone.
///
/// Its places count in a text of its own: [`Self::words`], and below them the code of its comments.
#[derive(Clone)]
pub struct Docx {
    file: Arc<File>,
    /// Comments that the file does not have yet, each with its words.
    added: Vec<(Range<usize>, String)>,
}

struct File {
    name: String,
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    parts: Vec<Part>,
    text: Text,
    comments: Vec<Comment>,
}

impl Docx {
    /// `name` is the file's path, which `use` is relative to.
    pub fn open(name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Diagnostic> {
        let parts = Package::open(name, bytes.as_ref())?.parts(&ROLES)?;
        let (text, comments) = with_room(|| (Text::of(&parts), comments::ours(&parts)));
        let file = File { name: name.to_owned(), bytes: Box::new(bytes), parts, text, comments };
        Ok(Self { file: Arc::new(file), added: Vec::new() })
    }

    /// What it was opened as.
    pub fn name(&self) -> &str {
        &self.file.name
    }

    /// What it was opened from.
    pub fn bytes(&self) -> &[u8] {
        (*self.file.bytes).as_ref()
    }

    /// With every tracked change accepted: a line for each paragraph, and for each row of a table, with tabs between
    /// its cells.
    pub fn words(&self) -> &str {
        &self.file.text.words
    }

    pub(super) fn read(&self, session: &mut Session, digits: Option<u32>) -> (Source, Reading) {
        let File { name, text, comments, .. } = &*self.file;
        let added = self.added.iter().map(|(range, code)| {
            let table = text.tables.iter().rposition(|table| table.range.contains(&range.start));
            let anchor = Anchor { start: Some(range.start), end: Some(range.end), table, ..Anchor::default() };
            (Comment { id: String::new(), code: Ok(typing::as_typed(code)) }, anchor)
        });
        let added: Vec<_> = added.collect();
        let own = comments.iter().map(|one| (one, text.anchors.get(&one.id).copied().unwrap_or_default()));
        let all: Vec<_> = own.chain(added.iter().map(|(one, anchor)| (one, *anchor))).collect();
        let (source, found) = with_room(|| pieces::find(name, text, &all, session.files().as_deref()));
        let reading = Reading::of_draft(Assembled::alone(&source), found, &pieces::DocxPen(text), session, digits);
        (source, reading)
    }

    pub(super) fn with_edits(&self, reading: &Reading, tracking: Tracking) -> Result<Option<Vec<u8>>, Diagnostic> {
        let File { parts, text, .. } = &*self.file;
        let cuts = mending::all_cuts(text, reading.edits().into_iter().flat_map(|(_, edits)| edits));
        (!cuts.is_empty()).then(|| self.package()?.with(Cutter::new(parts, tracking).apply(parts, cuts))).transpose()
    }

    /// The file without its `odds:` comments, and with all else as it was.
    pub fn for_players(&self) -> Result<Vec<u8>, Diagnostic> {
        self.package()?.with(players::without(&self.file.comments, &self.file.parts))
    }

    /// With the comment `odds: code` on some of its [`words`](Self::words). Only [`Self::saved`] writes it.
    pub fn with_comment(&self, words: Range<usize>, code: &str) -> Result<Self, Diagnostic> {
        let File { parts, text, .. } = &*self.file;
        if text.words.get(words.clone()).is_none() || tying::ends(text, parts, &words).is_none() {
            return Err(Diagnostic::error("Word takes no comment there, as in a header, a footer or an equation"));
        }
        let added = self.added.iter().cloned().chain([(words, visible(code.trim()).into_owned())]).collect();
        Ok(Self { file: self.file.clone(), added })
    }

    /// The file, with the comments that have been added.
    pub fn saved(&self) -> Result<Vec<u8>, Diagnostic> {
        if self.added.is_empty() {
            return Ok(self.bytes().to_vec());
        }
        let (File { parts, text, .. }, mut package) = (&*self.file, self.package()?);
        let mut cutter = Cutter::new(parts, Tracking::Untracked);
        let changed = tying::with_comments(&self.added, text, parts, &mut cutter, &mut package)?;
        package.with(changed)
    }

    fn package(&self) -> Result<Package<'_>, Diagnostic> {
        Package::open(self.name(), self.bytes())
    }
}

impl std::fmt::Debug for Docx {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Docx").field(&self.name()).finish()
    }
}
