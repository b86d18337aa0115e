//! Works out a graph that holds an unknown total x, for a whole progression of totals at once.
//!
//! Each result is `times * x + rest`. A comparison is given the answer that it has for large enough x, and a division
//! the remainder that it has when the period is a multiple of the divisor. The assumptions note how large and which period.
//!
//! Invariant: if those needs are met, each result holds for every total of its progression. Cost: every way through
//! the finite rolls in the graph.

use std::cmp::Ordering;

use dashu_int::IBig;

use super::share;
use crate::diagnostic::{Result, Span};
use crate::engine::chances::Measure;
use crate::engine::enumerate::Enumerator;
use crate::engine::enumerate::chains::recursion::endless;
use crate::model::{Closure, Kind, Op, Roll, Unknown, Value, values::faces};
use crate::number::{Fraction, Number, fraction};
use crate::prob::chains::walk::{Partition, Progression, too_large};
use crate::syntax::ast::Ties;

/// A rule that still holds the unknown after this many throws is taken to loop.
const DEEPEST: u32 = 48;

/// `times * x + rest`. Where `times` is 0, `rest` may be anything.
#[derive(Clone)]
pub(super) struct Term {
    pub times: Fraction,
    pub rest: Value,
}

/// Each with its chance.
pub(super) type Terms = Vec<(Fraction, Term)>;

pub(super) struct Assumptions {
    pub progression: Progression,
    pub needs: Partition,
    depth: u32,
}

/// `times * x + plus`
#[derive(Clone)]
struct Line(Fraction, Fraction);

pub(super) fn number(exact: Fraction) -> Value {
    Number::from(exact).into()
}

pub(super) fn exact(value: &Value) -> Result<Fraction> {
    value.to_number().and_then(|number| number.exact().cloned()).ok_or_else(endless)
}

fn sign(x: &Fraction) -> Ordering {
    x.numer().cmp(&IBig::ZERO)
}

fn surely(term: Term) -> Terms {
    vec![(fraction::whole(1), term)]
}

impl Term {
    fn fixed(rest: Value) -> Self {
        Self { times: fraction::whole(0), rest }
    }

    fn is_fixed(&self) -> bool {
        self.times.numer().is_zero()
    }

    fn line(&self) -> Result<Line> {
        Ok(Line(self.times.clone(), exact(&self.rest)?))
    }
}

impl Line {
    fn term(self) -> Term {
        Term { times: self.0, rest: number(self.1) }
    }

    fn at(&self, x: i64) -> Fraction {
        &self.0 * fraction::whole(x) + &self.1
    }

    fn minus(&self, other: &Self) -> Self {
        Self(&self.0 - &other.0, &self.1 - &other.1)
    }

    fn times(&self, factor: &Fraction) -> Self {
        Self(&self.0 * factor, &self.1 * factor)
    }

    fn negated(&self) -> Self {
        Self(-&self.0, -&self.1)
    }
}

impl Assumptions {
    pub fn new(progression: Progression, needs: Partition) -> Self {
        Self { progression, needs, depth: 0 }
    }

    /// For a graph that must give the same for every total. It then notes some need.
    pub fn everywhere() -> Self {
        Self::new(Progression { first: 0, step: 1 }, Partition { low: -1, high: 0, period: 1 })
    }

    fn sign(&mut self, line: &Line) -> Result<Ordering> {
        let Progression { first, step } = self.progression;
        let far = if step > 0 { sign(&line.0) } else { sign(&line.0).reverse() };
        if far.is_eq() {
            return Ok(sign(&line.1));
        } else if sign(&line.at(first)) != far {
            let root = i32::try_from(fraction::floor(&(-&line.1 / &line.0))).map_err(|_| too_large())?;
            match step {
                1.. => self.needs.high = self.needs.high.max(i64::from(root) + 1),
                _ => self.needs.low = self.needs.low.min(i64::from(root) - 1),
            }
        }
        Ok(far)
    }

    fn floor(&mut self, line: &Line) -> Result<Line> {
        let each = &line.0 * fraction::whole(self.needs.period);
        let more = i32::try_from(each.denom()).map_err(|_| too_large())?;
        self.needs.period = self.needs.period.checked_mul(more.into()).ok_or_else(too_large)?;
        let first = line.at(self.progression.first);
        Ok(Line(line.0.clone(), &line.1 - &first + fraction::whole(fraction::floor(&first))))
    }

    fn extreme(&mut self, a: Line, b: Line, wanted: Ordering) -> Result<Line> {
        Ok(if self.sign(&a.minus(&b))? == wanted { a } else { b })
    }

