//! Counts and estimates for a kernel.

use std::collections::BTreeMap;

use serde::Serialize;

use super::isa::message::{Addressing, Message, SHARED_MEMORY, STATELESS};
use super::isa::{Inst, Opcode, timing};
use super::{Kernel, Stage};

/// What a kernel is made of and what it costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The stage.
    pub stage: Stage,
    /// The lanes of a thread.
    pub simd: u8,
    /// All instructions.
    pub instructions: u32,
    /// Those of each kind that occurs: `float`, `integer`, `move`, `math`, `send`, `branch` and `sync`.
    pub instructions_by_kind: BTreeMap<&'static str, u32>,
    /// The `send`s to each unit that gets any: `sampler`, `constant`, `buffer`, `image`, `shared`, `scratch`, `urb`,
    /// `render_target` and `control`.
    pub messages_by_unit: BTreeMap<&'static str, u32>,
    /// The loops.
    pub loops: u32,
    /// The most registers that hold values at once, of 128.
    pub registers: u32,
    /// Messages that put registers in scratch memory.
    pub spills: u32,
    /// Messages that fetch them again.
    pub fills: u32,
    /// Scratch memory for each thread, for spills and private arrays.
    pub scratch_bytes: u32,
    /// Shared memory for each workgroup.
    pub shared_bytes: u32,
    /// The size of the code.
    pub code_bytes: u32,
    /// An estimate for one thread on its own, if both arms of each branch run and each loop runs ten times.
    pub cycles: u64,
}

fn kind(inst: &Inst) -> &'static str {
    match inst.op {
        Opcode::Sync => "sync",
        Opcode::Math => "math",
        Opcode::Mov => "move",
        op if op.is_send() => "send",
        op if op.is_branch() => "branch",
        _ if inst.src[0].ty.is_float() => "float",
        _ => "integer",
    }
}

fn unit(inst: &Inst) -> Option<&'static str> {
    Some(match (inst.message()?, inst.send()?.descriptor as u8) {
        (Message::Sample { .. }, _) => "sampler",
        (Message::Block { .. }, _) => "constant",
        (Message::Urb { .. }, _) => "urb",
        (Message::RenderTarget { .. }, _) => "render_target",
        (Message::Fence | Message::Barrier | Message::EndThread, _) => "control",
        (Message::Scratch { .. }, _) | (Message::Dwords { addressing: Addressing::Offset, .. }, STATELESS) => "scratch",
        (
            Message::Dwords { addressing: Addressing::Texel, .. }
            | Message::Atomic { addressing: Addressing::Texel, .. },
            _,
        ) => "image",
        (_, SHARED_MEMORY) => "shared",
        _ => "buffer",
    })
}

fn tally(names: impl Iterator<Item = &'static str>) -> BTreeMap<&'static str, u32> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

impl Statistics {
    pub(super) fn of(kernel: &Kernel) -> Self {
        let insts = &kernel.insts;
        let scratch = |writes| {
            insts
                .iter()
                .filter(|inst| matches!(inst.message(), Some(Message::Scratch { write, .. }) if write == writes))
                .count() as u32
        };
        Self {
            stage: kernel.stage,
            simd: kernel.width,
            instructions: insts.len() as u32,
            instructions_by_kind: tally(insts.iter().map(kind)),
            messages_by_unit: tally(insts.iter().filter_map(unit)),
            loops: insts.iter().filter(|inst| inst.op == Opcode::While).count() as u32,
            registers: insts.iter().map(|inst| inst.live.into()).max().unwrap_or(0),
            spills: scratch(true),
            fills: scratch(false),
            scratch_bytes: kernel.scratch_bytes,
            shared_bytes: kernel.needs.shared_bytes,
            code_bytes: kernel.code.len() as u32,
            cycles: timing::estimate(insts).iter().sum::<f64>() as u64,
        }
    }
}
