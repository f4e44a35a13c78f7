//! `static_assert`, whose message shows the values that were compared.

use super::checker::Checker;
use super::*;
use crate::diagnostic::Code;
use crate::source::Symbol;
use crate::syntax::ast::{self, BinaryOp as Operator, ExprKind as Syntax};

/// How many operators deep a condition is taken apart.
const SHOWN_DEPTH: usize = 8;

impl Checker<'_> {
    pub(super) fn static_assert(&mut self, condition: ast::ExprId, message: Option<Symbol>) {
        let value = self.expr(condition);
        let value = self.truth(value);
        if self.constant_integer(value) != Some(0) {
            return;
        }
        let values = self.probe(|this| this.unevaluated(|this| this.spell_failure(condition))).flatten();
        let values = values.map(|values| format!(" (`{values}` is false)")).unwrap_or_default();
        let reason = message.map(|text| format!(": {}", self.name(text))).unwrap_or_default();
        self.error(Code::StaticAssertion, self.ast[condition].span, format!("static assertion failed{reason}{values}"));
    }

    /// The first part of a false condition that is false, if that compares anything.
    fn spell_failure(&mut self, mut condition: ast::ExprId) -> Option<String> {
        for _ in 0..crate::limits::NESTING_DEPTH {
            condition = match self.ast[condition].kind {
                Syntax::Paren(inner) => inner,
                Syntax::Binary { op: Operator::And, left, right } if self.holds(left)? => right,
                Syntax::Binary { op: Operator::And, left, .. } => left,
                _ => break,
            };
        }
        let mut compares = false;
        self.spell_condition(condition, SHOWN_DEPTH, &mut compares).filter(|_| compares)
    }

    fn holds(&mut self, condition: ast::ExprId) -> Option<bool> {
        let value = self.expr(condition);
        let value = self.truth(value);
        Some(self.constant_integer(value)? != 0)
    }

    /// A condition with values in place of the operands of its tests.
    fn spell_condition(&mut self, condition: ast::ExprId, depth: usize, compares: &mut bool) -> Option<String> {
        let is_test = |op: Operator| (Operator::Eq.precedence()..=Operator::Lt.precedence()).contains(&op.precedence());
        Some(match self.ast[condition].kind {
            _ if depth == 0 => self.spell_operand(condition)?,
            Syntax::Paren(inner) => format!("({})", self.spell_condition(inner, depth - 1, compares)?),
            Syntax::Unary { op: ast::UnaryOp::Not, operand } => {
                format!("!{}", self.spell_condition(operand, depth - 1, compares)?)
            }
            Syntax::Binary { op, left, right } if is_test(op) => {
                *compares = true;
                format!("{} {} {}", self.spell_operand(left)?, op.spelling(), self.spell_operand(right)?)
            }
            Syntax::Binary { op: op @ (Operator::And | Operator::Or), left, right } => {
                let [left, right] = [left, right].map(|side| self.spell_condition(side, depth - 1, compares));
                format!("{} {} {}", left?, op.spelling(), right?)
            }
            _ => self.spell_operand(condition)?,
        })
    }

    fn spell_operand(&mut self, written: ast::ExprId) -> Option<String> {
        let value = self.expr(written);
        let (ty, scalars) = (self.type_of(value), self.require_constant(value)?);
        let &[bits] = scalars.as_slice() else { return None };
        let named = match self.program.ty(ty) {
            Type::Enum(id) => self.classes.enumerators(id).iter().find(|it| it.bits == bits),
            _ => None,
        };
        Some(
            named.map_or_else(
                || self.speller().constant(self.program.leaves(ty)[0], bits),
                |it| self.name(it.name).into(),
            ),
        )
    }
}
