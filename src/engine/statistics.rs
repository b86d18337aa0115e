//! What queries ask of a roll's chances.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, Sign};

use super::chances::{Measure, Outcomes, chance_of, pay_for_ratios};
use super::enumerate::size_of;
use super::moments::PowerSums;
use super::outcome_errors::{Moments, OutcomeErrors};
use super::size::Size;
use super::{Chances, with_dist};
use crate::answer::{Distribution, Scale, Summary};
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Best, Context, Kind, Pool, Record, Value, values::ops};
use crate::number::{Estimate, Fraction, Interval, Method, Number};
use crate::prob::{Exact, Weight};
use crate::settings::MethodChoice;
use crate::sorting::Sorting;

#[cold]
pub(super) fn not_a_number(outcome: &Value) -> Fault {
    let fault = Fault::new(format!("this needs a roll of numbers, but one outcome is {}", outcome.described()));
    match outcome {
        Value::Record(record) => {
            fault.help(format!("pick a field, as in (…).{}", record.names().last().map_or("hit", |name| name.as_str())))
        }
        Value::List(_) => fault.help("for the average of a list, write mean(d(list)), or sum(list) / len(list)"),
        _ => fault.help(format!("ask for a chance instead: P(… == {outcome})")),
    }
}

/// Of `roll`, whose chances these are. The variance is worked out only if `spread`, and is otherwise 0.
pub(super) fn moments<W: Measure>(dist: &Outcomes<W>, roll: &Value, spread: bool, cx: &mut Context) -> Result<Moments> {
    let numbers = dist
        .outcomes
        .iter()
        .map(|outcome| outcome.to_number().ok_or_else(|| not_a_number(outcome)))
        .collect::<Result<Vec<_>>>()?;
    let percent = numbers.iter().all(|number| number.percent);
    pay_for_ratios(dist, if spread { 8 } else { 3 }, cx)?;
    let centre = numbers.get(likeliest(dist)).cloned().unwrap_or_else(|| 0.into());
    let (lost, noise) = (dist.uncertainty.lost, dist.uncertainty.noise);
    let size = if lost > 0.0 || noise > 0.0 { size_of(roll, cx)? } else { Size::UNPROVED };
    let moments = if noise > 0.0 {
        let mut sums = PowerSums::about(centre.to_f64());
        numbers.iter().zip(dist.rough()).for_each(|(number, chance)| sums.add(number.to_f64(), chance));
        // In a plain sum, each die's unseen outcomes move only that die's share of the size.
        let is_sum = matches!(roll.kind(), Some(Kind::Pool(Pool::Dice { die, count: Value::Int(_) })) if matches!(die.kind(), Some(Kind::Sampled { .. })));
        let rare = if is_sum { 1.0 / dist.uncertainty.source.throws() } else { noise * noise };
        sums.estimate(noise, rare, dist.uncertainty.source, size)?
    } else {
        enumerated_moments(dist, &numbers, centre.best(), spread, cx)?
    };

    // Beyond rounding: outcomes that are themselves inexact, and whatever was cut.
    let mut errors = OutcomeErrors::default();
    if numbers.iter().any(|number| number.exact().is_none()) {
        let rounding = dist.weights.iter().map(Measure::rounding).fold(0.0, f64::max) + dist.total.rounding();
        numbers
            .iter()
            .zip(dist.rough())
            .for_each(|(number, chance)| errors.add(number, chance * (1.0 + 2.0 * rounding)));
    }
    let mut moments = errors.widen(moments, 1.0, lost + 2.0 * noise, spread)?;
    if lost > 0.0 {
        for power in (1..=1 + i32::from(spread)).filter(|&power| !size.bounds_power(power.into())) {
            let gaps = numbers.iter().map(|number| (number.to_f64() - centre.to_f64()).abs());
            refuse_heavy_tail(gaps.zip(dist.rough()), power)?;
        }
        moments = with_cut_outcomes(moments, centre.to_f64(), lost, size)?;
    }
    Ok(Moments { mean: moments.mean.with_percent(percent), variance: moments.variance.with_percent(false) })
}

