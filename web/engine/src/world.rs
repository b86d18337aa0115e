//! All that lasts from one request to the next.

use std::sync::Arc;

use oddsmith::notebook::Memo;
use oddsmith::render::Style;
use oddsmith::{MethodChoice, Session, Settings};
use oddsmith_protocol::pin::PinChange;
use oddsmith_protocol::{self as said, Changes, Method};

use crate::files::{Folder, bytes_of};
use crate::host::Page;
use crate::pin::Pin;
use crate::shown::Drawings;

#[derive(Default)]
pub struct World {
    pub folder: Arc<Folder>,
    pub style: Style,
    pub memo: Memo,
    pub drawings: Drawings,
    pub pin: Option<Pin>,
    settings: Settings,
}

impl World {
    pub fn change(&mut self, Changes { files, settings, pin }: Changes) {
        let folder = Arc::make_mut(&mut self.folder);
        if settings.is_some() || files.keys().any(|name| folder.wanted().contains_key(name)) {
            folder.wanted().clear();
            self.memo.forget();
            self.drawings = Drawings::default();
        }
        for (name, file) in files {
            match file {
                Some(file) => folder.files.insert(name, bytes_of(file)),
                None => folder.files.remove(&name),
            };
        }
        if let Some(PinChange { files }) = pin {
            let unpacked = files.map(|files| files.into_iter().map(|(name, file)| (name, bytes_of(file))).collect());
            self.pin = unpacked.map(|files| Pin::new(Folder::new(files)));
        }
        if let Some(said::Settings { method, effort, seed, samples, digits }) = settings {
            self.settings.method = match method {
                Method::Auto => MethodChoice::Auto,
                Method::Exact => MethodChoice::Exact,
                Method::Float => MethodChoice::Float,
                Method::Sample => MethodChoice::Sample,
            };
            (self.settings.effort, self.settings.seed, self.settings.samples) = (effort, seed, samples);
            self.style.digits = digits;
            self.pin.iter_mut().for_each(Pin::forget_answers);
        }
    }

    pub fn session(&self) -> Session {
        self.session_in(self.folder.clone()).with_memo(self.memo.clone())
    }

    pub fn session_in(&self, folder: Arc<Folder>) -> Session {
        Session::new(self.settings.clone()).with_files(folder).with_watcher(Arc::new(Page))
    }
}
