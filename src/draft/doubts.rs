//! A warning says that the code may not mean what its author thinks. A figure that disagrees with such code may be the
//! right one of the two, so it is not mended.

use std::ops::Range;

use super::judge::Finding;
use crate::answer::Status;
use crate::diagnostic::{Diagnostic, Place, Severity, Source};

#[derive(Default)]
pub(super) struct Doubts {
    /// Findings among which some figure is stale, with their code and each definition that it can reach.
    stale: Vec<(Range<usize>, Vec<Place>)>,
    /// The draft's `use` statements.
    uses: Vec<Place>,
}

fn is_in(place: &Place, source: &Source) -> bool {
    std::ptr::eq(place.source.text(), source.text())
}

fn holds(outer: &Place, inner: &Place) -> bool {
    is_in(inner, &outer.source) && outer.range.contains(&inner.range.start)
}

impl Doubts {
    pub fn note_stale(&mut self, findings: Range<usize>, grounds: Vec<Place>) {
        self.stale.push((findings, grounds));
    }

    pub fn note_use(&mut self, statement: Place) {
        self.uses.push(statement);
    }

    /// For findings that have been taken back.
    pub fn forget_from(&mut self, first: usize) {
        self.stale.retain(|(findings, _)| findings.start < first);
    }

    pub fn cast(&self, draft: &Source, diagnostics: &[Diagnostic], findings: &mut [Finding]) {
        let warnings: Vec<_> = diagnostics.iter().filter(|one| one.severity() == Severity::Warning).collect();
        // What a used file's rules read is not followed, so a warning about one touches them all.
        let about_used_file = warnings.iter().find(|warning| {
            let mut places = warning.place().into_iter().chain(warning.related().iter().map(|(place, _)| place));
            places.any(|place| !is_in(place, draft) || self.uses.iter().any(|statement| holds(statement, place)))
        });
        for (range, grounds) in &self.stale {
            let in_grounds = |at: &Place| grounds.iter().any(|ground| holds(ground, at));
            let own = warnings.iter().find(|warning| warning.place().is_some_and(in_grounds));
            let uses_file = grounds.iter().any(|ground| !is_in(ground, draft));
            let Some(warning) = own.or(about_used_file.filter(|_| uses_file)) else { continue };
            for finding in &mut findings[range.clone()] {
                match finding {
                    Finding::Claim(claim) if claim.status == Status::Fail => claim.doubt(warning),
                    _ => {}
                }
            }
        }
    }
}
