//! Prices a roster from how many of each unit it takes to break even with each other.

use std::sync::Arc;

use super::least_squares::{Difference, largest_group, levels};
use super::search::Search;
use super::words::{blank, listed, named_items, record, table};
use crate::answer::{Companion, Datum, Design, Table};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine;
use crate::model::{Accuracy, Closure, Context, Value, Verdict};
use crate::number::{Estimate, Interval, Method, Number};
use crate::syntax::ast::Format;

const USUAL_SIZE: i64 = 10;
const USUAL_BASE: i64 = 10;
/// A unit that has not broken even at this many times its size never will.
const HARD_COUNTER: u64 = 5;
const NARROW: &str = "price fewer units at a time, or give a smaller `size`";

struct Unit<'a> {
    label: String,
    value: &'a Value,
    size: u64,
    now: Option<Number>,
}

struct Roster<'a> {
    units: Vec<Unit<'a>>,
    duel: &'a Arc<Closure>,
    span: Span,
}

/// A unit at its own size, against more and more of another.
struct Scan {
    /// From none of the other on.
    edges: Vec<Number>,
    /// How many of the other break even, if any number does.
    even: Option<Number>,
}

/// Two units, the earlier first, each scanned against the other unless the first scan found a hard counter.
struct Pairing {
    units: [usize; 2],
    scans: Vec<Scan>,
}

/// What the points of a unit leave out: whom it does best and worst against, with how much more it is worth there.
type Departures = Option<[(usize, Number); 2]>;

/// The arguments are the units, the duel, `size`, `base` and `now`. The last three may be left out.
pub(crate) fn fair_points(args: &[Value], span: Span, cx: &mut Context) -> Result<Value> {
    let [units, duel, size, base, now] = args else { unreachable!("it has five parameters") };
    if base.given().and(now.given()).is_some() {
        return Err(Fault::new("`base` and `now` each set the scale of the points")
            .help("give `now` to keep the roster's total, or `base` to fix the first unit's cost"));
    }
    let base = base.given().map_or(Ok(USUAL_BASE.into()), |base| above_zero(base, "`base`"))?;
    let roster = Roster::of(units, duel, size, now, span, cx)?;
    let count = roster.units.len();
    let pairs =
        |things| Search { tool: "fair_points", count: count as u64 * (count as u64 - 1) / 2, things, narrow: NARROW };
    let pairings = pairs("pairs of units").all(cx, |index, cx| roster.pairing(pair_at(index), cx))?;
    let differences = pairings.iter().filter_map(|pairing| roster.difference(pairing).transpose());
    let differences = differences.collect::<Result<Vec<_>>>()?;
    cx.budget.spend(10 * (count as u64).pow(3) + 20_000 * differences.len() as u64)?;
    let points = roster.points(&differences, &base)?;
    for points in points.iter().flatten() {
        cx.accuracy.include(Accuracy::new(points.method(), points.error().unwrap_or(0.0)));
    }
    let departures = (0..count).map(|unit| departures(unit, &differences, &points)).collect::<Result<Vec<_>>>()?;
    let at_equal_points = pairs("pairs at equal points").all(cx, |index, cx| {
        let pairing = &pairings[index as usize];
        Ok([roster.at_equal_points(pairing, 0, &points, cx)?, roster.at_equal_points(pairing, 1, &points, cx)?])
    })?;
    let item = |(at, unit): (usize, &Unit)| {
        let against = |end: usize| departures[at].as_ref().map(|ends| roster.units[ends[end].0].value.clone());
        record([
            ("unit", Some(unit.value.clone())),
            ("now", unit.now.clone().map(Value::from)),
            ("points", points[at].clone().map(Value::from)),
            ("best_against", against(0)),
            ("worst_against", against(1)),
        ])
    };
    let design = Design {
        companion: roster.heat_map(&pairings, at_equal_points),
        notes: roster.notes(&pairings, &points),
        ..roster.design(&points, &departures)?
    };
    Ok(Value::designed(roster.units.iter().enumerate().map(item).collect(), design))
}

