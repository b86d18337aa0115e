//! A matrix game in fractions. Floats say which options are mixed, and their equations are solved again in whole
//! numbers. Both mixes are then held against every option, and only if that fails is the whole chart pivoted.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, Gcd, UnsignedAbs};

use super::tableau::Tableau;
use super::{Chart, Mixes};
use crate::diagnostic::Result;
use crate::number::{Fraction, fraction};
use crate::prob::game::Player;
use crate::prob::game::real::Odds;
use crate::prob::{Budget, Exact, Weight};

fn words(whole: &IBig) -> usize {
    whole.bit_len() / 64 + 1
}

/// As whole numbers over one denominator.
fn over_one<'a>(parts: impl Iterator<Item = &'a Fraction> + Clone, budget: &mut Budget) -> Result<(Vec<IBig>, IBig)> {
    let mut common = IBig::ONE;
    for part in parts.clone() {
        budget.multiply::<Exact>(3, words(&common), words(part.denom()))?;
        if !(&common % part.denom()).is_zero() {
            budget.spend_on::<Exact>(Exact::factor_cost(words(part.denom())))?;
            common = part.denom() / IBig::from((&common).gcd(part.denom())) * common;
        }
    }
    Ok((parts.map(|part| part.numer() * (&common / part.denom())).collect(), common))
}

/// A chart in whole numbers above 0, which the row side wants high.
struct Gains {
    chart: Chart,
    cells: Vec<IBig>,
}

impl Gains {
    /// What each option of `side` comes to against the other's mix, times the total of its weights.
    fn against(&self, side: usize, other: &[IBig]) -> Vec<IBig> {
        let taken = || other.iter().enumerate().filter(|(_, weight)| !weight.is_zero());
        let sum = |own| taken().map(|(reply, weight)| weight * &self.cells[self.chart.pair(side, own, reply)]).sum();
        (0..self.chart.sizes[side]).map(sum).collect()
    }

    /// Whether no option of either side gains against the other's mix.
    fn proves(&self, [x, y]: &[Vec<IBig>; 2]) -> bool {
        let [rows, columns] = [x, y].map(|mix| mix.iter().sum::<IBig>());
        let (ceiling, floor) = (self.against(0, y).into_iter().max(), self.against(1, x).into_iter().min());
        let are_mixes = x.iter().chain(y).all(|weight| *weight >= IBig::ZERO) && !(&rows * &columns).is_zero();
        are_mixes && floor.zip(ceiling).is_some_and(|(floor, ceiling)| floor * columns == ceiling * rows)
    }

    fn on_basis(&self, basis: &[Vec<usize>; 2], budget: &mut Budget) -> Result<Option<[Vec<IBig>; 2]>> {
        let cell = |row: usize, column: usize| self.cells[self.chart.pair(0, row, column)].clone();
        let square: Vec<IBig> =
            basis[0].iter().flat_map(|&row| basis[1].iter().map(move |&it| cell(row, it))).collect();
        let (size, bits) = (basis[0].len(), square.iter().map(BitTest::bit_len).max().unwrap_or(0));
        let longest = size * (bits + 3) / 64 + 1;
        budget
            .plan::<Exact>(5.0 * (size * size * size) as f64 * Exact::cost(longest / 2 + 1, longest / 2 + 1) as f64)?;
        budget.multiply::<Exact>(2 * size * (self.chart.sizes[0] + self.chart.sizes[1]), longest, bits / 64 + 1)?;
        let mut tableau = Tableau::new(&square, size.max(1));
        if size == 0 || !tableau.invert(budget)? {
            return Ok(None);
        }
        let mut weights = self.chart.sizes.map(|size| vec![IBig::ZERO; size]);
        for (side, own) in tableau.weights().into_iter().enumerate() {
            basis[side].iter().zip(own).for_each(|(&option, weight)| weights[side][option] = weight.abs());
        }
        Ok(Some(weights).filter(|weights| self.proves(weights)))
    }

