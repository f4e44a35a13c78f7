//! Promoted variables: the value that each holds now, and the parts that must be in memory after all.
//!
//! Invariants:
//! - A pointer into a promoted variable is virtual, so no real instruction can change the variable.
//! - A part that is in memory has a *cell*: a real variable that holds this part of this variable and nothing else.
//!   The variable's value says nothing about such a part.
//! - Every assignment can be undone, back to any [`Mark`] that is still in use.

mod describe;

use rustc_hash::FxHashMap;

use self::describe::Description;
use super::Path;
use super::identity::VariableKey;
use super::lessons::{Lessons, Moment, add_path};
use super::values::Emitter;
use crate::ir::{NotesId, Op, Operand, StorageClass, Type, TypeKind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VariableId(u32);

impl VariableId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Variable {
    pub value: Value,
    pub ty: Type,
    pub key: VariableKey,
    pub cells: Vec<Cell>,
    pub declared_at: Moment,
    descriptions: Vec<Description>,
    logged_in: Era,
}

/// A part of a variable that is in memory.
pub struct Cell {
    pub path: Path,
    pub pointer: Value,
}

/// A variable is logged once in an era. Each point that may be gone back to starts one.
type Era = u32;

/// A point in the history of the variables.
#[derive(Clone, Copy)]
pub struct Mark {
    log: usize,
    /// How many variables there were.
    count: usize,
    /// The era that it has ended.
    era: Era,
}

#[derive(Default)]
pub struct Variables {
    all: Vec<Variable>,
    /// Those of the blocks being walked, in order.
    in_scope: Vec<VariableId>,
    /// Earlier values, to go back to.
    log: Vec<(VariableId, Value)>,
    era: Era,
    eras: Era,
    /// The last variable of each key, among the first `indexed`.
    latest: FxHashMap<VariableKey, VariableId>,
    indexed: usize,
    cells: FxHashMap<(VariableKey, Path, Type), Value>,
    /// The real variable that holds each table of constants.
    tables: FxHashMap<Value, Value>,
}

impl std::ops::Index<VariableId> for Variables {
    type Output = Variable;

    #[inline]
    fn index(&self, id: VariableId) -> &Variable {
        &self.all[id.index()]
    }
}

/// Declaring.
impl Variables {
    pub fn begin_scope(&self) -> usize {
        self.in_scope.len()
    }

    pub fn end_scope(&mut self, scope: usize) {
        self.in_scope.truncate(scope);
    }

    /// The pointer to a new variable, which is promoted as far as the lessons allow.
    pub fn declare(&mut self, code: &mut Emitter, lessons: &Lessons, key: VariableKey, ty: Type) -> Value {
        if lessons.is_wholly_pinned(key) {
            return self.cell(code, key, &[], ty, NotesId::NONE);
        }
        let mut paths = lessons.pinned(key).to_vec();
        if lessons.pins_all_arrays() {
            add_array_paths(code, ty, &mut Path::new(), &mut paths);
        }
        let mut cells = Vec::new();
        for path in paths {
            let part = code.module.type_at(ty, &path);
            cells.push(Cell { pointer: self.cell(code, key, &path, part, NotesId::NONE), path });
        }
        let value = self.initial_value(code, key, &mut Path::new(), ty);
        let id = self.all.len() as u32;
        let (declared_at, descriptions) = (lessons.now(), Vec::new());
        self.all.push(Variable { value, ty, key, cells, declared_at, descriptions, logged_in: self.era });
        self.in_scope.push(VariableId(id));
        let pointer_type = code.module.pointer_type(StorageClass::Function, ty);
        code.imagine_new(Op::Variable, pointer_type, &[Operand::Literal(id)])
    }

    /// Undefined, except that each ray query is a handle to an object of its own.
    fn initial_value(&mut self, code: &mut Emitter, key: VariableKey, path: &mut Path, ty: Type) -> Value {
        if !code.facts_of(ty).has_query {
            return code.module.undef(ty);
        }
        if *code.module.kind(code.module.without_arrays(ty)) == TypeKind::RayQuery {
            let object = self.cell(code, key, path, ty, NotesId::NONE);
            return code.imagine(Op::Load, ty, &[object.into()]);
        }
        let mut parts = Vec::new();
        for index in 0..code.module.part_count(ty).unwrap_or(0) {
            path.push(index);
            parts.push(self.initial_value(code, key, path, code.module.part_type(ty, index)).into());
            path.pop();
        }
        code.aggregate(ty, &parts)
    }

    /// The real variable for the part at `path` of the variable `key`.
    pub fn cell(&mut self, code: &mut Emitter, key: VariableKey, path: &[u32], ty: Type, notes: NotesId) -> Value {
        *self.cells.entry((key, path.into(), ty)).or_insert_with(|| code.new_variable(ty, None, notes))
    }

    /// The real variable that starts as `constant`. Nothing may store to it.
    pub fn table(&mut self, code: &mut Emitter, constant: Value) -> Value {
        let ty = code.type_of(constant);
        *self.tables.entry(constant).or_insert_with(|| code.new_variable(ty, Some(constant), NotesId::NONE))
    }
}

fn add_array_paths(code: &mut Emitter, ty: Type, path: &mut Path, paths: &mut Vec<Path>) {
    if code.module.is_array(ty) && !code.facts_of(ty).has_resource {
        add_path(paths, path);
    } else if let Some(count) = code.module.as_struct(ty).map(|definition| definition.members.len() as u32) {
        for index in 0..count {
            path.push(index);
            add_array_paths(code, code.module.part_type(ty, index), path, paths);
            path.pop();
        }
    }
}

/// The promoted variable that `pointer` points into, and the indices from there.
#[inline]
pub fn variable_of<'c>(code: &'c Emitter, pointer: Value) -> Option<(VariableId, &'c [Operand])> {
    let (root, indices) = code.chain_of(pointer);
    let (Op::Variable, &[Operand::Literal(id)]) = code.as_virtual(root)? else { return None };
    Some((VariableId(id), indices))
}

