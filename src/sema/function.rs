//! Functions and methods: their declarations, signatures and bodies.

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use super::annotation::Bearer;
use super::attribute::Sites;
use super::body::Body;
use super::checker::Checker;
use super::classes::ClassState;
use super::functions::{FunctionInfo, FunctionSource};
use super::overload::{Fit, Overload};
use super::path::Prefix;
use super::scope::{Binding, Entity, Lazy, ScopeId, ScopeKind, Target};
use super::template::{Instance, Pack};
use super::type_spec::Qualified;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, Modifiers};

#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub declared: Declared,
    pub parameters: List<VariableId>,
}

impl<'a> Checker<'a> {
    pub(super) fn function_declaration(&mut self, declaration: ast::DeclId, function: ast::FunctionId) {
        let written = self.ast[function];
        let (name, mut source) =
            (written.name.name, FunctionSource { scope: self.scopes.current(), declaration, function });
        if let Some(path) = written.name.path {
            let Some(Prefix::Scope(scope)) = self.resolve_prefix(path) else { return };
            source.scope = scope;
        } else if self.declares_locals() && written.body.is_some() {
            return self.error(Code::InvalidDeclaration, name.span, "a function cannot be defined inside another");
        } else if self.declares_locals() {
            return self.local_prototype(source);
        } else if self.declaring_class().is_some() && self.scopes.in_instance() {
            let method = self.new_function(source, None);
            self.functions.set_lazy(method, true);
            self.mention_function(name, method);
            return self.add_overload(name, Overload::Function(method));
        }
        let signature = self.resolve_signature(source);
        let function = match self.redeclared(source, signature) {
            Some(earlier) => earlier,
            None if written.name.path.is_some() => {
                let message = format!("this `{}` matches no earlier declaration", self.name(name.symbol));
                return self.error(Code::InvalidDeclaration, name.span, message);
            }
            None => {
                let function = self.new_function(source, None);
                self.adopt_signature(function, signature);
                self.add_overload(name, Overload::Function(function));
                function
            }
        };
        self.mention_function(name, function);
        if written.body.is_some() && self.define_function(function, source, signature) {
            if self.dialect.is_library {
                self.suspect(suspect::declarations::entry_attribute(&self.program, &self.program[function].declared));
            }
            if self.declaring_class().is_some() {
                self.functions.defer(function);
            } else {
                self.check_body(function);
            }
        }
    }

    pub(super) fn mention_function(&mut self, name: ast::Name, function: FunctionId) {
        let first = self.ast[self.functions[function].source.function].name.name.span;
        self.mention(name, first, Target::Function(function));
    }

    /// A prototype in a function declares a function of the enclosing namespace.
    fn local_prototype(&mut self, source: FunctionSource) {
        let namespace = self.scopes.namespace_of(source.scope);
        self.within(namespace, |this| this.function_declaration(source.declaration, source.function));
        let written = &self.ast[source.function];
        let (name, result) = (written.name.name, self.probe(|this| this.resolve_type(written.return_type).ty));
        self.suspect(result.and_then(|result| suspect::declarations::local_prototype(self.ast, written, result)));
        self.redeclare(name, self.scopes.own(namespace, name.symbol).map_or(Entity::Error, |binding| binding.entity));
    }

    pub(super) fn new_function(&mut self, source: FunctionSource, origin: Option<Instance>) -> FunctionId {
        let (written, owner) = (&self.ast[source.function], self.scopes.class_of(source.scope));
        let (name, modifiers) = (written.name.name, self.ast[written.return_type].modifiers);
        let (attributes, annotations) = (List::default(), List::default());
        let function = Function {
            declared: Declared {
                name: name.symbol,
                span: name.span,
                ty: TypeId::ERROR,
                modifiers,
                attributes,
                annotations,
            },
            qualifier: self.qualifier(source.scope),
            parameters: List::default(),
            owner,
            has_this: owner.is_some() && !modifiers.contains(Modifiers::STATIC),
            changes_object: false,
            body: None,
            patch_constant_function: None,
        };
        let function = self.program.functions.add(function);
        if let Some(class) = owner.filter(|_| written.is_conversion && origin.is_none()) {
            self.classes.add_conversion(class, function);
        }
        self.functions.add(self.ast, source, origin);
        function
    }

    pub(super) fn add_overload(&mut self, name: ast::Name, overload: Overload) {
        match self.declared_here(name.symbol) {
            Some(Binding { entity: Entity::Functions(set), .. }) => {
                self.overloads.push(set, overload);
                self.scopes.note_overload(name.symbol);
            }
            _ => {
                let set = self.overloads.new_set(Some(overload));
                self.declare(name, Entity::Functions(set));
            }
        }
    }

