//! Which engine answers. The choice goes by estimates of work, and never by the clock.

use super::chances::{Chances, Outcomes};
use super::enumerate::is_endless;
use super::listing::{ENUMERATION, FRACTIONS, attempt, fraction_allowance, noted, within};
use super::moments::of_plain_dice;
use super::outcome_errors::Moments;
use super::{sample, statistics, with_dist};
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Best, Context, Value};
use crate::number::Method;
use crate::prob::{Exact, Weight, Wide};
use crate::settings::MethodChoice;

/// The chances of a roll's outcomes, by the best method that the settings allow.
pub(crate) fn chances(roll: &Value, cx: &mut Context) -> Result<Chances> {
    match enumerated(roll, cx, |work, fractions, cx| attempt::<Exact>(roll, work, fractions, cx))? {
        Ok(chances) => noted(chances, cx),
        Err(why) => noted(sample::counts(roll, cx).map_err(|fault| neither(why, fault))?, cx),
    }
}

/// As [`chances`], for a caller that has no use for fractions. Where the choice is left to `auto`, it skips them.
pub(crate) fn chances_in_floats(roll: &Value, cx: &mut Context) -> Result<Chances> {
    if cx.settings.method != MethodChoice::Auto || !roll.has_dice() {
        return chances(roll, cx);
    }
    match enumerated::<Chances>(roll, cx, |_, _, _| Err(Fault::because(Cause::NotExact, "floats are wanted")))? {
        Ok(chances) => noted(chances, cx),
        Err(why) => noted(sample::counts(roll, cx).map_err(|fault| neither(why, fault))?, cx),
    }
}

/// As [`chances`], for showing every outcome. Where reducing all its fractions would take long, `auto` uses floats.
pub(crate) fn chances_to_show(roll: &Value, cx: &mut Context) -> Result<Chances> {
    let chances = chances(roll, cx)?;
    let costly = |dist: &Outcomes<Exact>| {
        Exact::factor_cost(dist.total.words()).saturating_mul(dist.len() as u64) > cx.budget.scaled(5 * FRACTIONS)
    };
    match &chances {
        Chances::Exact(dist)
            if cx.settings.method == MethodChoice::Auto && chances.method() == Method::Exact && costly(dist) =>
        {
            noted(attempt::<Wide>(roll, u64::MAX, u64::MAX, cx)?, cx)
        }
        _ => Ok(chances),
    }
}

/// A roll's mean and, if `spread`, its variance. A sample of them takes no memory for its outcomes.
pub(crate) fn moments(roll: &Value, spread: bool, cx: &mut Context) -> Result<Moments> {
    if matches!(cx.settings.method, MethodChoice::Auto | MethodChoice::Exact)
        && let Some(moments) = of_plain_dice(roll, cx)?
    {
        return Ok(moments);
    }
    // The solver has this mean already, with a bound from both sides, even where the outcomes are endless.
    if let Some(mean) = Best::of(roll).and_then(Best::mean).filter(|_| !spread)
        && cx.settings.method != MethodChoice::Sample
    {
        return Ok(Moments { mean: mean.clone(), variance: 0.into() });
    }
    let exactly = |work, fractions, cx: &mut Context| {
        within::<Exact, _>(work, fractions, cx, |engine| match engine.dist(roll) {
            Err(fault) if is_endless(&fault) => engine
                .endless_moments(roll, spread)
                .map(Box::new)
                .map(Found::Moments)
                .map_err(|why| if is_endless(&why) { fault } else { why }),
            listed => Chances::of(listed?).map(Found::Chances),
        })
    };
    match enumerated(roll, cx, exactly)? {
        Ok(Found::Moments(moments)) => Ok(*moments),
        Ok(Found::Chances(chances)) => {
            with_dist!(&noted(chances, cx)?, dist => statistics::moments(dist, roll, spread, cx))
        }
        Err(why) => sample::moments(roll, cx).map_err(|fault| neither(why, fault)),
    }
}

/// An endless roll has a mean in fractions, but no list of chances.
enum Found {
    Chances(Chances),
    Moments(Box<Moments>),
}

impl From<Chances> for Found {
    fn from(chances: Chances) -> Self {
        Self::Chances(chances)
    }
}

/// `exactly` tries fractions, within an allowance of work and one for their arithmetic. The inner error says that the
/// roll is to be sampled, and why, if it was tried.
fn enumerated<T: From<Chances>>(
    roll: &Value,
    cx: &mut Context,
    exactly: impl Fn(u64, u64, &mut Context) -> Result<T>,
) -> Result<Result<T, Option<Fault>>> {
    let work = cx.budget.scaled(ENUMERATION);
    match cx.settings.method {
        _ if !roll.has_dice() => exactly(u64::MAX, u64::MAX, cx).map(Ok),
        MethodChoice::Exact => exactly(u64::MAX, u64::MAX, cx).map(Ok),
        MethodChoice::Float => Ok(Ok(attempt::<Wide>(roll, u64::MAX, u64::MAX, cx)?.into())),
        MethodChoice::Sample if !cx.inside_roll => Ok(Err(None)),
        _ => {
            let tried = match exactly(work, fraction_allowance(cx), cx) {
                Err(fault) if matches!(fault.cause, Cause::NotExact | Cause::Limit) => {
                    attempt::<Wide>(roll, work, u64::MAX, cx).map(T::from)
                }
                other => other,
            };
            match tried {
                Err(fault) if matches!(fault.cause, Cause::Limit | Cause::TooMuchWork) && !cx.inside_roll => {
                    Ok(Err(Some(fault)))
                }
                other => other.map(Ok),
            }
        }
    }
}

/// When sampling fails too, the limit that enumeration met is often the better clue.
fn neither(enumerating: Option<Fault>, sampling: Fault) -> Fault {
    match enumerating {
        Some(first)
            if matches!(sampling.cause, Cause::TooMuchWork | Cause::OutOfWork) && first.cause == Cause::Limit =>
        {
            let fault = Fault::because(
                sampling.cause,
                format!("{}, and sampling it needs more work than the limit allows", first.message),
            );
            let fault = fault.help("ask a smaller question, or raise the work budget: --effort 10");
            first.span.or(sampling.span).into_iter().fold(fault, Fault::at)
        }
        _ => sampling,
    }
}
