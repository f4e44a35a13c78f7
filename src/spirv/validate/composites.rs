//! Making values, constant or not, and taking them apart.

use rspirv::grammar::INSTRUCTION_TABLE;
use rspirv::spirv::{Capability, Op};
use rustc_hash::FxHashSet;

use super::Checked;
use super::module::{Id, Inst, Module};
use super::shapes::{COOPERATIVE, Holds, MATRIX, SCALAR, VECTOR};

/// SPIR-V's limit on the indices of one instruction.
pub(super) const MAX_INDICES: usize = 255;

pub(super) fn check(module: &Module, inst: &Inst) -> Checked {
    need!(module.def(inst.ty).op != Op::TypeVoid, inst, "a result that is not `void`");
    match inst.op {
        Op::CompositeExtract => {
            let part = part_at(module, inst, module.type_of(inst.arg(0)), inst.args_from(1))?;
            need!(part == inst.ty, inst, "{} as its result, not {}", module.show(part), module.show(inst.ty));
        }
        Op::CompositeInsert => {
            let (part, given) = (part_at(module, inst, inst.ty, inst.args_from(2))?, module.type_of(inst.arg(0)));
            need!(part == given, inst, "{} as operand 1, not {}", module.show(part), module.show(given));
        }
        Op::CompositeConstruct if module.shape(inst.ty).form == VECTOR => check_vector(module, inst)?,
        Op::CompositeConstruct => check_parts(module, inst)?,
        Op::CompositeConstructReplicateEXT => check_replicate(module, inst)?,
        Op::VectorShuffle => {
            let (picks, lanes) = (inst.args_from(2), module.shape(inst.ty).lanes);
            need!(picks.len() == lanes as usize, inst, "{lanes} component numbers for {}", module.show(inst.ty));
            let available = module.shape_of(inst.arg(0)).lanes.saturating_add(module.shape_of(inst.arg(1)).lanes);
            let are_inside = picks.iter().all(|&pick| pick < available || pick == u32::MAX);
            need!(are_inside, inst, "component numbers below {available}");
        }
        Op::CopyLogical => {
            let source = module.type_of(inst.arg(0));
            let fits = source != inst.ty && match_logically(module, source, inst.ty);
            need!(fits, inst, "two different types with the same parts");
        }
        Op::Select => check_select(module, inst)?,
        _ => {}
    }
    Ok(())
}

pub(super) fn check_constant(module: &Module, inst: &Inst) -> Checked {
    let can_be_specialized = match inst.op {
        Op::ConstantNull => {
            need!(!module.holds(inst.ty, Holds::NO_NULL), inst, "a type that has a zero, not {}", module.show(inst.ty));
            return Ok(());
        }
        Op::ConstantComposite => check_parts(module, inst).map(|()| false)?,
        Op::SpecConstantComposite => check_parts(module, inst).map(|()| true)?,
        Op::ConstantCompositeReplicateEXT => check_replicate(module, inst).map(|()| false)?,
        Op::SpecConstantCompositeReplicateEXT => check_replicate(module, inst).map(|()| true)?,
        _ => return Ok(()),
    };
    for part in inst.args.iter().map(|&part| module.def(part)) {
        let is_allowed =
            part.op == Op::Undef || part.is_constant() && (can_be_specialized || !part.name.starts_with("Spec"));
        need!(is_allowed, inst, "constants as its parts");
    }
    Ok(())
}

/// The instruction that an `OpSpecConstantOp` stands for.
pub(super) fn specialized_operation<'a>(module: &Module, inst: &Inst<'a>) -> Checked<Inst<'a>> {
    use Op::*;
    let row = INSTRUCTION_TABLE.lookup_opcode(inst.arg(0));
    let (op, name) = row.map_or((Nop, ""), |row| (row.opcode, row.opname));
    let operation = Inst { op, name, row, args: inst.args_from(1), ..*inst };
    let is_allowed = match op {
        SConvert | FConvert | QuantizeToF16 | SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod => true,
        VectorShuffle | CompositeExtract | CompositeInsert => true,
        CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV => true,
        UConvert => module.version >= 4,
        _ => (LogicalEqual..=SLessThanEqual).contains(&op) || (ShiftRightLogical..=Not).contains(&op),
    };
    require!(is_allowed, inst, "a shader's specialization constants cannot be computed with {operation}");
    let is_fixed = |&id: &Id| module.def(id).is_constant() || module.def(id).op == Undef || module.def(id).op.is_type();
    need!(module.operands(inst).iter().all(is_fixed), inst, "constants as its operands");
    Ok(operation)
}

/// How many parts a composite type has, where that is fixed.
fn part_count(module: &Module, ty: &Inst) -> Option<u64> {
    match ty.op {
        Op::TypeStruct => Some(ty.args.len() as u64),
        Op::TypeVector | Op::TypeMatrix => Some(ty.arg(1).into()),
        Op::TypeVectorIdEXT => module.integer(ty.arg(1)),
        _ => module.length(ty.id),
    }
}

