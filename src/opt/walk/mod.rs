//! The rebuilding walk. It reads a naive function as an interpreter would, and appends to a new one what cannot
//! be known yet. A call visits the callee, an unrolled loop its body again, and a constant branch one arm.
//!
//! Each part owns its data, states its invariants, and knows only the parts above it here.
//!
//! | Part | Owns |
//! |---|---|
//! | [`values`] | the new function's instructions, and which of them are in sight |
//! | [`resources`] | the forms of handles and pointers, which no phi may carry |
//! | [`variables`] | what each promoted variable holds, and what it held before |
//! | [`control`] | the targets of jumps, and the merging of paths |
//! | [`places`], [`instruction`] | nothing: they say what a load, a store or another instruction does to the above |
//! | [`loans`] | the `out` arguments that were passed without a copy |
//! | [`Walker`] | the position in the naive functions, and what their values have become |
//!
//! The walk is optimistic. It takes each variable to need no memory, each `out` argument to need no copy, and each loop
//! to change only what it visibly stores to. Where it learns better, it notes a [`lesson`](lessons) and walks again:
//! the block that declares the array or the loop that is to be unrolled, or else the whole function.

mod budget;
mod call;
mod control;
mod identity;
mod instruction;
mod lessons;
mod loans;
mod loops;
mod places;
mod resources;
mod values;
mod variables;

use smallvec::SmallVec;

use self::control::{Flow, Goal};
use self::identity::{CopyId, VariableKey};
use self::lessons::Lessons;
use self::loans::{Held, Loans};
use self::places::Places;
pub(super) use self::resources::{image_offset, takes_variable_offset};
use self::values::Emitter;
use super::Settings;
use super::facts::Facts;
use super::naive::Naive;
use super::scopes::Scopes;
use crate::diagnostic::Diagnostic;
use crate::ir::{
    BlockId, ConstId, ConstructId, ConstructKind, Flags, Function, FunctionId, GlobalId, Inst, InstId, Jump, Module,
    Node, NotesId, Op, Operand, Value,
};

type Values = SmallVec<[Value; 4]>;
type Operands = SmallVec<[Operand; 8]>;
/// Constant indices into a composite.
type Path = SmallVec<[u32; 4]>;

/// What the values of a naive function are until they are defined.
const UNSET: Value = Value::Const(ConstId(u32::MAX));

/// Collects as `FromIterator` does, which for a `SmallVec` costs more than the few items that these lists have.
#[inline(always)]
fn few<A: smallvec::Array>(items: impl IntoIterator<Item = A::Item>) -> SmallVec<A> {
    let mut list = SmallVec::new();
    items.into_iter().for_each(|item| list.push(item));
    list
}

/// The operands that are values.
#[inline(always)]
fn values_in(operands: &[Operand]) -> Values {
    few(operands.iter().filter_map(|operand| operand.value()))
}

/// Rebuilds `root`, unless that is past a limit, and lists the functions that it still names. Errors and warnings go
/// to `messages`.
pub(super) fn rebuild(
    module: &mut Module,
    naive: &Naive,
    facts: &mut Facts,
    settings: Settings,
    root: FunctionId,
    messages: &mut Vec<Diagnostic>,
) -> Option<(Function, Vec<FunctionId>)> {
    let (mut lessons, mut budget) = (Lessons::default(), budget::Budget::default());
    loop {
        let (source, scopes) = (&naive.functions[root.index()], naive.scopes(root));
        let mut walker = Walker {
            naive,
            frame: Frame { source, id: root, scopes, base: 0, copy: CopyId::ROOT, held: Held::new() },
            values: vec![UNSET; source.insts.len()],
            globals: Vec::new(),
            names_function: false,
            is_unrolling: false,
            loans: Loans::default(),
            flow: Flow::new(Emitter::new(module, facts, settings, source, budget)),
            lessons: &mut lessons,
        };
        walker.walk_root();
        let names_function = walker.names_function;
        let function;
        (function, budget) = walker.flow.code.finish();
        if let Some(error) = budget.take_error() {
            messages.push(error);
            return None;
        }
        if !lessons.end_walk() {
            messages.append(&mut lessons.messages);
            let callees = if names_function { function.callees().collect() } else { Vec::new() };
            return Some((function, callees));
        }
    }
}

struct Walker<'a> {
    naive: &'a Naive<'a>,
    /// The naive function being read.
    frame: Frame<'a>,
    /// What the values of that function and of its callers have become.
    values: Vec<Value>,
    /// What each global has become.
    globals: Vec<Value>,
    /// Whether any instruction that was made may have a function among its operands.
    names_function: bool,
    /// Whether the walk is within a copy of a loop's body.
    is_unrolling: bool,
    loans: Loans,
    flow: Flow<'a>,
    lessons: &'a mut Lessons,
}

