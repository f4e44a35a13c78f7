//! The block of a naive function in which each of its variables comes into being.

use std::ops::Range;

use super::groups::Groups;
use crate::ir::{BlockId, Function, InstId, Node, Op, Value};

/// The variables of a function, by the innermost block that holds the declaration and every use of each.
pub(super) enum Scopes {
    AllInBody,
    ByBlock(Groups<InstId>),
}

/// Blocks numbered so that each one's range holds the ranges of those inside it.
struct Nesting {
    parents: Vec<BlockId>,
    ranges: Vec<Range<u32>>,
}

impl Nesting {
    /// In `order`, a block comes before those inside it.
    fn new(function: &Function, order: &[BlockId]) -> Self {
        let count = function.blocks.len();
        let (mut parents, mut ranges) = (vec![BlockId::BODY; count], vec![0..0; count]);
        for &block in order {
            for construct in function.constructs_in(block) {
                function.constructs[construct].blocks().iter().for_each(|inner| parents[inner.index()] = block);
            }
        }
        let mut sizes = vec![1; count];
        order[1..].iter().rev().for_each(|block| sizes[parents[block.index()].index()] += sizes[block.index()]);
        // Each range grows as the blocks inside it take their parts.
        ranges[0].end = 1;
        for block in &order[1..] {
            let outer = &mut ranges[parents[block.index()].index()];
            let start = outer.end;
            outer.end += sizes[block.index()];
            ranges[block.index()] = start..start + 1;
        }
        Nesting { parents, ranges }
    }

    /// The innermost block that holds both.
    fn common(&self, mut home: BlockId, other: BlockId) -> BlockId {
        while !self.ranges[home.index()].contains(&self.ranges[other.index()].start) {
            home = self.parents[home.index()];
        }
        home
    }
}

impl Scopes {
    pub fn new(function: &Function) -> Self {
        const NO_VARIABLE: u32 = u32::MAX;
        if function.declared_in.iter().all(|&block| block == BlockId::BODY) {
            return Scopes::AllInBody;
        }
        let order = function.block_order();
        let nesting = Nesting::new(function, &order);
        // Which variable each pointer points into.
        let mut owners = vec![NO_VARIABLE; function.insts.len()];
        let mut variables = Vec::with_capacity(function.variables.len());
        for (index, &variable) in function.variables.iter().enumerate() {
            owners[variable.index()] = index as u32;
            variables.push((function.declared_in.get(index).copied().unwrap_or(BlockId::BODY), variable));
        }
        for &block in &order {
            for &node in &function.blocks[block].nodes {
                let Node::Inst(inst) = node else { continue };
                for (position, value) in function.values_of(inst).enumerate() {
                    let Value::Inst(pointer) = value else { continue };
                    let owner = owners[pointer.index()];
                    let Some((home, _)) = variables.get_mut(owner as usize) else { continue };
                    *home = nesting.common(*home, block);
                    match (function.insts[inst].op, position) {
                        (Op::AccessChain, _) => owners[inst.index()] = owner,
                        // The pointer may be kept, and used anywhere.
                        (Op::Store, 1) | (Op::Select | Op::CompositeConstruct | Op::CompositeInsert, _) => {
                            *home = BlockId::BODY;
                        }
                        _ => {}
                    }
                }
            }
            for arg in &function.blocks[block].args {
                if let Value::Inst(pointer) = arg
                    && let Some((home, _)) = variables.get_mut(owners[pointer.index()] as usize)
                {
                    *home = BlockId::BODY;
                }
            }
        }
        let pairs: Vec<_> = variables.into_iter().map(|(home, variable)| (home.0, variable)).collect();
        Scopes::ByBlock(Groups::new(function.blocks.len(), &pairs))
    }

    #[inline]
    pub fn variables_of<'a>(&'a self, function: &'a Function, block: BlockId) -> &'a [InstId] {
        match self {
            Scopes::AllInBody if block == BlockId::BODY => &function.variables,
            Scopes::AllInBody => &[],
            Scopes::ByBlock(groups) => &groups[block.0],
        }
    }
}
