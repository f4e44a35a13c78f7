//! What naive code visibly stores to, by itself and through its calls. It is a guess, on which nothing may rest.

use smallvec::SmallVec;

use super::naive::Naive;
use crate::ir::{BlockId, ConstructKind, Function, FunctionId, InstId, Module, Node, Op, Operand, StorageClass, Value};

/// How many calls deep the stores are followed.
const DEEPEST_CALL: usize = 16;
/// How many places of one function are kept.
const MOST_PLACES: usize = 128;

/// A variable or other pointer, and the indices from there. One that is no constant is `u32::MAX`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stored {
    pub root: Value,
    pub path: SmallVec<[u32; 4]>,
}

pub(super) struct Search<'a> {
    naive: &'a Naive<'a>,
    module: &'a Module,
    source: &'a Function,
    depth: usize,
    /// In the terms of `source`. A place may be listed twice.
    pub found: Vec<Stored>,
    /// How many nodes were looked at.
    pub steps: usize,
}

impl<'a> Search<'a> {
    pub fn new(naive: &'a Naive<'a>, module: &'a Module, source: &'a Function) -> Self {
        Search { naive, module, source, depth: 0, found: Vec::new(), steps: 0 }
    }

    /// Looks through `blocks` and those inside them.
    pub fn scan(&mut self, blocks: &[BlockId]) {
        let (source, mut pending) = (self.source, SmallVec::<[BlockId; 16]>::from_slice(blocks));
        while let Some(block) = pending.pop() {
            self.steps += source.blocks[block].nodes.len();
            for &node in &source.blocks[block].nodes {
                match node {
                    Node::Construct(inner) => match source.constructs[inner].kind {
                        ConstructKind::If { condition, then, otherwise }
                            if let Some(truth) = self.module.as_u32(condition) =>
                        {
                            pending.push(if truth != 0 { then } else { otherwise });
                        }
                        _ => source.constructs[inner].blocks().into_iter().for_each(|block| pending.push(block)),
                    },
                    Node::Inst(id) => match source.insts[id].op {
                        Op::Store => source.values_of(id).take(1).for_each(|pointer| self.add(pointer, &[])),
                        Op::FunctionCall => self.call(id),
                        _ => {}
                    },
                }
            }
        }
    }

    /// Adds the part at `rest` of what `pointer` points to.
    fn add(&mut self, mut pointer: Value, rest: &[u32]) {
        let mut path = SmallVec::new();
        rest.iter().rev().for_each(|&index| path.push(index));
        while let Value::Inst(id) = pointer
            && let (Op::AccessChain, [Operand::Value(base), indices @ ..]) =
                (self.source.insts[id].op, self.source.operands_of(id))
        {
            for index in indices.iter().rev() {
                path.push(index.value().and_then(|index| self.module.as_u32(index)).unwrap_or(u32::MAX));
            }
            pointer = *base;
        }
        path.reverse();
        self.found.push(Stored { root: pointer, path });
    }

    fn call(&mut self, call: InstId) {
        let &[Operand::Function(callee), ref args @ ..] = self.source.operands_of(call) else { return };
        let params = &self.naive.functions[callee.index()].params;
        for Stored { root, path } in self.outside(callee) {
            let position = params.iter().position(|&param| Value::Inst(param) == *root);
            let pointer = position.map_or(Some(*root), |position| args.get(position)?.value());
            pointer.into_iter().for_each(|pointer| self.add(pointer, path));
        }
    }

    /// What a function stores to through its parameters, and in statics.
    fn outside(&self, id: FunctionId) -> &'a [Stored] {
        let (source, known) = (&self.naive.functions[id.index()], self.naive.stores(id));
        if known.get().is_none() && source.is_defined() && self.depth < DEEPEST_CALL {
            let mut search = Search { depth: self.depth + 1, ..Search::new(self.naive, self.module, source) };
            search.scan(&[BlockId::BODY]);
            let mut found = search.found;
            found.retain(|stored| match stored.root {
                Value::Inst(id) => source.insts[id].op == Op::FunctionParameter,
                Value::Global(id) => self.module.globals[id].storage == StorageClass::Private,
                Value::Const(_) => false,
            });
            found.sort_unstable();
            found.dedup();
            found.truncate(MOST_PLACES);
            _ = known.set(found);
        }
        known.get().map_or(&[], Vec::as_slice)
    }
}