struct Frame<'a> {
    source: &'a Function,
    id: FunctionId,
    scopes: &'a Scopes,
    /// Where this function's part of [`Walker::values`] starts.
    base: usize,
    copy: CopyId,
    held: Held,
}

impl<'a> AsMut<Flow<'a>> for Walker<'a> {
    fn as_mut(&mut self) -> &mut Flow<'a> {
        &mut self.flow
    }
}

impl<'a> Walker<'a> {
    fn walk_root(&mut self) {
        self.flow.code.origin = self.note_call(self.frame.id, false);
        for (&param, own) in self.frame.source.params.iter().zip(self.flow.code.function().params.clone()) {
            self.define(param, Value::Inst(own));
            self.describe(Value::Inst(param), Value::Inst(own));
        }
        for global in (0..self.flow.code.module.globals.len() as u32).map(GlobalId) {
            let pointer = self.declare_static(global).unwrap_or(global.into());
            self.globals.push(pointer);
        }
        self.walk_block(BlockId::BODY);
    }

    /// Walks a naive block to its jump. Afterwards, the current block has ended.
    fn walk_block(&mut self, id: BlockId) {
        let block = &self.frame.source.blocks[id];
        self.walk_nodes(id, block.nodes.len());
        if !self.flow.is_open() {
            return;
        }
        let args: Values = few(block.args.iter().map(|&arg| self.translate(arg)));
        match block.jump {
            Jump::Exit(construct) => self.flow.jump(Goal::Exit(construct), args),
            Jump::Continue(construct) => self.flow.jump(Goal::Continue(construct), args),
            Jump::Repeat => self.flow.jump(Goal::Repeat, args),
            Jump::Fallthrough => self.flow.jump(Goal::Fallthrough, args),
            Jump::Return if self.frame.copy != CopyId::ROOT => self.flow.jump(Goal::Return, args),
            jump => self.flow.leave_function(jump, args),
        }
    }

    /// Declares the variables of a naive block, and walks its first `count` nodes.
    fn walk_nodes(&mut self, id: BlockId, count: usize) {
        let (source, code) = (self.frame.source, &mut self.flow.code);
        let variables = self.frame.scopes.variables_of(source, id);
        let nodes = &source.blocks[id].nodes[..count];
        // Nearly every variable that turns out to need memory is an array.
        if variables.iter().any(|&variable| code.facts_of(code.module.pointee(source.insts[variable].ty)).has_array) {
            self.learning(|walker| walker.walk_scope(variables, nodes));
        } else {
            self.walk_scope(variables, nodes);
        }
    }

    /// Runs `work`, and does so again if it learns that guesses of its own were wrong.
    #[inline(never)]
    fn learning<T>(&mut self, work: impl Fn(&mut Self) -> T) -> T {
        // What is dropped would count as a part of the copies, by whose size it is decided whether a loop is unrolled.
        if self.is_unrolling || !self.flow.is_open() {
            return work(self);
        }
        loop {
            let (start, checkpoint) = (self.lessons.begin_part(), self.flow.checkpoint());
            let size = self.flow.code.function().insts.len();
            let result = work(self);
            if !self.lessons.end_part(start, self.flow.code.function().insts.len() - size) {
                self.flow.commit(checkpoint);
                return result;
            }
            self.flow.restore(checkpoint);
        }
    }

    fn walk_scope(&mut self, variables: &[InstId], nodes: &[Node]) {
        let scope = self.flow.variables.begin_scope();
        self.flow.code.budget.depth += 1;
        if !self.flow.code.afford(nodes.len()) {
            self.flow.abandon();
        }
        if self.flow.is_open() {
            for &variable in variables {
                self.declare_local(variable);
            }
        }
        for &node in nodes {
            match node {
                _ if !self.flow.is_open() => break,
                Node::Inst(inst) => self.walk_inst(inst),
                Node::Construct(construct) => self.walk_construct(construct),
            }
        }
        self.flow.code.budget.depth -= 1;
        self.flow.variables.end_scope(scope);
    }

