//! The operands and decorations that physical pointers and Vulkan's memory model ask for.

use super::needs::is_ray_stage;
use super::{Id, Writer};
use crate::ir::spv::{BuiltIn, ExecutionModel, ImageOperands, MemoryAccess, Scope};
use crate::ir::{Decoration, Function, GlobalId, InstId, Notes, Op, Operand, StorageClass, Type, Value, spv};

impl Writer<'_> {
    /// A variable or parameter that is or holds a physical pointer must say whether it aliases.
    pub(super) fn decorate_aliasing(&mut self, id: Id, ty: Type, notes: &Notes) {
        use spv::Decoration::{Aliased, AliasedPointer, Restrict, RestrictPointer};
        let is_physical = |ty| matches!(self.module.as_pointer(ty), Some((StorageClass::PhysicalStorageBuffer, _)));
        let kinds = if is_physical(self.module.without_arrays(ty)) {
            [Aliased, Restrict]
        } else if is_physical(self.module.without_arrays(self.module.pointee(ty))) {
            [AliasedPointer, RestrictPointer]
        } else {
            return;
        };
        if kinds.iter().all(|&kind| Decoration::find(&notes.decorations, kind).is_none()) {
            self.decorate(id, kinds[0], &[]);
        }
    }

    /// Whether this is a built-in whose value can change during an invocation, and is not yet marked so.
    pub(super) fn is_volatile_builtin(&self, global: GlobalId) -> bool {
        let global = &self.module.globals[global];
        let changes = match global.decoration(spv::Decoration::BuiltIn).and_then(BuiltIn::from_u32) {
            Some(BuiltIn::HelperInvocation) => self.version >= 6,
            Some(BuiltIn::RayTmaxKHR) => self.models.contains(&ExecutionModel::IntersectionKHR),
            Some(builtin) if builtin_follows_lane(builtin) => self.models.iter().any(|&model| is_ray_stage(model)),
            _ => false,
        };
        changes && global.decoration(spv::Decoration::Volatile).is_none()
    }

    /// Completes the `words` of an instruction that accesses memory.
    pub(super) fn complete_access(&mut self, function: &Function, id: InstId, words: &mut Vec<u32>) {
        let operands = function.operands_of(id);
        let Some(&Operand::Value(target)) = operands.first() else { return };
        let op = function.insts[id].op;
        match op {
            Op::Load | Op::Store => {
                let given = operands.len() - if op == Op::Load { 1 } else { 2 };
                self.complete_pointer_access(function, op, target, given, words);
            }
            _ if !self.vulkan_memory_model => {}
            Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => {
                if !self.is_decorated(function, target, spv::Decoration::Coherent) {
                    return;
                }
                let reach = match op {
                    Op::ImageWrite => ImageOperands::MAKE_TEXEL_AVAILABLE,
                    _ => ImageOperands::MAKE_TEXEL_VISIBLE,
                };
                let mask = match operands.iter().position(|operand| operand.literal().is_some()) {
                    Some(position) => words.len() - operands.len() + position,
                    None => {
                        words.push(0);
                        words.len() - 1
                    }
                };
                words[mask] |= (reach | ImageOperands::NON_PRIVATE_TEXEL).bits();
                words.push(self.u32_id(Scope::QueueFamily as u32));
            }
            _ => {}
        }
    }

    /// `given` counts the memory operands that `words` already ends with.
    fn complete_pointer_access(&mut self, function: &Function, op: Op, to: Value, given: usize, words: &mut Vec<u32>) {
        let Some((storage, pointee)) = self.module.as_pointer(self.module.type_in(function, to)) else { return };
        if storage != StorageClass::PhysicalStorageBuffer && !self.vulkan_memory_model {
            return;
        }
        let mut extra = words.split_off(words.len() - given);
        let mut mask = MemoryAccess::from_bits_retain(if extra.is_empty() { 0 } else { extra.remove(0) });
        if storage == StorageClass::PhysicalStorageBuffer && !mask.contains(MemoryAccess::ALIGNED) {
            mask |= MemoryAccess::ALIGNED;
            extra.insert(0, 1 << self.module.scalar_widths(pointee).max(8).ilog2() >> 3);
        }
        if self.vulkan_memory_model && !mask.contains(MemoryAccess::NON_PRIVATE_POINTER) {
            let scope = match storage {
                StorageClass::Workgroup => Some(Scope::Workgroup),
                _ => self.is_decorated(function, to, spv::Decoration::Coherent).then_some(Scope::QueueFamily),
            };
            if let Some(scope) = scope {
                mask |= MemoryAccess::NON_PRIVATE_POINTER;
                mask |= if op == Op::Load {
                    MemoryAccess::MAKE_POINTER_VISIBLE
                } else {
                    MemoryAccess::MAKE_POINTER_AVAILABLE
                };
                extra.push(self.u32_id(scope as u32));
            }
            if self.is_decorated(function, to, spv::Decoration::Volatile)
                || matches!(function.root_of(to), Value::Global(global) if self.is_volatile_builtin(global))
            {
                mask |= MemoryAccess::VOLATILE;
            }
        }
        if !mask.is_empty() {
            words.push(mask.bits());
            words.append(&mut extra);
        }
    }

    /// Whether a pointer or handle comes from a global that has this decoration, itself or on a member.
    fn is_decorated(&self, function: &Function, value: Value, kind: spv::Decoration) -> bool {
        let value = match value {
            Value::Inst(id) if function.insts[id].op == Op::Load => function.values_of(id).next().unwrap_or(value),
            _ => value,
        };
        let Value::Global(global) = function.root_of(value) else { return false };
        let global = &self.module.globals[global];
        let members = self.module.as_struct(self.module.without_arrays(global.ty)).map_or(&[][..], |s| &s.members);
        global.decoration(kind).is_some()
            || members.iter().any(|member| Decoration::find(&member.decorations, kind).is_some())
    }

    /// Under Vulkan's memory model, the scope that means what `Device` means without it is `QueueFamily`.
    pub(super) fn narrow_scope(&mut self, function: &Function, id: InstId, words: &mut [u32]) {
        let (inst, operands) = (&function.insts[id], function.operands_of(id));
        let is_atomic = (Op::AtomicLoad as u16..=Op::AtomicXor as u16).contains(&inst.opcode)
            || [Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT].iter().any(|&op| op as u16 == inst.opcode);
        let position = match inst.opcode {
            opcode if is_atomic || opcode == Op::ControlBarrier as u16 => 1,
            opcode if opcode == Op::MemoryBarrier as u16 => 0,
            _ => return,
        };
        let scope = operands.get(position).and_then(|operand| self.module.as_u32(operand.value()?));
        if scope == Some(Scope::Device as u32) {
            if inst.op as u16 == inst.opcode {
                words[words.len() - operands.len() + position] = self.u32_id(Scope::QueueFamily as u32);
            } else {
                self.need(spv::Capability::VulkanMemoryModelDeviceScope);
            }
        }
    }
}

/// Ray tracing may move an invocation to another lane.
fn builtin_follows_lane(builtin: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(builtin, SubgroupSize | SubgroupLocalInvocationId | SMIDNV | WarpIDNV)
        || matches!(builtin, SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask)
}
