//! Functions: instructions in a tree of blocks and structured constructs.

use smallvec::SmallVec;

use super::{
    BlockId, ConstructId, FunctionId, GlobalId, Glsl, InstId, Notes, NotesId, Op, Operand, StringId, Type, Value, spv,
};
use crate::source::Span;

/// A value is visible after its definition in its own block and in the blocks nested there. It leaves
/// a construct only as an argument of a jump. A loop body's parameters are also visible in its
/// continuing block. Function parameters and variables are visible everywhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub name: StringId,
    pub span: Span,
    pub return_type: Type,
    /// Decorations of the returned value.
    pub return_notes: NotesId,
    pub notes: Notes,
    pub entry: Option<EntryPoint>,
    /// Stays a function of its own, unless resources or non-local pointers pass through it.
    pub noinline: bool,
    /// Whether an inline instruction takes it as an operand. Then it is written, though calls of it may be inlined.
    pub is_operand: bool,
    /// The name under which other modules link to it. Without a body, it is an import.
    pub linkage: Option<StringId>,
    /// `OpFunctionParameter`s.
    pub params: Vec<InstId>,
    /// `OpVariable`s, whose operand, if any, is a constant initializer.
    pub variables: Vec<InstId>,
    /// The block in which each of `variables` is declared. Empty once they all belong to the body.
    pub declared_in: Vec<BlockId>,
    pub insts: Vec<Inst>,
    pub operands: Vec<Operand>,
    /// The first is [`BlockId::BODY`]. Empty until the function is defined.
    pub blocks: Vec<Block>,
    pub constructs: Vec<Construct>,
    /// With rich debug information, the inlined call that each instruction comes from: an index into
    /// [`super::SourceInfo::calls`].
    pub origins: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub model: spv::ExecutionModel,
    pub name: StringId,
    /// Constants, written as `LocalSize`, or as `LocalSizeId` if one can be specialized.
    pub workgroup_size: Option<[Value; 3]>,
    pub modes: Vec<ExecutionMode>,
    /// Globals that belong to this entry point even if it does not use them. The writer adds those it uses.
    pub interface: Vec<GlobalId>,
    /// Whether its `OpDemoteToHelperInvocation`s must be replaced after optimization.
    pub lacks_demote: bool,
}

impl EntryPoint {
    pub fn new(model: spv::ExecutionModel, name: StringId) -> Self {
        Self { model, name, workgroup_size: None, modes: Vec::new(), interface: Vec::new(), lacks_demote: false }
    }
}

/// An execution mode. [`Operand::Value`]s make it an `OpExecutionModeId`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ExecutionMode {
    pub mode: u32,
    pub operands: Vec<Operand>,
}

impl ExecutionMode {
    pub fn new(mode: spv::ExecutionMode, literals: &[u32]) -> Self {
        Self { mode: mode as u32, operands: literals.iter().map(|&word| Operand::Literal(word)).collect() }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u8 {
        /// The optimizer spreads this to all arithmetic that the operands come from, which is then written
        /// with `NoContraction`.
        const PRECISE = 1;
        /// The optimizer spreads this from an index to the pointers and handles that come from it.
        const NON_UNIFORM = 2;
        const RELAXED_PRECISION = 4;
        /// Inline SPIR-V that has a result id although its type is void, or that has no result type.
        const UNTYPED_RESULT = 8;
        /// On a pointer parameter: the callee must behave as if it had a copy, which is written back on return.
        const COPIED_OUT = 16;
        /// Within the optimizer, on a phi that says which descriptor a resource is.
        const PICKS_RESOURCE = 32;
    }
}

/// An instruction has a result unless its type is void. Its operands are SPIR-V's, after the result id.
/// `OpExtInst` starts with [`Operand::Text`] (the set) and [`Operand::Literal`] (the number).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst {
    /// [`Inst::VERBATIM`] for inline SPIR-V, which no pass looks into.
    pub op: Op,
    /// What is written: `op`, or any number for inline SPIR-V.
    pub opcode: u16,
    pub flags: Flags,
    pub ty: Type,
    pub first_operand: u32,
    pub operand_count: u32,
    pub notes: NotesId,
    pub span: Span,
}

