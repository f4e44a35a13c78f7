//! What an application needs to know to use a module: entry points, descriptors and the layout of buffers.
//!
//! It describes what the module holds, so unused resources are absent unless `-fspv-preserve-bindings` keeps them.
//! Serialized, it is the JSON that `docs/reflection.md` describes. It can be read back from that, also from what an
//! earlier release has written. [`PipelineLayout::merge`] joins the stages of a pipeline.

mod collect;
mod data;
mod host;
mod host_c;
mod host_rust;
mod pipeline;
mod requirements;
mod usage;

pub(crate) use collect::describe;
pub use pipeline::{Disagreement, DisagreementKind, LayoutBinding, PipelineLayout, PushConstantRange, SetLayout};
pub use requirements::{Requirement, Support};
use serde::{Deserialize, Serialize};

use crate::options::Stage;

/// The interface of one module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The version of this format, which is 1. Fields may be added without a new version.
    pub version: u32,
    /// In source order.
    pub entry_points: Vec<EntryPoint>,
    /// Ordered by set and binding. Several may share a binding, as the views of a descriptor heap do.
    pub descriptors: Vec<Descriptor>,
    /// The push constant block.
    pub push_constants: Option<Block>,
    /// The shader record blocks of ray tracing stages.
    pub shader_records: Vec<Block>,
    /// Ordered by id.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// What the `vk::BufferPointer`s in the buffers and blocks point to, and those in these. See [`DataType::pointee`].
    #[serde(default)]
    pub pointees: Vec<DataType>,
    /// SPIR-V's names of the capabilities that the module declares, or the number of one that hlspv does not know.
    #[serde(default)]
    pub capabilities: Vec<String>,
    /// The SPIR-V extensions that the module declares.
    #[serde(default)]
    pub extensions: Vec<String>,
    /// For each capability and extension that Vulkan 1.0 does not grant, what a device needs.
    #[serde(default)]
    pub requirements: Vec<Requirement>,
}

impl Reflection {
    /// Rust declarations of the types in buffers, with explicit padding and compile-time checks of sizes and offsets.
    pub fn rust_structs(&self) -> String {
        host_rust::write(&host::structs(self, host_rust::RESERVED))
    }

    /// The same as [`Reflection::rust_structs`], as a header for C11 and C++11.
    pub fn c_structs(&self) -> String {
        host_c::write(&host::structs(self, host_c::RESERVED))
    }
}

/// A shader in the module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name to give to Vulkan.
    pub name: String,
    /// Serialized as [`Stage::name`].
    #[serde(serialize_with = "stage_name", deserialize_with = "named_stage")]
    pub stage: Stage,
    /// For compute, mesh and amplification shaders. `None` in a dimension that depends on a specialization constant.
    pub workgroup_size: Option<[Option<u32>; 3]>,
    /// What those dimensions are, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specialized_workgroup_size: Option<[Option<SpecializedSize>; 3]>,
    /// The inputs that the parameters declare.
    pub inputs: Vec<StageVariable>,
    /// The outputs that the result and the parameters declare.
    pub outputs: Vec<StageVariable>,
    /// The indices in [`Reflection::descriptors`] of those that it uses.
    pub descriptors: Vec<usize>,
    /// Whether it reads [`Reflection::push_constants`].
    pub uses_push_constants: bool,
    /// For each buffer or block with members that it uses, which those are.
    #[serde(default)]
    pub used_members: Vec<UsedMembers>,
}

/// The members of one buffer or block that an entry point reads or writes after optimization.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UsedMembers {
    /// The name of the descriptor, the push constant block or the shader record.
    pub block: String,
    /// For a descriptor, its index in [`Reflection::descriptors`].
    pub descriptor: Option<usize>,
    /// The innermost members in the order of their declarations, with dots between the names on the way, as in
    /// `lights.color`. Indices and base classes are left out. Bit-fields that share a word are used together.
    pub members: Vec<String>,
}

fn named_stage<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Stage, D::Error> {
    let name = String::deserialize(deserializer)?;
    Stage::from_name(&name).ok_or_else(|| serde::de::Error::custom(format_args!("`{name}` is not a stage")))
}

