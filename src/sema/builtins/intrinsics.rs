//! The table of intrinsic functions.

use rspirv::spirv::GroupOperation::{self, ExclusiveScan, Reduce};
use rspirv::spirv::{BuiltIn, GlslStd450Op as G, Op};

use super::Operation::{self, *};
use super::signature::{Row, notation::*, row};
use super::{Atomic as A, Barrier as F, Bits as B, Math as M, Pipeline as P, Ray as R, Rewrite as Re, Wave as W};
use super::{Hit as H, Reduction, Tessellation as Te};

type Table = phf::Map<&'static str, &'static [Row]>;

macro_rules! intrinsics {
    ($($name:tt: $($domain:ident $result:ident $parameters:tt => $operation:expr),+;)*) => {
        phf::phf_map! { $($name => &[$(row!($name, $domain $result $parameters => $operation)),+]),* }
    };
}

/// No name leads to this.
pub(super) static COHERENT: Row = row!("globallycoherent", ANY T(T) => Pipeline(P::Coherent));

pub(super) const ADD: Operation = Atomic(A::Update([Op::AtomicIAdd; 2]));
pub(super) const AND: Operation = Atomic(A::Update([Op::AtomicAnd; 2]));
pub(super) const OR: Operation = Atomic(A::Update([Op::AtomicOr; 2]));
pub(super) const XOR: Operation = Atomic(A::Update([Op::AtomicXor; 2]));
pub(super) const MIN: Operation = Atomic(A::Update([Op::AtomicSMin, Op::AtomicUMin]));
pub(super) const MAX: Operation = Atomic(A::Update([Op::AtomicSMax, Op::AtomicUMax]));

const BY_AVG: Operation = Tessellation(Te::Patch(Reduction::Average));
const BY_MAX: Operation = Tessellation(Te::Patch(Reduction::Greatest));
const BY_MIN: Operation = Tessellation(Te::Patch(Reduction::Least));

const SUM: [Op; 3] = [Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd];
const PRODUCT: [Op; 3] = [Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul];
const LEAST: [Op; 3] = [Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin];
const GREATEST: [Op; 3] = [Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax];
const ALL_MEMORY: u8 = F::UAV_MEMORY | F::GROUP_SHARED_MEMORY;

pub(super) const NO_EQUIVALENT: Operation = Unsupported("Vulkan has no equivalent");
const DIRECT3D_9: Operation = Unsupported("it belongs to Direct3D 9; use a texture's `Sample` methods");

const fn barrier(memory: u8, semantics: u8) -> Operation {
    Barrier(F::Fixed(memory, semantics))
}

const fn partitioned(instructions: [Op; 3]) -> Operation {
    Wave(W::Arithmetic(GroupOperation::PartitionedExclusiveScanEXT, instructions))
}

