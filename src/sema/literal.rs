//! Gives a type to an expression that is made of literals and is no constant, such as `(c ? 1 : 2) << 40`.
//!
//! Literals have 64 bits, which not every device has. So integers are computed in 32 wherever that gives the same value.

use super::checker::Checker;
use super::*;
use smallvec::SmallVec;

/// The least and the greatest value that an integer may have.
#[derive(Clone, Copy)]
struct Bounds(i128, i128);

impl Bounds {
    const INT: Self = Self(i32::MIN as i128, i32::MAX as i128);
    const UINT: Self = Self(0, u32::MAX as i128);
    const ANY: Self = Self(i64::MIN as i128, i64::MAX as i128);

    fn join(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn fits(self, outer: Self) -> bool {
        outer.0 <= self.0 && self.1 <= outer.1
    }

    fn negated(self) -> Self {
        Self(-self.1, -self.0)
    }

    /// For an operation whose extremes lie at those of its operands.
    fn corners(self, other: Self, operation: fn(i128, i128) -> i128) -> Self {
        let row = |a| [other.0, other.1].map(|b| Self(operation(a, b), operation(a, b)));
        row(self.0).into_iter().chain(row(self.1)).reduce(Self::join).unwrap_or(self)
    }

    fn binary(op: BinaryOp, a: Self, b: Self) -> Self {
        let counts = if b.fits(Self(0, 63)) { b } else { Self(0, 63) };
        let both = a.join(b);
        let ones = (1 << (i128::BITS - both.1.max(!both.0).leading_zeros())) - 1;
        match op {
            BinaryOp::Add => a.corners(b, |a, b| a + b),
            BinaryOp::Subtract => a.corners(b, |a, b| a - b),
            BinaryOp::Multiply => a.corners(b, |a, b| a * b),
            BinaryOp::ShiftLeft => a.corners(counts, |a, b| a << b),
            BinaryOp::ShiftRight => a.corners(counts, |a, b| a >> b),
            BinaryOp::Divide if b.0 < 0 => a.join(a.negated()),
            BinaryOp::Divide | BinaryOp::Remainder => a.join(Self(0, 0)),
            BinaryOp::And if a.0 >= 0 || b.0 >= 0 => Self(0, if a.0 >= 0 { a.1 } else { b.1 }),
            _ => Self(if both.0 < 0 { !ones } else { 0 }, ones),
        }
    }
}

/// One operator of a chain.
struct Link {
    op: BinaryOp,
    right: ExprId,
    result: ExprId,
}

/// What the working type of an integer expression must hold.
struct Survey<'p> {
    program: &'p Program,
    held: Bounds,
}

impl Survey<'_> {
    /// Unless `is_whole`, only the low 32 bits of the expression are used.
    fn bounds(&mut self, expr: ExprId, is_whole: bool) -> Bounds {
        let Expr { kind, ty, .. } = self.program[expr];
        let bounds = match kind {
            _ if ty.component() != Some(Scalar::LiteralInt) => Bounds::INT,
            ExprKind::Literal(bits) => Bounds((bits as i64).into(), (bits as i64).into()),
            ExprKind::Conditional { then, otherwise, .. } | ExprKind::Select { then, otherwise, .. } => {
                self.bounds(then, is_whole).join(self.bounds(otherwise, is_whole))
            }
            ExprKind::Convert(operand) | ExprKind::Comma(_, operand) | ExprKind::Swizzle { base: operand, .. } => {
                self.bounds(operand, is_whole)
            }
            ExprKind::Unary(op, operand) => {
                let Bounds(least, greatest) = self.bounds(operand, is_whole);
                if op == UnaryOp::Negate { Bounds(-greatest, -least) } else { Bounds(!greatest, !least) }
            }
            ExprKind::Binary(..) => self.bounds_of_chain(expr, is_whole),
            ExprKind::Builtin { builtin, arguments } => {
                let literals = self.program[arguments].iter().filter(|&&it| self.program.is_made_of_literals(it));
                let each = literals.map(|&argument| self.bounds(argument, true));
                let all = each.reduce(Bounds::join).unwrap_or(Bounds::INT);
                match builtin.name {
                    "abs" => Bounds(0, all.1.max(-all.0)),
                    "dot" | "mad" | "mul" => all.corners(all, |a, b| a * b + a),
                    _ => all,
                }
            }
            _ => Bounds::INT,
        };
        self.hold(bounds, is_whole)
    }

    fn bounds_of_chain(&mut self, expr: ExprId, is_whole: bool) -> Bounds {
        use BinaryOp::{Divide, Remainder, ShiftLeft, ShiftRight};
        let (first, steps) = self.program.chain_of_literals(expr);
        // Every step before this one must give its whole value.
        let last_reader = steps.iter().rposition(|step| matches!(step.op, Divide | Remainder | ShiftRight));
        let mut left = self.bounds(first, is_whole || last_reader.is_some());
        for (index, &Link { op, right, .. }) in steps.iter().enumerate() {
            let is_whole = is_whole || last_reader > Some(index);
            let right = self.bounds(right, is_whole || matches!(op, Divide | Remainder));
            if matches!(op, ShiftLeft | ShiftRight) && !right.fits(Bounds(0, 31)) {
                self.held = Bounds::ANY;
            }
            left = self.hold(Bounds::binary(op, left, right), is_whole);
        }
        left
    }

    fn hold(&mut self, bounds: Bounds, is_whole: bool) -> Bounds {
        let bounds = if bounds.fits(Bounds::ANY) { bounds } else { Bounds::ANY };
        if is_whole {
            self.held = self.held.join(bounds);
        }
        bounds
    }

    fn working_type(&self) -> Scalar {
        let types = [(Bounds::INT, Scalar::I32), (Bounds::UINT, Scalar::U32)];
        types.into_iter().find(|&(bounds, _)| self.held.fits(bounds)).map_or(Scalar::I64, |(_, scalar)| scalar)
    }
}

