//! Scopes, and what names stand for in them.
//!
//! - Scopes form a tree under [`ScopeId::GLOBAL`], and a name has one meaning in each. Only a scope of template
//!   parameters that nothing refers to is ever removed.
//! - Locals are in no scope. They form a stack, and each [`Scopes::leave`] drops those that were declared since the
//!   matching [`Scopes::enter`] or [`Scopes::enter_block`].
//! - For each name, a table holds its innermost local, its global and its built-in meaning, and whether it may have
//!   another in some scope. Only in that last case does a lookup need a [`Search`].

mod directives;
mod grammar;
mod lookup;
pub(super) mod predeclared;

pub(super) use lookup::Search;

use rustc_hash::FxHashMap;

use self::directives::Directives;
use self::grammar::GrammarScopes;
use self::lookup::Remembered;
use super::inline_spirv::GrammarName;
use super::overload::OverloadsId;
use super::template::{Pack, TemplateArg, TemplateArgs, TemplateName};
use super::type_spec::Qualified;
use super::variable::LazyId;
use super::*;
use crate::source::{Interner, Span, Symbol};
use crate::syntax::ast;

ids! {
    pub(super) ScopeId => Scope;
}

impl ScopeId {
    pub(super) const GLOBAL: Self = Self(0);
    pub(super) const VK: Self = Self(1);
    /// `vk::__grammar`, which is empty. A directive for it gives its own namespace the names of the grammar.
    const GRAMMAR: Self = Self(2);
    /// Its name is found last, as those of the intrinsics are, so that a variable may be called `dx`.
    pub(super) const DX: Self = Self(3);
}

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entity {
    /// A name whose declaration or use was reported as wrong.
    Error,
    Variable(VariableId),
    /// What it stands for is settled where it is named.
    Lazy(Lazy),
    Field(StructId, u32),
    /// An enumerator or a template's value parameter.
    Constant(TypeId, u64),
    Functions(OverloadsId),
    Type(Qualified),
    Template(TemplateName),
    Namespace(ScopeId),
    BuiltinValue(builtins::Value),
    Intrinsic(builtins::Intrinsic),
    Grammar(GrammarName),
}

impl Entity {
    /// Whether both are one thing that the source declares.
    pub fn is_same(self, other: Entity) -> bool {
        match (self, other) {
            (Entity::Variable(a), Entity::Variable(b)) => a == b,
            (Entity::Lazy(a), Entity::Lazy(b)) => a == b,
            (Entity::Field(a, _), Entity::Field(b, _)) => a == b,
            (Entity::Constant(a, bits), Entity::Constant(b, other)) => (a, bits) == (b, other),
            (Entity::Functions(a), Entity::Functions(b)) => a == b,
            (Entity::Type(a), Entity::Type(b)) => a.ty == b.ty,
            (Entity::Template(a), Entity::Template(b)) => a == b,
            (Entity::Namespace(a), Entity::Namespace(b)) => a == b,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lazy {
    /// A static data member of a template instance, which is declared when it is first named.
    Member(LazyId),
    /// It stands for one of its elements.
    Pack(Pack),
    /// A member that is declared here, too late for the body in hand.
    Later(Span),
}

/// What a name in the source turned out to stand for.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "ide"), expect(dead_code, reason = "only editors read it"))]
pub(super) enum Target {
    Entity(Entity),
    /// One overload.
    Function(FunctionId),
    /// A method of this object of a built-in class.
    Method(ExprId),
    /// This swizzle.
    Part(ExprId),
}

#[derive(Clone)]
pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
}

#[derive(Clone)]
pub(super) enum ScopeKind {
    Namespace(Symbol),
    Class(StructId),
    Enum,
    /// A template's parameters with their arguments so far.
    Parameters(ast::List<ast::TemplateParam>, TemplateArgs),
    /// Holds the using-directives of a block in a function.
    Block,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub entity: Entity,
    pub span: Span,
}

impl Binding {
    pub fn predeclared(entity: Entity) -> Self {
        Binding { entity, span: Span::NONE }
    }
}

struct Local {
    name: Symbol,
    binding: Binding,
    /// What [`NameState::local`] was before.
    shadowed: u32,
    /// Left over from a `for` loop before HLSL 2021, and so free to be declared again.
    is_leftover: bool,
}

struct Outermost {
    name: Symbol,
    binding: Binding,
}

/// Each number is one more than an index into the list of that name, or zero if there is none.
#[derive(Clone, Copy, Default)]
struct NameState {
    local: u32,
    outermost: u32,
    /// Zero until somebody asks.
    builtin: u16,
    /// Whether it may have a meaning in a scope other than the outermost.
    is_nested: bool,
}

/// Where declarations go and lookups start.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    scope: ScopeId,
    /// Locals below this index belong to whatever was interrupted.
    first_local: u32,
    /// Locals from this index on were declared in the innermost block.
    block_start: u32,
    /// Whether `scope` was opened for the using-directives of the innermost block.
    block_has_scope: bool,
}

#[derive(Default)]
pub(super) struct Scopes {
    all: Vec<Scope>,
    position: Position,
    names: Vec<NameState>,
    locals: Vec<Local>,
    outermost: Vec<Outermost>,
    nested: FxHashMap<(ScopeId, Symbol), Binding>,
    /// The built-in meanings that have been asked for, after one `None` for all names that have none.
    builtins: Vec<Option<Entity>>,
    has_16bit_types: bool,
    /// The name of [`ScopeId::DX`], if the shader model has that namespace.
    dx: Option<Symbol>,
    directives: Directives,
    /// Whether a directive nominates `vk` or `spv`, whose built-in names have no declarations.
    nominates_builtins: bool,
    grammar: GrammarScopes,
    remembered: Remembered,
}

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;
    #[inline]
    fn index(&self, scope: ScopeId) -> &Scope {
        &self.all[scope]
    }
}

