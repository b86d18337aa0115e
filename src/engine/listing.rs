//! Lists every outcome of a roll with the enumerator, and notes what the list rests on.

use super::chances::{Chances, Measure};
use super::enumerate::Enumerator;
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Accuracy, Context, Thoroughness, Value};
use crate::prob::{Exact, Wide};
use crate::settings::MethodChoice;

/// What `auto` spends on enumerating one roll before it turns to sampling.
pub(super) const ENUMERATION: u64 = 2_000_000_000;
/// What `auto` spends on the arithmetic of fractions before it turns to floats.
pub(super) const FRACTIONS: u64 = 100_000_000;

/// What one attempt may spend on the arithmetic of fractions.
pub(super) fn fraction_allowance(cx: &Context) -> u64 {
    match (cx.settings.method, cx.thoroughness) {
        (MethodChoice::Exact, _) => u64::MAX,
        (_, Thoroughness::Utmost) => cx.budget.scaled(ENUMERATION),
        (_, Thoroughness::Usual) => cx.budget.scaled(FRACTIONS),
    }
}

/// Every outcome, for questions that throws cannot settle. `asker` names the question.
pub(crate) fn listed(roll: &Value, asker: &str, cx: &mut Context) -> Result<Chances> {
    let chances = match cx.settings.method {
        MethodChoice::Float => attempt::<Wide>(roll, u64::MAX, u64::MAX, cx),
        _ => attempt::<Exact>(roll, u64::MAX, u64::MAX, cx),
    };
    let chances = match chances {
        Err(fault) if fault.cause == Cause::NotExact => match attempt::<Wide>(roll, u64::MAX, u64::MAX, cx)? {
            chances if chances.lost() == 0.0 && cx.settings.method == MethodChoice::Exact => return Err(fault),
            chances => chances,
        },
        other => other?,
    };
    if chances.lost() > 0.0 {
        return Err(Fault::new(format!(
            "`{asker}` needs every outcome, and this roll is endless or too large to list"
        ))
        .help("give it a limit, as in explode(d6, times: 3), or compare chances with distance(x, y)"));
    }
    noted(chances, cx)
}

/// Lists a roll within an allowance of work, and one for the arithmetic of fractions.
pub(super) fn attempt<W: Measure>(roll: &Value, work: u64, fractions: u64, cx: &mut Context) -> Result<Chances> {
    Chances::of(within::<W, _>(work, fractions, cx, |engine| engine.dist(roll))?)
}

/// One run of the enumerator, with an allowance of its own.
pub(super) fn within<W: Measure, T>(
    work: u64,
    fractions: u64,
    cx: &mut Context,
    ask: impl Fn(&mut Enumerator<W>) -> Result<T>,
) -> Result<T> {
    let outer = cx.budget.begin(work, fractions);
    let result = enumerating(cx, |cx| ask(&mut Enumerator::new(cx)));
    cx.budget.end(outer);
    result
}

/// Does `work`, and starts over whenever a block asks something new of a rolled pool.
pub(super) fn enumerating<T>(cx: &mut Context, mut work: impl FnMut(&mut Context) -> Result<T>) -> Result<T> {
    let (nested, inside_roll, accuracy) = (cx.enumerating, cx.inside_roll, cx.accuracy);
    (cx.enumerating, cx.inside_roll) = (true, true);
    let result = loop {
        let version = cx.views_version;
        match work(cx) {
            Err(fault) if fault.cause == Cause::Unread && !nested && cx.views_version != version => {}
            // The reading was asked in a context of its own, such as another thread's.
            Err(fault) if fault.cause == Cause::Unread && !nested && !cx.whole_hands => {
                cx.whole_hands = true;
                cx.views_changed();
            }
            other => break other,
        }
    };
    (cx.enumerating, cx.inside_roll) = (nested, inside_roll);
    if !nested {
        cx.views.clear();
        cx.closed_rolls.clear();
        cx.whole_hands = false;
        cx.views_changed();
    }
    if result.is_err() {
        cx.accuracy = accuracy;
    }
    result
}

pub(super) fn noted(chances: Chances, cx: &mut Context) -> Result<Chances> {
    cx.accuracy.include(Accuracy::new(chances.method(), chances.error()));
    chances.outcomes().iter().for_each(|outcome| note_inexact(outcome, &mut cx.accuracy));
    Ok(chances)
}

fn note_inexact(value: &Value, accuracy: &mut Accuracy) {
    match value {
        _ if !value.is_inexact() => {}
        Value::Number(number) => accuracy.include(Accuracy::new(number.method(), number.error().unwrap_or(0.0))),
        _ => value.parts().for_each(|part| note_inexact(part, accuracy)),
    }
}
