//! How many dice a pool can have, and how large their faces are.

use super::thrown::{Dice, StandIn};
use super::{Reach, is_whole};
use crate::diagnostic::Result;
use crate::engine::enumerate::top_face;
use crate::engine::size::{Size, Sort};
use crate::model::{Kind, Pool, Question, Value};
use crate::prob::Weight;

impl Reach<'_, '_> {
    pub(super) fn read(&mut self, pool: &Value, question: &Question) -> Result<Size> {
        let dice = self.dice(pool)?;
        let counted = dice.count.within(0.0, dice.count.high).of_sort(Sort::Whole);
        Ok(match question {
            Question::Total if (dice.count.low, dice.count.high) == (1.0, 1.0) => dice.face,
            // The total of one truth or text is that face.
            Question::Total if dice.count.low <= 1.0 && !matches!(dice.face.sort, Sort::Whole | Sort::Number) => {
                dice.count.times(dice.face).of_sort(Sort::Anything)
            }
            Question::Total => dice.count.times(dice.face),
            Question::Count(_) | Question::Size | Question::LargestSet | Question::LongestRun => counted,
            Question::Nth(_) => dice.any_face().of_sort(dice.face.sort),
            Question::Dice | Question::Sets | Question::NthSet(_) => {
                dice.any_face().beside(counted).of_sort(Sort::Anything)
            }
        })
    }

    pub(super) fn dice(&mut self, pool: &Value) -> Result<Dice> {
        self.engine.cx.budget.spend(150)?;
        self.engine.cx.check_stack()?;
        let one = Size::between(Sort::Whole, 1.0, 1.0);
        let kind = match pool.kind() {
            Some(Kind::Pool(kind)) => kind,
            Some(Kind::Unknown(unknown))
                if let Some(StandIn::Pool(dice)) = unknown.stands_for().and_then(|index| self.stand_ins.get(index)) =>
            {
                return Ok(*dice);
            }
            Some(Kind::Die(_) | Kind::Rerolled { .. } | Kind::Total(_) | Kind::Map { .. } | Kind::Throw(_)) => {
                return Ok(Dice { count: one, face: self.size(pool)? });
            }
            _ => return Ok(Dice::UNPROVED),
        };
        Ok(match kind {
            Pool::Dice { die, count } => Dice { count: self.count(count)?, face: self.size(die)? },
            Pool::Exploding { die, count, faces, times } => {
                let dice = Dice { count: self.count(count)?, face: self.size(die)? };
                self.exploded(dice, std::slice::from_ref(die), faces.as_ref(), *times)?
            }
            Pool::ThenExploded { pool, faces, times } => {
                let kinds: Vec<_> = Pool::like_dice(pool).into_iter().map(|(die, _)| die).collect();
                let dice = self.dice(pool)?;
                self.exploded(dice, &kinds, faces.as_ref(), *times)?
            }
            Pool::Join(parts) => {
                let mut all: Option<Dice> = None;
                for part in parts {
                    let own = self.dice(part)?;
                    let joined = |all: Dice| Dice { count: all.count.plus(own.count), face: all.face.or(own.face) };
                    all = Some(all.map_or(own, joined));
                }
                all.unwrap_or(Dice { count: Size::up_to(0.0), face: one })
            }
            Pool::Deal { cards, count } => {
                let count = f64::from(*count);
                Dice { count: Size::between(Sort::Whole, count, count), face: self.one_of(cards.kinds())? }
            }
            Pool::SomeRerolled { pool, .. } => {
                Some(self.dice(pool)?).filter(|dice| dice.face.has_range()).unwrap_or(Dice::UNPROVED)
            }
            Pool::Kept { pool, keep } => {
                self.dice(pool)?.some(if keep.drop { f64::INFINITY } else { keep.count as f64 })
            }
            Pool::Picked { pools, .. } => self.dice(&pools[0])?.some(f64::INFINITY),
            Pool::Deals { .. } => Dice::UNPROVED,
        })
    }

    /// A negative count would be an error.
    fn count(&mut self, count: &Value) -> Result<Size> {
        self.size(count).map(|size| size.within(size.low.max(0.0), size.high.max(0.0)).of_sort(Sort::Whole))
    }

    fn exploded(&mut self, dice: Dice, kinds: &[Value], faces: Option<&Value>, times: Option<u64>) -> Result<Dice> {
        if let Some(times) = times {
            return Ok(Dice { count: dice.count.times(Size::between(Sort::Whole, 1.0, times as f64 + 1.0)), ..dice });
        }
        let mut least: f64 = 1.0;
        for die in kinds {
            let stops = self.tried(super::WITH_STAND_INS, |this| {
                let die = this.engine.faces(die)?;
                let marks = this.engine.marks(&die, faces.map_or_else(|| top_face(&die), Ok)?)?;
                let stops = die.weights.iter().zip(marks).filter(|(_, explodes)| !explodes);
                Ok(if is_whole(&die) { stops.map(|(weight, _)| weight.share(&die.total)).sum() } else { 0.0 })
            })?;
            least = least.min(stops.unwrap_or(0.0));
        }
        Ok(Dice { count: dice.count.times(Size::tries(least)), ..dice })
    }
}