/// The pairs go (0, 1), (0, 2), (1, 2), (0, 3) and so on.
fn pair_at(index: u64) -> [usize; 2] {
    let later = (8 * index + 1).isqrt().div_ceil(2);
    [index - later * (later - 1) / 2, later].map(|unit| unit as usize)
}

fn above_zero(value: &Value, what: &str) -> Result<Number> {
    let number = value.number(what)?;
    if number.to_f64() > 0.0 { Ok(number.with_percent(false)) } else { Err(value.unfit(what, "above zero")) }
}

fn departures(unit: usize, differences: &[Difference], points: &[Option<Number>]) -> Result<Departures> {
    let mut all = Vec::new();
    for Difference { a, b, by } in differences.iter().filter(|pair| pair.a == unit || pair.b == unit) {
        let (other, by) = if *a == unit { (*b, Number::from(*by)) } else { (*a, Number::from(*by).negated()) };
        let (Some(own), Some(theirs)) = (&points[unit], &points[other]) else { continue };
        all.push((other, by.exp()?.times(theirs)?.divided_by(own)?.minus(&1.into())?.with_percent(true)));
    }
    // Where only rounding parts them, the first stands.
    let furthest = |sign: f64| {
        let further = |a: &Number, b: &Number| sign * (a.to_f64() - b.to_f64()) > 1e-9;
        all.iter().reduce(|kept, next| if further(&next.1, &kept.1) { next } else { kept }).cloned()
    };
    Ok(furthest(1.0).zip(furthest(-1.0)).map(Into::into))
}

impl<'a> Roster<'a> {
    fn of(units: &'a Value, duel: &'a Value, size: &Value, now: &Value, span: Span, cx: &mut Context) -> Result<Self> {
        let items = named_items(units).ok_or_else(|| units.unfit("the units", "a list, such as a sheet"))?;
        if items.len() < 2 {
            return Err(Fault::new("points compare units, so there must be at least two"));
        }
        let Value::Function(duel) = duel else {
            return Err(duel.unfit("the duel", "a function").help("write: duel(a, n, b, m) = fight(…).result"));
        };
        let mut units = Vec::new();
        for (place, (name, value)) in items.into_iter().enumerate() {
            let written = Some(value.datum().to_string()).filter(|written| written.len() <= 24);
            let label = name.map(str::to_owned).or(written).unwrap_or_else(|| format!("unit {}", place + 1));
            let mut read = |given: &Value| match given {
                Value::Function(of_unit) => of_unit.call(std::slice::from_ref(value), span, cx),
                same => Ok(same.clone()),
            };
            let mut unit = || {
                let size = read(size)?.given().unwrap_or(&Value::Int(USUAL_SIZE)).clone();
                let size = above_zero(&size, "`size`").and_then(|_| size.natural("`size`"))?;
                let now = read(now)?.given().map(|now| above_zero(now, "`now`, the cost of one model,")).transpose()?;
                Ok(Unit { label: label.clone(), value, size, now })
            };
            units.push(unit().map_err(|fault: Fault| fault.when("unit", &label))?);
        }
        Ok(Self { units, duel, span })
    }

    /// P(win) − P(loss) for the first role.
    fn lead(&self, sides: [(usize, u64); 2], cx: &mut Context) -> Result<Number> {
        let [a, b] = sides.map(|(unit, models)| [self.units[unit].value.clone(), Value::Int(models as i64)]);
        let lead = |cx: &mut Context| {
            cx.budget.spend(3000)?;
            // Fractions for a fight are long, and the logarithms would not keep them.
            let chances =
                engine::chances_in_floats(&self.duel.call(&[a, b].concat(), self.span, cx)?.totalled(cx)?, cx)?;
            if let Some(other) = chances.outcomes().iter().find(|outcome| Verdict::of(outcome).is_none()) {
                let fault = format!("a duel must end in win, draw or loss, but one outcome is {}", other.described());
                return Err(
                    Fault::new(fault).help("write fight(…).result, or set two rolls against each other: a vs b")
                );
            }
            let [win, loss] = [Verdict::Win, Verdict::Loss]
                .map(|verdict| chances.chance_that(|outcome| Verdict::of(outcome) == Some(verdict), cx));
            win?.minus(&loss?)
        };
        let [a, b] = sides.map(|(unit, models)| move || format!("{models} of {}", self.units[unit].label));
        lead(cx).map_err(|fault| fault.when("duel", format!("{} against {}", a(), b())))
    }

