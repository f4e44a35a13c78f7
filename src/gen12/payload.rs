//! What a thread finds in its registers when it starts, and where.

use crate::sorting::CompactSort;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Stage;
use super::bindings::Bindings;
use super::isa::REG;
use super::lower::Needs;
use super::scalar::{Op, Program, Surface, Value};

/// The hardware pushes at most this many ranges of memory into a thread of a draw.
const PUSHED_BUFFERS: usize = 4;
/// Registers that pushed uniform buffers may fill.
const PUSHED_REGISTERS: u32 = 48;
/// They do not make the whole payload longer than this.
const CROWDED: u32 = 72;

/// Attribute locations that the application cannot name.
pub(crate) const CLIP_LOCATION: u8 = 64;
pub(crate) const PRIMITIVE_ID_LOCATION: u8 = 66;
/// Base vertex, base instance, vertex number and instance number.
pub(crate) const VERTEX_NUMBERS_LOCATION: u8 = 67;
pub(crate) const DRAW_INDEX_LOCATION: u8 = 68;
pub(crate) const POINT_LOCATION: u8 = 69;
/// Only on the way to another shader of vertices do the cull distances not follow the clip distances.
pub(crate) const CULL_LOCATION: u8 = 70;

/// The register of a hull or geometry thread from which on it has the handles of its input vertices.
pub(crate) const FIRST_VERTEX_HANDLE: u8 = 3;

/// Where the data of a [`PushedRange`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case", tag = "source")]
#[non_exhaustive]
pub enum Pushed {
    /// The push constants.
    PushConstants,
    /// The three counts of workgroups in the dispatch.
    GroupCount,
    /// The index of the view being drawn.
    ViewIndex,
    /// A byte for each of 16 samples: its x in sixteenths of a pixel above its y.
    SamplePositions,
    /// The index in the bindless heap of a binding's first surface, shifted left by 12.
    SurfaceHeap {
        /** The descriptor set. */
        set: u32,
        /** The binding. */
        binding: u32,
    },
    /// The byte offset of a binding's first bindless sampler.
    SamplerHeap {
        /** The descriptor set. */
        set: u32,
        /** The binding. */
        binding: u32,
    },
    /// The contents of a uniform buffer.
    UniformBuffer {
        /** The descriptor set. */
        set: u32,
        /** The binding. */
        binding: u32,
    },
    /// The 64-bit device address of each buffer of a binding.
    BufferAddress {
        /** The descriptor set. */
        set: u32,
        /** The binding. */
        binding: u32,
    },
    /// A dword for each image of a binding, with the number of its samples.
    SampleCount {
        /** The descriptor set. */
        set: u32,
        /** The binding. */
        binding: u32,
    },
    /// The number of points in the patches that the stage reads.
    PatchPoints,
}

/// Bytes that every thread is given in its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PushedRange {
    /// What they are taken from.
    #[serde(flatten)]
    pub source: Pushed,
    /// Where they start in the source.
    pub start: u32,
    /// Where they start in the pushed data.
    pub offset: u32,
    /// How many there are.
    pub size: u32,
}

/// Where in a pixel attributes are interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Site {
    Centre,
    Centroid,
    Sample,
}

/// Data with a value for each lane, in the order in which it arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Section {
    /// Two weights, alternating every eight lanes.
    Barycentrics {
        is_linear: bool,
        site: Site,
    },
    Depth,
    W,
    /// Two bytes, in sixteenths of a pixel.
    SampleOffset,
    Coverage,
}

