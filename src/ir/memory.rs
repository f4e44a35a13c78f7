//! The one model of memory: who can change what a pointer or an image reaches, and so what an access to it does.
//!
//! Every pass that shares, moves or drops an access asks here, and so does the writer. The model has no notion of
//! two accesses being apart: any write, atomic operation, barrier or real call may change all memory that is not constant.

use rustc_hash::FxHashSet;

use super::spv::{BuiltIn, Decoration as Kind, ExecutionModel, ImageFormat, ImageOperands, MemoryAccess};
use super::{Decoration, Effect, Function, Global, GlobalId, Module, Op, Operand, StorageClass, Type, TypeKind, Value};

/// Who can change some memory. Each asks more care than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sharing {
    /// Nobody, while the shader runs.
    Constant,
    /// This invocation.
    Own,
    /// Other invocations too. What they write need only show after a barrier or an atomic operation.
    Shared,
    /// Other invocations, at any moment.
    Coherent,
    /// Anything at any moment, and each access counts for its own sake.
    Volatile,
}

/// What a declaration says of the resource that it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Qualities {
    pub is_coherent: bool,
    pub format: Option<ImageFormat>,
}

impl Qualities {
    /// The last operands of a [`super::Inst::QUALIFY`].
    pub fn operands(self) -> [Operand; 2] {
        [self.is_coherent.into(), self.format.map_or(u32::MAX, |format| format as u32)].map(Operand::Literal)
    }

    pub fn from_operands(operands: &[Operand]) -> Self {
        let word = |at: usize| operands.get(at)?.literal();
        Qualities { is_coherent: word(0) == Some(1), format: word(1).and_then(ImageFormat::from_u32) }
    }
}

/// It is stale once a global is added or decorated.
#[derive(Default)]
pub(crate) struct MemoryModel {
    /// For each global, the sharing of its contents, or of its images' texels, but for what members say.
    globals: Vec<Sharing>,
    /// For each type, the most that a decoration on it or within it asks. Empty if no type has any.
    types: Vec<Option<Sharing>>,
}

impl MemoryModel {
    pub fn new(module: &Module) -> Self {
        // Unbounded arrays share a binding so that each descriptor has its own type, and is not reached through both.
        let is_written_buffer = |global: &&Global| {
            module.is_storage_buffer(global.storage, global.ty)
                && !matches!(module.kind(global.ty), TypeKind::RuntimeArray { .. })
                && !is_non_writable(module, global)
        };
        let written = module.globals.iter().filter(is_written_buffer).filter_map(Global::binding).collect();
        let may_trace = module.functions.iter().any(|function| {
            let rays = ExecutionModel::RayGenerationKHR as u32..=ExecutionModel::CallableKHR as u32;
            function.linkage.is_some()
                || function.entry.as_ref().is_some_and(|entry| rays.contains(&(entry.model as u32)))
        });
        let globals =
            module.globals.iter().map(|global| sharing_of_global(module, global, &written, may_trace)).collect();
        let mut model = MemoryModel { globals, types: Vec::new() };
        let all = (0..module.types.len() as u32).map(Type);
        if all.clone().any(|ty| decorations_of(module, ty).any(|list| asked_by(list) != Sharing::Constant)) {
            model.types = vec![None; module.types.len()];
            all.for_each(|ty| _ = model.learn(module, ty));
        }
        model
    }

    fn learn(&mut self, module: &Module, ty: Type) -> Sharing {
        if let Some(known) = self.types[ty.index()] {
            return known;
        }
        let own = decorations_of(module, ty).map(asked_by).max().unwrap_or(Sharing::Constant);
        let sharing = match module.kind(module.without_arrays(ty)) {
            TypeKind::Struct(_) if module.is_array(ty) => self.learn(module, module.without_arrays(ty)),
            TypeKind::Struct(definition) => {
                definition.members.iter().fold(own, |most, member| most.max(self.learn(module, member.ty)))
            }
            _ => own,
        };
        *self.types[ty.index()].insert(sharing)
    }

    /// Whether all of a global holds the same throughout an invocation.
    pub fn is_constant(&self, module: &Module, global: GlobalId) -> bool {
        self.globals[global.index()].max(self.asked_within(module.globals[global].ty)) == Sharing::Constant
    }

