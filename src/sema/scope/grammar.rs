//! The namespaces whose names come from SPIR-V's grammar: `spv`, once `<vk/spv.h>` has asked for that, and the
//! extended sets in it. What the source declares there goes before the grammar.

use rustc_hash::FxHashMap;

use super::{Binding, Entity, ScopeId, ScopeKind, Scopes};
use crate::ir::grammar::Set;
use crate::sema::TypeId;
use crate::sema::inline_spirv::GrammarName;
use crate::sema::type_spec::Qualified;
use crate::source::{Interner, Symbol};

#[derive(Default)]
pub(super) struct GrammarScopes {
    /// Each with its set, or with none if it holds the core grammar.
    all: Vec<(ScopeId, Option<Set>)>,
    /// The answers so far. After `using namespace spv`, every name in the source is asked for.
    known: FxHashMap<(ScopeId, Symbol), Option<Entity>>,
}

impl GrammarScopes {
    pub fn add_core(&mut self, scope: ScopeId) {
        self.all.push((scope, None));
    }

    pub fn scopes(&self) -> impl Iterator<Item = ScopeId> {
        self.all.iter().map(|row| row.0)
    }

    #[inline]
    fn set_of(&self, scope: ScopeId) -> Option<Option<Set>> {
        self.all.iter().find(|row| row.0 == scope).map(|row| row.1)
    }
}

impl Scopes {
    /// What the grammar gives `scope` under `name`.
    #[inline]
    pub(super) fn in_grammar(&mut self, scope: ScopeId, name: Symbol, interner: &Interner) -> Option<Binding> {
        let set = self.grammar.set_of(scope)?;
        self.find_in_grammar(scope, set, name, interner).map(Binding::predeclared)
    }

    #[cold]
    fn find_in_grammar(&mut self, scope: ScopeId, set: Option<Set>, name: Symbol, names: &Interner) -> Option<Entity> {
        if let Some(&known) = self.grammar.known.get(&(scope, name)) {
            return known;
        }
        let found = GrammarName::find(set, names.resolve(name)).map(|found| match found {
            GrammarName::Type => Entity::Type(Qualified::plain(TypeId::UINT)),
            GrammarName::Set(set) => {
                let inner = self.open(scope, ScopeKind::Namespace(name));
                self.grammar.all.push((inner, Some(set)));
                Entity::Namespace(inner)
            }
            other => Entity::Grammar(other),
        });
        self.grammar.known.insert((scope, name), found);
        found
    }

    /// The names that the grammar gives `scopes`, for suggestions.
    pub fn grammar_names(&self, scopes: &[ScopeId]) -> Vec<String> {
        scopes.iter().filter_map(|&scope| self.grammar.set_of(scope)).flat_map(GrammarName::all).collect()
    }
}