#[rustfmt::skip]
pub(super) static GLOBAL: Table = intrinsics! {
    // Arithmetic. `mul` has shapes of its own.
    "acos": SINGLE T(T) => Glsl(G::Acos);
    "asin": SINGLE T(T) => Glsl(G::Asin);
    "atan": SINGLE T(T) => Glsl(G::Atan);
    "ceil": SINGLE T(T) => Glsl(G::Ceil);
    "cos": SINGLE T(T) => Glsl(G::Cos);
    "cosh": SINGLE T(T) => Glsl(G::Cosh);
    "degrees": SINGLE T(T) => Glsl(G::Degrees);
    "exp": SINGLE T(T) => Glsl(G::Exp);
    "exp2": SINGLE T(T) => Glsl(G::Exp2);
    "floor": SINGLE T(T) => Glsl(G::Floor);
    "frac": SINGLE T(T) => Glsl(G::Fract);
    "log": SINGLE T(T) => Glsl(G::Log);
    "log2": SINGLE T(T) => Glsl(G::Log2);
    "radians": SINGLE T(T) => Glsl(G::Radians);
    "round": SINGLE T(T) => Glsl(G::RoundEven);
    "rsqrt": SINGLE T(T) => Glsl(G::InverseSqrt);
    "sin": SINGLE T(T) => Glsl(G::Sin);
    "sinh": SINGLE T(T) => Glsl(G::Sinh);
    "sqrt": SINGLE T(T) => Glsl(G::Sqrt);
    "tan": SINGLE T(T) => Glsl(G::Tan);
    "tanh": SINGLE T(T) => Glsl(G::Tanh);
    "trunc": SINGLE T(T) => Glsl(G::Trunc);
    "atan2": SINGLE T(T, T) => Glsl(G::Atan2);
    "pow": SINGLE T(T, T) => Glsl(G::Pow);
    "step": SINGLE T(T, T) => Glsl(G::Step);
    "lerp": SINGLE T(T, T, T) => Glsl(G::FMix);
    "smoothstep": SINGLE T(T, T, T) => Glsl(G::SmoothStep);
    "fma": DOUBLE T(T, T, T) => Glsl(G::Fma);
    "min": NUMERIC T(T, T) => ByClass([G::NMin, G::SMin, G::UMin]);
    "max": NUMERIC T(T, T) => ByClass([G::NMax, G::SMax, G::UMax]);
    "clamp": NUMERIC T(T, T, T) => ByClass([G::FClamp, G::SClamp, G::UClamp]);
    "abs": NUMERIC T(T) => Math(M::Abs);
    "sign": NUMERIC INTS(T) => Math(M::Sign);
    "mad": NUMERIC T(T, T, T) => Math(M::Mad);
    "saturate": REAL T(T) => Math(M::Saturate);
    "rcp": REAL T(T) => Rewrite(Re::Reciprocal);
    "fmod": SINGLE T(T, T) => Rewrite(Re::Remainder);
    "log10": SINGLE T(T) => Math(M::Log10);
    "ldexp": SINGLE T(T, T) => Math(M::Ldexp);
    "frexp": FIXED FLOATS(FLOATS, OUT_FLOATS) => Math(M::Frexp);
    "modf": SINGLE T(T, OUT_T) => Math(M::Modf);
    "sincos": SINGLE VOID(T, OUT_T, OUT_T) => Math(M::SinCos);
    "isnan": SINGLE BOOLS(T) => Core(Op::IsNan);
    "isinf": SINGLE BOOLS(T) => Core(Op::IsInf);
    "isfinite": SINGLE BOOLS(T) => Math(M::IsFinite);
    "isnormal": SINGLE BOOLS(T) => Math(M::IsNormal);
    "all": FIXED BOOL(BOOLS) => Math(M::All);
    "any": FIXED BOOL(BOOLS) => Math(M::Any);
    "and": FIXED BOOLS(BOOLS, BOOLS) => Rewrite(Re::And);
    "or": FIXED BOOLS(BOOLS, BOOLS) => Rewrite(Re::Or);
    "select": ANY T(BOOLS, T, T) => Rewrite(Re::Select);

    // Geometry.
    "dot": NUMERIC_VECTOR T1(T, T) => Math(M::Dot);
    "mul": NUMERIC T(T, T) => Math(M::Mul);
    "cross": SINGLE_VECTOR T3(T3, T3) => Glsl(G::Cross);
    "length": SINGLE_VECTOR T1(T) => Glsl(G::Length);
    "distance": SINGLE_VECTOR T1(T, T) => Glsl(G::Distance);
    "normalize": SINGLE_VECTOR T(T) => Glsl(G::Normalize);
    "reflect": SINGLE_VECTOR T(T, T) => Glsl(G::Reflect);
    "refract": SINGLE_VECTOR T(T, T, T1) => Glsl(G::Refract);
    "faceforward": SINGLE_VECTOR T(T, T, T) => Glsl(G::FaceForward);
    "determinant": SINGLE_SQUARE T1(T) => Math(M::Determinant);
    "transpose": ANY TRANSPOSED(T) => Math(M::Transpose);
    "dst": NUMERIC_VECTOR T4(T4, T4) => Math(M::Dst);
    "lit": SINGLE_VECTOR T4(T1, T1, T1) => Math(M::Lit);
    "dot2add": FIXED FLOAT(HALF2, HALF2, FLOAT) => Math(M::Dot2Add);
    "D3DCOLORtoUBYTE4": FIXED INT4(FLOAT4) => Math(M::ColorToBytes);

    // Bits.
    "asfloat": BITS32 FLOATS(T) => Bits(B::Reinterpret);
    "asint": BITS32 INTS(T) => Bits(B::Reinterpret);
    "asuint": BITS32 UINTS(T) => Bits(B::Reinterpret),
        FIXED VOID(DOUBLES, OUT_UINTS, OUT_UINTS) => Bits(B::SplitDouble);
    "asdouble": FIXED DOUBLES(UINTS, UINTS) => Bits(B::JoinDouble);
    "asfloat16": BITS16 FLOAT16S(T) => Bits(B::Reinterpret);
    "asint16": BITS16 INT16S(T) => Bits(B::Reinterpret);
    "asuint16": BITS16 UINT16S(T) => Bits(B::Reinterpret);
    "f16tof32": FIXED FLOATS(UINTS) => Bits(B::HalfToFloat);
    "f32tof16": FIXED UINTS(FLOATS) => Bits(B::FloatToHalf);
    "countbits": INTEGER UINTS(T) => Bits(B::Count);
    "firstbithigh": INTEGER UINTS(T) => Bits(B::FirstHigh);
    "firstbitlow": INTEGER UINTS(T) => Bits(B::FirstLow);
    "reversebits": INTEGER T(T) => Bits(B::Reverse);
    "AddUint64": FIXED UINTS(UINTS, UINTS) => Bits(B::AddUint64);
    "msad4": FIXED UINT4(UINT, UINT2, UINT4) => Bits(B::Msad4);
    "dot4add_i8packed": FIXED INT(UINT, UINT, INT) => Bits(B::Dot4Add);
    "dot4add_u8packed": FIXED UINT(UINT, UINT, UINT) => Bits(B::Dot4Add);
    "pack_s8": PACKABLE PACKED_I8(T4) => Bits(B::Pack);
    "pack_u8": PACKABLE PACKED_U8(T4) => Bits(B::Pack);
    "pack_clamp_s8": FIXED PACKED_I8(INT4) => Bits(B::PackClamped(-128, 127));
    "pack_clamp_u8": FIXED PACKED_U8(INT4) => Bits(B::PackClamped(0, 255));
    "unpack_s8s16": FIXED SHORT4(PACKED_I8) => Bits(B::Unpack);
    "unpack_u8u16": FIXED USHORT4(PACKED_U8) => Bits(B::Unpack);
    "unpack_s8s32": FIXED INT4(PACKED_I8) => Bits(B::Unpack);
    "unpack_u8u32": FIXED UINT4(PACKED_U8) => Bits(B::Unpack);

    // Derivatives.
    "ddx": SINGLE T(T) => Derivative(Op::DPdx);
    "ddy": SINGLE T(T) => Derivative(Op::DPdy);
    "ddx_coarse": SINGLE T(T) => Derivative(Op::DPdxCoarse);
    "ddy_coarse": SINGLE T(T) => Derivative(Op::DPdyCoarse);
    "ddx_fine": SINGLE T(T) => Derivative(Op::DPdxFine);
    "ddy_fine": SINGLE T(T) => Derivative(Op::DPdyFine);
    "fwidth": SINGLE T(T) => Derivative(Op::Fwidth);

    // Atomics and barriers.
    "InterlockedAdd": ATOMIC VOID(DESTINATION, T; OUT_T) => ADD;
    "InterlockedAnd": ATOMIC VOID(DESTINATION, T; OUT_T) => AND;
    "InterlockedOr": ATOMIC VOID(DESTINATION, T; OUT_T) => OR;
    "InterlockedXor": ATOMIC VOID(DESTINATION, T; OUT_T) => XOR;
    "InterlockedMin": ATOMIC VOID(DESTINATION, T; OUT_T) => MIN;
    "InterlockedMax": ATOMIC VOID(DESTINATION, T; OUT_T) => MAX;
    "InterlockedExchange": EXCHANGEABLE VOID(DESTINATION, T, OUT_T) => Atomic(A::Exchange);
    "InterlockedCompareStore": ATOMIC VOID(DESTINATION, T, T) => Atomic(A::CompareExchange);
    "InterlockedCompareExchange": ATOMIC VOID(DESTINATION, T, T, OUT_T) => Atomic(A::CompareExchange);
    "InterlockedCompareStoreFloatBitwise": EXCHANGEABLE VOID(DESTINATION, T, T) => Atomic(A::CompareExchange);
    "InterlockedCompareExchangeFloatBitwise": EXCHANGEABLE VOID(DESTINATION, T, T, OUT_T) => Atomic(A::CompareExchange);
    "GroupMemoryBarrier": FIXED VOID() => barrier(F::GROUP_SHARED_MEMORY, F::GROUP_SCOPE);
    "GroupMemoryBarrierWithGroupSync": FIXED VOID() => barrier(F::GROUP_SHARED_MEMORY, F::GROUP_SCOPE | F::GROUP_SYNC);
    "DeviceMemoryBarrier": FIXED VOID() => barrier(F::UAV_MEMORY, F::DEVICE_SCOPE);
    "DeviceMemoryBarrierWithGroupSync": FIXED VOID() => barrier(F::UAV_MEMORY, F::DEVICE_SCOPE | F::GROUP_SYNC);
    "AllMemoryBarrier": FIXED VOID() => barrier(ALL_MEMORY, F::DEVICE_SCOPE);
    "AllMemoryBarrierWithGroupSync": FIXED VOID() => barrier(ALL_MEMORY, F::DEVICE_SCOPE | F::GROUP_SYNC);
    "Barrier": FIXED VOID(UINT, UINT) => Barrier(F::Flags);

    // Waves and quads.
    "WaveGetLaneCount": FIXED UINT() => Wave(W::Variable(BuiltIn::SubgroupSize));
    "WaveGetLaneIndex": FIXED UINT() => Wave(W::Variable(BuiltIn::SubgroupLocalInvocationId));
    "GetGroupWaveCount": FIXED UINT() => Wave(W::Variable(BuiltIn::NumSubgroups));
    "GetGroupWaveIndex": FIXED UINT() => Wave(W::Variable(BuiltIn::SubgroupId));
    "WaveIsFirstLane": FIXED BOOL() => Wave(W::Plain(Op::GroupNonUniformElect));
    "WaveActiveAnyTrue": FIXED BOOL(BOOL) => Wave(W::Plain(Op::GroupNonUniformAny));
    "WaveActiveAllTrue": FIXED BOOL(BOOL) => Wave(W::Plain(Op::GroupNonUniformAll));
    "WaveActiveBallot": FIXED UINT4(BOOL) => Wave(W::Plain(Op::GroupNonUniformBallot));
    "WaveReadLaneAt": ANY T(T, UINT) => Wave(W::Plain(Op::GroupNonUniformShuffle));
    "WaveReadLaneFirst": ANY T(T) => Wave(W::Plain(Op::GroupNonUniformBroadcastFirst));
    "WaveActiveAllEqual": ANY BOOLS(T) => Wave(W::AllEqual);
    "WaveActiveCountBits": FIXED UINT(BOOL) => Wave(W::CountBits(Reduce));
    "WaveActiveSum": NUMERIC T(T) => Wave(W::Arithmetic(Reduce, SUM));
    "WaveActiveProduct": NUMERIC T(T) => Wave(W::Arithmetic(Reduce, PRODUCT));
    "WaveActiveMin": NUMERIC T(T) => Wave(W::Arithmetic(Reduce, LEAST));
    "WaveActiveMax": NUMERIC T(T) => Wave(W::Arithmetic(Reduce, GREATEST));
    "WaveActiveBitAnd": INTEGER T(T) => Wave(W::Arithmetic(Reduce, [Op::GroupNonUniformBitwiseAnd; 3]));
    "WaveActiveBitOr": INTEGER T(T) => Wave(W::Arithmetic(Reduce, [Op::GroupNonUniformBitwiseOr; 3]));
    "WaveActiveBitXor": INTEGER T(T) => Wave(W::Arithmetic(Reduce, [Op::GroupNonUniformBitwiseXor; 3]));
    "WavePrefixCountBits": FIXED UINT(BOOL) => Wave(W::CountBits(ExclusiveScan));
    "WavePrefixSum": NUMERIC T(T) => Wave(W::Arithmetic(ExclusiveScan, SUM));
    "WavePrefixProduct": NUMERIC T(T) => Wave(W::Arithmetic(ExclusiveScan, PRODUCT));
    "WaveMatch": NUMERIC UINT4(T) => Wave(W::Match);
    "WaveMultiPrefixCountBits": FIXED UINT(BOOL, UINT4) => Wave(W::CountBits(ExclusiveScan));
    "WaveMultiPrefixSum": NUMERIC T(T, UINT4) => partitioned(SUM);
    "WaveMultiPrefixProduct": NUMERIC T(T, UINT4) => partitioned(PRODUCT);
    "WaveMultiPrefixBitAnd": INTEGER T(T, UINT4) => partitioned([Op::GroupNonUniformBitwiseAnd; 3]);
    "WaveMultiPrefixBitOr": INTEGER T(T, UINT4) => partitioned([Op::GroupNonUniformBitwiseOr; 3]);
    "WaveMultiPrefixBitXor": INTEGER T(T, UINT4) => partitioned([Op::GroupNonUniformBitwiseXor; 3]);
    "QuadReadLaneAt": ANY T(T, UINT) => Wave(W::QuadBroadcast);
    "QuadReadAcrossX": ANY T(T) => Wave(W::QuadSwap(0));
    "QuadReadAcrossY": ANY T(T) => Wave(W::QuadSwap(1));
    "QuadReadAcrossDiagonal": ANY T(T) => Wave(W::QuadSwap(2));
    "QuadAny": FIXED BOOL(BOOL) => Wave(W::QuadAny);
    "QuadAll": FIXED BOOL(BOOL) => Wave(W::QuadAll);

    // Ray tracing.
    "TraceRay": FIXED VOID(SCENE, UINT, UINT, UINT, UINT, UINT, RAY, OUT_STRUCT) => Ray(R::Trace);
    "CallShader": FIXED VOID(UINT, OUT_STRUCT) => Ray(R::CallShader);
    "ReportHit": FIXED BOOL(FLOAT, UINT, STRUCT) => Ray(R::ReportHit);
    "IgnoreHit": FIXED VOID() => Ray(R::IgnoreHit);
    "AcceptHitAndEndSearch": FIXED VOID() => Ray(R::AcceptHit);
    "DispatchRaysIndex": FIXED UINT3() => Ray(R::Variable(BuiltIn::LaunchIdKHR));
    "DispatchRaysDimensions": FIXED UINT3() => Ray(R::Variable(BuiltIn::LaunchSizeKHR));
    "WorldRayOrigin": FIXED FLOAT3() => Ray(R::Variable(BuiltIn::WorldRayOriginKHR));
    "WorldRayDirection": FIXED FLOAT3() => Ray(R::Variable(BuiltIn::WorldRayDirectionKHR));
    "ObjectRayOrigin": FIXED FLOAT3() => Ray(R::Variable(BuiltIn::ObjectRayOriginKHR));
    "ObjectRayDirection": FIXED FLOAT3() => Ray(R::Variable(BuiltIn::ObjectRayDirectionKHR));
    "RayTMin": FIXED FLOAT() => Ray(R::Variable(BuiltIn::RayTminKHR));
    "RayTCurrent": FIXED FLOAT() => Ray(R::Variable(BuiltIn::RayTmaxKHR));
    "RayFlags": FIXED UINT() => Ray(R::Variable(BuiltIn::IncomingRayFlagsKHR));
    "PrimitiveIndex": FIXED UINT() => Ray(R::Variable(BuiltIn::PrimitiveId));
    "InstanceID": FIXED UINT() => Ray(R::Variable(BuiltIn::InstanceCustomIndexKHR));
    "InstanceIndex": FIXED UINT() => Ray(R::Variable(BuiltIn::InstanceId));
    "GeometryIndex": FIXED UINT() => Ray(R::Variable(BuiltIn::RayGeometryIndexKHR));
    "HitKind": FIXED UINT() => Ray(R::Variable(BuiltIn::HitKindKHR));
    "ObjectToWorld": FIXED FLOAT3X4() => Ray(R::Variable(BuiltIn::ObjectToWorldKHR));
    "ObjectToWorld3x4": FIXED FLOAT3X4() => Ray(R::Variable(BuiltIn::ObjectToWorldKHR));
    "ObjectToWorld4x3": FIXED FLOAT4X3() => Ray(R::Variable(BuiltIn::ObjectToWorldKHR));
    "WorldToObject": FIXED FLOAT3X4() => Ray(R::Variable(BuiltIn::WorldToObjectKHR));
    "WorldToObject3x4": FIXED FLOAT3X4() => Ray(R::Variable(BuiltIn::WorldToObjectKHR));
    "WorldToObject4x3": FIXED FLOAT4X3() => Ray(R::Variable(BuiltIn::WorldToObjectKHR));

    // The pipeline. `printf` takes any number of arguments.
    "clip": FIXED VOID(FLOATS) => Pipeline(P::Clip);
    "IsHelperLane": FIXED BOOL() => Pipeline(P::IsHelperLane);
    "EvaluateAttributeCentroid": NUMERIC T(T) => Pipeline(P::Interpolate(G::InterpolateAtCentroid));
    "EvaluateAttributeAtSample": NUMERIC T(T, UINT) => Pipeline(P::Interpolate(G::InterpolateAtSample));
    "EvaluateAttributeSnapped": NUMERIC T(T, INT2) => Pipeline(P::Interpolate(G::InterpolateAtOffset));
    "GetAttributeAtVertex": ANY T(T, UINT) => Pipeline(P::AttributeAtVertex);
    "SetMeshOutputCounts": FIXED VOID(UINT, UINT) => Pipeline(P::SetMeshOutputCounts);
    "DispatchMesh": FIXED VOID(UINT, UINT, UINT, STRUCT) => Pipeline(P::DispatchMesh);
    "NonUniformResourceIndex": ANY T(T) => Pipeline(P::NonUniform);
    "CheckAccessFullyMapped": FIXED BOOL(UINT) => Image(super::Image::FullyMapped);
    "printf": FIXED VOID() => Pipeline(P::Printf);
    "GetRemainingRecursionLevels": FIXED UINT() => Node(super::Node::RemainingLevels);
    "DebugBreak": FIXED VOID() => Pipeline(P::DebugBreak);

    // What Vulkan lacks. These take any arguments.
    "abort": FIXED VOID() => NO_EQUIVALENT;
    "GetRenderTargetSampleCount": FIXED UINT() => NO_EQUIVALENT;
    "GetRenderTargetSamplePosition": FIXED FLOAT2() => NO_EQUIVALENT;
    "tex1D": FIXED FLOAT4() => DIRECT3D_9;
    "tex1Dbias": FIXED FLOAT4() => DIRECT3D_9;
    "tex1Dgrad": FIXED FLOAT4() => DIRECT3D_9;
    "tex1Dlod": FIXED FLOAT4() => DIRECT3D_9;
    "tex1Dproj": FIXED FLOAT4() => DIRECT3D_9;
    "tex2D": FIXED FLOAT4() => DIRECT3D_9;
    "tex2Dbias": FIXED FLOAT4() => DIRECT3D_9;
    "tex2Dgrad": FIXED FLOAT4() => DIRECT3D_9;
    "tex2Dlod": FIXED FLOAT4() => DIRECT3D_9;
    "tex2Dproj": FIXED FLOAT4() => DIRECT3D_9;
    "tex3D": FIXED FLOAT4() => DIRECT3D_9;
    "tex3Dbias": FIXED FLOAT4() => DIRECT3D_9;
    "tex3Dgrad": FIXED FLOAT4() => DIRECT3D_9;
    "tex3Dlod": FIXED FLOAT4() => DIRECT3D_9;
    "tex3Dproj": FIXED FLOAT4() => DIRECT3D_9;
    "texCUBE": FIXED FLOAT4() => DIRECT3D_9;
    "texCUBEbias": FIXED FLOAT4() => DIRECT3D_9;
    "texCUBEgrad": FIXED FLOAT4() => DIRECT3D_9;
    "texCUBElod": FIXED FLOAT4() => DIRECT3D_9;
    "texCUBEproj": FIXED FLOAT4() => DIRECT3D_9;
    "ProcessIsolineTessFactors": FIXED VOID(FLOAT, FLOAT, OUT_FLOAT, OUT_FLOAT) => Tessellation(Te::Isoline);
    "Process2DQuadTessFactorsAvg": FIXED VOID(FLOAT4, FLOAT2, OUT_FLOAT4, OUT_FLOAT2, OUT_FLOAT2) => BY_AVG;
    "Process2DQuadTessFactorsMax": FIXED VOID(FLOAT4, FLOAT2, OUT_FLOAT4, OUT_FLOAT2, OUT_FLOAT2) => BY_MAX;
    "Process2DQuadTessFactorsMin": FIXED VOID(FLOAT4, FLOAT2, OUT_FLOAT4, OUT_FLOAT2, OUT_FLOAT2) => BY_MIN;
    "ProcessQuadTessFactorsAvg": FIXED VOID(FLOAT4, FLOAT, OUT_FLOAT4, OUT_FLOAT2, OUT_FLOAT2) => BY_AVG;
    "ProcessQuadTessFactorsMax": FIXED VOID(FLOAT4, FLOAT, OUT_FLOAT4, OUT_FLOAT2, OUT_FLOAT2) => BY_MAX;
    "ProcessQuadTessFactorsMin": FIXED VOID(FLOAT4, FLOAT, OUT_FLOAT4, OUT_FLOAT2, OUT_FLOAT2) => BY_MIN;
    "ProcessTriTessFactorsAvg": FIXED VOID(FLOAT3, FLOAT, OUT_FLOAT3, OUT_FLOAT, OUT_FLOAT) => BY_AVG;
    "ProcessTriTessFactorsMax": FIXED VOID(FLOAT3, FLOAT, OUT_FLOAT3, OUT_FLOAT, OUT_FLOAT) => BY_MAX;
    "ProcessTriTessFactorsMin": FIXED VOID(FLOAT3, FLOAT, OUT_FLOAT3, OUT_FLOAT, OUT_FLOAT) => BY_MIN;
};

