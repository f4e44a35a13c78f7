//! The functions that the walk reads, with what is worked out about each when it is first needed.

use std::cell::OnceCell;

use super::scopes::Scopes;
use super::stores::Stored;
use crate::ir::{Function, FunctionId};

pub(super) struct Naive<'a> {
    pub functions: &'a [Function],
    notes: Vec<Notes>,
}

#[derive(Default)]
struct Notes {
    scopes: OnceCell<Scopes>,
    stores: OnceCell<Vec<Stored>>,
}

impl<'a> Naive<'a> {
    pub fn new(functions: &'a [Function]) -> Self {
        Naive { functions, notes: functions.iter().map(|_| Notes::default()).collect() }
    }

    #[inline]
    pub fn scopes(&self, id: FunctionId) -> &Scopes {
        self.notes[id.index()].scopes.get_or_init(|| Scopes::new(&self.functions[id.index()]))
    }

    /// What the function stores to outside itself, once a [`super::stores::Search`] has found that.
    pub fn stores(&self, id: FunctionId) -> &OnceCell<Vec<Stored>> {
        &self.notes[id.index()].stores
    }
}
