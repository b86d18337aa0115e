//! Pairs each question with its earlier self.

use super::questions::{Outcome, Question};
use super::{moves, rewording};
use crate::prob::OrderedMap;

/// Old and new. One is None for a question that was added or removed.
pub(super) type Pair<'a> = (Option<&'a Question>, Option<&'a Question>);

/// A question that is asked this often is paired in order alone, since trying every pair would be slow.
const MOST_REPEATS: usize = 50;

/// How one version came from the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Descent {
    Unknown,
    /// By edits in place, so that what stands where another stood is the same question.
    Edited,
}

/// In the order of the new questions. A question is sought in its own file, then in any other, then by likeness, and
/// then among those that it may have been reworded from.
pub(super) fn pairs<'a>(old: &'a [Question], new: &'a [Question], descent: Descent) -> Vec<Pair<'a>> {
    type Key<'a> = Option<(&'a str, &'a str)>;
    let keys: [fn(&Question) -> Key; 3] = [
        |one| Some((&one.file, &one.identity)),
        |one| Some(("", &one.identity)),
        |one| Some((&one.file, one.likeness.as_ref()?)),
    ];
    let (mut taken, mut partners) = (vec![false; old.len()], vec![None; new.len()]);
    let same = |before: usize, after: usize| moves::between(&old[before].outcome, &new[after].outcome, 0.0).is_none();
    for key in keys {
        let mut groups: OrderedMap<_, (Vec<usize>, Vec<usize>)> = OrderedMap::default();
        for (index, key) in (0..old.len()).filter(|&i| !taken[i]).filter_map(|i| Some((i, key(&old[i])?))) {
            groups.entry(key).or_default().0.push(index);
        }
        for (index, key) in (0..new.len()).filter(|&i| partners[i].is_none()).filter_map(|i| Some((i, key(&new[i])?))) {
            groups.entry(key).or_default().1.push(index);
        }
        for (before, after) in groups.into_values().flat_map(|(before, after)| repeats(&before, &after, same)) {
            (taken[before], partners[after]) = (true, Some(before));
        }
    }
    for (before, after) in rewording::pairs(old, new, &partners, descent == Descent::Edited) {
        // A guess must not hide that one question went and another came.
        if descent == Descent::Edited || !same(before, after) {
            (taken[before], partners[after]) = (true, Some(before));
        }
    }
    let kept = partners.into_iter().zip(new).map(|(before, after)| (before.map(|it| &old[it]), Some(after)));
    let removed = old.iter().zip(taken).filter(|(_, taken)| !taken).map(|(before, _)| (Some(before), None));
    // A printed figure comes and goes with its question, which is listed already.
    let is_lone_claim = |pair: &Pair| pair.0.xor(pair.1).is_some_and(|one| matches!(one.outcome, Outcome::Claim(_)));
    kept.chain(removed).filter(|pair| !is_lone_claim(pair)).collect()
}

/// Pairs the askings of one question in order, unless their answers show that they were shuffled, added or removed.
fn repeats(before: &[usize], after: &[usize], same: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
    let in_order = || before.iter().copied().zip(after.iter().copied()).collect();
    if !(2..=MOST_REPEATS).contains(&before.len().max(after.len())) {
        return in_order();
    }
    let (mut pairs, mut old_rest, mut new_rest) = (Vec::new(), before.to_vec(), Vec::new());
    for &one in after {
        match old_rest.iter().position(|&other| same(other, one)) {
            Some(at) => pairs.push((old_rest.remove(at), one)),
            None => new_rest.push(one),
        }
    }
    if before.len() == after.len() && !new_rest.is_empty() {
        return in_order();
    }
    pairs.extend(old_rest.into_iter().zip(new_rest));
    pairs
}
