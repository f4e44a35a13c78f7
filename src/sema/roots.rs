//! Finds the entry points, and checks the functions that they reach.

use super::checker::Checker;
use super::describe::most_similar;
use super::functions::CallSite;
use super::scope::ScopeId;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::options::Stage;
use crate::source::{Span, Symbol};
use crate::syntax::ast::Modifiers;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    New,
    OnPath,
    Done,
}

rows!(FunctionId => Visit);

/// A function on the path of calls in hand.
struct Step {
    function: FunctionId,
    calls_followed: usize,
}

struct Reach<'c, 'a> {
    checker: &'c mut Checker<'a>,
    visits: Vec<Visit>,
}

/// Sets the program's roots, once every body has been checked.
pub(super) fn find(checker: &mut Checker, entry: &str) {
    Reach { visits: vec![Visit::New; checker.program.functions.len()], checker }.find_roots(entry);
}

impl Reach<'_, '_> {
    fn find_roots(&mut self, entry: &str) {
        // After an error, the entry point or a callee may only seem to be missing.
        if self.checker.reporter.reported().has_errors() {
            return;
        }
        self.checker.program.roots = match self.checker.stage {
            Stage::Library => self
                .checker
                .program
                .functions
                .entries()
                .filter(|(_, it)| self.is_exported(it))
                .map(|(id, _)| id)
                .collect(),
            _ => self.entry_point(entry).into_iter().collect(),
        };
        self.checker.constants.start_folding();
        let mut starts = self.checker.functions.initializer_calls().to_vec();
        for root in self.checker.program.roots.clone() {
            self.checker.suspect(suspect::declarations::position(self.checker, &self.checker.program[root].declared));
            let patch_constants = self.patch_constant_function(root);
            self.checker.program.functions[root].patch_constant_function = patch_constants;
            starts.extend([root].into_iter().chain(patch_constants).map(|it| CallSite {
                callee: it,
                call: None,
                scope: ScopeId::GLOBAL,
                span: self.checker.program[it].declared.span,
                is_dead: false,
            }));
        }
        starts.iter().for_each(|&start| self.check_cycles(start));
        self.check_live(starts);
        let runs = |function| self.visits[function] != Visit::New || self.checker.functions[function].is_evaluated;
        let runs: Vec<_> = self.checker.program.functions.entries().map(|(function, _)| runs(function)).collect();
        self.checker.check_mutations(|function| runs[function.index()]);
    }

    fn is_exported(&self, function: &Function) -> bool {
        let is_shader = self.checker.program.attribute(function.declared.attributes, AttributeKind::Shader).is_some();
        function.body.is_some() && (is_shader || function.declared.modifiers.contains(Modifiers::EXPORT))
    }

    /// The functions of this name that are neither methods nor instances, and have a body. Those outside any
    /// namespace hide the rest.
    fn defined_functions(&self, name: Option<Symbol>) -> Vec<FunctionId> {
        let is_wanted = |(id, function): &(FunctionId, &Function)| {
            Some(function.declared.name) == name
                && function.body.is_some()
                && function.owner.is_none()
                && !self.checker.functions[*id].is_lazy
        };
        let mut found: Vec<_> = self.checker.program.functions.entries().filter(is_wanted).map(|(id, _)| id).collect();
        if found.iter().any(|&function| self.checker.program[function].qualifier.is_none()) {
            found.retain(|&function| self.checker.program[function].qualifier.is_none());
        }
        found
    }

    fn entry_point(&mut self, name: &str) -> Option<FunctionId> {
        let found = self.defined_functions(self.checker.interner.get(name));
        let error = match *found {
            [function] => return Some(function),
            [first, second, ..] => Diagnostic::error(
                Code::InvalidEntryPoint,
                self.checker.program[second].declared.span,
                format!("the entry point `{name}` is overloaded"),
            )
            .label(self.checker.program[first].declared.span, "also defined here"),
            [] => {
                let prototype =
                    self.checker.interner.get(name).and_then(|symbol| self.checker.scopes.own(ScopeId::GLOBAL, symbol));
                let span = prototype.map_or(Span::NONE, |binding| binding.span);
                let defined = self.checker.program.functions.entries().filter(|(_, function)| function.body.is_some());
                let help =
                    match most_similar(name, defined.map(|(_, function)| self.checker.name(function.declared.name))) {
                        Some(similar) => format!("did you mean `-E {similar}`?"),
                        None => "`-E NAME` chooses the entry point".into(),
                    };
                Diagnostic::error(Code::InvalidEntryPoint, span, format!("the entry point `{name}` is not defined"))
                    .help(help)
            }
        };
        self.checker.report(error);
        None
    }

