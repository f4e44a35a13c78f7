//! Tells debuggers what the source's variables hold, although they are in no memory.

use super::{Emitter, Path, VariableId, Variables, variable_of};
use crate::ir::{Inst, Op, Operand, Type, Value};
use crate::opt::walk::Operands;
use crate::source::Span;

/// The parts of an aggregate with more leaves than this are told of only when they are assigned one by one.
const MOST_LEAVES: u32 = 256;

/// A source variable that is all or part of a promoted one.
pub(super) struct Description {
    /// Its place in [`crate::ir::SourceInfo::variables`].
    source: u32,
    /// The copy of the function that it belongs to.
    origin: u32,
    path: Path,
}

impl Variables {
    /// Starts to track what `pointer` points to as a variable of the source.
    pub fn describe(&mut self, code: &mut Emitter, source: u32, pointer: Value) {
        let mut description = Description { source, origin: code.origin, path: Path::new() };
        let Some((id, indices)) = variable_of(code, pointer) else {
            if code.made_by(pointer, Op::Variable).or(code.made_by(pointer, Op::FunctionParameter)).is_some() {
                description.tell(code, Inst::DECLARE, pointer, &[]);
            }
            return;
        };
        let Some(path) = indices.iter().map(|index| code.module.as_u32(index.value()?)).collect() else { return };
        description.path = path;
        for cell in self.cells_within(id, &description.path) {
            description.tell(code, Inst::DECLARE, cell.pointer, &cell.path);
        }
        let nothing = code.module.undef(self[id].ty);
        description.tell_change(code, nothing, self[id].value);
        self.all[id.index()].descriptions.push(description);
    }

    /// Stops tracking what a parameter of the current function points to.
    pub fn stop_describing(&mut self, code: &Emitter, pointer: Value) {
        if let Some((id, _)) = variable_of(code, pointer) {
            self.all[id.index()].descriptions.retain(|known| known.origin != code.origin);
        }
    }

    /// Tells what has changed in a variable since it held `old`.
    #[inline]
    pub fn describe_change(&self, code: &mut Emitter, id: VariableId, old: Value) {
        for description in &self[id].descriptions {
            description.tell_change(code, old, self[id].value);
        }
    }
}

impl Description {
    fn tell_change(&self, code: &mut Emitter, old: Value, new: Value) {
        let [old, new] = [old, new].map(|whole| code.extract_at(whole, &self.path));
        self.tell_leaves(code, old, new, &mut Path::new());
    }

    fn tell_leaves(&self, code: &mut Emitter, old: Value, new: Value, path: &mut Path) {
        let ty = code.type_of(new);
        if old == new || code.module.is_undef(new) {
            return;
        }
        if code.module.scalar_kind(ty).is_some() {
            return self.tell(code, Inst::DESCRIBE, new, path);
        }
        let is_by_parts = |value| matches!(code.as_virtual(value), Some((Op::CompositeConstruct, _)));
        if is_by_parts(old) && is_by_parts(new) || code.facts_of(ty).leaves <= MOST_LEAVES {
            for index in 0..code.split_count(ty).unwrap_or(0) {
                let (old, new) = (code.extract(old, index), code.extract(new, index));
                path.push(index);
                self.tell_leaves(code, old, new, path);
                path.pop();
            }
        }
    }

    fn tell(&self, code: &mut Emitter, op: Op, value: Value, path: &[u32]) {
        let mut operands = Operands::from_slice(&[Operand::Literal(self.source), value.into()]);
        operands.extend(path.iter().map(|&index| Operand::Literal(index)));
        // A callee may assign its caller's variable, which is in another scope.
        let span = if self.origin == code.origin { code.span } else { Span::NONE };
        code.remark(&Inst::new(op, Type::VOID, span), &operands, self.origin);
    }
}
