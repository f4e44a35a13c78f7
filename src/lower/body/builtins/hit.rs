//! `dx::HitObject` and the reordering of threads.
//!
//! Here a hit object is a value: the instructions that record one have it as their result, and the others take it in
//! place of a pointer. Zero is the empty one. The optimizer turns that into what SPIR-V has.
//!
//! HLSL says what each question gives for an object that has no answer, and SPIR-V does not, so each is asked in a branch.

use super::Call;
use crate::diagnostic::Code;
use crate::interface::Layout;
use crate::ir::spv::{MemoryAccess, RayQueryIntersection};
use crate::ir::{self, Builder, Hint, Op, Operand, StorageClass, Value};
use crate::lower::Values;
use crate::lower::body::Body;
use crate::sema::builtins::Hit;
use crate::sema::{Scalar, TypeId};

impl Body<'_, '_> {
    pub(super) fn hit_object(&mut self, method: Hit, call: Call) -> Value {
        let (object, bound) = (self.b.intern_type(ir::TypeKind::HitObject), self.b.const_bool(false));
        let (hit, is_unbound) = match method {
            Hit::MakeNop => (self.b.const_zero(object), bound),
            Hit::MakeMiss => {
                let mut operands = self.evaluate_all(call.arguments);
                self.expand_ray(&mut operands);
                (self.b.op(Op::HitObjectRecordMissEXT, object, &operands), bound)
            }
            Hit::Trace => {
                let (mut operands, op) = (self.evaluate_all(&call.arguments[..7]), Op::HitObjectTraceRayEXT);
                self.expand_ray(&mut operands);
                (
                    self.with_payload(StorageClass::RayPayloadKHR, call, operands, op, |b, all| b.op(op, object, all)),
                    bound,
                )
            }
            Hit::FromQuery => {
                let place = self.place(call.arguments[0]);
                let Some(query) = self.places().pointer(&place) else {
                    return self.refuse(call, Code::InvalidIntrinsic, "needs a `RayQuery` variable");
                };
                (self.committed_hit(query, object), self.b.const_bool(true))
            }
            Hit::Reorder => {
                let mut operands = self.evaluate_all(call.arguments);
                if operands.len() == 2 {
                    return self.b.op(Op::ReorderThreadWithHintEXT, ir::Type::VOID, &operands);
                }
                operands[0] = self.b.extract(operands[0], 0);
                return self.b.op(Op::ReorderThreadWithHitObjectEXT, ir::Type::VOID, &operands);
            }
            Hit::SetTableIndex => return self.set_table_index(call),
            _ => return self.use_hit_object(method, call),
        };
        let ty = self.b.ty(call.result);
        self.b.construct(ty, &[hit, is_unbound])
    }

    /// The variable through which attributes of this type enter or leave a hit object.
    fn attribute_variable(&mut self, ty: TypeId) -> Value {
        let carrier = self.entry.ray_variable(self.b, StorageClass::HitObjectAttributeEXT, ty);
        self.places().pointer(&carrier.place).expect("a carrier is in memory")
    }

    fn committed_hit(&mut self, query: Value, object: ir::Type) -> Value {
        let attributes = self.attribute_variable(TypeId::vector(Scalar::F32, 2));
        let b = &mut **self.b;
        let (zero, empty) = (b.const_u32(0), b.const_zero(object));
        let committed = b.const_u32(RayQueryIntersection::RayQueryCommittedIntersectionKHR as u32);
        let status = b.op(Op::RayQueryGetIntersectionTypeKHR, ir::Type::U32, &[query, committed]);
        let has_hit = b.op(Op::INotEqual, ir::Type::BOOL, &[status, zero]);
        when(b, has_hit, empty, |b| b.op(Op::HitObjectRecordFromQueryEXT, object, &[query, zero, attributes]))
    }

    fn set_table_index(&mut self, call: Call) -> Value {
        let (place, index) = (self.place(call.arguments[0]), self.value(call.arguments[1]));
        let whole = self.places().load(&place);
        let b = &mut **self.b;
        let hit = b.extract(whole, 0);
        let (has_ray, op) = (has_ray(b, hit), Op::HitObjectSetShaderBindingTableRecordIndexEXT);
        let parts = [when(b, has_ray, hit, |b| b.op(op, b.type_of(hit), &[hit, index])), b.const_bool(false)];
        let whole = b.construct(b.type_of(whole), &parts);
        self.places().store(&place, whole);
        self.b.nothing()
    }

