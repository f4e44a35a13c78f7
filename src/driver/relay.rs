//! Calls the user's resolver on the user's own stack. Runtimes such as .NET and Go cannot take a callback on any other.

use super::stack::WayBack;
use crate::source::{Include, IncludeResolver};
use std::io;
use std::sync::Arc;

pub(super) struct Relay<'a> {
    resolver: &'a dyn IncludeResolver,
    pub way_back: WayBack,
}

impl<'a> Relay<'a> {
    pub fn new(resolver: &'a dyn IncludeResolver) -> Self {
        Relay { resolver, way_back: WayBack::default() }
    }

    fn ask<T>(&self, question: impl FnOnce(&dyn IncludeResolver) -> T + Send) -> T {
        // SAFETY: only the preprocessor is given a relay, and it starts no thread.
        unsafe { self.way_back.run(|| question(self.resolver)) }
    }
}

impl IncludeResolver for Relay<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.ask(|resolver| resolver.read(path))
    }

    fn locate(&self, include: &Include) -> Option<String> {
        self.ask(|resolver| resolver.locate(include))
    }

    fn read_shared(&self, path: &str) -> Option<Arc<[u8]>> {
        self.ask(|resolver| resolver.read_shared(path))
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        self.ask(|resolver| resolver.is_same_file(first, second))
    }

    fn with_other_case(&self, path: &str) -> Option<String> {
        self.ask(|resolver| resolver.with_other_case(path))
    }
}
