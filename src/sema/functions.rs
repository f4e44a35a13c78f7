//! What analysis knows of functions, besides what it hands on in the [`Program`].
//!
//! - There is a row for each function of the program.
//! - Each body is checked once at most. That of a lazy function waits for the end of the file, unless a call needs its
//!   value or its type before.

use super::checker::Context;
use super::scope::ScopeId;
use super::template::Instance;
use super::*;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast;

/// One declaration of a function, to be read in a scope.
#[derive(Clone, Copy)]
pub(super) struct FunctionSource {
    pub scope: ScopeId,
    pub declaration: ast::DeclId,
    pub function: ast::FunctionId,
}

pub(super) struct FunctionInfo {
    /// The first declaration.
    pub source: FunctionSource,
    pub definition: Option<FunctionSource>,
    pub origin: Option<Instance>,
    /// A method of a template instance gets its signature when it is first considered for a call.
    pub has_signature: bool,
    /// Whether the body is checked only once the function is called.
    pub is_lazy: bool,
    /// Whether the check of its body has begun.
    pub is_checked: bool,
    /// Whether a constant has been computed with it.
    pub is_evaluated: bool,
    /// Whether its result is `auto`, and has no type yet.
    pub awaits_result: bool,
    /// The call that made a lazy function needed.
    pub first_use: Option<Use>,
    pub calls: Vec<CallSite>,
    /// Errors that count only if an entry point reaches the function.
    faults: Vec<Diagnostic>,
}

impl FunctionInfo {
    pub fn awaits_check(&self) -> bool {
        self.is_lazy && !self.is_checked
    }
}

#[derive(Clone, Copy)]
pub(super) struct Use {
    pub caller: Option<FunctionId>,
    pub span: Span,
    /// How many lazy functions lead to this one.
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub(super) struct CallSite {
    pub callee: FunctionId,
    /// There is none for an entry point, or for a function that is an instruction's operand.
    pub call: Option<ExprId>,
    /// It tells apart the instances of a template, whose spans are the same.
    pub scope: ScopeId,
    pub span: Span,
    /// Whether a constant `if` rules it out.
    pub is_dead: bool,
}

/// How much has been noted of a body.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    calls: usize,
    faults: usize,
}

rows!(FunctionId => FunctionInfo);

#[derive(Default)]
pub(super) struct Functions {
    all: Vec<FunctionInfo>,
    /// Lazy functions that are called, and whose bodies are still to be checked.
    needed: Vec<FunctionId>,
    /// Methods whose bodies wait for the outermost class to close.
    deferred: Vec<FunctionId>,
    /// Calls from outside any function.
    initializer_calls: Vec<CallSite>,
}

impl std::ops::Index<FunctionId> for Functions {
    type Output = FunctionInfo;
    #[inline]
    fn index(&self, function: FunctionId) -> &FunctionInfo {
        &self.all[function]
    }
}

impl Functions {
    pub fn with_capacity(count: usize) -> Self {
        Functions { all: Vec::with_capacity(count), ..Self::default() }
    }

    /// Adds the row for the program's latest function.
    pub fn add(&mut self, ast: &ast::Ast, source: FunctionSource, origin: Option<Instance>) {
        let written = &ast[source.function];
        self.all.push(FunctionInfo {
            source,
            definition: written.body.map(|_| source),
            is_lazy: origin.is_some(),
            origin,
            has_signature: false,
            is_checked: false,
            is_evaluated: false,
            awaits_result: ast.deduces_result(written),
            first_use: None,
            calls: Vec::new(),
            faults: Vec::new(),
        });
    }

    pub fn note_signature(&mut self, function: FunctionId) {
        self.all[function].has_signature = true;
    }

    pub fn note_check(&mut self, function: FunctionId) {
        self.all[function].is_checked = true;
    }

    pub fn note_evaluation(&mut self, function: FunctionId) {
        self.all[function].is_evaluated = true;
    }

    pub fn set_awaits_result(&mut self, function: FunctionId, awaits: bool) {
        self.all[function].awaits_result = awaits;
    }

    pub fn set_definition(&mut self, function: FunctionId, definition: Option<FunctionSource>) {
        self.all[function].definition = definition;
    }

    pub fn set_lazy(&mut self, function: FunctionId, is_lazy: bool) {
        self.all[function].is_lazy = is_lazy;
    }

    fn calls_of(&mut self, caller: Option<FunctionId>) -> &mut Vec<CallSite> {
        caller.map_or(&mut self.initializer_calls, |caller| &mut self.all[caller].calls)
    }

    /// Forgets the latest calls as long as they lie in `span` of the code in hand, and tells whether there were any.
    pub fn forget_calls(&mut self, context: &Context, scope: ScopeId, span: Span) -> bool {
        let calls = self.calls_of(context.function);
        let is_inside = |site: &mut CallSite| {
            span.to(site.span) == span && site.scope == scope && site.call >= Some(context.first_expr)
        };
        std::iter::from_fn(|| calls.pop_if(is_inside)).count() > 0
    }

    pub fn record_call(&mut self, caller: Option<FunctionId>, site @ CallSite { callee, span, .. }: CallSite) {
        self.calls_of(caller).push(site);
        if self[callee].is_lazy && self[callee].first_use.is_none() {
            let depth = caller.and_then(|caller| self[caller].first_use).map_or(0, |first| first.depth + 1);
            self.all[callee].first_use = Some(Use { caller, span, depth });
            self.needed.push(callee);
        }
    }

    pub fn progress(&self, function: FunctionId) -> Progress {
        Progress { calls: self[function].calls.len(), faults: self[function].faults.len() }
    }

    /// Notes that what has been checked of a body since `start` never runs.
    pub fn rule_out(&mut self, function: FunctionId, start: Progress) {
        let FunctionInfo { calls, faults, .. } = &mut self.all[function];
        calls[start.calls..].iter_mut().for_each(|site| site.is_dead = true);
        faults.truncate(start.faults);
    }

    pub fn initializer_calls(&self) -> &[CallSite] {
        &self.initializer_calls
    }

    pub fn next_needed(&mut self) -> Option<FunctionId> {
        self.needed.pop()
    }

    pub fn defer(&mut self, method: FunctionId) {
        self.deferred.push(method);
    }

    pub fn deferred_count(&self) -> usize {
        self.deferred.len()
    }

    /// The methods that have been deferred since there were `first`.
    pub fn take_deferred(&mut self, first: usize) -> Vec<FunctionId> {
        self.deferred.split_off(first)
    }

    pub fn add_fault(&mut self, function: FunctionId, fault: Diagnostic) {
        self.all[function].faults.push(fault);
    }

    pub fn take_faults(&mut self, function: FunctionId) -> Vec<Diagnostic> {
        std::mem::take(&mut self.all[function].faults)
    }
}
