//! Finds what a name stands for, by the rules of C++.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::directives::Revision;
use super::{Binding, Entity, Scope, ScopeId, ScopeKind, Scopes, Want, predeclared};
use crate::diagnostic::{Code, Diagnostic};
use crate::sema::classes::Classes;
use crate::sema::overload::Overloads;
use crate::sema::reporter::Reporter;
use crate::sema::type_spec::Qualified;
use crate::sema::*;
use crate::source::{Interner, Span, Symbol};
use crate::syntax::ast;

/// A lookup that meets its name in more namespaces than this is remembered.
const FEW_NAMESPACES: usize = 8;

/// What a name stands for in one or more namespaces.
#[derive(Clone, Copy)]
struct Meaning {
    binding: Binding,
    /// A declaration of something else that has as good a claim.
    rival: Option<Span>,
}

impl From<Binding> for Meaning {
    fn from(binding: Binding) -> Self {
        Meaning { binding, rival: None }
    }
}

/// What a directive brings into sight.
#[derive(Clone, Copy)]
struct Sighting {
    /// The scope in which it appears.
    home: ScopeId,
    meaning: Meaning,
}

type Nominated = SmallVec<[Sighting; 2]>;

/// A lookup through the directives of a scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Question {
    scope: ScopeId,
    name: Symbol,
    want: Want,
    is_qualified: bool,
}

#[derive(Clone)]
struct Answer {
    revision: Revision,
    /// The token from which on all that it holds has been declared.
    since: u32,
    found: Nominated,
}

/// Spares merging the functions of many namespaces for each call.
#[derive(Default)]
pub(super) struct Remembered(FxHashMap<Question, Answer>);

/// A template is checked after what follows it has been declared, which must not hide what it could see.
pub(super) fn is_declared_later(binding: Binding, name: ast::Name) -> bool {
    binding.span.start() > position(name)
}

fn position(name: ast::Name) -> u32 {
    if name.span.is_none() { u32::MAX } else { name.span.start() }
}

/// Whether two declarations of a name may stand beside each other.
fn agree(first: Entity, second: Entity) -> bool {
    let yields = |entity| matches!(entity, Entity::Error | Entity::Intrinsic(_) | Entity::BuiltinValue(_));
    yields(first) || yields(second) || first.is_same(second)
}

/// A lookup. It declares and instantiates nothing, and reports only names that are ambiguous.
pub(in crate::sema) struct Search<'s, 'a> {
    pub ast: &'s Ast,
    pub interner: &'s Interner,
    pub program: &'s Program,
    pub classes: &'s Classes,
    pub scopes: &'s mut Scopes,
    /// Functions from several namespaces are merged into a new set.
    pub overloads: &'s mut Overloads,
    pub reporter: &'s mut Reporter<'a>,
}

impl Search<'_, '_> {
    #[inline(never)]
    pub fn unqualified(&mut self, name: ast::Name, want: Want) -> Option<Binding> {
        let local = self.scopes.local(name.symbol, self.scopes.position.first_local).map(|local| local.binding);
        if let found @ Some(_) = local.filter(|local| want.takes(local.entity)) {
            return found;
        }
        self.beyond_locals(name, want)
    }

    #[inline]
    pub fn beyond_locals(&mut self, name: ast::Name, want: Want) -> Option<Binding> {
        let state = *self.scopes.state(name.symbol);
        if state.is_nested || state.outermost != 0 {
            return self.lookup_in_scopes(name, want);
        }
        self.builtin(name.symbol).or_else(|| self.lookup_in_scopes(name, want))
    }

    fn builtin(&mut self, name: Symbol) -> Option<Binding> {
        self.scopes.builtin(name, self.interner).map(Binding::predeclared)
    }

    fn lookup_in_scopes(&mut self, name: ast::Name, want: Want) -> Option<Binding> {
        let (mut nominated, mut declared_later, mut heir) = (Nominated::new(), None, None);
        let mut next = Some(self.scopes.current());
        while let Some(scope) = next {
            next = self.scopes[scope].parent;
            let found = match &self.scopes[scope].kind {
                ScopeKind::Parameters(parameters, arguments) => {
                    let mut bound = self.ast[*parameters].iter().zip(arguments);
                    let found = bound.find(|(parameter, _)| parameter.is_named(name.symbol));
                    found.map(|(parameter, &argument)| Binding {
                        entity: argument.into(),
                        span: parameter.name.unwrap_or(name).span,
                    })
                }
                &ScopeKind::Class(class) if self.is_only_in_dependent_base(class, name.symbol, want) => {
                    heir = heir.or(Some(class));
                    None
                }
                &ScopeKind::Class(class) => self.unique_member(class, name, want),
                ScopeKind::Enum => self.scopes.own(scope, name.symbol),
                ScopeKind::Namespace(_) | ScopeKind::Block => {
                    if self.scopes.directives.has_any(scope) {
                        nominated.extend(self.nominated(scope, name, want, false));
                    }
                    let mut found = self.namespace_binding(scope, name.symbol, want).map(Meaning::from);
                    for &Sighting { meaning: other, .. } in nominated.iter().filter(|it| it.home == scope) {
                        found = Some(found.map_or(other, |found| self.merge(found, other, name)));
                    }
                    match found {
                        Some(Meaning { binding, .. }) if is_declared_later(binding, name) => {
                            declared_later = declared_later.or(Some(binding));
                            None
                        }
                        found => found.map(|found| self.unambiguous(found, name)),
                    }
                }
            };
            if let Some(binding) = found.filter(|binding| want.takes(binding.entity)) {
                return Some(binding);
            }
        }
        self.builtin(name.symbol).or_else(|| self.unique_member(heir?, name, want)).or(declared_later)
    }

