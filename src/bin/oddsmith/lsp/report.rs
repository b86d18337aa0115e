//! What was found in one version of a document, in the protocol's terms.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use gen_lsp_types as lsp;
use oddsmith::draft::Draft;
use oddsmith::notebook::Outcome;
use oddsmith::render::{self, Format, Style};
use oddsmith::{Answer, Diagnostic, Place, Severity, Source, Status};

use super::disk::Buffers;
use super::document::Document;

/// Of a loop's answers or failed checks.
const MOST_OF_ONE_STATEMENT: usize = 8;

/// Where a statement's answers are shown. It has none while it is being worked out.
type Hint = (lsp::Position, Option<Arc<[Answer]>>);

#[derive(Clone, Default)]
pub(super) struct Report {
    /// Each with its fixes.
    problems: Vec<(lsp::Diagnostic, Vec<lsp::CodeAction>)>,
    /// Mends every stale figure.
    mend_all: Option<lsp::WorkspaceEdit>,
    /// By the byte at which each statement ends.
    answers: BTreeMap<usize, Hint>,
    digits: Option<u32>,
}

fn style(digits: Option<u32>) -> Style {
    let mut style = Style::default();
    style.digits = digits;
    style
}

impl Report {
    pub fn diagnostics(&self) -> Vec<lsp::Diagnostic> {
        self.problems.iter().map(|(diagnostic, _)| diagnostic.clone()).collect()
    }

    pub fn actions(&self, asked: &lsp::CodeActionParams) -> Vec<lsp::CodeAction> {
        // By lines, since a cursor is seldom on the very word.
        let lines = asked.range.start.line..=asked.range.end.line;
        let is_near = |range: lsp::Range| range.start.line <= *lines.end() && *lines.start() <= range.end.line;
        let near = self.problems.iter().filter(|(diagnostic, _)| is_near(diagnostic.range));
        let mut actions: Vec<_> = near.flat_map(|(_, fixes)| fixes).cloned().collect();
        let only = asked.context.only.as_deref();
        if only.is_some() || !actions.is_empty() {
            actions.extend(self.mend_all.clone().map(|edit| lsp::CodeAction {
                title: "Mend all the stale figures".to_owned(),
                kind: Some(lsp::CodeActionKind::SourceFixAll),
                edit: Some(edit),
                ..Default::default()
            }));
        }
        let covers = |wanted: &lsp::CodeActionKind, kind: &lsp::CodeActionKind| {
            wanted == kind || (wanted, kind) == (&lsp::CodeActionKind::Source, &lsp::CodeActionKind::SourceFixAll)
        };
        let is_wanted = |kind: &_| only.is_none_or(|only| only.iter().any(|wanted| covers(wanted, kind)));
        actions.retain(|action| action.kind.iter().all(is_wanted));
        actions
    }

    pub fn hints(&self, range: lsp::Range) -> Vec<lsp::InlayHint> {
        let in_sight = self.answers.values().filter(|(at, _)| (range.start.line..=range.end.line).contains(&at.line));
        let hint = |(position, answers): &Hint| {
            let (label, tooltip) = answers.as_ref().map_or(("…".to_owned(), None), |answers| self.worded(answers));
            lsp::InlayHint {
                position: *position,
                label: lsp::Label::String(label),
                kind: None,
                text_edits: None,
                tooltip: tooltip.map(lsp::Tooltip::MarkupContent),
                padding_left: Some(true),
                padding_right: None,
                data: None,
            }
        };
        in_sight.map(hint).collect()
    }

