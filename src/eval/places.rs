//! Places inside lists and records, and copies with one place changed.
//!
//! `with(g, units[i].models: 3, smoke: 1)` is compiled to `PUT(PUT(g, 3, "units", i, "models"), 1, "smoke")`.

use std::fmt;
use std::sync::Arc;

use super::builtins::sheets::row_labelled;
use crate::diagnostic::{Fault, Result, Span, nearest};
use crate::model::Takes::{Any, Outcome};
use crate::model::{Args, Call, Context, Fields, Name, Native, Question, Record, Value};

/// A top-level name, with a path into its value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Place {
    pub name: Name,
    /// A text picks a field or a row, and a number picks an item. With none, it is the whole value.
    pub keys: Vec<Value>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name)?;
        self.keys.iter().try_for_each(|key| write!(f, "[{key}]"))
    }
}

/// A list or record, the new value, and then the keys. The last key may name a new field.
pub(super) static PUT: Native = Native::new("put", &[Outcome, Any, Outcome], put);

/// As [`PUT`], for a place that must be there already.
pub(super) static REPLACE: Native = Native::new("replace", &[Outcome, Any, Outcome], put);

/// As [`REPLACE`], with the new value and the keys in one list.
pub(super) static REPLACE_LISTED: Native = Native::new("replace listed", &[Any], |call, cx| {
    let mut args: Args = std::iter::once(&call.args[0]).chain(call.args[1].parts()).cloned().collect();
    REPLACE.call(&mut args, call.span, cx)
});

/// `of`, with `value` at the end of these keys.
pub(super) fn replaced(of: Value, keys: &[Value], value: &Value, span: Span, cx: &mut Context) -> Result<Value> {
    REPLACE.call(&mut [of, value.clone()].into_iter().chain(keys.iter().cloned()).collect::<Args>(), span, cx)
}

fn put(call: Call, cx: &mut Context) -> Result<Value> {
    let [of, value, key, deeper @ ..] = call.args else { unreachable!("a path has a key") };
    let changed = |part: &Value, cx: &mut Context| {
        if deeper.is_empty() {
            return Ok(value.clone());
        }
        call.native.call(&mut [part, value].into_iter().chain(deeper).cloned().collect::<Args>(), call.span, cx)
    };
    cx.budget.spend(60 + 15 * of.parts().size_hint().0 as u64)?;
    let copy = match of {
        Value::List(list) => {
            let (place, mut items) = (item_place(of, key, cx)?, list.items.clone());
            items[place] = changed(&items[place], cx)?;
            Value::list(items)
        }
        Value::Record(record) => {
            let (name, mut fields) = (field_name(key)?, record.fields.clone());
            match record.place_of(name)? {
                Some(place) => fields[place].1 = changed(&fields[place].1, cx)?,
                None if deeper.is_empty() && (call.native == &PUT || blank_column(record, name).is_some()) => {
                    fields.push((new_field(record, name, value, cx)?, value.clone()));
                }
                None => return record.field(name).cloned(),
            }
            Record::row(fields, record.origin.clone())
        }
        _ => return Err(of.unfit(&format!("what {key} is a place in"), "a list or a record")),
    };
    copy.within_limits().map(|()| copy)
}

fn item_place(of: &Value, key: &Value, cx: &mut Context) -> Result<usize> {
    let items = of.items("what has places")?;
    let Value::Text(label) = key else {
        return Question::index(key.whole("a place in a list")?, items.len(), "this list", "items");
    };
    let row = row_labelled(of, &label.text, cx)?;
    let is_row = |item: &Value| matches!((item, &row), (Value::Record(a), Value::Record(b)) if Arc::ptr_eq(a, b));
    let place = items.iter().position(is_row).or_else(|| items.iter().position(|item| *item == row));
    Ok(place.expect("the row is one of the items"))
}

fn field_name(key: &Value) -> Result<&str> {
    match key {
        Value::Text(name) => Ok(&name.text),
        _ => Err(key.unfit("what names a record's field", "a text").help("for a number's digits, write: [\"{n}\"]")),
    }
}

