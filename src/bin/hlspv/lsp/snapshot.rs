//! The workspace at one moment, which any thread can work on while the user types on.

use super::context::Context;
use super::disk::{Disk, locked};
use super::position::{Encoding, Lines};
use super::project::Project;
use super::uri::{name_of, normalized, uri_of};
use crate::files;
use gen_lsp_types::{Location, Uri};
use hlspv::ide::{self, Document, Place};
use std::collections::{BTreeMap, HashMap};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// An open document.
#[derive(Clone)]
pub struct Buffer {
    pub uri: Uri,
    pub lines: Arc<Lines>,
    pub bytes: Arc<[u8]>,
    /// How it is read, once that is settled.
    pub context: Option<Arc<Context>>,
    /// Greater for the one that was used later.
    pub last_use: u64,
}

pub type Contents = Result<Arc<[u8]>, ErrorKind>;

pub struct Snapshot {
    /// These go before the files on disk.
    pub buffers: BTreeMap<PathBuf, Buffer>,
    pub project: Arc<Project>,
    pub encoding: Encoding,
    disk: Arc<Disk>,
    /// A file is looked at once, and so is the same for all the work.
    contents: Mutex<HashMap<String, Contents>>,
    lines: Mutex<HashMap<PathBuf, Arc<Lines>>>,
}

/// A file as it is read in one context.
pub struct View<'a> {
    pub snapshot: &'a Snapshot,
    pub lines: Arc<Lines>,
    pub context: Arc<Context>,
    name: String,
}

impl View<'_> {
    pub fn document(&self) -> Document<'_> {
        Document::new(&self.name, &self.lines.text, &self.context.options, self.snapshot).within(&self.context.main)
    }
}

impl Snapshot {
    pub fn new(buffers: BTreeMap<PathBuf, Buffer>, project: Arc<Project>, encoding: Encoding, disk: Arc<Disk>) -> Self {
        Snapshot { buffers, project, encoding, disk, contents: Mutex::default(), lines: Mutex::default() }
    }

    pub fn contents(&self, name: &str) -> Contents {
        if let Some(known) = locked(&self.contents).get(name) {
            return known.clone();
        }
        let path = normalized(name);
        let found = match self.project.graph.names_of(&path).find_map(|path| self.buffers.get(path)) {
            Some(buffer) => Ok(buffer.bytes.clone()),
            // Only the system knows where `link/..` leads.
            None => {
                self.disk.read(if name.contains("..") { Path::new(name) } else { &path }).map(|file| file.bytes.clone())
            }
        };
        locked(&self.contents).entry(name.into()).or_insert(found).clone()
    }

    pub fn lines(&self, path: &Path) -> Option<Arc<Lines>> {
        let known =
            self.buffers.get(path).map(|it| it.lines.clone()).or_else(|| locked(&self.lines).get(path).cloned());
        known.or_else(|| {
            let lines = Lines::new(&ide::decode(self.contents(&name_of(path)).ok()?.to_vec()), self.encoding);
            Some(locked(&self.lines).entry(path.into()).or_insert(lines.into()).clone())
        })
    }

    /// Whether an open document differs from its file.
    pub fn is_unsaved(&self, path: &Path) -> bool {
        self.buffers.get(path).is_some_and(|buffer| !self.disk.read(path).is_ok_and(|file| file.bytes == buffer.bytes))
    }

    pub fn view(&self, path: &Path, context: Arc<Context>) -> Option<View<'_>> {
        Some(View { snapshot: self, lines: self.lines(path)?, context, name: name_of(path) })
    }

    /// As the client spells it, if the file is open.
    pub fn uri(&self, path: &Path) -> Uri {
        self.buffers.get(path).map_or_else(|| uri_of(path), |buffer| buffer.uri.clone())
    }

    pub fn location(&self, place: &Place) -> Option<Location> {
        let path = normalized(&place.file);
        Some(Location { uri: self.uri(&path), range: self.lines(&path)?.range(place.range.clone()) })
    }
}

impl hlspv::IncludeResolver for Snapshot {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.contents(path) {
            Ok(bytes) => Ok(bytes.to_vec()),
            Err(ErrorKind::NotFound) => Err(ErrorKind::NotFound.into()),
            // Another try has the reason in words.
            Err(_) => files::load(path),
        }
    }

    fn read_shared(&self, path: &str) -> Option<Arc<[u8]>> {
        self.contents(path).ok()
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        let is_open = normalized(first) == normalized(second) && self.buffers.contains_key(&normalized(first));
        is_open || files::Disk.is_same_file(first, second)
    }

    fn with_other_case(&self, path: &str) -> Option<String> {
        files::Disk.with_other_case(path)
    }
}
