//! How slowly a fight can go, without following its states.

use crate::diagnostic::Result;
use crate::engine::enumerate::Enumerator;
use crate::model::{Fight, Value};
use crate::prob::{Weight, Wide};

/// In any state in which a wound can be taken, a round takes one with at least this chance. `most` has the most models
/// that each unit can start with.
pub(in crate::engine::enumerate) fn least_chance_of_a_wound(
    fight: &Fight,
    most: &[Vec<usize>; 2],
    engine: &mut Enumerator<Wide>,
) -> Result<f64> {
    let (mut wounding, mut scoring) = (1.0, 1.0);
    for (side, most) in most.iter().enumerate() {
        for (unit, &models) in fight.sides[side].iter().zip(most) {
            // Only the first model in the way decides whether any wound is taken, and more attackers never do worse.
            let models = if unit.attacks_by_model() || fight.clash.is_some() { 1 } else { models };
            for (enemy, models) in fight.sides[1 - side].iter().flat_map(|it| (1..=models).map(move |n| (it, n))) {
                engine.cx.budget.spend(1000)?;
                let ranks = [enemy.rank(enemy.wounds)];
                let roll = match fight.clash {
                    Some(_) => unit.score(Value::Int(1), &ranks, 0, engine.cx)?,
                    None => unit.strike(models, &ranks, 0, engine.cx)?,
                };
                lower(&mut wounding, &roll, |loss| Ok(*loss != Value::Int(0)), engine)?;
            }
        }
    }
    if let Some(clash) = &fight.clash {
        let [ours, theirs] = most.each_ref().map(|units| units.iter().sum::<usize>());
        for models in (1..=ours).flat_map(|ours| (1..=theirs).map(move |theirs| [ours, theirs])) {
            let roll = clash.roll(models, engine.cx)?;
            (0..2).try_for_each(|side| lower(&mut scoring, &roll, |hits| Ok(clash.hits(hits)?[side] > 0), engine))?;
        }
    }
    Ok(wounding * scoring * 0.999)
}

/// Brings `least` down to the chance of passing the test, unless that cannot happen.
fn lower(
    least: &mut f64,
    roll: &Value,
    test: impl Fn(&Value) -> Result<bool>,
    engine: &mut Enumerator<Wide>,
) -> Result<()> {
    let (dist, mut chance) = (engine.dist(roll)?, 0.0);
    engine.cx.budget.spend(200 + 20 * dist.len() as u64)?;
    for (outcome, weight) in dist.iter() {
        chance += if test(outcome)? { weight.share(&dist.total) } else { 0.0 };
    }
    if dist.uncertainty.noise > 0.0 {
        *least = 0.0;
    } else if chance > 0.0 || dist.uncertainty.lost > 0.0 {
        *least = least.min(chance);
    }
    Ok(())
}
