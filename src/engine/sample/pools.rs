//! Answers a question about a pool with one throw of it. Like dice are thrown all at once.

use std::ops::ControlFlow;
use std::sync::Arc;

use rand_distr::{Binomial, Distribution};
use smallvec::SmallVec;

use super::table::Table;
use super::thrower::Thrower;
use super::thrown_pool::{ThrownPool, room_for};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::model::{
    Closure, Hand, Kind, Op, Pool, Question, Value, Verdict, dice_count, fold_step, values::faces, values::ops,
};

impl Thrower {
    /// Like dice with a table, which need not be thrown one by one.
    #[inline(always)]
    fn like_dice(&mut self, pool: &Value) -> Result<Option<(Arc<Table>, u32)>> {
        let Some(Kind::Pool(Pool::Dice { die, count })) = pool.kind().filter(|_| self.log.is_none()) else {
            return Ok(None);
        };
        let Some(table) = self.table(die)?.filter(|table| !table.needs_padding).cloned() else { return Ok(None) };
        Ok(Some((table, dice_count(&self.draw(count)?)?)))
    }

    /// How many of `count` dice show each face.
    fn spread(&mut self, table: &Table, count: u32) -> Result<SmallVec<[u32; 32]>> {
        let mut shown = SmallVec::from_elem(0, table.outcomes.len());
        if (count as usize) < 20 * shown.len() {
            self.cx.budget.spend(3 * u64::from(count) + shown.len() as u64)?;
            (0..count).for_each(|_| shown[table.pick(&mut self.rng)] += 1);
            return Ok(shown);
        }
        self.cx.budget.spend(120 * shown.len() as u64)?;
        let (mut left, mut rest) = (count, 0.0);
        let tails: SmallVec<[f64; 32]> = table
            .chances
            .iter()
            .map(|chance| {
                rest += chance;
                rest
            })
            .collect();
        for face in (0..shown.len()).rev() {
            let share = Binomial::new(left.into(), (table.chances[face] / tails[face]).min(1.0));
            shown[face] = share.map_or(left, |share| share.sample(&mut self.rng) as u32);
            left -= shown[face];
        }
        Ok(shown)
    }

    pub(super) fn total(&mut self, pool: &Value) -> Result<Value> {
        match pool.kind() {
            Some(Kind::Die(_) | Kind::Rerolled { .. }) => {
                let mut thrown_pool = ThrownPool::new();
                self.one_die(pool, &mut thrown_pool)?;
                self.log.iter_mut().for_each(|log| log.note(pool, &thrown_pool));
                Ok(thrown_pool.pop().map(|(face, _)| face).unwrap_or_default())
            }
            _ => self.read(pool, &Question::Total),
        }
    }

    pub(super) fn read(&mut self, pool: &Value, question: &Question) -> Result<Value> {
        let hand = match self.like_dice(pool)? {
            Some((table, count)) if matches!(question, Question::Total | Question::Count(_)) => {
                return self.add_up(&table, count, question);
            }
            Some((table, count)) => self.sorted(&table, count)?,
            None => self.any_hand(pool)?,
        };
        Ok(match hand.ask(question.clone(), &mut self.cx)? {
            Value::Truth(truth) if matches!(question, Question::Total) => Value::Int(truth.into()),
            answer => answer,
        })
    }

    fn add_up(&mut self, table: &Table, count: u32, question: &Question) -> Result<Value> {
        let mut sum = None;
        let mut add = |this: &mut Self, face: &Value, times: u32| {
            let part = match question {
                Question::Count(wanted) => {
                    Value::Int(i64::from(times) * i64::from(faces::fits(face, wanted, &mut this.cx)?))
                }
                _ if count == 1 && !face.is_numeric() => face.clone(),
                _ => multiple(face, times, this)?,
            };
            sum = Some(sum.take().map_or_else(|| Ok(part.clone()), |sum| Op::Add.plain(&sum, &part, &mut this.cx))?);
            this.cx.budget.spend(12)
        };
        if (count as usize) < table.outcomes.len() {
            for _ in 0..count {
                let face = table.draw(&mut self.rng);
                add(self, face, 1)?;
            }
        } else {
            let shown = self.spread(table, count)?;
            table
                .outcomes
                .iter()
                .zip(shown)
                .filter(|(_, times)| *times > 0)
                .try_for_each(|(face, times)| add(self, face, times))?;
        }
        sum.map_or_else(|| question.answer(&[], table.outcomes.first(), &mut self.cx), Ok)
    }

