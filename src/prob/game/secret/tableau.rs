//! A matrix game as a linear program, by the simplex method on a dense table.
//!
//! ```text
//! with every gain above 0:      maximise Σ q  where  A·q ≤ 1 and q ≥ 0.      Then v = 1 / Σ q, and y = v·q.
//! ```
//!
//! The last column holds the basic variables, and the last row the costs, from which the row side's mix is read. Whole
//! numbers pivot without fractions (Edmonds), over one denominator. Cost: rows × columns for each pivot.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign};

use crate::diagnostic::Result;
use crate::prob::{Budget, Exact};

/// Floats start between 1 and 2. A cost, and a pivot, must be further from zero than these.
const LEAST_COST: f64 = 1e-13;
const LEAST_PIVOT: f64 = 1e-10;
/// What counts as a tie, where the question is only whether there are several best mixes.
const TIE: f64 = 1e-9;

/// A side, and one of its options. A row stands for its slack.
type Variable = (usize, usize);

pub(super) struct Tableau<T> {
    cells: Vec<T>,
    /// The variable of each row, and of each column.
    variables: [Vec<Variable>; 2],
    /// What every cell is still to be divided by.
    denominator: T,
}

impl<T: Clone + From<i8>> Tableau<T> {
    /// `gains` are for the row side, row by row, and all above 0.
    pub fn new(gains: &[T], columns: usize) -> Self {
        let rows = gains.chunks(columns).flat_map(|row| row.iter().cloned().chain([T::from(1)]));
        let cells = rows.chain(std::iter::repeat_n(T::from(-1), columns)).chain([T::from(0)]).collect();
        let sizes = [gains.len() / columns, columns];
        let variables = [0, 1].map(|side| (0..sizes[side]).map(|option| (side, option)).collect());
        Self { cells, variables, denominator: T::from(1) }
    }

    fn sizes(&self) -> [usize; 2] {
        self.variables.each_ref().map(Vec::len)
    }

    #[inline]
    fn at(&self, row: usize, column: usize) -> &T {
        &self.cells[row * (self.variables[1].len() + 1) + column]
    }

    /// Changes the variables' places, and gives the pivot's row.
    fn exchange(&mut self, row: usize, column: usize) -> Vec<T> {
        let [rows, columns] = &mut self.variables;
        std::mem::swap(&mut rows[row], &mut columns[column]);
        self.cells[row * (columns.len() + 1)..][..columns.len() + 1].to_vec()
    }

    /// Each side's mix, in proportion.
    pub fn weights(&self) -> [Vec<T>; 2] {
        let [rows, columns] = self.sizes();
        let mut weights = [rows, columns].map(|size| vec![T::from(0); size]);
        for (column, &(_, option)) in self.variables[1].iter().enumerate().filter(|(_, (side, _))| *side == 0) {
            weights[0][option] = self.at(rows, column).clone();
        }
        for (row, &(_, option)) in self.variables[0].iter().enumerate().filter(|(_, (side, _))| *side == 1) {
            weights[1][option] = self.at(row, columns).clone();
        }
        weights
    }

    /// The rows and the columns that have changed places.
    pub fn basis(&self) -> [Vec<usize>; 2] {
        [0, 1].map(|side| self.variables[1 - side].iter().filter(|it| it.0 == side).map(|it| it.1).collect())
    }

    /// Bland's rule, which never cycles.
    fn first_to_enter(&self, is_negative: impl Fn(&T) -> bool) -> Option<usize> {
        let [rows, columns] = self.sizes();
        (0..columns).filter(|&column| is_negative(self.at(rows, column))).min_by_key(|&it| self.variables[1][it])
    }
}

impl Tableau<f64> {
    /// The gains may be any finite numbers.
    pub fn solved(gains: &[f64], columns: usize, budget: &mut Budget) -> Result<Self> {
        let (low, high) = gains.iter().fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        let range = (high - low).max(f64::MIN_POSITIVE);
        let mut this = Self::new(&gains.iter().map(|gain| 1.0 + (gain - low) / range).collect::<Vec<_>>(), columns);
        let (patience, mut lengths) = (20 * (gains.len() / columns + columns), vec![0.0; columns]);
        // Should rounding ever keep it going, the mixes so far still have true guarantees.
        for step in 0..10 * patience {
            budget.spend(60 + 2 * this.cells.len() as u64)?;
            let is_stalled = step >= patience;
            let column =
                if is_stalled { this.first_to_enter(|cost| *cost < -LEAST_COST) } else { this.steepest(&mut lengths) };
            let Some((row, column)) = column.and_then(|it| Some((this.leaving(it, is_stalled)?, it))) else { break };
            this.pivot(row, column);
        }
        Ok(this)
    }

