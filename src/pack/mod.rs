//! Looks modules up in the pack file of `hlspv build`.
//!
//! A pack starts with a *directory*, which is all that a search needs. So an engine may hold the whole file in memory,
//! map it, or read only the directory and then each module as it is wanted. This file uses nothing but `std`, so an
//! engine that ships no compiler can copy it. `hlspv_pack.h` is the same in C, and `docs/packs.md` gives the format.
//!
//! ```no_run
//! use hlspv::pack::Pack;
//!
//! let file = std::fs::read("out/shaders.pack")?;
//! let pack = Pack::new(&file)?;
//! let found = pack.find("lit", &[("FOG", "1"), ("LIGHTS", "4")]).ok_or("no such permutation")?;
//! let spirv: &[u8] = pack.bytes(found.spirv).ok_or("the pack is cut short")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::ffi::CStr;
use std::fmt;

const SHADER_BYTES: usize = 40;
const MACRO_BYTES: usize = 20;
const VALUE_BYTES: usize = 8;
const BLOB_BYTES: usize = 32;

/// The bytes of a pack, or at least of its directory. Damaged ones give `None`, never a panic.
#[derive(Clone, Copy)]
pub struct Pack<'a>(&'a [u8]);

/// What a pack holds for one permutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The module.
    pub spirv: Blob,
    /// Its reflection as JSON, if the manifest asks for that.
    pub reflection: Option<Blob>,
    /// The name to give to Vulkan.
    pub entry_point: &'a str,
    /// Whether the last compile failed, so that this comes from an earlier build.
    pub is_stale: bool,
}

/// A run of bytes in the file. Permutations with equal bytes share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Blob {
    /// From the start of the file, and a multiple of 8.
    pub offset: u64,
    /// In bytes.
    pub size: u64,
    /// XXH3-128 of the bytes. It tells whether a module has changed, and can key a cache of pipelines.
    pub digest: u128,
}

/// Why some bytes cannot be read as a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackError {
    /// They do not start as a pack does.
    NotAPack,
    /// The pack has this version of the format, which is not [`Pack::VERSION`].
    Version(u32),
    /// They end within the directory.
    Truncated,
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PackError::NotAPack => f.write_str("this is not a pack of shaders"),
            PackError::Version(version) => write!(f, "this pack has the unknown version {version}"),
            PackError::Truncated => f.write_str("this pack is cut short"),
        }
    }
}

impl std::error::Error for PackError {}

/// Some entries of one size, back to back.
#[derive(Clone, Copy)]
struct Table<'a> {
    bytes: &'a [u8],
    count: usize,
    entry_bytes: usize,
}

impl<'a> Table<'a> {
    fn get(self, index: usize) -> Option<&'a [u8]> {
        (index < self.count).then(|| &self.bytes[index * self.entry_bytes..][..self.entry_bytes])
    }

    /// The first index from `start` to `end` whose entry is not `below`, where those that are come first.
    fn bound(self, mut start: usize, mut end: usize, below: impl Fn(&'a [u8]) -> bool) -> usize {
        while start < end {
            let middle = start + (end - start) / 2;
            (start, end) = if self.get(middle).is_some_and(&below) { (middle + 1, end) } else { (start, middle) };
        }
        start
    }
}

/// The 32-bit word of this `number` in an entry.
fn word(entry: &[u8], number: usize) -> usize {
    entry.as_chunks().0.get(number).map_or(0, |&bytes| u32::from_le_bytes(bytes) as usize)
}

fn blob(entry: &[u8]) -> Option<Blob> {
    let (offset, size) = (entry.first_chunk()?, entry.get(8..)?.first_chunk()?);
    let [offset, size] = [*offset, *size].map(u64::from_le_bytes);
    Some(Blob { offset, size, digest: u128::from_le_bytes(*entry.last_chunk()?) }).filter(|_| size > 0)
}

impl<'a> Pack<'a> {
    /// What a pack starts with.
    pub const MAGIC: [u8; 8] = *b"HLSPVPAK";
    /// The version of the format that this reads.
    pub const VERSION: u32 = 1;
    /// How many bytes [`Pack::directory_size`] needs.
    pub const HEADER_BYTES: usize = 32;

    /// The size of the directory of a pack that starts with `header`.
    ///
    /// # Errors
    /// If that is not the header of a pack of this version.
    pub fn directory_size(header: &[u8]) -> Result<usize, PackError> {
        match word(header, 2) as u32 {
            _ if !header.starts_with(&Self::MAGIC) => Err(PackError::NotAPack),
            _ if header.len() < Self::HEADER_BYTES => Err(PackError::Truncated),
            Self::VERSION => Ok(word(header, 3).max(Self::HEADER_BYTES)),
            version => Err(PackError::Version(version)),
        }
    }

