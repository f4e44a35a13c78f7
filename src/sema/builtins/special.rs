//! Intrinsics whose signatures the tables cannot spell, and those that are other expressions in disguise.

use super::call::{Arguments, Binding, Call, Matcher, Outcome, mismatch, wrong_count};
use super::{Barrier, Bits, Buffer, Builtin, Hit, Image, Math, Operation, Pipeline, Rewrite};
use crate::diagnostic::{Code, Diagnostic};

use crate::sema::template::TemplateArg;
use crate::sema::{BinaryOp, ExprId, ExprKind, ObjectKind, Scalar, Shape, Type, TypeId};
use crate::source::Span;

impl Matcher<'_, '_> {
    /// Checks a call that its row's patterns do not describe. `None` leaves the call to them.
    pub(super) fn special_call(&mut self, row: Builtin) -> Option<Outcome> {
        let is_numeric = |argument| self.checker.program.underlying(self.checker.type_of(argument)).numeric().is_some();
        Some(match (row.operation, self.call.arguments) {
            (Operation::Math(Math::Mul), &[left, right]) => self.multiply(row, left, right),
            (Operation::Rewrite(Rewrite::Select), &[condition, then, otherwise]) if !is_numeric(then) => {
                let (condition, ty) = (self.checker.convert(condition, TypeId::BOOL), self.checker.type_of(then));
                let otherwise = self.checker.convert(otherwise, ty);
                Ok(self.checker.add(ExprKind::Select { condition, then, otherwise }, ty, self.call.span))
            }
            // Fencing one resource is fencing its kind of memory.
            (Operation::Barrier(Barrier::Flags), &[resource, semantics])
                if self.checker.program.object_of(resource).is_some() =>
            {
                let all = Barrier::UAV_MEMORY | Barrier::NODE_INPUT_MEMORY | Barrier::NODE_OUTPUT_MEMORY;
                let memory = self.checker.literal(TypeId::UINT, all.into(), self.call.span);
                Matcher { checker: self.checker, call: Call { arguments: &[memory, semantics], ..self.call } }
                    .typed_call(row)
            }
            (Operation::Image(Image::Dimensions), _) => self.image_dimensions(row),
            (Operation::Pipeline(Pipeline::Printf), _) => self.printf(row),
            (Operation::Pipeline(Pipeline::ExecutionMode), _) => self.execution_mode(row, usize::MAX),
            (Operation::Pipeline(Pipeline::ExecutionModeId), _) => self.execution_mode(row, 1),
            (Operation::Rewrite(Rewrite::StaticPointerCast | Rewrite::ReinterpretPointerCast), _) => {
                self.pointer_cast(row)
            }
            (Operation::Pipeline(Pipeline::MatrixLength), []) => match *self.call.explicit {
                [TemplateArg::Type(ty, _)] if matches!(self.checker.program.ty(ty), Type::Spirv(_)) => {
                    let witness = self.checker.add(ExprKind::Construct(Default::default()), ty, self.call.span);
                    Ok(self.checker.program.builtin_call(row, &[witness], TypeId::UINT, self.call.span))
                }
                _ => Err(mismatch(
                    self.call.span,
                    format!("`{}` takes an inline type as its template argument", row.name),
                )),
            },
            (Operation::Unsupported(_), _) => {
                let ty = self.pattern_type(row.result, Binding { scalar: Scalar::F32, shape: Shape::Scalar }, None);
                Ok(self.checker.program.builtin_call(row, &[], ty, self.call.span))
            }
            _ => return None,
        })
    }

