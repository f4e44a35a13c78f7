//! Appends instructions and control flow to the functions of a module.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use super::{
    Block, BlockId, Case, ConstructId, ConstructKind, Flags, Function, FunctionId, Glsl, Hint, Inst, Jump, Module,
    Node, Notes, Op, Operand, SourceVariable, StorageClass, StringId, Type, Value,
};
use crate::source::Span;

/// Owns a [`Module`] and dereferences to it, so types and constants are made through the builder too.
///
/// ```text
/// let id = b.add_function("f", &[Type::U32], Type::U32, span);
/// let params = b.begin_function(id);
/// let the_loop = b.begin_loop(Hint::None);       // for (; test; step) body
///     b.exit_unless(test, the_loop);
///     ...body: b.exit(the_loop) is `break`, b.continue_loop(the_loop) is `continue`...
/// b.begin_continuing();
///     ...step; a `do` loop calls exit_unless here instead...
/// b.end();
/// b.ret(Some(params[0]));
/// b.end_function();
/// ```
///
/// The builder folds nothing. Code that follows a jump is accepted and dropped. The code may be naive:
/// the optimizer promotes variables, and lets resources and pointers flow through variables, composites,
/// calls, selects and construct results. A pointer argument may differ from its parameter in storage
/// class and in the layout of what it points to.
#[derive(Default)]
pub(crate) struct Builder {
    pub module: Module,
    /// Given to every instruction from now on.
    pub span: Span,
    /// Given to every instruction from now on.
    pub flags: Flags,
    cursor: Cursor,
    suspended: Vec<Suspended>,
    spare: Scratch,
}

/// A function is built in lists that have grown for earlier ones, and ends with lists that just fit.
#[derive(Default)]
struct Scratch {
    insts: Vec<Inst>,
    operands: Vec<Operand>,
    blocks: Vec<Block>,
}

impl Scratch {
    fn lend(&mut self, function: &mut Function) {
        fn lend<T>(spare: &mut Vec<T>, own: &mut Vec<T>) {
            spare.append(own);
            *own = std::mem::take(spare);
        }
        lend(&mut self.insts, &mut function.insts);
        lend(&mut self.operands, &mut function.operands);
        lend(&mut self.blocks, &mut function.blocks);
    }

    fn take_back(&mut self, function: &mut Function) {
        fn take_back<T>(spare: &mut Vec<T>, own: &mut Vec<T>) {
            // A large list stays, since its copy would take more memory than it saves.
            if size_of_val(&own[..]) < 1 << 16 {
                *spare = std::mem::replace(own, Vec::with_capacity(own.len()));
                own.append(spare);
            }
        }
        take_back(&mut self.insts, &mut function.insts);
        take_back(&mut self.operands, &mut function.operands);
        take_back(&mut self.blocks, &mut function.blocks);
    }
}

/// A function in progress, while another is built.
#[derive(Default)]
struct Suspended {
    cursor: Cursor,
    span: Span,
    flags: Flags,
}

/// An unfinished construct.
struct Open {
    construct: ConstructId,
    /// The block that it lies in.
    outer: Option<BlockId>,
}

#[derive(Default)]
struct Cursor {
    function: FunctionId,
    /// `None` after a jump.
    block: Option<BlockId>,
    open: Vec<Open>,
}

impl Deref for Builder {
    type Target = Module;
    fn deref(&self) -> &Module {
        &self.module
    }
}

impl DerefMut for Builder {
    fn deref_mut(&mut self) -> &mut Module {
        &mut self.module
    }
}

/// Functions.
impl Builder {
    /// Starts the body of `id` and returns its parameters. A function in progress is suspended until
    /// the matching [`Builder::end_function`].
    pub fn begin_function(&mut self, id: FunctionId) -> SmallVec<[Value; 8]> {
        self.spare.lend(&mut self.module.functions[id]);
        let block = Some(self.module.functions[id].add_block());
        let outer = std::mem::replace(&mut self.cursor, Cursor { function: id, block, open: Vec::new() });
        self.suspended.push(Suspended { cursor: outer, span: self.span, flags: std::mem::take(&mut self.flags) });
        self.function().params.iter().map(|&param| Value::Inst(param)).collect()
    }

