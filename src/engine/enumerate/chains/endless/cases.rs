//! One step of a roll, as finitely many cases, even where what is thrown first is endless.
//!
//! What follows an endless throw is worked out once for each total up to some mark, and once for all the totals beyond
//! it that have the same remainder (`symbolic`). The mark and the period start small, and grow to what that code needs.
//!
//! Invariant: the cases' chances add up to 1. Cost: (the mark + the period) calls of the code, and one linear system
//! for each remainder whose result grows with the total.

use std::sync::Arc;

use dashu_int::ops::{Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::symbolic::{Assumptions, Terms, number};
use super::{possible, share};
use crate::diagnostic::{Cause, Result, Span};
use crate::engine::chances::Measure;
use crate::engine::enumerate::Enumerator;
use crate::engine::enumerate::chains::recursion::endless;
use crate::model::{Closure, Die, Key, Kind, Op, Roll, Unknown, Value, values::faces};
use crate::number::{Fraction, fraction};
use crate::prob::chains::walk::{Partition, Progression, Split, Walk, too_large};
use crate::prob::{Budget, Exact, Lookup, Weight};

const WIDEST: i64 = 1_000_000;
const LONGEST_PERIOD: i64 = 10_000;

/// With this chance, the result is `rest`, plus a multiple of a walk's total if there is one.
#[derive(Clone)]
pub(super) struct Case {
    pub chance: Fraction,
    pub far: Option<(Fraction, Arc<Walk>)>,
    pub rest: Value,
}

/// What follows a total, which is given as a number or as an [`Unknown`].
pub(super) type Continuation<'s, 'a, W> =
    &'s mut dyn FnMut(&mut Enumerator<'a, W>, Value, &mut Assumptions) -> Result<Terms>;

/// Whole numbers in proportion to the chances.
pub(super) fn ways_of(cases: &[Case], budget: &mut Budget) -> Result<Vec<UBig>> {
    let mut unit = IBig::ONE;
    for case in cases {
        budget.spend(50 + Exact::factor_cost(case.chance.denom().as_sign_words().1.len()) / 4)?;
        if *case.chance.denom() != unit {
            unit = &unit / (&unit).gcd(case.chance.denom()) * case.chance.denom();
        }
    }
    Ok(cases.iter().map(|case| (&unit / case.chance.denom() * case.chance.numer()).unsigned_abs()).collect())
}

/// Operations nested round one argument, the outermost first. Each has its arguments and that one's place.
pub(super) struct Nest<'v>(pub Vec<(Op, &'v [Value], usize, Span)>);

impl Nest<'_> {
    pub fn around(&self, inner: Value) -> Value {
        self.0.iter().rev().fold(inner, |inner, (op, args, place, span)| {
            let mut args: smallvec::SmallVec<_> = args.iter().cloned().collect();
            args[*place] = inner;
            Roll::value(Kind::Map { op: *op, args }, *span)
        })
    }
}

