//! The rebuilding walk. It reads a naive function as an interpreter would, and appends to a new one what cannot
//! be known yet. A call visits the callee, an unrolled loop its body again, and a constant branch one arm.
//!
//! Some values are *virtual*: they are recorded but lie in no block, so that they can be taken apart again, and
//! become instructions only where a real one needs them. Pointers, handles, structs and arrays are such.
//!
//! The walk is optimistic in two ways. It takes each variable to need no memory, and each loop to change only
//! what it visibly stores to. Where it learns better, it walks the function or the loop again.

mod aggregate;
mod algebra;
mod call;
mod control;
mod describe;
mod emit;
mod fold;
mod instruction;
mod loops;
mod memory;
mod merge;
mod resource;
mod variable;
mod vector;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::control::Target;
use self::emit::Slot;
use self::loops::LoopMemo;
pub(super) use self::resource::image_offset;
use self::variable::{Pins, Variable, VariableId};
use super::Settings;
use super::facts::{Facts, Scopes};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{BlockId, ConstId, Flags, Function, FunctionId, IdTable, InstId, Module, Operand, Type, Value};
use crate::limits;
use crate::source::Span;

type Values = SmallVec<[Value; 4]>;
type Operands = SmallVec<[Operand; 8]>;

/// Names one variable or loop of one inlined copy of a function, alike in every walk.
type Key = u64;

/// What the values of a naive function are until they are defined.
const UNSET: Value = Value::Const(ConstId(u32::MAX));

/// After this many walks, every array that can be is put in memory, so that no chain of discoveries is long.
const CAREFUL_WALKS: usize = 4;

pub(super) fn rebuild(
    module: &mut Module,
    sources: &[Function],
    facts: &mut Facts,
    settings: Settings,
    root: FunctionId,
) -> Result<Function, Box<Diagnostic>> {
    let (mut pins, mut loops, mut steps) = (Pins::default(), FxHashMap::default(), 0);
    for walks in 1.. {
        pins.all_arrays = walks > CAREFUL_WALKS;
        let mut walker = Walker::new(module, sources, facts, settings, root);
        (walker.pins, walker.loops, walker.steps) = (pins, loops, steps);
        walker.walk_root(root);
        if let Some(error) = walker.error {
            return Err(error);
        }
        if !std::mem::take(&mut walker.pins.grew) {
            return Ok(walker.out);
        }
        (pins, loops, steps) = (walker.pins, walker.loops, walker.steps);
        loops.retain(|_, memo: &mut LoopMemo| memo.outlives_walk());
    }
    unreachable!("the walks are counted without end")
}

struct Walker<'a> {
    module: &'a mut Module,
    sources: &'a [Function],
    facts: &'a mut Facts,
    settings: Settings,
    error: Option<Box<Diagnostic>>,
    steps: usize,
    depth: usize,

    /// The naive function being read, and what its values have become.
    frame: Frame<'a>,
    values: Vec<Value>,
    /// What each global has become.
    globals: Vec<Value>,
    /// What is put on the instructions made from now on.
    span: Span,
    flags: Flags,

    out: Function,
    slots: Vec<Slot>,
    numbering: IdTable<InstId>,
    block: BlockId,
    /// Whether `block` has yet to jump.
    is_open: bool,
    /// Whether `block` is an earlier one, which gets a little more code for a jump's arguments.
    is_revisit: bool,
    /// Advances whenever memory may change.
    memory_time: u32,
    /// Advances with `memory_time`, and whenever the set of active invocations may change.
    control_time: u32,
    has_choices: bool,

    variables: Vec<Variable>,
    /// Those of the blocks being walked, in order.
    in_scope: Vec<VariableId>,
    /// Earlier values of variables, to go back to.
    log: Vec<(VariableId, Value)>,
    /// A variable is logged once in an era. Each point that may be gone back to starts one.
    era: u32,
    eras: u32,
    pins: Pins,
    /// The real variables, each under the key of what it holds.
    cells: FxHashMap<(Key, Type), Value>,
    /// Where jumps can go, innermost last.
    targets: Vec<Target>,
    loops: FxHashMap<Key, LoopMemo>,
    /// For a virtual load, a needless instruction that marks where the source has it.
    anchors: FxHashMap<Value, InstId>,
    /// The enclosing `[unroll]` loops that stay rolled by choice.
    left_to_driver: Vec<Key>,
    /// The conditions of the enclosing branches, each with the way that it went.
    assumptions: Vec<(Value, bool)>,
}

