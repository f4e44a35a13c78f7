//! Structs, classes and interfaces: their declaration, completion and bases.

use rustc_hash::FxHashSet;

use super::attribute::Sites;
use super::checker::Checker;
use super::classes::{ClassDefinition, ClassState, Holder};
use super::critic::Critic;
use super::scope::{Binding, Entity, Lazy, ScopeId, ScopeKind, Want};
use super::template::{Instance, label_of};
use super::type_spec::Qualified;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, Modifiers};

impl Checker<'_> {
    pub(super) fn new_class(&mut self, name: ast::Name, parent: ScopeId, origin: Option<Instance>) -> StructId {
        let (qualifier, attributes) = (self.qualifier(parent), List::default());
        let class = Struct {
            name: name.symbol,
            span: name.span,
            qualifier,
            fields: Vec::new(),
            attributes,
            is_complete: false,
            instance_label: origin.as_ref().map(|origin| label_of(&self.program, name.symbol, &origin.arguments)),
            composition: Default::default(),
        };
        let class = self.program.structs.add(class);
        if parent != ScopeId::GLOBAL {
            self.scopes.note_unbound(name.symbol);
        }
        let ty = self.intern(Type::Struct(class));
        self.classes.add(self.scopes.open(parent, ScopeKind::Class(class)), ty, origin);
        class
    }

    /// A struct that HLSL declares, such as `RayDesc`.
    pub(super) fn builtin_struct(&mut self, name: &'static str, fields: &[(&str, TypeId)]) -> TypeId {
        if let Some(class) = self.classes.builtin(name) {
            return self.classes[class].ty;
        }
        let symbol = self.interner.intern(name);
        let class = self.new_class(ast::Name { symbol, span: Span::NONE }, ScopeId::GLOBAL, None);
        for &(name, ty) in fields {
            let name = self.interner.intern(name);
            let entity = self
                .program
                .add_field(class, Field { declared: plain_field(name, Span::NONE, ty), is_base: false, bits: None });
            self.scopes.bind(self.classes[class].scope, name, Binding { entity, span: Span::NONE });
        }
        self.close_class(class);
        self.classes.name_builtin(name, class);
        self.classes[class].ty
    }

    /// Declares or defines a struct, or finds the one that `struct S` names.
    pub(super) fn record_type(
        &mut self,
        id: ast::RecordId,
        attributes: ast::List<ast::Attribute>,
        stands_alone: bool,
    ) -> TypeId {
        let record = self.ast[id];
        let name = record.name.name;
        let earlier = match record.name.path {
            Some(path) => Some(self.resolve_path(path, Want::TypeOrScope).entity),
            None if record.members.is_none() && !stands_alone => self.lookup(name, Want::TypeOrScope),
            None => self.declared_here(name.symbol).map(|binding| binding.entity),
        };
        let class = match earlier {
            Some(Entity::Type(found)) if let Type::Struct(class) = self.program.ty(found.ty) => class,
            Some(entity) if record.name.path.is_some() || record.members.is_none() && !stands_alone => {
                return self.entity_type(entity, name).ty;
            }
            _ => {
                let parent = self.scope_for_class();
                let class = self.new_class(name, parent, None);
                self.declare(name, Entity::Type(Qualified::plain(self.classes[class].ty)));
                class
            }
        };
        if record.members.is_none() {
        } else if self.program[class].name != name.symbol {
            let message =
                format!("`{}` is an alias, and a struct is defined under its own name", self.name(name.symbol));
            self.error(Code::InvalidDeclaration, name.span, message);
        } else if !matches!(self.classes[class].state, ClassState::Undefined) {
            let earlier = self.program[class].span;
            self.critic().report_redefinition(name, earlier);
        } else if stands_alone && name.symbol == Symbol::EMPTY {
            self.define_class(class, id, attributes);
            self.adopt_anonymous(class);
        } else if stands_alone && self.declaring_class().is_some() && self.scopes.in_instance() {
            self.classes.defer(class, ClassDefinition { record: id, attributes });
        } else {
            self.templates.note_specialization(self.classes[class].origin.as_ref());
            self.define_class(class, id, attributes);
        }
        self.classes[class].ty
    }

    /// Makes `struct { ... };` a field of the struct around it.
    fn adopt_anonymous(&mut self, class: StructId) {
        let span = self.program[class].span;
        let Some(outer) = self.declaring_class() else {
            return self.warn(Code::NothingDeclared, span, "this struct has no name and declares no variable");
        };
        let field = self.program[outer].fields.len() as u32;
        self.program.add_field(
            outer,
            Field { declared: plain_field(Symbol::EMPTY, span, self.classes[class].ty), is_base: false, bits: None },
        );
        self.classes.set_holder(class, Holder { class: outer, field });
        let mut waiting = vec![class];
        while let Some(inner) = waiting.pop() {
            for (index, Field { declared, is_base, .. }) in (0..).zip(self.program[inner].fields.clone()) {
                match self.program.ty(declared.ty) {
                    Type::Struct(nested) if declared.name == Symbol::EMPTY && !is_base => waiting.push(nested),
                    _ => self
                        .declare(ast::Name { symbol: declared.name, span: declared.span }, Entity::Field(inner, index)),
                }
            }
        }
    }

    /// The scope around a class that is declared here. A local class keeps sight of the function's types and constants.
    fn scope_for_class(&mut self) -> ScopeId {
        if !self.declares_locals() {
            return self.scopes.current();
        }
        let program = &self.program;
        let needs_frame = |variable: VariableId| {
            let Variable { declared, storage, initializer, .. } = program[variable];
            let is_folded = declared.modifiers.contains(Modifiers::CONST)
                && initializer.is_some_and(|it| program.literal(it).is_some());
            storage == Storage::Parameter || storage == Storage::Local && !is_folded
        };
        self.scopes.capture_locals(|entity| !matches!(entity, Entity::Variable(variable) if needs_frame(variable)))
    }

    pub(super) fn define_class(&mut self, class: StructId, id: ast::RecordId, attributes: ast::List<ast::Attribute>) {
        let (record, scope) = (self.ast[id], self.classes[class].scope);
        if record.keyword == ast::RecordKeyword::Union {
            self.error(Code::Unsupported, record.span, "HLSL has no unions");
        }
        let is_nested =
            self.declaring_class().is_some_and(|it| matches!(self.classes[it].state, ClassState::InProgress));
        let first_method = self.functions.deferred_count();
        self.classes.begin(class, record.keyword == ast::RecordKeyword::Interface);
        self.program.structs[class].span = record.name.name.span.or(record.span);
        self.within(scope, |this| {
            this.program.structs[class].attributes =
                this.attributes(List::default(), &[attributes, record.attributes], Sites::STRUCT);
            for &ast::Base { ty, names, packs } in &this.ast[record.bases] {
                let is_dependent = this.ast[names].iter().any(|name| this.scopes.is_parameter(this.ast, name.symbol));
                let mut add = |this: &mut Self| this.add_base(class, ty, is_dependent);
                match packs {
                    Some(packs) => this.expand(packs, this.ast[ty].span, &mut add),
                    None => add(this),
                }
            }
            let members = record.members.unwrap_or_default();
            for (read, &member) in (1..).zip(&this.ast[members]) {
                this.classes
                    .set_later_members(class, ast::List::new(members.range().start + read, members.len() - read));
                this.declaration(member);
            }
        });
        self.close_class(class);
        if !is_nested {
            for method in self.functions.take_deferred(first_method) {
                self.check_body(method);
            }
        }
    }

    /// For a body that is checked before its class is complete: makes an error of each name that the class has yet to
    /// declare, so that it does not find another meaning.
    pub(super) fn hide_later_members(&mut self) {
        let ast = self.ast;
        let classes = self.scopes.chain(self.scopes.current()).filter_map(|scope| match self.scopes[scope].kind {
            ScopeKind::Class(class) => Some(self.classes[class].later_members),
            _ => None,
        });
        let names: Vec<_> = classes.flat_map(|members| &ast[members]).flat_map(|&it| ast.declared_names(it)).collect();
        for name in names.into_iter().filter(|name| name.symbol != Symbol::EMPTY) {
            self.scopes
                .bind_local(name.symbol, Binding { entity: Entity::Lazy(Lazy::Later(name.span)), span: name.span });
        }
    }

    fn close_class(&mut self, class: StructId) {
        self.classes.close(class);
        self.program.complete_struct(class);
        let (ty, span) = (self.classes[class].ty, self.program[class].span);
        if self.program.weight(ty) > limits::TYPE_SCALARS {
            let message = format!("this struct holds more than the limit of {} scalars", limits::TYPE_SCALARS);
            self.error(Code::LimitExceeded, span, message);
        } else if !self.critic().too_deep(ty, span) {
            return;
        }
        self.program.give_up_struct(class);
        self.classes.give_up(class);
    }

    fn add_base(&mut self, class: StructId, written: ast::TypeId, is_dependent: bool) {
        let (ty, span) = (self.resolve_type(written).ty, self.ast[written].span);
        match self.program.ty(ty) {
            Type::Struct(base) if self.complete(ty, span) && !self.critic().inherits_twice(class, base, span) => {
                if self.classes.inherit(class, base, is_dependent) {
                    self.program.add_field(
                        class,
                        Field { declared: plain_field(Symbol::EMPTY, span, ty), is_base: true, bits: None },
                    );
                }
                return;
            }
            Type::Struct(_) | Type::Error => {}
            _ => self.error(
                Code::InvalidType,
                span,
                format!("`{}` is not a struct, so it cannot be a base", self.type_name(ty)),
            ),
        }
        self.classes.mark_damaged(class);
    }

    /// Notes that a member of the class being declared was lost to a syntax error.
    pub(super) fn mark_damaged(&mut self) {
        if let Some(class) = self.declaring_class() {
            self.classes.mark_damaged(class);
        }
    }

    /// Defines a class that waits to be needed.
    fn realize(&mut self, class: StructId, span: Span) -> ClassState {
        let state = self.classes[class].state;
        if matches!(state, ClassState::InProgress | ClassState::Complete) {
            return state;
        }
        let ty = self.classes[class].ty;
        let define = |this: &mut Self| {
            let definition = match state {
                ClassState::Deferred(definition) => Some(definition),
                _ => this.class_definition(class, span),
            };
            if let Some(ClassDefinition { record, attributes }) = definition {
                this.within(ScopeId::GLOBAL, |this| this.define_class(class, record, attributes));
            }
        };
        self.for_good(|this| this.instantiate(span, |this| this.type_name(ty), define));
        self.classes[class].state
    }

    /// Makes the members of a class visible, as far as they have been declared, or reports that it has none.
    pub(super) fn open_class(&mut self, class: StructId, span: Span) -> bool {
        matches!(self.realize(class, span), ClassState::InProgress | ClassState::Complete)
            || self.critic().refuse_incomplete(class, span)
    }

    fn incomplete_class(&mut self, ty: TypeId, span: Span) -> Option<StructId> {
        let Type::Struct(class) = self.program.ty(self.program.array_element(ty)) else { return None };
        (!matches!(self.realize(class, span), ClassState::Complete)).then_some(class)
    }

    pub(super) fn try_complete(&mut self, ty: TypeId) -> bool {
        self.incomplete_class(ty, Span::NONE).is_none()
    }

    /// Makes sure that a type has a definition, or reports that it has none.
    #[inline]
    pub(super) fn complete(&mut self, ty: TypeId, span: Span) -> bool {
        ty.numeric().is_some()
            || self.incomplete_class(ty, span).is_none_or(|class| self.critic().refuse_incomplete(class, span))
    }

    /// The fields that lead from a type to one of its bases.
    pub(super) fn base_path(&self, from: TypeId, base: StructId) -> smallvec::SmallVec<[u32; 4]> {
        let Type::Struct(class) = self.program.ty(from) else { return Default::default() };
        self.classes.base_path(class, base)
    }

    /// The class `to`, if it is a base of `from`.
    pub(super) fn inherited(&self, from: TypeId, to: TypeId) -> Option<StructId> {
        let (Type::Struct(class), Type::Struct(base)) = (self.program.ty(from), self.program.ty(to)) else {
            return None;
        };
        (class != base && self.classes.derives_from(class, base)).then_some(base)
    }

    pub(super) fn upcast(&mut self, expr: ExprId, base: StructId) -> ExprId {
        self.base_path(self.type_of(expr), base).into_iter().fold(expr, |base, index| {
            self.add(
                ExprKind::Field { base, index },
                self.program.field(self.type_of(base), index).declared.ty,
                self.span_of(expr),
            )
        })
    }
}

