//! Entry points. Each is a wrapper that reads the inputs, calls the source's function and writes the outputs.

use super::Lowering;
use super::functions::{Arguments, Functions, Passing};
use super::globals::Initializer;
use super::queries::is_reference;
use super::stage::StageInterface;
use crate::diagnostic::{Code, Diagnostic};
use crate::interface::{self, FunctionPorts, Layout, Signature};
use crate::ir::{self, EntryPoint, GlobalId, Hint, Op, StorageClass, Value, spv};
use crate::options::Stage;
use crate::sema::{AttributeKind, Declared, FunctionId, Global, TypeId, VariableId};
use crate::syntax::ast::Modifiers;

/// A function that the wrapper calls.
struct Callee {
    id: FunctionId,
    lowered: ir::FunctionId,
    ports: FunctionPorts,
    passing: Vec<Passing>,
}

impl Lowering<'_, '_> {
    pub fn lower_roots(&mut self) {
        let program = self.program;
        self.b.require(&program.requirements);
        for &root in &program.roots {
            let errors = self.b.diagnostics.error_count();
            let stage = interface::stage_of(&mut self.b.context(), &program[root]);
            let modes = interface::execution_modes(&mut self.b.context(), &program[root], stage);
            let signature = Signature::new(&mut self.b.context(), &program[root], stage);
            self.b.span = program[root].declared.span;
            if self.b.diagnostics.error_count() > errors {
                continue;
            }
            self.entry = StageInterface::new(self.b, stage, signature, modes);
            self.functions = Functions::new(self.b, stage);
            self.globals.begin_entry_point();
            if stage == Stage::Library { self.export(root) } else { self.entry_point(root, stage) }
        }
    }

    fn export(&mut self, root: FunctionId) {
        let callee = self.declare_callee(root, FunctionPorts::default());
        self.lower_reachable();
        self.entry.settle_discards(self.b, callee.lowered);
        let function = &mut self.b.functions[callee.lowered];
        function.linkage = Some(function.name);
    }

    fn lower_reachable(&mut self) {
        self.lower_waiting_initializers();
        self.body().lower_waiting_functions();
        while self.lower_waiting_initializers() {
            self.body().lower_waiting_functions();
        }
    }

    /// The wrapper comes last, because the bodies decide which statics it initializes and how it reads the inputs.
    fn entry_point(&mut self, root: FunctionId, stage: Stage) {
        let (program, declared) = (self.program, self.program[root].declared);
        let name = self.options.entry_point_name.as_deref().filter(|_| self.options.stage() != Stage::Library);
        let name = name.unwrap_or(self.interner.resolve(declared.name));
        let wrapper = self.b.add_function(name, &[], ir::Type::VOID, declared.span);
        self.entry.declare_launch(self.b, root);
        self.globals.initialize_effectful_statics(self.b);
        let main = self.declare_callee(root, self.entry.signature.main.clone());
        let patch_constants = program[root].patch_constant_function.filter(|_| stage == Stage::Hull);
        let patch_constants =
            patch_constants.map(|id| self.declare_callee(id, self.entry.signature.patch_constants.clone()));
        self.lower_reachable();

        self.b.begin_function(wrapper);
        self.b.span = declared.span;
        self.entry.interlock(self.b, Op::BeginInvocationInterlockEXT);
        let initializers = self.globals.run_initializers(self.b);
        match patch_constants {
            Some(patch_constants) => self.hull(&main, &patch_constants, &initializers),
            None => self.invoke(&main, None),
        }
        self.entry.interlock(self.b, Op::EndInvocationInterlockEXT);
        self.entry.declare_stage_variables(self.b);
        self.keep_inline_builtins();
        self.b.end_function();
        let lacks_demote = self.entry.settle_discards(self.b, wrapper);

        let finished = std::mem::replace(&mut self.entry, StageInterface::outside(self.b));
        let entry = EntryPoint { lacks_demote, ..finished.into_entry_point(self.b, wrapper) };
        self.check_against_earlier(&entry);
        self.b.functions[wrapper].entry = Some(entry);
    }

    /// Gives bodies to the initializers that have none yet. False if there were none.
    fn lower_waiting_initializers(&mut self) -> bool {
        let waiting = self.globals.take_waiting();
        for &Initializer { variable, function } in &waiting {
            self.body().lower_initializer(variable, function);
        }
        !waiting.is_empty()
    }

