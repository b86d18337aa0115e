//! Prints what `check` finds, and counts it.

use oddsmith::render::{self, json_line};
use oddsmith::{Diagnostic, Severity, Status};

use super::Checked;
use super::github::Annotations;
use super::junit::Junit;
use crate::cli::Exit;
use crate::cli::args::{FormatName, Strictness};
use crate::terminal::{Printer, Setup};

pub(super) struct Report<'a> {
    format: Format,
    printer: &'a mut Printer,
    tally: Tally,
    has_read_a_file: bool,
    how: Strictness,
}

enum Format {
    Text,
    Json,
    Junit(Box<Junit>),
    Github(Annotations),
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    undecided: usize,
    fixed: usize,
    errors: usize,
    /// Counted only where they fail the run, or have been asked for.
    warnings: usize,
}

impl<'a> Report<'a> {
    pub fn new(format: FormatName, how: Strictness, printer: &'a mut Printer) -> Result<Self, Diagnostic> {
        let format = match format {
            FormatName::ForAnswers(render::Format::Text) => Format::Text,
            FormatName::ForAnswers(render::Format::Json) => Format::Json,
            FormatName::Junit => Format::Junit(Box::default()),
            FormatName::Github => Format::Github(Annotations::new()),
            _ => {
                return Err(
                    Diagnostic::error("`check` has no such format").with_help("choose text, json, junit or github")
                );
            }
        };
        Ok(Self { format, printer, tally: Tally::default(), has_read_a_file: false, how })
    }

    pub fn add(&mut self, file: &Checked) {
        let style = self.printer.style();
        self.has_read_a_file = true;
        for finding in file.findings() {
            let (fixed, tally) = (finding.is_fixed(), &mut self.tally);
            *match finding.status() {
                _ if fixed => &mut tally.fixed,
                Status::Pass => &mut tally.passed,
                Status::Fail => &mut tally.failed,
                _ => &mut tally.undecided,
            } += 1;
            match &mut self.format {
                Format::Json => self.printer.out(&json_line(&finding)),
                _ if finding.status() == Status::Pass => {}
                Format::Text => self.printer.out(&finding.text(&style)),
                Format::Github(annotations) => self.printer.out(&annotations.finding(finding, &style)),
                Format::Junit(_) => {}
            }
        }
        for diagnostic in file.diagnostics() {
            if let Format::Github(annotations) = &mut self.format {
                self.printer.out(&annotations.diagnostic(diagnostic, &file.name));
            }
            self.printer.report(diagnostic);
            match diagnostic.severity() {
                Severity::Warning => self.tally.warnings += usize::from(self.how.strict || self.how.untied),
                _ => self.tally.errors += 1,
            }
        }
        if let Format::Junit(junit) = &mut self.format {
            junit.add(file, self.how.strict, &style);
        }
    }

    pub fn finish(mut self, setup: &Setup) -> Exit {
        let Tally { passed, failed, undecided, fixed, errors, .. } = self.tally;
        let nothing = passed + failed + undecided + fixed + errors == 0 && !(self.how.untied && self.has_read_a_file);
        if nothing {
            let help = "`check` looks for check statements in .odds files, and for claims and checks in .md and .docx files;\n--untied lists the figures in a draft that could have one";
            self.add(&Checked::failed("", Diagnostic::error("found nothing to check").with_help(help)));
        }
        // After an error, the part that did not run may have read them.
        if self.tally.errors == 0 {
            setup.idle_names().into_iter().for_each(|error| self.add(&Checked::failed("", error)));
        }
        if let Format::Github(annotations) = &self.format
            && let Err(error) = annotations.summarise()
        {
            self.add(&Checked::failed("", error));
        }
        match self.format {
            Format::Junit(junit) => self.printer.out(&junit.xml()),
            Format::Text | Format::Github(_) if !nothing => self.printer.out(&self.tally.summary()),
            _ => {}
        }
        match (self.tally.errors, failed + undecided + if self.how.strict { self.tally.warnings } else { 0 }) {
            (0, 0) => Exit::Success,
            (0, _) => Exit::CheckFailed,
            _ => Exit::Error,
        }
    }
}

impl Tally {
    fn summary(&self) -> String {
        let errors = if self.errors == 1 { "error" } else { "errors" };
        let warnings = if self.warnings == 1 { "warning" } else { "warnings" };
        let others =
            [(self.undecided, "undecided"), (self.fixed, "fixed"), (self.warnings, warnings), (self.errors, errors)];
        let others = others.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!(", {count} {word}"));
        format!("{} passed, {} failed{}\n", self.passed, self.failed, others.collect::<String>())
    }
}