fn stage_name<S: serde::Serializer>(stage: &Stage, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(stage.name())
}

/// An input or an output of a stage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StageVariable {
    /// The name of the parameter or the field.
    pub name: String,
    /// With its index, as in `TEXCOORD1`.
    pub semantic: String,
    /// The type in SPIR-V as HLSL would spell it, for one vertex.
    pub hlsl_type: String,
    /// `None` for a built-in.
    pub location: Option<u32>,
    /// The first component in the location.
    pub component: u32,
    /// The index for dual-source blending.
    pub index: u32,
    /// SPIR-V's name of the built-in.
    pub builtin: Option<String>,
    /// What it puts in its locations; `None` for a built-in.
    pub form: Option<LocationForm>,
}

/// What a [`StageVariable`] puts in its locations, for one vertex. That decides the format of a vertex attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LocationForm {
    /// The type of its components.
    pub scalar: ScalarType,
    /// How many of those each of its vectors has.
    pub components: u32,
    /// How many locations it takes.
    pub locations: u32,
}

/// A resource that the application binds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Descriptor {
    /// The name of the variable in the module.
    pub name: String,
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// Vulkan's descriptor type.
    pub kind: DescriptorKind,
    /// How many descriptors it takes; `None` for an unbounded array.
    pub count: Option<u32>,
    /// If that depends on specialization constants, how. `count` is then the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specialized_count: Option<SpecializedSize>,
    /// Such as `RWTexture2D<float4>`, `cbuffer` or `counter`.
    pub hlsl_type: String,
    /// Whether shaders may write it.
    pub writable: bool,
    /// SPIR-V's name of an image's format, if the module fixes one.
    pub format: Option<String>,
    /// For a subpass input.
    pub input_attachment_index: Option<u32>,
    /// What a buffer holds: a struct, or for a structured or byte-address buffer an unbounded array.
    pub contents: Option<DataType>,
    /// For a texture, a typed buffer or a subpass input.
    pub image: Option<Image>,
    /// As in `t3`, if the source names one. It is not shifted.
    pub register: Option<String>,
    /// The register space, if the source has a `register`.
    pub space: Option<u32>,
}

/// What an image view must be like for a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Image {
    /// Its dimension.
    pub dimension: ImageDimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples in a texel.
    pub multisampled: bool,
    /// Whether the module compares depths in it, as `SampleCmp` does, or declares it as a depth image.
    pub depth: bool,
    /// The type that its components are read as.
    pub scalar: Option<ScalarType>,
}

/// The dimension of an [`Image`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ImageDimension {
    /// `Texture1D`.
    #[serde(rename = "1d")]
    D1,
    /// `Texture2D`.
    #[serde(rename = "2d")]
    D2,
    /// `Texture3D`.
    #[serde(rename = "3d")]
    D3,
    /// `TextureCube`.
    Cube,
    /// `Buffer`.
    Buffer,
    /// `SubpassInput`.
    Subpass,
    /// One that only inline SPIR-V can declare.
    #[serde(other)]
    Other,
}

/// The `VkDescriptorType` of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DescriptorKind {
    /// `SamplerState` and `SamplerComparisonState`.
    Sampler,
    /// `vk::SampledTexture*`, and textures with `vk::combinedImageSampler`.
    CombinedImageSampler,
    /// `Texture*`.
    SampledImage,
    /// `RWTexture*`.
    StorageImage,
    /// `Buffer`.
    UniformTexelBuffer,
    /// `RWBuffer`.
    StorageTexelBuffer,
    /// `cbuffer`, `ConstantBuffer` and `$Globals`.
    UniformBuffer,
    /// Structured, byte-address and texture buffers, and counters.
    StorageBuffer,
    /// `SubpassInput`.
    InputAttachment,
    /// `RaytracingAccelerationStructure`.
    AccelerationStructure,
    /// An inline SPIR-V type that is none of these.
    #[serde(other)]
    Other,
}

