//! The statements and expressions of one function, in the order that they run.
//!
//! Only this part evaluates expressions and knows the function's locals. It never lowers another function: a callee or
//! an initializer is declared, and waits for a [`Body`] of its own.

mod builtins;
mod call;
mod expression;
mod inline_instruction;
mod interpolation;
mod place;
mod statement;
mod variables;

use rustc_hash::FxHashMap;

use super::Lowering;
use super::emitter::Emitter;
use super::functions::{Argument, Functions, Instance, Passing};
use super::globals::Globals;
use super::places::{Place, Places, Root};
use super::record_steps::RecordSteps;
use super::resources::Resources;
use super::stage::StageInterface;
use super::usage::Usage;
use crate::interface::NodeId;
use crate::ir::{self, ConstructId, Flags};
use crate::options::Options;
use crate::sema::{AttributeKind, Declared, ExprId, List, Program, VariableId};
use crate::source::Interner;
use interpolation::Given;

pub(super) struct Body<'b, 'a> {
    program: &'a Program,
    options: &'a Options,
    interner: &'a Interner,
    usage: &'a Usage,
    b: &'b mut Emitter<'a>,
    resources: &'b mut Resources<'a>,
    globals: &'b mut Globals<'a>,
    steps: &'b mut RecordSteps<'a>,
    entry: &'b mut StageInterface<'a>,
    functions: &'b mut Functions<'a>,
    frame: Frame,
    /// Expressions that wait for their first operand.
    spine: Vec<ExprId>,
    /// Expressions being lowered inside each other.
    depth: usize,
}

#[derive(Default)]
struct Frame {
    locals: FxHashMap<VariableId, Place>,
    /// The locals that hold a pixel shader's input, for the intrinsics that evaluate one again.
    inputs: FxHashMap<VariableId, NodeId>,
    /// For the same intrinsics, what each local was last given.
    sources: FxHashMap<VariableId, Given>,
    this: Option<Root>,
    this_input: Option<NodeId>,
    parameters: List<VariableId>,
    result: Option<Declared>,
    /// Those around the statement in hand.
    breakable: Vec<Breakable>,
}

/// A loop or a switch.
struct Breakable {
    construct: ConstructId,
    is_loop: bool,
}

impl<'a> Lowering<'_, 'a> {
    pub(super) fn body(&mut self) -> Body<'_, 'a> {
        let Self { program, options, interner, usage, b, resources, globals, steps, entry, functions } = self;
        let (frame, spine) = (Frame::default(), Vec::new());
        Body {
            program,
            options,
            interner,
            usage,
            b,
            resources,
            globals,
            steps,
            entry,
            functions,
            frame,
            spine,
            depth: 0,
        }
    }
}

impl<'a> Body<'_, 'a> {
    fn places(&mut self) -> Places<'_, 'a> {
        Places::new(self.b, self.resources, self.entry)
    }

    pub fn lower_waiting_functions(&mut self) {
        while let Some((instance, lowered)) = self.functions.next_waiting() {
            self.lower_function(&instance, lowered);
            // The table serves the next function too, unless it is so large that emptying it would be slow.
            let mut locals = std::mem::take(&mut self.frame).locals;
            locals.clear();
            locals.shrink_to(100);
            self.frame.locals = locals;
        }
    }

    fn lower_function(&mut self, instance: &Instance, lowered: ir::FunctionId) {
        let (program, function) = (self.program, &self.program[instance.function]);
        (self.frame.parameters, self.frame.result) = (function.parameters, Some(function.declared));
        let mut values = self.b.begin_function(lowered).into_iter();
        let this = function.has_this.then_some(None);
        let parameters = this.into_iter().chain(program[function.parameters].iter().copied().map(Some));
        for (parameter, &Argument { passing, input }) in parameters.zip(&instance.passing) {
            let root = match passing {
                Passing::Value => values.next().map(Root::Value),
                Passing::Pointer(_, layout) => values.next().map(|pointer| Root::Memory(pointer, layout)),
                Passing::Descriptors(handle) => Some(Root::Descriptors(handle)),
                Passing::Stage(node) => Some(Root::Stage(node, None)),
                Passing::Nothing => None,
            };
            let Some(root) = root else { continue };
            let Some(parameter) = parameter else {
                (self.frame.this, self.frame.this_input) = (Some(root), input);
                continue;
            };
            let declared = program[parameter].declared;
            self.b.span = declared.span;
            self.frame.inputs.extend(input.map(|input| (parameter, input)));
            if let Root::Value(value) = root {
                self.bind(parameter, value, false);
            } else {
                if let Root::Memory(pointer, _) = root {
                    self.describe_local(pointer, parameter);
                    if program.attribute(declared.attributes, AttributeKind::ExtReference).is_none() {
                        self.b.add_flags(pointer, Flags::COPIED_OUT);
                    }
                }
                self.frame.locals.insert(parameter, Place::new(declared.ty, root).stating(self.b.stated_by(&declared)));
            }
        }
        if let Some(body) = function.body {
            self.statement(body);
            self.b.span = program[body].span.last();
        }
        self.b.end_function();
    }

    pub fn lower_initializer(&mut self, id: VariableId, function: ir::FunctionId) {
        self.b.begin_function(function);
        self.b.span = self.program[id].declared.span;
        if let Some(initializer) = self.program[id].initializer {
            self.initialize(id, initializer);
        }
        self.b.end_function();
    }
}
