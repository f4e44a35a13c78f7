//! Which namespaces the using-directives of a scope lead to.
//!
//! A lookup starts from whichever is fewer: the namespaces that declare its name, or those that are nominated. What a
//! scope's directives reach is explored only as far as a lookup needs, and is kept for the next.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::ScopeId;
use crate::source::Symbol;

/// A namespace, and the token from which on its names can be seen.
#[derive(Clone, Copy)]
struct Nomination {
    namespace: ScopeId,
    since: u32,
}

/// A nomination, with the scope that holds it.
struct Directive {
    scope: ScopeId,
    nomination: Nomination,
}

#[derive(Default)]
pub(super) struct Directives {
    /// Inline and unnamed namespaces have a directive too.
    all: Vec<Directive>,
    by_scope: FxHashMap<ScopeId, Vec<Nomination>>,
    pairs: FxHashSet<(ScopeId, ScopeId)>,
    nominated: FxHashSet<ScopeId>,
    /// The last token at which a directive starts.
    latest: u32,
    declarers: FxHashMap<Symbol, Declarers>,
    reaches: FxHashMap<ScopeId, Reach>,
}

/// The namespaces that declare one name.
#[derive(Clone, Default)]
struct Declarers {
    namespaces: SmallVec<[ScopeId; 2]>,
    /// How often the name has got another meaning or overload.
    changes: usize,
}

/// A search from one scope along directives, which can be resumed.
#[derive(Clone)]
struct Reach {
    /// The namespaces so far, each with the token from which on it is reached.
    found: FxHashMap<ScopeId, u32>,
    waiting: VecDeque<Nomination>,
    /// How many of all directives it has taken into account.
    directives: usize,
}

/// While this stays the same, so does what the lookups of a name find after [`Directives::latest`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Revision {
    directives: usize,
    changes: usize,
}

impl Directives {
    pub fn add(&mut self, scope: ScopeId, namespace: ScopeId, since: u32) {
        if self.pairs.insert((scope, namespace)) {
            self.all.push(Directive { scope, nomination: Nomination { namespace, since } });
            self.by_scope.entry(scope).or_default().push(Nomination { namespace, since });
            self.nominated.insert(namespace);
            self.latest = self.latest.max(since);
        }
    }

    /// Notes that `namespace` declares `name` for the first time.
    pub fn note_declaration(&mut self, namespace: ScopeId, name: Symbol) {
        self.declarers.entry(name).or_default().namespaces.push(namespace);
    }

    /// Notes that `name` has got a meaning or an overload somewhere.
    pub fn note_change(&mut self, name: Symbol) {
        if let Some(declarers) = self.declarers.get_mut(&name) {
            declarers.changes += 1;
        }
    }

    pub fn revision(&self, name: Symbol) -> Revision {
        Revision { directives: self.all.len(), changes: self.declarers.get(&name).map_or(0, |it| it.changes) }
    }

    pub fn nominates(&self, namespace: ScopeId) -> bool {
        self.nominated.contains(&namespace)
    }

    pub fn latest(&self) -> u32 {
        self.latest
    }

    #[inline]
    pub fn has_any(&self, scope: ScopeId) -> bool {
        self.by_scope.contains_key(&scope)
    }

    /// The namespaces that `scope` itself nominates.
    pub fn of(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        self.by_scope.get(&scope).into_iter().flatten().map(|it| it.namespace)
    }

    /// The namespaces that the directives before the token `at` lead to from `scope`, less most that lack `name`.
    /// What is built into the `builtin` ones has no declaration.
    pub fn search(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        at: u32,
        builtin: impl Iterator<Item = ScopeId>,
    ) -> SmallVec<[ScopeId; 2]> {
        let declarers = self.declarers.get(&name).map_or(&[][..], |it| &it.namespaces);
        let reach = self.reaches.entry(scope).or_insert_with(|| Reach::new(scope, self.all.len(), &self.by_scope));
        if self.all.len() - reach.directives > reach.found.len() + reach.waiting.len() {
            *reach = Reach::new(scope, self.all.len(), &self.by_scope);
        }
        reach.catch_up(scope, &self.all);
        while reach.found.len() < declarers.len() && reach.step(&self.by_scope) {}
        let mut found: SmallVec<_> = if reach.found.len() < declarers.len() {
            reach.found.iter().filter(|&(_, &since)| since <= at).map(|(&namespace, _)| namespace).collect()
        } else {
            let nominated = declarers.iter().copied().chain(builtin).filter(|it| self.nominated.contains(it));
            nominated.filter(|&namespace| reach.leads_to(namespace, at, &self.by_scope)).collect()
        };
        found.sort_unstable();
        found.dedup();
        found
    }
}

type ByScope = FxHashMap<ScopeId, Vec<Nomination>>;

impl Reach {
    fn new(scope: ScopeId, directives: usize, by_scope: &ByScope) -> Self {
        let waiting = by_scope.get(&scope).into_iter().flatten().copied().collect();
        Reach { found: FxHashMap::default(), waiting, directives }
    }

    /// Takes in the directives that have come since the last search from `start`.
    fn catch_up(&mut self, start: ScopeId, all: &[Directive]) {
        let later = all[std::mem::replace(&mut self.directives, all.len())..].iter();
        self.waiting
            .extend(later.filter(|it| it.scope == start || self.found.contains_key(&it.scope)).map(|it| it.nomination));
    }

    /// Follows one more directive, and returns whether there was one.
    fn step(&mut self, by_scope: &ByScope) -> bool {
        let Some(Nomination { namespace, since }) = self.waiting.pop_front() else { return false };
        if self.found.get(&namespace).is_none_or(|&known| since < known) {
            self.found.insert(namespace, since);
            let onward = by_scope.get(&namespace).into_iter().flatten();
            self.waiting.extend(onward.map(|&next| Nomination { since: next.since.max(since), ..next }));
        }
        true
    }

    fn leads_to(&mut self, namespace: ScopeId, at: u32, by_scope: &ByScope) -> bool {
        while self.found.get(&namespace).is_none_or(|&since| since > at) {
            if !self.step(by_scope) {
                return false;
            }
        }
        true
    }
}
