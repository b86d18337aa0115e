//! One round of work on one document.

use std::sync::Arc;
use std::time::{Duration, Instant};

use oddsmith::draft::Draft;
use oddsmith::notebook::{Cell, Notebook, Outcome};
use oddsmith::{Diagnostic, Session};

use super::disk::Buffers;
use super::document::Document;
use super::report::{Report, Reporter};
use super::workspace::{Patience, Workspace};

/// How much time a question gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    Glance,
    Look,
    /// All that the work budget allows.
    Study,
}

pub(super) const ROUNDS: [Round; 3] = [Round::Glance, Round::Look, Round::Study];

impl Round {
    /// For each question of a script, or for a whole draft.
    fn time(self) -> Option<Duration> {
        match self {
            Self::Glance => Some(GLANCE * 4),
            Self::Look => Some(INTERVAL),
            Self::Study => None,
        }
    }
}

/// For all of a script's new questions together, before anything is shown.
const GLANCE: Duration = Duration::from_millis(20);
/// How often a long round shows what it has.
const INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Check<'a> {
    pub workspace: &'a Workspace,
    pub document: &'a Arc<Document>,
    pub buffers: &'a Buffers,
    pub patience: &'a Patience,
    pub round: Round,
}

impl Check<'_> {
    /// Whether nothing is left to work out.
    pub fn run(&self, session: Result<Session, Diagnostic>) -> bool {
        let mut reporter = Reporter::new(self.document, self.buffers, self.workspace.setup.digits);
        let is_whole = match session {
            Ok(session) if self.document.is_draft => self.draft(session, &mut reporter),
            Ok(session) => self.script(session, &mut reporter),
            Err(error) => {
                reporter.diagnostic(&error, 0..0);
                true
            }
        };
        self.publish(reporter.report);
        is_whole && !self.patience.is_overtaken()
    }

    fn publish(&self, report: Report) {
        if !self.patience.is_overtaken() {
            self.workspace.publish(self.document, report);
        }
    }

    fn draft(&self, mut session: Session, reporter: &mut Reporter) -> bool {
        self.patience.allow(self.round.time());
        let draft = Draft::check(&self.document.source, &mut session, self.workspace.setup.digits);
        let was_put_off = |one: &Diagnostic| one.is_interruption() && self.round != Round::Study;
        for first in draft.diagnostics().iter().filter(|one| !was_put_off(one)) {
            std::iter::once(first).chain(first.others()).for_each(|one| reporter.diagnostic(one, 0..0));
        }
        reporter.draft(&draft);
        !draft.diagnostics().iter().any(was_put_off)
    }

    fn script(&self, session: Session, reporter: &mut Reporter) -> bool {
        self.patience.allow(None);
        let mut notebook = Notebook::new(&self.document.source, session);
        // What is known comes first, so that it stays in sight while a slow question above it is worked out.
        let (mut waiting, mut spent) = (Vec::new(), Duration::ZERO);
        for (index, range) in notebook.ranges().into_iter().enumerate() {
            if self.patience.is_overtaken() {
                return false;
            }
            let mut cell = notebook.cell(index);
            if cell.is_known() {
                reporter.cell(cell.run(), range);
                continue;
            }
            let start = Instant::now();
            match (spent < GLANCE).then(|| self.within(Some(GLANCE / 2), &mut cell)).flatten() {
                Some(outcome) => reporter.cell(outcome, range),
                None => waiting.push((index, range)),
            }
            spent += start.elapsed();
        }
        waiting.iter().for_each(|(_, range)| reporter.working(range.clone()));
        if self.round == Round::Glance {
            return waiting.is_empty();
        }
        let (mut is_whole, mut last_shown) = (true, Instant::now());
        for (index, range) in waiting.into_iter().take_while(|_| !self.patience.is_overtaken()) {
            match self.within(self.round.time(), &mut notebook.cell(index)) {
                Some(outcome) => reporter.cell(outcome, range),
                None => is_whole = false,
            }
            if last_shown.elapsed() >= INTERVAL {
                self.publish(reporter.report.clone());
                last_shown = Instant::now();
            }
        }
        is_whole
    }

    /// None if it takes longer. With no limit, only a lack of memory stops it, and that is an error like any other.
    fn within(&self, time: Option<Duration>, cell: &mut Cell) -> Option<Outcome> {
        self.patience.allow(time);
        let outcome = cell.run();
        self.patience.allow(None);
        Some(outcome).filter(|outcome| time.is_none() || !outcome.is_interrupted())
    }
}
