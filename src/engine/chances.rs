//! An engine's result, and how its weights become numbers that carry their error.

use std::sync::Arc;

use dashu_int::UBig;

use super::memo::RollMemos;
use crate::answer::Scale;
use crate::diagnostic::{Cause, Fault, Result};
use crate::model::{Context, Value};
use crate::number::{Estimate, Fraction, Interval, Method, Number};
use crate::prob::{Dist, Exact, Summable, Weight, Wide};

pub(crate) type Outcomes<W> = Dist<Value, W>;

/// A sample is held as exact counts, with its noise in their uncertainty.
#[derive(Clone, Debug)]
pub(crate) enum Chances {
    Exact(Arc<Outcomes<Exact>>),
    Float(Arc<Outcomes<Wide>>),
}

/// Runs the same generic code on either kind of weight.
macro_rules! with_dist {
    ($chances:expr, $dist:ident => $body:expr) => {
        match $chances {
            $crate::engine::Chances::Exact($dist) => $body,
            $crate::engine::Chances::Float($dist) => $body,
        }
    };
}
pub(crate) use with_dist;

/// A kind of weight, as far as the engines need more of it than arithmetic.
pub(crate) trait Measure: Summable {
    fn roll_memos(cx: &mut Context) -> &mut RollMemos<Self>;
    fn chances(dist: Arc<Outcomes<Self>>) -> Chances;
    /// `part / total`, with the error of rounding alone.
    fn ratio(part: &Self, total: &Self) -> Number;
    /// A bound on the rounding error, as a share of the weight.
    fn rounding(&self) -> f64;
    /// None for a float.
    fn ways(&self) -> Option<UBig>;
    /// The nearest float.
    fn rough(&self) -> Wide;
}

impl Measure for Exact {
    fn roll_memos(cx: &mut Context) -> &mut RollMemos<Self> {
        &mut cx.memos().exact
    }

    fn chances(dist: Arc<Outcomes<Self>>) -> Chances {
        Chances::Exact(dist)
    }

    fn ratio(part: &Self, total: &Self) -> Number {
        Fraction::new(part.to_big().into(), total.to_big().into()).into()
    }

    fn rounding(&self) -> f64 {
        0.0
    }

    fn ways(&self) -> Option<UBig> {
        Some(self.to_big())
    }

    fn rough(&self) -> Wide {
        Wide::of_big(&self.to_big())
    }
}

impl Measure for Wide {
    fn roll_memos(cx: &mut Context) -> &mut RollMemos<Self> {
        &mut cx.memos().float
    }

    fn chances(dist: Arc<Outcomes<Self>>) -> Chances {
        Chances::Float(dist)
    }

    fn ratio(part: &Self, total: &Self) -> Number {
        let share = part.over(total);
        let value = share.to_f64().min(f64::MAX / 4.0);
        // The smallest float stands for anything smaller.
        let error = if value == f64::MIN_POSITIVE { value } else { value * share.relative_error().min(1.0) };
        let bound = Interval::around(value, error);
        Estimate::bounded(value, Interval { low: bound.low.max(0.0), ..bound }).into()
    }

    fn rounding(&self) -> f64 {
        self.relative_error()
    }

    fn ways(&self) -> Option<UBig> {
        None
    }

    fn rough(&self) -> Wide {
        *self
    }
}

impl Chances {
    /// Makes outcomes that are the same number, such as `true` and 1, one outcome.
    pub(super) fn of<W: Measure>(dist: Arc<Outcomes<W>>) -> Result<Self> {
        if dist.weights.iter().any(|weight| weight.rounding().is_infinite()) {
            return Err(Fault::because(Cause::Limit, "rounding errors here pass the limit of one part in a million")
                .help("try --method sample"));
        }
        let twin = |outcome: &Value| !matches!(outcome, Value::Int(_)) && outcome.to_i64().is_some();
        let mixed =
            dist.outcomes.iter().any(|outcome| matches!(outcome, Value::Int(_))) && dist.outcomes.iter().any(twin);
        Ok(W::chances(if mixed {
            Arc::new(dist.map(|outcome| Ok(outcome.to_i64().map_or_else(|| outcome.clone(), Value::Int)))?)
        } else {
            dist
        }))
    }

