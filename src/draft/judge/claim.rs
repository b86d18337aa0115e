//! What checking a script or a draft finds.

use std::ops::Range;

use super::value::numbers;
use super::verdict::{Unreadable, Verdict};
use crate::answer::{Answer, Datum, Status};
use crate::diagnostic::{Diagnostic, Place, Source};
use crate::draft::found::{Context, Edit, Pen, Prose, spliced};
use crate::draft::includes::Assembled;
use crate::number::Method;
use crate::render::markdown;

/// One check, claim or table cell.
#[derive(Debug)]
pub(crate) enum Finding {
    /// A `check` statement.
    Check(Answer),
    Claim(Claim),
}

/// A figure in a draft, held to its expression.
#[derive(Debug)]
pub(crate) struct Claim {
    pub status: Status,
    /// The first number at fault, or else the whole figure.
    pub place: Place,
    /// The whole figure, in the text that was read, with all that it includes.
    pub figure: Range<usize>,
    pub expression: String,
    /// A cell's row and column.
    pub variables: Vec<(String, Datum)>,
    pub method: Method,
    pub printed: String,
    /// The true value. A missing table has none.
    pub value: Option<Datum>,
    /// The right figure in the author's form, where the printed one is wrong and the right one is certain.
    pub wanted: Option<String>,
    /// Why it is undecided or cannot be mended, and what to do.
    pub note: Option<String>,
    pub edits: Vec<Edit>,
}

impl Finding {
    pub fn status(&self) -> Status {
        match self {
            Self::Check(answer) => answer.status().unwrap_or(Status::Pass),
            Self::Claim(claim) => claim.status,
        }
    }

    pub fn place(&self) -> &Place {
        match self {
            Self::Check(answer) => answer.place(),
            Self::Claim(claim) => &claim.place,
        }
    }

    pub fn is_missing_table(&self) -> bool {
        matches!(self, Self::Claim(Claim { value: None, .. }))
    }

    /// Points it, and its edits, at the file in which it was written.
    pub(crate) fn trace(&mut self, text: &Assembled) {
        let claim = match self {
            Self::Check(answer) => return text.trace(&mut answer.place),
            Self::Claim(claim) => claim,
        };
        text.trace(&mut claim.place);
        let in_its_file = |edit: &Edit| {
            let mut at = place(&text.whole, edit.range.clone());
            text.trace(&mut at);
            (at.file() == claim.place.file() && at.range.len() == edit.range.len())
                .then(|| Edit { range: at.range, text: edit.text.clone() })
        };
        let edits: Option<Vec<_>> = claim.edits.iter().map(in_its_file).collect();
        if edits.is_none() {
            claim.note = Some("it lies in more than one file, so change it by hand".to_owned());
        }
        claim.edits = edits.unwrap_or_default();
    }

    /// What `--fix` would change, in the file of its place.
    pub fn edits(&self) -> &[Edit] {
        match self {
            Self::Check(_) => &[],
            Self::Claim(claim) => &claim.edits,
        }
    }
}

impl Claim {
    /// A failed claim that has no figure yet.
    pub(super) fn missing(place: Place, expression: &str, method: Method, edit: Option<Edit>) -> Self {
        Self {
            status: Status::Fail,
            figure: place.range(),
            place,
            expression: expression.to_owned(),
            variables: Vec::new(),
            method,
            printed: String::new(),
            value: None,
            wanted: None,
            note: None,
            edits: Vec::from_iter(edit),
        }
    }

