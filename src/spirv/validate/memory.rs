//! Pointers: where they may come from and go, and the loads, stores and access chains that use them.

use rspirv::spirv::{Capability, Decoration, MemoryAccess, Op, StorageClass, StorageClass::*};

use super::composites::{MAX_INDICES, part_type};
use super::module::{Id, Inst, Module, Pointer};
use super::shapes::Holds;
use super::signatures::{INT, RESULT};
use super::stages::{self, Stages};
use super::{Checked, Fault, about, synchronization, variables};

/// Whether the module may choose at run time between pointers to this storage class.
pub(super) fn may_vary(module: &Module, storage: StorageClass) -> bool {
    match storage {
        PhysicalStorageBuffer => true,
        StorageBuffer => module.has(Capability::VariablePointersStorageBuffer),
        Workgroup => module.has(Capability::VariablePointers),
        _ => false,
    }
}

/// A logical pointer is no data: only some instructions may make one or take one.
pub(super) fn check_pointer_use(module: &Module, inst: &Inst, has_signature: bool) -> Checked {
    use Op::*;
    let logical = |ty| module.holds(ty, Holds::LOGICAL_POINTER).then(|| module.pointer(ty)).flatten();
    let varies = matches!(inst.op, Select | Phi | PtrAccessChain | UntypedPtrAccessChainKHR);
    if let Some(Pointer { storage, pointee }) = logical(inst.ty) {
        let varies = varies || matches!(inst.op, FunctionCall | Function | Load | ConstantNull);
        let is_allowed = match inst.op {
            Variable | AccessChain | InBoundsAccessChain | FunctionParameter | ImageTexelPointer | CopyObject
            | Undef => true,
            UntypedVariableKHR | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR | BufferPointerEXT => true,
            UntypedImageTexelPointerEXT | RawAccessChainNV | AllocateNodePayloadsAMDX => true,
            _ => varies && may_vary(module, storage),
        };
        require!(is_allowed, inst, "{inst} cannot give a pointer to `{storage:?}` memory{}", hint(varies, storage));
        let is_buffer_array =
            pointee != module.without_array(pointee) && module.is_block(module.without_array(pointee));
        let is_too_coarse = varies && (is_buffer_array || module.holds(pointee, Holds::MATRIX));
        require!(!is_too_coarse, inst, "a pointer that varies cannot point to {}", module.show(pointee));
        stages::require(module, inst, variables::stages_with(storage), &format_args!("`{storage:?}` memory"))?;
    }
    let varies = varies || matches!(inst.op, ReturnValue | PtrEqual | PtrNotEqual | PtrDiff | Variable);
    if varies || !may_take_pointers(inst, has_signature) {
        for Pointer { storage, .. } in module.operands(inst).iter().filter_map(|&id| logical(module.type_of(id))) {
            let is_allowed = varies && may_vary(module, storage);
            require!(is_allowed, inst, "{inst} cannot take a pointer to `{storage:?}` memory{}", hint(varies, storage));
        }
    }
    Ok(())
}

/// An instruction with a signature takes what that allows.
fn may_take_pointers(inst: &Inst, has_signature: bool) -> bool {
    use Op::*;
    match inst.op {
        CompositeInsert | ConvertPtrToU => false,
        AccessChain | InBoundsAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => true,
        FunctionCall | ExtInst | TraceMotionNV | TraceRayMotionNV => true,
        CooperativeMatrixLoadTensorNV | CooperativeMatrixStoreTensorNV => true,
        _ => has_signature || inst.function == 0 || inst.name.ends_with("AMDX") || inst.name.starts_with("HitObject"),
    }
}

fn hint(varies: bool, storage: StorageClass) -> &'static str {
    if varies && matches!(storage, StorageBuffer | Workgroup) {
        " without the capability `VariablePointers`"
    } else {
        ""
    }
}

