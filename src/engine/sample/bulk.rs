//! Throws in bulk a roll that always throws the same dice, and then does arithmetic on whole numbers.
//!
//! It takes random numbers in the order in which single throws would, so the two give the same outcomes for a seed.
//! Where the arithmetic gives up, the same throws are made again one by one.

use std::sync::Arc;

use rand::RngExt;

use super::columns::{self, Column, Drawn, ROWS};
use super::table::Table;
use super::thrower::Thrower;
use crate::diagnostic::{Cause, Result};
use crate::engine::fast_forms::formula::{self, Dice, Formula, StraightLine};
use crate::model::{Die, Kind, Op, Pool, Value};

/// Of the graph. A larger one is thrown one by one.
const MOST_PARTS: usize = 100;

/// One of the rolls of which every throw is made.
enum Draw {
    Die(i64),
    Table(Arc<Table>),
    /// So many like dice, whose faces are small numbers.
    Pool(Arc<Table>, usize),
    Other(Value),
}

pub(super) struct Bulk {
    draws: Vec<Draw>,
    drawn: Vec<Drawn>,
    /// Its slots are places in `drawn`.
    formula: Formula,
    gives_truth: bool,
}

impl Thrower {
    /// None for a roll of another shape.
    pub(super) fn bulk(&mut self, roll: &Value) -> Result<Option<Bulk>> {
        let mut planner = Planner { thrower: self, draws: Vec::new(), parts: 0 };
        let planned = if planner.thrower.cx.settings.caches { planner.formula(roll) } else { Err(Unfit::Shape) };
        let (formula, gives_truth) = match planned {
            Ok((Formula::Number(_), _)) | Err(Unfit::Shape) => return Ok(None),
            Err(Unfit::Fault(fault)) if fault.cause == Cause::Mistake => return Ok(None),
            Err(Unfit::Fault(fault)) => return Err(fault),
            Ok(planned) => planned,
        };
        let empty = |draw: &Draw| match draw {
            Draw::Pool(_, count) => Drawn::Dice(vec![[0; ROWS]; *count]),
            _ => Drawn::Numbers(Box::new([0; ROWS])),
        };
        Ok(Some(Bulk { drawn: planner.draws.iter().map(empty).collect(), draws: planner.draws, formula, gives_truth }))
    }

    /// The next [`ROWS`] outcomes. If there are none, the stream is left where it was.
    pub(super) fn throw_in_bulk(&mut self, bulk: &mut Bulk) -> Result<Option<impl Iterator<Item = Value> + use<>>> {
        let start = self.rng.clone();
        let column = match self.fill_columns(bulk) {
            Err(fault) if fault.cause != Cause::Mistake => return Err(fault),
            filled => filled.ok().flatten(),
        };
        if column.is_none() {
            self.rng = start;
        }
        let gives_truth = bulk.gives_truth;
        let outcome = move |n: i64| if gives_truth { Value::Truth(n != 0) } else { Value::Int(n) };
        Ok(column.map(|column| column.into_iter().map(outcome)))
    }

    fn fill_columns(&mut self, Bulk { draws, drawn, formula, .. }: &mut Bulk) -> Result<Option<Column>> {
        for row in 0..ROWS {
            self.begin_throw();
            for (draw, drawn) in draws.iter().zip(drawn.iter_mut()) {
                match (draw, drawn) {
                    (Draw::Pool(table, _), Drawn::Dice(dice)) => table.throw_into(dice, row, &mut self.rng),
                    (draw, Drawn::Numbers(numbers)) if let Some(number) = self.number(draw)? => numbers[row] = number,
                    _ => return Ok(None),
                }
            }
        }
        let mut work = 20 + 10 * drawn.len();
        for drawn in drawn.iter_mut() {
            if let Drawn::Dice(dice) = drawn {
                columns::sort(dice);
                work += 3 * dice.len();
            }
        }
        self.cx.budget.spend((work * ROWS) as u64)?;
        Ok(columns::work_out(formula, drawn))
    }

    #[inline]
    fn number(&mut self, draw: &Draw) -> Result<Option<i64>> {
        Ok(match draw {
            Draw::Die(sides) => Some(self.rng.random_range(1..=*sides)),
            Draw::Table(table) => formula::int(table.draw(&mut self.rng)),
            Draw::Other(roll) => formula::int(&self.draw(roll)?),
            Draw::Pool(..) => None,
        })
    }
}

enum Unfit {
    Shape,
    Fault(crate::diagnostic::Fault),
}

struct Planner<'a> {
    thrower: &'a mut Thrower,
    draws: Vec<Draw>,
    parts: usize,
}

