//! "Throw this, then go on with the result": the rule is explored once, and then weighed in fractions or in floats.

use std::sync::Arc;

use super::chain::{Explored, Weighed};
use super::recursion::{for_ever, is_endless};
use crate::diagnostic::{Cause, Fault, Result};
use crate::engine::chances::{Measure, Outcomes};
use crate::engine::enumerate::{Enumerator, Shared};
use crate::model::{Key, Kind, Op, Roll, Value};
use crate::prob::chains::forward::NO_TOTAL;
use crate::prob::{Dist, Uncertainty, Wide};
use crate::settings::MethodChoice;

/// What a rule ends in, with None for what is lost, and what the weights are out of.
struct Ends<W> {
    ends: Vec<(Option<Value>, i64, W)>,
    total: W,
    uncertainty: Uncertainty,
}

impl<W: Measure> Ends<W> {
    fn of<V: Measure>(explored: &Explored<V>, (ends, total): Weighed<W>) -> Self {
        let counts = |weight: &W| !(explored.cut && weight.share(&total) < 1e-26);
        let end = |(end, added, weight)| (explored.end(end).filter(|_| counts(&weight)).cloned(), added, weight);
        Self { ends: ends.into_iter().map(end).collect(), total, uncertainty: explored.lister.uncertainty }
    }
}

impl<W: Measure> Enumerator<'_, W> {
    pub(in crate::engine::enumerate) fn rule(&mut self, roll: &Roll, start: &Value) -> Result<Outcomes<W>> {
        let outer = self.followed.len();
        let outcomes = self.explored_ends(roll, start).and_then(|ends| self.outcomes(ends, roll, start));
        self.followed.truncate(outer);
        outcomes
    }

    fn explored_ends(&mut self, roll: &Roll, start: &Value) -> Result<Ends<W>> {
        let may_round = self.cx.settings.method != MethodChoice::Exact && self.cx.settings.caches;
        let mut explored = Explored::new(self, start)?;
        if !W::EXACT {
            let (ends, _) = explored.in_floats()?;
            let ends = ends.into_iter().filter_map(|(end, added, weight)| Some((end, added, W::of_wide(weight)?)));
            return Ok(Ends::of(&explored, (ends.collect(), W::one())));
        }
        let too_costly = |fault: &Fault| matches!(fault.cause, Cause::NotExact | Cause::Limit) && !is_endless(fault);
        match explored.in_fractions() {
            // Floats are tried next, and will find their answer waiting.
            Err(fault) if too_costly(&fault) && may_round && explored.is_large() => {
                let weighed = explored.in_floats()?;
                let ends = Ends::of(&explored, weighed);
                drop(explored);
                if ends.ends.iter().all(|(end, ..)| end.as_ref().is_none_or(|end| !end.meta().contents.steps)) {
                    let mut floats = Enumerator::<Wide>::new(self.cx);
                    let outcomes = Arc::new(floats.outcomes(ends, roll, start)?);
                    floats.remember(Key::of(start), &outcomes, floats.cx.accuracy);
                }
                Err(Fault::because(Cause::NotExact, fault.message.clone()).help("let floats answer it: --method auto"))
            }
            weighed => Ok(Ends::of(&explored, weighed?)),
        }
    }

    fn outcomes(
        &mut self,
        Ends { ends, total, uncertainty }: Ends<W>,
        roll: &Roll,
        start: &Value,
    ) -> Result<Outcomes<W>> {
        let (mut plain, mut rolls, mut repeats, mut lost) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
        for (end, added, weight) in ends {
            let Some(mut value) = end else {
                lost += weight.share(&total);
                continue;
            };
            if added != NO_TOTAL {
                value = Op::Add.apply(Value::Int(added), value, roll.span, self.cx)?;
            }
            if let Some(added) = added_to(&value, start).filter(|_| !W::EXACT) {
                repeats.push((self.dist(added)?, weight));
            } else if value.has_dice() {
                rolls.push((self.dist(&value)?, weight));
            } else {
                plain.push((value, weight));
            }
        }
        let uncertainty = Uncertainty { lost, ..uncertainty };
        if repeats.is_empty() {
            return self.mixed(plain, &rolls, total, uncertainty);
        }
        let again = W::sum(repeats.iter().map(|(_, weight)| weight));
        let mut stop = W::sum(plain.iter().map(|(_, weight)| weight).chain(rolls.iter().map(|(_, weight)| weight)));
        W::of_wide(Wide::new(lost, 1)).inspect(|lost| stop.add_product(lost, &total));
        if stop.is_zero() {
            return Err(for_ever());
        }
        let last =
            self.mixed(plain, &rolls, stop.clone(), Uncertainty { lost: lost / stop.share(&total), ..uncertainty })?;
        let step = self.mixed(Vec::new(), &repeats, again.clone(), Uncertainty::default())?;
        self.adding_up(last, step, again.over(&total))
    }

    fn mixed(
        &mut self,
        plain: Vec<(Value, W)>,
        rolls: &[(Shared<W>, W)],
        total: W,
        uncertainty: Uncertainty,
    ) -> Result<Outcomes<W>> {
        if rolls.is_empty() {
            self.cx.budget.spend(50 * plain.len() as u64)?;
            return Ok(Dist::collect(plain, total, uncertainty));
        }
        let plain = Dist::collect(plain, W::one(), Uncertainty::default());
        let parts: Vec<_> =
            rolls.iter().map(|(dist, weight)| (&**dist, weight.clone())).chain([(&plain, W::one())]).collect();
        let mixed = Dist::mixture(&parts, &total, uncertainty, &mut self.cx.budget)?;
        if mixed.total.words() <= 2 { mixed.reduced(&mut self.cx.budget) } else { Ok(mixed) }
    }
}

/// The `x` of `x + rule`.
fn added_to<'a>(sum: &'a Value, rule: &Value) -> Option<&'a Value> {
    let Some(Kind::Map { op: Op::Add, args }) = sum.kind() else { return None };
    let other = if args[1] == *rule { &args[0] } else { args.get(1).filter(|_| args[0] == *rule)? };
    // What runs the user's code may need the rule itself.
    (!other.meta().contents.steps).then_some(other)
}