pub(super) fn pointer_at(module: &Module, inst: &Inst, index: usize) -> Checked<Pointer> {
    let ty = module.type_of(inst.arg(index));
    let Some(pointer) = module.pointer(ty) else {
        let message = format_args!("{inst} needs a pointer as {}, not {}", inst.operand_name(index), module.show(ty));
        return about(index, Err(Fault::new(inst, message)));
    };
    Ok(pointer)
}

fn root_of<'m, 'a>(module: &'m Module<'a>, pointer: Id) -> &'m Inst<'a> {
    let mut root = module.def(pointer);
    while matches!(root.op, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject) {
        root = module.def(root.arg(0));
    }
    root
}

/// The first global variable that an instruction's operands point into, or [`Inst::NONE`].
pub(super) fn variable_behind<'m, 'a>(module: &'m Module<'a>, inst: &Inst) -> &'m Inst<'a> {
    let mut roots = module.operands(inst).iter().map(|&id| root_of(module, id));
    roots.find(|root| root.is_variable() && root.function == 0).unwrap_or(&Inst::NONE)
}

/// Whether memory is read or written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
    /// One set of operands speaks for both ends of a copy.
    Both,
}

pub(super) fn check(module: &Module, inst: &Inst) -> Checked {
    match inst.op {
        Op::Load => check_load(module, inst),
        Op::Store => check_store(module, inst),
        Op::CopyMemory | Op::CopyMemorySized => check_copy(module, inst),
        _ => check_array_length(module, inst),
    }
}

fn check_load(module: &Module, inst: &Inst) -> Checked {
    let from = pointer_at(module, inst, 0)?;
    let fits = from.pointee == 0 || from.pointee == inst.ty;
    need!(fits, inst, "{} as its result, not {}", module.show(from.pointee), module.show(inst.ty));
    need!(module.def(inst.arg(0)).op != Op::Undef, inst, "a pointer that points somewhere");
    require!(!module.holds(inst.ty, Holds::RUNTIME_ARRAY), inst, "an array without a length cannot be loaded whole");
    let is_narrow_aggregate = module.holds(inst.ty, Holds::STORAGE_ONLY) && module.shape(inst.ty).form == 0;
    need!(!is_narrow_aggregate, inst, "the capability to compute with the parts of {}", module.show(inst.ty));
    if from.storage == Output && module.has(Capability::MeshShadingEXT) {
        let is_mesh = module.function_of(inst).is_some_and(|function| function.stages.contains(Stages::MESH));
        require!(!is_mesh, inst, "a mesh shader cannot read its outputs");
    }
    check_operands(module, inst, Access::Read, Pointer { pointee: inst.ty, ..from }, inst.args_from(1)).map(drop)
}

fn check_store(module: &Module, inst: &Inst) -> Checked {
    let (to, ty) = (pointer_at(module, inst, 0)?, module.type_of(inst.arg(1)));
    let fits = ty != 0 && module.def(ty).op != Op::TypeVoid && (to.pointee == 0 || to.pointee == ty);
    need_operand!(fits, inst, 1, module.show(to.pointee), module.show(ty));
    check_writable(module, inst, to)?;
    let is_resource = module.is_vulkan && module.holds(ty, Holds::TEXTURE | Holds::ACCELERATION_STRUCTURE);
    require!(!is_resource, inst, "Vulkan cannot keep {} in memory", module.show(ty));
    check_operands(module, inst, Access::Write, Pointer { pointee: ty, ..to }, inst.args_from(2)).map(drop)
}

/// The pointer is the instruction's first operand.
fn check_writable(module: &Module, inst: &Inst, to: Pointer) -> Checked {
    need!(module.def(inst.arg(0)).op != Op::Undef, inst, "a pointer that points somewhere");
    match to.storage {
        UniformConstant | Input | PushConstant | ShaderRecordBufferKHR => {
            fail!(inst, "{inst} writes to `{:?}` memory, which is read-only", to.storage);
        }
        HitAttributeKHR => stages::require(module, inst, Stages::INTERSECTION, &"writing a hit's attributes")?,
        Uniform if module.is_vulkan => {
            let contents = module
                .contents(root_of(module, inst.arg(0)))
                .map_or(0, |contents| module.without_array(contents.pointee));
            let is_constant = module.is_decorated(contents, Decoration::Block);
            require!(!is_constant, inst, "{inst} writes to a constant buffer, which is read-only");
        }
        _ => {}
    }
    Ok(())
}

