//! What each operand of an instruction is for. rspirv's tables call every id an `IdRef`, and give it no name.

use rspirv::grammar::{LogicalOperand, OperandKind, OperandQuantifier};
use smallvec::SmallVec;

use super::{Instruction, Kind};
use crate::ir::{Glsl, Op};

/// How an argument becomes the id that an operand wants. Each has a mark in the notation below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Value,
    /// `=`: a constant takes the result's type.
    LikeResult,
    /// `.`: a constant takes the type of that part of the result.
    PartOfResult,
    /// `~`: a constant takes the type of the operand that it is compared with or stored in.
    LikePeer,
    /// `#`: a constant is a `uint`.
    Unsigned,
    /// `*`: the pointer to the argument.
    Pointer,
    /// `&`: the same, and the instruction writes through it.
    Target,
    /// `%`: a type.
    Type,
    /// `@`: a function.
    Function,
}

const MARKS: [(char, Role); 8] = [
    ('=', Role::LikeResult),
    ('.', Role::PartOfResult),
    ('~', Role::LikePeer),
    ('#', Role::Unsigned),
    ('*', Role::Pointer),
    ('&', Role::Target),
    ('%', Role::Type),
    ('@', Role::Function),
];

macro_rules! with_ray {
    ($before:literal, $after:literal) => {
        concat!($before, " origin least_distance direction greatest_distance ", $after)
    };
}

macro_rules! with_trace {
    ($before:literal, $after:literal) => {
        concat!(
            $before,
            " scene #flags #cull_mask #record_offset #record_stride #miss_index",
            " origin least_distance direction greatest_distance ",
            $after
        )
    };
}

