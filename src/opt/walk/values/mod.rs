//! The instructions of the new function: made once each, and only if they do not fold.
//!
//! Some values are *virtual*: they are recorded but lie in no block, so that they can be taken apart again, and
//! become instructions only where a real one needs them. Pointers, handles, structs and arrays are such.
//!
//! Invariants:
//! - The operands of a real instruction are real, and in sight from its block.
//! - One instruction stands for another only if they are equal in every field, it is in sight, and both have the same
//!   *time*. An instruction's [`Effect`] decides its time, and whether it advances the clock.
//! - The clock only advances, also when the walk goes back. So whatever may have happened counts as having happened.
//! - A virtual load reads memory that never changes, so it may become real anywhere.

mod aggregate;
mod algebra;
mod fold;
mod memory;
mod repacked;
mod vector;

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::budget::Budget;
use super::{Operands, Values, few, values_in};
use crate::ir::{
    Block, BlockId, ConstructId, ConstructKind, Effect, Flags, Function, Hint, IdTable, Inst, InstId, Module, Node,
    NotesId, Op, Operand, StorageClass, Type, Value,
};
use crate::opt::Settings;
use crate::opt::facts::{Facts, TypeFacts};
use crate::source::Span;

/// The opcode of a virtual choice. Its operands are the selector, and then the resource for each value of that.
const CHOICE: Op = Op::Switch;

pub struct Emitter<'a> {
    pub module: &'a mut Module,
    pub facts: &'a mut Facts,
    pub settings: Settings,
    pub budget: Budget,
    /// What is put on the instructions made from now on. The origin is a place in [`crate::ir::SourceInfo::calls`].
    pub span: Span,
    pub flags: Flags,
    pub origin: u32,
    /// Where they go.
    pub block: BlockId,

    out: Function,
    /// One for each instruction of `out`.
    slots: Vec<Slot>,
    /// The numbered instructions that no [`Slot::users`] has room for.
    numbering: IdTable<InstId>,
    /// Whether `block` is an earlier one, which gets a little more code for a jump's arguments.
    is_revisit: bool,
    /// Advances whenever memory may change.
    memory_time: Time,
    /// Advances with `memory_time`, and whenever the set of active invocations may change.
    control_time: Time,
    /// For a virtual load, a needless instruction that marks where the source has it.
    anchors: FxHashMap<Value, InstId>,
    has_choices: bool,
}

/// The span in which an equal instruction gives an equal result: [`ALWAYS`], or a moment of the walk.
type Time = u32;

const ALWAYS: Time = 0;
/// The time of virtual values, which keeps them apart from their real twins.
const NEVER: Time = u32::MAX;

#[derive(Clone, Copy)]
struct Slot {
    state: State,
    time: Time,
    /// Its block. Among blocks in sight, the inner ones are the later ones.
    block: BlockId,
    /// The first numbered instructions of which it is the latest operand. Most values are used soon and seldom, so
    /// most instructions are looked for here, in memory that is at hand.
    users: [InstId; 2],
}

const NO_USER: InstId = InstId(u32::MAX);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Visible,
    /// Its block has ended.
    Hidden,
    Virtual,
}

/// The instruction among `operands` that was made last.
#[inline]
fn latest_among(operands: &[Operand]) -> Option<InstId> {
    let count_to = |operand: &Operand| if let Operand::Value(Value::Inst(id)) = operand { id.0 + 1 } else { 0 };
    operands.iter().map(count_to).max()?.checked_sub(1).map(InstId)
}

