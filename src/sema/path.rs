//! Resolves qualified names and names with template arguments.

use super::checker::Checker;
use super::scope::{Entity, ScopeId, ScopeKind, Target, Want};

use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{Span, Symbol};
use crate::syntax::ast;

/// What a path names. A function's template arguments are left for the call to apply.
#[derive(Clone, Copy)]
pub(super) struct Named {
    pub entity: Entity,
    pub name: ast::Name,
    pub arguments: Option<ast::List<ast::ExprId>>,
    pub is_qualified: bool,
}

/// Where a segment of a path is looked up.
#[derive(Clone, Copy)]
pub(super) enum Prefix {
    None,
    Scope(ScopeId),
    /// A type that has no scope.
    Type(TypeId),
}

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn resolve_name(&mut self, name: ast::Name, want: Want) -> Entity {
        match self.lookup(name, want) {
            Some(entity) => self.force(entity, name.span),
            None => self.unknown_name(Prefix::None, name, want),
        }
    }

    pub(super) fn resolve_path(&mut self, path: ast::PathId, want: Want) -> Named {
        let last = self.ast.last_segment(path);
        let prefix = self.resolve_prefix(path);
        let entity =
            prefix.map_or(Entity::Error, |prefix| self.resolve_segment(prefix, last, want, self.ast[path].span));
        Named { entity, name: last.name, arguments: last.args, is_qualified: !matches!(prefix, Some(Prefix::None)) }
    }

    /// What a name expression names, if it is one.
    pub(super) fn resolve_expr_name(&mut self, expr: ast::ExprId) -> Option<Named> {
        match self.ast[expr].kind {
            ast::ExprKind::Name(symbol) => {
                let name = ast::Name { symbol, span: self.ast[expr].span };
                let entity = self.resolve_name(name, Want::Anything);
                Some(Named { entity, name, arguments: None, is_qualified: false })
            }
            ast::ExprKind::Path(path) => Some(self.resolve_path(path, Want::Anything)),
            _ => None,
        }
    }

    /// Resolves all but the last segment. `None` after an error.
    pub(super) fn resolve_prefix(&mut self, path: ast::PathId) -> Option<Prefix> {
        let ast = self.ast;
        let path = ast[path];
        let mut prefix = match path.root {
            ast::PathRoot::Relative => Prefix::None,
            ast::PathRoot::Global => Prefix::Scope(ScopeId::GLOBAL),
            ast::PathRoot::Decltype(expr) => {
                let ty = self.decltype(expr).ty;
                self.type_prefix(ty, ast[expr].span)?
            }
        };
        for &segment in &ast[path.segments][..path.segments.len() - 1] {
            let span = segment.name.span;
            prefix = match self.resolve_segment(prefix, segment, Want::TypeOrScope, span) {
                Entity::Namespace(scope) => Prefix::Scope(scope),
                entity => {
                    let ty = self.entity_type(entity, segment.name).ty;
                    self.type_prefix(ty, span)?
                }
            };
        }
        Some(prefix)
    }

    pub(super) fn type_prefix(&mut self, ty: TypeId, span: Span) -> Option<Prefix> {
        match self.program.ty(ty) {
            Type::Error => None,
            Type::Struct(class) => self.open_class(class, span).then(|| Prefix::Scope(self.classes[class].scope)),
            Type::Enum(id) => Some(Prefix::Scope(self.classes.enum_scope(id))),
            _ => Some(Prefix::Type(ty)),
        }
    }

    pub(super) fn lookup_after(&mut self, prefix: Prefix, name: ast::Name, want: Want) -> Option<Entity> {
        match prefix {
            Prefix::None => self.lookup(name, want),
            Prefix::Scope(scope) => {
                let found = self.search().qualified(scope, name, want)?;
                self.mention(name, found.span, Target::Entity(found.entity));
                Some(found.entity)
            }
            Prefix::Type(ty) => match self.program.ty(ty) {
                Type::IntegralConstant(ty, bits) if self.name(name.symbol) == "value" => {
                    Some(Entity::Constant(ty, bits))
                }
                Type::Object(class) => builtins::static_methods(class.kind)
                    .find(|rows| rows[0].name == self.name(name.symbol))
                    .map(Entity::Intrinsic),
                _ => None,
            },
        }
    }

    pub(super) fn resolve_segment(&mut self, prefix: Prefix, segment: ast::Segment, want: Want, span: Span) -> Entity {
        let Some(entity) = self.lookup_after(prefix, segment.name, want) else {
            return self.unknown_name(prefix, segment.name, want);
        };
        let entity = self.force(entity, span);
        let Some(arguments) = segment.args else { return entity };
        match (self.classes.template_of(entity, &self.program), entity) {
            (Some(template), _) => self.apply_written(template, arguments, span),
            (_, Entity::Functions(_) | Entity::Intrinsic(_) | Entity::Error) => entity,
            (_, Entity::Grammar(name)) if name.value().is_none() => entity,
            _ => {
                let message = format!("`{}` is not a template", self.name(segment.name.symbol));
                self.error(Code::InvalidTemplate, segment.name.span, message);
                Entity::Error
            }
        }
    }

    #[cold]
    pub(super) fn unknown_name(&mut self, prefix: Prefix, name: ast::Name, want: Want) -> Entity {
        self.offer_names(prefix, name);
        if name.symbol == Symbol::EMPTY || self.reporter.fails_quietly() {
            return Entity::Error;
        }
        let text = self.name(name.symbol);
        let (code, message, searched) = match prefix {
            Prefix::None => {
                let sort = if want == Want::TypeOrScope { "type" } else { "name" };
                let chain = self.scopes.chain(self.scopes.current()).collect();
                (Code::UnknownName, format!("unknown {sort} `{text}`"), chain)
            }
            Prefix::Scope(scope) => {
                let owner = match self.scopes[scope].kind {
                    ScopeKind::Class(class) if self.classes[class].is_damaged => return Entity::Error,
                    ScopeKind::Class(class) => format!("`{}`", self.type_name(self.classes[class].ty)),
                    ScopeKind::Namespace(Symbol::EMPTY) => "the global namespace".into(),
                    ScopeKind::Namespace(namespace) => format!("namespace `{}`", self.name(namespace)),
                    _ => "this enum".into(),
                };
                (Code::UnknownMember, format!("{owner} has no member `{text}`"), vec![scope])
            }
            Prefix::Type(ty) => {
                let message = format!("`{}` has no member `{text}`", self.type_name(ty));
                (Code::UnknownMember, message, Vec::new())
            }
        };
        let mut diagnostic = Diagnostic::error(code, name.span, message);
        // Each search reads every name, so there is none for the errors that are too many to be shown.
        let is_shown = self.reporter.reported().error_count() < limits::REPORTED_ERRORS;
        let known =
            is_shown.then(|| self.scopes.names_in(&searched, matches!(prefix, Prefix::None))).into_iter().flatten();
        let of_grammar = if is_shown { self.scopes.grammar_names(&searched) } else { Vec::new() };
        let known: Vec<_> =
            known.map(|symbol| self.name(symbol)).chain(of_grammar.iter().map(String::as_str)).collect();
        let predeclared = match prefix {
            Prefix::None => Some(builtins::names(false)),
            Prefix::Scope(ScopeId::VK) => Some(builtins::names(true)),
            _ => None,
        };
        let in_dx = matches!(prefix, Prefix::Scope(ScopeId::DX)).then(builtins::names_in_dx).into_iter().flatten();
        let known =
            known.into_iter().chain(predeclared.into_iter().flatten().chain(in_dx).map(|name| -> &str { name }));
        if scope::predeclared::numeric_type(text, true).is_some() {
            diagnostic = diagnostic.help("16-bit types need `-enable-16bit-types`");
        } else if text == "dx" && want == Want::TypeOrScope && matches!(prefix, Prefix::None) {
            diagnostic = diagnostic.help("the namespace `dx` needs Shader Model 6.9");
        } else if text == "spv" && matches!(prefix, Prefix::None) {
            diagnostic = diagnostic.help("`#include <vk/spv.h>` declares it");
        } else if is_shown && let Some(similar) = describe::most_similar(text, known) {
            diagnostic = diagnostic.help(format!("did you mean `{similar}`?")).fix(name.span, similar);
        }
        self.report(diagnostic);
        if matches!(prefix, Prefix::None) && self.declares_locals() && want == Want::Anything {
            self.redeclare(name, Entity::Error);
        }
        Entity::Error
    }
}

impl ast::Ast {
    pub(super) fn last_segment(&self, path: ast::PathId) -> ast::Segment {
        let segments = &self[self[path].segments];
        segments[segments.len() - 1]
    }
}
