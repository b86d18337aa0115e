//! A text beside a value of another kind, as faces or as an outcome: `2d6 in "5-8"`, `"Burst" in "Turret, Burst"`.
//!
//! Dice may show numbers and texts together, so different kinds are as a rule just unequal. What is read here, or
//! refused, is where that would be a wrong answer.

use std::ops::Bound;

use crate::diagnostic::{Fault, Result, Span};
use crate::model::{Context, Die, Hand, Kind, Op, Pool, Record, Target, Value};
use crate::number::Number;
use crate::sheet::{self, Band, Keyword, Meaning};

/// A number or a target, if that is all that the text says. The label of a row is always a text.
pub(super) fn figure(text: &str) -> Option<Value> {
    if !text.ends_with(|c: char| c.is_ascii_digit() || "+%\"".contains(c)) {
        return None;
    }
    match sheet::read(text) {
        Meaning::Whole(whole) => Some(Value::Int(whole)),
        Meaning::Number(number) => Some(Value::from(*number)),
        Meaning::Target(threshold) => Some(Target::plain(Value::Int(threshold.into()), true).value()),
        _ => None,
    }
}

/// Whether a number is one of those that a text spells. `passes` holds it to a target.
pub(super) fn spells(
    text: &str,
    cx: &mut Context,
    passes: impl Fn(&Value, &mut Context) -> Result<bool>,
) -> Result<bool> {
    cx.budget.spend(2 * text.len() as u64)?;
    let Some(bands) = sheet::bands(text)? else { return Ok(false) };
    cx.budget.spend(40 * text.len() as u64 + 400 * bands.len() as u64)?;
    let mut within = |end: Bound<Number>, at_least: bool| match end {
        Bound::Included(end) => passes(&Target::plain(end.into(), at_least).value(), cx),
        Bound::Excluded(end) => passes(&Target::plain(end.into(), !at_least).value(), cx).map(|passes| !passes),
        Bound::Unbounded => Ok(true),
    };
    for Band { low, high } in bands {
        if within(low, true)? && within(high, false)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a keyword is one of those that a text lists.
pub(super) fn lists(text: &str, wanted: &str, cx: &mut Context) -> Result<bool> {
    cx.budget.spend(100 + 40 * (text.len() + wanted.len()) as u64)?;
    if text == wanted {
        return Ok(true);
    }
    let listed = sheet::keywords(text);
    let is_listed = |asked: &Keyword| listed.iter().any(|keyword| keyword.answers(asked));
    match &sheet::keywords(wanted)[..] {
        [one] => Ok(is_listed(one)),
        several => {
            cx.budget.spend((several.len() * listed.len()) as u64 * 20)?;
            if !several.iter().any(is_listed) {
                return Ok(false);
            }
            Err(Fault::new(format!("{wanted:?} lists several keywords, and `in` asks after one"))
                .help(format!("put the keyword first and the list after it: {:?} in {wanted:?}", listed[0].written)))
        }
    }
}

/// Whether a row has this label. Any other record is no text, but one that holds it was asked the wrong way.
pub(super) fn names(record: &Record, text: &str) -> Result<bool> {
    if record.label() == Some(text) {
        return Ok(true);
    }
    match record.fields.iter().find(|(_, value)| matches!(value, Value::Text(own) if own.text == text)) {
        Some((field, _)) => Err(Fault::new(format!("a whole record is compared with the text {text:?}"))
            .help(format!("pick its field, as in (…).{field}, or write the faces as {{{field}: {text:?}}}"))),
        None => Ok(false),
    }
}

/// Refuses a text as the faces of dice that show only numbers, unless it spells some. Dice that come from elsewhere may
/// stand where other rows have words, so for them the text must also have a digit.
pub(crate) fn refuse_words(dice: &Value, faces: &Value, call: Span) -> Result<()> {
    let Value::Text(text) = faces else { return Ok(()) };
    let is_written_here = matches!(dice, Value::Roll(roll)
        if roll.span.source == call.source && call.start <= roll.span.start && roll.span.end <= call.end);
    let is_suspect = is_written_here || text.text.contains(|c: char| c.is_ascii_digit());
    if is_suspect && matches!(dice, Value::Roll(_) | Value::Hand(_)) && shows_only_numbers(dice, 4) {
        spells_numbers(faces)?;
    }
    Ok(())
}

/// Refuses a text that does not.
pub(crate) fn spells_numbers(faces: &Value) -> Result<()> {
    let Value::Text(text) = faces else { return Ok(()) };
    sheet::bands(&text.text)?.map(drop).ok_or_else(|| sheet::spells_no_numbers(&text.text))
}

/// As far as can be seen within `depth` steps.
fn shows_only_numbers(value: &Value, depth: usize) -> bool {
    let inner = |part: &Value| depth > 0 && shows_only_numbers(part, depth - 1);
    let all = |faces: &Value| !faces.is_nothing() && faces.parts().all(Value::is_numeric);
    match (value, value.kind()) {
        (Value::Hand(hand), _) => match &**hand {
            Hand::Whole { faces, .. } => all(faces),
            other => other.part().is_some_and(|part| all(&part.outline.faces)),
        },
        (_, None) => value.is_numeric(),
        (_, Some(Kind::Die(Die::Faces(faces, _)))) => faces.iter().all(|(face, _)| face.is_numeric()),
        (_, Some(Kind::Die(_) | Kind::Passes(_))) => true,
        (_, Some(Kind::Map { op: Op::Add | Op::Subtract | Op::Multiply | Op::Max | Op::Min, args })) => {
            args.iter().any(inner)
        }
        (_, Some(Kind::Total(die) | Kind::Rerolled { die, .. }))
        | (_, Some(Kind::Pool(Pool::Dice { die, .. } | Pool::Exploding { die, .. } | Pool::Kept { pool: die, .. }))) => {
            inner(die)
        }
        _ => false,
    }
}
