//! The thread that works out the odds.
//!
//! It goes over the open documents in rounds, each more patient than the last, so that a slow rule hides nothing
//! quick. A memo makes each round cost only what is new in it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use oddsmith::notebook::Memo;

use super::checking::{Check, ROUNDS};
use super::disk::{Buffers, Reads};
use super::document::Document;
use super::workspace::Workspace;

/// How often the disk is looked at for a change to a used file or a sheet.
const POLLING: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Known {
    memo: Memo,
    reads: Reads,
    /// The version that has all its answers.
    finished: Option<Arc<Document>>,
}

pub(super) fn run(workspace: &Workspace) {
    let mut all_known: HashMap<String, Known> = HashMap::new();
    loop {
        let patience = workspace.patience();
        let documents = workspace.documents();
        let buffers = Buffers::of(&documents);
        all_known.retain(|uri, known| {
            documents.iter().any(|open| open.uri.0 == *uri) && !known.reads.are_outdated(&buffers)
        });
        for (round, document) in ROUNDS.iter().flat_map(|round| documents.iter().map(move |open| (*round, open))) {
            let known = all_known.entry(document.uri.0.clone()).or_default();
            if patience.is_overtaken() || known.finished.as_ref().is_some_and(|done| Arc::ptr_eq(done, document)) {
                continue;
            }
            let session = workspace.session(&buffers, known.reads.clone(), patience.clone());
            let check = Check { workspace, document, buffers: &buffers, patience: &patience, round };
            if check.run(session.map(|session| session.with_memo(known.memo.clone()))) {
                known.finished = Some(document.clone());
                known.memo.age();
            }
        }
        workspace.wait_for_edit(&patience, POLLING);
    }
}
