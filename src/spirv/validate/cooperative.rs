//! What signatures cannot say of cooperative matrices and vectors.

use rspirv::spirv::{CooperativeMatrixUse as Use, Op, StorageClass};

use super::Checked;
use super::memory::{self, Access};
use super::module::{Id, Inst, Module, Pointer};
use super::shapes::COOPERATIVE;
use super::signatures::{I32, NUMBERS, RESULT, U32, Want, may_be_equal};

// The operands of a matrix's type.
const SCOPE: usize = 1;
const ROWS: usize = 2;
const COLUMNS: usize = 3;
const USE: usize = 4;

pub(super) fn check(module: &Module, inst: &Inst) -> Checked {
    use Op::*;
    if inst.name.starts_with("CooperativeMatrix") {
        check_generation(module, inst)?;
    }
    match inst.op {
        CompositeConstructCoopMatQCOM => check_line(module, inst, inst.ty, module.type_of(inst.arg(0)))?,
        CompositeExtractCoopMatQCOM => check_line(module, inst, module.type_of(inst.arg(0)), inst.ty)?,
        CooperativeMatrixConvertNV | CooperativeMatrixTransposeNV => check_change_of_use(module, inst)?,
        CooperativeMatrixLoadKHR | CooperativeMatrixLoadNV => check_matrix_access(module, inst, Access::Read, 1)?,
        CooperativeMatrixStoreKHR | CooperativeMatrixStoreNV => check_matrix_access(module, inst, Access::Write, 2)?,
        CooperativeMatrixMulAddKHR | CooperativeMatrixMulAddNV => check_product(module, inst)?,
        CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV => {
            need!(module.shape(inst.arg(0)).form == COOPERATIVE, inst, "the type of a cooperative matrix");
        }
        CooperativeMatrixPerElementOpNV => {
            let (index, component) = (Parameter::Index, Parameter::Of(module.shape(inst.ty).component));
            let further = inst.args_from(2).iter().map(|&argument| Parameter::Of(module.type_of(argument)));
            Want::Same(RESULT).check(module, inst, 1)?;
            check_callback(module, inst, 1, &[index, index, component].into_iter().chain(further).collect::<Vec<_>>())?;
        }
        CooperativeMatrixReduceNV => {
            check_callback(module, inst, 2, &[Parameter::Of(module.shape(inst.ty).component); 2])?
        }
        CooperativeVectorLoadNV => check_vector_access(module, inst, Access::Read, inst.args_from(2))?,
        CooperativeVectorStoreNV => check_vector_access(module, inst, Access::Write, inst.args_from(3))?,
        CooperativeVectorOuterProductAccumulateNV | CooperativeVectorReduceSumAccumulateNV => {
            check_array(module, inst, 0)?;
        }
        CooperativeVectorMatrixMulNV => check_vector_product(module, inst, 5)?,
        CooperativeVectorMatrixMulAddNV => {
            check_array(module, inst, 5)?;
            check_vector_product(module, inst, 8)?;
        }
        _ => {}
    }
    Ok(())
}

/// The four first instructions of NVIDIA's take its matrices, and all others those of Khronos.
fn check_generation(module: &Module, inst: &Inst) -> Checked {
    let is_first = (Op::CooperativeMatrixLoadNV..=Op::CooperativeMatrixLengthNV).contains(&inst.op);
    let wanted = if is_first { Op::TypeCooperativeMatrixNV } else { Op::TypeCooperativeMatrixKHR };
    let mut types = module.operands(inst).iter().flat_map(|&id| [id, module.type_of(id)]).chain([inst.ty]);
    let other = types.find(|&ty| module.shape(ty).form == COOPERATIVE && module.def(ty).op != wanted);
    need!(other.is_none(), inst, "matrices that are each an `Op{wanted:?}`");
    Ok(())
}

/// The array holds one row of the matrix, or one column of a B matrix, and may have it packed in words.
fn check_line(module: &Module, inst: &Inst, matrix: Id, array: Id) -> Checked {
    let (ty, element) = (module.def(matrix), module.without_array(array));
    let extent = if module.integer(ty.arg(USE)) == Some(Use::MatrixBKHR as u64) { ROWS } else { COLUMNS };
    let bits = |count: Option<u64>, ty| count.map(|count| count.saturating_mul(module.shape(ty).bits.into()));
    let sizes = bits(module.integer(ty.arg(extent)), matrix).zip(bits(module.length(array), element));
    let fits =
        (element == ty.arg(0) || U32.allows(module, inst, element)) && sizes.is_none_or(|(line, own)| line == own);
    need!(fits, inst, "an array that holds one line of {}, not {}", module.show(matrix), module.show(array));
    Ok(())
}

fn check_change_of_use(module: &Module, inst: &Inst) -> Checked {
    const ACCUMULATOR: u64 = Use::MatrixAccumulatorKHR as u64;
    let (from, to) = (module.def(module.type_of(inst.arg(0))), module.def(inst.ty));
    let Some(uses) = module.integer(from.arg(USE)).zip(module.integer(to.arg(USE))) else { return Ok(()) };
    let extents = if inst.op == Op::CooperativeMatrixTransposeNV {
        need!(uses == (ACCUMULATOR, Use::MatrixBKHR as u64), inst, "an accumulator, and a B matrix as its result");
        [COLUMNS, ROWS]
    } else {
        need!((uses.0 == ACCUMULATOR) != (uses.1 == ACCUMULATOR), inst, "an accumulator on exactly one side");
        [ROWS, COLUMNS]
    };
    let fits =
        [ROWS, COLUMNS].into_iter().zip(extents).all(|(own, other)| may_be_equal(module, from.arg(own), to.arg(other)));
    need!(fits, inst, "matrices whose rows and columns fit each other");
    Ok(())
}

