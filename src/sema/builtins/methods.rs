//! The table of the built-in classes' methods.

use rspirv::spirv::{Op, Scope};

use super::Operation::{self, *};
use super::intrinsics::{ADD, AND, MAX, MIN, NO_EQUIVALENT, OR, XOR};
use super::signature::{Row, notation::*, row};
use super::{Atomic as A, Buffer as B, Hit as H, Image as I, Node as N, Pipeline as P, Query as Q, Rewrite as Re};
use crate::sema::NodeClass::*;
use crate::sema::{Access, Dimension, ObjectKind};

/// The forms of the method `name` of a class.
pub(super) fn find(name: &str, object: ObjectKind) -> impl Iterator<Item = &'static Row> + Clone + use<> {
    let rows = METHODS.get(name).copied().unwrap_or_default();
    rows.iter().filter(move |(applies, _)| applies(object)).map(|(_, row)| row)
}

/// Which classes have a method.
type Receiver = fn(ObjectKind) -> bool;

const IMAGE: Receiver = |object| object.image().is_some();
const SAMPLED: Receiver = ObjectKind::has_levels;
const COMPARED: Receiver = |object| object.has_levels() && dimension(object) != Some(Dimension::D3);
const GATHERABLE: Receiver =
    |object| object.has_levels() && matches!(dimension(object), Some(Dimension::D2 | Dimension::Cube));
const ADDRESSED: Receiver = |object| dimension(object).is_some_and(|dimension| dimension != Dimension::Cube);
const MULTISAMPLED: Receiver = |object| object.image().is_some_and(|(shape, _)| shape.multisampled);
const SUBPASS: Receiver = |object| object == ObjectKind::SubpassInput { multisampled: false };
const SUBPASS_MULTISAMPLED: Receiver = |object| object == ObjectKind::SubpassInput { multisampled: true };
const INDEXED: Receiver = |object| matches!(object, ObjectKind::StructuredBuffer(_));
const COUNTED: Receiver = |object| matches!(object, ObjectKind::StructuredBuffer(access) if access != Access::Read);
const APPEND: Receiver = |object| object == ObjectKind::AppendBuffer;
const CONSUME: Receiver = |object| object == ObjectKind::ConsumeBuffer;
const STRUCTURED: Receiver = |object| INDEXED(object) || APPEND(object) || CONSUME(object);
const BYTES: Receiver = |object| matches!(object, ObjectKind::ByteAddressBuffer(_));
const WRITABLE_BYTES: Receiver = |object| BYTES(object) && object != ObjectKind::ByteAddressBuffer(Access::Read);
const STREAM: Receiver = |object| matches!(object, ObjectKind::Stream(_));
const POINTER: Receiver = |object| object == ObjectKind::BufferPointer;
const QUERY: Receiver = |object| object == ObjectKind::RayQuery;
const HIT: Receiver = |object| object == ObjectKind::HitObject;
const ONE_RECORD: Receiver = |object| matches!(object, ObjectKind::Node(DispatchInput(_) | ThreadInput(_)));
pub(super) const RECORDS: Receiver =
    |object| matches!(object, ObjectKind::Node(GroupInput(_))) || OUTPUT_RECORDS(object);
const OUTPUT_RECORDS: Receiver = |object| matches!(object, ObjectKind::Node(GroupRecords | ThreadRecords));
const COUNTED_INPUT: Receiver = |object| matches!(object, ObjectKind::Node(GroupInput(_) | EmptyInput));
const SHARED_INPUT: Receiver = |object| object == ObjectKind::Node(DispatchInput(Access::ReadWrite));
const OUTPUT: Receiver = |object| object == ObjectKind::Node(Output { empty: false });
const EMPTY_OUTPUT: Receiver = |object| object == ObjectKind::Node(Output { empty: true });
const ANY_OUTPUT: Receiver = |object| OUTPUT(object) || EMPTY_OUTPUT(object);

fn dimension(object: ObjectKind) -> Option<Dimension> {
    object.image().map(|(shape, _)| shape.dimension)
}

const NO_STATUS: Operation = Unsupported("Vulkan reports residency only for images");
const RECORD_OFFSET: Op = Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR;

