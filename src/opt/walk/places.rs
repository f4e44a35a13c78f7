//! Loads and stores through any pointer: of a promoted variable's value where that can be, and otherwise of memory.
//!
//! Where a promoted variable turns out to need memory, this notes the lesson and goes on with unknown values.

use super::control::{Flow, switch_on};
use super::lessons::Lessons;
use super::loops::Motive;
use super::values::Emitter;
use super::variables::{VariableId, variable_of};
use super::{Path, Values, few, values_in};
use crate::ir::{NotesId, Op, Operand, Type, TypeKind, Value};

pub(super) struct Places<'w, 'a> {
    pub flow: &'w mut Flow<'a>,
    pub lessons: &'w mut Lessons,
}

impl<'a> AsMut<Flow<'a>> for Places<'_, 'a> {
    fn as_mut(&mut self) -> &mut Flow<'a> {
        self.flow
    }
}

impl Places<'_, '_> {
    /// `access` holds the memory operands, if any.
    #[inline]
    pub fn load(&mut self, pointer: Value, access: &[Operand], notes: NotesId) -> Value {
        match variable_of(&self.flow.code, pointer) {
            Some((id, [])) if self.flow.variables[id].cells.is_empty() => self.flow.variables[id].value,
            Some((id, indices)) => self.load_variable(id, &values_in(indices)),
            None => self.flow.code.load(pointer, access, notes),
        }
    }

    pub fn store(&mut self, pointer: Value, value: Value, access: &[Operand]) {
        match variable_of(&self.flow.code, pointer) {
            Some((id, indices)) => self.store_variable(id, &values_in(indices), value),
            None => self.flow.code.store(pointer, value, access),
        }
    }

    /// As [`Emitter::realize`], also for a pointer into a promoted variable.
    #[inline]
    pub fn realize(&mut self, value: Value) -> Value {
        if self.flow.code.is_virtual(value) { self.realize_virtual(value) } else { value }
    }

    fn realize_virtual(&mut self, value: Value) -> Value {
        match variable_of(&self.flow.code, value) {
            Some((id, indices)) => self.real_pointer(id, &values_in(indices), self.flow.code.type_of(value)),
            None => self.flow.code.realize(value),
        }
    }

    fn load_variable(&mut self, id: VariableId, indices: &[Value]) -> Value {
        let (code, variable) = (&mut self.flow.code, &self.flow.variables[id]);
        let path = constant_path(code, indices);
        if path.len() == indices.len() && variable.cells.is_empty() {
            return code.extract_at(variable.value, &path);
        }
        if let Some(pointer) = self.pinned_pointer(id, indices) {
            return self.flow.code.load(pointer, &[], NotesId::NONE);
        }
        let Flow { code, variables, .. } = self.flow;
        let mut value = code.extract_at(variables[id].value, &path);
        // An array of ray queries has a home, until one of them is assigned.
        if code.constant_home(value).is_none()
            && let Some(part) = self.by_element(id, indices, |places, indices| places.load_variable(id, indices))
        {
            self.lessons.try_unrolling(Motive::Promotion);
            return part;
        }
        let Flow { code, variables, .. } = self.flow;
        for cell in variables.cells_within(id, &path) {
            let part = code.load(cell.pointer, &[], NotesId::NONE);
            value = code.insert(value, &cell.path, part);
        }
        self.index(value, &indices[path.len()..]).unwrap_or_else(|| {
            self.pin(id, &path);
            let code = &mut self.flow.code;
            code.unknown(code.module.indexed_type(code.type_of(value), &indices[path.len()..]))
        })
    }

    /// The part of `value` at `indices`, unless that takes a copy in memory.
    fn index(&mut self, value: Value, indices: &[Value]) -> Option<Value> {
        let Some(&first) = indices.first() else { return Some(value) };
        let Flow { code, variables, .. } = self.flow;
        let ty = code.type_of(value);
        let (part_type, has_resource) = (code.module.indexed_type(ty, indices), code.facts_of(ty).has_resource);
        if code.module.is_undef(value) {
            return Some(code.module.undef(part_type));
        }
        if code.module.lanes(ty) > 1 {
            return Some(code.op(Op::VectorExtractDynamic, part_type, &[value, first]));
        }
        if let Some(element) = code.repacked_element(value, first) {
            return self.index(element, &indices[1..]);
        }
        let home = code.constant_home(value).or_else(|| {
            let constant = code.as_constant(value).filter(|_| !has_resource)?;
            self.lessons.try_unrolling(Motive::Lookup);
            Some(variables.table(code, constant))
        });
        let pointer = code.access(home?, indices);
        let part = code.load(pointer, &[], NotesId::NONE);
        Some(code.convert(part, part_type))
    }

    /// No memory can hold an array that has resources in it. So if the first of `indices` that is no constant is into
    /// such an array, this does `work` in a `switch`, with each constant in its place.
    fn by_element(
        &mut self,
        id: VariableId,
        indices: &[Value],
        work: impl Fn(&mut Self, &[Value]) -> Value,
    ) -> Option<Value> {
        let (code, variable) = (&mut self.flow.code, &self.flow.variables[id]);
        let at = indices.iter().position(|&index| code.module.as_u32(index).is_none())?;
        let array = code.module.indexed_type(variable.ty, &indices[..at]);
        let count = code.module.part_count(array).filter(|_| code.facts_of(array).has_resource)?;
        Some(switch_on(self, indices[at], count, |places, element| {
            let mut indices = Values::from_slice(indices);
            indices[at] = places.flow.code.module.const_u32(element);
            work(places, &indices)
        }))
    }