impl Scopes {
    pub fn new(ast: &Ast, interner: &mut Interner, dialect: Dialect) -> Self {
        let [vk, dx] = ["vk", "dx"].map(|name| interner.intern(name));
        let mut scopes = Scopes {
            names: vec![NameState::default(); interner.len()],
            outermost: Vec::with_capacity(ast.root.len() + 1),
            builtins: vec![None],
            has_16bit_types: dialect.enable_16bit_types,
            dx: dialect.since_6_9.then_some(dx),
            ..Self::default()
        };
        scopes.nested.reserve(ast.count::<ast::DeclId>() - ast.root.len());
        scopes.all.push(Scope { parent: None, kind: ScopeKind::Namespace(Symbol::EMPTY) });
        scopes.open(ScopeId::GLOBAL, ScopeKind::Namespace(vk));
        scopes.open(ScopeId::VK, ScopeKind::Namespace(Symbol::EMPTY));
        scopes.open(ScopeId::GLOBAL, ScopeKind::Namespace(dx));
        scopes.bind(ScopeId::GLOBAL, vk, Binding::predeclared(Entity::Namespace(ScopeId::VK)));
        scopes
    }

    /// The scope of a namespace that the source opens for the first time.
    pub fn open_namespace(&mut self, outer: ScopeId, name: Symbol) -> ScopeId {
        let is_dx = outer == ScopeId::GLOBAL && Some(name) == self.dx;
        if is_dx { ScopeId::DX } else { self.open(outer, ScopeKind::Namespace(name)) }
    }

    /// What a name stands for here, if the table of names leaves no doubt.
    #[inline(always)]
    pub fn settled(&self, name: ast::Name, want: Want) -> Option<Binding> {
        let state = self.names.get(name.symbol.index())?;
        let found = if state.local > self.position.first_local {
            self.locals[state.local as usize - 1].binding
        } else if state.is_nested {
            return None;
        } else if state.outermost == 0 {
            return (*self.builtins.get(usize::from(state.builtin).wrapping_sub(1))?).map(Binding::predeclared);
        } else {
            let global = self.outermost[state.outermost as usize - 1].binding;
            (!self.nominates_builtins && !lookup::is_declared_later(global, name)).then_some(global)?
        };
        want.takes(found.entity).then_some(found)
    }

    /// Whether a template around the current scope has a parameter of this name.
    pub fn is_parameter(&self, ast: &Ast, name: Symbol) -> bool {
        self.chain(self.current()).any(|scope| match self[scope].kind {
            ScopeKind::Parameters(list, _) => ast[list].iter().any(|parameter| parameter.is_named(name)),
            _ => false,
        })
    }

    pub fn current(&self) -> ScopeId {
        self.position.scope
    }

    /// Goes to another scope, with the locals still in sight. Returns the one that was current.
    pub fn move_to(&mut self, scope: ScopeId) -> ScopeId {
        std::mem::replace(&mut self.position.scope, scope)
    }

    /// Goes to another scope, out of sight of the locals. Returns the position to [`Self::leave`] for.
    pub fn enter(&mut self, scope: ScopeId) -> Position {
        let outer = self.enter_block();
        (self.position.scope, self.position.first_local) = (scope, self.local_count());
        outer
    }

    pub fn enter_block(&mut self) -> Position {
        let inner = Position { block_start: self.local_count(), block_has_scope: false, ..self.position };
        std::mem::replace(&mut self.position, inner)
    }

    pub fn leave(&mut self, outer: Position) {
        for local in self.locals.drain(self.position.block_start as usize..).rev() {
            self.names[local.name.index()].local = local.shadowed;
        }
        self.position = outer;
    }