    /// The sharing of what a pointer points to. Of an aggregate, that of the part which asks the most.
    pub fn sharing(&self, module: &Module, function: &Function, pointer: Value) -> Sharing {
        let Some((storage, pointee)) = module.as_pointer(module.type_in(function, pointer)) else {
            return Sharing::Own;
        };
        let root = root_of(function, pointer);
        let of_root = match root {
            // A handle stays the same, whatever happens to the texels.
            Value::Global(_) if storage == StorageClass::UniformConstant => return Sharing::Constant,
            Value::Global(global) => self.globals[global.index()],
            // The only real variables with an initializer are tables of constants.
            Value::Inst(id) if function.insts[id].op == Op::Variable => match function.values_of(id).next() {
                Some(_) => Sharing::Constant,
                None => asked_by(&module.notes[function.insts[id].notes].decorations).max(Sharing::Own),
            },
            _ => sharing_in(storage),
        };
        if self.types.is_empty() {
            return of_root;
        }
        of_root.max(self.asked_within(pointee)).max(asked_on_the_way(module, function, pointer))
    }

    /// The sharing of the texels of a storage image.
    pub fn texel_sharing(&self, function: &Function, image: Value) -> Sharing {
        let pointer = match image {
            Value::Inst(id) if function.insts[id].opcode == Op::Load as u16 => function.values_of(id).next(),
            _ => None,
        };
        match pointer.map(|pointer| root_of(function, pointer)) {
            Some(Value::Global(global)) => self.globals[global.index()].max(Sharing::Shared),
            _ => Sharing::Shared,
        }
    }

    fn asked_within(&self, ty: Type) -> Sharing {
        self.types.get(ty.index()).copied().flatten().unwrap_or(Sharing::Constant)
    }

    /// The sharing of the memory that an instruction does nothing but read, with what its own operands ask.
    #[inline(always)]
    pub fn read_by(&self, module: &Module, function: &Function, opcode: u16, operands: &[Operand]) -> Option<Sharing> {
        let is_among = |ops: &[Op]| ops.iter().any(|&op| op as u16 == opcode);
        // A read that makes memory visible orders later ones, as a volatile one does.
        let (sharing, volatile) = if is_among(&[Op::Load, Op::CooperativeMatrixLoadKHR]) {
            let volatile = MemoryAccess::VOLATILE | MemoryAccess::MAKE_POINTER_VISIBLE;
            (self.sharing(module, function, operands.first()?.value()?), volatile.bits())
        } else {
            let volatile = (ImageOperands::VOLATILE_TEXEL | ImageOperands::MAKE_TEXEL_VISIBLE).bits();
            if is_among(&[Op::ImageRead, Op::ImageSparseRead]) {
                (self.texel_sharing(function, operands.first()?.value()?), volatile)
            } else {
                is_among(&[Op::ImageFetch, Op::ImageSparseFetch]).then_some((Sharing::Constant, volatile))?
            }
        };
        let mask = operands.iter().find_map(|operand| operand.literal()).unwrap_or(0);
        Some(if mask & volatile != 0 { Sharing::Volatile } else { sharing })
    }

    /// What an instruction does besides computing its result, given the memory that it reaches.
    #[inline]
    pub fn effect(&self, module: &Module, function: &Function, opcode: u16, operands: &[Operand]) -> Effect {
        match self.read_by(module, function, opcode, operands) {
            Some(Sharing::Volatile) => Effect::Writes,
            Some(Sharing::Coherent) => Effect::Polls,
            Some(Sharing::Constant) if opcode == Op::Load as u16 => Effect::Pure,
            _ => Effect::of_inst(opcode, operands),
        }
    }
}

/// The pointer that `pointer` is made from, and the indices from there. Inline SPIR-V counts too.
fn base_of(function: &Function, pointer: Value) -> Option<(Value, &[Operand])> {
    let Value::Inst(id) = pointer else { return None };
    let ops = [Op::AccessChain, Op::InBoundsAccessChain, Op::CopyObject];
    let (base, indices) = function.operands_of(id).split_first()?;
    Some((base.value().filter(|_| ops.iter().any(|&op| op as u16 == function.insts[id].opcode))?, indices))
}