impl Critic<'_, '_> {
    /// Reports a type that nothing more may be nested around.
    pub(super) fn too_deep(&mut self, ty: TypeId, span: Span) -> bool {
        let too_deep = self.program.depth(ty) >= limits::TYPE_DEPTH;
        if too_deep {
            let message = format!("arrays and structs are nested deeper than the limit of {}", limits::TYPE_DEPTH);
            self.reporter.error(Code::LimitExceeded, span, message);
        }
        too_deep
    }

    /// Reports a base that would give `class` two of something, of which no name or conversion could choose one.
    fn inherits_twice(&mut self, class: StructId, base: StructId, span: Span) -> bool {
        if self.classes[class].bases.is_empty() {
            return false;
        }
        let earlier: FxHashSet<_> = self.classes.ancestors(class).into_iter().collect();
        let repeated = [base].into_iter().chain(self.classes.ancestors(base)).find(|it| earlier.contains(it));
        if let Some(repeated) = repeated {
            let message =
                format!("this struct would inherit from `{}` twice", self.speller.type_name(self.classes[repeated].ty));
            self.reporter.error(Code::InvalidType, span, message);
        }
        repeated.is_some()
    }

    #[cold]
    fn refuse_incomplete(&mut self, class: StructId, span: Span) -> bool {
        if !self.reporter.fails_quietly() {
            let info = &self.classes[class];
            let problem = if matches!(info.state, ClassState::InProgress) {
                "is used before its end"
            } else {
                "has no definition"
            };
            let error =
                Diagnostic::error(Code::InvalidType, span, format!("`{}` {problem}", self.speller.type_name(info.ty)));
            self.reporter.report(error.label(self.program[class].span, "declared here"));
        }
        false
    }
}

impl Program {
    pub(super) fn add_field(&mut self, class: StructId, field: Field) -> Entity {
        let fields = &mut self.structs[class].fields;
        fields.push(field);
        Entity::Field(class, fields.len() as u32 - 1)
    }
}

fn plain_field(name: Symbol, span: Span, ty: TypeId) -> Declared {
    Declared {
        name,
        span,
        ty,
        modifiers: Modifiers::empty(),
        attributes: List::default(),
        annotations: List::default(),
    }
}
