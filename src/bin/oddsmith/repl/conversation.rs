//! Carries out entries. One that fails changes nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oddsmith::editor::Act;
use oddsmith::render::Style;
use oddsmith::{Diagnostic, Event, Session, Source, Status};

use super::command::{self, Verb};
use super::entry::{self, Piece};
use super::journal::{Journal, Passage};
use super::page::Page;
use super::snapshot::Snapshot;
use super::{help, paths, save, set, tour};
use crate::terminal::saving::write_files;
use crate::terminal::{Printer, Setup, Watch};

pub(super) enum Flow {
    Stay,
    Leave,
}

/// Asks the user a question that takes yes or no.
pub(super) type Confirm<'a> = &'a mut dyn FnMut(&str) -> bool;

/// All that an entry can change.
#[derive(Clone)]
struct Scope {
    session: Session,
    journal: Journal,
}

/// The script entered last. A line such as `+ 2` continues it, as it would in a file, and so takes its place.
struct Latest {
    text: String,
    last_statement: String,
    scope_before: Scope,
}

pub(super) struct Conversation<'a> {
    setup: Setup,
    watch: &'a Arc<Watch>,
    printer: &'a mut Printer,
    scope: Scope,
    latest: Option<Latest>,
    loaded: Option<PathBuf>,
    checks_held: bool,
}

impl Scope {
    fn new(setup: &Setup, watch: &Arc<Watch>) -> Result<Self, Diagnostic> {
        let mut session = setup.session(watch)?;
        session.remember_answers();
        session.seed_throws(setup.throwing_seed());
        Ok(Self { session, journal: Journal::new(setup) })
    }
}

impl<'a> Conversation<'a> {
    pub fn new(setup: &Setup, watch: &'a Arc<Watch>, printer: &'a mut Printer) -> Result<Self, Diagnostic> {
        let scope = Scope::new(setup, watch)?;
        Ok(Self { setup: setup.clone(), watch, printer, scope, latest: None, loaded: None, checks_held: true })
    }

    pub fn style(&self) -> Style {
        self.printer.error_style()
    }

    pub fn checks_held(&self) -> bool {
        self.checks_held
    }

    pub fn snapshot(&self) -> Snapshot {
        let before = self.latest.as_ref().map(|latest| latest.last_statement.clone()).unwrap_or_default();
        let earlier = self.latest.as_ref().map(|latest| (latest.text.clone(), latest.scope_before.session.clone()));
        Snapshot::new(self.scope.session.clone(), before, earlier, self.printer.digits)
    }

    pub fn greet(&mut self) {
        let banner = tour::banner(Page::new(self.style()));
        self.printer.err(&banner);
    }

    pub fn complain(&mut self, error: &Diagnostic) {
        self.printer.diagnostic(error);
    }

    /// Says something that is no answer, and so stays out of standard output.
    fn note(&mut self, text: &str) {
        let mut page = Page::new(self.style());
        page.prose(0, text);
        self.printer.err(&page.finish());
    }

    pub fn enter(&mut self, entry: &str, confirm: Confirm) -> Result<Flow, Diagnostic> {
        self.watch.restart();
        self.printer.restart();
        let is_defined = |word: &str| self.scope.session.names().iter().any(|known| known.name == word);
        if let Some((verb, argument)) = command::read_plain(entry, is_defined) {
            return self.obey(verb, argument, confirm);
        }
        command::refuse_without_colon(entry, is_defined)?;
        let before = self.latest.as_ref().map_or("", |latest| &latest.last_statement);
        for piece in entry::pieces(entry, before) {
            match piece {
                Piece::Script(text) => self.script(text)?,
                Piece::Command(line) => {
                    let (verb, argument) = command::read(line)?;
                    if let Flow::Leave = self.obey(verb, argument, confirm)? {
                        return Ok(Flow::Leave);
                    }
                }
            }
        }
        Ok(Flow::Stay)
    }

    fn script(&mut self, text: &str) -> Result<(), Diagnostic> {
        if entry::is_blank(text) {
            self.scope.journal.remark(text);
            if let Some(latest) = &mut self.latest {
                latest.text += &format!("\n{text}");
            }
            return Ok(());
        }
        let continued = self.latest.take().filter(|latest| entry::continues(text, &latest.last_statement));
        let (whole, scope_before) = match &continued {
            Some(latest) => {
                self.note("Read as the rest of the line before.");
                (format!("{}\n{text}", latest.text), latest.scope_before.clone())
            }
            None => (text.to_owned(), self.scope.clone()),
        };
        let result = self.run(scope_before.clone(), &Source::new(Source::TYPED, whole.as_str()));
        // The line to come may mend an entry that failed as a whole, but not a mistake in the line just added.
        let lies_in_new_line = |error: &Diagnostic| {
            let in_whole = error.place().filter(|place| place.source().text() == whole);
            in_whole.is_some_and(|place| place.range().start >= whole.len() - text.len())
        };
        self.latest = if continued.is_some() && result.as_ref().is_err_and(lies_in_new_line) {
            continued
        } else {
            let last = oddsmith::editor::statements(&whole).ok().and_then(|mut statements| statements.pop());
            let last_statement = last.map(|statement| whole[statement.range].to_owned());
            last_statement.map(|last_statement| Latest { text: whole, last_statement, scope_before })
        };
        result
    }

