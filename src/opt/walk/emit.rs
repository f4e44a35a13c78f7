//! Appending to the new function, with value numbering.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Operands, Walker};
use crate::ir::{BlockId, Effect, Flags, Inst, InstId, Node, NotesId, Op, Operand, Type, Value};

/// What the walk knows of an instruction that it has made.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub state: State,
    /// The time in which an equal instruction gives an equal result: [`ALWAYS`], or a moment of the walk.
    pub time: u32,
    /// Its block. Among blocks in sight, the inner ones are the later ones.
    pub block: BlockId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Visible,
    /// Its block has ended.
    Hidden,
    Virtual,
}

pub(super) const ALWAYS: u32 = 0;
/// The time of virtual values, which keeps them apart from their real twins.
const NEVER: u32 = u32::MAX;

impl Slot {
    pub const VISIBLE: Slot = Slot { state: State::Visible, time: ALWAYS, block: BlockId::BODY };

    fn is_seen_from(self, block: BlockId) -> bool {
        self.state == State::Visible && self.block <= block
    }
}

fn hash_of(opcode: u16, ty: Type, time: u32, operands: &[Operand]) -> u32 {
    let mut hasher = FxHasher::default();
    (u64::from(opcode) << 48 ^ u64::from(ty.0) << 24 ^ u64::from(time)).hash(&mut hasher);
    for operand in operands {
        hasher.write_u64(match *operand {
            Operand::Value(Value::Inst(id)) => id.0.into(),
            Operand::Value(Value::Const(id)) => 1 << 32 | u64::from(id.0),
            Operand::Value(Value::Global(id)) => 2 << 32 | u64::from(id.0),
            Operand::Literal(word) => 3 << 32 | u64::from(word),
            _ => u64::MAX,
        });
    }
    hasher.finish() as u32
}

