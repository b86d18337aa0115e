//! Finds the rolls that come nearest to some wanted chances, or to another roll.
//!
//! Every candidate is first fitted in plain floats. Those that may be among the nearest are then fitted again with
//! the chances as they are, so that misses are exact and equal ones are seen to be equal.

use std::cmp::Ordering;

use super::common_rolls::{common_rolls, usual_rolls};
use super::ranking::{Ranking, SHOWN, Scored};
use super::search::Search;
use super::whole_roll::{WholeRoll, chance_of};
use super::words::{can_be_typed, listed, named_items, record, table};
use crate::answer::{Datum, Design, Offer, Setting};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::engine::{self, statistics};
use crate::model::{Context, Op, Value};
use crate::number::{Number, fraction};
use crate::settings::MethodChoice;
use crate::sorting::Sorting;

/// Far more than plain floats can be off by.
const SLACK: f64 = 1e-9;
const MOST_SHIFTS: i64 = 10_000_000;

enum Wanted {
    Chances { chances: Vec<Number>, rough: Vec<f64>, even: bool },
    Roll(WholeRoll),
}

/// A candidate, made to fit.
struct Fit {
    rule: Value,
    /// What was added to it.
    shift: i64,
    /// For each wanted chance: the threshold, the target and its chance.
    needs: Vec<(i64, Value, Number)>,
}

/// `among` and `even` may be left out.
pub(crate) fn rules_for(wanted: &Value, among: &Value, even: &Value, span: Span, cx: &mut Context) -> Result<Value> {
    let wanted = Wanted::of(wanted, even.given().map_or(Ok(false), |even| even.truth("`even`"))?, span, cx)?;
    let is_usual = among.is_nothing() && cx.settings.method == MethodChoice::Auto;
    let known = if is_usual { usual_rolls(span, cx)? } else { Vec::new() };
    let among = match among {
        _ if is_usual => Value::list(known.iter().map(|one| one.roll.clone()).collect()),
        Value::Nothing => common_rolls(&Value::Nothing, &Value::Nothing, span, cx)?,
        Value::Roll(_) => Value::list(vec![among.clone()]),
        given => given.clone(),
    };
    let candidates = named_items(&among).ok_or_else(|| among.unfit("`among`", "a list of rolls"))?;
    if candidates.is_empty() {
        return Err(Fault::new("`among` is empty, so there is no rule to try").help("write: among: [d6, 2d6, d10]"));
    }
    let narrow = "give fewer rolls for `among`, or smaller ones";
    let search = Search { tool: "rules_for", count: candidates.len() as u64, things: "rolls", narrow };
    let roughly = |index: u64, cx: &mut Context| {
        let roll = match candidates[index as usize].1 {
            _ if is_usual => known[index as usize].clone(),
            roll @ Value::Roll(_) => WholeRoll::of(roll, "each of `among`", span, cx)?,
            other => return Err(other.unfit("each of `among`", "a roll").help("write: among: [d6, 2d6, d10]")),
        };
        Ok((wanted.rough_miss(&roll, cx)?, index, roll))
    };
    let mut rows = Vec::new();
    for (_, index, roll) in search.thinned(cx, roughly, keep_finalists)? {
        let (miss, fit) = wanted.fit(&roll, span, cx)?;
        rows.push(Scored::new(index, miss, fit));
    }
    let ranking = Ranking::of(rows, SHOWN);
    let labels: Vec<_> = ranking.rows.iter().map(|row| label(row, candidates[row.index as usize].0)).collect();
    let item = |(at, Scored { score, item: Fit { rule, needs, .. }, .. }): (usize, &Scored<Fit>)| {
        let list = |items: Vec<Value>| (!items.is_empty()).then(|| Value::list(items));
        record([
            ("rule", Some(rule.clone())),
            ("targets", list(needs.iter().map(|(_, target, _)| target.clone()).collect())),
            ("chances", list(needs.iter().map(|(.., chance)| chance.clone().into()).collect())),
            ("miss", Some(score.clone().into())),
            ranking.undecided(at),
        ])
    };
    Ok(Value::designed(ranking.rows.iter().enumerate().map(item).collect(), wanted.design(&ranking, &labels)))
}