    /// Makes the expression for a call whose arguments are converted.
    pub(super) fn finish_builtin(&mut self, row: Builtin, mut arguments: Arguments, ty: TypeId, span: Span) -> Outcome {
        let kind = match (row.operation, &arguments[..]) {
            (Operation::Rewrite(Rewrite::And), &[a, b]) => ExprKind::Binary(BinaryOp::And, a, b),
            (Operation::Rewrite(Rewrite::Or), &[a, b]) => ExprKind::Binary(BinaryOp::Or, a, b),
            (Operation::Rewrite(Rewrite::Remainder), &[a, b]) => ExprKind::Binary(BinaryOp::Remainder, a, b),
            (Operation::Rewrite(Rewrite::Reciprocal), &[divisor]) => {
                let one = self.checker.literal(TypeId::scalar(Scalar::LiteralInt), 1, span);
                ExprKind::Binary(BinaryOp::Divide, self.checker.convert(one, ty), divisor)
            }
            (Operation::Rewrite(Rewrite::Select), &[condition, then, otherwise]) => {
                ExprKind::Select { condition, then, otherwise }
            }
            (Operation::Rewrite(Rewrite::Element), &[object, index]) => ExprKind::Element { object, index },
            (Operation::Rewrite(Rewrite::Element), &[object]) => {
                ExprKind::Element { object, index: self.checker.literal(TypeId::UINT, 0, span) }
            }
            (Operation::Rewrite(Rewrite::Contents), &[pointer]) => {
                if !self.checker.complete(ty, span) {
                    return Ok(self.checker.invalid());
                }
                ExprKind::Contents(pointer)
            }
            (Operation::Bits(Bits::AddUint64), _) if !matches!(ty.numeric(), Some((_, Shape::Vector(2 | 4)))) => {
                return Err(mismatch(span, "`AddUint64` takes two `uint2` or two `uint4`"));
            }
            (Operation::Hit(Hit::SetTableIndex), &[hit, _]) if !self.checker.require_writable(hit) => {
                return Ok(self.checker.invalid());
            }
            (Operation::Barrier(Barrier::Flags), &[memory, semantics]) => {
                let flags =
                    [self.constant_argument(memory, "memory")?, self.constant_argument(semantics, "semantics")?];
                return Ok(self.checker.program.builtin_call(row, &flags, ty, span));
            }
            (Operation::Buffer(Buffer::LoadRaw), &[_, alignment])
            | (Operation::Buffer(Buffer::StoreRaw), &[_, _, alignment]) => {
                let alignment = self.constant_argument(alignment, "alignment")?;
                if !self.checker.program.literal(alignment).is_some_and(u64::is_power_of_two) {
                    return Err(mismatch(self.checker.program[alignment].span, "the alignment must be a power of two"));
                }
                arguments.pop();
                arguments.push(alignment);
                return Ok(self.checker.program.builtin_call(row, &arguments, ty, span));
            }
            _ => {
                let folded = self.checker.program.fold_intrinsic(row, &arguments, ty, span);
                return Ok(folded.unwrap_or_else(|| self.checker.program.builtin_call(row, &arguments, ty, span)));
            }
        };
        let expr = self.checker.add(kind, ty, span);
        Ok(self.checker.fold(expr))
    }

    fn constant_argument(&mut self, argument: ExprId, what: &str) -> Outcome {
        let folded = self.checker.fold(argument);
        if self.checker.program.literal(folded).is_some() {
            return Ok(folded);
        }
        let message = format!("the {what} argument must be a constant");
        Err(Box::new(Diagnostic::error(Code::NotConstant, self.checker.program[argument].span, message)))
    }

    /// `mul` cuts its operands until their inner sizes agree.
    fn multiply(&mut self, row: Builtin, left: ExprId, right: ExprId) -> Outcome {
        use Shape::{Matrix, Vector};
        let ((a, left_shape), (b, right_shape)) =
            (self.numeric_argument(row, left)?, self.numeric_argument(row, right)?);
        let scalar = row.domain.components.admit(a.meet(b).scalar).unwrap_or(Scalar::F32);
        let shapes = match (left_shape, right_shape) {
            (Shape::Scalar, shape) | (shape, Shape::Scalar) => [shape; 3],
            (Shape::LongVector(_), _) | (_, Shape::LongVector(_)) => unreachable!("the call has been refused"),
            (Vector(a), Vector(b)) => [Vector(a.min(b)), Vector(a.min(b)), Shape::Scalar],
            (Vector(a), Matrix(b, columns)) => [Vector(a.min(b)), Matrix(a.min(b), columns), Vector(columns)],
            (Matrix(rows, a), Vector(b)) => [Matrix(rows, a.min(b)), Vector(a.min(b)), Vector(rows)],
            (Matrix(rows, a), Matrix(b, columns)) => {
                [Matrix(rows, a.min(b)), Matrix(a.min(b), columns), Matrix(rows, columns)]
            }
        };
        let [left_type, right_type, ty] = shapes.map(|shape| TypeId::shaped(scalar, shape));
        let (left, right) = (self.checker.convert(left, left_type), self.checker.convert(right, right_type));
        if left_shape == Shape::Scalar || right_shape == Shape::Scalar {
            let product = self.checker.add(ExprKind::Binary(BinaryOp::Multiply, left, right), ty, self.call.span);
            return Ok(self.checker.fold(product));
        }
        Ok(self.checker.program.builtin_call(row, &[left, right], ty, self.call.span))
    }

