//! Tries every combination of some values, for the ones that bring figures nearest to what is wanted.

use std::cmp::Ordering;

use super::ranking::{Ranking, SHOWN, Scored, thin};
use super::search::Search;
use super::steps::places;
use super::supposing::{Change, Figures, Spot};
use super::words::{can_be_typed, cell, listed, record, table};
use crate::answer::{Datum, Design, Offer, Setting};
use crate::diagnostic::{Fault, Result, Span};
use crate::engine::{self, statistics};
use crate::model::{Context, Value};
use crate::number::Number;
use crate::number::format::thousands;
use crate::sorting::Sorting;

/// With more figures than this, a row shows only the one that is furthest off.
const MOST_COLUMNS: usize = 6;

/// A spot, and the values to try there.
type Dial<'a> = (&'a Spot, &'a [Value]);

/// `tries` has a list of values for each spot.
pub(crate) fn tune(figures: &Figures, wanted: &Value, tries: &[Change], cx: &mut Context) -> Result<Value> {
    let dials =
        tries.iter().map(|(spot, values)| Ok((*spot, values_for(spot, values)?))).collect::<Result<Vec<_>>>()?;
    let count = dials.iter().fold(1u64, |count, (_, values)| count.saturating_mul(values.len() as u64));
    for (spot, _) in dials.iter().filter(|(spot, _)| !spot.keys.is_empty()) {
        if !is_ever_read(figures, spot, &dials, cx)? {
            return Err(figures.never_read(spot));
        }
    }
    let narrow = narrowing(&dials);
    let tried = |index: u64, cx: &mut Context| {
        let changes = combination(&dials, index);
        let mut scored = || {
            let found = (figures.given)(&changes, cx)?.totalled(cx)?;
            let mut most = Number::from(0).with_percent(true);
            pair_up(&found, wanted, &mut |figure, wanted| {
                most = most.extreme(&miss(figure, wanted, figures.span, cx)?, Ordering::Greater);
                Ok(())
            })?;
            Ok(Scored::new(index, most, found))
        };
        scored().map_err(|fault| noting(fault, &changes))
    };
    let search = Search { tool: "tune", count, things: "combinations", narrow: &narrow };
    let ranking = Ranking::of(search.thinned(cx, tried, |rows| thin(rows, SHOWN))?, SHOWN);
    let item = |(at, row): (usize, &Scored<Value>)| {
        let values = combination(&dials, row.index).into_iter().map(|(spot, value)| (&*spot.written, Some(value)));
        let rest =
            [("figures", Some(row.item.clone())), ("miss", Some(row.score.clone().into())), ranking.undecided(at)];
        record(values.chain(rest))
    };
    let design = design(figures, wanted, &dials, &ranking, cx)?;
    Ok(Value::designed(ranking.rows.iter().enumerate().map(item).collect(), design))
}

fn values_for<'a>(spot: &Spot, values: &'a Value) -> Result<&'a [Value]> {
    let name = &spot.written;
    if ["figures", "miss", "undecided"].contains(&&**name) {
        return Err(Fault::new(format!(
            "`tune` gives a field `{name}` of its own, so it cannot try values for that name"
        ))
        .help(format!("call yours something else, such as `my_{name}`")));
    }
    match values.items(&format!("what is tried for `{name}`"))? {
        [] => Err(Fault::new(format!("the list of values for `{name}` is empty")).help("a range runs upward: 1..6")),
        values => Ok(values),
    }
}

/// The last dial turns fastest.
fn combination<'a>(dials: &[Dial<'a>], mut index: u64) -> Vec<Change<'a>> {
    let mut changes = Vec::with_capacity(dials.len());
    for (spot, values) in dials.iter().rev() {
        changes.push((*spot, values[(index % values.len() as u64) as usize].clone()));
        index /= values.len() as u64;
    }
    changes.reverse();
    changes
}

