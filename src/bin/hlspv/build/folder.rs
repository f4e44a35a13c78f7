//! The output folder of one target, while a build holds it.

use super::digest::{self, Digesting};
use super::shard::Shard;
use crate::Failure;
use crate::sorting::CompactSort;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub const INDEX: &str = "index.json";
pub const PACK: &str = "shaders.pack";
pub const LOCK: &str = ".hlspv-lock";
const CACHE_PREFIX: &str = ".hlspv-cache-";
const BUFFER_BYTES: usize = 1 << 16;

pub struct Folder {
    pub path: PathBuf,
    /// Stands for the manifest and the target. A build removes only what its own owner has written.
    pub owner: u128,
    pub shard: Option<Shard>,
    /// The system releases them however the process ends.
    _locks: Vec<File>,
}

pub struct Journal {
    pub path: PathBuf,
    /// Whether this build writes it.
    pub is_own: bool,
    /// Whether it is that of a whole build, and not a shard's.
    pub is_cache: bool,
    /// Whether it lies in this folder.
    pub is_here: bool,
}

/// Stands for a target of the `manifest` in the current folder. It stays the same if that and `out_dir` move together.
pub fn owner(manifest: &str, out_dir: &Path, target: Option<&str>) -> io::Result<u128> {
    let (from, to) = (out_dir.canonicalize()?, Path::new(".").canonicalize()?.join(manifest));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let (up, down) = (from.iter().count() - shared, to.iter().skip(shared).map(|step| step.to_string_lossy()));
    Ok(digest::digest(format!("{up}/{}/{}", Vec::from_iter(down).join("/"), target.unwrap_or_default()).as_bytes()))
}

pub fn cache_name(owner: u128) -> String {
    format!("{CACHE_PREFIX}{:016x}", owner as u64)
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    format!("cannot write `{}`: {error}", path.display()).into()
}

impl Folder {
    /// Waits until no other build uses the folder. Different shards may use it together.
    pub fn hold(path: PathBuf, owner: u128, shard: Option<Shard>) -> io::Result<Self> {
        fs::create_dir_all(&path)?;
        let open =
            |name: &str| File::options().create(true).truncate(false).read(true).write(true).open(path.join(name));
        let mut locks = vec![open(LOCK)?];
        if let Some(shard) = shard {
            locks[0].lock_shared()?;
            locks.push(open(&format!("{LOCK}-{shard}"))?);
        }
        locks[locks.len() - 1].lock()?;
        let folder = Folder { path, owner, shard, _locks: locks };
        for path in [folder.path.join(PACK), folder.path.join(INDEX), folder.journal()] {
            _ = fs::remove_file(partial(&path));
        }
        Ok(folder)
    }

    /// The journal that this build writes. That of a shard is not hidden, so that any copy of the folder has it.
    pub fn journal(&self) -> PathBuf {
        self.path.join(self.shard.map_or_else(|| cache_name(self.owner), |shard| format!("shard-{shard}.hlspv")))
    }

    /// Those to learn from, here and in the `others`, with this build's own first. A shard passes over its fellows.
    pub fn journals(&self, others: &[PathBuf]) -> Vec<Journal> {
        let (own, mut journals) = (self.journal(), Vec::new());
        for (number, folder) in [&self.path].into_iter().chain(others).enumerate() {
            let mut found = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
                let name = entry.file_name().into_string().ok()?;
                let (is_cache, is_here) = (name.starts_with(CACHE_PREFIX), number == 0);
                let is_shard = name.starts_with("shard-") && name.ends_with(".hlspv");
                let path = (is_cache || is_shard).then(|| entry.path())?;
                let is_own = is_here && path == own;
                (is_own || is_cache || !is_here || self.shard.is_none()).then_some(Journal {
                    path,
                    is_own,
                    is_cache,
                    is_here,
                })
            }));
            found.compact_sort_by(|a, b| (!a.is_own, &a.path).cmp(&(!b.is_own, &b.path)));
            journals.extend(found);
        }
        journals
    }

    /// Opens this build's journal after its first `whole` bytes.
    pub fn append_to_journal(&self, whole: u64) -> io::Result<BufWriter<File>> {
        let path = self.journal();
        let mut file = if whole == 0 { create(&path)? } else { File::options().write(true).open(&path)? };
        file.set_len(whole)?;
        file.seek(SeekFrom::Start(whole))?;
        Ok(BufWriter::with_capacity(BUFFER_BYTES, file))
    }
}

/// Whether the file at `path` can be read, and begins with `start`.
pub fn starts_with(path: &Path, start: &[u8]) -> bool {
    let mut found = vec![0; start.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut found)).is_ok() && found == start
}

/// A new file in place of whatever has the name. It never writes through a link.
fn create(path: &Path) -> io::Result<File> {
    File::create_new(path).or_else(|_| {
        _ = fs::remove_file(path);
        File::create_new(path)
    })
}

fn digest_of<W: Write>(out: W, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<u128> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, Digesting::new(out));
    write(&mut out).and_then(|()| out.flush()).map(|()| out.get_ref().digest())
}

/// Where a file is written until it is whole. What an interrupted build leaves there, the next one clears.
fn partial(path: &Path) -> PathBuf {
    path.with_file_name(format!(".hlspv-partial-{}", path.file_name().unwrap_or_default().display()))
}

/// Writes a file of any size whole or not at all, and returns its digest, which `announce` gets before the file is in
/// place. Only the holder of its folder may.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    announce: impl FnOnce(u128),
) -> Result<u128, Failure> {
    // A rename would replace a link, and not what it leads to.
    let target = path
        .is_symlink()
        .then(|| path.canonicalize().ok())
        .flatten()
        .filter(|it| it.is_file())
        .unwrap_or_else(|| path.into());
    let partial = partial(&target);
    let written = create(&partial).and_then(|file| digest_of(file, write)).inspect(|&digest| announce(digest));
    written.and_then(|digest| fs::rename(&partial, &target).map(|()| digest)).map_err(|error| {
        _ = fs::remove_file(&partial);
        cannot_write(path, &error)
    })
}

/// The same, but a file that stays the same keeps its time, so that what is made from it is not made again.
pub fn update(
    path: &Path,
    write: impl Fn(&mut dyn Write) -> io::Result<()>,
    announce: impl FnOnce(u128),
) -> Result<u128, Failure> {
    match digest::of_file(path) {
        Ok(old) if digest_of(io::sink(), &write).is_ok_and(|new| new == old) => Ok(old),
        _ => replace(path, write, announce),
    }
}