    /// The sizes; then the samples, if the image has them. With a level before the sizes, the levels follow.
    fn image_dimensions(&mut self, row: Builtin) -> Outcome {
        let Some((image, object, shape)) =
            self.call.object.and_then(|(image, object)| Some((image, object, object.kind.image()?.0)))
        else {
            return Ok(self.checker.invalid());
        };
        let plain = usize::from(shape.extents()) + usize::from(shape.multisampled);
        let with_level = object.kind.has_levels().then_some(plain + 2);
        let mut arguments = Arguments::from_slice(&[image]);
        let outputs = match self.call.arguments {
            outputs if outputs.len() == plain => outputs,
            [level, outputs @ ..] if Some(self.call.arguments.len()) == with_level => {
                arguments.push(self.checker.convert(*level, TypeId::UINT));
                outputs
            }
            _ => return Err(wrong_count(row.name, [plain].into_iter().chain(with_level), self.call)),
        };
        for &output in outputs {
            if !self.checker.require_writable(output) {
                return Ok(self.checker.invalid());
            }
            self.numeric_argument(row, output)?;
            arguments.push(output);
        }
        Ok(self.checker.program.builtin_call(row, &arguments, TypeId::VOID, self.call.span))
    }

    fn printf(&mut self, row: Builtin) -> Outcome {
        if self.call.arguments.first().is_none_or(|&format| self.checker.type_of(format) != TypeId::STRING) {
            return Err(mismatch(self.call.span, "`printf` takes a string as its first argument"));
        }
        let mut arguments = Arguments::new();
        for &argument in self.call.arguments {
            if self.checker.type_of(argument) != TypeId::STRING {
                self.numeric_argument(row, argument)?;
            }
            arguments.push(self.checker.concrete(argument));
        }
        Ok(self.checker.program.builtin_call(row, &arguments, TypeId::VOID, self.call.span))
    }

    /// The first `literals` arguments become words of the instruction.
    fn execution_mode(&mut self, row: Builtin, literals: usize) -> Outcome {
        if self.call.arguments.is_empty() {
            return Err(mismatch(self.call.span, format!("`{}` takes a mode and then its operands", row.name)));
        }
        let mut arguments = Arguments::new();
        for (index, &argument) in self.call.arguments.iter().enumerate() {
            let is_word = index < literals || self.checker.type_of(argument) == TypeId::scalar(Scalar::LiteralInt);
            let value =
                if is_word { self.checker.convert(argument, TypeId::UINT) } else { self.checker.concrete(argument) };
            arguments.push(if index < literals { self.constant_argument(value, "execution mode's")? } else { value });
        }
        Ok(self.checker.program.builtin_call(row, &arguments, TypeId::VOID, self.call.span))
    }

    fn pointer_cast(&mut self, row: Builtin) -> Outcome {
        let &[pointer] = self.call.arguments else { return Err(wrong_count(row.name, [1].into_iter(), self.call)) };
        let source = self.checker.program.object_of(pointer).filter(|object| object.kind == ObjectKind::BufferPointer);
        let source = source.ok_or_else(|| self.wrong_argument(row, pointer, "a `vk::BufferPointer`"))?;
        if !matches!(self.call.explicit, [TemplateArg::Type(..), ..]) {
            return Err(mismatch(
                self.call.span,
                format!("`{}` needs the new pointee as a template argument", row.name),
            ));
        }
        let ty = self.checker.builtin_type(super::class_of(source), self.call.explicit, self.call.span);
        let Type::Object(target) = self.checker.program.ty(ty) else { return Ok(self.checker.invalid()) };
        let is_static = row.operation == Operation::Rewrite(Rewrite::StaticPointerCast);
        if is_static
            && self.checker.complete(source.element, self.call.span)
            && !self.starts_with(source.element, target.element)
        {
            let (from, to) = (self.checker.type_name(source.element), self.checker.type_name(target.element));
            return Err(mismatch(self.call.span, format!("`{to}` is neither `{from}` nor its first base class")));
        }
        if target.value > source.value {
            return Err(mismatch(self.call.span, "a pointer cannot be cast to a greater alignment"));
        }
        Ok(self.checker.add(ExprKind::Convert(pointer), ty, self.call.span))
    }

    /// Whether a pointer to `derived` also points to a `base`.
    fn starts_with(&self, mut derived: TypeId, base: TypeId) -> bool {
        while derived != base {
            let Type::Struct(id) = self.checker.program.ty(derived) else { return false };
            let Some(first) = self.checker.program[id].fields.first().filter(|field| field.is_base) else {
                return false;
            };
            derived = first.declared.ty;
        }
        true
    }
}