    /// Takes constant time, and copies nothing.
    ///
    /// # Errors
    /// If `bytes` do not start with the whole directory of a pack of this version.
    pub fn new(bytes: &'a [u8]) -> Result<Self, PackError> {
        if bytes.len() < Self::directory_size(bytes)? { Err(PackError::Truncated) } else { Ok(Pack(bytes)) }
    }

    /// The module of a `shader` for the macros that a `permutation` defines, in any order.
    ///
    /// The shader's name is the one that its outputs would start with. Values are text, as the manifest spells them. A
    /// switch that is off is left out.
    pub fn find(&self, shader: &str, permutation: &[(&str, &str)]) -> Option<Entry<'a>> {
        let shaders = self.table(self.0, 4, SHADER_BYTES)?;
        let first = shaders.bound(0, shaders.count, |entry| self.text(entry, 0) < Some(shader.as_bytes()));
        let mut named =
            (first..).map_while(|at| shaders.get(at).filter(|it| self.text(it, 0) == Some(shader.as_bytes())));
        named.find_map(|entry| self.find_in(entry, permutation))
    }

    /// The contents of a blob, if this was made from enough of the file.
    pub fn bytes(&self, blob: Blob) -> Option<&'a [u8]> {
        self.0.get(usize::try_from(blob.offset).ok()?..)?.get(..usize::try_from(blob.size).ok()?)
    }

    /// The module and any reflection of each distinct result.
    pub fn modules(&self) -> impl Iterator<Item = (Blob, Option<Blob>)> + use<'a> {
        let pack = *self;
        (0..).map_while(move |index| pack.module(index))
    }

    fn module(&self, index: usize) -> Option<(Blob, Option<Blob>)> {
        let (spirv, reflection) = self.table(self.0, 6, 2 * BLOB_BYTES)?.get(index)?.split_at(BLOB_BYTES);
        Some((blob(spirv)?, blob(reflection)))
    }

    fn find_in(&self, shader: &[u8], permutation: &[(&str, &str)]) -> Option<Entry<'a>> {
        let macros = self.table(shader, 3, MACRO_BYTES)?;
        let (rows, slots) = (self.table(shader, 6, word(shader, 5).checked_mul(4)?)?, self.table(shader, 8, 4)?);
        let (mut start, mut end, mut column, mut index, mut defined) = (0, rows.count, 0, 0_usize, 0);
        for entry in (0..).map_while(|number| macros.get(number)) {
            let name = self.text(entry, 0)?;
            let given = permutation.iter().find(|(other, _)| other.as_bytes() == name);
            defined += usize::from(given.is_some());
            let digit = self.digit(entry, given.map(|&(_, value)| value))?;
            match word(entry, 1) {
                0 => {
                    start = rows.bound(start, end, |row| word(row, column) < digit);
                    end = rows.bound(start, end, |row| word(row, column) <= digit);
                    column += 1;
                }
                stride => index = index.checked_add(digit.checked_mul(stride)?)?,
            }
        }
        if start == end || defined != permutation.len() {
            return None;
        }
        let slot = word(slots.get(index.checked_add(start * (slots.count / rows.count))?)?, 0);
        let (spirv, reflection) = self.module((slot >> 1).checked_sub(1)?)?;
        Some(Entry {
            spirv,
            reflection,
            entry_point: str::from_utf8(self.text(shader, 1)?).ok()?,
            is_stale: slot & 1 == 1,
        })
    }

    /// The digit that stands for a macro's `value`.
    fn digit(&self, entry: &[u8], value: Option<&str>) -> Option<usize> {
        let Some(value) = value.map(str::as_bytes) else { return word(entry, 2).checked_sub(1) };
        let values = self.table(entry, 3, VALUE_BYTES)?;
        let found = values.get(values.bound(0, values.count, |it| self.text(it, 0) < Some(value)))?;
        (self.text(found, 0)? == value).then(|| word(found, 1))
    }

    /// The table whose count is the word of this `number` in an entry, and whose offset is the next.
    fn table(&self, entry: &[u8], number: usize, entry_bytes: usize) -> Option<Table<'a>> {
        let count = word(entry, number);
        let bytes = self.0.get(word(entry, number + 1)..)?.get(..count.checked_mul(entry_bytes)?)?;
        Some(Table { bytes, count, entry_bytes })
    }

    fn text(&self, entry: &[u8], number: usize) -> Option<&'a [u8]> {
        CStr::from_bytes_until_nul(self.0.get(word(entry, number)..)?).ok().map(CStr::to_bytes)
    }
}

impl fmt::Debug for Pack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pack").finish_non_exhaustive()
    }
}
