//! JUnit XML: a suite for each file, and a case for each check, claim, table cell and error.

use oddsmith::render::Style;
use oddsmith::{Place, Severity, Status};
use std::collections::HashMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Checked;

#[derive(Default)]
pub(super) struct Junit {
    suites: Vec<TestSuite>,
    taken: Names,
}

/// How often each file has had each name.
type Names = HashMap<(String, String), usize>;

impl Junit {
    pub fn add(&mut self, file: &Checked, strict: bool, style: &Style) {
        let name = if file.name.is_empty() { "oddsmith" } else { &file.name };
        let mut suite = TestSuite::new(for_xml(name));
        for finding in file.findings() {
            let status = match finding.status() {
                status if status == Status::Pass || finding.is_fixed() => TestCaseStatus::success(),
                status => {
                    let kind = if status == Status::Undecided { "undecided" } else { "fail" };
                    failure(NonSuccessKind::Failure, kind, &finding.text(&style.plain()))
                }
            };
            suite.add_test_case(case(&finding.title(), name, Some(finding.place()), status, &mut self.taken));
        }
        for diagnostic in file.diagnostics() {
            let (kind, word) = match diagnostic.severity() {
                Severity::Warning if strict => (NonSuccessKind::Failure, "warning"),
                Severity::Warning => continue,
                _ => (NonSuccessKind::Error, "error"),
            };
            let text = format!("{diagnostic}\n{}", diagnostic.help().unwrap_or_default());
            suite.add_test_case(case(word, name, diagnostic.place(), failure(kind, word, &text), &mut self.taken));
        }
        if suite.tests > 0 {
            self.suites.push(suite);
        }
    }

    pub fn xml(self) -> String {
        let mut report = Report::new("oddsmith");
        report.add_test_suites(self.suites);
        report.to_string().expect("writing to memory cannot fail")
    }
}

fn failure(kind: NonSuccessKind, name: &str, text: &str) -> TestCaseStatus {
    let text = for_xml(text.trim_end());
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(name).set_message(text.lines().map(str::trim).collect::<Vec<_>>().join("; ")).set_description(text);
    status
}

/// Viewers merge cases that share a name, so the line is part of it, and a name that still repeats is numbered.
fn case(title: &str, file: &str, place: Option<&Place>, status: TestCaseStatus, taken: &mut Names) -> TestCase {
    let name = place.map_or(title.to_owned(), |place| match place.landmark() {
        Some(landmark) => landmark.heading.map_or(title.to_owned(), |heading| format!("{heading}: {title}")),
        None => format!("line {}: {title}", place.line()),
    });
    let times = *taken.entry((file.to_owned(), name.clone())).and_modify(|times| *times += 1).or_insert(1);
    let name = if times == 1 { name } else { format!("#{times}, {name}") };
    let mut case = TestCase::new(for_xml(&name), status);
    case.set_classname(for_xml(file));
    if let Some(place) = place {
        case.extra.insert("file".into(), for_xml(place.file()).into());
        case.extra.insert("line".into(), place.line().to_string().into());
    }
    case
}

/// The library drops the control characters that XML forbids, but not these two.
fn for_xml(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
