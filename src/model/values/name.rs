//! Names of fields and arguments, stored once so that comparing two is comparing pointers.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use crate::model::{Fingerprint, Tag};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name(&'static Spelling);

#[derive(Debug)]
struct Spelling {
    text: &'static str,
    id: Fingerprint,
}

static NAMES: Mutex<BTreeMap<&'static str, Name>> = Mutex::new(BTreeMap::new());

impl Name {
    /// Names come from scripts' text and never from results, so there are few enough to keep for good.
    pub fn new(text: &str) -> Self {
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(name) = names.get(text) {
            return *name;
        }
        let text: &'static str = text.to_owned().leak();
        *names.entry(text).or_insert(Self(Box::leak(Box::new(Spelling { text, id: Fingerprint::of(Tag::Name, text) }))))
    }

    pub fn as_str(self) -> &'static str {
        self.0.text
    }

    pub fn id(self) -> Fingerprint {
        self.0.id
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
