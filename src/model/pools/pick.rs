//! Ways to pick some of a pool's dice by the faces that they show.

use crate::diagnostic::Result;
use crate::model::{Context, Meta, Tag, Value, values::faces, values::ops};
use crate::sorting::Sorting;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pick {
    /// `keep(p, faces)`
    Showing(Value),
    Unique,
    /// The first pool, less one die for each like die of the second.
    Cancel,
    /// The dice that [`Self::Cancel`] takes away.
    Common,
}

impl Pick {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Showing(_) => "keep",
            Self::Unique => "unique",
            Self::Cancel => "cancel",
            Self::Common => "common",
        }
    }

    pub fn faces(&self) -> Option<&Value> {
        if let Self::Showing(faces) = self { Some(faces) } else { None }
    }

    pub(in crate::model) fn meta(&self) -> Meta {
        Meta::of(Tag::Picked, self.name()).with_all(self.faces())
    }

    /// How many are picked of `own` like dice, where the second pool has `others` like them.
    /// For [`Self::Showing`], their face must be among those wanted.
    #[inline]
    pub fn among(&self, own: u32, others: u32) -> u32 {
        match self {
            Self::Showing(_) => own,
            Self::Unique => own.min(1),
            Self::Cancel => own.saturating_sub(others),
            Self::Common => own.min(others),
        }
    }

    /// The picked ones of `dice`. These and `others` come highest first.
    pub fn apply(&self, dice: &[Value], others: &[Value], cx: &mut Context) -> Result<Vec<Value>> {
        cx.budget.spend(40 + 15 * (dice.len() + others.len()) as u64)?;
        if self.faces().is_none() && dice.iter().chain(others).any(Value::is_inexact) {
            let mut all = [dice, others].concat();
            all.order();
            ops::tell_apart(&all, cx)?;
        }
        let mut picked = Vec::with_capacity(dice.len());
        for like in dice.chunk_by(|a, b| a == b) {
            let face = &like[0];
            if self.faces().map_or(Ok(true), |wanted| faces::fits(face, wanted, cx))? {
                let others = others.partition_point(|die| die >= face) - others.partition_point(|die| die > face);
                picked.extend_from_slice(&like[..self.among(like.len() as u32, others as u32) as usize]);
            }
        }
        Ok(picked)
    }
}
