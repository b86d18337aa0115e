//! `sheet`, and finding a row by its label.

use std::sync::Arc;

use super::Entry;
use crate::diagnostic::{Fault, Result, Span};
use crate::eval::faced;
use crate::model::Takes::{Any, Outcome};
use crate::model::{
    Call, Context, Die, Key, Kind, Meta, Name, Native, Op, Pool, Record, Roll, Tag, Target, Value, values::faces,
};
use crate::prob::Lookup;
use crate::sheet::{self, Cell, CellKind, Meaning, Origin, Sheet, Term};
use crate::sorting::Sorting;

pub(super) const GROUP: &str = "Sheets";

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "sheet",
        group: GROUP,
        signature: "sheet(file, tab: the only one, defaults: none, cells: all, headings: none, ignore: none, as_text: false)",
        about: "A CSV, TSV, xlsx or ods file beside the script, as a list with a record for each row: units = sheet(\"units.csv\", defaults: {Save: 7+}). A cell is a number, dice, a target, a truth or a text, and `defaults` fills blank ones. units[\"Rifle\"] is the row of that name. `cells` picks one block, such as \"D2:H9\". `headings` renames columns, `ignore` lists the columns and keywords that a library is to pass over, and `as_text` keeps cells as they are typed.",
        examples: &["roster(file) = sheet(file, defaults: {Save: 7+})"],
        params: &["file", "tab?", "defaults?", "cells?", "headings?", "ignore?", "as_text?"],
        run: Some(&Native::new("sheet", &[Outcome, Outcome, Any], sheet)),
    },
    Entry {
        name: "row_for",
        group: GROUP,
        signature: "row_for(table, x)",
        about: "The row whose label covers x, which may be a roll. A label spells numbers as `in` reads them: 2-4, 9+, 5 or more. A value that no row covers, or that two do, is an error.",
        examples: &[r#"row_for([{roll: "2-4", result: "rout"}, {roll: "5 or more", result: "hold"}], 2d6).result"#],
        params: &["table", "x"],
        run: Some(&Native::new("row_for", &[Outcome], row_for)),
    },
];

fn optional_text<'a>(value: &'a Value, name: &str, example: &str) -> Result<Option<&'a str>> {
    match value {
        Value::Nothing => Ok(None),
        Value::Text(text) => Ok(Some(&text.text)),
        other => {
            Err(other.unfit(&format!("`{name}`"), "a text").help(format!("write, for example: {name}: {example:?}")))
        }
    }
}

fn optional_fields<'a>(value: &'a Value, name: &str, example: &str) -> Result<&'a [(Name, Value)]> {
    match value {
        Value::Nothing => Ok(&[]),
        Value::Record(record) => Ok(&record.fields),
        other => {
            Err(other.unfit(&format!("`{name}`"), "a record").help(format!("write, for example: {name}: {example}")))
        }
    }
}

/// How a script wants one column.
#[derive(Clone, Default)]
struct Column {
    default: Option<Value>,
    as_text: bool,
}