    pub fn outcomes(&self) -> &[Value] {
        with_dist!(self, dist => &dist.outcomes)
    }

    pub fn lost(&self) -> f64 {
        with_dist!(self, dist => dist.uncertainty.lost)
    }

    pub fn method(&self) -> Method {
        match self {
            Self::Exact(dist) => dist.uncertainty.source,
            Self::Float(dist) => dist.uncertainty.source.weaker(Method::Float),
        }
    }

    /// The most that any chance can be off by, or half its widest 95% interval.
    pub(super) fn error(&self) -> f64 {
        with_dist!(self, dist => {
            let rounding = dist.weights.iter().map(Measure::rounding).fold(0.0, f64::max) + dist.total.rounding();
            rounding + dist.uncertainty.lost + 0.98 * dist.uncertainty.noise
        })
    }

    /// The chance of the outcomes that pass a test.
    pub fn chance_that(&self, test: impl Fn(&Value) -> bool, cx: &mut Context) -> Result<Number> {
        with_dist!(self, dist => {
            pay_for_ratios(dist, 1, cx)?;
            Ok(dist.chance(&mut (0..dist.len()).filter(|&i| test(&dist.outcomes[i]))))
        })
    }
}

pub(super) fn pay_for_ratios<W: Weight>(dist: &Outcomes<W>, count: u64, cx: &mut Context) -> Result<()> {
    let words = dist.total.words();
    let cost = W::factor_cost(words).saturating_mul(count) + dist.len() as u64 * (5 + words as u64) + 300;
    cx.budget.plan_work(cost)?;
    cx.budget.spend(cost)
}

/// The chance that a weight stands for, with everything that is uncertain about it.
pub(super) fn chance_of<T, W: Measure>(part: &W, dist: &Dist<T, W>) -> Number {
    let (ratio, uncertainty) = (W::ratio(part, &dist.total), dist.uncertainty);
    if uncertainty.noise == 0.0 && ratio.exact().is_some() {
        return ratio.with_percent(true);
    }
    let near = match uncertainty.noise {
        0.0 => ratio.near(),
        noise => Estimate::share(ratio.to_f64().min(1.0), 1.0 / (noise * noise), uncertainty.source),
    };
    // Where all of it may lie in what was lost, the middle of the bound says more than 0 would.
    let value = if near.value == 0.0 { uncertainty.lost / 2.0 } else { near.value.min(1.0) };
    let raise = |high: f64| if uncertainty.lost > 0.0 { (high + uncertainty.lost * 1.000_001).next_up() } else { high };
    Number::from(near.reshape(value, |bound| Interval { low: bound.low.min(1.0), high: raise(bound.high).min(1.0) }))
        .with_percent(true)
}

impl<W: Measure> Scale for Outcomes<W> {
    fn chance(&self, outcomes: &mut dyn Iterator<Item = usize>) -> Number {
        let mut count = 0;
        let part = W::sum(outcomes.inspect(|_| count += 1).map(|i| &self.weights[i]));
        if !W::EXACT && count == self.len() && self.uncertainty.lost == 0.0 && self.uncertainty.noise == 0.0 {
            return Number::from(Estimate::bounded(1.0, Interval::point(1.0))).with_percent(true);
        }
        chance_of(&part, self)
    }

    fn at_least(&self) -> Vec<Number> {
        let mut tail = W::default();
        let mut chances: Vec<_> = self
            .weights
            .iter()
            .rev()
            .map(|weight| {
                tail.add(weight);
                chance_of(&tail, self)
            })
            .collect();
        chances.reverse();
        if let Some(all) = chances.first_mut() {
            *all = self.chance(&mut (0..self.len()));
        }
        chances
    }

    fn rough(&self) -> Vec<f64> {
        self.weights.iter().map(|weight| weight.share(&self.total)).collect()
    }
}
