//! Sorts that are compiled once. The standard library's are compiled anew for every comparison, and would be a tenth of
//! all our code, so only inner loops call those.

use std::cmp::Ordering;

/// Stable sorts, with the meanings of [`slice::sort_by`] and its kin.
pub(crate) trait Sorting<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Each key is worked out once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let places = sorted_places(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        arrange(places, &mut |a, b| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        arrange(sorted_places(keys.len(), &mut |a, b| keys[a].cmp(&keys[b])), &mut |a, b| self.swap(a, b));
    }
}

/// Each of the items once, in order.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.order();
    items.dedup();
    items
}

/// Where each item of the sorted list now stands. Empty if they are in order already.
fn sorted_places(len: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..len).all(|place| compare(place - 1, place).is_le()) {
        return Vec::new();
    }
    let mut places: Vec<usize> = (0..len).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Brings the item at each of `places` to that entry's own place, one cycle at a time.
fn arrange(mut places: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..places.len() {
        let mut here = start;
        while places[here] != start {
            let from = std::mem::replace(&mut places[here], here);
            swap(here, from);
            here = from;
        }
        places[here] = here;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn they_agree_with_the_standard_library(items in prop::collection::vec((0..9u8, any::<u8>()), 0..70)) {
            let [mut expected, mut by_key, mut by_comparison] = [items.clone(), items.clone(), items];
            expected.sort_by_key(|item| item.0);
            by_key.order_by_key(|item| item.0);
            by_comparison.order_by(|a, b| a.0.cmp(&b.0));
            prop_assert_eq!(&by_key, &expected);
            prop_assert_eq!(&by_comparison, &expected);
        }
    }
}
