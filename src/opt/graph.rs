//! Where everything in a function lies, and which jumps feed each phi.

use super::groups::Groups;
use crate::ir::{BlockId, ConstructId, ConstructKind, Function, InstId, Jump, Node, Op, Value};

/// A snapshot, which is stale once the function's structure changes.
pub(super) struct Graph {
    /// The blocks in the function, each before those nested in it.
    pub order: Vec<BlockId>,
    /// For each block but the body, its construct.
    pub owners: Vec<ConstructId>,
    /// For each construct, the block that it lies in.
    pub outer: Vec<BlockId>,
    /// For each block, the join that its jump leads to, if any.
    pub targets: Vec<Option<JoinId>>,
    /// For each join, the blocks that jump there.
    edges: Groups<BlockId>,
    /// One for each instruction.
    homes: Vec<Home>,
}

#[derive(Clone, Copy)]
struct Home {
    /// The block, or for a phi the join.
    holder: u32,
    /// Among the phis of that join.
    position: u32,
}

/// The exit of the construct with this index, or, counting on from those, the start of a block.
pub(super) type JoinId = u32;

const NOWHERE: u32 = u32::MAX;

impl Graph {
    pub fn new(function: &Function) -> Self {
        let (blocks, constructs) = (function.blocks.len(), function.constructs.len());
        let mut graph = Graph {
            order: function.block_order(),
            owners: vec![ConstructId(0); blocks],
            outer: vec![BlockId::BODY; constructs],
            targets: vec![None; blocks],
            edges: Groups::default(),
            homes: vec![Home { holder: NOWHERE, position: 0 }; function.insts.len()],
        };
        let mut edges = Vec::with_capacity(blocks);
        for index in 0..graph.order.len() {
            let id = graph.order[index];
            let block = &function.blocks[id];
            graph.place_phis(&block.params, graph.start_of(id));
            for &node in &block.nodes {
                match node {
                    Node::Inst(inst) => graph.homes[inst.index()].holder = id.0,
                    Node::Construct(construct) => graph.place_construct(function, construct, id),
                }
            }
            let blocks_of = |construct: ConstructId| function.constructs[construct].blocks();
            match block.jump {
                Jump::Exit(construct) => graph.targets[id.index()] = Some(construct.0),
                Jump::Continue(construct) => graph.targets[id.index()] = Some(graph.start_of(blocks_of(construct)[1])),
                _ => {}
            }
            edges.extend(graph.targets[id.index()].map(|target| (target, id)));
        }
        graph.edges = Groups::new(constructs + blocks, &edges);
        graph
    }

    fn place_construct(&mut self, function: &Function, id: ConstructId, outer: BlockId) {
        let construct = &function.constructs[id];
        self.outer[id.index()] = outer;
        self.place_phis(&construct.results, id.0);
        let blocks = construct.blocks();
        for (index, &block) in blocks.iter().enumerate() {
            self.owners[block.index()] = id;
            self.targets[block.index()] = match (function.blocks[block].jump, &construct.kind) {
                (Jump::Repeat, &ConstructKind::Loop { body, .. }) => Some(self.start_of(body)),
                (Jump::Fallthrough, _) => blocks.get(index + 1).map(|&next| self.start_of(next)),
                _ => None,
            };
        }
    }

    fn place_phis(&mut self, phis: &[InstId], join: JoinId) {
        for (position, phi) in (0..).zip(phis) {
            self.homes[phi.index()] = Home { holder: join, position };
        }
    }

    pub fn start_of(&self, block: BlockId) -> JoinId {
        self.outer.len() as u32 + block.0
    }

    /// The block that a join is the start of.
    pub fn started_by(&self, join: JoinId) -> Option<BlockId> {
        join.checked_sub(self.outer.len() as u32).map(BlockId)
    }

    /// The construct that a join is the exit of, or the start of a block of.
    pub fn construct_of(&self, join: JoinId) -> ConstructId {
        self.started_by(join).map_or(ConstructId(join), |block| self.owners[block.index()])
    }

    pub fn edges_to(&self, join: JoinId) -> &[BlockId] {
        &self.edges[join]
    }

    /// Whether an instruction is a part of the function, and neither virtual nor left from an attempt that was taken back.
    pub fn is_real(&self, function: &Function, id: InstId) -> bool {
        self.homes[id.index()].holder != NOWHERE
            || matches!(function.insts[id].op, Op::Variable | Op::FunctionParameter)
    }

    /// The block of an instruction that is no phi, if it lies in one.
    pub fn block_of(&self, inst: InstId) -> Option<BlockId> {
        Some(self.homes[inst.index()].holder).filter(|&block| block != NOWHERE).map(BlockId)
    }

    pub fn join_of(&self, phi: InstId) -> Option<JoinId> {
        Some(self.homes[phi.index()].holder).filter(|&join| join != NOWHERE)
    }

    /// The values that a phi may take.
    pub fn inputs<'a>(&'a self, function: &'a Function, phi: InstId) -> impl Iterator<Item = Value> + 'a {
        let position = self.homes[phi.index()].position as usize;
        self.join_of(phi).into_iter().flat_map(move |join| {
            let entry = self.started_by(join).and_then(|block| function.blocks[block].entry_args.get(position));
            self.edges_to(join).iter().map(move |&edge| function.blocks[edge].args[position]).chain(entry.copied())
        })
    }
}
