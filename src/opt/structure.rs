//! Trades control flow for plainer forms: early exits for `if` and `else`, and small branches for selects.

use rustc_hash::FxHashMap;

use super::Settings;
use crate::ir::{
    Args, BlockId, ConstructId, ConstructKind, Effect, Function, Hint, Inst, InstId, Jump, Module, Node, Op, Operand,
    Type, TypeKind, Value,
};

/// How many early exits in a row become nested `else` arms.
const MOST_NESTED_EXITS: usize = 32;

/// How many instructions are worth running needlessly to save a branch.
const MOST_SPECULATED: usize = 4;

pub(super) fn tidy(module: &mut Module, function: &mut Function, settings: Settings) {
    let mut pass = Structure { module, function, settings };
    pass.remove_blocks(BlockId::BODY);
    if !settings.keep_unused {
        pass.flatten_branches(BlockId::BODY);
    }
}

struct Structure<'a> {
    module: &'a mut Module,
    function: &'a mut Function,
    settings: Settings,
}

/// Early exits.
impl Structure<'_> {
    fn remove_blocks(&mut self, block: BlockId) {
        let is_block = |id: ConstructId| matches!(self.function.constructs[id].kind, ConstructKind::Block { .. });
        if !self.function.constructs_in(block).any(is_block) {
            for position in 0..self.function.blocks[block].nodes.len() {
                if let Node::Construct(id) = self.function.blocks[block].nodes[position] {
                    self.function.constructs[id].blocks().into_iter().for_each(|inner| self.remove_blocks(inner));
                }
            }
            return;
        }
        let mut nodes = Vec::with_capacity(self.function.blocks[block].nodes.len());
        for node in std::mem::take(&mut self.function.blocks[block].nodes) {
            let Node::Construct(id) = node else {
                nodes.push(node);
                continue;
            };
            self.function.constructs[id].blocks().into_iter().for_each(|inner| self.remove_blocks(inner));
            let ConstructKind::Block { body } = self.function.constructs[id].kind else {
                nodes.push(node);
                continue;
            };
            self.move_exits_last(body, id, 0);
            if self.function.blocks[body].jump != Jump::Exit(id) {
                nodes.push(node);
                continue;
            }
            nodes.append(&mut self.function.blocks[body].nodes);
            let args = std::mem::take(&mut self.function.blocks[body].args);
            for (result, arg) in std::mem::take(&mut self.function.constructs[id].results).into_iter().zip(args) {
                self.function.rewrite(result, Op::CopyObject, &[arg.into()]);
                nodes.push(Node::Inst(result));
            }
        }
        self.function.blocks[block].nodes = nodes;
    }

    fn jumps_within(&self, construct: ConstructId, jump: Jump) -> Vec<BlockId> {
        let mut blocks = self.function.blocks_within(construct);
        blocks.retain(|&block| self.function.blocks[block].jump == jump);
        blocks
    }

    /// Rearranges `block` so that no jump in it leaves `target` but perhaps its own.
    fn move_exits_last(&mut self, block: BlockId, target: ConstructId, depth: usize) {
        let exit = Jump::Exit(target);
        let found = self.function.blocks[block].nodes.iter().enumerate().find_map(|(position, &node)| match node {
            Node::Construct(id) if self.function.has_jump_within(id, exit) => Some((position, id)),
            _ => None,
        });
        let Some((position, first)) = found else { return };
        let own = &self.function.blocks[block];
        let is_last = position + 1 == own.nodes.len() && (own.jump == exit || own.jump == Jump::Unreachable);
        let stays = self.jumps_within(first, Jump::Exit(first));
        let is_if = matches!(self.function.constructs[first].kind, ConstructKind::If { .. });

        let mut last = first;
        if is_last && (!is_if || depth < MOST_NESTED_EXITS) {
            self.skip_join(first, &stays, block, exit);
        } else if is_if
            && depth < MOST_NESTED_EXITS
            && stays.len() == 1
            && self.function.constructs[first].results.is_empty()
        {
            self.move_rest(block, position + 1, stays[0]);
        } else {
            let body = self.function.add_block();
            last = self.function.add_construct(
                ConstructKind::Block { body },
                Hint::None,
                self.function.constructs[target].span,
            );
            self.move_rest(block, position, body);
            self.function.blocks[block].nodes.push(Node::Construct(last));
        }
        if last == first && is_if {
            self.function.constructs[first]
                .blocks()
                .into_iter()
                .for_each(|arm| self.move_exits_last(arm, target, depth + 1));
        }
        // Now `last` is followed by nothing, and can take the place of `target`.
        for edge in self.jumps_within(last, exit) {
            self.function.blocks[edge].jump = Jump::Exit(last);
        }
        let span = self.function.constructs[target].span;
        let types: Vec<_> =
            self.function.constructs[target].results.iter().map(|&phi| self.function.insts[phi].ty).collect();
        let results: Vec<_> = types.into_iter().map(|ty| self.function.add_phi(ty, span)).collect();
        let own = &mut self.function.blocks[block];
        (own.jump, own.args) = (exit, results.iter().map(|&phi| Value::Inst(phi)).collect());
        self.function.constructs[last].results = results;
    }

    /// Makes the exits of `construct` go straight where the block after it does.
    fn skip_join(&mut self, construct: ConstructId, edges: &[BlockId], after: BlockId, jump: Jump) {
        let results = std::mem::take(&mut self.function.constructs[construct].results);
        let onward = self.function.blocks[after].args.clone();
        let places: FxHashMap<_, _> = results.into_iter().map(Value::Inst).zip(0..).collect();
        for &edge in edges {
            let edge = &mut self.function.blocks[edge];
            let own = |value: &Value| places.get(value).map_or(*value, |&at: &usize| edge.args[at]);
            (edge.args, edge.jump) = (onward.iter().map(own).collect(), jump);
        }
    }

    /// Moves the nodes of `from` from `start` on, and its jump, to the end of `to`.
    fn move_rest(&mut self, from: BlockId, start: usize, to: BlockId) {
        let source = &mut self.function.blocks[from];
        let (nodes, jump, args) = (source.nodes.split_off(start), source.jump, std::mem::take(&mut source.args));
        let target = &mut self.function.blocks[to];
        target.nodes.extend(nodes);
        (target.jump, target.args) = (jump, args);
    }
}

