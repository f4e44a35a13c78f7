//! The blocks of each function: their branches and phis, and that every value dominates its uses.

use crate::sorting::CompactSort;
use rspirv::spirv::{Capability, ExecutionMode, LoopControl, Op};

use super::dominators::{Block, Dominators, Edge, Edges};
use super::module::{Id, Inst, Module};
use super::shapes::Holds;
use super::{Checked, structure};

/// One function's blocks.
pub(super) struct Graph<'m, 'a> {
    module: &'m Module<'a>,
    /// The instructions of each, from its label on.
    pub blocks: Vec<&'m [Inst<'a>]>,
    /// The branches, in the order of their blocks and operands.
    pub edges: Vec<Edge>,
}

impl<'m, 'a> Graph<'m, 'a> {
    fn new(module: &'m Module<'a>, insts: &'m [Inst<'a>]) -> Checked<Self> {
        let blocks = insts.chunk_by(|a, b| a.block == b.block).filter(|run| run[0].block != 0).collect();
        let mut graph = Graph { module, blocks, edges: Vec::new() };
        for block in 0..graph.blocks.len() {
            let end = graph.end(block);
            let labels = match end.op {
                Op::Branch => module.operands(end),
                Op::BranchConditional | Op::Switch => &module.operands(end)[1..],
                _ => &[],
            };
            for &label in labels {
                let target = graph.block_of(end, label)?;
                require!(target != 0, end, "nothing may branch to the first block of a function");
                graph.edges.push((block, target));
            }
        }
        Ok(graph)
    }

    /// The instruction that ends a block.
    pub fn end(&self, block: Block) -> &'m Inst<'a> {
        let insts = self.blocks[block];
        insts.iter().rfind(|inst| !matches!(inst.op, Op::Line | Op::NoLine)).unwrap_or(&insts[0])
    }

    /// The instruction that makes a block the header of a construct.
    pub fn merge(&self, block: Block) -> Option<&'m Inst<'a>> {
        let mut insts = self.blocks[block].iter().rev().skip_while(|inst| matches!(inst.op, Op::Line | Op::NoLine));
        insts.nth(1).filter(|inst| matches!(inst.op, Op::LoopMerge | Op::SelectionMerge))
    }

    /// `ids` has checked that the label is of the user's function.
    pub fn block_of(&self, user: &Inst, label: Id) -> Checked<Block> {
        let label = self.module.def(label);
        need!(label.op == Op::Label, user, "a label");
        Ok(self.block_with(label))
    }

    fn block_with(&self, inst: &Inst) -> Block {
        (inst.block - self.blocks[0][0].block) as usize
    }
}

pub(super) fn check(module: &Module) -> Checked {
    for function in &module.functions {
        let insts = module.slice(&function.insts);
        let graph = Graph::new(module, insts)?;
        // With one block, the order of definitions says all.
        if graph.blocks.len() < 2 {
            continue;
        }
        let dominators = Dominators::new(graph.blocks.len(), &graph.edges);
        let predecessors = Edges::new(graph.blocks.len(), graph.edges.iter().map(|&(from, to)| (to, from)));
        let reconverges = module
            .entries_reaching(&insts[0])
            .any(|it| it.mode(module, ExecutionMode::MaximallyReconvergesKHR).is_some());
        for (block, insts) in graph.blocks.iter().enumerate() {
            let is_in_order = !dominators.is_reachable(block) || dominators.parent(block) <= block;
            require!(is_in_order, insts[0], "a block stands before one that dominates it");
            check_branch(module, &graph, block, reconverges)?;
            for inst in &insts[1..] {
                match inst.op {
                    Op::Phi => check_phi(module, &graph, &dominators, predecessors.of(block), inst)?,
                    _ if !dominators.is_reachable(block) => {}
                    _ => module
                        .operands(inst)
                        .iter()
                        .try_for_each(|&id| check_use(&graph, &dominators, inst, id, block))?,
                }
            }
        }
        structure::check(&graph)?;
    }
    Ok(())
}

fn check_use(graph: &Graph, dominators: &Dominators, user: &Inst, value: Id, block: Block) -> Checked {
    let def = graph.module.def(value);
    if def.block == 0 || def.op == Op::Label || def.function != user.function {
        return Ok(());
    }
    let is_available = dominators.dominates(graph.block_with(def), block);
    require!(is_available, user, "{user} uses a value that some paths to it do not compute");
    Ok(())
}

fn check_branch(module: &Module, graph: &Graph, block: Block, reconverges: bool) -> Checked {
    let end = graph.end(block);
    if end.op == Op::BranchConditional {
        need!(matches!(end.args.len(), 3 | 5), end, "two weights or none");
        need!(end.arg(1) != end.arg(2) || module.version < 6 && !reconverges, end, "two different targets");
    }
    if let Some(merge) = graph.merge(block).filter(|merge| merge.op == Op::LoopMerge) {
        let control = LoopControl::from_bits_retain(merge.arg(2));
        let unrolls = control.intersects(LoopControl::UNROLL | LoopControl::PEEL_COUNT | LoopControl::PARTIAL_COUNT);
        require!(
            !unrolls || !control.contains(LoopControl::DONT_UNROLL),
            merge,
            "a loop's hints contradict each other"
        );
    }
    Ok(())
}

/// `sources` are the predecessors of the phi's block, in order and with repeats.
fn check_phi(module: &Module, graph: &Graph, dominators: &Dominators, sources: &[Block], phi: &Inst) -> Checked {
    let is_handle = module.holds(phi.ty, Holds::TEXTURE) && !module.has(Capability::BindlessTextureNV);
    require!(!is_handle && module.def(phi.ty).op != Op::TypeVoid, phi, "{phi} cannot merge {}", module.show(phi.ty));
    let mut named = smallvec::SmallVec::<[Block; 8]>::new();
    for &[value, label] in phi.args.as_chunks().0 {
        let is_right = module.type_of(value) == phi.ty || module.def(value).is_foreign;
        need!(is_right, phi, "values of {}, not {}", module.show(phi.ty), module.show_type_of(value));
        let source = graph.block_of(phi, label)?;
        if dominators.is_reachable(source) {
            check_use(graph, dominators, phi, value, source)?;
        }
        named.push(source);
    }
    named.compact_sort();
    let distinct = sources.chunk_by(|a, b| a == b).map(|run| &run[0]);
    need!(named.iter().eq(distinct), phi, "one value for each block that branches to its own");
    Ok(())
}
