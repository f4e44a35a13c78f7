//! What intrinsics and methods do, in the groups that lowering handles together.

use rspirv::spirv::{BuiltIn, GlslStd450Op as Glsl, GroupOperation, Op, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    /// An instruction of `GLSL.std.450`, on each row of a matrix.
    Glsl(Glsl),
    /// The same, chosen by the arguments' class: float, signed or unsigned.
    ByClass([Glsl; 3]),
    /// A core instruction, on each row of a matrix.
    Core(Op),
    Math(Math),
    Bits(Bits),
    Derivative(Op),
    Image(Image),
    Buffer(Buffer),
    /// On a place, or as a method on a word of a byte-address buffer.
    Atomic(Atomic),
    Barrier(Barrier),
    Wave(Wave),
    Ray(Ray),
    Query(Query),
    Hit(Hit),
    Pipeline(Pipeline),
    Node(Node),
    Tessellation(Tessellation),
    Inline(Inline),
    /// Becomes another kind of expression, and so never reaches lowering.
    Rewrite(Rewrite),
    /// Is an error in reachable code, for this reason.
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Math {
    Abs,
    All,
    Any,
    ColorToBytes,
    Determinant,
    Dot,
    Dot2Add,
    Dst,
    Frexp,
    IsFinite,
    IsNormal,
    Ldexp,
    Lit,
    Log10,
    Mad,
    Modf,
    /// At least one operand is a matrix, and neither is a scalar.
    Mul,
    Saturate,
    Sign,
    SinCos,
    Transpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bits {
    AddUint64,
    Count,
    Dot4Add,
    FirstHigh,
    FirstLow,
    FloatToHalf,
    HalfToFloat,
    JoinDouble,
    Msad4,
    Pack,
    /// Clamps to these bounds first.
    PackClamped(i16, i16),
    Reinterpret,
    Reverse,
    SplitDouble,
    Unpack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Image {
    Sample,
    SampleLevelZero,
    /// Of this component.
    Gather(u8),
    GatherRaw,
    Load,
    SubpassLoad,
    Dimensions,
    /// This component of `OpImageQueryLod`.
    LevelOfDetail(u8),
    SamplePosition,
    FullyMapped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Buffer {
    LoadBytes,
    StoreBytes,
    /// `vk::RawBufferLoad`. The alignment, if it is given, is a literal.
    LoadRaw,
    StoreRaw,
    Dimensions,
    Increment,
    Decrement,
    Append,
    Consume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atomic {
    /// The instruction for signed and for unsigned values.
    Update([Op; 2]),
    Exchange,
    CompareExchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Barrier {
    /// The two arguments that `Barrier` would take: memory types and semantics.
    Fixed(u8, u8),
    /// `Barrier` itself, with two literals.
    Flags,
}

/// `MEMORY_TYPE_FLAG` and `BARRIER_SEMANTIC_FLAG`.
impl Barrier {
    pub const UAV_MEMORY: u8 = 1;
    pub const GROUP_SHARED_MEMORY: u8 = 2;
    pub const NODE_INPUT_MEMORY: u8 = 4;
    pub const NODE_OUTPUT_MEMORY: u8 = 8;
    pub const GROUP_SYNC: u8 = 1;
    pub const GROUP_SCOPE: u8 = 2;
    pub const DEVICE_SCOPE: u8 = 4;
    pub const REORDER_SCOPE: u8 = 8;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wave {
    Variable(BuiltIn),
    /// An instruction that takes the scope and then the arguments, on each row of a matrix.
    Plain(Op),
    AllEqual,
    /// With the instruction for float, signed and unsigned values.
    Arithmetic(GroupOperation, [Op; 3]),
    CountBits(GroupOperation),
    Match,
    QuadBroadcast,
    QuadSwap(u8),
    QuadAny,
    QuadAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ray {
    Variable(BuiltIn),
    Trace,
    ReportHit,
    CallShader,
    IgnoreHit,
    AcceptHit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Initialize,
    /// An instruction that takes the query and then the arguments.
    Plain(Op),
    Candidate(Op),
    Committed(Op),
    NonOpaque,
}

/// What `dx::HitObject` and `dx::MaybeReorderThread` do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hit {
    Trace,
    FromQuery,
    MakeMiss,
    MakeNop,
    Invoke,
    Reorder,
    /// Whether it is a hit, a miss or neither.
    Is(Op),
    /// What a hit and a miss both have.
    OfRay(Op),
    /// What only a hit has.
    OfSurface(Op),
    /// The first for a hit, and the second for a miss.
    Either(Op, Op),
    Attributes,
    TableIndex,
    SetTableIndex,
    RootConstant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    /// Makes records for an output, which a group shares or each invocation has for itself.
    Allocate(Scope),
    /// One output of an array.
    Choose,
    Complete,
    Count,
    FinishSharing,
    IsValid,
    RemainingLevels,
}

/// `Process*TessFactors`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tessellation {
    Isoline,
    /// A triangle or a quad. Its inside factor comes from those of its edges in this way.
    Patch(Reduction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reduction {
    Average,
    Least,
    Greatest,
}

/// Whatever touches the stage's inputs, outputs or execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pipeline {
    Clip,
    IsHelperLane,
    /// The first argument names an input.
    Interpolate(Glsl),
    AttributeAtVertex,
    EmitVertex,
    EndPrimitive,
    SetMeshOutputCounts,
    DispatchMesh,
    NonUniform,
    /// A cast to a `globallycoherent` type.
    Coherent,
    Printf,
    DebugBreak,
    ReadClock,
    /// For `<vk/khr/cooperative_matrix.h>`. Only the type of its argument counts.
    MatrixLength,
    /// All arguments are literals.
    ExecutionMode,
    /// The first argument is a literal.
    ExecutionModeId,
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`, by its type. It has no arguments.
    Heap,
    /// `texture.mips` or `texture.sample`, with its first index if it has one yet. A second index makes a `Texel`.
    Levels,
}

/// A call of a function of `<vk/spv.h>`, and the marks on those of its operands that are no plain values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inline {
    /// Takes the name that imports its set or an empty string, its number, and its operands.
    Instruction,
    Literal,
    /// A scalar constant as this inline type, if that is a number which holds it.
    Constant,
    /// Has no arguments, and stands for its own type.
    Type,
    /// The pointer to a place.
    Pointer,
    /// The same, for writing.
    Target,
    /// The pointer to the array in a structured or byte-address buffer.
    Elements,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rewrite {
    And,
    Or,
    Remainder,
    Reciprocal,
    Select,
    Element,
    Contents,
    StaticPointerCast,
    ReinterpretPointerCast,
}

impl Operation {
    /// Whether it works component by component, reduces the components to one, or moves a value as it is.
    pub(super) fn takes_long_vectors(self) -> bool {
        use rspirv::spirv::GlslStd450Op::{Cross, Distance, FaceForward, Length, Normalize, Reflect, Refract};
        use {Bits::*, Math::*};
        match self {
            Self::Glsl(op) => !matches!(op, Cross | Distance | FaceForward | Length | Normalize | Reflect | Refract),
            Self::Math(op) => !matches!(op, Mul | Determinant | Transpose | Dst | Lit | Dot2Add | ColorToBytes),
            Self::Bits(op) => !matches!(op, AddUint64 | Msad4 | Dot4Add | Pack | PackClamped(..) | Unpack),
            Self::ByClass(_) | Self::Core(_) | Self::Derivative(_) | Self::Wave(_) => true,
            Self::Buffer(_) | Self::Rewrite(_) => true,
            _ => false,
        }
    }
}
