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
    InputPatch,
    OutputPatch,
    Stream(Topology),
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