/// Only finds candidates, which are then compared whole.
fn hash_of(opcode: u16, ty: Type, time: Time, operands: &[Operand]) -> u32 {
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

impl<'a> Emitter<'a> {
    /// Starts the function that is to replace `source`.
    pub fn new(
        module: &'a mut Module,
        facts: &'a mut Facts,
        settings: Settings,
        source: &Function,
        budget: Budget,
    ) -> Self {
        let mut out = source.declaration();
        let block = out.add_block();
        let expected = if source.entry.is_some() { settings.expected_insts.min(1 << 14) } else { 0 };
        out.insts.reserve(expected + expected / 2);
        out.operands.reserve(4 * expected);
        out.blocks.reserve(expected / 8);
        let mut slots = Vec::with_capacity(out.insts.capacity());
        slots.resize(out.insts.len(), Slot { state: State::Visible, time: ALWAYS, block, users: [NO_USER; _] });
        Emitter {
            module,
            facts,
            settings,
            budget,
            span: source.span,
            flags: Flags::empty(),
            origin: 0,
            block,
            slots,
            out,
            // A large table that is half empty misses the cache more than it saves.
            numbering: IdTable::with_capacity(expected.min(1 << 12) / 3),
            is_revisit: false,
            memory_time: 1,
            control_time: 1,
            anchors: FxHashMap::default(),
            has_choices: false,
        }
    }

    pub fn finish(self) -> (Function, Budget) {
        (self.out, self.budget)
    }

    /// Counts the work of one more block, and says whether to go on.
    #[inline]
    pub fn afford(&mut self, steps: usize) -> bool {
        self.budget.spend(steps + 1);
        self.budget.allows(&self.out, self.span)
    }
}

/// Asking about values.
impl Emitter<'_> {
    #[inline]
    pub fn function(&self) -> &Function {
        &self.out
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_in(&self.out, value)
    }

    #[inline]
    pub fn facts_of(&mut self, ty: Type) -> TypeFacts {
        self.facts.of(self.module, ty)
    }

    /// The instruction that makes `value`, if it has this opcode and is nothing but that.
    #[inline]
    pub fn made_by(&self, value: Value, op: Op) -> Option<&[Operand]> {
        let Value::Inst(id) = value else { return None };
        let inst = &self.out.insts[id];
        (inst.op == op && inst.notes == NotesId::NONE).then(|| self.out.operands_of(id))
    }

    #[inline]
    pub fn is_virtual(&self, value: Value) -> bool {
        matches!(value, Value::Inst(id) if self.slots[id.index()].state == State::Virtual)
    }

    #[inline]
    pub fn as_virtual(&self, value: Value) -> Option<(Op, &[Operand])> {
        let Value::Inst(id) = value else { return None };
        (self.slots[id.index()].state == State::Virtual).then(|| (self.out.insts[id].op, self.out.operands_of(id)))
    }

    /// The selector and the options of a [choice](Self::choice).
    pub fn as_choice(&self, value: Value) -> Option<(Value, Values)> {
        let (CHOICE, &[Operand::Value(selector), ref options @ ..]) = self.as_virtual(value)? else { return None };
        Some((selector, values_in(options)))
    }

    #[inline]
    pub fn has_choices(&self) -> bool {
        self.has_choices
    }

    /// Whether the current block may use `value`.
    #[inline]
    pub fn is_visible(&self, value: Value) -> bool {
        let Value::Inst(id) = value else { return true };
        match self.slots[id.index()].state {
            State::Virtual => self.has_visible_parts(id),
            state => state == State::Visible,
        }
    }

    fn has_visible_parts(&self, id: InstId) -> bool {
        self.out.values_of(id).all(|part| self.is_visible(part))
    }
}