    /// Of arguments of which one at least moves with x.
    fn apply(&mut self, op: Op, args: &[Line]) -> Result<Term> {
        let fixed = |line: &Line| sign(&line.0).is_eq();
        let line = match (op, op.symbol(), args) {
            (Op::Multiply, _, [by, other] | [other, by]) if fixed(by) => other.times(&by.1),
            (Op::Divide | Op::FloorDivide | Op::Modulo, _, [a, by]) if fixed(by) && sign(&by.1).is_ne() => {
                let quotient = a.times(&by.1.recip());
                match op {
                    Op::Divide => quotient,
                    Op::FloorDivide => self.floor(&quotient)?,
                    _ => a.minus(&self.floor(&quotient)?.times(&by.1)),
                }
            }
            (Op::Compare(comparison), _, [a, b]) => {
                return Ok(Term::fixed(Value::Truth(comparison.holds(self.sign(&a.minus(b))?))));
            }
            (Op::Max, _, [a, b]) => self.extreme(a.clone(), b.clone(), Ordering::Greater)?,
            (Op::Min, _, [a, b]) => self.extreme(a.clone(), b.clone(), Ordering::Less)?,
            (Op::Native(_), "clamp", [a, low, high]) if self.sign(&low.minus(high))?.is_le() => {
                let raised = self.extreme(a.clone(), low.clone(), Ordering::Greater)?;
                self.extreme(raised, high.clone(), Ordering::Less)?
            }
            (Op::Native(_), "abs", [a]) => self.extreme(a.clone(), a.negated(), Ordering::Greater)?,
            (Op::Native(_), "floor", [a]) => self.floor(a)?,
            (Op::Native(_), "ceil", [a]) => self.floor(&a.negated())?.negated(),
            (Op::Native(_), "round", [a]) => {
                // Halves go away from zero.
                let side = fraction::whole(if self.sign(a)?.is_lt() { -1 } else { 1 });
                let Line(times, plus) = a.times(&side);
                self.floor(&Line(times, plus + Fraction::new(1.into(), 2.into())))?.times(&side)
            }
            _ => return Err(endless()),
        };
        Ok(line.term())
    }

    /// As the user's code is to be given it.
    fn value(&self, term: Term) -> Result<Value> {
        if term.is_fixed() {
            return Ok(term.rest);
        }
        let rising = (self.progression.step > 0) == sign(&term.times).is_gt();
        let edge = Some((number(term.line()?.at(self.progression.first)), rising));
        Ok(Unknown { times: number(term.times), plus: term.rest, edge, pool: false }.value())
    }
}

