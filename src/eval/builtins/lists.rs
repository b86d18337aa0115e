//! Putting lists in order, taking parts of them, and looking into records.

use std::cmp::Ordering;

use super::Entry;
use crate::diagnostic::{Fault, Result};
use crate::model::Takes::{Any, Ending, Outcome, Plain};
use crate::model::{Call, Context, Die, Kind, Native, Question, Record, Value};
use crate::number::fraction;
use crate::sorting::Sorting;

pub(super) const GROUP: &str = "Lists and records";

pub(super) static ENTRIES: &[Entry] = &[
    Entry {
        name: "sort",
        group: GROUP,
        signature: "sort(list, by: the item)",
        about: "The list from lowest to highest. Equal items keep their order. `by` is a function that gives what to compare, or a field's name in quotes.",
        examples: &["sort([3, 1, 2])", "sort([2d6, d12, d8], by: mean)"],
        params: &["list", "by?"],
        run: Some(&Native::new("sort", &[Any], sort)),
    },
    Entry {
        name: "reverse",
        group: GROUP,
        signature: "reverse(list)",
        about: "The list from its last item to its first.",
        examples: &["reverse(sort([3, 1, 2]))"],
        params: &["list"],
        run: Some(&Native::new("reverse", &[Any], |call, cx| {
            with_items(call, cx, |items, _| Ok(Value::list(items.iter().rev().cloned().collect())))
        })),
    },
    Entry {
        name: "less",
        group: GROUP,
        signature: "less(deck, cards)",
        about: "A list, or a deck given by counts, without one card, a list of them or a rolled hand. A card that is not there is an error.",
        examples: &["less([1, 2, 2, 3], [2, 3])", r#"less({ace: 4, other: 48}, "ace")"#],
        params: &["deck", "cards"],
        run: Some(&super::decks::LESS),
    },
    Entry {
        name: "keys",
        group: GROUP,
        signature: "keys(record)",
        about: "The names of a record's fields, as a list of texts.",
        examples: &["keys({shoot: d8, armour: 3+})"],
        params: &["record"],
        run: Some(&Native::new("keys", &[Outcome], |call, cx| {
            let names = record(call, cx)?.cells().zip(0..);
            Ok(Value::list(names.map(|((name, _), place)| Value::text(name, place)).collect()))
        })),
    },
    Entry {
        name: "values",
        group: GROUP,
        signature: "values(record)",
        about: "What a record's fields hold, as a list.",
        examples: &["sum(values({hits: 2, crits: 1}))"],
        params: &["record"],
        run: Some(&Native::new("values", &[Outcome], |call, cx| {
            record(call, cx)?.cells().map(|(_, value)| value.cloned()).collect::<Result<_>>().map(Value::list)
        })),
    },
    Entry {
        name: "has",
        group: GROUP,
        signature: "has(record, field)",
        about: "Whether a record has the field of this name.",
        examples: &[r#"has({Save: 3+}, "save")"#],
        params: &["record", "field"],
        run: Some(&Native::new("has", &[Outcome], |call, cx| match &call.args[1] {
            Value::Text(name) => Ok(Value::Truth(record(call, cx)?.has(&name.text)?)),
            other => Err(other.unfit("a field's name", "a text in quotes")),
        })),
    },
];

/// What `min` and `max` run where they are given `by:`, which comes last.
pub(super) fn picking_by(name: &str) -> &'static Native {
    static LOWEST: Native = Native::new("min by", &[Any], |call, cx| extreme(call, Ordering::Less, cx));
    static HIGHEST: Native = Native::new("max by", &[Any], |call, cx| extreme(call, Ordering::Greater, cx));
    if name == "min" { &LOWEST } else { &HIGHEST }
}

fn record<'a>(call: Call<'a>, cx: &mut Context) -> Result<&'a Record> {
    let Value::Record(record) = &call.args[0] else {
        return Err(call.args[0].unfit(&format!("what `{}` is given", call.native.name), "a record"));
    };
    cx.budget.spend(60 + 40 * record.fields.len() as u64)?;
    Ok(record)
}

