//! The open documents, which go before the files on disk, and the flags of each.

use super::position::{Lines, normalized, path_of, uri_of};
use crate::build::manifest;
use crate::files;
use hlspv::Options;
use hlspv::ide::{self, Document};
use serde_json::Value;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Workspace {
    pub root: Option<PathBuf>,
    /// For the files that no manifest covers.
    pub default_options: Options,
    pub documents: BTreeMap<PathBuf, Open>,
    /// The documents whose diagnostics are out of date, the one being edited first.
    stale: VecDeque<PathBuf>,
}

pub struct Open {
    pub uri: String,
    pub text: String,
    pub version: Value,
    /// The files that its last check read.
    pub reads: BTreeSet<PathBuf>,
    /// Whether it names 16-bit types although nothing configures them.
    pub needs_16bit_types: bool,
}

impl Workspace {
    pub fn open(&mut self, uri: &str, text: String, version: Value) {
        self.documents.insert(
            path_of(uri),
            Open { uri: uri.into(), text, version, reads: BTreeSet::new(), needs_16bit_types: false },
        );
        self.touch(&path_of(uri));
    }

    pub fn edit(&mut self, path: &Path, changes: &[Value], version: Value) {
        let Some(open) = self.documents.get_mut(path) else { return };
        for (range, text) in changes.iter().filter_map(|change| Some((&change["range"], change["text"].as_str()?))) {
            let lines = Lines::new(&open.text);
            let (start, end) =
                (lines.offset(&range["start"]).unwrap_or(0), lines.offset(&range["end"]).unwrap_or(open.text.len()));
            open.text.replace_range(start..end.max(start), text);
        }
        open.version = version;
        self.touch(path);
    }

    pub fn close(&mut self, path: &Path) {
        self.documents.remove(path);
        self.touch(path);
    }

    fn touch(&mut self, changed: &Path) {
        let readers =
            self.documents.iter().filter(|(path, open)| open.reads.contains(changed) && !self.stale.contains(path));
        self.stale.extend(readers.map(|(path, _)| path.clone()).collect::<Vec<_>>());
        self.stale.retain(|path| path != changed);
        if self.documents.contains_key(changed) {
            self.stale.push_front(changed.into());
        }
    }

    pub fn recheck_all(&mut self) {
        self.stale = self.documents.keys().cloned().collect();
    }

    pub fn next_stale(&mut self) -> Option<PathBuf> {
        self.stale.pop_front()
    }

    pub fn text(&self, path: &Path) -> io::Result<Cow<'_, str>> {
        match self.documents.get(path) {
            Some(open) => Ok(open.text.as_str().into()),
            None => crate::files::load(path).map(|bytes| ide::decode(bytes).into()),
        }
    }

    pub fn uri(&self, path: &Path) -> String {
        self.documents.get(path).map_or_else(|| uri_of(path), |open| open.uri.clone())
    }

    pub fn options(&self, path: &Path) -> Options {
        let mut options = from_manifest(path).unwrap_or_else(|| self.default_options.clone());
        options.enable_16bit_types |= self.documents.get(path).is_some_and(|open| open.needs_16bit_types);
        options.include_paths.extend(self.root.iter().map(|root| root.to_string_lossy().into_owned()));
        options
    }

    pub fn query<T>(&self, path: &Path, ask: impl FnOnce(Document) -> T) -> Option<T> {
        Some(ask(Document {
            name: &path.to_string_lossy(),
            text: &self.text(path).ok()?,
            options: &self.options(path),
            includes: self,
        }))
    }
}

impl hlspv::IncludeResolver for Workspace {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.documents.get(&normalized(path)).map_or_else(|| files::load(path), |open| Ok(open.text.clone().into()))
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        normalized(first) == normalized(second) || files::Disk.is_same_file(first, second)
    }
}

/// The options that the nearest manifest gives a file.
fn from_manifest(path: &Path) -> Option<Options> {
    let folder = path.ancestors().skip(1).find(|folder| folder.join(manifest::NAME).is_file())?;
    let within = |relative: &str| folder.join(relative).to_string_lossy().into_owned();
    let mut options = manifest::editing_options(&within(manifest::NAME), |file| normalized(within(file)) == path)?;
    options.include_paths.iter_mut().for_each(|include| *include = within(include));
    Some(options)
}
