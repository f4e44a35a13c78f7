//! Types, constants, globals, names and decorations, each written when it is first needed.

use super::{Id, Writer, section};
use crate::diagnostic::Code;
use crate::ir::{
    ConstId, ConstantKind, Decoration, Global, GlobalId, Notes, Op, Operand, Scalar, ScalarKind, StorageClass,
    StringId, StructType, Type, TypeKind, Value, spv,
};

/// The entry of a table of ids that grows with the module.
fn slot(ids: &mut Vec<Id>, index: usize) -> &mut Id {
    if ids.len() <= index {
        ids.resize(index + 1, 0);
    }
    &mut ids[index]
}

/// Types.
impl Writer<'_> {
    #[inline]
    pub(super) fn type_id(&mut self, ty: Type) -> Id {
        match self.type_ids.get(ty.index()) {
            Some(&id) if id != 0 => id,
            _ => self.declare_type(ty),
        }
    }

    fn declare_type(&mut self, ty: Type) -> Id {
        let kind = self.module.kind(ty).clone();
        if let TypeKind::Pointer { storage: storage @ StorageClass::PhysicalStorageBuffer, pointee } = kind
            && self.open_structs > 0
            && self.module.as_struct(pointee).is_some()
            && *slot(&mut self.type_ids, pointee.index()) == 0
        {
            let id = self.new_id();
            *slot(&mut self.type_ids, ty.index()) = id;
            self.declarations.add(Op::TypeForwardPointer, &[id, storage.0]);
            self.forward_pointers.push(ty);
            return id;
        }
        let (opcode, mut words) = self.spell_type(&kind);
        let own = self.module.as_struct(ty).map_or(&[][..], |definition| &definition.decorations);
        let noted = self.module.type_notes.get(&ty).map_or(&[][..], |notes| &notes.decorations);
        self.declare_parameters(&[own, noted].concat());
        // A type that contains a pointer to itself has been written by now.
        if *slot(&mut self.type_ids, ty.index()) == 0 {
            words[0] = self.new_id();
            self.type_ids[ty.index()] = words[0];
            self.finish_type(ty, &kind, opcode, &words);
        }
        while self.open_structs == 0
            && let Some(pointer) = self.forward_pointers.pop()
        {
            let kind = self.module.kind(pointer).clone();
            let (opcode, mut words) = self.spell_type(&kind);
            words[0] = self.type_ids[pointer.index()];
            self.finish_type(pointer, &kind, opcode, &words);
        }
        self.type_ids[ty.index()]
    }

    /// The opcode and operands of a declaration, with 0 for its own id.
    fn spell_type(&mut self, kind: &TypeKind) -> (u16, Vec<u32>) {
        let (op, words) = match *kind {
            TypeKind::Void => (Op::TypeVoid, vec![0]),
            TypeKind::Bool => (Op::TypeBool, vec![0]),
            TypeKind::Int { width, signed } => (Op::TypeInt, vec![0, width, signed.into()]),
            TypeKind::Float { width } => (Op::TypeFloat, vec![0, width]),
            TypeKind::Vector { element, count } => (Op::TypeVector, vec![0, self.type_id(element), count]),
            TypeKind::Matrix { column, count } => (Op::TypeMatrix, vec![0, self.type_id(column), count]),
            TypeKind::Array { element, length, .. } => {
                (Op::TypeArray, vec![0, self.type_id(element), self.module_value_id(length)])
            }
            TypeKind::RuntimeArray { element, .. } => (Op::TypeRuntimeArray, vec![0, self.type_id(element)]),
            TypeKind::Struct(ref definition) => {
                self.open_structs += 1;
                let members = definition.members.iter().map(|member| self.type_id(member.ty));
                let words = [0].into_iter().chain(members).collect();
                self.open_structs -= 1;
                (Op::TypeStruct, words)
            }
            TypeKind::Pointer { storage, pointee } => {
                (Op::TypePointer, vec![0, self.spelled(storage).0, self.type_id(pointee)])
            }
            TypeKind::Image(image) => {
                let (element, dim, format) = (self.type_id(image.sampled_type), image.dim as u32, image.format as u32);
                let (arrayed, multisampled) = (image.arrayed.into(), image.multisampled.into());
                (Op::TypeImage, vec![0, element, dim, image.depth, arrayed, multisampled, image.sampled, format])
            }
            TypeKind::Sampler => (Op::TypeSampler, vec![0]),
            TypeKind::SampledImage { image } => (Op::TypeSampledImage, vec![0, self.type_id(image)]),
            TypeKind::AccelerationStructure => (Op::TypeAccelerationStructureKHR, vec![0]),
            TypeKind::HitObject => (Op::TypeHitObjectEXT, vec![0]),
            TypeKind::RayQuery => (Op::TypeRayQueryKHR, vec![0]),
            TypeKind::Opaque { opcode, ref operands } => {
                let mut words = vec![0];
                self.push_module_operands(&mut words, operands);
                return (opcode, words);
            }
        };
        (op as u16, words)
    }

    fn finish_type(&mut self, ty: Type, kind: &TypeKind, opcode: u16, words: &[u32]) {
        let id = words[0];
        self.declarations.add_opcode(opcode, words);
        self.need_for_type(kind, opcode);
        match *kind {
            TypeKind::Array { stride: Some(stride), .. } | TypeKind::RuntimeArray { stride: Some(stride), .. } => {
                self.decorate(id, spv::Decoration::ArrayStride, &[stride]);
            }
            TypeKind::Struct(ref definition) => self.annotate_struct(id, ty, definition),
            _ => {}
        }
        if let Some(notes) = self.module.type_notes.get(&ty).cloned() {
            self.write_notes(id, &notes);
        }
    }

    fn annotate_struct(&mut self, id: Id, ty: Type, definition: &StructType) {
        self.name(id, definition.name);
        for (index, member) in (0..).zip(&definition.members) {
            if let Some(name) = member.name.filter(|_| !self.options.strip_names) {
                self.names.add_with_text(Op::MemberName, &[id, index], &self.module.strings[name]);
            }
            for decoration in &member.decorations {
                self.write_decoration(id, Some(index), decoration);
            }
        }
        let holds_it = |global: &Global| {
            global.storage == StorageClass::StorageBuffer && self.module.without_arrays(global.ty) == ty
        };
        let is_old_buffer =
            self.version < 3 && !definition.decorations.is_empty() && self.module.globals.iter().any(holds_it);
        for decoration in &definition.decorations {
            if is_old_buffer && decoration.kind == spv::Decoration::Block as u32 {
                self.decorate(id, spv::Decoration::BufferBlock, &[]);
            } else {
                self.write_decoration(id, None, decoration);
            }
        }
    }

    /// Before SPIR-V 1.3, a storage buffer is a `Uniform` whose struct is a `BufferBlock`.
    pub(super) fn spelled(&self, storage: StorageClass) -> StorageClass {
        if storage == StorageClass::StorageBuffer && self.version < 3 { StorageClass::Uniform } else { storage }
    }

    /// The id of a function type, given those of its result and parameters.
    pub(super) fn signature_id(&mut self, types: Vec<Id>) -> Id {
        if let Some(&id) = self.signature_ids.get(&types) {
            return id;
        }
        let id = self.new_id();
        self.declarations.add(Op::TypeFunction, &[&[id], &types[..]].concat());
        self.signature_ids.insert(types, id);
        id
    }
}

