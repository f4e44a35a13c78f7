//! The signatures of SPIR-V's instructions and of `GLSL.std.450`. What they cannot say is left to the other files.

use rspirv::spirv::{GlslStd450Op as Glsl, Op, StorageClass};

use super::features::Set;
use super::module::{Inst, Module};
use super::shapes::{BOOL, COOPERATIVE, FLOAT, INTEGER, MATRIX, SCALAR, VECTOR};
use super::signatures::Want::{Array, ComponentOf, FirstMember, Opaque, PointerTo, Same};
use super::signatures::*;
use super::stages::Stages;
use super::{Checked, arithmetic};

/// Each row is `OPCODES => RESULT [OPERANDS] in STAGES;`, and the stages may be left out.
macro_rules! signatures {
    ($name:ident($set:ident): $($($op:ident)|+ => $result:expr, [$($operand:expr),*] $(in $stages:ident)?;)*) => {
        pub(super) fn $name(op: $set) -> Option<&'static Signature> {
            Some(match op {
                $($($set::$op)|+ => &const {
                    Signature {
                        result: $result,
                        operands: &const { [$($operand),*] },
                        stages: Stages::ALL$(.intersection(Stages::$stages))?,
                    }
                },)*
                _ => return None,
            })
        }
    };
}

const SAME: Want = Same(RESULT);
const VALUES: Want = Want::of(BOOL | INTEGER | FLOAT, SCALAR | VECTOR);
const ANY_VECTOR: Want = Want::of(BOOL | INTEGER | FLOAT, VECTOR);
const FLOAT_VECTOR: Want = Want::of(FLOAT, VECTOR);
const FLOAT_MATRIX: Want = Want::of(FLOAT, MATRIX);
const COOPERATIVE_MATRIX: Want = Want::of(INTEGER | FLOAT, COOPERATIVE);
// These take cooperative matrices too, element by element.
const EACH_FLOAT: Want = FLOATS.or_cooperative();
const EACH_INT: Want = INTS.or_cooperative();
const EACH_UINT: Want = UINTS.or_cooperative();
/// Integer operations do not mind the sign of their operands.
const LIKE: Want = INTS.size_of(RESULT);
const EACH_LIKE: Want = EACH_INT.size_of(RESULT);

const LONG_VECTOR: Want = Opaque(Op::TypeVectorIdEXT);
const TENSOR_LAYOUT: Want = Opaque(Op::TypeTensorLayoutNV);
const OFFSET: Want = INT.bits(32 | 64);
const FIXED: Want = I32.constant();

const STRUCT: Want = Opaque(Op::TypeStruct);
const IMAGE: Want = Opaque(Op::TypeImage);
const SAMPLED: Want = Opaque(Op::TypeSampledImage);
const COORDINATE: Want = FLOATS.bits(32);
const TEXEL_INDEX: Want = INTS.bits(32);
const GROUP: Want = Want::ExecutionScope;
const BALLOT: Want = UINT.vector(4);

const F3: Want = F32.vector(3);
const TRANSFORM: Want = F3.columns(4);
const SCENE: Want = Opaque(Op::TypeAccelerationStructureKHR);
const QUERY: Want = PointerTo(&Opaque(Op::TypeRayQueryKHR));
/// Whether the candidate or the committed hit is meant.
const WHICH: Want = I32.constant();
const PAYLOAD: Want = Want::Variable(&[StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR]);
const CALLABLE_DATA: Want = Want::Variable(&[StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR]);
const HIT: Want = PointerTo(&Opaque(Op::TypeHitObjectEXT));
const HIT_NV: Want = PointerTo(&Opaque(Op::TypeHitObjectNV));
const ATTRIBUTES: Want = Want::Variable(&[StorageClass::HitObjectAttributeEXT]);
const ATTRIBUTES_NV: Want = Want::Variable(&[StorageClass::HitObjectAttributeNV]);

