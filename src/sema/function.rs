//! Declarations of functions and methods: their overloads, redeclarations and definitions.

use smallvec::SmallVec;

use super::checker::Checker;
use super::functions::FunctionSource;
use super::overload::{Fit, Overload};
use super::path::Prefix;
use super::scope::{Binding, Entity, Target};
use super::signature::Signature;
use super::template::Instance;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::ast::{self, Modifiers};

impl Checker<'_> {
    /// Gives the function that is declared, unless the declaration is in error.
    pub(super) fn function_declaration(
        &mut self,
        declaration: ast::DeclId,
        function: ast::FunctionId,
    ) -> Option<FunctionId> {
        let written = self.ast[function];
        let (name, mut source) =
            (written.name.name, FunctionSource { scope: self.scopes.current(), declaration, function });
        if let Some(path) = written.name.path {
            let Some(Prefix::Scope(scope)) = self.resolve_prefix(path) else { return None };
            source.scope = scope;
        } else if self.declares_locals() && written.body.is_some() {
            self.error(Code::InvalidDeclaration, name.span, "a function cannot be defined inside another");
            return None;
        } else if self.declares_locals() {
            return self.local_prototype(source);
        } else if self.declaring_class().is_some() && self.scopes.in_instance() {
            let method = self.new_function(source, None);
            self.functions.set_lazy(method, true);
            self.mention_function(name, method);
            self.add_overload(name, Overload::Function(method));
            return Some(method);
        }
        let signature = self.resolve_signature(source);
        let function = match self.redeclared(source, signature) {
            Some(earlier) => earlier,
            None if written.name.path.is_some() => {
                let message = format!("this `{}` matches no earlier declaration", self.name(name.symbol));
                self.error(Code::InvalidDeclaration, name.span, message);
                return None;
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
        Some(function)
    }

    pub(super) fn mention_function(&mut self, name: ast::Name, function: FunctionId) {
        let first = self.ast[self.functions[function].source.function].name.name.span;
        self.mention(name, first, Target::Function(function));
    }

    /// A prototype in a function declares a function of the enclosing namespace, and hides its other overloads.
    fn local_prototype(&mut self, source: FunctionSource) -> Option<FunctionId> {
        let namespace = self.scopes.namespace_of(source.scope);
        let function = self.within(namespace, |this| this.function_declaration(source.declaration, source.function));
        let written = &self.ast[source.function];
        let (name, result) = (written.name.name, self.probe(|this| this.resolve_type(written.return_type).ty));
        self.suspect(result.and_then(|result| suspect::declarations::local_prototype(self.ast, written, result)));
        let entity = function.map_or(Entity::Error, |function| {
            let set = self.overloads_here(name.symbol);
            self.overloads.add_local_prototype(set, function);
            Entity::Functions(set)
        });
        self.redeclare(name, entity);
        function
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
                let name = self.ast[source.function].name.name;
                self.critic().report_redefinition(name, earlier.span);
                return false;
            }
            // Attributes and `export` may stand on either declaration.
            let attributes = [&self.program[signature.declared.attributes], &self.program[earlier.attributes]].concat();
            if info.origin.is_none() {
                self.critic().refuse_contradictions(&attributes);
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
}
