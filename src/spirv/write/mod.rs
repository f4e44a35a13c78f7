//! Writes a module as words. Ids go only to what the entry points and exports reach, and capabilities and
//! extensions follow from what is written.

mod body;
mod control;
mod debug;
mod declarations;
mod features;
mod heaps;
mod inline_needs;
mod limits;
mod memory;
mod narrow;
mod needs;
mod section;
mod trace;

use rustc_hash::FxHashMap;

use self::debug::Debug;
use self::features::Features;
use self::heaps::Heaps;
use self::section::Section;
pub(super) use self::trace::Trace;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::ir::{
    EntryPoint, FunctionId, Global, GlobalId, MemoryModel, Module, Op, Operand, StorageClass, StringId, Type, Value,
    spv,
};
use crate::options::Options;
use crate::source::{SourceMap, Span};

/// The id bound that every Vulkan implementation accepts.
const DEFAULT_MAX_ID: u32 = 0x3F_FFFF;

/// Writes an optimized module. The words mean nothing if an error is reported.
pub(crate) fn write(
    module: &mut Module,
    options: &Options,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Vec<u32> {
    let words = write_tracing(module, options, sources, diagnostics, None).0;
    if !diagnostics.has_errors()
        && let Some(error) = limits::first_excess(&words, || trace(module, options, sources))
    {
        diagnostics.push(error);
    }
    words
}

/// Writes a module once more, to learn what is behind its words. So a compile that needs no trace pays for none.
pub(super) fn trace(module: &mut Module, options: &Options, sources: &SourceMap) -> Trace {
    write_tracing(module, options, sources, &mut Diagnostics::default(), Some(Trace::default())).1.unwrap_or_default()
}

fn write_tracing(
    module: &mut Module,
    options: &Options,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
    trace: Option<Trace>,
) -> (Vec<u32>, Option<Trace>) {
    let mut writer = Writer::new(module, options, sources, diagnostics);
    writer.trace = trace.clone();
    writer.write_all();
    // Any instruction may turn out to need Vulkan's memory model, which changes how memory is accessed.
    if !writer.vulkan_memory_model && writer.features.has(spv::Capability::VulkanMemoryModel) {
        if writer.diagnostics.has_errors() {
            return (Vec::new(), None);
        }
        writer = Writer::new(module, options, sources, diagnostics);
        writer.vulkan_memory_model = true;
        writer.trace = trace;
        writer.write_all();
    }
    let words = writer.finish();
    let trace = writer.finish_trace(words.len());
    (words, trace)
}

type Id = u32;

struct Writer<'a> {
    module: &'a mut Module,
    options: &'a Options,
    sources: &'a SourceMap,
    diagnostics: &'a mut Diagnostics,
    /// The minor version of SPIR-V.
    version: u8,
    vulkan_memory_model: bool,
    memory: MemoryModel,
    /// What is being written, for errors.
    span: Span,
    bound: Id,
    features: Features,
    debug: Debug,
    heaps: Heaps,
    trace: Option<Trace>,
    /// A buffer that each decoration reuses.
    decoration_words: Vec<u32>,

    imports: Section,
    entry_points: Section,
    modes: Section,
    strings: Section,
    names: Section,
    annotations: Section,
    declarations: Section,
    /// Functions without a body, which precede the others.
    prototypes: Section,
    code: Section,

    /// In these four, 0 is "not written yet".
    type_ids: Vec<Id>,
    constant_ids: Vec<Id>,
    global_ids: Vec<Id>,
    function_ids: Vec<Id>,
    import_ids: FxHashMap<StringId, Id>,
    string_ids: FxHashMap<StringId, Id>,
    signature_ids: FxHashMap<Vec<Id>, Id>,
    /// How many structs are being declared, and the pointers that wait for them.
    open_structs: usize,
    forward_pointers: Vec<Type>,

    /// The stages of the entry points.
    models: Vec<spv::ExecutionModel>,
    pending_functions: Vec<FunctionId>,
    /// What the function being written refers to, and what each finished one does.
    uses: Uses,
    function_uses: FxHashMap<FunctionId, Uses>,
}

#[derive(Default)]
struct Uses {
    globals: Vec<GlobalId>,
    callees: Vec<FunctionId>,
}

