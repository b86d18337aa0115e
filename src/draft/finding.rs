//! What checking a draft finds.

use std::ops::Range;

use serde::{Serialize, Serializer};

use super::judge;
use crate::answer::{Datum, Status};
use crate::diagnostic::{Diagnostic, Place};
use crate::render::Style;

/// One check, claim or table cell.
#[derive(Clone, Copy, Debug)]
pub struct Finding<'a> {
    inner: &'a judge::Finding,
    fixed: bool,
}

impl<'a> Finding<'a> {
    pub(super) fn new(inner: &'a judge::Finding) -> Self {
        Self { inner, fixed: false }
    }

    /// How it went.
    pub fn status(self) -> Status {
        self.inner.status()
    }

    /// The first number at fault, or else the whole figure or claim.
    pub fn place(self) -> &'a Place {
        self.inner.place()
    }

    /// The bytes of the whole figure, for a claim in a draft that includes no other file.
    pub fn figure(self) -> Option<Range<usize>> {
        if let judge::Finding::Claim(claim) = self.inner { Some(claim.figure.clone()) } else { None }
    }

    /// The true value, for a claim.
    pub fn value(self) -> Option<&'a Datum> {
        if let judge::Finding::Claim(claim) = self.inner { claim.value.as_ref() } else { None }
    }

    /// What is being checked, with the variables that tell it from its neighbours.
    pub fn title(self) -> String {
        self.inner.title()
    }

    /// What is wrong, in whole lines, for a finding that did not pass.
    pub fn text(self, style: &Style) -> String {
        self.inner.text(style, self.fixed)
    }

    /// What mends it, where that is certain: bytes of the file that its place names, and what takes their place.
    pub fn edits(self) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        self.inner.edits().iter().map(|edit| (edit.range.clone(), &*edit.text))
    }

    /// As it should be reported once [`Draft::fixed`](super::Draft::fixed) has been saved.
    pub fn after_fixing(self) -> Self {
        Self { fixed: self.edits().next().is_some(), ..self }
    }

    /// Whether it is a printed figure, and not a `check` statement.
    pub fn is_claim(self) -> bool {
        matches!(self.inner, judge::Finding::Claim(_))
    }

    /// Whether it is reported as mended.
    pub fn is_fixed(self) -> bool {
        self.fixed
    }
}

impl Serialize for Finding<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.inner.json(self.fixed).serialize(serializer)
    }
}

/// A chance in print that no claim stands behind, or a table of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Untied {
    /// The figure, or a table's first.
    pub place: Place,
    /// How many there are, if it is a table.
    pub in_table: Option<usize>,
    /// The figure without any markup.
    pub(super) words: String,
}

impl Untied {
    /// It says how to tie it.
    pub fn warning(&self) -> Diagnostic {
        let (message, code) = match self.in_table {
            Some(count) => (format!("nothing checks this table of {count} figures"), "table …"),
            None => (format!("nothing checks this {}", self.words), "P(…)"),
        };
        let (how, [open, close]) = match (self.place.landmark(), self.in_table) {
            (Some(_), Some(_)) => ("select a word in it and add the comment", ["`", "`"]),
            (Some(_), None) => ("select it and add the comment", ["`", "`"]),
            (None, Some(_)) => ("above it, write", ["`<!-- ", " -->`"]),
            (None, None) => ("after it, write", ["`<!-- ", " -->`"]),
        };
        let help = format!("{how} {open}odds: {code}{close},\nor {open}odds: skip{close} if it is no matter of dice");
        Diagnostic::warning(message).at(self.place.clone()).with_help(help)
    }
}