#[derive(Clone)]
struct Frame<'a> {
    source: &'a Function,
    id: FunctionId,
    scopes: Rc<Scopes>,
    /// Where this function's part of [`Walker::values`] starts.
    base: usize,
    key: Key,
    /// This copy's place in [`crate::ir::SourceInfo::calls`].
    origin: u32,
}

fn derive_key(outer: Key, inner: u32) -> Key {
    let mixed = (outer ^ u64::from(inner)).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ (mixed >> 29)
}

impl<'a> Walker<'a> {
    fn new(
        module: &'a mut Module,
        sources: &'a [Function],
        facts: &'a mut Facts,
        settings: Settings,
        root: FunctionId,
    ) -> Self {
        let source = &sources[root.index()];
        let mut out = source.declaration();
        let block = out.add_block();
        // A large table that is half empty misses the cache more than it saves.
        let expected = if source.entry.is_some() { settings.expected_insts.min(1 << 12) } else { 0 };
        out.insts.reserve(expected);
        out.operands.reserve(2 * expected);
        Walker {
            frame: Frame { source, id: root, scopes: facts.scopes(root, source), base: 0, key: 1, origin: 0 },
            values: vec![UNSET; source.insts.len()],
            globals: Vec::new(),
            span: source.span,
            flags: Flags::empty(),
            slots: vec![Slot::VISIBLE; out.insts.len()],
            numbering: IdTable::with_capacity(expected),
            out,
            block,
            is_open: true,
            is_revisit: false,
            memory_time: 1,
            control_time: 1,
            has_choices: false,
            variables: Vec::new(),
            in_scope: Vec::new(),
            log: Vec::new(),
            era: 0,
            eras: 0,
            pins: Pins::default(),
            cells: FxHashMap::default(),
            targets: Vec::new(),
            loops: FxHashMap::default(),

            anchors: FxHashMap::default(),
            left_to_driver: Vec::new(),
            assumptions: Vec::new(),
            error: None,
            steps: 0,
            depth: 0,
            module,
            sources,
            facts,
            settings,
        }
    }

    /// What a value of the naive function has become.
    #[inline]
    fn translate(&self, value: Value) -> Value {
        match value {
            Value::Inst(id) => self.values[self.frame.base + id.index()],
            Value::Global(id) => self.globals[id.index()],
            Value::Const(_) => value,
        }
    }

    #[inline]
    fn define(&mut self, id: InstId, value: Value) {
        self.values[self.frame.base + id.index()] = value;
    }

    #[inline]
    fn type_of(&self, value: Value) -> Type {
        self.module.type_in(&self.out, value)
    }

    /// Counts the work of one more block, and says whether to go on.
    fn afford(&mut self, steps: usize) -> bool {
        self.steps += steps + 1;
        let exceeded = if self.steps > limits::OPTIMIZER_STEPS
            || self.out.insts.len() + self.out.operands.len() / 8 > limits::OPTIMIZER_STEPS / 4
        {
            Some(format!("inlining and unrolling take more than the limit of {} steps", limits::OPTIMIZER_STEPS))
        } else if self.depth > limits::INLINING_DEPTH {
            Some(format!("calls and blocks are nested past the limit of {} levels", limits::INLINING_DEPTH))
        } else {
            None
        };
        if let Some(message) = exceeded {
            let span = self.span.or(self.out.span);
            self.error.get_or_insert_with(|| Box::new(Diagnostic::error(Code::LimitExceeded, span, message)));
        }
        self.error.is_none()
    }
}
