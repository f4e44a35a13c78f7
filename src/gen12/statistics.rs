//! Counts and estimates for a kernel.

use crate::sorting::CompactSort;
use std::collections::BTreeMap;

use serde::Serialize;

use super::estimate::Estimate;
use super::isa::message::{Addressing, Message, SHARED_MEMORY, STATELESS};
use super::isa::{Inst, Opcode, REG};
use super::machine::Peak;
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
    /// An estimate for one thread on its own, if both arms of each branch run and each loop makes its trips.
    pub cycles: u64,
    /// The cheapest way through for lanes that stay together. It leaves each loop as soon as it may.
    pub shortest_path: Path,
    /// The dearest way through for lanes that stay together.
    pub longest_path: Path,
    /// Each loop, in the order of the code.
    pub loop_costs: Vec<LoopCost>,
    /// Each source line that has code, by file and line.
    pub line_costs: Vec<LineCost>,
    /// Why a thread has 8 lanes, if it has.
    pub simd8_reason: Option<Simd8Reason>,
    /// For each width at which the values did not fit the registers, where they were most.
    pub pressure: Vec<Pressure>,
}

/// A line of source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The file's name.
    pub file: String,
    /// The line's number, from 1.
    pub line: u32,
}

/// One way through a shader.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Path {
    /// The cycles of one thread on its own, waits included.
    pub cycles: u64,
    /// How long it keeps its share of each unit busy: `arithmetic`, `math`, `sampler`, `memory`, `shared` and `output`.
    pub cycles_by_unit: BTreeMap<&'static str, u64>,
    /// The busiest unit, which limits the shader when other threads hide its waits.
    pub bound: &'static str,
}

/// What a loop costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LoopCost {
    /// Where it is.
    pub location: Option<Location>,
    /// How many loops lie around it.
    pub depth: u32,
    /// The most trips that it makes each time it is entered; `None` if that is unknown.
    pub trips: Option<u64>,
    /// Whether some lanes may make fewer trips than were counted.
    pub may_leave_early: bool,
    /// The trips that the cycles count: the mean where an outer loop changes them, or else the assumed number.
    pub counted_trips: f64,
    /// The cycles of one trip, with the loops within it.
    pub cycles_per_trip: u64,
    /// Whether the backend made it, to send a message once for each descriptor that a `NonUniform` index names.
    pub serves_descriptors: bool,
}

/// What a source line costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LineCost {
    /// The line; `None` for code that serves no single line.
    pub location: Option<Location>,
    /// Its instructions.
    pub instructions: u32,
    /// Its share of [`Statistics::cycles`], which includes the waits for its results.
    pub cycles: u64,
}

/// Why a thread has 8 lanes and not 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Simd8Reason {
    /// The stage has no other width.
    Stage,
    /// [`super::Options::simd`] asks for it.
    Requested,
    /// The workgroup has at most 8 invocations.
    SmallWorkgroup,
    /// The shader writes a second source for blending.
    DualSource,
    /// Sixteen lanes do not fit the registers; see [`Statistics::pressure`].
    Registers,
}

/// The point at which a shader needs the most registers, before any are spilled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pressure {
    /// The lanes of the thread.
    pub simd: u8,
    /// The registers that it needs. A little under 128 may not fit, since messages need theirs side by side.
    pub registers: u32,
    /// The line that runs there.
    pub location: Option<Location>,
    /// The registers that still hold inputs and pushed constants.
    pub input_registers: u32,
    /// The other values that are alive, those that take the most registers first.
    pub values: Vec<LiveValues>,
}

/// Values that one source line computes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LiveValues {
    /// The line.
    pub location: Option<Location>,
    /// The registers that they take, rounded up.
    pub registers: u32,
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
        let (insts, estimate) = (&kernel.insts, Estimate::new(&kernel.insts, &kernel.loops));
        let trips = |index| kernel.counted_trips(index);
        let cycles = estimate.shares(trips).cycles;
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
            cycles: cycles.iter().sum::<f64>().round() as u64,
            shortest_path: estimate.shortest(trips),
            longest_path: estimate.longest(trips),
            loop_costs: loop_costs(kernel, &estimate),
            line_costs: line_costs(kernel, &cycles),
            simd8_reason: kernel.simd8_reason,
            pressure: kernel.peaks.iter().map(|peak| pressure(kernel, peak)).collect(),
        }
    }
}

fn location(kernel: &Kernel, line: u32) -> Option<Location> {
    kernel.place(line).map(|(file, line)| Location { file: kernel.sources.files[file].0.clone(), line })
}

fn loop_costs(kernel: &Kernel, estimate: &Estimate) -> Vec<LoopCost> {
    let cycles = estimate.trip_cycles(|index| kernel.counted_trips(index));
    let describe = |(index, found): (usize, &super::estimate::Repetition)| LoopCost {
        location: location(kernel, found.line),
        depth: estimate.around(found.end).count() as u32 - 1,
        trips: found.trips.map(|trips| trips.most),
        may_leave_early: found.trips.is_none_or(|trips| !trips.is_exact),
        counted_trips: kernel.counted_trips(index),
        cycles_per_trip: cycles[index].round() as u64,
        serves_descriptors: found.serves_descriptors,
    };
    kernel.loops.iter().enumerate().map(describe).collect()
}

fn line_costs(kernel: &Kernel, cycles: &[f64]) -> Vec<LineCost> {
    let mut sums: BTreeMap<u32, (u32, f64)> = BTreeMap::new();
    for (inst, cycles) in kernel.insts.iter().zip(cycles) {
        let sum = sums.entry(inst.line).or_default();
        *sum = (sum.0 + 1, sum.1 + cycles);
    }
    let describe = |(line, (instructions, cycles)): (u32, (u32, f64))| LineCost {
        location: location(kernel, line),
        instructions,
        cycles: cycles.round() as u64,
    };
    let mut costs: Vec<_> = sums.into_iter().map(describe).collect();
    costs.compact_sort_by(|a, b| a.location.cmp(&b.location));
    costs
}

fn pressure(kernel: &Kernel, peak: &Peak) -> Pressure {
    let registers = |bytes: usize| bytes.div_ceil(REG) as u32;
    let describe = |(&line, &bytes)| LiveValues { location: location(kernel, line), registers: registers(bytes) };
    let mut values: Vec<_> = peak.bytes_by_line.iter().map(describe).collect();
    values.compact_sort_by(|a, b| b.registers.cmp(&a.registers).then_with(|| a.location.cmp(&b.location)));
    Pressure {
        simd: peak.width,
        registers: registers(peak.payload_bytes + peak.bytes_by_line.values().sum::<usize>()),
        location: location(kernel, peak.line),
        input_registers: registers(peak.payload_bytes),
        values,
    }
}
