//! Turns each value that a figure reads down and up, to see which matters most.

use std::cmp::Ordering;

use super::ranking::{Ranking, Scored};
use super::search::Search;
use super::steps::{Definition, Steps, steps};
use super::supposing::{Change, Figures, Spot};
use super::words::{blank, can_be_typed, cell, record, table};
use crate::answer::{Arm, Companion, Datum, Design, Lever, Tornado};
use crate::diagnostic::{Fault, Result};
use crate::model::{Context, Value};
use crate::number::Number;
use crate::prob::{OrderedMap, OrderedSet};

/// The figures with a lever moved, whole and one by one.
type Moved = Option<(Value, Vec<Number>)>;

/// `definitions` are those that the figures may read, in order. Each of `named` is one more lever.
pub(crate) fn levers(
    figures: &Figures,
    definitions: &[Definition],
    named: &[Change],
    cx: &mut Context,
) -> Result<Value> {
    let usual = (figures.given)(&[], cx)?.totalled(cx)?;
    let middle = numbers(figures, &usual)?;
    let mut levers = only_read(steps(definitions, figures.span, cx)?, figures, &usual, cx)?;
    let written = levers.len();
    for (spot, value) in named {
        if !spot.keys.is_empty() && !figures.read(&[spot], &[], &usual, cx)? {
            return Err(figures.never_read(spot));
        }
        levers.push(Steps { spot: (*spot).clone(), now: Value::Nothing, down: None, up: Some(value.clone()) });
    }
    let narrow = "ask about fewer figures, or a smaller one";
    let search = Search { tool: "levers", count: 2 * levers.len() as u64, things: "changes", narrow };
    let moved = search.all(cx, |index, cx| {
        let Steps { spot, now, down, up } = &levers[index as usize / 2];
        let Some(value) = [down, up][index as usize % 2] else { return Ok(None) };
        let changes = [(spot, value.clone())];
        let found = match value {
            // What the author wrote for a lever is no step to pass over.
            _ if index as usize / 2 >= written => Some((figures.given)(&changes, cx)?),
            Value::Truth(_) if value == now => Some(usual.clone()),
            _ => figures.unless_wrong(&changes, cx)?,
        };
        let each =
            found.as_ref().and_then(|found| numbers(figures, found).ok()).filter(|each| each.len() == middle.len());
        Ok(found.zip(each))
    })?;
    cx.budget.spend(3000 * (moved.len() * middle.len()) as u64)?;
    let scored = |(index, both): (u64, &[Moved])| Ok(Scored::new(index, swing(&middle, both)?.negated(), ()));
    let ranking = Ranking::of((0..).zip(moved.chunks(2)).map(scored).collect::<Result<_>>()?, levers.len());
    let item = |(at, row): (usize, &Scored<()>)| {
        let index = row.index as usize;
        let side = |side: usize| moved[2 * index + side].as_ref().map(|(found, _)| found.clone());
        let name = Value::text(&*levers[index].spot.written, 0);
        record([("name", Some(name)), ("down", side(0)), ("up", side(1)), ranking.undecided(at)])
    };
    let design = design(figures, &middle, &levers, &moved, &ranking)?;
    Ok(Value::designed(ranking.rows.iter().enumerate().map(item).collect(), design))
}

fn numbers(figures: &Figures, value: &Value) -> Result<Vec<Number>> {
    let number = |(_, figure): (String, &Value)| match figure {
        Value::Roll(_) | Value::Target(_) => {
            Err(figure.unfit("a figure", "a number").help("put mean(…) or P(…) round it"))
        }
        _ => figure.number("a figure"),
    };
    let numbers = figures.each(value).into_iter().map(number).collect::<Result<Vec<_>>>()?;
    if numbers.is_empty() { Err(Fault::new("the list of figures is empty")) } else { Ok(numbers) }
}