    /// Reports an entry point that cannot be in one module with an earlier one.
    fn check_against_earlier(&mut self, entry: &EntryPoint) {
        // Before SPIR-V 1.6, a specialized size is a constant that overrides the size of every entry point.
        let overrides = |size: [Value; 3]| {
            self.options.target_env.spirv_version() < (1, 6) && size.iter().any(|&it| self.b.as_u32(it).is_none())
        };
        let error = self.b.origins.entry_points.iter().find_map(|earlier| {
            let function = &self.b.functions[earlier.wrapper];
            let other = function.entry.as_ref()?;
            let error = match other.workgroup_size.zip(entry.workgroup_size) {
                _ if (other.model, other.name) == (entry.model, entry.name) => {
                    let message = "two entry points of one stage cannot have one name";
                    Diagnostic::error(Code::InvalidEntryPoint, self.b.span, message)
                }
                Some((first, second)) if first != second && (overrides(first) || overrides(second)) => {
                    let message = "a specialization constant in `numthreads` would resize every entry point";
                    Diagnostic::error(Code::TargetTooOld, self.b.span, message)
                        .help("pass `-fspv-target-env=vulkan1.3`, or compile each entry point on its own")
                }
                _ => return None,
            };
            Some(error.label(function.span, "the other is here"))
        });
        error.into_iter().for_each(|error| self.b.diagnostics.push(error));
    }

    /// `-fspv-preserve-interface` also keeps the built-ins that inline SPIR-V declares.
    fn keep_inline_builtins(&mut self) {
        let program = self.program;
        if !self.options.preserve_interface {
            return;
        }
        for &global in &program.globals {
            if let Global::Variable(id) = global
                && [AttributeKind::ExtBuiltinInput, AttributeKind::ExtBuiltinOutput]
                    .into_iter()
                    .any(|kind| program.attribute(program[id].declared.attributes, kind).is_some())
            {
                self.body().variable(id);
            }
        }
        self.entry.list_builtins(self.b);
    }

    fn declare_callee(&mut self, id: FunctionId, ports: FunctionPorts) -> Callee {
        let program = self.program;
        let (mut arguments, mut passing) = (Arguments::default(), Vec::new());
        for (index, &parameter) in program[program[id].parameters].iter().enumerate() {
            let declared = &program[parameter].declared;
            let [input, output] = [&ports.inputs, &ports.outputs].map(|ports| ports.get(index).copied().flatten());
            let storage = self.shared_storage(parameter, index);
            let how = match output {
                Some(port) if matches!(self.entry.stage(), Stage::Geometry | Stage::Mesh) => Passing::Stage(port.node),
                _ if storage.is_some() || is_reference(self.program, parameter) => {
                    let ty = self.b.ty(declared.ty);
                    Passing::Pointer(self.b.pointer_type(storage.unwrap_or(StorageClass::Function), ty), Layout::PLAIN)
                }
                _ => Passing::Value,
            };
            arguments.push(how, None, input.filter(|_| self.body().tracks_inputs()).map(|port| port.node));
            passing.push(how);
        }
        Callee { id, lowered: self.functions.instance(self.b, id, &arguments), ports, passing }
    }

    /// The storage class of a parameter that is memory shared with another stage.
    fn shared_storage(&self, parameter: VariableId, index: usize) -> Option<StorageClass> {
        let is_payload = self.program[parameter].declared.modifiers.contains(Modifiers::PAYLOAD);
        match (self.entry.stage(), index) {
            (Stage::Callable, 0) => Some(StorageClass::IncomingCallableDataKHR),
            (Stage::AnyHit | Stage::ClosestHit | Stage::Miss, 0) => Some(StorageClass::IncomingRayPayloadKHR),
            // A mesh shader may only read its payload, so one that changes the parameter gets a copy.
            (Stage::Mesh, _)
                if is_payload && interface::uses_ext_mesh(self.options) && !self.usage.is_written(parameter) =>
            {
                Some(StorageClass::TaskPayloadWorkgroupEXT)
            }
            _ => None,
        }
    }

