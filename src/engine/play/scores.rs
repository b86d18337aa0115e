//! What an end of the game is worth.

use super::throws::{chances, sampled};
use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::{moments, statistics, with_dist};
use crate::model::{Context, Goal, Value, Verdict};
use crate::number::{Method, Number};
use crate::settings::MethodChoice;

pub(super) struct Score {
    pub mean: Number,
    /// Whether it is the mean of the ending itself.
    pub is_own: bool,
    /// Whether it is the chance of a truth or of `win`.
    pub is_chance: bool,
}

impl Score {
    pub fn none() -> Self {
        Self { mean: 0.into(), is_own: false, is_chance: true }
    }
}

/// Of an ending that holds no choice.
pub(super) fn score(ending: &Value, goal: &Goal, cx: &mut Context) -> Result<Score> {
    let mut is_chance = true;
    let span = goal.span;
    let (scored, mut own) = (goal.scored(ending, cx)?.totalled(cx)?.thrown(span), goal.by.is_nothing());
    let mut worth = |outcome: &Value| {
        own &= Verdict::of(outcome).is_none();
        worth(outcome, goal).inspect(|worth| is_chance &= matches!(worth, Value::Truth(_)))
    };
    let mean = if scored.has_dice() {
        let (accuracy, chances) = (cx.accuracy, chances(&scored, cx)?);
        // Its outcomes cannot be listed in fractions, but their mean may be one.
        if chances.method() == Method::Float && cx.settings.method != MethodChoice::Float {
            let listed = std::mem::replace(&mut cx.accuracy, accuracy);
            match moments(&scored, false, cx) {
                Ok(found) if found.mean.exact().is_some() => {
                    let is_chance = chances.outcomes().iter().all(|outcome| matches!(outcome, Value::Truth(_)));
                    return Ok(Score { mean: found.mean, is_own: goal.by.is_nothing(), is_chance });
                }
                Err(fault) if matches!(fault.cause, Cause::Interrupted | Cause::OutOfWork) => return Err(fault),
                _ => cx.accuracy = listed,
            }
        }
        with_dist!(&chances, dist => statistics::moments(&dist.map(&mut worth)?, &scored, false, cx)?.mean)
    } else {
        worth(&scored)?.number("a score")?
    };
    mean.proved()?;
    if mean.method().throws().is_finite() { Err(sampled()) } else { Ok(Score { mean, is_own: own, is_chance }) }
}

/// A number or a truth, for what `by` gives or else for an outcome.
pub(in crate::engine) fn worth(outcome: &Value, goal: &Goal) -> Result<Value> {
    match Verdict::of(outcome) {
        Some(verdict) => Ok(Value::Truth(verdict == Verdict::Win)),
        None if outcome.is_numeric() => Ok(outcome.clone()),
        None => Err(unscored(outcome, goal)),
    }
}

#[cold]
fn unscored(outcome: &Value, goal: &Goal) -> Fault {
    if !goal.by.is_nothing() {
        return Fault::new(format!("`by` must give a number or a truth, but it gives {}", outcome.described()));
    }
    let by = match outcome {
        Value::Record(record) => format!("x => x.{}", record.names().next().map_or("result", |name| name.as_str())),
        Value::List(_) => "x => sum(x)".to_owned(),
        _ => format!("x => x == {outcome}"),
    };
    let name = goal.name();
    Fault::new(format!("`{name}` cannot tell how good an outcome is: one is {}", outcome.described()))
        .help(format!("say what to play for with `by`, as in: {name}(…, by: {by})"))
}