/// Drops the fields and cells that the figures never read. Whole columns and rows go first, since that is quicker.
fn only_read(mut levers: Vec<Steps>, figures: &Figures, usual: &Value, cx: &mut Context) -> Result<Vec<Steps>> {
    type Part = fn(&[Value]) -> &[Value];
    let shared: [Part; 3] = [|keys| &keys[keys.len() - 1..], |keys| &keys[..keys.len() - 1], |keys| keys];
    for shared in shared {
        let mut groups = OrderedMap::<_, Vec<&Spot>>::default();
        for Steps { spot, .. } in levers.iter().filter(|lever| !lever.spot.keys.is_empty()) {
            groups.entry((spot.name.as_str(), shared(&spot.keys))).or_default().push(spot);
        }
        let (groups, mut unread) = (groups.into_values().collect::<Vec<_>>(), OrderedSet::default());
        let mut open = vec![&groups[..]];
        while let Some(groups) = open.pop() {
            let spots = groups.concat();
            if spots.is_empty() || !figures.read(&spots, &[], usual, cx)? {
                unread.extend(spots.iter().map(|spot| spot.written.clone()));
            } else if groups.len() > 1 {
                open.extend(<[_; 2]>::from(groups.split_at(groups.len() / 2)));
            }
        }
        levers.retain(|lever| !unread.contains(&lever.spot.written));
    }
    Ok(levers)
}

fn mean(parts: impl ExactSizeIterator<Item = Result<Number>>, middle: &[Number]) -> Result<Number> {
    let count = Number::from(parts.len() as i64);
    let sum = parts.into_iter().try_fold(Number::from(0), |sum, part| sum.plus(&part?))?;
    Ok(sum.divided_by(&count)?.with_percent(middle.iter().all(|figure| figure.percent)))
}

/// From the lowest that a figure gets to the highest, on average over the figures.
fn swing(middle: &[Number], moved: &[Moved]) -> Result<Number> {
    let of_figure = |(at, usual): (usize, &Number)| {
        let others = || moved.iter().flatten().map(|(_, each)| &each[at]);
        let furthest = |way: Ordering| others().fold(usual.clone(), |far, figure| far.extreme(figure, way));
        if others().all(|figure| Value::from(figure.clone()) == Value::from(usual.clone())) {
            return Ok(0.into());
        }
        furthest(Ordering::Greater).minus(&furthest(Ordering::Less))
    };
    mean(middle.iter().enumerate().map(of_figure), middle)
}

fn design(
    figures: &Figures,
    middle: &[Number],
    levers: &[Steps],
    moved: &[Moved],
    ranking: &Ranking<()>,
) -> Result<Design> {
    let several = middle.len() > 1;
    let setting = |value: &Value| match value.labelled() {
        value if can_be_typed(&value) => value.datum(),
        _ => Datum::Text("changed".to_owned()),
    };
    let (mut cells, mut bars) = (Vec::new(), Vec::new());
    for row in &ranking.rows {
        let (Steps { spot, now, down, up }, index) = (&levers[row.index as usize], row.index as usize);
        let mut line = vec![Datum::Text(spot.written.clone()), cell(now.given())];
        let mut arms = [None, None];
        for (side, value) in [down, up].into_iter().enumerate() {
            line.push(value.as_ref().map_or_else(blank, setting));
            if let Some((value, (_, each))) = value.as_ref().zip(moved[2 * index + side].as_ref()) {
                let gaps = each.iter().zip(middle).map(|(figure, usual)| Ok(figure.minus(usual)?.abs()));
                let figure = if several { mean(gaps, middle)? } else { each[0].clone() };
                let shift =
                    if several { figure.to_f64() * [-1.0, 1.0][side] } else { figure.to_f64() - middle[0].to_f64() };
                arms[side] = Some(Arm { setting: setting(value).to_string(), figure, shift });
            }
            line.push(arms[side].as_ref().map_or_else(blank, |arm| Datum::Number(arm.figure.clone())));
        }
        line.push(Datum::Number(row.score.negated()));
        cells.push(line);
        let [down, up] = arms;
        let label =
            now.given().map_or_else(|| spot.written.clone(), |now| format!("{} = {}", spot.written, now.datum()));
        bars.push(Lever { label, down, up });
    }
    let mut notes = ranking.notes(|row| levers[ranking.rows[row].index as usize].spot.written.clone());
    if levers.is_empty() {
        notes.push(
            "it reads no number, truth, target or die that has a name: give one a name, as in armour = 4+".to_owned(),
        );
    }
    let (headline, [down, up]) = match middle {
        [only] => (format!("{} is {only}", figures.written), ["Down", "Up"]),
        all => (format!("How far the {} figures move, on average", all.len()), ["Move down", "Move up"]),
    };
    Ok(Design {
        headline: Some(headline),
        companion: if bars.is_empty() {
            Companion::Nothing
        } else {
            Companion::Tornado(Tornado { several, levers: bars })
        },
        notes,
        ..Design::new("levers", table(["Lever", "Now", "Lowered to", down, "Raised to", up, "Swing"], cells))
    })
}