impl<'a, W: Measure> Enumerator<'a, W> {
    pub(super) fn cases(&mut self, value: &Value) -> Result<Arc<[Case]>> {
        let key = Key::of(value);
        if let Some(known) = self.endless.cases.get(&key) {
            return Ok(known.clone());
        }
        let Value::Roll(roll) = value else { return Err(endless()) };
        // Two unknowns would pass for each other.
        if roll.meta.contents.unknown {
            return Err(endless());
        }
        let cases: Arc<[Case]> = match &roll.kind {
            Kind::Bind { source, then } => match possible(self.dist(source))? {
                // A rolled pool proves endless only when something is asked of it.
                Some(_) if matches!(source.kind(), Some(Kind::Hands { .. })) => {
                    match possible(self.finite_cases(value))? {
                        Some(cases) => cases,
                        None => self.after_endless(source, then, roll.span)?,
                    }
                }
                Some(_) => self.finite_cases(value)?,
                None => self.after_endless(source, then, roll.span)?,
            },
            Kind::Die(Die::Faces(faces, _)) => {
                let total = faces.iter().map(|(_, ways)| ways).sum();
                let case = |(face, ways): &(Value, UBig)| Case {
                    chance: share(ways.clone(), &total),
                    far: None,
                    rest: face.clone(),
                };
                faces.iter().map(case).collect()
            }
            Kind::Rerolled { die, faces, times } => {
                let again = match times {
                    None => value.clone(),
                    Some(0) => return Ok([Case { chance: fraction::whole(1), far: None, rest: die.clone() }].into()),
                    Some(times) => {
                        let kind = Kind::Rerolled { die: die.clone(), faces: faces.clone(), times: Some(times - 1) };
                        Roll::value(kind, roll.span)
                    }
                };
                let walk = self.numbers_walk(die)?;
                self.split_cases(&walk, false, &mut |this, face, assumed| {
                    let next = if faces::fits(&face, faces, this.cx)? { &again } else { &face };
                    this.expand(next, assumed)
                })?
            }
            Kind::Map { .. } => self.operation_cases(value)?,
            _ => return Err(endless()),
        }
        .into();
        self.endless.cases.insert(key, cases.clone());
        Ok(cases)
    }

    /// For a rule whose first throw can be listed.
    pub(super) fn finite_cases(&mut self, state: &Value) -> Result<Vec<Case>> {
        let onward = self.onward(state)?;
        let (next, total) = self.count_ways(&onward)?;
        Ok(next.into_iter().map(|(rest, ways)| Case { chance: share(ways, &total), far: None, rest }).collect())
    }

    /// As [`Self::walk_of`], for totals that the user's code will see, and so could tell from truths and percentages.
    pub(super) fn numbers_walk(&mut self, roll: &Value) -> Result<Arc<Walk>> {
        let walk = self.walk_of(roll)?;
        if matches!(walk.range(), (Some(0..), Some(..=1))) { Err(endless()) } else { Ok(walk) }
    }

    fn after_endless(&mut self, source: &Value, then: &Closure, span: Span) -> Result<Vec<Case>> {
        // A block with `given` hands on the rest of itself, or nothing where it is thrown again.
        let (source, first) = match source.kind() {
            Some(Kind::Given(block)) => {
                block.as_bind().map(|(_, source, first)| (source, Some(first))).ok_or_else(endless)?
            }
            _ => (source, None),
        };
        let (thrown, pool) = match source.kind() {
            Some(Kind::Hands { pool, .. }) => (pool, true),
            _ => (source, false),
        };
        let walk = self.numbers_walk(thrown)?;
        let mut cases = self.split_cases(&walk, pool, &mut |this, total, assumed| match first {
            None => {
                let next = then.call(&[total], span, this.cx)?;
                this.expand(&next, assumed)
            }
            Some(first) => {
                let rest = first.call(&[total], span, this.cx)?;
                this.expand_rule(&rest, then, span, assumed)
            }
        })?;
        if first.is_some() {
            cases.retain(|case| !case.rest.is_nothing());
            let kept = cases.iter().map(|case| &case.chance).fold(None, |sum: Option<Fraction>, chance| {
                Some(sum.map_or_else(|| chance.clone(), |sum| sum + chance))
            });
            let kept = kept.ok_or_else(endless)?;
            cases.iter_mut().for_each(|case| case.chance = &case.chance / &kept);
        }
        Ok(cases)
    }