/// A parameter of a function that an instruction calls.
#[derive(Clone, Copy)]
enum Parameter {
    /// A row or a column, of either sign.
    Index,
    Of(Id),
}

/// The function at `index` must give a component of the result.
fn check_callback(module: &Module, inst: &Inst, index: usize, parameters: &[Parameter]) -> Checked {
    let function = module.def(inst.arg(index));
    need_operand!(function.op == Op::Function, inst, index, "a function", module.show(function.ty));
    let (component, taken) = (module.shape(inst.ty).component, module.def(function.arg(1)).args_from(1));
    let fits = |(&parameter, &ty): (&Parameter, &Id)| match parameter {
        Parameter::Index => I32.allows(module, inst, ty),
        Parameter::Of(wanted) => ty == wanted,
    };
    let is_right =
        function.ty == component && taken.len() == parameters.len() && parameters.iter().zip(taken).all(fits);
    let spell = |result: Id, parameters: Vec<String>| {
        format!("`{}`", format!("{}({})", module.show(result), parameters.join(", ")).replace('`', ""))
    };
    let wanted = parameters.iter().map(|&it| if let Parameter::Of(ty) = it { module.show(ty) } else { "uint".into() });
    let given = taken.iter().map(|&ty| module.show(ty));
    need_operand!(is_right, inst, index, spell(component, wanted.collect()), spell(function.ty, given.collect()));
    Ok(())
}

/// The pointer at `index`, which all invocations must be able to follow.
fn shared_pointer(module: &Module, inst: &Inst, index: usize) -> Checked<Pointer> {
    use StorageClass::*;
    let at = memory::pointer_at(module, inst, index)?;
    let is_allowed = matches!(at.storage, Workgroup | StorageBuffer | PhysicalStorageBuffer) || !module.is_vulkan;
    let wanted = "`groupshared` memory or a storage buffer";
    need_operand!(is_allowed, inst, index, wanted, format_args!("`{:?}` memory", at.storage));
    Ok(at)
}

/// `layout` is the index of the first of the two operands that say how the matrix lies in memory.
fn check_matrix_access(module: &Module, inst: &Inst, access: Access, layout: usize) -> Checked {
    let at = shared_pointer(module, inst, 0)?;
    let fits = at.pointee == 0 || NUMBERS.allows(module, inst, at.pointee);
    need_operand!(fits, inst, 0, "a place that holds a scalar or a vector", module.show(at.pointee));
    need!(inst.args.len() > layout + 1 || module.integer(inst.arg(layout)).is_none(), inst, "a stride");
    match inst.args_from(layout + 2) {
        [] => Ok(()),
        operands => memory::check_operands(module, inst, access, at, operands).map(drop),
    }
}

fn check_array(module: &Module, inst: &Inst, index: usize) -> Checked<Pointer> {
    let at = shared_pointer(module, inst, index)?;
    let element = module.without_array(at.pointee);
    let fits = element != at.pointee && NUMBERS.allows(module, inst, element);
    need_operand!(fits, inst, index, "an array of numbers", module.show(at.pointee));
    Ok(at)
}

fn check_vector_access(module: &Module, inst: &Inst, access: Access, operands: &[u32]) -> Checked {
    let at = check_array(module, inst, 0)?;
    if operands.is_empty() { Ok(()) } else { memory::check_operands(module, inst, access, at, operands).map(drop) }
}

/// `rows` is the index of the operand that counts the matrix's rows.
fn check_vector_product(module: &Module, inst: &Inst, rows: usize) -> Checked {
    check_array(module, inst, 2)?;
    let fits = may_be_equal(module, inst.arg(rows), module.def(inst.ty).arg(1));
    need!(fits, inst, "a result with a component for each row of its matrix");
    Ok(())
}

fn check_product(module: &Module, inst: &Inst) -> Checked {
    let [a, b, c] = [0, 1, 2].map(|index| module.def(module.type_of(inst.arg(index))));
    let result = module.def(inst.ty);
    for (ty, wanted) in [(a, Use::MatrixAKHR), (b, Use::MatrixBKHR), (c, Use::MatrixAccumulatorKHR)] {
        let fits = module.integer(ty.arg(USE)).is_none_or(|found| found == wanted as u64);
        need!(fits, inst, "an A matrix, a B matrix and an accumulator, in that order");
    }
    let agree = |ids: &[Id]| ids.iter().all(|&first| ids.iter().all(|&second| may_be_equal(module, first, second)));
    let fits = agree(&[a, b, c, result].map(|ty| ty.arg(SCOPE)))
        && agree(&[a, c, result].map(|ty| ty.arg(ROWS)))
        && agree(&[b, c, result].map(|ty| ty.arg(COLUMNS)))
        && agree(&[a.arg(COLUMNS), b.arg(ROWS)]);
    need!(fits, inst, "matrices of one scope, whose rows and columns fit each other");
    Ok(())
}
