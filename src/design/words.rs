//! The records, tables and phrases that the tools have in common.

use crate::answer::{Datum, Table};
use crate::model::{Name, Record, Value};

/// A field with no value is left out, as a blank cell of a sheet is.
pub(super) fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Value {
    Record::value(fields.into_iter().filter_map(|(name, value)| Some((Name::new(name), value?))).collect())
}

pub(super) fn blank() -> Datum {
    Datum::Text(String::new())
}

/// A value in a cell, with a roll by its notation and a row of a sheet by its label.
pub(super) fn cell(value: Option<&Value>) -> Datum {
    value.map_or_else(blank, |value| value.labelled().datum())
}

/// From every heading, and rows that start with their labels.
pub(super) fn table(headings: impl IntoIterator<Item = impl Into<String>>, mut cells: Vec<Vec<Datum>>) -> Table {
    let mut headings = headings.into_iter().map(Into::into);
    let (row_name, rows) = (headings.next().unwrap_or_default(), cells.iter_mut().map(|row| row.remove(0)).collect());
    Table { row_name, column_name: None, rows, columns: headings.map(Datum::Text).collect(), cells }
}

/// `9+, 7+ and 5+`. A long list ends in how many more there are.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST: usize = 12;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST {
        let more = items.split_off(MOST - 1).len();
        items.push(format!("{more} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// What a script calls a row of a sheet, or a record with a `name`.
pub(super) fn name_of(value: &Value) -> Option<&str> {
    let Value::Record(record) = value else { return None };
    record.label().or_else(|| match &record.fields[record.place_of("name").ok()??].1 {
        Value::Text(name) => Some(&name.text),
        _ => None,
    })
}

/// The items of a list, or the fields of a record with their names.
pub(super) fn named_items(value: &Value) -> Option<Vec<(Option<&str>, &Value)>> {
    match value {
        Value::List(list) => Some(list.items.iter().map(|item| (name_of(item), item)).collect()),
        Value::Record(record) => Some(record.fields.iter().map(|(name, item)| (Some(name.as_str()), item)).collect()),
        _ => None,
    }
}

/// Whether a value's notation is the whole of it, so that a script could have it written in.
pub(crate) fn can_be_typed(value: &Value) -> bool {
    let (contents, written) = (value.meta().contents, value.to_string());
    let is_sketched = ["…", "wounds(", "unit("].iter().any(|sketch| written.contains(sketch));
    !(contents.steps || contents.questions || contents.inexact || is_sketched)
}