    /// Of `unit` at its size against so many of `other`, over both roles.
    fn edge(&self, [unit, other]: [usize; 2], models: u64, cx: &mut Context) -> Result<Number> {
        let (ours, theirs) = ((unit, self.units[unit].size), (other, models));
        Ok(self
            .lead([ours, theirs], cx)?
            .minus(&self.lead([theirs, ours], cx)?)?
            .divided_by(&2.into())?
            .with_percent(false))
    }

    /// Morale may make an edge fall and rise again, so no number is skipped on the way to the first zero.
    fn scan(&self, units: [usize; 2], cx: &mut Context) -> Result<Scan> {
        let mut edges = vec![Number::from(1)];
        for models in 1..=self.units[units[1]].size.saturating_mul(HARD_COUNTER) {
            let edge = self.edge(units, models, cx)?;
            let is_even = match edge.method() {
                Method::Sample { .. } => edge.to_f64() <= 0.0,
                // Twins break even exactly, which floats show only as an error round zero.
                _ => edge.orderings(&0.into()).0.is_le(),
            };
            edges.push(edge);
            if let (true, [.., before, after]) = (is_even, &edges[..]) {
                let share = match before.divided_by(&before.minus(after)?) {
                    Err(fault) if fault.cause == Cause::Undecided => {
                        let anywhere = Estimate::bounded(0.5, Interval { low: 0.0, high: 1.0 });
                        Estimate { method: after.method().weaker(before.method()), ..anywhere }.into()
                    }
                    share => share?,
                };
                return Ok(Scan { even: Some(share.plus(&(models as i64 - 1).into())?), edges });
            }
        }
        Ok(Scan { edges, even: None })
    }

    fn pairing(&self, units @ [a, b]: [usize; 2], cx: &mut Context) -> Result<Pairing> {
        let mut scans = vec![self.scan(units, cx)?];
        if scans[0].even.is_some() {
            scans.push(self.scan([b, a], cx)?);
        }
        Ok(Pairing { units, scans })
    }

    /// The mean of what the two scans say of the logarithm of the first unit's worth in the second.
    fn difference(&self, Pairing { units: [a, b], scans }: &Pairing) -> Result<Option<Difference>> {
        let [Scan { even: Some(of_b), .. }, Scan { even: Some(of_a), .. }] = &scans[..] else { return Ok(None) };
        let worth = |even: &Number, unit: usize| even.divided_by(&(self.units[unit].size as i64).into())?.ln();
        let by = worth(of_b, *a)?.minus(&worth(of_a, *b)?)?.divided_by(&2.into())?;
        Ok(Some(Difference { a: *a, b: *b, by: by.near() }))
    }

    fn points(&self, differences: &[Difference], base: &Number) -> Result<Vec<Option<Number>>> {
        let group = largest_group(self.units.len(), differences);
        let others = levels(&group, differences).into_iter().skip(1).map(|level| Number::from(level).exp());
        let worths = [Ok(1.into())].into_iter().chain(others).collect::<Result<Vec<Number>>>()?;
        let total = |parts: &[Number]| parts.iter().try_fold(Number::from(0), |sum, part| sum.plus(part));
        let scale = match group.iter().map(|&unit| self.units[unit].now.clone()).collect::<Option<Vec<_>>>() {
            Some(now) => total(&now)?.divided_by(&total(&worths)?)?,
            None => base.clone(),
        };
        let mut points = vec![None; self.units.len()];
        for (unit, worth) in group.into_iter().zip(worths) {
            points[unit] = Some(worth.times(&scale)?);
        }
        Ok(points)
    }