    /// Carries a verdict over from the prose to the draft.
    pub(crate) fn judged(
        verdict: Verdict,
        prose: &Prose,
        near: Place,
        expression: &str,
        value: &Datum,
        method: Method,
    ) -> Self {
        let Verdict { status, figure, at, mut edits, mut obstacle } = verdict;
        edits.retain(|edit| prose.text()[edit.range.clone()] != edit.text);
        let wanted = (!edits.is_empty()).then(|| spliced(&prose.text()[..figure.end], &edits).split_off(figure.start));
        let typed: Option<Vec<_>> = edits.iter().map(|edit| typed_edit(prose, edit)).collect();
        if typed.is_none() {
            obstacle = Some("markup is in the way, so change it by hand");
        }
        let doubt = (status == Status::Undecided).then(|| doubt(value));
        Self {
            status,
            figure: prose.typed(&figure).unwrap_or(near.range()),
            place: Place { range: prose.typed(&at).unwrap_or(near.range), source: near.source },
            expression: expression.to_owned(),
            variables: Vec::new(),
            method,
            printed: prose.text()[figure].to_owned(),
            value: Some(value.clone()),
            wanted,
            note: doubt.or(obstacle.map(str::to_owned)),
            edits: typed.unwrap_or_default(),
        }
    }

    /// Leaves a wrong figure to its author.
    pub(crate) fn unmended(self, why: &str) -> Self {
        if self.status == Status::Fail {
            Self { wanted: None, edits: Vec::new(), note: Some(why.to_owned()), ..self }
        } else {
            self
        }
    }

    /// Leaves the figure to its author if the document cannot take the change.
    pub(crate) fn within_reach_of(self, pen: &dyn Pen) -> Self {
        match self.edits.iter().all(|edit| pen.can_replace(edit)) {
            true => self,
            false => {
                Self { edits: Vec::new(), note: Some("it is not plain text, so change it by hand".to_owned()), ..self }
            }
        }
    }

    /// A figure that differs from a value which may not be what its author meant.
    pub(crate) fn doubt(&mut self, warning: &Diagnostic) {
        (self.status, self.wanted, self.edits) = (Status::Undecided, None, Vec::new());
        self.note = Some(format!("it is left as it is, because of a warning: {}", warning.message()));
    }

    /// Whether a better method or more throws could change what is said of it.
    pub(crate) fn is_unsettled(&self) -> bool {
        self.status != Status::Pass && self.edits.is_empty() && self.method != Method::Exact
    }
}

fn typed_edit(prose: &Prose, edit: &Edit) -> Option<Edit> {
    let (range, context) = prose.replaceable(&edit.range)?;
    let is_number = edit.text.chars().all(|c| c.is_ascii_digit() || ".,+-'".contains(c));
    let text = match context {
        Context::Markdown if !is_number => markdown::escape(&edit.text),
        Context::Html => edit.text.replace('&', "&amp;").replace('<', "&lt;"),
        Context::Code if edit.text.contains(['`', '|']) => return None,
        Context::Markdown | Context::Code | Context::Plain => edit.text.clone(),
    };
    Some(Edit { range, text })
}

fn doubt(value: &Datum) -> String {
    let sampled = numbers(value).iter().flatten().any(|number| matches!(number.method(), Method::Sample { .. }));
    let way = if sampled { "more throws (--samples, --effort)" } else { "a decimal with another number of digits" };
    format!("the error leaves it open; {way} may settle it, or allow for the error, as in 56% ± 1%")
}

pub(crate) fn place(draft: &Source, range: Range<usize>) -> Place {
    Place { source: draft.clone(), range }
}

impl Unreadable {
    /// `subject` is where the figure should be, such as "in this cell".
    pub(crate) fn diagnostic(&self, subject: &str, value: &Datum) -> Diagnostic {
        let (message, help) = match self {
            Self::NoFigure => (
                format!("cannot read a figure {subject}"),
                format!("the value is {value}; write it in digits, in a form such as 56%, 0.56, 9/16 or 1 in 8"),
            ),
            Self::NoFigures(count) => (
                format!("cannot read {count} figures {subject}"),
                format!("the value is {value}; part the figures with slashes or commas"),
            ),
            Self::NoOdds => (
                format!("cannot read three figures for win / draw / loss {subject}"),
                format!("the odds are {value}; for the chance of a win alone, put P(...) round the expression"),
            ),
            Self::WholeRoll => (
                "this is a whole roll, which no one figure can stand for".to_owned(),
                "say what the figure is, with P(...), mean(...) or another query".to_owned(),
            ),
        };
        Diagnostic::error(message).with_help(help)
    }
}
