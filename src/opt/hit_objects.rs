//! Gives hit objects their variables. They are values up to here, but SPIR-V can neither load, store nor copy one.
//!
//! The objects that meet in a phi, and one that is changed with its result, form a *web* and share a variable. That is
//! right if each use finds its object still there, which is checked by following what each variable holds.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{
    BlockId, ConstructId, ConstructKind, Function, Inst, InstId, Jump, Module, Node, Op, Operand, StorageClass, Type,
    TypeKind, Value,
};
use crate::source::Span;

type Outcome = Result<(), Box<Diagnostic>>;

/// The objects that their variables hold at some point.
type Held = FxHashSet<InstId>;

const SET: Op = Op::HitObjectSetShaderBindingTableRecordIndexEXT;
const EMPTY: Op = Op::HitObjectRecordEmptyEXT;

/// Where paths meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Join {
    After(ConstructId),
    Start(BlockId),
}

struct Webs<'a> {
    module: &'a mut Module,
    function: &'a mut Function,
    object: Type,
    blocks: Vec<BlockId>,
    /// Where each block leads.
    targets: FxHashMap<BlockId, Join>,
    /// For each object but one of each web, another that is nearer to that one.
    parents: FxHashMap<InstId, InstId>,
    /// What all the paths followed so far bring to a join.
    known: FxHashMap<Join, Held>,
    has_learned: bool,
}

pub(super) fn give_variables(module: &mut Module, function: &mut Function) -> Outcome {
    let (object, blocks) = (module.intern_type(TypeKind::HitObject), function.block_order());
    let (targets, (parents, known)) = (targets(function, &blocks), Default::default());
    let mut webs = Webs { module, function, object, blocks, targets, parents, known, has_learned: true };
    webs.refuse_memory()?;
    webs.record_empty_objects();
    webs.weave();
    while std::mem::take(&mut webs.has_learned) {
        webs.follow(BlockId::BODY, Held::default())?;
    }
    webs.use_variables();
    webs.remove_phis();
    Ok(())
}

fn targets(function: &Function, blocks: &[BlockId]) -> FxHashMap<BlockId, Join> {
    let mut targets = FxHashMap::default();
    for &block in blocks {
        match function.blocks[block].jump {
            Jump::Exit(id) => _ = targets.insert(block, Join::After(id)),
            Jump::Continue(id) => _ = targets.insert(block, Join::Start(function.constructs[id].blocks()[1])),
            _ => {}
        }
        for parts in function.constructs_in(block).map(|id| function.constructs[id].blocks()) {
            for (at, &part) in parts.iter().enumerate() {
                match function.blocks[part].jump {
                    Jump::Repeat => _ = targets.insert(part, Join::Start(parts[0])),
                    Jump::Fallthrough => _ = targets.insert(part, Join::Start(parts[at + 1])),
                    _ => {}
                }
            }
        }
    }
    targets
}

fn refusal(span: Span, message: &str, help: &str) -> Outcome {
    let error = Diagnostic::error(Code::Legalization, span, message);
    Err(Box::new(error.note("Vulkan can neither copy a hit object nor keep one in memory").help(help)))
}

