//! `a.b` and `a[b]`: fields, swizzles and elements.

use super::checker::Checker;

use super::path::{Named, Prefix};
use super::scope::{Entity, Target, Want};
use super::*;
use crate::diagnostic::Code;
use crate::options::LanguageVersion;
use crate::source::Span;
use crate::syntax::ast;

impl Checker<'_> {
    pub(super) fn member_access(&mut self, base: ExprId, name: ast::Name, span: Span) -> ExprId {
        self.offer_members(base, name);
        if let Some((scalar, shape)) = self.type_of(base).numeric() {
            let part = self.swizzle(base, scalar, shape, name, span);
            self.mention(name, Span::NONE, Target::Part(part));
            return part;
        }
        let base = self.program.contents(base);
        let ty = self.type_of(base);
        match self.program.ty(ty) {
            Type::Error => base,
            Type::Object(_) => self.object_member(base, name, span),
            Type::Array(_, length) if self.name(name.symbol) == "Length" => {
                self.literal(TypeId::UINT, length.into(), span)
            }
            Type::SpecializedArray(_, length) if self.name(name.symbol) == "Length" => {
                self.add(ExprKind::Convert(self.program[length].expr), TypeId::UINT, span)
            }
            Type::Enum(_) => {
                let number = self.cast(base, self.program.underlying(ty), span);
                self.member_access(number, name, span)
            }
            _ => {
                let named = self.resolve_member(base, ast::Segment { name, args: None });
                self.member_value(base, named, span)
            }
        }
    }

    pub(super) fn resolve_member(&mut self, base: ExprId, segment: ast::Segment) -> Named {
        let span = segment.name.span;
        let prefix = self.type_prefix(self.type_of(base), span);
        let entity = prefix.map_or(Entity::Error, |prefix| self.resolve_segment(prefix, segment, Want::Anything, span));
        Named { entity, name: segment.name, arguments: segment.args, is_qualified: true }
    }

    /// `base.name<args>` or `base.Class::name`.
    pub(super) fn resolve_member_path(&mut self, base: ExprId, path: ast::PathId) -> Named {
        let segments = &self.ast[self.ast[path].segments];
        if let [only] = *segments {
            return self.resolve_member(base, only);
        }
        // The first qualifier is looked for in the object's class before it is looked for here.
        match self.type_prefix(self.type_of(base), self.ast[path].span) {
            Some(Prefix::Scope(scope))
                if self.search().qualified(scope, segments[0].name, Want::TypeOrScope).is_some() =>
            {
                let in_class = self.probe(|this| this.within(scope, |this| this.resolve_path(path, Want::Anything)));
                in_class.unwrap_or_else(|| self.resolve_path(path, Want::Anything))
            }
            _ => self.resolve_path(path, Want::Anything),
        }
    }

    pub(super) fn member_value(&mut self, base: ExprId, named: Named, span: Span) -> ExprId {
        let Entity::Field(class, index) = named.entity else { return self.value_of(named, span) };
        self.field_value(base, class, index, span)
    }

    fn field_value(&mut self, base: ExprId, class: StructId, index: u32, span: Span) -> ExprId {
        let base = match self.classes[class].holder {
            _ if self.type_of(base) == self.classes[class].ty => base,
            Some(holder) => self.field_value(base, holder.class, holder.field, span),
            None => self.convert(base, self.classes[class].ty),
        };
        if self.type_of(base).is_error() {
            return base;
        }
        self.add(ExprKind::Field { base, index }, self.program[class].fields[index as usize].declared.ty, span)
    }

    fn swizzle(&mut self, base: ExprId, scalar: Scalar, shape: Shape, name: ast::Name, span: Span) -> ExprId {
        let text = self.name(name.symbol);
        let parsed = match shape {
            Shape::Matrix(rows, columns) => matrix_swizzle(text.as_bytes(), rows, columns),
            Shape::LongVector(_) if !text.is_empty() => {
                let message = format!(
                    "`{}` has no swizzles or other members; index it instead",
                    self.type_name(self.type_of(base))
                );
                return self.fail(Code::UnknownMember, name.span, message);
            }
            _ => vector_swizzle(text.as_bytes(), shape.components() as u8),
        };
        let Some(swizzle) = parsed else {
            let message = format!("`{}` has no component `{text}`", self.type_name(self.type_of(base)));
            return if text.is_empty() { self.invalid() } else { self.fail(Code::UnknownMember, name.span, message) };
        };
        if shape == Shape::Scalar && swizzle.len == 1 {
            return base;
        }
        let part = self.add(ExprKind::Swizzle { base, swizzle }, TypeId::shaped(scalar, Shape::of(swizzle.len)), span);
        self.fold_part(part, base)
    }

    /// Folds a scalar that is picked out of a `const` variable.
    fn fold_part(&mut self, part: ExprId, whole: ExprId) -> ExprId {
        match self.program[whole].kind {
            ExprKind::Variable(variable) if self.program[variable].storage == Storage::Constant => self.fold(part),
            _ => part,
        }
    }

    pub(super) fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let ty = self.type_of(base);
        if ty.is_error() || self.type_of(index).is_error() {
            return self.invalid();
        }
        let (element, length) = match self.program.ty(ty) {
            Type::Array(element, length) => (element, Some(length)),
            Type::SpecializedArray(element, _) | Type::UnsizedArray(element) => (element, None),
            Type::Vector(scalar, count) => (TypeId::scalar(scalar.concrete()), Some(count.into())),
            Type::LongVector(scalar, count) => (TypeId::scalar(scalar.concrete()), Some(count.into())),
            Type::Matrix(scalar, rows, columns) => (TypeId::vector(scalar.concrete(), columns), Some(rows.into())),
            Type::Object(_) => return self.index_object(base, index, span),
            _ => {
                let call = self
                    .program
                    .is_class(base)
                    .then(|| self.overloaded_operator("[]", "", base, &[index], span))
                    .flatten();
                return call.unwrap_or_else(|| {
                    self.fail(Code::InvalidExpression, span, format!("`{}` cannot be indexed", self.type_name(ty)))
                });
            }
        };
        let (base, index) = (self.concrete(base), self.subscript(index));
        if let (Some(bits), Some(length)) = (self.program.literal(index), length)
            && bits >= length.into()
            && !self.context.may_be_dead
            && !self.context.unevaluated
        {
            let message = format!("index {} is outside `{}`", bits as i64, self.type_name(ty));
            // DXC lets these pass, and takes an array of one element for a buffer's open end.
            if self.scopes.in_instance() || length == 1 || self.dialect.language == LanguageVersion::V2016 {
                self.warn(Code::ArrayBounds, self.span_of(index), message);
            } else {
                return self.fail(Code::InvalidExpression, self.span_of(index), message);
            }
        }
        let part = self.add(ExprKind::Index { base, index }, element, span);
        self.fold_part(part, base)
    }

    /// An index as an integer scalar.
    fn subscript(&mut self, index: ExprId) -> ExprId {
        let ty = self.type_of(index);
        match self.program.underlying(ty).numeric() {
            Some((Scalar::LiteralInt, Shape::Scalar)) => self.concrete(index),
            Some((scalar, shape)) if scalar.is_integer() && shape.components() == 1 => {
                self.cast(index, TypeId::scalar(scalar.concrete()), self.span_of(index))
            }
            Some((_, shape)) if shape.components() > 1 => {
                let message = format!("an index must be a scalar, and this is `{}`", self.type_name(ty));
                self.fail(Code::TypeMismatch, self.span_of(index), message)
            }
            _ => self.convert(index, TypeId::UINT),
        }
    }
}

