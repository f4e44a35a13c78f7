//! A stable sort whose code all callers share.
//!
//! Each use of the standard library's adds about 10 KB of machine code, which takes long to build and spreads the rest
//! over more pages. That is worthwhile only where sorting shows in a profile.

use std::cmp::Ordering;

pub(crate) trait CompactSort<T> {
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn compact_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.compact_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    fn compact_sort(&mut self)
    where
        T: Ord,
    {
        self.compact_sort_by(T::cmp);
    }
}

impl<T> CompactSort<T> for [T] {
    fn compact_sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (a, b) in swaps_that_sort(self.len(), &mut |a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

#[inline(never)]
fn swaps_that_sort(len: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..len).all(|next| compare(next - 1, next).is_le()) {
        return swaps;
    }
    // For each place, where its element lies at first.
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|&a, &b| compare(a, b));
    for start in 0..len {
        // The element at `start` travels along its cycle, and leaves the right one at each step.
        let mut place = start;
        while let source = std::mem::replace(&mut sources[place], place)
            && source != start
        {
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for len in (0..100).chain([5000]) {
        let mut ours = Vec::from_iter((0..len).map(|number| (random.u8(..12), number)));
        let mut standard = ours.clone();
        ours.compact_sort_by_key(|pair| pair.0);
        standard.sort_by_key(|pair| pair.0);
        assert_eq!(ours, standard);
    }
}
