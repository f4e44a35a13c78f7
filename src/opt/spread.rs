//! Spreads `precise` back to the arithmetic that a value comes from, and `NonUniform` on to what an index reaches.

use super::Rebuilt;
use super::dependence::{Dependence, Point, Points, is_followed, reach};
use super::groups::Groups;
use crate::ir::spv::BuiltIn;
use crate::ir::{Effect, Flags, InstId, MemoryModel, Module, Op, StorageClass, TypeKind, Value};

/// With `is_all_precise`, every instruction is precise.
pub(super) fn flags(module: &Module, memory: &MemoryModel, functions: &mut [Rebuilt], is_all_precise: bool) {
    let insts = functions.iter().flat_map(|rebuilt| &rebuilt.function.insts);
    let used = insts.fold(Flags::empty(), |all, inst| all | inst.flags);
    if used.intersects(Flags::PRECISE | Flags::NON_UNIFORM | Flags::PICKS_RESOURCE) {
        let spread = Spread { module, memory, functions, dependence: Dependence::new(module, functions, used) };
        let precise = used.contains(Flags::PRECISE).then(|| spread.precise());
        let non_uniform = used.intersects(Flags::NON_UNIFORM | Flags::PICKS_RESOURCE).then(|| spread.non_uniform());
        let Dependence { points, insts, .. } = spread.dependence;
        for ((Rebuilt { function, .. }, points), insts) in functions.iter_mut().zip(points).zip(insts) {
            for id in insts {
                let inst = &mut function.insts[id];
                let is_in = |set: &Option<Vec<bool>>| set.as_ref().is_some_and(|set| set[points.inst(id) as usize]);
                inst.flags.set(Flags::PRECISE, is_in(&precise));
                inst.flags.set(Flags::NON_UNIFORM, is_in(&non_uniform));
                inst.flags.remove(Flags::PICKS_RESOURCE);
            }
        }
    }
    for inst in functions.iter_mut().filter(|_| is_all_precise).flat_map(|rebuilt| &mut rebuilt.function.insts) {
        inst.flags |= Flags::PRECISE;
    }
}

struct Spread<'a> {
    module: &'a Module,
    memory: &'a MemoryModel,
    functions: &'a [Rebuilt],
    dependence: Dependence,
}

