//! A roll of whole numbers, with its chances both as they are and as plain floats to search by.

use crate::answer::Scale;
use crate::diagnostic::{Fault, Result, Span};
use crate::engine::{self, Chances, with_dist};
use crate::model::{Context, Target, Value};
use crate::number::Number;

/// Further from zero, sums of outcomes could overflow.
const LARGEST: u64 = 1 << 40;

#[derive(Clone)]
pub(super) struct WholeRoll {
    pub roll: Value,
    pub chances: Chances,
    /// Lowest first.
    pub outcomes: Vec<i64>,
    pub rough: Vec<f64>,
    /// For each outcome and one more, the chance of it or a later one.
    at_least: Vec<f64>,
}

impl WholeRoll {
    /// `what` names its role.
    pub fn of(roll: &Value, what: &str, span: Span, cx: &mut Context) -> Result<Self> {
        let roll = roll.clone().thrown(span);
        let chances = engine::chances(&roll, cx)?;
        cx.budget.spend(200 + 40 * chances.outcomes().len() as u64)?;
        let whole = |outcome: &Value| {
            outcome.to_i64().filter(|whole| whole.unsigned_abs() < LARGEST).ok_or_else(|| {
                Fault::new(format!(
                    "{what} must be a roll of whole numbers, but one outcome is {}",
                    outcome.described()
                ))
            })
        };
        let outcomes = chances.outcomes().iter().map(whole).collect::<Result<Vec<_>>>()?;
        let rough = with_dist!(&chances, dist => dist.rough());
        let mut at_least = vec![0.0; rough.len() + 1];
        (0..rough.len()).rev().for_each(|place| at_least[place] = at_least[place + 1] + rough[place]);
        Ok(Self { roll, chances, outcomes, rough, at_least })
    }

    pub fn lowest(&self) -> i64 {
        self.outcomes.first().copied().unwrap_or(0)
    }

    pub fn highest(&self) -> i64 {
        self.outcomes.last().copied().unwrap_or(0)
    }

    pub fn roughly_at_least(&self, threshold: i64) -> f64 {
        self.at_least[self.outcomes.partition_point(|&outcome| outcome < threshold)]
    }

    /// The thresholds whose chances lie next above and next below this one. The last of all is never reached.
    pub fn thresholds_around(&self, chance: f64) -> [i64; 2] {
        let below = self.at_least.partition_point(|&own| own > chance).min(self.outcomes.len());
        [below.saturating_sub(1), below].map(|place| self.outcomes.get(place).copied().unwrap_or(self.highest() + 1))
    }

    pub fn target(&self, threshold: i64) -> Value {
        let mut target = Target::plain(Value::Int(threshold), true);
        target.die = Some(self.roll.clone());
        target.value()
    }

    pub fn at_least(&self, threshold: i64, span: Span, cx: &mut Context) -> Result<Number> {
        // An endless roll is listed in floats, but the chance of a target on it may still be exact.
        if self.chances.lost() > 0.0 {
            return chance_of(&self.target(threshold), span, cx);
        }
        self.chances.chance_that(|outcome| outcome.to_i64() >= Some(threshold), cx)
    }
}

/// That a target is met.
pub(super) fn chance_of(target: &Value, span: Span, cx: &mut Context) -> Result<Number> {
    engine::chances(&target.clone().thrown(span), cx)?.chance_that(|outcome| *outcome == Value::Truth(true), cx)
}