/// Where the rarest outcomes listed give much of a moment, its figure would only show where the roll was cut.
fn refuse_heavy_tail(gaps: impl Iterator<Item = (f64, f64)>, power: i32) -> Result<()> {
    let (mut all, mut rare) = (0.0, 0.0);
    for (gap, chance) in gaps {
        let part = chance * libm::pow(gap, power.into());
        (all, rare) = (all + part, rare + if chance < 1e-12 { part } else { 0.0 });
    }
    if rare <= 0.1 * all && all.is_finite() {
        return Ok(());
    }
    let what = if power == 1 { "mean" } else { "spread" };
    let why = format!("undecided: rare outcomes of this endless roll are so large that its {what} may be infinite");
    Err(Fault::because(Cause::Undecided, why)
        .help("give the roll a limit, or ask for a chance, the median or a percentile"))
}

/// For moments in which the chance that was `lost` stands at the centre.
fn with_cut_outcomes(moments: Moments, centre: f64, lost: f64, size: Size) -> Result<Moments> {
    let [span, wide] = [1.0, 2.0].map(|power| size.reach(centre, lost, power));
    let tail = lost * span;
    let wobble = lost * wide * wide + tail * (2.0 * (moments.mean.to_f64() - centre).abs() + tail);
    if !wobble.is_finite() && size != Size::UNPROVED {
        return with_cut_outcomes(moments, centre, lost, Size::UNPROVED);
    }
    let loosened = |number: Number, by: f64| number.plus(&Estimate::bounded(0.0, Interval::around(0.0, by)).into());
    let moments = Moments { mean: loosened(moments.mean, tail)?, variance: loosened(moments.variance, wobble)? };
    Ok(moments.proved_by(size))
}

pub(crate) fn common_denominator(values: &[Fraction], cx: &mut Context) -> Result<IBig> {
    let mut unit = Exact::one();
    for value in values.iter().filter(|value| !value.denom().is_one()) {
        let own = Exact::of_big(&value.denom().unsigned_abs());
        cx.budget.spend(Exact::factor_cost(own.words()) + 8 * Exact::cost(unit.words(), own.words()))?;
        unit = unit.common_multiple(&own);
    }
    cx.budget.spend((values.len() * 40 * unit.words()) as u64)?;
    Ok(unit.to_big().into())
}

/// Sums whole multiples of the weights, so that only the last step reduces a fraction.
/// Going by the distance from `centre` keeps floats from cancelling.
fn enumerated_moments<W: Measure>(
    dist: &Outcomes<W>,
    numbers: &[Number],
    centre: Fraction,
    spread: bool,
    cx: &mut Context,
) -> Result<Moments> {
    let values: Vec<Fraction> = numbers.iter().map(Number::best).collect();
    let unit = common_denominator(&values, cx)?;
    let in_units = |value: &Fraction| value.numer() * (&unit / value.denom());
    let origin = in_units(&centre);
    let [mut above, mut below, mut squares]: [W; 3] = Default::default();
    for (value, weight) in values.iter().zip(&dist.weights) {
        let (sign, gap) = (in_units(value) - &origin).into_parts();
        cx.budget.spend(60 + 3 * Exact::cost(gap.as_words().len(), gap.as_words().len().max(weight.words())))?;
        let gap = W::of_big(&gap);
        if sign == Sign::Positive { &mut above } else { &mut below }.add_product(weight, &gap);
        if spread {
            squares.add_product(weight, &gap.times(&gap));
        }
    }
    let unit = W::of_big(&unit.unsigned_abs());
    let total = dist.total.times(&unit);
    let shift = W::ratio(&above, &total).minus(&W::ratio(&below, &total))?;
    let variance = if spread { W::ratio(&squares, &total.times(&unit)).minus(&shift.power(2)?)? } else { 0.into() };
    Ok(Moments { mean: shift.plus(&centre.into())?, variance })
}

fn likeliest<W: Measure>(dist: &Outcomes<W>) -> usize {
    (0..dist.len())
        .reduce(|best, i| if dist.weights[i].compare(&dist.weights[best]).is_gt() { i } else { best })
        .unwrap_or(0)
}

/// The likeliest outcome, and any that tie with it or that the error cannot tell from it.
fn modes<W: Measure>(dist: &Outcomes<W>) -> Vec<usize> {
    let Some(best) = dist.weights.get(likeliest(dist)) else { return Vec::new() };
    if W::EXACT && dist.uncertainty.noise == 0.0 {
        return (0..dist.len()).filter(|&i| dist.weights[i].same(best)).collect();
    }
    let sure = |weight: &W| chance_of(weight, dist).near().sure;
    let least = sure(best).low;
    (0..dist.len()).filter(|&i| sure(&dist.weights[i]).high >= least).collect()
}