    /// For operations of which one argument is endless. That may itself be one that has no walk, as in `floor(d6! / 2)`.
    fn operation_cases(&mut self, value: &Value) -> Result<Vec<Case>> {
        let (mut nest, mut inner) = (Nest(Vec::new()), value);
        let walk = loop {
            let Value::Roll(roll) = inner else { return Err(endless()) };
            let Kind::Map { op, args } = &roll.kind else { return Err(endless()) };
            let mut places = Vec::new();
            for (place, arg) in args.iter().enumerate() {
                places.extend(possible(self.dist(arg))?.is_none().then_some(place));
            }
            let [place] = places[..] else { return Err(endless()) };
            nest.0.push((*op, args, place, roll.span));
            inner = &args[place];
            if let Some(walk) = possible(self.numbers_walk(inner))? {
                break walk;
            }
        };
        self.split_cases(&walk, false, &mut |this, total, assumed| this.expand(&nest.around(total), assumed))
    }

    /// If `pool`, the walk is the total of a pool that `roll` throws.
    pub(super) fn split_cases(
        &mut self,
        walk: &Walk,
        pool: bool,
        continuation: Continuation<'_, 'a, W>,
    ) -> Result<Vec<Case>> {
        let (floor, ceiling) = walk.range();
        let low = floor.map_or(ceiling.unwrap_or(-1), |floor| floor - 1);
        let mut marks = Partition { low, high: ceiling.map_or(low + 1, |ceiling| ceiling + 1), period: 1 };
        let mut follow = |this: &mut Self, assumed: &mut Assumptions| {
            let Progression { first, step } = assumed.progression;
            let edge = (step != 0).then_some((Value::Int(first), step > 0));
            let total =
                if step == 0 && !pool { Value::Int(first) } else { Unknown { edge, pool, ..Unknown::plain() }.value() };
            this.cx.budget.spend(1000)?;
            continuation(this, total, assumed)
        };
        let mut tails = Lookup::default();
        'marks: loop {
            if marks.high - marks.low > WIDEST || marks.period > LONGEST_PERIOD {
                return Err(too_large());
            }
            let open = [(true, ceiling), (false, floor)].into_iter().filter(|(_, bound)| bound.is_none());
            for (rising, remainder) in
                open.flat_map(|(rising, _)| (0..marks.period).map(move |i| (rising, i))).collect::<Vec<_>>()
            {
                let mut assumed = Assumptions::new(marks.tail(rising, remainder), marks);
                let terms = follow(self, &mut assumed);
                if terms.as_ref().is_err_and(|fault| fault.cause == Cause::Undecided) {
                    let further = marks.high - marks.low + 8;
                    if rising { assumed.needs.high += further } else { assumed.needs.low -= further }
                }
                if assumed.needs != marks {
                    marks = assumed.needs;
                    continue 'marks;
                }
                tails.insert(assumed.progression, terms?);
            }
            break;
        }

        let Split { quotient, cases: progressions, total } = walk.split(marks, &mut self.cx.budget)?;
        let (total, mut cases) = (total.to_big(), Vec::new());
        for (progression, end, weight) in progressions {
            let terms = tails
                .remove(&progression)
                .map_or_else(|| follow(self, &mut Assumptions::new(progression, marks)), Ok)?;
            let grows = terms.iter().any(|(_, term)| !term.times.numer().is_zero());
            let far = grows.then(|| quotient.given_end(end, &mut self.cx.budget)).transpose()?.map(Arc::new);
            self.cx.budget.spend(terms.len() as u64 * (500 + Exact::factor_cost(total.as_words().len())))?;
            for (chance, term) in terms {
                let (mut rest, mut multiple) = (term.rest.totalled(self.cx)?, None);
                if let Some(far) = far.as_ref().filter(|_| !term.times.numer().is_zero()) {
                    let remainder = &term.times * fraction::whole(progression.first.rem_euclid(marks.period));
                    rest = Op::Add.apply(number(remainder), rest, Span::default(), self.cx)?;
                    multiple = Some((term.times * fraction::whole(marks.period), far.clone()));
                }
                if rest.meta().contents.unknown {
                    return Err(endless());
                }
                cases.push(Case { chance: chance * share(weight.to_big(), &total), far: multiple, rest });
            }
        }
        Ok(cases)
    }
}