/// The type of a part, if `ty` has parts. Only a struct minds the index.
pub(super) fn part_type(ty: &Inst, index: usize) -> Option<Id> {
    use Op::*;
    match ty.op {
        TypeStruct => ty.args.get(index).copied(),
        TypeVectorIdEXT | TypeCooperativeMatrixNV => Some(ty.arg(0)),
        TypeVector
        | TypeMatrix
        | TypeArray
        | TypeRuntimeArray
        | TypeCooperativeMatrixKHR
        | TypeNodePayloadArrayAMDX => Some(ty.arg(0)),
        _ => None,
    }
}

fn part_at(module: &Module, inst: &Inst, mut ty: Id, indices: &[u32]) -> Checked<Id> {
    need!((1..=MAX_INDICES).contains(&indices.len()), inst, "from 1 to {MAX_INDICES} literal indices");
    for &index in indices {
        let whole = module.def(ty);
        let is_inside = part_count(module, whole).is_none_or(|count| u64::from(index) < count);
        let part = part_type(whole, index as usize).filter(|_| is_inside);
        require!(part.is_some(), inst, "{inst} asks for part {index} of {}, which has none", module.show(ty));
        ty = part.unwrap_or(0);
    }
    Ok(ty)
}

/// One operand for each part.
fn check_parts(module: &Module, inst: &Inst) -> Checked {
    let ty = module.def(inst.ty);
    let is_composite = ty.op == Op::TypeStruct || ty.op != Op::TypeRuntimeArray && part_type(ty, 0).is_some();
    need!(is_composite, inst, "a vector, matrix, array or struct as its result, not {}", module.show(inst.ty));
    let count = if module.shape(inst.ty).form == COOPERATIVE { Some(1) } else { part_count(module, ty) };
    let count = count.unwrap_or(inst.args.len() as u64);
    need!(count == inst.args.len() as u64, inst, "{count} operands to make {}", module.show(inst.ty));
    for (index, &part) in inst.args.iter().enumerate() {
        let (wanted, given) = (part_type(ty, index).unwrap_or(0), module.type_of(part));
        need_operand!(wanted == given, inst, index, module.show(wanted), module.show(given));
    }
    Ok(())
}

fn check_vector(module: &Module, inst: &Inst) -> Checked {
    let (vector, mut lanes) = (module.shape(inst.ty), 0);
    for &part in inst.args {
        let shape = module.shape_of(part);
        let fits = shape.component == vector.component && shape.form & (SCALAR | VECTOR) != 0;
        require!(fits, inst, "{inst} cannot put {} in {}", module.show_type_of(part), module.show(inst.ty));
        lanes += u64::from(shape.lanes);
    }
    need!(lanes == u64::from(vector.lanes), inst, "{} components to make {}", vector.lanes, module.show(inst.ty));
    let may_be_whole = module.has(Capability::LongVectorEXT) || module.holds(inst.ty, Holds::LONG_VECTOR);
    need!(inst.args.len() > 1 || may_be_whole, inst, "two or more operands for a vector");
    Ok(())
}

fn check_replicate(module: &Module, inst: &Inst) -> Checked {
    let (ty, given) = (module.def(inst.ty), module.type_of(inst.arg(0)));
    let count = if ty.op == Op::TypeStruct { ty.args.len() } else { 1 };
    let fits = (0..count).all(|index| part_type(ty, index) == Some(given));
    need!(fits, inst, "a result whose parts are all {}", module.show(given));
    Ok(())
}

fn match_logically(module: &Module, first: Id, second: Id) -> bool {
    let (mut pairs, mut seen) = (vec![(first, second)], FxHashSet::default());
    while let Some((first, second)) = pairs.pop() {
        let (a, b) = (module.def(first), module.def(second));
        match (a.op, b.op) {
            _ if first == second || !seen.insert((first, second)) => {}
            (Op::TypeArray, Op::TypeArray) if a.arg(1) == b.arg(1) => pairs.push((a.arg(0), b.arg(0))),
            (Op::TypeStruct, Op::TypeStruct) if a.args.len() == b.args.len() => {
                pairs.extend(a.args.iter().copied().zip(b.args.iter().copied()));
            }
            _ => return false,
        }
    }
    true
}

fn check_select(module: &Module, inst: &Inst) -> Checked {
    let (result, condition) = (module.shape(inst.ty), module.shape_of(inst.arg(0)));
    let is_aggregate = result.form == MATRIX || matches!(module.def(inst.ty).op, Op::TypeArray | Op::TypeStruct);
    let is_handle = module.holds(inst.ty, Holds::TEXTURE) && module.has(Capability::BindlessTextureNV);
    let can_choose =
        result.form & (SCALAR | VECTOR) != 0 || module.pointer(inst.ty).is_some() || is_aggregate || is_handle;
    require!(can_choose, inst, "{inst} cannot choose between values of {}", module.show(inst.ty));
    if condition.form == VECTOR {
        let fits = result.form == VECTOR && result.lanes == condition.lanes;
        need!(fits, inst, "a condition for each component of {}, or a single one", module.show(inst.ty));
    } else if is_aggregate || result.form == VECTOR {
        module.features.require_version(inst, &"choosing a whole composite by one condition", 4)?;
    }
    Ok(())
}