impl Planner<'_> {
    /// With whether it gives a truth.
    fn formula(&mut self, value: &Value) -> Result<(Formula, bool), Unfit> {
        self.parts += 1;
        Ok(match (value, value.kind()) {
            _ if self.parts > MOST_PARTS => return Err(Unfit::Shape),
            (Value::Int(n), _) => (Formula::Constant(*n), false),
            (_, Some(Kind::Map { op, args })) if let (false, [a, b]) = (matches!(op, Op::Native(_)), &args[..]) => {
                let sides = [self.formula(a)?.0, self.formula(b)?.0];
                (Formula::Binary(*op, Box::new(sides)), matches!(op, Op::Compare(_)))
            }
            (_, Some(Kind::Bind { source, then }))
                if let Some(line) = self.thrower.cx.fast_forms().straight_line(then, &mut self.thrower.cx) =>
            {
                (self.block(source, &line)?, line.gives_truth)
            }
            _ => (Formula::Number(self.add_number(value)?), false),
        })
    }

    fn add(&mut self, draw: Draw) -> usize {
        self.draws.push(draw);
        self.draws.len() - 1
    }

    fn add_number(&mut self, roll: &Value) -> Result<usize, Unfit> {
        let draw = match (roll.kind(), self.thrower.table_to_draw_from(roll).map_err(Unfit::Fault)?) {
            (Some(Kind::Die(Die::Sides(sides))), _) => Draw::Die(*sides),
            (_, Some(table)) => Draw::Table(table),
            _ => Draw::Other(roll.clone()),
        };
        Ok(self.add(draw))
    }

    /// For what a `roll` throws.
    fn add_rolled(&mut self, source: &Value) -> Result<usize, Unfit> {
        let Some(Kind::Hands { pool, .. }) = source.kind() else { return self.add_number(source) };
        match pool.kind() {
            Some(Kind::Die(Die::Sides(_))) => self.add_number(pool),
            Some(Kind::Pool(Pool::Dice { die, count: Value::Int(count @ 0..) })) => {
                let (table, count) = (self.thrower.table(die).map_err(Unfit::Fault)?.cloned(), *count as usize);
                let table = table.filter(|table| table.numbers.is_some() && table.can_sort(count));
                Ok(self.add(Draw::Pool(table.ok_or(Unfit::Shape)?, count)))
            }
            _ => Err(Unfit::Shape),
        }
    }

    fn block(&mut self, source: &Value, line: &StraightLine) -> Result<Formula, Unfit> {
        let rolls = [(line.slot, source)].into_iter().chain(line.later.iter().map(|(slot, roll)| (*slot, roll)));
        let places = rolls.map(|(slot, roll)| Ok((slot, self.add_rolled(roll)?))).collect::<Result<Vec<_>, _>>()?;
        let mut formula = line.formula.clone();
        self.resolve(&mut formula, line, &places).ok_or(Unfit::Shape)?;
        Ok(formula)
    }

    /// Turns the block's slots into places among the draws, and its other names into numbers.
    fn resolve(&self, formula: &mut Formula, line: &StraightLine, places: &[(usize, usize)]) -> Option<()> {
        let place = |slot: usize| places.iter().find(|(own, _)| *own == slot).map(|(_, place)| *place);
        match formula {
            Formula::Constant(_) | Formula::Named(_) => {}
            Formula::Total(slot) | Formula::Number(slot) => {
                *formula = match place(*slot) {
                    Some(slot) if matches!(self.draws[slot], Draw::Pool(..)) => Formula::Sum(Dice { slot, keep: None }),
                    Some(place) => Formula::Number(place),
                    None => Formula::Constant(formula::int(line.frame.get(*slot)?)?),
                }
            }
            Formula::Field(slot, name) => *formula = Formula::Constant(formula::field(line.frame.get(*slot)?, *name)?),
            Formula::Global(slot) => *formula = Formula::Constant(formula::global(&self.thrower.cx.globals, *slot)?),
            Formula::Binary(_, parts) | Formula::Let(_, parts) => {
                parts.iter_mut().try_for_each(|part| self.resolve(part, line, places))?;
            }
            Formula::If(parts) => parts.iter_mut().try_for_each(|part| self.resolve(part, line, places))?,
            Formula::Sum(dice) | Formula::CountBetween(dice, ..) => dice.slot = place(dice.slot)?,
            Formula::Nth(dice, part) | Formula::Count(dice, part) => {
                dice.slot = place(dice.slot)?;
                self.resolve(part, line, places)?;
            }
        }
        Some(())
    }
}
