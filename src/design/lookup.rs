//! A slow procedure as one throw on a table.

use dashu_int::IBig;

use super::cuts::cuts;
use super::words::{can_be_typed, listed, table};
use crate::answer::{Companion, Datum, Design, Offer, Scale, Setting};
use crate::diagnostic::{Cause, Result, Span};
use crate::engine::{self, Chances, statistics, with_dist};
use crate::model::Takes::{Any, Outcome};
use crate::model::{Context, Die, Kind, Layer, Native, Record, Roll, Value};
use crate::number::{Method, Number};
use crate::prob::Lookup;
use crate::sorting::Sorting;

/// A result of the dice; the last result of each run, and its outcome; and the roll that the table stands for.
static READ: Native = Native::new("lookup table", &[Outcome, Any], |call, _| {
    let [result, Value::List(lasts), Value::List(outcomes), _] = call.args else { unreachable!("built by `lookup`") };
    let result = result.whole("a result on a table")?;
    let run = lasts.items.partition_point(|last| last.to_i64() < Some(result));
    Ok(outcomes.items[run.min(outcomes.items.len() - 1)].clone())
});

/// `on` may be left out.
pub(crate) fn lookup(roll: &Value, on: &Value, span: Span, cx: &mut Context) -> Result<Value> {
    let on = match on {
        Value::Nothing => Roll::value(Kind::Die(Die::Sides(100)), span),
        Value::Roll(_) => on.clone(),
        other => return Err(other.unfit("`on`", "a roll of numbers").help("write, for example: on: 2d6")),
    };
    let roll = if matches!(roll, Value::Target(_)) { roll.clone().thrown(span) } else { roll.clone() };
    if !roll.has_dice() {
        return Err(roll.unfit("what a table stands for", "a roll").help("write, for example: lookup(bucket 10 3+)"));
    }
    let results = results(&on, span, cx)?;
    let chances = engine::chances(&roll, cx)?;
    let mut wanted: Vec<_> = chances.outcomes().iter().zip(weights(&chances)).collect();
    wanted.order_by(|a, b| a.0.cmp_as_written(b.0));
    let (outcomes, wanted): (Vec<&Value>, Vec<IBig>) = wanted.into_iter().unzip();
    let worth = match outcomes.iter().map(|outcome| Some(outcome.to_number()?.best())).collect::<Option<Vec<_>>>() {
        Some(numbers) => {
            let unit = statistics::common_denominator(&numbers, cx)?;
            numbers.iter().map(|number| number.numer() * (&unit / number.denom())).collect()
        }
        None => vec![IBig::ZERO; outcomes.len()],
    };
    let (mut lasts, mut kept, mut start) = (Vec::new(), Vec::new(), 0);
    for (outcome, end) in outcomes.into_iter().zip(cuts(&wanted, &worth, &weights(&results), &mut cx.budget)?) {
        if std::mem::replace(&mut start, end) < end {
            lasts.push(Value::Int(results.outcomes()[end - 1].whole("a result on a table")?));
            kept.push(outcome.clone());
        }
    }
    READ.on([on, Value::list(lasts), Value::list(kept), roll], span, cx)
}

fn results(on: &Value, span: Span, cx: &mut Context) -> Result<Chances> {
    let listed = engine::listed(&on.clone().thrown(span), "lookup", cx)?;
    match listed.outcomes().iter().find(|result| result.to_i64().is_none()) {
        Some(other) => Err(other.unfit("each result of `on`", "a whole number").help("write, for example: on: 2d6")),
        None => Ok(listed),
    }
}

/// Floats are taken to more places than they are good for.
fn weights(chances: &Chances) -> Vec<IBig> {
    match chances {
        Chances::Exact(dist) => dist.weights.iter().map(|weight| weight.to_big().into()).collect(),
        Chances::Float(dist) => {
            dist.rough().iter().map(|chance| ((chance * (1u64 << 60) as f64) as u64).into()).collect()
        }
    }
}