pub(crate) fn mode(chances: &Chances, cx: &mut Context) -> Result<Value> {
    ops::tell_apart(chances.outcomes(), cx)?;
    let mut modes: Vec<Value> =
        with_dist!(chances, dist => modes(dist).into_iter().map(|i| dist.outcomes[i].clone()).collect());
    modes.order_by(Value::cmp_as_written);
    match &modes[..] {
        [only] => Ok(only.clone()),
        [a, b, ..] if chances.method() != Method::Exact => {
            Err(chances.method().undecided(format!("{a} and {b} are too close to tell which is likelier")))
        }
        _ => Ok(Value::list(modes)),
    }
}

/// The lowest outcome at which `share` of the chance is reached.
pub(crate) fn percentile<W: Measure>(dist: &Outcomes<W>, share: &Number, cx: &mut Context) -> Result<Value> {
    if let Some(other) = dist.outcomes.iter().find(|outcome| !outcome.is_numeric()) {
        return Err(not_a_number(other));
    }
    pay_for_ratios(dist, 4 * u64::from(dist.len().max(1).ilog2() + 1), cx)?;
    let mut so_far = W::default();
    let sums: Vec<W> = dist
        .weights
        .iter()
        .map(|weight| {
            so_far.add(weight);
            so_far.clone()
        })
        .collect();
    let first = |short: &dyn Fn(Number) -> bool| sums.partition_point(|sum| short(chance_of(sum, dist)));
    let earliest = first(&|chance| chance.orderings(share).1.is_lt());
    let latest = first(&|chance| chance.orderings(share).0.is_lt());
    let method = chance_of(&so_far, dist).method().weaker(share.method());
    // The ends of a sample or of a cut roll are only the ends of what was seen.
    let open = dist.uncertainty.noise > 0.0 || dist.uncertainty.lost > 0.0;
    if open
        && (latest == dist.len()
            || (dist.uncertainty.noise > 0.0 && chance_of(&W::default(), dist).orderings(share).1.is_ge()))
    {
        return Err(method
            .undecided(format!("the {} percentile may lie beyond the outcomes that were seen", share.figure(None))));
    }
    let at = |i: usize| &dist.outcomes[i.min(dist.len() - 1)];
    if at(earliest) == at(latest) {
        return Ok(at(earliest).clone());
    }
    let number = |i: usize| at(i).to_number().map_or(0.0, |number| number.to_f64());
    let value = number(first(&|chance| chance.to_f64() < share.to_f64()).clamp(earliest, latest));
    let bound = Interval { low: number(earliest), high: number(latest) };
    Ok(Number::from(Estimate { method, ..Estimate::bounded(value, bound) }).checked()?.into())
}

