//! Methods, members and subscripts of the built-in classes.

use super::call::Call;
use super::{Operation, Pipeline, intrinsics, methods};
use crate::diagnostic::Code;
use crate::sema::checker::Checker;
use crate::sema::template::TemplateArg;
use crate::sema::{Dimension, ExprId, ExprKind, NodeClass, Object, ObjectKind, Scalar, Shape, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast;

impl Checker<'_> {
    pub(in crate::sema) fn call_object_method(
        &mut self,
        object: ExprId,
        name: ast::Name,
        explicit: &[TemplateArg],
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let Some(class) = self.program.object_of(object) else { return self.invalid() };
        let rows = methods::find(self.name(name.symbol), class.kind);
        if rows.clone().next().is_none() {
            return self.no_such_member(object, name, "method");
        }
        self.call_row(rows, Call { object: Some((object, class)), explicit, arguments, span })
    }

    pub(in crate::sema) fn object_member(&mut self, object: ExprId, name: ast::Name, span: Span) -> ExprId {
        let Some(class) = self.program.object_of(object) else { return self.invalid() };
        let shape = class.kind.image().map(|(shape, _)| shape).filter(|shape| shape.dimension != Dimension::Cube);
        let has_levels = match (self.name(name.symbol), shape) {
            ("mips", Some(_)) => class.kind.has_levels(),
            ("sample", Some(shape)) => shape.multisampled,
            ("Length", _) if matches!(class.kind, ObjectKind::InputPatch | ObjectKind::OutputPatch) => {
                return self.literal(TypeId::UINT, class.value.into(), span);
            }
            _ => false,
        };
        if !has_levels {
            return self.no_such_member(object, name, "member");
        }
        self.program.builtin_call(&intrinsics::LEVELS, &[object], self.type_of(object), span)
    }

    pub(in crate::sema) fn index_object(&mut self, object: ExprId, index: ExprId, span: Span) -> ExprId {
        let Some(class) = self.program.object_of(object) else { return self.invalid() };
        let (image, level) = match self.program[object].kind {
            ExprKind::Builtin { builtin, arguments } if builtin.operation == Operation::Pipeline(Pipeline::Levels) => {
                let (image, level) = (self.program[arguments][0], self.program[arguments].get(1).copied());
                if level.is_none() {
                    let level = self.convert(index, TypeId::UINT);
                    return self.program.builtin_call(builtin, &[image, level], self.type_of(image), span);
                }
                (image, level)
            }
            _ => (object, None),
        };
        let element = match (class.kind, class.kind.image()) {
            (_, Some((shape, _))) if shape.dimension != Dimension::Cube => {
                let ty = TypeId::shaped(Scalar::U32, Shape::of(shape.coordinates()));
                // As in DXC, one number does not stand for every coordinate of a sampled texture.
                let is_scalar = matches!(self.type_of(index).numeric(), Some((_, Shape::Scalar)));
                if is_scalar && ty != TypeId::UINT && matches!(class.kind, ObjectKind::SampledImage(_)) {
                    let message = format!("`{}` is indexed with a `{}`", class.kind.name(), self.type_name(ty));
                    return self.fail(Code::TypeMismatch, span, message);
                }
                let coordinate = self.convert(index, ty);
                return self.add(ExprKind::Texel { image, coordinate, level }, class.element, span);
            }
            (ObjectKind::StructuredBuffer(_) | ObjectKind::InputPatch | ObjectKind::OutputPatch, _) => class.element,
            (kind, _) if methods::RECORDS(kind) => class.element,
            (ObjectKind::Node(NodeClass::OutputArray { empty }), _) => {
                let ty =
                    self.intern(Type::Object(Object { kind: ObjectKind::Node(NodeClass::Output { empty }), ..class }));
                let index = self.convert(index, TypeId::UINT);
                return self.program.builtin_call(&intrinsics::CHOOSE_OUTPUT, &[object, index], ty, span);
            }
            (ObjectKind::Heap { samplers }, _) => self.program.plain_object(ObjectKind::HeapSlot { samplers }),
            _ => {
                let message = format!("`{}` cannot be indexed", self.type_name(self.type_of(object)));
                return self.fail(Code::InvalidExpression, span, message);
            }
        };
        let index = self.convert(index, TypeId::UINT);
        self.add(ExprKind::Element { object, index }, element, span)
    }

    fn no_such_member(&mut self, object: ExprId, name: ast::Name, what: &str) -> ExprId {
        let message = format!("`{}` has no {what} `{}`", self.type_name(self.type_of(object)), self.name(name.symbol));
        self.fail(Code::UnknownMember, name.span, message)
    }
}
