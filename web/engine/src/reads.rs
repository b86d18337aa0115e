//! Which files a document reads.
//!
//! It is run afresh, since an answer that is remembered reads nothing.

use std::sync::Arc;

use oddsmith::draft::{Docx, Draft};
use oddsmith::notebook::Notebook;
use oddsmith::{Diagnostic, Files, Session, Severity, Source};
use oddsmith_protocol::files::{Read, Reads};

use crate::files::{Folder, is_script};
use crate::world::World;
use crate::{docx, host, links};

/// Sheets are nearly always read before the work on them begins, but a slow phone needs time to get that far.
const PATIENCE_MS: f64 = 3000.0;
const DRAFT_PATIENCE_MS: f64 = 8000.0;

pub fn of(world: &World, name: &str) -> Reads {
    let folder = Arc::new(Folder::new(world.folder.files.clone()));
    let session = world.session_in(folder.clone());
    let complete = match (!docx::is_docx(name)).then(|| folder.source(name)).flatten() {
        Some(script) if is_script(name) => run_script(&script, session, &folder),
        Some(draft) => run_draft(&draft, session, &folder),
        None => docx::open(&folder, name).is_ok_and(|docx| run_docx(&docx, session)),
    };
    let read = |(other, tabs): (String, _)| Read {
        found: folder.files.contains_key(&other),
        name: other,
        tabs: Vec::from_iter(tabs),
    };
    let wanted = folder.wanted().clone();
    Reads { files: wanted.into_iter().filter(|(other, _)| other != name).map(read).collect(), complete }
}

fn names_a_sheet(text: &str) -> bool {
    text.to_lowercase().contains("sheet")
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}

fn run_script(script: &Source, session: Session, folder: &Folder) -> bool {
    let mut notebook = Notebook::new(script, session);
    let mut complete = true;
    for index in 0..notebook.ranges().len() {
        let mut cell = notebook.cell(index);
        // The words of a used file's rules are hidden from the cell.
        let mut used = folder.wanted().clone().into_keys().filter(|name| is_script(name));
        if !cell.is_question()
            || cell.mentions("sheet")
            || used.any(|name| folder.source(&name).is_some_and(|file| names_a_sheet(file.text())))
        {
            let outcome = host::within(PATIENCE_MS, || cell.run());
            complete &= outcome.waits_for.is_none() && !outcome.diagnostics.iter().any(is_error);
        }
    }
    read_defined_sheets(notebook.scope());
    complete
}

fn run_draft(source: &Source, mut session: Session, folder: &Folder) -> bool {
    let draft = host::within(DRAFT_PATIENCE_MS, || Draft::check(source, &mut session, None));
    for picture in links::pictures(source, folder) {
        _ = folder.read_bytes(&picture, source.name());
    }
    read_defined_sheets(&session);
    !draft.diagnostics().iter().any(is_error)
}

fn run_docx(docx: &Docx, mut session: Session) -> bool {
    let draft = host::within(DRAFT_PATIENCE_MS, || Draft::check_docx(docx, &mut session, None));
    read_defined_sheets(&session);
    !draft.diagnostics().iter().any(is_error)
}

/// A sheet that has a name is needed, though no question asks about it yet.
fn read_defined_sheets(session: &Session) {
    for known in session.names().iter().filter(|known| known.params.is_none() && names_a_sheet(&known.definition)) {
        _ = host::within(PATIENCE_MS, || session.clone().answer(&format!("len({})", known.name)));
    }
}