fn sheet(call: Call, cx: &mut Context) -> Result<Value> {
    let [file, tab, defaults, cells, headings, ignore, as_text] = call.args else {
        unreachable!("it has seven parameters")
    };
    let Value::Text(path) = file else {
        return Err(file.unfit("the file", "a text").help("write, for example: sheet(\"units.csv\")"));
    };
    let (tab, cells) = (optional_text(tab, "tab", "Units")?, optional_text(cells, "cells", "D2:H9")?);
    let key = Key::of_call(Meta::of(Tag::BuiltIn, ("sheet", call.span.source)), call.args);
    cx.budget.spend(200)?;
    if let Some((known, _)) = cx.memos().calls.get(&key) {
        return Ok(known.clone());
    }
    cx.budget.check_in()?;
    let saved = cx.budget.shelf().sheet(&path.text, call.span.source, tab, cells)?;
    let sheet = renamed(&saved, optional_fields(headings, "headings", "{Dodge: \"invulnerable\"}")?)?;
    let column = |name: &str| sheet.column(name).or_else(|fault| saved.column(name).map_err(|_| fault));
    let mut columns = vec![Column { default: None, as_text: *as_text == Value::Truth(true) }; sheet.headings().len()];
    for (name, value) in optional_fields(defaults, "defaults", "{Save: 7+}")? {
        columns[column(name.as_str())?].default = Some(value.clone());
    }
    if !matches!(as_text, Value::Nothing | Value::Truth(_)) {
        for name in if let Value::List(names) = as_text { &names.items } else { std::slice::from_ref(as_text) } {
            columns[column(optional_text(name, "as_text", "Result")?.unwrap_or_default())?].as_text = true;
        }
    }
    let rows = rows(&sheet, &columns, ignore.given(), call.span, cx)?;
    rows.within_limits()?;
    cx.memos().calls.insert(key, rows.clone(), Default::default(), 30 * rows.meta().size as usize);
    Ok(rows)
}

fn renamed(sheet: &Arc<Sheet>, headings: &[(Name, Value)]) -> Result<Arc<Sheet>> {
    if headings.is_empty() {
        return Ok(sheet.clone());
    }
    let heading = |(old, new): &(Name, Value)| match new {
        Value::Text(new) => Ok((sheet.column(old.as_str())?, new.text.clone())),
        other => Err(other.unfit("a new heading", "a text in quotes")),
    };
    let headings = headings.iter().map(heading).collect::<Result<Vec<_>>>()?;
    let renamed = sheet.with_headings(headings.clone());
    match headings.iter().find(|(_, new)| renamed.headings().iter().filter(|other| *other == new).count() > 1) {
        Some((_, new)) => Err(Fault::new(format!("two columns of {} would have the heading {new}", sheet.name()))),
        None => Ok(Arc::new(renamed)),
    }
}

fn rows(sheet: &Arc<Sheet>, columns: &[Column], ignore: Option<&Value>, span: Span, cx: &mut Context) -> Result<Value> {
    let names: Vec<Name> = sheet.headings().iter().map(|heading| Name::new(heading)).collect();
    let ignore = ignore.map(|ignore| (Name::new("ignore"), ignore.clone()));
    let (mut rolls, mut rows) = (Lookup::<&str, Value>::default(), Vec::with_capacity(sheet.rows().len()));
    for (place, row) in sheet.rows().iter().enumerate() {
        cx.budget.spend(200 + 150 * names.len() as u64)?;
        let mut fields = smallvec::SmallVec::<[(Name, Value); 3]>::with_capacity(names.len());
        // Texts print in the order of their rows.
        let rank = place as u32 + 1;
        for (at, ((name, cell), column)) in names.iter().zip(row.cells()).zip(columns).enumerate() {
            let field = match (cell, sheet.fault(row, at)) {
                (Some(cell @ Cell { meaning: Meaning::Flawed(flaw), .. }), _)
                    if column.as_text && flaw.is_as_typed() =>
                {
                    Some((*name, Value::text(cell.text(), rank)))
                }
                (_, Some(fault)) => Some(Record::unreadable(name.as_str(), &fault))
                    .filter(|(name, _)| fields.iter().all(|(known, _)| known != name)),
                (None, _) if column.default.is_some() && names.iter().filter(|it| *it == name).count() > 1 => None,
                (None, _) => column.default.clone().map(|value| (*name, value)),
                (Some(cell), _) if column.as_text => Some((*name, Value::text(cell.text(), rank))),
                (Some(cell), _) if matches!(cell.kind(), CellKind::Roll | CellKind::Target) => {
                    if !rolls.contains_key(cell.text()) {
                        rolls.insert(cell.text(), cell_value(&cell.meaning, cell.text(), rank, span, cx)?);
                    }
                    rolls.get(cell.text()).map(|value| (*name, value.clone()))
                }
                (Some(cell), _) => Some((*name, cell_value(&cell.meaning, cell.text(), rank, span, cx)?)),
            };
            fields.extend(field);
        }
        fields.extend(ignore.clone());
        rows.push(Record::row(fields, Some(Arc::new(Origin { sheet: sheet.clone(), place }))));
    }
    Ok(Value::list(rows))
}

