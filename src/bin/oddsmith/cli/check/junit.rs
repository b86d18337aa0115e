//! JUnit XML: a suite for each file, and a case for each check, claim, table cell and error.

use std::collections::HashMap;
use std::io;

use oddsmith::render::Style;
use oddsmith::{Place, Severity, Status};
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{ElementWriter, Writer};

use super::Checked;

#[derive(Default)]
pub(super) struct Junit {
    /// Each with its name.
    suites: Vec<(String, Vec<Case>)>,
    taken: Names,
}

/// How often each file has had each name.
type Names = HashMap<(String, String), usize>;

struct Case {
    attributes: Vec<(&'static str, String)>,
    problem: Option<Problem>,
}

struct Problem {
    /// `failure` or `error`.
    element: &'static str,
    kind: &'static str,
    text: String,
}

type Xml = Writer<Vec<u8>>;

impl Junit {
    pub fn add(&mut self, file: &Checked, strict: bool, style: &Style) {
        let (name, mut cases) = (if file.name.is_empty() { "oddsmith" } else { &file.name }, Vec::new());
        for finding in file.findings() {
            let problem = (finding.status() != Status::Pass && !finding.is_fixed()).then(|| Problem {
                element: "failure",
                kind: if finding.status() == Status::Undecided { "undecided" } else { "fail" },
                text: finding.text(&style.plain()),
            });
            cases.push(Case::new(&finding.title(), name, Some(finding.place()), problem, &mut self.taken));
        }
        for diagnostic in file.diagnostics() {
            let (element, kind) = match diagnostic.severity() {
                Severity::Warning if strict => ("failure", "warning"),
                Severity::Warning => continue,
                _ => ("error", "error"),
            };
            let text = format!("{diagnostic}\n{}", diagnostic.help().unwrap_or_default());
            cases.push(Case::new(
                kind,
                name,
                diagnostic.place(),
                Some(Problem { element, kind, text }),
                &mut self.taken,
            ));
        }
        if !cases.is_empty() {
            self.suites.push((for_xml(name), cases));
        }
    }

    pub fn xml(self) -> String {
        let mut xml = Writer::new_with_indent(Vec::new(), b' ', 4);
        self.write(&mut xml).expect("writing to memory cannot fail");
        String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
    }

    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let all: Vec<_> = self.suites.iter().flat_map(|(_, cases)| cases).collect();
        counted(xml.create_element("testsuites"), "oddsmith", &all).write_inner_content(|xml| {
            self.suites.iter().try_for_each(|(name, cases)| {
                let suite = counted(xml.create_element("testsuite"), name, &Vec::from_iter(cases));
                suite.write_inner_content(|xml| cases.iter().try_for_each(|case| case.write(xml))).map(drop)
            })
        })?;
        Ok(())
    }
}

fn counted<'a>(element: ElementWriter<'a, Vec<u8>>, name: &str, cases: &[&Case]) -> ElementWriter<'a, Vec<u8>> {
    let count =
        |element| cases.iter().filter(|case| case.problem.as_ref().is_some_and(|own| own.element == element)).count();
    let counts = [("tests", cases.len()), ("skipped", 0), ("failures", count("failure")), ("errors", count("error"))];
    let named = element.with_attribute(("name", name));
    counts.into_iter().fold(named, |element, (what, count)| element.with_attribute((what, &*count.to_string())))
}

impl Case {
    /// Viewers merge cases that share a name, so the line is part of it, and a name that still repeats is numbered.
    fn new(title: &str, file: &str, place: Option<&Place>, problem: Option<Problem>, taken: &mut Names) -> Self {
        let name = place.map_or(title.to_owned(), |place| match place.landmark() {
            Some(landmark) => landmark.heading.map_or(title.to_owned(), |heading| format!("{heading}: {title}")),
            None => format!("line {}: {title}", place.line()),
        });
        let times = *taken.entry((file.to_owned(), name.clone())).and_modify(|times| *times += 1).or_insert(1);
        let name = if times == 1 { name } else { format!("#{times}, {name}") };
        let mut attributes = vec![("name", for_xml(&name)), ("classname", for_xml(file))];
        if let Some(place) = place {
            attributes.extend([("file", for_xml(place.file())), ("line", place.line().to_string())]);
        }
        Self { attributes, problem }
    }

    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        let attributes = self.attributes.iter().map(|(name, value)| (*name, value.as_str()));
        let case = xml.create_element("testcase").with_attributes(attributes);
        let Some(Problem { element, kind, text }) = &self.problem else { return case.write_empty().map(drop) };
        let text = for_xml(text.trim_end());
        let message = text.lines().map(str::trim).collect::<Vec<_>>().join("; ");
        case.write_inner_content(|xml| {
            let problem = xml.create_element(*element).with_attributes([("message", &*message), ("type", kind)]);
            problem.write_text_content(BytesText::new(&text)).map(drop)
        })?;
        Ok(())
    }
}

/// Without the characters that XML 1.0 forbids.
fn for_xml(text: &str) -> String {
    text.replace(
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'),
        "",
    )
}
