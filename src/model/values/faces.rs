//! Whether an outcome is among some `faces`: the test behind `in`, `match`, `count` and re-rolls.

mod texts;

pub(crate) use texts::{refuse_words, spells_numbers};

use crate::diagnostic::{Fault, Result, Span};
use crate::model::{Context, Kind, Name, Record, Value, values::ops};
use crate::sorting::Sorting;

/// Refuses what cannot stand for faces, and takes the totals of rolled pools.
#[inline]
pub(crate) fn checked(faces: Value, cx: &mut Context) -> Result<Value> {
    if faces.has_dice() {
        return Err(Fault::new(format!("faces are never a roll, but these are {}", faces.described()))
            .help("throw it first, in a block: { roll wanted = ...; ... }"));
    }
    faces.totalled(cx)
}

#[inline]
pub(crate) fn fits(outcome: &Value, faces: &Value, cx: &mut Context) -> Result<bool> {
    match (outcome, faces) {
        (Value::Int(a), Value::Int(b)) => Ok(a == b),
        _ => fits_pattern(outcome, faces, cx),
    }
}

/// `outcome in faces`. Only here is a text a list of keywords: to `match` and `count`, "Hit" and "Hit 2" are two faces.
pub(crate) fn is_in(outcome: &Value, faces: &Value, cx: &mut Context) -> Result<bool> {
    match (outcome, faces) {
        (Value::Text(wanted), Value::Text(list)) => Ok(texts::lists(&list.text, &wanted.text, cx)?
            || texts::figure(&wanted.text).map_or(Ok(false), |figure| fits(&figure, faces, cx))?),
        (Value::List(wanted), Value::Text(_)) if wanted.items.iter().any(|item| matches!(item, Value::Text(_))) => {
            Err(outcome
                .unfit("what is looked for in a text", "one keyword")
                .help(format!("write: any([k in {faces} for k in {outcome}]), or the same with `all`")))
        }
        (Value::Text(name), Value::Record(record)) if record.origin.is_none() && record.has(&name.text)? => {
            Err(Fault::new("`in` does not look among the names of a record's fields")
                .help(format!("write: has(…, {outcome})")))
        }
        (Value::Text(name), Value::Record(row)) if row.label().is_some_and(|label| label != name.text) => {
            Err(Fault::new("`in` does not look through a whole row")
                .help(format!("pick its column, as in: {outcome} in row.Keywords")))
        }
        _ => fits(outcome, faces, cx),
    }
}

fn fits_pattern(outcome: &Value, faces: &Value, cx: &mut Context) -> Result<bool> {
    cx.budget.spend(8)?;
    if let Some(Kind::Unknown(unknown)) = outcome.kind()
        && let Some(fits) = unknown.fits(faces)
    {
        return fits;
    }
    match (outcome, faces) {
        (Value::Roll(roll), _) if !roll.meta.contents.unknown => Err(Fault::new(format!(
            "this card holds {outcome}, which is not yet thrown, so it cannot be held to faces"
        ))
        .help("take the card first, and then throw its dice: { roll hand = …; hand[1].Damage in … }")),
        (Value::Target(_), Value::Target(_)) => ops::equal(outcome, faces, cx),
        (Value::Text(text), Value::Int(_) | Value::Number(_) | Value::Target(_))
            if let Some(figure) = texts::figure(&text.text) =>
        {
            fits(&figure, faces, cx)
        }
        (Value::Target(_), Value::Text(text)) => Ok(texts::figure(&text.text).as_ref() == Some(outcome)),
        (Value::Target(target), Value::Int(_)) if target.threshold == *faces => {
            Err(Fault::new(format!("the target {outcome} is compared with the number {faces}"))
                .help(format!("write the faces as {outcome}, or ask about its number: threshold(…)")))
        }
        (Value::Record(record), Value::Text(text)) => texts::names(record, &text.text),
        (Value::Text(text), Value::Record(row)) => Ok(row.label() == Some(&text.text)),
        (Value::Int(_) | Value::Number(_) | Value::Truth(_) | Value::Roll(_), Value::Text(text)) => {
            texts::spells(&text.text, cx, |end, cx| fits(outcome, end, cx))
        }
        (_, Value::Target(target)) => target.covers(outcome, cx),
        (Value::Int(n), Value::List(list)) if list.unbroken => {
            Ok(list.items[0].to_i64() <= Some(*n) && Some(*n) <= list.items[list.items.len() - 1].to_i64())
        }
        (_, Value::List(list)) => Ok(place(outcome, faces, cx)?.is_some()
            || (matches!(outcome, Value::List(own) if own.items.len() == list.items.len())
                && ops::equal(outcome, faces, cx)?)),
        (Value::Record(record), Value::Record(wanted)) => {
            for (name, faces) in &wanted.fields {
                if !part(record, *name, wanted)?.map_or(Ok(false), |part| fits(part, faces, cx))? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
        (_, Value::Function(test)) => {
            match test.call(std::slice::from_ref(outcome), Span::default(), cx)?.totalled(cx)? {
                Value::Truth(truth) => Ok(truth),
                other => Err(other.unfit("what a function that picks faces gives", "true or false, with no dice")),
            }
        }
        _ => ops::equal(outcome, faces, cx),
    }
}

/// The field that a pattern names. A row may have it blank, but its sheet must have the column.
fn part<'a>(record: &'a Record, name: Name, pattern: &Record) -> Result<Option<&'a Value>> {
    if let Some(part) = record.get(name) {
        return Ok(Some(part));
    }
    let part = record.find(name.as_str())?;
    if let (None, Some(origin), None) = (part, &record.origin, &pattern.origin) {
        origin.sheet.column(name.as_str())?;
    }
    Ok(part)
}

/// The place of the first item of `faces` that the outcome fits. Anything but a list is its own first item.
pub(crate) fn place(outcome: &Value, faces: &Value, cx: &mut Context) -> Result<Option<usize>> {
    let Value::List(list) = faces else { return Ok(fits(outcome, faces, cx)?.then_some(0)) };
    cx.budget.spend(2 * list.items.len() as u64)?;
    for (place, item) in list.items.iter().enumerate() {
        if fits(outcome, item, cx)? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

/// A list of the distinct faces, highest first.
pub(crate) fn all_of<'a>(faces: impl Iterator<Item = &'a Value>) -> Value {
    let mut faces: Vec<Value> = faces.cloned().collect();
    faces.order_by(|a, b| b.cmp(a));
    faces.dedup();
    Value::list(faces)
}
