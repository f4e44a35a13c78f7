//! How an entry point must use what its stage has: what it may read, what it has only one of, and what it must call.

use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::ir::spv::{self, BuiltIn, Decoration, ExecutionMode, ExecutionModel, RayFlags, Scope};
use crate::ir::{EntryPoint, Function, GlobalId, InstId, Module, Op, StorageClass, Type, Value};
use crate::source::Span;

/// Memory that passes between invocations or stages, and so holds only data.
struct SharedMemory {
    storage: StorageClass,
    name: &'static str,
    /// The error for a second variable, where an entry point may have only one.
    if_second: Option<&'static str>,
}

const fn shared(storage: StorageClass, name: &'static str, if_second: Option<&'static str>) -> SharedMemory {
    SharedMemory { storage, name, if_second }
}

const SHARED_MEMORY: [SharedMemory; 8] = [
    shared(StorageClass::Workgroup, "`groupshared` memory", None),
    shared(StorageClass::RayPayloadKHR, "a ray's payload", None),
    shared(StorageClass::IncomingRayPayloadKHR, "a ray's payload", None),
    shared(StorageClass::CallableDataKHR, "a callable shader's parameter", None),
    shared(StorageClass::IncomingCallableDataKHR, "a callable shader's parameter", None),
    shared(
        StorageClass::HitAttributeKHR,
        "a hit's attributes",
        Some("Vulkan lets an intersection shader report attributes of only one type"),
    ),
    shared(
        StorageClass::TaskPayloadWorkgroupEXT,
        "a mesh shader's payload",
        Some("an amplification shader can have only one payload"),
    ),
    shared(StorageClass::ShaderRecordBufferKHR, "a shader record", Some("a shader can use only one shader record")),
];

/// Sets of which a ray may have only one flag, with the warning.
const EXCLUSIVE_FLAGS: [(RayFlags, &str); 3] = [
    (
        RayFlags::OPAQUE_KHR
            .union(RayFlags::NO_OPAQUE_KHR)
            .union(RayFlags::CULL_OPAQUE_KHR)
            .union(RayFlags::CULL_NO_OPAQUE_KHR),
        "a ray can have only one of the flags that force or cull by opacity",
    ),
    (
        RayFlags::SKIP_TRIANGLES_KHR
            .union(RayFlags::CULL_BACK_FACING_TRIANGLES_KHR)
            .union(RayFlags::CULL_FRONT_FACING_TRIANGLES_KHR),
        "a ray can have only one of the flags that skip or cull triangles",
    ),
    (
        RayFlags::SKIP_TRIANGLES_KHR.union(RayFlags::SKIP_AAB_BS_KHR),
        "a ray cannot skip both triangles and procedural primitives",
    ),
];

/// What one entry point has done so far.
pub(super) struct Conduct<'a> {
    module: &'a Module,
    entry: &'a EntryPoint,
    span: Span,
    /// The variables in [`SHARED_MEMORY`] that it uses.
    shared: rustc_hash::FxHashSet<GlobalId>,
    /// Where a mesh shader first writes an output.
    first_output: Option<Span>,
    /// Whether it says how much follows it, with `SetMeshOutputCounts` or `DispatchMesh`.
    gives_counts: bool,
}

impl<'a> Conduct<'a> {
    pub fn new(module: &'a Module, root: &Function, entry: &'a EntryPoint) -> Self {
        Self { module, entry, span: root.span, shared: Default::default(), first_output: None, gives_counts: false }
    }

    pub fn check(&mut self, function: &Function, id: InstId, diagnostics: &mut Diagnostics) {
        let span = function.insts[id].span.or(self.span);
        for value in function.values_of(id) {
            if let Value::Global(global) = value
                && let Some(error) = self.misused_variable(global)
            {
                diagnostics.push(error);
            }
        }
        if let Some(error) = self.misused_instruction(function, id, span) {
            diagnostics.push(error);
        }
    }

    pub fn finish(self, diagnostics: &mut Diagnostics) {
        match (self.entry.model, self.first_output) {
            _ if self.gives_counts => {}
            (ExecutionModel::TaskEXT, _) => {
                let message = "an amplification shader must call `DispatchMesh`";
                diagnostics.warning(Code::StageRule, self.span, message);
            }
            (_, Some(span)) => {
                let message = "a mesh shader must call `SetMeshOutputCounts` before it writes an output";
                diagnostics.error(Code::InvalidEntryPoint, span, message);
            }
            _ => {}
        }
    }

    fn misused_variable(&mut self, id: GlobalId) -> Option<Diagnostic> {
        let globals = &self.module.globals;
        let global = &globals[id];
        let memory = SHARED_MEMORY.iter().find(|memory| memory.storage == global.storage)?;
        if !self.shared.insert(id) {
            return None;
        }
        if holds_resource(self.module, global.ty) {
            let message = format!("{} cannot hold a resource or a ray query", memory.name);
            return Some(Diagnostic::error(Code::InvalidType, global.span, message));
        }
        let message = memory.if_second?;
        let other =
            *self.shared.iter().filter(|&&other| other != id && globals[other].storage == global.storage).min()?;
        let error = Diagnostic::error(Code::InvalidEntryPoint, globals[id.max(other)].span, message);
        Some(error.label(globals[id.min(other)].span, "the other is here"))
    }

