//! Turns types as they are written into types.

use super::checker::Checker;
use super::scope::{Entity, Want};
use super::template::TemplateName;
use super::*;
use crate::diagnostic::Code;
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, Modifiers};

/// A type with what its spelling and its typedefs add to a declaration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Qualified {
    pub ty: TypeId,
    pub modifiers: Modifiers,
    pub attributes: List<Attribute>,
}

impl Qualified {
    pub fn plain(ty: TypeId) -> Self {
        Self { ty, modifiers: Modifiers::empty(), attributes: List::default() }
    }
}

pub(super) const PACKING: Modifiers = Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR);

pub(super) const CONST_VOLATILE: Modifiers = Modifiers::CONST.union(Modifiers::VOLATILE);

/// HLSL cannot spell a reference, but `decltype(a[0])` is one, and libraries specialize templates on it.
pub(super) const REFERENCE: Modifiers = Modifiers::IN.union(Modifiers::OUT);

const CONTRADICTIONS: [(Modifiers, &str); 4] = [
    (PACKING, "`row_major` and `column_major`"),
    (Modifiers::SNORM.union(Modifiers::UNORM), "`snorm` and `unorm`"),
    (Modifiers::SIGNED.union(Modifiers::UNSIGNED), "`signed` and `unsigned`"),
    (Modifiers::STATIC.union(Modifiers::EXTERN), "`static` and `extern`"),
];