impl Webs<'_> {
    fn is_object(&self, value: Value) -> bool {
        self.module.type_in(self.function, value) == self.object
    }

    fn holds_object(&self, ty: Type) -> bool {
        match *self.module.kind(self.module.without_arrays(ty)) {
            TypeKind::Struct(ref definition) => definition.members.iter().any(|member| self.holds_object(member.ty)),
            TypeKind::Pointer { storage, pointee } => {
                storage != StorageClass::PhysicalStorageBuffer && self.holds_object(pointee)
            }
            ref kind => *kind == TypeKind::HitObject,
        }
    }

    /// Only the instructions that are made for hit objects may meet one. Debuggers are told nothing of them.
    fn refuse_memory(&mut self) -> Outcome {
        const MISPLACED: &str = "a `HitObject` cannot be kept or passed here";
        const HELP: &str = "keep it in a local or `static` variable, and pass it only to functions of this shader";
        let function = &*self.function;
        let passed = function.params.iter().map(|&param| function.insts[param].ty);
        if passed.chain([function.return_type]).any(|ty| self.holds_object(ty)) {
            return refusal(function.span, MISPLACED, HELP);
        }
        let mut descriptions = FxHashSet::default();
        for id in function.placed_insts() {
            let inst = &function.insts[id];
            let mut types = function.values_of(id).map(|value| self.module.type_in(function, value)).chain([inst.ty]);
            match inst.op {
                _ if !types.any(|ty| self.holds_object(ty)) => {}
                Inst::DESCRIBE | Inst::DECLARE => _ = descriptions.insert(id),
                Op::Select => return self.conflict(id),
                op if op as u32 >= Op::HitObjectRecordFromQueryEXT as u32 => {}
                _ => return refusal(inst.span.or(function.span), MISPLACED, HELP),
            }
        }
        for &block in &self.blocks {
            self.function.blocks[block]
                .nodes
                .retain(|node| !matches!(node, Node::Inst(id) if descriptions.contains(id)));
        }
        Ok(())
    }

    fn conflict(&self, user: InstId) -> Outcome {
        refusal(
            self.function.insts[user].span.or(self.function.span),
            "this needs a copy of a `HitObject` that has since been replaced or changed",
            "ask the first object what you need before making the second, or choose between them with `if` at each use",
        )
    }

    /// Gives each constant, which is the empty object, an instruction just before its use.
    fn record_empty_objects(&mut self) {
        for block in self.blocks.clone() {
            let mut nodes = Vec::new();
            for node in std::mem::take(&mut self.function.blocks[block].nodes) {
                match node {
                    Node::Inst(id) => {
                        let Inst { first_operand, span, .. } = self.function.insts[id];
                        if let Some(&Operand::Value(first @ Value::Const(_))) = self.function.operands_of(id).first()
                            && self.is_object(first)
                        {
                            self.function.operands[first_operand as usize] = self.record_empty(span, &mut nodes).into();
                        }
                    }
                    Node::Construct(id) => {
                        for part in self.function.constructs[id].blocks() {
                            let mut args = std::mem::take(&mut self.function.blocks[part].entry_args);
                            self.record_arguments(&mut args, &mut nodes);
                            self.function.blocks[part].entry_args = args;
                        }
                    }
                }
                nodes.push(node);
            }
            let mut args = std::mem::take(&mut self.function.blocks[block].args);
            self.record_arguments(&mut args, &mut nodes);
            (self.function.blocks[block].args, self.function.blocks[block].nodes) = (args, nodes);
        }
    }

    fn record_arguments(&mut self, args: &mut [Value], nodes: &mut Vec<Node>) {
        for arg in args {
            if matches!(arg, Value::Const(_)) && self.is_object(*arg) && !self.module.is_undef(*arg) {
                *arg = self.record_empty(self.function.span, nodes);
            }
        }
    }

    fn record_empty(&mut self, span: Span, nodes: &mut Vec<Node>) -> Value {
        let id = self.function.add_inst(Inst::new(EMPTY, self.object, span), []);
        nodes.push(Node::Inst(id));
        Value::Inst(id)
    }

    fn phis(&self, join: Join) -> &[InstId] {
        match join {
            Join::After(construct) => &self.function.constructs[construct].results,
            Join::Start(block) => &self.function.blocks[block].params,
        }
    }

    /// The phis of objects at a join, each with its argument unless that is undefined.
    fn passed(&self, args: &[Value], join: Join) -> Vec<(InstId, Option<InstId>)> {
        let pairs = self.phis(join).iter().zip(args).filter(|&(&phi, _)| self.is_object(Value::Inst(phi)));
        pairs.map(|(&phi, &arg)| (phi, if let Value::Inst(id) = arg { Some(id) } else { None })).collect()
    }

    /// The object that an instruction works on.
    fn operand(&self, id: InstId) -> Option<InstId> {
        match self.function.values_of(id).next()? {
            first @ Value::Inst(object) if self.is_object(first) => Some(object),
            _ => None,
        }
    }

    fn web(&self, mut object: InstId) -> InstId {
        while let Some(&parent) = self.parents.get(&object) {
            object = parent;
        }
        object
    }

    fn weave(&mut self) {
        let changes = self.function.placed_insts().filter(|&id| self.function.insts[id].op == SET);
        let mut ties: Vec<_> = changes.map(|id| (id, self.operand(id))).collect();
        for &id in &self.blocks {
            let block = &self.function.blocks[id];
            ties.extend(self.passed(&block.entry_args, Join::Start(id)));
            ties.extend(self.targets.get(&id).into_iter().flat_map(|&join| self.passed(&block.args, join)));
        }
        for (one, other) in ties {
            let webs = (self.web(one), self.web(other.unwrap_or(one)));
            if webs.0 != webs.1 {
                self.parents.insert(webs.0.max(webs.1), webs.0.min(webs.1));
            }
        }
    }

    fn follow(&mut self, block: BlockId, mut held: Held) -> Outcome {
        for node in self.function.blocks[block].nodes.clone() {
            match node {
                Node::Inst(id) => self.step(id, &mut held)?,
                Node::Construct(id) => {
                    let construct = &self.function.constructs[id];
                    let is_loop = matches!(construct.kind, ConstructKind::Loop { .. });
                    for (at, part) in construct.blocks().into_iter().enumerate() {
                        if at == 0 || !is_loop {
                            self.arrive(&held, &self.function.blocks[part].entry_args.clone(), Join::Start(part));
                        }
                        if let Some(start) = self.known.get(&Join::Start(part)) {
                            self.follow(part, start.clone())?;
                        }
                    }
                    let Some(after) = self.known.get(&Join::After(id)) else { return Ok(()) };
                    held = after.clone();
                }
            }
        }
        if let Some(&join) = self.targets.get(&block) {
            self.arrive(&held, &self.function.blocks[block].args.clone(), join);
        }
        Ok(())
    }

    fn step(&self, id: InstId, held: &mut Held) -> Outcome {
        if self.operand(id).is_some_and(|object| !held.contains(&object)) {
            return self.conflict(id);
        }
        if self.function.insts[id].ty == self.object {
            let (web, is_empty) = (self.web(id), |id: InstId| self.function.insts[id].op == EMPTY);
            held.retain(|&other| self.web(other) != web || is_empty(id) && is_empty(other));
            held.insert(id);
        }
        Ok(())
    }

    fn arrive(&mut self, held: &Held, args: &[Value], join: Join) {
        let mut brought = held.clone();
        for (phi, arg) in self.passed(args, join) {
            _ = if arg.is_none_or(|arg| held.contains(&arg)) { brought.insert(phi) } else { brought.remove(&phi) };
        }
        if let Some(known) = self.known.get(&join) {
            brought.retain(|object| known.contains(object));
            self.has_learned |= brought.len() < known.len();
        }
        self.known.insert(join, brought);
    }

    fn use_variables(&mut self) {
        // Inline SPIR-V may have declared the same type.
        let opaque = self.module.spirv_type(Op::TypeHitObjectEXT as u16, &[]);
        let (pointer, mut variables) = (self.module.pointer_type(StorageClass::Function, opaque), FxHashMap::default());
        let user = |id| {
            let (operand, is_result) = (self.operand(id), self.function.insts[id].ty == self.object);
            Some((id, self.web(operand.or(is_result.then_some(id))?), usize::from(operand.is_some())))
        };
        for (id, web, replaced) in self.function.placed_insts().filter_map(user).collect::<Vec<_>>() {
            let (inst, function) = (self.function.insts[id], &mut *self.function);
            let variable = *variables.entry(web).or_insert_with(|| {
                let variable = function.add_inst(Inst::new(Op::Variable, pointer, inst.span), []);
                *function.variables.push_mut(variable)
            });
            let operands = [&[Value::Inst(variable).into()], &function.operands_of(id)[replaced..]].concat();
            function.rewrite(id, inst.op, &operands);
            if inst.ty == self.object {
                function.insts[id].ty = Type::VOID;
            }
        }
    }

    fn remove_phis(&mut self) {
        let stays = |function: &Function, phi: InstId| function.insts[phi].ty != self.object;
        let kept = |this: &Self, args: &[Value], join| -> Vec<Value> {
            args.iter()
                .zip(this.phis(join))
                .filter(|&(_, &phi)| stays(this.function, phi))
                .map(|(&arg, _)| arg)
                .collect()
        };
        let arguments = |&id: &BlockId| {
            let block = &self.function.blocks[id];
            let args = self.targets.get(&id).map_or(block.args.to_vec(), |&join| kept(self, &block.args, join));
            (id, kept(self, &block.entry_args, Join::Start(id)), args)
        };
        let (changed, object) = (self.blocks.iter().map(arguments).collect::<Vec<_>>(), self.object);
        let Function { blocks, constructs, insts, .. } = &mut *self.function;
        for (id, entry_args, args) in changed {
            (blocks[id].entry_args, blocks[id].args) = (entry_args, args.into());
            blocks[id].params.retain(|&phi| insts[phi].ty != object);
        }
        constructs.iter_mut().for_each(|construct| construct.results.retain(|&phi| insts[phi].ty != object));
    }
}