/// Constants and globals.
impl Writer<'_> {
    /// The id of a constant or global.
    #[inline]
    pub(super) fn module_value_id(&mut self, value: Value) -> Id {
        match value {
            Value::Const(constant) => match self.constant_ids.get(constant.index()) {
                Some(&id) if id != 0 => id,
                _ => self.declare_constant(constant),
            },
            Value::Global(global) => {
                self.uses.globals.push(global);
                self.global_id(global)
            }
            Value::Inst(_) => {
                self.diagnostics.error(Code::NotConstant, self.span, "SPIR-V needs a constant operand here");
                0
            }
        }
    }

    pub(super) fn u32_id(&mut self, number: u32) -> Id {
        let constant = self.module.const_u32(number);
        self.module_value_id(constant)
    }

    fn declare_constant(&mut self, constant: ConstId) -> Id {
        let definition = self.module.constants[constant].clone();
        let mut words = match definition.kind {
            ConstantKind::Text(_) => vec![0],
            _ => vec![self.type_id(definition.ty), 0],
        };
        let id_at = words.len() - 1;
        let op = match definition.kind {
            ConstantKind::Text(text) => {
                section::push_text(&mut words, &self.module.strings[text]);
                Op::ConstantStringAMDX
            }
            ConstantKind::Scalar(bits) => {
                self.spell_scalar(&mut words, definition.ty, bits, [Op::ConstantFalse, Op::ConstantTrue, Op::Constant])
            }
            ConstantKind::Spec { default, .. } => {
                let ops = [Op::SpecConstantFalse, Op::SpecConstantTrue, Op::SpecConstant];
                self.spell_scalar(&mut words, definition.ty, default, ops)
            }
            ConstantKind::Composite(ref parts) => {
                words.extend(parts.iter().map(|&part| self.module_value_id(part)));
                let specialized = self.module.is_specialized(Value::Const(constant));
                if specialized { Op::SpecConstantComposite } else { Op::ConstantComposite }
            }
            ConstantKind::Null => Op::ConstantNull,
            ConstantKind::Undef => Op::Undef,
            ConstantKind::SpecOp { op, ref operands } => {
                words.push(op as u32);
                self.push_module_operands(&mut words, operands);
                Op::SpecConstantOp
            }
            ConstantKind::Spelled { op, ref operands, .. } => {
                self.push_module_operands(&mut words, operands);
                self.need_for_opcode(op as u16);
                op
            }
        };
        let id = self.new_id();
        words[id_at] = id;
        *slot(&mut self.constant_ids, constant.index()) = id;
        self.declarations.add(op, &words);
        if let ConstantKind::Spec { id: spec_id, name, .. } = definition.kind {
            self.name(id, name);
            self.decorate(id, spv::Decoration::SpecId, &[spec_id]);
        }
        if let ConstantKind::Spec { notes, .. } | ConstantKind::Spelled { notes, .. } = definition.kind {
            self.write_notes(id, &self.module.notes[notes].clone());
        }
        id
    }

    /// Appends a scalar's words, and picks the opcode for false, true or a number.
    fn spell_scalar(&self, words: &mut Vec<u32>, ty: Type, bits: u64, ops: [Op; 3]) -> Op {
        if ty == Type::BOOL {
            return ops[usize::from(bits != 0)];
        }
        self.push_number(words, ty, bits);
        ops[2]
    }

    /// A literal of a numeric type. A narrow signed integer fills its word with its sign.
    pub(super) fn push_number(&self, words: &mut Vec<u32>, ty: Type, bits: u64) {
        let (kind, width) = self.module.scalar_kind(ty).unwrap_or((ScalarKind::Uint, 32));
        let bits = if kind == ScalarKind::Int { Scalar { kind, width, bits }.signed() as u64 } else { bits };
        words.push(bits as u32);
        if width > 32 {
            words.push((bits >> 32) as u32);
        }
    }

    pub(super) fn global_id(&mut self, global: GlobalId) -> Id {
        if self.global_ids[global.index()] != 0 {
            return self.global_ids[global.index()];
        }
        let definition = self.module.globals[global].clone();
        let outer = self.span;
        self.span = definition.span.or(outer);
        if let Some(heap) = definition.heap {
            self.global_ids[global.index()] = self.heap_variable(heap, &definition);
            self.span = outer;
            return self.global_ids[global.index()];
        }
        let mut words = vec![self.type_id(definition.pointer_type), 0, self.spelled(definition.storage).0];
        self.declare_parameters(&definition.notes.decorations);
        words.extend(definition.initializer.map(|value| self.module_value_id(value)));
        let id = self.new_id();
        words[1] = id;
        self.global_ids[global.index()] = id;
        self.declarations.add(Op::Variable, &words);
        self.name(id, definition.name);
        self.write_notes(id, &definition.notes);
        self.decorate_aliasing(id, definition.pointer_type, &definition.notes);
        if !self.vulkan_memory_model && self.is_volatile_builtin(global) {
            self.decorate(id, spv::Decoration::Volatile, &[]);
        }
        self.need_for_storage(definition.storage, definition.ty);
        self.span = outer;
        id
    }

    pub(super) fn string_id(&mut self, text: StringId) -> Id {
        if let Some(&id) = self.string_ids.get(&text) {
            return id;
        }
        let id = self.new_id();
        self.strings.add_with_text(Op::String, &[id], &self.module.strings[text]);
        self.string_ids.insert(text, id);
        id
    }

    /// The id of an extended instruction set.
    pub(super) fn import_id(&mut self, set: StringId) -> Id {
        if let Some(&id) = self.import_ids.get(&set) {
            return id;
        }
        let id = self.new_id();
        self.imports.add_with_text(Op::ExtInstImport, &[id], &self.module.strings[set]);
        self.import_ids.insert(set, id);
        if self.module.strings[set].starts_with("NonSemantic.") {
            self.need_extension(&["SPV_KHR_non_semantic_info"]);
        }
        id
    }

    /// Appends operands that refer to nothing inside a function.
    pub(super) fn push_module_operands(&mut self, words: &mut Vec<u32>, operands: &[Operand]) {
        for &operand in operands {
            let word = match operand {
                Operand::Value(value) => self.module_value_id(value),
                Operand::Literal(word) => word,
                Operand::Type(ty) => self.type_id(ty),
                Operand::String(text) => self.string_id(text),
                Operand::Function(function) => {
                    self.uses.callees.push(function);
                    self.function_id(function)
                }
                Operand::Text(text) => {
                    section::push_text(words, &self.module.strings[text]);
                    continue;
                }
            };
            words.push(word);
        }
    }
}

