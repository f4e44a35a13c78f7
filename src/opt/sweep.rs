//! Removes the instructions, phis, variables and whole constructs that nothing observable depends on.

use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::graph::Graph;
use super::lanes::{self, Lanes};
use crate::ir::{
    BlockId, ConstructId, ConstructKind, Effect, Function, Inst, InstId, Jump, Module, Node, NotesId, Op, Operand,
    Sharing, Value,
};

pub(super) fn remove_dead_code(
    module: &mut Module,
    facts: &Facts,
    function: &mut Function,
    graph: &Graph,
    keep_unused: bool,
) {
    let mut marker = Marker {
        module,
        facts,
        function,
        graph,
        insts: vec![0; function.insts.len()],
        constructs: vec![false; function.constructs.len()],
        pending: Vec::with_capacity(256),
        stores: FxHashMap::default(),
        reads: Vec::new(),
    };
    marker.mark_roots(keep_unused);
    marker.follow();
    marker.mark_waits();
    let Marker { insts, constructs, .. } = marker;
    let is_live = |phi: &InstId| insts[phi.index()] != 0;
    fn keep_with<T: Copy>(values: &[T], phis: &[InstId], is_live: impl Fn(&InstId) -> bool) -> impl Iterator<Item = T> {
        values.iter().zip(phis).filter(move |(_, phi)| is_live(phi)).map(|(&value, _)| value)
    }

    for &id in &graph.order {
        let Some(join) = graph.targets[id.index()].filter(|_| !function.blocks[id].args.is_empty()) else { continue };
        let phis = match graph.started_by(join) {
            Some(block) => &function.blocks[block].params,
            None => &function.constructs[graph.construct_of(join)].results,
        };
        function.blocks[id].args = keep_with(&function.blocks[id].args, phis, is_live).collect();
    }
    for &id in &graph.order {
        let block = &mut function.blocks[id];
        if !block.params.is_empty() {
            block.entry_args = keep_with(&block.entry_args, &block.params, is_live).collect();
            block.params.retain(is_live);
        }
        block.nodes.retain(|&node| match node {
            // What tells of a value stays if the value does, and keeps nothing alive.
            Node::Inst(inst) if is_description(&function.insts[inst]) => {
                match function.operands[function.insts[inst].first_operand as usize + 1] {
                    Operand::Value(Value::Inst(value)) => {
                        lanes::is_whole(module, function.insts[value].ty, insts[value.index()])
                            || function.insts[value].op == Op::FunctionParameter
                    }
                    _ => true,
                }
            }
            Node::Inst(inst) => is_live(&inst),
            Node::Construct(construct) => {
                function.constructs[construct].results.retain(is_live);
                constructs[construct.index()]
            }
        });
    }
    function.variables.retain(is_live);
    for id in (0..insts.len() as u32).map(InstId).filter(|id| insts[id.index()] != 0) {
        lanes::trim(module, function, id, &insts);
    }
}

#[derive(Clone)]
struct Marker<'a> {
    module: &'a Module,
    facts: &'a Facts,
    function: &'a Function,
    graph: &'a Graph,
    /// The lanes of each result that are needed.
    insts: Vec<Lanes>,
    constructs: Vec<bool>,
    pending: Vec<Node>,
    /// The stores to each variable that only this function has, which matter only if something else uses it.
    stores: FxHashMap<Value, Vec<InstId>>,

    /// What reads memory that can change, and need not stay for its own sake.
    reads: Vec<InstId>,
}

fn is_description(inst: &Inst) -> bool {
    matches!(inst.op, Inst::DESCRIBE | Inst::DECLARE)
}

/// Whether this is an operation that `-O0` keeps for debuggers to see.
fn is_notable(inst: &Inst, effect: Effect) -> bool {
    let within = |first: Op, last: Op| (first as u16..=last as u16).contains(&inst.opcode);
    match effect {
        Effect::Pure => {
            inst.op == Inst::VERBATIM
                || inst.op == Op::ArrayLength
                || within(Op::ImageSampleImplicitLod, Op::ImageQuerySamples)
                || within(Op::ImageSparseSampleImplicitLod, Op::ImageSparseRead)
        }
        _ => inst.op != Op::Load,
    }
}