    /// Calls a function with the inputs, and writes what it gives to the outputs of `vertex`.
    fn invoke(&mut self, callee: &Callee, vertex: Option<Value>) {
        let (program, function) = (self.program, &self.program[callee.id]);
        let (mut values, mut outputs) = (Vec::new(), Vec::new());
        for (index, (&parameter, &passing)) in program[function.parameters].iter().zip(&callee.passing).enumerate() {
            let declared = &program[parameter].declared;
            self.b.span = declared.span;
            if let Some(storage) = self.shared_storage(parameter, index) {
                values.push(self.parameter_variable(declared, storage));
            } else if let Some(port) = self.entry.node_argument(self.b, parameter) {
                values.push(port);
            } else if passing == Passing::Value {
                values.push(self.argument(callee, declared, index));
            } else if let Passing::Pointer(pointer, _) = passing {
                let ty = self.b.pointee(pointer);
                let variable = self.b.variable(ty);
                if declared.modifiers.contains(Modifiers::IN) {
                    let value = self.argument(callee, declared, index);
                    self.b.store(variable, value);
                }
                values.push(variable);
                outputs.extend(callee.ports.outputs.get(index).copied().flatten().map(|port| (port, variable)));
            }
        }
        self.b.span = function.declared.span;
        let result = self.b.call(callee.lowered, &values);
        if let Some(port) = callee.ports.result {
            self.places().write_stage(port.node, vertex, result);
        }
        for (port, variable) in outputs {
            let value = self.b.load(variable);
            self.places().write_stage(port.node, vertex, value);
        }
    }

    fn parameter_variable(&mut self, declared: &Declared, storage: StorageClass) -> Value {
        let ty = self.b.ty(declared.ty);
        let variable = self.b.add_global(self.interner.resolve(declared.name), storage, ty, declared.span);
        self.b.apply_attributes(variable.into(), declared.attributes);
        variable.into()
    }

    fn argument(&mut self, callee: &Callee, declared: &Declared, index: usize) -> Value {
        match (callee.ports.inputs.get(index).copied().flatten(), self.entry.stage()) {
            (Some(port), _) => self.places().read_port(port, declared.ty),
            (None, Stage::AnyHit | Stage::ClosestHit) => {
                let attributes = self.parameter_variable(declared, StorageClass::HitAttributeKHR);
                self.b.load(attributes)
            }
            (None, Stage::Mesh) if declared.modifiers.contains(Modifiers::PAYLOAD) => {
                if !interface::uses_ext_mesh(self.options) {
                    return self.places().read_task_memory(declared.ty);
                }
                let payload = self.parameter_variable(declared, StorageClass::TaskPayloadWorkgroupEXT);
                self.b.load(payload)
            }
            _ => self.b.undefined(declared.ty),
        }
    }

    /// Every invocation computes its control point, and then the first computes the patch constants.
    fn hull(&mut self, main: &Callee, patch_constants: &Callee, initializers: &[ir::FunctionId]) {
        let point = self.entry.builtin_input(self.b, spv::BuiltIn::InvocationId, ir::Type::U32);
        self.invoke(main, Some(point));
        let barrier =
            [spv::Scope::Workgroup as u32, spv::Scope::Invocation as u32, 0].map(|word| self.b.const_u32(word));
        self.b.op(Op::ControlBarrier, ir::Type::VOID, &barrier);
        let zero = self.places().zero(TypeId::UINT);
        let is_first = self.b.op(Op::IEqual, ir::Type::BOOL, &[point, zero]);
        self.b.begin_if(is_first, Hint::None);
        self.restart_statics([main.lowered, patch_constants.lowered], initializers);
        self.invoke(patch_constants, None);
        self.b.end();
    }

    /// In HLSL the two phases of a hull shader are programs of their own, so the second sees no change to a `static`.
    fn restart_statics(&mut self, phases: [ir::FunctionId; 2], initializers: &[ir::FunctionId]) {
        let uses = phases.map(|phase| interface::Uses::of(self.b, phase));
        let is_shared = |global: GlobalId| uses.iter().all(|uses| uses.contains(global.into()));
        let statics = self.globals.statics().filter(|&(id, global)| self.usage.is_written(id) && is_shared(global));
        let Some(first) = statics.map(|(id, _)| id).min() else { return };
        self.b.span = self.program[first].declared.span;
        self.b
            .warn_of_dxc("this `static` starts anew in the patch constant function", "keeps what the hull shader left");
        for global in (0..self.b.globals.len() as u32).map(GlobalId) {
            if let ir::Global { storage: StorageClass::Private, initializer: Some(start), .. } = self.b.globals[global]
            {
                self.b.store(global.into(), start);
            }
        }
        for &initializer in initializers {
            self.b.call(initializer, &[]);
        }
    }
}