/// Names and decorations.
impl Writer<'_> {
    pub(super) fn name(&mut self, id: Id, name: Option<StringId>) {
        if let Some(name) = name.filter(|_| !self.options.strip_names) {
            self.names.add_with_text(Op::Name, &[id], &self.module.strings[name]);
        }
    }

    pub(super) fn decorate(&mut self, id: Id, kind: spv::Decoration, literals: &[u32]) {
        self.write_decoration(id, None, &Decoration::new(kind, literals));
    }

    /// What a decoration refers to must be declared before what it decorates.
    fn declare_parameters(&mut self, decorations: &[Decoration]) {
        for operand in decorations.iter().flat_map(|decoration| &decoration.operands) {
            if operand.literal().is_none() {
                self.push_module_operands(&mut Vec::new(), &[*operand]);
            }
        }
    }

    pub(super) fn write_notes(&mut self, id: Id, notes: &Notes) {
        self.need_listed(&notes.capabilities, &notes.extensions);
        for (index, decoration) in notes.decorations.iter().enumerate() {
            if id != 0 && !notes.decorations[..index].contains(decoration) {
                self.write_decoration(id, None, decoration);
            }
        }
    }

    pub(super) fn write_decoration(&mut self, id: Id, member: Option<u32>, decoration: &Decoration) {
        use spv::Decoration::{Coherent, LinkageAttributes, Volatile};
        // Vulkan's memory model puts these on each access instead.
        if self.vulkan_memory_model && [Coherent as u32, Volatile as u32].contains(&decoration.kind) {
            return;
        }
        let mut words = std::mem::take(&mut self.decoration_words);
        words.clear();
        words.push(id);
        words.extend(member);
        words.push(decoration.kind);
        self.push_module_operands(&mut words, &decoration.operands);
        let op = match (decoration.operands.first(), member) {
            (Some(Operand::Text(_)), None) if decoration.kind != LinkageAttributes as u32 => Op::DecorateString,
            (Some(Operand::Text(_)), Some(_)) => Op::MemberDecorateString,
            (Some(Operand::Value(_) | Operand::Type(_) | Operand::String(_)), None) => Op::DecorateId,
            (Some(Operand::Value(_) | Operand::Type(_) | Operand::String(_)), Some(_)) => Op::MemberDecorateIdEXT,
            (_, None) => Op::Decorate,
            (_, Some(_)) => Op::MemberDecorate,
        };
        self.need_for_decoration(op, decoration.kind);
        self.annotations.add(op, &words);
        self.decoration_words = words;
    }
}