impl<'a> Writer<'a> {
    fn new(
        module: &'a mut Module,
        options: &'a Options,
        sources: &'a SourceMap,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Writer {
            version: options.target_env.spirv_version().1,
            vulkan_memory_model: options.vulkan_memory_model,
            memory: MemoryModel::default(),
            span: Span::NONE,
            bound: 1,
            features: Features::default(),
            debug: Debug::default(),
            heaps: Heaps::default(),
            trace: None,
            decoration_words: Vec::new(),
            imports: Section::default(),
            entry_points: Section::default(),
            modes: Section::default(),
            strings: Section::default(),
            names: Section::with_capacity(512),
            annotations: Section::with_capacity(512),
            declarations: Section::with_capacity(512),
            prototypes: Section::default(),
            code: Section::default(),
            type_ids: vec![0; module.types.len()],
            constant_ids: vec![0; module.constants.len()],
            global_ids: vec![0; module.globals.len()],
            function_ids: vec![0; module.functions.len()],
            import_ids: FxHashMap::default(),
            string_ids: FxHashMap::default(),
            signature_ids: FxHashMap::default(),
            open_structs: 0,
            forward_pointers: Vec::new(),
            models: module.functions.iter().filter_map(|function| Some(function.entry.as_ref()?.model)).collect(),
            pending_functions: Vec::new(),
            uses: Uses::default(),
            function_uses: FxHashMap::default(),
            module,
            options,
            sources,
            diagnostics,
        }
    }

    fn new_id(&mut self) -> Id {
        self.trace_id();
        self.bound += 1;
        self.bound - 1
    }

    fn write_all(&mut self) {
        let roots: Vec<_> = self.module.roots().collect();
        self.span = roots.first().map_or(Span::NONE, |&root| self.module.functions[root].span);
        self.need(spv::Capability::Shader);
        if self.vulkan_memory_model {
            self.need(spv::Capability::VulkanMemoryModel);
            self.memory = MemoryModel::new(self.module);
        }
        if roots.is_empty() {
            self.need_linkage(Span::NONE, "in which no function has a `shader` attribute");
        }
        let (capabilities, extensions) = (self.module.capabilities.clone(), self.module.extensions.clone());
        self.need_listed(&capabilities, &extensions);
        self.begin_debug_info();

        for &root in &roots {
            self.function_id(root);
        }
        let mut written = 0;
        while let Some(&function) = self.pending_functions.get(written) {
            self.write_function(function);
            self.function_uses.insert(function, std::mem::take(&mut self.uses));
            written += 1;
        }

        let globals = (0..self.module.globals.len() as u32).map(GlobalId);
        let kept: Vec<_> = globals.filter(|&global| self.module.globals[global].keep).collect();
        for &global in &kept {
            self.global_id(global);
        }
        for constant in self.module.kept_constants.clone() {
            self.module_value_id(constant);
        }
        for ty in self.module.kept_types.clone() {
            self.type_id(ty);
        }
        for root in roots {
            if let Some(entry) = self.module.functions[root].entry.clone() {
                self.span = self.module.functions[root].span;
                self.write_entry_point(root, &entry, &kept);
            }
        }
        self.end_debug_info();
        self.need_for_narrow_types();
    }

    fn function_id(&mut self, function: FunctionId) -> Id {
        if self.function_ids[function.index()] == 0 {
            let outer = self.span;
            self.span = self.module.functions[function].span;
            self.function_ids[function.index()] = self.new_id();
            self.span = outer;
            self.pending_functions.push(function);
        }
        self.function_ids[function.index()]
    }

    fn write_entry_point(&mut self, function: FunctionId, entry: &EntryPoint, kept: &[GlobalId]) {
        let id = self.function_id(function);
        self.need_for_model(entry.model);
        let mut globals = [&entry.interface, kept].concat();
        let mut reached = vec![function];
        let mut visited = 0;
        while let Some(uses) = reached.get(visited).map(|function| &self.function_uses[function]) {
            globals.extend(&uses.globals);
            for callee in &uses.callees {
                if !reached.contains(callee) {
                    reached.push(*callee);
                }
            }
            visited += 1;
        }
        globals.sort_unstable();
        globals.dedup();

        self.check_push_constants(&globals);

        let mut words = vec![entry.model as u32, id];
        section::push_text(&mut words, &self.module.strings[entry.name]);
        let first = words.len();
        for global in globals {
            let variable = self.global_id(global);
            self.need_for_builtin(global, entry.model);
            let Global { storage, heap, .. } = self.module.globals[global];
            let is_listed = heap.is_some() && words[first..].contains(&variable);
            if !is_listed && (self.version >= 4 || matches!(storage, StorageClass::Input | StorageClass::Output)) {
                words.push(variable);
            }
        }
        self.entry_points.add(Op::EntryPoint, &words);

        if let Some(size) = entry.workgroup_size {
            self.write_workgroup_size(id, size);
        }
        for (index, mode) in entry.modes.iter().enumerate() {
            if !entry.modes[..index].contains(mode) {
                self.write_mode(id, mode.mode, &mode.operands);
            }
        }
    }

    fn check_push_constants(&mut self, used: &[GlobalId]) {
        let globals = used.iter().map(|&global| &self.module.globals[global]);
        let mut blocks = globals.filter(|global| global.storage == StorageClass::PushConstant);
        if let (Some(first), Some(second)) = (blocks.next(), blocks.next()) {
            let message = "an entry point can use only one push constant block";
            let error = Diagnostic::error(Code::InvalidBinding, second.span, message);
            self.diagnostics.push(error.label(first.span, "it uses this one too"));
        }
    }

    fn write_workgroup_size(&mut self, function: Id, size: [Value; 3]) {
        if let [Some(x), Some(y), Some(z)] = size.map(|extent| self.module.as_u32(extent)) {
            self.write_mode(function, spv::ExecutionMode::LocalSize as u32, &[x, y, z].map(Operand::Literal));
        } else if self.version >= 6 {
            self.write_mode(function, spv::ExecutionMode::LocalSizeId as u32, &size.map(Operand::Value));
        } else {
            // Before Vulkan 1.3, a constant with this decoration overrides the mode.
            self.write_mode(function, spv::ExecutionMode::LocalSize as u32, &[Operand::Literal(1); 3]);
            let ty = self.module.vector_type(Type::U32, 3);
            let size = size.map(|extent| self.unsigned_constant(extent));
            let constant = self.module.const_composite(ty, &size);
            let constant = self.module_value_id(constant);
            self.decorate(constant, spv::Decoration::BuiltIn, &[spv::BuiltIn::WorkgroupSize as u32]);
        }
    }

    fn unsigned_constant(&mut self, value: Value) -> Value {
        match self.module.as_u32(value) {
            Some(number) => self.module.const_u32(number),
            None if self.module.constant(value).is_some_and(|constant| constant.ty == Type::U32) => value,
            None => {
                let zero = self.module.const_u32(0);
                self.module.spec_op(Op::IAdd, Type::U32, &[value.into(), zero.into()])
            }
        }
    }

    fn write_mode(&mut self, function: Id, mode: u32, operands: &[Operand]) {
        self.need_for_mode(mode);
        let mut words = vec![function, mode];
        self.push_module_operands(&mut words, operands);
        let takes_ids = operands.iter().any(|operand| matches!(operand, Operand::Value(_) | Operand::Type(_)));
        if takes_ids {
            self.need_version(2, "an execution mode with constant operands");
        }
        self.modes.add(if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode }, &words);
    }

    fn finish(&mut self) -> Vec<u32> {
        let mut head = self.write_features();
        let physical = self.features.has(spv::Capability::PhysicalStorageBufferAddresses);
        let addressing =
            if physical { spv::AddressingModel::PhysicalStorageBuffer64 } else { spv::AddressingModel::Logical };
        let memory = if self.vulkan_memory_model { spv::MemoryModel::Vulkan } else { spv::MemoryModel::GLSL450 };
        head.words.append(&mut self.imports.words);
        head.add(Op::MemoryModel, &[addressing as u32, memory as u32]);

        let max_id = self.options.max_id.unwrap_or(DEFAULT_MAX_ID);
        if self.bound > max_id {
            let message = format!("the module needs {} ids, but `-fspv-max-id` allows {max_id}", self.bound);
            self.diagnostics.error(Code::LimitExceeded, self.span, message);
        }
        let sections = [
            &head,
            &self.entry_points,
            &self.modes,
            &self.strings,
            &self.names,
            &self.debug.processes,
            &self.annotations,
            &self.declarations,
            &self.prototypes,
            &self.code,
        ];
        if sections.iter().any(|section| section.overflowed) {
            let message = "the module needs an instruction of more than 65,535 words, which is SPIR-V's limit";
            self.diagnostics.error(Code::LimitExceeded, self.span, message);
        }
        // Khronos has given this generator no number.
        let header = [spv::MAGIC_NUMBER, 1 << 16 | u32::from(self.version) << 8, 0, self.bound, 0];
        let parts: Vec<&[u32]> = [&header[..]].into_iter().chain(sections.map(|section| &section.words[..])).collect();
        parts.concat()
    }
}