/// None unless `roll` is just what [`lookup`] gave.
pub(super) fn design(roll: &Value, cx: &mut Context) -> Result<Option<Design>> {
    let Some((node, on, then)) = roll.as_bind() else { return Ok(None) };
    let mut layers = Vec::new();
    then.layers(&mut |layer| layers.push(layer));
    let [Layer::Waiting(native, [_, Value::List(lasts), Value::List(kept), original])] = layers[..] else {
        return Ok(None);
    };
    if *native != READ {
        return Ok(None);
    }
    let (results, wanted) = (results(on, node.span, cx)?, engine::chances(original, cx)?);
    let places: Lookup<&Value, usize> = wanted.outcomes().iter().zip(0..).collect();
    let dice = if can_be_typed(on) { on.to_string() } else { "Roll".to_owned() };
    let fields = fields(&kept.items);
    let headings: Vec<&str> = [&*dice].into_iter().chain(fields.clone().unwrap_or(vec!["Result"])).collect();
    let (mut runs, mut each, mut arms, mut start) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (last, outcome) in lasts.items.iter().zip(&kept.items) {
        let end = results.outcomes().partition_point(|result| result.to_i64() <= last.to_i64());
        let run = std::mem::replace(&mut start, end)..end;
        cx.budget.spend(3000 + 300 * run.len() as u64)?;
        let words: Vec<Datum> = match (&fields, outcome.labelled()) {
            (Some(names), Value::Record(record)) => {
                names.iter().map(|name| Ok(record.field(name)?.datum())).collect::<Result<_>>()?
            }
            (_, outcome) => vec![outcome.datum()],
        };
        let row = |label: Datum| [label].into_iter().chain(words.iter().cloned());
        each.extend(results.outcomes()[run.clone()].iter().map(|result| row(result.datum()).collect()));
        let first = &results.outcomes()[run.start];
        let range = |joint: &str| if run.len() == 1 { last.to_string() } else { format!("{first}{joint}{last}") };
        let chances = [
            with_dist!(&results, dist => dist.chance(&mut run.clone())),
            with_dist!(&wanted, dist => dist.chance(&mut places.get(outcome).copied().into_iter())),
        ];
        let label = Datum::Text(range(if first.to_i64() < Some(0) { " to " } else { "–" }));
        runs.push(row(label).chain(chances.map(Datum::Number)).collect());
        arms.push(format!("    {}: {},\n", range(".."), outcome.datum().expression()));
    }
    let written = can_be_typed(on).then(|| format!("match {dice} {{\n{}}}", arms.concat()));
    let setting = Setting { name: "one_throw".to_owned(), is_new: true, keys: Vec::new(), written };
    Ok(Some(Design {
        notes: notes(roll, original, &wanted, &kept.items, cx)?,
        offers: vec![Offer { label: format!("this table on {dice}"), values: vec![setting] }],
        companion: Companion::Results(table(headings.iter().copied(), each)),
        ..Design::new("lookup", table(headings.iter().copied().chain(["Chance", "Wanted"]), runs))
    }))
}

/// The fields of outcomes that are all records of one shape, which then get a column each.
fn fields(outcomes: &[Value]) -> Option<Vec<&'static str>> {
    let is_plain = |outcome: &Value| matches!(outcome, Value::Record(record) if record.label().is_none());
    let Value::Record(first) = outcomes.first()? else { return None };
    let alike = outcomes.iter().all(is_plain) && Record::padding(outcomes.iter()).is_none();
    (alike && !first.fields.is_empty()).then(|| first.names().map(|name| name.as_str()).collect())
}

fn notes(roll: &Value, original: &Value, wanted: &Chances, kept: &[Value], cx: &mut Context) -> Result<Vec<String>> {
    let distance = statistics::distance(wanted, &engine::chances(roll, cx)?, cx)?;
    if distance.to_i64() == Some(0) {
        return Ok(vec!["the table has exactly the same chances".to_owned()]);
    }
    let mut notes = vec![format!("the table's distance from the roll is {distance}")];
    if wanted.outcomes().iter().all(|outcome| matches!(outcome, Value::Int(_) | Value::Number(_))) {
        let [before, after]: [Result<Number>; 2] =
            [original, roll].map(|roll| Ok(engine::moments(roll, false, cx)?.mean));
        notes[0] += &match before.and_then(|before| Ok((before, after?))) {
            Err(fault) if fault.cause == Cause::Undecided => String::new(),
            Err(fault) => return Err(fault),
            Ok((before, after)) if before.compare(&after).is_ok_and(|order| order.is_eq()) => {
                format!(", and the mean stays {before}")
            }
            Ok((before, after)) => format!(", and the mean moves from {before} to {after}"),
        };
    }
    let kept: Lookup<&Value, ()> = kept.iter().map(|outcome| (outcome, ())).collect();
    let mut outcomes: Vec<&Value> = wanted.outcomes().iter().collect();
    outcomes.order_by(|a, b| a.cmp_as_written(b));
    let is_dropped = |outcome: &Value| !kept.contains_key(outcome);
    let dropped: Vec<_> =
        outcomes.chunk_by(|a, b| is_dropped(a) == is_dropped(b)).filter(|run| is_dropped(run[0])).collect();
    if !dropped.is_empty() {
        let chance = wanted.chance_that(is_dropped, cx)?;
        let is_cut = |last: &Value| wanted.lost() > 0.0 && outcomes.last() == Some(&last);
        let runs = dropped.iter().flat_map(|run| match **run {
            [first, .., last] if first.is_numeric() && is_cut(last) => vec![format!("{} or more", first.datum())],
            [first, _, .., last] if first.is_numeric() => vec![format!("{} to {}", first.datum(), last.datum())],
            _ => run.iter().map(|outcome| outcome.labelled().datum().to_string()).collect(),
        });
        let verb = if matches!(dropped[..], [[_]]) { "comes" } else { "come" };
        notes.push(format!("it drops {}, which {verb} up {chance} of the time", listed(runs)));
    }
    if matches!(wanted.method(), Method::Sample { .. }) {
        notes
            .push("the wanted chances are sampled, so the error cannot tell this table from its neighbours".to_owned());
    }
    Ok(notes)
}
