//! Which compile stands for each job of a target. A job takes four bytes.

use super::manifest::Space;
use super::sources::Facts;
use serde::{Deserialize, Serialize};

/// A job, by the number of its shader and its index there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobId {
    pub shader: usize,
    pub index: u32,
}

/// The digests of what a compile made.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Product {
    pub spirv: u128,
    pub reflection: Option<u128>,
}

impl Product {
    /// Each digest with the extension of its file.
    pub fn parts(self) -> impl Iterator<Item = (&'static str, u128)> {
        [("spv", self.spirv)].into_iter().chain(self.reflection.map(|digest| ("json", digest)))
    }
}

/// One compile, from this build or an earlier one.
pub struct Record {
    /// Whether it read each macro of its recipe.
    pub reads: Box<[bool]>,
    pub facts: Facts,
    /// `None` if it failed.
    pub product: Option<Product>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// It is excluded, or another shard's.
    Absent,
    Pending,
    /// Its outputs could not be written.
    Unwritten,
    /// The record of this number stands for it.
    Settled(usize),
}

const ABSENT: u32 = u32::MAX;
const PENDING: u32 = u32::MAX - 1;
const UNWRITTEN: u32 = u32::MAX - 2;

pub struct Plan {
    /// By shader and index: the number of a record, or one of the constants above.
    slots: Vec<Vec<u32>>,
    /// Each with how many jobs it has settled.
    records: Vec<(Record, u32)>,
}

impl Plan {
    /// For each shader, whether each index is to be built.
    pub fn new(wanted: impl Iterator<Item = impl Iterator<Item = bool>>) -> Self {
        let slots = wanted.map(|shader| shader.map(|is_wanted| if is_wanted { PENDING } else { ABSENT }).collect());
        Plan { slots: slots.collect(), records: Vec::new() }
    }

    pub fn state(&self, job: JobId) -> State {
        match self.slots[job.shader][job.index as usize] {
            ABSENT => State::Absent,
            PENDING => State::Pending,
            UNWRITTEN => State::Unwritten,
            number => State::Settled(number as usize),
        }
    }

    pub fn set(&mut self, job: JobId, state: State) {
        self.slots[job.shader][job.index as usize] = match state {
            State::Absent => ABSENT,
            State::Pending => PENDING,
            State::Unwritten => UNWRITTEN,
            State::Settled(number) => number as u32,
        };
    }

    pub fn record(&self, number: usize) -> &Record {
        &self.records[number].0
    }

    pub fn record_count(&self) -> usize {
        self.records.len()
    }

    pub fn class_size(&self, number: usize) -> u32 {
        self.records[number].1
    }

    pub fn product(&self, job: JobId) -> Option<Product> {
        if let State::Settled(number) = self.state(job) { self.record(number).product } else { None }
    }

    /// All but the absent ones, in the manifest's order.
    pub fn jobs(&self) -> impl Iterator<Item = JobId> {
        self.slots.iter().enumerate().flat_map(|(shader, slots)| {
            (0..).zip(slots).filter(|&(_, &slot)| slot != ABSENT).map(move |(index, _)| JobId { shader, index })
        })
    }

    /// Lets `record` stand for each pending job of a shader that has the `digits`, and returns their indices.
    pub fn settle(&mut self, shader: usize, space: &Space, digits: &[Option<u32>], record: Record) -> Vec<u32> {
        let (slots, number, mut settled) = (&mut self.slots[shader], self.records.len() as u32, Vec::new());
        space.for_each_match(digits, |index| {
            if slots[index as usize] == PENDING {
                slots[index as usize] = number;
                settled.push(index);
            }
        });
        if !settled.is_empty() {
            self.records.push((record, settled.len() as u32));
        }
        settled
    }
}
