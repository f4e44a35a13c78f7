//! Initializers and constructors, whose operands are flattened into scalars.

use smallvec::SmallVec;

use super::checker::Checker;
use super::describe::count;
use super::*;
use crate::diagnostic::Code;
use crate::source::Span;
use crate::syntax::ast;

pub(super) type Operands = SmallVec<[ExprId; 8]>;

impl Checker<'_> {
    /// The initial value of a variable of type `ty`. An array of unknown length gets its length here.
    pub(super) fn initializer(&mut self, written: ast::ExprId, ty: TypeId) -> ExprId {
        let ast::Expr { kind: ast::ExprKind::InitList(_), span } = self.ast[written] else {
            let value = self.expr(written);
            self.suspect(suspect::values::comma(&self.program, value));
            return match (self.program.ty(ty), self.program.ty(self.type_of(value))) {
                (Type::UnsizedArray(element), Type::Array(given, _) | Type::SpecializedArray(given, _))
                    if element == given =>
                {
                    value
                }
                _ => self.convert(value, ty),
            };
        };
        let mut operands = Operands::new();
        self.collect_operands(written, &mut operands);
        let Type::UnsizedArray(element) = self.program.ty(ty) else { return self.construct(ty, &mut operands, span) };
        let given: u64 = operands.iter().map(|&operand| self.program.leaf_count(self.type_of(operand))).sum();
        match u32::try_from(given.div_ceil(self.program.leaf_count(element).max(1))) {
            Ok(length @ 1..) => {
                let ty = self.intern(Type::Array(element, length));
                self.construct(ty, &mut operands, span)
            }
            _ => self.fail(Code::InvalidInitializer, span, "this list gives the array no length that it can have"),
        }
    }

    fn collect_operands(&mut self, written: ast::ExprId, operands: &mut Operands) {
        match self.ast[written].kind {
            ast::ExprKind::InitList(items) => {
                self.for_each_item(items, |this, item| this.collect_operands(item, operands))
            }
            _ => operands.push(self.expr(written)),
        }
    }

    /// `T(arguments)`. Where `T` is spelled as a vector or a matrix, even one argument must fill it exactly.
    pub(super) fn constructor(
        &mut self,
        ty: TypeId,
        arguments: &mut [ExprId],
        is_spelled_out: bool,
        span: Span,
    ) -> ExprId {
        let is_composite = matches!(self.program.ty(ty), Type::Vector(..) | Type::LongVector(..) | Type::Matrix(..));
        match *arguments {
            _ if ty.is_error() => self.invalid(),
            [] if matches!(
                self.program.ty(ty),
                Type::Object(Object { kind: ObjectKind::RayQuery | ObjectKind::HitObject, .. })
            ) =>
            {
                self.add(ExprKind::Construct(List::default()), ty, span)
            }
            [] => self.fail(Code::InvalidInitializer, span, format!("`{}()` needs arguments", self.type_name(ty))),
            [only] if !(is_composite && is_spelled_out) => self.cast(only, ty, span),
            _ if ty.numeric().is_some() => self.construct(ty, arguments, span),
            _ => {
                let message = format!("`{}` has no constructor; initialize it with `{{ }}`", self.type_name(ty));
                self.fail(Code::InvalidInitializer, span, message)
            }
        }
    }

    fn construct(&mut self, ty: TypeId, operands: &mut [ExprId], span: Span) -> ExprId {
        if ty.is_error() || operands.iter().any(|&operand| self.type_of(operand).is_error()) {
            return self.invalid();
        }
        let is_copy = matches!(*operands, [only] if self.type_of(only) == ty);
        if matches!(self.program.ty(ty), Type::SpecializedArray(..)) && !is_copy {
            let message = format!("no list fits `{}`, whose length the application decides", self.type_name(ty));
            return self.fail(Code::InvalidInitializer, span, message);
        }
        let is_numeric = self.program.is_numeric_aggregate(ty);
        if is_numeric {
            operands.iter_mut().for_each(|operand| *operand = self.program.contents(*operand));
        }
        let given: u64 = operands.iter().map(|&operand| self.program.leaf_count(self.type_of(operand))).sum();
        if given != self.program.leaf_count(ty) {
            let wanted = count(self.program.leaf_count(ty), "value");
            return self.fail(
                Code::InvalidInitializer,
                span,
                format!("`{}` takes {wanted}, not {given}", self.type_name(ty)),
            );
        }
        match *operands {
            [only] if self.type_of(only) == ty => return only,
            [only] if matches!(self.program.ty(ty), Type::Scalar(_)) => return self.cast(only, ty, span),
            _ => {}
        }
        // Most lists fill vectors or arrays of them, whose leaves need not be listed.
        let uniform = self.program.array_element(ty).component().filter(|_| is_numeric).map(TypeId::scalar);
        let leaves = if uniform.is_some() { SmallVec::new() } else { self.program.leaves(ty) };
        let mut position = 0;
        for operand in &mut *operands {
            let from = self.type_of(*operand);
            let wanted = |offset: usize| uniform.unwrap_or_else(|| leaves[position + offset]);
            if !(is_numeric && self.program.is_numeric_aggregate(from)) {
                let pairs =
                    self.program.leaves(from).into_iter().enumerate().map(|(offset, leaf)| (leaf, wanted(offset)));
                if let Some((from, to)) = pairs.into_iter().find(|&(from, to)| !self.program.leaf_converts(from, to)) {
                    let message = format!("cannot initialize `{}` with `{}`", self.type_name(to), self.type_name(from));
                    return self.fail(Code::TypeMismatch, self.span_of(*operand), message);
                }
            }
            match self.program.ty(from) {
                Type::Object(_) => *operand = self.convert(*operand, wanted(0)),
                _ if from.component().is_some_and(Scalar::is_literal) || self.program.literal(*operand).is_some() => {
                    let mut scalars = (0..self.program.leaf_count(from) as usize)
                        .map(|offset| self.program.underlying(wanted(offset)));
                    let first = scalars.next().filter(|&first| scalars.all(|other| other == first));
                    *operand = match first.and_then(TypeId::component) {
                        Some(scalar) => self.cast(
                            *operand,
                            self.program.underlying(from).with_component(scalar),
                            self.span_of(*operand),
                        ),
                        None => self.concrete(*operand),
                    };
                }
                _ => {}
            }
            position += self.program.leaf_count(from) as usize;
        }
        let operands = self.list(operands);
        self.add(ExprKind::Construct(operands), ty, span)
    }
}
