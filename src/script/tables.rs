//! `table` and `plot`.

use super::statements::{Runner, label_of};
use crate::answer::{Datum, Distribution, Table};
use crate::diagnostic::{Cause, Fault, Located, Result};
use crate::engine::map_in_parallel;
use crate::eval::{Picked, Scope, cell};
use crate::model::{Context, Record, Value};
use crate::prob::OrderedSet;
use crate::syntax::ast::{Binder, Expr};

const MOST_CELLS: usize = 200_000;

fn room_for(cells: usize) -> Result<()> {
    if cells > MOST_CELLS {
        return Err(Fault::because(Cause::Limit, "this table would pass the limit of 200,000 cells")
            .help("use a shorter range, or a step: 1..1000 by 50"));
    }
    Ok(())
}

impl Runner<'_> {
    pub(super) fn table(
        &mut self,
        rows: &Binder,
        columns: Option<&Binder>,
        expr: &Expr,
        scope: &Scope,
    ) -> Result<Table> {
        let binders: Vec<&Binder> = std::iter::once(rows).chain(columns).collect();
        let lists = binders.iter().map(|binder| self.items(binder, scope)).collect::<Result<Vec<_>>>()?;
        if let Some((binder, _)) = binders.iter().zip(&lists).find(|(_, list)| list.is_empty()) {
            return Err(Fault::new("this list is empty, so there is nothing to show")
                .at(binder.items.span)
                .help("a range runs upward, unless it says: 6..1 by -1"));
        }
        let width = lists.get(1).map_or(1, Vec::len);
        room_for(lists[0].len() * width)?;
        let function = self.function(&binders.iter().map(|binder| &binder.name).collect::<Vec<_>>(), expr, scope)?;
        let picked = Picked::by(&function, &self.session.sources, &mut self.session.cx)?;
        let named = |value: Value| picked.as_ref().map(|picked| picked.named(&value)).unwrap_or(value);
        let work_out = |i: usize, show: fn(Value, &mut Context) -> Result<Datum>, cx: &mut Context| {
            let args: Vec<Value> =
                lists.iter().zip([i / width, i % width]).map(|(list, place)| list[place].clone()).collect();
            cx.budget.spend(2000)?;
            let value = function.call(&args, expr.span, cx);
            value.and_then(|value| show(opened(named(value), &args), cx)).at(expr.span).map_err(|fault| {
                binders
                    .iter()
                    .zip(&args)
                    .fold(fault, |fault, (binder, arg)| fault.when(&binder.name.name, label_of(arg)))
            })
        };
        let cx = &mut self.session.cx;
        let mut cells = map_in_parallel(lists[0].len() * width, cx, |i, cx| work_out(i, cell::cell, cx))?;
        throw_dice_among_rolls(&mut cells, |i| work_out(i, cell::thrown_cell, cx))?;

        let headings = |list: &[Value]| list.iter().map(|item| item.labelled().datum()).collect::<Vec<_>>();
        let (headings, cells, row_headings) = match lists.get(1) {
            Some(list) => (headings(list), cells.chunks(width).map(<[_]>::to_vec).collect(), headings(&lists[0])),
            None => {
                let (columns, cells) = by_field(cells, self.session.sources.text(expr.span))?;
                (columns, cells, headings(&lists[0]))
            }
        };
        let column_name = columns.map(|binder| binder.name.name.clone());
        Ok(Table { row_name: rows.name.name.clone(), column_name, rows: row_headings, columns: headings, cells })
    }

    pub(super) fn curves(
        &mut self,
        axis: &Binder,
        series: Option<&Binder>,
        point: &Expr,
        scope: &Scope,
    ) -> Result<Table> {
        let table = self.table(axis, series, point, scope)?;
        let Some(other) = table.cells.iter().flatten().find(|cell| !matches!(cell, Datum::Number(_))) else {
            return Ok(table);
        };
        let fault = |what: &str| {
            let point_kind = if series.is_some() { "of a plot" } else { "on a curve" };
            Fault::new(format!("each point {point_kind} must be a number, but one is {what}")).at(point.span)
        };
        Err(match other {
            Datum::Distribution(_) | Datum::Notation(_) => {
                fault("a roll").help("ask for its chance, P(…), or its average, mean(…)")
            }
            Datum::List(_) | Datum::Record(_) if series.is_some() => {
                fault("several").help("a plot over two variables shows one figure; make a plot for each")
            }
            Datum::List(_) => fault("a list").help("for several curves, give a record: {first: …, second: …}"),
            Datum::Text(text) if text.is_empty() => fault("missing").help("give every record the same fields"),
            other => fault(&other.literal()),
        })
    }

    pub(super) fn bars(&mut self, rolls: &[Expr], scope: &Scope) -> Result<Vec<(String, Distribution)>> {
        let mut named = Vec::new();
        for expr in rolls {
            // A list or record of rolls is the rolls side by side.
            match self.value(expr, scope)? {
                list @ Value::List(_) if list.has_dice() => {
                    named.extend(list.parts().map(|roll| (roll.to_string(), roll.clone(), expr.span)))
                }
                Value::Record(record) => {
                    named.extend(record.fields.iter().map(|(name, roll)| (name.to_string(), roll.clone(), expr.span)))
                }
                roll => named.push((self.session.sources.text(expr.span).to_owned(), roll, expr.span)),
            }
        }
        if !(1..=100).contains(&named.len()) {
            return Err(Fault::because(Cause::Limit, "a plot shows at least one roll, and at most the limit of 100")
                .help("use a table for more"));
        }
        map_in_parallel(named.len(), &mut self.session.cx, |i, cx| {
            let (name, roll, span) = &named[i];
            Ok((name.clone(), cell::distribution(roll.clone(), cx).at(*span)?))
        })
    }
}