#[rustfmt::skip]
pub(super) static VK: Table = intrinsics! {
    "ReadClock": FIXED UINT64(UINT) => Pipeline(P::ReadClock);
    "RawBufferLoad": FIXED EXPLICIT(UINT64; UINT) => Buffer(super::Buffer::LoadRaw);
    "RawBufferStore": FIXED VOID(UINT64, EXPLICIT; UINT) => Buffer(super::Buffer::StoreRaw);

    // These check their own arguments.
    "ext_execution_mode": FIXED VOID() => Pipeline(P::ExecutionMode);
    "ext_execution_mode_id": FIXED VOID() => Pipeline(P::ExecutionModeId);
    "__cooperative_matrix_length": FIXED UINT() => Pipeline(P::MatrixLength);
    "static_pointer_cast": FIXED VOID() => Rewrite(Re::StaticPointerCast);
    "reinterpret_pointer_cast": FIXED VOID() => Rewrite(Re::ReinterpretPointerCast);
};

const NO_HIT_KIND: Operation = Unsupported("the SPIR-V of this release has no operand for a custom hit kind");

#[rustfmt::skip]
pub(super) static DX: Table = intrinsics! {
    "MaybeReorderThread": FIXED VOID(HIT_OBJECT) => Hit(H::Reorder), FIXED VOID(UINT, UINT) => Hit(H::Reorder),
        FIXED VOID(HIT_OBJECT, UINT, UINT) => Hit(H::Reorder);
};

/// The static methods of `dx::HitObject`.
#[rustfmt::skip]
pub(super) static OF_HIT_OBJECT: Table = intrinsics! {
    "TraceRay": FIXED HIT_OBJECT(SCENE, UINT, UINT, UINT, UINT, UINT, RAY, OUT_STRUCT) => Hit(H::Trace);
    "FromRayQuery": FIXED HIT_OBJECT(RAY_QUERY) => Hit(H::FromQuery),
        FIXED HIT_OBJECT(RAY_QUERY, UINT, STRUCT) => NO_HIT_KIND;
    "MakeMiss": FIXED HIT_OBJECT(UINT, UINT, RAY) => Hit(H::MakeMiss);
    "MakeNop": FIXED HIT_OBJECT() => Hit(H::MakeNop);
    "Invoke": FIXED VOID(HIT_OBJECT, OUT_STRUCT) => Hit(H::Invoke);
};

pub(super) static HEAP: Row = row!("descriptor heap", FIXED VOID() => Pipeline(P::Heap));
pub(super) static LEVELS: Row = row!("`mips` or `sample`", FIXED VOID() => Pipeline(P::Levels));
pub(super) static CHOOSE_OUTPUT: Row = row!("[]", FIXED VOID() => Node(super::Node::Choose));
