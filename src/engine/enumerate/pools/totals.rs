//! Pool questions to which each die adds its own part: totals and counts. They need sums, and no sweep.
//!
//! n like dice are fⁿ, and a rolled number of them is g(f). One die that may explode t times is e(t) = stop + again ×
//! e(t - 1), where the two are the die's other faces and its exploding ones. Invariant: an endless die is cut where
//! less than `CUT` of its chance is left, which counts as lost. Cost: t sums for one die, and then its power.

use std::cell::Cell;
use std::sync::Arc;

use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::chains::recursion::{CUT, endless};
use crate::engine::enumerate::values::dice::whole_numbers;
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Context, Kind, Name, Op, Pool, Record, Value, dice_count};
use crate::prob::{Dist, Poly, Uncertainty};

/// What a face adds.
pub(in crate::engine::enumerate) type Score<'a> = &'a dyn Fn(&Value, &mut Context) -> Result<Value>;

/// A die with the faces on which it explodes set apart.
pub(in crate::engine::enumerate) struct ExplodingDie<W> {
    pub die: Shared<W>,
    pub marks: Vec<bool>,
    /// Extra dice in a row, at most.
    pub times: u64,
    /// Whether that limit is only where an endless roll is cut.
    pub cut: bool,
}

impl<W: Measure> ExplodingDie<W> {
    /// The exploding faces or the others, with the weights that they have on the whole die.
    pub fn part(&self, exploding: bool) -> Outcomes<W> {
        let faces = self.die.iter().zip(&self.marks).filter(|(_, marked)| **marked == exploding);
        Dist::collect(
            faces.map(|((face, weight), _)| (face.clone(), weight.clone())),
            self.die.total.clone(),
            Uncertainty::default(),
        )
    }
}

/// Whether no die's part depends on the others.
pub(in crate::engine::enumerate) fn is_additive(pool: &Value) -> bool {
    match pool.kind() {
        Some(Kind::Pool(Pool::Join(parts))) => parts.iter().all(is_additive),
        Some(Kind::Pool(pool)) => matches!(pool, Pool::Dice { .. } | Pool::Exploding { .. }),
        _ => !matches!(pool, Value::Hand(_)),
    }
}