impl Inst {
    pub const VERBATIM: Op = Op::Nop;
    /// For debuggers: an index into [`super::SourceInfo::variables`], a value, and the path to the part that has it.
    pub const DESCRIBE: Op = Op::Name;
    /// As [`Inst::DESCRIBE`], with the variable that holds the part in place of its value.
    pub const DECLARE: Op = Op::MemberName;
    /// Before optimization: a resource or an array of them, and the [`super::Qualities`] that the result has too.
    pub const QUALIFY: Op = Op::Decorate;

    /// Before optimization, such an instruction may be given a pointer to a buffer's word or `float` although it
    /// works on an integer of its own type.
    pub fn is_atomic_update(&self) -> bool {
        (Op::AtomicExchange as u32..=Op::AtomicXor as u32).contains(&(self.op as u32))
    }

    /// An instruction without operands yet; see [`Function::add_inst`].
    #[inline]
    pub fn new(op: Op, ty: Type, span: Span) -> Self {
        let (flags, notes) = (Flags::empty(), NotesId::NONE);
        Inst { op, opcode: op as u16, flags, ty, first_operand: 0, operand_count: 0, notes, span }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node {
    Inst(InstId),
    Construct(ConstructId),
}

pub(crate) type Args = SmallVec<[Value; 2]>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// `OpPhi`s without operands. Only loop bodies, continuing blocks and switch cases have any.
    pub params: Vec<InstId>,
    /// The values of `params` when a loop body or a case is entered from its construct's header.
    pub entry_args: Vec<Value>,
    pub nodes: Vec<Node>,
    pub jump: Jump,
    /// Values for the results or parameters at the jump's target, or the returned value.
    pub args: Args,
}

impl Block {
    #[inline]
    pub fn push(&mut self, node: Node) {
        // Most blocks that hold anything outgrow the room that a vector starts with.
        if self.nodes.capacity() == 0 {
            self.nodes = Vec::with_capacity(16);
        }
        self.nodes.push(node);
    }
}

impl BlockId {
    pub const BODY: BlockId = BlockId(0);
}

/// How a block ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Jump {
    /// Goes on after an enclosing construct, at any depth.
    Exit(ConstructId),
    /// Goes to the continuing block of an enclosing loop, at any depth.
    Continue(ConstructId),
    /// Ends a continuing block, and starts its loop's body again.
    Repeat,
    /// Ends a case, and goes on in the next one.
    Fallthrough,
    Return,
    /// The block's last instruction does not return: `OpKill`, `OpTerminateRayKHR` and the like.
    Halt,
    #[default]
    Unreachable,
}

