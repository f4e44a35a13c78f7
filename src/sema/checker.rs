//! Holds the parts of analysis together.
//!
//! Each part owns its data, states its invariants at the top of its file, and never calls the checker. What stays a
//! method of [`Checker`] is the reading of declarations, types and expressions, since any of these may instantiate a
//! template and so lead to any other. What needs less goes to a view with fewer rights, such as the
//! [`Critic`](super::critic::Critic) or the [`Prototypes`](super::prototype::Prototypes).

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::classes::Classes;
use super::constants::Constants;
use super::functions::Functions;
use super::mutation::Mutations;
use super::overload::Overloads;
use super::reporter::{Mode, Reporter};
use super::scope::{ScopeId, Scopes};
use super::template::Templates;
use super::variable::LazyVariables;
use super::*;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::options::Stage;
use crate::source::{Interner, Span, Symbol};
use crate::syntax::ast::{self, Ast};

pub(super) struct Checker<'a> {
    pub ast: &'a Ast,
    pub dialect: Dialect,
    pub stage: Stage,
    pub interner: &'a mut Interner,
    pub reporter: Reporter<'a>,
    pub program: Program,
    pub scopes: Scopes,
    pub overloads: Overloads,
    pub classes: Classes,
    pub functions: Functions,
    pub templates: Templates,
    pub constants: Constants,
    pub mutations: Mutations,
    pub lazy_variables: LazyVariables,
    pub inline_types: inline_spirv::InlineTypes,
    pub specialized_ids: specialized::SpecializedIds,
    /// The text of each list of enclosing names, innermost first, that has been spelled.
    pub qualifiers: FxHashMap<SmallVec<[Symbol; 8]>, Option<Symbol>>,
    pub context: Context,
    /// The `if` statements around the one in hand, also those of the bodies that a local class interrupts.
    pub branch_depth: usize,
    #[cfg(feature = "ide")]
    pub index: Option<Box<inspect::Index>>,
}

/// What the code in hand is a part of. Instantiating a template starts a new one.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub function: Option<FunctionId>,
    pub in_const_method: bool,
    /// The `cbuffer` whose members are being declared.
    pub buffer: Option<BufferId>,
    /// Inside `decltype` or `sizeof`, where a call does not use its callee.
    pub unevaluated: bool,
    /// Under a constant condition.
    pub may_be_dead: bool,
    /// Whether the full expression in hand has a `++` or a `--`.
    pub has_step: bool,
    /// The local whose initializer is in hand, and where that reads it before anything has written it.
    pub initializing: Option<VariableId>,
    pub early_read: Option<Span>,
    pub pack_matrix: Option<ast::MatrixOrder>,
    /// In a pack expansion: which copy of the pattern this is.
    pub element: Option<u32>,
    /// Earlier expressions may have the same spans as those in hand, since they belong to another instance or copy.
    pub first_expr: ExprId,
}

impl<'a> Checker<'a> {
    pub fn new(
        ast: &'a Ast,
        interner: &'a mut Interner,
        stage: Stage,
        dialect: Dialect,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        // The largest lists are sized for a typical program with this tree, which saves copying them as they grow.
        let with_slack = |count: usize| count + count / 6;
        let functions = with_slack(ast.count::<ast::Function>());
        let classes = 2 * ast.count::<ast::Record>();
        let mut program = Program {
            exprs: Vec::with_capacity(with_slack(ast.count::<ast::Expr>())),
            stmts: Vec::with_capacity(with_slack(ast.count::<ast::Stmt>())),
            variables: Vec::with_capacity(ast.count::<ast::Declarator>() + ast.count::<ast::Param>()),
            functions: Vec::with_capacity(functions),
            structs: Vec::with_capacity(classes),
            ..Program::default()
        };
        program.exprs.push(Expr { kind: ExprKind::Error, ty: TypeId::ERROR, span: Span::NONE });

        Checker {
            ast,
            dialect,
            stage,
            scopes: Scopes::new(ast, interner, dialect),
            interner,
            reporter: Reporter::new(diagnostics),
            program,
            overloads: Overloads::default(),
            classes: Classes::with_capacity(classes),
            functions: Functions::with_capacity(functions),
            templates: Templates::default(),
            constants: Constants::default(),
            mutations: Mutations::default(),
            lazy_variables: LazyVariables::default(),
            inline_types: Default::default(),
            specialized_ids: Default::default(),
            qualifiers: FxHashMap::default(),
            context: Context::default(),
            branch_depth: 0,
            #[cfg(feature = "ide")]
            index: None,
        }
    }