/// Those that may be among the nearest, and the next.
fn keep_finalists(rows: &mut Vec<(f64, u64, WholeRoll)>) {
    rows.order_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    if let Some(last) = rows.get(SHOWN - 1).map(|row| row.0) {
        rows.truncate(rows.partition_point(|row| row.0 <= last + SLACK) + 1);
    }
}

/// A rule with no notation goes by its name, or else by its place.
fn label(row: &Scored<Fit>, name: Option<&str>) -> String {
    let name = match name {
        None if can_be_typed(&row.item.rule) => return row.item.rule.to_string(),
        None => format!("among[{}]", row.index + 1),
        Some(name) => name.to_owned(),
    };
    match row.item.shift {
        0 => name,
        shift => format!("{name} {} {}", if shift < 0 { '-' } else { '+' }, shift.abs()),
    }
}

impl Wanted {
    fn of(wanted: &Value, even: bool, span: Span, cx: &mut Context) -> Result<Self> {
        let items = match wanted {
            Value::Roll(_) if even => {
                return Err(Fault::new("`even` spaces the targets for a list of chances, but this is a roll")
                    .help("leave it out, or list the chances: rules_for([25%, 50%, 75%], even: true)"));
            }
            Value::Roll(_) => {
                let help = "for one chance, write rules_for(P(…)); for a table of any outcomes, write lookup(…)";
                let advised = |fault: Fault| if fault.help.is_none() { fault.help(help) } else { fault };
                return WholeRoll::of(wanted, "what is wanted", span, cx).map(Self::Roll).map_err(advised);
            }
            Value::List(list) => &list.items,
            one => std::slice::from_ref(one),
        };
        if items.is_empty() {
            return Err(Fault::new("the list of wanted chances is empty").help("write: rules_for([25%, 50%, 75%])"));
        }
        let chances = items.iter().map(|item| chance(item, span, cx)).collect::<Result<Vec<_>>>()?;
        Ok(Self::Chances {
            rough: chances.iter().map(Number::to_f64).collect(),
            even: even && chances.len() > 1,
            chances,
        })
    }

    fn rough_miss(&self, roll: &WholeRoll, cx: &mut Context) -> Result<f64> {
        Ok(match self {
            Self::Roll(wanted) => shifts(wanted, roll, cx)?.0,
            Self::Chances { rough, even: true, .. } => ladders(rough, roll, cx)?.0,
            Self::Chances { rough, .. } => {
                cx.budget.spend(60 * rough.len() as u64)?;
                let gap = |&chance: &f64| {
                    let [above, below] = roll.thresholds_around(chance).map(|need| roll.roughly_at_least(need));
                    (above - chance).abs().min((below - chance).abs())
                };
                rough.iter().map(gap).fold(0.0, f64::max)
            }
        })
    }

    fn fit(&self, roll: &WholeRoll, span: Span, cx: &mut Context) -> Result<(Number, Fit)> {
        let (chances, rough, even) = match self {
            Self::Chances { chances, rough, even } => (chances, rough, *even),
            Self::Roll(wanted) => {
                return nearest(shifts(wanted, roll, cx)?.1, |shift| {
                    let op = if shift < 0 { Op::Subtract } else { Op::Add };
                    let rule = roll.roll.clone();
                    let rule = if shift == 0 { rule } else { op.apply(rule, Value::Int(shift.abs()), span, cx)? };
                    let miss = statistics::distance(&wanted.chances, &engine::chances(&rule, cx)?, cx)?;
                    Ok((miss, Fit { rule, shift, needs: Vec::new() }))
                });
            }
        };
        let need = |threshold: i64, wanted: &Number, cx: &mut Context| {
            cx.budget.spend(1000)?;
            let chance = roll.at_least(threshold, span, cx)?;
            Ok((chance.minus(wanted)?.abs(), (threshold, roll.target(threshold), chance)))
        };
        let together = |needs: Vec<(Number, _)>| {
            let (gaps, needs): (Vec<_>, _) = needs.into_iter().unzip();
            let miss = gaps.iter().fold(Number::from(0), |most, gap| gap.extreme(&most, Ordering::Greater));
            (miss.with_percent(true), Fit { rule: roll.roll.clone(), shift: 0, needs })
        };
        if even {
            return nearest(ladders(rough, roll, cx)?.1, |ladder| {
                let needs = ladder.into_iter().zip(chances).map(|(threshold, wanted)| need(threshold, wanted, cx));
                needs.collect::<Result<_>>().map(together)
            });
        }
        let best = |(wanted, &rough): (&Number, &f64)| {
            nearest(roll.thresholds_around(rough), |threshold| need(threshold, wanted, cx))
        };
        chances.iter().zip(rough).map(best).collect::<Result<_>>().map(together)
    }

