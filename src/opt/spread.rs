//! Spreads `precise` back to the arithmetic that a value comes from, and `NonUniform` on to what an index reaches.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::groups::Groups;
use crate::ir::{Flags, Function, InstId, Module, Node, Op, StorageClass, Value};

/// What each instruction's result is made from: operands, a phi's inputs, or all that is stored in a variable.
struct Inputs<'a> {
    function: &'a Function,
    graph: &'a Graph,
    stored: FxHashMap<Value, Vec<Value>>,
}

impl<'a> Inputs<'a> {
    fn new(function: &'a Function, graph: &'a Graph) -> Self {
        let mut stored: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for id in placed(function, graph).filter(|&id| function.insts[id].op == Op::Store) {
            let mut values = function.values_of(id);
            if let (Some(pointer), Some(value)) = (values.next(), values.next())
                && let root @ Value::Inst(_) = function.root_of(pointer)
            {
                stored.entry(root).or_default().push(value);
            }
        }
        Inputs { function, graph, stored }
    }

    fn of(&self, id: InstId) -> impl Iterator<Item = InstId> + '_ {
        let op = self.function.insts[id].op;
        let merged = (op == Op::Phi).then(|| self.graph.inputs(self.function, id));
        let stored = self.stored.get(&Value::Inst(id)).into_iter().flatten().copied();
        let all = self.function.values_of(id).chain(merged.into_iter().flatten()).chain(stored);
        all.filter_map(|value| if let Value::Inst(id) = value { Some(id) } else { None })
    }
}

fn placed<'a>(function: &'a Function, graph: &'a Graph) -> impl Iterator<Item = InstId> + 'a {
    let nodes = graph.order.iter().flat_map(|&block| &function.blocks[block].nodes);
    nodes.filter_map(|&node| if let Node::Inst(id) = node { Some(id) } else { None })
}

fn flagged(function: &Function, flag: Flags) -> Vec<InstId> {
    (0..function.insts.len() as u32).map(InstId).filter(|&id| function.insts[id].flags.contains(flag)).collect()
}

/// All that `next` leads to from `start`, as a mark for each instruction.
fn reach<I: Iterator<Item = InstId>>(count: usize, mut pending: Vec<InstId>, next: impl Fn(InstId) -> I) -> Vec<bool> {
    let mut is_reached = vec![false; count];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_reached[id.index()], true) {
            pending.extend(next(id));
        }
    }
    is_reached
}

pub(super) fn precision(function: &mut Function, graph: &Graph, everywhere: bool) {
    let inputs = Inputs::new(function, graph);
    let is_precise = reach(function.insts.len(), flagged(function, Flags::PRECISE), |id| inputs.of(id));
    for (inst, is_precise) in function.insts.iter_mut().zip(is_precise) {
        inst.flags.set(Flags::PRECISE, is_precise || everywhere);
    }
}

/// Leaves the flag on what Vulkan wants decorated: the pointers and handles that come from a descriptor which a
/// non-uniform index has picked. That index keeps it too, since some drivers look there.
pub(super) fn non_uniformity(module: &Module, function: &mut Function, graph: &Graph) {
    let sources = flagged(function, Flags::NON_UNIFORM);
    if sources.is_empty() {
        return;
    }
    let count = function.insts.len();
    let inputs = Inputs::new(function, graph);
    let mut uses = Vec::with_capacity(function.operands.len());
    (0..count as u32).map(InstId).for_each(|user| inputs.of(user).for_each(|used| uses.push((used.0, user))));
    let uses = Groups::new(count, &uses);
    let users = |id: InstId| uses[id.0].iter().copied();
    // What is read through a descriptor is data again.
    let is_local = |id: InstId| matches!(module.as_pointer(function.insts[id].ty), Some((StorageClass::Function, _)));
    let is_resource = |id: InstId| module.is_resource(function.insts[id].ty) && !is_local(id);
    let varies = reach(count, sources, |id| users(id).filter(move |_| !is_resource(id)));

    let varying_index = |id: InstId| {
        let mut values = function.values_of(id);
        let (Op::AccessChain, Some(Value::Global(global))) = (function.insts[id].op, values.next()) else {
            return None;
        };
        let global = &module.globals[global];
        let dimensions = std::iter::successors(Some(global.ty), |&ty| Some(module.part_type(ty, 0)));
        let indices = values.zip(dimensions.take_while(|&ty| module.is_array(ty)));
        let is_descriptor = matches!(
            global.storage,
            StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer
        );
        indices.filter(|_| is_descriptor).find_map(|(index, _)| match index {
            Value::Inst(index) if varies[index.index()] => Some(index),
            _ => None,
        })
    };
    let (chains, indices): (Vec<_>, Vec<_>) =
        placed(function, graph).filter_map(|id| Some((id, varying_index(id)?))).unzip();
    let mut is_decorated = reach(count, chains, |id| users(id).filter(|&user| is_resource(user)));
    indices.into_iter().for_each(|index| is_decorated[index.index()] = true);
    for (inst, is_decorated) in function.insts.iter_mut().zip(is_decorated) {
        inst.flags.set(Flags::NON_UNIFORM, is_decorated);
    }
}
