//! Follows a rule with a stand-in for what it throws, which passes through the user's code as a roll does.
//!
//! Invariant: a stand-in's size covers every outcome that it stands for. Cost: one call for each `roll` and each branch.

use super::thrown::{Dice, StandIn};
use super::{Reach, is_whole};
use crate::diagnostic::{Result, Span};
use crate::engine::size::{Size, Sort};
use crate::model::{Closure, Kind, Layer, Unknown, Value, Verdict};

/// A rule that still goes on after this many throws and branches is taken to loop.
const DEEPEST: usize = 200;
/// Whole numbers that are tried one by one, for code that needs the number itself.
const MOST_TRIED: f64 = 2000.0;

impl Reach<'_, '_> {
    pub(super) fn with_stand_ins(&mut self, rule: &Value) -> Result<Size> {
        let Some((roll, source, then)) = rule.as_bind().filter(|_| self.depth < DEEPEST) else {
            return Ok(Size::UNPROVED);
        };
        self.depth += 1;
        let size = self.after_throw(source, then, roll.span);
        self.depth -= 1;
        size
    }

    fn after_throw(&mut self, source: &Value, then: &Closure, span: Span) -> Result<Size> {
        let (stand_in, thrown) = self.stand_in_for(source)?;
        match thrown.sort {
            Sort::Truth if then.is_script() => {
                let truths = [false, true].into_iter().filter(|&it| (thrown.low..=thrown.high).contains(&it.into()));
                // A rolled pool of one truth may be read as a pool.
                if let Some(size) =
                    self.tried(u64::MAX, |this| this.after_each(truths.map(Value::Truth), then, span))?
                {
                    return Ok(size);
                }
            }
            Sort::Verdict => return self.after_each(Verdict::ALL.map(Verdict::value), then, span),
            _ => {}
        }
        let in_one_call = self.tried(u64::MAX, |this| {
            let next = then.call(std::slice::from_ref(&stand_in), span, this.engine.cx)?;
            // An operation that needs the outcome itself only waits for it again.
            let waits = next.as_bind().is_some_and(|(_, source, again)| *source == stand_in && again == then);
            if waits { Ok(Size::UNPROVED) } else { this.size(&next) }
        })?;
        let size = in_one_call.map_or(Size::UNPROVED, |size| size.after_rolling(thrown));
        if size.is_proved() || matches!(source.kind(), Some(Kind::Hands { .. })) {
            return Ok(size);
        }
        if !source.meta().contents.unknown && !source.meta().contents.steps {
            let outcomes = self.engine.dist(source)?;
            return if is_whole(&outcomes) { self.after_each(outcomes.outcomes.clone(), then, span) } else { Ok(size) };
        } else if thrown.sort == Sort::Whole && thrown.high - thrown.low <= MOST_TRIED && thrown.abs().high < 1e15 {
            return self.after_each((thrown.low as i64..=thrown.high as i64).map(Value::Int), then, span);
        }
        Ok(size)
    }

    fn after_each(&mut self, outcomes: impl IntoIterator<Item = Value>, then: &Closure, span: Span) -> Result<Size> {
        let mut all: Option<Size> = None;
        for outcome in outcomes {
            let next = then.call(&[outcome], span, self.engine.cx)?;
            let size = self.size(&next)?;
            if !size.is_proved() {
                return Ok(Size::UNPROVED);
            }
            all = Some(all.map_or(size, |all| all.or(size)));
        }
        Ok(all.unwrap_or(Size::UNPROVED))
    }

    /// With the size of all that it may be asked. A list or record keeps its shape.
    fn stand_in_for(&mut self, source: &Value) -> Result<(Value, Size)> {
        let (stand_in, size) = match source.kind() {
            None if !source.has_dice() => return Ok((source.clone(), Size::between(Sort::Anything, 0.0, 0.0))),
            None => {
                let mut all = Size::between(Sort::Anything, 0.0, 0.0);
                let parts = source.map_parts(|part| {
                    self.stand_in_for(part).inspect(|(_, size)| all = all.beside(*size)).map(|(value, _)| value)
                })?;
                return Ok((parts, all.of_sort(Sort::Anything)));
            }
            Some(Kind::Hands { pool, .. }) => {
                let dice = self.dice(pool)?;
                let seen = Dice { count: dice.count.once_rolled(), face: dice.any_face().once_rolled() };
                let size = if (dice.count.low, dice.count.high) == (1.0, 1.0) {
                    dice.face
                } else {
                    dice.any_face().beside(dice.count)
                };
                (StandIn::Pool(seen), size.of_sort(Sort::Anything))
            }
            Some(_) => {
                let size = self.size(source)?;
                (StandIn::Outcome(size.once_rolled()), size)
            }
        };
        self.engine.cx.budget.spend(5 * self.stand_ins.len() as u64)?;
        let index = self.stand_ins.iter().position(|known| *known == stand_in).unwrap_or_else(|| {
            self.stand_ins.push(stand_in);
            self.stand_ins.len() - 1
        });
        Ok((Unknown::stand_in(index, matches!(stand_in, StandIn::Pool(_))), size))
    }

    /// For a rule whose code ends only in constants and comparisons, whatever it is given.
    pub(super) fn by_its_code(&mut self, rule: &Value) -> Result<Option<Size>> {
        let Some((.., then)) = rule.as_bind() else { return Ok(None) };
        let mut layers = Vec::new();
        then.layers(&mut |layer| layers.push(layer));
        let [Layer::Script(code, _)] = layers[..] else { return Ok(None) };
        let Some(ends) = code.extreme_endings(self.engine.cx) else { return Ok(None) };
        let size = self.one_of(&ends)?;
        Ok(size.has_range().then(|| size.of_sort(Sort::Anything)))
    }
}
