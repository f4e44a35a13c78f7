//! Conditions that constants decide. As in DXC, the arm of an `if` that one rules out gives no code.

use super::*;

/// How far into a condition a verdict is sought. A chain of `&&` may be as long as the file.
const DEEPEST: u32 = 32;

impl Program {
    /// What a condition comes to whatever its variables hold, as for `x && false`. It may still have effects.
    pub fn verdict(&self, condition: ExprId) -> Option<bool> {
        self.verdict_within(condition, DEEPEST)
    }

    fn verdict_within(&self, condition: ExprId, depth: u32) -> Option<bool> {
        let of = |part| self.verdict_within(part, depth.checked_sub(1)?);
        match self[condition].kind {
            _ if self[condition].ty != TypeId::BOOL => None,
            ExprKind::Literal(bits) => Some(bits != 0),
            ExprKind::Unary(UnaryOp::Not, operand) => of(operand).map(|holds| !holds),
            ExprKind::Conditional { condition, then, otherwise } => match of(condition) {
                Some(holds) => of(if holds { then } else { otherwise }),
                None => of(then).filter(|&holds| of(otherwise) == Some(holds)),
            },
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let (deciding, left) = (Some(op == BinaryOp::Or), of(left));
                if left == deciding {
                    left
                } else {
                    of(right).filter(|&right| left.is_some() || Some(right) == deciding)
                }
            }
            _ => None,
        }
    }

    /// The arms of an `if` that can run.
    pub fn live_arms(
        &self,
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    ) -> impl DoubleEndedIterator<Item = StmtId> + use<> {
        let verdict = self.verdict(condition);
        (verdict != Some(false)).then_some(then).into_iter().chain(otherwise.filter(|_| verdict != Some(true)))
    }
}