fn check_copy(module: &Module, inst: &Inst) -> Checked {
    let (to, from) = (pointer_at(module, inst, 0)?, pointer_at(module, inst, 1)?);
    check_writable(module, inst, to)?;
    let operands = if inst.op == Op::CopyMemorySized {
        INT.check(module, inst, 3)?;
        need!(module.integer(inst.arg(2)) != Some(0) && !module.is_negative(inst.arg(2)), inst, "a size above 0");
        inst.args_from(3)
    } else {
        let fits = (to.pointee == from.pointee) != (to.pointee == 0 || from.pointee == 0);
        need!(fits, inst, "pointers to one type, not to {} and {}", module.show(to.pointee), module.show(from.pointee));
        inst.args_from(2)
    };
    let rest = check_operands(module, inst, Access::Both, to, operands)?;
    if rest.is_empty() {
        return check_operands(module, inst, Access::Both, from, operands).map(drop);
    }
    module.features.require_version(inst, &"a second set of memory operands", 4)?;
    check_operands(module, inst, Access::Write, to, operands)?;
    check_operands(module, inst, Access::Read, from, rest).map(drop)
}

/// Checks the memory operands at the start of `words`, which may be empty, and returns what follows them.
pub(super) fn check_operands<'a>(
    module: &Module,
    inst: &Inst,
    access: Access,
    at: Pointer,
    words: &'a [u32],
) -> Checked<&'a [u32]> {
    let mut words = words.iter();
    let mut next = || words.next().copied().unwrap_or(0);
    let mask = MemoryAccess::from_bits_retain(next());
    let is_physical = at.storage == PhysicalStorageBuffer;
    if mask.contains(MemoryAccess::ALIGNED) {
        let (alignment, least) = (next(), if is_physical { module.facts(at.pointee).widest_bytes } else { 1 });
        let fits = alignment.is_power_of_two() && alignment >= least.into();
        need!(fits, inst, "an alignment that is a power of two and at least {least}, not {alignment}");
    } else {
        need!(!is_physical, inst, "an `Aligned` memory operand for a physical pointer");
    }
    let is_shared = mask.contains(MemoryAccess::NON_PRIVATE_POINTER);
    for (bit, name, wrong) in [
        (MemoryAccess::MAKE_POINTER_AVAILABLE, "MakePointerAvailable", Access::Read),
        (MemoryAccess::MAKE_POINTER_VISIBLE, "MakePointerVisible", Access::Write),
    ] {
        if mask.contains(bit) {
            require!(access != wrong, inst, "{inst} cannot have the memory operand `{name}`");
            require!(is_shared, inst, "`{name}` needs `NonPrivatePointer` beside it");
            synchronization::check_memory_scope(module, inst, next())?;
        }
    }
    let can_be_shared = matches!(at.storage, Uniform | Workgroup | Image | StorageBuffer | PhysicalStorageBuffer);
    require!(!is_shared || can_be_shared, inst, "`NonPrivatePointer` does not apply to `{:?}` memory", at.storage);
    Ok(words.as_slice())
}

fn check_array_length(module: &Module, inst: &Inst) -> Checked {
    let position = usize::from(inst.op == Op::UntypedArrayLengthKHR);
    let pointer = pointer_at(module, inst, position)?;
    let buffer = module.def(if position == 1 { inst.arg(0) } else { pointer.pointee });
    let member = inst.arg(position + 1) as usize;
    let fits = buffer.op == Op::TypeStruct
        && member + 1 == buffer.args.len()
        && module.def(buffer.arg(member)).op == Op::TypeRuntimeArray;
    need!(fits, inst, "the number of a struct's last member, which must be an array without a length");
    let is_constant = pointer.storage == Uniform && module.is_decorated(buffer.id, Decoration::Block);
    need!(!is_constant || !module.is_vulkan, inst, "a storage buffer, not a constant buffer");
    Ok(())
}

