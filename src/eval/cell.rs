//! Values made ready to show: whole, in a table cell, or inside a text.

use crate::answer::{Datum, Distribution};
use crate::diagnostic::{Result, Span};
use crate::engine::{self, statistics, with_dist};
use crate::model::{Accuracy, Context, Kind, Op, Value, values::notation};
use crate::prob::{Exact, Weight};
use crate::syntax::ast::Format;

const LONGEST_SUM: usize = 4;

pub(crate) fn distribution(roll: Value, cx: &mut Context) -> Result<Distribution> {
    let notation = is_dice_sum(&roll, LONGEST_SUM).then(|| roll.to_string().replace(" + ", "+").replace(" - ", "-"));
    let notation = notation.map(|written| written.replace(" * ", "×")).filter(|written| written.len() < 60);
    let roll = roll.totalled(cx)?.thrown(Span::default());
    let chances = engine::chances_to_show(&roll, cx)?;
    Ok(Distribution { notation, ..with_dist!(&chances, dist => statistics::distribution(dist, &roll, cx))? })
}

/// Whether it is such as `d3 + 1` or `2d6 * 10`, with operators at most `depth` deep.
fn is_dice_sum(value: &Value, depth: usize) -> bool {
    match value.kind() {
        Some(Kind::Map { op: Op::Add | Op::Subtract | Op::Multiply, args }) => {
            depth > 0 && args.iter().all(|arg| matches!(arg, Value::Int(0..)) || is_dice_sum(arg, depth - 1))
        }
        _ => notation::is_dice(value),
    }
}

/// As a statement prints it. A roll or a target gives its chances.
pub(crate) fn whole(value: Value, cx: &mut Context) -> Result<Datum> {
    match value {
        Value::Roll(_) | Value::Target(_) => distribution(value, cx).map(Datum::Distribution),
        other => shown(other, notation::is_dice, cx),
    }
}

/// A lone die and a target keep their notation, and any other roll gives its chances. A sheet's row is its label.
pub(crate) fn cell(value: Value, cx: &mut Context) -> Result<Datum> {
    shown(value.labelled(), |roll| matches!(roll.kind(), Some(Kind::Die(_))), cx)
}

/// As [`cell`], with lone dice giving their chances too.
pub(crate) fn thrown_cell(value: Value, cx: &mut Context) -> Result<Datum> {
    shown(value.labelled(), |_| false, cx)
}

/// Whether [`cell`] kept this as a die's notation.
pub(crate) fn is_die(cell: &Datum) -> bool {
    matches!(cell, Datum::Notation(written) if written.starts_with('d'))
}

/// `{value}` or `{value:format}`.
pub(super) fn text(value: Value, format: Option<Format>, cx: &mut Context) -> Result<String> {
    Ok(match format {
        Some(format) => thrown_cell(value, cx)?.formatted(format),
        None => shown(value.labelled(), notation::is_dice, cx)?.in_text(None),
    })
}

/// `as_written` picks the rolls that keep their notation.
fn shown(value: Value, as_written: fn(&Value) -> bool, cx: &mut Context) -> Result<Datum> {
    cx.budget.spend(400)?;
    let value = value.totalled(cx)?;
    let mut part = |part: &Value| shown(part.clone(), as_written, cx);
    Ok(match &value {
        Value::Roll(_) if !as_written(&value) => Datum::Distribution(distribution(value, cx)?),
        Value::List(list) => Datum::List(list.items.iter().map(part).collect::<Result<_>>()?),
        Value::Record(record) => Datum::Record(
            record.cells().map(|(name, field)| Ok((name.to_owned(), part(field?)?))).collect::<Result<_>>()?,
        ),
        Value::Number(number) => {
            // Writing out a long number costs about as much as reducing it.
            cx.budget.spend(3000 + Exact::factor_cost(number.words()) / 8)?;
            cx.accuracy.include(Accuracy::new(number.method(), number.error().unwrap_or(0.0)));
            value.datum()
        }
        Value::Text(text) => cx.budget.spend(5 * text.text.len() as u64).map(|()| value.datum())?,
        _ => value.datum(),
    })
}
