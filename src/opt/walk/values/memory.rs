//! Access chains, and loads and stores of real memory. The [`crate::ir::MemoryModel`] says which loads may be put off,
//! repeated or shared.

use super::{ALWAYS, Emitter, Operands, State, few};
use crate::ir::{BlockId, Inst, NotesId, Op, Operand, Sharing, Type, TypeKind, Value};

impl Emitter<'_> {
    /// A virtual pointer, which has all its indices from the root on.
    pub fn access(&mut self, base: Value, indices: &[Value]) -> Value {
        let Some((storage, pointee)) = self.module.as_pointer(self.type_of(base)) else { return base };
        if indices.is_empty() {
            return base;
        }
        let ty = self.module.indexed_type(pointee, indices);
        let ty = self.module.pointer_type(storage, ty);
        let mut operands: Operands = match self.as_virtual(base) {
            Some((Op::AccessChain, chain)) => few(chain.iter().copied()),
            _ => few([base.into()]),
        };
        for &index in indices {
            // One spelling for each constant, so that equal pointers are seen to be. It is the unsigned one, since
            // SPIR-V refuses a negative index even in code that never runs.
            let is_signed = self.module.constant(index).is_some_and(|constant| constant.ty == Type::I32);
            let known = self.module.as_u32(index).filter(|_| is_signed);
            operands.push(known.map_or(index, |bits| self.module.const_u32(bits)).into());
        }
        self.imagine(Op::AccessChain, ty, &operands)
    }

    /// The root of a virtual pointer and its indices. Any other pointer is its own root.
    #[inline]
    pub fn chain_of(&self, pointer: Value) -> (Value, &[Operand]) {
        match self.as_virtual(pointer) {
            Some((Op::AccessChain, &[Operand::Value(root), ref indices @ ..])) => (root, indices),
            _ => (pointer, &[]),
        }
    }

    pub fn sharing(&self, pointer: Value) -> Sharing {
        self.facts.memory.sharing(self.module, &self.out, pointer)
    }

    /// `access` holds the memory operands, if any.
    pub fn load(&mut self, pointer: Value, access: &[Operand], notes: NotesId) -> Value {
        let ty = self.module.pointee(self.type_of(pointer));
        let is_whole = self.is_aggregate(ty) || matches!(self.module.kind(ty), TypeKind::Opaque { .. });
        if self.module.is_handle(ty)
            || self.facts_of(ty).has_query
            || is_whole && access.is_empty() && notes == NotesId::NONE && self.sharing(pointer) == Sharing::Constant
        {
            let value = self.imagine(Op::Load, ty, &[pointer.into()]);
            if self.is_aggregate(ty) && self.anchor_of(value).is_none() {
                let anchor = self.append(&self.inst(Op::Undef, Type::BOOL), &[], ALWAYS);
                self.anchors.insert(value, anchor);
            }
            return value;
        }
        let operands: Operands = few([self.realize(pointer).into()].into_iter().chain(access.iter().copied()));
        self.emit(&Inst { notes, ..self.inst(Op::Load, ty) }, &operands)
    }

    pub fn store(&mut self, pointer: Value, value: Value, access: &[Operand]) {
        // What is there will do as an undefined value. A store to a global stays, to keep that in the interface.
        if self.module.is_undef(value) && !matches!(self.out.root_of(pointer), Value::Global(_)) {
            return;
        }
        let value = self.convert(value, self.module.pointee(self.type_of(pointer)));
        let operands = [self.realize(pointer).into(), self.realize(value).into()];
        let operands: Operands = few(operands.into_iter().chain(access.iter().copied()));
        self.emit(&self.inst(Op::Store, Type::VOID), &operands);
    }

    /// The memory that `value` was loaded from, perhaps in another layout, if that never changes.
    pub fn constant_home(&self, value: Value) -> Option<Value> {
        if let Some((Op::CopyLogical, &[Operand::Value(twin)])) = self.as_virtual(value) {
            return self.constant_home(twin);
        }
        let &[Operand::Value(pointer)] = self.made_by(value, Op::Load)? else { return None };
        (self.as_virtual(value).is_some() || self.sharing(pointer) == Sharing::Constant).then_some(pointer)
    }

    /// Loads one part of a loaded aggregate by itself, if memory is sure to hold it still.
    pub(super) fn reload_part(&mut self, whole: Value, index: u32) -> Option<Value> {
        let (Value::Inst(id), &[Operand::Value(pointer)]) = (whole, self.made_by(whole, Op::Load)?) else {
            return None;
        };
        let slot = self.slots[id.index()];
        if slot.state == State::Virtual {
            // Loading where the source has loaded the whole keeps it out of later loops, and lets branches share it.
            let (block, is_revisit) = self.anchor_of(whole).map_or((self.block, self.is_revisit), |at| (at, false));
            return Some(self.within(block, is_revisit, |code| code.load_part(pointer, index)));
        }
        let is_current = slot.time == self.memory_time && !self.is_revisit;
        (is_current && self.is_aggregate(self.type_of(whole))).then(|| self.load_part(pointer, index))
    }

    /// The block in which the source has loaded a virtual aggregate, if that is sure to have happened by now.
    fn anchor_of(&self, loaded: Value) -> Option<BlockId> {
        let slot = self.slots[self.anchors.get(&loaded)?.index()];
        (slot.state == State::Visible).then_some(slot.block)
    }

    fn load_part(&mut self, mut pointer: Value, index: u32) -> Value {
        if self.as_virtual(pointer).is_none()
            && let Some(chain) = self.made_by(pointer, Op::AccessChain)
        {
            let chain = Operands::from_slice(chain);
            pointer = self.imagine(Op::AccessChain, self.type_of(pointer), &chain);
        }
        let index = self.module.const_u32(index);
        let pointer = self.access(pointer, &[index]);
        self.load(pointer, &[], NotesId::NONE)
    }
}