fn collect_swizzle(components: impl Iterator<Item = Option<u8>>) -> Option<Swizzle> {
    let mut swizzle = Swizzle { slots: [0; 4], len: 0 };
    for component in components {
        *swizzle.slots.get_mut(usize::from(swizzle.len))? = component?;
        swizzle.len += 1;
    }
    (swizzle.len > 0).then_some(swizzle)
}

/// `xyzw` or `rgba`, which do not mix.
fn vector_swizzle(text: &[u8], count: u8) -> Option<Swizzle> {
    let letters = if *text.first()? >= b'w' { b"xyzw" } else { b"rgba" };
    collect_swizzle(text.iter().map(|letter| (0..count).find(|&index| letters[usize::from(index)] == *letter)))
}

/// `_m00_m11` counts from zero, and `_11_22` from one.
fn matrix_swizzle(text: &[u8], rows: u8, columns: u8) -> Option<Swizzle> {
    let (prefix, origin): (&[u8], _) = if text.starts_with(b"_m") { (b"_m", b'0') } else { (b"_", b'1') };
    collect_swizzle(text.chunks(prefix.len() + 2).map(|chunk| {
        let &[row, column] = chunk.strip_prefix(prefix)? else { return None };
        let (row, column) = (row.checked_sub(origin)?, column.checked_sub(origin)?);
        (row < rows && column < columns).then(|| row * columns + column)
    }))
}