    /// How often one side of a pair, at its size, beats the same points of the other. A draw counts as half.
    fn at_equal_points(
        &self,
        pair: &Pairing,
        side: usize,
        points: &[Option<Number>],
        cx: &mut Context,
    ) -> Result<Datum> {
        let units @ [unit, other] = [pair.units[side], pair.units[1 - side]];
        let (Some(own), Some(theirs)) = (&points[unit], &points[other]) else { return Ok(blank()) };
        let models = own.divided_by(theirs)?.times(&(self.units[unit].size as i64).into())?;
        let fewer = models.to_f64() as u64;
        if fewer >= self.units[other].size.saturating_mul(HARD_COUNTER) {
            return Ok(blank());
        }
        let [before, after] = [fewer, fewer + 1].map(|models| {
            match pair.scans.get(side).and_then(|scan| scan.edges.get(models as usize)) {
                Some(known) => Ok(known.clone()),
                None if models == 0 => Ok(1.into()),
                None => self.edge(units, models, cx),
            }
        });
        let (before, share) = (before?, models.minus(&(fewer as i64).into())?);
        let edge = before.plus(&after?.minus(&before)?.times(&share)?)?;
        Ok(Datum::Number(edge.plus(&1.into())?.divided_by(&2.into())?.with_percent(true)))
    }

    fn label(&self, unit: usize) -> Datum {
        Datum::Text(self.units[unit].label.clone())
    }

    fn heat_map(&self, pairings: &[Pairing], chances: Vec<[Datum; 2]>) -> Companion {
        let labels: Vec<_> = (0..self.units.len()).map(|unit| self.label(unit)).collect();
        let mut cells = vec![vec![blank(); labels.len()]; labels.len()];
        for (&Pairing { units: [a, b], .. }, both) in pairings.iter().zip(chances) {
            [cells[a][b], cells[b][a]] = both;
        }
        if !cells.iter().flatten().any(|cell| matches!(cell, Datum::Number(_))) {
            return Companion::Nothing;
        }
        let (row_name, column_name) = ("Unit".to_owned(), Some("against".to_owned()));
        Companion::Pairings(Table { row_name, column_name, rows: labels.clone(), columns: labels, cells })
    }

    fn design(&self, points: &[Option<Number>], departures: &[Departures]) -> Result<Design> {
        let number = |number: &Option<Number>| number.clone().map_or_else(blank, Datum::Number);
        let has_now = self.units[0].now.is_some();
        let mut cells = Vec::new();
        for (at, unit) in self.units.iter().enumerate() {
            let mut row = vec![self.label(at)];
            row.extend(has_now.then(|| number(&unit.now)));
            row.push(number(&points[at]));
            row.extend(match &departures[at] {
                Some([(best, more), (worst, less)]) => {
                    [self.label(*best), Datum::Number(more.abs()), self.label(*worst), Datum::Number(less.abs())]
                }
                None => std::array::from_fn(|_| blank()),
            });
            cells.push(row);
        }
        let (cost, share) = (Some(Format::Decimals(2)), Some(Format::Percent(0)));
        let rest = [("Best against", None), ("Better by", share), ("Worst against", None), ("Worse by", share)];
        let columns: Vec<_> =
            has_now.then_some(("Now", None)).into_iter().chain([("Points", cost)]).chain(rest).collect();
        let headings = ["Unit"].into_iter().chain(columns.iter().map(|(heading, _)| *heading));
        let formats = columns.iter().map(|(_, format)| *format).collect();
        Ok(Design { formats, ..Design::new("fair_points", table(headings, cells)) })
    }

    fn notes(&self, pairings: &[Pairing], points: &[Option<Number>]) -> Vec<String> {
        let mut victims = vec![Vec::new(); self.units.len()];
        for Pairing { units, scans } in pairings {
            if let Some(side) = scans.iter().position(|scan| scan.even.is_none()) {
                victims[units[side]].push(&self.units[units[1 - side]].label);
            }
        }
        let mut notes = vec![
            "points are for one model; better and worse say how far its worth in that pairing is from them".to_owned(),
        ];
        for (unit, victims) in self.units.iter().zip(victims).filter(|(_, victims)| !victims.is_empty()) {
            notes.push(format!("left out of the fit: {} is a hard counter to {}", unit.label, listed(victims)));
        }
        let unpriced: Vec<_> = self.units.iter().zip(points).filter(|(_, points)| points.is_none()).collect();
        if !unpriced.is_empty() {
            let names = listed(unpriced.iter().map(|(unit, _)| &unit.label));
            notes.push(format!("there are no points for {names}, which no even fight links to the rest"));
        }
        notes
    }
}