impl Walker<'_> {
    pub(super) fn inst(&self, op: Op, ty: Type) -> Inst {
        Inst { flags: self.flags, ..Inst::new(op, ty, self.span) }
    }

    /// Records an instruction, in no block.
    pub(super) fn record(&mut self, inst: Inst, operands: &[Operand], state: State, time: u32) -> InstId {
        self.slots.push(Slot { state, time, block: self.block });
        if self.settings.debug {
            self.out.origins.resize(self.slots.len(), self.frame.origin);
        }
        self.out.add_inst(inst, operands.iter().copied())
    }

    /// Appends an instruction as it is. Its operands must be real.
    pub(super) fn append(&mut self, inst: Inst, operands: &[Operand], time: u32) -> InstId {
        let state = if self.is_revisit { State::Hidden } else { State::Visible };
        let id = self.record(inst, operands, state, time);
        self.out.blocks[self.block].nodes.push(Node::Inst(id));
        id
    }

    /// The instruction in sight that equals this one, or else a new one.
    pub(super) fn number(&mut self, inst: Inst, operands: &[Operand], time: u32) -> Value {
        let hash = hash_of(inst.opcode, inst.ty, time, operands);
        let next = InstId(self.slots.len() as u32);
        let (out, slots) = (&self.out, &self.slots);
        let is_equal = |id: InstId| {
            let known = &out.insts[id];
            (known.op, known.opcode, known.ty, known.notes) == (inst.op, inst.opcode, inst.ty, inst.notes)
                && known.flags == known.flags & Flags::PRECISE | inst.flags
                && slots[id.index()].time == time
                && out.operands_of(id) == operands
        };
        match self.numbering.find_or_insert(hash, is_equal, next) {
            Some(known) if time == NEVER || slots[known.index()].is_seen_from(self.block) => {
                return Value::Inst(*known);
            }
            Some(known) => *known = next,
            None => {}
        }
        Value::Inst(match time {
            NEVER => self.record(inst, operands, State::Virtual, time),
            _ => self.append(inst, operands, time),
        })
    }

    /// A virtual value. Equal ones are the same value.
    pub(super) fn imagine(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        self.number(Inst::new(op, ty, self.span), operands, NEVER)
    }

    /// Appends an instruction whose operands are real, unless it folds or is known already.
    pub(super) fn emit(&mut self, inst: Inst, operands: &[Operand]) -> Value {
        let time = match Effect::of_inst(inst.opcode, operands) {
            Effect::Writes => {
                self.touch_memory();
                return Value::Inst(self.append(inst, operands, ALWAYS));
            }
            // It is valid only in the block that makes it.
            Effect::Pure if inst.opcode == Op::SampledImage as u16 => self.control_time,
            Effect::Pure => ALWAYS,
            Effect::Reads => self.memory_time,
            Effect::Convergent => self.control_time,
        };
        if inst.notes == NotesId::NONE
            && let Some(folded) = self.simplify(inst.op, inst.ty, operands)
        {
            return folded;
        }
        self.number(inst, operands, time)
    }

    /// An instruction whose operands are all real values.
    pub(super) fn op(&mut self, op: Op, ty: Type, values: &[Value]) -> Value {
        let operands: Operands = values.iter().map(|&value| value.into()).collect();
        self.emit(self.inst(op, ty), &operands)
    }

    pub(super) fn new_phi(&mut self, ty: Type) -> InstId {
        self.record(Inst::new(Op::Phi, ty, self.span), &[], State::Visible, ALWAYS)
    }

    pub(super) fn touch_memory(&mut self) {
        self.control_time += 1;
        self.memory_time = self.control_time;
    }

    /// The instruction that makes `value`, if it has this opcode and is nothing but that.
    #[inline]
    pub(super) fn made_by(&self, value: Value, op: Op) -> Option<&[Operand]> {
        let Value::Inst(id) = value else { return None };
        let inst = &self.out.insts[id];
        (inst.op == op && inst.notes == NotesId::NONE).then(|| self.out.operands_of(id))
    }

    #[inline]
    pub(super) fn as_virtual(&self, value: Value) -> Option<(Op, &[Operand])> {
        let Value::Inst(id) = value else { return None };
        (self.slots[id.index()].state == State::Virtual).then(|| (self.out.insts[id].op, self.out.operands_of(id)))
    }

    /// Whether the current block may use `value`.
    pub(super) fn is_visible(&self, value: Value) -> bool {
        let Value::Inst(id) = value else { return true };
        match self.slots[id.index()].state {
            State::Virtual => self.out.values_of(id).all(|part| self.is_visible(part)),
            state => state == State::Visible,
        }
    }

    /// Shows or hides what the nodes of `block` from `start` on define.
    pub(super) fn set_state(&mut self, block: BlockId, start: usize, state: State) {
        for &node in &self.out.blocks[block].nodes[start..] {
            match node {
                Node::Inst(id) => self.slots[id.index()] = Slot { state, block, ..self.slots[id.index()] },
                Node::Construct(id) => {
                    self.out.constructs[id].results.iter().for_each(|phi| self.slots[phi.index()].state = state);
                }
            }
        }
    }

    /// Runs `work` at the end of `block`, which may have ended.
    pub(super) fn revisit<T>(&mut self, block: BlockId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.block, self.is_revisit);
        (self.block, self.is_revisit) = (block, true);
        let result = work(self);
        (self.block, self.is_revisit) = outer;
        result
    }

    /// The real value that `value` stands for.
    #[inline]
    pub(super) fn realize(&mut self, value: Value) -> Value {
        match value {
            Value::Inst(id) if self.slots[id.index()].state == State::Virtual => self.realize_virtual(id),
            _ => value,
        }
    }

    fn realize_virtual(&mut self, id: InstId) -> Value {
        let Inst { op, ty, .. } = self.out.insts[id];
        let value = Value::Inst(id);
        if self.is_aggregate(ty) {
            return self.realize_aggregate(value);
        }
        if self.variable_of(value).is_some() {
            return self.realize_variable_pointer(value);
        }
        if op == super::resource::CHOICE {
            return self.module.undef(ty);
        }
        let mut operands = Operands::from_slice(self.out.operands_of(id));
        self.realize_all(&mut operands);
        let time = if op == Op::SampledImage { self.control_time } else { ALWAYS };
        self.number(Inst::new(op, ty, self.span), &operands, time)
    }

    pub(super) fn realize_all(&mut self, operands: &mut [Operand]) {
        for operand in operands {
            if let Operand::Value(value) = operand {
                *value = self.realize(*value);
            }
        }
    }
}