/// One dial may decide whether another is read, so only a spot that no combination of the others reads is unread.
fn is_ever_read(figures: &Figures, spot: &Spot, dials: &[Dial], cx: &mut Context) -> Result<bool> {
    const MOST_TRIED: u64 = 200;
    let others: Vec<Dial> = dials.iter().filter(|(other, _)| !std::ptr::eq(*other, spot)).copied().collect();
    let combinations = others.iter().fold(1u64, |count, (_, values)| count.saturating_mul(values.len() as u64));
    if combinations > MOST_TRIED {
        return Ok(true);
    }
    for index in 0..combinations {
        let changes = combination(&others, index);
        let Some(usual) = figures.unless_wrong(&changes, cx)? else { return Ok(true) };
        if figures.read(&[spot], &changes, &usual, cx)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn noting(fault: Fault, changes: &[Change]) -> Fault {
    changes.iter().fold(fault, |fault, (spot, value)| fault.when(&spot.written, value.labelled()))
}

fn narrowing(dials: &[Dial]) -> String {
    let mut dials = dials.to_vec();
    dials.order_by_key(|(_, values)| std::cmp::Reverse(values.len()));
    let long =
        dials.iter().take(3).map(|(spot, values)| format!("`{}` has {}", spot.written, thousands(values.len() as u64)));
    format!("try fewer values ({}): a range can go in steps, as in 10..100 by 10", listed(long))
}

/// The ends of `{from: 40%, to: 60%}`, either of which may be left out.
fn band(wanted: &Value) -> Option<[Option<&Value>; 2]> {
    let Value::Record(record) = wanted else { return None };
    let ends = ["from", "to"].map(|end| record.field(end).ok());
    (!record.fields.is_empty() && ends.iter().flatten().count() == record.fields.len()).then_some(ends)
}

/// Visits each figure with what is wanted of it.
fn pair_up<'a>(
    figures: &'a Value,
    wanted: &'a Value,
    visit: &mut dyn FnMut(&'a Value, &'a Value) -> Result<()>,
) -> Result<()> {
    let mismatch = |message: String| Fault::new(message).help("give one wanted value for each figure, or one for all");
    let is_single = band(wanted).is_some() || !matches!(wanted, Value::List(_) | Value::Record(_));
    match (figures, wanted) {
        (Value::List(list), _) if list.items.is_empty() => Err(Fault::new("the list of figures is empty")),
        (Value::List(own), Value::List(list)) if own.items.len() == list.items.len() => {
            own.items.iter().zip(&list.items).try_for_each(|(figure, wanted)| pair_up(figure, wanted, visit))
        }
        (_, Value::List(list)) if let [for_all] = &list.items[..] => pair_up(figures, for_all, visit),
        (Value::Record(own), Value::List(list)) if own.fields.len() == list.items.len() => {
            figures.parts().zip(&list.items).try_for_each(|(figure, wanted)| pair_up(figure, wanted, visit))
        }
        (Value::Record(own), Value::Record(fields)) if !is_single && own.fields.len() == fields.fields.len() => {
            own.fields.iter().try_for_each(|(name, figure)| pair_up(figure, fields.field(name.as_str())?, visit))
        }
        (Value::List(_) | Value::Record(_), _) if is_single => {
            figures.parts().try_for_each(|figure| pair_up(figure, wanted, visit))
        }
        _ if is_single => visit(figures, wanted),
        (_, Value::List(list)) => {
            let count = figures.parts().count().max(1);
            let there = if count == 1 { "there is 1 figure".to_owned() } else { format!("there are {count} figures") };
            Err(mismatch(format!("{there}, but {} wanted values", list.items.len())))
        }
        _ => Err(wanted.unfit("what is wanted", "a number, a roll or a band").help("a band is {from: 40%, to: 60%}")),
    }
}

fn miss(figure: &Value, wanted: &Value, span: Span, cx: &mut Context) -> Result<Number> {
    cx.budget.spend(1500)?;
    let is_roll = |value: &Value| matches!(value, Value::Roll(_) | Value::Target(_));
    if is_roll(wanted) && is_roll(figure) {
        let [own, wanted] = [figure, wanted].map(|roll| engine::chances(&roll.clone().thrown(span), cx));
        return statistics::distance(&own?, &wanted?, cx);
    }
    if is_roll(figure) || is_roll(wanted) {
        let message = format!("a figure is {}, but what is wanted of it is {}", figure.described(), wanted.described());
        return Err(Fault::new(message).help("put P(…) or mean(…) round the roll, or set a roll against a roll"));
    }
    let figure = figure.number("each figure")?;
    let past = |end: &Number, gap: Number| match figure.percent || end.percent {
        true => Ok(gap.with_percent(true)),
        false if end.to_i64() == Some(0) => Ok(gap.with_percent(false)),
        false => Ok(gap.divided_by(&end.abs())?.with_percent(true)),
    };
    let number = |end: &Value| match end.number("what is wanted")? {
        bare if figure.percent && !bare.percent && bare.to_f64() > 1.0 && figure.to_f64() <= 1.0 => {
            Err(end.unfit("a wanted chance", "from 0% to 100%").help(format!("for a percentage, write: {end}%")))
        }
        number => Ok(number),
    };
    let Some(ends) = band(wanted) else {
        let wanted = number(wanted)?;
        return past(&wanted, figure.minus(&wanted)?.abs());
    };
    let [from, to] = ends.map(|end| end.map(number).transpose());
    let (from, to, mut most) = (from?, to?, Number::from(0).with_percent(true));
    if from.as_ref().zip(to.as_ref()).is_some_and(|(from, to)| from.to_f64() > to.to_f64()) {
        return Err(Fault::new(format!("the band {wanted} runs downward")).help("`from` is its lower end"));
    }
    if let Some(from) = from {
        most = most.extreme(&past(&from, from.minus(&figure)?)?, Ordering::Greater);
    }
    if let Some(to) = to {
        most = most.extreme(&past(&to, figure.minus(&to)?)?, Ordering::Greater);
    }
    Ok(most)
}

/// `4`, `40% to 60%` or `at least 3`.
fn in_words(wanted: &Value, figure: &Value) -> String {
    let is_chance = matches!(figure, Value::Number(number) if number.percent);
    let end = |end: &Value| match end.to_number() {
        Some(number) if is_chance => number.with_percent(true).to_string(),
        _ => end.datum().to_string(),
    };
    match band(wanted) {
        Some([Some(from), Some(to)]) => format!("{} to {}", end(from), end(to)),
        Some([Some(from), None]) => format!("at least {}", end(from)),
        Some([None, Some(to)]) => format!("at most {}", end(to)),
        _ => end(wanted),
    }
}

fn design(
    figures: &Figures,
    wanted: &Value,
    dials: &[Dial],
    ranking: &Ranking<Value>,
    cx: &mut Context,
) -> Result<Design> {
    let mut found = Vec::new();
    for row in &ranking.rows {
        let mut wants = Vec::new();
        pair_up(&row.item, wanted, &mut |_, wanted| {
            wants.push(wanted);
            Ok(())
        })?;
        found.push(figures.each(&row.item).into_iter().zip(wants).collect::<Vec<_>>());
    }
    let in_columns = found[0].len() <= MOST_COLUMNS && found.iter().all(|row| row.len() == found[0].len());
    let mut headings: Vec<String> =
        ["#"].into_iter().chain(dials.iter().map(|(spot, _)| &*spot.written)).map(Into::into).collect();
    if in_columns {
        headings.extend(
            found[0].iter().map(|((name, figure), wanted)| format!("{name}, for {}", in_words(wanted, figure))),
        );
    } else {
        headings.extend(["Furthest off", "Is", "For"].map(String::from));
    }
    headings.push("Miss".to_owned());
    let (mut cells, mut offers) = (Vec::new(), Vec::new());
    for ((rank, row), found) in (1..).zip(&ranking.rows).zip(found) {
        let changes = combination(dials, row.index);
        let mut line = vec![Datum::Number(Number::from(rank))];
        line.extend(changes.iter().map(|(_, value)| cell(Some(value))));
        if in_columns {
            line.extend(found.iter().map(|((_, figure), _)| cell(Some(figure))));
        } else {
            let misses = found.iter().map(|((_, figure), wanted)| Ok(miss(figure, wanted, figures.span, cx)?.to_f64()));
            let misses = misses.collect::<Result<Vec<_>>>()?;
            let furthest = (0..misses.len()).rev().max_by(|&a, &b| misses[a].total_cmp(&misses[b]));
            line.extend(match furthest.filter(|&at| misses[at] > 0.0).map(|at| &found[at]) {
                Some(((name, figure), wanted)) => {
                    [Datum::Text(name.clone()), cell(Some(figure)), Datum::Text(in_words(wanted, figure))]
                }
                None => [None; 3].map(cell),
            });
        }
        line.push(Datum::Number(row.score.clone()));
        cells.push(line);
        offers.push(offer(&changes));
    }
    Ok(Design {
        headline: Some(format!("Nearest: {}", offers[0].label)),
        notes: ranking.notes(|row| format!("#{}", row + 1)),
        offers,
        ..Design::new("tune", table(headings, cells))
    })
}

fn offer(changes: &[Change]) -> Offer {
    let words: Vec<_> =
        changes.iter().map(|(spot, value)| format!("{} = {}", spot.written, value.labelled())).collect();
    let setting = |(spot, value): &Change| Setting {
        name: spot.name.to_string(),
        is_new: false,
        keys: spot.keys.iter().map(Value::datum).collect(),
        written: can_be_typed(value).then(|| as_typed(value)),
    };
    Offer { label: words.join(", "), values: changes.iter().map(setting).collect() }
}

/// A decimal stays one, so that it keeps its stepper.
fn as_typed(value: &Value) -> String {
    let decimal = if let Value::Number(number) = value { places(number).map(|places| (number, places)) } else { None };
    match (decimal, value) {
        (Some((number, places)), _) => number.figure(Some(places)),
        (None, Value::Roll(_) | Value::Target(_)) => value.to_string(),
        _ => value.datum().expression(),
    }
}
