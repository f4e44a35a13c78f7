//! Unary, binary, assignment and conditional operators.

use super::checker::Checker;
use super::ranking::{Component, common_shape};
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast;

fn typed_op(op: ast::BinaryOp) -> BinaryOp {
    use ast::BinaryOp as Syntax;
    match op {
        Syntax::Mul => BinaryOp::Multiply,
        Syntax::Div => BinaryOp::Divide,
        Syntax::Rem => BinaryOp::Remainder,
        Syntax::Add => BinaryOp::Add,
        Syntax::Sub => BinaryOp::Subtract,
        Syntax::Shl => BinaryOp::ShiftLeft,
        Syntax::Shr => BinaryOp::ShiftRight,
        Syntax::Lt => BinaryOp::Less,
        Syntax::Gt => BinaryOp::Greater,
        Syntax::Le => BinaryOp::LessEqual,
        Syntax::Ge => BinaryOp::GreaterEqual,
        Syntax::Eq => BinaryOp::Equal,
        Syntax::Ne => BinaryOp::NotEqual,
        Syntax::BitAnd | Syntax::And => BinaryOp::And,
        Syntax::BitOr | Syntax::Or => BinaryOp::Or,
        Syntax::BitXor => BinaryOp::Xor,
    }
}

/// The component type that `op` computes in, if it takes these. Bitwise operations on `bool`s stay `bool`s.
fn working_scalar(op: BinaryOp, left: Component, right: Component) -> Option<Scalar> {
    use BinaryOp::*;
    let scalar = match op {
        ShiftLeft | ShiftRight | And | Or | Xor if left.scalar.is_float() || right.scalar.is_float() => return None,
        ShiftLeft | ShiftRight if left.scalar == Scalar::LiteralInt && !right.scalar.is_literal() => {
            if right == Component::plain(Scalar::U32) { Scalar::U32 } else { Scalar::I32 }
        }
        ShiftLeft | ShiftRight => left.scalar,
        _ => left.meet(right).scalar,
    };
    Some(if scalar == Scalar::Bool && !matches!(op, And | Or | Xor | Equal | NotEqual) { Scalar::I32 } else { scalar })
}

/// An operand that is a scalar, a vector or a matrix.
struct Numeric {
    value: ExprId,
    component: Component,
    shape: Shape,
}

