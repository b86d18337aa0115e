//! What an end of the game is worth.

use super::throws::{chances, sampled};
use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::{moments, statistics, with_dist};
use crate::model::{Context, Fingerprint, Goal, Kind, Roll, Tag, Value, Verdict};
use crate::number::{Method, Number};
use crate::settings::MethodChoice;

/// The mean score of an ending that holds no choice, and whether that is the mean of the ending itself.
pub(super) fn score(ending: &Value, goal: &Goal, cx: &mut Context) -> Result<(Number, bool)> {
    let span = goal.span;
    let scored = match &goal.by {
        Value::Function(by) => each_outcome(ending, by, goal, cx)?,
        _ => ending.clone(),
    };
    let (scored, mut own) = (scored.totalled(cx)?.thrown(span), goal.by.is_nothing());
    let mut worth = |outcome: &Value| match Verdict::of(outcome) {
        Some(verdict) => {
            own = false;
            Ok(Value::Truth(verdict == Verdict::Win))
        }
        None if outcome.is_numeric() => Ok(outcome.clone()),
        None => Err(unscored(outcome, goal)),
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

/// `by` on each outcome, as `roll` would give it, so that a pool is still a pool.
fn each_outcome(ending: &Value, by: &crate::model::Closure, goal: &Goal, cx: &mut Context) -> Result<Value> {
    if !ending.has_dice() {
        return by.call(std::slice::from_ref(ending), goal.span, cx);
    }
    let site = Fingerprint::of(Tag::Scored, ()).then(ending.id()).then(goal.by.id());
    let source = if ending.is_pool() {
        Roll::value(Kind::Hands { pool: ending.clone(), site }, goal.span)
    } else {
        ending.clone()
    };
    Ok(Roll::value(Kind::Bind { source, then: by.clone() }, goal.span))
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
    Fault::new(format!("`best` cannot tell how good an outcome is: one is {}", outcome.described()))
        .help(format!("say what to play for with `by`, as in: best(…, by: {by})"))
}
