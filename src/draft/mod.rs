//! Rulebook drafts, in Markdown or `.docx`: checking their figures, mending them, and filling them in.
//!
//! ```
//! use oddsmith::draft::Draft;
//! use oddsmith::render::Style;
//! use oddsmith::{Session, Settings, Source};
//!
//! let text = "A six comes up 20%<!-- odds: P(d6 == 6) --> of the time.\n";
//! let draft = Draft::check(&Source::new("rules.md", text), &mut Session::new(Settings::default()), None);
//! assert_eq!(draft.failures().count(), 1);
//! assert_eq!(draft.fixed(), Some(text.replace("20%", "17%")));
//! assert_eq!(draft.markdown(&Style::default()), "A six comes up 20% of the time.\n");
//! ```

mod docx;
mod doubts;
mod filters;
mod finding;
mod found;
mod includes;
mod judge;
mod markdown;
mod reader;
mod reading;

pub use docx::{Docx, MOST_BYTES as MOST_DOCX_BYTES, Tracking, refusal};
pub use filters::{mdbook, pandoc};
pub use finding::{Finding, Untied};
pub use markdown::code_ranges;

use crate::answer::Answer;
use crate::diagnostic::{Diagnostic, Source};
use crate::host::Files;
use crate::render::Style;
use crate::script::{Session, with_room};
use includes::Assembled;
use markdown::MarkdownPen;
use reading::Reading;

/// The files that a draft takes in whole with `{{#include FILE}}`, and that are therefore checked with it.
pub fn included(draft: &Source, files: &dyn Files) -> Vec<Source> {
    Assembled::of(draft, Some(files)).map(|text| text.entire).unwrap_or_default()
}

/// A draft that has been read from top to bottom.
#[derive(Debug)]
pub struct Draft {
    source: Source,
    reading: Reading,
    docx: Option<Docx>,
}

impl Draft {
    /// Runs the draft's code in `session`. `digits` fixes the decimal places of figures that have no form of their own.
    pub fn check(source: &Source, session: &mut Session, digits: Option<u32>) -> Self {
        let reading = match Assembled::of(source, session.files().as_deref()) {
            Ok(text) => {
                let found = with_room(|| markdown::scan(text.whole.text()));
                Reading::of_draft(text, found, &MarkdownPen, session, digits)
            }
            Err(error) => Reading::refused(error),
        };
        Self { source: source.clone(), reading, docx: None }
    }

    /// As [`Self::check`]. Its text, to the methods that give one, is only the document's words and comments.
    pub fn check_docx(docx: &Docx, session: &mut Session, digits: Option<u32>) -> Self {
        let (source, reading) = docx.read(session, digits);
        Self { source, reading, docx: Some(docx.clone()) }
    }

    /// Runs a script as though it were a draft of nothing but code, and keeps only its checks.
    pub fn check_script(source: &Source, session: &mut Session) -> Self {
        Self { source: source.clone(), reading: Reading::of_script(source, session), docx: None }
    }

    /// Every check, claim and table cell, in order.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.reading.findings.iter().map(Finding::new)
    }

    /// What would be wrong in the finished rulebook, into which a missing table is written.
    pub fn failures(&self) -> impl Iterator<Item = Finding<'_>> {
        self.reading.failures().map(Finding::new)
    }

    /// The percentages, the "1 in N" and the tables of them that no claim stands behind. After an error it is not
    /// known which they are, and none is given.
    pub fn untied(&self) -> Vec<Untied> {
        let Some(text) = self.reading.text.as_ref().filter(|_| self.reading.errors().next().is_none()) else {
            return Vec::new();
        };
        let untied = |(range, words, in_table): (_, &str, _)| {
            let mut place = judge::place(&text.whole, range);
            text.trace(&mut place);
            Untied { place, in_table, words: words.to_owned() }
        };
        self.reading.coverage.untied().into_iter().map(untied).collect()
    }

    /// The answers of its expressions, claims and checks, in order.
    pub fn answers(&self) -> &[Answer] {
        &self.reading.answers
    }

    /// Warnings and errors. After an error in its code, nothing further was read.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.reading.diagnostics
    }

    /// The text with its wrong figures mended, unless there are none or it has an error.
    pub fn fixed(&self) -> Option<String> {
        self.fixed_files().into_iter().find(|(file, _)| file.name() == self.source.name()).map(|(_, text)| text)
    }

    /// As [`Self::fixed`], for the draft and for each file that it takes in with `{{#include FILE}}`.
    pub fn fixed_files(&self) -> Vec<(&Source, String)> {
        if self.docx.is_some() { Vec::new() } else { self.reading.mended() }
    }

    /// The `.docx` file with its wrong figures mended, unless there are none, it has an error or it is Markdown.
    pub fn fixed_docx(&self, tracking: Tracking) -> Result<Option<Vec<u8>>, Diagnostic> {
        self.docx.as_ref().map_or(Ok(None), |docx| docx.with_edits(&self.reading, tracking))
    }

    /// As its readers should see it, with each plot as an image that needs no file. Claimed figures stay as written.
    pub fn markdown(&self, style: &Style) -> String {
        self.reading.markdown(&self.source, style, &mut |plot| plot.embedded())
    }

    /// As [`Self::markdown`], with each plot in a file of its own: `save` gets the SVG, and gives the file's name.
    pub fn markdown_with_files(&self, style: &Style, save: &mut dyn FnMut(&str) -> String) -> String {
        self.reading.markdown(&self.source, style, &mut |plot| plot.linked(&save(&plot.svg)))
    }

    /// The paths of the pictures that it shows, as it gives them.
    pub fn images(&self) -> Vec<String> {
        markdown::images(self.reading.text.as_ref().map_or(&self.source, |text| &text.whole).text())
    }

    /// One HTML page that needs no other file. `name` is its title if it has none, and `read_image` gets each
    /// image's path as the draft gives it. The author's own HTML is kept, so clean the page of a stranger's draft.
    pub fn html(&self, style: &Style, name: &str, read_image: &mut dyn FnMut(&str) -> Option<Vec<u8>>) -> String {
        markdown::page(&self.reading.markdown(&self.source, style, &mut |plot| plot.inline()), name, read_image)
    }
}
