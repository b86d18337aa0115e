//! Workflow commands, which GitHub Actions shows beside the lines that they name, and the step's summary.

use std::collections::HashMap;
use std::env;
use std::fs::File;
use std::io::Write;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use oddsmith::draft::Finding;
use oddsmith::render::Style;
use oddsmith::render::words::visible;
use oddsmith::{Diagnostic, Place, Severity};

use crate::terminal::saving::cannot_write;

/// GitHub drops a step's further errors, warnings or notices without a word.
const SHOWN_OF_A_KIND: usize = 10;
/// It refuses a whole summary of more than 1 MiB, and other commands in the step may add to it.
const MOST_SUMMARY_BYTES: usize = 500_000;

pub(super) struct Annotations {
    /// The folder from which GitHub counts paths.
    root: Option<PathBuf>,
    counts: HashMap<&'static str, usize>,
    unshown: Vec<String>,
}

impl Annotations {
    pub fn new() -> Self {
        let root = env::var_os("GITHUB_WORKSPACE").map_or(".".into(), PathBuf::from).canonicalize().ok();
        Self { root, counts: HashMap::new(), unshown: Vec::new() }
    }

    pub fn finding(&mut self, finding: Finding, style: &Style) -> String {
        let properties = format!("{},title={}", self.position(finding.place()), property(&finding.title()));
        self.command(if finding.is_fixed() { "notice" } else { "error" }, &properties, &finding.text(&style.plain()))
    }

    pub fn diagnostic(&mut self, diagnostic: &Diagnostic, file: &str) -> String {
        let level = if diagnostic.severity() == Severity::Warning { "warning" } else { "error" };
        let properties = match diagnostic.place() {
            Some(place) => self.position(place),
            None if file.is_empty() => "title=oddsmith".to_owned(),
            None => format!("file={}", self.path(file)),
        };
        self.command(level, &properties, &format!("{diagnostic}\n{}", diagnostic.help().unwrap_or_default()))
    }

    /// Adds whatever GitHub will not show to the step's summary, if there is one.
    pub fn summarise(&self) -> Result<(), Diagnostic> {
        let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|_| !self.unshown.is_empty()) else { return Ok(()) };
        let mut summary = format!(
            "\n### oddsmith check\n\nGitHub shows only {SHOWN_OF_A_KIND} annotations of a kind. These are the other {}.\n\n",
            self.unshown.len()
        );
        for (index, message) in self.unshown.iter().enumerate() {
            if summary.len() + 5 * message.len() > MOST_SUMMARY_BYTES {
                summary += &format!("\nThe last {} are only in the log.\n", self.unshown.len() - index);
                break;
            }
            // As indented code, users' text stays text.
            summary.extend(message.lines().map(|line| format!("    {line}\n")));
        }
        let file = File::options().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(summary.as_bytes())).map_err(|error| cannot_write(path.as_ref(), error))
    }

    fn command(&mut self, level: &'static str, properties: &str, message: &str) -> String {
        let message = message.trim_end().lines().map(visible).collect::<Vec<_>>().join("\n");
        let command = format!("::{level} {properties}::{}\n", data(&message));
        if *self.counts.entry(level).and_modify(|count| *count += 1).or_insert(1) > SHOWN_OF_A_KIND {
            self.unshown.push(message);
        }
        command
    }

    fn position(&self, place: &Place) -> String {
        match place.landmark() {
            Some(_) => format!("file={}", self.path(place.file())),
            None => format!("file={},line={},col={}", self.path(place.file()), place.line(), place.column()),
        }
    }

    /// An annotation finds its line only by the path that git has: from the root, with slashes and no `.` or `..`.
    fn path(&self, file: &str) -> String {
        let real = Path::new(file).canonicalize().ok();
        let inside =
            real.as_ref().zip(self.root.as_ref()).and_then(|(real, root)| real.strip_prefix(root).ok()?.to_str());
        property(&inside.unwrap_or(file).replace(MAIN_SEPARATOR, "/"))
    }
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
