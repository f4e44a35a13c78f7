//! Products, transposes and determinants. SPIR-V's columns are HLSL's rows, so products swap their operands.

use super::{Call, lane, lanes, reduce};
use crate::ir::{self, Builder, Glsl, Op, ScalarKind, Value};
use crate::lower::Values;
use crate::lower::body::Body;
use crate::lower::queries::{component_of, is_held_as_rows};
use crate::sema::builtins::Math;
use crate::sema::{Scalar, Shape, TypeId};

impl Body<'_, '_> {
    pub(super) fn linear(&mut self, math: Math, call: Call) -> Value {
        let (operands, ty) = (self.evaluate_all(call.arguments), self.b.ty(call.result));
        let first = self.program[call.arguments[0]].ty;
        let shape = |index: usize| self.program[call.arguments[index]].ty.numeric().map(|(_, shape)| shape);
        match math {
            Math::Dot if first.is_long_vector() => {
                let add = if component_of(self.program, first).is_float() { Op::FAdd } else { Op::IAdd };
                let mut products = Vec::new();
                self.b.map_rows(first, &operands, |b, _, pair| *products.push_mut(dot(b, pair[0], pair[1])));
                if products.is_empty() { self.b.undef(ty) } else { reduce(self.b, add, &products) }
            }
            Math::Dot => dot(self.b, operands[0], operands[1]),
            Math::Dot2Add => {
                if component_of(self.program, first).bits() == 16 {
                    self.b.warn_of_dxc("`dot2add` multiplies in 32 bits", "rounds the products to 16 bits");
                }
                let [left, right] =
                    [0, 1].map(|at| self.places().convert(operands[at], first, TypeId::vector(Scalar::F32, 2)));
                let product = dot(self.b, left, right);
                self.b.op(Op::FAdd, ty, &[product, operands[2]])
            }
            Math::Mul => {
                let rows = if let Some(Shape::Matrix(rows, _)) = shape(0) { rows } else { 1 };
                let columns = if let Some(Shape::Matrix(_, columns)) = shape(1) { columns } else { 1 };
                let inner = shape(0).map_or(1, Shape::components) / u32::from(rows);
                product(self.b, ty, operands[0], operands[1], [rows.into(), inner, columns.into()])
            }
            _ if !is_held_as_rows(first) => operands[0],
            Math::Determinant => self.b.glsl(Glsl::Determinant, ty, &operands),
            _ => transpose(self.b, ty, operands[0]),
        }
    }
}

fn is_float(b: &Builder, value: Value) -> bool {
    matches!(b.scalar_kind(b.type_of(value)), Some((ScalarKind::Float, _)))
}

fn dot(b: &mut Builder, left: Value, right: Value) -> Value {
    let ty = b.type_of(left);
    if is_float(b, left) {
        return b.op(if b.lanes(ty) == 1 { Op::FMul } else { Op::Dot }, b.scalar_of(ty), &[left, right]);
    }
    let products = b.op(Op::IMul, ty, &[left, right]);
    let products = lanes(b, products);
    reduce(b, Op::IAdd, &products)
}

fn rows_of(b: &mut Builder, matrix: Value, count: u32) -> Values {
    (0..count).map(|row| if count == 1 { matrix } else { b.extract(matrix, row) }).collect()
}

/// A `rows` by `inner` matrix times an `inner` by `columns` one.
fn product(b: &mut Builder, ty: ir::Type, left: Value, right: Value, [rows, inner, columns]: [u32; 3]) -> Value {
    let (multiply, add) = if is_float(b, left) { (Op::FMul, Op::FAdd) } else { (Op::IMul, Op::IAdd) };
    match (rows, inner, columns) {
        (2.., 2.., 2..) if multiply == Op::FMul => return b.op(Op::MatrixTimesMatrix, ty, &[right, left]),
        (1, 2.., 2..) if multiply == Op::FMul => return b.op(Op::MatrixTimesVector, ty, &[right, left]),
        (2.., 2.., 1) if multiply == Op::FMul => return b.op(Op::VectorTimesMatrix, ty, &[right, left]),
        _ => {}
    }
    let mut result = rows_of(b, left, rows);
    let right_rows = if columns > 1 { rows_of(b, right, inner) } else { Values::new() };
    for row in &mut result {
        let mut terms = Values::new();
        for (at, &right_row) in (0..).zip(&right_rows) {
            let factor = lane(b, *row, at);
            let factor = b.splat(factor, columns);
            terms.push(b.op(multiply, b.type_of(right_row), &[factor, right_row]));
        }
        *row = if columns > 1 { reduce(b, add, &terms) } else { dot(b, *row, right) };
    }
    b.construct(ty, &result)
}

fn transpose(b: &mut Builder, ty: ir::Type, matrix: Value) -> Value {
    if is_float(b, matrix) {
        return b.op(Op::Transpose, ty, &[matrix]);
    }
    let column_type = b.part_type(ty, 0);
    let rows = rows_of(b, matrix, b.lanes(column_type));
    let mut columns = Values::new();
    for column in 0..b.part_count(ty).unwrap_or_default() {
        let parts: Values = rows.iter().map(|&row| b.extract(row, column)).collect();
        columns.push(b.construct(column_type, &parts));
    }
    b.construct(ty, &columns)
}