impl DescriptorKind {
    /// Its value as a `VkDescriptorType`.
    pub fn vulkan_type(self) -> Option<i32> {
        Some(match self {
            Self::Sampler => 0,
            Self::CombinedImageSampler => 1,
            Self::SampledImage => 2,
            Self::StorageImage => 3,
            Self::UniformTexelBuffer => 4,
            Self::StorageTexelBuffer => 5,
            Self::UniformBuffer => 6,
            Self::StorageBuffer => 7,
            Self::InputAttachment => 10,
            Self::AccelerationStructure => 1_000_150_000,
            Self::Other => return None,
        })
    }
}

/// A block that takes no descriptor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Block {
    /// The name of the variable.
    pub name: String,
    /// What it holds.
    pub contents: DataType,
}

/// A constant that the application may replace when it makes a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// The name of the variable.
    pub name: String,
    /// The argument of `vk::constant_id`.
    pub id: u32,
    /// Its type.
    pub scalar: ScalarType,
    /// The bits of its default value.
    pub default_bits: u64,
}

/// A length, a count or a size of a workgroup that depends on specialization constants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpecializedSize {
    /// As HLSL would write it with the names of the constants, such as `lights` or `(lights * 2) + 1`.
    pub expression: String,
    /// The [`SpecializationConstant::id`] of each constant in it.
    pub constant_ids: Vec<u32>,
    /// Its value if the application sets none of them.
    pub default: u32,
}

/// A type as it lies in a buffer. Sizes, offsets and strides are in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DataType {
    /// As HLSL spells it, without template arguments.
    pub hlsl_type: String,
    /// Zero for an unbounded array.
    pub size: u32,
    /// For a `vk::BufferPointer`, the index in [`Reflection::pointees`] of what it points to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointee: Option<usize>,
    /// What it is made of.
    #[serde(flatten)]
    pub shape: DataShape,
}

/// The structure of a [`DataType`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
#[non_exhaustive]
pub enum DataShape {
    /// A number, an enum, or the address in a `vk::BufferPointer`.
    #[non_exhaustive]
    Scalar {
        /// Its type.
        scalar: ScalarType,
    },
    /// Adjacent scalars.
    #[non_exhaustive]
    Vector {
        /// Their type.
        scalar: ScalarType,
        /// How many there are.
        components: u32,
    },
    /// A matrix, in HLSL's terms.
    #[non_exhaustive]
    Matrix {
        /// The type of its components.
        scalar: ScalarType,
        /// The R of `floatRxC`.
        rows: u32,
        /// The C of `floatRxC`.
        columns: u32,
        /// Whether the components of a row are adjacent, rather than those of a column.
        row_major: bool,
        /// The distance between rows if it is row-major, and otherwise between columns.
        stride: u32,
    },
    /// An array.
    #[non_exhaustive]
    Array {
        /// The type of its elements.
        element: Box<DataType>,
        /// `None` if it is unbounded.
        length: Option<u32>,
        /// If that depends on specialization constants, how. `length` and the sizes are then those of the default.
        #[serde(skip_serializing_if = "Option::is_none")]
        specialized_length: Option<Box<SpecializedSize>>,
        /// The distance between elements.
        stride: u32,
    },
    /// A struct or a block.
    #[non_exhaustive]
    Struct {
        /// In the order of their declarations, after any base classes.
        members: Vec<Member>,
    },
    /// The bytes of a `vk::SpirvType`.
    Opaque,
}

/// A member of a struct or a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Empty for a base class.
    pub name: String,
    /// From the start of the struct.
    pub offset: u32,
    /// A bit-field's first bit and width in the integer at `offset`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<[u32; 2]>,
    /// Its type.
    #[serde(flatten)]
    pub data: DataType,
}

/// A scalar as it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ScalarType {
    /// Four bytes, of which any but zero is true.
    Bool,
    /// `int16_t`.
    I16,
    /// `uint16_t`.
    U16,
    /// `int`.
    I32,
    /// `uint`.
    U32,
    /// `int64_t`.
    I64,
    /// `uint64_t`.
    U64,
    /// `float16_t`.
    F16,
    /// `float`.
    F32,
    /// `double`.
    F64,
}

impl ScalarType {
    /// In bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}
