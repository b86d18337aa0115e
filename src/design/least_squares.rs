//! Gives each of some things a level, so that the levels' differences best fit the differences that were measured.
//!
//! With L the Laplacian of the measured pairs and b each thing's summed differences, the levels solve L x = b, where
//! the first is 0. They are linear in the measurements, so each one's error adds its share. Cost: the cube of the count.

use crate::number::{Estimate, Interval, Method};

/// How much higher `a` was found to be than `b`.
pub(super) struct Difference {
    pub a: usize,
    pub b: usize,
    pub by: Estimate,
}

/// The largest group that the pairs link, in order. Of equal groups, the one that starts first.
pub(super) fn largest_group(count: usize, pairs: &[Difference]) -> Vec<usize> {
    let mut leader: Vec<usize> = (0..count).collect();
    for pair in pairs {
        let (kept, joined) = (leader[pair.a].min(leader[pair.b]), leader[pair.a].max(leader[pair.b]));
        leader.iter_mut().filter(|own| **own == joined).for_each(|own| *own = kept);
    }
    let groups = (0..count).rev().map(|first| (0..count).filter(|&thing| leader[thing] == first).collect::<Vec<_>>());
    groups.max_by_key(Vec::len).unwrap_or_default()
}

/// For each member of `group`, which the pairs link.
pub(super) fn levels(group: &[usize], pairs: &[Difference]) -> Vec<Estimate> {
    let place = |thing: usize| group.binary_search(&thing).ok();
    let pairs: Vec<_> = pairs.iter().filter_map(|pair| Some((place(pair.a)?, place(pair.b)?, pair.by))).collect();
    let mut matrix = vec![vec![0.0; group.len()]; group.len()];
    for &(a, b, _) in &pairs {
        for (row, column, adds) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
            matrix[row][column] += adds;
        }
    }
    // A spring from the first level to 0 holds it there, since nothing else cares where the levels lie.
    matrix[0][0] += 1.0;
    invert(&mut matrix);
    let method = pairs.iter().fold(Method::Float, |method, (.., by)| method.weaker(by.method));
    let largest = pairs.iter().map(|(.., by)| by.value.abs()).fold(1.0, f64::max);
    let rounding = 16.0 * f64::EPSILON * largest * (group.len() as u64).pow(3) as f64;
    let level = |row: &Vec<f64>| {
        let sum =
            |part: &dyn Fn(f64, &Estimate) -> f64| pairs.iter().map(|(a, b, by)| part(row[*a] - row[*b], by)).sum();
        let value: f64 = sum(&|share, by| share * by.value);
        let around = |ends: fn(&Estimate) -> Interval| {
            let error: f64 = sum(&|share, by| share.abs() * (ends(by).high - by.value).max(by.value - ends(by).low));
            Interval::around(value, error + rounding)
        };
        Estimate { likely: around(|by| by.likely), method, ..Estimate::bounded(value, around(|by| by.sure)) }
    };
    matrix.iter().map(level).collect()
}

/// In place, by Gauss and Jordan. A positive definite matrix needs no pivoting.
fn invert(matrix: &mut [Vec<f64>]) {
    for at in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[at] = pivot_row;
    }
}
