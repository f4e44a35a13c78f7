//! Operators that bind otherwise than they seem to, or whose order is open.

use super::{Suspicion, advised, warning};
use crate::diagnostic::{Code, Diagnostic};
use crate::sema::checker::Checker;
use crate::sema::*;
use crate::source::Span;
use crate::syntax::ast::{self, Ast, BinaryOp as Op, ExprKind as Syntax};

/// An operand as it is written, and as it has been checked.
#[derive(Clone, Copy)]
pub(in crate::sema) struct Operand {
    pub written: ast::ExprId,
    pub value: ExprId,
}

fn operator_of(ast: &Ast, expr: ast::ExprId) -> Option<Op> {
    if let Syntax::Binary { op, .. } = ast[expr].kind { Some(op) } else { None }
}

fn is_comparison(op: Op) -> bool {
    matches!(op, Op::Lt | Op::Gt | Op::Le | Op::Ge | Op::Eq | Op::Ne)
}

fn is_bitwise(op: Op) -> bool {
    matches!(op, Op::BitAnd | Op::BitXor | Op::BitOr)
}

#[inline]
pub(in crate::sema) fn precedence(checker: &Checker, op: Op, operands: [Operand; 2]) -> Suspicion {
    if is_bitwise(op) || matches!(op, Op::Or | Op::Shl | Op::Shr) { mixed(checker, op, operands) } else { None }
}

fn mixed(checker: &Checker, outer: Op, operands: [Operand; 2]) -> Suspicion {
    let inner = operands.map(|operand| operator_of(checker.ast, operand.written));
    let is_logic = |op: &Option<Op>| op.is_some_and(|op| is_comparison(op) || is_bitwise(op));
    operands.into_iter().zip(inner).find_map(|(operand, op)| {
        let (op, span) = (op?, checker.ast[operand.written].span);
        let code = match (outer, op) {
            // `a < b & c < d` is a `&&` that evaluates both.
            _ if is_bitwise(outer) && is_comparison(op) && !inner.iter().all(is_logic) => Code::Parentheses,
            (Op::BitOr, Op::BitAnd) => Code::BitwiseParentheses,
            (Op::Or, Op::And) if !operands.iter().any(|it| has_constant(&checker.program, it.value)) => {
                Code::LogicalParentheses
            }
            (Op::Shr, Op::Add | Op::Sub) => Code::ShiftParentheses,
            (Op::Shl, Op::Add | Op::Sub)
                if matches!(checker.program.ty(checker.type_of(operands[0].value)), Type::Scalar(_)) =>
            {
                Code::ShiftParentheses
            }
            _ => return None,
        };
        let message = format!("this `{}` is computed before the `{}` beside it", op.spelling(), outer.spelling());
        Some(Box::new(
            Diagnostic::warning(code, span, message).help("parentheses say what is meant").wrap(span, "(", ")"),
        ))
    })
}

/// Whether a value is a constant or an `&&` with one, which may make the order of `&&` and `||` not matter.
fn has_constant(program: &Program, value: ExprId) -> bool {
    match program[value].kind {
        ExprKind::Conditional { condition: a, then: b, otherwise } if program.literal(otherwise) == Some(0) => {
            program.literal(a).or(program.literal(b)).is_some()
        }
        ExprKind::Binary(BinaryOp::And, a, b) => program.literal(a).or(program.literal(b)).is_some(),
        kind => matches!(kind, ExprKind::Literal(_)),
    }
}

/// `a + (b < c) ? d : e`.
pub(in crate::sema) fn conditional(checker: &Checker, condition: Operand) -> Suspicion {
    let Checker { ast, program, .. } = checker;
    let ast::Expr { kind: Syntax::Binary { op, right, .. }, span } = ast[condition.written] else { return None };
    let is_boolean = match ast[ast.without_parentheses(right)].kind {
        _ if op.precedence() < Op::Shl.precedence() => false,
        Syntax::Binary { op, .. } => is_comparison(op) || matches!(op, Op::And | Op::Or),
        Syntax::Unary { op, .. } => op == ast::UnaryOp::Not,
        Syntax::Name(_) | Syntax::Member { .. } => {
            matches!(program[condition.value].kind, ExprKind::Binary(_, _, right) if matches!(program[right].kind, ExprKind::Convert(it) if program[it].ty == TypeId::BOOL))
        }
        _ => false,
    };
    is_boolean.then(|| {
        advised(
            Code::Parentheses,
            span,
            format!("`?:` tests the whole of this `{}`, and not only its right side", op.spelling()),
            "parentheses say what is meant",
        )
    })?
}

/// `1 << n`, whose width nothing states.
pub(in crate::sema) fn literal_shift(op: BinaryOp, left: Scalar, right: Scalar, span: Span) -> Suspicion {
    let is_vague =
        left == Scalar::LiteralInt && !right.is_literal() && matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
    is_vague.then(|| {
        advised(
            Code::LiteralShift,
            span,
            "the literal that is shifted here has no type of its own",
            "give it a suffix, such as `u` or `ll`",
        )
    })?
}

/// A `++` or `--` of a local that is also named elsewhere in the full expression whose nodes start at `first`.
pub(in crate::sema) fn unsequenced(checker: &Checker, first: usize) -> Suspicion {
    let program = &checker.program;
    let nodes = &program.exprs[first..];
    let orders = |node: &Expr| {
        matches!(
            node.kind,
            ExprKind::Comma(..)
                | ExprKind::Conditional { .. }
                | ExprKind::Select { .. }
                | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..)
        )
    };
    let local = |kind| match kind {
        ExprKind::Variable(variable) if matches!(program[variable].storage, Storage::Local | Storage::Parameter) => {
            Some(variable)
        }
        _ => None,
    };
    let (variable, span) = nodes.iter().find_map(|node| match node.kind {
        ExprKind::Step { target, .. } => Some((local(program[target].kind)?, node.span)),
        _ => None,
    })?;
    let mut uses = nodes.iter().filter(|node| local(node.kind) == Some(variable)).count();
    // The arguments of a call are done before its result is assigned.
    if let ExprKind::Assign { target, .. } = nodes.last()?.kind
        && local(program[target].kind) == Some(variable)
        && nodes.iter().any(|node| matches!(node.kind, ExprKind::Call { .. } | ExprKind::Builtin { .. }))
    {
        uses -= 1;
    }
    if uses < 2 || nodes.iter().any(orders) {
        return None;
    }
    let name = checker.name(program[variable].declared.name);
    warning(
        Code::Unsequenced,
        span,
        format!("`{name}` is changed and used again in one expression, in no defined order"),
    )
}