    /// The overloads that the scope of a declaration already has under its name, and that may have its parameters.
    fn siblings(&mut self, source: FunctionSource, signature: Signature) -> SmallVec<[Overload; 8]> {
        match self.scopes.own(self.scopes.declaring(source.scope), self.ast[source.function].name.name.symbol) {
            Some(Binding { entity: Entity::Functions(set), .. }) => {
                let types: SmallVec<[_; 8]> =
                    self.program[signature.parameters].iter().map(|&it| self.program[it].declared.ty).collect();
                self.candidates(set, &types, Fit::Exact)
            }
            _ => SmallVec::new(),
        }
    }

    /// The function that a declaration declares again.
    pub(super) fn redeclared(&mut self, source: FunctionSource, signature: Signature) -> Option<FunctionId> {
        let earlier = self.siblings(source, signature).into_iter().find_map(|overload| {
            let Overload::Function(function) = overload else { return None };
            let is_own =
                self.scopes.declaring(self.functions[function].source.scope) == self.scopes.declaring(source.scope);
            (is_own && self.same_parameters(function, source, signature)).then_some(function)
        })?;
        let (old, new) = (self.program[earlier].declared, signature.declared);
        let deduces =
            [self.functions[earlier].source, source].map(|it| self.ast.deduces_result(&self.ast[it.function]));
        let differs = if deduces.contains(&true) { deduces.contains(&false) } else { old.ty != new.ty };
        if differs && !old.ty.is_error() && !new.ty.is_error() {
            let message = format!("`{}` is declared again with another result type", self.name(new.name));
            self.report(
                Diagnostic::error(Code::Redefinition, new.span, message).label(old.span, "first declared here"),
            );
        }
        Some(earlier)
    }

    pub(super) fn same_parameters(
        &mut self,
        function: FunctionId,
        source: FunctionSource,
        signature: Signature,
    ) -> bool {
        let (old, new) = (&self.ast[self.functions[function].source.function], &self.ast[source.function]);
        let has_pack = [old, new].iter().any(|it| self.ast[it.params].iter().any(|it| it.packs.is_some()));
        if old.params.len() != new.params.len() && !has_pack || old.is_const != new.is_const {
            return false;
        }
        self.signature(function);
        let key = |&parameter: &VariableId| {
            let Declared { ty, modifiers, .. } = self.program[parameter].declared;
            (!ty.is_error()).then_some((ty, modifiers & (Modifiers::IN | Modifiers::OUT)))
        };
        let mut pairs = self.program[self.program[function].parameters].iter().zip(&self.program[signature.parameters]);
        self.program[function].parameters.len() == signature.parameters.len()
            && pairs.all(|(a, b)| key(a).is_some() && key(a) == key(b))
            && (!new.is_conversion || self.program[function].declared.ty == signature.declared.ty)
    }

    /// Gives a function its definition, unless it has one. That of a template gives way to an explicit specialization.
    pub(super) fn define_function(
        &mut self,
        function: FunctionId,
        source: FunctionSource,
        mut signature: Signature,
    ) -> bool {
        let (info, earlier) = (&self.functions[function], self.program[function].declared);
        if info.source.function != source.function {
            if info.definition.is_some() && !info.is_lazy {
                self.report_redefinition(self.ast[source.function].name.name, earlier.span);
                return false;
            }
            // Attributes and `export` may stand on either declaration.
            let attributes = [&self.program[signature.declared.attributes], &self.program[earlier.attributes]].concat();
            if info.origin.is_none() {
                self.refuse_contradictions(&attributes);
                self.refuse_other_defaults(function, source, signature);
            }
            signature.declared.attributes = List::store(&mut self.program.attribute_lists, &attributes);
            signature.declared.modifiers |= earlier.modifiers & Modifiers::EXPORT;
            self.adopt_signature(function, signature);
            self.functions.set_awaits_result(function, self.ast.deduces_result(&self.ast[source.function]));
        }
        self.functions.set_definition(function, Some(source));
        true
    }

    /// Calls take a default argument from the first declaration, so a definition that repeats one must agree.
    fn refuse_other_defaults(&mut self, function: FunctionId, definition: FunctionSource, signature: Signature) {
        let (ast, first) = (self.ast, self.functions[function].source);
        let pairs = ast[ast[first.function].params].iter().zip(&ast[ast[definition.function].params]);
        for (index, (old, new)) in pairs.take_while(|(old, new)| old.packs.or(new.packs).is_none()).enumerate() {
            let (Some(old), Some(new)) = (old.default, new.default) else { continue };
            let ty = self.program[self.program[signature.parameters][index]].declared.ty;
            let values = [(first.scope, old), (definition.scope, new)].map(|(scope, written)| {
                let value = self
                    .probe(|this| this.within(scope, |this| this.unevaluated(|this| this.initializer(written, ty))));
                self.evaluate(value?)
            });
            if matches!(values, [Some(old), Some(new)] if old != new) {
                let error =
                    Diagnostic::error(Code::Redefinition, ast[new].span, "this parameter has another default already");
                self.report(error.label(ast[old].span, "first given here"));
            }
        }
    }

