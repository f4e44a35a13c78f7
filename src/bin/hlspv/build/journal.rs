//! The file in which a build notes what it has done. A cache and a shard's file are both journals.
//!
//! A journal is a series of frames, each with its length and a checksum. A build appends to it as it goes, so whatever
//! is interrupted leaves a series that is whole up to some frame. It is written afresh when the build ends.

use super::digest::digest;
use super::plan::Product;
use super::recipe::Read;
use super::sources::{Fact, FactId, Facts, Sources};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufReader, Read as _, Write};
use std::ops::Range;
use std::path::Path;

/// The version of the format. A journal of another version is an empty one.
const VERSION: u32 = 2;
const HEAD_BYTES: u64 = 8;

#[derive(Serialize, Deserialize)]
pub enum Frame<'a> {
    /// Begins what one build wrote. Facts and lists are numbered from here.
    Start {
        version: u32,
        owner: u128,
    },
    Fact(Fact),
    /// All that some compile learned, as the numbers of facts.
    List(Vec<u32>),
    /// A compile that succeeded, with the number of its list.
    Compile {
        recipe: u128,
        list: u32,
        class: Vec<Read<'a>>,
        product: Product,
    },
    /// A file of this name may have been written with these contents.
    Wrote {
        name: &'a str,
        digest: u128,
    },
    /// The bytes follow the frame.
    Blob {
        digest: u128,
        size: u32,
    },
}

/// Hands each frame to `visit`, with the place of any bytes that follow it. Returns how many bytes are whole.
pub fn read(path: &Path, mut visit: impl FnMut(Frame, Range<u64>)) -> u64 {
    let Some(length) = path.metadata().ok().filter(|found| found.is_file()).map(|found| found.len()) else { return 0 };
    let Ok(mut file) = File::open(path).map(BufReader::new) else { return 0 };
    let (mut whole, mut payload) = (0, Vec::new());
    let mut next = |start: u64| {
        let mut head = [[0; 4]; 2];
        file.read_exact(head.as_flattened_mut()).ok()?;
        let [size, sum] = head.map(u32::from_le_bytes);
        let end = Some(start + HEAD_BYTES + u64::from(size)).filter(|&end| end <= length)?;
        payload.resize(size as usize, 0);
        file.read_exact(&mut payload).ok().filter(|()| digest(&payload) as u32 == sum)?;
        let frame = postcard::from_bytes(&payload).ok()?;
        let following = match frame {
            Frame::Start { version, .. } => (version == VERSION).then_some(0)?,
            _ if start == 0 => return None,
            Frame::Blob { size, .. } => size,
            _ => 0,
        };
        let following = Some(end..end + u64::from(following)).filter(|range| range.end <= length)?;
        file.seek_relative((following.end - end) as i64).ok()?;
        visit(frame, following.clone());
        Some(following.end)
    };
    while let Some(end) = next(whole) {
        whole = end;
    }
    whole
}

pub struct Writer<'a, W> {
    out: W,
    position: u64,
    sources: &'a Sources,
    /// The numbers of those that have been written.
    facts: FxHashMap<FactId, u32>,
    lists: FxHashMap<Facts, u32>,
}

impl<'a, W: Write> Writer<'a, W> {
    /// Goes on at `position` in a journal.
    pub fn new(out: W, position: u64, owner: u128, sources: &'a Sources) -> io::Result<Self> {
        let mut writer = Writer { out, position, sources, facts: FxHashMap::default(), lists: FxHashMap::default() };
        writer.frame(&Frame::Start { version: VERSION, owner }).map(|()| writer)
    }

    fn frame(&mut self, frame: &Frame) -> io::Result<()> {
        let payload = postcard::to_stdvec(frame).map_err(io::Error::other)?;
        self.out.write_all([payload.len() as u32, digest(&payload) as u32].map(u32::to_le_bytes).as_flattened())?;
        self.position += HEAD_BYTES + payload.len() as u64;
        self.out.write_all(&payload)
    }

    pub fn compile(&mut self, recipe: u128, facts: &Facts, class: Vec<Read>, product: Product) -> io::Result<()> {
        if !self.lists.contains_key(facts) {
            for &id in facts.iter() {
                if !self.facts.contains_key(&id) {
                    self.frame(&Frame::Fact(self.sources.fact(id)))?;
                    self.facts.insert(id, self.facts.len() as u32);
                }
            }
            self.frame(&Frame::List(facts.iter().map(|id| self.facts[id]).collect()))?;
            self.lists.insert(facts.clone(), self.lists.len() as u32);
        }
        self.frame(&Frame::Compile { recipe, list: self.lists[facts], class, product })
    }

    pub fn wrote(&mut self, name: &str, digest: u128) -> io::Result<()> {
        self.frame(&Frame::Wrote { name, digest })
    }

    /// Returns where the bytes lie.
    pub fn blob(&mut self, digest: u128, bytes: &[u8]) -> io::Result<Range<u64>> {
        self.frame(&Frame::Blob { digest, size: bytes.len().try_into().map_err(io::Error::other)? })?;
        let start = self.position;
        self.position += bytes.len() as u64;
        self.out.write_all(bytes).map(|()| start..self.position)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
