//! What a block asks of rolled pools whose dice are not listed, as data from which a sweep can be built.

use std::sync::Arc;

use crate::model::{Fingerprint, Keep, Pick, Question, Tag, Value, Verdict};

/// Some of the dice of pools that are thrown together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Selection {
    /// A whole pool, by its number among them.
    Thrown(u32),
    /// A list of dice whose faces are known, highest first.
    Shown(Value),
    Join(Arc<[Selection]>),
    Kept(Arc<Selection>, Keep),
    Picked(Pick, Arc<[Selection]>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reading {
    One(Selection, Question),
    /// `pairs(a, b)`, or only one of its counts.
    Pairs([Selection; 2], Option<Verdict>),
    Fold {
        of: Vec<Selection>,
        /// The list of those that it visits.
        faces: Value,
        start: Value,
        step: Value,
    },
    /// What is made of the number of dice that show one face, by that number. It is 0 for none. A sweep adds such
    /// grades up as it passes each face, and so need not remember the counts.
    Graded(Selection, Value, Arc<[i64]>),
    /// Whole multiples of readings that give whole numbers.
    Sum(Vec<(i64, Reading)>),
}

impl Selection {
    pub fn id(&self) -> Fingerprint {
        let start = match self {
            Self::Thrown(pool) => return Fingerprint::small(Tag::ThrownPool, (*pool).into()),
            Self::Shown(dice) => return Fingerprint::of(Tag::ShownDice, ()).then(dice.id()),
            Self::Join(_) => Fingerprint::of(Tag::Selection, ()),
            Self::Kept(_, keep) => Fingerprint::of(Tag::KeptSelection, keep),
            Self::Picked(pick, _) => Fingerprint::of(Tag::PickedSelection, ()).then(pick.meta().id),
        };
        start.then_all(self.parts().iter().map(Self::id))
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Thrown(_) | Self::Shown(_) => &[],
            Self::Join(parts) | Self::Picked(_, parts) => parts,
            Self::Kept(part, _) => std::slice::from_ref(part),
        }
    }

    /// A bit for the number of each pool that it draws on.
    pub fn pools(&self) -> u64 {
        match self {
            Self::Thrown(pool) => 1 << pool,
            _ => self.parts().iter().fold(0, |pools, part| pools | part.pools()),
        }
    }
}

impl Reading {
    pub fn id(&self) -> Fingerprint {
        let start = match self {
            Self::One(_, question) => Fingerprint::of(Tag::Reading, ()).then(question.meta().id),
            Self::Pairs(_, only) => Fingerprint::of(Tag::PairsReading, only),
            Self::Fold { faces, start, step, .. } => {
                Fingerprint::of(Tag::FoldReading, ()).then(faces.id()).then(start.id()).then(step.id())
            }
            Self::Graded(_, face, grades) => {
                let grades = grades.iter().map(|grade| Value::Int(*grade).id());
                Fingerprint::of(Tag::Reading, ()).then(Question::Count(face.clone()).meta().id).then_all(grades)
            }
            Self::Sum(terms) => {
                let terms = terms.iter().map(|(times, term)| Value::Int(*times).id().then(term.id()));
                return Fingerprint::of(Tag::SumReading, ()).then_all(terms);
            }
        };
        start.then_all(self.selections().iter().map(Selection::id))
    }

    pub fn selections(&self) -> &[Selection] {
        match self {
            Self::One(dice, _) | Self::Graded(dice, ..) => std::slice::from_ref(dice),
            Self::Pairs(both, _) => both,
            Self::Fold { of, .. } => of,
            Self::Sum(_) => &[],
        }
    }

    /// As [`Selection::pools`].
    pub fn pools(&self) -> u64 {
        match self {
            Self::Sum(terms) => terms.iter().fold(0, |pools, (_, term)| pools | term.pools()),
            _ => self.selections().iter().fold(0, |pools, dice| pools | dice.pools()),
        }
    }
}
