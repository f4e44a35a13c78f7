//! Intrinsics and the methods of built-in classes, a file for each family.
//!
//! Whether an instruction suits the stage is checked later, on what survives the optimizer.

mod atomic;
mod bits;
mod buffer;
mod bytes;
mod hit;
mod image;
mod image_query;
mod linear;
mod math;
mod node;
mod pipeline;
mod ray;
mod stage_calls;
mod tessellation;
mod wave;

use super::Body;
use crate::diagnostic::Code;
use crate::ir::{self, Builder, Op, Value};
use crate::lower::Values;
use crate::lower::queries::by_class;
use crate::sema::builtins::{Builtin, Inline, Operation};
use crate::sema::{ExprId, TypeId};

#[derive(Clone, Copy)]
struct Call<'a> {
    row: Builtin,
    /// A method's object comes first.
    arguments: &'a [ExprId],
    result: TypeId,
}

impl Body<'_, '_> {
    pub(super) fn builtin(&mut self, row: Builtin, arguments: &[ExprId], result: TypeId) -> Value {
        let call = Call { row, arguments, result };
        match row.operation {
            Operation::Glsl(op) => self.glsl_by_rows(op, call),
            Operation::ByClass(ops) => self.glsl_by_rows(by_class(self.program, ops, result), call),
            Operation::Core(op) => self.by_rows(call, |b, ty, operands| b.op(op, ty, operands)),
            Operation::Math(math) => self.math(math, call),
            Operation::Bits(bits) => self.bits(bits, call),
            Operation::Derivative(op) => self.derivative(op, call),
            Operation::Image(image) => self.image_method(image, call),
            Operation::Buffer(buffer) => self.buffer_method(buffer, call),
            Operation::Atomic(atomic) => self.atomic(atomic, call),
            Operation::Barrier(barrier) => self.barrier(barrier, call),
            Operation::Wave(wave) => self.wave(wave, call),
            Operation::Ray(ray) => self.ray(ray, call),
            Operation::Query(query) => self.ray_query(query, call),
            Operation::Hit(hit) => self.hit_object(hit, call),
            Operation::Pipeline(pipeline) => self.pipeline(pipeline, call),
            Operation::Node(node) => self.node_method(node, call),
            Operation::Tessellation(domain) => self.process_factors(domain, call),
            Operation::Inline(Inline::Instruction) => self.named_instruction(arguments, result),
            Operation::Inline(_) => self.refuse(call, Code::Internal, "should be the operand of an instruction"),
            Operation::Rewrite(_) => self.refuse(call, Code::Internal, "should have become another expression"),
            Operation::Unsupported(why) => self.refuse(call, Code::Unsupported, &format!("is not supported: {why}")),
        }
    }

    /// Reports what is wrong with a call, as the rest of a sentence that starts with its name.
    fn refuse(&mut self, call: Call, code: Code, problem: &str) -> Value {
        self.b.fail(call.result, code, format!("`{}` {problem}", call.row.name))
    }

    fn evaluate_all(&mut self, arguments: &[ExprId]) -> Values {
        arguments.iter().map(|&argument| self.value(argument)).collect()
    }

    /// Applies `each` to the arguments, or to each of their rows if they are matrices.
    fn by_rows(&mut self, call: Call, each: impl FnMut(&mut Builder, ir::Type, &[Value]) -> Value) -> Value {
        let operands = self.evaluate_all(call.arguments);
        self.b.map_rows(call.result, &operands, each)
    }
}

/// A component of a vector, or a scalar itself.
fn lane(b: &mut Builder, value: Value, index: u32) -> Value {
    b.swizzle(value, &[index])
}

fn lanes(b: &mut Builder, value: Value) -> Values {
    (0..b.lanes(b.type_of(value))).map(|index| lane(b, value, index)).collect()
}

/// A scalar or vector of type `ty`, made of what `each` gives for each component of `value`.
fn map_lanes(b: &mut Builder, ty: ir::Type, value: Value, mut each: impl FnMut(&mut Builder, Value) -> Value) -> Value {
    let parts: Values = lanes(b, value).into_iter().map(|part| each(b, part)).collect();
    b.construct(ty, &parts)
}

/// Joins values of one type, of which there is at least one, with a binary instruction.
fn reduce(b: &mut Builder, op: Op, values: &[Value]) -> Value {
    values[1..].iter().fold(values[0], |sum, &next| b.op(op, b.type_of(sum), &[sum, next]))
}

/// The same bits as another type.
fn reinterpret(b: &mut Builder, value: Value, ty: ir::Type) -> Value {
    if b.type_of(value) == ty { value } else { b.op(Op::Bitcast, ty, &[value]) }
}

/// Integers cut or zero-extended to unsigned ones of this width.
fn resize(b: &mut Builder, value: Value, width: u32) -> Value {
    let (from, scalar) = (b.type_of(value), b.int_type(width, false));
    let to = b.with_scalar(from, scalar);
    if width_of(b, from) == width { reinterpret(b, value, to) } else { b.op(Op::UConvert, to, &[value]) }
}

fn width_of(b: &Builder, ty: ir::Type) -> u32 {
    b.scalar_kind(ty).map_or(0, |(_, width)| width)
}