    fn design(&self, ranking: &Ranking<Fit>, labels: &[String]) -> Design {
        let needs = |fit: &Fit| fit.needs.iter().map(|(need, ..)| format!("{need}+")).collect::<Vec<_>>();
        let mut headings = vec!["Rule".to_owned()];
        if let Self::Chances { chances, .. } = self {
            headings.push("Needing".to_owned());
            headings.extend(chances.iter().map(|chance| format!("For {chance}")));
        }
        headings.push("Miss".to_owned());
        let (mut cells, mut offers) = (Vec::new(), Vec::new());
        for (Scored { score, item: fit, .. }, label) in ranking.rows.iter().zip(labels) {
            let (mut row, mut words) = (vec![Datum::Notation(label.clone())], label.clone());
            let written = can_be_typed(&fit.rule).then(|| fit.rule.to_string());
            let new = |name: &str, written| Setting { name: name.to_owned(), is_new: true, keys: Vec::new(), written };
            let mut values = vec![new("rule", written)];
            if !fit.needs.is_empty() {
                row.push(Datum::Notation(needs(fit).join(", ")));
                row.extend(fit.needs.iter().map(|(.., chance)| Datum::Number(chance.clone())));
                words += &format!(", needing {}", listed(needs(fit)));
                let targets: Vec<_> = fit.needs.iter().map(|(_, target, _)| target.to_string()).collect();
                values.push(new("needs", Some(format!("[{}]", targets.join(", ")))));
            }
            row.push(Datum::Number(score.clone()));
            cells.push(row);
            offers.push(Offer { label: words, values });
        }
        Design {
            headline: Some(format!("Nearest: {}", offers[0].label)),
            notes: ranking.notes(|row| labels[row].clone()),
            offers,
            ..Design::new("rules_for", table(headings, cells))
        }
    }
}

fn chance(item: &Value, span: Span, cx: &mut Context) -> Result<Number> {
    let chance = match item {
        Value::Target(_) => return chance_of(item, span, cx),
        Value::Roll(_) => return Err(item.unfit("each wanted chance", "a number").help("put P(…) round it")),
        _ => item.number("each wanted chance")?,
    };
    if chance.orderings(&0.into()).1.is_lt() || chance.orderings(&1.into()).0.is_gt() {
        let fault = item.unfit("each wanted chance", "from 0% to 100%");
        let is_bare = !chance.percent && (1.0..=100.0).contains(&chance.to_f64());
        return Err(if is_bare { fault.help(format!("for a percentage, write: {item}%")) } else { fault });
    }
    Ok(chance.with_percent(true))
}

/// The first of the options whose miss is least. There is at least one.
fn nearest<O, T>(
    options: impl IntoIterator<Item = O>,
    mut tried: impl FnMut(O) -> Result<(Number, T)>,
) -> Result<(Number, T)> {
    let mut best: Option<(Number, T)> = None;
    for option in options {
        let next = tried(option)?;
        if best.as_ref().is_none_or(|best| fraction::compare(&next.0.best(), &best.0.best()).is_lt()) {
            best = Some(next);
        }
    }
    Ok(best.expect("there is an option"))
}