/// `table u in units: u` shows the row's fields, since its label already heads the line.
fn opened(cell: Value, variables: &[Value]) -> Value {
    match (&cell, variables) {
        (Value::Record(row), [Value::Record(own)]) if row.label().is_some() && row.label() == own.label() => {
            let is_label = |value: &Value| matches!(value, Value::Text(text) if Some(&*text.text) == row.label());
            Record::value(row.fields.iter().filter(|(_, value)| !is_label(value)).cloned().collect())
        }
        _ => cell,
    }
}

/// In a column of `(n)d6`, the first row must show its mean as the others do, though it is a lone die.
fn throw_dice_among_rolls(cells: &mut [Datum], mut thrown: impl FnMut(usize) -> Result<Datum>) -> Result<()> {
    fn parts(cell: &mut Datum) -> Vec<(&str, &mut Datum)> {
        match cell {
            Datum::Record(fields) => fields.iter_mut().map(|(name, field)| (name.as_str(), field)).collect(),
            whole => vec![("", whole)],
        }
    }
    let all = cells.iter_mut().flat_map(parts);
    let rolls: OrderedSet<String> =
        all.filter(|(_, part)| matches!(part, Datum::Distribution(_))).map(|(name, _)| name.to_owned()).collect();
    let stands_out = |name: &str, part: &Datum| cell::is_die(part) && rolls.contains(name);
    for (i, cell) in cells.iter_mut().enumerate() {
        let written = parts(cell);
        if written.iter().any(|(name, part)| stands_out(name, part)) {
            for ((name, part), (_, roll)) in written.into_iter().zip(parts(&mut thrown(i)?)) {
                if stands_out(name, part) {
                    std::mem::swap(part, roll);
                }
            }
        }
    }
    Ok(())
}

/// The columns and cells of a table with one variable: a column for each field, if every cell has fields.
fn by_field(cells: Vec<Datum>, heading: &str) -> Result<(Vec<Datum>, Vec<Vec<Datum>>)> {
    let fields = |cell: &Datum| match cell {
        Datum::Record(fields) if !fields.is_empty() => Some(fields.clone()),
        Datum::Distribution(roll) if !roll.fields.is_empty() => {
            Some(roll.fields.iter().map(|(name, field)| (name.clone(), Datum::Distribution(field.clone()))).collect())
        }
        _ => None,
    };
    let Some(rows) = cells.iter().map(fields).collect::<Option<Vec<_>>>() else {
        return Ok((vec![Datum::Text(heading.to_owned())], cells.into_iter().map(|cell| vec![cell]).collect()));
    };
    let names: OrderedSet<&String> = rows.iter().flatten().map(|(name, _)| name).collect();
    room_for(rows.len() * names.len())?;
    let row = |fields: &Vec<(String, Datum)>| {
        let mut row = vec![Datum::Text(String::new()); names.len()];
        fields.iter().for_each(|(name, cell)| row[names.get_index_of(name).unwrap_or(0)] = cell.clone());
        row
    };
    Ok((names.iter().map(|name| Datum::Text((*name).clone())).collect(), rows.iter().map(row).collect()))
}
