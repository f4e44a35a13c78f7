//! Gives every variable that the shader uses a place.

use rustc_hash::FxHashMap;

use super::pointer::{Base, Pointer};
use super::{Lowering, Result};
use crate::gen12::Stage;
use crate::gen12::bindings::{Bindings, ResourceKind, resource_kind, set_and_binding};
use crate::gen12::isa::message::SPILL_BYTES;
use crate::gen12::isa::{Opcode, Type as Hw};
use crate::gen12::payload::Input;
use crate::gen12::scalar::Value;
use crate::ir::{self, BlockId, ConstructKind, Decoration, Global, Glsl, InstId, Node, Op, StorageClass, Type, spv};
use crate::sorting::CompactSort;

const SHARED_BYTES: u32 = 64 << 10;
const SCRATCH_BYTES: u32 = 2 << 20;

/// How a variable of one invocation is written.
#[derive(Clone, Copy, PartialEq)]
enum Writes {
    /// Only as a whole, with this constant.
    Constant(ir::Value),
    Other,
}

impl Lowering<'_> {
    pub(super) fn declare_variables(&mut self) -> Result<()> {
        let (module, function) = (self.module, self.function);
        let (mut used, mut writes) = (Vec::new(), FxHashMap::default());
        // A variable that cannot be had is refused at a line that uses it.
        let (mut interpolates, mut lines) = (false, FxHashMap::default());
        for id in self.reachable_instructions() {
            let is_variable = |value: &ir::Value| match *value {
                ir::Value::Inst(id) => function.insts[id].op == Op::Variable,
                value => matches!(value, ir::Value::Global(_)),
            };
            for variable in function.values_of(id).filter(is_variable) {
                used.push(variable);
                let line = lines.entry(variable).or_insert(0);
                *line = if *line == 0 { function.insts[id].span.start() } else { *line };
            }
            let glsl = function.as_glsl(id).map(|glsl| glsl.0);
            interpolates |= matches!(glsl, Some(Glsl::InterpolateAtOffset | Glsl::InterpolateAtSample));
            let (pointer, stored) = match (function.insts[id].op, glsl) {
                (Op::Store, _) => (self.arg(id, 0)?, Some(self.arg(id, 1)?)),
                (_, Some(Glsl::Modf | Glsl::Frexp)) => (self.arg(id, 3)?, None),
                _ => continue,
            };
            let root = self.root(pointer);
            let write = stored
                .filter(|&value| root == pointer && module.constant(value).is_some())
                .map_or(Writes::Other, Writes::Constant);
            writes
                .entry(root)
                .and_modify(|known| *known = if *known == write { write } else { Writes::Other })
                .or_insert(write);
        }
        used.compact_sort();
        used.dedup();
        let globals: Vec<_> =
            used.iter().filter_map(|&value| if let ir::Value::Global(id) = value { Some(id) } else { None }).collect();

        let mut private = Vec::new();
        for &variable in &used {
            let (ty, initializer) = match variable {
                ir::Value::Global(id) if module.globals[id].storage != StorageClass::Private => continue,
                ir::Value::Global(id) => (module.globals[id].ty, module.globals[id].initializer),
                ir::Value::Inst(id) => (module.pointee(function.insts[id].ty), function.values_of(id).next()),
                ir::Value::Const(_) => continue,
            };
            match (initializer, writes.get(&variable)) {
                (Some(table), None) | (None, Some(&Writes::Constant(table))) => {
                    self.declare_table(variable, ty, table)?
                }
                _ => private.push((variable, ty, initializer)),
            }
        }
        for &id in &globals {
            self.b.line = lines[&id.into()];
            self.declare_interface(id.into(), &module.globals[id])?;
        }
        self.b.line = 0;
        let targets = self.output_slots.iter().filter_map(|slot| slot.location()).max().map_or(1, |last| last + 1);
        self.needs.bindings =
            Bindings::assign(module, &globals, if self.stage == Stage::Pixel { targets.into() } else { 0 });
        for &id in &globals {
            self.declare_resource(id.into(), &module.globals[id]);
        }
        if interpolates {
            self.gradients = Some([false, true].map(|is_linear| self.find_gradients(is_linear)));
        }
        self.declare_private(&private)
    }

    fn reachable_instructions(&mut self) -> Vec<InstId> {
        let (mut found, mut blocks) = (Vec::new(), vec![BlockId::BODY]);
        while let Some(block) = blocks.pop() {
            for node in &self.function.blocks[block].nodes {
                match *node {
                    Node::Inst(id) => found.push(id),
                    Node::Construct(id) => {
                        self.has_loops |= matches!(self.function.constructs[id].kind, ConstructKind::Loop { .. });
                        blocks.extend(self.function.constructs[id].blocks());
                    }
                }
            }
        }
        found
    }

    /// The variable that a pointer points into.
    fn root(&self, mut pointer: ir::Value) -> ir::Value {
        while let ir::Value::Inst(id) = pointer
            && matches!(self.function.insts[id].op, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject)
            && let Some(base) = self.function.values_of(id).next()
        {
            pointer = base;
        }
        pointer
    }

    fn declare_table(&mut self, variable: ir::Value, ty: Type, table: ir::Value) -> Result<()> {
        self.variables.insert(variable, Pointer::new(Base::Constants, ty, self.needs.constants.len() as u32));
        let mut dwords = Vec::new();
        self.constant_dwords(table, &mut dwords)?;
        self.needs.constants.extend(dwords.into_iter().flat_map(u32::to_le_bytes));
        Ok(())
    }

    fn declare_interface(&mut self, variable: ir::Value, global: &Global) -> Result<()> {
        let (base, offset) = match global.storage {
            StorageClass::PushConstant => (Base::PushConstants, 0),
            StorageClass::Input => {
                let (offset, slots) = (self.input_slots.len(), self.slots(global)?);
                if self.stage == Stage::Hull {
                    let points = slots.last().and_then(|slot| slot.vertex).map_or(0, |last| u32::from(last) + 1);
                    self.needs.primitives.input_points = self.needs.primitives.input_points.max(points);
                }
                self.input_slots.extend(slots);
                (Base::Inputs, 4 * offset as u32)
            }
            StorageClass::Output => {
                let (offset, slots) = (self.output_slots.len(), self.slots(global)?);
                self.output_slots.extend(slots);
                self.outputs.resize(self.output_slots.len(), Value::UNDEFINED);
                (Base::Outputs, 4 * offset as u32)
            }
            StorageClass::Workgroup => {
                let is_block = self
                    .module
                    .as_struct(global.ty)
                    .is_some_and(|block| Decoration::find(&block.decorations, spv::Decoration::Block).is_some());
                if is_block || global.initializer.is_some() {
                    return self.unsupported("shared memory with an initializer or an explicit layout");
                }
                let offset = self.needs.shared_bytes;
                self.needs.shared_bytes += 4 * self.dwords(global.ty)? as u32;
                if self.needs.shared_bytes > SHARED_BYTES {
                    return self.unsupported(format!("more than {SHARED_BYTES} bytes of shared memory"));
                }
                (Base::Shared, offset)
            }
            _ => return Ok(()),
        };
        let mut pointer = Pointer::new(base, global.ty, offset);
        pointer.is_per_vertex = self.is_per_vertex(global);
        self.variables.insert(variable, pointer);
        Ok(())
    }

    fn declare_resource(&mut self, variable: ir::Value, global: &Global) {
        let (Some(kind), Some(binding)) =
            (resource_kind(self.module, global), self.needs.bindings.position(set_and_binding(global)))
        else {
            return;
        };
        let is_read_only = |decorations| Decoration::find(decorations, spv::Decoration::NonWritable).is_some();
        let block = self.module.as_struct(self.module.without_arrays(global.ty));
        let is_constant = kind == ResourceKind::UniformBuffer
            || global.decoration(spv::Decoration::Aliased).is_none()
                && (is_read_only(&global.notes.decorations)
                    || block.is_some_and(|block| block.members.iter().all(|member| is_read_only(&member.decorations))));
        let descriptor = super::descriptor::Descriptor { binding, index: Value::ZERO };
        let base = Base::Resource { descriptor, is_constant, is_array: self.module.is_array(global.ty) };
        self.variables.insert(variable, Pointer::new(base, global.ty, 0));
    }

    /// Each lane's arrays lie together in the thread's scratch memory, so that one message moves a vector.
    fn declare_private(&mut self, variables: &[(ir::Value, Type, Option<ir::Value>)]) -> Result<()> {
        let mut bytes = 0;
        for &(variable, ty, _) in variables {
            self.variables.insert(variable, Pointer::new(Base::Private, ty, bytes));
            bytes += 4 * self.dwords(ty)? as u32;
            if bytes > (SCRATCH_BYTES - SPILL_BYTES) / u32::from(self.width) {
                return self
                    .unsupported(format!("private arrays that need more than {SCRATCH_BYTES} bytes for a thread"));
            }
        }
        // Spills can only reach the start of scratch memory, so large arrays leave that to them.
        let size = bytes * u32::from(self.width);
        let start = if size > SPILL_BYTES / 4 { SPILL_BYTES } else { 0 };
        self.needs.private = start..start + size;
        let (header, lane) = (self.b.input(Input::Header(5)), self.b.input(Input::LaneIndex));
        let (scratch, stride) = (self.b.with(Opcode::And, header, !0x3FF), self.b.int(bytes));
        let scratch = self.b.with(Opcode::Add, scratch, start);
        self.private_base = self.b.mul_add(Hw::D, lane, stride, scratch);
        for &(variable, _, initializer) in variables {
            if let Some(initializer) = initializer {
                let (pointer, values) = (self.pointer(variable)?, self.data(initializer)?);
                self.write(&pointer, &values)?;
            }
        }
        Ok(())
    }
}