/// Half the summed differences of two rolls' chances.
pub(crate) fn distance(a: &Chances, b: &Chances, cx: &mut Context) -> Result<Number> {
    let as_numbers = |chances: &Chances| {
        let number = |outcome: &Value| Ok(outcome.to_i64().map_or_else(|| outcome.clone(), Value::Int));
        with_dist!(chances, dist => dist.map(number).map(|dist| Measure::chances(Arc::new(dist))))
    };
    let (a, b) = (as_numbers(a)?, as_numbers(b)?);
    if a.outcomes().iter().chain(b.outcomes()).any(Value::is_inexact) {
        let mut both = [a.outcomes(), b.outcomes()].concat();
        both.order();
        ops::tell_apart(&both, cx)?;
    }
    let place = |outcome: &Value| b.outcomes().binary_search(outcome).ok();
    cx.budget.spend(200 * (a.outcomes().len() + b.outcomes().len()) as u64)?;
    let ahead: Vec<bool> = if let (Chances::Exact(x), Chances::Exact(y)) = (&a, &b) {
        cx.budget.plan_work((2 * x.len() as u64).saturating_mul(Exact::cost(x.total.words(), y.total.words())))?;
        let beats = |(outcome, weight): (&Value, &Exact)| {
            cx.budget.spend(2 * Exact::cost(x.total.words(), y.total.words()))?;
            Ok(place(outcome).is_none_or(|j| weight.times(&y.total).compare(&y.weights[j].times(&x.total)).is_gt()))
        };
        x.iter().map(beats).collect::<Result<_>>()?
    } else {
        let (x, y) = (with_dist!(&a, dist => dist.rough()), with_dist!(&b, dist => dist.rough()));
        a.outcomes().iter().zip(x).map(|(outcome, chance)| place(outcome).is_none_or(|j| chance > y[j])).collect()
    };
    let is_ahead = |outcome: &Value| a.outcomes().binary_search(outcome).is_ok_and(|i| ahead[i]);
    let gap = a.chance_that(is_ahead, cx)?.minus(&b.chance_that(is_ahead, cx)?)?;
    let Some(near) = gap.estimate() else { return Ok(gap) };
    // Where the errors hide which roll is ahead, the choice above may be wrong, and noise alone looks like a gap.
    let slack = |chances: &Chances| with_dist!(chances, dist => chances.error() + dist.uncertainty.noise * (dist.len() as f64).sqrt() / 2.0);
    let slack = slack(&a) + slack(&b);
    let widen = |bound: Interval| Interval { low: (bound.low - slack).max(0.0), high: (bound.high + slack).min(1.0) };
    Ok(Number::from(near.reshape(near.value.clamp(0.0, 1.0), widen)).with_percent(true))
}

/// Whether two rolls have equal chances.
pub(crate) fn same(a: &Chances, b: &Chances, cx: &mut Context) -> Result<bool> {
    distance(a, b, cx)?.decide(&0.into(), Ordering::is_eq)
}

/// The chances of `roll`, ready to be shown.
pub(crate) fn distribution<W: Measure>(
    dist: &Arc<Outcomes<W>>,
    roll: &Value,
    cx: &mut Context,
) -> Result<Distribution> {
    // Whoever shows it may reduce every fraction.
    pay_for_ratios(dist, dist.len() as u64, cx)?;
    cx.budget.spend(dist.outcomes.iter().map(|outcome| 500 * u64::from(outcome.meta().size)).sum())?;
    let mut dist = dist.clone();
    if !dist.outcomes.is_sorted_by(|a, b| a.cmp_as_written(b).is_le()) {
        let mut pairs: Vec<_> = dist.iter().map(|(outcome, weight)| (outcome.clone(), weight.clone())).collect();
        pairs.order_by(|a, b| a.0.cmp_as_written(&b.0));
        let (outcomes, weights) = pairs.into_iter().unzip();
        dist = Arc::new(Outcomes { outcomes, weights, total: dist.total.clone(), uncertainty: dist.uncertainty });
    }
    let numbers = !dist.outcomes.is_empty()
        && dist.outcomes.iter().all(|outcome| matches!(outcome, Value::Int(_) | Value::Number(_)));
    let summary = match numbers.then(|| moments(&dist, roll, true, cx)) {
        None => None,
        // The chances are still good where the mean or the spread may be infinite.
        Some(Err(fault)) if fault.cause == Cause::Undecided => None,
        Some(found) => {
            let Moments { mean, variance } = found?;
            let solved = Best::of(roll).and_then(Best::mean).filter(|_| cx.settings.method != MethodChoice::Sample);
            let mean = solved
                .filter(|_| mean.exact().is_none())
                .map_or(mean.clone(), |score| score.clone().with_percent(mean.percent));
            Some(Box::new(Summary { mean, spread: variance.sqrt()?, modes: modes(&dist) }))
        }
    };
    let mut fields = Vec::new();
    if let Some(Value::Record(first)) = dist.outcomes.first()
        && dist.outcomes.iter().all(|outcome| matches!(outcome, Value::Record(_)))
        && Record::padding(dist.outcomes.iter()).is_none()
    {
        for name in first.names() {
            let field = dist.map(|outcome| ops::field(outcome.clone(), name, Default::default(), cx))?;
            fields.push((
                name.to_string(),
                distribution(&Arc::new(field), &ops::field(roll.clone(), name, Default::default(), cx)?, cx)?,
            ));
        }
    }
    let outcomes = dist.outcomes.iter().map(Value::datum).collect();
    Ok(Distribution { outcomes, unlisted: dist.uncertainty.lost, scale: dist, summary, fields, notation: None })
}
