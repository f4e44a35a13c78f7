//! Which units of a region are taken.

use std::ops::Range;

/// A bit for each unit, so that a search passes many small gaps in one step.
pub struct Units<const WORDS: usize>([u64; WORDS]);

/// The bits of `units` in each word that has any.
fn masks(units: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    (units.start / 64..units.end.div_ceil(64)).map(move |word| {
        let from = |unit: usize| u64::MAX.unbounded_shl(unit.saturating_sub(64 * word) as u32);
        (word, from(units.start) & !from(units.end))
    })
}

/// The bits at which `count` set ones begin.
fn starts_of_runs(mut bits: u64, count: usize) -> u64 {
    let mut length = 1;
    while length < count && bits != 0 {
        let step = length.min(count - length);
        bits &= bits.unbounded_shr(step as u32);
        length += step;
    }
    bits
}

impl<const WORDS: usize> Units<WORDS> {
    pub const FREE: Self = Units([0; WORDS]);

    /// Takes the first `count` free units in a row, and returns where they start.
    pub fn take(&mut self, count: usize) -> Option<usize> {
        // How many free ones the earlier words end with.
        let mut before = 0;
        let first = self.0.iter().enumerate().find_map(|(word, &taken)| {
            if before + taken.trailing_zeros() as usize >= count {
                return Some(64 * word - before);
            }
            before = if taken == 0 { before + 64 } else { taken.leading_zeros() as usize };
            let starts = starts_of_runs(!taken, count);
            (starts != 0).then(|| 64 * word + starts.trailing_zeros() as usize)
        })?;
        self.take_exactly(first..first + count).then_some(first)
    }

    /// Returns false, and takes none, unless all are free.
    pub fn take_exactly(&mut self, units: Range<usize>) -> bool {
        let is_free = |(word, mask)| self.0.get(word).is_some_and(|taken: &u64| taken & mask == 0);
        let are_free = masks(units.clone()).all(is_free);
        masks(units).filter(|_| are_free).for_each(|(word, mask)| self.0[word] |= mask);
        are_free
    }

    pub fn free(&mut self, units: Range<usize>) {
        masks(units).for_each(|(word, mask)| self.0[word] &= !mask);
    }
}

#[test]
fn the_first_gap_that_fits_is_taken() {
    let (mut random, mut units, mut model) = (fastrand::Rng::with_seed(1), Units::<8>::FREE, [false; 512]);
    for _ in 0..5000 {
        let (start, bits) = (random.usize(..512), random.u32(..9));
        let count = random.usize(1..=1 << bits);
        let is_free = |run: &[bool]| !run.contains(&true);
        let taken = match random.u32(..3) {
            0 => {
                let first = model.windows(count).position(is_free);
                assert_eq!(units.take(count), first);
                first
            }
            1 => {
                let fits = model.get(start..start + count).is_some_and(is_free);
                assert_eq!(units.take_exactly(start..start + count), fits);
                fits.then_some(start)
            }
            _ => {
                let run = start..512.min(start + count);
                units.free(run.clone());
                model[run].fill(false);
                None
            }
        };
        taken.into_iter().for_each(|first| model[first..first + count].fill(true));
    }
}
