//! Atomic operations and barriers.

use super::{Call, reinterpret, width_of};
use crate::diagnostic::Code;
use crate::ir::spv::{MemorySemantics, Scope};
use crate::ir::{self, Op, StorageClass, Value};
use crate::lower::Values;
use crate::lower::body::Body;
use crate::lower::queries::{by_class, object_of};
use crate::options::Stage;
use crate::sema::ExprId;
use crate::sema::builtins::{Atomic, Barrier};

impl Body<'_, '_> {
    pub(super) fn atomic(&mut self, atomic: Atomic, call: Call) -> Value {
        let (pointer, rest) = if object_of(self.program, call.arguments[0]).is_some() {
            (self.byte_address(call.arguments).word(self.b, 0), &call.arguments[2..])
        } else {
            match self.atomic_pointer(call.arguments[0]) {
                Ok(pointer) => (pointer, &call.arguments[1..]),
                Err(problem) => return self.refuse(call, Code::InvalidIntrinsic, problem),
            }
        };
        let ty = self.program[rest[0]].ty;
        let (op, inputs) = match atomic {
            Atomic::Update([signed, unsigned]) => (by_class(self.program, [unsigned, signed, unsigned], ty), 1),
            Atomic::Exchange => (Op::AtomicExchange, 1),
            Atomic::CompareExchange => (Op::AtomicCompareExchange, 2),
        };
        let (values, held) = (self.evaluate_all(&rest[..inputs]), self.b.pointee(self.b.type_of(pointer)));
        // Where this is not what the pointer holds, the optimizer finds a view of the buffer that does.
        let width = width_of(self.b, self.b.type_of(values[0]));
        let is_as_held = width == width_of(self.b, held) && !(op == Op::AtomicCompareExchange && self.b.is_float(held));
        let stored = if is_as_held { held } else { self.b.int_type(width, false) };
        // SPIR-V takes the new value before the one to compare with.
        let values: Values = values.iter().rev().map(|&value| reinterpret(self.b, value, stored)).collect();
        let original = self.atomic_op(op, pointer, &values);
        if let Some(&output) = rest.get(inputs) {
            let lowered = self.b.ty(ty);
            let original = reinterpret(self.b, original, lowered);
            self.assign(output, original, ty);
        }
        self.b.nothing()
    }

    fn atomic_pointer(&mut self, destination: ExprId) -> Result<Value, &'static str> {
        let place = self.place(destination);
        if let Some(texel) = place.texel() {
            return Ok(self.places().texel_pointer(texel, place.ty));
        }
        let pointer =
            self.places().pointer(&place).ok_or("needs a whole scalar: not a bit-field or a component of a texel")?;
        if self.b.is_private(pointer) {
            return Err("works on `groupshared` memory and on resources, not on local or static variables");
        }
        Ok(pointer)
    }

    /// An atomic instruction that orders no other access, as HLSL's are.
    pub(super) fn atomic_op(&mut self, op: Op, pointer: Value, values: &[Value]) -> Value {
        let pointer_type = self.b.type_of(pointer);
        let scope = match self.b.as_pointer(pointer_type) {
            Some((StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT, _)) => Scope::Workgroup,
            _ => self.device_scope(),
        };
        let (scope, relaxed) = (self.b.const_u32(scope as u32), self.b.const_u32(0));
        // A comparison has a second set of semantics, for when it fails.
        let operands = [&[pointer, scope], &[relaxed; 2][..values.len()], values].concat();
        let ty = self.b.type_of(values[0]);
        self.b.op(op, ty, &operands)
    }

    /// In Vulkan's memory model, `Device` needs a feature of its own, and `QueueFamily` means what it meant before.
    fn device_scope(&self) -> Scope {
        if self.options.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
    }

    pub(super) fn barrier(&mut self, barrier: Barrier, call: Call) -> Value {
        let flags = |at: usize| self.program.literal(call.arguments[at]).unwrap_or_default() as u8;
        let (memory, semantics) = match barrier {
            Barrier::Fixed(memory, semantics) => (memory, semantics),
            Barrier::Flags => (flags(0), flags(1)),
        };
        let has_groups = matches!(
            self.entry.stage(),
            Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node | Stage::Library
        );
        let mut fenced = MemorySemantics::empty();
        if memory & Barrier::UAV_MEMORY != 0 {
            fenced |= MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        }
        if memory & Barrier::GROUP_SHARED_MEMORY != 0 {
            fenced |= MemorySemantics::WORKGROUP_MEMORY;
        }
        let scope = match semantics {
            _ if semantics & (Barrier::DEVICE_SCOPE | Barrier::REORDER_SCOPE) != 0 => Some(self.device_scope()),
            _ if semantics & Barrier::GROUP_SCOPE != 0 && has_groups => Some(Scope::Workgroup),
            // Vulkan has no workgroup in other stages; the wider scope covers whatever was meant.
            _ if semantics & Barrier::GROUP_SCOPE != 0 => Some(self.device_scope()),
            _ => None,
        };
        let fence =
            scope.filter(|_| !fenced.is_empty()).map(|scope| (scope, fenced | MemorySemantics::ACQUIRE_RELEASE));
        let unfenced = if has_groups { Scope::Workgroup } else { Scope::Invocation };
        let (scope, ordering) = fence.unwrap_or((unfenced, MemorySemantics::empty()));
        let operands = [Scope::Workgroup as u32, scope as u32, ordering.bits()].map(|word| self.b.const_u32(word));
        if semantics & Barrier::GROUP_SYNC != 0 {
            self.b.op(Op::ControlBarrier, ir::Type::VOID, &operands);
        } else if fence.is_some() {
            self.b.op(Op::MemoryBarrier, ir::Type::VOID, &operands[1..]);
        }
        self.b.nothing()
    }
}
