//! A script as cells, for an editor that answers as its user types.
//!
//! Each statement is a [`Cell`], with answers and errors of its own, so a broken line spoils only what depends on it.
//! With a [`Memo`], an edit costs only the cells that it affects.
//!
//! ```
//! use oddsmith::notebook::{Memo, Notebook};
//! use oddsmith::{Session, Settings, Source};
//!
//! let session = Session::new(Settings::default()).with_memo(Memo::default());
//! let script = Source::new("duel", "bonus = 2 d6\nP(d8 + bonus > 4)\nP(d8 > 4)");
//! let mut notebook = Notebook::new(&script, session);
//!
//! assert_eq!(notebook.cell(0).run().diagnostics.len(), 1);
//! assert_eq!(notebook.cell(1).run().waits_for, Some(0));
//! assert_eq!(notebook.cell(2).run().answers[0].value().unwrap().to_string(), "50%");
//! assert!(notebook.cell(2).is_known());
//! ```

mod asides;
mod offers;
mod openings;
mod steppers;

use std::ops::Range;

pub use crate::script::Memo;
pub use offers::{Offer, offers};
pub use openings::{has_levers, has_lookup};
pub use steppers::{Stepper, steppers};

use crate::answer::{Answer, Event};
use crate::diagnostic::{Cause, Diagnostic, Severity, Source, Span};
use crate::prob::Lookup;
use crate::script::{Excerpt, Reach, Session, Thoroughness, with_room};
use crate::syntax::ast::{Stmt, StmtKind};
use crate::syntax::{self, Broken, tokens};

/// One version of a script.
pub struct Notebook {
    statements: Vec<Result<Stmt, Broken>>,
    /// As it is before the first statement.
    start: Session,
    reader: Reader,
}

/// The scope after some of the statements.
struct Reader {
    session: Session,
    /// How many statements it has passed.
    passed: usize,
    /// The names whose latest definition is broken, each with that cell.
    broken_names: Lookup<String, usize>,
    broken_use: Option<usize>,
}

/// One statement, in the scope that the statements above it have made.
pub struct Cell<'a> {
    index: usize,
    statement: &'a Result<Stmt, Broken>,
    later: &'a [Result<Stmt, Broken>],
    reader: &'a mut Reader,
    reach: Reach,
}

/// What came of a cell.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// A loop may give many, and a definition gives none.
    pub answers: Vec<Answer>,
    /// Its warnings and errors. They may point into a definition that it uses.
    pub diagnostics: Vec<Diagnostic>,
    /// The broken cell that keeps this one from being answered.
    pub waits_for: Option<usize>,
}

impl Outcome {
    /// Whether the session's watcher stopped the work.
    pub fn is_interrupted(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_interruption)
    }

    fn has_error(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }
}

impl Notebook {
    /// Reads a script, and runs nothing yet.
    pub fn new(script: &Source, mut session: Session) -> Self {
        let whole = session.span_of(Excerpt { source: script, start: 0, text: script.text() });
        let statements = with_room(|| syntax::parse_each(script.text(), whole, &mut || Ok(())));
        let unreadable =
            |fault| vec![Err(Broken { span: Span { end: 0, ..whole }, defines: None, faults: vec![fault] })];
        Self { statements: statements.unwrap_or_else(unreadable), reader: Reader::new(&session), start: session }
    }

    /// The bytes of each cell, in order.
    pub fn ranges(&self) -> Vec<Range<usize>> {
        self.statements.iter().map(|statement| span_of(statement).range()).collect()
    }

    /// The cell at this place among [`Self::ranges`]. Going back to an earlier one reads the definitions again.
    pub fn cell(&mut self, index: usize) -> Cell<'_> {
        self.advance(index);
        let statement = &self.statements[index];
        let span = span_of(statement);
        // Only a question is worth following through its definitions.
        let reach =
            self.reader.session.reach(if is_question(statement) { span } else { Span { end: span.start, ..span } });
        Cell { index, statement, later: &self.statements[index + 1..], reach, reader: &mut self.reader }
    }

    /// The session with every sound definition, for completion and help.
    pub fn scope(&mut self) -> &Session {
        self.advance(self.statements.len());
        &self.reader.session
    }

    fn advance(&mut self, index: usize) {
        if self.reader.passed > index {
            self.reader = Reader::new(&self.start);
        }
        for index in self.reader.passed..index {
            if !is_question(&self.statements[index]) {
                self.reader.define(index, &self.statements[index]);
            }
        }
        self.reader.passed = index;
    }
}

fn span_of(statement: &Result<Stmt, Broken>) -> Span {
    statement.as_ref().map_or_else(|broken| broken.span, |sound| sound.span)
}

fn is_question(statement: &Result<Stmt, Broken>) -> bool {
    statement.as_ref().is_ok_and(|sound| !sound.kind.defines())
}

impl Reader {
    fn new(start: &Session) -> Self {
        Self { session: start.clone(), passed: 0, broken_names: Lookup::default(), broken_use: None }
    }

    fn define(&mut self, index: usize, statement: &Result<Stmt, Broken>) -> Outcome {
        let (name, outcome) = match statement {
            Ok(sound) => {
                let name = if let StmtKind::Define(definition) = &sound.kind { Some(&definition.name) } else { None };
                (name, execute(&mut self.session, std::slice::from_ref(sound)))
            }
            Err(broken) => {
                let report = |fault| self.session.sources().report(fault, Severity::Error);
                let diagnostics = broken.faults.iter().map(report).collect();
                (broken.defines.as_ref(), Outcome { diagnostics, ..Outcome::default() })
            }
        };
        let text = self.session.sources().text(span_of(statement));
        let is_use = || tokens(text).first().is_some_and(|first| text[first.range.clone()].eq_ignore_ascii_case("use"));
        match name {
            Some(name) if outcome.has_error() => _ = self.broken_names.insert(name.name.clone(), index),
            Some(name) => _ = self.broken_names.remove(&name.name),
            None if outcome.has_error() && is_use() => self.broken_use = Some(index),
            None => {}
        }
        outcome
    }
}

