//! The functions that one entry point reaches. Each is declared once for each way that its arguments are passed.

use std::collections::VecDeque;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::emitter::Emitter;
use super::resources::Handle;
use crate::diagnostic::Code;
use crate::interface::{Layout, NodeId};
use crate::ir::{self, Value};
use crate::options::Stage;
use crate::sema::{AttributeKind, FunctionId, Program, TypeId};
use crate::source::Interner;

/// How one argument gets to the callee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Passing {
    Value,
    /// A pointer of this type.
    Pointer(ir::Type, Layout),
    /// Nothing is passed: the parameter is another name for these.
    Descriptors(Handle),
    Stage(NodeId),
    /// A string, which only `printf` can use.
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Argument {
    pub passing: Passing,
    /// The stage input that it holds, where that is tracked.
    pub input: Option<NodeId>,
}

/// The arguments of a call so far.
#[derive(Default)]
pub(super) struct Arguments {
    passing: SmallVec<[Argument; 4]>,
    values: SmallVec<[Value; 8]>,
}

impl Arguments {
    pub fn push(&mut self, passing: Passing, value: Option<Value>, input: Option<NodeId>) {
        self.passing.push(Argument { passing, input });
        if let Some(value) = value {
            self.values.push(value);
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub function: FunctionId,
    pub passing: SmallVec<[Argument; 4]>,
}

pub(super) struct Functions<'a> {
    program: &'a Program,
    interner: &'a Interner,
    stage: Stage,
    declared: FxHashMap<Instance, ir::FunctionId>,
    /// First in, first out: the order decides which counter gets which binding, and this is DXC's.
    waiting: VecDeque<(Instance, ir::FunctionId)>,
}

impl<'a> Functions<'a> {
    pub fn new(b: &Emitter<'a>, stage: Stage) -> Self {
        // With several entry points, each may reach only a few of the functions.
        let expected = b.usage.reach.functions.len() / b.program.roots.len().max(1);
        Self {
            program: b.program,
            interner: b.interner,
            stage,
            declared: FxHashMap::with_capacity_and_hasher(expected, FxBuildHasher),
            waiting: VecDeque::new(),
        }
    }

    /// A function that has no body yet, which the caller must give it.
    pub fn next_waiting(&mut self) -> Option<(Instance, ir::FunctionId)> {
        self.waiting.pop_front()
    }

    pub fn emit_call(&mut self, b: &mut Emitter, function: FunctionId, arguments: &Arguments) -> Value {
        let callee = self.instance(b, function, arguments);
        b.call(callee, &arguments.values)
    }

    /// The function that takes these arguments. It waits for its body.
    pub fn instance(&mut self, b: &mut Emitter, id: FunctionId, arguments: &Arguments) -> ir::FunctionId {
        let instance = Instance { function: id, passing: SmallVec::from_slice(&arguments.passing) };
        if let Some(&known) = self.declared.get(&instance) {
            return known;
        }
        let (program, function) = (self.program, &self.program[id]);
        let declared = function.declared;
        if function.body.is_none() {
            let message = format!("`{}` is declared but never defined", self.interner.resolve(declared.name));
            b.error(Code::UndefinedFunction, message);
        }
        let this = function.has_this.then_some(TypeId::VOID);
        let types = this.into_iter().chain(program[function.parameters].iter().map(|&id| program[id].declared.ty));
        let parameters: SmallVec<[ir::Type; 8]> = types
            .zip(&instance.passing)
            .filter_map(|(ty, &Argument { passing, .. })| match passing {
                Passing::Value => Some(b.ty(ty)),
                Passing::Pointer(pointer, _) => Some(pointer),
                _ => None,
            })
            .collect();
        let result = b.ty(declared.ty);
        let lowered = b.add_function(self.interner.resolve(declared.name), &parameters, result, declared.span);
        if !declared.attributes.is_empty() {
            b.functions[lowered].noinline = program.attribute(declared.attributes, AttributeKind::NoInline).is_some();
            self.annotate_function(b, id, lowered);
        }
        self.declared.insert(instance.clone(), lowered);
        self.waiting.push_back((instance, lowered));
        lowered
    }

    /// An entry point's decorations are those of its result's stage variable.
    fn annotate_function(&mut self, b: &mut Emitter, id: FunctionId, lowered: ir::FunctionId) {
        let decorations = b.require(&self.program[self.program[id].declared.attributes]);
        if self.stage == Stage::Library || !self.program.roots.contains(&id) {
            b.functions[lowered].notes.decorations = decorations;
        }
    }
}