impl Program {
    fn is_made_of_literals(&self, expr: ExprId) -> bool {
        self[expr].ty.component().is_some_and(Scalar::is_literal)
    }

    /// The first operand of `a + b + ...`, which may be as long as the file, and the rest.
    fn chain_of_literals(&self, mut expr: ExprId) -> (ExprId, SmallVec<[Link; 4]>) {
        let mut steps = SmallVec::new();
        while let ExprKind::Binary(op, left, right) = self[expr].kind {
            steps.push(Link { op, right, result: expr });
            expr = left;
        }
        steps.reverse();
        (expr, steps)
    }

    fn survey(&self) -> Survey<'_> {
        Survey { program: self, held: Bounds(0, 0) }
    }

    /// Whether neither `int` nor `uint` holds some value of an integer that is made of literals.
    pub(super) fn needs_64_bits(&self, expr: ExprId) -> bool {
        !self.survey().bounds(expr, false).fits(Bounds::INT.join(Bounds::UINT))
    }

    /// The type in which integers that are made of literals are compared.
    pub(super) fn type_holding(&self, operands: [ExprId; 2]) -> Scalar {
        let mut survey = self.survey();
        operands.into_iter().for_each(|operand| _ = survey.bounds(operand, true));
        survey.working_type()
    }

    /// The type in which to compute an expression whose value goes to `target`.
    fn working_type(&self, expr: ExprId, target: Scalar) -> Scalar {
        if self[expr].ty.component() == Some(Scalar::LiteralFloat) {
            return if target == Scalar::F64 { target } else { Scalar::F32 };
        }
        let mut survey = self.survey();
        survey.bounds(expr, !target.is_integer() || target.bits() > 32);
        survey.working_type()
    }
}

impl Checker<'_> {
    /// An expression that is made of literals as one of another type, which converts to `target` without loss.
    pub(super) fn settle(&mut self, expr: ExprId, target: Scalar) -> ExprId {
        match self.program[expr].kind {
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Builtin { .. } => {
                self.computed_in(expr, self.program.working_type(expr, target))
            }
            // A mere choice among values takes any type.
            _ => self.retyped(expr, target, Self::with_component),
        }
    }

    fn computed_in(&mut self, expr: ExprId, scalar: Scalar) -> ExprId {
        let is_computed = self.program.literal(expr).is_none() && self.program.is_made_of_literals(expr);
        if is_computed { self.retyped(expr, scalar, Self::computed_in) } else { self.with_component(expr, scalar) }
    }

    pub(super) fn with_component(&mut self, expr: ExprId, scalar: Scalar) -> ExprId {
        self.convert_numeric(expr, self.type_of(expr).with_component(scalar), self.span_of(expr))
    }

    /// The same operation on components of `scalar`, whose operands `convert` gives.
    fn retyped(&mut self, expr: ExprId, scalar: Scalar, convert: fn(&mut Self, ExprId, Scalar) -> ExprId) -> ExprId {
        let Expr { kind, ty, span } = self.program[expr];
        let kind = match kind {
            ExprKind::Conditional { condition, then, otherwise } => {
                let [then, otherwise] = [then, otherwise].map(|it| convert(self, it, scalar));
                ExprKind::Conditional { condition, then, otherwise }
            }
            ExprKind::Select { condition, then, otherwise } => {
                let [then, otherwise] = [then, otherwise].map(|it| convert(self, it, scalar));
                ExprKind::Select { condition, then, otherwise }
            }
            ExprKind::Convert(operand) => ExprKind::Convert(convert(self, operand, scalar)),
            ExprKind::Comma(first, operand) => ExprKind::Comma(first, convert(self, operand, scalar)),
            ExprKind::Swizzle { base, swizzle } => ExprKind::Swizzle { base: convert(self, base, scalar), swizzle },
            ExprKind::Unary(op, operand) => ExprKind::Unary(op, convert(self, operand, scalar)),
            ExprKind::Binary(..) => {
                let (first, steps) = self.program.chain_of_literals(expr);
                return steps.into_iter().fold(convert(self, first, scalar), |left, Link { op, right, result }| {
                    let kind = ExprKind::Binary(op, left, convert(self, right, scalar));
                    self.add(kind, self.type_of(result).with_component(scalar), self.span_of(result))
                });
            }
            ExprKind::Builtin { builtin, arguments } if builtin.takes(scalar) => {
                let mut converted = SmallVec::<[ExprId; 4]>::from_slice(&self.program[arguments]);
                for argument in &mut converted {
                    if self.program.is_made_of_literals(*argument) {
                        *argument = convert(self, *argument, scalar);
                    }
                }
                ExprKind::Builtin { builtin, arguments: self.list(&converted) }
            }
            _ => ExprKind::Convert(expr),
        };
        self.add(kind, ty.with_component(scalar), span)
    }
}
