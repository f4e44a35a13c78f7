//! Tells debuggers what the source's variables hold, although they are in no memory.

use super::emit::ALWAYS;
use super::variable::{Path, VariableId};
use super::{Operands, Walker};
use crate::ir::{Inst, Op, Operand, Type, Value};
use crate::source::Span;

/// The parts of an aggregate with more leaves than this are told of only when they are assigned one by one.
const MOST_LEAVES: u32 = 256;

/// A source variable that is all or part of a promoted one.
#[derive(Clone)]
pub(super) struct Description {
    /// Its place in [`crate::ir::SourceInfo::variables`].
    source: u32,
    /// The copy of the function that it belongs to.
    origin: u32,
    path: Path,
}

impl Walker<'_> {
    /// Starts to track `pointer`, which is what `naive` has become, if that is a variable of the source.
    pub(super) fn describe_pointer(&mut self, naive: Value, pointer: Value) {
        if !self.settings.debug {
            return;
        }
        let function = matches!(naive, Value::Inst(_)).then_some(self.frame.id);
        let Some(&source) = self.facts.described.get(&(function, naive)) else { return };
        let mut description = Description { source, origin: self.frame.origin, path: Path::new() };
        let Some((id, indices)) = self.variable_of(pointer) else {
            if self.made_by(pointer, Op::Variable).or(self.made_by(pointer, Op::FunctionParameter)).is_some() {
                self.tell(Inst::DECLARE, &description, pointer, &[]);
            }
            return;
        };
        let Some(path) = indices.iter().map(|&index| self.module.as_u32(index)).collect() else { return };
        description.path = path;
        for (own, cell) in self.cells_within(id, &description.path) {
            self.tell(Inst::DECLARE, &description, cell, &own);
        }
        let (value, ty) = (self.variables[id.index()].value, self.variables[id.index()].ty);
        let nothing = self.module.undef(ty);
        self.tell_change(&description, nothing, value);
        self.variables[id.index()].descriptions.push(description);
    }

    /// Stops tracking what the current function's parameters point to.
    pub(super) fn forget_descriptions(&mut self, args: &[Value]) {
        for &arg in if self.settings.debug { args } else { &[] } {
            if let Some((id, _)) = self.variable_of(arg) {
                self.variables[id.index()].descriptions.retain(|known| known.origin != self.frame.origin);
            }
        }
    }

    /// Tells what has changed in a variable since it held `old`.
    pub(super) fn describe_change(&mut self, id: VariableId, old: Value) {
        if self.settings.debug && self.is_open {
            for description in self.variables[id.index()].descriptions.clone() {
                self.tell_change(&description, old, self.variables[id.index()].value);
            }
        }
    }

    fn tell_change(&mut self, description: &Description, old: Value, new: Value) {
        let [old, new] =
            [old, new].map(|whole| description.path.iter().fold(whole, |value, &at| self.extract(value, at)));
        self.tell_leaves(description, old, new, &mut Path::new());
    }

    fn tell_leaves(&mut self, description: &Description, old: Value, new: Value, path: &mut Path) {
        let ty = self.type_of(new);
        if old == new || self.module.is_undef(new) {
            return;
        }
        if self.module.scalar_kind(ty).is_some() {
            return self.tell(Inst::DESCRIBE, description, new, path);
        }
        let is_by_parts = |value| matches!(self.as_virtual(value), Some((Op::CompositeConstruct, _)));
        if is_by_parts(old) && is_by_parts(new) || self.facts.of(self.module, ty).leaves <= MOST_LEAVES {
            for index in 0..self.split_count(ty).unwrap_or(0) {
                let (old, new) = (self.extract(old, index), self.extract(new, index));
                path.push(index);
                self.tell_leaves(description, old, new, path);
                path.pop();
            }
        }
    }

    fn tell(&mut self, op: Op, description: &Description, value: Value, path: &[u32]) {
        let mut operands = Operands::from_slice(&[Operand::Literal(description.source), value.into()]);
        operands.extend(path.iter().map(|&index| Operand::Literal(index)));
        // A callee may assign its caller's variable, which is in another scope.
        let span = if description.origin == self.frame.origin { self.span } else { Span::NONE };
        let id = self.append(Inst::new(op, Type::VOID, span), &operands, ALWAYS);
        self.out.origins[id.index()] = description.origin;
    }
}
