//! The ways to run text in a session.

use super::statements::Runner;
use super::{Excerpt, Session, Thoroughness, with_room};
use crate::answer::{Answer, Event};
use crate::diagnostic::{Diagnostic, Fault, Result, Severity, Source, Span};
use crate::eval::Scope;
use crate::syntax;
use crate::syntax::ast::{Format, Stmt, StmtKind};

impl Session {
    /// Runs a script with a full work budget, up to its first error. A failed check is an answer, not an error.
    pub fn run(&mut self, script: &Source, sink: &mut dyn FnMut(Event)) -> Result<(), Diagnostic> {
        self.refill();
        self.definitions.forget_files();
        with_room(|| {
            let statements = self.parse(Excerpt { source: script, start: 0, text: script.text() })?;
            statements.iter().try_for_each(|statement| self.execute(statement, Thoroughness::Usual, sink))?;
            // At a prompt, the missing name may be the next thing typed.
            if let Some(first) = statements.first().filter(|_| !self.remembers_answers()) {
                self.unknown_names_in(first.span.source).into_iter().map(Event::Warning).for_each(sink);
            }
            Ok(())
        })
    }

    /// Runs a script, and gives its last answer. Warnings are dropped.
    pub fn answer(&mut self, script: &str) -> Result<Answer, Diagnostic> {
        let mut last = None;
        self.run(&Source::new(Source::TYPED, script), &mut |event| {
            if let Event::Answer(answer) = event {
                last = Some(answer);
            }
        })?;
        last.ok_or_else(|| Diagnostic::error("this asks nothing").with_help("end with an expression, such as: 2d6"))
    }

    /// As [`Self::run`], with every expression thrown `times` times, as if `roll` stood before it.
    pub fn throw(&mut self, script: &Source, times: u32, sink: &mut dyn FnMut(Event)) -> Result<(), Diagnostic> {
        self.refill();
        self.definitions.forget_files();
        let mut thrown = false;
        with_room(|| {
            for mut statement in self.parse(Excerpt { source: script, start: 0, text: script.text() })? {
                if let StmtKind::Print(expression) = statement.kind {
                    statement.kind = StmtKind::Roll(expression);
                }
                let throws = matches!(statement.kind, StmtKind::Roll(_));
                thrown |= throws;
                for time in 0..if throws { times } else { 1 } {
                    self.execute(&statement, Thoroughness::Usual, &mut |event| {
                        if time == 0 || matches!(event, Event::Answer(_)) {
                            sink(event);
                        }
                    })?;
                }
            }
            let nothing =
                || Diagnostic::error("there is nothing to throw").with_help("name some dice: oddsmith roll 4d6kh3");
            thrown.then_some(()).ok_or_else(nothing)
        })
    }

    /// Runs one parsed statement on what is left of the work budget. After an error the session is still usable.
    pub(crate) fn execute(
        &mut self,
        statement: &Stmt,
        thoroughness: Thoroughness,
        sink: &mut dyn FnMut(Event),
    ) -> Result<(), Diagnostic> {
        let run = |session: &mut Self, sink: &mut dyn FnMut(Event)| {
            session.running(statement.span, thoroughness, sink, |runner, scope| runner.statement(statement, scope))
        };
        if statement.kind.defines() {
            return run(self, sink);
        }
        let remembered = self
            .remembered((statement.span, thoroughness, false), sink, |session, sink| run(session, sink).map(|()| None));
        remembered.map(drop)
    }

    /// Works out `expr` or `expr:FORMAT` as a table cell, on what is left of the work budget. `sink` gets warnings.
    pub(crate) fn evaluate(
        &mut self,
        excerpt: Excerpt,
        thoroughness: Thoroughness,
        sink: &mut dyn FnMut(Event),
    ) -> Result<(Answer, Option<Format>), Diagnostic> {
        let span = self.span_of(excerpt);
        let mut answer = None;
        let mut sort = |event| match event {
            Event::Answer(own) => answer = Some(own),
            warning => sink(warning),
        };
        let format = self.remembered((span, thoroughness, true), &mut sort, |session, sink| {
            let (answer, format) = session.running(span, thoroughness, sink, |runner, scope| {
                let (expr, format) = syntax::parse_formatted(excerpt.text, span)?;
                runner.session.definitions.note_mentions(excerpt.text);
                Ok((runner.cell(&expr, scope)?, format))
            })?;
            sink(Event::Answer(answer));
            Ok(format)
        })?;
        Ok((answer.expect("an expression with no error has an answer"), format))
    }

    fn running<T>(
        &mut self,
        span: Span,
        thoroughness: Thoroughness,
        sink: &mut dyn FnMut(Event),
        work: impl FnOnce(&mut Runner, &Scope) -> Result<T>,
    ) -> Result<T, Diagnostic> {
        with_room(|| {
            self.cx.set_thoroughness(thoroughness);
            work(&mut Runner::new(self, sink), &Scope::default()).map_err(|fault| self.report(fault.at(span)))
        })
    }

    pub(super) fn report(&self, fault: Fault) -> Diagnostic {
        self.sources.report(&self.with_cells_named(self.with_advice(fault)), Severity::Error)
    }
}