/// Comparisons of pointers, and conversions to and from addresses.
pub(super) fn check_address(module: &Module, inst: &Inst) -> Checked {
    if matches!(inst.op, Op::ConvertPtrToU | Op::ConvertUToPtr) {
        let (pointer, slot) =
            if inst.op == Op::ConvertUToPtr { (inst.ty, 1) } else { (module.type_of(inst.arg(0)), RESULT) };
        need!(module.holds(pointer, Holds::PHYSICAL_POINTER), inst, "a physical pointer, not {}", module.show(pointer));
        need!(!module.is_logical(), inst, "physical addressing");
        return if module.is_vulkan { INT.bits(64).check(module, inst, slot) } else { Ok(()) };
    }
    let (first, second) = (pointer_at(module, inst, 0)?, pointer_at(module, inst, 1)?);
    let is_untyped = first.pointee == 0 || second.pointee == 0;
    let fits =
        module.type_of(inst.arg(0)) == module.type_of(inst.arg(1)) || is_untyped && first.storage == second.storage;
    need!(fits, inst, "two pointers of one type");
    require!(first.storage != PhysicalStorageBuffer, inst, "{inst} cannot take physical pointers");
    Ok(())
}

pub(super) fn check_chain(module: &Module, inst: &Inst) -> Checked {
    let is_untyped = inst.name.starts_with("Untyped");
    let position = usize::from(is_untyped);
    let base = pointer_at(module, inst, position)?;
    let result = module.pointer(inst.ty).filter(|to| to.storage == base.storage && (to.pointee == 0) == is_untyped);
    need!(
        result.is_some(),
        inst,
        "a pointer to `{:?}` memory as its result, not {}",
        base.storage,
        module.show(inst.ty)
    );
    let mut ty = if is_untyped { inst.arg(0) } else { base.pointee };
    let is_data = module.def(ty).op.is_type() && !(is_untyped && module.pointer(ty).is_some());
    need!(is_data, inst, "the type of what it starts from");

    let mut indices = inst.args_from(position + 1);
    if inst.name.contains("Ptr") {
        check_element(module, inst, position, ty)?;
        indices = &indices[1..];
    }
    need!(indices.len() <= MAX_INDICES, inst, "at most {MAX_INDICES} indices");
    for &index in indices {
        let whole = module.def(ty);
        need!(
            INT.allows(module, inst, module.type_of(index)),
            inst,
            "integer indices, not {}",
            module.show_type_of(index)
        );
        require!(!module.is_negative(index) || base.storage == PhysicalStorageBuffer, inst, "an index is negative");
        let member = if whole.op == Op::TypeStruct { module.integer(index) } else { Some(0) };
        need!(member.is_some(), inst, "a constant to pick a member of {}", module.show(ty));
        let part = member.and_then(|member| part_type(whole, member.try_into().ok()?));
        require!(part.is_some(), inst, "{inst} asks for a part that {} does not have", module.show(ty));
        ty = part.unwrap_or(0);
    }
    let fits = result.is_some_and(|to| is_untyped || to.pointee == ty);
    need!(fits, inst, "a pointer to {} as its result, not {}", module.show(ty), module.show(inst.ty));
    Ok(())
}

/// The step that `OpPtrAccessChain` takes before its indices. The base is at `position`, and points to a `ty`.
fn check_element(module: &Module, inst: &Inst, position: usize, ty: Id) -> Checked {
    INT.check(module, inst, position as u8 + 2)?;
    let stays = module.integer(inst.arg(position + 1)).is_none_or(|element| element == 0);
    require!(stays || !module.is_block(ty), inst, "{inst} cannot step from one buffer to another");
    let has_layout = pointer_at(module, inst, position)?.storage != Workgroup;
    let has_stride = module.is_decorated(module.type_of(inst.arg(position)), Decoration::ArrayStride);
    need!(has_stride || !has_layout, inst, "a pointer whose type has an `ArrayStride`");
    Ok(())
}
