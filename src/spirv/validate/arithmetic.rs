//! What signatures cannot say of arithmetic and conversions.

use rspirv::spirv::{Capability, GlslStd450Op as Glsl, Op, StorageClass};

use super::module::{Id, Inst, Module};
use super::shapes::{COOPERATIVE, Holds, SCALAR, UNSIGNED, VECTOR};
use super::signatures::{FLOATS, I32, INT, INTS, NUMBERS, RESULT, UINTS, Want, have_same_lanes};
use super::{Checked, stages};

pub(super) fn check(module: &Module, inst: &Inst) -> Checked {
    use Op::*;
    let first = || module.shape_of(inst.arg(0));
    match inst.op {
        UConvert | SConvert | FConvert => {
            let result = module.shape(inst.ty);
            let differ = first().bits != result.bits || inst.op == FConvert && first().component != result.component;
            need!(differ, inst, "a result and an operand of different widths");
        }
        BitFieldInsert | BitFieldSExtract | BitFieldUExtract | BitReverse | BitCount if module.is_vulkan => {
            INTS.bits(32).check(module, inst, 1)?;
        }
        Bitcast => check_bitcast(module, inst)?,
        ConvertUToAccelerationStructureKHR => check_handle(module, inst, module.type_of(inst.arg(0)))?,
        ReadClockKHR => check_handle(module, inst, inst.ty)?,
        IAddCarry | ISubBorrow | UMulExtended => check_pair(module, inst, UINTS, Want::FirstMember)?,
        SMulExtended => check_pair(module, inst, INTS, Want::FirstMember)?,
        VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct | Transpose => {
            check_dimensions(module, inst)?;
        }
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => check_integer_dot(module, inst)?,

        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
            pixel_floats(module).check(module, inst, RESULT)?;
            stages::require_quads(module, inst)?;
        }
        _ => {}
    }
    Ok(())
}

/// Floats with an encoding can be moved and converted, but few instructions compute with them.
pub(super) fn check_encodings(module: &Module, inst: &Inst) -> Checked {
    use Op::*;
    let within = |first: Op, last: Op| (first..=last).contains(&inst.op);
    let is_matrix = module.shape(inst.ty).form == COOPERATIVE;
    let computes = within(FNegate, OuterProduct) && !(is_matrix && inst.op == MatrixTimesScalar)
        || within(IsNan, Unordered)
        || within(FOrdEqual, FUnordGreaterThanEqual)
        || within(DPdx, FwidthCoarse)
        || within(GroupNonUniformIAdd, GroupNonUniformLogicalXor)
        || matches!(inst.op, QuantizeToF16 | FmaKHR | GroupNonUniformAllEqual)
        || inst.name.starts_with("Atomic")
        || inst.op == ExtInst && !module.is_non_semantic(inst);
    let mut types = module.operands(inst).iter().map(|&id| module.type_of(id)).chain([inst.ty]);
    match types.find(|&ty| module.holds(ty, Holds::ENCODED_FLOAT)) {
        Some(ty) if computes || inst.op == Dot && module.shape(ty).bits == 8 => {
            fail!(inst, "{inst} cannot compute with {}; convert it with `OpFConvert`", module.show(ty))
        }
        _ => Ok(()),
    }
}