pub(super) fn cell_value(meaning: &Meaning, text: &str, rank: u32, span: Span, cx: &mut Context) -> Result<Value> {
    Ok(match meaning {
        Meaning::Whole(whole) => Value::Int(*whole),
        Meaning::Number(number) => Value::from((**number).clone()),
        Meaning::Target(threshold) => Target::plain(Value::Int((*threshold).into()), true).value(),
        Meaning::Truth(truth) => Value::Truth(*truth),
        Meaning::Text | Meaning::Flawed(_) => Value::text(text, rank),
        Meaning::Roll(terms) => {
            let mut sum = term(terms[0], span, cx)?;
            for &next in &terms[1..] {
                let part = term(next, span, cx)?;
                sum = if next.negative { Op::Subtract } else { Op::Add }.apply(sum, part, span, cx)?;
            }
            sum
        }
    })
}

fn term(Term { count, sides, .. }: Term, span: Span, cx: &mut Context) -> Result<Value> {
    let die = match sides {
        None => return Ok(Value::Int(count.into())),
        Some(66) => faced::d66(span, cx)?,
        Some(sides) => Roll::value(Kind::Die(Die::Sides(sides.into())), span),
    };
    if count == 1 { Ok(die) } else { Pool::of(Value::Int(count.into()), die, span) }
}

fn origin(row: &Value) -> Option<&Origin> {
    if let Value::Record(record) = row { record.origin.as_deref() } else { None }
}

/// What messages call a list of rows.
fn table_name(rows: &[Value]) -> &str {
    rows.first().and_then(origin).map_or("this list", |origin| origin.sheet.name())
}

/// What a row of a results table is looked up by: its label, or its first column where the label is only a name.
fn roll_label(row: &Value) -> Result<&Value> {
    let Value::Record(record) = row else { return Err(row.unfit("each row of a table", "a record")) };
    let Some(origin) = &record.origin else {
        return record.cells().next().ok_or_else(|| Fault::new("a row of this table has no fields"))?.1;
    };
    let is_a_name = !matches!(sheet::bands(origin.sheet.rows()[0].label()), Ok(Some(_)));
    record.field(&origin.sheet.headings()[if is_a_name { 0 } else { origin.sheet.label }])
}

fn row_for(call: Call, cx: &mut Context) -> Result<Value> {
    let [table, x] = call.args else { unreachable!("it has two parameters") };
    let rows = table.items("the table").map_err(|fault| fault.help("write the table first: row_for(morale, 2d6)"))?;
    let key = Key::of_call(Meta::of(Tag::BuiltIn, "row_for"), call.args);
    cx.budget.spend(100)?;
    if let Some((known, _)) = cx.memos().calls.get(&key) {
        return Ok(known.clone());
    }
    let mut found = Vec::new();
    for row in rows {
        cx.budget.spend(300)?;
        let label = faces::checked(roll_label(row)?.clone(), cx)?;
        let is_named = matches!((x, row), (Value::Text(x), Value::Record(row)) if row.label() == Some(&x.text));
        // A label that is not understood might cover it too. A row with nothing else in it is only a banner.
        if let Value::Text(text) = &label
            && x.is_numeric()
            && row.parts().nth(1).is_some()
            && !matches!(sheet::bands(&text.text), Ok(Some(_)))
        {
            let fault = sheet::spells_no_numbers(&text.text);
            return Err(origin(row)
                .into_iter()
                .fold(fault, |fault, it| fault.followed_by(&format!(" ({})", it.place()))));
        }
        found.extend((is_named || faces::fits(x, &label, cx)?).then_some((row, label)));
    }
    match &found[..] {
        [(row, _)] => {
            cx.memos().calls.insert(key, (*row).clone(), Default::default(), 100);
            Ok((*row).clone())
        }
        [] => Err(Fault::new(format!("no row of {} covers {x}", table_name(rows))).help(
            "widen a label, as in \"2 or less\" and \"12+\", or hold the value within the table: clamp(x, 2, 12)",
        )),
        [(_, first), (_, second), ..] => {
            Err(Fault::new(format!("two rows of {} cover {x}: {first} and {second}", table_name(rows)))
                .help("give each value to one row"))
        }
    }
}

