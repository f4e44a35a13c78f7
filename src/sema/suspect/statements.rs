//! Conditions, bodies and results that do less than they seem to.

use rustc_hash::FxHashSet;

use super::operators::Operand;
use super::{Suspicion, advised, warning};
use crate::diagnostic::Code;
use crate::sema::builtins::{Operation, Ray};
use crate::sema::checker::Checker;
use crate::sema::*;
use crate::source::Span;
use crate::syntax::ast::{self, Ast, ExprKind as Syntax, StmtKind as Written};

/// What an `if` or a loop tests.
pub(in crate::sema) fn condition(checker: &Checker, Operand { written, value }: Operand) -> Suspicion {
    let Checker { ast, program, .. } = checker;
    let span = ast[written].span;
    match ast[written].kind {
        Syntax::Assign { op: op @ (None | Some(ast::BinaryOp::BitOr)), .. } => {
            let help = format!(
                "`{}` compares; more parentheses say that an assignment is meant",
                if op.is_some() { "!=" } else { "==" }
            );
            advised(Code::Parentheses, span, "this condition is an assignment", help)
        }
        Syntax::Paren(inner)
            if let Syntax::Binary { op: ast::BinaryOp::Eq, left, .. } = ast[ast.without_parentheses(inner)].kind
                && matches!(ast[left].kind, Syntax::Name(_) | Syntax::Member { .. } | Syntax::Index { .. })
                && let ExprKind::Binary(_, left, _) = program[value].kind
                && checker.places().is_writable(left)
                && !checker.scopes.in_instance() =>
        {
            advised(
                Code::EqualityParentheses,
                span,
                "the extra parentheses make this comparison look like an assignment",
                "remove them, or write `=` to assign",
            )
        }
        _ => None,
    }
}

/// The statement under an `if` that has no `else`.
pub(in crate::sema) fn lone_branch(ast: &Ast, mut then: ast::StmtId) -> Suspicion {
    if matches!(ast[then].kind, Written::Empty) {
        return empty_body(ast, then, "if");
    }
    while let Written::For { body, .. } | Written::While { body, .. } = ast[then].kind {
        then = body;
    }
    let Written::If { then, otherwise: Some(_), .. } = ast[then].kind else { return None };
    advised(
        Code::DanglingElse,
        Span::token(ast[then].span.end()),
        "this `else` belongs to the inner `if`",
        "braces say what is meant",
    )
}

/// `for (...); { ... }`.
#[inline]
pub(in crate::sema) fn loop_before(ast: &Ast, statement: ast::StmtId, next: ast::StmtId) -> Suspicion {
    let (Written::For { body, .. } | Written::While { body, .. }) = ast[statement].kind else { return None };
    let keyword = if matches!(ast[statement].kind, Written::For { .. }) { "for" } else { "while" };
    matches!((ast[body].kind, ast[next].kind), (Written::Empty, Written::Block(_)))
        .then(|| empty_body(ast, body, keyword))?
}

/// The span holds the `)` too, so that `Diagnostic::is_excused` can see what lies between them.
fn empty_body(ast: &Ast, body: ast::StmtId, keyword: &str) -> Suspicion {
    let span = Span::new(ast[body].span.start() - 1, ast[body].span.end());
    advised(
        Code::EmptyBody,
        span,
        format!("this `;` is the whole body of the `{keyword}`"),
        "remove it, or give it a line of its own",
    )
}

/// An expression that stands as a statement.
#[inline]
pub(in crate::sema) fn discarded(checker: &Checker, value: ExprId, span: Span) -> Suspicion {
    let program = &checker.program;
    let (code, message) = match program[idle_part(program, value)?].kind {
        ExprKind::Call { function, .. } => (
            Code::UnusedResult,
            format!("the result of `{}` is `nodiscard`, but is not used", checker.speller().function_name(function)),
        ),
        ExprKind::Builtin { builtin, .. } => {
            (Code::UnusedValue, format!("`{}` only returns a value, which is not used", builtin.name))
        }
        ExprKind::Binary(op, ..) if op.is_comparison() => {
            (Code::UnusedComparison, "the result of this comparison is not used".into())
        }
        _ => (Code::UnusedValue, "the value of this expression is not used".into()),
    };
    warning(code, span, message)
}

/// The part of an expression that is there only for its value, if that is the expression's own.
fn idle_part(program: &Program, value: ExprId) -> Option<ExprId> {
    let Expr { kind, ty, .. } = program[value];
    let is_idle = match kind {
        _ if ty == TypeId::VOID || ty.is_error() => false,
        ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Step { .. } => false,
        ExprKind::Comma(_, last) => return idle_part(program, last).filter(|_| program.literal(last) != Some(0)),
        ExprKind::Conditional { condition, then, otherwise } | ExprKind::Select { condition, then, otherwise } => {
            // `test && act()` may convert what `act` gives.
            let is_idle = |part: ExprId| {
                idle_part(program, if let ExprKind::Convert(inner) = program[part].kind { inner } else { part })
                    .is_some()
            };
            is_idle(then) && is_idle(otherwise) && !matches!(program[condition].kind, ExprKind::Call { .. })
        }
        ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) if ty.component() == Some(Scalar::Bool) => false,
        ExprKind::Call { function, .. } => {
            let of_type =
                if let Type::Struct(class) = program.ty(ty) { program[class].attributes } else { List::EMPTY };
            [program[function].declared.attributes, of_type]
                .into_iter()
                .any(|list| program.attribute(list, AttributeKind::NoDiscard).is_some())
        }
        ExprKind::Builtin { builtin, arguments } => {
            use Operation::*;
            let object = program[arguments].first().and_then(|&first| {
                if let Type::Object(object) = program.ty(program[first].ty) { Some(object.kind) } else { None }
            });
            matches!(
                builtin.operation,
                Glsl(_)
                    | ByClass(_)
                    | Core(_)
                    | Math(_)
                    | Bits(_)
                    | Derivative(_)
                    | Image(_)
                    | Ray(self::Ray::Variable(_))
            ) && !builtin.writes(object).take(arguments.len()).any(|writes| writes)
        }
        _ => true,
    };
    is_idle.then_some(value)
}

/// A `switch` whose selector has this type, and these cases.
pub(in crate::sema) fn switch(checker: &Checker, ty: TypeId, cases: &[Case], span: Span) -> Suspicion {
    let program = &checker.program;
    let id = match program.ty(ty) {
        Type::Scalar(Scalar::Bool) => return warning(Code::SwitchOverBool, span, "this `switch` tests a `bool`"),
        Type::Enum(id) => id,
        _ => return None,
    };
    let (enumerators, labels) =
        (checker.classes.enumerators(id), || cases.iter().flat_map(|case| &program[case.labels]));
    let named: FxHashSet<u64> = enumerators.iter().map(|it| it.bits).collect();
    if let Some(&stray) = labels()
        .find(|&&label| program.literal(label).is_some_and(|bits| !named.contains(&bits)))
        .filter(|_| !named.is_empty())
    {
        return warning(
            Code::SwitchOverEnum,
            program[stray].span,
            format!("no enumerator of `{}` has this value", checker.type_name(ty)),
        );
    }
    let handled: FxHashSet<u64> = labels().filter_map(|&label| program.literal(label)).collect();
    let missing = enumerators
        .iter()
        .find(|it| !handled.contains(&it.bits))
        .filter(|_| !cases.iter().any(|case| case.is_default))?;
    advised(
        Code::SwitchOverEnum,
        span,
        format!("this `switch` has no case for `{}`", checker.name(missing.name)),
        "add one, or a `default`",
    )
}