pub(super) fn check_glsl(module: &Module, inst: &Inst, op: Glsl) -> Checked {
    match op {
        Glsl::Determinant | Glsl::MatrixInverse => {
            let matrix = module.shape_of(inst.arg(0));
            need!(matrix.lanes == u32::from(matrix.columns), inst, "a square matrix");
        }
        Glsl::ModfStruct => check_pair(module, inst, FLOATS, Want::FirstMember)?,
        Glsl::FrexpStruct => check_pair(module, inst, FLOATS, INTS.bits(32).lanes_of(1))?,
        Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset => {
            pixel_floats(module).check(module, inst, RESULT)?;
            let storage = module.pointer(module.type_of(inst.arg(0))).map(|pointer| pointer.storage);
            need!(storage == Some(StorageClass::Input), inst, "a pointer to an input of the stage");
            if op == Glsl::InterpolateAtOffset {
                pixel_floats(module).check(module, inst, 2)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// What can be differentiated and interpolated.
fn pixel_floats(module: &Module) -> Want {
    FLOATS.bits(if module.features.has_extension("SPV_AMD_gpu_shader_half_float") { 16 | 32 } else { 32 })
}

fn check_pair(module: &Module, inst: &Inst, first: Want, second: Want) -> Checked {
    let fits =
        matches!(*module.def(inst.ty).args, [a, b] if first.allows(module, inst, a) && second.allows(module, inst, b));
    let [first, second] = [first, second].map(|want| move || want.describe(module, inst));
    need!(fits, inst, "a struct of two members as its result: {}, then {}", first(), second());
    Ok(())
}

fn check_handle(module: &Module, inst: &Inst, ty: Id) -> Checked {
    let shape = module.shape(ty);
    let fits = shape.is(UNSIGNED, SCALAR | VECTOR) && matches!((shape.bits, shape.lanes), (64, 1) | (32, 2));
    need!(fits, inst, "`uint64_t` or `uint2`, not {}", module.show(ty));
    Ok(())
}

fn check_bitcast(module: &Module, inst: &Inst) -> Checked {
    let types = [module.type_of(inst.arg(0)), inst.ty];
    let [from, to] = types.map(|ty| module.shape(ty));
    let is_address = |ty| {
        let takes_vectors = module.features.has_extension("SPV_KHR_physical_storage_buffer");
        INT.allows(module, inst, ty) || takes_vectors && I32.vector(0).allows(module, inst, ty)
    };
    let fits = match types.map(|ty| module.pointer(ty).is_some()) {
        [true, true] => true,
        [true, false] => is_address(types[1]),
        [false, true] => is_address(types[0]),
        _ if from.form == COOPERATIVE => from.bits == to.bits && have_same_lanes(module, types[0], types[1]),
        _ => {
            types.iter().all(|&ty| NUMBERS.allows(module, inst, ty))
                && u64::from(from.bits) * u64::from(from.lanes) == u64::from(to.bits) * u64::from(to.lanes)
        }
    };
    need!(fits, inst, "numbers or addresses of one size, not {} and {}", module.show(types[0]), module.show(types[1]));
    Ok(())
}

fn check_dimensions(module: &Module, inst: &Inst) -> Checked {
    let (result, left, right) = (module.shape(inst.ty), module.shape_of(inst.arg(0)), module.shape_of(inst.arg(1)));
    let [result_columns, left_columns, right_columns] = [result, left, right].map(|shape| u32::from(shape.columns));
    let fits = match inst.op {
        Op::VectorTimesMatrix => left.lanes == right.lanes && result.lanes == right_columns,
        Op::MatrixTimesVector => left_columns == right.lanes && result.lanes == left.lanes,
        Op::MatrixTimesMatrix => {
            left_columns == right.lanes && result.lanes == left.lanes && result_columns == right_columns
        }
        Op::OuterProduct => result.lanes == left.lanes && result_columns == right.lanes,
        _ => result.lanes == left_columns && result_columns == left.lanes,
    };
    let operands = || super::wording::list(inst.args.iter().map(|&operand| module.show_type_of(operand)), "and");
    require!(fits, inst, "{inst} cannot make {} of {}", module.show(inst.ty), operands());
    Ok(())
}

fn check_integer_dot(module: &Module, inst: &Inst) -> Checked {
    let (left, right) = (module.shape_of(inst.arg(0)), module.shape_of(inst.arg(1)));
    let values = if matches!(inst.op, Op::SDot | Op::UDot | Op::SUDot) { 2 } else { 3 };
    if left.form == SCALAR {
        need!(left.bits == 32 && inst.args.len() > values, inst, "vectors, or 32-bit scalars and their packed format");
        return module.features.require_capability(inst, inst, &[Capability::DotProductInput4x8BitPacked]);
    }
    need!(module.shape(inst.ty).bits >= left.bits, inst, "a result as wide as its operands' components");
    let has_right_signs = match inst.op {
        Op::UDot | Op::UDotAccSat => left.kind == UNSIGNED && right.kind == UNSIGNED,
        Op::SUDot | Op::SUDotAccSat => right.kind == UNSIGNED,
        _ => true,
    };
    need!(has_right_signs, inst, "unsigned operands where its name says so");
    let choices = [Capability::DotProductInputAll, Capability::DotProductInput4x8Bit];
    module.features.require_capability(inst, inst, &choices[..if (left.lanes, left.bits) == (4, 8) { 2 } else { 1 }])
}
