//! Errors and warnings as users and embedding programs see them.

use std::fmt;
use std::ops::Range;

use super::fault::Edit;
use super::{Cause, Fault, Landmark, Source, Sources, Span};

/// Whether a diagnostic stopped the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The script stopped here.
    Error,
    /// The script went on, but may not mean what its author thinks.
    Warning,
}

/// A stretch of a source.
#[derive(Clone, Debug)]
pub struct Place {
    pub(crate) source: Source,
    pub(crate) range: Range<usize>,
}

impl Place {
    /// The source's name.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The line on which the stretch starts, from 1.
    pub fn line(&self) -> usize {
        self.source.line_and_column(self.range.start).0
    }

    /// The column at which the stretch starts, in characters from 1.
    pub fn column(&self) -> usize {
        self.source.line_and_column(self.range.start).1
    }

    /// How to find it in a `.docx`, where [`Self::line`] only counts paragraphs.
    pub fn landmark(&self) -> Option<Landmark> {
        self.source.landmark(&self.range)
    }

    /// As it prints, but with no column.
    pub(crate) fn roughly(&self) -> String {
        self.landmark().map_or_else(|| format!("{}:{}", self.file(), self.line()), |_| self.to_string())
    }

    /// The text that it lies in.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Its bytes in that text.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// What is written there.
    pub fn text(&self) -> &str {
        self.source.text().get(self.range.clone()).unwrap_or_default()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.landmark() {
            Some(landmark) => write!(f, "{}, {landmark}", self.file()),
            None => write!(f, "{}:{}:{}", self.file(), self.line(), self.column()),
        }
    }
}

/// A change to a source that an editor can make for the author.
///
/// ```
/// use oddsmith::{Session, Settings, Source};
///
/// let script = Source::new("duel", "a = 2 d6\nb = 3 x d10");
/// let first = Session::new(Settings::default()).run(&script, &mut |_| {}).unwrap_err();
/// assert_eq!(first.others().len(), 1);
///
/// let (fix, mut text) = (&first.fixes()[0], script.text().to_owned());
/// text.replace_range(fix.range(), fix.replacement());
/// assert_eq!(text, "a = 2d6\nb = 3 x d10");
/// ```
#[derive(Clone, Debug)]
pub struct Fix {
    place: Place,
    replacement: String,
    purpose: Option<String>,
}

impl Fix {
    /// What is to be replaced. It is empty where the fix only adds something.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The bytes of the source that are to be replaced.
    pub fn range(&self) -> Range<usize> {
        self.place.range.clone()
    }

    /// What to write there.
    pub fn replacement(&self) -> &str {
        &self.replacement
    }

    /// What this spelling would mean, such as "to re-roll once", where there are several.
    pub fn purpose(&self) -> Option<&str> {
        self.purpose.as_deref()
    }
}

/// An error or a warning, with its place and what to do about it.
#[derive(Clone, Debug)]
pub struct Diagnostic(pub(crate) Box<Report>);

#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub severity: Severity,
    pub cause: Cause,
    pub message: String,
    pub place: Option<Place>,
    pub label: Option<String>,
    pub help: Option<String>,
    /// Other places that matter. They may lie in other sources.
    pub related: Vec<(Place, String)>,
    pub fixes: Vec<Fix>,
    pub others: Vec<Diagnostic>,
}

impl Diagnostic {
    /// An error that comes from outside any script, such as a file that cannot be read.
    pub fn error(message: impl Into<String>) -> Self {
        Sources::default().report(&Fault::new(message), Severity::Error)
    }

    /// A warning that comes from outside any script.
    pub fn warning(message: impl Into<String>) -> Self {
        let mut warning = Self::error(message);
        warning.0.severity = Severity::Warning;
        warning
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// For a text that has been edited since.
    pub(crate) fn move_places(&mut self, follow: &impl Fn(&mut Place)) {
        let Report { place, related, fixes, others, .. } = &mut *self.0;
        let (related, fixes) = (related.iter_mut().map(|(place, _)| place), fixes.iter_mut().map(|fix| &mut fix.place));
        place.iter_mut().chain(related).chain(fixes).for_each(follow);
        others.iter_mut().for_each(|other| other.move_places(follow));
    }

    /// Says what to do about it.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Whether the script stopped.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What went wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it went wrong.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// What to write instead, or the way round a limit.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The words that belong beside the place.
    pub fn label(&self) -> Option<&str> {
        self.0.label.as_deref()
    }

    /// Other places that matter, each with its label. They may lie in other sources.
    pub fn related(&self) -> &[(Place, String)] {
        &self.0.related
    }

    /// Whether the host stopped the work, and nothing need be wrong with the script.
    pub fn is_interruption(&self) -> bool {
        self.0.cause == Cause::Interrupted
    }

    /// Whether the text stops in the middle of a statement, so that another line could complete it.
    pub fn is_unfinished(&self) -> bool {
        self.0.cause == Cause::Unfinished
    }

    /// The spellings that the help offers, likeliest first. They are alternatives: apply at most one.
    pub fn fixes(&self) -> &[Fix] {
        &self.0.fixes
    }

    /// The script's further syntax errors, in order. They have no others of their own.
    pub fn others(&self) -> &[Diagnostic] {
        &self.0.others
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Diagnostic {}

impl Sources {
    pub(crate) fn place(&self, span: Span) -> Place {
        Place { source: self.get(span.source).clone(), range: span.range() }
    }

    /// Ties a fault's spans to their texts.
    pub(crate) fn report(&self, fault: &Fault, severity: Severity) -> Diagnostic {
        let mut message = fault.message.clone();
        if !fault.rolled.is_empty() {
            message += &format!(" (when {})", fault.rolled.join(", "));
        }
        let fix = |edit: &Edit| Fix {
            place: self.place(edit.span),
            replacement: edit.replacement.clone(),
            purpose: edit.purpose.clone(),
        };
        Diagnostic(Box::new(Report {
            severity,
            cause: fault.cause,
            message,
            place: fault.span.map(|span| self.place(span)),
            label: fault.label.clone(),
            help: fault.help.clone(),
            related: fault.related.iter().map(|(span, label)| (self.place(*span), label.clone())).collect(),
            fixes: fault.fixes.iter().map(fix).collect(),
            others: fault.others.iter().map(|other| self.report(other, severity)).collect(),
        }))
    }
}
