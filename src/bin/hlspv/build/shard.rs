//! Cuts a target into parts that different machines build.
//!
//! A part depends on nothing but the manifest, the sources and the compiler. Shaders are lined up by the headers that
//! they name, and the line is cut into equal numbers of permutations. A shader that a cut falls in is divided by the
//! macros that it reads most, so that two shards seldom make the same compile.

use super::plan::Plan;
use super::recipe::Recipe;
use super::sources::{Reader, Sources};
use crate::sorting::CompactSort;
use hlspv::{Compiler, IncludeResolver};
use std::fmt;
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

/// The most permutations of a shader that are compiled to see which macros it reads.
const SAMPLES: u32 = 16;
/// A shader is dealt out in at least this many groups to each shard, which evens out their work.
const GROUPS_FOR_A_SHARD: u64 = 16;

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1.
    number: u32,
    count: u32,
}

impl Shard {
    pub fn parse(text: &str) -> Option<Self> {
        let (number, count) = text.split_once('/')?;
        let shard = Shard { number: number.parse().ok()?, count: count.parse().ok()? };
        (1..=shard.count).contains(&shard.number).then_some(shard)
    }

    /// The jobs of this shard.
    pub fn plan(self, recipes: &[Recipe], sources: &Sources, compiler: &mut Compiler) -> Plan {
        let sizes = Vec::from_iter(recipes.iter().map(|it| it.shader.space.indices().count() as u64));
        let (total, count) = (sizes.iter().sum::<u64>(), u64::from(self.count));
        let own = total * u64::from(self.number - 1) / count..total * u64::from(self.number) / count;
        let mut line = Vec::from_iter(0..recipes.len());
        line.sort_by_cached_key(|&it| (headers(&recipes[it].shader.file, sources), &recipes[it].shader.file));
        let (mut parts, mut start) = (Vec::from_iter(recipes.iter().map(|_| Part::default())), 0);
        for number in line {
            let size = sizes[number];
            let [from, to] = [own.start, own.end].map(|cut| cut.clamp(start, start + size) - start);
            let sharers = if to - from < size { (count * size).div_ceil(total) } else { 0 };
            if from < to {
                parts[number] = Part::new(&recipes[number], from..to, sharers, sources, compiler);
            }
            start += size;
        }
        Plan::new(recipes.iter().zip(&parts).map(|(recipe, part)| {
            let space = &recipe.shader.space;
            (0..space.len()).map(|index| part.contains(recipe, index) && space.contains(index))
        }))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-of-{}", self.number, self.count)
    }
}

/// What follows each `#include` in a file.
fn headers(file: &str, sources: &Sources) -> Vec<String> {
    let bytes = Reader::new(sources).read(file).unwrap_or_default();
    // Without its zeros and marks, a file in UTF-16 reads as in UTF-8.
    let text = String::from_iter(bytes.into_iter().filter(|byte| (1..0x80).contains(byte)).map(char::from));
    let rests =
        text.lines().filter_map(|line| line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include"));
    rests.filter_map(|rest| rest.split_whitespace().next()).map(String::from).collect()
}

/// Some groups of a shader's jobs. A group is those that agree on certain macros.
#[derive(Default)]
struct Part {
    /// The numbers of those macros.
    macros: Vec<usize>,
    /// The keys of the groups, sorted.
    keys: Vec<u64>,
}

impl Part {
    /// About the `share` of a shader's jobs, which so many shards are `sharers` of. With none it is the whole shader.
    fn new(recipe: &Recipe, share: Range<u64>, sharers: u64, sources: &Sources, compiler: &mut Compiler) -> Self {
        let (mut part, mut sizes, mut possible) = (Part::default(), None, 1_u64);
        for (number, reads) in if sharers > 0 { most_read(recipe, sources, compiler) } else { Vec::new() } {
            // Dividing by a macro that nothing reads repeats compiles, so that is done only to give each shard some jobs.
            let enough = sharers * if reads > 0 { GROUPS_FOR_A_SHARD } else { 2 };
            // Counting takes a pass over the jobs, so it waits until there can be enough groups.
            sizes = (possible >= enough).then(|| part.group_sizes(recipe)).filter(|it| it.len() as u64 >= enough);
            if sizes.is_some() {
                break;
            }
            possible = possible.saturating_mul(recipe.shader.space.macros()[number].values.len() as u64);
            part.macros.push(number);
        }
        // Keys are hashes, so their order deals the groups out at random. Each goes to the shard that has its middle.
        let mut start = 0;
        for (key, group) in sizes.unwrap_or_else(|| part.group_sizes(recipe)) {
            part.keys.extend(share.contains(&(start + group / 2)).then_some(key));
            start += group;
        }
        part
    }

    fn group_sizes(&self, recipe: &Recipe) -> Vec<(u64, u64)> {
        let mut sizes = std::collections::BTreeMap::new();
        recipe.shader.space.indices().for_each(|index| *sizes.entry(self.key(recipe, index)).or_default() += 1);
        sizes.into_iter().collect()
    }

    fn key(&self, recipe: &Recipe, index: u32) -> u64 {
        let digits = self.macros.iter().map(|&number| recipe.shader.space.digit(index, number) as u64);
        digits.fold(0, |key, digit| xxh3_64([key, digit].map(u64::to_le_bytes).as_flattened()))
    }

    fn contains(&self, recipe: &Recipe, index: u32) -> bool {
        !self.keys.is_empty() && self.keys.binary_search(&self.key(recipe, index)).is_ok()
    }
}

/// The number of each macro that a shader varies and how many of a sample of its jobs read it, the most read first.
fn most_read(recipe: &Recipe, sources: &Sources, compiler: &mut Compiler) -> Vec<(usize, u32)> {
    let space = &recipe.shader.space;
    let mut reads = Vec::from_iter((0..space.macros().len()).map(|number| (number, 0)));
    for sample in 0..SAMPLES.min(space.len().div_ceil(4)) {
        let start = (xxh3_64(&sample.to_le_bytes()) % u64::from(space.len())) as u32;
        let index = (start..space.len()).chain(0..start).find(|&index| space.contains(index)).unwrap_or(start);
        if let Ok((_, read)) = recipe.compile(index, compiler, &Reader::new(sources)) {
            recipe.varied_reads(&read).for_each(|number| reads[number].1 += 1);
        }
    }
    reads.compact_sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    reads
}
