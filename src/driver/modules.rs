//! The modules of a session that got no message after their analysis, by all that they were made from.
//!
//! Most are never wanted again, and those that are mostly come from permutations of one shader, soon after each other.
//! So a module is kept for good only once it is wanted a second time, and until then only while it is among the latest.
//! One that is made again after it was dropped stays too.

use super::Module;
use crate::options::Options;
use crate::source::locked;
use crate::syntax::items::Reach;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::Mutex;

/// How much the modules take that have been wanted only once.
const BYTES_ON_TRIAL: usize = 1 << 20;
/// What each set of options is counted as, which keeps their list short.
const BYTES_FOR_OPTIONS: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Modules(Mutex<Store>);

#[derive(Default)]
struct Store {
    /// A set of options is known by its index here.
    options: Vec<Options>,
    /// By the hash of the recipe, which is then compared whole.
    by_hash: FxHashMap<u64, Entry>,
    bytes: usize,
    /// The hashes and sizes of the latest modules, oldest first.
    latest: VecDeque<(u64, usize)>,
    bytes_of_latest: usize,
    dropped: FxHashSet<u64>,
}

struct Entry {
    recipe: Recipe,
    made: Made,
    is_wanted_again: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub reach: Reach,
    pub entry_point: String,
    /// From [`Modules::number`].
    pub options: u32,
}

#[derive(Clone)]
pub(super) struct Made {
    pub module: Module,
    /// Whether its analysis gave no message either. Some concern only the code that an entry point reaches.
    pub was_silent: bool,
    /// Whether it stays the same with more resources that have their own bindings, and that nothing uses.
    pub is_independent: bool,
}

impl Modules {
    /// A number for all that `options` say to the stages after the preprocessor, but for the entry point.
    pub fn number(&self, options: &Options) -> u32 {
        let own = Options { defines: Vec::new(), include_paths: Vec::new(), entry_point: None, ..options.clone() };
        let known = &mut locked(self.0.lock()).options;
        let index = known.iter().rposition(|other| *other == own).unwrap_or_else(|| {
            known.push(own);
            known.len() - 1
        });
        index as u32
    }

    pub fn get(&self, recipe: &Recipe) -> Option<Made> {
        let (hash, mut store) = (FxBuildHasher.hash_one(recipe), locked(self.0.lock()));
        let entry = store.by_hash.get_mut(&hash).filter(|entry| entry.recipe == *recipe)?;
        entry.is_wanted_again = true;
        Some(entry.made.clone())
    }

    pub fn add(&self, recipe: Recipe, made: Made) {
        let (hash, mut store) = (FxBuildHasher.hash_one(&recipe), locked(self.0.lock()));
        if let Some(known) = store.by_hash.get_mut(&hash) {
            known.made.was_silent |= made.was_silent && known.recipe == recipe;
            return;
        }
        // A reflection is taken to be as large as its module.
        let copies = 1 + usize::from(made.module.reflection.is_some());
        let bytes = 2 * size_of::<Entry>() + recipe.reach.bytes() + copies * size_of_val(made.module.words());
        store.drop_oldest();
        let is_wanted_again = store.dropped.remove(&hash);
        store.by_hash.insert(hash, Entry { recipe, made, is_wanted_again });
        store.latest.push_back((hash, bytes));
        store.bytes += bytes;
        store.bytes_of_latest += bytes;
    }

    /// About how much memory it has taken.
    pub fn bytes(&self) -> usize {
        let store = locked(self.0.lock());
        store.bytes + store.options.len() * BYTES_FOR_OPTIONS + store.dropped.capacity() * size_of::<u64>()
    }
}

impl Store {
    fn drop_oldest(&mut self) {
        while self.bytes_of_latest > BYTES_ON_TRIAL
            && let Some((hash, bytes)) = self.latest.pop_front()
        {
            self.bytes_of_latest -= bytes;
            if !self.by_hash[&hash].is_wanted_again {
                self.by_hash.remove(&hash);
                self.dropped.insert(hash);
                self.bytes -= bytes;
            }
        }
    }
}