signatures! { signature(Op):
    ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => BOOLEAN, [];
    ConstantSampler => Opaque(Op::TypeSampler), [];
    ConstantSizeOfEXT => INT.bits(32 | 64), [];

    FNegate | FAdd | FSub | FMul | FDiv => EACH_FLOAT, [SAME, SAME];
    FRem | FMod | FmaKHR => FLOATS, [SAME, SAME, SAME];
    SNegate | IAdd | ISub | IMul | SDiv => EACH_INT, [EACH_LIKE, EACH_LIKE];
    SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd | Not => INTS, [LIKE, LIKE];
    UDiv => EACH_UINT, [SAME, SAME];
    UMod => UINTS, [SAME, SAME];
    IAddCarry | ISubBorrow | UMulExtended | SMulExtended => STRUCT, [FirstMember, FirstMember];
    ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => INTS, [LIKE, INTS.lanes_of(RESULT)];
    BitFieldInsert => INTS, [SAME, SAME, INT, INT];
    BitFieldSExtract | BitFieldUExtract | BitReverse => INTS, [SAME, INT, INT];
    BitCount => INTS, [INTS.lanes_of(RESULT)];

    Dot => REAL, [FLOAT_VECTOR.components_of(RESULT), Same(1)];
    VectorTimesScalar => FLOAT_VECTOR, [SAME, ComponentOf(RESULT)];
    MatrixTimesScalar => Want::of(INTEGER | FLOAT, MATRIX | COOPERATIVE), [SAME, ComponentOf(RESULT)];
    VectorTimesMatrix => FLOAT_VECTOR, [FLOAT_VECTOR.components_of(RESULT), FLOAT_MATRIX.components_of(RESULT)];
    MatrixTimesVector => FLOAT_VECTOR, [FLOAT_MATRIX.components_of(RESULT), FLOAT_VECTOR.components_of(RESULT)];
    MatrixTimesMatrix | Transpose =>
        FLOAT_MATRIX, [FLOAT_MATRIX.components_of(RESULT), FLOAT_MATRIX.components_of(RESULT)];
    OuterProduct => FLOAT_MATRIX, [FLOAT_VECTOR.components_of(RESULT), FLOAT_VECTOR.components_of(RESULT)];
    SDot | SUDot => INT, [INTS, INTS.size_of(1)];
    UDot => UINT, [INTS, INTS.size_of(1)];
    SDotAccSat | SUDotAccSat => INT, [INTS, INTS.size_of(1), SAME];
    UDotAccSat => UINT, [INTS, INTS.size_of(1), SAME];

    CooperativeMatrixMulAddKHR | CooperativeMatrixMulAddNV =>
        COOPERATIVE_MATRIX, [COOPERATIVE_MATRIX, COOPERATIVE_MATRIX, COOPERATIVE_MATRIX];
    CooperativeMatrixLoadKHR => COOPERATIVE_MATRIX, [ANY, INT.constant(), INT];
    CooperativeMatrixStoreKHR => ANY, [ANY, COOPERATIVE_MATRIX, INT.constant(), INT];
    CooperativeMatrixLoadNV => COOPERATIVE_MATRIX, [ANY, INT, BOOLEAN.constant()];
    CooperativeMatrixStoreNV => ANY, [ANY, COOPERATIVE_MATRIX, INT, BOOLEAN.constant()];
    CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV => U32, [];
    CooperativeMatrixConvertNV | CooperativeMatrixTransposeNV | CooperativeMatrixReduceNV
        | CooperativeMatrixPerElementOpNV => COOPERATIVE_MATRIX, [COOPERATIVE_MATRIX];
    CooperativeVectorLoadNV => LONG_VECTOR, [ANY, OFFSET];
    CooperativeVectorStoreNV | CooperativeVectorReduceSumAccumulateNV => ANY, [ANY, OFFSET, LONG_VECTOR];
    CooperativeVectorOuterProductAccumulateNV => ANY, [ANY, OFFSET, LONG_VECTOR, LONG_VECTOR, I32, I32, I32];
    CooperativeVectorMatrixMulNV =>
        LONG_VECTOR, [LONG_VECTOR, FIXED, ANY, OFFSET, FIXED, FIXED, FIXED, FIXED, BOOLEAN.constant()];
    CooperativeVectorMatrixMulAddNV => LONG_VECTOR,
        [LONG_VECTOR, FIXED, ANY, OFFSET, FIXED, ANY, OFFSET, FIXED, FIXED, FIXED, FIXED, BOOLEAN.constant()];
    CooperativeMatrixLoadTensorNV => COOPERATIVE_MATRIX, [PointerTo(&ANY), SAME, TENSOR_LAYOUT];
    CooperativeMatrixStoreTensorNV => ANY, [PointerTo(&ANY), COOPERATIVE_MATRIX, TENSOR_LAYOUT];
    CompositeConstructCoopMatQCOM => COOPERATIVE_MATRIX, [Array(&NUMBERS, 0)];
    CompositeExtractCoopMatQCOM => Array(&NUMBERS, 0), [COOPERATIVE_MATRIX];
    BitCastArrayQCOM | ExtractSubArrayQCOM => Array(&NUMBERS, 0), [Array(&NUMBERS, 0), I32];
    CreateTensorLayoutNV | TensorLayoutSetDimensionNV | TensorLayoutSetStrideNV | TensorLayoutSetBlockSizeNV
        | TensorLayoutSliceNV | TensorLayoutSetClampValueNV => TENSOR_LAYOUT, [SAME, I32];
    CreateTensorViewNV | TensorViewSetDimensionNV | TensorViewSetStrideNV | TensorViewSetClipNV =>
        Opaque(Op::TypeTensorViewNV), [SAME, I32, I32, I32, I32];
    // No rule speaks of an instruction that is given a real tensor, so this only refuses other things.
    TensorReadARM | TensorWriteARM | TensorQuerySizeARM => ANY, [Opaque(Op::TypeTensorARM)];
    TypeTensorLayoutNV => ANY, [FIXED, FIXED];
    TypeTensorViewNV => ANY, [FIXED, BOOLEAN.constant(), FIXED, FIXED, FIXED, FIXED, FIXED];

    ConvertFToU => EACH_UINT, [EACH_FLOAT.lanes_of(RESULT)];
    ConvertFToS => EACH_INT, [EACH_FLOAT.lanes_of(RESULT)];
    ConvertSToF | ConvertUToF => EACH_FLOAT, [EACH_INT.lanes_of(RESULT)];
    UConvert => EACH_UINT, [EACH_INT.lanes_of(RESULT)];
    SConvert => EACH_INT, [EACH_INT.lanes_of(RESULT)];
    FConvert => EACH_FLOAT, [EACH_FLOAT.lanes_of(RESULT)];
    QuantizeToF16 => FLOATS.bits(32), [SAME];
    ConvertPtrToU => UINT, [PointerTo(&ANY)];
    ConvertUToPtr => PointerTo(&ANY), [INT];
    ConvertUToAccelerationStructureKHR => SCENE, [];

    Any | All => BOOLEAN, [Want::of(BOOL, VECTOR)];
    LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => BOOLS, [SAME, SAME];
    IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan | SLessThan
        | ULessThanEqual | SLessThanEqual => BOOLS, [INTS.lanes_of(RESULT), INTS.size_of(1)];
    FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual | FOrdLessThan | FUnordLessThan | FOrdGreaterThan
        | FUnordGreaterThan | FOrdLessThanEqual | FUnordLessThanEqual | FOrdGreaterThanEqual | FUnordGreaterThanEqual
        | IsNan | IsInf | IsFinite | IsNormal | SignBitSet | LessOrGreater | Ordered | Unordered =>
        BOOLS, [FLOATS.lanes_of(RESULT), Same(1)];
    Select => ANY, [BOOLS, SAME, SAME];
    AssumeTrueKHR => ANY, [BOOLEAN];
    ExpectKHR => Want::of(BOOL | INTEGER, SCALAR | VECTOR), [SAME, SAME];

    VectorExtractDynamic => ComponentOf(1), [ANY_VECTOR, INT];
    VectorInsertDynamic => ANY_VECTOR, [SAME, ComponentOf(RESULT), INT];
    VectorShuffle => ANY_VECTOR, [ANY_VECTOR.components_of(RESULT), ANY_VECTOR.components_of(RESULT)];
    CompositeInsert => ANY, [ANY, SAME];
    CopyObject => ANY, [SAME];
    Load => ANY, [PointerTo(&ANY)];
    Store => ANY, [PointerTo(&ANY)];
    CopyMemory | CopyMemorySized => ANY, [PointerTo(&ANY), PointerTo(&ANY)];
    ArrayLength => UINT.bits(32 | 64), [PointerTo(&STRUCT)];
    UntypedArrayLengthKHR => UINT.bits(32 | 64), [ANY, Opaque(Op::TypeUntypedPointerKHR)];
    PtrEqual | PtrNotEqual => BOOLEAN, [PointerTo(&ANY), PointerTo(&ANY)];
    PtrDiff => INT, [PointerTo(&ANY), Same(1)];
    BufferPointerEXT => PointerTo(&ANY), [Opaque(Op::TypeUntypedPointerKHR)];
    RawAccessChainNV => PointerTo(&VALUES), [PointerTo(&ANY), INT.constant(), I32, I32];

    BranchConditional => ANY, [BOOLEAN];
    Switch => ANY, [INT];
    Kill | TerminateInvocation | DemoteToHelperInvocation | BeginInvocationInterlockEXT | EndInvocationInterlockEXT =>
        ANY, [] in PIXEL;
    IsHelperInvocationEXT => BOOLEAN, [] in PIXEL;
    DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => FLOATS, [SAME];
    EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive => ANY, [INT.constant()] in GEOMETRY;
    SetMeshOutputsEXT => ANY, [U32, U32] in MESH;
    EmitMeshTasksEXT =>
        ANY, [U32, U32, U32, Want::Variable(&[StorageClass::TaskPayloadWorkgroupEXT])] in AMPLIFICATION;

    SampledImage => SAMPLED, [IMAGE, Opaque(Op::TypeSampler)];
    Image => IMAGE, [SAMPLED];
    ImageSampleImplicitLod | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod | ImageSparseSampleImplicitLod =>
        ANY, [SAMPLED, COORDINATE];
    ImageSampleExplicitLod | ImageSparseSampleExplicitLod => ANY, [SAMPLED, NUMBERS.bits(32)];
    ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod | ImageSparseSampleDrefImplicitLod | ImageSparseSampleDrefExplicitLod
        | ImageDrefGather | ImageSparseDrefGather => ANY, [SAMPLED, COORDINATE, F32];
    ImageGather | ImageSparseGather => ANY, [SAMPLED, COORDINATE, I32];
    ImageFetch | ImageSparseFetch => ANY, [IMAGE, TEXEL_INDEX];
    ImageRead | ImageSparseRead => ANY, [IMAGE, NUMBERS.bits(32)];
    ImageWrite => ANY, [IMAGE, NUMBERS.bits(32), NUMBERS];
    ImageTexelPointer => PointerTo(&ANY), [PointerTo(&IMAGE), TEXEL_INDEX, INT];
    UntypedImageTexelPointerEXT => PointerTo(&ANY), [ANY, Opaque(Op::TypeUntypedPointerKHR), TEXEL_INDEX, INT];
    ImageQuerySizeLod | ImageQuerySize => INTS, [IMAGE, I32];
    ImageQueryLevels | ImageQuerySamples => INT, [IMAGE];
    ImageQueryLod => REAL.vector(2), [SAMPLED, COORDINATE];
    ImageSparseTexelsResident => BOOLEAN, [INT];
    ImageSampleWeightedQCOM => REAL.vector(4), [SAMPLED, COORDINATE, SAMPLED];
    ImageBoxFilterQCOM => REAL.vector(4), [SAMPLED, COORDINATE, COORDINATE];
    ImageBlockMatchSSDQCOM | ImageBlockMatchSADQCOM | ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM
        | ImageBlockMatchGatherSSDQCOM | ImageBlockMatchGatherSADQCOM =>
        REAL.vector(4), [SAMPLED, I32.vector(2), SAMPLED, I32.vector(2), I32.vector(2)];
    ColorAttachmentReadEXT => NUMBERS, [IMAGE, I32] in PIXEL;
    DepthAttachmentReadEXT => F32, [I32] in PIXEL;
    StencilAttachmentReadEXT => I32, [I32] in PIXEL;

    AtomicLoad => Want::of(INTEGER | FLOAT, SCALAR), [PointerTo(&ANY)];
    AtomicStore => ANY, [PointerTo(&ANY), ANY, ANY, Want::of(INTEGER | FLOAT, SCALAR)];
    AtomicExchange => NUMBERS, [PointerTo(&ANY), ANY, ANY, SAME];
    AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => FLOATS, [PointerTo(&ANY), ANY, ANY, SAME];
    AtomicCompareExchange | AtomicCompareExchangeWeak => INT, [PointerTo(&ANY), ANY, ANY, ANY, SAME, SAME];
    AtomicIIncrement | AtomicIDecrement | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax
        | AtomicAnd | AtomicOr | AtomicXor => INT, [PointerTo(&ANY), ANY, ANY, SAME];
    ControlBarrier => ANY, [GROUP];
    ControlBarrierArriveINTEL | ControlBarrierWaitINTEL => ANY, [GROUP] in COMPUTE;

    GroupNonUniformElect => BOOLEAN, [GROUP];
    GroupNonUniformAll | GroupNonUniformAny | GroupAll | GroupAny => BOOLEAN, [GROUP, BOOLEAN];
    GroupNonUniformAllEqual => BOOLEAN, [GROUP, VALUES];
    GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR | SubgroupAllKHR | SubgroupAnyKHR => BOOLEAN, [BOOLEAN];
    GroupNonUniformBroadcast | GroupNonUniformBroadcastFirst | GroupNonUniformShuffle | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp | GroupNonUniformShuffleDown | GroupNonUniformQuadBroadcast
        | GroupNonUniformRotateKHR => VALUES, [GROUP, SAME, UINT, UINT.constant()];
    GroupNonUniformQuadSwap => VALUES, [GROUP, SAME, UINT.constant()];
    GroupBroadcast => VALUES, [GROUP, SAME];
    GroupNonUniformBallot => BALLOT, [GROUP, BOOLEAN];
    GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => BOOLEAN, [GROUP, BALLOT, UINT];
    GroupNonUniformBallotBitCount => UINT, [GROUP, ANY, BALLOT];
    GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => UINT, [GROUP, BALLOT];
    GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformSMin | GroupNonUniformSMax | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor | GroupIAdd | GroupUMin | GroupSMin | GroupUMax
        | GroupSMax => INTS, [GROUP, ANY, SAME];
    GroupNonUniformUMin | GroupNonUniformUMax => UINTS, [GROUP, ANY, SAME];
    GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax | GroupFAdd | GroupFMin
        | GroupFMax => FLOATS, [GROUP, ANY, SAME];
    GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => BOOLS, [GROUP, ANY, SAME];

    TraceRayKHR => ANY, [SCENE, I32, I32, I32, I32, I32, F3, F32, F3, F32, PAYLOAD] in TRACERS;
    ExecuteCallableKHR => ANY, [U32, CALLABLE_DATA] in CALLERS;
    ReportIntersectionKHR => BOOLEAN, [F32, U32] in INTERSECTION;
    TraceNV => ANY, [SCENE, I32, I32, I32, I32, I32, F3, F32, F3, F32, I32] in TRACERS;
    ExecuteCallableNV => ANY, [I32, I32] in CALLERS;
    IgnoreIntersectionKHR | TerminateRayKHR | IgnoreIntersectionNV | TerminateRayNV => ANY, [] in ANY_HIT;

    RayQueryInitializeKHR => ANY, [QUERY, SCENE, I32, I32, F3, F32, F3, F32];
    RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR | RayQueryGenerateIntersectionKHR => ANY, [QUERY, F32];
    RayQueryProceedKHR | RayQueryGetIntersectionFrontFaceKHR | RayQueryGetIntersectionCandidateAABBOpaqueKHR
        | RayQueryIsSphereHitNV | RayQueryIsLSSHitNV => BOOLEAN, [QUERY, WHICH];
    RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR | RayQueryGetIntersectionSphereRadiusNV
        | RayQueryGetIntersectionLSSHitValueNV => F32, [QUERY, WHICH];
    RayQueryGetRayFlagsKHR | RayQueryGetIntersectionTypeKHR | RayQueryGetIntersectionInstanceCustomIndexKHR
        | RayQueryGetIntersectionInstanceIdKHR | RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | RayQueryGetIntersectionGeometryIndexKHR | RayQueryGetIntersectionPrimitiveIndexKHR
        | RayQueryGetIntersectionClusterIdNV => I32, [QUERY, WHICH];
    RayQueryGetWorldRayDirectionKHR | RayQueryGetWorldRayOriginKHR | RayQueryGetIntersectionObjectRayDirectionKHR
        | RayQueryGetIntersectionObjectRayOriginKHR | RayQueryGetIntersectionSpherePositionNV => F3, [QUERY, WHICH];
    RayQueryGetIntersectionBarycentricsKHR => F32.vector(2), [QUERY, WHICH];
    RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => TRANSFORM, [QUERY, WHICH];
    RayQueryGetIntersectionTriangleVertexPositionsKHR => Array(&F3, 3), [QUERY, WHICH];
    RayQueryGetIntersectionLSSPositionsNV => Array(&F3, 2), [QUERY, WHICH];
    RayQueryGetIntersectionLSSRadiiNV => Array(&F32, 2), [QUERY, WHICH];

    HitObjectIsEmptyEXT | HitObjectIsHitEXT | HitObjectIsMissEXT => BOOLEAN, [HIT] in TRACERS;
    HitObjectGetHitKindEXT | HitObjectGetPrimitiveIndexEXT | HitObjectGetGeometryIndexEXT | HitObjectGetInstanceIdEXT
        | HitObjectGetInstanceCustomIndexEXT | HitObjectGetShaderBindingTableRecordIndexEXT | HitObjectGetRayFlagsEXT =>
        I32, [HIT] in TRACERS;
    HitObjectGetCurrentTimeEXT | HitObjectGetRayTMaxEXT | HitObjectGetRayTMinEXT => F32, [HIT] in TRACERS;
    HitObjectGetObjectRayOriginEXT | HitObjectGetObjectRayDirectionEXT | HitObjectGetWorldRayOriginEXT
        | HitObjectGetWorldRayDirectionEXT => F3, [HIT] in TRACERS;
    HitObjectGetObjectToWorldEXT | HitObjectGetWorldToObjectEXT => TRANSFORM, [HIT] in TRACERS;
    HitObjectGetShaderRecordBufferHandleEXT => I32.vector(2), [HIT] in TRACERS;
    HitObjectGetIntersectionTriangleVertexPositionsEXT => Array(&F3, 3), [HIT] in TRACERS;
    HitObjectGetAttributesEXT => ANY, [HIT, ATTRIBUTES] in TRACERS;
    HitObjectRecordEmptyEXT | HitObjectSetShaderBindingTableRecordIndexEXT => ANY, [HIT, I32] in TRACERS;
    HitObjectRecordFromQueryEXT => ANY, [HIT, QUERY, I32, ATTRIBUTES, U32] in TRACERS;
    HitObjectRecordMissEXT | HitObjectRecordMissMotionEXT => ANY, [HIT, I32, U32, F3, F32, F3, F32, F32] in TRACERS;
    HitObjectExecuteShaderEXT => ANY, [HIT, PAYLOAD] in TRACERS;
    HitObjectTraceRayEXT => ANY, [HIT, SCENE, I32, I32, I32, I32, I32, F3, F32, F3, F32, PAYLOAD] in TRACERS;
    HitObjectTraceRayMotionEXT => ANY, [HIT, SCENE, I32, I32, I32, I32, I32, F3, F32, F3, F32, F32, PAYLOAD] in TRACERS;
    HitObjectReorderExecuteShaderEXT => ANY, [HIT, PAYLOAD, I32, I32] in RAY_GENERATION;
    HitObjectTraceReorderExecuteEXT =>
        ANY, [HIT, SCENE, I32, I32, I32, I32, I32, F3, F32, F3, F32, PAYLOAD, I32, I32] in RAY_GENERATION;
    HitObjectTraceMotionReorderExecuteEXT =>
        ANY, [HIT, SCENE, I32, I32, I32, I32, I32, F3, F32, F3, F32, F32, PAYLOAD, I32, I32] in RAY_GENERATION;
    ReorderThreadWithHitObjectEXT => ANY, [HIT, I32, I32] in RAY_GENERATION;
    ReorderThreadWithHintEXT | ReorderThreadWithHintNV => ANY, [I32, I32] in RAY_GENERATION;

    HitObjectIsEmptyNV | HitObjectIsHitNV | HitObjectIsMissNV | HitObjectIsSphereHitNV | HitObjectIsLSSHitNV =>
        BOOLEAN, [HIT_NV] in TRACERS;
    HitObjectGetHitKindNV | HitObjectGetPrimitiveIndexNV | HitObjectGetGeometryIndexNV | HitObjectGetInstanceIdNV
        | HitObjectGetInstanceCustomIndexNV | HitObjectGetShaderBindingTableRecordIndexNV | HitObjectGetClusterIdNV =>
        I32, [HIT_NV] in TRACERS;
    HitObjectGetCurrentTimeNV | HitObjectGetRayTMaxNV | HitObjectGetRayTMinNV | HitObjectGetSphereRadiusNV =>
        F32, [HIT_NV] in TRACERS;
    HitObjectGetObjectRayOriginNV | HitObjectGetObjectRayDirectionNV | HitObjectGetWorldRayOriginNV
        | HitObjectGetWorldRayDirectionNV | HitObjectGetSpherePositionNV => F3, [HIT_NV] in TRACERS;
    HitObjectGetObjectToWorldNV | HitObjectGetWorldToObjectNV => TRANSFORM, [HIT_NV] in TRACERS;
    HitObjectGetLSSPositionsNV => Array(&F3, 2), [HIT_NV] in TRACERS;
    HitObjectGetLSSRadiiNV => Array(&F32, 2), [HIT_NV] in TRACERS;
    HitObjectGetShaderRecordBufferHandleNV => I32.vector(2), [HIT_NV] in TRACERS;
    HitObjectRecordEmptyNV | HitObjectGetAttributesNV => ANY, [HIT_NV, ATTRIBUTES_NV] in TRACERS;
    HitObjectRecordMissNV | HitObjectRecordMissMotionNV => ANY, [HIT_NV, U32, F3, F32, F3, F32, F32] in TRACERS;
    HitObjectRecordHitNV =>
        ANY, [HIT_NV, SCENE, I32, I32, I32, I32, I32, I32, F3, F32, F3, F32, ATTRIBUTES_NV] in TRACERS;
    HitObjectRecordHitWithIndexNV =>
        ANY, [HIT_NV, SCENE, I32, I32, I32, I32, I32, F3, F32, F3, F32, ATTRIBUTES_NV] in TRACERS;
    HitObjectExecuteShaderNV => ANY, [HIT_NV, PAYLOAD] in TRACERS;
    HitObjectTraceRayNV => ANY, [HIT_NV, SCENE, I32, I32, I32, I32, I32, F3, F32, F3, F32, PAYLOAD] in TRACERS;
    HitObjectTraceRayMotionNV =>
        ANY, [HIT_NV, SCENE, I32, I32, I32, I32, I32, F3, F32, F3, F32, F32, PAYLOAD] in TRACERS;
    ReorderThreadWithHitObjectNV => ANY, [HIT_NV, I32, I32] in RAY_GENERATION;
}