    /// A template does not see into a base that its parameters decide, so all that is around it goes first. The name
    /// of such a base is left to stand for it.
    #[inline]
    fn is_only_in_dependent_base(&self, class: StructId, name: Symbol, want: Want) -> bool {
        let info = &self.classes[class];
        let is_in = |base: &StructId| self.member(*base, name, want).is_some();
        let is_class_name = || self.classes.ancestors(class).into_iter().any(|base| self.program[base].name == name);
        info.bases.len() > info.fixed_bases.len()
            && self.scopes.own(info.scope, name).is_none()
            && self.program[class].name != name
            && info.bases.iter().any(is_in)
            && !info.fixed_bases.iter().any(is_in)
            && !is_class_name()
    }

    /// Finds `scope::name`.
    #[inline]
    pub fn qualified(&mut self, scope: ScopeId, name: ast::Name, want: Want) -> Option<Binding> {
        if let ScopeKind::Class(class) = self.scopes[scope].kind {
            return self.unique_member(class, name, want);
        }
        let own = self.namespace_binding(scope, name.symbol, want);
        let found = own.filter(|&own| !is_declared_later(own, name)).or_else(|| {
            let Sighting { meaning: found, .. } =
                self.scopes.directives.has_any(scope).then(|| self.nominated(scope, name, want, true))?.pop()?;
            (own.is_none() || !is_declared_later(found.binding, name)).then(|| self.unambiguous(found, name))
        });
        found.or_else(|| self.holds_builtins(scope).then(|| self.builtin(name.symbol))?).or(own)
    }

    /// The built-in names are in `hlsl` too, also once the source has opened that namespace.
    fn holds_builtins(&self, scope: ScopeId) -> bool {
        let Scope { parent, kind } = &self.scopes[scope];
        parent.is_none_or(|parent| {
            parent == ScopeId::GLOBAL
                && matches!(*kind, ScopeKind::Namespace(name) if self.interner.resolve(name) == "hlsl")
        })
    }

    fn namespace_binding(&mut self, scope: ScopeId, name: Symbol, want: Want) -> Option<Binding> {
        let builtin = || match scope {
            ScopeId::VK => predeclared::in_vk(self.interner.resolve(name)),
            ScopeId::DX => builtins::in_dx(self.interner.resolve(name)).map(Entity::from),
            _ => None,
        };
        let found = self.scopes.own(scope, name).or_else(|| builtin().map(Binding::predeclared));
        let found = found.or_else(|| self.scopes.in_grammar(scope, name, self.interner));
        found.filter(|binding| want.takes(binding.entity))
    }