    /// Ends the body. If control gets here, the function returns (an undefined value, if it needs one).
    pub fn end_function(&mut self) {
        let ty = self.function().return_type;
        let value = (ty != Type::VOID).then(|| self.undef(ty));
        self.ret(value);
        self.spare.take_back(&mut self.module.functions[self.cursor.function]);
        Suspended { cursor: self.cursor, span: self.span, flags: self.flags } =
            self.suspended.pop().unwrap_or_default();
    }

    pub fn function_id(&self) -> FunctionId {
        self.cursor.function
    }

    /// The block that is being filled, unless control cannot get here.
    pub fn block(&self) -> Option<BlockId> {
        self.cursor.block
    }

    /// Whether all that a block holds so far runs before what is added now.
    pub fn is_within(&self, block: Option<BlockId>) -> bool {
        self.cursor.block == block || self.cursor.open.iter().any(|open| open.outer == block)
    }

    pub fn function(&self) -> &Function {
        &self.module.functions[self.cursor.function]
    }

    pub fn function_mut(&mut self) -> &mut Function {
        &mut self.module.functions[self.cursor.function]
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Inst(id) => self.function().insts[id].ty,
            Value::Const(id) => self.constants[id].ty,
            Value::Global(id) => self.globals[id].pointer_type,
        }
    }
}

/// Instructions.
impl Builder {
    fn place(&mut self, inst: Inst, operands: impl IntoIterator<Item = Operand>) -> Value {
        let (flags, block) = (self.flags, self.cursor.block);
        let function = self.function_mut();
        let id = function.add_inst(Inst { flags, ..inst }, operands);
        if let Some(block) = block {
            function.blocks[block].push(Node::Inst(id));
        }
        Value::Inst(id)
    }

