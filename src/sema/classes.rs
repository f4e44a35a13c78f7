//! What analysis knows of structs and enums, besides what it hands on in the [`Program`].
//!
//! - There is a row for each struct and each enum of the program.
//! - A class goes from undefined through in progress to complete, and never back.
//! - Bases are complete, and none is inherited twice. So the walks over them end, and find one path at most.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scope::{Entity, ScopeId};
use super::template::{Instance, TemplateName};
use super::*;
use crate::source::Symbol;
use crate::syntax::ast;

pub(super) struct ClassInfo {
    pub scope: ScopeId,
    pub ty: TypeId,
    /// Base `i` is field `i`.
    pub bases: SmallVec<[StructId; 2]>,
    /// The bases that a template's parameters have no say in.
    pub fixed_bases: SmallVec<[StructId; 2]>,
    pub origin: Option<Instance>,
    pub state: ClassState,
    /// While it is in progress: the members after the one in hand.
    pub later_members: ast::List<ast::DeclId>,
    pub is_interface: bool,
    /// For `struct { ... };` in another struct, whose members are named as if they were the other's.
    pub holder: Option<Holder>,
    /// A member could not be read, so one that is missing is no new mistake.
    pub is_damaged: bool,
    /// Its `operator T()` methods.
    pub conversions: SmallVec<[FunctionId; 1]>,
}

#[derive(Clone, Copy)]
pub(super) enum ClassState {
    /// Only declared, or an instance that nothing has needed yet.
    Undefined,
    /// A member of a template instance, which is defined when it is needed.
    Deferred(ClassDefinition),
    InProgress,
    Complete,
}

#[derive(Clone, Copy)]
pub(super) struct ClassDefinition {
    pub record: ast::RecordId,
    /// Those before the declaration.
    pub attributes: ast::List<ast::Attribute>,
}

/// The unnamed field that holds an anonymous struct.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub class: StructId,
    pub field: u32,
}

rows!(StructId => ClassInfo);

struct EnumInfo {
    scope: ScopeId,
    enumerators: Vec<Enumerator>,
}

pub(super) struct Enumerator {
    pub name: Symbol,
    pub bits: u64,
}

rows!(EnumId => EnumInfo);

#[derive(Default)]
pub(super) struct Classes {
    all: Vec<ClassInfo>,
    enums: Vec<EnumInfo>,
    /// Those of the structs that HLSL declares which have been named.
    builtin: FxHashMap<&'static str, StructId>,
}

impl std::ops::Index<StructId> for Classes {
    type Output = ClassInfo;
    #[inline]
    fn index(&self, class: StructId) -> &ClassInfo {
        &self.all[class]
    }
}

impl Classes {
    pub fn with_capacity(count: usize) -> Self {
        Classes { all: Vec::with_capacity(count), ..Self::default() }
    }

    /// Adds the row for the program's latest struct.
    pub fn add(&mut self, scope: ScopeId, ty: TypeId, origin: Option<Instance>) {
        let (bases, conversions, state) = (SmallVec::new(), SmallVec::new(), ClassState::Undefined);
        self.all.push(ClassInfo {
            scope,
            ty,
            bases,
            fixed_bases: SmallVec::new(),
            origin,
            state,
            later_members: ast::List::EMPTY,
            is_interface: false,
            holder: None,
            is_damaged: false,
            conversions,
        });
    }

    /// Adds the row for the program's latest enum.
    pub fn add_enum(&mut self, scope: ScopeId) {
        self.enums.push(EnumInfo { scope, enumerators: Vec::new() });
    }

    pub fn enum_scope(&self, id: EnumId) -> ScopeId {
        self.enums[id].scope
    }

    pub fn add_enumerator(&mut self, id: EnumId, enumerator: Enumerator) {
        self.enums[id].enumerators.push(enumerator);
    }

    pub fn enumerators(&self, id: EnumId) -> &[Enumerator] {
        &self.enums[id].enumerators
    }

    pub fn builtin(&self, name: &str) -> Option<StructId> {
        self.builtin.get(name).copied()
    }

    pub fn name_builtin(&mut self, name: &'static str, class: StructId) {
        self.builtin.insert(name, class);
    }

    pub fn defer(&mut self, class: StructId, definition: ClassDefinition) {
        self.all[class].state = ClassState::Deferred(definition);
    }

    pub fn begin(&mut self, class: StructId, is_interface: bool) {
        (self.all[class].state, self.all[class].is_interface) = (ClassState::InProgress, is_interface);
    }

    pub fn set_later_members(&mut self, class: StructId, members: ast::List<ast::DeclId>) {
        self.all[class].later_members = members;
    }

    pub fn close(&mut self, class: StructId) {
        self.all[class].state = ClassState::Complete;
    }

    /// Returns whether the base takes a field, which an interface does not.
    pub fn inherit(&mut self, class: StructId, base: StructId, is_dependent: bool) -> bool {
        let ClassInfo { is_damaged, is_interface, ref conversions, .. } = self.all[base];
        let conversions = SmallVec::<[_; 1]>::from_slice(conversions);
        let own = &mut self.all[class];
        own.is_damaged |= is_damaged;
        if !is_interface {
            own.bases.push(base);
            own.fixed_bases.extend((!is_dependent).then_some(base));
            own.conversions.extend_from_slice(&conversions);
        }
        !is_interface
    }

    pub fn set_holder(&mut self, class: StructId, holder: Holder) {
        self.all[class].holder = Some(holder);
    }

    pub fn add_conversion(&mut self, class: StructId, method: FunctionId) {
        self.all[class].conversions.push(method);
    }

    pub fn mark_damaged(&mut self, class: StructId) {
        self.all[class].is_damaged = true;
    }

    /// Forgets the bases of a class that is past a limit.
    pub fn give_up(&mut self, class: StructId) {
        self.mark_damaged(class);
        self.all[class].bases.clear();
        self.all[class].fixed_bases.clear();
        self.all[class].conversions.clear();
    }

    /// The template that a name stands for. Inside an instance, that is the instance's name too.
    pub fn template_of(&self, entity: Entity, program: &Program) -> Option<TemplateName> {
        match entity {
            Entity::Template(name) => Some(name),
            Entity::Type(found) if let Type::Struct(class) = program.ty(found.ty) => {
                Some(TemplateName::User(self[class].origin.as_ref()?.template))
            }
            _ => None,
        }
    }

    /// The bases of a class, direct or not.
    pub fn ancestors(&self, class: StructId) -> Vec<StructId> {
        let (mut found, mut next) = (self[class].bases.to_vec(), 0);
        while let Some(&base) = found.get(next) {
            found.extend(&self[base].bases);
            next += 1;
        }
        found
    }

    /// Whether `class` is `base` or inherits from it.
    pub fn derives_from(&self, class: StructId, base: StructId) -> bool {
        class == base || self[class].bases.iter().any(|&direct| self.derives_from(direct, base))
    }

    /// The fields that lead from a class to one of its bases.
    pub fn base_path(&self, mut class: StructId, base: StructId) -> SmallVec<[u32; 4]> {
        let mut path = SmallVec::new();
        while let Some(index) = self[class].bases.iter().position(|&direct| self.derives_from(direct, base)) {
            path.push(index as u32);
            class = self[class].bases[index];
        }
        path
    }
}
