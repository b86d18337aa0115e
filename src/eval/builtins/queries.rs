//! Queries, which turn a roll into a plain value.

use super::Entry;
use crate::diagnostic::{Fault, Result};
use crate::engine::{self, Chances, statistics, with_dist};
use crate::model::Takes::{Outcome, Total};
use crate::model::{Accuracy, Call, Context, Native, Value, Verdict, values::ops};
use crate::number::{Number, fraction};
use crate::sorting::Sorting;

pub(super) const GROUP: &str = "Queries";

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "P",
        group: GROUP,
        signature: "P(x)",
        about: "The chance of true, or of `win`.",
        examples: &["P(2d6 >= 8)", "P(d8 vs d6)", "P(3+ reroll 1)"],
        params: &["x"],
        run: Some(&Native::new("P", &[Total], chance)),
    },
    Entry {
        name: "odds",
        group: GROUP,
        signature: "odds(x)",
        about: "The chances of win, draw and loss, as a list.",
        examples: &["odds(d8 vs d10)"],
        params: &["x"],
        run: Some(&Native::new("odds", &[Total], odds)),
    },
    Entry {
        name: "mean",
        group: GROUP,
        signature: "mean(x)",
        about: "The average outcome.",
        examples: &["mean(bucket 10 5+)"],
        params: &["x"],
        run: Some(&Native::new("mean", &[Total], |call, cx| {
            noted(engine::moments(&roll(call, 0), false, cx)?.mean, cx)
        })),
    },
    Entry {
        name: "variance",
        group: GROUP,
        signature: "variance(x)",
        about: "The average squared distance from the mean.",
        examples: &["variance(2d6)"],
        params: &["x"],
        run: Some(&Native::new("variance", &[Total], |call, cx| {
            noted(engine::moments(&roll(call, 0), true, cx)?.variance, cx)
        })),
    },
    Entry {
        name: "sd",
        group: GROUP,
        signature: "sd(x)",
        about: "The standard deviation: how far outcomes typically lie from the mean.",
        examples: &["sd(2d6)"],
        params: &["x"],
        run: Some(&Native::new("sd", &[Total], |call, cx| {
            noted(engine::moments(&roll(call, 0), true, cx)?.variance.sqrt()?, cx)
        })),
    },
    Entry {
        name: "median",
        group: GROUP,
        signature: "median(x)",
        about: "The lowest outcome at which half the chance is reached.",
        examples: &["median(3d6)"],
        params: &["x"],
        run: Some(&Native::new("median", &[Total], |call, cx| {
            percentile(call, &Number::from(fraction::decimal(5.into(), 1)).with_percent(true), cx)
        })),
    },
    Entry {
        name: "percentile",
        group: GROUP,
        signature: "percentile(x, share)",
        about: "The lowest outcome at which that much chance is reached.",
        examples: &["percentile(2d6, 90%)"],
        params: &["x", "share"],
        run: Some(&Native::new("percentile", &[Total, Outcome], |call, cx| {
            percentile(call, &share(&call.args[1], "a percentile")?, cx)
        })),
    },
    Entry {
        name: "mode",
        group: GROUP,
        signature: "mode(x)",
        about: "The likeliest outcome, or a list of them, lowest first, when several tie.",
        examples: &["mode(bucket 10 5+)", "mode(bucket 11 5+)"],
        params: &["x"],
        run: Some(&Native::new("mode", &[Total], |call, cx| {
            statistics::mode(&engine::chances(&as_it_falls(call), cx)?, cx)
        })),
    },
    Entry {
        name: "outcomes",
        group: GROUP,
        signature: "outcomes(x)",
        about: "Every possible outcome, lowest first.",
        examples: &["outcomes(2 * d4)"],
        params: &["x"],
        run: Some(&Native::new("outcomes", &[Total], outcomes)),
    },
    Entry {
        name: "same",
        group: GROUP,
        signature: "same(x, y)",
        about: "Whether two rolls have equal chances of every outcome.",
        examples: &["same(bucket 12 3+ 4+, bucket 12 4+ 3+)"],
        params: &["x", "y"],
        run: Some(&Native::new("same", &[Total], same)),
    },
    Entry {
        name: "distance",
        group: GROUP,
        signature: "distance(x, y)",
        about: "How unlike two rolls are: half the summed differences of their chances, from 0% to 100%.",
        examples: &["distance(2d6, d12)"],
        params: &["x", "y"],
        run: Some(&Native::new("distance", &[Total], distance)),
    },
    Entry {
        name: "sample",
        group: GROUP,
        signature: "sample(x, n, seed: the session's)",
        about: "A roll made of what n throws of x gave. Queries on it are marked as sampled.",
        examples: &["P(sample(d8 vs d6, 1000))"],
        params: &["x", "n", "seed?"],
        run: Some(&Native::new("sample", &[Total, Outcome], sample)),
    },
];

fn roll(call: Call, place: usize) -> Value {
    call.args[place].clone().thrown(call.span)
}

