//! What is worked out once about the naive functions, the globals and the types.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::groups::Groups;
use crate::ir::spv::{BuiltIn, Decoration as Kind};
use crate::ir::{
    BlockId, Decoration, Function, FunctionId, Global, InstId, Module, Node, Notes, Op, Operand, StorageClass, Type,
    TypeKind, Value,
};

pub(super) struct Facts {
    types: Vec<Option<TypeFacts>>,
    scopes: Vec<Option<Rc<Scopes>>>,
    /// For each function, whether calls to it may stay calls.
    pub callable: Vec<bool>,
    /// For each global, whether it is a static that each entry point can treat as a local of its own.
    pub promotable: Vec<bool>,
    /// For each global, whether it holds the same throughout an invocation.
    pub read_only: Vec<bool>,
    /// For each global, whether it is a read-only constant buffer whose members lie in order.
    pub constant_buffers: Vec<bool>,
    /// The place of each variable in [`crate::ir::SourceInfo::variables`].
    pub described: FxHashMap<(Option<FunctionId>, Value), u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TypeFacts {
    /// It is or holds something that Vulkan lets no variable, phi or composite hold.
    pub has_resource: bool,
    pub has_query: bool,
    pub has_bool: bool,
    /// The scalars, vectors, matrices and so on under its structs and arrays.
    pub leaves: u32,
}

/// The variables of a function, by the innermost block that holds the declaration and every use of each.
pub(super) struct Scopes(Groups<InstId>);

impl Facts {
    pub fn new(module: &Module, sources: &[Function]) -> Self {
        let is_plain_static = |global: &Global| {
            global.storage == StorageClass::Private && !global.keep && global.notes == Notes::default()
        };
        let read_only: Vec<_> = module.globals.iter().map(|global| is_read_only(module, global)).collect();
        let mut facts = Facts {
            types: Vec::new(),
            scopes: vec![None; sources.len()],
            callable: vec![false; sources.len()],
            promotable: module.globals.iter().map(is_plain_static).collect(),
            described: (0..)
                .zip(&module.debug.variables)
                .map(|(at, known)| ((known.function, known.pointer), at))
                .collect(),
            constant_buffers: (module.globals.iter().zip(&read_only))
                .map(|(global, &is_fixed)| is_fixed && is_ordered_buffer(module, global))
                .collect(),
            read_only,
        };
        for (index, source) in sources.iter().enumerate() {
            if source.noinline || source.linkage.is_some() || !source.is_defined() {
                facts.consider_call(module, sources, FunctionId(index as u32));
            }
        }
        facts
    }

    /// A function stays one if no resource passes through it. The statics that it shares then stay in memory.
    fn consider_call(&mut self, module: &Module, sources: &[Function], id: FunctionId) {
        let source = &sources[id.index()];
        let (mut reached, mut statics) = (vec![id], Vec::new());
        let mut visited = 0;
        while let Some(function) = reached.get(visited) {
            for operand in &sources[function.index()].operands {
                match *operand {
                    Operand::Function(callee) if !reached.contains(&callee) => reached.push(callee),
                    Operand::Value(Value::Global(global))
                        if module.globals[global].storage == StorageClass::Private =>
                    {
                        statics.push(global);
                    }
                    _ => {}
                }
            }
            visited += 1;
        }
        let passed = source.params.iter().map(|&param| match module.as_pointer(source.insts[param].ty) {
            Some((StorageClass::Function, pointee)) => pointee,
            _ => source.insts[param].ty,
        });
        let shared = statics.iter().map(|&global| module.globals[global].ty);
        let is_plain = passed.chain(shared).chain([source.return_type]).all(|ty| !self.of(module, ty).has_resource);
        self.callable[id.index()] = is_plain && source.noinline || !source.is_defined();
        if self.callable[id.index()] || source.linkage.is_some() {
            for global in statics {
                self.promotable[global.index()] &= self.of(module, module.globals[global].ty).has_resource;
            }
        }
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
                    leaves: all.leaves.saturating_add(part.leaves),
                }
            }),
            &TypeKind::Array { element, .. } | &TypeKind::RuntimeArray { element, .. } => {
                let part = self.of(module, element);
                TypeFacts {
                    leaves: part.leaves.max(1).saturating_mul(module.part_count(ty).unwrap_or(u32::MAX)),
                    ..part
                }
            }
            kind => TypeFacts {
                has_resource: module.is_resource(ty),
                has_query: *kind == TypeKind::RayQuery,
                has_bool: module.scalar_of(ty) == Type::BOOL,
                leaves: 1,
            },
        };
        self.types.resize(module.types.len(), None);
        self.types[ty.index()] = Some(facts);
        facts
    }

    pub fn scopes(&mut self, id: FunctionId, source: &Function) -> Rc<Scopes> {
        self.scopes[id.index()].get_or_insert_with(|| Rc::new(Scopes::new(source))).clone()
    }
}

