//! Evaluates the arithmetic intrinsics, on any shape, where a constant is asked for.

use half::f16;
use smallvec::SmallVec;

use super::fold::evaluate_scalars;
use super::{Bits, Math, Operation, Row};
use crate::ir::{self, Glsl, Op, ScalarKind};
use crate::sema::constants::Scalars;
use crate::sema::{BinaryOp, Scalar, Shape, TypeId, fold};

/// The one NaN that keeps its bits in every width.
const QUIET_NAN: u64 = 0x7FF8 << 48;

/// An argument.
pub(in crate::sema) struct Known {
    pub scalars: Scalars,
    pub ty: TypeId,
}

/// Whether an intrinsic's result depends on its arguments alone.
pub(in crate::sema) fn is_arithmetic(row: &Row) -> bool {
    use Operation::*;
    matches!(row.operation, Glsl(_) | ByClass(_) | Core(_) | Math(_) | Bits(_))
}

/// `None` where the result is undefined or is a NaN, whose bits a literal would not keep.
pub(in crate::sema) fn evaluate(row: &Row, arguments: &[Known], ty: TypeId) -> Option<Scalars> {
    let (result, shape) = ty.numeric()?;
    let numbers = Numbers(arguments.first()?.ty.component()?);
    let [a, b] = [0, 1].map(|index| arguments.get(index).map_or(&[][..], |argument| &argument.scalars));
    let columns = |index: usize| match arguments[index].ty.numeric() {
        Some((_, Shape::Matrix(_, columns))) => usize::from(columns),
        _ => 1,
    };
    let scalars = match row.operation {
        Operation::Math(Math::All) => Scalars::from_elem(a.iter().all(|&bits| bits != 0).into(), 1),
        Operation::Math(Math::Any) => Scalars::from_elem(a.iter().any(|&bits| bits != 0).into(), 1),
        Operation::Math(Math::Dot) => numbers.product(a, b, 1)?,
        Operation::Math(Math::Mul) => numbers.product(a, b, columns(1))?,
        Operation::Math(Math::Transpose) => (0..columns(0)).flat_map(|first| column(a, first, columns(0))).collect(),
        Operation::Glsl(op @ (Glsl::Length | Glsl::Distance | Glsl::Normalize | Glsl::Cross | Glsl::Reflect)) => {
            let [a, b] = [a, b].map(|bits| bits.iter().copied().map(f64::from_bits).collect::<Vec<_>>());
            geometry(op, result, &a, &b).into_iter().map(|number| fold::round(number, result)).collect()
        }
        operation => {
            let component = |index: usize| {
                let value = |it: &Known| Some(fold::value(*it.scalars.get(index)?, it.ty.component()?));
                let values: SmallVec<[_; 3]> = arguments.iter().map(value).collect::<Option<_>>()?;
                component(operation, &values, result).map(fold::literal_bits)
            };
            (0..shape.components() as usize).map(component).collect::<Option<_>>()?
        }
    };
    let is_spelled = |bits| row.operation == Operation::Bits(Bits::Reinterpret) && bits == QUIET_NAN;
    (!result.is_float() || scalars.iter().all(|&bits| !f64::from_bits(bits).is_nan() || is_spelled(bits)))
        .then_some(scalars)
}

fn component(operation: Operation, values: &[ir::Scalar], result: Scalar) -> Option<ir::Scalar> {
    let ((kind, width), first) = (fold::representation(result), *values.first()?);
    let is_float = first.kind == ScalarKind::Float;
    let value = match (operation, values) {
        (Operation::Core(op), &[only]) => ir::fold::unary(op, only)?,
        (Operation::Math(Math::IsFinite), _) => ir::Scalar::bool(first.to_f64().is_finite()),
        (Operation::Math(Math::Sign), _) if first.to_f64().is_nan() => return None,
        (Operation::Math(Math::Sign), _) => ir::Scalar::int(32, first.to_f64().partial_cmp(&0.0)? as i64),
        (Operation::Math(Math::Mad), _) if is_float => ir::fold::glsl(Glsl::Fma, values)?,
        (Operation::Math(Math::Mad), &[a, b, c]) => ir::fold::binary(Op::IAdd, ir::fold::binary(Op::IMul, a, b)?, c)?,
        (Operation::Math(Math::Ldexp), &[a, b]) => ir::fold::binary(Op::FMul, a, ir::fold::glsl(Glsl::Exp2, &[b])?)?,
        (Operation::Bits(Bits::Reverse), _) => ir::fold::unary(Op::BitReverse, first)?,
        (Operation::Bits(Bits::FirstLow | Bits::FirstHigh), _) if first.bits == 0 => ir::Scalar::int(32, -1),
        (Operation::Bits(Bits::FirstHigh), _) if first.kind == ScalarKind::Int => {
            ir::fold::glsl(Glsl::FindSMsb, values)?
        }
        (Operation::Bits(Bits::HalfToFloat), _) => ir::Scalar::from_bits(ScalarKind::Float, 16, first.bits),
        (Operation::Bits(Bits::FloatToHalf), _) => ir::Scalar::uint(32, f16::from_f64(first.to_f64()).to_bits().into()),
        _ => evaluate_scalars(operation, values, kind, width)?,
    };
    Some(value.convert(kind, width))
}

fn geometry(op: Glsl, scalar: Scalar, a: &[f64], b: &[f64]) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| f64::from_bits(fold::round(a.iter().zip(b).map(|(a, b)| a * b).sum(), scalar));
    let less = |times: f64| a.iter().zip(b).map(|(a, b)| a - times * b).collect::<Vec<_>>();
    match op {
        Glsl::Length => vec![dot(a, a).sqrt()],
        Glsl::Distance => geometry(Glsl::Length, scalar, &less(1.0), &[]),
        Glsl::Normalize => a.iter().map(|number| number / dot(a, a).sqrt()).collect(),
        Glsl::Cross => [(1, 2), (2, 0), (0, 1)].map(|(next, last)| a[next] * b[last] - a[last] * b[next]).into(),
        _ => less(2.0 * dot(a, b)),
    }
}

fn column(matrix: &[u64], first: usize, columns: usize) -> impl Iterator<Item = u64> {
    matrix.iter().copied().skip(first).step_by(columns)
}

/// Arithmetic in one scalar type.
struct Numbers(Scalar);

impl Numbers {
    /// `right` has this many columns, and `left` as many as that has rows.
    fn product(&self, left: &[u64], right: &[u64], columns: usize) -> Option<Scalars> {
        let cell = |row: &[u64], first| {
            let terms = row.iter().zip(column(right, first, columns));
            let mut products = terms.map(|(&a, b)| fold::binary(BinaryOp::Multiply, self.0, a, b));
            let start = products.next()??;
            products.try_fold(start, |sum, term| fold::binary(BinaryOp::Add, self.0, sum, term?))
        };
        left.chunks(right.len() / columns).flat_map(|row| (0..columns).map(move |first| cell(row, first))).collect()
    }
}
