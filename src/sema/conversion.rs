//! Implicit conversions and casts.

use super::checker::Checker;
use super::ranking::{self, Change};
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Span, Symbol};

#[derive(Clone, Copy)]
enum Conversion {
    Identity,
    /// Between numeric types and enums.
    Numeric,
    ToBase(StructId),
    /// From `ConstantBuffer<T>` to `T`, and on from there.
    Contents,
    /// By a class's `operator T()`.
    Method(FunctionId),
    /// One of the other rules of [`ExprKind::Convert`].
    Other,
}

impl Checker<'_> {
    fn conversion(&mut self, from: TypeId, to: TypeId, explicit: bool) -> Option<Conversion> {
        if from == to {
            return Some(Conversion::Identity);
        }
        if let (Some((_, from)), Some((_, to))) = (from.numeric(), to.numeric()) {
            return ranking::shape_converts(from, to).then_some(Conversion::Numeric);
        }
        let other = |allowed: bool| allowed.then_some(Conversion::Other);
        match (self.program.ty(from), self.program.ty(to)) {
            (Type::Error, _) | (_, Type::Error) => Some(Conversion::Identity),
            (_, Type::Void) => other(explicit),
            (Type::Enum(id), _) if to.numeric().is_some() => {
                (explicit || !self.program[id].is_scoped).then_some(Conversion::Numeric)
            }
            (
                Type::Scalar(_) | Type::Vector(..) | Type::LongVector(..) | Type::Matrix(..) | Type::Enum(_),
                Type::Enum(_),
            ) => explicit.then_some(Conversion::Numeric),
            (Type::ResultId(inner), _) => other(inner == to),
            (_, Type::ResultId(inner)) => other(inner == from),
            (Type::Object(object), target) => match (object.kind, target) {
                (ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer, Type::Struct(_) | Type::Array(..)) => {
                    self.conversion(object.element, to, explicit).map(|_| Conversion::Contents)
                }
                (ObjectKind::HeapSlot { .. }, Type::Object(_)) => other(true),
                (ObjectKind::BufferPointer, Type::Scalar(Scalar::U64)) => other(true),
                (ObjectKind::BufferPointer, Type::Scalar(Scalar::Bool)) => other(explicit),
                // Packing and normalization written on the element do not make another class.
                (_, Type::Object(target)) => {
                    other(Object { element_modifiers: target.element_modifiers, ..object } == target)
                }
                _ => other(explicit && self.try_complete(to) && self.program.flattens_to(from, to)),
            },
            (Type::Scalar(scalar), Type::Object(object)) if object.kind == ObjectKind::BufferPointer => {
                other(explicit && scalar.is_integer())
            }
            (Type::Array(element, _) | Type::SpecializedArray(element, _), Type::UnsizedArray(wanted)) => {
                other(element == wanted)
            }
            (source, _) => {
                if !self.try_complete(from) || !self.try_complete(to) {
                    return None;
                }
                if let Some(base) = self.inherited(from, to) {
                    return Some(Conversion::ToBase(base));
                }
                if let Type::Struct(class) = source
                    && let Some(method) = self.conversion_method(class, to)
                {
                    return Some(Conversion::Method(method));
                }
                other(if explicit { self.program.flattens_to(from, to) } else { self.has_same_leaves(from, to) })
            }
        }
    }

    /// Aggregates of the same scalars convert without a cast; since HLSL 2021, only if they are arrays.
    fn has_same_leaves(&self, from: TypeId, to: TypeId) -> bool {
        let allowed = match (self.program.ty(from), self.program.ty(to)) {
            (Type::Array(..), Type::Array(..)) => true,
            (Type::Struct(_), Type::Struct(class)) if self.program[class].name == Symbol::EMPTY => true,
            _ => self.program.is_aggregate(from) && self.program.is_aggregate(to) && !self.since_2021(),
        };
        let exact = |leaf: TypeId| leaf.component().map_or(leaf, |scalar| TypeId::scalar(scalar.exact()));
        let leaves = |ty| self.program.leaves(ty).into_iter().map(exact);
        allowed && self.program.leaf_count(from) == self.program.leaf_count(to) && leaves(from).eq(leaves(to))
    }

    /// The `operator T()` of a class that leads to `to` most directly, if one type does. Its own hide those of its bases.
    fn conversion_method(&mut self, class: StructId, to: TypeId) -> Option<FunctionId> {
        let methods = self.classes[class].conversions.clone();
        let rank = |method: FunctionId| {
            self.signature(method);
            let result = self.program[method].declared.ty;
            let numeric = result.numeric().is_some() && to.numeric().is_some();
            Some((if numeric || result == to { self.conversion_cost(result, to)? } else { None? }, result, method))
        };
        // Inherited ones come first in the list.
        let ranked: Vec<_> = methods.into_iter().rev().filter_map(rank).collect();
        let &(least, ty, method) = ranked.iter().min_by_key(|(cost, ..)| cost)?;
        ranked.iter().all(|&(cost, other, _)| cost > least || other == ty).then_some(method)
    }

    pub(super) fn converts(&mut self, from: TypeId, to: TypeId) -> bool {
        self.conversion(from, to, false).is_some()
    }

    /// What an implicit conversion costs an overload, if there is one.
    pub(super) fn conversion_cost(&mut self, from: TypeId, to: TypeId) -> Option<u64> {
        Some(match self.conversion(from, to, false)? {
            Conversion::Identity => 0,
            Conversion::Numeric => {
                let ((source, from_shape), (target, to_shape)) = (self.program.numbers_of(from)?, to.numeric()?);
                ranking::shape_cost(from_shape, to_shape) + ranking::component_cost(source, target)
            }
            Conversion::ToBase(base) => Change::Slight.cost() * self.base_path(from, base).len().max(1) as u64,
            Conversion::Contents | Conversion::Other => Change::Splat.cost(),
            Conversion::Method(_) => Change::CastFromSource.cost(),
        })
    }

    /// Converts implicitly, or reports that it cannot be done.
    #[inline]
    pub(super) fn convert(&mut self, expr: ExprId, to: TypeId) -> ExprId {
        if self.type_of(expr) == to { expr } else { self.apply_conversion(expr, to, self.span_of(expr), false) }
    }

    pub(super) fn cast(&mut self, expr: ExprId, to: TypeId, span: Span) -> ExprId {
        self.apply_conversion(expr, to, span, true)
    }

    /// Gives a literal the type that it has when nothing asks for another.
    pub(super) fn concrete(&mut self, expr: ExprId) -> ExprId {
        let ty = self.type_of(expr);
        let wide = ty.component() == Some(Scalar::LiteralInt) && self.program.needs_64_bits(expr);
        self.convert(expr, if wide { ty.with_component(Scalar::I64) } else { ty.concrete() })
    }

    fn apply_conversion(&mut self, expr: ExprId, to: TypeId, span: Span, explicit: bool) -> ExprId {
        let from = self.type_of(expr);
        if from.is_error() || to.is_error() {
            return self.invalid();
        }
        match self.conversion(from, to, explicit) {
            Some(Conversion::Identity) => expr,
            Some(Conversion::Numeric) => {
                if !explicit
                    && self.program.leaf_count(to) < self.program.leaf_count(from)
                    && self.dialect.warns_of_conversions
                {
                    let message = format!("`{}` is truncated to `{}`", self.type_name(from), self.type_name(to));
                    self.warn(Code::Conversion, span, message);
                } else if !explicit {
                    let suspicion = suspect::values::conversion(self, expr, to);
                    self.suspect(suspicion);
                }
                self.convert_numeric(expr, to, span)
            }
            Some(Conversion::ToBase(base)) => self.upcast(expr, base),
            Some(Conversion::Contents) => {
                let contents = self.program.contents(expr);
                self.apply_conversion(contents, to, span, explicit)
            }
            Some(Conversion::Method(method)) => {
                let result = self.finish_call(method, Some(expr), &[], span);
                self.apply_conversion(result, to, span, explicit)
            }
            Some(Conversion::Other) => {
                let is_pointer = matches!(self.program.ty(to), Type::Object(_)) && from.numeric().is_some();
                let expr =
                    if is_pointer { self.convert(expr, TypeId::scalar(Scalar::U64)) } else { self.concrete(expr) };
                self.add(ExprKind::Convert(expr), to, span)
            }
            None => self.refuse_conversion(from, to, span, explicit),
        }
    }

    #[cold]
    fn refuse_conversion(&mut self, from: TypeId, to: TypeId, span: Span, explicit: bool) -> ExprId {
        if !self.reporter.fails_quietly() && self.complete(from, span) && self.complete(to, span) {
            let verb = if explicit { "cast" } else { "convert" };
            let message = format!("cannot {verb} `{}` to `{}`", self.type_name(from), self.type_name(to));
            let mut diagnostic = Diagnostic::error(Code::TypeMismatch, span, message);
            if !explicit && self.conversion(from, to, true).is_some() {
                let cast = format!("({})", self.type_name(to));
                diagnostic = diagnostic.help(format!("a cast can: `{cast}`")).wrap(span, cast + "(", ")");
            }
            self.report(diagnostic);
        }
        self.invalid()
    }

    /// Converts between types that are known to allow it. Literals are converted where they stand, at full precision.
    pub(super) fn convert_numeric(&mut self, expr: ExprId, to: TypeId, span: Span) -> ExprId {
        let Expr { kind, ty: from, .. } = self.program[expr];
        let scalars = self.program.underlying(from).component().zip(self.program.underlying(to).component());
        let Some((source, target)) = scalars.filter(|_| from != to) else { return expr };
        if let ExprKind::Literal(bits) = kind {
            let is_scalar = self.program.underlying(to) == TypeId::scalar(target);
            let ty = if is_scalar { to } else { TypeId::scalar(target) };
            let literal = self.literal(ty, fold::convert(bits, source, target), span);
            return if is_scalar { literal } else { self.add(ExprKind::Convert(literal), to, span) };
        }
        let expr = if source.is_literal() && source != target { self.settle(expr, target) } else { expr };
        if self.type_of(expr) == to { expr } else { self.add(ExprKind::Convert(expr), to, span) }
    }

    /// A scalar `bool` for a statement or an operator to test.
    pub(super) fn truth(&mut self, expr: ExprId) -> ExprId {
        let (ty, span) = (self.type_of(expr), self.span_of(expr));
        match self.program.ty(ty) {
            Type::Vector(..) | Type::LongVector(..) | Type::Matrix(..) if self.program.leaf_count(ty) > 1 => {
                let message = format!("a condition must be a scalar, and this is `{}`", self.type_name(ty));
                self.report(Diagnostic::error(Code::TypeMismatch, span, message).help("reduce it with `any` or `all`"));
                self.invalid()
            }
            Type::Object(_) => self.cast(expr, TypeId::BOOL, span),
            _ => self.convert(expr, TypeId::BOOL),
        }
    }
}

impl Program {
    /// What a `ConstantBuffer<T>` or a `TextureBuffer<T>` holds; any other expression as it is.
    pub(super) fn contents(&mut self, expr: ExprId) -> ExprId {
        match self.ty(self[expr].ty) {
            Type::Object(Object { kind: ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer, element, .. }) => {
                self.add(ExprKind::Contents(expr), element, self[expr].span)
            }
            _ => expr,
        }
    }
}
