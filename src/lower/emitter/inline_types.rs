//! Types as inline SPIR-V spells them. See `spec-notes/inline-attributes.md`.

use smallvec::SmallVec;

use super::Emitter;
use super::constants::scalar_constant;
use crate::interface::{self, Layout, Rule};
use crate::ir::{self, Decoration, InlineUse, Op, Operand, ScalarKind, StorageClass, StructType, TypeKind, Value, spv};
use crate::lower::queries::matrix_decorations;
use crate::sema::{SpirvOperand, SpirvTypeId, Type, TypeId};

impl Emitter<'_> {
    pub(super) fn inline_type(&mut self, id: SpirvTypeId, layout: Layout) -> ir::Type {
        let spelled = &self.program[id];
        let op = Op::from_u32(spelled.opcode.into());
        let inner = match (op, spelled.operands.first()) {
            (Some(Op::TypePointer), Some(SpirvOperand::Literal(storage))) => self.layout_in(StorageClass(storage[0])),
            (Some(Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct), _) => Layout::new(layout.rule),
            _ => Layout::PLAIN,
        };
        let mut operands = SmallVec::<[Operand; 8]>::new();
        let mut parts = SmallVec::<[TypeId; 4]>::new();
        for operand in &spelled.operands {
            match *operand {
                SpirvOperand::Literal(ref words) => operands.extend(words.iter().map(|&word| Operand::Literal(word))),
                SpirvOperand::Constant(scalar, bits) => {
                    operands.push(self.b.const_scalar(scalar_constant(scalar, bits)).into())
                }
                SpirvOperand::Specialized(id) => operands.push(self.specialized(id).into()),
                SpirvOperand::Text(text) => {
                    operands.push(Operand::Text(self.b.intern_string(self.interner.resolve(text))))
                }
                SpirvOperand::String(text) => {
                    operands.push(Operand::String(self.b.intern_string(self.interner.resolve(text))))
                }
                SpirvOperand::Type(ty) => {
                    parts.push(ty);
                    operands.push(Operand::Type(self.operand_type(ty, inner)));
                }
            }
        }
        let ty = if op == Some(Op::TypeStruct) && parts.len() == operands.len() {
            self.inline_struct(&parts, inner)
        } else {
            let ty = self.b.spirv_type(spelled.opcode, &operands);
            let stride =
                parts.first().filter(|_| layout.rule.has_offsets()).map(|&element| self.layouts.stride(element, inner));
            match *self.b.kind(ty) {
                TypeKind::Array { element, length, .. } => {
                    self.b.intern_type(TypeKind::Array { element, length, stride })
                }
                TypeKind::RuntimeArray { element, .. } => self.b.runtime_array_type(element, stride),
                _ => ty,
            }
        };
        self.b.inline_uses.push((InlineUse::Type(ty), spelled.span));
        // A number that HLSL has keeps HLSL's name.
        if let Some(alias) = spelled.alias.filter(|_| self.b.scalar_kind(ty).is_none_or(|(_, width)| width == 8)) {
            self.b.type_aliases.push((ty, self.interner.resolve(alias).into()));
        }
        let notes = self.notes(&spelled.requirements);
        self.b.annotate_type(ty, notes);
        ty
    }

    /// A type as an operand, where a resource stands for its handle.
    pub fn operand_type(&mut self, ty: TypeId, layout: Layout) -> ir::Type {
        match self.program.ty(ty) {
            Type::Object(object) if interface::register_class(object.kind).is_some() => self.handle_type(object),
            _ => self.ty_in(ty, layout),
        }
    }

    /// A scalar constant as an inline type, if that is a number which holds it, and else as it is.
    pub fn inline_constant(&mut self, constant: Value, ty: TypeId) -> Value {
        let ty = self.ty(ty);
        let fits = |(given, (kind, width)): (ir::Scalar, (ScalarKind, u32))| match (given.kind, kind) {
            (ScalarKind::Bool, _) | (_, ScalarKind::Bool) => false,
            (_, ScalarKind::Float) => true,
            (ScalarKind::Float, _) => false,
            _ => given.convert(kind, width).exact() == given.exact(),
        };
        let number = self.b.as_scalar(constant).zip(self.b.scalar_kind(ty)).filter(|&pair| fits(pair));
        number.map_or(constant, |(given, _)| self.b.const_splat(ty, given))
    }

    /// The members follow each other as their alignments allow.
    fn inline_struct(&mut self, parts: &[TypeId], layout: Layout) -> ir::Type {
        let (mut members, mut end) = (Vec::new(), 0u32);
        for &part in parts {
            let mut decorations = smallvec::SmallVec::new();
            if layout.rule.has_offsets() {
                let extent = self.layouts.extent(part, layout);
                let offset = end.checked_next_multiple_of(extent.alignment).unwrap_or(u32::MAX);
                end = offset.saturating_add(extent.size);
                decorations.push(Decoration::new(spv::Decoration::Offset, &[offset]));
                decorations.extend(matrix_decorations(self.program, part, layout).into_iter().flatten());
            }
            members.push(ir::Member { name: None, ty: self.ty_in(part, layout), decorations });
        }
        self.b.struct_type(StructType { members, ..StructType::default() })
    }

    /// The layout of what lies in a storage class.
    pub fn layout_in(&self, storage: StorageClass) -> Layout {
        Layout::new(match storage {
            StorageClass::Uniform => self.rules.uniform,
            StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer
            | StorageClass::PushConstant
            | StorageClass::ShaderRecordBufferKHR => self.rules.storage,
            _ => Rule::Plain,
        })
    }

    /// The layout in which `pointer` points to a `ty`.
    pub fn layout_behind(&mut self, pointer: Value, ty: TypeId) -> Layout {
        let Some((storage, pointee)) = self.b.as_pointer(self.b.type_of(pointer)) else { return Layout::PLAIN };
        let layout = self.layout_in(storage);
        if self.ty_in(ty, layout) == pointee { layout } else { Layout::PLAIN }
    }
}
