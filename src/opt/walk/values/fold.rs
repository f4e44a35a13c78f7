//! Instructions whose operands are all constants.

use smallvec::SmallVec;

use super::{Emitter, Values};
use crate::ir::{ConstantKind, Glsl, Op, Scalar, Type, Value, fold};

type Scalars = SmallVec<[Scalar; 4]>;

impl Emitter<'_> {
    /// The components of a scalar or vector constant.
    fn scalars(&self, value: Value) -> Option<Scalars> {
        match &self.module.constant(value)?.kind {
            ConstantKind::Composite(parts) => parts.iter().map(|&part| self.module.as_scalar(part)).collect(),
            _ => Some(Scalars::from_elem(self.module.as_scalar(value)?, 1)),
        }
    }

    /// The number that a constant has in every component.
    #[inline]
    pub(super) fn uniform_scalar(&self, value: Value) -> Option<Scalar> {
        match &self.module.constant(value)?.kind {
            ConstantKind::Composite(parts) if parts.iter().all(|&part| part == parts[0]) => {
                self.module.as_scalar(*parts.first()?)
            }
            _ => self.module.as_scalar(value),
        }
    }

    /// A scalar or vector of type `ty` with the bits that `lane` gives for each component.
    fn constant_by_lane(&mut self, ty: Type, lane: impl Fn(usize) -> Option<Scalar>) -> Option<Value> {
        let (element, (kind, width)) = (self.module.scalar_of(ty), self.module.scalar_kind(ty)?);
        let mut parts = Values::new();
        for index in 0..self.module.lanes(ty) {
            let bits = Scalar::from_bits(kind, width, lane(index as usize)?.bits).bits;
            parts.push(self.module.const_bits(element, bits));
        }
        Some(if element == ty { parts[0] } else { self.module.const_composite(ty, &parts) })
    }

    pub(super) fn fold(&mut self, op: Op, ty: Type, values: &[Value]) -> Option<Value> {
        let (kind, width) = self.module.scalar_kind(ty)?;
        if let &[a, b] = values
            && let (Some(a), Some(b)) = (self.module.as_scalar(a), self.module.as_scalar(b))
            && self.module.scalar_of(ty) == ty
        {
            return Some(self.module.const_bits(ty, Scalar::from_bits(kind, width, fold::binary(op, a, b)?.bits).bits));
        }
        let args: SmallVec<[Scalars; 3]> = values.iter().map(|&value| self.scalars(value)).collect::<Option<_>>()?;
        let lanes = self.module.lanes(ty) as usize;
        let at = |arg: &Scalars, lane: usize| arg[lane.min(arg.len() - 1)];
        match (op, &args[..]) {
            (Op::Any, [a]) => Some(self.module.const_bool(a.iter().any(|lane| lane.is_true()))),
            (Op::All, [a]) => Some(self.module.const_bool(a.iter().all(|lane| lane.is_true()))),
            (Op::Dot, [a, b]) => self.constant_by_lane(ty, |_| dot(a, b)),
            (Op::VectorTimesScalar, [a, b]) => self.constant_by_lane(ty, |i| fold::binary(Op::FMul, at(a, i), b[0])),
            (Op::Select, [c, a, b]) => {
                self.constant_by_lane(ty, |i| Some(at(if at(c, i).is_true() { a } else { b }, i)))
            }
            (Op::BitFieldUExtract | Op::BitFieldSExtract, [a, first, count]) => self.constant_by_lane(ty, |i| {
                let above =
                    64_u64.checked_sub(first[0].bits.checked_add(count[0].bits)?).filter(|_| count[0].bits > 0)?;
                let (top, rest) = (at(a, i).bits << above, 64 - count[0].bits);
                let bits = if op == Op::BitFieldSExtract { (top as i64 >> rest) as u64 } else { top >> rest };
                Some(Scalar::uint(64, bits))
            }),
            (Op::BitFieldInsert, [a, b, first, count]) => self.constant_by_lane(ty, |i| {
                let ones = 1_u64.checked_shl(count[0].bits.try_into().ok()?)? - 1;
                let shift = u32::try_from(first[0].bits).ok()?;
                let (mask, field) = (ones.checked_shl(shift)?, at(b, i).bits << shift);
                Some(Scalar::uint(64, at(a, i).bits & !mask | field & mask))
            }),
            (_, [a]) if a.len() == lanes => {
                self.constant_by_lane(ty, |i| fold::unary(op, a[i]).or_else(|| fold::conversion(op, a[i], kind, width)))
            }
            (_, [a, b]) if a.len() == lanes && b.len() == lanes => {
                self.constant_by_lane(ty, |i| fold::binary(op, a[i], b[i]))
            }
            _ => None,
        }
    }

    pub(super) fn fold_glsl(&mut self, op: Glsl, ty: Type, values: &[Value]) -> Option<Value> {
        let args: SmallVec<[Scalars; 3]> = values.iter().map(|&value| self.scalars(value)).collect::<Option<_>>()?;
        let length = |vector: &Scalars| fold::glsl(Glsl::Sqrt, &[dot(vector, vector)?]);
        match (op, &args[..]) {
            (Glsl::Length, [a]) => self.constant_by_lane(ty, |_| length(a)),
            (Glsl::Normalize, [a]) => {
                let length = length(a).filter(|length| length.to_f64().is_normal())?;
                self.constant_by_lane(ty, |lane| fold::binary(Op::FDiv, a[lane], length))
            }
            _ => self.constant_by_lane(ty, |lane| {
                fold::glsl(op, &args.iter().map(|arg| arg.get(lane).copied()).collect::<Option<Scalars>>()?)
            }),
        }
    }
}

fn dot(a: &[Scalar], b: &[Scalar]) -> Option<Scalar> {
    let mut products = a.iter().zip(b).map(|(&x, &y)| fold::binary(Op::FMul, x, y));
    let first = products.next()?;
    products.fold(first, |sum, product| fold::binary(Op::FAdd, sum?, product?))
}