/// With a whole work budget.
fn execute(session: &mut Session, statements: &[Stmt]) -> Outcome {
    let mut outcome = Outcome::default();
    session.refill();
    let mut sort = |event| match event {
        Event::Answer(answer) => outcome.answers.push(answer),
        Event::Warning(warning) => outcome.diagnostics.push(warning),
    };
    let result = statements.iter().try_for_each(|statement| session.execute(statement, Thoroughness::Usual, &mut sort));
    if let Err(error) = result {
        let others = error.others().to_vec();
        outcome.diagnostics.extend(std::iter::once(error).chain(others));
    }
    outcome
}

impl Cell<'_> {
    /// Whether it asks something, and is neither a definition nor unreadable.
    pub fn is_question(&self) -> bool {
        is_question(self.statement)
    }

    /// For a question, it changes when the question does, or any definition that it can reach.
    pub fn key(&self) -> u128 {
        self.reach.key
    }

    /// Whether a question has this word in it, or reaches a definition in the same script that does.
    pub fn mentions(&self, word: &str) -> bool {
        self.reach.words.iter().any(|own| own.eq_ignore_ascii_case(word))
    }

    /// Whether it is a table, a curve or a loop, of which only the first case is explained or rolled.
    pub fn has_cases(&self) -> bool {
        let has_cases =
            |kind: &_| matches!(kind, StmtKind::Table { .. } | StmtKind::Curve { .. } | StmtKind::For { .. });
        self.statement.as_ref().is_ok_and(|sound| has_cases(&sound.kind))
    }

    /// Whether [`Self::run`] has nothing to work out.
    pub fn is_known(&self) -> bool {
        !self.is_question() || self.waits_for().is_some() || self.reader.session.knows(&self.reach)
    }

    fn waits_for(&self) -> Option<usize> {
        self.reach.words.iter().filter_map(|word| self.reader.broken_names.get(word).copied()).min()
    }

    /// Answers it. `roll` statements throw what the command would, if every cell is run once and in order.
    pub fn run(&mut self) -> Outcome {
        self.reader.passed = self.index + 1;
        match self.statement {
            Ok(statement) if self.is_question() => self.ask(std::slice::from_ref(statement)),
            other => {
                let mut outcome = self.reader.define(self.index, other);
                if let Ok(Stmt { kind: StmtKind::Define(definition), .. }) = other
                    && !outcome.has_error()
                {
                    let unknown =
                        self.reader.session.unknown_names_of(&definition.name.name, &|name| self.may_come(name));
                    outcome.diagnostics.extend(unknown);
                }
                outcome
            }
        }
    }

    /// Whether a broken or a later cell may give this name a meaning.
    fn may_come(&self, name: &str) -> bool {
        let gives = |statement: &Result<Stmt, Broken>| match statement {
            Ok(Stmt { kind: StmtKind::Define(definition), .. }) if definition.name.name == name => true,
            Ok(Stmt { kind: StmtKind::UseFile(_) | StmtKind::UseLibrary(_), .. }) => true,
            Ok(sound) => {
                let text = self.reader.session.sources().text(sound.span);
                text.contains(name) && ["what_if", "tune"].iter().any(|word| text.contains(word))
            }
            Err(broken) => broken.defines.as_ref().is_some_and(|defined| defined.name == name),
        };
        self.reader.broken_use.is_some() || self.reader.broken_names.contains_key(name) || self.later.iter().any(gives)
    }

    fn ask(&mut self, statements: &[Stmt]) -> Outcome {
        let waiting = |waits_for| Outcome { waits_for, ..Outcome::default() };
        if let Some(broken) = self.waits_for() {
            return waiting(Some(broken));
        }
        let outcome = execute(&mut self.reader.session, statements);
        let lacks_name = outcome.diagnostics.iter().any(|error| error.0.cause == Cause::UnknownName);
        if lacks_name && self.reader.broken_use.is_some() { waiting(self.reader.broken_use) } else { outcome }
    }

    /// What `explain` says of its expression. For a table, a curve or a loop, that is of the first case.
    pub fn explain(&mut self) -> Outcome {
        self.aside(asides::Aside::Explain, 0)
    }

    /// One throw of the dice that it asks about.
    pub fn roll(&mut self, seed: u64) -> Outcome {
        self.aside(asides::Aside::Roll, seed)
    }

    /// What `levers` says of its figure, or of all the figures of its table. See [`has_levers`].
    pub fn levers(&mut self) -> Outcome {
        self.aside(asides::Aside::Levers, 0)
    }

    /// Its roll as one throw on a table. See [`has_lookup`].
    pub fn lookup(&mut self) -> Outcome {
        self.aside(asides::Aside::Lookup, 0)
    }

    fn aside(&mut self, aside: asides::Aside, seed: u64) -> Outcome {
        let Ok(statement) = self.statement else { return Outcome::default() };
        let statements = aside.of(statement, &self.reader.session);
        let session = &mut self.reader.session;
        let usual = (session.throws, session.memo.clone());
        session.memo = usual.1.as_ref().map(|memo| memo.about(aside.name()));
        session.seed_throws(seed);
        let outcome = self.ask(&statements);
        (self.reader.session.throws, self.reader.session.memo) = usual;
        outcome
    }
}