/// `rows["Rifle"]`. Records that are written in a script go by their `name`.
pub(in crate::eval) fn row_labelled(list: &Value, wanted: &str, cx: &mut Context) -> Result<Value> {
    fn label(row: &Value) -> Option<&str> {
        let Value::Record(record) = row else { return None };
        record.label().or_else(|| match &record.fields[record.place_of("name").ok()??].1 {
            Value::Text(name) => Some(&name.text),
            _ => None,
        })
    }
    let Value::List(list) = list else { return Err(list.unfit("what a label picks from", "a list")) };
    let rows = &list.items;
    // Sorting is not counted, since any thread may be the first to need it. Making the list was, and it is sorted once.
    let order = list.by_label.get_or_init(|| {
        let mut labelled: Vec<_> = rows.iter().map(label).zip(0..).collect();
        labelled.order();
        labelled.into_iter().map(|(_, place)| place).collect()
    });
    cx.budget.spend(100 + 40 * u64::from(rows.len().max(1).ilog2()))?;
    let from_first = order[order.partition_point(|&place| label(&rows[place as usize]) < Some(wanted))..].iter();
    let found = from_first.map(|&place| &rows[place as usize]).take_while(|row| label(row) == Some(wanted));
    let (found, among): (Vec<&Value>, _) = (found.collect(), table_name(rows));
    match found[..] {
        [only] => Ok(only.clone()),
        [] => {
            cx.budget.spend(1000 * rows.len() as u64)?;
            if sheet::may_become_a_date(wanted)
                && let Some(fault) =
                    rows.iter().filter_map(origin).find_map(|it| it.sheet.fault(it.row(), it.sheet.label))
            {
                return Err(fault);
            }
            let likeness = |label: &str| {
                let [label, wanted] =
                    [label, wanted].map(|text| text.chars().take(60).collect::<String>().to_lowercase());
                strsim::jaro_winkler(&label, &wanted) + f64::from(label.contains(&wanted))
            };
            let mut nearest: Vec<_> = rows.iter().filter_map(label).map(|label| (likeness(label), label)).collect();
            nearest.order_by(|a, b| b.0.total_cmp(&a.0));
            let nearest: Vec<_> = nearest.iter().take(3).map(|(_, label)| format!("\"{label}\"")).collect();
            Err(Fault::new(format!("{among} has no row \"{wanted}\"")).help(match &nearest[..] {
                [] => {
                    "a text picks a row of a sheet, or a record with that `name`; for a place, write: xs[1]".to_owned()
                }
                [only] => format!("the nearest is {only}"),
                _ => format!("the nearest are {}", nearest.join(", ")),
            }))
        }
        _ => {
            let numbers = found.iter().take(5).filter_map(|row| Some(origin(row)?.row().number().to_string()));
            let numbers = numbers.collect::<Vec<_>>().join(", ");
            let places = if numbers.is_empty() { numbers } else { format!(": rows {numbers}") };
            Err(Fault::new(format!("{among} has {} rows called \"{wanted}\"{places}", found.len()))
                .help("give each a name of its own, or pick one with a list: [r for r in rows if …]"))
        }
    }
}