    /// What leaves the object, which is the first argument, as it is.
    fn use_hit_object(&mut self, method: Hit, call: Call) -> Value {
        let (whole, ty) = (self.value(call.arguments[0]), self.b.ty(call.result));
        let (hit, is_unbound) = (self.b.extract(whole, 0), self.b.extract(whole, 1));
        let is_bound = self.b.op(Op::LogicalNot, ir::Type::BOOL, &[is_unbound]);
        let has_record = |b: &mut Builder| {
            let has_ray = has_ray(b, hit);
            b.op(Op::LogicalAnd, ir::Type::BOOL, &[has_ray, is_bound])
        };
        match method {
            Hit::Is(op) => self.b.op(op, ty, &[hit]),
            Hit::OfRay(op) => of_ray(self.b, op, ty, hit),
            Hit::OfSurface(op) => self.oriented(call.result, |this, ty| {
                let otherwise = zero_or_identity(this.b, ty);
                of_hit(this.b, hit, otherwise, |b| b.op(op, ty, &[hit]))
            }),
            Hit::Either(for_hit, for_miss) => {
                let otherwise = of_ray(self.b, for_miss, ty, hit);
                of_hit(self.b, hit, otherwise, |b| b.op(for_hit, ty, &[hit]))
            }
            Hit::TableIndex => {
                let (has_record, zero) = (has_record(self.b), self.b.const_u32(0));
                when(self.b, has_record, zero, |b| b.op(Op::HitObjectGetShaderBindingTableRecordIndexEXT, ty, &[hit]))
            }
            Hit::RootConstant => {
                let (offset, word) = (self.value(call.arguments[1]), self.b.address_type(TypeId::UINT, Layout::PLAIN));
                let (has_record, zero) = (has_record(self.b), self.b.const_u32(0));
                when(self.b, has_record, zero, |b| root_constant(b, hit, offset, word))
            }
            Hit::Attributes => {
                let wanted = self.program[call.arguments[1]].ty;
                let (variable, zero) = (self.attribute_variable(wanted), self.places().zero(wanted));
                let attributes = of_hit(self.b, hit, zero, |b| {
                    b.op(Op::HitObjectGetAttributesEXT, ir::Type::VOID, &[hit, variable]);
                    b.load(variable)
                });
                self.assign(call.arguments[1], attributes, wanted);
                self.b.nothing()
            }
            _ => {
                let op = Op::HitObjectExecuteShaderEXT;
                self.with_payload(StorageClass::RayPayloadKHR, call, Values::from_slice(&[hit]), op, |b, operands| {
                    b.begin_if(is_bound, Hint::None);
                    let nothing = b.op(op, ir::Type::VOID, operands);
                    b.end();
                    nothing
                });
                self.b.nothing()
            }
        }
    }
}

fn when(b: &mut Builder, condition: Value, otherwise: Value, then: impl FnOnce(&mut Builder) -> Value) -> Value {
    let branch = b.begin_if(condition, Hint::None);
    let result = b.add_result(branch, b.type_of(otherwise));
    let value = then(b);
    b.exit_with(branch, &[value]);
    b.begin_else();
    b.exit_with(branch, &[otherwise]);
    b.end();
    result
}

fn has_ray(b: &mut Builder, hit: Value) -> Value {
    let is_empty = b.op(Op::HitObjectIsEmptyEXT, ir::Type::BOOL, &[hit]);
    b.op(Op::LogicalNot, ir::Type::BOOL, &[is_empty])
}

fn of_ray(b: &mut Builder, op: Op, ty: ir::Type, hit: Value) -> Value {
    let (has_ray, zero) = (has_ray(b, hit), b.const_zero(ty));
    when(b, has_ray, zero, |b| b.op(op, ty, &[hit]))
}

fn of_hit(b: &mut Builder, hit: Value, otherwise: Value, ask: impl FnOnce(&mut Builder) -> Value) -> Value {
    let is_hit = b.op(Op::HitObjectIsHitEXT, ir::Type::BOOL, &[hit]);
    when(b, is_hit, otherwise, ask)
}

/// Zero, or for a transform the one that moves nothing.
fn zero_or_identity(b: &mut Builder, ty: ir::Type) -> Value {
    let &ir::TypeKind::Matrix { column, count } = b.kind(ty) else { return b.const_zero(ty) };
    let unit = |at: u32| {
        let scalars = [0, 1, 2].map(|row| b.const_f32(f32::from(row == at)));
        b.const_composite(column, &scalars)
    };
    let columns: Values = (0..count).map(unit).collect();
    b.const_composite(ty, &columns)
}

/// The word at a byte offset in the shader record. `word` is the type of its address.
fn root_constant(b: &mut Builder, hit: Value, offset: Value, word: ir::Type) -> Value {
    let (pair, wide) = (b.vector_type(ir::Type::U32, 2), b.int_type(64, false));
    let handle = b.op(Op::HitObjectGetShaderRecordBufferHandleEXT, pair, &[hit]);
    let terms = [b.op(Op::Bitcast, wide, &[handle]), b.op(Op::UConvert, wide, &[offset])];
    let address = b.op(Op::IAdd, wide, &terms);
    let pointer = b.op(Op::ConvertUToPtr, word, &[address]);
    b.emit(
        Op::Load,
        ir::Type::U32,
        &[pointer.into(), Operand::Literal(MemoryAccess::ALIGNED.bits()), Operand::Literal(4)],
    )
}
