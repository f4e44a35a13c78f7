//! Checks the statements of one function's body.
//!
//! Declarations and expressions are left to the checker, which knows nothing of statements.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::attribute::Sites;
use super::checker::Checker;
use super::suspect::operators::{self, Operand};
use super::suspect::statements;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast;

/// The labels that open a case.
#[derive(Default)]
struct Labels {
    values: Vec<ExprId>,
    is_default: bool,
}

pub(super) struct Body<'c, 'a> {
    checker: &'c mut Checker<'a>,
    function: FunctionId,
    /// Whether the function's result is `auto`.
    deduces_result: bool,
    /// The checked statements of the blocks that are open. Closing a block takes its own away.
    statements: SmallVec<[StmtId; 64]>,
    in_loop: bool,
    in_switch: bool,
}

impl<'c, 'a> Body<'c, 'a> {
    /// The parameters must be in scope, and they share it with the outermost block.
    pub fn check(checker: &'c mut Checker<'a>, function: FunctionId, block: ast::StmtId) -> StmtId {
        let (deduces_result, statements) = (checker.functions[function].awaits_result, SmallVec::new());
        let body =
            Body { checker, function, deduces_result, statements, in_loop: false, in_switch: false }.block_here(block);
        if checker.functions[function].awaits_result {
            checker.settle_result(function, TypeId::VOID);
        }
        body
    }