impl Section {
    pub(crate) fn registers(self, width: u8) -> usize {
        match self {
            Self::Barycentrics { .. } => usize::from(width) / 4,
            Self::SampleOffset => 1,
            _ => usize::from(width) / 8,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// A dword of `r0` or `r1`.
    Header(u8),
    /// The dword at a byte offset of the source.
    Pushed(Pushed, u32),
    LaneIndex,
    /// A register of the header that has a dword for each lane.
    Register(u8),
    LocalId(u8),
    Attribute {
        location: u8,
        component: u8,
    },
    /// One of the four floats that describe an attribute's component across a triangle.
    Plane {
        location: u8,
        component: u8,
        term: u8,
    },
    /// A component of a section.
    Lanes(Section, u8),
    PixelCoordinate(u8),
    SampleIndex,
}

impl Input {
    pub(crate) fn is_uniform(self) -> bool {
        matches!(self, Self::Header(_) | Self::Pushed(..) | Self::Plane { .. })
    }

    pub(crate) fn significant_bits(self) -> u32 {
        match self {
            Self::LaneIndex | Self::SampleIndex => 4,
            Self::LocalId(_) => 10,
            Self::PixelCoordinate(_) => 15,
            _ => 32,
        }
    }
}

/// The registers that a thread starts with: its header, sections, pushed data and attributes, in that order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Payload {
    /// Each with its first register.
    pub sections: Vec<(Section, usize)>,
    pub pushed: Vec<PushedRange>,
    pub first_pushed: usize,
    /// The locations in use, each with its first register.
    pub attributes: Vec<(u8, usize)>,
    pub registers: usize,
}

impl Payload {
    /// Lays out what a pruned program reads. Loads from the parts of uniform buffers that get pushed become inputs.
    pub(crate) fn plan(program: &mut Program, stage: Stage, width: u8, needs: &Needs) -> Self {
        let (mut sections, mut locations) = (Vec::new(), Vec::new());
        let mut extents: BTreeMap<Pushed, (u32, u32)> = BTreeMap::new();
        for &value in &program.order {
            match program[value].op {
                Op::Input(Input::Lanes(section, _)) => sections.push(section),
                Op::Input(Input::Attribute { location, .. } | Input::Plane { location, .. }) => {
                    locations.push(location)
                }
                Op::Input(Input::Pushed(source, offset)) => {
                    let extent = extents.entry(source).or_insert((offset, offset));
                    *extent = (extent.0.min(offset), extent.1.max(offset + 4));
                }
                _ => {}
            }
        }
        let registers = match stage {
            Stage::Compute => 4,
            Stage::Vertex | Stage::Pixel => 2,
            Stage::Hull | Stage::Geometry => usize::from(FIRST_VERTEX_HANDLE) + needs.primitives.input_points as usize,
            Stage::Domain => 5,
        };
        let mut payload = Self { registers, ..Self::default() };
        sections.compact_sort();
        sections.dedup();
        for section in sections {
            payload.sections.push((section, payload.registers));
            payload.registers += section.registers(width);
        }
        for (source, (start, end)) in extents {
            // The compute runtime gives the counts from the first on.
            payload.push(source, if source == Pushed::GroupCount { 0 } else { start }, end, 4);
        }
        locations.compact_sort();
        locations.dedup();
        let attribute_registers = if stage == Stage::Vertex { 4 } else { 2 };
        if stage != Stage::Compute {
            let taken = payload.registers
                + (payload.pushed_size() as usize).div_ceil(REG)
                + locations.len() * attribute_registers;
            payload.push_uniform_buffers(
                program,
                &needs.bindings,
                PUSHED_REGISTERS.min(CROWDED.saturating_sub(taken as u32)),
            );
        }
        payload.first_pushed = payload.registers;
        payload.registers += (payload.pushed_size() as usize).div_ceil(REG);
        for location in locations {
            payload.attributes.push((location, payload.registers));
            payload.registers += attribute_registers;
        }
        payload
    }

    pub(crate) fn pushed_size(&self) -> u32 {
        self.pushed.last().map_or(0, |range| range.offset + range.size)
    }

    fn push(&mut self, source: Pushed, start: u32, end: u32, alignment: u32) {
        let offset = self.pushed_size().next_multiple_of(alignment);
        self.pushed.push(PushedRange { source, start, offset, size: end - start });
    }

    /// Pushes the runs of registers that serve the most loads.
    fn push_uniform_buffers(&mut self, program: &mut Program, bindings: &Bindings, mut budget: u32) {
        const CHUNK: u32 = REG as u32;
        let candidate = |program: &Program, value: Value| match program[value].op {
            Op::Load(access)
                if access.base[0] == Value::ZERO && program[value].args[0] == Value::ZERO && access.size == 4 =>
            {
                let Surface::Table(index) = access.surface else { return None };
                Some((bindings.uniform_buffer_at(index)?, access.offset)).filter(|_| access.offset < 1 << 16)
            }
            _ => None,
        };
        let mut chunks: BTreeMap<(Pushed, u32), u32> = BTreeMap::new();
        for (source, offset) in program.order.iter().filter_map(|&value| candidate(program, value)) {
            *chunks.entry((source, offset / CHUNK)).or_default() += 1;
        }
        let mut runs: Vec<(u32, Pushed, u32, u32)> = Vec::new();
        for ((source, chunk), loads) in chunks {
            match runs.last_mut() {
                Some(run) if run.1 == source && chunk <= run.3 + 2 => (run.0, run.3) = (run.0 + loads, chunk + 1),
                _ => runs.push((loads, source, chunk, chunk + 1)),
            }
        }
        runs.compact_sort_by_key(|run| std::cmp::Reverse(run.0));
        for (_, source, start, end) in runs.into_iter().take(PUSHED_BUFFERS - usize::from(!self.pushed.is_empty())) {
            let length = (end - start).min(budget);
            if length > 0 {
                self.push(source, start * CHUNK, (start + length) * CHUNK, CHUNK);
                budget -= length;
            }
        }
        for index in 0..program.order.len() {
            let value = program.order[index];
            if let Some((source, offset)) =
                candidate(program, value).filter(|found| self.pushed_at(found.0, found.1).is_some())
            {
                let node = &mut program.nodes[value.index()];
                node.op = Op::Input(Input::Pushed(source, offset));
                node.args.clear();
            }
        }
    }

    /// Where a byte of a source lies in the pushed data.
    pub(crate) fn pushed_at(&self, source: Pushed, offset: u32) -> Option<usize> {
        let holds =
            |range: &&PushedRange| range.source == source && (range.start..range.start + range.size).contains(&offset);
        self.pushed.iter().find(holds).map(|range| (range.offset + offset - range.start) as usize)
    }

    pub(crate) fn section(&self, section: Section) -> usize {
        self.sections.iter().find(|entry| entry.0 == section).map_or(0, |entry| entry.1)
    }

    pub(crate) fn attribute(&self, location: u8) -> usize {
        self.attributes.iter().find(|entry| entry.0 == location).map_or(0, |entry| entry.1)
    }
}
