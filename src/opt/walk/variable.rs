//! Promoted variables: the value that each holds now, and the parts that must be in memory after all.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::describe::Description;
use super::emit::{ALWAYS, State};
use super::{Key, Values, Walker, derive_key};
use crate::ir::{Flags, GlobalId, Inst, InstId, NotesId, Op, Operand, StorageClass, Type, TypeKind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VariableId(u32);

impl VariableId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Constant indices into a composite.
pub(super) type Path = SmallVec<[u32; 4]>;

pub(super) struct Variable {
    pub value: Value,
    pub ty: Type,
    pub key: Key,
    /// The parts that are in memory, with the pointer to each. `value` says nothing about them.
    pub cells: Vec<(Path, Value)>,
    pub is_precise: bool,
    pub descriptions: Vec<Description>,
    /// Scratch space: its row in whatever table is being made.
    pub row: usize,
    logged_in: u32,
}

/// The parts of variables that earlier walks found to need memory.
#[derive(Default)]
pub(super) struct Pins {
    paths: FxHashMap<Key, Vec<Path>>,
    /// The `[unroll]` loops that cannot be left to the driver.
    pub unrolled: FxHashSet<Key>,
    pub all_arrays: bool,
    /// Whether this walk has added any, which makes its result useless.
    pub grew: bool,
}

impl Pins {
    pub fn add(&mut self, key: Key, path: &[u32]) {
        let paths = self.paths.entry(key).or_default();
        if !paths.iter().any(|known| path.starts_with(known)) {
            paths.retain(|known| !known.starts_with(path));
            paths.push(path.into());
        }
        self.grew = true;
    }
}

/// Declaring.
impl Walker<'_> {
    pub(super) fn declare_local(&mut self, id: InstId) {
        let source = self.frame.source;
        let inst = source.insts[id];
        let (key, ty) = (derive_key(self.frame.key, id.0), self.module.pointee(inst.ty));
        let is_plain = inst.notes == NotesId::NONE || self.facts.of(self.module, ty).has_resource;
        let pointer = if is_plain && !self.is_wholly_pinned(key) {
            self.declare(key, inst.ty, inst.flags.contains(Flags::PRECISE))
        } else {
            let cell = self.cell(key, ty);
            if let Value::Inst(real) = cell {
                self.out.insts[real].notes = inst.notes;
            }
            cell
        };
        self.describe_pointer(Value::Inst(id), pointer);
        if let Some(initializer) = source.values_of(id).next() {
            self.store(pointer, initializer, &[]);
        }
        self.define(id, pointer);
    }

    pub(super) fn declare_static(&mut self, id: GlobalId) -> Value {
        let (key, global) = (derive_key(0, id.0), &self.module.globals[id]);
        let (pointer_type, initializer) = (global.pointer_type, global.initializer);
        if self.is_wholly_pinned(key) {
            return id.into();
        }
        let pointer = self.declare(key, pointer_type, false);
        self.describe_pointer(id.into(), pointer);
        if let Some(initializer) = initializer {
            self.store(pointer, initializer, &[]);
        }
        pointer
    }

    fn is_wholly_pinned(&self, key: Key) -> bool {
        !self.pins.paths.is_empty() && self.pins.paths.get(&key).is_some_and(|paths| paths[0].is_empty())
    }

    fn declare(&mut self, key: Key, pointer_type: Type, is_precise: bool) -> Value {
        let ty = self.module.pointee(pointer_type);
        let mut paths = if self.pins.paths.is_empty() { None } else { self.pins.paths.get(&key).cloned() };
        if self.pins.all_arrays {
            let paths = paths.get_or_insert_default();
            self.add_array_paths(ty, &mut Path::new(), paths);
        }
        let mut cells = Vec::new();
        for path in paths.unwrap_or_default() {
            let part = path.iter().fold(ty, |ty, &index| self.module.part_type(ty, index));
            let cell = self.cell(path.iter().fold(key, |key, &index| derive_key(key, index)), part);
            cells.push((path, cell));
        }
        let value = self.initial_value(key, ty);
        let id = self.variables.len() as u32;
        let variable =
            Variable { value, ty, key, cells, is_precise, descriptions: Vec::new(), row: 0, logged_in: self.era };
        self.variables.push(variable);
        self.in_scope.push(VariableId(id));
        let inst = Inst::new(Op::Variable, pointer_type, self.span);
        Value::Inst(self.record(inst, &[Operand::Literal(id)], State::Virtual, ALWAYS))
    }

    fn add_array_paths(&mut self, ty: Type, path: &mut Path, paths: &mut Vec<Path>) {
        if self.module.is_array(ty) && !self.facts.of(self.module, ty).has_resource {
            if !paths.iter().any(|known| path.starts_with(known)) {
                paths.retain(|known| !known.starts_with(path));
                paths.push(path.clone());
            }
        } else if let Some(count) = self.module.as_struct(ty).map(|definition| definition.members.len() as u32) {
            for index in 0..count {
                path.push(index);
                self.add_array_paths(self.module.part_type(ty, index), path, paths);
                path.pop();
            }
        }
    }

    /// Undefined, except that each ray query is a handle to an object of its own.
    fn initial_value(&mut self, key: Key, ty: Type) -> Value {
        if !self.facts.of(self.module, ty).has_query {
            return self.module.undef(ty);
        }
        if *self.module.kind(self.module.without_arrays(ty)) == TypeKind::RayQuery {
            let object = self.cell(key, ty);
            return self.imagine(Op::Load, ty, &[object.into()]);
        }
        let parts: Vec<Operand> = (0..self.module.part_count(ty).unwrap_or(0))
            .map(|index| self.initial_value(derive_key(key, index), self.module.part_type(ty, index)).into())
            .collect();
        self.aggregate(ty, &parts)
    }

    /// The real variable for `key`. No function is active twice, so all copies made by unrolling can share it.
    pub(super) fn cell(&mut self, key: Key, ty: Type) -> Value {
        self.cell_with(key, ty, &[])
    }

    pub(super) fn cell_with(&mut self, key: Key, ty: Type, initializer: &[Operand]) -> Value {
        if let Some(&known) = self.cells.get(&(key, ty)) {
            return known;
        }
        let inst = Inst::new(Op::Variable, self.module.pointer_type(StorageClass::Function, ty), self.span);
        let id = self.record(inst, initializer, State::Visible, ALWAYS);
        self.out.variables.push(id);
        self.cells.insert((key, ty), Value::Inst(id));
        Value::Inst(id)
    }
}