    pub(super) fn adopt_signature(&mut self, function: FunctionId, signature: Signature) {
        self.functions.note_signature(function);
        self.program.functions[function].declared = signature.declared;
        self.program.functions[function].parameters = signature.parameters;
    }

    /// Makes sure that a function's result and parameters are known.
    #[inline]
    pub(super) fn signature(&mut self, function: FunctionId) {
        if !self.functions[function].has_signature {
            self.instantiate_signature(function);
        }
    }

    fn instantiate_signature(&mut self, function: FunctionId) {
        let source = self.functions[function].source;
        let resolve = |this: &mut Self| {
            this.instantiate(
                Span::NONE,
                |this| this.speller().function_name(function),
                |this| this.resolve_signature(source),
            )
        };
        let signature = self.for_good(resolve).unwrap_or_else(|| {
            let declared = self.program[function].declared;
            let broken =
                self.program.variables.add(Variable { declared, storage: Storage::Parameter, initializer: None });
            Signature {
                declared,
                parameters: List::store(
                    &mut self.program.variable_lists,
                    &vec![broken; self.ast[source.function].params.len()],
                ),
            }
        });
        self.adopt_signature(function, signature);
    }

    pub(super) fn resolve_signature(&mut self, source: FunctionSource) -> Signature {
        let (declaration, written) = (&self.ast[source.declaration], &self.ast[source.function]);
        self.within(source.scope, |this| {
            this.context.pack_matrix = declaration.pack_matrix;
            let is_auto = this.ast.is_auto(written.return_type) && !written.is_conversion;
            let leading = (!is_auto).then(|| this.resolve_type(written.return_type));
            let mut parameters = SmallVec::<[VariableId; 8]>::new();
            this.ast[written.params].iter().for_each(|parameter| this.add_parameters(parameter, &mut parameters));
            let result = leading.unwrap_or_else(|| this.auto_result(written));
            let ty = this.with_dimensions(result.ty, written.return_dimensions);
            let declared = Declared {
                name: written.name.name.symbol,
                span: written.name.name.span,
                ty,
                modifiers: this.with_packing(ty, result.modifiers),
                attributes: this.attributes(result.attributes, &[declaration.attributes], Sites::FUNCTION),
                annotations: this.annotations(written.annotations, Bearer::Other),
            };
            this.suspect(suspect::declarations::declared(this, &declared));
            Signature { declared, parameters: List::store(&mut this.program.variable_lists, &parameters) }
        })
    }

    /// The type after `->`. Without one, `void` stands in until the body is checked.
    fn auto_result(&mut self, written: &ast::Function) -> Qualified {
        let result = written.trailing_type.map_or(Qualified::plain(TypeId::VOID), |ty| self.resolve_type(ty));
        Qualified { modifiers: result.modifiers | self.ast[written.return_type].modifiers, ..result }
    }

    /// Adds the parameter, or those of a pack.
    fn add_parameters(&mut self, written: &ast::Param, parameters: &mut SmallVec<[VariableId; 8]>) {
        let first = parameters.len();
        match written.packs {
            Some(packs) => self.expand(packs, written.span, &mut |this| parameters.push(this.parameter(written))),
            None => parameters.push(self.parameter(written)),
        }
        // A later parameter may name this one in `decltype`.
        if let Some(name) = written.name.filter(|name| name.symbol != Symbol::EMPTY) {
            let entity = self.parameter_entity(written, &parameters[first..]);
            self.declare_parameter(name, entity);
        }
    }

    fn parameter_entity(&mut self, written: &ast::Param, variables: &[VariableId]) -> Entity {
        match *variables {
            [only] if written.packs.is_none() || self.program[only].declared.ty.is_error() => Entity::Variable(only),
            _ => Entity::Lazy(Lazy::Pack(Pack::Parameters(List::store(&mut self.program.variable_lists, variables)))),
        }
    }