    fn misused_instruction(&mut self, function: &Function, id: InstId, span: Span) -> Option<Diagnostic> {
        let module = self.module;
        let operand = |index: usize| function.operands_of(id).get(index)?.value();
        let constant = |index: usize| module.as_u32(operand(index)?);
        let pointer = || module.as_pointer(module.type_in(function, operand(0)?));
        let is_mesh_output =
            || self.entry.model == ExecutionModel::MeshEXT && matches!(pointer(), Some((StorageClass::Output, _)));
        let error = |message: &str| Diagnostic::error(Code::InvalidIntrinsic, span, message);
        match function.insts[id].op {
            Op::Load if is_mesh_output() => Some(
                Diagnostic::error(Code::WrongStage, span, "a mesh shader cannot read its outputs")
                    .help("compute the value in a local variable, and assign it once"),
            ),
            Op::Store if is_mesh_output() => {
                self.first_output.get_or_insert(span);
                None
            }
            Op::Store if let Some(Value::Global(global)) = operand(0) => {
                let is_count =
                    module.globals[global].decoration(Decoration::BuiltIn)? == BuiltIn::PrimitiveCountNV as u32;
                self.excess(constant(1).filter(|_| is_count), ExecutionMode::OutputPrimitivesEXT, span)
            }
            Op::SetMeshOutputsEXT => {
                self.gives_counts = true;
                self.excess(constant(0), ExecutionMode::OutputVertices, span)
                    .or_else(|| self.excess(constant(1), ExecutionMode::OutputPrimitivesEXT, span))
            }
            Op::EmitMeshTasksEXT => {
                self.gives_counts = true;
                None
            }
            Op::TraceRayKHR
            | Op::ExecuteCallableKHR
            | Op::ReportIntersectionKHR
            | Op::HitObjectTraceRayEXT
            | Op::HitObjectExecuteShaderEXT
            | Op::ReorderThreadWithHitObjectEXT
            | Op::ReorderThreadWithHintEXT
            | Op::TraceNV
            | Op::ExecuteCallableNV
                if self.mode(ExecutionMode::MaximallyReconvergesKHR).is_some() =>
            {
                let error = error("this call may regroup the wave, which maximal reconvergence forbids");
                Some(error.help("compile this shader without `-fspv-enable-maximal-reconvergence`"))
            }
            Op::TraceRayKHR => conflict_in(constant(1)?, span),
            Op::RayQueryInitializeKHR | Op::HitObjectTraceRayEXT => conflict_in(constant(2)?, span),
            Op::ReadClockKHR => {
                (!matches!(constant(0).and_then(Scope::from_u32), Some(Scope::Device | Scope::Subgroup)))
                    .then(|| error("`ReadClock` takes `vk::DeviceScope` or `vk::SubgroupScope`"))
            }
            op if (Op::AtomicExchange as u32..=Op::AtomicXor as u32).contains(&(op as u32)) => {
                let place = match pointer()?.0 {
                    StorageClass::Output => "a stage's outputs",
                    StorageClass::IncomingRayPayloadKHR | StorageClass::IncomingCallableDataKHR => "a payload",
                    StorageClass(other) if other == spv::StorageClass::NodePayloadAMDX as u32 => "a node's records",
                    _ => return None,
                };
                Some(error(&format!("Vulkan has no atomic operations on {place}")))
            }
            // Inline SPIR-V may give the counts too.
            _ => {
                let counting = [Op::SetMeshOutputsEXT as u16, Op::EmitMeshTasksEXT as u16];
                self.gives_counts |= counting.contains(&function.insts[id].opcode);
                None
            }
        }
    }

    fn mode(&self, mode: ExecutionMode) -> Option<&'a crate::ir::ExecutionMode> {
        self.entry.modes.iter().find(|given| given.mode == mode as u32)
    }

    /// The complaint about a count of mesh outputs that is greater than the mode `limit` allows.
    fn excess(&self, count: Option<u32>, limit: ExecutionMode, span: Span) -> Option<Diagnostic> {
        let (count, room) = (count?, self.mode(limit)?.operands.first()?.literal()?);
        let (what, array) =
            if limit == ExecutionMode::OutputVertices { ("vertices", "vertices") } else { ("primitives", "indices") };
        (count > room).then(|| {
            let message = format!("this asks for {count} {what}, but the `{array}` array has room for {room}");
            // Only `SPV_EXT_mesh_shader` makes this an invalid module.
            match self.entry.model {
                ExecutionModel::MeshEXT => Diagnostic::error(Code::InvalidIntrinsic, span, message),
                _ => Diagnostic::warning(Code::StageRule, span, message),
            }
        })
    }
}

fn conflict_in(flags: u32, span: Span) -> Option<Diagnostic> {
    let &(_, message) = EXCLUSIVE_FLAGS.iter().find(|(set, _)| (flags & set.bits()).count_ones() > 1)?;
    Some(Diagnostic::warning(Code::StageRule, span, message))
}

fn holds_resource(module: &Module, ty: Type) -> bool {
    let (mut waiting, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
    while let Some(ty) = waiting.pop().map(|ty| module.without_arrays(ty)) {
        if module.is_resource(ty) {
            return true;
        }
        if let Some(definition) = module.as_struct(ty).filter(|_| seen.insert(ty)) {
            waiting.extend(definition.members.iter().map(|member| member.ty));
        }
    }
    false
}