/// Finding and assigning.
impl Walker<'_> {
    /// The promoted variable that `pointer` points into, and the indices from there.
    #[inline]
    pub(super) fn variable_of(&self, pointer: Value) -> Option<(VariableId, Values)> {
        match self.as_virtual(pointer)? {
            (Op::Variable, &[Operand::Literal(id)]) => Some((VariableId(id), Values::new())),
            (Op::AccessChain, &[Operand::Value(base), ref indices @ ..]) => match self.as_virtual(base)? {
                (Op::Variable, &[Operand::Literal(id)]) => {
                    Some((VariableId(id), indices.iter().filter_map(|index| index.value()).collect()))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The variable in scope that was declared under `key`.
    pub(super) fn find_variable(&self, key: Key) -> Option<VariableId> {
        self.in_scope.iter().copied().rfind(|id| self.variables[id.index()].key == key)
    }

    pub(super) fn assign(&mut self, id: VariableId, value: Value) {
        let variable = &mut self.variables[id.index()];
        if variable.logged_in != self.era {
            variable.logged_in = self.era;
            self.log.push((id, variable.value));
        }
        variable.value = value;
    }

    pub(super) fn begin_era(&mut self) {
        self.eras += 1;
        self.era = self.eras;
    }

    /// Gives every variable the value it had when the log was `mark` long.
    pub(super) fn roll_back(&mut self, mark: usize) {
        for (id, value) in self.log.drain(mark..).rev() {
            let variable = &mut self.variables[id.index()];
            (variable.value, variable.logged_in) = (value, u32::MAX);
        }
    }

    /// Drops what the log says, from `mark` on, about variables that have gone out of scope.
    pub(super) fn forget_variables(&mut self, mark: usize, first_gone: usize) {
        self.log.extract_if(mark.., |(id, _)| id.index() >= first_gone).for_each(drop);
    }

    /// The variables below `limit` that were assigned after the log was `mark` long, with their values then.
    pub(super) fn changed_since(&self, mark: usize, limit: usize) -> Vec<(VariableId, Value)> {
        let mut changed: Vec<_> = self.log[mark..].iter().copied().filter(|(id, _)| id.index() < limit).collect();
        changed.sort_by_key(|(id, _)| id.0);
        changed.dedup_by_key(|(id, _)| id.0);
        changed
    }
}