    /// Any instruction. With [`Type::VOID`] it has no result.
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        self.place(Inst::new(op, ty, self.span), operands.iter().copied())
    }

    /// An instruction whose operands are all values.
    pub fn op(&mut self, op: Op, ty: Type, values: &[Value]) -> Value {
        self.place(Inst::new(op, ty, self.span), values.iter().map(|&value| value.into()))
    }

    /// `value op constant`, in the type of `value`.
    pub fn with_constant(&mut self, op: Op, value: Value, constant: i64) -> Value {
        let ty = self.type_of(value);
        let constant = self.const_int(ty, constant);
        self.op(op, ty, &[value, constant])
    }

    /// Inline SPIR-V: any opcode, written as given. It has the effects of its opcode, or all if that is unknown.
    pub fn verbatim(&mut self, opcode: u16, ty: Type, operands: &[Operand]) -> Value {
        self.place(Inst { opcode, ..Inst::new(Inst::VERBATIM, ty, self.span) }, operands.iter().copied())
    }

    /// An instruction of `GLSL.std.450`.
    pub fn glsl(&mut self, op: Glsl, ty: Type, values: &[Value]) -> Value {
        let head = [Operand::Text(StringId::GLSL_STD_450), Operand::Literal(op as u32)];
        let operands = head.into_iter().chain(values.iter().map(|&value| value.into()));
        self.place(Inst::new(Op::ExtInst, ty, self.span), operands)
    }

    /// An instruction of any extended set, written as given.
    pub fn ext_inst(&mut self, set: &str, number: u32, ty: Type, operands: &[Operand]) -> Value {
        let head = [Operand::Text(self.intern_string(set)), Operand::Literal(number)];
        self.verbatim(Op::ExtInst as u16, ty, &[&head, operands].concat())
    }

    /// Adds flags to an instruction or variable. Any other value is left alone.
    pub fn add_flags(&mut self, value: Value, flags: Flags) {
        if let Value::Inst(id) = value {
            self.function_mut().insts[id].flags |= flags;
        }
    }

    /// Attaches decorations, capabilities and extensions to an instruction, variable or global.
    /// A local variable that has any stays in memory.
    pub fn annotate(&mut self, value: Value, mut notes: Notes) {
        match value {
            Value::Inst(id) => {
                notes.merge(self.notes[self.function().insts[id].notes].clone());
                self.function_mut().insts[id].notes = self.intern_notes(notes);
            }
            Value::Global(id) => self.globals[id].notes.merge(notes),
            Value::Const(_) => {}
        }
    }

    /// A copy of `value` with `flags`: `NonUniformResourceIndex(value)`, or a `precise` result.
    pub fn flagged(&mut self, value: Value, flags: Flags) -> Value {
        let copy = self.op(Op::CopyObject, self.type_of(value), &[value]);
        self.add_flags(copy, flags);
        copy
    }

    /// The pointer to a new local variable, which is visible in the whole function. What it holds is
    /// undefined whenever control gets here.
    pub fn variable(&mut self, ty: Type) -> Value {
        let pointer = self.pointer_type(StorageClass::Function, ty);
        let inst = Inst::new(Op::Variable, pointer, self.span);
        let block = self.cursor.block.unwrap_or(BlockId::BODY);
        let function = self.function_mut();
        let id = function.add_inst(inst, []);
        function.variables.push(id);
        function.declared_in.push(block);
        Value::Inst(id)
    }

    /// Tells debuggers about a variable or global. `argument` is a parameter's position, from 0.
    pub fn describe(&mut self, variable: Value, name: &str, span: Span, argument: Option<u32>) {
        let (name, ty) = (self.intern_string(name), self.pointee(self.type_of(variable)));
        let function = matches!(variable, Value::Inst(_)).then_some(self.cursor.function);
        self.module.debug.variables.push(SourceVariable { pointer: variable, function, name, ty, span, argument });
    }

    /// Tells debuggers that `span` of the current function is a scope.
    pub fn lexical_scope(&mut self, span: Span) {
        self.module.debug.scopes.push(super::LexicalScope { function: self.cursor.function, span });
    }

    /// For memory operands, use [`Builder::emit`]. The writer aligns accesses to physical storage that have none.
    pub fn load(&mut self, pointer: Value) -> Value {
        self.op(Op::Load, self.pointee(self.type_of(pointer)), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.op(Op::Store, Type::VOID, &[pointer, value]);
    }

    /// `OpAccessChain`. An index into a struct must be a constant.
    pub fn access(&mut self, base: Value, indices: &[Value]) -> Value {
        let Some((storage, pointee)) = self.as_pointer(self.type_of(base)) else { return base };
        if indices.is_empty() {
            return base;
        }
        let pointee = self.indexed_type(pointee, indices);
        let inst = Inst::new(Op::AccessChain, self.pointer_type(storage, pointee), self.span);
        self.place(inst, [base].iter().chain(indices).map(|&value| value.into()))
    }

    /// The pointer to one member, element, column or component.
    pub fn access_part(&mut self, base: Value, index: u32) -> Value {
        let index = self.const_u32(index);
        self.access(base, &[index])
    }

    /// One member, element, column or component of a composite value.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.part_type(self.type_of(composite), index);
        self.emit(Op::CompositeExtract, ty, &[composite.into(), Operand::Literal(index)])
    }

    /// `composite` with one part replaced.
    pub fn insert(&mut self, composite: Value, index: u32, part: Value) -> Value {
        let operands = [part.into(), composite.into(), Operand::Literal(index)];
        self.emit(Op::CompositeInsert, self.type_of(composite), &operands)
    }

    /// `OpCompositeConstruct`; a single part that has type `ty` is itself the result.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        match *parts {
            [only] if self.type_of(only) == ty => only,
            _ => self.op(Op::CompositeConstruct, ty, parts),
        }
    }

    /// A vector of `count` copies of a scalar; the scalar itself if `count` is 1.
    pub fn splat(&mut self, scalar: Value, count: u32) -> Value {
        let element = self.type_of(scalar);
        let ty = self.vector_type(element, count);
        self.construct(ty, &SmallVec::<[Value; 4]>::from_elem(scalar, count as usize))
    }

    /// Components of a vector or scalar, as a vector, or as a scalar if there is one.
    pub fn swizzle(&mut self, value: Value, components: &[u32]) -> Value {
        match (self.lanes(self.type_of(value)), components) {
            (1, _) => self.splat(value, components.len() as u32),
            (_, &[only]) => self.extract(value, only),
            _ => self.shuffle(value, value, components),
        }
    }

    /// `OpVectorShuffle` of two vectors.
    pub fn shuffle(&mut self, first: Value, second: Value, components: &[u32]) -> Value {
        let element = self.scalar_of(self.type_of(first));
        let inst = Inst::new(Op::VectorShuffle, self.vector_type(element, components.len() as u32), self.span);
        let components = components.iter().map(|&component| Operand::Literal(component));
        self.place(inst, [first.into(), second.into()].into_iter().chain(components))
    }

    /// `OpSelect`. A scalar condition may choose between values of any type, in every SPIR-V version.
    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.op(Op::Select, self.type_of(yes), &[condition, yes, no])
    }

    /// A struct or array as its twin `ty` with another layout, in every SPIR-V version. Where one twin has
    /// booleans the other may have integers. This costs nothing for the parts that go unused, and lets an
    /// array be indexed in its buffer, so prefer it to converting member by member.
    pub fn copy_logical(&mut self, ty: Type, value: Value) -> Value {
        if self.type_of(value) == ty { value } else { self.op(Op::CopyLogical, ty, &[value]) }
    }

    pub fn call(&mut self, callee: FunctionId, args: &[Value]) -> Value {
        let inst = Inst::new(Op::FunctionCall, self.functions[callee].return_type, self.span);
        self.place(inst, [Operand::Function(callee)].into_iter().chain(args.iter().map(|&arg| arg.into())))
    }
}