#[derive(Clone, Debug)]
pub(crate) struct Construct {
    pub kind: ConstructKind,
    /// `OpPhi`s without operands, which take the arguments of the [`Jump::Exit`] that was taken.
    pub results: Vec<InstId>,
    pub hint: Hint,
    pub span: Span,
    /// As [`Function::origins`].
    pub origin: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) enum ConstructKind {
    If {
        condition: Value,
        then: BlockId,
        otherwise: BlockId,
    },
    Loop {
        body: BlockId,
        continuing: BlockId,
    },
    /// Exactly one case is the default.
    Switch {
        selector: Value,
        cases: Vec<Case>,
    },
    /// Runs once; it is there to be left early.
    Block {
        body: BlockId,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// Zero-extended bits of the selector's width.
    pub values: Vec<u64>,
    pub is_default: bool,
    pub body: BlockId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Hint {
    #[default]
    None,
    Flatten,
    DontFlatten,
    Unroll,
    DontUnroll,
}

impl Construct {
    /// Its blocks, in order.
    #[inline]
    pub fn blocks(&self) -> SmallVec<[BlockId; 4]> {
        match self.kind {
            ConstructKind::If { then: first, otherwise: second, .. }
            | ConstructKind::Loop { body: first, continuing: second } => {
                SmallVec::from_buf_and_len([first, second, second, second], 2)
            }
            ConstructKind::Switch { ref cases, .. } => cases.iter().map(|case| case.body).collect(),
            ConstructKind::Block { body } => SmallVec::from_buf_and_len([body; 4], 1),
        }
    }

    /// The condition or selector.
    pub fn scrutinee(&self) -> Option<Value> {
        match self.kind {
            ConstructKind::If { condition: value, .. } | ConstructKind::Switch { selector: value, .. } => Some(value),
            _ => None,
        }
    }
}

impl Function {
    pub fn new(name: StringId, params: &[Type], return_type: Type, span: Span) -> Self {
        let mut function = Function { name, return_type, span, ..Function::default() };
        function.insts.reserve_exact(params.len());
        for &ty in params {
            let param = function.add_inst(Inst::new(Op::FunctionParameter, ty, span), []);
            function.params.push(param);
        }
        function
    }

    /// This function without its body.
    pub fn declaration(&self) -> Function {
        let mut function = Function {
            return_notes: self.return_notes,
            notes: self.notes.clone(),
            entry: self.entry.clone(),
            noinline: self.noinline,
            is_operand: self.is_operand,
            linkage: self.linkage,
            ..Function::new(self.name, &[], self.return_type, self.span)
        };
        function.params = self.params.iter().map(|&param| function.add_inst(self.insts[param], [])).collect();
        function
    }

    /// Makes an instruction another one, which its users then use.
    pub fn rewrite(&mut self, id: InstId, op: Op, operands: &[Operand]) {
        let inst = &mut self.insts[id];
        (inst.op, inst.opcode) = (op, op as u16);
        (inst.first_operand, inst.operand_count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend_from_slice(operands);
    }

    /// Stores an instruction, without placing it in a block.
    #[inline]
    pub fn add_inst(&mut self, inst: Inst, operands: impl IntoIterator<Item = Operand>) -> InstId {
        let first = self.operands.len() as u32;
        self.operands.extend(operands);
        // Changing it before the copy would have the copy wait for every earlier store.
        let inst = self.insts.push_mut(inst);
        (inst.first_operand, inst.operand_count) = (first, self.operands.len() as u32 - first);
        InstId(self.insts.len() as u32 - 1)
    }

    /// A value to use as a block's parameter or a construct's result.
    pub fn add_phi(&mut self, ty: Type, span: Span) -> InstId {
        self.add_inst(Inst::new(Op::Phi, ty, span), [])
    }

    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Stores a construct, without placing it in a block.
    pub fn add_construct(&mut self, kind: ConstructKind, hint: Hint, span: Span) -> ConstructId {
        self.constructs.push(Construct { kind, results: Vec::new(), hint, span, origin: None });
        ConstructId(self.constructs.len() as u32 - 1)
    }

    #[inline]
    pub fn operands_of(&self, id: InstId) -> &[Operand] {
        let inst = &self.insts[id];
        &self.operands[inst.first_operand as usize..][..inst.operand_count as usize]
    }

    /// The operands that are values.
    #[inline]
    pub fn values_of(&self, id: InstId) -> impl Iterator<Item = Value> + '_ {
        self.operands_of(id).iter().filter_map(|operand| operand.value())
    }

    /// Which instruction of `GLSL.std.450` this is, with its arguments.
    pub fn as_glsl(&self, id: InstId) -> Option<(Glsl, &[Operand])> {
        match (self.insts[id].op, self.operands_of(id)) {
            (Op::ExtInst, [Operand::Text(StringId::GLSL_STD_450), Operand::Literal(number), args @ ..]) => {
                Some((Glsl::from_u32(*number)?, args))
            }
            _ => None,
        }
    }

    /// The variable or other pointer that an access chain starts from.
    #[inline]
    pub fn root_of(&self, mut pointer: Value) -> Value {
        while let Value::Inst(id) = pointer
            && self.insts[id].op == Op::AccessChain
            && let Some(base) = self.values_of(id).next()
        {
            pointer = base;
        }
        pointer
    }

    /// If all that this construct does is to jump away or not: its condition, the value on which it jumps, and
    /// the empty arm that has the jump.
    pub fn conditional_jump(&self, id: ConstructId) -> Option<(Value, bool, BlockId)> {
        let ConstructKind::If { condition, then, otherwise } = self.constructs[id].kind else { return None };
        let stays = |arm: BlockId| self.blocks[arm].jump == Jump::Exit(id);
        let is_bare = self.blocks[then].nodes.is_empty() && self.blocks[otherwise].nodes.is_empty();
        (is_bare && self.constructs[id].results.is_empty() && stays(then) != stays(otherwise))
            .then(|| (condition, stays(otherwise), if stays(then) { otherwise } else { then }))
    }

    /// Whether a loop starts by testing a counter against a constant, and that counter starts as a constant.
    pub fn is_counted(&self, id: ConstructId) -> bool {
        let ConstructKind::Loop { body, .. } = self.constructs[id].kind else { return false };
        let test = self.constructs_in(body).next().and_then(|first| self.conditional_jump(first));
        let Some((Value::Inst(condition), _, arm)) = test else { return false };
        let &[Operand::Value(Value::Inst(counter)), Operand::Value(Value::Const(_))] = self.operands_of(condition)
        else {
            return false;
        };
        let mut starts = self.blocks[body].params.iter().zip(&self.blocks[body].entry_args);
        self.blocks[arm].jump == Jump::Exit(id)
            && starts.any(|(&param, start)| param == counter && matches!(start, Value::Const(_)))
    }

    /// The constructs that lie directly in a block.
    pub fn constructs_in(&self, block: BlockId) -> impl Iterator<Item = ConstructId> + '_ {
        self.blocks[block].nodes.iter().filter_map(|&node| if let Node::Construct(id) = node { Some(id) } else { None })
    }

    /// The blocks of the body, each before those nested in it.
    pub fn block_order(&self) -> Vec<BlockId> {
        let mut blocks = Vec::with_capacity(self.blocks.len());
        blocks.extend(self.is_defined().then_some(BlockId::BODY));
        self.with_nested(blocks)
    }

    /// The blocks of a construct, at any depth.
    pub fn blocks_within(&self, construct: ConstructId) -> Vec<BlockId> {
        self.with_nested(self.constructs[construct].blocks().into_vec())
    }

    fn with_nested(&self, mut blocks: Vec<BlockId>) -> Vec<BlockId> {
        let mut visited = 0;
        while let Some(&block) = blocks.get(visited) {
            for construct in self.constructs_in(block) {
                self.constructs[construct].blocks().iter().for_each(|&inner| blocks.push(inner));
            }
            visited += 1;
        }
        blocks
    }

    pub fn has_jump_within(&self, construct: ConstructId, jump: Jump) -> bool {
        self.constructs[construct].blocks().into_iter().any(|block| {
            self.blocks[block].jump == jump || self.constructs_in(block).any(|inner| self.has_jump_within(inner, jump))
        })
    }

    /// The instructions in the blocks of the body, in no useful order.
    pub fn placed_insts(&self) -> impl Iterator<Item = InstId> + '_ {
        let nodes = self.block_order().into_iter().flat_map(|block| &self.blocks[block].nodes);
        nodes.filter_map(|&node| if let Node::Inst(id) = node { Some(id) } else { None })
    }

    pub fn callees(&self) -> impl Iterator<Item = FunctionId> + '_ {
        let operands = self.placed_insts().flat_map(|id| self.operands_of(id));
        operands.filter_map(|&operand| if let Operand::Function(callee) = operand { Some(callee) } else { None })
    }

    pub fn is_defined(&self) -> bool {
        !self.blocks.is_empty()
    }
}