    /// In one line, and whole.
    fn worded(&self, answers: &[Answer]) -> (String, Option<lsp::MarkupContent>) {
        let shown = &answers[..answers.len().min(MOST_OF_ONE_STATEMENT)];
        let brief = |answer| render::brief(answer, self.digits).unwrap_or_else(|| "point here to see it".to_owned());
        let mut label = shown.iter().map(brief).collect::<Vec<_>>().join("; ");
        if answers.len() > 1 && answers.iter().all(|answer| answer.status().is_some()) {
            let passed = answers.iter().filter(|answer| answer.status() == Some(Status::Pass)).count();
            label = format!("{passed} of {} pass", answers.len());
        } else if answers.len() > shown.len() {
            label += &format!("; and {} more", answers.len() - shown.len());
        }
        let text: String =
            shown.iter().filter_map(|one| render::answer(one, Format::Text, &style(self.digits))).collect();
        let value: String = text.lines().map(|line| format!("    {line}\n")).collect();
        let tooltip = (!value.is_empty()).then_some(lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value });
        (format!("→ {label}"), tooltip)
    }
}

pub(super) struct Reporter<'a> {
    pub report: Report,
    document: &'a Arc<Document>,
    buffers: &'a Buffers,
    /// The other files in which places have lain, by name.
    others: HashMap<String, Option<Arc<Document>>>,
}

impl<'a> Reporter<'a> {
    pub fn new(document: &'a Arc<Document>, buffers: &'a Buffers, digits: Option<u32>) -> Self {
        Self { report: Report { digits, ..Report::default() }, document, buffers, others: HashMap::new() }
    }

    fn is_here(&self, place: &Place) -> bool {
        place.file() == self.document.source.name()
    }

    fn holding(&mut self, source: &Source) -> Option<Arc<Document>> {
        if source.name() == self.document.source.name() {
            return Some(self.document.clone());
        }
        self.others.entry(source.name().to_owned()).or_insert_with(|| self.buffers.holding(source)).clone()
    }

    fn edit<'e>(
        &mut self,
        source: &Source,
        edits: impl IntoIterator<Item = (Range<usize>, &'e str)>,
    ) -> Option<(lsp::Uri, Vec<lsp::TextEdit>)> {
        let holder = self.holding(source)?;
        let edit = |(bytes, text): (_, &str)| lsp::TextEdit { range: holder.range(bytes), new_text: text.to_owned() };
        Some((holder.uri.clone(), edits.into_iter().map(edit).collect::<Vec<_>>())).filter(|(_, all)| !all.is_empty())
    }