impl<W: Measure> Enumerator<'_, W> {
    /// For a pool that [`is_additive`].
    pub(in crate::engine::enumerate) fn additive(&mut self, pool: &Value, score: Score) -> Result<Outcomes<W>> {
        let (mut terms, mut zero) = (Vec::new(), None);
        self.gather_terms(pool, score, &mut terms, &mut zero)?;
        match &terms[..] {
            [] => Ok(Dist::certain(zero.unwrap_or(Value::Int(0)))),
            [(one, 1)] => one.map(|face| {
                Ok(if let Value::Truth(truth) = face { Value::Int((*truth).into()) } else { face.clone() })
            }),
            _ => self.sum(&terms),
        }
    }

    /// One field of a sum of symbol dice, without the others. None unless every face is a record of whole numbers.
    pub(in crate::engine::enumerate) fn field_of_sum(
        &mut self,
        sum: &Value,
        name: Name,
    ) -> Result<Option<Outcomes<W>>> {
        const MOST_PARTS: usize = 100;
        let (mut parts, mut pools) = (vec![sum], Vec::new());
        while let Some(part) = parts.pop() {
            match part.kind() {
                _ if parts.len() + pools.len() > MOST_PARTS => return Ok(None),
                Some(Kind::Total(pool)) => parts.push(pool),
                Some(Kind::Map { op: Op::Add, args }) => parts.extend(args),
                _ => pools.push(part),
            }
        }
        if !pools.iter().all(|pool| is_additive(pool))
            || !pools.iter().any(|pool| matches!(pool.kind(), Some(Kind::Pool(_))))
        {
            return Ok(None);
        }
        let (found, plain) = (Cell::new(false), Cell::new(true));
        let score = |face: &Value, _: &mut Context| match face {
            Value::Record(record) if face.parts().all(|part| matches!(part, Value::Int(_))) => {
                Ok(record.get(name).inspect(|_| found.set(true)).cloned().unwrap_or(Value::Int(0)))
            }
            // Its other fields need not be numbers.
            Value::Record(record) if let Ok(own @ (None | Some(Value::Int(_)))) = record.find(name.as_str()) => {
                Ok(own.inspect(|_| found.set(true)).cloned().unwrap_or(Value::Int(0)))
            }
            _ => {
                plain.set(false);
                Ok(Value::Int(0))
            }
        };
        let mut terms = Vec::new();
        pools.iter().try_for_each(|pool| self.gather_terms(pool, &score, &mut terms, &mut None))?;
        (found.get() && plain.get() && !terms.is_empty()).then(|| self.sum(&terms)).transpose()
    }

    fn gather_terms(
        &mut self,
        pool: &Value,
        score: Score,
        terms: &mut Vec<(Shared<W>, u64)>,
        zero: &mut Option<Value>,
    ) -> Result<()> {
        let (die, count) = match pool.kind() {
            Some(Kind::Pool(Pool::Join(parts))) => {
                return parts.iter().try_for_each(|part| self.gather_terms(part, score, terms, zero));
            }
            Some(Kind::Pool(
                Pool::Dice { die, count: Value::Int(0) } | Pool::Exploding { die, count: Value::Int(0), .. },
            )) => {
                // No dice still have a total with the right fields, where the die can be worked out at all.
                if !die.meta().contents.steps || self.recursion.is_idle() {
                    let face = match self.faces(die) {
                        Err(fault) if matches!(fault.cause, Cause::Mistake | Cause::Limit | Cause::NotExact) => None,
                        other => other?.outcomes.first().map(|face| score(face, self.cx)).transpose()?,
                    };
                    *zero = Some(Record::zero_like(face.as_ref()));
                }
                return Ok(());
            }
            Some(Kind::Pool(Pool::Dice { die, count })) => (self.faces(die)?, count),
            Some(Kind::Pool(Pool::Exploding { die, count, faces, times })) => {
                let exploding_die = self.exploding_die(die, faces.as_ref(), *times)?;
                let chain = Arc::new(self.exploded(&exploding_die, score)?);
                return self.push_term(chain, count, terms);
            }
            _ => (self.faces(pool)?, &Value::Int(1)),
        };
        let scored = self.scored(&die, score)?;
        self.push_term(scored, count, terms)
    }

    fn push_term(&mut self, die: Shared<W>, count: &Value, terms: &mut Vec<(Shared<W>, u64)>) -> Result<()> {
        terms.push(match count {
            Value::Int(count) => (die, *count as u64),
            random => (Arc::new(self.repeated(&die, random)?), 1),
        });
        Ok(())
    }

    fn scored(&mut self, die: &Outcomes<W>, score: Score) -> Result<Shared<W>> {
        self.cx.budget.spend(60 * die.len() as u64)?;
        die.map(|face| score(face, self.cx)).map(Arc::new)
    }

    /// The sum of a random number of copies.
    fn repeated(&mut self, die: &Shared<W>, count: &Value) -> Result<Outcomes<W>> {
        let small = |face: &Value| matches!(face, Value::Truth(_) | Value::Int(0..=1000));
        let is_row = !die.outcomes.is_empty() && die.outcomes.iter().all(small);
        // Each die of a bucket brings its own dice, so `(n of x) of y` is `n of (x of y)`. A short bucket is quicker
        // by Horner's rule.
        let inner = if let Some(Kind::Total(pool)) = count.kind() { pool } else { count };
        if let Some(Kind::Pool(Pool::Dice { die: counter, count: Value::Int(many @ 2..) })) = inner.kind()
            && !(is_row && W::EXACT && (*many as usize) <= 4 * die.len().min(6))
            && self
                .dist(counter)?
                .outcomes
                .iter()
                .all(|outcome| matches!(outcome, Value::Truth(_) | Value::Int(0..=100)))
        {
            let each = Arc::new(self.repeated(die, counter)?);
            return self.sum(&[(each, *many as u64)]);
        }
        let counts = self.dist(count)?.map(dice_count)?;
        if counts.len() > 4 && is_row {
            let die = Poly::gather(
                die.iter().map(|(face, weight)| (face.to_i64().unwrap_or(0), weight)),
                die.total.clone(),
                die.uncertainty,
            )?;
            let counts = Poly::gather(
                counts.iter().map(|(count, weight)| (i64::from(*count), weight)),
                counts.total.clone(),
                counts.uncertainty,
            )?;
            return die.reduced(&mut self.cx.budget)?.repeated(&counts, &mut self.cx.budget).map(whole_numbers);
        }
        self.then(&counts, |this, &count| match count {
            0 => Ok(Arc::new(Dist::certain(Record::zero_like(die.outcomes.first())))),
            _ => this.sum(&[(die.clone(), count.into())]).map(Arc::new),
        })
    }

    pub(in crate::engine::enumerate) fn exploding_die(
        &mut self,
        die: &Value,
        faces: Option<&Value>,
        times: Option<u64>,
    ) -> Result<ExplodingDie<W>> {
        let die = self.faces(die)?;
        let marks = match faces {
            Some(faces) => self.marks(&die, faces)?,
            None => {
                let top = top_face(&die)?;
                die.outcomes.iter().map(|face| face == top).collect()
            }
        };
        let mut exploding_die = ExplodingDie { die, marks, times: times.unwrap_or(0), cut: false };
        let chance = W::sum(&exploding_die.part(true).weights).share(&exploding_die.die.total);
        if chance == 0.0 {
            exploding_die.times = 0;
        } else if times.is_none() {
            if exploding_die.marks.iter().all(|&marked| marked) {
                return Err(Fault::new("every face of this die explodes, so it would go on for ever")
                    .help("give it a limit: explode(…, times: 3)"));
            } else if W::EXACT {
                return Err(endless());
            }
            exploding_die.cut = true;
            let mut left = chance;
            while left > CUT {
                self.cx.budget.spend(1000)?;
                (left, exploding_die.times) = (left * chance, exploding_die.times + 1);
            }
        }
        Ok(exploding_die)
    }

    /// What one die adds, with all the dice that it brings.
    fn exploded(&mut self, exploding_die: &ExplodingDie<W>, score: Score) -> Result<Outcomes<W>> {
        let (again, stop) =
            (self.scored(&exploding_die.part(true), score)?, self.scored(&exploding_die.part(false), score)?);
        let last = if exploding_die.cut { stop.clone() } else { self.scored(&exploding_die.die, score)? };
        self.cx.budget.plan_work(exploding_die.times.saturating_mul(exploding_die.times).saturating_mul(20))?;
        let mut chain = Arc::unwrap_or_clone(last);
        for _ in 0..exploding_die.times {
            let longer = self.sum(&[(again.clone(), 1), (Arc::new(chain), 1)])?;
            chain = Dist::mixture(
                &[(&stop, W::one()), (&longer, W::one())],
                &W::one(),
                Uncertainty::default(),
                &mut self.cx.budget,
            )?;
        }
        chain.uncertainty = exploding_die.uncertainty();
        Ok(chain)
    }
}

impl<W: Measure> ExplodingDie<W> {
    /// Of one die with all that it brings.
    pub fn uncertainty(&self) -> Uncertainty {
        self.die.uncertainty.times(self.times + 1).and(Uncertainty::losing(if self.cut { CUT } else { 0.0 }))
    }
}

pub(in crate::engine) fn top_face<W: Measure>(die: &Outcomes<W>) -> Result<&Value> {
    let top = die.outcomes.last().filter(|_| die.uncertainty.lost == 0.0 && die.outcomes.iter().all(Value::is_numeric));
    top.ok_or_else(|| Fault::new("this die has no top face to explode on").help("name the faces: explode(…, 6+)"))
}