    fn weights(&self, basis: &[Vec<usize>; 2], budget: &mut Budget) -> Result<[Vec<IBig>; 2]> {
        if let Some(even) = self.chart.secret.even.iter().position(|&even| even) {
            let (side, mut weights) = (1 - even, self.chart.sizes.map(|size| vec![IBig::ONE; size]));
            let sums = self.against(side, &weights[even]);
            let best = if side == 0 { sums.iter().max() } else { sums.iter().min() };
            let pick = sums.iter().position(|sum| Some(sum) == best);
            weights[side] = (0..sums.len()).map(|own| IBig::from(Some(own) == pick)).collect();
            return Ok(weights);
        } else if let Some(weights) = self.on_basis(basis, budget)? {
            return Ok(weights);
        }
        let mut tableau = Tableau::new(&self.cells, self.chart.sizes[1]);
        tableau.optimise(budget)?;
        Ok(Some(tableau.weights()).filter(|weights| self.proves(weights)).expect("the simplex method is exact here"))
    }
}

impl Chart {
    /// The value of a chart of scores, and its proved mixes. `rough` are those that floats found.
    pub(in crate::prob::game) fn exactly(
        self,
        scores: &[&Fraction],
        rough: &Mixes,
        budget: &mut Budget,
    ) -> Result<(Fraction, Mixes)> {
        let (scores, common) = over_one(scores.iter().copied(), budget)?;
        let turned = |score: IBig| if self.player(0) == Player::High { score } else { -score };
        let mut cells: Vec<IBig> = scores.into_iter().map(turned).collect();
        let below = cells.iter().min().cloned().unwrap_or_default() - IBig::ONE;
        cells.iter_mut().for_each(|cell| *cell -= &below);
        let gains = Gains { chart: self, cells };
        let weights = gains.weights(&rough.basis, budget)?;
        let totals = weights.each_ref().map(|mix| mix.iter().sum::<IBig>());
        let (sum, both): (IBig, IBig) =
            (gains.against(0, &weights[1]).iter().zip(&weights[0]).map(|(a, b)| a * b).sum(), &totals[0] * &totals[1]);
        let taken = weights.iter().flatten().filter(|weight| !weight.is_zero()).count() as u64;
        budget.spend_on::<Exact>(Exact::factor_cost(words(&both) + words(&common)).saturating_mul(taken))?;
        let value = Fraction::new(turned(sum + below * &both), both * common);
        let exact: [Vec<Fraction>; 2] = [0, 1].map(|side| {
            weights[side].iter().map(|weight| Fraction::new(weight.clone(), totals[side].clone())).collect()
        });
        // However small a share is, its option is taken.
        let share = |x: &Fraction| if x.numer().is_zero() { 0.0 } else { fraction::to_f64(x).max(f64::MIN_POSITIVE) };
        let shares = exact.each_ref().map(|mix| mix.iter().map(share).collect());
        Ok((value, Mixes { shares, exact: Some(exact), basis: Default::default() }))
    }
}

/// Of a throw with one edge.
pub(super) fn sure() -> Odds {
    Odds::exact(&[Exact::one()], &Exact::one())
}

/// Of the pairs that are ever picked, row by row.
pub(super) fn odds(mixes: &[Vec<Fraction>; 2], budget: &mut Budget) -> Result<Odds> {
    let mut taken = |side: usize| over_one(mixes[side].iter().filter(|share| !share.numer().is_zero()), budget);
    let ((x, rows), (y, columns)) = (taken(0)?, taken(1)?);
    let weight = |whole: IBig| Exact::of_big(&whole.unsigned_abs());
    let weights: Vec<Exact> = x.iter().flat_map(|p| y.iter().map(move |q| weight(p * q))).collect();
    Ok(Odds::exact(&weights, &weight(rows * columns)))
}