    fn sorted(&mut self, table: &Table, count: u32) -> Result<Hand> {
        room_for(count as usize)?;
        self.cx.budget.spend(60 + 5 * u64::from(count))?;
        let count = count as usize;
        let face = |pick: usize| table.outcomes[pick].quick_clone();
        Ok(if table.can_sort(count) {
            let picks = table.throw_sorted(count, &mut self.rng, |pick| pick as u8);
            table.hand(picks[..count].iter().map(|&pick| face(pick.into())))
        } else if table.outcomes.len() > 4 * count {
            let mut picks: Vec<usize> = (0..count).map(|_| table.pick(&mut self.rng)).collect();
            picks.sort_unstable();
            table.hand(picks.into_iter().rev().map(face))
        } else {
            let shown = self.spread(table, count as u32)?.into_iter().enumerate().rev();
            table.hand(shown.flat_map(|(pick, times)| std::iter::repeat_n(pick, times as usize)).map(face))
        })
    }

    /// Throws the pool of a `roll`. It breaks with the block's result if `rest` needs only the numbers on the dice.
    pub(super) fn roll_pool(&mut self, pool: &Value, rest: &Closure) -> Result<ControlFlow<Value, Value>> {
        let Some((table, count)) = self.like_dice(pool)? else { return self.hand(pool).map(ControlFlow::Continue) };
        let Some(numbers) = table.numbers.as_ref().filter(|_| table.can_sort(count as usize)) else {
            return self.sorted(&table, count).map(|hand| ControlFlow::Continue(hand.thrown_from(pool)));
        };
        self.cx.budget.spend(40 + 4 * u64::from(count))?;
        let dice = &table.throw_sorted(count as usize, &mut self.rng, |pick| numbers[pick])[..count as usize];
        if let Some(result) = rest.on_bare_dice(dice, &mut self.cx)? {
            return Ok(ControlFlow::Break(result));
        }
        self.cx.budget.spend(40 + u64::from(count))?;
        Ok(ControlFlow::Continue(table.hand(dice.iter().map(|&die| Value::Int(die.into()))).value()))
    }

    pub(super) fn hand(&mut self, pool: &Value) -> Result<Value> {
        match pool.kind() {
            None => Ok(pool.clone()),
            Some(Kind::Pool(Pool::Deals { cards, counts })) => self.deal_hands(cards, counts),
            Some(_) => self.thrown_pool(pool).map(|hand| hand.thrown_from(pool)),
        }
    }

    fn thrown_pool(&mut self, pool: &Value) -> Result<Hand> {
        match self.like_dice(pool)? {
            Some((table, count)) => self.sorted(&table, count),
            None => self.any_hand(pool),
        }
    }

    pub(super) fn pairs(&mut self, a: &Value, b: &Value, only: Option<Verdict>) -> Result<Value> {
        let counts = Hand::pair_counts(&self.thrown_pool(a)?, &self.thrown_pool(b)?, &mut self.cx)?;
        Ok(only.map_or_else(|| ops::pair_counts(counts), |verdict| Value::Int(counts[verdict as usize].into())))
    }

    pub(super) fn fold_faces(
        &mut self,
        pools: &[Value],
        start: &Value,
        step: &Arc<Closure>,
        span: Span,
    ) -> Result<Value> {
        let hands = pools.iter().map(|pool| self.thrown_pool(pool)).collect::<Result<Vec<_>>>()?;
        if hands.iter().any(|hand| matches!(hand, Hand::Whole { faces: Value::Nothing, .. })) {
            return Err(Fault::because(
                Cause::Limit,
                "`fold_faces` visits every face, and these dice have more than a sample can list",
            )
            .help("use dice with fewer faces"));
        }
        let mut state = start.clone();
        for (face, counts) in Hand::by_face(&hands.iter().collect::<Vec<_>>(), &mut self.cx)? {
            let next = fold_step(step, &state, &face, &counts, span, &mut self.cx)?;
            state = self.draw(&next)?;
        }
        self.draw(&state)
    }
}

/// The total of `times` dice that show this face.
fn multiple(face: &Value, times: u32, thrower: &mut Thrower) -> Result<Value> {
    match face {
        Value::Record(_) => face.map_parts(|part| multiple(part, times, thrower)),
        _ if face.is_numeric() => Op::Multiply.plain(face, &Value::Int(times.into()), &mut thrower.cx),
        _ => Op::Add.plain(face, face, &mut thrower.cx),
    }
}