/// The heading of a row's cell that is blank.
fn blank_column(record: &Record, name: &str) -> Option<Name> {
    let sheet = &record.origin.as_ref()?.sheet;
    Some(Name::new(&sheet.headings()[sheet.column(name).ok()?]))
}

/// Names are kept for good, so one that is worked out has a price.
fn kept_name(name: &str, cx: &mut Context) -> Result<Name> {
    cx.budget.spend(200 + 20 * name.len() as u64).map(|()| Name::new(name))
}

/// The name under which `with` adds a field that the record lacks, unless it looks like a slip for one that it has.
pub(super) fn new_field(record: &Record, name: &str, value: &Value, cx: &mut Context) -> Result<Name> {
    if let Some(heading) = blank_column(record, name) {
        return Ok(heading);
    }
    // `models: 10` is no slip for a `Model` that holds a unit's name.
    let is_text = |value: &Value| matches!(value, Value::Text(_));
    let alike = record.fields.iter().filter(|(_, old)| is_text(old) == is_text(value));
    match nearest(name, alike.map(|(field, _)| field.as_str())).filter(|_| name.chars().count() > 2) {
        Some(near) => Err(Fault::new(format!("this record has no field `{name}`"))
            .misspelt(name, near)
            .help(format!("did you mean `{near}`? To add a new field, write: record + {{{name}: …}}"))),
        None => kept_name(name, cx),
    }
}

/// `{[kind]: 1, other: 2}`, from each name and then each value.
pub(super) static RECORD: Native = Native::new("{[]}", &[Any], |call, cx| {
    let (keys, values) = call.args.split_at(call.args.len() / 2);
    if let Some(place) = keys.iter().position(|key| matches!(key, Value::Roll(_))) {
        return Ok(call.once_thrown(place));
    }
    cx.budget.spend((keys.len() * keys.len()) as u64)?;
    let mut fields = Fields::new();
    for (key, value) in keys.iter().zip(values) {
        let name = kept_name(field_name(&key.clone().totalled(cx)?)?, cx)?;
        if fields.iter().any(|(other, _)| *other == name) {
            return Err(Fault::new(format!("the field `{name}` appears twice"))
                .help("to add up fields that may be the same, write: {[a]: 1} + {[b]: 1}"));
        }
        fields.push((name, value.clone()));
    }
    let record = Record::value(fields);
    record.within_limits().map(|()| record)
});

/// Gives its first argument, which `with` is about to change. The second is a field as it is written, and the third is
/// what a name of that spelling holds.
pub(super) static UNLESS_NAMED_BY_VALUE: Native = Native::new("with by name", &[Outcome, Any], |call, cx| {
    if let [Value::Record(record), Value::Text(written), held] = call.args
        && record.place_of(&written.text)?.is_none()
        && blank_column(record, &written.text).is_none()
        && let Value::Text(meant) = lone_card(held, cx)?
        && record.place_of(&meant.text)?.is_some()
    {
        let (name, meant) = (&written.text, &meant.text);
        let by_value = format!("[{name}]");
        return Err(Fault::new(format!("this would add a field called `{name}`, and leave `{meant}` as it is"))
            .help(format!(
                "write `{by_value}: …` for the field that `{name}` names,\nor `record + {{{name}: …}}` to add a field"
            ))
            .fix(call.span, by_value));
    }
    Ok(call.args[0].clone())
});

/// The face of a rolled pool of one text. Anything else stays as it is.
fn lone_card(held: &Value, cx: &mut Context) -> Result<Value> {
    let Value::Hand(hand) = held else { return Ok(held.clone()) };
    let is_text = |face: &Value| matches!(face, Value::Text(_));
    if !hand.part().map_or(hand.shown().iter().any(is_text), |part| part.outline.faces.parts().any(is_text)) {
        return Ok(held.clone());
    }
    Ok(if let [only] = hand.dice(cx)?.0 { only } else { held }.clone())
}