/// Control flow. Each `begin_if`, `begin_loop` and `begin_switch` is closed by [`Builder::end`].
impl Builder {
    fn begin(&mut self, kind: ConstructKind, hint: Hint, first: Option<BlockId>) -> ConstructId {
        let (span, outer) = (self.span, self.cursor.block);
        let function = self.function_mut();
        let id = function.add_construct(kind, hint, span);
        if let Some(outer) = outer {
            function.blocks[outer].push(Node::Construct(id));
        }
        self.cursor.open.push(Open { construct: id, outer });
        self.cursor.block = first;
        id
    }

    fn innermost(&self) -> ConstructId {
        self.cursor.open.last().expect("a construct is open").construct
    }

    pub fn begin_if(&mut self, condition: Value, hint: Hint) -> ConstructId {
        let function = self.function_mut();
        let (then, otherwise) = (function.add_block(), function.add_block());
        let id = self.begin(ConstructKind::If { condition, then, otherwise }, hint, Some(then));
        self.function_mut().blocks[otherwise].jump = Jump::Exit(id);
        id
    }

    pub fn begin_else(&mut self) {
        let id = self.innermost();
        self.exit(id);
        self.cursor.block = Some(self.function().constructs[id].blocks()[1]);
    }

    /// Starts an endless loop.
    pub fn begin_loop(&mut self, hint: Hint) -> ConstructId {
        let function = self.function_mut();
        let (body, continuing) = (function.add_block(), function.add_block());
        function.blocks[continuing].jump = Jump::Repeat;
        self.begin(ConstructKind::Loop { body, continuing }, hint, Some(body))
    }

