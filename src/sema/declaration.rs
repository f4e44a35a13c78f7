//! Checks a declaration: the dispatch, namespaces, aliases and constant buffers.

use smallvec::SmallVec;

use super::annotation::Bearer;
use super::attribute::Sites;
use super::checker::Checker;
use super::path::Prefix;
use super::scope::{Binding, Entity, ScopeId, Want};
use super::type_spec::Qualified;
use super::*;
use crate::diagnostic::Code;
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, DeclKind, Modifiers};

impl Checker<'_> {
    pub(super) fn declarations(&mut self, list: ast::List<ast::DeclId>) {
        self.ast[list].iter().for_each(|&declaration| _ = self.declaration(declaration));
    }

    /// Returns the locals that it declares.
    pub(super) fn declaration(&mut self, id: ast::DeclId) -> SmallVec<[VariableId; 2]> {
        let declaration = self.ast[id];
        self.context.pack_matrix = declaration.pack_matrix;
        if !self.since_2021()
            && matches!(declaration.kind, DeclKind::Alias { .. } | DeclKind::Using(_) | DeclKind::UsingNamespace(_))
        {
            self.warn(Code::NewerLanguage, Span::token(declaration.span.start()), "`using` belongs to HLSL 2021");
        }
        match declaration.kind {
            _ if !declaration.templates.is_empty() => self.template_declaration(id),
            DeclKind::Error => self.mark_damaged(),
            DeclKind::Empty | DeclKind::Instantiation => {}
            DeclKind::Variables { ty, declarators } => return self.variables(id, ty, declarators),
            DeclKind::Record(record) => _ = self.record_type(record, declaration.attributes, true),
            DeclKind::Enum(enumeration) => _ = self.enum_type(enumeration),
            DeclKind::Function(function) => _ = self.function_declaration(id, function),
            DeclKind::Typedef { ty, declarators } => {
                let base = self.resolve_type(ty);
                for declarator in &self.ast[declarators] {
                    let aliased = Qualified { ty: self.with_dimensions(base.ty, declarator.dimensions), ..base };
                    let aliased = self.alias_of(aliased, &[declaration.attributes, declarator.attributes]);
                    self.annotations(declarator.annotations, Bearer::Other);
                    if matches!(self.ast[ty].kind, ast::TypeKind::Record(_)) {
                        self.program.name_anonymous(aliased.ty, declarator.name.name.symbol);
                    }
                    self.name_inline_type(aliased.ty, declarator.name.name.symbol);
                    self.declare(declarator.name.name, Entity::Type(aliased));
                }
            }
            DeclKind::Alias { name, ty } => {
                let aliased = self.resolve_type(ty);
                let aliased = self.alias_of(aliased, &[declaration.attributes]);
                self.name_inline_type(aliased.ty, name.symbol);
                self.declare(name, Entity::Type(aliased));
            }
            DeclKind::Using(path) => self.using(path),
            DeclKind::UsingNamespace(path) => {
                let Some(namespace) = self.namespace_at(path) else { return SmallVec::new() };
                if self.declares_locals() {
                    self.scopes.give_block_scope();
                }
                self.scopes.nominate(namespace, declaration.span.start());
            }
            DeclKind::Namespace { name, inline, members } => self.namespace(name, inline, members, declaration.span),
            DeclKind::NamespaceAlias { name, target } => {
                let entity = self.namespace_at(target).map_or(Entity::Error, Entity::Namespace);
                self.redeclare(name, entity);
            }
            DeclKind::Buffer(buffer) => self.buffer(&self.ast[buffer], &declaration),
            DeclKind::StaticAssert { condition, message } => self.static_assert(condition, message),
        }
        SmallVec::new()
    }

    /// What an alias with these attributes stands for.
    pub(super) fn alias_of(&mut self, aliased: Qualified, written: &[ast::List<ast::Attribute>]) -> Qualified {
        let attributes = self.attributes(aliased.attributes, written, Sites::ALIAS);
        if attributes != aliased.attributes {
            self.program.add_requirements(aliased.ty, attributes);
        }
        let modifiers = match self.context.pack_matrix {
            Some(_) => self.with_packing(aliased.ty, aliased.modifiers),
            None => aliased.modifiers,
        };
        Qualified { attributes, modifiers, ..aliased }
    }

    fn using(&mut self, path: ast::PathId) {
        let name = self.ast.last_segment(path).name;
        let Some(prefix) = self.resolve_prefix(path) else { return self.redeclare(name, Entity::Error) };
        let found = self.lookup_after(prefix, name, Want::Anything);
        let entity = match found.unwrap_or_else(|| self.unknown_name(prefix, name, Want::Anything)) {
            // The set is copied, so that functions declared here later do not show in the other scope.
            Entity::Functions(set) => {
                let own = self.overloads_here(name.symbol);
                if own != set {
                    self.overloads.extend(own, set, Some(name.span.start()));
                }
                self.scopes.note_overload(name.symbol);
                Entity::Functions(own)
            }
            entity => entity,
        };
        if !matches!(prefix, Prefix::None) {
            self.redeclare(name, entity);
        }
    }

    fn namespace_at(&mut self, path: ast::PathId) -> Option<ScopeId> {
        let named = self.resolve_path(path, Want::TypeOrScope);
        match named.entity {
            Entity::Namespace(scope) => return Some(scope),
            Entity::Error => {}
            _ => self.error(
                Code::InvalidDeclaration,
                named.name.span,
                format!("`{}` is not a namespace", self.name(named.name.symbol)),
            ),
        }
        None
    }

    fn is_at_namespace_scope(&mut self, what: &str, span: Span) -> bool {
        let is_nested = self.declares_locals() || self.declaring_class().is_some();
        if is_nested {
            self.error(Code::InvalidDeclaration, span, format!("{what} cannot be declared in a function or a struct"));
        }
        !is_nested
    }

    fn namespace(&mut self, name: Option<ast::Name>, inline: bool, members: ast::List<ast::DeclId>, span: Span) {
        if !self.is_at_namespace_scope("a namespace", span) {
            return;
        }
        let (outer, symbol) = (self.scopes.current(), name.map_or(Symbol::EMPTY, |name| name.symbol));
        let scope = match self.scopes.own(outer, symbol) {
            Some(Binding { entity: Entity::Namespace(scope), .. }) => scope,
            _ => {
                let scope = self.scopes.open_namespace(outer, symbol);
                match name {
                    Some(name) => self.declare(name, Entity::Namespace(scope)),
                    None => self.scopes.bind(outer, symbol, Binding { entity: Entity::Namespace(scope), span }),
                }
                scope
            }
        };
        if inline {
            self.warn(Code::Cxx11, name.map_or(span, |name| name.span), "an inline namespace belongs to C++11");
        }
        if inline || name.is_none() {
            self.scopes.nominate(scope, span.start());
        }
        self.scopes.move_to(scope);
        self.declarations(members);
        self.scopes.move_to(outer);
    }

    fn buffer(&mut self, written: &ast::Buffer, declaration: &ast::Decl) {
        if !self.is_at_namespace_scope("a constant buffer", written.name.span) {
            return;
        }
        let declared = Declared {
            name: written.name.symbol,
            span: written.name.span,
            ty: TypeId::VOID,
            modifiers: Modifiers::empty(),
            attributes: self.attributes(List::default(), &[declaration.attributes], Sites::BUFFER),
            annotations: self
                .annotations(written.annotations, Bearer::Buffer { is_texture_buffer: written.is_tbuffer }),
        };
        let buffer =
            self.program.buffers.add(Buffer { declared, is_texture_buffer: written.is_tbuffer, members: Vec::new() });
        self.program.globals.push(Global::Buffer(buffer));
        let outer = self.context.buffer.replace(buffer);
        self.declarations(written.members);
        self.context.buffer = outer;
        self.suspect(suspect::declarations::pack_offsets(&self.program, &self.program[buffer]));
    }
}

impl Program {
    /// `typedef struct { } S` gives the struct that name.
    fn name_anonymous(&mut self, ty: TypeId, name: Symbol) {
        if let Type::Struct(class) = self.ty(ty)
            && self[class].name == Symbol::EMPTY
        {
            self.structs[class].name = name;
        }
    }
}
