//! What is worked out once about the naive functions, the globals and the types.

use rustc_hash::{FxHashMap, FxHashSet};

use super::views::{Qualified, Views, with_scalar_at};
use crate::ir::{
    Function, FunctionId, Global, GlobalId, Inst, MemoryModel, Module, Notes, Operand, Qualities, StorageClass, Type,
    TypeKind, Value,
};

pub(super) struct Facts {
    pub memory: MemoryModel,
    views: Views,
    /// Whether a global has been changed, so that every function must be rebuilt again.
    pub has_changed_global: bool,
    types: Vec<Option<TypeFacts>>,
    /// For each function, whether calls to it may stay calls.
    pub callable: Vec<bool>,
    /// For each such function, the globals that it or its callees name.
    globals: FxHashMap<FunctionId, Vec<GlobalId>>,
    /// For each global, whether it is a static that each entry point can treat as a local of its own.
    promotable: Vec<bool>,
    /// The place of each variable in [`crate::ir::SourceInfo::variables`].
    pub described: FxHashMap<(Option<FunctionId>, Value), u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TypeFacts {
    /// It is or holds something that Vulkan lets no variable, phi or composite hold.
    pub has_resource: bool,
    pub has_query: bool,
    pub has_bool: bool,
    pub has_array: bool,
    /// It is or holds a type of inline SPIR-V about which nothing is known.
    pub has_opaque: bool,
    /// The scalars, vectors, matrices and so on under its structs and arrays.
    pub leaves: u32,
}

impl TypeFacts {
    /// Whether a copy of a variable is as good as the variable.
    pub fn is_copyable(self) -> bool {
        !self.has_query && !self.has_opaque
    }
}

fn is_plain(global: &Global, storage: StorageClass) -> bool {
    global.storage == storage && !global.keep && global.notes == Notes::default()
}

impl Facts {
    pub fn new(module: &Module, sources: &[Function]) -> Self {
        let is_plain_static = |global: &Global| is_plain(global, StorageClass::Private);
        let mut facts = Facts {
            memory: MemoryModel::new(module),
            views: Views::default(),
            has_changed_global: false,
            globals: FxHashMap::default(),
            types: Vec::new(),
            callable: vec![false; sources.len()],
            promotable: module.globals.iter().map(is_plain_static).collect(),
            described: (0..)
                .zip(&module.debug.variables)
                .map(|(at, known)| ((known.function, known.pointer), at))
                .collect(),
        };
        for (index, source) in sources.iter().enumerate() {
            if source.noinline || source.is_operand || source.linkage.is_some() || !source.is_defined() {
                facts.consider_call(module, sources, FunctionId(index as u32));
            }
        }
        facts.keep_addressed_statics(module, sources);
        facts
    }

    /// Inline SPIR-V that makes a `Private` pointer needs the statics where they are declared.
    fn keep_addressed_statics(&mut self, module: &Module, sources: &[Function]) {
        let is_private = |ty| module.storage_behind(ty) == Some(StorageClass::Private);
        let mut insts = sources.iter().flat_map(|source| &source.insts);
        if !module.inline_uses.is_empty() && insts.any(|inst| inst.op == Inst::VERBATIM && is_private(inst.ty)) {
            for (index, global) in module.globals.iter().enumerate() {
                self.promotable[index] &= self.of(module, global.ty).has_resource;
            }
        }
    }

    /// A function stays one if no resource passes through it. The statics that it shares then stay in memory.
    fn consider_call(&mut self, module: &Module, sources: &[Function], id: FunctionId) {
        let source = &sources[id.index()];
        let (mut pending, mut reached, mut globals) = (vec![id], FxHashSet::default(), Vec::new());
        while let Some(function) = pending.pop() {
            for operand in &sources[function.index()].operands {
                match *operand {
                    Operand::Function(callee) if reached.insert(callee) => pending.push(callee),
                    Operand::Value(Value::Global(global)) => globals.push(global),
                    _ => {}
                }
            }
        }
        globals.sort_unstable();
        globals.dedup();
        let statics = globals.iter().copied().filter(|&global| module.globals[global].storage == StorageClass::Private);
        let passed = source.params.iter().map(|&param| match module.as_pointer(source.insts[param].ty) {
            Some((StorageClass::Function, pointee)) => pointee,
            _ => source.insts[param].ty,
        });
        let shared = statics.clone().map(|global| module.globals[global].ty);
        let is_data = passed.chain(shared).chain([source.return_type]).all(|ty| !self.of(module, ty).has_resource);
        self.callable[id.index()] = is_data && source.noinline || !source.is_defined();
        if self.callable[id.index()] || source.is_operand || source.linkage.is_some() {
            for global in statics {
                self.promotable[global.index()] &= self.of(module, module.globals[global].ty).has_resource;
            }
            self.globals.insert(id, globals);
        }
    }

