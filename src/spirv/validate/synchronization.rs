//! Scopes and memory semantics, and the atomics, barriers and wave operations that take them.

use rspirv::spirv::{Capability, GroupOperation, MemorySemantics as Semantics, Op, Scope, StorageClass};

use super::module::{Id, Inst, Module};
use super::shapes::{INTEGER, VECTOR};
use super::signatures::{I32, INT, UINT};
use super::stages::{self, Stages};
use super::{Checked, about};

pub(super) fn check(module: &Module, inst: &Inst) -> Checked {
    use Op::*;
    match inst.op {
        ControlBarrier => {
            if module.version < 3 {
                stages::require(module, inst, Stages::GROUPS | Stages::HULL, &"waiting for the group")?;
            }
            check_ordering(module, inst, 1, 2).map(drop)
        }
        ControlBarrierArriveINTEL | ControlBarrierWaitINTEL => {
            let wrong = if inst.op == ControlBarrierWaitINTEL { RELEASES } else { ACQUIRES };
            let fits = !check_ordering(module, inst, 1, 2)?.intersects(wrong);
            require!(fits, inst, "arriving at a barrier can only release, and waiting at one only acquire");
            Ok(())
        }
        MemoryBarrier => check_ordering(module, inst, 0, 1).map(drop),
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => check_atomic(module, inst),
        op if (AtomicLoad..=AtomicXor).contains(&op) => check_atomic(module, inst),
        ReadClockKHR => {
            let scope = about(0, scope(module, inst, inst.arg(0)))?;
            let fits = !module.is_vulkan || matches!(scope, Scope::Subgroup | Scope::Device);
            need_operand!(fits, inst, 0, "`Subgroup` or `Device`", format_args!("`{scope:?}`"));
            Ok(())
        }
        GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast if module.version < 5 => {
            UINT.constant().check(module, inst, 3)
        }
        GroupNonUniformRotateKHR => {
            let fits = module.integer(inst.arg(3)).is_none_or(u64::is_power_of_two);
            need_operand!(fits, inst, 3, "a power of two", module.integer(inst.arg(3)).unwrap_or_default());
            Ok(())
        }
        GroupNonUniformBallotBitCount => {
            need!(inst.arg(1) <= GroupOperation::ExclusiveScan as u32, inst, "a reduction or a scan of the whole wave");
            Ok(())
        }
        op if (GroupNonUniformIAdd..=GroupNonUniformLogicalXor).contains(&op) => check_reduction(module, inst),
        _ => Ok(()),
    }
}

fn check_reduction(module: &Module, inst: &Inst) -> Checked {
    let is_whole = inst.arg(1) <= GroupOperation::ExclusiveScan as u32;
    let is_partitioned = inst.arg(1) > GroupOperation::ClusteredReduce as u32;
    if inst.args.len() < 4 {
        need!(is_whole, inst, "a last operand that says which lanes go together");
        return Ok(());
    }
    if is_partitioned { INT.vector(4) } else { UINT.constant() }.check(module, inst, 4)
}

/// The value of a scope or of semantics, which a shader must fix.
fn fixed_word(module: &Module, inst: &Inst, id: Id, what: &str) -> Checked<u32> {
    let value = module.integer(id).filter(|_| I32.allows(module, inst, module.type_of(id)));
    need!(value.is_some(), inst, "a constant 32-bit integer as its {what}");
    Ok(value.unwrap_or(0) as u32)
}

fn scope(module: &Module, inst: &Inst, id: Id) -> Checked<Scope> {
    let value = fixed_word(module, inst, id, "scope")?;
    let Some(scope) = Scope::from_u32(value) else { fail!(inst, "SPIR-V has no scope with the number {value}") };
    Ok(scope)
}

pub(super) fn check_execution_scope(module: &Module, inst: &Inst, id: Id) -> Checked {
    let scope = scope(module, inst, id)?;
    if inst.name.starts_with("GroupNonUniform") {
        need!(scope == Scope::Subgroup, inst, "the scope `Subgroup`, not `{scope:?}`");
    } else if module.is_vulkan && scope != Scope::Subgroup {
        need!(scope == Scope::Workgroup, inst, "`Workgroup` or `Subgroup` as its execution scope, not `{scope:?}`");
        stages::require(module, inst, Stages::GROUPS | Stages::HULL, &"waiting for the group")?;
    }
    Ok(())
}

pub(super) fn check_memory_scope(module: &Module, inst: &Inst, id: Id) -> Checked<Scope> {
    use Capability::*;
    let (scope, features) = (scope(module, inst, id)?, &module.features);
    let what = format_args!("the memory scope `{scope:?}`");
    match scope {
        Scope::QueueFamily => features.require_capability(inst, &what, &[VulkanMemoryModel])?,
        Scope::Device if module.has(VulkanMemoryModel) => {
            features.require_capability(inst, &what, &[VulkanMemoryModelDeviceScope])?;
        }
        _ if !module.is_vulkan => {}
        Scope::CrossDevice => fail!(inst, "Vulkan does not have {what}"),
        Scope::Subgroup if !module.has(SubgroupBallotKHR) && !module.has(SubgroupVoteKHR) => {
            features.require_version(inst, &what, 3)?;
        }
        Scope::ShaderCallKHR => stages::require(module, inst, Stages::RAYS, &what)?,
        Scope::Workgroup => {
            let patches = if features.has_vulkan_memory_model { Stages::HULL } else { Stages::NONE };
            stages::require(module, inst, Stages::GROUPS | patches, &what)?;
        }
        _ => {}
    }
    Ok(scope)
}