impl Checker<'_> {
    pub(super) fn resolve_type(&mut self, id: ast::TypeId) -> Qualified {
        let ast::Type { kind, modifiers, span } = self.ast[id];
        let mut found = match kind {
            ast::TypeKind::Error => Qualified::plain(TypeId::ERROR),

            ast::TypeKind::Name(symbol) => {
                let name = ast::Name { symbol, span };
                match self.resolve_name(name, Want::TypeOrScope) {
                    Entity::Type(found) => found,
                    entity => self.entity_type(entity, name),
                }
            }
            ast::TypeKind::Path(path) => {
                let named = self.resolve_path(path, Want::TypeOrScope);
                self.entity_type(named.entity, named.name)
            }
            ast::TypeKind::Decltype(expr) => self.decltype(expr),
            ast::TypeKind::Record(record) => Qualified::plain(self.record_type(record, ast::List::EMPTY, false)),
            ast::TypeKind::Enum(id) => Qualified::plain(self.enum_type(id)),
            ast::TypeKind::Array(element, dimensions) => {
                let element = self.resolve_type(element);
                let element = self.array_element(element, span);
                Qualified { ty: self.with_dimensions(element.ty, dimensions), ..element }
            }
        };
        if !modifiers.is_empty() {
            if let Some((_, words)) = CONTRADICTIONS.iter().find(|(both, _)| modifiers.contains(*both)) {
                self.error(Code::InvalidType, span, format!("{words} contradict each other"));
            }
            if modifiers.intersects(PACKING) {
                found.modifiers -= PACKING;
            }
            found.modifiers |= modifiers - Modifiers::UNSIGNED - Modifiers::SIGNED;
            if modifiers.contains(Modifiers::CONSTEXPR) {
                found.modifiers |= Modifiers::CONST;
            }
            if modifiers.contains(Modifiers::UNSIGNED) {
                found.ty = self.unsigned(found.ty, span);
            }
        }
        found
    }

    fn unsigned(&mut self, ty: TypeId, span: Span) -> TypeId {
        ty.with_component(match ty.component() {
            Some(Scalar::I32) => Scalar::U32,
            Some(Scalar::I16) => Scalar::U16,
            Some(Scalar::I64) => Scalar::U64,
            Some(Scalar::Min16Int) => Scalar::Min16Uint,
            Some(Scalar::Min16AsI16) => Scalar::Min16AsU16,
            Some(scalar) if scalar.class() == ScalarClass::Unsigned => scalar,
            _ if ty.is_error() => return ty,
            _ => {
                return self.fail_type(Code::InvalidType, span, format!("`{}` cannot be unsigned", self.type_name(ty)));
            }
        })
    }

    /// The type that `entity` must be. A template stands for its instance with the default arguments.
    pub(super) fn entity_type(&mut self, entity: Entity, name: ast::Name) -> Qualified {
        let complaint = match entity {
            Entity::Type(found) => return found,
            Entity::Error => return Qualified::plain(TypeId::ERROR),
            Entity::Template(template) if !self.needs_no_arguments(template) => "is a template, and needs arguments",
            Entity::Template(template) => {
                let instance = self.apply(template, &[], &[], name.span);
                let found = self.entity_type(instance, name);
                let bare = if let TemplateName::User(_) = template { Modifiers::empty() } else { Modifiers::BARE };
                return Qualified { modifiers: found.modifiers | bare, ..found };
            }
            _ => "is not a type",
        };
        let message = format!("`{}` {complaint}", self.name(name.symbol));
        Qualified::plain(self.fail_type(Code::InvalidType, name.span, message))
    }

    pub(super) fn decltype(&mut self, expr: ast::ExprId) -> Qualified {
        let value = self.unevaluated(|this| this.expr(expr));
        let declared = match self.program[value].kind {
            ExprKind::Variable(variable) => self.program[variable].declared.modifiers,
            ExprKind::Field { base, index } => self.program.field(self.type_of(base), index).declared.modifiers,
            // A constant has been folded, so only its name still tells that it is `const`.
            ExprKind::Literal(_) => match self.resolve_expr_name(expr).map(|named| named.entity) {
                Some(Entity::Variable(variable)) => self.program[variable].declared.modifiers,
                _ => Modifiers::empty(),
            },
            _ => Modifiers::empty(),
        };
        let kept = CONST_VOLATILE | self.dialect.unusual_packing();
        let modifiers = match (self.ast[expr].kind, self.program[value].kind) {
            (ast::ExprKind::Index { .. }, ExprKind::Index { base, .. })
                if let ExprKind::Variable(array) = self.program[base].kind
                    && self.type_of(base).numeric().is_none() =>
            {
                self.program[array].declared.modifiers & kept | REFERENCE
            }
            _ => declared & kept,
        };
        Qualified { modifiers, ..Qualified::plain(self.type_of(value).concrete()) }
    }

    pub(super) fn unevaluated<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.context.unevaluated, true);
        let result = work(self);
        self.context.unevaluated = outer;
        result
    }

    /// Refuses a reference as the element of an array type.
    pub(super) fn array_element(&mut self, element: Qualified, span: Span) -> Qualified {
        if element.modifiers.contains(REFERENCE) && self.reporter.is_probing() {
            return Qualified::plain(self.fail_type(Code::InvalidType, span, "an array cannot hold references"));
        }
        element
    }

    /// Applies `[2][3]`, which come outermost first.
    pub(super) fn with_dimensions(&mut self, element: TypeId, dimensions: ast::List<ast::Dimension>) -> TypeId {
        let ast = self.ast;
        ast[dimensions].iter().rev().fold(element, |element, it| self.array_of(element, it.size, it.span))
    }

    pub(super) fn array_of(&mut self, element: TypeId, size: Option<ast::ExprId>, span: Span) -> TypeId {
        let size = size.map(|size| self.expr(size));
        let specialized = size.and_then(|size| self.specialized_length(size));
        let length = match specialized {
            Some(id) => Some(Some(self.program[id].default as i64)),
            None => size.map(|size| self.constant_integer(size)),
        };
        match (self.program.ty(element), length) {
            (Type::Error, _) | (_, Some(None)) => TypeId::ERROR,
            (Type::Void, _) => self.fail_type(Code::InvalidType, span, "an array cannot hold `void`"),
            (Type::UnsizedArray(_), _) => {
                self.fail_type(Code::InvalidType, span, "only the first dimension of an array may be left out")
            }
            _ if self.critic().too_deep(element, span) => TypeId::ERROR,
            (_, None) => self.intern(Type::UnsizedArray(element)),
            (_, Some(Some(length @ ..=0))) => {
                let when = if specialized.is_some() { ", which is this length's default" } else { "" };
                let message = format!("an array needs at least one element, not {length}{when}");
                self.fail_type(Code::InvalidType, span, message)
            }
            (_, Some(Some(length)))
                if self.program.weight(element).saturating_mul(length as u64) > limits::TYPE_SCALARS =>
            {
                let message = format!("this array holds more than the limit of {} scalars", limits::TYPE_SCALARS);
                self.fail_type(Code::LimitExceeded, span, message)
            }
            _ if let Some(id) = specialized => self.intern(Type::SpecializedArray(element, id)),
            (_, Some(Some(length))) => self.intern(Type::Array(element, length as u32)),
        }
    }

    /// `float4x4` and arrays of it get their packing order here, and other types lose any.
    pub(super) fn with_packing(&self, ty: TypeId, modifiers: Modifiers) -> Modifiers {
        if !matches!(self.program.array_element(ty).numeric(), Some((_, Shape::Matrix(..)))) {
            return modifiers - PACKING;
        }
        if modifiers.intersects(PACKING) {
            return modifiers;
        }
        let row_major = self.context.pack_matrix.map_or(self.dialect.row_major, |it| it == ast::MatrixOrder::RowMajor);
        modifiers | if row_major { Modifiers::ROW_MAJOR } else { Modifiers::COLUMN_MAJOR }
    }
}

impl Dialect {
    /// The matrix order that only a modifier or a pragma gives.
    pub(super) fn unusual_packing(self) -> Modifiers {
        if self.row_major { Modifiers::COLUMN_MAJOR } else { Modifiers::ROW_MAJOR }
    }
}