    fn patch_constant_function(&mut self, root: FunctionId) -> Option<FunctionId> {
        let attribute = self
            .checker
            .program
            .attribute(self.checker.program[root].declared.attributes, AttributeKind::PatchConstantFunc)?;
        let name = self.checker.program.string(attribute, 0)?;
        let found = self.defined_functions(Some(name)).pop();
        if found.is_none() {
            self.checker.error(
                Code::InvalidEntryPoint,
                attribute.span,
                format!("the patch constant function `{}` is not defined", self.checker.name(name)),
            );
        }
        found
    }

    /// Walks the calls depth first, with a stack of its own: a chain of calls may be as long as the file.
    /// As in DXC, a dead call closes a cycle too.
    fn check_cycles(&mut self, start: CallSite) {
        let mut path: Vec<Step> = Vec::new();
        let mut next = Some(start);
        loop {
            let is_folded = next.and_then(|site| site.call).is_some_and(|call| self.checker.fold_call(call));
            match next.map(|call| (call.callee, call.span, self.visits[call.callee])) {
                _ if is_folded => {}
                Some((function, _, Visit::New)) => {
                    self.visits[function] = Visit::OnPath;
                    path.push(Step { function, calls_followed: 0 });
                }
                Some((function, span, Visit::OnPath)) => {
                    let cycle =
                        path.iter().map(|step| step.function).skip_while(|&step| step != function).chain([function]);
                    let names: Vec<_> =
                        cycle.map(|step| format!("`{}`", self.checker.speller().function_name(step))).collect();
                    let error = Diagnostic::error(
                        Code::Recursion,
                        span,
                        format!("{} is recursive, which a shader cannot be", names[0]),
                    );
                    let error = error.label(self.checker.program[function].declared.span, "defined here");
                    self.checker.report(error.note(format!("the cycle is {}", names.join(" -> "))));
                }
                Some((.., Visit::Done)) => {}
                None => self.visits[path.pop().map_or(start.callee, |step| step.function)] = Visit::Done,
            }
            let Some(step) = path.last_mut() else { return };
            next = self.checker.functions[step.function].calls.get(step.calls_followed).copied();
            step.calls_followed += 1;
        }
    }

    /// Checks each function that the module will hold.
    fn check_live(&mut self, mut waiting: Vec<CallSite>) {
        let mut is_seen = vec![false; self.checker.program.functions.len()];
        waiting.reverse();
        while let Some(CallSite { callee, call, span, is_dead, .. }) = waiting.pop() {
            let is_folded = call.is_some_and(|call| !matches!(self.checker.program[call].kind, ExprKind::Call { .. }));
            if !is_dead && !is_folded && !std::mem::replace(&mut is_seen[callee.index()], true) {
                self.check_reached(callee, span);
                waiting.extend(self.checker.functions[callee].calls.iter().rev());
            }
        }
    }

    fn check_reached(&mut self, function: FunctionId, span: Span) {
        let Function { declared, body, .. } = self.checker.program[function];
        let first = self.checker.reporter.reported().len();
        self.checker.functions.take_faults(function).into_iter().for_each(|fault| self.checker.report(fault));
        self.checker.mark_uses(function, first);
        let is_inline = |it: &Attribute| matches!(it.kind, AttributeKind::ExtInstruction | AttributeKind::ExtTypeDef);
        if body.is_none() && !self.checker.program[declared.attributes].iter().any(is_inline) {
            let message = format!("`{}` is called but never defined", self.checker.speller().function_name(function));
            self.checker.report(
                Diagnostic::error(Code::UndefinedFunction, span, message).label(declared.span, "declared here"),
            );
        }
    }
}
