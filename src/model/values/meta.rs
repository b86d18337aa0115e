//! What every compound value knows about itself without being walked: its fingerprint, its size and what it holds.

use std::hash::Hash;

use crate::model::{Fingerprint, Tag, Value};

/// What lies somewhere inside a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contents {
    /// Dice not yet thrown, other than in a function, target or unit.
    pub dice: bool,
    /// A rolled pool, likewise.
    pub hands: bool,
    /// A function or a rolled pool at any depth: something that may yet ask more of a pool than was enumerated.
    pub questions: bool,
    /// A roll that runs the user's code or a fight, and so may cost anything.
    pub steps: bool,
    /// A number that carries an error.
    pub inexact: bool,
    /// An [`crate::model::Unknown`], at any depth.
    pub unknown: bool,
    /// A bit for each [`crate::model::Origin`] of the rolled pools, at any depth, whose dice are not listed.
    pub unread: u8,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meta {
    pub id: Fingerprint,
    /// A digest of the order in which the fields of its records are written, or 0 if it holds none. Equal values may differ in it.
    pub layout: u32,
    /// Items, counting those in nested lists and records.
    pub size: u32,
    /// Levels of every kind, which is what recursion over the value would use.
    pub depth: u16,
    /// Levels of lists and records.
    pub nesting: u8,
    pub contents: Contents,
}

/// It follows from the other fields of whatever holds it, so it adds nothing when they are compared.
impl PartialEq for Meta {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Meta {
    #[inline]
    pub fn new(id: Fingerprint) -> Self {
        Self { id, size: 1, ..Self::default() }
    }

    /// The start of a value's fingerprint, as [`Fingerprint::of`].
    #[inline]
    pub fn of(tag: Tag, details: impl Hash) -> Self {
        Self::new(Fingerprint::of(tag, details))
    }

    #[inline]
    pub fn with(self, part: &Value) -> Self {
        self.with_meta(&part.meta())
    }

    /// For a part that is not a `Value` just now, such as a closure.
    #[inline]
    pub fn with_meta(self, part: &Self) -> Self {
        self.with_id(part.id).grown(part)
    }

    /// For a part that holds no values.
    #[inline]
    pub fn with_id(self, part: Fingerprint) -> Self {
        Self { id: self.id.then(part), ..self }
    }

    pub fn with_ids(self, parts: impl ExactSizeIterator<Item = Fingerprint>) -> Self {
        Self { id: self.id.then_all(parts), ..self }
    }

    /// A run of parts whose length may vary.
    #[inline]
    pub fn with_all<'a>(mut self, parts: impl IntoIterator<Item = &'a Value, IntoIter: ExactSizeIterator>) -> Self {
        let id = self.id;
        let id = id.then_all(parts.into_iter().map(|part| {
            let part = part.meta();
            self = self.grown(&part);
            part.id
        }));
        Self { id, ..self }
    }

    /// Takes in all of `part` but its fingerprint.
    #[inline]
    pub fn grown(self, part: &Self) -> Self {
        let (mine, its) = (self.contents, part.contents);
        Self {
            id: self.id,
            layout: self.layout.wrapping_mul(0x9e37_79b1).rotate_left(15) ^ part.layout,
            size: self.size.saturating_add(part.size),
            depth: self.depth.max(part.depth.saturating_add(1)),
            nesting: self.nesting.max(part.nesting.saturating_add(1)),
            contents: Contents {
                dice: mine.dice | its.dice,
                hands: mine.hands | its.hands,
                questions: mine.questions | its.questions,
                steps: mine.steps | its.steps,
                inexact: mine.inexact | its.inexact,
                unknown: mine.unknown | its.unknown,
                unread: mine.unread | its.unread,
            },
        }
    }

    /// For a value that is not looked into when a list or record around it is thrown.
    #[inline]
    pub fn sealed(self) -> Self {
        // Parts are often shared, so their sum would overstate the size without bound.
        let size = self.size.min(200);
        Self { size, nesting: 0, contents: Contents { dice: false, hands: false, ..self.contents }, ..self }
    }
}
