//! Mean and variance, where they can be had without listing outcomes.
//!
//! A die of n sides has the mean (n + 1) / 2 and the variance (n² - 1) / 12, and both add over independent rolls. A
//! sample keeps the sums of the first four powers of its throws: the mean's standard error is √(m₂ / n), and the
//! variance's is √((m₄ - m₂²) / n), with m for central moments.
//!
//! Outcomes with a chance of up to 7/n may not have come up at all, so no error is taken as less than they could add.
//!
//! Invariant: powers are taken about a point near the mean, so that little cancels. Cost: constant for each part or
//! throw.

use super::outcome_errors::{Moments, OutcomeErrors};
use super::size::Size;
use crate::diagnostic::Result;
use crate::model::{Context, Die, Kind, Op, Pool, Value};
use crate::number::{Estimate, Method, Number};

/// For sums and multiples of plain dice, which are then exact at any size.
pub(super) fn of_plain_dice(roll: &Value, cx: &mut Context) -> Result<Option<Moments>> {
    cx.budget.spend(1500)?;
    let small = roll.meta().size < 100;
    let scaled = |x: Moments, mean_by: &Number, variance_by: &Number| {
        Ok(Some(Moments { mean: x.mean.times(mean_by)?, variance: x.variance.times(variance_by)? }))
    };
    match roll.kind().filter(|_| small) {
        None if matches!(roll, Value::Int(_)) => Ok(roll.to_number().map(|mean| Moments { mean, variance: 0.into() })),
        Some(Kind::Die(Die::Sides(sides))) => {
            let sides = Number::from(*sides);
            let mean = sides.plus(&1.into())?.divided_by(&2.into())?;
            Ok(Some(Moments { mean, variance: sides.power(2)?.minus(&1.into())?.divided_by(&12.into())? }))
        }
        Some(Kind::Total(pool)) => of_plain_dice(pool, cx),
        Some(Kind::Pool(Pool::Dice { die, count: Value::Int(count) })) => {
            of_plain_dice(die, cx)?.map_or(Ok(None), |die| scaled(die, &(*count).into(), &(*count).into()))
        }
        Some(Kind::Map { op: op @ (Op::Add | Op::Subtract | Op::Multiply), args }) => {
            let Some(a) = of_plain_dice(&args[0], cx)? else { return Ok(None) };
            let Some(b) = of_plain_dice(&args[1], cx)? else { return Ok(None) };
            let both = a.variance.plus(&b.variance)?;
            match (op, &args[..]) {
                (Op::Add, _) => Ok(Some(Moments { mean: a.mean.plus(&b.mean)?, variance: both })),
                (Op::Subtract, _) => Ok(Some(Moments { mean: a.mean.minus(&b.mean)?, variance: both })),
                (_, [Value::Int(_), _]) => scaled(b, &a.mean, &a.mean.power(2)?),
                (_, [_, Value::Int(_)]) => scaled(a, &b.mean, &b.mean.power(2)?),
                _ => Ok(None),
            }
        }
        _ => Ok(None),
    }
}

/// Running sums of the first four powers of the throws, taken about a point near their mean.
#[derive(Clone, Copy, Debug)]
pub(super) struct PowerSums {
    pub centre: f64,
    weight: f64,
    powers: [f64; 4],
    pub errors: OutcomeErrors,
}

impl PowerSums {
    pub fn about(centre: f64) -> Self {
        Self { centre, weight: 0.0, powers: [0.0; 4], errors: OutcomeErrors::default() }
    }

    #[inline]
    pub fn add(&mut self, value: f64, weight: f64) {
        let x = value - self.centre;
        let mut power = weight;
        for sum in &mut self.powers {
            power *= x;
            *sum += power;
        }
        self.weight += weight;
    }

    pub fn merge(&mut self, other: &Self) {
        self.errors.merge(&other.errors);
        self.powers.iter_mut().zip(other.powers).for_each(|(sum, more)| *sum += more);
        self.weight += other.weight;
    }

    /// `noise` is one over the square root of the number of throws, and `size` is that of the roll. The unseen
    /// outcomes count for as much as in a sample of 1 / `rare` throws.
    pub fn estimate(&self, noise: f64, rare: f64, method: Method, size: Size) -> Result<Moments> {
        let [m1, m2, m3, m4] = self.powers.map(|sum| sum / self.weight);
        let variance = (m2 - m1 * m1).max(0.0);
        let fourth = m4 - 4.0 * m1 * m3 + 6.0 * m1 * m1 * m2 - 3.0 * m1 * m1 * m1 * m1;
        let [span, wide] = [1.0, 2.0].map(|power| size.reach(self.centre + m1, 7.0 * rare, power).max(1.0));
        let error = |spread: f64, unseen: f64| (spread.max(0.0).sqrt() * noise).max(2.0 * unseen * rare);
        let mean = Estimate::normal(self.centre + m1, error(variance, span), method);
        let variance = Estimate::normal(variance, error(fourth - variance * variance, wide * wide), method);
        if !(mean.is_finite() && variance.is_finite()) && size != Size::UNPROVED {
            return self.estimate(noise, rare, method, Size::UNPROVED);
        }
        let moments = Moments { mean: Number::from(mean).checked()?, variance: Number::from(variance).checked()? };
        Ok(self.errors.widen(moments, self.weight, 2.0 * noise, true)?.proved_by(size))
    }
}