fn root_of(function: &Function, mut pointer: Value) -> Value {
    while let Some((base, _)) = base_of(function, pointer) {
        pointer = base;
    }
    pointer
}

/// The most that the structs and members which `pointer` lies in ask.
fn asked_on_the_way(module: &Module, function: &Function, mut pointer: Value) -> Sharing {
    let mut most = Sharing::Constant;
    while let Some((base, indices)) = base_of(function, pointer) {
        let mut ty = module.pointee(module.type_in(function, base));
        for index in indices.iter().map(|index| index.value().and_then(|index| module.as_u32(index)).unwrap_or(0)) {
            if let Some(definition) = module.as_struct(ty) {
                let member = definition.members.get(index as usize).map_or(&[][..], |member| &member.decorations);
                most = most.max(asked_by(&definition.decorations)).max(asked_by(member));
            }
            ty = module.part_type(ty, index);
        }
        pointer = base;
    }
    most
}

/// Those of a struct and of each of its members.
fn decorations_of(module: &Module, ty: Type) -> impl Iterator<Item = &[Decoration]> {
    module.as_struct(ty).into_iter().flat_map(|definition| {
        definition.members.iter().map(|member| &member.decorations[..]).chain([&definition.decorations[..]])
    })
}

fn asked_by(decorations: &[Decoration]) -> Sharing {
    let asked = |decoration: &Decoration| match decoration.kind {
        kind if kind == Kind::Volatile as u32 => Sharing::Volatile,
        kind if kind == Kind::Coherent as u32 => Sharing::Coherent,
        _ => Sharing::Constant,
    };
    decorations.iter().map(asked).max().unwrap_or(Sharing::Constant)
}

/// The sharing of writable memory in a storage class.
fn sharing_in(storage: StorageClass) -> Sharing {
    use StorageClass as S;
    match storage {
        S::Function | S::Private | S::Input | S::UniformConstant | S::PushConstant | S::HitAttributeKHR => Sharing::Own,
        S::RayPayloadKHR | S::IncomingRayPayloadKHR | S::CallableDataKHR | S::IncomingCallableDataKHR => Sharing::Own,
        _ => Sharing::Shared,
    }
}

fn is_non_writable(module: &Module, global: &Global) -> bool {
    let members = module.as_struct(module.without_arrays(global.ty)).map_or(&[][..], |block| &block.members);
    let has_it = |decorations: &[Decoration]| Decoration::find(decorations, Kind::NonWritable).is_some();
    has_it(&global.notes.decorations) || !members.is_empty() && members.iter().all(|member| has_it(&member.decorations))
}

/// `written` holds the sets and bindings of the buffers that can be written.
fn sharing_of_global(module: &Module, global: &Global, written: &FxHashSet<(u32, u32)>, may_trace: bool) -> Sharing {
    use StorageClass as S;
    let has_writable_alias =
        || global.decoration(Kind::Aliased).is_some() || global.binding().is_some_and(|at| written.contains(&at));
    let is_constant = match global.storage {
        storage if module.is_storage_buffer(storage, global.ty) => {
            is_non_writable(module, global) && !has_writable_alias()
        }
        S::Input => !global.builtin().is_some_and(|builtin| builtin_can_change(builtin, may_trace)),
        storage => matches!(storage, S::UniformConstant | S::Uniform | S::PushConstant | S::ShaderRecordBufferKHR),
    };
    asked_by(&global.notes.decorations).max(if is_constant { Sharing::Constant } else { sharing_in(global.storage) })
}

/// Whether `discard`, `ReportHit` or a call of another shader can change a built-in input.
fn builtin_can_change(builtin: BuiltIn, may_trace: bool) -> bool {
    matches!(builtin, BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR) || may_trace && builtin_follows_lane(builtin)
}

/// Ray tracing may move an invocation to another lane.
pub(crate) fn builtin_follows_lane(builtin: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(builtin, SubgroupSize | SubgroupLocalInvocationId | SMIDNV | WarpIDNV)
        || matches!(builtin, SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask)
}
