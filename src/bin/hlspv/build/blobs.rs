//! Where the bytes of modules and reflections lie on disk, by their digests. They are checked whenever they are read.

use super::digest::digest;
use crate::files;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// How many copies of one blob are remembered.
const COPIES: usize = 4;

#[derive(Clone)]
pub struct Location {
    pub file: Arc<Path>,
    /// `None` for the whole file.
    pub range: Option<Range<u64>>,
}

impl Location {
    fn read(&self) -> io::Result<Vec<u8>> {
        let Some(range) = &self.range else { return files::load(&self.file) };
        let mut file = File::open(&self.file)?;
        // A damaged directory may claim any size.
        if range.end > file.metadata()?.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut bytes = vec![0; (range.end - range.start) as usize];
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}

#[derive(Default)]
struct Copies {
    locations: SmallVec<[Location; 1]>,
    /// Known once a copy has been found whole.
    size: Option<u64>,
}

#[derive(Default)]
pub struct Blobs {
    by_digest: Mutex<FxHashMap<u128, Copies>>,
    has_seen_damage: AtomicBool,
}

impl Blobs {
    /// Notes a place that may hold a blob. Places are tried in this order.
    pub fn offer(&self, digest: u128, location: impl FnOnce() -> Location) {
        let mut by_digest = self.by_digest.lock().unwrap();
        let locations = &mut by_digest.entry(digest).or_default().locations;
        if locations.len() < COPIES {
            locations.push(location());
        }
    }

    /// Notes the place where a blob has just been written.
    pub fn add(&self, digest: u128, file: Arc<Path>, range: Range<u64>) {
        let (size, location) = (Some(range.end - range.start), Location { file, range: Some(range) });
        self.by_digest.lock().unwrap().insert(digest, Copies { locations: [location].into(), size });
    }

    /// The size of a blob, if there is a whole copy of it.
    pub fn size(&self, digest: u128) -> Option<u64> {
        let known = self.by_digest.lock().unwrap().get(&digest)?.size;
        known.or_else(|| Some(self.read(digest).ok()?.len() as u64))
    }

    pub fn read(&self, wanted: u128) -> io::Result<Vec<u8>> {
        let locations = self.by_digest.lock().unwrap().get(&wanted).map(|it| it.locations.clone()).unwrap_or_default();
        let mut found = None;
        for location in locations {
            found = location.read().ok().filter(|bytes| digest(bytes) == wanted);
            if found.is_some() {
                break;
            }
            self.has_seen_damage.store(true, Ordering::Relaxed);
        }
        let size = found.as_ref().map(|bytes| bytes.len() as u64);
        self.by_digest.lock().unwrap().entry(wanted).and_modify(|copies| copies.size = size);
        found.ok_or_else(|| io::Error::other("a stored module has changed during the build"))
    }

    /// Whether some place has turned out not to hold its blob.
    pub fn has_seen_damage(&self) -> bool {
        self.has_seen_damage.load(Ordering::Relaxed)
    }
}
