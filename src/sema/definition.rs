//! When the body of a function is checked, and the result type that an `auto` function takes from it.

use smallvec::SmallVec;

use super::body::Body;
use super::checker::Checker;
use super::classes::ClassState;
use super::functions::FunctionInfo;
use super::scope::{Entity, ScopeKind};
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast;

impl Checker<'_> {
    pub(super) fn check_body(&mut self, function: FunctionId) {
        let Some(source) = self.functions[function].definition.filter(|_| !self.functions[function].is_checked) else {
            return;
        };
        let written = &self.ast[source.function];
        if written.is_hollow {
            return self.mutations.note_unknown_body(&self.program, function);
        }
        let is_wanted =
            |&body: &ast::StmtId| self.ast.shows_body(written) || !self.is_out_of_focus(self.ast[body].span);
        let Some(body) = written.body.filter(is_wanted) else { return };
        self.functions.note_check(function);
        let Function { declared, parameters, .. } = self.program[function];
        let body = self.within(source.scope, |this| {
            (this.context.function, this.context.in_const_method) =
                (Some(function), this.prototypes().is_const_method(function));
            this.complete(declared.ty, declared.span);
            if this.ast.shows_body(written) {
                this.hide_later_members();
            }
            let outer = this.scopes.enter_block();
            for (parameter, indices) in this.prototypes().written_parameters(function, source) {
                let variables = SmallVec::<[_; 4]>::from_slice(&this.program[parameters][indices]);
                let is_whole = variables.iter().all(|&variable| {
                    let Declared { span, ty, .. } = this.program[variable].declared;
                    this.complete(ty, span)
                });
                let entity =
                    if is_whole { this.program.parameter_entity(parameter, &variables) } else { Entity::Error };
                parameter.name.into_iter().for_each(|name| this.redeclare(name, entity));
            }
            let body = Body::check(this, function, body);
            this.scopes.leave(outer);
            body
        });
        self.program.functions[function].body = Some(body);
    }

    /// Checks a body ahead of its turn, for a call at `span` that needs its value or its type.
    pub(super) fn check_body_now(&mut self, function: FunctionId, span: Span) {
        let FunctionInfo { source, is_lazy, is_checked, .. } = self.functions[function];
        // A method sees all of its class. As in C++, only a template's static methods cannot wait for that.
        let is_open = |scope| matches!(self.scopes[scope].kind, ScopeKind::Class(it) if matches!(self.classes[it].state, ClassState::InProgress));
        if is_checked || (self.program[function].has_this || !is_lazy) && self.scopes.chain(source.scope).any(is_open) {
            return;
        }
        let check = |this: &mut Self| {
            if is_lazy && this.functions[function].definition.is_none() {
                this.find_function_definition(function);
            }
            this.check_body(function);
        };
        let span = if is_lazy { span } else { Span::NONE };
        self.for_good(|this| this.instantiate(span, |this| this.speller().function_name(function), check));
    }

    /// The type that a call at `span` gives.
    pub(super) fn result_type(&mut self, function: FunctionId, span: Span) -> TypeId {
        if self.functions[function].awaits_result {
            self.check_body_now(function, span);
        }
        let Declared { ty, span: declared, .. } = self.program[function].declared;
        if !self.functions[function].awaits_result {
            return ty;
        }
        let message = format!("`{}` is called before its result type is known", self.speller().function_name(function));
        let error = Diagnostic::error(Code::InvalidType, span, message);
        self.report(error.label(declared, "this takes the type of its first `return`"));
        TypeId::ERROR
    }

    /// Gives an `auto` function the type that it returns.
    pub(super) fn settle_result(&mut self, function: FunctionId, ty: TypeId) {
        let modifiers = self.with_packing(ty, self.program[function].declared.modifiers);
        let declared = &mut self.program.functions[function].declared;
        (declared.ty, declared.modifiers) = (ty, modifiers);
        self.functions.set_awaits_result(function, false);
    }
}