impl Spread<'_> {
    /// The points of the instructions that pass `test`.
    fn points_where(&self, test: impl Fn(&Rebuilt, InstId) -> bool) -> Vec<Point> {
        let mut found = Vec::new();
        self.for_each_inst(|rebuilt, points, id| {
            if test(rebuilt, id) {
                found.push(points.inst(id));
            }
        });
        found
    }

    fn for_each_inst(&self, mut visit: impl FnMut(&Rebuilt, Points, InstId)) {
        let Dependence { points, insts, .. } = &self.dependence;
        for ((rebuilt, &points), insts) in self.functions.iter().zip(points).zip(insts) {
            insts.iter().for_each(|&id| visit(rebuilt, points, id));
        }
    }

    fn flagged(&self, flag: Flags) -> Vec<Point> {
        self.points_where(|rebuilt, id| rebuilt.function.insts[id].flags.contains(flag))
    }

    /// A condition counts too: fusing the arithmetic behind it could pick another value.
    fn precise(&self) -> Vec<bool> {
        let Dependence { data, control, count, .. } = &self.dependence;
        let backward: Vec<_> = data.iter().chain(control).map(|&(from, to)| (to, from)).collect();
        reach(&Groups::new(*count, &backward), self.flagged(Flags::PRECISE), |_, _| true)
    }

    /// What Vulkan wants decorated: the pointers and handles that come from a descriptor which a non-uniform index has
    /// picked. That index is among them, since some drivers look there.
    fn non_uniform(&self) -> Vec<bool> {
        let users = Groups::new(self.dependence.count, &self.dependence.data);
        let mut is_descriptor = vec![false; self.dependence.count];
        let descriptors = self.points_where(|rebuilt, id| self.is_descriptor(rebuilt, id));
        descriptors.into_iter().for_each(|point| is_descriptor[point as usize] = true);
        let marked = [self.flagged(Flags::NON_UNIFORM), self.divergent_picks()].concat();
        // What is read through a descriptor is data again.
        let varies = reach(&users, marked, |from, _| !is_descriptor[from as usize]);

        let (mut chains, mut indices) = (Vec::new(), Vec::new());
        self.for_each_inst(|rebuilt, points, id| {
            if rebuilt.function.insts[id].op == Op::AccessChain
                && rebuilt.graph.block_of(id).is_some()
                && let Some(index) =
                    self.descriptor_indices(rebuilt, id).find(|&index| varies[points.inst(index) as usize])
            {
                chains.push(points.inst(id));
                indices.push(points.inst(index));
            }
        });
        let mut is_decorated = reach(&users, chains, |_, to| is_descriptor[to as usize]);
        indices.into_iter().for_each(|index| is_decorated[index as usize] = true);
        is_decorated
    }

    /// Whether an instruction gives a handle, or a pointer into a buffer or an image.
    fn is_descriptor(&self, Rebuilt { function, .. }: &Rebuilt, id: InstId) -> bool {
        let (module, ty) = (self.module, function.insts[id].ty);
        let storage_of = |ty| module.as_pointer(ty).map(|(storage, _)| storage);
        if let TypeKind::Opaque { .. } = module.kind(ty) {
            let mut from = function.values_of(id).filter_map(|value| storage_of(module.type_in(function, value)));
            return from.next() == Some(StorageClass::UniformConstant);
        }
        module.is_resource(ty) && !storage_of(ty).is_some_and(is_followed)
    }

    /// The indices with which an access chain picks among an array of descriptors.
    fn descriptor_indices<'a>(&'a self, rebuilt: &'a Rebuilt, id: InstId) -> impl Iterator<Item = InstId> + 'a {
        use StorageClass as S;
        let (module, mut values) = (self.module, rebuilt.function.values_of(id));
        let array = if let Some(Value::Global(global)) = values.next() { Some(&module.globals[global]) } else { None };
        let array = array.filter(|global| matches!(global.storage, S::UniformConstant | S::Uniform | S::StorageBuffer));
        let dimensions = std::iter::successors(array.map(|global| global.ty), |&ty| Some(module.part_type(ty, 0)));
        let indices = dimensions.take_while(|&ty| module.is_array(ty)).zip(values);
        indices.filter_map(|(_, index)| if let Value::Inst(index) = index { Some(index) } else { None })
    }

    /// The phis that pick among resources, where invocations may come by different ways.
    fn divergent_picks(&self) -> Vec<Point> {
        let Dependence { data, control, count, .. } = &self.dependence;
        let picks = if control.is_empty() { Vec::new() } else { self.flagged(Flags::PICKS_RESOURCE) };
        if picks.is_empty() {
            return picks;
        }
        let mut is_pick = vec![false; *count];
        picks.into_iter().for_each(|point| is_pick[point as usize] = true);
        let sources = self.points_where(|rebuilt, id| self.may_diverge(rebuilt, id));
        let diverges = reach(&Groups::new(*count, &[&data[..], control].concat()), sources, |_, _| true);
        let picks = control.iter().filter(|&&(construct, phi)| is_pick[phi as usize] && diverges[construct as usize]);
        picks.map(|&(_, phi)| phi).collect()
    }

    /// Whether an instruction can give invocations different results for the same operands.
    fn may_diverge(&self, Rebuilt { function, graph, .. }: &Rebuilt, id: InstId) -> bool {
        let (module, inst) = (self.module, &function.insts[id]);
        if graph.block_of(id).is_none() {
            return inst.op == Op::FunctionParameter;
        }
        let is_own_input = |pointer| match function.root_of(pointer) {
            Value::Global(global) => {
                use BuiltIn::*;
                let global = &module.globals[global];
                matches!(global.storage, StorageClass::Input | StorageClass::ShaderRecordBufferKHR)
                    && !matches!(
                        global.builtin(),
                        Some(WorkgroupId | NumWorkgroups | DrawIndex | BaseVertex | BaseInstance)
                    )
            }
            _ => false,
        };
        inst.flags.contains(Flags::NON_UNIFORM)
            || function.values_of(id).any(is_own_input)
            || self.memory.effect(module, function, inst.opcode, function.operands_of(id)) != Effect::Pure
    }
}