    /// Leaves a block whose locals live on, until later ones of their names take over.
    pub fn leave_locals_over(&mut self, outer: Position) {
        self.locals[self.position.block_start as usize..].iter_mut().for_each(|local| local.is_leftover = true);
        self.position = outer;
    }

    /// Gives the innermost block a scope that can hold using-directives.
    pub fn give_block_scope(&mut self) {
        if !std::mem::replace(&mut self.position.block_has_scope, true) {
            self.position.scope = self.open(self.position.scope, ScopeKind::Block);
        }
    }

    /// Brings a namespace's names into sight in the current scope, from the token `since` on.
    pub fn nominate(&mut self, namespace: ScopeId, since: u32) {
        if namespace == ScopeId::GRAMMAR {
            self.grammar.add_core(self.position.scope);
        } else {
            self.directives.add(self.position.scope, namespace, since);
        }
        self.nominates_builtins =
            self.grammar.scopes().chain([ScopeId::VK, ScopeId::DX]).any(|it| self.directives.nominates(it));
    }

    #[cfg(feature = "ide")]
    pub fn nominated_by(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        self.directives.of(scope)
    }

    /// Puts the scope of an instance's template parameters around that of its members.
    pub fn set_parent(&mut self, scope: ScopeId, parent: ScopeId) {
        self.all[scope].parent = Some(parent);
    }

    /// Makes lookups search the scopes for `name`, which one of them knows without a binding: as a
    /// template parameter, or as the name of its class.
    pub fn note_unbound(&mut self, name: Symbol) {
        self.state(name).is_nested = true;
    }

    /// Notes that the functions called `name` in some scope have become more.
    pub fn note_overload(&mut self, name: Symbol) {
        self.directives.note_change(name);
    }

    pub fn bind(&mut self, scope: ScopeId, name: Symbol, binding: Binding) {
        if scope == ScopeId::GLOBAL {
            self.outermost.push(Outermost { name, binding });
            let (position, state) = (self.outermost.len() as u32, self.state(name));
            // Inside a class, its name is the class. Out here, it may be its template, or a value that has taken it over.
            state.is_nested |= matches!(binding.entity, Entity::Template(_)) || state.outermost != 0;
            state.outermost = position;
            return;
        }
        self.state(name).is_nested = true;
        let is_new = self.nested.insert((scope, name), binding).is_none();
        if matches!(self.all[scope].kind, ScopeKind::Namespace(_)) {
            if is_new {
                self.directives.note_declaration(scope, name);
            }
            self.directives.note_change(name);
        }
    }

    /// What `scope` itself declares.
    #[inline]
    pub fn own(&self, scope: ScopeId, name: Symbol) -> Option<Binding> {
        if scope != ScopeId::GLOBAL {
            return self.nested.get(&(scope, name)).copied();
        }
        Some(self.outermost.get((self.names.get(name.index())?.outermost as usize).wrapping_sub(1))?.binding)
    }

    /// What HLSL declares under `name` in the outermost scope.
    #[inline]
    pub fn builtin(&mut self, name: Symbol, interner: &Interner) -> Option<Entity> {
        if self.state(name).builtin == 0 {
            let dx = (Some(name) == self.dx).then_some(Entity::Namespace(ScopeId::DX));
            let found = dx.or_else(|| predeclared::global(interner.resolve(name), self.has_16bit_types));
            self.builtins.extend(found.map(Some));
            self.state(name).builtin = if found.is_some() { self.builtins.len() as u16 } else { 1 };
        }
        self.builtins[usize::from(self.names[name.index()].builtin) - 1]
    }

    fn local_count(&self) -> u32 {
        self.locals.len() as u32
    }

    /// The innermost local of this name, if it is the `first` or a later one.
    fn local(&self, name: Symbol, first: u32) -> Option<&Local> {
        let position = self.names.get(name.index())?.local;
        (position > first).then(|| &self.locals[position as usize - 1])
    }

    /// The innermost local in sight that was declared before `name` stands.
    pub fn local_before(&self, name: ast::Name) -> Option<Binding> {
        let first = self.position.first_local;
        let hidden = |local: &&Local| (local.shadowed > first).then(|| &self.locals[local.shadowed as usize - 1]);
        let mut bindings = std::iter::successors(self.local(name.symbol, first), hidden).map(|local| local.binding);
        bindings.find(|&binding| !lookup::is_declared_later(binding, name))
    }

    /// The local of the innermost block that another of this name would conflict with.
    pub fn local_in_block(&self, name: Symbol) -> Option<Binding> {
        self.local(name, self.position.block_start).filter(|local| !local.is_leftover).map(|local| local.binding)
    }

    /// The local of the innermost block that the latest of this name has replaced, if one of the two is from a loop.
    pub fn replaced_in_block(&self, name: Symbol) -> Option<Binding> {
        let latest =
            self.local(name, self.position.block_start).filter(|it| it.shadowed > self.position.block_start)?;
        let earlier = &self.locals[latest.shadowed as usize - 1];
        (latest.is_leftover || earlier.is_leftover).then_some(earlier.binding)
    }

