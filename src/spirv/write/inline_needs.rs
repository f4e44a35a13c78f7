//! The capabilities and extensions that follow from the operands of inline SPIR-V.

use super::Writer;
use crate::ir::grammar::{Instruction, Kind};
use crate::ir::spv::{Capability as Cap, FPEncoding};
use crate::ir::{Function, InstId, Op, Operand, StorageClass, Type, TypeKind};

impl Writer<'_> {
    pub(super) fn need_for_inline_inst(&mut self, function: &Function, id: InstId) {
        let (opcode, operands) = (function.insts[id].opcode, function.operands_of(id));
        let (instruction, operands) = match *operands {
            [Operand::Text(set), Operand::Literal(number), ref rest @ ..] if opcode == Op::ExtInst as u16 => {
                (Instruction::numbered(&self.module.strings[set], number), rest)
            }
            _ => (Instruction::numbered("", opcode.into()), operands),
        };
        let Some(instruction) = instruction else { return };
        if instruction.set.is_some() {
            self.need_row(instruction.row().capabilities, instruction.row().extensions);
        }
        self.need_for_operands(instruction, operands);
        match instruction.op() {
            Some(Op::Dot) if self.encoding_of(function.insts[id].ty) == Some(FPEncoding::BFloat16KHR) => {
                self.need(Cap::BFloat16DotProductKHR);
            }
            Some(Op::CooperativeMatrixLoadTensorNV | Op::CooperativeMatrixStoreTensorNV) => {
                self.need(Cap::VulkanMemoryModel);
            }
            Some(Op::PtrEqual | Op::PtrNotEqual | Op::UntypedPtrAccessChainKHR) => {
                let pointer = function.values_of(id).next().map(|value| self.module.type_in(function, value));
                match pointer.and_then(|pointer| self.module.storage_behind(pointer)) {
                    Some(StorageClass::StorageBuffer) => self.need(Cap::VariablePointersStorageBuffer),
                    Some(StorageClass::Workgroup) => self.need(Cap::VariablePointers),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    pub(super) fn need_for_inline_type(&mut self, opcode: u16, operands: &[Operand]) {
        let Some(instruction) = Instruction::numbered("", opcode.into()) else { return };
        self.need_for_operands(instruction, operands);
        if let (Some(Op::TypeCooperativeMatrixKHR), &[Operand::Type(component), ..]) = (instruction.op(), operands) {
            self.need(Cap::VulkanMemoryModel);
            match self.encoding_of(component) {
                Some(FPEncoding::BFloat16KHR) => self.need(Cap::BFloat16CooperativeMatrixKHR),
                Some(_) => self.need(Cap::Float8CooperativeMatrixEXT),
                None => {}
            }
        }
    }

    /// What the enumerants ask for that are given as literals, and as constant scopes and semantics.
    fn need_for_operands(&mut self, instruction: Instruction, operands: &[Operand]) {
        let mut wanted = instruction.operands();
        for &operand in operands {
            let word = operand.literal().or_else(|| self.module.as_u32(operand.value()?));
            if let Some((kind, word)) = wanted.peek().and_then(|next| Kind::of(next.kind)).zip(word) {
                kind.parts(word).for_each(|part| self.need_enumerant(part.described()));
            }
            wanted.take(operand.literal());
        }
    }

    fn encoding_of(&self, scalar: Type) -> Option<FPEncoding> {
        match self.module.kind(scalar) {
            TypeKind::Opaque { opcode, operands } if *opcode == Op::TypeFloat as u16 => {
                FPEncoding::from_u32(operands.get(1)?.literal()?)
            }
            _ => None,
        }
    }
}
