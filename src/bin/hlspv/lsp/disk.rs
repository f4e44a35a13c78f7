//! The files on disk, each held in memory for as long as it stays the same.

use crate::files;
use hlspv::ide;
use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

/// File systems round times, some to this much. A file that is younger may change again and keep its stamp.
const GRAIN: Duration = Duration::from_secs(2);

/// What shows that a file or a folder has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    len: u64,
    /// Whether it was old enough to be trusted when it was taken.
    is_settled: bool,
    is_file: bool,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        let modified = found.modified().ok();
        let is_settled = modified.is_none_or(|time| time.elapsed().is_ok_and(|age| age > GRAIN));
        Some(Stamp { modified, len: found.len(), is_settled, is_file: found.is_file() })
    }
}

pub struct File {
    pub bytes: Arc<[u8]>,
    includes: OnceLock<Vec<ide::Include>>,
}

impl File {
    pub fn includes(&self) -> &[ide::Include] {
        self.includes.get_or_init(|| ide::includes(&ide::decode(self.bytes.to_vec())))
    }
}

#[derive(Default)]
pub struct Disk {
    files: Mutex<HashMap<PathBuf, (Stamp, Arc<File>)>>,
    /// The paths that are watched though the project does not have them.
    watched: Mutex<HashMap<PathBuf, Option<Stamp>>>,
}

/// What a mutex guards. A panic leaves none of the server's half changed.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Disk {
    /// Watches these paths, and no others.
    pub fn watch<'a>(&self, paths: impl Iterator<Item = &'a PathBuf>) {
        let mut watched = locked(&self.watched);
        let stamp = |path: &PathBuf| watched.get(path).copied().unwrap_or_else(|| Stamp::of(path));
        *watched = paths.map(|path| (path.clone(), stamp(path))).collect();
    }

    /// Whether one of them has changed since this was last asked.
    pub fn has_news(&self) -> bool {
        let (mut watched, mut has_news) = (locked(&self.watched), false);
        for (path, stamp) in watched.iter_mut() {
            let old = std::mem::replace(stamp, Stamp::of(path));
            has_news |= old != *stamp;
        }
        has_news
    }

    /// It gives the same `Arc` for as long as the bytes are the same. Pipes and devices are not files.
    pub fn read(&self, path: &Path) -> Result<Arc<File>, ErrorKind> {
        let Some(stamp) = Stamp::of(path).filter(|stamp| stamp.is_file && path.is_absolute()) else {
            locked(&self.files).remove(path);
            return Err(ErrorKind::NotFound);
        };
        let known = locked(&self.files).get(path).cloned();
        if let Some((_, file)) = known.as_ref().filter(|(old, _)| *old == stamp && stamp.is_settled) {
            return Ok(file.clone());
        }
        let bytes = files::load(path).map_err(|error| error.kind())?;
        let same = known.map(|(_, file)| file).filter(|file| *file.bytes == *bytes);
        let file = same.unwrap_or_else(|| Arc::new(File { bytes: bytes.into(), includes: OnceLock::new() }));
        locked(&self.files).insert(path.into(), (stamp, file.clone()));
        Ok(file)
    }
}