    /// Each parameter that `source` writes, with the indices of the function's parameters that it stands for.
    fn written_parameters(
        &self,
        function: FunctionId,
        source: FunctionSource,
    ) -> impl Iterator<Item = (&'a ast::Param, Range<usize>)> + use<'a> {
        let written = &self.ast[self.ast[source.function].params];
        let (total, mut next) = (self.program[function].parameters.len(), 0);
        written.iter().map(move |parameter| {
            let length = if parameter.packs.is_some() { (total + 1).saturating_sub(written.len()) } else { 1 };
            let end = total.min(next + length);
            (parameter, std::mem::replace(&mut next, end)..end)
        })
    }

    fn parameter(&mut self, written: &ast::Param) -> VariableId {
        let base = self.resolve_type(written.ty);
        let name = written.name.unwrap_or(ast::Name { symbol: Symbol::EMPTY, span: written.span });
        let mut ty = self.with_dimensions(base.ty, written.dimensions);
        if ty == TypeId::VOID {
            ty = self.fail_type(Code::InvalidType, name.span, "a parameter cannot have type `void`");
        }
        self.refuse_volatile(written.ty);
        let mut modifiers = self.with_packing(ty, base.modifiers);
        if modifiers.contains(Modifiers::GROUPSHARED) {
            if !self.since_202x() {
                self.warn(Code::GroupSharedParameter, name.span, "a `groupshared` parameter belongs to HLSL 202x");
            }
            modifiers |= Modifiers::IN | Modifiers::OUT;
        } else if !modifiers.contains(Modifiers::OUT) {
            modifiers |= Modifiers::IN;
        }
        let attributes = self.attributes(base.attributes, &[written.attributes], Sites::PARAMETER);
        let declared = Declared {
            name: name.symbol,
            span: name.span,
            ty,
            modifiers,
            attributes,
            annotations: self.annotations(written.annotations, Bearer::Other),
        };
        self.suspect(suspect::declarations::declared(self, &declared));
        self.program.variables.add(Variable { declared, storage: Storage::Parameter, initializer: None })
    }

    pub(super) fn has_broken_signature(&self, function: FunctionId) -> bool {
        self.program[self.program[function].parameters].iter().any(|&it| self.program[it].declared.ty.is_error())
    }

    pub(super) fn is_const_method(&self, function: FunctionId) -> bool {
        self.ast[self.functions[function].source.function].is_const
    }

    /// How many arguments a call may pass. With a pack, [`Self::takes_count`] knows better.
    pub(super) fn arity(&self, overload: Overload) -> RangeInclusive<usize> {
        let (first, definition) = match overload {
            Overload::Function(function) => (self.functions[function].source, self.functions[function].definition),
            Overload::Template(template) => (self.function_source(template), None),
        };
        let parameters = |source: FunctionSource| &self.ast[self.ast[source.function].params];
        let singles = |source| parameters(source).iter().filter(|it| it.packs.is_none());
        let required = |source| singles(source).rev().skip_while(|it| it.default.is_some()).count();
        let most = if singles(first).count() == parameters(first).len() { parameters(first).len() } else { usize::MAX };
        required(first).min(definition.map_or(usize::MAX, required))..=most
    }

    /// Whether a function that has its signature takes this many arguments.
    pub(super) fn takes_count(&self, function: FunctionId, count: usize) -> bool {
        let most = self.program[function].parameters.len();
        count <= most && (count..most).all(|index| self.written_default(function, index).is_some())
    }

    fn written_default(&self, function: FunctionId, index: usize) -> Option<(ScopeId, ast::ExprId)> {
        let FunctionInfo { source, definition, .. } = self.functions[function];
        [source].into_iter().chain(definition).find_map(|it| {
            let (parameter, _) = self.written_parameters(function, it).find(|(_, indices)| indices.contains(&index))?;
            Some((it.scope, parameter.default?))
        })
    }

    /// A default argument is checked anew at each call, as the function's declaration sees it.
    pub(super) fn default_argument(&mut self, function: FunctionId, index: usize, call: Span) -> ExprId {
        self.templates.count_default_argument();
        let Some((scope, written)) = self.written_default(function, index) else { return self.invalid() };
        let ty = self.program[self.program[self.program[function].parameters][index]].declared.ty;
        let check = |this: &mut Self| this.within(scope, |this| this.initializer(written, ty));
        self.instantiate(call, |this| this.speller().function_name(function), check).unwrap_or(self.invalid())
    }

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
            (this.context.function, this.context.in_const_method) = (Some(function), this.is_const_method(function));
            this.complete(declared.ty, declared.span);
            if this.ast.shows_body(written) {
                this.hide_later_members();
            }
            let outer = this.scopes.enter_block();
            for (parameter, indices) in this.written_parameters(function, source) {
                let variables = SmallVec::<[_; 4]>::from_slice(&this.program[parameters][indices]);
                let is_whole = variables.iter().all(|&variable| {
                    let Declared { span, ty, .. } = this.program[variable].declared;
                    this.complete(ty, span)
                });
                let entity = if is_whole { this.parameter_entity(parameter, &variables) } else { Entity::Error };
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