/// Whether it is a pool, other than one die whose faces are lists.
fn is_dice(value: &Value) -> bool {
    match value.kind() {
        Some(Kind::Die(Die::Faces(faces, _))) => !faces.iter().all(|(face, _)| matches!(face, Value::List(_))),
        _ => value.is_pool() || matches!(value, Value::Hand(_)),
    }
}

/// Reads the first argument as a list, once any dice that choose the list are thrown.
fn with_items(
    call: Call,
    cx: &mut Context,
    read: impl FnOnce(&[Value], &mut Context) -> Result<Value>,
) -> Result<Value> {
    let name = call.native.name.trim_end_matches(" by");
    let what = format!("what `{name}` is given");
    match &call.args[0] {
        pool if is_dice(pool) => {
            let written = if pool.is_pool() { pool.to_string() } else { "…".to_owned() };
            Err(pool.unfit(&what, "a list").help(format!("for a list of its dice, write: dice({written})")))
        }
        Value::Roll(_) => Ok(call.once_thrown(0)),
        list => {
            let items = list.items(&what)?;
            cx.budget.spend(60 + 50 * items.len() as u64)?;
            read(items, cx)
        }
    }
}

fn sort(call: Call, cx: &mut Context) -> Result<Value> {
    static THROWN: Native = Native::new("sort", &[Plain, Any], sort);
    let [list, by] = call.args else { unreachable!("it has two parameters") };
    if by.is_nothing() && matches!(list, Value::List(_)) && list.has_dice() {
        return THROWN.on([list.clone(), Value::Nothing], call.span, cx);
    }
    with_items(call, cx, |items, cx| {
        let ranks = ranks(items, by, call, cx)?;
        cx.budget.spend(60 * ranks.len() as u64 * u64::from(ranks.len().max(1).ilog2()))?;
        let mut order: Vec<usize> = (0..items.len()).collect();
        order.order_by(|&a, &b| likely_order(&ranks[a], &ranks[b]));
        order.array_windows().try_for_each(|&[a, b]| check_order(&ranks[a], &ranks[b]))?;
        Ok(Value::list(order.into_iter().map(|place| items[place].clone()).collect()))
    })
}

/// The first item whose rank no other's passes in the direction `wanted`.
fn extreme(call: Call, wanted: Ordering, cx: &mut Context) -> Result<Value> {
    let (by, given) = call.args.split_last().expect("`by` is given");
    let pick = |items: &[Value], cx: &mut Context| {
        let ranks = ranks(items, by, call, cx)?;
        let better =
            |best: usize, next: usize| if likely_order(&ranks[next], &ranks[best]) == wanted { next } else { best };
        let best = (0..items.len()).reduce(better).ok_or_else(|| Fault::new("an empty list has no item to pick"))?;
        ranks.iter().try_for_each(|rank| check_order(rank, &ranks[best]))?;
        Ok(items[best].clone())
    };
    if given.len() == 1 { with_items(call, cx, pick) } else { pick(given, cx) }
}

/// What each item is compared by.
fn ranks(items: &[Value], by: &Value, call: Call, cx: &mut Context) -> Result<Vec<Value>> {
    let rank = |item: &Value| {
        let rank = match (by, item) {
            (Value::Nothing, _) => item.clone(),
            (Value::Function(by), _) => by.call(std::slice::from_ref(item), call.span, cx)?,
            (Value::Text(name), Value::Record(record)) => record.field(&name.text)?.clone(),
            (Value::Text(_), _) => return Err(item.unfit("an item that is compared by a field", "a record")),
            _ => {
                return Err(by
                    .unfit("`by`", "a function, or a field's name in quotes")
                    .help("for example, by: u => u.points"));
            }
        };
        checked_rank(rank.totalled(cx)?)
    };
    items.iter().map(rank).collect()
}

fn checked_rank(rank: Value) -> Result<Value> {
    let unfit = || rank.unfit("what is put in order", "a number, a text, a target or a list of them");
    match &rank {
        Value::List(list) => list.items.iter().try_for_each(|part| checked_rank(part.clone()).map(drop))?,
        Value::Roll(_) => return Err(unfit().help("compare its average, mean(…), or a chance, P(…)")),
        Value::Text(_) | Value::Target(_) => {}
        _ if rank.is_numeric() => {}
        _ => return Err(unfit().help("say what to compare, as in by: u => u.points")),
    }
    Ok(rank)
}