/// A word for each operand from the first on: the mark of its role, then its name. Either may be missing.
#[rustfmt::skip]
fn core_notation(op: Op, name: &str) -> &'static str {
    use Op::*;
    let within = |first: Op, last: Op| (first..=last).contains(&op);
    match op {
        Constant | SpecConstant => "=value",
        ConstantComposite | SpecConstantComposite | CompositeConstruct => ".constituent",
        ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT | CompositeConstructReplicateEXT => ".value",
        CompositeExtract => "composite index",
        CompositeInsert => ".object composite index",
        VectorExtractDynamic => "vector index",
        VectorInsertDynamic => "vector .component index",
        VectorShuffle => "first_vector second_vector component",
        VectorTimesScalar => "vector .scalar",
        MatrixTimesScalar => "matrix .scalar",
        Select => "condition =first_choice =second_choice",
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => "=base =shift",
        BitFieldInsert => "=base =inserted_bits offset count",
        BitFieldSExtract | BitFieldUExtract => "=base offset count",
        CopyObject | BitwiseOr | BitwiseXor | BitwiseAnd | Not | BitReverse | FmaKHR | ExpectKHR => "= = =",
        IAddCarry | ISubBorrow | UMulExtended | SMulExtended => ". .",
        _ if within(SNegate, FMod) || within(LogicalEqual, LogicalNot) => "= =",
        _ if within(IEqual, FUnordGreaterThanEqual) || op == Dot => "~ ~",
        _ if within(SDot, SUDot) => "#first_vector #second_vector",
        _ if within(SDotAccSat, SUDotAccSat) => "#first_vector #second_vector =accumulator",
        FunctionCall => "@function argument",

        Load | ConvertPtrToU | GenericPtrMemSemantics | SizeOf | SubgroupBlockReadINTEL => "*pointer",
        Store | SubgroupBlockWriteINTEL => "&pointer ~object",
        CopyMemory => "&target *source",
        CopyMemorySized => "&target *source #size",
        AccessChain | InBoundsAccessChain => "*base index",
        PtrAccessChain | InBoundsPtrAccessChain => "*base element index",
        RawAccessChainNV => "*base #stride #index #offset",
        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => "%base_type *base index",
        UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR => "%base_type *base element index",
        UntypedVariableKHR => "storage_class %data_type initializer",
        UntypedArrayLengthKHR => "%structure *pointer member",
        UntypedImageTexelPointerEXT => "%image_type *image coordinate #sample",
        ArrayLength => "*structure member",
        PtrEqual | PtrNotEqual | PtrDiff => "* *",
        ConstantSizeOfEXT | CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV => "%type",

        AtomicLoad => "*pointer scope semantics",
        AtomicStore => "&pointer scope semantics ~value",
        AtomicCompareExchange | AtomicCompareExchangeWeak =>
            "&pointer scope semantics_if_equal semantics_if_unequal =value =comparator",
        _ if name.starts_with("Atomic") => "&pointer scope semantics =value",
        ControlBarrier | ControlBarrierArriveINTEL | ControlBarrierWaitINTEL => "execution_scope memory_scope semantics",

        SampledImage => "image sampler",
        ImageTexelPointer => "*image coordinate #sample",
        ImageWrite => "image coordinate texel",
        ImageFetch | ImageSparseFetch | ImageRead | ImageSparseRead => "image coordinate",
        ImageGather | ImageSparseGather => "sampled_image coordinate component",
        ImageQuerySizeLod => "image level",
        ImageQuerySize | ImageQueryLevels | ImageQuerySamples => "image",
        _ if name.starts_with("Image") && name.contains("Dref") => "sampled_image coordinate depth_reference",
        _ if name.starts_with("Image") && name.ends_with("Lod") => "sampled_image coordinate",

        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformBallot | GroupAll | GroupAny => "scope predicate",
        GroupNonUniformBroadcast | GroupNonUniformShuffle | GroupNonUniformQuadBroadcast => "scope =value #lane",
        GroupNonUniformBroadcastFirst | GroupBroadcast => "scope =value",
        GroupNonUniformShuffleXor => "scope =value #mask",
        GroupNonUniformShuffleUp | GroupNonUniformShuffleDown | GroupNonUniformRotateKHR =>
            "scope =value #delta #cluster_size",
        GroupNonUniformQuadSwap => "scope =value #direction",
        GroupNonUniformBallotBitExtract => "scope ballot #lane",
        _ if within(GroupNonUniformIAdd, GroupNonUniformLogicalXor) => "scope operation =value #cluster_size",
        _ if within(GroupIAdd, GroupSMax) || within(GroupIMulKHR, GroupLogicalXorKHR) || name.ends_with("UniformAMD") =>
            "scope operation =value",
        SetMeshOutputsEXT => "#vertex_count #primitive_count",
        EmitMeshTasksEXT => "#groups_in_x #groups_in_y #groups_in_z *payload",

        CooperativeMatrixLoadKHR => "*pointer #layout #stride",
        CooperativeMatrixStoreKHR => "&pointer matrix #layout #stride",
        CooperativeMatrixLoadNV => "*pointer #stride column_major_flag",
        CooperativeMatrixStoreNV => "&pointer matrix #stride column_major_flag",
        CooperativeMatrixLoadTensorNV => "*pointer matrix tensor_layout",
        CooperativeMatrixStoreTensorNV => "&pointer matrix tensor_layout",
        CooperativeMatrixMulAddKHR | CooperativeMatrixMulAddNV => "left_matrix right_matrix accumulator",
        CooperativeMatrixPerElementOpNV => "matrix @function argument",
        CooperativeMatrixReduceNV => "matrix reduction @function",
        CooperativeVectorLoadNV => "*pointer #offset",
        CooperativeVectorStoreNV | CooperativeVectorReduceSumAccumulateNV => "&pointer #offset vector",
        CooperativeVectorOuterProductAccumulateNV =>
            "&pointer #offset left_vector right_vector #layout #matrix_interpretation #stride",
        CooperativeVectorMatrixMulNV =>
            "input #input_interpretation *matrix #matrix_offset #matrix_interpretation \
             #rows #columns #layout transpose_flag #stride",
        CooperativeVectorMatrixMulAddNV =>
            "input #input_interpretation *matrix #matrix_offset #matrix_interpretation *bias #bias_offset \
             #bias_interpretation #rows #columns #layout transpose_flag #stride",

        TraceRayKHR => with_trace!("", "&payload"),
        TraceRayMotionNV => with_trace!("", "time &payload"),
        ExecuteCallableKHR => "#record_index &callable_data",
        ReportIntersectionKHR => "distance #hit_kind",
        RayQueryInitializeKHR => with_ray!("&query scene #flags #cull_mask", ""),
        RayQueryGenerateIntersectionKHR => "&query distance",
        RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR | RayQueryProceedKHR => "&query",
        _ if name.starts_with("RayQuery") => "*query #intersection",

        HitObjectTraceRayEXT | HitObjectTraceRayNV | HitObjectTraceReorderExecuteEXT =>
            with_trace!("&hit_object", "&payload #hint #hint_bits"),
        HitObjectTraceRayMotionEXT | HitObjectTraceRayMotionNV | HitObjectTraceMotionReorderExecuteEXT =>
            with_trace!("&hit_object", "time &payload #hint #hint_bits"),
        HitObjectRecordEmptyEXT | HitObjectRecordEmptyNV => "&hit_object",
        HitObjectRecordMissEXT | HitObjectRecordMissMotionEXT => with_ray!("&hit_object #flags #miss_index", "time"),
        HitObjectRecordMissNV | HitObjectRecordMissMotionNV => with_ray!("&hit_object #miss_index", "time"),
        HitObjectRecordFromQueryEXT => "&hit_object *query #record_index *attributes #hit_kind",
        HitObjectRecordHitNV => with_ray!(
            "&hit_object scene instance primitive geometry #hit_kind #record_offset #record_stride",
            "*attributes"),
        HitObjectRecordHitMotionNV => with_ray!(
            "&hit_object scene instance primitive geometry #hit_kind #record_offset #record_stride",
            "time *attributes"),
        HitObjectRecordHitWithIndexNV => with_ray!(
            "&hit_object scene instance primitive geometry #hit_kind #record_index", "*attributes"),
        HitObjectRecordHitWithIndexMotionNV => with_ray!(
            "&hit_object scene instance primitive geometry #hit_kind #record_index",
            "time *attributes"),
        HitObjectSetShaderBindingTableRecordIndexEXT => "&hit_object #record_index",
        HitObjectExecuteShaderEXT | HitObjectExecuteShaderNV | HitObjectReorderExecuteShaderEXT =>
            "*hit_object &payload #hint #hint_bits",
        HitObjectGetAttributesEXT | HitObjectGetAttributesNV => "*hit_object &attributes",
        ReorderThreadWithHintEXT | ReorderThreadWithHintNV => "#hint #hint_bits",
        _ if name.contains("HitObject") => "*hit_object #hint #hint_bits",
        _ => "",
    }
}

