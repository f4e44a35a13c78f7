//! A hash set of ids whose items lie elsewhere.

use crate::source::spread;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// Each id's hash is kept beside it, so that neither growing nor a near miss has to fetch an item.
#[derive(Clone, Debug, Default)]
pub(crate) struct IdTable<I>(HashTable<(u32, I)>);

impl<I: Copy> IdTable<I> {
    pub fn with_capacity(count: usize) -> Self {
        IdTable(HashTable::with_capacity(count))
    }

    /// The id of an item that `is_equal`. If there is none, `new` is entered.
    #[inline]
    pub fn find_or_insert(&mut self, hash: u32, is_equal: impl Fn(I) -> bool, new: I) -> Option<&mut I> {
        match self.0.entry(spread(hash), |&(own, id)| own == hash && is_equal(id), |&(own, _)| spread(own)) {
            Entry::Occupied(known) => Some(&mut known.into_mut().1),
            Entry::Vacant(place) => {
                place.insert((hash, new));
                None
            }
        }
    }
}