/// A total order that takes each inexact number at its likeliest.
fn likely_order(a: &Value, b: &Value) -> Ordering {
    let kind = |rank: &Value| [matches!(rank, Value::Text(_)), matches!(rank, Value::Target(_)), rank.is_numeric()];
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Text(a), Value::Text(b)) => {
            // A row's label is a text even where it is a number.
            let [x, y] = [a, b].map(|it| it.text.parse().ok().filter(|n: &f64| n.is_finite()).unwrap_or(f64::INFINITY));
            x.total_cmp(&y).then_with(|| a.text.to_lowercase().cmp(&b.text.to_lowercase()))
        }
        (Value::Target(a), Value::Target(b)) => likely_order(&a.threshold, &b.threshold),
        (Value::List(a), Value::List(b)) => {
            let differing = a.items.iter().zip(&b.items).map(|(a, b)| likely_order(a, b)).find(|order| order.is_ne());
            differing.unwrap_or(a.items.len().cmp(&b.items.len()))
        }
        _ => match (a.to_number(), b.to_number()) {
            (Some(a), Some(b)) => fraction::compare(&a.best(), &b.best()),
            _ => kind(a).cmp(&kind(b)),
        },
    }
}

/// Refuses ranks of different kinds, and leaves it undecided if their errors allow either order.
fn check_order(a: &Value, b: &Value) -> Result<()> {
    match (a, b) {
        _ if a == b => Ok(()),
        (Value::Text(_), Value::Text(_)) => Ok(()),
        (Value::Target(x), Value::Target(y)) if x.at_least == y.at_least => check_order(&x.threshold, &y.threshold),
        (Value::List(x), Value::List(y)) => {
            for (x, y) in x.items.iter().zip(&y.items) {
                check_order(x, y)?;
                if likely_order(x, y).is_ne() {
                    break;
                }
            }
            Ok(())
        }
        _ => match (a.to_number(), b.to_number()) {
            (Some(a), Some(b)) => a.compare(&b).map(drop),
            _ => Err(Fault::new(format!("{} and {} cannot be put in order", a.described(), b.described()))
                .help("give every item something of one kind to be compared by")),
        },
    }
}

/// `list[first..last]`, where either end may count from the back.
pub(in crate::eval) static SLICE: Native = Native::new("[..]", &[Ending, Outcome], |call, cx| {
    let [first, last] = [1, 2].map(|end| call.args[end].whole("a place in a list or pool"));
    let (first, last) = (first?, last?);
    pick(call, cx, |items| {
        let from_front = |place: i64| if place < 0 { place.saturating_add(items.len() as i64 + 1) } else { place };
        if from_front(first) > from_front(last) {
            return Ok(Vec::new());
        }
        Ok(items[index(first, items)?..=index(last, items)?].to_vec())
    })
});

/// `list[[1, 3]]`
pub(in crate::eval) static PLACES: Native = Native::new("[[]]", &[Ending, Plain], |call, cx| {
    pick(call, cx, |items| {
        let item = |place: &Value| Ok(items[index(place.whole("a place in a list or pool")?, items)?].clone());
        call.args[1].parts().map(item).collect()
    })
});

fn index(place: i64, items: &[Value]) -> Result<usize> {
    Question::index(place, items.len(), "this list", "items")
}

/// Takes some items of the first argument. Those of a pool are its dice, highest first.
fn pick(call: Call, cx: &mut Context, take: impl FnOnce(&[Value]) -> Result<Vec<Value>>) -> Result<Value> {
    match &call.args[0] {
        Value::List(list) => {
            let items = take(&list.items)?;
            cx.budget.spend(60 + 30 * items.len() as u64)?;
            let picked = Value::list(items);
            picked.within_limits().map(|()| picked)
        }
        pool if is_dice(pool) => {
            let dice = super::function("dice").and_then(|entry| entry.run).expect("`dice` is a built-in");
            let mut args = call.args.to_vec();
            args[0] = dice.on([pool.clone()], call.span, cx)?;
            call.native.call(&mut args, call.span, cx)
        }
        Value::Roll(_) => Ok(call.once_thrown(0)),
        other => Err(other.unfit("what stands before `[`", "a list or a pool")),
    }
}
