//! Checks a word processor's document, and writes its copies.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use oddsmith::draft::{Docx, Draft, Finding, Tracking, Untied};
use oddsmith::render::Style;
use oddsmith::{Datum, Diagnostic, Place, Status};
use oddsmith_protocol::docx::{
    DocxCopy, DocxFigure, DocxProblem, DocxReading, DocxRequest, FigureState, SavedDocx, Tie,
};
use oddsmith_protocol::places::Severity;

use crate::files::Folder;
use crate::host;
use crate::wording::for_the_page;
use crate::world::World;

/// On either side of a figure.
const MOST_BYTES_SHOWN: usize = 240;

pub fn is_docx(name: &str) -> bool {
    name.to_lowercase().ends_with(".docx")
}

pub fn open(folder: &Folder, name: &str) -> Result<Docx, Diagnostic> {
    Docx::open(name, folder.files.get(name).cloned().unwrap_or_default())
}

fn tied(world: &World, DocxRequest { name, tie }: &DocxRequest) -> Result<Docx, Diagnostic> {
    let mut docx = open(&world.folder, name)?;
    let Some(Tie { from, to, code, rules }) = tie else { return Ok(docx) };
    if let Some(path) = rules {
        let words = docx.words().trim_start();
        let start = docx.words().len() - words.len();
        let first_word = start..start + words.find(char::is_whitespace).unwrap_or(words.len());
        docx = docx.with_comment(first_word, &format!("use {}", Datum::Text(path.clone()).expression()))?;
    }
    docx.with_comment(*from..*to, code)
}

/// None if the page stopped the work.
pub fn read(world: &mut World, request: &DocxRequest) -> Option<DocxReading> {
    let docx = match tied(world, request) {
        Ok(docx) => docx,
        Err(error) => {
            return Some(DocxReading { problems: vec![problem(&error)], has_error: true, ..Default::default() });
        }
    };
    let mut session = world.session();
    let draft = Draft::check_docx(&docx, &mut session, world.style.digits);
    (!host::is_stopped()).then_some(())?;
    world.memo.age();

    let each = draft.diagnostics().iter().flat_map(|first| std::iter::once(first).chain(first.others()));
    let mut problems: Vec<_> = each.map(problem).collect();
    let has_error = problems.iter().any(|problem| matches!(problem.severity, Severity::Error));
    problems.extend(draft.failures().filter(|finding| !finding.is_claim()).map(|check| DocxProblem {
        severity: Severity::Warning,
        message: fault(check, &world.style),
        help: None,
        origin: Some(origin(check.place())),
    }));
    let claimed = draft.findings().filter_map(|finding| claimed(finding, docx.words(), &world.style));
    let untied = draft.untied().into_iter().map(|Untied { place, in_table, .. }| DocxFigure {
        in_table,
        ..in_its_sentence(docx.words(), place.range(), &place)
    });
    let mut figures: Vec<_> = claimed.chain(untied).collect();
    figures.sort_by_key(|figure| figure.from);
    let can_mend = !has_error && draft.findings().any(|finding| finding.edits().next().is_some());
    let uses_rules = session.names().iter().any(|known| known.from.is_some());
    Some(DocxReading { figures, problems, has_error, can_mend, uses_rules })
}

pub fn save(world: &World, request: &DocxRequest, copy: DocxCopy) -> SavedDocx {
    let bytes = tied(world, request).and_then(|docx| match copy {
        DocxCopy::Tied => docx.saved(),
        DocxCopy::ForPlayers => docx.for_players(),
        DocxCopy::Mended => Draft::check_docx(&docx, &mut world.session(), world.style.digits)
            .fixed_docx(Tracking::Tracked)?
            .ok_or_else(|| Diagnostic::error("there is nothing that can be mended")),
    });
    bytes.map_or_else(
        |error| SavedDocx::Problem(error.to_string()),
        |bytes| SavedDocx::Base64(BASE64_STANDARD.encode(bytes)),
    )
}

fn origin(place: &Place) -> String {
    place.landmark().map_or_else(|| format!("{}, line {}", place.file(), place.line()), |landmark| landmark.to_string())
}

fn problem(diagnostic: &Diagnostic) -> DocxProblem {
    DocxProblem {
        severity: if diagnostic.severity() == oddsmith::Severity::Error { Severity::Error } else { Severity::Warning },
        message: diagnostic.message().to_owned(),
        help: diagnostic.help().map(for_the_page),
        origin: diagnostic.place().map(origin),
    }
}

/// The page shows the place, and a claim's expression, in its own way.
fn fault(finding: Finding, style: &Style) -> String {
    let text = finding.text(style).replacen(&format!("{}: ", finding.place()), "", 1);
    for_the_page(&text.lines().skip(usize::from(finding.is_claim())).map(str::trim).collect::<Vec<_>>().join("\n"))
}

fn claimed(finding: Finding, words: &str, style: &Style) -> Option<DocxFigure> {
    let is_right = finding.status() == Status::Pass;
    Some(DocxFigure {
        state: if is_right { FigureState::Right } else { FigureState::Stale },
        source: Some(finding.title()),
        value: finding.value().map(Datum::to_string),
        fault: (!is_right).then(|| fault(finding, style)),
        ..in_its_sentence(words, finding.figure().filter(|figure| figure.end <= words.len())?, finding.place())
    })
}

fn in_its_sentence(words: &str, figure: Range<usize>, place: &Place) -> DocxFigure {
    const ENDS: [&str; 4] = [". ", "! ", "? ", "\n"];
    let before = &words[words.ceil_char_boundary(figure.start.saturating_sub(MOST_BYTES_SHOWN))..figure.start];
    let after = &words[figure.end..words.floor_char_boundary(figure.end + MOST_BYTES_SHOWN)];
    let start = ENDS.iter().filter_map(|end| Some(before.rfind(end)? + end.len())).max();
    let end = ENDS.iter().filter_map(|end| Some(after.find(end)? + end.len() - 1)).min();
    let shown = |text: &str| text.replace('\t', " | ");
    let opening = if start.is_none() && before.len() < figure.start { "…" } else { "" };
    DocxFigure {
        from: figure.start,
        to: figure.end,
        heading: place.landmark().and_then(|landmark| landmark.heading),
        before: opening.to_owned() + &shown(&before[start.unwrap_or(0)..]),
        text: shown(&words[figure]),
        after: end.map_or_else(|| shown(after) + "…", |end| shown(&after[..end])),
        state: FigureState::Untied,
        source: None,
        value: None,
        fault: None,
        in_table: None,
    }
}
