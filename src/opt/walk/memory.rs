//! Access chains, loads and stores, of promoted variables and of real memory.

use super::emit::{ALWAYS, State};
use super::variable::{Path, VariableId};
use super::{Operands, Values, Walker, derive_key};
use crate::ir::{BlockId, Inst, NotesId, Op, Operand, Type, TypeKind, Value, spv};

impl Walker<'_> {
    /// A virtual pointer, which has all its indices from the root on.
    pub(super) fn access(&mut self, base: Value, indices: &[Value]) -> Value {
        let Some((storage, pointee)) = self.module.as_pointer(self.type_of(base)) else { return base };
        if indices.is_empty() {
            return base;
        }
        let ty = self.module.indexed_type(pointee, indices);
        let ty = self.module.pointer_type(storage, ty);
        let mut operands = match self.as_virtual(base) {
            Some((Op::AccessChain, chain)) => Operands::from_slice(chain),
            _ => Operands::from_elem(base.into(), 1),
        };
        for &index in indices {
            // One spelling for each constant, so that equal pointers are seen to be.
            let index = match self.module.constant(index) {
                Some(constant) if constant.ty == Type::I32 => {
                    self.module.as_u32(index).filter(|&n| n as i32 >= 0).map_or(index, |n| self.module.const_u32(n))
                }
                _ => index,
            };
            operands.push(index.into());
        }
        self.imagine(Op::AccessChain, ty, &operands)
    }

    /// Whether what `pointer` points to stays the same throughout the invocation.
    pub(super) fn is_read_only(&self, pointer: Value) -> bool {
        match self.out.root_of(pointer) {
            Value::Global(global) => self.facts.read_only[global.index()],
            // The only real variables with an initializer are tables of constants.
            Value::Inst(id) => self.out.insts[id].op == Op::Variable && self.out.values_of(id).next().is_some(),
            Value::Const(_) => false,
        }
    }

    /// `access` holds the memory operands, if any.
    pub(super) fn load(&mut self, pointer: Value, access: &[Operand], notes: NotesId) -> Value {
        if let Some((id, indices)) = self.variable_of(pointer) {
            return self.load_variable(id, &indices);
        }
        let ty = self.module.pointee(self.type_of(pointer));
        let is_read_only = access.is_empty() && self.is_read_only(pointer);
        let is_opaque = matches!(self.module.kind(ty), TypeKind::Opaque { .. });
        if self.module.is_handle(ty)
            || self.facts.of(self.module, ty).has_query
            || is_read_only && (self.is_aggregate(ty) || is_opaque) && notes == NotesId::NONE
        {
            let value = self.imagine(Op::Load, ty, &[pointer.into()]);
            if self.is_aggregate(ty) && self.anchor_of(value).is_none() {
                let anchor = self.append(self.inst(Op::Undef, Type::BOOL), &[], ALWAYS);
                self.anchors.insert(value, anchor);
            }
            return value;
        }
        let mut operands = Operands::from_elem(self.realize(pointer).into(), 1);
        operands.extend_from_slice(access);
        let inst = Inst { notes, ..self.inst(Op::Load, ty) };
        let is_volatile = |mask| mask & spv::MemoryAccess::VOLATILE.bits() != 0;
        if access.first().and_then(|mask| mask.literal()).is_some_and(is_volatile) || self.is_watched(pointer) {
            return Value::Inst(self.append(inst, &operands, self.memory_time));
        }
        self.number(inst, &operands, if is_read_only { ALWAYS } else { self.memory_time })
    }

    /// The block in which the source has loaded a virtual aggregate, if that is sure to have happened by now.
    fn anchor_of(&self, loaded: Value) -> Option<BlockId> {
        let slot = self.slots[self.anchors.get(&loaded)?.index()];
        (slot.state == State::Visible).then_some(slot.block)
    }

    /// Runs `load`, which reads from a virtual aggregate, in the block where the source has loaded the whole. That
    /// keeps it out of later loops, and lets later branches share it.
    pub(super) fn at_anchor(&mut self, loaded: Value, load: impl FnOnce(&mut Self) -> Value) -> Value {
        let Some(block) = self.anchor_of(loaded) else { return load(self) };
        let outer = (self.block, self.is_revisit);
        (self.block, self.is_revisit) = (block, false);
        let value = load(self);
        (self.block, self.is_revisit) = outer;
        value
    }

    /// Whether the source expects others to change this memory between two loads.
    fn is_watched(&self, pointer: Value) -> bool {
        let Value::Global(global) = self.out.root_of(pointer) else { return false };
        let global = &self.module.globals[global];
        global.decoration(spv::Decoration::Volatile).or(global.decoration(spv::Decoration::Coherent)).is_some()
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value, access: &[Operand]) {
        if let Some((id, indices)) = self.variable_of(pointer) {
            return self.store_variable(id, &indices, value);
        }
        // What is there will do as an undefined value. A store to a global stays, to keep that in the interface.
        if self.module.is_undef(value) && !matches!(self.out.root_of(pointer), Value::Global(_)) {
            return;
        }
        let value = self.convert(value, self.module.pointee(self.type_of(pointer)));
        let mut operands = Operands::from_slice(&[pointer.into(), value.into()]);
        self.realize_all(&mut operands);
        operands.extend_from_slice(access);
        self.emit(self.inst(Op::Store, Type::VOID), &operands);
    }

    /// The leading indices that are constants.
    fn constant_path(&self, indices: &[Value]) -> Path {
        indices.iter().map_while(|&index| self.module.as_u32(index)).collect()
    }

    /// The real pointer for a part of a variable, if that lies within memory.
    fn pinned_pointer(&mut self, id: VariableId, indices: &[Value]) -> Option<Value> {
        let cells = &self.variables[id.index()].cells;
        if cells.is_empty() {
            return None;
        }
        let path = self.constant_path(indices);
        let (length, cell) = cells.iter().find(|cell| path.starts_with(&cell.0)).map(|cell| (cell.0.len(), cell.1))?;
        Some(self.access(cell, &indices[length..]))
    }

    /// The parts in memory that lie within the part of a variable at `path`, with their paths from there.
    pub(super) fn cells_within(&self, id: VariableId, path: &[u32]) -> Vec<(Path, Value)> {
        let cells = self.variables[id.index()].cells.iter();
        cells.filter_map(|(own, cell)| Some((own.strip_prefix(path)?.into(), *cell))).collect()
    }

    fn load_variable(&mut self, id: VariableId, indices: &[Value]) -> Value {
        let variable = &self.variables[id.index()];
        if indices.is_empty() && variable.cells.is_empty() {
            return variable.value;
        }
        if let Some(pointer) = self.pinned_pointer(id, indices) {
            return self.load(pointer, &[], NotesId::NONE);
        }
        let path = self.constant_path(indices);
        let mut value = path.iter().fold(self.variables[id.index()].value, |value, &index| self.extract(value, index));
        for (inner, cell) in self.cells_within(id, &path) {
            let part = self.load(cell, &[], NotesId::NONE);
            value = self.insert(value, &inner, part);
        }
        self.index(value, &indices[path.len()..]).unwrap_or_else(|| {
            self.pin(id, &path);
            self.unknown(self.module.indexed_type(self.type_of(value), &indices[path.len()..]))
        })
    }

    /// The part of `value` at `indices`, unless that takes a copy in memory.
    fn index(&mut self, value: Value, indices: &[Value]) -> Option<Value> {
        let Some((&first, rest)) = indices.split_first() else { return Some(value) };
        let ty = self.type_of(value);
        if let Some(index) = self.module.as_u32(first) {
            let part = self.extract(value, index);
            return self.index(part, rest);
        }
        let part_type = self.module.indexed_type(ty, indices);
        if self.module.is_undef(value) {
            return Some(self.module.undef(part_type));
        }
        if self.module.lanes(ty) > 1 {
            return Some(self.op(Op::VectorExtractDynamic, part_type, &[value, first]));
        }
        if let Some(pointer) = self.home_of(value) {
            let pointer = self.access(pointer, indices);
            let part = self.load(pointer, &[], NotesId::NONE);
            return Some(self.convert(part, part_type));
        }
        if !self.facts.of(self.module, ty).has_resource {
            return None;
        }
        let count = self.module.part_count(ty)?;
        self.try_unrolling_next();
        let element = self.switch_on(first, count, |walker, index| walker.extract(value, index));
        self.index(element, rest).or_else(|| {
            let path = self.constant_path(rest);
            let array = path.iter().fold(element, |value, &index| self.extract(value, index));
            let copy = self.cell(derive_key(self.frame.key, self.slots.len() as u32), self.type_of(array));
            self.store(copy, array, &[]);
            let pointer = self.access(copy, &rest[path.len()..]);
            Some(self.load(pointer, &[], NotesId::NONE))
        })
    }

    /// Read-only memory that holds `value`, perhaps in another layout.
    fn home_of(&mut self, value: Value) -> Option<Value> {
        if let Some((Op::CopyLogical, &[Operand::Value(twin)])) = self.as_virtual(value) {
            return self.home_of(twin);
        }
        if let Some(&[Operand::Value(pointer)]) = self.made_by(value, Op::Load) {
            return (self.as_virtual(value).is_some() || self.is_read_only(pointer)).then_some(pointer);
        }
        let Value::Const(constant) = self.as_constant(value)? else { return None };
        let ty = self.type_of(value);
        let is_plain = !self.facts.of(self.module, ty).has_resource;
        is_plain.then(|| self.cell_with(derive_key(2, constant.0), ty, &[Value::Const(constant).into()]))
    }

    fn store_variable(&mut self, id: VariableId, indices: &[Value], value: Value) {
        if self.variables[id.index()].is_precise {
            self.mark_precise(value);
        }
        if let Some(pointer) = self.pinned_pointer(id, indices) {
            return self.store(pointer, value, &[]);
        }
        let (old, ty) = (self.variables[id.index()].value, self.variables[id.index()].ty);
        let path = self.constant_path(indices);
        let value = self.convert(value, self.module.indexed_type(ty, indices));
        let new = if self.can_update(ty, indices) {
            self.update(old, indices, value)
        } else {
            self.pin(id, &path);
            let whole = path.iter().fold(ty, |ty, &index| self.module.part_type(ty, index));
            let unknown = self.unknown(whole);
            if self.can_update(ty, &indices[..path.len()]) {
                self.insert(old, &path, unknown)
            } else {
                self.unknown(ty)
            }
        };
        for (inner, cell) in self.cells_within(id, &path) {
            let stored = path.iter().chain(&inner).fold(new, |value, &index| self.extract(value, index));
            if indices.len() == path.len() {
                self.store(cell, stored, &[]);
            }
        }
        self.assign(id, new);
        self.describe_change(id, old);
    }

    /// Whether a part of a `ty` can be replaced without memory.
    fn can_update(&mut self, mut ty: Type, indices: &[Value]) -> bool {
        for &index in indices {
            let known = self.module.as_u32(index);
            let is_possible = match known {
                _ if self.module.lanes(ty) > 1 || self.facts.of(self.module, ty).has_resource => true,
                Some(_) => !self.module.is_array(ty) || self.split_count(ty).is_some(),
                None => false,
            };
            if !is_possible {
                return false;
            }
            ty = self.module.part_type(ty, known.unwrap_or(0));
        }
        true
    }

    /// `whole` with `part` at `indices`.
    fn update(&mut self, whole: Value, indices: &[Value], part: Value) -> Value {
        let path = self.constant_path(indices);
        let Some((&index, rest)) = indices[path.len()..].split_first() else { return self.insert(whole, &path, part) };
        let old = path.iter().fold(whole, |value, &index| self.extract(value, index));
        let ty = self.type_of(old);
        let new = if self.module.lanes(ty) > 1 {
            self.op(Op::VectorInsertDynamic, ty, &[old, part, index])
        } else {
            self.switch_on(index, self.module.part_count(ty).unwrap_or(1), |walker, at| {
                let indices: Values = [walker.module.const_u32(at)].iter().chain(rest).copied().collect();
                walker.update(old, &indices, part)
            })
        };
        self.insert(whole, &path, new)
    }

    /// Asks the next walk to keep in memory the part of a variable at `path`, or the outermost array around it.
    fn pin(&mut self, id: VariableId, path: &[u32]) {
        let (mut ty, mut length) = (self.variables[id.index()].ty, 0);
        while length < path.len()
            && (self.module.as_struct(ty).is_some() || self.facts.of(self.module, ty).has_resource)
        {
            ty = self.module.part_type(ty, path[length]);
            length += 1;
        }
        if !self.facts.of(self.module, ty).has_resource && !self.try_unrolling_next() {
            self.pins.add(self.variables[id.index()].key, &path[..length]);
        }
    }

    /// A value about which nothing is known, for a walk that will be done again.
    fn unknown(&mut self, ty: Type) -> Value {
        Value::Inst(self.append(self.inst(Op::Undef, ty), &[], ALWAYS))
    }

    /// A real pointer for one into a promoted variable, which some instruction needs as such.
    pub(super) fn realize_variable_pointer(&mut self, pointer: Value) -> Value {
        let ty = self.type_of(pointer);
        let Some((id, indices)) = self.variable_of(pointer) else { return pointer };
        if let Some(real) = self.pinned_pointer(id, &indices) {
            return self.realize(real);
        }
        let pointee = self.module.pointee(ty);
        if self.module.scalar_kind(pointee).is_none() {
            let contents = self.load_variable(id, &indices);
            let is_handle = self.module.is_resource(self.module.without_arrays(pointee))
                || matches!(self.module.kind(pointee), TypeKind::Opaque { .. });
            if is_handle && let Some((Op::Load, &[Operand::Value(home)])) = self.as_virtual(contents) {
                return self.realize(home);
            }
        }
        // The whole variable if it can be, since the instruction may reach from one part to another.
        let is_plain = !self.facts.of(self.module, self.variables[id.index()].ty).has_resource;
        let path = if is_plain { Path::new() } else { self.constant_path(&indices) };
        self.pin(id, &path);
        if self.facts.of(self.module, pointee).has_resource {
            return self.module.undef(ty);
        }
        let unknown = self.unknown(pointee);
        self.store_variable(id, &indices, unknown);
        self.unknown(ty)
    }
}