    /// A problem that lies in another file is shown at the first related place in this one, or else at `fallback`.
    fn add(&mut self, problem: Problem, fallback: Range<usize>) {
        let Problem { severity, mut message, place, related, fixes } = problem;
        let mut related: Vec<_> = related.iter().map(|(place, label)| (place, label.as_str())).collect();
        let bytes = match place {
            Some(place) if self.is_here(place) => place.range(),
            Some(place) => {
                message = format!("{}:{}: {message}", place.file(), place.line());
                let here = related.iter().find(|(place, _)| self.is_here(place)).map(|(place, _)| place.range());
                related.insert(0, (place, "it lies here"));
                here.unwrap_or(fallback)
            }
            None => fallback,
        };
        let information = related.into_iter().filter_map(|(place, label)| {
            let holder = self.holding(place.source())?;
            let location = lsp::Location { uri: holder.uri.clone(), range: holder.range(place.range()) };
            Some(lsp::DiagnosticRelatedInformation { location, message: label.to_owned() })
        });
        let diagnostic = lsp::Diagnostic {
            related_information: Some(information.collect()),
            range: self.document.range(bytes),
            severity: Some(severity),
            source: Some("oddsmith".to_owned()),
            message: lsp::Message::String(message),
            ..Default::default()
        };
        let is_preferred = Some(fixes.len() == 1);
        let action = |(title, edit)| lsp::CodeAction {
            title,
            kind: Some(lsp::CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostic.clone()]),
            is_preferred,
            edit: Some(lsp::WorkspaceEdit { changes: Some([edit].into()), ..Default::default() }),
            ..Default::default()
        };
        let actions = fixes.into_iter().map(action).collect();
        // A broken rule fails in the same way for each question that uses it.
        let is_same =
            |(other, _): &(lsp::Diagnostic, _)| other.range == diagnostic.range && other.message == diagnostic.message;
        if !self.report.problems.iter().rev().take(100).any(is_same) {
            self.report.problems.push((diagnostic, actions));
        }
    }

    pub fn diagnostic(&mut self, diagnostic: &Diagnostic, fallback: Range<usize>) {
        let fixes = diagnostic.fixes().iter().filter_map(|fix| {
            let title = match (fix.replacement().trim(), fix.purpose()) {
                ("", _) => format!("Remove `{}`", fix.place().text().trim()),
                (text, Some(purpose)) => format!("Write `{text}`, {purpose}"),
                (text, None) => format!("Write `{text}`"),
            };
            Some((title, self.edit(fix.place().source(), [(fix.range(), fix.replacement())])?))
        });
        let problem = Problem {
            fixes: fixes.collect(),
            severity: match diagnostic.severity() {
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
                _ => lsp::DiagnosticSeverity::Error,
            },
            message: [Some(diagnostic.message()), diagnostic.help()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("\n"),
            place: diagnostic.place(),
            related: diagnostic.related(),
        };
        self.add(problem, fallback);
    }

    /// `text` starts with the place, which the editor shows in its own way.
    fn failure(&mut self, place: &Place, text: &str, fixes: Vec<Fix>) {
        let after_place = text.strip_prefix(place.file()).and_then(|rest| rest.split_once(": "));
        let message = after_place.map_or(text, |(_, rest)| rest).trim_end().to_owned();
        let severity = lsp::DiagnosticSeverity::Error;
        self.add(Problem { severity, message, place: Some(place), related: &[], fixes }, 0..0);
    }

    fn show(&mut self, statement: Range<usize>, answers: Option<Arc<[Answer]>>) {
        self.report.answers.insert(statement.end, (self.document.end_of_line(statement.end), answers));
    }

    pub fn working(&mut self, statement: Range<usize>) {
        self.show(statement, None);
    }

    pub fn cell(&mut self, outcome: Outcome, statement: Range<usize>) {
        outcome.diagnostics.iter().for_each(|diagnostic| self.diagnostic(diagnostic, statement.clone()));
        let failed = outcome.answers.iter().filter(|answer| answer.status().is_some_and(|got| got != Status::Pass));
        for check in failed.take(MOST_OF_ONE_STATEMENT) {
            let text = render::answer(check, Format::Text, &style(self.report.digits)).unwrap_or_default();
            self.failure(check.place(), &text, Vec::new());
        }
        if outcome.answers.is_empty() {
            self.report.answers.remove(&statement.end);
        } else {
            self.show(statement, Some(outcome.answers.into()));
        }
    }

    pub fn draft(&mut self, draft: &Draft) {
        for finding in draft.findings().filter(|finding| finding.status() != Status::Pass) {
            let mend = self.edit(finding.place().source(), finding.edits()).map(|edit| ("Mend it".to_owned(), edit));
            self.failure(finding.place(), &finding.text(&style(self.report.digits)), mend.into_iter().collect());
        }
        let mended = draft.fixed_files().into_iter();
        let whole = |(file, text): (&Source, String)| self.edit(file, [(0..file.text().len(), &*text)]);
        let changes = Some(mended.filter_map(whole).collect::<HashMap<_, _>>()).filter(|all| !all.is_empty());
        self.report.mend_all = changes.map(|all| lsp::WorkspaceEdit { changes: Some(all), ..Default::default() });
        for answers in draft.answers().chunk_by(|a, b| a.place().range() == b.place().range()) {
            if self.is_here(answers[0].place()) {
                self.show(answers[0].place().range(), Some(answers.into()));
            }
        }
    }
}

/// A title, and the edits to one file.
type Fix = (String, (lsp::Uri, Vec<lsp::TextEdit>));

struct Problem<'a> {
    severity: lsp::DiagnosticSeverity,
    message: String,
    place: Option<&'a Place>,
    related: &'a [(Place, String)],
    fixes: Vec<Fix>,
}
