//! Which die a limited re-roll takes, when dice of several kinds show the same face.

use std::cmp::Ordering;

use super::listing::attempt;
use super::with_dist;
use crate::answer::Scale;
use crate::diagnostic::{Cause, Result};
use crate::model::{Context, Pool, Value, values::faces};
use crate::number::{Fraction, fraction};
use crate::prob::{Exact, Wide};
use crate::sorting::Sorting;

/// What a player would weigh about a die.
struct Prospects {
    /// The chance that it shows the unwanted faces again.
    repeat: Fraction,
    /// Each face with its chance, highest first.
    faces: Vec<(Value, Fraction)>,
}

/// The places of a pool's [`Pool::like_dice`], in the order in which they are re-rolled: first the die least likely to
/// show `unwanted` again, and of two as likely, the one with the higher faces. Dice that still tie are alike.
pub(crate) fn reroll_order(pool: &Value, unwanted: &Value, cx: &mut Context) -> Result<Vec<usize>> {
    let kinds = Pool::like_dice(pool);
    let mut order: Vec<_> = (0..kinds.len()).collect();
    if kinds.iter().any(|(die, _)| *die != kinds[0].0) {
        let all = kinds.iter().map(|(die, _)| prospects(die, unwanted, cx)).collect::<Result<Vec<_>>>()?;
        order.order_by(|&a, &b| compare(&all[a], &all[b]));
    }
    Ok(order)
}

/// In fractions wherever they can be had, so that the choice of method cannot change the rule.
fn prospects(die: &Value, unwanted: &Value, cx: &mut Context) -> Result<Prospects> {
    let die = die.clone().thrown(Default::default());
    let chances = match attempt::<Exact>(&die, u64::MAX, u64::MAX, cx) {
        Err(fault) if fault.cause == Cause::NotExact => attempt::<Wide>(&die, u64::MAX, u64::MAX, cx),
        other => other,
    }?;
    let mut prospects = Prospects { repeat: fraction::whole(0), faces: Vec::new() };
    for (i, face) in chances.outcomes().iter().enumerate().rev() {
        cx.budget.spend(1500)?;
        let chance = with_dist!(&chances, dist => dist.chance(&mut std::iter::once(i))).best();
        if faces::place(face, unwanted, cx)?.is_some() {
            prospects.repeat += &chance;
        }
        prospects.faces.push((face.clone(), chance));
    }
    Ok(prospects)
}

fn compare(a: &Prospects, b: &Prospects) -> Ordering {
    let higher = a.faces.iter().zip(&b.faces).map(|(a, b)| b.0.cmp(&a.0).then_with(|| fraction::compare(&b.1, &a.1)));
    std::iter::once(fraction::compare(&a.repeat, &b.repeat))
        .chain(higher)
        .find(|order| order.is_ne())
        .unwrap_or_else(|| a.faces.len().cmp(&b.faces.len()))
}
