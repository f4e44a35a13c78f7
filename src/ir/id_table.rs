//! A hash set of ids whose items lie elsewhere.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::source::spread;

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

    /// Quicker than [`Self::find_or_insert`] where most items are known.
    #[inline]
    pub fn find(&self, hash: u32, is_equal: impl Fn(I) -> bool) -> Option<I> {
        self.0.find(spread(hash), |&(own, id)| own == hash && is_equal(id)).map(|&(_, id)| id)
    }

    /// Enters the id of an item that was not found.
    pub fn insert(&mut self, hash: u32, new: I) {
        self.0.insert_unique(spread(hash), (hash, new), |&(own, _)| spread(own));
    }
}

/// A hash for an [`IdTable`].
#[inline]
pub(crate) fn short_hash(item: impl Hash) -> u32 {
    FxBuildHasher.hash_one(item) as u32
}
