//! Sums of independent rolls.
//!
//! The generating function of Σ cᵢ Xᵢ is Π fᵢ(x^cᵢ). Equal terms are gathered into powers, and laid on one line of
//! whole numbers (`encoding`). Invariant: gathering never changes how many independent copies of a roll there are.
//! Cost: that of the convolutions, or every pair of outcomes where they are too scattered for a line.

use std::sync::Arc;

use super::encoding::{Encoding, coordinate};
use crate::diagnostic::Result;
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Key, Kind, Op, Pool, Value};
use crate::prob::{Dist, OrderedMap, Poly, Uncertainty, limits};

/// A roll, and how many independent copies of it there are.
pub(in crate::engine::enumerate) type Term<W> = (Shared<W>, u64);

type Polys<W> = Vec<(Poly<W>, u64)>;

/// A sum taken apart: each roll, by what it is multiplied by, with how often it appears.
#[derive(Default)]
struct Addends {
    terms: OrderedMap<(Key, i64), (Value, u64)>,
    visits: usize,
}

impl Addends {
    fn gather(&mut self, value: &Value, factor: i64) {
        // Shared parts would otherwise be walked an exponential number of times.
        self.visits += 1;
        let (term, count) = match value.kind().filter(|_| self.visits < 4096) {
            Some(Kind::Map { op: op @ (Op::Add | Op::Subtract), args }) if factor != i64::MIN => {
                self.gather(&args[0], factor);
                return self.gather(&args[1], if matches!(op, Op::Add) { factor } else { -factor });
            }
            Some(Kind::Map { op: Op::Multiply, args }) => match &args[..] {
                [Value::Int(by), other] | [other, Value::Int(by)] if factor.checked_mul(*by).is_some() => {
                    return self.gather(other, factor * by);
                }
                _ => (value, 1),
            },
            Some(Kind::Total(pool)) => return self.gather(pool, factor),
            Some(Kind::Pool(Pool::Dice { die, count: Value::Int(count @ 1..) })) => (die, *count as u64),
            _ => (value, 1),
        };
        self.terms.entry((Key::of(term), factor)).or_insert_with(|| (term.clone(), 0)).1 += count;
    }
}

