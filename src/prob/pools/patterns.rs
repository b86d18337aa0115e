//! Sets and runs on dice whose faces are equally likely, where it does not matter which faces make them.
//!
//! A largest set counts the ways to split the dice into j unordered sets, from the smallest size up, times f (f - 1) …
//! (f - j + 1) ways to give them faces. A longest run counts the sets of j faces with that run, times the j! S(n, j)
//! throws that show just those faces, where S is Stirling's number of the second kind.
//!
//! Invariant: each throw is counted under exactly one split, or one set of faces. Cost, with m the lesser of the n dice
//! and the f faces: about n² m^1.5 for sets, and nm + f m³ for runs.

use crate::diagnostic::Result;
use crate::prob::{Budget, OrderedMap, Weight, limits};

/// For each size, the throws of `dice` dice with `faces` faces whose largest set is that size.
pub(crate) fn largest_set<W: Weight>(dice: usize, faces: usize, budget: &mut Budget) -> Result<Vec<W>> {
    let words = W::of(faces as u64).power_words(dice as u64);
    let used = faces.min(dice);
    let cube = (dice * dice) as f64 * used as f64;
    budget.plan::<W>(cube * (used as f64).sqrt().max(2.0) * W::cost(words / 2, 1) as f64 / 4.0)?;
    limits::steps(dice * (dice + used))?;
    limits::weights::<W>(dice * (dice + used), words)?;
    budget.multiply::<W>(dice * dice / 2, dice / 64, 1)?;
    let mut pascal = vec![vec![W::one()]];
    for n in 0..dice {
        let inner = pascal[n].windows(2).map(W::sum);
        pascal.push([W::one()].into_iter().chain(inner).chain([W::one()]).collect());
    }

    // `ways[n][j]` splits `n` dice into `j` unordered sets, each smaller than `size`.
    let mut ways = vec![vec![W::default(); used + 1]; dice + 1];
    ways[0][0] = W::one();
    let mut labels = vec![W::one()];
    (0..used).for_each(|j| labels.push(labels[j].times(&W::of((faces - j) as u64))));
    let mut result = vec![W::default(); dice + 1];
    result[0] = W::of(u64::from(dice == 0));
    for size in 1..=dice {
        // By how many sets of this size there are: the ways to split their dice among them.
        let mut splits = vec![W::one()];
        for copies in 1..=used.min(dice / size) {
            splits.push(splits[copies - 1].times(&pascal[copies * size - 1][size - 1]));
        }
        // From the most dice down, so that no set of this size is counted twice.
        for n in (0..=(dice - size).min((used - 1) * (size - 1))).rev() {
            let (fewer, more) = ways.split_at_mut(n + 1);
            let (fewest, before) = (n.div_ceil((size - 1).max(1)), &fewer[n]);
            for (copies, placed) in (1..=used - fewest).zip((n + size..=dice).step_by(size)) {
                // The dice left over must fit into larger sets, or there must be none.
                let sets = fewest..(n + 1).min(used + 1 - copies - usize::from(placed < dice));
                if sets.is_empty() || (1..=size).contains(&(dice - placed)) {
                    continue;
                }
                let factor = pascal[placed][n].times(&splits[copies]);
                budget.multiply::<W>(sets.len() + 1, (n * words / dice).max(1), factor.words())?;
                if placed == dice {
                    sets.for_each(|j| result[size].add_product(&before[j].times(&factor), &labels[j + copies]));
                } else {
                    W::add_multiples(&mut more[placed - n - 1][fewest + copies..], &before[sets], &factor);
                }
            }
        }
    }
    Ok(result)
}

/// For each length, the throws whose longest run is that long. `follows[f]` says whether face `f` continues face `f - 1`.
pub(crate) fn longest_run<W: Weight>(dice: usize, follows: &[bool], budget: &mut Budget) -> Result<Vec<W>> {
    let most = dice.min(follows.len());
    let words = W::of(follows.len() as u64).power_words(dice as u64);
    budget.plan::<W>(dice as f64 * most as f64 * W::cost(words, 1) as f64)?;
    // `onto[j]` counts the throws that show each of `j` given faces, and no other.
    let mut onto = vec![W::default(); most + 1];
    onto[0] = W::one();
    for _ in 0..dice {
        budget.multiply::<W>(most + 1, words, 1)?;
        for j in (1..=most).rev() {
            onto[j] = W::sum([&onto[j], &onto[j - 1]]).times(&W::of(j as u64));
        }
        onto[0] = W::default();
    }
    // The sets of faces shown, by their size, their longest run and the run that is still open.
    let mut sets = OrderedMap::from_iter([((0, 0, 0), W::one())]);
    for &follows in follows {
        budget.spend(60 * sets.len() as u64)?;
        limits::states(sets.len())?;
        for ((size, longest, open), ways) in std::mem::take(&mut sets) {
            sets.entry((size, longest, 0)).or_default().add(&ways);
            let open = if follows { open + 1 } else { 1 };
            if size < most {
                sets.entry((size + 1, longest.max(open), open)).or_default().add(&ways);
            }
        }
    }
    let mut result = vec![W::default(); most + 1];
    sets.iter().for_each(|(&(size, longest, _), ways)| result[longest].add_product(&onto[size], ways));
    Ok(result)
}
