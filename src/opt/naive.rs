//! The functions that the walk reads, with what is worked out about each when it is first needed.

use std::cell::OnceCell;

use super::scopes::Scopes;
use crate::ir::{Function, FunctionId};

pub(super) struct Naive<'a> {
    pub functions: &'a [Function],
    scopes: Vec<OnceCell<Scopes>>,
}

impl<'a> Naive<'a> {
    pub fn new(functions: &'a [Function]) -> Self {
        Naive { functions, scopes: functions.iter().map(|_| OnceCell::new()).collect() }
    }

    #[inline]
    pub fn scopes(&self, id: FunctionId) -> &Scopes {
        self.scopes[id.index()].get_or_init(|| Scopes::new(&self.functions[id.index()]))
    }
}