    pub fn is_promotable(&self, global: GlobalId) -> bool {
        self.promotable.get(global.index()) == Some(&true)
    }

    /// Whether it is a static or `groupshared` variable that no function which stays one can name.
    pub fn belongs_to_entry(&self, module: &Module, global: GlobalId) -> bool {
        self.is_promotable(global)
            || is_plain(&module.globals[global], StorageClass::Workgroup)
                && self.globals.values().all(|named| named.binary_search(&global).is_err())
    }

    pub fn globals_of(&self, callable: FunctionId) -> impl Iterator<Item = GlobalId> + '_ {
        self.globals.get(&callable).into_iter().flatten().copied()
    }

    /// The global through which the descriptors of `global` are reached with `qualities`.
    pub fn qualified(&mut self, module: &mut Module, global: GlobalId, qualities: Qualities) -> GlobalId {
        let qualified = match self.views.qualify(module, global, qualities) {
            Qualified::Known(known) => return known,
            Qualified::NewView(view) => view,
            Qualified::Changed => global,
        };
        self.has_changed_global |= qualified == global;
        self.memory = MemoryModel::new(module);
        qualified
    }

    /// A view of a storage buffer that has a `scalar` at `indices`, if there can be one.
    pub fn retyped(
        &mut self,
        module: &mut Module,
        buffer: GlobalId,
        indices: &[Value],
        scalar: Type,
    ) -> Option<GlobalId> {
        let (Global { storage, ty, .. }, count) = (&module.globals[buffer], module.globals.len());
        let ty = module.is_storage_buffer(*storage, *ty).then_some(*ty)?;
        let ty = with_scalar_at(module, ty, indices, scalar)?;
        let view = self.views.retype(module, buffer, ty);
        if module.globals.len() > count {
            self.memory = MemoryModel::new(module);
        }
        Some(view)
    }

    #[inline]
    pub fn of(&mut self, module: &Module, ty: Type) -> TypeFacts {
        match self.types.get(ty.index()) {
            Some(&Some(facts)) => facts,
            _ => self.learn(module, ty),
        }
    }

    fn learn(&mut self, module: &Module, ty: Type) -> TypeFacts {
        let facts = match module.kind(ty) {
            TypeKind::Struct(definition) => definition.members.iter().fold(TypeFacts::default(), |all, member| {
                let part = self.of(module, member.ty);
                TypeFacts {
                    has_resource: all.has_resource || part.has_resource,
                    has_query: all.has_query || part.has_query,
                    has_bool: all.has_bool || part.has_bool,
                    has_array: all.has_array || part.has_array,
                    has_opaque: all.has_opaque || part.has_opaque,
                    leaves: all.leaves.saturating_add(part.leaves),
                }
            }),
            &TypeKind::Array { element, .. } | &TypeKind::RuntimeArray { element, .. } => {
                let part = self.of(module, element);
                TypeFacts {
                    leaves: part.leaves.max(1).saturating_mul(module.part_count(ty).unwrap_or(u32::MAX)),
                    has_array: true,
                    ..part
                }
            }
            kind => TypeFacts {
                has_resource: module.is_resource(ty) || *kind == TypeKind::HitObject,
                has_query: *kind == TypeKind::RayQuery,
                has_bool: module.scalar_of(ty) == Type::BOOL,
                has_array: false,
                has_opaque: matches!(kind, TypeKind::Opaque { .. }),
                leaves: 1,
            },
        };
        self.types.resize(module.types.len(), None);
        self.types[ty.index()] = Some(facts);
        facts
    }
}
