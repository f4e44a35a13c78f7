//! Functions and their instructions.

use super::control::Flow;
use super::{Id, Writer};
use crate::ir::{
    BlockId, Decoration, Flags, Function, FunctionId, InstId, NotesId, Op, Operand, StorageClass, Type, Value, spv,
};

/// The function being written.
pub(super) struct Body<'f> {
    pub function: &'f Function,
    /// The id of each instruction that has been written.
    pub ids: Vec<Id>,
    pub flow: Flow,
    /// A buffer that each instruction reuses.
    words: Vec<u32>,
}

impl Writer<'_> {
    pub(super) fn write_function(&mut self, function_id: FunctionId) {
        let declaration = self.module.functions[function_id].declaration();
        let function = std::mem::replace(&mut self.module.functions[function_id], declaration);
        let (ids, flow) = (vec![0; function.insts.len()], Flow::new(&function));
        let mut body = Body { function: &function, ids, flow, words: Vec::with_capacity(16) };
        self.code
            .words
            .reserve(5 * function.blocks.iter().map(|block| 1 + block.nodes.len()).sum::<usize>().min(1 << 14));
        let id = self.function_id(function_id);
        let start = self.code.words.len();
        self.span = function.span;
        self.trace_code(function.span);

        let types = [function.return_type].into_iter().chain(function.params.iter().map(|&p| function.insts[p].ty));
        let types: Vec<_> = types.map(|ty| self.type_id(ty)).collect();
        let control = if function.noinline { spv::FunctionControl::DONT_INLINE } else { spv::FunctionControl::NONE };
        let words = [types[0], id, control.bits(), self.signature_id(types)];
        self.code.add(Op::Function, &words);
        self.name(id, Some(function.name));
        self.write_notes(id, &function.notes);
        self.write_notes(id, &self.module.notes[function.return_notes].clone());
        if let Some(name) = function.linkage {
            self.need_linkage(function.span, "that exports a function");
            let direction = if function.is_defined() { spv::LinkageType::Export } else { spv::LinkageType::Import };
            let operands = [Operand::Text(name), Operand::Literal(direction as u32)].into_iter().collect();
            self.write_decoration(id, None, &Decoration { kind: spv::Decoration::LinkageAttributes as u32, operands });
        }
        for &param in &function.params {
            self.write_local(&mut body, param, &[]);
        }
        if function.is_defined() {
            let label = self.new_id();
            self.begin_label(&mut body, label);
            for &variable in &function.variables {
                let initializer = function.values_of(variable).map(|value| self.module_value_id(value));
                let words: Vec<_> = [StorageClass::Function.0].into_iter().chain(initializer).collect();
                self.write_local(&mut body, variable, &words);
            }
            self.debug_function(&body, function_id, id);
            self.write_block(&mut body, BlockId::BODY);
        }
        self.code.add(Op::FunctionEnd, &[]);
        if !function.is_defined() {
            self.prototypes.words.extend(self.code.words.drain(start..));
        }
        self.module.functions[function_id] = function;
    }

    /// A parameter or variable.
    fn write_local(&mut self, body: &mut Body, local: InstId, operands: &[u32]) {
        let inst = &body.function.insts[local];
        let outer = self.span;
        self.span = inst.span.or(outer);
        self.trace_code(self.span);
        let (ty, id) = (self.type_id(inst.ty), self.new_id());
        body.ids[local.index()] = id;
        self.code.add(inst.op, &[&[ty, id], operands].concat());
        let notes = self.module.notes[inst.notes].clone();
        self.write_notes(id, &notes);
        self.decorate_aliasing(id, inst.ty, &notes);
        self.span = outer;
    }

    #[inline]
    pub(super) fn value_id(&mut self, body: &Body, value: Value) -> Id {
        match value {
            Value::Inst(id) => body.ids[id.index()],
            _ => self.module_value_id(value),
        }
    }

    pub(super) fn write_inst(&mut self, body: &mut Body, id: InstId) {
        let function = body.function;
        let inst = &function.insts[id];
        self.span = inst.span.or(self.span);
        self.trace_code(self.span);
        if self.debug.is_on && self.debug_inst(body, id) {
            return;
        }
        if inst.op == Op::CopyObject
            && inst.notes == NotesId::NONE
            && !inst.flags.contains(Flags::NON_UNIFORM)
            && let Some(value) = function.values_of(id).next()
        {
            body.ids[id.index()] = self.value_id(body, value);
            return;
        }
        if self.options.descriptor_heap
            && let Some(result) = self.write_heap_access(body, id)
        {
            body.ids[id.index()] = result;
            return self.decorate_flags(function, id, result);
        }
        let mut words = std::mem::take(&mut body.words);
        words.clear();
        let is_void = inst.ty == Type::VOID;
        let is_call = inst.opcode == Op::ExtInst as u16 || inst.opcode == Op::FunctionCall as u16;
        let untyped = inst.flags.contains(Flags::UNTYPED_RESULT);
        if is_call || !is_void && !untyped {
            words.push(self.type_id(inst.ty));
        }
        let result = if is_call || !is_void || untyped { self.new_id() } else { 0 };
        if result != 0 {
            words.push(result);
        }
        body.ids[id.index()] = result;

        let mut operands = function.operands_of(id);
        if inst.opcode == Op::ExtInst as u16
            && let [Operand::Text(set), rest @ ..] = operands
        {
            words.push(self.import_id(*set));
            operands = rest;
        }
        for &operand in operands {
            match operand {
                Operand::Value(value) => words.push(self.value_id(body, value)),
                Operand::Literal(word) => words.push(word),
                _ => self.push_module_operands(&mut words, &[operand]),
            }
        }
        if self.vulkan_memory_model {
            self.narrow_scope(function, id, &mut words);
        }
        self.complete_access(function, id, &mut words);
        self.code.add_opcode(inst.opcode, &words);
        body.words = words;

        self.need_for_inst(function, id);
        if inst.notes != NotesId::NONE {
            self.write_notes(result, &self.module.notes[inst.notes].clone());
        }
        if result != 0 && !inst.flags.is_empty() {
            self.decorate_flags(function, id, result);
        }
    }

    pub(super) fn decorate_flags(&mut self, function: &Function, id: InstId, result: Id) {
        let inst = &function.insts[id];
        let decorations = &self.module.notes[inst.notes].decorations;
        let arithmetic = (Op::SNegate as u16..=Op::Dot as u16).contains(&inst.opcode) || function.as_glsl(id).is_some();
        let contracts = arithmetic && self.module.is_float(inst.ty);
        let narrows = matches!(self.module.scalar_kind(inst.ty), Some((_, 32)));
        let wanted = [
            (Flags::PRECISE, spv::Decoration::NoContraction, contracts),
            (Flags::NON_UNIFORM, spv::Decoration::NonUniform, true),
            (Flags::RELAXED_PRECISION, spv::Decoration::RelaxedPrecision, narrows),
        ]
        .map(|(flag, kind, applies)| {
            (inst.flags.contains(flag) && applies && Decoration::find(decorations, kind).is_none()).then_some(kind)
        });
        for kind in wanted.into_iter().flatten() {
            self.decorate(result, kind, &[]);
        }
    }
}
