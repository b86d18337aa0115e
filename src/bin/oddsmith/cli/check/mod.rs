//! `oddsmith check`: runs files side by side, and reports on them in order.

mod checked;
mod github;
mod junit;
mod report;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use oddsmith::{Diagnostic, with_room};

use super::args::{FormatName, Mending, Strictness};
use super::{Context, Exit, paths};
use checked::{Checked, check, without_included};
use report::Report;

pub(super) fn run(
    paths: &[PathBuf],
    mending: Mending,
    strictness: Strictness,
    format: FormatName,
    context: &mut Context,
) -> Result<Exit, Diagnostic> {
    let Context { setup, watch, printer } = context;
    let mut report = Report::new(format, strictness, printer)?;
    // A bad --set is one mistake, not one for each file.
    setup.session(watch)?;
    let (setup, watch, files) = (&*setup, &*watch, &without_included(paths::files(paths)));
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let workers = setup.settings.threads.unwrap_or(cores).min(files.len());
    let (next, (sender, results)) = (&AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for sender in vec![sender; workers] {
            let work = move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(file) = files.get(index) else { return };
                    let _ = sender.send((index, check(file, mending, strictness.untied, setup, watch)));
                }
            };
            // With no thread at all, the report says that it stopped early.
            let _ = thread::Builder::new().spawn_scoped(scope, move || with_room(work));
        }
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        for (index, checked) in results {
            waiting.insert(index, checked);
            while let Some(checked) = waiting.remove(&due) {
                report.add(&checked);
                due += 1;
            }
            if watch.stopped() {
                next.store(files.len(), Ordering::Relaxed);
            }
        }
        if due < files.len() {
            report.add(&Checked::failed("", watch.overrun().unwrap_or_else(|| Diagnostic::error("stopped early"))));
        }
    });
    Ok(report.finish(setup))
}
