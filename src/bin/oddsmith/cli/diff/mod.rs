//! `oddsmith diff`.

mod git;
mod revision;
mod versions;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use oddsmith::diff::{self, Questions};
use oddsmith::render::{self, Format};
use oddsmith::{Diagnostic, Event, Severity, with_room};

use super::{Context, Exit};
use crate::terminal::Watch;
use crate::terminal::document::Document;
use versions::Version;

pub(super) fn run(
    paths: &[PathBuf],
    since: Option<&str>,
    threshold: f64,
    context: &mut Context,
) -> Result<Exit, Diagnostic> {
    let format = context.setup.format;
    if !matches!(format, Format::Text | Format::Json | Format::Markdown | Format::Html) {
        return Err(Diagnostic::error("`diff` has no such format").with_help("choose text, json, markdown or html"));
    }
    let [old, new] = versions::both(paths, since, &context.setup)?;
    if old.files.is_empty() && new.files.is_empty() {
        return Err(
            Diagnostic::error("found nothing to compare").with_help("`diff` looks for .odds, .md and .docx files")
        );
    }
    let watch = &context.watch;
    let ((old, old_diagnostics), (new, new_diagnostics)) = thread::scope(|scope| {
        let beside = (context.setup.settings.threads != Some(1)).then(|| scope.spawn(|| ask(&old, watch)));
        let new = ask(&new, watch);
        (beside.and_then(|thread| thread.join().ok()).unwrap_or_else(|| ask(&old, watch)), new)
    });
    // Nobody can mend the old version's warnings, and an error that both have is one error.
    let is_error = |diagnostic: &&Diagnostic| diagnostic.severity() == Severity::Error;
    let only_old = |old: &&Diagnostic| new_diagnostics.iter().all(|new| new.to_string() != old.to_string());
    let diagnostics: Vec<_> =
        old_diagnostics.iter().filter(is_error).filter(only_old).chain(&new_diagnostics).collect();
    diagnostics.iter().for_each(|diagnostic| context.printer.diagnostic(diagnostic));
    if diagnostics.iter().any(is_error) || context.refuse_idle_names(Exit::Success) == Exit::Error {
        return Ok(Exit::Error);
    }
    let Some(changes) = diff::compare(&old, &new, threshold) else {
        context.printer.out(match format {
            Format::Json => "{\"kind\":\"diff\",\"changes\":[]}\n",
            _ => "Nothing moved.\n",
        });
        return Ok(Exit::Success);
    };
    match format {
        Format::Html => context.printer.answer(&changes),
        _ => {
            let text = render::answer(&changes, format, &context.printer.style()).unwrap_or_default();
            context.printer.out(&if format == Format::Markdown { fitted_to_a_comment(text) } else { text });
        }
    }
    Ok(Exit::CheckFailed)
}

/// What matters most comes first, so the end is what goes.
fn fitted_to_a_comment(markdown: String) -> String {
    /// GitHub takes 65,536 characters, and a workflow may add some words of its own.
    const MOST_BYTES: usize = 60_000;
    if markdown.len() <= MOST_BYTES {
        return markdown;
    }
    let room = &markdown[..markdown.floor_char_boundary(MOST_BYTES)];
    let heading = room.rfind("\n\n**").filter(|&at| at > MOST_BYTES / 2);
    let kept = &room[..heading.or(room.rfind('\n')).unwrap_or(0)];
    format!("{kept}\n\n*The rest is left out, to fit in a comment. `--format text` and `--format html` list it all.*\n")
}

fn ask(version: &Version, watch: &Arc<Watch>) -> (Questions, Vec<Diagnostic>) {
    let (mut questions, mut diagnostics) = (Questions::default(), Vec::new());
    with_room(|| {
        for file in &version.files {
            let mut session = match version.setup.session(watch) {
                Ok(session) => session.with_files(version.reader.clone()),
                Err(error) => return diagnostics.push(error),
            };
            if let Document::Script(source) = &file.document {
                let ran = session.run(source, &mut |event| match event {
                    Event::Answer(answer) => questions.add(&file.name, answer),
                    Event::Warning(warning) => diagnostics.push(warning),
                    _ => {}
                });
                diagnostics.extend(ran.err());
            } else {
                let draft = file.document.check(&mut session, None);
                questions.add_draft(&file.name, &draft);
                diagnostics.extend_from_slice(draft.diagnostics());
            }
        }
    });
    (questions, diagnostics)
}
