//! The files that compiles read, as one round first saw them. So every job compiles the text whose digest is recorded.

use super::digest::digest;
use crate::files::{self, Disk};
use hlspv::IncludeResolver;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::io;
use std::sync::{Arc, Mutex, RwLock};

/// Something that a compile learned of the file system.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Fact {
    /// A path without a file has no digest. It counts too, so a header that newly shadows another is noticed.
    File { path: String, digest: Option<u128> },
    /// Whether two paths lead to one file. A link and a copy have the same digest, but not the same `#pragma once`.
    Sameness { paths: [String; 2], is_same: bool },
}

pub type FactId = u32;
/// All that one compile learned.
pub type Facts = Arc<[FactId]>;

#[derive(Default)]
pub struct Sources {
    files: RwLock<FxHashMap<String, Arc<Snapshot>>>,
    comparisons: Mutex<FxHashMap<[String; 2], (FactId, bool)>>,
    facts: Mutex<Vec<Fact>>,
    lists: Mutex<FxHashSet<Facts>>,
}

struct Snapshot {
    id: FactId,
    bytes: io::Result<Arc<[u8]>>,
    digest: Option<u128>,
}

/// A file that cannot be read has a digest too, since a search for a header ends at it.
fn state_of(read: Result<&[u8], &io::Error>) -> Option<u128> {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
    read.map_or_else(
        |error| (!matches!(error.kind(), NotFound | NotADirectory | IsADirectory)).then_some(0),
        |it| Some(digest(it)),
    )
}

impl Sources {
    fn add(&self, fact: Fact) -> FactId {
        let mut facts = self.facts.lock().unwrap();
        facts.push(fact);
        facts.len() as FactId - 1
    }

    fn file(&self, path: &str) -> Arc<Snapshot> {
        if let Some(known) = self.files.read().unwrap().get(path) {
            return known.clone();
        }
        let bytes = files::load(path).map(Arc::<[u8]>::from);
        let digest = state_of(bytes.as_deref());
        let new = || Arc::new(Snapshot { id: self.add(Fact::File { path: path.into(), digest }), bytes, digest });
        self.files.write().unwrap().entry(path.into()).or_insert_with(new).clone()
    }

    fn compare(&self, paths: [String; 2]) -> (FactId, bool) {
        *self.comparisons.lock().unwrap().entry(paths).or_insert_with_key(|paths| {
            let is_same = Disk.is_same_file(&paths[0], &paths[1]);
            (self.add(Fact::Sameness { paths: paths.clone(), is_same }), is_same)
        })
    }

    pub fn fact(&self, id: FactId) -> Fact {
        self.facts.lock().unwrap()[id as usize].clone()
    }

    /// The id of a fact from an earlier build, if it still holds.
    pub fn confirm(&self, fact: &Fact) -> Option<FactId> {
        match fact {
            Fact::File { path, digest } => Some(self.file(path)).filter(|it| it.digest == *digest).map(|it| it.id),
            Fact::Sameness { paths, is_same } => {
                let (id, is_same_now) = self.compare(paths.clone());
                (is_same_now == *is_same).then_some(id)
            }
        }
    }

    /// The permutations of a shader mostly read the same files, so equal lists are stored once.
    pub fn list(&self, ids: &[FactId]) -> Facts {
        let mut lists = self.lists.lock().unwrap();
        lists.get(ids).cloned().unwrap_or_else(|| {
            let list = Facts::from(ids);
            lists.insert(list.clone());
            list
        })
    }

    /// Whether the disk now differs from what was seen. It compares contents, since a save may keep size and time.
    pub fn have_changed(&self) -> bool {
        self.facts.lock().unwrap().iter().any(|fact| match fact {
            Fact::File { path, digest: known } => state_of(files::load(path).as_deref()) != *known,
            Fact::Sameness { paths, is_same } => Disk.is_same_file(&paths[0], &paths[1]) != *is_same,
        })
    }

    /// Every path that was asked for.
    pub fn asked(&self) -> Vec<String> {
        self.files.read().unwrap().keys().cloned().collect()
    }

    /// Every path that could be read.
    pub fn found(&self) -> Vec<String> {
        self.files.read().unwrap().iter().filter(|(_, it)| it.bytes.is_ok()).map(|(path, _)| path.clone()).collect()
    }
}

/// Reads the files of one compile, and lists what it learns.
pub struct Reader<'a> {
    sources: &'a Sources,
    learned: Mutex<Vec<FactId>>,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Reader { sources, learned: Mutex::default() }
    }

    pub fn facts(self) -> Facts {
        self.sources.list(&self.learned.into_inner().unwrap())
    }
}

impl IncludeResolver for Reader<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = self.sources.file(path);
        self.learned.lock().unwrap().push(file.id);
        match &file.bytes {
            Ok(bytes) => Ok(bytes.to_vec()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(error.kind().into()),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }

    fn read_shared(&self, path: &str) -> Option<Arc<[u8]>> {
        let file = self.sources.file(path);
        file.bytes.as_ref().ok().cloned().inspect(|_| self.learned.lock().unwrap().push(file.id))
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        let (id, is_same) = self.sources.compare([first, second].map(String::from));
        self.learned.lock().unwrap().push(id);
        is_same
    }

    fn with_other_case(&self, path: &str) -> Option<String> {
        Disk.with_other_case(path)
    }
}