    /// The column that gains most for the length of its edge.
    fn steepest(&self, lengths: &mut [f64]) -> Option<usize> {
        let (rows, costs) = self.cells.split_at(self.cells.len() - lengths.len() - 1);
        lengths.fill(1.0);
        for row in rows.chunks_exact(costs.len()) {
            lengths.iter_mut().zip(row).for_each(|(length, cell)| *length += cell * cell);
        }
        let gaining = (0..lengths.len()).filter(|&column| costs[column] < -LEAST_COST);
        let slopes = gaining.map(|column| (column, costs[column] * costs[column] / lengths[column]));
        slopes.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(column, _)| column)
    }

    /// Of the rows that run out first, as near as floats tell, the one with the largest pivot (Harris).
    fn leaving(&self, column: usize, is_stalled: bool) -> Option<usize> {
        let [rows, last] = self.sizes();
        let able = (0..rows).map(|row| (row, *self.at(row, column), self.at(row, last).max(0.0)));
        let able = able.filter(|(_, pivot, _)| *pivot > LEAST_PIVOT);
        let reach = able.clone().map(|(_, pivot, room)| (room + LEAST_COST / 10.0) / pivot).fold(f64::MAX, f64::min);
        let first = able.filter(|(_, pivot, room)| room / pivot <= reach);
        let row = match is_stalled {
            true => first.min_by_key(|(row, ..)| self.variables[0][*row]),
            false => first.reduce(|best, next| if next.1 > best.1 { next } else { best }),
        };
        row.map(|(row, ..)| row)
    }

    fn pivot(&mut self, row: usize, column: usize) {
        let mut own = self.exchange(row, column);
        let (pivot, last) = (std::mem::replace(&mut own[column], 1.0), own.len() - 1);
        own[last] = own[last].max(0.0);
        own.iter_mut().for_each(|cell| *cell /= pivot);
        for (place, cells) in self.cells.chunks_exact_mut(own.len()).enumerate() {
            let factor = std::mem::take(&mut cells[column]);
            if place == row {
                cells.copy_from_slice(&own);
            } else if factor != 0.0 {
                cells.iter_mut().zip(&own).for_each(|(cell, own)| *cell -= factor * own);
            }
        }
    }

    pub fn shares(&self) -> [Vec<f64>; 2] {
        self.weights().map(|mut mix| {
            mix.iter_mut().filter(|weight| weight.is_nan() || **weight < LEAST_COST).for_each(|weight| *weight = 0.0);
            match mix.iter().sum::<f64>() {
                total if total > 0.0 && total.is_finite() => mix.iter().map(|weight| weight / total).collect(),
                _ => vec![1.0 / mix.len() as f64; mix.len()],
            }
        })
    }

    /// Columns that cost nothing can enter, unless rows with no room stop every mix of them. That is a matrix game too.
    pub fn has_other_mixes(&self, budget: &mut Budget) -> Result<[bool; 2]> {
        let [rows, columns] = self.sizes();
        let full: Vec<usize> = (0..rows).filter(|&row| self.at(row, columns).abs() < TIE).collect();
        let free: Vec<usize> = (0..columns).filter(|&column| self.at(rows, column).abs() < TIE).collect();
        if full.is_empty() || free.is_empty() {
            return Ok([!full.is_empty(), !free.is_empty()]);
        }
        let gains: Vec<f64> = full.iter().flat_map(|&row| free.iter().map(move |&it| *self.at(row, it))).collect();
        let [x, y] = Self::solved(&gains, free.len(), budget)?.shares();
        let means = gains.chunks(free.len()).map(|row| row.iter().zip(&y).map(|(gain, q)| gain * q).sum::<f64>());
        let value: f64 = means.zip(x).map(|(mean, p)| mean * p).sum();
        Ok([value > -TIE, value < TIE])
    }
}

impl Tableau<IBig> {
    pub fn optimise(&mut self, budget: &mut Budget) -> Result<()> {
        let [rows, last] = self.sizes();
        while let Some(column) = self.first_to_enter(|cost| cost.sign() == Sign::Negative) {
            let able = (0..rows).filter(|&row| *self.at(row, column) > IBig::ZERO);
            let sooner = |&a: &usize, &b: &usize| {
                let ratios = (self.at(a, last) * self.at(b, column)).cmp(&(self.at(b, last) * self.at(a, column)));
                ratios.then(self.variables[0][a].cmp(&self.variables[0][b]))
            };
            let row = able.min_by(sooner).expect("with every gain above 0, no column can grow for ever");
            self.pivot(row, column, budget)?;
        }
        Ok(())
    }

    /// Makes every column of a square table basic. False if its equations are not independent.
    pub fn invert(&mut self, budget: &mut Budget) -> Result<bool> {
        let [rows, columns] = self.sizes();
        for column in 0..columns {
            let is_able = |&row: &usize| self.variables[0][row].0 == 0 && !self.at(row, column).is_zero();
            let Some(row) = (0..rows).find(is_able) else { return Ok(false) };
            self.pivot(row, column, budget)?;
        }
        Ok(true)
    }

    fn pivot(&mut self, row: usize, column: usize, budget: &mut Budget) -> Result<()> {
        let own = self.exchange(row, column);
        let (pivot, before) = (&own[column], std::mem::replace(&mut self.denominator, own[column].clone()));
        let words = pivot.bit_len().max(before.bit_len()) / 64 + 1;
        for (place, cells) in self.cells.chunks_exact_mut(own.len()).enumerate() {
            if place == row {
                cells[column] = before.clone();
                continue;
            }
            budget.multiply::<Exact>(5 * own.len(), words, words)?;
            let factor = cells[column].clone();
            cells.iter_mut().zip(&own).for_each(|(cell, own)| *cell = (&*cell * pivot - &factor * own) / &before);
            cells[column] = -factor;
        }
        Ok(())
    }
}
