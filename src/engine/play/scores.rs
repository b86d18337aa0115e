//! What an end of the game is worth.

use super::throws::{chances, sampled};
use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::{moments, statistics, with_dist};
use crate::model::{Context, Goal, Value, Verdict};
use crate::number::{Method, Number};
use crate::settings::MethodChoice;

/// The mean score of an ending that holds no choice, and whether that is the mean of the ending itself.
pub(super) fn score(ending: &Value, goal: &Goal, cx: &mut Context) -> Result<(Number, bool)> {
    let span = goal.span;
    let (scored, mut own) = (goal.scored(ending, cx)?.totalled(cx)?.thrown(span), goal.by.is_nothing());
    let mut worth = |outcome: &Value| {
        own &= Verdict::of(outcome).is_none();
        worth(outcome, goal)
    };
    let mean = if scored.has_dice() {
        let (accuracy, chances) = (cx.accuracy, chances(&scored, cx)?);
        // Its outcomes cannot be listed in fractions, but their mean may be one.
        if chances.method() == Method::Float && cx.settings.method != MethodChoice::Float {
            let listed = std::mem::replace(&mut cx.accuracy, accuracy);
            match moments(&scored, false, cx) {
                Ok(found) if found.mean.exact().is_some() => return Ok((found.mean, goal.by.is_nothing())),
                Err(fault) if matches!(fault.cause, Cause::Interrupted | Cause::OutOfWork) => return Err(fault),
                _ => cx.accuracy = listed,
            }
        }
        with_dist!(&chances, dist => statistics::moments(&dist.map(&mut worth)?, &scored, false, cx)?.mean)
    } else {
        worth(&scored)?.number("a score")?
    };
    mean.proved()?;
    if mean.method().throws().is_finite() { Err(sampled()) } else { Ok((mean, own)) }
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