signatures! { glsl_signature(Glsl):
    Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt | FMin | FMax | FClamp | FMix
        | Step | SmoothStep | Fma | Normalize | FaceForward | Reflect | NMin | NMax | NClamp =>
        FLOATS, [SAME, SAME, SAME];
    Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Atan2 | Pow
        | Exp | Log | Exp2 | Log2 => FLOATS.bits(16 | 32), [SAME, SAME];
    SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb => INTS, [LIKE, LIKE, LIKE];
    FindSMsb | FindUMsb => INTS.bits(32), [LIKE];
    Determinant => REAL, [FLOAT_MATRIX.components_of(RESULT)];
    MatrixInverse => FLOAT_MATRIX, [SAME];
    Modf => FLOATS, [SAME, PointerTo(&SAME)];
    Frexp => FLOATS, [SAME, PointerTo(&INTS.bits(32).lanes_of(RESULT))];
    ModfStruct | FrexpStruct => STRUCT, [FirstMember];
    Ldexp => FLOATS, [SAME, INTS.lanes_of(RESULT)];
    PackSnorm4x8 | PackUnorm4x8 => I32, [F32.vector(4)];
    PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => I32, [F32.vector(2)];
    PackDouble2x32 => REAL.bits(64), [I32.vector(2)];
    UnpackSnorm4x8 | UnpackUnorm4x8 => F32.vector(4), [I32];
    UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => F32.vector(2), [I32];
    UnpackDouble2x32 => I32.vector(2), [REAL.bits(64)];
    Length | Distance => REAL, [FLOATS.components_of(RESULT), Same(1)];
    Cross => REAL.vector(3), [SAME, SAME];
    Refract => FLOATS, [SAME, SAME, REAL];
    InterpolateAtCentroid | InterpolateAtSample => FLOATS, [PointerTo(&SAME), I32] in PIXEL;
    InterpolateAtOffset => FLOATS, [PointerTo(&SAME), REAL.bits(16 | 32).vector(2)] in PIXEL;
}

pub(super) fn check_extended(module: &Module, inst: &Inst) -> Checked {
    if matches!(module.features.set(inst.arg(0)), Some(Set::Printf)) {
        let (inst, format) = (Inst { name: "DebugPrintf", ..*inst }, module.def(inst.arg(2)));
        need_operand!(format.op == Op::String, inst, 0, "a string", module.show(format.ty));
    }
    let (Some(Set::Glsl), Some(op)) = (module.features.set(inst.arg(0)), Glsl::from_u32(inst.arg(1))) else {
        return Ok(());
    };
    let inst = &Inst { args: inst.args_from(2), ..*inst };
    let signature = glsl_signature(op);
    require!(signature.is_some(), inst, "{inst} is reserved, and cannot be used");
    signature.map_or(Ok(()), |signature| signature.check(module, inst))?;
    arithmetic::check_glsl(module, inst, op)
}