/// Small branches.
impl Structure<'_> {
    fn flatten_branches(&mut self, block: BlockId) {
        if self.function.constructs_in(block).next().is_none() {
            return;
        }
        let mut nodes = Vec::with_capacity(self.function.blocks[block].nodes.len());
        for node in std::mem::take(&mut self.function.blocks[block].nodes) {
            if let Node::Construct(id) = node {
                self.function.constructs[id].blocks().into_iter().for_each(|inner| self.flatten_branches(inner));
                if self.flatten(id, &mut nodes).is_some() {
                    continue;
                }
                self.put_discard_first(id, &mut nodes);
            }
            nodes.push(node);
        }
        self.function.blocks[block].nodes = nodes;
    }

    /// Drivers turn `if (x) discard;` into one instruction, but not `if (x) {} else discard;`.
    fn put_discard_first(&mut self, id: ConstructId, nodes: &mut Vec<Node>) {
        let function = &mut *self.function;
        let ConstructKind::If { condition, then, otherwise } = function.constructs[id].kind else { return };
        if let ([], &[Node::Inst(only)]) = (&function.blocks[then].nodes[..], &function.blocks[otherwise].nodes[..])
            && matches!(function.insts[only].op, Op::Kill | Op::DemoteToHelperInvocation)
        {
            let negation = Inst::new(Op::LogicalNot, Type::BOOL, function.constructs[id].span);
            let negation = function.add_inst(negation, [condition.into()]);
            nodes.push(Node::Inst(negation));
            function.constructs[id].kind =
                ConstructKind::If { condition: Value::Inst(negation), then: otherwise, otherwise: then };
        }
    }

    /// What it costs to run an instruction whose result may go unused, or `None` if that may do harm.
    fn speculation_cost(&self, node: Node) -> Option<usize> {
        let Node::Inst(id) = node else { return None };
        let op = self.function.insts[id].op;
        match op {
            Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => None,
            Op::CompositeExtract | Op::CompositeConstruct | Op::VectorShuffle | Op::CopyObject | Op::Bitcast => Some(0),
            Op::ExtInst if self.function.effect(id) == Effect::Pure => Some(MOST_SPECULATED),
            _ => (Op::ConvertFToU as u32..=Op::BitCount as u32).contains(&(op as u32)).then_some(1),
        }
    }

    /// Appends straight code that does the work of an `if`, if that is cheap.
    fn flatten(&mut self, id: ConstructId, nodes: &mut Vec<Node>) -> Option<()> {
        let construct = &self.function.constructs[id];
        let ConstructKind::If { condition, then, otherwise } = construct.kind else { return None };
        let arms = [then, otherwise].map(|arm| &self.function.blocks[arm]);
        let is_selectable = |&phi: &InstId| {
            let kind = self.module.kind(self.function.insts[phi].ty);
            matches!(kind, TypeKind::Bool | TypeKind::Int { .. } | TypeKind::Float { .. } | TypeKind::Vector { .. })
        };
        if construct.hint == Hint::DontFlatten
            || arms.iter().any(|arm| arm.jump != Jump::Exit(id))
            || !construct.results.iter().all(is_selectable)
            || arms.iter().flat_map(|arm| &arm.nodes).map(|&node| self.speculation_cost(node)).sum::<Option<usize>>()?
                > MOST_SPECULATED
        {
            return None;
        }
        let (results, span) = (construct.results.clone(), construct.span);
        let [yes, no]: [Args; 2] = arms.map(|arm| arm.args.clone());
        nodes.extend(arms.iter().flat_map(|arm| &arm.nodes));
        // Before SPIR-V 1.4, a vector needs a condition for each lane.
        let mut masks = [Some(condition), None, None, None];
        for ((result, yes), no) in results.into_iter().zip(yes).zip(no) {
            let ty = self.function.insts[result].ty;
            let truth = |value| self.module.as_u32(value).filter(|_| ty == Type::BOOL);
            let (op, values) = match (truth(yes), truth(no)) {
                _ if yes == no || self.module.is_undef(no) => (Op::CopyObject, vec![yes]),
                _ if self.module.is_undef(yes) => (Op::CopyObject, vec![no]),
                (Some(1), Some(0)) => (Op::CopyObject, vec![condition]),
                (Some(0), Some(1)) => (Op::LogicalNot, vec![condition]),
                (Some(1), _) => (Op::LogicalOr, vec![condition, no]),
                (_, Some(0)) => (Op::LogicalAnd, vec![condition, yes]),
                _ if ty == Type::BOOL && yes == condition => (Op::LogicalOr, vec![condition, no]),
                _ if ty == Type::BOOL && no == condition => (Op::LogicalAnd, vec![condition, yes]),
                _ => {
                    let lanes = if self.settings.version < 4 { self.module.lanes(ty) } else { 1 };
                    let mask = *masks[lanes as usize - 1].get_or_insert_with(|| {
                        let inst = Inst::new(Op::CompositeConstruct, self.module.vector_type(Type::BOOL, lanes), span);
                        let mask = self.function.add_inst(inst, (0..lanes).map(|_| condition.into()));
                        nodes.push(Node::Inst(mask));
                        Value::Inst(mask)
                    });
                    (Op::Select, vec![mask, yes, no])
                }
            };
            self.function.rewrite(result, op, &values.into_iter().map(Operand::Value).collect::<Vec<_>>());
            nodes.push(Node::Inst(result));
        }
        Some(())
    }
}