    /// What the directives of `scope` bring into sight under `name`.
    fn nominated(&mut self, scope: ScopeId, name: ast::Name, want: Want, is_qualified: bool) -> Nominated {
        let question = Question { scope, name: name.symbol, want, is_qualified };
        let (revision, at) = (self.scopes.directives.revision(name.symbol), position(name));
        let known = self.scopes.remembered.0.get(&question);
        if let Some(answer) = known.filter(|answer| answer.revision == revision && answer.since <= at) {
            return answer.found.clone();
        }
        let (builtin, until) =
            (self.scopes.grammar.scopes().chain([ScopeId::VK, ScopeId::DX]), if is_qualified { u32::MAX } else { at });
        let namespaces = self.scopes.directives.search(scope, name.symbol, until, builtin);
        let declaring = |namespace| Some((namespace, self.namespace_binding(namespace, name.symbol, want)?));
        let mut bindings: SmallVec<[_; 2]> = namespaces.into_iter().filter_map(declaring).collect();
        let are_many = bindings.len() > FEW_NAMESPACES;
        let since = bindings.iter().map(|it| it.1.span.start()).fold(self.scopes.directives.latest(), u32::max);
        if is_qualified && bindings.len() > 1 {
            let nearest = self.nearest(scope, bindings.iter().map(|it| it.0).collect());
            bindings.retain(|(namespace, _)| nearest.contains(namespace));
        }
        let (mut found, first_new_set) = (Nominated::new(), self.overloads.count());
        for (namespace, binding) in bindings {
            // A name appears in the nearest scope that encloses both the directive and its namespace.
            let encloses = |&outer: &ScopeId| is_qualified || self.scopes.chain(namespace).any(|it| it == outer);
            let home = self.scopes.chain(scope).find(encloses).unwrap_or(ScopeId::GLOBAL);
            match (found.iter_mut().find(|it| it.home == home).map(|it| &mut it.meaning), binding.entity) {
                (
                    Some(Meaning { binding: Binding { entity: Entity::Functions(own), span }, .. }),
                    Entity::Functions(more),
                ) if own.index() >= first_new_set => {
                    *span = binding.span.min(*span);
                    self.overloads.extend(*own, more, None);
                }
                (Some(earlier), _) => *earlier = self.merge(*earlier, binding.into(), name),
                (None, _) => found.push(Sighting { home, meaning: binding.into() }),
            }
        }
        if are_many && since <= at {
            self.scopes.remembered.0.insert(question, Answer { revision, since, found: found.clone() });
        }
        found
    }

    /// Those of the `declaring` namespaces that directives lead to from `scope` without passing another of them.
    fn nearest(&self, scope: ScopeId, declaring: FxHashSet<ScopeId>) -> FxHashSet<ScopeId> {
        let (mut seen, mut waiting) = (FxHashSet::default(), vec![scope]);
        while let Some(next) = waiting.pop() {
            waiting.extend(self.scopes.directives.of(next).filter(|it| seen.insert(*it) && !declaring.contains(it)));
        }
        seen
    }

    /// Functions from two namespaces overload each other. Anything else has a rival.
    fn merge(&mut self, a: Meaning, b: Meaning, name: ast::Name) -> Meaning {
        let (mut first, second) = if b.binding.span < a.binding.span { (b, a) } else { (a, b) };
        match (first.binding.entity, second.binding.entity) {
            (own, other) if agree(own, other) => {}
            (Entity::Functions(own), Entity::Functions(other)) => {
                let merged = self.overloads.copy(own);
                self.overloads.extend(merged, other, None);
                first.binding.entity = Entity::Functions(merged);
            }
            _ if is_declared_later(second.binding, name) => {}
            // So the names that a later grammar adds break no program.
            (Entity::Grammar(_), _) => return second,
            _ => first.rival = Some(second.binding.span),
        }
        Meaning { rival: first.rival.or(second.rival), ..first }
    }

    #[inline]
    fn unambiguous(&mut self, Meaning { binding, rival }: Meaning, name: ast::Name) -> Binding {
        let Some(rival) = rival else { return binding };
        let error = Diagnostic::error(
            Code::Ambiguous,
            name.span,
            format!("`{}` is ambiguous", self.interner.resolve(name.symbol)),
        );
        self.reporter.report(error.label(binding.span, "it may be this").label(rival, "or this"));
        Binding { entity: Entity::Error, ..binding }
    }

    /// Finds a member of a class or of its bases, and reports it if two bases have one.
    #[inline]
    pub fn unique_member(&mut self, class: StructId, name: ast::Name, want: Want) -> Option<Binding> {
        let found = self.member(class, name.symbol, want)?;
        Some(self.unambiguous(found, name))
    }

    #[inline]
    fn member(&self, class: StructId, name: Symbol, want: Want) -> Option<Meaning> {
        let own = self.scopes.own(self.classes[class].scope, name).filter(|binding| want.takes(binding.entity));
        own.map(Meaning::from).or_else(|| self.implied_member(class, name, want))
    }

    /// The class's own name, or what it inherits.
    fn implied_member(&self, class: StructId, name: Symbol, want: Want) -> Option<Meaning> {
        let info = &self.classes[class];
        let itself = (self.program[class].name == name)
            .then(|| Binding { entity: Entity::Type(Qualified::plain(info.ty)), span: self.program[class].span });
        itself.map(Meaning::from).or_else(|| {
            let mut inherited = info.bases.iter().filter_map(|&base| self.member(base, name, want));
            let first = inherited.next()?;
            // Two instances of one template have its name in common, which still names the template.
            let is_rival = |other: &Meaning| {
                !agree(first.binding.entity, other.binding.entity)
                    && self
                        .classes
                        .template_of(other.binding.entity, self.program)
                        .is_none_or(|it| Some(it) != self.classes.template_of(first.binding.entity, self.program))
            };
            Some(Meaning { rival: first.rival.or_else(|| inherited.find(is_rival).map(|it| it.binding.span)), ..first })
        })
    }
}
