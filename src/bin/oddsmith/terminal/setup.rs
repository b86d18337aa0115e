//! What the user chose, and the session that follows from it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use oddsmith::render::Format;
use oddsmith::{Diagnostic, Files, MemoryCap, Mentions, Session, Settings, Watcher};

use super::Watch;
use super::files::DiskFiles;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

/// The options that every subcommand and the REPL share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Setup {
    pub settings: Settings,
    /// Whether the user chose the seed in `settings`.
    pub seeded: bool,
    /// Names, and the expressions that win over a script's own definitions of them.
    pub definitions: Vec<(String, String)>,
    /// The names in every script that its sessions have read, if there are such definitions.
    pub mentions: Mentions,
    pub timeout: Option<Duration>,
    pub format: Format,
    pub digits: Option<u32>,
    pub color: Color,
}

impl Setup {
    /// Its clock starts now.
    pub fn watch(&self) -> Arc<Watch> {
        Arc::new(Watch::new(self.timeout, self.settings.effort))
    }

    /// A new scope that reads files from the disk and obeys `watch`.
    pub fn session(&self, watch: &Arc<Watch>) -> Result<Session, Diagnostic> {
        self.session_with(Arc::new(DiskFiles::default()), watch.clone(), watch.memory.clone())
    }

    pub fn session_with(
        &self,
        files: Arc<dyn Files>,
        watcher: Arc<dyn Watcher>,
        memory: Arc<MemoryCap>,
    ) -> Result<Session, Diagnostic> {
        let session = Session::new(self.settings.clone()).with_files(files).with_watcher(watcher);
        let mut session = session.with_memory_cap(memory);
        if !self.definitions.is_empty() {
            session.note_mentions_in(self.mentions.clone());
        }
        for (name, expression) in &self.definitions {
            session.set(name, expression)?;
        }
        Ok(session)
    }

    /// An error for each `--set` name that no question has read.
    pub fn idle_names(&self) -> Vec<Diagnostic> {
        self.definitions.iter().filter_map(|(name, _)| self.mentions.unused(name)).collect()
    }

    /// The seed for real throws: the user's, or else a new one that is short enough to type.
    pub fn throwing_seed(&self) -> u64 {
        if self.seeded { self.settings.seed } else { RandomState::new().hash_one(()) % 1_000_000_000 }
    }
}