    /// Opens a scope that holds those of the locals in sight which `is_kept` takes.
    pub fn capture_locals(&mut self, is_kept: impl Fn(Entity) -> bool) -> ScopeId {
        let scope = self.open(self.position.scope, ScopeKind::Block);
        for index in self.position.first_local as usize..self.locals.len() {
            let Local { name, binding, .. } = self.locals[index];
            if is_kept(binding.entity) {
                self.bind(scope, name, binding);
            }
        }
        scope
    }

    pub fn open(&mut self, parent: ScopeId, kind: ScopeKind) -> ScopeId {
        self.all.add(Scope { parent: Some(parent), kind })
    }

    fn state(&mut self, name: Symbol) -> &mut NameState {
        if name.index() >= self.names.len() {
            self.names.resize(name.index() + 1, NameState::default());
        }
        &mut self.names[name.index()]
    }

    pub fn bind_local(&mut self, name: Symbol, binding: Binding) {
        let position = self.local_count() + 1;
        let shadowed = std::mem::replace(&mut self.state(name).local, position);
        self.locals.push(Local { name, binding, shadowed, is_leftover: false });
    }

    /// Frees a scope of template parameters if no scope was opened after it, as then nothing can refer to it.
    pub fn close_if_unused(&mut self, scope: ScopeId) {
        if scope.index() + 1 == self.all.len() {
            self.all.pop();
        }
    }

    /// `scope` and the scopes around it, innermost first.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.all[scope].parent)
    }

    /// The scope that takes declarations made in `scope`: the nearest that is not a template's parameters.
    pub fn declaring(&self, scope: ScopeId) -> ScopeId {
        self.chain(scope).find(|&scope| !matches!(self.all[scope].kind, ScopeKind::Parameters(..))).unwrap_or(scope)
    }

    /// The class whose members `scope` takes, if it takes any.
    pub fn class_of(&self, scope: ScopeId) -> Option<StructId> {
        if let ScopeKind::Class(class) = self.all[self.declaring(scope)].kind { Some(class) } else { None }
    }

    /// The namespace that is `scope` or lies nearest around it.
    pub fn namespace_of(&self, scope: ScopeId) -> ScopeId {
        self.chain(scope).find(|&it| matches!(self.all[it].kind, ScopeKind::Namespace(_))).unwrap_or(ScopeId::GLOBAL)
    }

    /// Whether the current scope is a part of a template's instance.
    pub fn in_instance(&self) -> bool {
        self.chain(self.position.scope).any(|scope| matches!(self.all[scope].kind, ScopeKind::Parameters(..)))
    }

    /// Whether it is a part of a template that is being read without arguments.
    pub fn in_generic_instance(&self) -> bool {
        self.chain(self.position.scope).any(|scope| match &self.all[scope].kind {
            ScopeKind::Parameters(_, arguments) => arguments.iter().any(|argument| argument.is_error()),
            _ => false,
        })
    }

    /// The names that `scopes` declare, for suggestions.
    pub fn names_in(&self, scopes: &[ScopeId], with_locals: bool) -> impl Iterator<Item = Symbol> {
        let nested = self.nested.keys().filter(|(scope, _)| scopes.contains(scope)).map(|&(_, name)| name);
        let outermost = if scopes.contains(&ScopeId::GLOBAL) { &self.outermost[..] } else { &[] };
        let locals = if with_locals { &self.locals[self.position.first_local as usize..] } else { &[] };
        locals.iter().map(|local| local.name).chain(outermost.iter().map(|it| it.name)).chain(nested)
    }
}

/// Which entities a lookup takes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Want {
    Anything,
    /// A name before `::`, or one that can only be a type, ignores values.
    TypeOrScope,
}

impl Want {
    pub fn takes(self, entity: Entity) -> bool {
        self == Want::Anything
            || matches!(
                entity,
                Entity::Type(_)
                    | Entity::Template(_)
                    | Entity::Namespace(_)
                    | Entity::Lazy(Lazy::Pack(Pack::Arguments(_)) | Lazy::Later(_))
                    | Entity::Error
            )
    }
}

impl From<TemplateArg> for Entity {
    fn from(argument: TemplateArg) -> Self {
        match argument {
            TemplateArg::Type(ty, modifiers) => Entity::Type(Qualified { modifiers, ..Qualified::plain(ty) }),
            TemplateArg::Value(ty, _) if ty.is_error() => Entity::Error,
            TemplateArg::Value(ty, bits) => Entity::Constant(ty, bits),
            TemplateArg::Template(name) => Entity::Template(name),
            TemplateArg::Pack(pack) => Entity::Lazy(Lazy::Pack(Pack::Arguments(pack))),
        }
    }
}