impl Marker<'_> {
    fn mark_roots(&mut self, keep_unused: bool) {
        let function = self.function;
        for &block in &self.graph.order {
            for &node in &function.blocks[block].nodes {
                match node {
                    Node::Inst(inst) => self.consider(inst, keep_unused),
                    // Nothing follows a loop that never ends, so it cannot go.
                    Node::Construct(construct) => {
                        let is_loop = matches!(function.constructs[construct].kind, ConstructKind::Loop { .. });
                        if is_loop && self.graph.edges_to(construct.0).is_empty() && !self.leaves(construct) {
                            self.mark(node);
                        }
                    }
                }
            }
            if matches!(function.blocks[block].jump, Jump::Return | Jump::Halt) {
                self.mark_block(block);
                function.blocks[block].args.iter().for_each(|&value| self.mark_value(value));
            }
        }
        for &variable in &function.variables {
            if function.insts[variable].notes != NotesId::NONE && keep_unused {
                self.mark(Node::Inst(variable));
            }
        }
    }

    /// Whether some jump in a construct leads out of it.
    fn leaves(&self, construct: ConstructId) -> bool {
        // An inner construct is made before the ones around it.
        let blocks = self.function.blocks_within(construct);
        blocks.iter().any(|&block| matches!(self.function.blocks[block].jump, Jump::Exit(target) if target > construct))
    }

    fn consider(&mut self, id: InstId, keep_unused: bool) {
        let (module, function) = (self.module, self.function);
        let inst = &function.insts[id];
        if is_description(inst) && !keep_unused {
            return;
        }
        if inst.op == Op::Store
            && let Some(pointer) = function.values_of(id).next()
            && self.is_seen_only_here(pointer, keep_unused)
        {
            return self.stores.entry(function.root_of(pointer)).or_default().push(id);
        }
        let effect = self.facts.memory.effect(module, function, inst.opcode, function.operands_of(id));
        let is_legal = || super::check::is_legal(module, function, id);
        // Whoever spells out an instruction that is more than arithmetic means it to run.
        let is_spelled_out = inst.op == Inst::VERBATIM && effect != Effect::Pure && inst.opcode != Op::Load as u16;
        if effect == Effect::Writes || is_spelled_out || keep_unused && is_notable(inst, effect) && is_legal() {
            self.mark(Node::Inst(id));
        } else if matches!(effect, Effect::Reads | Effect::Polls) {
            self.reads.push(id);
        }
    }

    /// Whether no other code than this function's can see what is stored through `pointer`.
    fn is_seen_only_here(&self, pointer: Value, keep_unused: bool) -> bool {
        let (module, function) = (self.module, self.function);
        let sharing = || self.facts.memory.sharing(module, function, pointer);
        match function.root_of(pointer) {
            Value::Inst(id) => function.insts[id].op == Op::Variable && sharing() == Sharing::Own,
            Value::Global(id) if function.entry.is_some() && !keep_unused => {
                self.facts.belongs_to_entry(module, id) && sharing() < Sharing::Volatile
            }
            _ => false,
        }
    }

    fn mark_stores(&mut self, variable: Value) {
        self.stores.remove(&variable).into_iter().flatten().for_each(|store| self.mark(Node::Inst(store)));
    }

    /// Keeps the loops that end only when other invocations have written something. They compute nothing, but what
    /// follows them counts on that write.
    fn mark_waits(&mut self) {
        let (module, function) = (self.module, self.function);
        let mut watches = std::mem::take(&mut self.reads);
        watches.retain(|&id| {
            let sharing =
                || self.facts.memory.read_by(module, function, function.insts[id].opcode, function.operands_of(id));
            self.insts[id.index()] == 0 && sharing() >= Some(Sharing::Shared)
        });
        if watches.is_empty() {
            return;
        }
        let mut innermost = vec![None; function.blocks.len()];
        for &block in &self.graph.order[1..] {
            let owner = self.graph.owners[block.index()];
            let is_loop = matches!(function.constructs[owner].kind, ConstructKind::Loop { .. });
            innermost[block.index()] =
                if is_loop { Some(owner) } else { innermost[self.graph.outer[owner.index()].index()] };
        }
        let loop_of = |id: InstId| innermost[self.graph.block_of(id)?.index()];
        watches.retain(|&id| loop_of(id).is_some());
        // What keeping those loops would keep is what their exits depend on.
        let mut trial = self.clone();
        watches.iter().filter_map(|&id| loop_of(id)).for_each(|the_loop| trial.mark(Node::Construct(the_loop)));
        trial.follow();
        watches.into_iter().filter(|id| trial.insts[id.index()] != 0).for_each(|id| self.mark(Node::Inst(id)));
        self.follow();
    }

    fn mark(&mut self, node: Node) {
        match node {
            Node::Inst(id) => self.mark_value(Value::Inst(id)),
            Node::Construct(id) if !std::mem::replace(&mut self.constructs[id.index()], true) => {
                self.pending.push(node)
            }
            Node::Construct(_) => {}
        }
    }

    fn mark_value(&mut self, value: Value) {
        self.mark_lanes(value, lanes::ALL);
    }

    #[inline]
    fn mark_lanes(&mut self, value: Value, lanes: Lanes) {
        match value {
            Value::Inst(id) if lanes & !self.insts[id.index()] != 0 => {
                self.insts[id.index()] |= lanes;
                self.pending.push(Node::Inst(id));
            }
            Value::Global(_) => self.mark_stores(value),
            _ => {}
        }
    }

    /// It matters whether control gets to `block`.
    fn mark_block(&mut self, block: BlockId) {
        if block != BlockId::BODY {
            self.mark(Node::Construct(self.graph.owners[block.index()]));
        }
    }

    fn follow(&mut self) {
        let (function, graph) = (self.function, self.graph);
        while let Some(node) = self.pending.pop() {
            match node {
                Node::Inst(id) if function.insts[id].op == Op::Phi => {
                    graph.inputs(function, id).for_each(|value| self.mark_lanes(value, self.insts[id.index()]));
                    graph.join_of(id).into_iter().for_each(|join| self.mark(Node::Construct(graph.construct_of(join))));
                }
                Node::Inst(id) => {
                    let (module, needed) = (self.module, self.insts[id.index()]);
                    lanes::for_each_need(module, function, id, needed, |value, lanes| self.mark_lanes(value, lanes));
                    match graph.block_of(id) {
                        Some(block) => self.mark_block(block),
                        None => self.mark_stores(Value::Inst(id)),
                    }
                }
                Node::Construct(id) => {
                    let construct = &function.constructs[id];
                    construct.scrutinee().into_iter().for_each(|value| self.mark_value(value));
                    self.mark_block(graph.outer[id.index()]);
                    let starts = construct.blocks().into_iter().map(|block| graph.start_of(block));
                    for join in starts.chain([id.0]) {
                        graph.edges_to(join).iter().for_each(|&edge| self.mark_block(edge));
                    }
                }
            }
        }
    }
}
