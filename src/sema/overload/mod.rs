//! Sets of functions that share a name.
//!
//! - A set only grows, and keeps its order. So its index is up to date once it has as many entries.
//! - A small set holds no overload twice. A large one may, which costs less than a search for it.

mod choose;
mod index;
mod sight;

pub(super) use choose::{Refusal, Request, Resolution};
pub(super) use index::Fit;
pub(super) use sight::Sight;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::index::OverloadIndex;
use super::FunctionId;
use super::template::TemplateId;
use crate::arena::{Arena, ids};

ids! {
    pub(super) OverloadsId => SmallVec<[Overload; 2]>;
}

/// A set of up to this many overloads is searched in full.
const SMALL_SET: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Default)]
pub(super) struct Overloads {
    sets: Vec<SmallVec<[Overload; 2]>>,
    /// Of the large sets that have been searched.
    indexes: FxHashMap<OverloadsId, OverloadIndex>,
    /// The token of the `using` that brought an overload into a set.
    imports: FxHashMap<(OverloadsId, Overload), u32>,
    /// The sets that hold a prototype from a block.
    local: FxHashSet<OverloadsId>,
}

impl Overloads {
    pub fn new_set(&mut self, first: Option<Overload>) -> OverloadsId {
        self.sets.add(SmallVec::from_slice(first.as_slice()))
    }

    pub fn copy(&mut self, set: OverloadsId) -> OverloadsId {
        let copy = self.new_set(None);
        self.extend(copy, set, None);
        copy
    }

    /// How many sets there are. Later ones have greater ids.
    pub fn count(&self) -> usize {
        self.sets.len()
    }

    /// Adds an overload that is in no set yet.
    pub fn push(&mut self, set: OverloadsId, overload: Overload) {
        self.sets[set].push(overload);
    }

    /// Adds the overloads of another set, for the `using` at a token if there is one.
    pub fn extend(&mut self, set: OverloadsId, more: OverloadsId, using: Option<u32>) {
        for overload in self.sets[more].clone() {
            if self.admit(set, overload)
                && let Some(at) = using.or_else(|| self.imported_at(more, overload))
            {
                self.imports.entry((set, overload)).or_insert(at);
            }
        }
    }

    pub fn add_local_prototype(&mut self, set: OverloadsId, function: FunctionId) {
        self.admit(set, Overload::Function(function));
        self.local.insert(set);
    }

    pub fn has_local_prototype(&self, set: OverloadsId) -> bool {
        self.local.contains(&set)
    }

    /// Adds an overload unless the set is known to have it, and tells whether it did.
    fn admit(&mut self, set: OverloadsId, overload: Overload) -> bool {
        let own = &mut self.sets[set];
        let is_new = own.len() > SMALL_SET || !own.contains(&overload);
        own.extend(is_new.then_some(overload));
        is_new
    }

    pub fn imported_at(&self, set: OverloadsId, overload: Overload) -> Option<u32> {
        self.imports.get(&(set, overload)).copied()
    }
}

impl std::ops::Index<OverloadsId> for Overloads {
    type Output = [Overload];
    #[inline]
    fn index(&self, set: OverloadsId) -> &[Overload] {
        &self.sets[set]
    }
}