    fn store_variable(&mut self, id: VariableId, indices: &[Value], value: Value) {
        let Flow { code, variables, .. } = self.flow;
        let (old, ty, path) = (variables[id].value, variables[id].ty, constant_path(code, indices));
        if path.len() == indices.len() && variables[id].cells.is_empty() && can_update(code, ty, indices) {
            let value = code.convert(value, code.module.type_at(ty, &path));
            variables.assign(id, code.insert(old, &path, value));
            return variables.describe_change(code, id, old);
        }
        if let Some(pointer) = self.pinned_pointer(id, indices) {
            return self.flow.code.store(pointer, value, &[]);
        }
        let store = |places: &mut Self, indices: &[Value]| {
            places.store_variable(id, indices, value);
            places.flow.code.module.undef(Type::VOID)
        };
        if self.by_element(id, indices, store).is_some() {
            return;
        }
        let code = &mut self.flow.code;
        let value = code.convert(value, code.module.indexed_type(ty, indices));
        let new = if can_update(code, ty, indices) {
            update(code, old, indices, value)
        } else {
            self.pin(id, &path);
            let code = &mut self.flow.code;
            let unknown = code.unknown(code.module.type_at(ty, &path));
            if can_update(code, ty, &indices[..path.len()]) {
                code.insert(old, &path, unknown)
            } else {
                code.unknown(ty)
            }
        };
        let Flow { code, variables, .. } = self.flow;
        // With a variable index, there are cells here only in a walk that is to be done again.
        for cell in variables.cells_within(id, &path).into_iter().filter(|_| indices.len() == path.len()) {
            let stored = code.extract_at(value, &cell.path);
            code.store(cell.pointer, stored, &[]);
        }
        variables.assign(id, new);
        variables.describe_change(code, id, old);
    }

    /// The real pointer for a part of a variable, if that lies within memory.
    fn pinned_pointer(&mut self, id: VariableId, indices: &[Value]) -> Option<Value> {
        let (code, cells) = (&mut self.flow.code, &self.flow.variables[id].cells);
        if cells.is_empty() {
            return None;
        }
        let path = constant_path(code, indices);
        let cell = cells.iter().find(|cell| path.starts_with(&cell.path))?;
        Some(code.access(cell.pointer, &indices[cell.path.len()..]))
    }

    /// Asks the next walk to keep in memory the part of a variable at `path`, or the outermost array around it.
    fn pin(&mut self, id: VariableId, path: &[u32]) {
        let (code, variable) = (&mut self.flow.code, &self.flow.variables[id]);
        let (mut ty, mut length) = (variable.ty, 0);
        while length < path.len() && (code.module.as_struct(ty).is_some() || code.facts_of(ty).has_resource) {
            ty = code.module.part_type(ty, path[length]);
            length += 1;
        }
        if !code.facts_of(ty).has_resource && !self.lessons.try_unrolling(Motive::Promotion) {
            self.lessons.pin(variable.key, &path[..length], variable.declared_at);
        }
    }

    /// A real pointer of type `ty` for one into a promoted variable, which some instruction needs as such.
    fn real_pointer(&mut self, id: VariableId, indices: &[Value], ty: Type) -> Value {
        if let Some(real) = self.pinned_pointer(id, indices) {
            return self.flow.code.realize(real);
        }
        let pointee = self.flow.code.module.pointee(ty);
        if self.flow.code.module.scalar_kind(pointee).is_none() {
            let contents = self.load_variable(id, indices);
            let code = &mut self.flow.code;
            let is_handle = code.module.is_resource(code.module.without_arrays(pointee))
                || matches!(code.module.kind(pointee), TypeKind::Opaque { .. });
            if is_handle && let Some((Op::Load, &[Operand::Value(home)])) = code.as_virtual(contents) {
                return code.realize(home);
            }
        }
        // The whole variable if it can be, since the instruction may reach from one part to another.
        let is_plain = !self.flow.code.facts_of(self.flow.variables[id].ty).has_resource;
        let path = if is_plain { Path::new() } else { constant_path(&self.flow.code, indices) };
        self.pin(id, &path);
        if self.flow.code.facts_of(pointee).has_resource {
            return self.flow.code.module.undef(ty);
        }
        let unknown = self.flow.code.unknown(pointee);
        self.store_variable(id, indices, unknown);
        self.flow.code.unknown(ty)
    }
}

/// The leading indices that are constants.
#[inline(always)]
fn constant_path(code: &Emitter, indices: &[Value]) -> Path {
    few(indices.iter().map_while(|&index| code.module.as_u32(index)))
}

/// Whether a part of a `ty` can be replaced without memory.
fn can_update(code: &mut Emitter, mut ty: Type, indices: &[Value]) -> bool {
    for &index in indices {
        let known = code.module.as_u32(index);
        let is_possible = match known {
            _ if code.module.lanes(ty) > 1 => true,
            Some(_) => !code.module.is_array(ty) || code.split_count(ty).is_some(),
            None => false,
        };
        if !is_possible {
            return false;
        }
        ty = code.module.part_type(ty, known.unwrap_or(0));
    }
    true
}

/// `whole` with `part` at `indices`, of which only one into a vector may be no constant.
fn update(code: &mut Emitter, whole: Value, indices: &[Value], part: Value) -> Value {
    let path = constant_path(code, indices);
    let Some(&lane) = indices.get(path.len()) else { return code.insert(whole, &path, part) };
    let old = code.extract_at(whole, &path);
    let new = code.op(Op::VectorInsertDynamic, code.type_of(old), &[old, part, lane]);
    code.insert(whole, &path, new)
}
