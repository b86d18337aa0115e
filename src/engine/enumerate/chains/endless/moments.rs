//! The mean and variance of an endless roll. Independent parts combine by formula, so only what is left needs a walk:
//!
//! ```text
//! x ± y:    mean = mx ± my,  variance = vx + vy
//! x * y:    mean = mx my,    variance = vx vy + vx my² + vy mx²
//! n of x:   mean = mn mx,    variance = mn vx + vn mx²
//! ```
//!
//! Cost: one linear system for each distinct walk, and a second for its variance, however many dice there are.

use super::pools::{Part, scored_pool};
use super::possible;
use super::symbolic::exact;
use crate::diagnostic::Result;
use crate::engine::chances::Measure;
use crate::engine::enumerate::Enumerator;
use crate::engine::enumerate::chains::recursion::endless;
use crate::engine::outcome_errors::Moments;
use crate::engine::statistics;
use crate::model::{Key, Kind, Op, Value};
use crate::number::{Fraction, fraction};
use crate::prob::{Exact, Weight};

/// The mean and the variance.
type Pair = [Fraction; 2];

fn none() -> Pair {
    [fraction::whole(0), fraction::whole(0)]
}

fn plus([mean, variance]: Pair, [more, wider]: Pair) -> Pair {
    [mean + more, variance + wider]
}

fn scaled([mean, variance]: Pair, by: &Fraction) -> Pair {
    [mean * by, variance * by * by]
}

impl<W: Measure> Enumerator<'_, W> {
    /// The variance is worked out only if `spread`, and is otherwise 0.
    pub fn endless_moments(&mut self, roll: &Value, spread: bool) -> Result<Moments> {
        let [mean, variance] = self.pair(roll, spread)?;
        Ok(Moments { mean: mean.into(), variance: if spread { variance.into() } else { 0.into() } })
    }

    fn pair(&mut self, roll: &Value, spread: bool) -> Result<Pair> {
        self.exactly(|this| {
            let key = (Key::of(roll), spread);
            if let Some(known) = this.endless.moments.get(&key) {
                return known.clone().ok_or_else(endless);
            }
            this.endless.moments.insert(key.clone(), None);
            let pair = match possible(this.dist(roll))? {
                Some(dist) => {
                    let Moments { mean, variance } = statistics::moments(&dist, roll, spread, this.cx)?;
                    [exact(&mean.into())?, exact(&variance.into())?]
                }
                None => this.endless_pair(roll, spread)?,
            };
            let words = pair.iter().map(|x| x.denom().as_sign_words().1.len()).sum();
            this.cx.budget.spend(2000 + 4 * Exact::factor_cost(words))?;
            this.endless.moments.insert(key, Some(pair.clone()));
            Ok(pair)
        })
    }

    fn endless_pair(&mut self, roll: &Value, spread: bool) -> Result<Pair> {
        if let Some((pool, score)) = scored_pool(roll)
            && let Some(parts) = self.added_parts(pool, &score)?
        {
            return parts.into_iter().try_fold(none(), |sum, Part { each, count }| {
                let [mean, variance] = each.moments(spread, &mut self.cx.budget)?;
                if !matches!(count, Value::Int(_)) && self.walk_of(&count)?.range().0.is_none_or(|least| least < 0) {
                    return Err(endless());
                }
                let [count, doubt] = self.pair(&count, spread)?;
                Ok(plus(sum, [&count * &mean, count * variance + doubt * &mean * &mean]))
            });
        }
        match roll.kind().ok_or_else(endless)? {
            Kind::Total(inner) | Kind::Throw(inner @ Value::Roll(_)) => self.pair(inner, spread),
            Kind::Map { op: op @ (Op::Add | Op::Subtract), args } => {
                let sign = fraction::whole(if matches!(op, Op::Add) { 1 } else { -1 });
                Ok(plus(self.pair(&args[0], spread)?, scaled(self.pair(&args[1], spread)?, &sign)))
            }
            Kind::Map { op: Op::Multiply, args } => {
                let ([x, vx], [y, vy]) = (self.pair(&args[0], spread)?, self.pair(&args[1], spread)?);
                Ok([&x * &y, &vx * &vy + vx * &y * &y + vy * &x * &x])
            }
            Kind::Map { op: Op::Divide, args } if args[1].is_numeric() && !exact(&args[1])?.numer().is_zero() => {
                Ok(scaled(self.pair(&args[0], spread)?, &exact(&args[1])?.recip()))
            }
            _ => match possible(self.walk_of(roll))? {
                Some(walk) => walk.moments(spread, &mut self.cx.budget),
                None => self.pair_by_cases(roll, spread),
            },
        }
    }

    /// For outcomes that are not whole numbers.
    fn pair_by_cases(&mut self, roll: &Value, spread: bool) -> Result<Pair> {
        let [mut mean, mut square] = none();
        for case in self.cases(roll)?.iter() {
            let mut own = self.pair(&case.rest, spread)?;
            if let Some((times, walk)) = &case.far {
                own = plus(own, scaled(walk.moments(spread, &mut self.cx.budget)?, times));
            }
            self.cx.budget.spend(2000 + 4 * Exact::factor_cost(square.denom().as_sign_words().1.len()))?;
            mean += &case.chance * &own[0];
            if spread {
                square += &case.chance * (&own[1] + &own[0] * &own[0]);
            }
        }
        let variance = if spread { square - &mean * &mean } else { square };
        Ok([mean, variance])
    }
}