    /// Runs `work` as if it stood in `scope`, out of sight of the current locals. A probe goes on.
    pub fn within<R>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> R) -> R {
        let inner = Context { first_expr: self.next_expr(), ..Context::default() };
        let (context, position) = (std::mem::replace(&mut self.context, inner), self.scopes.enter(scope));
        let result = work(self);
        self.scopes.leave(position);
        self.context = context;
        result
    }

    /// Runs `work` without reporting its errors, and gives its result only if it had none.
    pub fn probe<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let outer = self.reporter.switch(Mode::Probing);
        let result = work(self);
        (self.reporter.switch(outer) == Mode::Probing).then_some(result)
    }

    /// Runs `work` so that it reports its errors even during a probe: its result is kept, so they would not recur.
    pub fn for_good<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.reporter.switch(Mode::Reporting);
        let result = work(self);
        self.reporter.switch(outer);
        result
    }

    /// Runs `work`, which instantiates something for a use at `span`, and marks its errors with that use.
    /// Gives `None` past the limits on instantiation.
    pub fn instantiate<R>(
        &mut self,
        span: Span,
        what: impl FnOnce(&Self) -> String,
        work: impl FnOnce(&mut Self) -> R,
    ) -> Option<R> {
        if !self.reporter.descend(self.templates.instance_count(), span) {
            return None;
        }
        let first = self.reporter.reported().len();

        let result = work(self);
        self.reporter.ascend();
        if self.reporter.reported().len() > first {
            let what = what(self);
            self.reporter.mark_instantiation(first, span, &what);
        }
        Some(result)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.reporter.report(diagnostic);
    }

    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.reporter.error(code, span, message);
    }

    #[cold]
    pub fn warn(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.reporter.warn(code, span, message);
    }

    /// Reports an error, and gives the expression that stands for it.
    #[cold]
    pub fn fail(&mut self, code: Code, span: Span, message: impl Into<String>) -> ExprId {
        self.error(code, span, message);
        self.invalid()
    }

    /// Reports an error, and gives the type that stands for it.
    #[cold]
    pub fn fail_type(&mut self, code: Code, span: Span, message: impl Into<String>) -> TypeId {
        self.error(code, span, message);
        TypeId::ERROR
    }

    /// The expression that stands for an error which has been reported.
    pub fn invalid(&self) -> ExprId {
        ExprId(0)
    }

    #[inline(always)]
    pub fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.program.add(kind, ty, span)
    }

    pub fn next_expr(&self) -> ExprId {
        ExprId::from_index(self.program.exprs.len())
    }

    pub fn literal(&mut self, ty: TypeId, bits: u64, span: Span) -> ExprId {
        self.program.add_literal(ty, bits, span)
    }

    pub fn list(&mut self, exprs: &[ExprId]) -> List<ExprId> {
        List::store(&mut self.program.expr_lists, exprs)
    }

    pub fn type_of(&self, expr: ExprId) -> TypeId {
        self.program[expr].ty
    }

    pub fn span_of(&self, expr: ExprId) -> Span {
        self.program[expr].span
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        self.program.types.intern(ty)
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        self.interner.resolve(symbol)
    }

    /// Whether `&&`, `||` and `?:` short-circuit, `for` has a scope of its own and structs convert only by a cast.
    pub fn since_2021(&self) -> bool {
        self.dialect.language >= crate::options::LanguageVersion::V2021
    }

    /// Whether literals have the types that C gives them.
    pub fn since_202x(&self) -> bool {
        self.dialect.language > crate::options::LanguageVersion::V2021
    }
}