    fn walk_inst(&mut self, id: InstId) {
        let source = self.frame.source;
        let (inst, naive) = (&source.insts[id], source.operands_of(id));
        self.flow.code.span = inst.span;
        self.flow.code.flags = inst.flags & Flags::RELAXED_PRECISION;
        let (mut short, mut long) = ([Operand::Literal(0); 8], Vec::new());
        let operands = short.get_mut(..naive.len()).unwrap_or_else(|| {
            long.extend_from_slice(naive);
            &mut long
        });
        for (operand, &naive) in operands.iter_mut().zip(naive) {
            *operand = match naive {
                Operand::Value(value) => self.translate(value).into(),
                Operand::Function(_) => {
                    self.names_function |= inst.op != Op::FunctionCall;
                    naive
                }
                _ => naive,
            };
        }
        if self.loans.are_open() {
            self.watch_inst(id, operands);
        }
        let mut result = match (inst.op, &*operands) {
            (Op::FunctionCall, &[Operand::Function(callee), ref args @ ..]) => self.call(id, callee, &values_in(args)),
            _ if inst.flags.contains(Flags::PRECISE) => {
                self.apply(&Inst { flags: inst.flags - Flags::PRECISE, ..*inst }, operands)
            }
            _ => self.apply(inst, operands),
        };
        // A module that was read may have the mark on a pointer or a handle alone, and those become virtual.
        if inst.flags.contains(Flags::NON_UNIFORM) && self.flow.code.module.is_resource(inst.ty) {
            result = instruction::non_uniform(&mut self.flow.code, result);
        }
        if inst.flags.contains(Flags::PRECISE) {
            self.flow.code.add_flags(result, Flags::PRECISE);
        }
        self.define(id, result);
    }

    /// Tells the loans what the naive instruction `id` does.
    fn watch_inst(&mut self, id: InstId, operands: &[Operand]) {
        let source = self.frame.source;
        self.loans.watch(&mut self.flow.code, source, id, operands, &self.frame.held);
        for &operand in operands.iter().filter(|_| source.insts[id].op == Inst::VERBATIM) {
            if let Operand::Function(callee) = operand {
                self.watch_call(callee);
            }
        }
    }

    #[inline(never)]
    fn walk_construct(&mut self, id: ConstructId) {
        let construct = &self.frame.source.constructs[id];
        let (goal, hint) = (Goal::Exit(id), construct.hint);
        self.flow.code.span = construct.span;
        let results = match construct.kind {
            ConstructKind::If { condition, then, otherwise } => {
                let condition = self.translate(condition);
                let arm = |walker: &mut Self, taken| walker.walk_block(if taken { then } else { otherwise });
                control::branch(self, goal, condition, hint, arm)
            }
            ConstructKind::Loop { body, continuing } => self.walk_loop(id, body, continuing),
            ConstructKind::Switch { selector, ref cases } => {
                let selector = self.translate(selector);
                control::switch(self, goal, selector, hint, cases, |walker, index| walker.walk_block(cases[index].body))
            }
            ConstructKind::Block { body } => {
                self.flow.begin_region(goal);
                self.walk_block(body);
                self.flow.code.span = construct.span;
                self.flow.end_region()
            }
        };
        for (&result, value) in construct.results.iter().zip(results) {
            self.define(result, value);
        }
    }

    fn declare_local(&mut self, id: InstId) {
        let source = self.frame.source;
        let (inst, key) = (source.insts[id], VariableKey::Local(self.frame.copy, id));
        let Flow { code, variables, .. } = &mut self.flow;
        let ty = code.module.pointee(inst.ty);
        let is_plain = inst.notes == NotesId::NONE || code.facts_of(ty).has_resource;
        let pointer = match is_plain {
            true => variables.declare(code, self.lessons, key, ty),
            false => variables.cell(code, key, &[], ty, inst.notes),
        };
        self.describe(Value::Inst(id), pointer);
        if let Some(initializer) = source.values_of(id).next() {
            self.places().store(pointer, initializer, &[]);
        }
        self.define(id, pointer);
    }

    /// Makes a static a promoted variable, if it can be one.
    fn declare_static(&mut self, id: GlobalId) -> Option<Value> {
        let Flow { code, variables, .. } = &mut self.flow;
        let key = VariableKey::Static(id);
        if !code.facts.is_promotable(id) || self.lessons.is_wholly_pinned(key) {
            return None;
        }
        let (ty, initializer) = (code.module.globals[id].ty, code.module.globals[id].initializer);
        let pointer = variables.declare(code, self.lessons, key, ty);
        self.describe(id.into(), pointer);
        if let Some(initializer) = initializer {
            self.places().store(pointer, initializer, &[]);
        }
        Some(pointer)
    }

    /// Has debuggers told of `pointer`, which is what `naive` has become, if that is a variable of the source.
    #[inline]
    fn describe(&mut self, naive: Value, pointer: Value) {
        let Flow { code, variables, .. } = &mut self.flow;
        let function = matches!(naive, Value::Inst(_)).then_some(self.frame.id);
        if code.settings.debug
            && let Some(&source) = code.facts.described.get(&(function, naive))
        {
            variables.describe(code, source, pointer);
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
    fn apply(&mut self, inst: &Inst, operands: &mut [Operand]) -> Value {
        instruction::apply(&mut self.places(), inst, operands)
    }

    #[inline]
    fn places(&mut self) -> Places<'_, 'a> {
        Places { flow: &mut self.flow, lessons: self.lessons }
    }
}
