//! Texts that go before those of a resolver.

use crate::source::IncludeResolver;
use crate::source::path::normalize;
use rustc_hash::FxHashMap;
use std::io;
use std::sync::Arc;

pub(super) struct Overlay<'a> {
    /// By [`canonical`] name. The first that has a name counts.
    pub texts: Vec<(String, &'a str)>,
    pub aliases: Option<&'a Aliases>,
    pub below: &'a dyn IncludeResolver,
}

/// A path without `.` and `..`, so that each file has one.
pub(super) fn canonical(path: &str) -> String {
    let is_on_network = matches!(path.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..]);
    if is_on_network { format!("/{}", normalize(path)) } else { normalize(path).into() }
}

impl Overlay<'_> {
    fn own(&self, path: &str) -> Option<&str> {
        let path = self.aliases.map_or_else(|| canonical(path), |aliases| aliases.resolve(path));
        self.texts.iter().find(|(name, _)| *name == path).map(|&(_, text)| text)
    }
}

/// The files that links give several names, each with the one that stands for all.
#[derive(Clone, Default)]
pub(super) struct Aliases(pub FxHashMap<String, String>);

impl Aliases {
    pub fn resolve(&self, path: &str) -> String {
        let path = canonical(path);
        self.0.get(&path).cloned().unwrap_or(path)
    }
}

impl IncludeResolver for Overlay<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.own(path).map_or_else(|| self.below.read(path), |text| Ok(super::encode(text)))
    }

    fn read_shared(&self, path: &str) -> Option<Arc<[u8]>> {
        self.own(path).is_none().then(|| self.below.read_shared(path))?
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        self.below.is_same_file(first, second)
    }

    fn with_other_case(&self, path: &str) -> Option<String> {
        self.below.with_other_case(path)
    }
}
