//! Which expressions name storage, and which of those may be written.

use super::checker::Checker;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::ast::Modifiers;

/// Why an expression cannot be written.
enum Obstacle {
    NotAPlace,
    Const(Declared),
    Uniform(Declared),
    ConstMethod,
    ReadOnly(TypeId),
    RepeatedComponent,
}

impl Checker<'_> {
    pub(super) fn is_place(&self, expr: ExprId) -> bool {
        match self.program[expr].kind {
            ExprKind::Variable(_) | ExprKind::This | ExprKind::Contents(_) => true,
            ExprKind::Element { .. } | ExprKind::Texel { .. } => true,
            kind => enclosing(kind).is_some_and(|base| self.is_place(base)),
        }
    }

    pub(super) fn is_writable(&self, expr: ExprId) -> bool {
        self.obstacle(expr).is_none()
    }

    /// Whether an `inout` parameter takes a copy of this, since it cannot be written. Libraries use `inout` to spare
    /// copies of structs, and DXC lets uniforms and temporaries through.
    pub(super) fn is_lendable(&self, expr: ExprId) -> bool {
        self.is_class(expr)
            && matches!(self.obstacle(expr), Some(Obstacle::Uniform(_) | Obstacle::ReadOnly(_) | Obstacle::NotAPlace))
    }

    /// Reports why an expression cannot be written, if it cannot.
    pub(super) fn require_writable(&mut self, expr: ExprId) -> bool {
        let Some(obstacle) = self.obstacle(expr) else { return true };
        let error = |message: String| Diagnostic::error(Code::NotAssignable, self.span_of(expr), message);
        let diagnostic = match obstacle {
            Obstacle::NotAPlace if self.program.literal(expr).is_some() => error("a constant cannot be written".into()),
            Obstacle::NotAPlace => error("this is a temporary value, which cannot be written".into()),
            Obstacle::Const(declared) => {
                error(format!("`{}` is `const` and cannot be written", self.name(declared.name)))
                    .label(declared.span, "declared here")
            }
            Obstacle::Uniform(declared) => {
                error(format!("`{}` is set by the application and cannot be written", self.name(declared.name)))
                    .label(declared.span, "declared here")
                    .help("a global that the shader writes must be `static`")
            }
            Obstacle::ConstMethod => error("a `const` method cannot change its object".into()),
            Obstacle::ReadOnly(ty) => error(format!("a `{}` is read-only", self.type_name(ty))),
            Obstacle::RepeatedComponent => error("a swizzle that repeats a component cannot be written".into()),
        };
        self.report(diagnostic);
        false
    }

    fn obstacle(&self, expr: ExprId) -> Option<Obstacle> {
        match self.program[expr].kind {
            ExprKind::Error => None,
            ExprKind::Variable(variable) => self.variable_obstacle(variable),
            ExprKind::This => {
                let is_const = self.context.function.is_some_and(|function| self.is_const_method(function));
                is_const.then_some(Obstacle::ConstMethod)
            }
            ExprKind::Element { object, .. } | ExprKind::Texel { image: object, .. } | ExprKind::Contents(object) => {
                use ObjectKind::*;
                let ty = self.type_of(object);
                let Type::Object(Object { kind, .. }) = self.program.ty(ty) else { return None };
                let read_only = matches!(
                    kind,
                    Image(_, Access::Read)
                        | SampledImage(_)
                        | StructuredBuffer(Access::Read)
                        | ConstantBuffer
                        | TextureBuffer
                );
                let is_input = matches!(kind, Node(class) if class.access() == Some(Access::Read));
                (read_only || is_input).then_some(Obstacle::ReadOnly(ty))
            }
            ExprKind::Field { base, index } => {
                let declared = self.field(self.type_of(base), index).declared;
                if declared.modifiers.contains(Modifiers::CONST) {
                    Some(Obstacle::Const(declared))
                } else {
                    self.obstacle(base)
                }
            }
            ExprKind::Swizzle { swizzle, .. } if repeats(swizzle.components()) => Some(Obstacle::RepeatedComponent),
            kind => enclosing(kind).map_or(Some(Obstacle::NotAPlace), |base| self.obstacle(base)),
        }
    }

    fn variable_obstacle(&self, variable: VariableId) -> Option<Obstacle> {
        let Variable { declared, storage, .. } = self.program[variable];
        if declared.modifiers.contains(Modifiers::CONST) {
            return Some(Obstacle::Const(declared));
        }
        let is_uniform =
            matches!(storage, Storage::Uniform | Storage::BufferMember(..) | Storage::SpecializationConstant);
        // A resource may be passed as `inout`, and a storage class that the user chose may be writable.
        let is_data = || {
            self.is_numeric_aggregate(declared.ty)
                && self.program.attribute(declared.attributes, AttributeKind::ExtStorageClass).is_none()
        };
        (is_uniform && is_data()).then_some(Obstacle::Uniform(declared))
    }
}

/// The expression that this one is a place if it is.
fn enclosing(kind: ExprKind) -> Option<ExprId> {
    match kind {
        ExprKind::Field { base, .. } | ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } => Some(base),
        ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } => Some(target),
        ExprKind::Step { target, postfix: false, .. } | ExprKind::Comma(_, target) => Some(target),
        _ => None,
    }
}

fn repeats(components: &[u8]) -> bool {
    components.iter().enumerate().any(|(index, component)| components[..index].contains(component))
}
