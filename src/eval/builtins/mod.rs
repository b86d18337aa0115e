//! The one table of built-ins, from which calls, help and the reference all come.

mod calling;
mod decks;
mod design;
mod fights;
mod keywords;
pub(super) mod lists;
mod picks;
mod plain;
mod play;
pub(super) mod pools;
mod queries;
mod readers;
mod rosters;
pub(super) mod sheets;
mod texts;
mod what_if;

pub(super) use calling::{Plan, arguments, no_such_argument};
pub(super) use play::{ChoiceCall, Stepper, Turns};

use crate::model::Native;

/// A built-in function, or a keyword form that has a help page.
#[derive(Debug)]
pub(crate) struct Entry {
    pub name: &'static str,
    /// The heading under which the reference lists it.
    pub group: &'static str,
    pub signature: &'static str,
    /// One or two sentences.
    pub about: &'static str,
    /// Scripts of one line that run as they stand.
    pub examples: &'static [&'static str],
    /// A name that ends in `?` is optional. `...` takes any more arguments, and `*` any more named ones.
    pub(super) params: &'static [&'static str],
    /// None for a keyword form.
    run: Option<&'static Native>,
}

impl Entry {
    /// Whether it turns rolls into plain values, so that a name used inside it is not thrown.
    pub(crate) fn is_query(&self) -> bool {
        self.group == queries::GROUP
    }

    /// Whether it only looks at the chances of the rolls that it is given.
    pub(super) fn throws_nothing(&self) -> bool {
        self.is_query() || self.group == design::GROUP
    }
}

/// Every entry, group by group.
pub(crate) fn entries() -> impl Iterator<Item = &'static Entry> {
    [
        keywords::ENTRIES,
        queries::ENTRIES,
        pools::ENTRIES,
        picks::ENTRIES,
        readers::ENTRIES,
        fights::ENTRIES,
        play::ENTRIES,
        what_if::ENTRIES,
        design::ENTRIES,
        plain::ENTRIES,
        lists::ENTRIES,
        texts::ENTRIES,
        sheets::ENTRIES,
        rosters::ENTRIES,
    ]
    .into_iter()
    .flatten()
}

/// The built-in function of this name, in any letter case.
pub(crate) fn function(name: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.run.is_some() && entry.name.eq_ignore_ascii_case(name))
}
