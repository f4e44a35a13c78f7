//! Evaluates intrinsics whose arguments are scalar constants.

use smallvec::SmallVec;

use super::{Bits, Math, Operation, Row};
use crate::ir::{self, Glsl, ScalarKind};
use crate::sema::{ExprId, Program, Shape, TypeId, fold};
use crate::source::Span;

pub(super) fn evaluate_scalars(
    operation: Operation,
    values: &[ir::Scalar],
    kind: ScalarKind,
    width: u32,
) -> Option<ir::Scalar> {
    let first = *values.first()?;
    let from_bits = |bits| Some(ir::Scalar::from_bits(kind, width, bits));
    let float = |value| ir::Scalar::float(width, value);
    match (operation, first.kind) {
        (Operation::Glsl(op) | Operation::ByClass([op, _, _]), ScalarKind::Float)
        | (Operation::ByClass([_, op, _]), ScalarKind::Int)
        | (Operation::ByClass([_, _, op]), ScalarKind::Uint) => ir::fold::glsl(op, values),
        (Operation::Math(Math::Abs), ScalarKind::Float) => ir::fold::glsl(Glsl::FAbs, values),
        (Operation::Math(Math::Abs), ScalarKind::Int) => ir::fold::glsl(Glsl::SAbs, values),
        (Operation::Math(Math::Abs | Math::All | Math::Any), _) => Some(first),
        (Operation::Math(Math::Saturate), _) => ir::fold::glsl(Glsl::FClamp, &[first, float(0.0), float(1.0)]),
        (Operation::Math(Math::Log10), _) => Some(float(libm::log10(first.to_f64()))),
        (Operation::Bits(Bits::Reinterpret), _) => from_bits(first.bits),
        (Operation::Bits(Bits::JoinDouble), _) => from_bits(first.bits | values.get(1)?.bits << 32),
        (Operation::Bits(Bits::Count), _) => from_bits(first.bits.count_ones().into()),
        (Operation::Bits(Bits::FirstLow), _) if first.bits != 0 => from_bits(first.bits.trailing_zeros().into()),
        (Operation::Bits(Bits::FirstHigh), ScalarKind::Uint) => from_bits(first.bits.checked_ilog2()?.into()),
        _ => None,
    }
}

impl Program {
    pub(super) fn fold_intrinsic(&mut self, row: &Row, arguments: &[ExprId], ty: TypeId, span: Span) -> Option<ExprId> {
        let (result, Shape::Scalar) = ty.numeric()? else { return None };
        if !super::is_arithmetic(row) {
            return None;
        }
        let mut values = SmallVec::<[ir::Scalar; 3]>::new();
        for &argument in arguments {
            let bits = self.literal(argument)?;
            values.push(fold::value(bits, self[argument].ty.component()?));
        }
        let (kind, width) = fold::representation(result);
        let value = evaluate_scalars(row.operation, &values, kind, width)?;
        // A literal is an `f64`, which would not keep the payload of every NaN.
        (!value.to_f64().is_nan()).then(|| self.add_literal(ty, fold::literal_bits(value), span))
    }
}
