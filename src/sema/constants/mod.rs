//! Evaluates constant expressions: those of vectors, matrices, arrays and structs, and calls of `constexpr` functions.
//! Scalar ones fold as they are built.
//!
//! - Evaluation reports nothing itself. It may have the checker read the body of a function that it calls.
//! - A variable's value is worked out once, and holds until it is given another initializer.
//! - A value that took a call is written back into the tree, so that nothing is left to call when the shader runs.

mod call;
mod memory;
mod value;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::memory::Memory;
use super::checker::Checker;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::Modifiers;

/// The scalars of a constant in order, matrices by rows.
pub(super) type Scalars = SmallVec<[u64; 4]>;

/// A larger aggregate is left for the optimizer, unless it is written out in full or must be a constant.
const LARGEST_SPLAT: u64 = 1 << 12;

#[derive(Default)]
pub(super) struct Constants {
    /// The scalars of each variable that has been asked for; `None` if it is no constant after all.
    values: FxHashMap<VariableId, Option<Arc<[u64]>>>,
    /// The float literals that stand in the source, with or without a sign, in the order of their ids.
    written_floats: Vec<ExprId>,
    /// Of all evaluations so far.
    steps: u64,
}

impl Constants {
    pub fn note_written_float(&mut self, latest: ExprId) {
        self.written_floats.push(latest);
    }

    pub fn is_written_float(&self, literal: ExprId) -> bool {
        self.written_floats.binary_search(&literal).is_ok()
    }

    /// The calls that need not be folded get steps of their own, so that they do not depend on unreached code.
    pub fn start_folding(&mut self) {
        self.steps = 0;
    }

    pub fn forget(&mut self, variable: VariableId) {
        self.values.remove(&variable);
    }
}

/// Where an evaluation ended without a value.
#[derive(Clone, Copy)]
struct Stop {
    span: Span,
    reason: Reason,
}