/// Whether this is one constant buffer, whose members lie in the order of their indices.
fn is_ordered_buffer(module: &Module, global: &Global) -> bool {
    matches!(global.storage, StorageClass::Uniform | StorageClass::PushConstant)
        && !module.is_storage_buffer(global.storage, global.ty)
        && module.as_struct(global.ty).is_some_and(|block| {
            block.members.is_sorted_by_key(|member| Decoration::find(&member.decorations, Kind::Offset))
        })
}

fn is_read_only(module: &Module, global: &Global) -> bool {
    let members = module.as_struct(module.without_arrays(global.ty)).map_or(&[][..], |block| &block.members);
    let is_marked = |kind| {
        let has_it = |decorations: &[Decoration]| Decoration::find(decorations, kind).is_some();
        has_it(&global.notes.decorations) || !members.is_empty() && members.iter().all(|m| has_it(&m.decorations))
    };
    let changes = matches!(
        global.decoration(Kind::BuiltIn).and_then(BuiltIn::from_u32),
        Some(BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR | BuiltIn::SubgroupLocalInvocationId)
    );
    match global.storage {
        _ if changes || is_marked(Kind::Volatile) => false,
        storage if module.is_storage_buffer(storage, global.ty) => {
            is_marked(Kind::NonWritable) && !is_marked(Kind::Coherent)
        }
        StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::Input => true,
        StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR => true,
        _ => false,
    }
}

/// Blocks numbered so that each one's range holds the ranges of those inside it.
struct Nesting {
    parents: Vec<BlockId>,
    ranges: Vec<Range<u32>>,
}

impl Nesting {
    /// In `order`, a block comes before those inside it.
    fn new(function: &Function, order: &[BlockId]) -> Self {
        let count = function.blocks.len();
        let (mut parents, mut ranges) = (vec![BlockId::BODY; count], vec![0..0; count]);
        let inside =
            |block| function.constructs_in(block).flat_map(|construct| function.constructs[construct].blocks());
        for &block in order.iter().rev() {
            ranges[block.index()].end = 1 + inside(block).map(|inner| ranges[inner.index()].end).sum::<u32>();
        }
        for &block in order {
            let mut next = ranges[block.index()].start + 1;
            for inner in inside(block) {
                let end = next + ranges[inner.index()].end;
                (parents[inner.index()], ranges[inner.index()], next) = (block, next..end, end);
            }
        }
        Nesting { parents, ranges }
    }

    /// The innermost block that holds both.
    fn common(&self, mut home: BlockId, other: BlockId) -> BlockId {
        while !self.ranges[home.index()].contains(&self.ranges[other.index()].start) {
            home = self.parents[home.index()];
        }
        home
    }
}

impl Scopes {
    fn new(function: &Function) -> Self {
        const NO_VARIABLE: u32 = u32::MAX;
        if function.variables.is_empty() {
            return Scopes(Groups::new(function.blocks.len(), &[]));
        }
        let order = function.block_order();
        let nesting = Nesting::new(function, &order);
        // Which variable each pointer points into.
        let mut owners = vec![NO_VARIABLE; function.insts.len()];
        let mut variables = Vec::with_capacity(function.variables.len());
        for (index, &variable) in function.variables.iter().enumerate() {
            owners[variable.index()] = index as u32;
            variables.push((function.declared_in.get(index).copied().unwrap_or(BlockId::BODY), variable));
        }
        for &block in &order {
            for &node in &function.blocks[block].nodes {
                let Node::Inst(inst) = node else { continue };
                for (position, value) in function.values_of(inst).enumerate() {
                    let Value::Inst(pointer) = value else { continue };
                    let owner = owners[pointer.index()];
                    let Some((home, _)) = variables.get_mut(owner as usize) else { continue };
                    *home = nesting.common(*home, block);
                    match (function.insts[inst].op, position) {
                        (Op::AccessChain, _) => owners[inst.index()] = owner,
                        // The pointer may be kept, and used anywhere.
                        (Op::Store, 1) | (Op::Select | Op::CompositeConstruct | Op::CompositeInsert, _) => {
                            *home = BlockId::BODY;
                        }
                        _ => {}
                    }
                }
            }
            for arg in &function.blocks[block].args {
                if let Value::Inst(pointer) = arg
                    && let Some((home, _)) = variables.get_mut(owners[pointer.index()] as usize)
                {
                    *home = BlockId::BODY;
                }
            }
        }
        let pairs: Vec<_> = variables.into_iter().map(|(home, variable)| (home.0, variable)).collect();
        Scopes(Groups::new(function.blocks.len(), &pairs))
    }

    pub fn variables_of(&self, block: BlockId) -> impl Iterator<Item = InstId> + '_ {
        self.0[block.0].iter().copied()
    }
}
