//! The built-in classes: resources, patches, streams and the like.

use super::types::TypeId;
use crate::syntax::ast::Modifiers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Object {
    pub kind: ObjectKind,
    /// The type argument, with its default filled in; `void` where the class takes none.
    pub element: TypeId,
    /// Packing order, `unorm` and `snorm`, as written on the type argument.
    pub element_modifiers: Modifiers,
    /// The value argument: samples, control points, ray flags or a pointer's alignment. Zero where there is none.
    pub value: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ObjectKind {
    /// Every texture, and the typed buffers.
    Image(ImageShape, Access),
    /// `vk::SampledTexture*`.
    SampledImage(ImageShape),
    SubpassInput {
        multisampled: bool,
    },
    Sampler {
        comparison: bool,
    },
    StructuredBuffer(Access),
    AppendBuffer,
    ConsumeBuffer,
    ByteAddressBuffer(Access),
    ConstantBuffer,
    TextureBuffer,
    AccelerationStructure,
    RayQuery,
    /// `dx::HitObject`.
    HitObject,
    InputPatch,
    OutputPatch,
    Stream(Topology),
    /// An input, an output or records of a node in a work graph.
    Node(NodeClass),
    /// `vk::BufferPointer`.
    BufferPointer,
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`.
    Heap {
        samplers: bool,
    },
    /// An indexed heap, which converts to any resource of its sort.
    HeapSlot {
        samplers: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageShape {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    Point,
    Line,
    Triangle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NodeClass {
    DispatchInput(Access),
    GroupInput(Access),
    ThreadInput(Access),
    EmptyInput,
    Output { empty: bool },
    OutputArray { empty: bool },
    GroupRecords,
    ThreadRecords,
}

impl NodeClass {
    pub fn is_output(self) -> bool {
        matches!(self, Self::Output { .. } | Self::OutputArray { .. })
    }

    /// What may be done to its records, if it has any.
    pub fn access(self) -> Option<Access> {
        match self {
            Self::DispatchInput(access) | Self::GroupInput(access) | Self::ThreadInput(access) => Some(access),
            Self::GroupRecords | Self::ThreadRecords => Some(Access::ReadWrite),
            _ => None,
        }
    }
}