const ACQUIRES: Semantics = Semantics::ACQUIRE.union(Semantics::ACQUIRE_RELEASE);
const RELEASES: Semantics = Semantics::RELEASE.union(Semantics::ACQUIRE_RELEASE);
const ORDERS: Semantics = ACQUIRES.union(RELEASES).union(Semantics::SEQUENTIALLY_CONSISTENT);
/// The kinds of memory that Vulkan orders.
const MEMORIES: Semantics = Semantics::UNIFORM_MEMORY
    .union(Semantics::WORKGROUP_MEMORY)
    .union(Semantics::IMAGE_MEMORY)
    .union(Semantics::OUTPUT_MEMORY);

/// Checks a memory scope with its semantics, which are the operands with these indices.
fn check_ordering(module: &Module, inst: &Inst, scope: usize, semantics: usize) -> Checked<Semantics> {
    let scope = about(scope, check_memory_scope(module, inst, inst.arg(scope)))?;
    about(semantics, check_semantics(module, inst, scope, inst.arg(semantics)))
}

fn check_semantics(module: &Module, inst: &Inst, scope: Scope, semantics: Id) -> Checked<Semantics> {
    let semantics = Semantics::from_bits_retain(fixed_word(module, inst, semantics, "memory semantics")?);
    let (has, is_ordered) = (|bits| semantics.intersects(bits), semantics.intersects(ORDERS));
    need!((semantics & ORDERS).bits().count_ones() <= 1, inst, "memory semantics with at most one order");
    if has(Semantics::OUTPUT_MEMORY | Semantics::MAKE_AVAILABLE | Semantics::MAKE_VISIBLE | Semantics::VOLATILE) {
        module.features.require_capability(
            inst,
            &"a bit of these memory semantics",
            &[Capability::VulkanMemoryModel],
        )?;
    }
    let is_barrier = matches!(inst.op, Op::ControlBarrier | Op::MemoryBarrier);
    require!(!has(Semantics::MAKE_AVAILABLE) || has(RELEASES), inst, "`MakeAvailable` needs semantics that release");
    require!(!has(Semantics::MAKE_VISIBLE) || has(ACQUIRES), inst, "`MakeVisible` needs semantics that acquire");
    require!(!has(Semantics::VOLATILE) || !is_barrier, inst, "a barrier cannot be `Volatile`");
    require!(inst.op != Op::AtomicLoad || !has(RELEASES), inst, "{inst} cannot release");
    require!(inst.op != Op::AtomicStore || !has(ACQUIRES), inst, "{inst} cannot acquire");
    if module.is_vulkan || module.features.has_vulkan_memory_model {
        require!(!has(Semantics::SEQUENTIALLY_CONSISTENT), inst, "Vulkan does not have `SequentiallyConsistent`");
        need!(is_ordered || inst.op != Op::MemoryBarrier, inst, "semantics that acquire or release");
        need!(is_ordered == has(MEMORIES), inst, "semantics with both an order and a kind of memory, or with neither");
        need!(!is_ordered || scope != Scope::Invocation, inst, "a wider scope than `Invocation` to order memory");
    }
    Ok(semantics)
}

fn check_atomic(module: &Module, inst: &Inst) -> Checked {
    use StorageClass::*;
    let Some(at) = module.pointer(module.type_of(inst.arg(0))) else { return Ok(()) };
    let ty = if inst.op == Op::AtomicStore { module.type_of(inst.arg(3)) } else { inst.ty };
    need_operand!(
        at.pointee == 0 || at.pointee == ty,
        inst,
        0,
        format_args!("a place of type {}", module.show(ty)),
        module.show(at.pointee)
    );
    let is_shared = matches!(
        at.storage,
        Uniform | StorageBuffer | Workgroup | Image | PhysicalStorageBuffer | TaskPayloadWorkgroupEXT
    );
    need!(is_shared, inst, "a buffer, a texture or `groupshared` memory, not `{:?}` memory", at.storage);
    if let Some(capability) = atomic_capability(module, inst.op, ty) {
        let what = format_args!("{inst} on {}", module.show(ty));
        module.features.require_capability(inst, &what, &[capability])?;
    }
    let shape = module.shape(ty);
    let is_packed = matches!((shape.bits, shape.lanes), (16, 2 | 4)) && shape.kind & INTEGER == 0;
    need!(shape.form != VECTOR || is_packed, inst, "a scalar, not {}", module.show(ty));

    let equal = check_ordering(module, inst, 1, 2)?;
    if matches!(inst.op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak) {
        let unequal = check_ordering(module, inst, 1, 3)?;
        let is_weaker = !unequal.intersects(RELEASES)
            && (!unequal.intersects(ORDERS) || equal.intersects(ORDERS))
            && equal.contains(unequal & (MEMORIES | Semantics::MAKE_VISIBLE))
            && !(equal ^ unequal).contains(Semantics::VOLATILE);
        need!(is_weaker, inst, "semantics for failure that do not release, and ask no more than those for success");
    }
    Ok(())
}

fn atomic_capability(module: &Module, op: Op, ty: Id) -> Option<Capability> {
    use Capability::*;
    let shape = module.shape(ty);
    let by_width = match op {
        _ if shape.form == VECTOR => return Some(AtomicFloat16VectorNV),
        Op::AtomicFAddEXT => [AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT],
        Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
            [AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT]
        }
        _ => return (shape.kind & INTEGER != 0 && shape.bits == 64).then_some(Int64Atomics),
    };
    by_width.get(usize::from(shape.bits / 32)).copied()
}