#[derive(Clone, Copy)]
enum Reason {
    /// The code is in error, which has been reported.
    Error,
    Variable(VariableId),
    NotConstexpr(FunctionId),
    Undefined(FunctionId),
    Intrinsic(&'static str),
    /// What is wrong with the expression, as the end of a sentence about it.
    Fault(&'static str),
    Limit(u64, &'static str),
}

type Outcome<T> = Result<T, Stop>;

fn stop<T>(span: Span, reason: Reason) -> Outcome<T> {
    Err(Stop { span, reason })
}

/// How far an evaluation goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// It makes no call, and so changes nothing.
    Glance,
    /// Outside calls, intrinsics of vectors and large splats are left for the optimizer.
    Usual,
    /// A constant is asked for.
    Thorough,
}

struct Evaluation<'c, 'a> {
    checker: &'c mut Checker<'a>,
    memory: Memory,
    effort: Effort,
    /// Whether the value is one that lowering would not know for a constant.
    has_computed: bool,
    steps: u64,
}

impl Evaluation<'_, '_> {
    fn is_thorough(&self) -> bool {
        self.effort == Effort::Thorough
    }

    /// Only the work of calls counts, since all other work is bounded by the length of the source.
    fn spend(&mut self, steps: u64, span: Span) -> Outcome<()> {
        if self.memory.depth() > 0 {
            self.steps += steps;
        }
        if self.steps > limits::CONSTEXPR_STEPS {
            stop(span, Reason::Limit(limits::CONSTEXPR_STEPS, "steps"))
        } else {
            Ok(())
        }
    }
}

impl Checker<'_> {
    fn run_evaluation(&mut self, expr: ExprId, effort: Effort) -> Outcome<Scalars> {
        let span = self.span_of(expr);
        if self.constants.steps > limits::ALL_CONSTEXPR_STEPS {
            let message =
                format!("`constexpr` calls take more than the limit of {} steps in all", limits::ALL_CONSTEXPR_STEPS);
            self.reporter.give_up(span, message);
            return stop(span, Reason::Error);
        }
        let mut evaluation =
            Evaluation { checker: self, memory: Memory::default(), effort, has_computed: false, steps: 0 };
        let value = evaluation.value(expr);
        let Evaluation { has_computed, steps, .. } = evaluation;
        self.constants.steps += steps;
        if let Some(scalars) = value.as_ref().ok().filter(|_| has_computed) {
            self.replace_by_value(expr, scalars);
        }
        value
    }

    fn replace_by_value(&mut self, expr: ExprId, scalars: &[u64]) {
        let Expr { ty, span, .. } = self.program[expr];
        self.functions.forget_calls(&self.context, self.scopes.current(), span);
        self.program.exprs[expr].kind = match (self.program.ty(ty), scalars) {
            (Type::Scalar(_) | Type::Enum(_), &[bits]) => ExprKind::Literal(bits),
            (Type::Void, _) => ExprKind::Convert(self.literal(TypeId::INT, 0, span)),
            _ => {
                let leaves = self.program.leaves(ty).into_iter().zip(scalars);
                let literals: Vec<_> = leaves.map(|(leaf, &bits)| self.literal(leaf, bits, span)).collect();
                ExprKind::Construct(self.list(&literals))
            }
        };
    }

    pub(super) fn evaluate(&mut self, expr: ExprId) -> Option<Scalars> {
        self.run_evaluation(expr, Effort::Usual).ok()
    }

    /// For warnings, which must have no bearing on the program.
    pub(super) fn evaluate_without_calls(&mut self, expr: ExprId) -> Option<Scalars> {
        self.run_evaluation(expr, Effort::Glance).ok()
    }

    /// A `Literal` if the expression is a scalar constant, and else the expression itself.
    pub(super) fn fold(&mut self, expr: ExprId) -> ExprId {
        let Expr { kind, ty, span } = self.program[expr];
        if matches!(kind, ExprKind::Literal(_)) || !matches!(self.program.ty(ty), Type::Scalar(_) | Type::Enum(_)) {
            return expr;
        }
        self.evaluate(expr).map_or(expr, |scalars| self.literal(ty, scalars[0], span))
    }

    /// Puts its value in the place of a `constexpr` call whose arguments are constant. Tells whether the call is gone.
    pub(super) fn fold_call(&mut self, call: ExprId) -> bool {
        let Expr { kind: ExprKind::Call { function, .. }, ty, .. } = self.program[call] else { return true };
        self.prototypes().is_constexpr(function)
            && self.constants.steps <= limits::ALL_CONSTEXPR_STEPS
            && self.program.leaf_count(ty) <= LARGEST_SPLAT
            && self.evaluate(call).is_some()
    }

    /// The value of an expression that must be a constant, or an error that says why it is none.
    pub(super) fn require_constant(&mut self, expr: ExprId) -> Option<Scalars> {
        let span = self.span_of(expr);
        let outcome = self.run_evaluation(expr, Effort::Thorough);
        match &outcome {
            // A call in an arm that is not taken is not made.
            Ok(scalars) if self.functions.forget_calls(&self.context, self.scopes.current(), span) => {
                self.replace_by_value(expr, scalars)
            }
            Ok(_) => {}
            Err(_) if self.reporter.fails_quietly() => {}
            Err(Stop { reason: Reason::Error, .. }) if self.reporter.reported().has_errors() => {}
            &Err(stop) => self.report(self.explain(stop, span)),
        }
        outcome.ok()
    }

    #[cold]
    fn explain(&self, Stop { span, reason }: Stop, whole: Span) -> Diagnostic {
        let error = Diagnostic::error(Code::NotConstant, whole, "this must be a constant, known when compiling");
        let name = |function| self.speller().function_name(function);
        let why = match reason {
            Reason::Error => return error,
            Reason::Variable(variable) if self.program[variable].storage == Storage::SpecializationConstant => {
                return error.note(
                    "a specialization constant is not known until the pipeline is made. An array's length may be made \
                     of integer ones, with operators, `min` and `max`, if their defaults divide nothing by zero",
                );
            }
            Reason::Variable(_) if span == whole => return error,
            Reason::Variable(variable) => {
                format!("`{}` is not a constant", self.name(self.program[variable].declared.name))
            }
            Reason::NotConstexpr(function) => format!("`{}` is not `constexpr`", name(function)),
            Reason::Undefined(function) => format!("`{}` is not defined yet", name(function)),
            Reason::Intrinsic(name) => format!("this `{name}` has no value until the shader runs"),
            Reason::Fault(fault) => format!("this {fault}"),
            Reason::Limit(limit, unit) => {
                let message = format!("evaluating this takes more than the limit of {limit} {unit}");
                return Diagnostic::error(Code::LimitExceeded, whole, message).label(span, "it had come this far");
            }
        };
        error.label(span, why)
    }

    /// The value of an expression that must be an integer constant. An unsigned one past `i64::MAX` gives that.
    pub(super) fn constant_integer(&mut self, expr: ExprId) -> Option<i64> {
        let (scalar, bits) = self.integer_bits(expr)?;
        Some(if scalar.is_signed() { bits as i64 } else { i64::try_from(bits).unwrap_or(i64::MAX) })
    }

    /// The type and the bits of an expression that must be a constant integer, `bool` or enumerator.
    pub(super) fn integer_bits(&mut self, expr: ExprId) -> Option<(Scalar, u64)> {
        let (ty, span) = (self.type_of(expr), self.span_of(expr));
        match self.program.underlying(ty).numeric() {
            Some((scalar, shape)) if !scalar.is_float() && shape.components() == 1 => {
                return Some((scalar, self.require_constant(expr)?[0]));
            }
            _ if ty.is_error() => {}
            _ => self.error(Code::TypeMismatch, span, format!("expected an integer, found `{}`", self.type_name(ty))),
        }
        None
    }

    /// The value of a `const` variable whose initializer is a constant.
    pub(super) fn constant_value(&mut self, variable: VariableId) -> Option<Arc<[u64]>> {
        let Variable { declared, storage, initializer, .. } = self.program[variable];
        let may_be_constant =
            matches!(storage, Storage::Constant | Storage::Local | Storage::Static | Storage::StaticLocal);
        let initializer = initializer.filter(|_| may_be_constant && declared.modifiers.contains(Modifiers::CONST))?;
        if let Some(known) = self.constants.values.get(&variable) {
            return known.clone();
        }
        // An initializer may name its own variable.
        self.constants.values.insert(variable, None);
        let effort = if declared.modifiers.contains(Modifiers::CONSTEXPR) { Effort::Thorough } else { Effort::Usual };
        let value = self.run_evaluation(initializer, effort).ok();
        let value: Option<Arc<[u64]>> = value.map(|scalars| scalars.as_slice().into());
        self.constants.values.insert(variable, value.clone());
        value
    }
}
