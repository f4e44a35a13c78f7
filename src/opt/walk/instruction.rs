//! Walking one instruction.

use super::{Operands, Values, Walker};
use crate::ir::{Flags, Inst, InstId, NotesId, Op, Operand, Type, Value};

impl Walker<'_> {
    pub(super) fn walk_inst(&mut self, id: InstId) {
        let source = self.frame.source;
        let inst = source.insts[id];
        self.span = inst.span;
        self.flags = inst.flags & Flags::RELAXED_PRECISION;
        let mut operands = Operands::from_slice(source.operands_of(id));
        for operand in &mut operands {
            if let Operand::Value(value) = operand {
                *value = self.translate(*value);
            }
        }
        let result = match (inst.op, &operands[..]) {
            (Op::FunctionCall, &[Operand::Function(callee), ref args @ ..]) => {
                self.call(id, callee, &args.iter().filter_map(|arg| arg.value()).collect::<Values>())
            }
            _ => self.apply(Inst { flags: inst.flags - Flags::PRECISE, ..inst }, &mut operands),
        };
        if inst.flags.contains(Flags::PRECISE) {
            self.mark_precise(if inst.op == Op::Store { operands[1].value().unwrap_or(result) } else { result });
        }
        self.define(id, result);
    }

    /// Does what an instruction does, given operands that may be virtual.
    pub(super) fn apply(&mut self, inst: Inst, operands: &mut [Operand]) -> Value {
        use Operand::{Literal as L, Value as V};
        let values = |operands: &[Operand]| operands.iter().filter_map(|operand| operand.value()).collect::<Values>();
        let indices =
            |operands: &[Operand]| operands.iter().filter_map(|operand| operand.literal()).collect::<Vec<_>>();
        if self.has_choices
            && let Some(result) = self.apply_to_choice(inst, operands)
        {
            return result;
        }
        let is_plain = inst.notes == NotesId::NONE || self.module.is_resource(inst.ty);
        match (inst.op, &*operands) {
            (Op::Load, &[V(pointer), ref access @ ..]) => {
                let value = self.load(pointer, access, inst.notes);
                return self.convert(value, inst.ty);
            }
            (Op::Store, &[V(pointer), V(value), ref access @ ..]) => {
                self.store(pointer, value, access);
                return value;
            }
            _ if !is_plain => {}
            (Op::AccessChain, &[V(base), ref rest @ ..]) => return self.access(base, &values(rest)),
            (Op::CopyObject, &[V(value)]) => return self.copy(value, inst.flags),
            (Op::CopyLogical, &[V(value)]) => return self.convert(value, inst.ty),
            (Op::CompositeExtract, &[V(whole), ref path @ ..]) => {
                return path
                    .iter()
                    .filter_map(|index| index.literal())
                    .fold(whole, |value, index| self.extract(value, index));
            }
            (Op::CompositeInsert, &[V(part), V(whole), L(index)]) => return self.insert(whole, &[index], part),
            (Op::CompositeInsert, &[V(part), V(whole), ref path @ ..]) => {
                return self.insert(whole, &indices(path), part);
            }
            (Op::CompositeConstruct, parts) if self.is_aggregate(inst.ty) => return self.aggregate(inst.ty, parts),
            (Op::Select, &[V(condition), V(yes), V(no)]) => return self.select(condition, yes, no),
            (Op::SampledImage, &[V(image), V(sampler)]) => return self.combine(image, sampler),
            (Op::Image, &[V(combined)]) => return self.image_of(combined),
            (Op::ImageTexelPointer, &[V(image), ..]) => operands[0] = V(self.handle_pointer(image)),
            (Op::Undef, _) => return self.module.undef(inst.ty),
            _ => {}
        }
        self.realize_all(operands);
        self.settle_image_offset(inst.op, operands);
        self.emit(inst, operands)
    }

    /// Only `NonUniformResourceIndex` is a copy that counts.
    fn copy(&mut self, value: Value, flags: Flags) -> Value {
        let ty = self.type_of(value);
        if !flags.contains(Flags::NON_UNIFORM)
            || matches!(value, Value::Const(_))
            || self.module.scalar_kind(ty).is_none()
        {
            return value;
        }
        self.emit(Inst { flags, ..self.inst(Op::CopyObject, ty) }, &[value.into()])
    }

    /// Marks where `precise` starts; a later pass follows the operands.
    pub(super) fn mark_precise(&mut self, value: Value) {
        if let Value::Inst(id) = value {
            self.out.insts[id].flags |= Flags::PRECISE;
        }
    }

    pub(super) fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        if let Some(known) = self.truth_of(condition) {
            return if known { yes } else { no };
        }
        let ty = self.type_of(yes);
        if self.module.lanes(ty) == 1 && self.module.scalar_kind(ty).is_none_or(|_| self.module.scalar_of(ty) != ty) {
            return self.branch_on(condition, |_, taken| if taken { yes } else { no });
        }
        let mut condition = condition;
        let lanes = self.module.lanes(ty);
        if self.settings.version < 4 && self.module.lanes(self.type_of(condition)) != lanes {
            let mask = self.module.vector_type(Type::BOOL, lanes);
            condition = self.op(Op::CompositeConstruct, mask, &Values::from_elem(condition, lanes as usize));
        }
        self.op(Op::Select, ty, &[condition, yes, no])
    }
}