impl<W: Measure> Enumerator<'_, W> {
    /// A whole tree of `+`, `-` and multiples at once, so that `500d6 - 500d6` needs no long multiplication.
    /// None unless every outcome in it is a small whole number.
    pub(in crate::engine::enumerate) fn linear(&mut self, sum: &Value) -> Result<Option<Outcomes<W>>> {
        let mut addends = Addends::default();
        addends.gather(sum, 1);
        self.whole_terms(addends)?.map(|terms| self.sum(&terms)).transpose()
    }

    /// The weights of `a` being higher, equal and lower, where both are sums of many dice that need not be listed.
    pub(in crate::engine::enumerate) fn opposed_sums(
        &mut self,
        a: &Value,
        b: &Value,
    ) -> Result<Option<([W; 3], Uncertainty)>> {
        let is_pool = |side: &Value| matches!(side.kind(), Some(Kind::Pool(_) | Kind::Total(_) | Kind::Map { .. }));
        if !W::EXACT || !(is_pool(a) || is_pool(b)) {
            return Ok(None);
        }
        let mut addends = Addends::default();
        addends.gather(a, 1);
        addends.gather(b, -1);
        let many = |(term, count): &(Value, u64)| *count >= 20 || matches!(term, Value::Int(_));
        if !addends.terms.values().all(many) {
            return Ok(None);
        }
        let Some(terms) = self.whole_terms(addends)? else { return Ok(None) };
        let Some((encoding, polys)) = self.laid_out(&terms)? else { return Ok(None) };
        let Some((mark, can_tie)) = encoding.zero() else { return Ok(None) };
        let split = W::split_sum(&polys, mark, &mut self.cx.budget)?;
        let Some([mut lower, mut equal, higher]) = split else { return Ok(None) };
        if !can_tie {
            lower.add(&std::mem::take(&mut equal));
        }
        let uncertainty = terms
            .iter()
            .fold(Uncertainty::default(), |uncertainty, (dist, count)| uncertainty.and(dist.uncertainty.times(*count)));
        Ok(Some(([higher, equal, lower], uncertainty)))
    }

    fn whole_terms(&mut self, addends: Addends) -> Result<Option<Vec<Term<W>>>> {
        self.cx.budget.spend(50 * addends.visits as u64)?;
        let mut terms = Vec::with_capacity(addends.terms.len());
        for ((_, factor), (term, count)) in addends.terms {
            let mut dist = self.dist(&term)?;
            let scaled = |outcome: &Value| coordinate(outcome, None)?.checked_mul(factor);
            if dist.outcomes.iter().any(|outcome| scaled(outcome).is_none()) {
                return Ok(None);
            }
            if factor != 1 {
                let pairs =
                    dist.iter().map(|(outcome, weight)| (Value::Int(scaled(outcome).unwrap_or(0)), weight.clone()));
                dist = Arc::new(Dist::collect(pairs, dist.total.clone(), dist.uncertainty));
            }
            terms.push((dist, count));
        }
        Ok(Some(terms))
    }

    /// No count may be 0.
    pub(in crate::engine::enumerate) fn sum(&mut self, terms: &[Term<W>]) -> Result<Outcomes<W>> {
        if terms.iter().any(|(dist, _)| dist.outcomes.is_empty()) {
            return Ok(Dist::unknown());
        }
        let Some((encoding, polys)) = self.laid_out(terms)? else { return self.scattered_sum(terms) };
        let sum = W::sum_of_many(&polys, &mut self.cx.budget)?;
        self.cx.budget.spend(sum.len() as u64 * if encoding.has_fields() { 150 } else { 12 })?;
        Ok(encoding.sums(sum))
    }

    fn laid_out(&mut self, terms: &[Term<W>]) -> Result<Option<(Encoding, Polys<W>)>> {
        let cost = |(dist, _): &Term<W>| 300 + (30 + dist.total.words() as u64) * dist.len() as u64;
        self.cx.budget.spend(terms.iter().map(cost).sum())?;
        let lists: Vec<_> = terms.iter().map(|(dist, count)| (&dist.outcomes[..], *count)).collect();
        let Some(encoding) = Encoding::through(&lists) else { return Ok(None) };
        let mut polys = Vec::with_capacity(terms.len());
        for (i, (dist, count)) in terms.iter().enumerate() {
            let places = dist.iter().map(|(outcome, weight)| (encoding.place(i, outcome), weight));
            let poly = Poly::gather(places.collect::<Vec<_>>().into_iter(), dist.total.clone(), dist.uncertainty)?;
            self.cx.budget.spend(8 * poly.len() as u64)?;
            polys.push((if *count > 1 { poly.reduced(&mut self.cx.budget)? } else { poly }, *count));
        }
        Ok(Some((encoding, polys)))
    }

    fn scattered_sum(&mut self, terms: &[Term<W>]) -> Result<Outcomes<W>> {
        let mut sum: Option<Shared<W>> = None;
        for (term, count) in terms {
            limits::weights::<W>(term.len(), term.total.power_words(*count))?;
            // Adding one at a time is cheaper than doubling, unless there is nothing to choose between.
            let (mut term, mut left) = (term.clone(), *count);
            while left > 0 {
                if term.len() == 1 && left % 2 == 0 {
                    (term, left) = (self.add_pairwise(term.clone(), term)?, left / 2);
                    continue;
                }
                sum = Some(match sum {
                    Some(sum) => self.add_pairwise(sum, term.clone())?,
                    None => term.clone(),
                });
                self.cx.budget.plan_work(
                    sum.as_ref().map_or(0, |sum| (sum.len() * term.len()) as u64).saturating_mul(if term.len() > 1 {
                        40 * (left - 1)
                    } else {
                        0
                    }),
                )?;
                left -= 1;
            }
        }
        Ok(sum.map_or_else(|| Dist::certain(Value::Int(0)), Arc::unwrap_or_clone))
    }
}