/// Making values.
impl Emitter<'_> {
    #[inline]
    pub fn inst(&self, op: Op, ty: Type) -> Inst {
        Inst { flags: self.flags, ..Inst::new(op, ty, self.span) }
    }

    /// Appends an instruction whose operands are real, unless it folds or is known already.
    pub fn emit(&mut self, inst: &Inst, operands: &[Operand]) -> Value {
        let time = match self.facts.memory.effect(self.module, &self.out, inst.opcode, operands) {
            Effect::Writes => {
                self.touch_memory();
                return Value::Inst(self.append(inst, operands, ALWAYS));
            }
            Effect::Polls => return Value::Inst(self.append(inst, operands, ALWAYS)),
            // It is valid only in the block that makes it.
            Effect::Pure if inst.opcode == Op::SampledImage as u16 => self.control_time,
            Effect::Pure => ALWAYS,
            Effect::Reads => self.memory_time,
            Effect::Convergent => self.control_time,
        };
        if inst.notes == NotesId::NONE
            && inst.op != Op::Load
            && let Some(folded) = self.simplify(inst.op, inst.ty, operands)
        {
            return folded;
        }
        self.number(inst, operands, time)
    }

    /// An instruction whose operands are all real values.
    pub fn op(&mut self, op: Op, ty: Type, values: &[Value]) -> Value {
        let operands: Operands = few(values.iter().map(|&value| value.into()));
        self.emit(&self.inst(op, ty), &operands)
    }

    /// A virtual value. Equal ones are the same value.
    pub fn imagine(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        self.number(&Inst::new(op, ty, self.span), operands, NEVER)
    }

    /// A virtual value that equals no other.
    pub fn imagine_new(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        Value::Inst(self.record(&Inst::new(op, ty, self.span), operands, State::Virtual, ALWAYS))
    }

    /// A virtual value that equals no other, and is made as `whole` but for one operand.
    fn imagine_with(&mut self, whole: InstId, index: u32, part: Value) -> Value {
        let Inst { op, ty, first_operand, operand_count, .. } = self.out.insts[whole];
        let id = self.record(&Inst::new(op, ty, self.span), &[], State::Virtual, ALWAYS);
        let start = self.out.operands.len();
        self.out.operands.extend_from_within(first_operand as usize..(first_operand + operand_count) as usize);
        self.out.operands[start + index as usize] = part.into();
        self.out.insts[id].operand_count = operand_count;
        Value::Inst(id)
    }

    /// The resource among `options` that `selector` counts to.
    pub fn choice(&mut self, selector: Value, options: &[Value]) -> Value {
        self.has_choices = true;
        let operands: Operands = [selector].iter().chain(options).map(|&value| value.into()).collect();
        self.imagine(CHOICE, self.type_of(options[0]), &operands)
    }

    /// A value about which nothing is known, for a walk that will be done again.
    pub fn unknown(&mut self, ty: Type) -> Value {
        Value::Inst(self.append(&self.inst(Op::Undef, ty), &[], ALWAYS))
    }

    pub fn new_phi(&mut self, ty: Type) -> InstId {
        self.record(&Inst::new(Op::Phi, ty, self.span), &[], State::Visible, ALWAYS)
    }

    /// The pointer to a new real variable.
    pub fn new_variable(&mut self, ty: Type, initializer: Option<Value>, notes: NotesId) -> Value {
        let inst = Inst::new(Op::Variable, self.module.pointer_type(StorageClass::Function, ty), self.span);
        let initializer = initializer.map(Operand::Value);
        let id = self.record(&Inst { notes, ..inst }, initializer.as_slice(), State::Visible, ALWAYS);
        self.out.variables.push(id);
        Value::Inst(id)
    }

    /// Appends an instruction that only debuggers read, as a part of the inlined call `origin`.
    pub fn remark(&mut self, inst: &Inst, operands: &[Operand], origin: u32) {
        let id = self.append(inst, operands, ALWAYS);
        self.out.origins[id.index()] = origin;
    }

    /// Marks where a property starts, for [`crate::opt::spread`] to follow.
    pub fn add_flags(&mut self, value: Value, flags: Flags) {
        if let Value::Inst(id) = value {
            self.out.insts[id].flags |= flags;
        }
    }

    /// Records an instruction, in no block.
    #[inline]
    fn record(&mut self, inst: &Inst, operands: &[Operand], state: State, time: Time) -> InstId {
        self.slots.push(Slot { state, time, block: self.block, users: [NO_USER; _] });
        if self.settings.debug {
            self.out.origins.resize(self.slots.len(), self.origin);
        }
        self.out.add_inst(*inst, operands.iter().copied())
    }

    /// Appends an instruction as it is. Its operands must be real.
    fn append(&mut self, inst: &Inst, operands: &[Operand], time: Time) -> InstId {
        let state = if self.is_revisit { State::Hidden } else { State::Visible };
        let id = self.record(inst, operands, state, time);
        self.out.blocks[self.block].push(Node::Inst(id));
        id
    }

    /// The instruction in sight that equals this one, or else a new one.
    fn number(&mut self, inst: &Inst, operands: &[Operand], time: Time) -> Value {
        let next = InstId(self.slots.len() as u32);
        let (out, slots) = (&self.out, &self.slots);
        let is_equal = |id: InstId| {
            let known = &out.insts[id];
            (known.op, known.opcode, known.ty, known.notes) == (inst.op, inst.opcode, inst.ty, inst.notes)
                && known.flags == known.flags & Flags::PRECISE | inst.flags
                && slots[id.index()].time == time
                && out.operands_of(id) == operands
        };
        let is_usable = |id: InstId| {
            time == NEVER || slots[id.index()].state == State::Visible && slots[id.index()].block <= self.block
        };
        let place = latest_among(operands).and_then(|used| {
            Some((used, slots[used.index()].users.iter().position(|&user| user == NO_USER || is_equal(user))?))
        });
        if let Some((used, position)) = place {
            let known = slots[used.index()].users[position];
            if known != NO_USER && is_usable(known) {
                return Value::Inst(known);
            }
            self.slots[used.index()].users[position] = next;
        } else {
            match self.numbering.find_or_insert(hash_of(inst.opcode, inst.ty, time, operands), is_equal, next) {
                Some(known) if is_usable(*known) => return Value::Inst(*known),
                Some(known) => *known = next,
                None => {}
            }
        }
        Value::Inst(match time {
            NEVER => self.record(inst, operands, State::Virtual, time),
            _ => self.append(inst, operands, time),
        })
    }

    /// The real value that `value` stands for. It is undefined for a choice, and for a pointer into a promoted variable.
    #[inline]
    pub fn realize(&mut self, value: Value) -> Value {
        match value {
            Value::Inst(id) if self.slots[id.index()].state == State::Virtual => self.realize_virtual(id),
            _ => value,
        }
    }

    fn realize_virtual(&mut self, id: InstId) -> Value {
        let Inst { op, ty, .. } = self.out.insts[id];
        if self.is_aggregate(ty) {
            return self.realize_aggregate(Value::Inst(id));
        }
        if op == CHOICE || op == Op::Variable {
            return self.module.undef(ty);
        }
        let mut operands: Operands = few(self.out.operands_of(id).iter().copied());
        for operand in &mut operands {
            if let Operand::Value(value) = operand {
                *value = self.realize(*value);
            }
        }
        let time = if op == Op::SampledImage { self.control_time } else { ALWAYS };
        self.number(&Inst::new(op, ty, self.span), &operands, time)
    }
}