    /// Starts what runs between two iterations. It may leave the loop.
    pub fn begin_continuing(&mut self) {
        let id = self.innermost();
        self.continue_loop(id);
        self.cursor.block = Some(self.function().constructs[id].blocks()[1]);
    }

    /// Starts a switch on an integer of any width.
    pub fn begin_switch(&mut self, selector: Value, hint: Hint) -> ConstructId {
        self.begin(ConstructKind::Switch { selector, cases: Vec::new() }, hint, None)
    }

    /// Starts a case. The one before falls through to it, unless it has jumped. Values are cut to the selector's width.
    pub fn begin_case(&mut self, values: &[u64], is_default: bool) {
        self.jump(Jump::Fallthrough, &[]);
        let id = self.innermost();
        let selector = self.function().constructs[id].scrutinee();
        let width = selector.and_then(|selector| self.scalar_kind(self.type_of(selector))).map_or(32, |kind| kind.1);
        let values = values.iter().map(|value| value & (u64::MAX >> (64 - width))).collect();
        let body = self.function_mut().add_block();
        if let ConstructKind::Switch { cases, .. } = &mut self.function_mut().constructs[id].kind {
            cases.push(Case { values, is_default, body });
        }
        self.cursor.block = Some(body);
    }

    /// Closes the innermost construct.
    pub fn end(&mut self) {
        let id = self.innermost();
        match &self.function().constructs[id].kind {
            &ConstructKind::Loop { continuing, .. } if self.cursor.block == Some(continuing) => {
                self.jump(Jump::Repeat, &[]);
            }
            ConstructKind::Loop { .. } => self.continue_loop(id),
            ConstructKind::Switch { cases, .. } if !cases.iter().any(|case| case.is_default) => {
                self.exit(id);
                self.begin_case(&[], true);
                self.exit(id);
            }
            _ => self.exit(id),
        }
        self.cursor.block = self.cursor.open.pop().and_then(|open| open.outer);
    }

    /// Gives a construct a result, for use after its end. Every way out must then be an [`Builder::exit_with`].
    pub fn add_result(&mut self, construct: ConstructId, ty: Type) -> Value {
        let span = self.span;
        let function = self.function_mut();
        let result = function.add_phi(ty, span);
        function.constructs[construct].results.push(result);
        Value::Inst(result)
    }

    /// Ends the current block, unless it has ended.
    pub fn jump(&mut self, jump: Jump, args: &[Value]) {
        if let Some(block) = self.cursor.block.take() {
            let block = &mut self.function_mut().blocks[block];
            block.jump = jump;
            args.iter().for_each(|&arg| block.args.push(arg));
        }
    }

    /// Leaves any enclosing construct.
    pub fn exit(&mut self, construct: ConstructId) {
        self.exit_with(construct, &[]);
    }

    pub fn exit_with(&mut self, construct: ConstructId, results: &[Value]) {
        self.jump(Jump::Exit(construct), results);
    }

    /// Leaves `construct` if `condition` is false.
    pub fn exit_unless(&mut self, condition: Value, construct: ConstructId) {
        self.begin_if(condition, Hint::None);
        self.begin_else();
        self.exit(construct);
        self.end();
    }

    pub fn continue_loop(&mut self, construct: ConstructId) {
        self.jump(Jump::Continue(construct), &[]);
    }

    pub fn ret(&mut self, value: Option<Value>) {
        self.jump(Jump::Return, value.as_slice());
    }

    /// Ends the invocation with `OpKill`, `OpTerminateInvocation`, `OpIgnoreIntersectionKHR`,
    /// `OpTerminateRayKHR` or `OpEmitMeshTasksEXT`.
    pub fn halt(&mut self, op: Op, values: &[Value]) {
        self.op(op, Type::VOID, values);
        self.jump(Jump::Halt, &[]);
    }
}
