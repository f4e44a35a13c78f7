//! Declares and finds names where the checker stands.

use smallvec::SmallVec;

use super::checker::Checker;
use super::critic::Critic;
use super::overload::OverloadsId;
use super::scope::{Binding, Entity, ScopeId, ScopeKind, Search, Target, Want};
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Span, Symbol};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Whether declarations here are locals.
    pub(super) fn declares_locals(&self) -> bool {
        self.context.function.is_some()
    }

    /// The class whose members are being declared.
    pub(super) fn declaring_class(&self) -> Option<StructId> {
        if self.declares_locals() { None } else { self.scopes.class_of(self.scopes.current()) }
    }

    /// What the innermost block or scope has already declared under `name`.
    pub(super) fn declared_here(&self, name: Symbol) -> Option<Binding> {
        if self.declares_locals() {
            self.scopes.local_in_block(name)
        } else {
            self.scopes.own(self.scopes.declaring(self.scopes.current()), name)
        }
    }

    /// The functions that it has declared under `name`, or a new set.
    pub(super) fn overloads_here(&mut self, name: Symbol) -> OverloadsId {
        match self.declared_here(name) {
            Some(Binding { entity: Entity::Functions(set), .. }) => set,
            _ => self.overloads.new_set(None),
        }
    }

    /// Declares a name in the innermost block or scope, where it must be new.
    pub(super) fn declare(&mut self, name: ast::Name, entity: Entity) {
        if let Some(earlier) = self.declared_here(name.symbol) {
            match (earlier.entity, entity) {
                (Entity::Error, _) | (_, Entity::Error) => {}
                (Entity::Type(a), Entity::Type(b)) if a.ty == b.ty || a.ty.is_error() || b.ty.is_error() => {}
                // As in C, a value may share its name with a struct or an enum.
                (Entity::Type(tag), Entity::Variable(_) | Entity::Field(..) | Entity::Functions(_))
                    if matches!(self.program.ty(tag.ty), Type::Struct(_) | Type::Enum(_)) => {}
                _ => self.critic().report_redefinition(name, earlier.span),
            }
        }
        self.redeclare(name, entity);
    }

    /// Declares a name in the innermost block or scope, replacing any meaning that it had there.
    pub(super) fn redeclare(&mut self, name: ast::Name, entity: Entity) {
        let binding = Binding { entity, span: name.span };
        self.mention(name, name.span, Target::Entity(entity));
        if name.symbol == Symbol::EMPTY {
        } else if self.declares_locals() {
            self.scopes.bind_local(name.symbol, binding);
        } else {
            let scope = self.scopes.declaring(self.scopes.current());
            // A template between two declarations of one thing sees the first.
            let first = self.scopes.own(scope, name.symbol).filter(|first| first.entity.is_same(entity));
            self.scopes.bind(scope, name.symbol, Binding { entity, ..first.unwrap_or(binding) });
        }
    }

    pub(super) fn declare_parameter(&mut self, name: ast::Name, entity: Entity) {
        if let Some(earlier) = self.scopes.local_in_block(name.symbol) {
            self.critic().report_redefinition(name, earlier.span);
        }
        self.mention(name, name.span, Target::Entity(entity));
        self.scopes.bind_local(name.symbol, Binding { entity, span: name.span });
    }

    /// `a::B::` for what is declared in `B`, or nothing at the top level.
    pub(super) fn qualifier(&mut self, scope: ScopeId) -> Option<Symbol> {
        if scope == ScopeId::GLOBAL {
            return None;
        }
        let names: SmallVec<[Symbol; 8]> = (self.scopes.chain(scope))
            .filter_map(|scope| match self.scopes[scope].kind {
                ScopeKind::Namespace(name) => Some(name),
                ScopeKind::Class(class) => Some(self.program[class].name),
                _ => None,
            })
            .filter(|&name| name != Symbol::EMPTY)
            .collect();
        let spell = |names: &SmallVec<[Symbol; 8]>| {
            let text: String = names.iter().rev().flat_map(|&name| [self.interner.resolve(name), "::"]).collect();
            (!text.is_empty()).then(|| self.interner.intern(&text))
        };
        *self.qualifiers.entry(names).or_insert_with_key(spell)
    }

    /// Finds an unqualified name.
    #[inline(always)]
    pub(super) fn lookup(&mut self, name: ast::Name, want: Want) -> Option<Entity> {
        let found = self.scopes.settled(name, want).or_else(|| self.search().unqualified(name, want))?;
        self.mention(name, found.span, Target::Entity(found.entity));
        Some(found.entity)
    }

    pub(super) fn search(&mut self) -> Search<'_, 'a> {
        let Checker { ast, interner, program, classes, scopes, overloads, reporter, .. } = self;
        Search { ast, interner, program, classes, scopes, overloads, reporter }
    }

    /// What HLSL declares under `name` in the outermost scope.
    pub(super) fn builtin(&mut self, name: Symbol) -> Option<Entity> {
        self.scopes.builtin(name, self.interner)
    }
}

impl Critic<'_, '_> {
    pub(super) fn report_redefinition(&mut self, name: ast::Name, earlier: Span) {
        let message = format!("`{}` is defined twice", self.speller.name(name.symbol));
        self.reporter
            .report(Diagnostic::error(Code::Redefinition, name.span, message).label(earlier, "first defined here"));
    }
}
