//! Pairs the questions that are left over with those that they were edited from.
//!
//! `P(d6 >= 4)` and `mean(2d6)` become `P(d6 + bonus >= 4)` and `mean(2d6 + bonus)`. Each is paired with the old one
//! that shares most of its words, and never a chance with a mean.

use super::questions::{Question, Sort};
use crate::prob::OrderedMap;
use crate::sorting::Sorting;

/// Trying every pair of more statements than this would be slow.
const MOST_STATEMENTS: usize = 500;

/// The questions of one statement that have no partner. A loop asks several.
struct Statement<'a> {
    file: &'a str,
    sort: Sort,
    /// Sorted, and without brackets.
    words: Vec<&'a str>,
    questions: Vec<usize>,
}

fn statements(all: &[Question], free: impl Iterator<Item = usize>) -> Vec<Statement<'_>> {
    let mut groups: OrderedMap<_, Vec<usize>> = OrderedMap::default();
    free.for_each(|index| {
        groups.entry((&all[index].file, all[index].sort(), &all[index].code)).or_default().push(index)
    });
    let statements = groups.into_iter().map(|((file, sort, code), questions)| {
        let mut words: Vec<_> = code.lines().filter(|word| !"()[]{},:".contains(word)).collect();
        words.order();
        Statement { file, sort, words, questions }
    });
    statements.collect()
}

impl Statement<'_> {
    fn is_comparable(&self, other: &Self) -> bool {
        (self.file, self.sort) == (other.file, other.sort)
    }

    /// The share of their words that they have in common.
    fn likeness(&self, other: &Self) -> f64 {
        let (mut theirs, mut shared) = (other.words.iter().peekable(), 0);
        for word in &self.words {
            while theirs.next_if(|other| *other < word).is_some() {}
            shared += usize::from(theirs.next_if_eq(&word).is_some());
        }
        2.0 * shared as f64 / (self.words.len() + other.words.len()).max(1) as f64
    }
}

/// The old and new index of each pair. `partners` has those of the new questions that are paired already. With
/// `by_place`, a statement that is quite unlike any other is paired with one that stood between the same neighbours.
pub(super) fn pairs(
    old: &[Question],
    new: &[Question],
    partners: &[Option<usize>],
    by_place: bool,
) -> Vec<(usize, usize)> {
    let mut successors = vec![None; old.len()];
    partners.iter().enumerate().for_each(|(after, before)| before.iter().for_each(|&it| successors[it] = Some(after)));
    let gone = statements(old, (0..old.len()).filter(|&index| successors[index].is_none()));
    let come = statements(new, (0..new.len()).filter(|&index| partners[index].is_none()));
    if gone.len() * come.len() > MOST_STATEMENTS * MOST_STATEMENTS {
        return Vec::new();
    }
    // Each is the new index of the nearest paired question above.
    let above_old: Vec<_> =
        gone.iter().map(|one| successors[..one.questions[0]].iter().rev().find_map(|it| *it)).collect();
    let above_new = come.iter().map(|one| partners[..one.questions[0]].iter().rposition(Option::is_some));

    let mut candidates = Vec::new();
    for (after, above) in above_new.enumerate() {
        for before in (0..gone.len()).filter(|&before| gone[before].is_comparable(&come[after])) {
            let (likeness, is_in_place) = (gone[before].likeness(&come[after]), above_old[before] == above);
            if likeness > 0.5 || (by_place && is_in_place) {
                candidates.push((likeness, is_in_place, before, after));
            }
        }
    }
    candidates.order_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let (mut old_taken, mut new_taken, mut pairs) = (vec![false; gone.len()], vec![false; come.len()], Vec::new());
    for (.., before, after) in candidates {
        if !old_taken[before] && !new_taken[after] {
            (old_taken[before], new_taken[after]) = (true, true);
            pairs.extend(cases(old, new, &gone[before].questions, &come[after].questions));
        }
    }
    pairs
}

/// Pairs the cases of a loop by their variables, and then in order if as many are left of each.
fn cases(old: &[Question], new: &[Question], before: &[usize], after: &[usize]) -> Vec<(usize, usize)> {
    let mut by_variables: OrderedMap<&str, (Vec<usize>, Vec<usize>)> = OrderedMap::default();
    before.iter().for_each(|&index| by_variables.entry(&old[index].variables).or_default().0.push(index));
    after.iter().for_each(|&index| by_variables.entry(&new[index].variables).or_default().1.push(index));
    let (mut pairs, mut old_rest, mut new_rest) = (Vec::new(), Vec::new(), Vec::new());
    for (before, after) in by_variables.into_values() {
        old_rest.extend(before.iter().skip(after.len()).copied());
        new_rest.extend(after.iter().skip(before.len()).copied());
        pairs.extend(before.into_iter().zip(after));
    }
    if old_rest.len() == new_rest.len() {
        pairs.extend(old_rest.into_iter().zip(new_rest));
    }
    pairs
}