fn extended_notation(instruction: Instruction, set: &str) -> &'static str {
    use Glsl::*;
    match (set, Glsl::from_u32(instruction.number)) {
        ("GLSLstd450", Some(Modf | Frexp)) => "=value &second_result",
        ("GLSLstd450", Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset))
        | ("AMD_shader_explicit_vertex_parameter", _) => "*interpolant",
        ("GLSLstd450", Some(Ldexp)) => "=value exponent",
        ("GLSLstd450", Some(Refract)) => "=incident_vector =normal .ratio",
        ("GLSLstd450", Some(Length | Distance)) => "~ ~",
        ("GLSLstd450", Some(op)) if (PackSnorm4x8..=UnpackDouble2x32).contains(&op) => "",
        ("GLSLstd450", Some(ModfStruct | FrexpStruct)) => ".value",
        ("GLSLstd450" | "AMD_shader_trinary_minmax", _) => "= = =",
        ("NonSemanticDebugPrintf", _) => "format argument",
        _ => "",
    }
}

/// One operand that an instruction takes.
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    pub kind: OperandKind,
    pub quantifier: OperandQuantifier,
    pub role: Role,
    /// With `_` between its words, and empty if it has none.
    pub name: &'static str,
}

impl Expected {
    fn new(&LogicalOperand { kind, quantifier }: &LogicalOperand, word: &'static str) -> Self {
        let marked = MARKS.iter().find_map(|&(mark, role)| Some((role, word.strip_prefix(mark)?)));
        match (kind, marked.unwrap_or((Role::Value, word))) {
            (OperandKind::IdScope, (_, "")) => Expected { kind, quantifier, role: Role::Unsigned, name: "scope" },
            (OperandKind::IdMemorySemantics, (_, "")) => {
                Expected { kind, quantifier, role: Role::Unsigned, name: "semantics" }
            }
            (OperandKind::IdScope | OperandKind::IdMemorySemantics, (_, name)) => {
                Expected { kind, quantifier, role: Role::Unsigned, name }
            }
            (_, (role, name)) => Expected { kind, quantifier, role, name },
        }
    }