    /// Runs `source` in `scope`, which becomes the current one only if all of it works.
    fn run(&mut self, mut scope: Scope, source: &Source) -> Result<(), Diagnostic> {
        let mut passage = Passage::new(source);
        let mut passed = 0;
        let result = scope.session.run(source, &mut |event| {
            self.printer.event(&event);
            if let Event::Answer(answer) = &event {
                passage.observe(answer);
                passed += usize::from(answer.status() == Some(Status::Pass));
                self.checks_held &= answer.status().is_none_or(|status| status == Status::Pass);
            }
        });
        self.watch.clear();
        if let Err(error) = result {
            let others_lost = passage.statements.len() > 1 && passage.statements.iter().any(|one| one.act.defines());
            let help = error.help().into_iter().chain(others_lost.then_some("none of these definitions was kept"));
            let help = help.collect::<Vec<_>>().join("\n");
            return Err(if help.is_empty() { error } else { error.with_help(help) });
        }
        match passed {
            0 => {}
            1 => self.note("1 check passed."),
            _ => self.note(&format!("{passed} checks passed.")),
        }
        for (name, expression) in self.setup.definitions.clone() {
            if passage.statements.iter().any(|one| matches!(&one.act, Act::Define(defined) if *defined == name)) {
                self.note(&format!("`{name}` stays `{expression}`, as --set gave it."));
            }
        }
        scope.journal.add(passage);
        self.scope = scope;
        Ok(())
    }

    pub fn load(&mut self, script: &Source) -> Result<(), Diagnostic> {
        self.loaded = Some(script.name().into());
        self.run(self.scope.clone(), script)?;
        self.note(&format!("Loaded {}. `:names` lists the definitions.", script.name()));
        Ok(())
    }

    fn obey(&mut self, verb: Verb, argument: &str, confirm: Confirm) -> Result<Flow, Diagnostic> {
        self.latest = None;
        let page = Page::new(self.printer.style());
        match verb {
            Verb::Help => {
                let text = help::about(argument, &self.scope.session, self.watch, page)?;
                self.printer.out(&text);
            }
            Verb::Names => self.printer.out(&help::names(&self.scope.session, page)),
            Verb::Load => {
                let path = if argument.is_empty() { self.loaded.clone() } else { Some(paths::typed(argument)) };
                self.load(&paths::read_script(&path.ok_or_else(|| needs_file("load"))?)?)?;
            }
            Verb::Save if argument.is_empty() => return Err(needs_file("save")),
            Verb::Save => self.save(&paths::completed(&paths::typed(argument)), confirm)?,
            Verb::Set => self.set(argument, page)?,
            Verb::Reset => {
                self.scope = Scope::new(&self.setup, self.watch)?;
                self.note("The definitions are forgotten.");
            }
            Verb::Quit => return Ok(Flow::Leave),
        }
        Ok(Flow::Stay)
    }

    fn set(&mut self, argument: &str, page: Page) -> Result<(), Diagnostic> {
        let method = self.setup.settings.method;
        let text = set::change(argument, &mut self.setup, page)?;
        self.scope.session.change_settings(self.setup.settings.clone());
        (self.printer.format, self.printer.digits) = (self.setup.format, self.setup.digits);
        self.printer.restart();
        if self.setup.settings.method != method {
            self.scope.journal.change_method(self.setup.settings.method);
        }
        self.printer.err(&text);
        Ok(())
    }

    fn save(&mut self, path: &Path, confirm: Confirm) -> Result<(), Diagnostic> {
        let script = save::script(&self.scope.journal, path, &self.scope.session.names())?;
        let name = path.display();
        if path.is_file() && !confirm(&format!("{name} exists. Replace it? [y/N] ")) {
            self.note("Not saved.");
            return Ok(());
        }
        write_files(&[(path, script.text.as_bytes())], &[])?;
        self.note(&format!("Saved {name}."));
        script.cautions.iter().for_each(|caution| self.note(caution));
        Ok(())
    }
}

fn needs_file(command: &str) -> Diagnostic {
    Diagnostic::error(format!("`:{command}` needs a file's name")).with_help(format!("write `:{command} rules.odds`"))
}