/// Finding.
impl Variables {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn is_in_scope(&self, id: VariableId) -> bool {
        self.in_scope.binary_search(&id).is_ok()
    }

    /// The variable in scope that was declared under `key`.
    pub fn find(&mut self, key: VariableKey) -> Option<VariableId> {
        let first = std::mem::replace(&mut self.indexed, self.all.len());
        self.latest.extend((first..self.all.len()).map(|index| (self.all[index].key, VariableId(index as u32))));
        self.latest.get(&key).copied().filter(|&id| self.is_in_scope(id))
    }

    /// The cells that lie within the part of a variable at `path`, with their paths from there.
    pub fn cells_within(&self, id: VariableId, path: &[u32]) -> Vec<Cell> {
        let within = |cell: &Cell| Some(Cell { path: cell.path.strip_prefix(path)?.into(), pointer: cell.pointer });
        self[id].cells.iter().filter_map(within).collect()
    }
}

/// Assigning, and going back.
impl Variables {
    #[inline]
    pub fn assign(&mut self, id: VariableId, value: Value) {
        let variable = &mut self.all[id.index()];
        if variable.logged_in != self.era {
            variable.logged_in = self.era;
            self.log.push((id, variable.value));
        }
        variable.value = value;
    }

    #[inline]
    pub fn mark(&mut self) -> Mark {
        self.eras += 1;
        Mark { log: self.log.len(), count: self.all.len(), era: std::mem::replace(&mut self.era, self.eras) }
    }

    /// Gives every variable the value that it had at `mark`.
    pub fn roll_back(&mut self, mark: Mark) {
        for (id, value) in self.log.drain(mark.log..).rev() {
            let variable = &mut self.all[id.index()];
            (variable.value, variable.logged_in) = (value, Era::MAX);
        }
    }

    /// Ends the use of `mark`.
    pub fn release(&mut self, mark: Mark) {
        self.era = mark.era;
    }

    /// Drops the history of the variables that were declared after `mark`, which have gone out of scope.
    #[inline]
    pub fn forget_since(&mut self, mark: Mark) {
        if self.all.len() > mark.count {
            self.log.extract_if(mark.log.., |(id, _)| id.index() >= mark.count).for_each(drop);
        }
    }

    /// How many assignments [`Self::changes_since`] has to look at.
    pub fn history_since(&self, mark: Mark) -> usize {
        self.log.len() - mark.log
    }

    /// The variables from before `mark` that were assigned after it, with their values now. One may be listed twice.
    pub fn changes_since(&self, mark: Mark) -> Vec<(VariableId, Value)> {
        let changed = self.log[mark.log..].iter().filter(|(id, _)| id.index() < mark.count);
        changed.map(|&(id, _)| (id, self[id].value)).collect()
    }

    /// The same variables, once each, with their values at `mark`.
    pub fn replaced_since(&self, mark: Mark) -> Vec<(VariableId, Value)> {
        let mut changed: Vec<_> =
            self.log[mark.log..].iter().copied().filter(|(id, _)| id.index() < mark.count).collect();
        changed.sort_by_key(|&(id, _)| id);
        changed.dedup_by_key(|&mut (id, _)| id);
        changed
    }
}