impl<W: Measure> Enumerator<'_, W> {
    /// Rolls that do not hold the unknown are left unthrown where they can be.
    pub(super) fn expand(&mut self, value: &Value, assumed: &mut Assumptions) -> Result<Terms> {
        self.cx.budget.spend(600)?;
        // As in `dist`, a rolled pool gives its total.
        let value = &value.clone().totalled(self.cx)?;
        if !(value.meta().contents.unknown && value.has_dice()) {
            return Ok(surely(Term::fixed(value.clone())));
        }
        self.cx.check_stack()?;
        let Value::Roll(roll) = value else {
            return self.combine(&value.parts().cloned().collect::<Vec<_>>(), true, assumed, |_, parts, _| {
                let mut parts = parts.iter().map(|part| part.is_fixed().then(|| part.rest.clone()));
                Ok(surely(Term::fixed(value.map_parts(|_| parts.next().flatten().ok_or_else(endless))?)))
            });
        };
        let span = roll.span;
        match &roll.kind {
            Kind::Unknown(unknown) => {
                let line = Line(exact(&unknown.times)?, exact(&unknown.plus)?);
                Ok(surely(if assumed.progression.step == 0 {
                    Term::fixed(number(line.at(assumed.progression.first)))
                } else {
                    line.term()
                }))
            }
            Kind::Total(inner) => self.expand(inner, assumed),
            Kind::Throw(Value::Target(target)) => self.expand(&target.throw(span), assumed),
            Kind::Throw(inner) => {
                self.combine(std::slice::from_ref(inner), false, assumed, |this, args, assumed| match &args[0] {
                    Term { rest, .. } if args[0].is_fixed() => this.expand(&rest.clone().thrown(span), assumed),
                    term => Ok(surely(term.clone())),
                })
            }
            Kind::Bind { source, then } => self.expand_rule(source, then, span, assumed),
            Kind::Map { op: op @ (Op::Add | Op::Subtract), args } => {
                self.combine(args, false, assumed, |this, args, _| {
                    let times = if matches!(op, Op::Add) {
                        &args[0].times + &args[1].times
                    } else {
                        &args[0].times - &args[1].times
                    };
                    Ok(surely(Term {
                        times,
                        rest: op.apply(args[0].rest.clone(), args[1].rest.clone(), span, this.cx)?,
                    }))
                })
            }
            Kind::Map { op, args } => self.combine(args, true, assumed, |this, args, assumed| {
                if args.iter().all(Term::is_fixed) {
                    let result = op.run(&args.iter().map(|arg| arg.rest.clone()).collect::<Vec<_>>(), span, this.cx)?;
                    return this.expand(&result, assumed);
                } else if let (Op::Native(_), "in", [outcome, wanted]) = (op, op.symbol(), args) {
                    let fits = faces::fits(&assumed.value(outcome.clone())?, &wanted.rest, this.cx)?;
                    return Ok(surely(Term::fixed(Value::Truth(fits))));
                }
                let given = args.iter().filter(|arg| !arg.rest.is_nothing());
                assumed.apply(*op, &given.map(Term::line).collect::<Result<Vec<_>>>()?).map(surely)
            }),
            Kind::Versus { a, b, ties } if *ties != Ties::Reroll => {
                self.combine(&[a.clone(), b.clone()], true, assumed, |_, sides, assumed| {
                    let lead = Value::Int(assumed.sign(&sides[0].line()?.minus(&sides[1].line()?))? as i64);
                    let kind = Kind::Versus { a: lead, b: Value::Int(0), ties: *ties };
                    Ok(surely(Term::fixed(Roll::value(kind, span))))
                })
            }
            _ => Err(endless()),
        }
    }

    /// Throws `source`, and goes on with each outcome but a throw that `given` turned down.
    pub(super) fn expand_rule(
        &mut self,
        source: &Value,
        then: &Closure,
        span: Span,
        assumed: &mut Assumptions,
    ) -> Result<Terms> {
        if assumed.depth == DEEPEST {
            return Err(endless());
        }
        let go_on = |this: &mut Self, outcome: Value, assumed: &mut Assumptions| {
            let next = if outcome.is_nothing() { outcome } else { then.call(&[outcome], span, this.cx)? };
            assumed.depth += 1;
            let terms = this.expand(&next, assumed);
            assumed.depth -= 1;
            terms
        };
        match source.kind() {
            // A rolled pool stays one.
            Some(Kind::Hands { pool, .. }) if matches!(pool.kind(), Some(Kind::Unknown(_))) => {
                go_on(self, pool.clone(), assumed)
            }
            _ => self.combine(std::slice::from_ref(source), true, assumed, |this, outcome, assumed| {
                go_on(this, assumed.value(outcome[0].clone())?, assumed)
            }),
        }
    }

    /// As [`Self::expand`], with nothing left unthrown.
    pub(super) fn expand_thrown(&mut self, value: &Value, assumed: &mut Assumptions) -> Result<Terms> {
        let mut terms = Vec::new();
        for (chance, term) in self.expand(value, assumed)? {
            if !term.rest.has_dice() {
                terms.push((chance, term));
                continue;
            }
            let (outcomes, total) = self.counted(&term.rest)?;
            self.cx.budget.spend(400 * outcomes.len() as u64)?;
            let each = |(rest, ways)| (&chance * share(ways, &total), Term { times: term.times.clone(), rest });
            terms.extend(outcomes.into_iter().map(each));
        }
        Ok(terms)
    }

    /// Goes on from every combination of the arguments' terms.
    fn combine(
        &mut self,
        args: &[Value],
        thrown: bool,
        assumed: &mut Assumptions,
        mut next: impl FnMut(&mut Self, &[Term], &mut Assumptions) -> Result<Terms>,
    ) -> Result<Terms> {
        let mut all = vec![(fraction::whole(1), Vec::new())];
        for arg in args {
            let terms = if thrown { self.expand_thrown(arg, assumed)? } else { self.expand(arg, assumed)? };
            self.cx
                .budget
                .spend((all.len() as u64).saturating_mul(terms.len() as u64 * (500 + 50 * args.len() as u64)))?;
            let longer = |(chance, before): &(Fraction, Vec<Term>), (more, term): &(Fraction, Term)| {
                (chance * more, [&before[..], std::slice::from_ref(term)].concat())
            };
            all = all.iter().flat_map(|before| terms.iter().map(move |term| longer(before, term))).collect();
        }
        let mut results = Vec::new();
        for (chance, args) in all {
            let terms = next(self, &args, assumed)?;
            self.cx.budget.spend(1500 + 300 * terms.len() as u64)?;
            results.extend(terms.into_iter().map(|(more, term)| (&chance * more, term)));
        }
        Ok(results)
    }
}
