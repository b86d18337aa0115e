//! What came of reading a draft or a script.

use std::collections::BTreeMap;
use std::ops::Range;

use super::found::{Edit, NewTable, spliced};
use super::includes::Assembled;
use super::judge::{Coverage, Finding};
use crate::answer::{Answer, Event, Status};
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::script::{Session, Thoroughness};

/// What came of reading one file.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub findings: Vec<Finding>,
    /// Warnings and errors. After an error in a script, nothing further was read.
    pub diagnostics: Vec<Diagnostic>,
    /// All that a draft worked out, shown or not.
    pub answers: Vec<Answer>,
    /// The draft with what it includes, in which the fillings count.
    pub(super) text: Option<Assembled>,
    /// What takes the place of each block, span and comment in the finished rulebook.
    pub(super) fillings: Vec<(Range<usize>, Filling)>,
    /// It counts in the same text.
    pub(super) coverage: Coverage,
}

#[derive(Debug)]
pub(super) enum Filling {
    Block {
        shown: bool,
        answers: Vec<Answer>,
    },
    Span(String),
    Claim,
    /// With a table that the draft lacks.
    Statements {
        table: Option<NewTable>,
    },
}

impl Reading {
    /// Runs every statement of a script, and keeps only its checks.
    pub fn of_script(script: &Source, session: &mut Session) -> Self {
        let mut reading = Self::default();
        let outcome = session.run(script, &mut |event| drop(reading.sort(event)));
        reading.diagnostics.extend(outcome.err());
        reading
    }

    pub fn refused(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], ..Self::default() }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error)
    }

    /// What would be wrong in the finished rulebook, into which a missing table is written.
    pub fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.status() != Status::Pass && !finding.is_missing_table())
    }

    /// Each file that has wrong figures, with its text once they are mended.
    pub fn mended(&self) -> Vec<(&Source, String)> {
        self.edits().into_iter().map(|(source, edits)| (source, spliced(source.text(), edits))).collect()
    }

    /// Each file that has wrong figures, with what mends them, in order. Nothing is mended if the draft has an error.
    pub fn edits(&self) -> Vec<(&Source, Vec<&Edit>)> {
        let mut files: BTreeMap<&str, (&Source, BTreeMap<_, &Edit>)> = BTreeMap::new();
        let has_error = self.errors().next().is_some();
        for finding in self.findings.iter().filter(|finding| !has_error && !finding.edits().is_empty()) {
            let source = &finding.place().source;
            let (_, edits) = files.entry(source.name()).or_insert((source, BTreeMap::new()));
            // A file may be included twice.
            edits.extend(finding.edits().iter().map(|edit| ((edit.range.start, edit.range.end), edit)));
        }
        files.into_values().map(|(source, edits)| (source, edits.into_values().collect())).collect()
    }

    /// A second, more thorough answer takes the place of the first.
    pub(super) fn keep(&mut self, answer: &Answer, thoroughness: Thoroughness) {
        self.answers.pop_if(|last| thoroughness == Thoroughness::Utmost && last.place.range == answer.place.range);
        self.answers.push(answer.clone());
    }

    /// Keeps warnings and checks, and gives back any other answer.
    pub(super) fn sort(&mut self, event: Event) -> Option<Answer> {
        match event {
            Event::Warning(warning) => self.diagnostics.push(warning),
            Event::Answer(answer) if answer.status().is_some() => self.findings.push(Finding::Check(answer)),
            Event::Answer(answer) => return Some(answer),
        }
        None
    }
}
