//! Typed indices into the pools of an [`Ast`](super::ast::Ast).

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;

/// One node: `ast[id]` is a `T`. An `Option<Id<T>>` takes four bytes too.
pub(crate) struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub(super) fn new(index: usize) -> Self {
        Id(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    /// Dense from 0 among the nodes of its type, for side tables.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Consecutive nodes: `ast[list]` is a `[T]`.
pub(crate) struct List<T> {
    start: u32,
    len: u32,
    marker: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub const EMPTY: Self = List { start: 0, len: 0, marker: PhantomData };

    pub(super) fn new(start: usize, len: usize) -> Self {
        List { start: start as u32, len: len as u32, marker: PhantomData }
    }

    pub(super) fn of(only: Id<T>) -> Self {
        List::new(only.index(), 1)
    }

    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The id of each element, which gives a declarator or a parameter an identity of its own.
    pub fn ids(self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator + Clone {
        self.range().map(Id::new)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        List::EMPTY
    }
}

/// Deriving these traits would demand them of `T`.
macro_rules! index_traits {
    ($name:ident, |$this:ident| $key:expr) => {
        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<T> Copy for $name<T> {}
        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                let key = |$this: &Self| $key;
                key(self) == key(other)
            }
        }
        impl<T> Eq for $name<T> {}
        impl<T> Hash for $name<T> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                let $this = self;
                $key.hash(state);
            }
        }
        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let $this = self;
                write!(f, "#{:?}", $key)
            }
        }
    };
}
index_traits!(Id, |id| id.index());
index_traits!(List, |list| list.range());