    pub fn is_id(self) -> bool {
        matches!(self.kind, OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics)
    }

    pub fn is_required(self) -> bool {
        self.quantifier == OperandQuantifier::One
    }

    /// "its scope", or without a name "operand 2".
    pub fn describe(self, index: usize) -> String {
        match self.quantifier {
            _ if self.name.is_empty() => format!("operand {}", index + 1),
            OperandQuantifier::ZeroOrMore => format!("its {} (operand {})", self.name.replace('_', " "), index + 1),
            _ => format!("its {}", self.name.replace('_', " ")),
        }
    }
}

/// The operands that an instruction still takes, which depend on those before: a bit of a mask may bring its own.
pub(crate) struct Operands {
    /// The next is last.
    waiting: SmallVec<[Expected; 16]>,
}

impl Instruction {
    /// Without the result and its type.
    pub fn operands(self) -> Operands {
        let row = self.row();
        let notation = match (self.op(), self.set) {
            (Some(op), _) => core_notation(op, row.name),
            (_, set) => extended_notation(self, set.map_or("", |set| set.name())),
        };
        let own =
            row.operands.iter().filter(|it| !matches!(it.kind, OperandKind::IdResult | OperandKind::IdResultType));
        let words = notation.split_whitespace().chain(std::iter::repeat(""));
        let mut waiting: SmallVec<_> = own.zip(words).map(|(operand, word)| Expected::new(operand, word)).collect();
        waiting.reverse();
        Operands { waiting }
    }
}

impl Operands {
    pub fn peek(&self) -> Option<Expected> {
        self.waiting.last().copied()
    }

    /// Those that are known by now, in order.
    pub fn iter(&self) -> impl Iterator<Item = Expected> {
        self.waiting.iter().rev().copied()
    }

    /// Goes past the next operand. `word` is its value, if it is a literal.
    pub fn take(&mut self, word: Option<u32>) {
        let Some(taken) = self.peek() else { return };
        if taken.quantifier != OperandQuantifier::ZeroOrMore {
            self.waiting.pop();
        }
        let (Some(word), first) = (word, self.waiting.len()) else { return };
        if taken.kind == OperandKind::LiteralSpecConstantOpInteger {
            self.waiting.extend(Instruction::numbered("", word).into_iter().flat_map(|it| it.operands().waiting));
        } else if let Some(kind) = Kind::of(taken.kind) {
            let parameters =
                kind.parts(word).filter_map(|part| part.described()).flat_map(|it| it.additional_operands());
            self.waiting.extend(parameters.map(|parameter| Expected::new(&parameter, "")));
            self.waiting[first..].reverse();
        }
    }

    /// The operand at `index`, as far as no mask has a say in that.
    pub fn at(&self, index: usize) -> Option<Expected> {
        let repeated = self.waiting.first().copied().filter(|last| last.quantifier == OperandQuantifier::ZeroOrMore);
        let is_fixed = self.iter().take(index).all(|earlier| {
            !matches!(earlier.kind, OperandKind::MemoryAccess | OperandKind::LiteralSpecConstantOpInteger)
        });
        self.iter().nth(index).or(repeated).filter(|_| is_fixed)
    }
}