/// What [`super::control`] needs to arrange blocks. It is to hide a block's values when that block ends.
impl Emitter<'_> {
    pub fn add_block(&mut self) -> BlockId {
        self.out.add_block()
    }

    #[inline]
    pub fn block_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.out.blocks[block]
    }

    pub fn add_construct(&mut self, kind: ConstructKind, hint: Hint) -> ConstructId {
        self.out.add_construct(kind, hint, self.span)
    }

    /// Appends a construct to the current block.
    pub fn place_construct(&mut self, id: ConstructId, results: Vec<InstId>) {
        (self.out.constructs[id].results, self.out.constructs[id].origin) = (results, Some(self.origin));
        self.out.blocks[self.block].push(Node::Construct(id));
        self.touch_control();
    }

    /// Other invocations may be active from here on.
    pub fn touch_control(&mut self) {
        self.control_time += 1;
    }

    /// Any memory may hold something else from here on.
    pub fn touch_memory(&mut self) {
        self.touch_control();
        self.memory_time = self.control_time;
    }

    /// Puts in sight what the nodes of `block` from `start` on define.
    pub fn show(&mut self, block: BlockId, start: usize) {
        self.set_state(block, start, State::Visible);
    }

    pub fn hide(&mut self, block: BlockId, start: usize) {
        self.set_state(block, start, State::Hidden);
    }

    pub fn hide_params(&mut self, block: BlockId) {
        self.out.blocks[block].params.iter().for_each(|phi| self.slots[phi.index()].state = State::Hidden);
    }

    fn set_state(&mut self, block: BlockId, start: usize, state: State) {
        for &node in &self.out.blocks[block].nodes[start..] {
            match node {
                Node::Inst(id) => {
                    let slot = &mut self.slots[id.index()];
                    (slot.state, slot.block) = (state, block);
                }
                Node::Construct(id) => {
                    self.out.constructs[id].results.iter().for_each(|phi| self.slots[phi.index()].state = state);
                }
            }
        }
    }

    /// Runs `work` at the end of `block`, which may have ended.
    pub fn revisit<T>(&mut self, block: BlockId, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within(block, true, work)
    }

    fn within<T>(&mut self, block: BlockId, is_revisit: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.block, self.is_revisit);
        (self.block, self.is_revisit) = (block, is_revisit);
        let result = work(self);
        (self.block, self.is_revisit) = outer;
        result
    }
}