    fn in_block<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.checker.scopes.enter_block();
        let result = work(self);
        self.checker.scopes.leave(outer);
        result
    }

    /// Checks the arm of an `if` that runs when `condition` equals `runs_if`.
    fn arm(&mut self, arm: ast::StmtId, condition: ExprId, runs_if: bool) -> StmtId {
        let Some(holds) = self.checker.program.verdict(condition) else { return self.block(arm) };
        let start = self.checker.functions.progress(self.function);
        let outer = std::mem::replace(&mut self.checker.context.may_be_dead, true);
        let block = self.block(arm);
        self.checker.context.may_be_dead = outer;
        if holds != runs_if {
            self.checker.functions.rule_out(self.function, start);
        }
        block
    }

    fn declare_locals(&mut self, declaration: ast::DeclId) {
        let is_single = matches!(self.checker.ast[declaration].kind, ast::DeclKind::Variables { declarators, .. } if declarators.len() == 1);
        let locals = if is_single {
            self.full_expression(|checker| checker.declaration(declaration))
        } else {
            self.checker.declaration(declaration)
        };
        for variable in locals {
            self.emit(StmtKind::Declare(variable), self.checker.program[variable].declared.span);
            self.warn_of_redefinition(variable);
        }
    }

    /// Before HLSL 2021, a loop's variable is in the block around the loop, and may meet another of its name there.
    fn warn_of_redefinition(&mut self, variable: VariableId) {
        let Declared { name, span, .. } = self.checker.program[variable].declared;
        if !self.checker.since_2021()
            && let Some(earlier) = self.checker.scopes.replaced_in_block(name)
        {
            let message = format!(
                "`{}` is declared again in the block around a loop, and hides the earlier one from here on",
                self.checker.name(name)
            );
            self.checker.report(
                Diagnostic::warning(Code::LoopRedefinition, span, message).label(earlier.span, "first declared here"),
            );
        }
    }

    fn emit(&mut self, kind: StmtKind, span: Span) {
        let statement = self.checker.program.stmts.add(Stmt { kind, span });
        self.statements.push(statement);
    }

    /// The statements that have been emitted since there were `start`.
    fn take_statements(&mut self, start: usize) -> List<StmtId> {
        let list = List::store(&mut self.checker.program.stmt_lists, &self.statements[start..]);
        self.statements.truncate(start);
        list
    }

    /// Checks a statement as a block, in the current scope.
    fn block_here(&mut self, id: ast::StmtId) -> StmtId {
        let start = self.statements.len();
        match self.checker.ast[id].kind {
            ast::StmtKind::Block(items) => {
                let ast = self.checker.ast;
                for (index, &item) in ast[items].iter().enumerate() {
                    self.statement(item);
                    self.checker
                        .suspect(ast[items].get(index + 1).and_then(|&next| statements::loop_before(ast, item, next)));
                }
            }
            _ => self.statement(id),
        }
        let kind = StmtKind::Block(self.take_statements(start));
        self.checker.program.stmts.add(Stmt { kind, span: self.checker.ast[id].span })
    }

    fn block(&mut self, id: ast::StmtId) -> StmtId {
        self.in_block(|this| this.block_here(id))
    }

    /// Runs `work` in a scope, and wraps what it emits in a block if that is more than one statement.
    fn scoped(&mut self, span: Span, work: impl FnOnce(&mut Self)) {
        let start = self.statements.len();
        self.in_block(work);
        if self.statements.len() > start + 1 {
            let items = self.take_statements(start);
            self.emit(StmtKind::Block(items), span);
        }
    }

    fn statement(&mut self, id: ast::StmtId) {
        use ast::StmtKind as Syntax;
        let ast::Stmt { kind, attributes, span } = self.checker.ast[id];
        let site = match kind {
            Syntax::For { .. } | Syntax::While { .. } | Syntax::DoWhile { .. } => Sites::LOOP,
            Syntax::If { .. } => Sites::IF,
            Syntax::Switch { .. } => Sites::SWITCH,
            _ => Sites::empty(),
        };
        let attributes = self.checker.attributes(List::default(), &[attributes], site);
        match kind {
            Syntax::Error | Syntax::Empty => {}
            Syntax::Expr(expr) => {
                let expr = self.discarded(expr);
                self.emit(StmtKind::Expr(expr), span);
            }
            Syntax::Decl(declaration) => self.declare_locals(declaration),
            Syntax::Block(_) => {
                let block = self.block(id);
                self.statements.push(block);
            }
            Syntax::If { .. } if self.checker.branch_depth == limits::BRANCH_DEPTH => {
                let message =
                    format!("`if` and `else if` are nested deeper than the limit of {}", limits::BRANCH_DEPTH);
                self.checker.error(Code::LimitExceeded, span, message);
            }
            Syntax::If { condition, then, otherwise, is_constexpr: true } => {
                self.scoped(span, |this| this.emit_chosen(condition, then, otherwise))
            }
            Syntax::If { condition, then, otherwise, .. } => self.scoped(span, |this| {
                let condition = this.condition(condition);
                let condition = this.checker.truth(condition);
                this.checker
                    .suspect(otherwise.is_none().then(|| statements::lone_branch(this.checker.ast, then)).flatten());
                this.checker.branch_depth += 1;
                let then = this.arm(then, condition, true);
                let otherwise = otherwise.map(|otherwise| this.arm(otherwise, condition, false));
                this.checker.branch_depth -= 1;
                this.emit(StmtKind::If { condition, then, otherwise, attributes }, span);
            }),
            Syntax::For { init, condition, step, body } if self.checker.since_2021() => self.scoped(span, |this| {
                this.statement(init);
                this.emit_loop(condition, step, body, true, attributes, span);
            }),
            Syntax::For { init, condition, step, body } => {
                // The variable outlives its loop, and a later one of its name takes over.
                let (outer, start) = (self.checker.scopes.enter_block(), self.statements.len());
                self.statement(init);
                self.checker.scopes.leave_locals_over(outer);
                for index in start..self.statements.len() {
                    if let StmtKind::Declare(variable) = self.checker.program[self.statements[index]].kind {
                        self.warn_of_redefinition(variable);
                    }
                }
                self.emit_loop(condition, step, body, true, attributes, span);
            }
            Syntax::While { condition, body } => self.emit_loop(Some(condition), None, body, true, attributes, span),
            Syntax::DoWhile { body, condition } => {
                self.emit_loop(Some(ast::Condition::Expr(condition)), None, body, false, attributes, span);
            }
            Syntax::Switch { selector, body } => {
                self.scoped(span, |this| this.emit_switch(selector, body, attributes, span))
            }
            Syntax::Case(_) | Syntax::Default => {
                self.checker.error(
                    Code::InvalidStatement,
                    span,
                    "a label must be in a `switch`, and not inside an `if` or a loop there",
                );
            }
            Syntax::Break if self.in_loop || self.in_switch => self.emit(StmtKind::Break, span),
            Syntax::Break => {
                self.checker.error(Code::InvalidStatement, span, "`break` must be in a loop or a `switch`")
            }
            Syntax::Continue if self.in_loop => self.emit(StmtKind::Continue, span),
            Syntax::Continue => self.checker.error(Code::InvalidStatement, span, "`continue` must be in a loop"),
            Syntax::Discard => self.emit(StmtKind::Discard, span),
            Syntax::Return(value) => self.emit_return(value, span),
        }
    }

    /// `if constexpr`. In a template, the other branch need not make sense, and is not checked.
    fn emit_chosen(&mut self, condition: ast::Condition, then: ast::StmtId, otherwise: Option<ast::StmtId>) {
        let condition = self.condition(condition);
        let condition = self.checker.truth(condition);
        let holds = self.checker.constant_integer(condition).map(|value| value != 0);
        self.checker.branch_depth += 1;
        for (branch, runs_if) in [(then, true)].into_iter().chain(otherwise.map(|otherwise| (otherwise, false))) {
            if holds == Some(runs_if) {
                let block = self.block(branch);
                self.statements.push(block);
            } else if !self.checker.scopes.in_instance() || self.checker.scopes.in_generic_instance() {
                self.check_discarded(branch);
            }
        }
        // Without the branch, what the function returns is anybody's guess.
        if holds.is_none() && self.checker.functions[self.function].awaits_result {
            self.checker.settle_result(self.function, TypeId::ERROR);
        }
        self.checker.branch_depth -= 1;
    }

    fn check_discarded(&mut self, branch: ast::StmtId) {
        let outer = self.checker.context;
        self.checker.context.unevaluated = true;
        self.block(branch);
        self.checker.context = outer;
    }

    /// Runs `work` on an expression that is a part of no other.
    fn full_expression<R>(&mut self, work: impl FnOnce(&mut Checker) -> R) -> R {
        let first = self.checker.program.exprs.len();
        let result = work(self.checker);
        if std::mem::take(&mut self.checker.context.has_step) {
            self.checker.suspect(operators::unsequenced(self.checker, first));
        }
        result
    }

    fn discarded(&mut self, written: ast::ExprId) -> ExprId {
        let value = self.full_expression(|checker| checker.expr(written));
        self.checker.suspect(statements::discarded(self.checker, value, self.checker.ast[written].span));
        self.checker.concrete(value)
    }

    /// What an `if` or a loop tests.
    fn condition(&mut self, condition: ast::Condition) -> ExprId {
        let value = self.tested(condition);
        if let ast::Condition::Expr(written) = condition {
            self.checker.suspect(statements::condition(self.checker, Operand { written, value }));
        }
        value
    }

    /// The value that a statement tests, after emitting the declaration if it is one.
    fn tested(&mut self, condition: ast::Condition) -> ExprId {
        let declaration = match condition {
            ast::Condition::Expr(expr) => return self.full_expression(|checker| checker.expr(expr)),
            ast::Condition::Decl(declaration) => declaration,
        };
        let start = self.statements.len();
        self.declare_locals(declaration);
        match self.statements[start..].last().map(|&statement| self.checker.program[statement]) {
            Some(Stmt { kind: StmtKind::Declare(variable), span }) => {
                self.checker.add(ExprKind::Variable(variable), self.checker.program[variable].declared.ty, span)
            }
            _ => self.checker.invalid(),
        }
    }

    fn emit_loop(
        &mut self,
        condition: Option<ast::Condition>,
        step: Option<ast::ExprId>,
        body: ast::StmtId,
        test_first: bool,
        attributes: List<Attribute>,
        span: Span,
    ) {
        self.scoped(span, |this| {
            let condition = condition.map(|written| {
                let mut value = this.condition(written);
                // A variable that the condition declares is initialized anew before each test.
                if let (ast::Condition::Decl(_), ExprKind::Variable(variable)) =
                    (written, this.checker.program[value].kind)
                    && let Some(initial) = this.checker.program.variables[variable].initializer.take()
                {
                    value = this.checker.add(
                        ExprKind::Assign { target: value, value: initial },
                        this.checker.type_of(value),
                        span,
                    );
                }
                this.checker.truth(value)
            });
            let step = step.map(|step| this.discarded(step));
            let outer = std::mem::replace(&mut this.in_loop, true);
            let body = this.block(body);
            this.in_loop = outer;
            this.emit(StmtKind::Loop { condition, step, body, test_first, attributes }, span);
        });
    }

    fn emit_switch(&mut self, selector: ast::Condition, body: ast::StmtId, attributes: List<Attribute>, span: Span) {
        let given = self.tested(selector);
        let selector = self.selector(given);
        let mut items = Vec::new();
        self.flatten_labelled(body, &mut items);
        let outer = std::mem::replace(&mut self.in_switch, true);
        let (start, mut cases, mut labels) = (self.statements.len(), Vec::new(), Labels::default());
        let mut seen = FxHashMap::default();
        self.in_block(|this| {
            for item in items {
                let ast::Stmt { kind: kind @ (ast::StmtKind::Case(_) | ast::StmtKind::Default), span, .. } =
                    this.checker.ast[item]
                else {
                    this.statement(item);
                    continue;
                };
                if this.statements.len() > start {
                    cases.push(this.close_case(std::mem::take(&mut labels), start));
                }
                let value = match kind {
                    ast::StmtKind::Case(value) => {
                        let Some((label, bits)) = this.case_label(value, this.checker.type_of(selector)) else {
                            continue;
                        };
                        labels.values.push(label);
                        Some(bits)
                    }
                    _ => None,
                };
                labels.is_default |= value.is_none();
                if let Some(earlier) = seen.insert(value, span) {
                    let error =
                        Diagnostic::error(Code::InvalidStatement, span, "this `switch` has the same label twice");
                    this.checker.report(error.label(earlier, "first used here"));
                }
            }
        });
        cases.push(self.close_case(labels, start));
        self.in_switch = outer;
        let Expr { ty, span: tested, .. } = self.checker.program[given];
        self.checker.suspect(statements::switch(self.checker, ty, &cases, tested));
        let cases = List::store(&mut self.checker.program.case_lists, &cases);
        self.emit(StmtKind::Switch { selector, cases, attributes }, span);
    }

    /// Lists a statement, or the statements in it if it is a block that holds labels. Tells whether it holds any.
    fn flatten_labelled(&self, id: ast::StmtId, items: &mut Vec<ast::StmtId>) -> bool {
        let (start, kind) = (items.len(), self.checker.ast[id].kind);
        if let ast::StmtKind::Block(inner) = kind {
            if self.checker.ast[inner].iter().filter(|&&item| self.flatten_labelled(item, items)).count() > 0 {
                return true;
            }
            items.truncate(start);
        }
        items.push(id);
        matches!(kind, ast::StmtKind::Case(_) | ast::StmtKind::Default)
    }

    fn close_case(&mut self, labels: Labels, start: usize) -> Case {
        Case {
            labels: self.checker.list(&labels.values),
            is_default: labels.is_default,
            body: self.take_statements(start),
        }
    }

    fn selector(&mut self, value: ExprId) -> ExprId {
        let value = self.checker.concrete(value);
        let (ty, span) = (self.checker.type_of(value), self.checker.span_of(value));
        match self.checker.program.underlying(ty).numeric() {
            Some((scalar, shape)) if shape.components() == 1 => {
                let is_wide_enough = scalar.is_integer() && scalar.bits() >= 32 && !scalar.is_relaxed();
                self.checker.cast(value, if is_wide_enough { TypeId::scalar(scalar) } else { TypeId::INT }, span)
            }
            _ if ty.is_error() => value,
            _ => self.checker.fail(
                Code::TypeMismatch,
                span,
                format!("a `switch` needs an integer, not `{}`", self.checker.type_name(ty)),
            ),
        }
    }

    fn case_label(&mut self, written: ast::ExprId, ty: TypeId) -> Option<(ExprId, u64)> {
        let value = self.checker.expr(written);
        let (scalar, bits) = self.checker.integer_bits(value)?;
        let bits = fold::convert(bits, scalar, ty.component()?);
        Some((self.checker.literal(ty, bits, self.checker.span_of(value)), bits))
    }

    fn emit_return(&mut self, value: Option<ast::ExprId>, span: Span) {
        if self.deduces_result {
            return self.emit_deducing_return(value, span);
        }
        let wanted = self.checker.program[self.function].declared.ty;
        let value = value.map(|value| self.full_expression(|checker| checker.initializer(value, wanted)));
        if value.is_none() && wanted != TypeId::VOID && !wanted.is_error() {
            self.checker.error(
                Code::InvalidStatement,
                span,
                format!("this function must return a value of type `{}`", self.checker.type_name(wanted)),
            );
        }
        self.emit(StmtKind::Return(value), span);
    }

    /// The first `return` gives an `auto` function its type, and the others must agree.
    fn emit_deducing_return(&mut self, value: Option<ast::ExprId>, span: Span) {
        let value = value.map(|value| self.full_expression(|checker| checker.expr(value)));
        let value = value.map(|value| self.checker.concrete(value));
        let ty = value.map_or(TypeId::VOID, |value| self.checker.type_of(value));
        let earlier = self.checker.program[self.function].declared.ty;
        if self.checker.context.unevaluated {
        } else if self.checker.functions[self.function].awaits_result {
            self.checker.settle_result(self.function, ty);
        } else if ty != earlier && !ty.is_error() && !earlier.is_error() {
            let [here, before] = [ty, earlier].map(|ty| self.checker.type_name(ty));
            let message = format!("this returns `{here}`, but an earlier `return` has made the result `{before}`");
            self.checker.error(Code::TypeMismatch, span, message);
        }
        self.emit(StmtKind::Return(value), span);
    }
}
