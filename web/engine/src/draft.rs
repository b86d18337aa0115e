//! Checks a draft, and makes its page.

use std::sync::Arc;

use oddsmith::draft::{Draft, Finding};
use oddsmith::render::Style;
use oddsmith::{Diagnostic, Source, Status};
use oddsmith_protocol::draft::Reading;
use oddsmith_protocol::places::{Edit, Fix, Problem, Severity};

use crate::files::{Folder, resolved};
use crate::places::Places;
use crate::wording::for_the_page;
use crate::world::World;
use crate::{host, links, marks, pin};

/// None if the page stopped the work.
pub fn read(world: &mut World, name: &str, text: &str) -> Option<Reading> {
    let source = Source::new(name, text);
    let places = Places::new(&source, world.folder.clone());
    let draft = Draft::check(&source, &mut world.session(), world.style.digits);
    let has_error = draft.diagnostics().iter().any(|diagnostic| diagnostic.severity() == oddsmith::Severity::Error);
    let since_pin = (!has_error).then(|| pin::of_draft(world, name, &draft, &places)).flatten();
    (!host::is_stopped()).then_some(())?;
    world.memo.age();

    let failing: Vec<_> = draft.findings().filter(|finding| finding.status() != Status::Pass).collect();
    let failures: Vec<_> = failing.iter().map(|&finding| failure(finding, &places, &world.style)).collect();
    let page = page_of(&draft, name, world);
    let preview = preview(&source, &failing, world);
    let each = draft.diagnostics().iter().flat_map(|first: &Diagnostic| std::iter::once(first).chain(first.others()));
    let mut problems: Vec<_> = each.map(|diagnostic| places.problem(diagnostic, None)).collect();
    problems.extend(links::problems(&source, &world.folder, &page, &places));
    let (checked, mend_all) = (draft.findings().count(), mend_all(&draft, &places));
    (!host::is_stopped()).then_some(Reading {
        page,
        has_error,
        preview,
        checked,
        failures,
        problems,
        mend_all,
        since_pin,
    })
}

fn page_of(draft: &Draft, name: &str, world: &World) -> String {
    let title = name.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or(name);
    let mut read_image = |path: &str| world.folder.files.get(&resolved(path, name)).map(|bytes| bytes.to_vec());
    draft.html(&world.style, title, &mut read_image)
}

fn preview(source: &Source, failing: &[Finding], world: &World) -> Option<String> {
    let marked = Some(marks::marked(failing)).filter(|files| !files.is_empty())?;
    let mut folder = Folder::clone(&world.folder);
    folder.files.extend(marked.iter().map(|file| (file.name().to_owned(), file.text().as_bytes().into())));
    let own = marked.iter().find(|file| file.name() == source.name()).unwrap_or(source);
    let mut session = world.session_in(Arc::new(folder)).with_memo(world.memo.clone());
    Some(page_of(&Draft::check(own, &mut session, world.style.digits), source.name(), world))
}

fn edits(finding: Finding, places: &Places) -> Vec<Edit> {
    let each = finding.edits().map(|(range, new)| places.edit(finding.place().source(), &range, new));
    each.collect::<Option<_>>().unwrap_or_default()
}

fn failure(finding: Finding, places: &Places, style: &Style) -> Problem {
    let (lines, at) = (finding.text(style), finding.place());
    // The page shows the place in its own way.
    let rest = lines.strip_prefix(&format!("{}:{}", at.file(), at.line())).and_then(|rest| rest.split_once(": "));
    let edits = edits(finding, places);
    Problem {
        place: places.of(at).unwrap_or_else(|| places.open(&(0..0))),
        severity: if finding.status() == Status::Fail { Severity::Error } else { Severity::Warning },
        message: for_the_page(rest.map_or(&*lines, |(_, rest)| rest).trim_end()),
        help: None,
        origin: None,
        fixes: Vec::from_iter((!edits.is_empty()).then(|| Fix { label: "Mend".to_owned(), edits })),
    }
}

fn mend_all(draft: &Draft, places: &Places) -> Option<Fix> {
    let mended = draft.fixed_files();
    let is_mended = |finding: &Finding| mended.iter().any(|(file, _)| file.name() == finding.place().file());
    let mut edits: Vec<_> = draft.findings().filter(is_mended).flat_map(|finding| edits(finding, places)).collect();
    // A file may be included twice.
    let key = |edit: &Edit| (edit.place.file.clone(), edit.place.from, edit.place.to);
    edits.sort_by_key(key);
    edits.dedup_by_key(|edit| key(edit));
    (!edits.is_empty()).then(|| Fix { label: "Mend all".to_owned(), edits })
}
