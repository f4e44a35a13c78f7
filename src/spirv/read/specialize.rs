//! Constants, with specialization constants given their final values.

use super::{Entity, Raw, Reader, Result, typing};
use crate::ir::{ConstantKind, Function, Op, Operand, Scalar, Type, Value, fold, spv};

impl Reader<'_> {
    pub(super) fn declare_constant(&mut self, inst: &Raw) -> Result<()> {
        let ty = self.ty(inst, inst.ty)?;
        let chosen = self.decoration(inst.id, spv::Decoration::SpecId).and_then(|id| self.overrides.get(&id).copied());
        let value = match inst.op {
            Op::Undef => self.module.undef(ty),
            Op::ConstantNull => self.module.const_zero(ty),
            Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse if ty == Type::BOOL => {
                let default = matches!(inst.op, Op::ConstantTrue | Op::SpecConstantTrue);
                self.module.const_bool(chosen.map_or(default, |bits| bits != 0))
            }
            Op::Constant | Op::SpecConstant => match self.module.scalar_kind(ty) {
                Some((kind, width @ 8..))
                    if self.module.scalar_of(ty) == ty && inst.args.len() == width.div_ceil(32) as usize =>
                {
                    let default = inst.args.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
                    self.module.const_scalar(Scalar::from_bits(kind, width, chosen.unwrap_or(default)))
                }
                _ => return inst.malformed("does not agree with its type"),
            },
            Op::ConstantComposite | Op::SpecConstantComposite => {
                let parts = inst.args.iter().map(|&id| self.constant(inst, id)).collect::<Result<Vec<_>>>()?;
                let fits = |(index, &part)| self.constant_type(part) == self.module.part_type(ty, index);
                if self.module.part_count(ty) != Some(parts.len() as u32) || !(0..).zip(&parts).all(fits) {
                    return inst.malformed("does not agree with its type");
                }
                self.module.const_composite(ty, &parts)
            }
            Op::SpecConstantOp => self.specialized(inst, ty)?,
            op => return inst.unsupported(format!("Op{op:?} of this type outside a function")),
        };
        if self.decoration(inst.id, spv::Decoration::BuiltIn) == Some(spv::BuiltIn::WorkgroupSize as u32) {
            self.workgroup_size = Some(value);
        }
        self.define(inst, Entity::Value(value))
    }

    fn constant_type(&self, value: Value) -> Type {
        self.module.constant(value).map_or(Type::VOID, |constant| constant.ty)
    }

    fn specialized(&mut self, inst: &Raw, ty: Type) -> Result<Value> {
        let Some(op) = Op::from_u32(inst.args[0]) else { return inst.malformed("names no known operation") };
        let ids = match op {
            Op::CompositeExtract => 1,
            Op::CompositeInsert | Op::VectorShuffle => 2,
            _ => usize::MAX,
        };
        let (ids, literals) = inst.args[1..].split_at(ids.min(inst.args.len() - 1));
        let values = ids.iter().map(|&id| self.constant(inst, id)).collect::<Result<Vec<_>>>()?;
        let operands =
            values.iter().map(|&value| value.into()).chain(literals.iter().map(|&word| Operand::Literal(word)));
        if !typing::is_sound(&self.module, &Function::default(), op, ty, &operands.collect::<Vec<_>>()) {
            return inst.malformed("has operands of the wrong types");
        }
        match self.evaluate(op, ty, &values, literals) {
            Some(value) => Ok(value),
            None => inst.unsupported(format!("Op{op:?} in a specialization constant")),
        }
    }

    fn evaluate(&mut self, op: Op, ty: Type, values: &[Value], literals: &[u32]) -> Option<Value> {
        let parts: Vec<Value> = match (op, values) {
            (Op::CompositeExtract, &[whole]) => {
                return literals.iter().try_fold(whole, |whole, &index| self.module.constant_part(whole, index));
            }
            (Op::CompositeInsert, &[part, whole]) => {
                let Some((&first, rest)) = literals.split_first() else { return Some(part) };
                let mut parts = self.parts(whole)?;
                let old = *parts.get(first as usize)?;
                parts[first as usize] = self.evaluate(op, self.constant_type(old), &[part, old], rest)?;
                parts
            }
            (Op::VectorShuffle, &[first, second]) => {
                let both = [self.parts(first)?, self.parts(second)?].concat();
                literals.iter().map(|&index| *both.get(index as usize).unwrap_or(&both[0])).collect()
            }
            (Op::Select, &[condition, yes, no]) if self.constant_type(condition) == Type::BOOL => {
                return Some(if self.module.as_u32(condition) == Some(0) { no } else { yes });
            }
            _ if self.module.lanes(ty) > 1 => {
                let component = |index| {
                    let values: Option<Vec<_>> =
                        values.iter().map(|&value| self.module.constant_part(value, index)).collect();
                    self.evaluate(op, self.module.scalar_of(ty), &values?, &[])
                };
                let lanes = 0..values.first().map_or(0, |_| 4);
                lanes.map_while(component).collect()
            }
            _ => {
                let ((kind, width), a) = (self.module.scalar_kind(ty)?, self.module.as_scalar(*values.first()?)?);
                let result = match values.get(1) {
                    // What has no defined result, such as a division by zero, may be in code that never runs.
                    Some(&b) => fold::binary(op, a, self.module.as_scalar(b)?).map_or(0, |result| result.bits),
                    None => fold::conversion(op, a, kind, width).or_else(|| fold::unary(op, a))?.bits,
                };
                return Some(
                    self.module.intern_constant(ty, ConstantKind::Scalar(Scalar::from_bits(kind, width, result).bits)),
                );
            }
        };
        (self.module.part_count(ty) == Some(parts.len() as u32)).then(|| self.module.const_composite(ty, &parts))
    }

    fn parts(&mut self, whole: Value) -> Option<Vec<Value>> {
        let count = self.module.part_count(self.constant_type(whole)).filter(|&count| count <= u16::MAX.into())?;
        (0..count).map(|index| self.module.constant_part(whole, index)).collect()
    }
}
