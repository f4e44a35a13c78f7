//! What the preprocessors of a session share: the texts of files, and what their [stretches](super::stretch) came to.
//!
//! A file is still read for every compile, and is known by its whole text, so nothing can be stale.

use super::stretch::Stretch;
use crate::limits::CACHED_BYTES;
use crate::source::{FileText, SourceFile, locked};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, RwLock};

/// How many outcomes of one stretch are kept, and how many texts that look alike.
const VARIANTS: usize = 24;

/// Valid only with the interners of one register.
#[derive(Default)]
pub(crate) struct FileCache {
    /// By [`glance`].
    texts: RwLock<FxHashMap<u64, Vec<Arc<Text>>>>,
    /// By the address of the bytes, which cannot change or be reused while they are held.
    decoded: RwLock<FxHashMap<usize, Decoded>>,
    positions: Positions,
    /// By the position where they start, the latest last.
    stretches: RwLock<FxHashMap<u32, Vec<Arc<Stretch>>>>,
    bytes: AtomicUsize,
}

/// The contents of a file, under whatever name.
pub(super) struct Text {
    pub file: Arc<SourceFile>,
    /// The first position of its first inclusion in a unit, of its second, and so on.
    bases: Mutex<Vec<u32>>,
}

struct Decoded {
    _bytes: Arc<[u8]>,
    file: Arc<SourceFile>,
    text: Arc<Text>,
}

/// Hands out ranges of positions.
#[derive(Default)]
pub(super) struct Positions(AtomicU32);

impl Positions {
    /// Those below this stand for the built-in macros.
    pub const FIRST: u32 = 64;

    /// The first of new positions for `text`, or `None` when they have run out.
    pub fn reserve(&self, text: &str) -> Option<u32> {
        let len = u32::try_from(text.len() + 1).ok()?;
        let more = |used: u32| used.checked_add(len).filter(|&used| used < u32::MAX - Self::FIRST);
        Some(Self::FIRST + self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, more).ok()?)
    }
}

impl FileCache {
    /// About how much memory it has taken. Positions count too, so that they cannot run out before it is dropped.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed) + self.positions.0.load(Ordering::Relaxed) as usize / 16
    }

    /// The file at `path`, which holds `bytes`.
    pub(super) fn file(&self, path: &str, bytes: Arc<[u8]>) -> (Arc<SourceFile>, Arc<Text>) {
        let address = bytes.as_ptr().addr();
        if let Some(known) = locked(self.decoded.read()).get(&address).filter(|known| known.file.name == path) {
            return (known.file.clone(), known.text.clone());
        }
        let file = Arc::new(SourceFile::new(path.into(), FileText::sharing(&bytes)));
        let text = self.text(&file);
        let file = if text.file.name == path { text.file.clone() } else { file };
        self.bytes.fetch_add(2 * bytes.len(), Ordering::Relaxed);
        locked(self.decoded.write()).insert(address, Decoded { _bytes: bytes, file: file.clone(), text: text.clone() });
        (file, text)
    }

    pub(super) fn text(&self, file: &Arc<SourceFile>) -> Arc<Text> {
        let key = glance(&file.text);
        let is_it = |known: &&Arc<Text>| Arc::ptr_eq(&known.file, file) || *known.file.text == *file.text;
        let find = |alike: &[Arc<Text>]| alike.iter().rfind(is_it).cloned();
        if let Some(known) = locked(self.texts.read()).get(&key).and_then(|alike| find(alike)) {
            return known;
        }
        let mut texts = locked(self.texts.write());
        let alike = texts.entry(key).or_default();
        find(alike).unwrap_or_else(|| {
            self.bytes.fetch_add(file.text.len() + file.name.len() + 256, Ordering::Relaxed);
            let text = Arc::new(Text { file: file.clone(), bases: Mutex::default() });
            push_variant(alike, text.clone());
            text
        })
    }

    /// The first position of the inclusion of `text` that has `earlier` ones before it in its unit.
    pub(super) fn base(&self, text: &Text, earlier: usize) -> Option<u32> {
        let mut bases = locked(text.bases.lock());
        if bases.len() == earlier {
            bases.push(self.positions.reserve(&text.file.text)?);
        }
        bases.get(earlier).copied()
    }

    pub(super) fn stretch(&self, position: u32, holds: impl Fn(&Stretch) -> bool) -> Option<Arc<Stretch>> {
        locked(self.stretches.read()).get(&position)?.iter().rfind(|stretch| holds(stretch)).cloned()
    }

    pub(super) fn has_stretch_at(&self, position: u32) -> bool {
        locked(self.stretches.read()).contains_key(&position)
    }

    pub(super) fn add_stretch(&self, position: u32, stretch: Stretch) {
        // Past the limit, the session ends with this compile.
        if self.bytes.fetch_add(stretch.bytes(), Ordering::Relaxed) < CACHED_BYTES {
            push_variant(locked(self.stretches.write()).entry(position).or_default(), Arc::new(stretch));
        }
    }
}

fn push_variant<T>(variants: &mut Vec<T>, variant: T) {
    variants.drain(..(variants.len() + 1).saturating_sub(VARIANTS));
    variants.push(variant);
}

/// A hash of a text's length and ends. It only finds candidates, which are then compared whole.
fn glance(text: &str) -> u64 {
    let (bytes, end) = (text.as_bytes(), text.len().min(128));
    let start = xxhash_rust::xxh3::xxh3_64_with_seed(&bytes[..end], bytes.len() as u64);
    xxhash_rust::xxh3::xxh3_64_with_seed(&bytes[bytes.len() - end..], start)
}
