//! What judging a figure is told, and what it finds.

use std::ops::Range;

use crate::answer::Status;
use crate::draft::found::Edit;

/// Where a figure stands.
#[derive(Clone, Copy)]
pub(crate) enum FigureSite {
    /// Before a comment, which a percent sign may follow.
    Sentence { percent_follows: bool },
    /// In a table, whose other cells may show that its chances are percentages.
    Cell { in_percent: bool },
}

/// Its ranges count in the prose that was judged.
#[derive(Debug)]
pub(crate) struct Verdict {
    pub status: Status,
    pub figure: Range<usize>,
    /// The first number at fault, or else the whole figure.
    pub at: Range<usize>,
    /// What makes it right. Empty if it is right, or if no mend is certain.
    pub edits: Vec<Edit>,
    /// Why a wrong figure cannot be mended.
    pub obstacle: Option<&'static str>,
}

impl Verdict {
    /// A figure that is right, or else that `replacement` mends as a whole.
    pub fn on(figure: Range<usize>, replacement: Option<String>) -> Self {
        let status = if replacement.is_some() { Status::Fail } else { Status::Pass };
        let edits = replacement.map(|text| Edit { range: figure.clone(), text }).into_iter().collect();
        Self { status, at: figure.clone(), figure, edits, obstacle: None }
    }
}

/// Why there is no verdict.
#[derive(Debug)]
pub(crate) enum Unreadable {
    NoFigure,
    /// The value is this many numbers.
    NoFigures(usize),
    NoOdds,
    WholeRoll,
}
