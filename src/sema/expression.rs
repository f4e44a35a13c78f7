//! Checks an expression: the dispatch, literals and names.

use super::checker::Checker;
use super::path::Named;
use super::scope::{Entity, Want};
use super::suspect::operators::{self, Operand};
use super::suspect::values;
use super::template::TemplateArg;
use super::*;
use crate::diagnostic::Code;
use crate::source::Span;
use crate::syntax::ast::{self, FloatSuffix, IntSuffix, Modifiers};

impl Checker<'_> {
    pub(super) fn expr(&mut self, id: ast::ExprId) -> ExprId {
        // Names are the most common case, and need none of the large frame that the others do.
        match self.ast[id] {
            ast::Expr { kind: ast::ExprKind::Name(symbol), span } => self.name_value(ast::Name { symbol, span }),
            _ => self.any_expr(id),
        }
    }

    /// An argument of a call, which may be the name of a function.
    pub(super) fn argument(&mut self, id: ast::ExprId) -> ExprId {
        let span = self.ast[id].span;
        match self.resolve_expr_name(id) {
            None => self.any_expr(id),
            Some(Named { entity: Entity::Variable(variable), .. }) => self.variable_value(variable, span),
            Some(named @ Named { entity: Entity::Functions(set), .. }) => self.function_value(set, named, span),
            Some(named) => self.value_of(named, span),
        }
    }

    #[inline]
    fn name_value(&mut self, name: ast::Name) -> ExprId {
        match self.resolve_name(name, Want::Anything) {
            Entity::Variable(variable) => self.variable_value(variable, name.span),
            entity => self.value_of(Named { entity, name, arguments: None, is_qualified: false }, name.span),
        }
    }

    #[inline(never)]
    fn any_expr(&mut self, id: ast::ExprId) -> ExprId {
        use ast::ExprKind as Syntax;
        let ast::Expr { kind, span } = self.ast[id];
        match kind {
            Syntax::Error => self.invalid(),
            Syntax::Bool(value) => self.literal(TypeId::BOOL, value.into(), span),
            Syntax::Int { value, suffix, radix } => self.integer_literal(value, suffix, radix == 10, span),
            Syntax::Float { value, suffix } => self.float_literal(value, suffix, span),
            Syntax::Char(value) => self.literal(TypeId::UINT, value.into(), span),
            Syntax::Str(text) => self.add(ExprKind::String(text), TypeId::STRING, span),
            Syntax::This => self.this(span).unwrap_or_else(|| {
                self.fail(Code::InvalidExpression, span, "`this` exists only in methods that are not static")
            }),
            Syntax::Name(_) | Syntax::Path(_) => {
                self.resolve_expr_name(id).map_or(self.invalid(), |named| self.value_of(named, span))
            }
            Syntax::Type(_) => self.fail(Code::InvalidExpression, span, "expected a value, found a type"),
            Syntax::Paren(inner) => self.expr(inner),
            Syntax::Unary { op, operand } => {
                let operand = self.expr(operand);
                self.unary(op, operand, span)
            }
            Syntax::Binary { .. } => self.binary_chain(id),
            Syntax::Assign { op, target, value } => {
                let (target, value) = (self.expr(target), self.expr(value));
                self.assign(op, target, value, span)
            }
            Syntax::Comma { left, right } => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.comma(left, right, span)
            }
            Syntax::Conditional { condition: written, then, otherwise } => {
                let condition = self.chooser(written);
                let (then, otherwise) = self.guarded_by(condition, |this| (this.expr(then), this.expr(otherwise)));
                self.conditional(condition, then, otherwise, span)
            }
            Syntax::Call { callee, args } => self.call(callee, args, span),
            Syntax::Index { base, index: Some(index) } => {
                let (base, index) = (self.expr(base), self.expr(index));
                self.index(base, index, span)
            }
            Syntax::Index { .. } => self.fail(Code::InvalidExpression, span, "`[]` needs an index"),
            Syntax::Member { base, name } => {
                let base = self.expr(base);
                self.member_access(base, ast::Name { symbol: name, span: span.last() }, span)
            }
            Syntax::MemberPath { base, path } => {
                let base = self.expr(base);
                let base = self.program.contents(base);
                let named = self.resolve_member_path(base, path);
                self.member_value(base, named, span)
            }
            Syntax::Cast { ty, operand } => {
                let (target, operand) = (self.resolve_type(ty), self.expr(operand));
                let result = self.cast(operand, target.ty, span);
                let is_coherent =
                    target.modifiers.contains(Modifiers::GLOBALLYCOHERENT) && !self.type_of(result).is_error();
                if is_coherent { self.program.coherent(result, span) } else { result }
            }
            Syntax::Sizeof(operand) => self.sizeof(operand, span),
            Syntax::Fold { op, left, right } => self.fold_expression(op, [left, right], span),
            Syntax::PackLength(symbol) => {
                self.pack_length(ast::Name { symbol, span: Span::token(span.end() - 2) }, span)
            }
            Syntax::Expansion(_) | Syntax::Ellipsis => {
                self.fail(Code::InvalidExpression, span, "`...` cannot stand here")
            }
            Syntax::InitList(_) => {
                self.fail(Code::InvalidExpression, span, "a `{ }` list can only initialize a variable")
            }
        }
    }

    /// The condition of a `?:`.
    fn chooser(&mut self, written: ast::ExprId) -> ExprId {
        let value = self.expr(written);
        self.suspect(operators::conditional(self, Operand { written, value }));
        value
    }

    /// Walks down the left operands in a loop, since `a + b + ...` may be as long as the file.
    fn binary_chain(&mut self, mut id: ast::ExprId) -> ExprId {
        let mut steps = smallvec::SmallVec::<[_; 8]>::new();
        while let ast::Expr { kind: ast::ExprKind::Binary { op, left, right }, span } = self.ast[id] {
            steps.push((op, [left, right], span));
            id = left;
        }
        let mut left = self.expr(id);
        for &(op, [first, second], span) in steps.iter().rev() {
            let is_logical = matches!(op, ast::BinaryOp::And | ast::BinaryOp::Or);
            let right = if is_logical { self.guarded_by(left, |this| this.expr(second)) } else { self.expr(second) };
            let operands = [Operand { written: first, value: left }, Operand { written: second, value: right }];
            self.suspect(operators::precedence(self, op, operands));
            left = self.binary(op, left, right, span);
            if is_logical && self.program.literal(left).is_some() {
                self.functions.forget_calls(&self.context, self.scopes.current(), span);
            }
        }
        left
    }

    /// Runs `work` on code that `condition` selects, and that may therefore never run if that is a constant.
    pub(super) fn guarded_by<R>(&mut self, condition: ExprId, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.context.may_be_dead;
        self.context.may_be_dead |= self.program.literal(condition).is_some();
        let result = work(self);
        self.context.may_be_dead = outer;
        result
    }

    fn integer_literal(&mut self, value: u64, suffix: IntSuffix, is_decimal: bool, span: Span) -> ExprId {
        use Scalar::*;
        // The first of these types that holds the value, or else the last.
        let candidates: &[Scalar] = match (suffix, self.since_202x(), is_decimal) {
            (IntSuffix::None, false, _) => &[LiteralInt],
            (IntSuffix::Long, false, true) => &[I32],
            (IntSuffix::Unsigned | IntSuffix::UnsignedLong | IntSuffix::Long, false, _) => &[U32],
            (IntSuffix::None, true, true) => &[I32, I64, U64],
            (IntSuffix::None, true, false) => &[I32, U32, I64, U64],
            (IntSuffix::Unsigned, true, _) => &[U32, U64],
            (IntSuffix::Long | IntSuffix::LongLong, ..) => &[I64, U64],
            (IntSuffix::UnsignedLong | IntSuffix::UnsignedLongLong, ..) => &[U64],
        };
        let holds = |scalar: &&Scalar| value <= u64::MAX >> (64 - scalar.bits() + u32::from(scalar.is_signed()));
        let scalar = *candidates.iter().find(holds).unwrap_or(&candidates[candidates.len() - 1]);
        if scalar.bits() == 32 && !scalar.is_literal() && u32::try_from(value).is_err() {
            self.warn(
                Code::Overflow,
                span,
                format!("{value} does not fit `{}` and wraps around; `ll` makes it 64 bits", scalar.name()),
            );
        }
        self.literal(TypeId::scalar(scalar), fold::convert(value, U64, scalar), span)
    }

    fn float_literal(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> ExprId {
        if let FloatSuffix::Sized(bits) = suffix
            && !self.since_202x()
        {
            self.warn(Code::NewerLanguage, span, format!("the suffix `f{bits}` belongs to HLSL 202x"));
        }
        let scalar = match suffix {
            FloatSuffix::Sized(16) if self.dialect.enable_16bit_types => Scalar::F16,
            FloatSuffix::Sized(16) => {
                return self.fail(Code::InvalidLiteral, span, "the suffix `f16` needs `-enable-16bit-types`");
            }
            FloatSuffix::None if !self.since_202x() => Scalar::LiteralFloat,
            FloatSuffix::Half if self.dialect.enable_16bit_types => Scalar::F16,
            FloatSuffix::Half if self.since_202x() => Scalar::Half,
            FloatSuffix::Double | FloatSuffix::Sized(64) => Scalar::F64,
            _ => Scalar::F32,
        };
        let bits = fold::round(value, scalar);
        self.suspect(values::float_range(value, f64::from_bits(bits), scalar, span));
        let literal = self.literal(TypeId::scalar(scalar), bits, span);
        self.constants.note_written_float(literal);
        literal
    }

    /// The object of the method being checked.
    pub(super) fn this(&mut self, span: Span) -> Option<ExprId> {
        let function = &self.program[self.context.function?];
        let class = function.owner.filter(|_| function.has_this)?;
        Some(self.add(ExprKind::This, self.classes[class].ty, span))
    }

    /// The object that a member of `class` belongs to when it is named alone.
    pub(super) fn implicit_object(&mut self, class: StructId, name: ast::Name) -> ExprId {
        if let Some(this) = self.this(name.span)
            && matches!(self.program.ty(self.type_of(this)), Type::Struct(own) if self.classes.derives_from(own, class))
        {
            return this;
        }
        if self.context.unevaluated {
            return self.add(ExprKind::This, self.classes[class].ty, name.span);
        }
        let owner = self.type_name(self.classes[class].ty);
        let message = format!("`{}` needs an object of type `{owner}`", self.name(name.symbol));
        self.fail(Code::InvalidExpression, name.span, message)
    }

    /// The value that a name must stand for.
    pub(super) fn value_of(&mut self, named: Named, span: Span) -> ExprId {
        let what = match named.entity {
            Entity::Error | Entity::Lazy(_) => return self.invalid(),
            Entity::Variable(variable) => return self.variable_value(variable, span),
            Entity::Constant(ty, bits) => return self.literal(ty, bits, span),
            Entity::BuiltinValue(value) => return self.program.builtin_value(value, span),
            Entity::Field(mut class, _) => {
                while let Some(holder) = self.classes[class].holder {
                    class = holder.class;
                }
                let object = self.implicit_object(class, named.name);
                return self.member_value(object, named, span);
            }
            Entity::Grammar(name) if let Some(value) = name.value() => {
                return self.literal(TypeId::UINT, value.into(), span);
            }
            Entity::Functions(_) | Entity::Intrinsic(_) | Entity::Grammar(_) => "a function, which can only be called",
            Entity::Type(_) => "a type, not a value",
            Entity::Template(_) => "a template, not a value",
            Entity::Namespace(_) => "a namespace, not a value",
        };
        if self.reporter.fails_quietly() {
            return self.invalid();
        }
        self.fail(Code::InvalidExpression, span, format!("`{}` is {what}", self.name(named.name.symbol)))
    }

    #[inline]
    fn variable_value(&mut self, variable: VariableId, span: Span) -> ExprId {
        let Variable { declared, storage, initializer, .. } = self.program[variable];
        if self.context.initializing == Some(variable) && !self.context.unevaluated {
            self.context.early_read.get_or_insert(span);
        }
        let is_fixed =
            storage == Storage::Constant || storage == Storage::Local && declared.modifiers.contains(Modifiers::CONST);
        match initializer.filter(|_| is_fixed).map(|value| self.program[value].kind) {
            Some(kind @ (ExprKind::Literal(_) | ExprKind::String(_))) => self.add(kind, declared.ty, span),
            // What depends on a constant that is already in error must not be reported again.
            Some(ExprKind::Error) => self.invalid(),
            _ => self.add(ExprKind::Variable(variable), declared.ty, span),
        }
    }

    fn sizeof(&mut self, operand: ast::ExprId, span: Span) -> ExprId {
        let ty = match self.written_type(operand) {
            Some(TemplateArg::Type(ty, _)) => ty,
            _ => {
                let value = self.unevaluated(|this| this.expr(operand));
                if matches!(
                    self.program[value].kind,
                    ExprKind::Step { .. } | ExprKind::Assign { .. } | ExprKind::Update { .. }
                ) {
                    self.warn(
                        Code::Unevaluated,
                        self.span_of(value),
                        "`sizeof` does not evaluate this, so it changes nothing",
                    );
                }
                self.type_of(value).concrete()
            }
        };
        if ty.is_error() || !self.complete(ty, span) {
            return self.invalid();
        }
        self.program.measured.insert(ty);
        match self.program.size_of(ty) {
            Some(size) => self.literal(TypeId::UINT, size & u64::from(u32::MAX), span),
            None => self.fail(Code::InvalidExpression, span, format!("`{}` has no size", self.type_name(ty))),
        }
    }
}
