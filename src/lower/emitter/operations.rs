//! Operations on numbers, vectors, matrices and bit-fields.

use smallvec::SmallVec;

use super::Emitter;
use crate::interface::{BitField, scalar_kind};
use crate::ir::{self, Builder, Flags, Op, ScalarKind, StorageClass, Value};
use crate::lower::queries::is_held_as_rows;
use crate::sema::{Scalar, ScalarClass, TypeId, UnaryOp};

impl Emitter<'_> {
    /// Computes a value of type `result` from operands of its shape. `each` gets a scalar or vector type and operands
    /// to match: the whole, or a matrix's rows in turn. An operand that is not held as rows is passed as it is.
    pub fn map_rows(
        &mut self,
        result: TypeId,
        operands: &[Value],
        mut each: impl FnMut(&mut Builder, ir::Type, &[Value]) -> Value,
    ) -> Value {
        let ty = self.ty(result);
        if !is_held_as_rows(result) {
            return each(&mut self.b, ty, operands);
        }
        let mut rows = SmallVec::<[Value; 4]>::new();
        for row in 0..self.expandable(self.b.part_count(ty).unwrap_or_default()) {
            let mut parts = SmallVec::<[Value; 4]>::from_slice(operands);
            for part in &mut parts {
                let held = self.b.type_of(*part);
                if self.b.is_array(held) || self.b.lanes(self.b.part_type(held, 0)) > 1 {
                    *part = self.b.extract(*part, row);
                }
            }
            let row = self.b.part_type(ty, 0);
            rows.push(each(&mut self.b, row, &parts));
        }
        self.b.construct(ty, &rows)
    }

    pub fn unary(&mut self, op: UnaryOp, ty: TypeId, operand: Value) -> Value {
        let op = match (op, self.program.underlying(ty).component().map(Scalar::class)) {
            (UnaryOp::Negate, Some(ScalarClass::Bool)) => return operand,
            (UnaryOp::Not, _) | (_, Some(ScalarClass::Bool)) => Op::LogicalNot,
            (UnaryOp::Negate, Some(ScalarClass::Float)) => Op::FNegate,
            (UnaryOp::Negate, _) => Op::SNegate,
            (UnaryOp::Complement, _) => Op::Not,
        };
        self.map_rows(ty, &[operand], |b, ty, operands| b.op(op, ty, operands))
    }

    /// Vulkan has the bit-field instructions only for 32 bits; other widths shift and mask.
    pub fn extract_bits(&mut self, word: Value, BitField { first, width }: BitField) -> Value {
        let ty = self.b.type_of(word);
        let (kind, bits) = self.b.scalar_kind(ty).unwrap_or((ScalarKind::Uint, 32));
        if bits == 32 {
            let op = if kind == ScalarKind::Int { Op::BitFieldSExtract } else { Op::BitFieldUExtract };
            let [first, width] = [first, width].map(|number| self.b.const_u32(number.into()));
            return self.b.op(op, ty, &[word, first, width]);
        }
        let spare = i64::from(bits) - i64::from(width);
        let raised = self.b.with_constant(Op::ShiftLeftLogical, word, spare - i64::from(first));
        let lower = if kind == ScalarKind::Int { Op::ShiftRightArithmetic } else { Op::ShiftRightLogical };
        self.b.with_constant(lower, raised, spare)
    }

    pub fn insert_bits(&mut self, word: Value, value: Value, BitField { first, width }: BitField) -> Value {
        let ty = self.b.type_of(word);
        let is_bool = self.b.type_of(value) == ir::Type::BOOL;
        let value = if is_bool { self.convert_lanes(value, Scalar::Bool, Scalar::U32) } else { value };
        let mask = (u64::MAX.checked_shr(64 - u32::from(width)).unwrap_or(0) << first) as i64;
        if let (Some(word), Some(value)) = (self.b.as_scalar(word), self.b.as_scalar(value)) {
            return self.b.const_int(ty, word.bits as i64 & !mask | (value.bits << first) as i64 & mask);
        }
        if matches!(self.b.scalar_kind(ty), Some((_, 32))) {
            let [first, width] = [first, width].map(|number| self.b.const_u32(number.into()));
            return self.b.op(Op::BitFieldInsert, ty, &[word, value, first, width]);
        }
        let shifted = self.b.with_constant(Op::ShiftLeftLogical, value, first.into());
        let parts =
            [self.b.with_constant(Op::BitwiseAnd, word, !mask), self.b.with_constant(Op::BitwiseAnd, shifted, mask)];
        self.b.op(Op::BitwiseOr, ty, &parts)
    }

    /// Converts each component of a scalar or vector.
    pub fn convert_lanes(&mut self, value: Value, source: Scalar, target: Scalar) -> Value {
        let (from, component) = (self.b.type_of(value), self.ty(TypeId::scalar(target)));
        let to = self.b.with_scalar(from, component);
        if from == to {
            return value;
        }
        if let Some(constant) = self.b.as_scalar(value) {
            return self.b.const_splat(to, constant);
        }
        let op = match (scalar_kind(source), scalar_kind(target)) {
            (ScalarKind::Bool, _) => {
                let (one, zero) = (self.b.const_int(to, 1), self.b.const_int(to, 0));
                return self.b.select(value, one, zero);
            }
            (kind, ScalarKind::Bool) => {
                let op = if kind == ScalarKind::Float { Op::FUnordNotEqual } else { Op::INotEqual };
                let zero = self.b.const_zero(from);
                return self.b.op(op, to, &[value, zero]);
            }
            (ScalarKind::Float, ScalarKind::Float) => Op::FConvert,
            (ScalarKind::Float, ScalarKind::Int) => Op::ConvertFToS,
            (ScalarKind::Float, ScalarKind::Uint) => Op::ConvertFToU,
            (ScalarKind::Int, ScalarKind::Float) => Op::ConvertSToF,
            (ScalarKind::Uint, ScalarKind::Float) => Op::ConvertUToF,
            _ if source.bits() == target.bits() => Op::Bitcast,
            (ScalarKind::Uint, ScalarKind::Uint) => Op::UConvert,
            // The result of `OpUConvert` must be unsigned.
            (ScalarKind::Uint, _) if source.bits() < target.bits() => {
                let unsigned = self.b.int_type(target.bits(), false);
                let unsigned = self.b.with_scalar(to, unsigned);
                let widened = self.b.op(Op::UConvert, unsigned, &[value]);
                return self.b.op(Op::Bitcast, to, &[widened]);
            }
            _ => Op::SConvert,
        };
        self.b.op(op, to, &[value])
    }

    /// The first `count` components of a vector.
    pub fn truncate(&mut self, vector: Value, count: u8) -> Value {
        let is_whole = self.b.lanes(self.b.type_of(vector)) == u32::from(count);
        if is_whole { vector } else { self.b.swizzle(vector, &[0, 1, 2, 3][..count.into()]) }
    }

    pub fn bitcast(&mut self, value: Value, to: TypeId) -> Value {
        let ty = self.ty(to);
        if self.b.type_of(value) == ty { value } else { self.b.op(Op::Bitcast, ty, &[value]) }
    }

    /// A composite, which is a constant if its parts are.
    pub fn compose(&mut self, ty: ir::Type, parts: &[Value]) -> Value {
        let is_plain = |&part: &Value| matches!(part, Value::Const(_)) && !self.b.is_undef(part);
        let is_constant = self.b.part_count(ty) == Some(parts.len() as u32) && parts.iter().all(is_plain);
        if is_constant { self.b.const_composite(ty, parts) } else { self.b.construct(ty, parts) }
    }

    /// Marks the result of an operation on minimum-precision values.
    pub fn relax(&mut self, value: Value, ty: TypeId) -> Value {
        if ty.component().is_some_and(Scalar::is_relaxed) {
            self.b.add_flags(value, Flags::RELAXED_PRECISION);
        }
        value
    }

    /// A local variable that holds a copy of `value`.
    pub fn spill(&mut self, value: Value) -> Value {
        let variable = self.b.variable(self.b.type_of(value));
        self.b.store(variable, value);
        variable
    }

    /// Whether only this invocation sees what the pointer points to.
    pub fn is_private(&self, pointer: Value) -> bool {
        matches!(self.b.as_pointer(self.b.type_of(pointer)), Some((StorageClass::Function | StorageClass::Private, _)))
    }
}
