//! What each opcode does besides computing its result. For a read, [`super::MemoryModel::effect`] has the last word.

use super::{Function, Glsl, InstId, Op, Operand, StringId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// The result depends on the operands alone.
    Pure,
    /// The result depends on memory or other state; the instruction may be dropped if it is unused.
    Reads,
    /// The result depends on which other invocations are active; it may be dropped if it is unused.
    Convergent,
    /// The result may differ each time, since others write what it reads; it may be dropped if it is unused.
    Polls,
    /// Neither dropped nor merged. This is what an unknown opcode gets.
    Writes,
}

impl Effect {
    #[inline]
    pub fn of(opcode: u16) -> Effect {
        /// For the opcodes of core SPIR-V.
        static COMMON: [Effect; 512] = {
            let (mut table, mut opcode) = ([Effect::Writes; _], 0);
            while opcode < 512 {
                table[opcode] = Effect::by_ranges(opcode as u16);
                opcode += 1;
            }
            table
        };
        COMMON.get(usize::from(opcode)).copied().unwrap_or_else(|| Effect::by_ranges(opcode))
    }

    const fn by_ranges(opcode: u16) -> Effect {
        macro_rules! among {
            ($($first:ident $(..= $last:ident)?),*) => {
                $(opcode == Op::$first as u16 $(|| opcode > Op::$first as u16 && opcode <= Op::$last as u16)?)||*
            };
        }
        if among!(
            VectorExtractDynamic..=Transpose,
            ConvertFToU..=BitCount,
            AccessChain..=InBoundsAccessChain,
            Undef,
            ArrayLength,
            ImageTexelPointer,
            SampledImage,
            ImageSampleExplicitLod,
            ImageSampleDrefExplicitLod,
            ImageFetch..=ImageDrefGather,
            Image..=ImageQuerySize,
            ImageQueryLevels..=ImageQuerySamples,
            ImageSparseSampleExplicitLod,
            ImageSparseSampleDrefExplicitLod,
            ImageSparseFetch..=ImageSparseTexelsResident,
            CopyLogical,
            SDot..=SUDotAccSat,
            ConvertUToAccelerationStructureKHR,
            CooperativeMatrixLengthKHR
        ) {
            Effect::Pure
        } else if among!(
            Load,
            ImageRead,
            ImageSparseRead,
            IsHelperInvocationEXT,
            RayQueryGetIntersectionTypeKHR,
            RayQueryGetRayTMinKHR..=RayQueryGetIntersectionWorldToObjectKHR,
            RayQueryGetIntersectionTriangleVertexPositionsKHR
        ) {
            Effect::Reads
        } else if among!(
            ImageSampleImplicitLod..=ImageSampleProjDrefExplicitLod,
            ImageQueryLod,
            DPdx..=FwidthCoarse,
            ImageSparseSampleImplicitLod..=ImageSparseSampleProjDrefExplicitLod,
            GroupNonUniformElect..=GroupNonUniformQuadSwap,
            GroupNonUniformQuadAllKHR..=GroupNonUniformQuadAnyKHR,
            GroupNonUniformPartitionEXT,
            GroupNonUniformRotateKHR,
            CooperativeMatrixLoadKHR,
            CooperativeMatrixMulAddKHR
        ) {
            Effect::Convergent
        } else {
            Effect::Writes
        }
    }
}

impl Function {
    pub fn effect(&self, id: InstId) -> Effect {
        Effect::of_inst(self.insts[id].opcode, self.operands_of(id))
    }
}

impl Effect {
    #[inline]
    pub fn of_inst(opcode: u16, operands: &[Operand]) -> Effect {
        if opcode == Op::ExtInst as u16 { Effect::of_extended(operands) } else { Effect::of(opcode) }
    }

    fn of_extended(operands: &[Operand]) -> Effect {
        let &[Operand::Text(StringId::GLSL_STD_450), Operand::Literal(number), ..] = operands else {
            return Effect::Writes;
        };
        match Glsl::from_u32(number) {
            None | Some(Glsl::Modf | Glsl::Frexp) => Effect::Writes,
            Some(Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset) => {
                Effect::Convergent
            }
            Some(_) => Effect::Pure,
        }
    }
}
