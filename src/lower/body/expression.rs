//! Expressions, to values.

use smallvec::SmallVec;

use super::Body;
use crate::diagnostic::Code;
use crate::interface::BitField;
use crate::ir::{self, Hint, Value};
use crate::limits;
use crate::lower::places::{Place, Root, Step, Typed};
use crate::sema::{BinaryOp, Expr, ExprId, ExprKind, TypeId};

/// What an assignment or a step has written to, and what the expression gives.
pub(super) struct Modified {
    pub place: Place,
    value: Value,
}

impl Body<'_, '_> {
    /// Evaluates an expression.
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        let expr = self.program[id];
        if let ExprKind::Literal(bits) = expr.kind {
            return self.b.literal(expr.ty, bits);
        }
        if let Some(value) = self.plain_local(&expr) {
            return value;
        }
        self.nested(expr, |this| this.chain(id)).unwrap_or_else(|| self.b.undefined(expr.ty))
    }

    /// The value of a local number that is never written, and so takes no code to read.
    #[inline]
    fn plain_local(&self, expr: &Expr) -> Option<Value> {
        let ExprKind::Variable(variable) = expr.kind else { return None };
        let &Place { root: Root::Value(value), precise: false, ty, .. } = self.frame.locals.get(&variable)? else {
            return None;
        };
        ty.numeric().and(Some(value))
    }

    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, id: ExprId) {
        match self.program[id].kind {
            ExprKind::Variable(_) => {}
            _ => drop(self.value(id)),
        }
    }

    /// Runs `work` at the span of `expr`, unless expressions are nested too deeply.
    #[inline]
    pub(super) fn nested<T>(&mut self, expr: Expr, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::LOWERING_DEPTH {
            let message = format!("expressions are nested deeper than the limit of {}", limits::LOWERING_DEPTH);
            self.b.diagnostics.error(Code::LimitExceeded, expr.span, message);
            return None;
        }
        let outer = self.b.span;
        self.b.span = expr.span.or(outer);
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        self.b.span = outer;
        Some(result)
    }

    /// Walks `a + b + ...` and its like in a loop, from the innermost first operand outwards.
    fn chain(&mut self, mut id: ExprId) -> Value {
        let program = self.program;
        let base = self.spine.len();
        while let ExprKind::Binary(_, first, _)
        | ExprKind::Convert(first)
        | ExprKind::Comma(first, _)
        | ExprKind::Conditional { condition: first, .. } = program[id].kind
        {
            self.spine.push(id);
            id = first;
        }
        self.b.span = program[id].span.or(self.b.span);
        let mut value = self.plain_local(&program[id]).unwrap_or_else(|| self.operand(id));
        while let Some(outer) = if self.spine.len() > base { self.spine.pop() } else { None } {
            let Expr { kind, ty, span } = program[outer];
            self.b.span = span.or(self.b.span);
            value = match kind {
                ExprKind::Binary(op, left, right) => {
                    let right = self.value(right);
                    let result = self.places().binary(op, program[left].ty, value, right);
                    self.b.relax(result, ty)
                }
                ExprKind::Convert(operand) => self.places().convert(value, program[operand].ty, ty),
                ExprKind::Comma(_, second) => self.value(second),
                ExprKind::Conditional { then, otherwise, .. } => self.conditional(value, then, otherwise, ty),
                _ => value,
            };
        }
        value
    }

    /// Evaluates an expression that is not the link of a chain.
    fn operand(&mut self, id: ExprId) -> Value {
        let (program, ty) = (self.program, self.program[id].ty);
        match program[id].kind {
            ExprKind::Literal(bits) => self.b.literal(ty, bits),
            ExprKind::Error | ExprKind::String(_) => self.b.undefined(ty),
            ExprKind::Construct(operands) if operands.is_empty() => self.places().zero(ty),
            ExprKind::Construct(operands) => {
                let mut parts = SmallVec::<[Typed; 4]>::new();
                for &part in &program[operands] {
                    parts.push(Typed { value: self.value(part), ty: program[part].ty });
                }
                self.places().assemble(ty, &parts)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                let result = self.b.unary(op, ty, operand);
                self.b.relax(result, ty)
            }
            ExprKind::Select { condition, then, otherwise } => {
                let operands = [condition, then, otherwise].map(|operand| self.value(operand));
                let is_scalar = self.b.type_of(operands[0]) == ir::Type::BOOL;
                if ty == TypeId::VOID {
                    self.b.nothing()
                } else if is_scalar {
                    self.b.select(operands[0], operands[1], operands[2])
                } else {
                    self.b.map_rows(ty, &operands, |b, _, row| b.select(row[0], row[1], row[2]))
                }
            }
            ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Step { .. } => self.modify(id).value,
            ExprKind::Call { function, arguments } => self.call(function, &program[arguments], ty),
            ExprKind::Builtin { builtin, arguments } => {
                let result = self.builtin(builtin, &program[arguments], ty);
                self.b.relax(result, ty)
            }
            _ => {
                let place = self.place(id);
                self.places().load(&place)
            }
        }
    }

    fn conditional(&mut self, condition: Value, then: ExprId, otherwise: ExprId, ty: TypeId) -> Value {
        if let Some(known) = self.b.as_scalar(condition) {
            return self.value(if known.is_true() { then } else { otherwise });
        }
        let lowered = self.b.ty(ty);
        let branch = self.b.begin_if(condition, Hint::None);
        let result = (lowered != ir::Type::VOID).then(|| self.b.add_result(branch, lowered));
        let value = self.value(then);
        self.b.exit_with(branch, result.map(|_| value).as_slice());
        self.b.begin_else();
        let value = self.value(otherwise);
        self.b.exit_with(branch, result.map(|_| value).as_slice());
        self.b.end();
        result.unwrap_or(value)
    }

    /// Carries out an assignment or a step.
    pub(super) fn modify(&mut self, id: ExprId) -> Modified {
        let (place, new, old) = match self.program[id].kind {
            ExprKind::Assign { target, value } => {
                let new = self.value(value);
                if let ExprKind::Variable(variable) = self.program[target].kind {
                    self.track_input(variable, value);
                }
                (self.place(target), new, None)
            }
            ExprKind::Update { op, target, value } => {
                let (operand, ty) = (self.value(value), self.program[value].ty);
                let place = self.place(target);
                let old = self.places().load(&place);
                let old = self.places().convert(old, place.ty, ty);
                let new = self.places().binary(op, ty, old, operand);
                let new = self.b.relax(new, ty);
                let new = self.places().convert(new, ty, place.ty);
                (place, new, None)
            }
            ExprKind::Step { target, increment, postfix } => {
                let place = self.place(target);
                let (old, one) = (self.places().load(&place), self.b.const_i32(1));
                let one = self.places().convert(one, TypeId::INT, place.ty);
                let new = self.places().binary(
                    if increment { BinaryOp::Add } else { BinaryOp::Subtract },
                    place.ty,
                    old,
                    one,
                );
                (place, new, postfix.then_some(old))
            }
            _ => {
                let place = self.place(id);
                return Modified { value: self.places().load(&place), place };
            }
        };
        self.places().store(&place, new);
        let value = match (old, &place.root) {
            (Some(old), _) => old,
            // A bit-field holds only some of the bits that it was given.
            (_, &Root::Part(_, Step::Bits(field))) if self.b.type_of(new) != ir::Type::BOOL => {
                self.b.extract_bits(new, BitField { first: 0, ..field })
            }
            _ => new,
        };
        Modified { place, value }
    }
}