/// The least distance from `wanted` with any whole number added to `roll`, and the numbers that may give it.
fn shifts(wanted: &WholeRoll, roll: &WholeRoll, cx: &mut Context) -> Result<(f64, Vec<i64>)> {
    let (least, most) = (wanted.lowest() - roll.highest(), wanted.highest() - roll.lowest());
    if most - least > MOST_SHIFTS {
        return Err(Fault::because(Cause::Limit, "these rolls spread more widely than the limit of 10,000,000")
            .help("divide them by what their outcomes have in common"));
    }
    let work = 2 * (wanted.outcomes.len() as u64 * roll.outcomes.len() as u64 + (most - least) as u64);
    cx.budget.plan_work(work).and_then(|()| cx.budget.spend(work))?;
    let mut shared = vec![0.0; (most - least + 1) as usize];
    for (own, chance) in roll.outcomes.iter().zip(&roll.rough) {
        for (outcome, other) in wanted.outcomes.iter().zip(&wanted.rough) {
            shared[(outcome - own - least) as usize] += chance.min(*other);
        }
    }
    let best = shared.iter().copied().fold(0.0, f64::max);
    let mut near: Vec<i64> = (least..=most).filter(|shift| shared[(shift - least) as usize] >= best - SLACK).collect();
    // Of equals, the one that brings the means together.
    let mean = |roll: &WholeRoll| roll.outcomes.iter().zip(&roll.rough).map(|(&x, p)| x as f64 * p).sum::<f64>();
    let gap = mean(wanted) - mean(roll);
    near.order_by_key(|&shift| (((shift as f64 - gap).abs() * 1e6).round() as u64, shift.abs()));
    Ok((1.0 - best, near))
}

/// The least miss of thresholds that go in equal steps, and the ladders that may give it.
///
/// As a ladder moves up, its worst excess only falls and its worst shortfall only rises, so it is best where they cross.
fn ladders(wanted: &[f64], roll: &WholeRoll, cx: &mut Context) -> Result<(f64, Vec<Vec<i64>>)> {
    let (low, high, rungs) = (roll.lowest(), roll.highest() + 1, wanted.len() as i64);
    let work = (2 * (high - low) as u64 + 1).saturating_mul(100 * rungs as u64);
    cx.budget.plan_work(work).and_then(|()| cx.budget.spend(work))?;
    let gaps = |first: i64, step: i64| {
        (0..rungs).zip(wanted).map(move |(rung, wanted)| roll.roughly_at_least(first + rung * step) - wanted)
    };
    let (mut least, mut found) = (f64::INFINITY, Vec::new());
    for step in (1..=high - low).flat_map(|size| [-size, size]).chain([0]) {
        let reach = step * (rungs - 1);
        let (mut easy, mut hard) = (low - reach.max(0), high - reach.min(0));
        while hard - easy > 1 {
            let middle = easy + (hard - easy) / 2;
            let (over, under) =
                gaps(middle, step).fold((-1.0, -1.0), |(over, under), gap| (gap.max(over), (-gap).max(under)));
            *(if over > under { &mut easy } else { &mut hard }) = middle;
        }
        for first in [easy, hard] {
            let (miss, all): (f64, f64) =
                gaps(first, step).fold((0.0, 0.0), |(most, all), gap| (gap.abs().max(most), all + gap.abs()));
            least = least.min(miss);
            found.extend((miss <= least + SLACK).then_some((miss, all, first, step)));
        }
    }
    found.retain(|(miss, ..)| *miss <= least + SLACK);
    // Of equals, the one whose other chances are nearest.
    found.order_by_key(|(_, all, ..)| (all / SLACK).round() as u64);
    found.dedup_by(|later, kept| gaps(later.2, later.3).eq(gaps(kept.2, kept.3)));
    Ok((least, found.iter().map(|(.., first, step)| (0..rungs).map(|rung| first + rung * step).collect()).collect()))
}