impl Checker<'_> {
    /// An operand as a scalar, vector or matrix, if it is one or stands for one.
    #[inline]
    fn numeric_operand(&mut self, operand: ExprId) -> Option<Numeric> {
        let ty = self.type_of(operand);
        if let Some((scalar, shape)) = ty.numeric() {
            return Some(Numeric { value: operand, component: Component::plain(scalar), shape });
        }
        let plain = match self.program.ty(ty) {
            Type::Enum(_) => ty,
            Type::ResultId(inner) => inner,
            Type::Struct(class) => {
                let &[method] = self.classes[class].conversions.as_slice() else { return None };
                self.signature(method);
                self.program[method].declared.ty
            }
            _ => return None,
        };
        let (component, shape) = self.program.numbers_of(plain)?;
        let value = self.cast(operand, self.program.underlying(plain), self.span_of(operand));
        Some(Numeric { value, component, shape })
    }

    /// An enum promises no width, so there is nothing to warn of when it takes on that of the operation.
    #[inline]
    fn adapted(&mut self, Numeric { value, component, .. }: Numeric, scalar: Scalar) -> ExprId {
        let is_enum = component.enumeration.is_some();
        if is_enum { self.cast(value, TypeId::scalar(scalar), self.span_of(value)) } else { value }
    }

    #[cold]
    fn refuse_operands(&mut self, spelling: &str, operands: &[ExprId], span: Span) -> ExprId {
        if operands.iter().any(|&operand| self.type_of(operand).is_error()) || self.reporter.fails_quietly() {
            return self.invalid();
        }
        let types: Vec<_> = operands.iter().map(|&it| format!("`{}`", self.type_name(self.type_of(it)))).collect();
        self.fail(Code::TypeMismatch, span, format!("`{spelling}` cannot be applied to {}", types.join(" and ")))
    }

    pub(super) fn unary(&mut self, op: ast::UnaryOp, given: ExprId, span: Span) -> ExprId {
        use ast::UnaryOp as Syntax;
        let postfix = matches!(op, Syntax::PostIncrement | Syntax::PostDecrement);
        if self.program.is_class(given) {
            let dummy = postfix.then(|| self.literal(TypeId::INT, 0, span));
            if let Some(call) = self.overloaded_operator(op.spelling(), "", given, dummy.as_slice(), span) {
                return call;
            }
        }
        let (result, ty) = (self.numeric_unary(op, postfix, given, span), self.type_of(given));
        let stays_enum = matches!(self.program.ty(ty), Type::Enum(id) if !self.program[id].is_scoped);
        if stays_enum && op != Syntax::Not { self.cast(result, ty, span) } else { result }
    }

    fn numeric_unary(&mut self, op: ast::UnaryOp, postfix: bool, given: ExprId, span: Span) -> ExprId {
        use ast::UnaryOp as Syntax;
        let Some(Numeric { value: operand, component: Component { scalar, .. }, shape }) = self.numeric_operand(given)
        else {
            return self.refuse_operands(op.spelling(), &[given], span);
        };
        let promoted = if scalar == Scalar::Bool { Scalar::I32 } else { scalar };
        let (op, scalar) = match op {
            Syntax::Plus => return self.convert(operand, TypeId::shaped(promoted, shape)),
            Syntax::Neg => (UnaryOp::Negate, promoted),
            Syntax::Not => (UnaryOp::Not, Scalar::Bool),
            Syntax::BitNot if !scalar.is_float() => (UnaryOp::Complement, promoted),
            _ if op == Syntax::BitNot || scalar == Scalar::Bool || operand != given => {
                return self.refuse_operands(op.spelling(), &[given], span);
            }
            _ if !self.require_writable(operand) => return self.invalid(),
            _ => {
                self.context.has_step = true;
                let increment = matches!(op, Syntax::PreIncrement | Syntax::PostIncrement);
                return self.add(ExprKind::Step { target: operand, increment, postfix }, self.type_of(operand), span);
            }
        };
        let operand = self.convert(operand, TypeId::shaped(scalar, shape));
        if let Some(bits) = self.program.literal(operand) {
            let result = self.literal(self.type_of(operand), fold::unary(op, scalar, bits), span);
            if scalar.is_float() && self.constants.is_written_float(operand) {
                self.constants.note_written_float(result);
            }
            return result;
        }
        self.add(ExprKind::Unary(op, operand), self.type_of(operand), span)
    }

    pub(super) fn binary(&mut self, written: ast::BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        if (self.program.is_class(left) || self.program.is_class(right))
            && let Some(call) = self.overloaded_operator(written.spelling(), "", left, &[right], span)
        {
            return call;
        }
        let (op, is_logical) = (typed_op(written), matches!(written, ast::BinaryOp::And | ast::BinaryOp::Or));
        if is_logical && self.since_2021() {
            return self.short_circuit(op, left, right, span);
        }
        let result = self.arithmetic(written, left, right, span);
        // Two values of one enum give another.
        let ty = self.type_of(left);
        if ty == self.type_of(right) && !is_logical && !op.is_comparison() && ty != self.program.underlying(ty) {
            return self.cast(result, ty, span);
        }
        result
    }

    fn arithmetic(&mut self, written: ast::BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (op, is_logical) = (typed_op(written), matches!(written, ast::BinaryOp::And | ast::BinaryOp::Or));
        let operands = self.numeric_operand(left).zip(self.numeric_operand(right));
        let working = operands.and_then(|(left, right)| {
            let scalar = if is_logical { Scalar::Bool } else { working_scalar(op, left.component, right.component)? };
            let shape = common_shape(left.shape, right.shape)?;
            Some((self.adapted(left, scalar), self.adapted(right, scalar), scalar, shape))
        });
        let Some((left, right, mut scalar, shape)) = working else {
            return self.refuse_operands(written.spelling(), &[left, right], span);
        };
        if let (Some(a), Some(b)) = (self.type_of(left).component(), self.type_of(right).component()) {
            self.suspect(suspect::operators::literal_shift(op, a, b, span));
        }
        if let Some(folded) = self.fold_binary(op, scalar, left, right, span) {
            return if is_logical { folded } else { self.promote_bitwise(op, folded) };
        }
        // Any other result is still made of literals, and its context chooses its type.
        if op.is_comparison() {
            scalar =
                if scalar == Scalar::LiteralInt { self.program.type_holding([left, right]) } else { scalar.concrete() };
        }
        let ty = TypeId::shaped(scalar, shape);
        let kind = ExprKind::Binary(op, self.convert(left, ty), self.right_operand(op, right, ty));
        let result = self.add(kind, if op.is_comparison() { ty.with_component(Scalar::Bool) } else { ty }, span);
        if is_logical { result } else { self.promote_bitwise(op, result) }
    }

    /// The count of a shift loses nothing that matters when it takes the type of what is shifted.
    fn right_operand(&mut self, op: BinaryOp, mut operand: ExprId, ty: TypeId) -> ExprId {
        if let (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, Some(scalar)) = (op, ty.component()) {
            operand = self.with_component(operand, scalar);
        }
        self.convert(operand, ty)
    }

    /// `a & b` of `bool`s is an `int`.
    fn promote_bitwise(&mut self, op: BinaryOp, result: ExprId) -> ExprId {
        let ty = self.type_of(result);
        if op.is_comparison() || ty.component() != Some(Scalar::Bool) {
            return result;
        }
        self.convert(result, ty.with_component(Scalar::I32))
    }

    fn fold_binary(&mut self, op: BinaryOp, scalar: Scalar, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        let bits =
            |operand| Some(fold::convert(self.program.literal(operand)?, self.type_of(operand).component()?, scalar));
        let (a, b) = (bits(left)?, bits(right)?);
        let folded = fold::binary(op, scalar, a, b)?;
        if scalar.is_signed()
            && op != BinaryOp::ShiftLeft
            && let Some(exact) = fold::overflow(op, scalar, a, b)
        {
            let message = format!("the result, {exact}, does not fit `{}` and wraps around", scalar.name());
            self.warn(Code::Overflow, span, message);
        }
        Some(self.literal(if op.is_comparison() { TypeId::BOOL } else { TypeId::scalar(scalar) }, folded, span))
    }

    /// Reports a vector or a matrix where HLSL 2021 short-circuits.
    fn scalar_condition(&mut self, operand: ExprId, spelling: &str, replacement: &str) -> ExprId {
        let ty = self.type_of(operand);
        if ty.numeric().is_some_and(|(_, shape)| shape.components() > 1) {
            let message = format!("`{spelling}` tests a scalar, and this is `{}`", self.type_name(ty));
            let help = format!("since HLSL 2021, `{replacement}` works component by component");
            self.report(Diagnostic::error(Code::TypeMismatch, self.span_of(operand), message).help(help));
            return self.invalid();
        }
        self.truth(operand)
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (spelling, replacement) = if op == BinaryOp::And { ("&&", "and(a, b)") } else { ("||", "or(a, b)") };
        let condition = self.scalar_condition(left, spelling, replacement);
        if self.type_of(condition).is_error() {
            return condition;
        }
        let right = self.scalar_condition(right, spelling, replacement);
        if self.type_of(right).is_error() {
            return right;
        }
        let decided = self.literal(TypeId::BOOL, (op == BinaryOp::Or).into(), span);
        let (then, otherwise) = if op == BinaryOp::And { (right, decided) } else { (decided, right) };
        self.program.choose(condition, then, otherwise, span)
    }

    pub(super) fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, span: Span) -> ExprId {
        if [condition, then, otherwise].iter().any(|&operand| self.type_of(operand).is_error()) {
            return self.invalid();
        }
        let Some(mut ty) = self.common_type(then, otherwise) else {
            return self.refuse_operands("?:", &[then, otherwise], span);
        };
        let tested = self.type_of(condition).numeric().map(|(_, shape)| shape).filter(|shape| shape.components() > 1);
        let condition = match (tested.filter(|_| !self.since_2021()), self.program.underlying(ty).numeric()) {
            (Some(tested), Some((scalar, shape))) => {
                let Some(shape) = common_shape(tested, shape) else {
                    return self.refuse_operands("?:", &[condition, then], span);
                };
                ty = TypeId::shaped(scalar, shape);
                self.convert(condition, TypeId::shaped(Scalar::Bool, shape))
            }
            // HLSL 202x follows C++ here, and converts the condition as it would any argument.
            _ if self.since_202x() && matches!(self.program.ty(ty), Type::Scalar(_)) => {
                self.convert(condition, TypeId::BOOL)
            }
            _ => self.scalar_condition(condition, "?:", "select(condition, a, b)"),
        };
        if self.type_of(condition).is_error() {
            return condition;
        }
        let (then, otherwise) = (self.convert(then, ty), self.convert(otherwise, ty));
        if self.since_2021() || ty.numeric().is_none() {
            return self.program.choose(condition, then, otherwise, span);
        }
        let select = self.add(ExprKind::Select { condition, then, otherwise }, ty, span);
        if self.program.literal(condition).is_some() { self.fold(select) } else { select }
    }

    fn common_type(&mut self, a: ExprId, b: ExprId) -> Option<TypeId> {
        let (a, b) = (self.type_of(a), self.type_of(b));
        match (self.program.numbers_of(a), self.program.numbers_of(b)) {
            _ if a == b => Some(a),
            (Some(a), Some(b)) => Some(TypeId::shaped(a.0.meet(b.0).scalar, common_shape(a.1, b.1)?)),
            _ => [(b, a), (a, b)].into_iter().find(|&(from, to)| self.converts(from, to)).map(|(_, to)| to),
        }
    }

    pub(super) fn assign(&mut self, op: Option<ast::BinaryOp>, target: ExprId, value: ExprId, span: Span) -> ExprId {
        let ty = self.type_of(target);
        if ty.is_error() || self.type_of(value).is_error() {
            return self.invalid();
        }
        if self.program.is_class(target)
            && let Some(call) = self.overloaded_operator(op.map_or("", |op| op.spelling()), "=", target, &[value], span)
        {
            return call;
        }
        if !self.require_writable(target) {
            return self.invalid();
        }
        let Some(written) = op else {
            let value = self.convert(value, ty);
            self.suspect(suspect::values::bit_field(&self.program, target, value));
            return self.add(ExprKind::Assign { target, value }, ty, span);
        };
        let op = typed_op(written);
        let operands = self.program.numbers_of(ty).zip(self.numeric_operand(value));
        let working = operands.and_then(|((left, shape), right)| {
            let scalar = working_scalar(op, left, right.component)?;
            Some((self.adapted(right, scalar), scalar, shape))
        });
        let Some((value, scalar, shape)) = working else {
            return self.refuse_operands(&format!("{}=", written.spelling()), &[target, value], span);
        };
        let value = self.right_operand(op, value, TypeId::shaped(scalar, shape));
        self.add(ExprKind::Update { op, target, value }, ty, span)
    }

    pub(super) fn comma(&mut self, left: ExprId, right: ExprId, span: Span) -> ExprId {
        if self.program.is_class(left)
            && let Some(call) = self.overloaded_operator(",", "", left, &[right], span)
        {
            return call;
        }
        let left = self.concrete(left);
        self.add(ExprKind::Comma(left, right), self.type_of(right), span)
    }
}

impl Program {
    /// `?:` on operands that have been converted.
    fn choose(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, span: Span) -> ExprId {
        let taken = self.literal(condition).map(|bits| if bits != 0 { then } else { otherwise });
        match taken.and_then(|taken| self.literal(taken)) {
            Some(bits) => self.add_literal(self[then].ty, bits, span),
            None => self.add(ExprKind::Conditional { condition, then, otherwise }, self[then].ty, span),
        }
    }

    pub(super) fn is_class(&self, expr: ExprId) -> bool {
        let ty = self[expr].ty;
        ty.numeric().is_none() && matches!(self.ty(ty), Type::Struct(_))
    }
}