/// A roll whose outcomes are targets keeps them.
fn as_it_falls(call: Call) -> Value {
    if matches!(call.args[0], Value::Target(_)) { roll(call, 0) } else { call.args[0].clone() }
}

fn noted(number: Number, cx: &mut Context) -> Result<Value> {
    cx.accuracy.include(Accuracy::new(number.method(), number.error().unwrap_or(0.0)));
    Ok(number.into())
}

/// A number from 0 to 1.
pub(super) fn share(value: &Value, what: &str) -> Result<Number> {
    let share = value.number(what)?;
    if share.orderings(&0.into()).1.is_lt() || share.orderings(&1.into()).0.is_gt() {
        let fault = value.unfit(what, "from 0% to 100%");
        return Err(if !share.percent && (1.0..=100.0).contains(&share.to_f64()) {
            fault.help(format!("for a percentage, write: {value}%"))
        } else {
            fault
        });
    }
    Ok(share)
}

#[cold]
fn wrong_outcome(query: &str, wanted: &str, roll: &Value, outcome: &Value) -> Fault {
    let shown = Some(roll.to_string())
        .filter(|text| text.len() < 40 && !text.starts_with("a rule"))
        .unwrap_or_else(|| "…".to_owned());
    let fault = Fault::new(format!("`{query}` needs {wanted}, but one outcome is {}", outcome.described()));
    fault.help(match outcome {
        Value::Record(record) if record.field("result").is_ok() => {
            format!("ask about the result: {query}(fight(…).result)")
        }
        Value::Int(_) | Value::Number(_) if query == "P" => format!("say what to ask of it, as in: P({shown} >= 4)"),
        Value::Int(_) | Value::Number(_) => format!("set it against another roll, as in: odds({shown} vs d6)"),
        Value::Truth(_) => format!("for the chance of true, write: P({shown})"),
        _ => format!("ask about one outcome: P({shown} == {outcome})"),
    })
}

fn chance(call: Call, cx: &mut Context) -> Result<Value> {
    let roll = roll(call, 0);
    let chances = engine::chances(&roll, cx)?;
    let opposed = chances.outcomes().iter().any(|outcome| Verdict::of(outcome).is_some());
    let fits =
        |outcome: &&Value| if opposed { matches!(outcome, Value::Text(_)) } else { matches!(outcome, Value::Truth(_)) };
    if let Some(outcome) = chances.outcomes().iter().find(|outcome| !fits(outcome)) {
        return Err(wrong_outcome("P", "true or false, or win, draw or loss", &roll, outcome));
    }
    Ok(chances
        .chance_that(|outcome| *outcome == Value::Truth(true) || Verdict::of(outcome) == Some(Verdict::Win), cx)?
        .into())
}

fn odds(call: Call, cx: &mut Context) -> Result<Value> {
    let chances = engine::chances(&roll(call, 0), cx)?;
    if let Some(outcome) = chances.outcomes().iter().find(|outcome| Verdict::of(outcome).is_none()) {
        return Err(wrong_outcome("odds", "win, draw or loss", &call.args[0], outcome));
    }
    let chance = |verdict| chances.chance_that(|outcome| Verdict::of(outcome) == Some(verdict), cx).map(Value::from);
    Verdict::ALL.into_iter().map(chance).collect::<Result<_>>().map(Value::list)
}

fn percentile(call: Call, share: &Number, cx: &mut Context) -> Result<Value> {
    with_dist!(&engine::chances(&roll(call, 0), cx)?, dist => statistics::percentile(dist, share, cx))
}

fn outcomes(call: Call, cx: &mut Context) -> Result<Value> {
    let mut outcomes = engine::listed(&as_it_falls(call), "outcomes", cx)?.outcomes().to_vec();
    ops::tell_apart(&outcomes, cx)?;
    cx.budget.spend(80 * outcomes.len() as u64)?;
    outcomes.order_by(Value::cmp_as_written);
    let list = Value::list(outcomes);
    list.within_limits().map(|()| list)
}

fn both(call: Call, mut chances: impl FnMut(&Value) -> Result<Chances>) -> Result<[Chances; 2]> {
    Ok([chances(&roll(call, 0))?, chances(&roll(call, 1))?])
}

fn same(call: Call, cx: &mut Context) -> Result<Value> {
    let [a, b] = both(call, |roll| engine::listed(roll, "same", cx))?;
    statistics::same(&a, &b, cx).map(Value::Truth)
}

fn distance(call: Call, cx: &mut Context) -> Result<Value> {
    let [a, b] = both(call, |roll| engine::chances(roll, cx))?;
    noted(statistics::distance(&a, &b, cx)?, cx)
}

fn sample(call: Call, cx: &mut Context) -> Result<Value> {
    let throws = call.args[1].natural("the number of throws")?;
    if throws == 0 {
        return Err(Fault::new("a sample needs at least one throw"));
    }
    let seed = call.args[2].given().map_or(Ok(cx.settings.seed), |seed| seed.natural("a seed"))?;
    engine::sampled_roll(&roll(call, 0), throws, seed, call.span, cx)
}