macro_rules! methods {
    ($($name:tt: $($receiver:ident $domain:ident $result:ident $parameters:tt => $operation:expr),+;)*) => {
        phf::phf_map! { $($name => &[$(($receiver, row!($name, $domain $result $parameters => $operation))),+]),* }
    };
}

#[rustfmt::skip]
pub(super) static METHODS: phf::Map<&'static str, &'static [(Receiver, Row)]> = methods! {
    // Images.
    "Sample": SAMPLED FIXED ELEMENT(SAMPLER, COORDINATE; OFFSET, CLAMP, STATUS) => Image(I::Sample);
    "SampleBias": SAMPLED FIXED ELEMENT(SAMPLER, COORDINATE, BIAS; OFFSET, CLAMP, STATUS) => Image(I::Sample);
    "SampleLevel": SAMPLED FIXED ELEMENT(SAMPLER, COORDINATE, LEVEL; OFFSET, STATUS) => Image(I::Sample);
    "SampleGrad":
        SAMPLED FIXED ELEMENT(SAMPLER, COORDINATE, GRADIENT, GRADIENT; OFFSET, CLAMP, STATUS) => Image(I::Sample);
    "SampleCmp": COMPARED FIXED FLOAT(COMPARER, COORDINATE, REFERENCE; OFFSET, CLAMP, STATUS) => Image(I::Sample);
    "SampleCmpBias":
        COMPARED FIXED FLOAT(COMPARER, COORDINATE, REFERENCE, BIAS; OFFSET, CLAMP, STATUS) => Image(I::Sample);
    "SampleCmpLevel": COMPARED FIXED FLOAT(COMPARER, COORDINATE, REFERENCE, LEVEL; OFFSET, STATUS) => Image(I::Sample);
    "SampleCmpLevelZero":
        COMPARED FIXED FLOAT(COMPARER, COORDINATE, REFERENCE; OFFSET, STATUS) => Image(I::SampleLevelZero);
    "SampleCmpGrad":
        COMPARED FIXED FLOAT(COMPARER, COORDINATE, REFERENCE, GRADIENT, GRADIENT; OFFSET, CLAMP, STATUS) => Image(I::Sample);
    "Gather": GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE; OFFSET, STATUS) => Image(I::Gather(0));
    "GatherRed":
        GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE; OFFSET, STATUS) => Image(I::Gather(0)),
        GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) => Image(I::Gather(0));
    "GatherGreen":
        GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE; OFFSET, STATUS) => Image(I::Gather(1)),
        GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) => Image(I::Gather(1));
    "GatherBlue":
        GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE; OFFSET, STATUS) => Image(I::Gather(2)),
        GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) => Image(I::Gather(2));
    "GatherAlpha":
        GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE; OFFSET, STATUS) => Image(I::Gather(3)),
        GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) => Image(I::Gather(3));
    "GatherCmp": GATHERABLE FIXED GATHERED(COMPARER, COORDINATE, REFERENCE; OFFSET, STATUS) => Image(I::Gather(0));
    "GatherCmpRed":
        GATHERABLE FIXED GATHERED(COMPARER, COORDINATE, REFERENCE; OFFSET, STATUS) => Image(I::Gather(0)),
        GATHERABLE FIXED GATHERED(COMPARER, COORDINATE, REFERENCE, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) => Image(I::Gather(0));
    "GatherCmpGreen": GATHERABLE FIXED GATHERED() => NO_EQUIVALENT;
    "GatherCmpBlue": GATHERABLE FIXED GATHERED() => NO_EQUIVALENT;
    "GatherCmpAlpha": GATHERABLE FIXED GATHERED() => NO_EQUIVALENT;
    "GatherRaw": GATHERABLE FIXED GATHERED(SAMPLER, COORDINATE; OFFSET, STATUS) => Image(I::GatherRaw);
    "CalculateLevelOfDetail": SAMPLED FIXED FLOAT(ANY_SAMPLER, DIRECTION) => Image(I::LevelOfDetail(0));
    "CalculateLevelOfDetailUnclamped": SAMPLED FIXED FLOAT(ANY_SAMPLER, DIRECTION) => Image(I::LevelOfDetail(1));
    "GetSamplePosition": MULTISAMPLED FIXED FLOAT2(SAMPLE_INDEX) => Image(I::SamplePosition);
    "SubpassLoad":
        SUBPASS FIXED ELEMENT() => Image(I::SubpassLoad),
        SUBPASS_MULTISAMPLED FIXED ELEMENT(SAMPLE_INDEX) => Image(I::SubpassLoad);

    // Images and buffers. An image's `GetDimensions` checks its own arguments.
    "Load":
        ADDRESSED FIXED ELEMENT(LOCATION, SAMPLE_INDEX; OFFSET, STATUS) => Image(I::Load),
        INDEXED FIXED ELEMENT(UINT) => Rewrite(Re::Element),
        INDEXED FIXED ELEMENT(UINT, OUT_UINT) => NO_STATUS,
        BYTES FIXED EXPLICIT(UINT) => Buffer(B::LoadBytes),
        BYTES FIXED EXPLICIT(UINT, OUT_UINT) => NO_STATUS;
    "GetDimensions":
        IMAGE FIXED VOID() => Image(I::Dimensions),
        STRUCTURED FIXED VOID(OUT_UINT, OUT_UINT) => Buffer(B::Dimensions),
        BYTES FIXED VOID(OUT_UINT) => Buffer(B::Dimensions);

    // Structured buffers, streams and pointers.
    "IncrementCounter": COUNTED FIXED UINT() => Buffer(B::Increment);
    "DecrementCounter": COUNTED FIXED UINT() => Buffer(B::Decrement);
    "Consume": CONSUME FIXED ELEMENT() => Buffer(B::Consume);
    "Append":
        APPEND FIXED VOID(ELEMENT) => Buffer(B::Append),
        STREAM FIXED VOID(ELEMENT) => Pipeline(P::EmitVertex);
    "RestartStrip": STREAM FIXED VOID() => Pipeline(P::EndPrimitive);
    "Get":
        POINTER FIXED ELEMENT() => Rewrite(Re::Contents),
        ONE_RECORD FIXED ELEMENT() => Rewrite(Re::Element),
        RECORDS FIXED ELEMENT(; UINT) => Rewrite(Re::Element);

    // Work graphs.
    "Count": COUNTED_INPUT FIXED UINT() => Node(N::Count);
    "FinishedCrossGroupSharing": SHARED_INPUT FIXED BOOL() => Node(N::FinishSharing);
    "IsValid": ANY_OUTPUT FIXED BOOL() => Node(N::IsValid);
    "GetGroupNodeOutputRecords": OUTPUT FIXED GROUP_RECORDS(UINT) => Node(N::Allocate(Scope::Workgroup));
    "GetThreadNodeOutputRecords": OUTPUT FIXED THREAD_RECORDS(UINT) => Node(N::Allocate(Scope::Invocation));
    "GroupIncrementOutputCount": EMPTY_OUTPUT FIXED VOID(UINT) => Node(N::Allocate(Scope::Workgroup));
    "ThreadIncrementOutputCount": EMPTY_OUTPUT FIXED VOID(UINT) => Node(N::Allocate(Scope::Invocation));
    "OutputComplete": OUTPUT_RECORDS FIXED VOID() => Node(N::Complete);

    // Byte-address buffers.
    "Load2": BYTES FIXED UINT2(UINT) => Buffer(B::LoadBytes), BYTES FIXED UINT2(UINT, OUT_UINT) => NO_STATUS;
    "Load3": BYTES FIXED UINT3(UINT) => Buffer(B::LoadBytes), BYTES FIXED UINT3(UINT, OUT_UINT) => NO_STATUS;
    "Load4": BYTES FIXED UINT4(UINT) => Buffer(B::LoadBytes), BYTES FIXED UINT4(UINT, OUT_UINT) => NO_STATUS;
    "Store": WRITABLE_BYTES FIXED VOID(UINT, EXPLICIT) => Buffer(B::StoreBytes);
    "Store2": WRITABLE_BYTES FIXED VOID(UINT, UINT2) => Buffer(B::StoreBytes);
    "Store3": WRITABLE_BYTES FIXED VOID(UINT, UINT3) => Buffer(B::StoreBytes);
    "Store4": WRITABLE_BYTES FIXED VOID(UINT, UINT4) => Buffer(B::StoreBytes);
    "InterlockedAdd": WRITABLE_BYTES FIXED VOID(UINT, UINT; OUT_UINT) => ADD;
    "InterlockedAnd": WRITABLE_BYTES FIXED VOID(UINT, UINT; OUT_UINT) => AND;
    "InterlockedOr": WRITABLE_BYTES FIXED VOID(UINT, UINT; OUT_UINT) => OR;
    "InterlockedXor": WRITABLE_BYTES FIXED VOID(UINT, UINT; OUT_UINT) => XOR;
    "InterlockedMin": WRITABLE_BYTES WORD VOID(UINT, T; OUT_T) => MIN;
    "InterlockedMax": WRITABLE_BYTES WORD VOID(UINT, T; OUT_T) => MAX;
    "InterlockedExchange": WRITABLE_BYTES FIXED VOID(UINT, UINT, OUT_UINT) => Atomic(A::Exchange);
    "InterlockedExchangeFloat": WRITABLE_BYTES FIXED VOID(UINT, FLOAT, OUT_FLOAT) => Atomic(A::Exchange);
    "InterlockedCompareStore": WRITABLE_BYTES FIXED VOID(UINT, UINT, UINT) => Atomic(A::CompareExchange);
    "InterlockedCompareExchange": WRITABLE_BYTES FIXED VOID(UINT, UINT, UINT, OUT_UINT) => Atomic(A::CompareExchange);
    "InterlockedCompareStoreFloatBitwise": WRITABLE_BYTES FIXED VOID(UINT, FLOAT, FLOAT) => Atomic(A::CompareExchange);
    "InterlockedCompareExchangeFloatBitwise":
        WRITABLE_BYTES FIXED VOID(UINT, FLOAT, FLOAT, OUT_FLOAT) => Atomic(A::CompareExchange);
    "InterlockedAdd64": WRITABLE_BYTES FIXED VOID(UINT, UINT64; OUT_UINT64) => ADD;
    "InterlockedAnd64": WRITABLE_BYTES FIXED VOID(UINT, UINT64; OUT_UINT64) => AND;
    "InterlockedOr64": WRITABLE_BYTES FIXED VOID(UINT, UINT64; OUT_UINT64) => OR;
    "InterlockedXor64": WRITABLE_BYTES FIXED VOID(UINT, UINT64; OUT_UINT64) => XOR;
    "InterlockedMin64": WRITABLE_BYTES DOUBLE_WORD VOID(UINT, T; OUT_T) => MIN;
    "InterlockedMax64": WRITABLE_BYTES DOUBLE_WORD VOID(UINT, T; OUT_T) => MAX;
    "InterlockedExchange64": WRITABLE_BYTES FIXED VOID(UINT, UINT64, OUT_UINT64) => Atomic(A::Exchange);
    "InterlockedCompareStore64": WRITABLE_BYTES FIXED VOID(UINT, UINT64, UINT64) => Atomic(A::CompareExchange);
    "InterlockedCompareExchange64":
        WRITABLE_BYTES FIXED VOID(UINT, UINT64, UINT64, OUT_UINT64) => Atomic(A::CompareExchange);

    // Hit objects.
    "IsHit": HIT FIXED BOOL() => Hit(H::Is(Op::HitObjectIsHitEXT));
    "IsMiss": HIT FIXED BOOL() => Hit(H::Is(Op::HitObjectIsMissEXT));
    "IsNop": HIT FIXED BOOL() => Hit(H::Is(Op::HitObjectIsEmptyEXT));
    "GetRayFlags": HIT FIXED UINT() => Hit(H::OfRay(Op::HitObjectGetRayFlagsEXT));
    "GetRayTMin": HIT FIXED FLOAT() => Hit(H::OfRay(Op::HitObjectGetRayTMinEXT));
    "GetRayTCurrent": HIT FIXED FLOAT() => Hit(H::OfRay(Op::HitObjectGetRayTMaxEXT));
    "GetWorldRayOrigin": HIT FIXED FLOAT3() => Hit(H::OfRay(Op::HitObjectGetWorldRayOriginEXT));
    "GetWorldRayDirection": HIT FIXED FLOAT3() => Hit(H::OfRay(Op::HitObjectGetWorldRayDirectionEXT));
    "GetObjectToWorld3x4": HIT FIXED FLOAT3X4() => Hit(H::OfSurface(Op::HitObjectGetObjectToWorldEXT));
    "GetObjectToWorld4x3": HIT FIXED FLOAT4X3() => Hit(H::OfSurface(Op::HitObjectGetObjectToWorldEXT));
    "GetWorldToObject3x4": HIT FIXED FLOAT3X4() => Hit(H::OfSurface(Op::HitObjectGetWorldToObjectEXT));
    "GetWorldToObject4x3": HIT FIXED FLOAT4X3() => Hit(H::OfSurface(Op::HitObjectGetWorldToObjectEXT));
    "GetInstanceIndex": HIT FIXED UINT() => Hit(H::OfSurface(Op::HitObjectGetInstanceIdEXT));
    "GetInstanceID": HIT FIXED UINT() => Hit(H::OfSurface(Op::HitObjectGetInstanceCustomIndexEXT));
    "GetGeometryIndex": HIT FIXED UINT() => Hit(H::OfSurface(Op::HitObjectGetGeometryIndexEXT));
    "GetPrimitiveIndex": HIT FIXED UINT() => Hit(H::OfSurface(Op::HitObjectGetPrimitiveIndexEXT));
    "GetHitKind": HIT FIXED UINT() => Hit(H::OfSurface(Op::HitObjectGetHitKindEXT));
    "GetObjectRayOrigin":
        HIT FIXED FLOAT3() => Hit(H::Either(Op::HitObjectGetObjectRayOriginEXT, Op::HitObjectGetWorldRayOriginEXT));
    "GetObjectRayDirection":
        HIT FIXED FLOAT3() => Hit(H::Either(Op::HitObjectGetObjectRayDirectionEXT, Op::HitObjectGetWorldRayDirectionEXT));
    "GetAttributes": HIT FIXED VOID(OUT_STRUCT) => Hit(H::Attributes);
    "GetShaderTableIndex": HIT FIXED UINT() => Hit(H::TableIndex);
    "SetShaderTableIndex": HIT FIXED VOID(UINT) => Hit(H::SetTableIndex);
    "LoadLocalRootTableConstant": HIT FIXED UINT(UINT) => Hit(H::RootConstant);

    // Ray queries.
    "TraceRayInline": QUERY FIXED VOID(SCENE, UINT, UINT, RAY) => Query(Q::Initialize);
    "CommitProceduralPrimitiveHit": QUERY FIXED VOID(FLOAT) => Query(Q::Plain(Op::RayQueryGenerateIntersectionKHR));
    "CandidateProceduralPrimitiveNonOpaque": QUERY FIXED BOOL() => Query(Q::NonOpaque);
    "Proceed": QUERY FIXED BOOL() => Query(Q::Plain(Op::RayQueryProceedKHR));
    "Abort": QUERY FIXED VOID() => Query(Q::Plain(Op::RayQueryTerminateKHR));
    "CommitNonOpaqueTriangleHit": QUERY FIXED VOID() => Query(Q::Plain(Op::RayQueryConfirmIntersectionKHR));
    "RayFlags": QUERY FIXED UINT() => Query(Q::Plain(Op::RayQueryGetRayFlagsKHR));
    "RayTMin": QUERY FIXED FLOAT() => Query(Q::Plain(Op::RayQueryGetRayTMinKHR));
    "WorldRayOrigin": QUERY FIXED FLOAT3() => Query(Q::Plain(Op::RayQueryGetWorldRayOriginKHR));
    "WorldRayDirection": QUERY FIXED FLOAT3() => Query(Q::Plain(Op::RayQueryGetWorldRayDirectionKHR));
    "CandidateType": QUERY FIXED UINT() => Query(Q::Candidate(Op::RayQueryGetIntersectionTypeKHR));
    "CandidateTriangleRayT": QUERY FIXED FLOAT() => Query(Q::Candidate(Op::RayQueryGetIntersectionTKHR));
    "CandidateInstanceIndex": QUERY FIXED UINT() => Query(Q::Candidate(Op::RayQueryGetIntersectionInstanceIdKHR));
    "CandidateInstanceID": QUERY FIXED UINT() => Query(Q::Candidate(Op::RayQueryGetIntersectionInstanceCustomIndexKHR));
    "CandidateInstanceContributionToHitGroupIndex": QUERY FIXED UINT() => Query(Q::Candidate(RECORD_OFFSET));
    "CandidateGeometryIndex": QUERY FIXED UINT() => Query(Q::Candidate(Op::RayQueryGetIntersectionGeometryIndexKHR));
    "CandidatePrimitiveIndex": QUERY FIXED UINT() => Query(Q::Candidate(Op::RayQueryGetIntersectionPrimitiveIndexKHR));
    "CandidateTriangleBarycentrics":
        QUERY FIXED FLOAT2() => Query(Q::Candidate(Op::RayQueryGetIntersectionBarycentricsKHR));
    "CandidateTriangleFrontFace": QUERY FIXED BOOL() => Query(Q::Candidate(Op::RayQueryGetIntersectionFrontFaceKHR));
    "CandidateObjectRayOrigin":
        QUERY FIXED FLOAT3() => Query(Q::Candidate(Op::RayQueryGetIntersectionObjectRayOriginKHR));
    "CandidateObjectRayDirection":
        QUERY FIXED FLOAT3() => Query(Q::Candidate(Op::RayQueryGetIntersectionObjectRayDirectionKHR));
    "CandidateObjectToWorld3x4":
        QUERY FIXED FLOAT3X4() => Query(Q::Candidate(Op::RayQueryGetIntersectionObjectToWorldKHR));
    "CandidateObjectToWorld4x3":
        QUERY FIXED FLOAT4X3() => Query(Q::Candidate(Op::RayQueryGetIntersectionObjectToWorldKHR));
    "CandidateWorldToObject3x4":
        QUERY FIXED FLOAT3X4() => Query(Q::Candidate(Op::RayQueryGetIntersectionWorldToObjectKHR));
    "CandidateWorldToObject4x3":
        QUERY FIXED FLOAT4X3() => Query(Q::Candidate(Op::RayQueryGetIntersectionWorldToObjectKHR));
    "CommittedStatus": QUERY FIXED UINT() => Query(Q::Committed(Op::RayQueryGetIntersectionTypeKHR));
    "CommittedRayT": QUERY FIXED FLOAT() => Query(Q::Committed(Op::RayQueryGetIntersectionTKHR));
    "CommittedInstanceIndex": QUERY FIXED UINT() => Query(Q::Committed(Op::RayQueryGetIntersectionInstanceIdKHR));
    "CommittedInstanceID": QUERY FIXED UINT() => Query(Q::Committed(Op::RayQueryGetIntersectionInstanceCustomIndexKHR));
    "CommittedInstanceContributionToHitGroupIndex": QUERY FIXED UINT() => Query(Q::Committed(RECORD_OFFSET));
    "CommittedGeometryIndex": QUERY FIXED UINT() => Query(Q::Committed(Op::RayQueryGetIntersectionGeometryIndexKHR));
    "CommittedPrimitiveIndex": QUERY FIXED UINT() => Query(Q::Committed(Op::RayQueryGetIntersectionPrimitiveIndexKHR));
    "CommittedTriangleBarycentrics":
        QUERY FIXED FLOAT2() => Query(Q::Committed(Op::RayQueryGetIntersectionBarycentricsKHR));
    "CommittedTriangleFrontFace": QUERY FIXED BOOL() => Query(Q::Committed(Op::RayQueryGetIntersectionFrontFaceKHR));
    "CommittedObjectRayOrigin":
        QUERY FIXED FLOAT3() => Query(Q::Committed(Op::RayQueryGetIntersectionObjectRayOriginKHR));
    "CommittedObjectRayDirection":
        QUERY FIXED FLOAT3() => Query(Q::Committed(Op::RayQueryGetIntersectionObjectRayDirectionKHR));
    "CommittedObjectToWorld3x4":
        QUERY FIXED FLOAT3X4() => Query(Q::Committed(Op::RayQueryGetIntersectionObjectToWorldKHR));
    "CommittedObjectToWorld4x3":
        QUERY FIXED FLOAT4X3() => Query(Q::Committed(Op::RayQueryGetIntersectionObjectToWorldKHR));
    "CommittedWorldToObject3x4":
        QUERY FIXED FLOAT3X4() => Query(Q::Committed(Op::RayQueryGetIntersectionWorldToObjectKHR));
    "CommittedWorldToObject4x3":
        QUERY FIXED FLOAT4X3() => Query(Q::Committed(Op::RayQueryGetIntersectionWorldToObjectKHR));
};
