//! What each value in the rebuilt functions is made from: through operands, phis, variables, statics and calls.

use super::Rebuilt;
use super::groups::Groups;
use crate::ir::{
    BlockId, ConstructId, Flags, FunctionId, GlobalId, InstId, Jump, Module, Node, Op, Operand, StorageClass, Value,
};

/// A global, or an instruction, a construct or the result of one of the functions.
pub(super) type Point = u32;

/// Where the points of one function lie.
#[derive(Clone, Copy, Default)]
pub(super) struct Points {
    insts: Point,
    constructs: Point,
    result: Point,
}

impl Points {
    pub fn inst(self, id: InstId) -> Point {
        self.insts + id.0
    }

    pub fn construct(self, id: ConstructId) -> Point {
        self.constructs + id.0
    }
}

/// Each edge leads from a point to one that depends on it.
pub(super) struct Dependence {
    /// For each of the functions.
    pub points: Vec<Points>,
    /// For each of the functions, the instructions that count.
    pub insts: Vec<Vec<InstId>>,
    pub count: usize,
    /// From a value to what is computed from it, and to the memory that it is stored in.
    pub data: Vec<(Point, Point)>,
    /// From a condition to its construct, and from that to the phis whose inputs it picks.
    pub control: Vec<(Point, Point)>,
}

/// Whether values are followed through a variable in this storage class. What is in a buffer is anybody's.
pub(super) fn is_followed(storage: StorageClass) -> bool {
    use StorageClass as S;
    matches!(storage, S::Function | S::Private | S::Workgroup | S::Output | S::TaskPayloadWorkgroupEXT)
        || matches!(
            storage,
            S::RayPayloadKHR | S::IncomingRayPayloadKHR | S::CallableDataKHR | S::IncomingCallableDataKHR
        )
}

impl Dependence {
    /// `flags` are those that will be followed.
    pub fn new(module: &Module, functions: &[Rebuilt], flags: Flags) -> Self {
        let mut next = module.globals.len() as Point;
        let place = |Rebuilt { function, .. }: &Rebuilt| {
            let (insts, constructs) = (next, next + function.insts.len() as Point);
            let result = constructs + function.constructs.len() as Point;
            next = result + 1;
            Points { insts, constructs, result }
        };
        let points = functions.iter().map(place).collect();
        // Virtual values count too if `precise` may start at one.
        let counting = |Rebuilt { function, graph, .. }: &Rebuilt| {
            let all = (0..function.insts.len() as u32).map(InstId);
            all.filter(|&id| flags.contains(Flags::PRECISE) || graph.is_real(function, id)).collect()
        };
        let insts: Vec<Vec<InstId>> = functions.iter().map(counting).collect();
        let data = Vec::with_capacity(2 * insts.iter().map(Vec::len).sum::<usize>());
        let mut all = Dependence { points, insts, count: next as usize, data, control: Vec::new() };
        let places = functions.iter().enumerate().map(|(index, rebuilt)| (rebuilt.id, index)).collect();
        for index in 0..functions.len() {
            all.add_operands(module, &functions[index], index);
            all.add_memory_and_calls(module, functions, &places, index);
            if flags.intersects(Flags::PRECISE | Flags::PICKS_RESOURCE) {
                all.add_control(module, &functions[index], all.points[index]);
            }
        }
        all
    }

    fn add_operands(&mut self, module: &Module, Rebuilt { function, graph, .. }: &Rebuilt, index: usize) {
        let points = self.points[index];
        for &id in &self.insts[index] {
            let mut add = |value| {
                if let Some(from) = point_of(module, points, value) {
                    self.data.push((from, points.inst(id)));
                }
            };
            match function.insts[id].op {
                Op::Phi => graph.inputs(function, id).for_each(add),
                _ => function.values_of(id).for_each(&mut add),
            }
        }
    }

    fn add_memory_and_calls(
        &mut self,
        module: &Module,
        functions: &[Rebuilt],
        places: &rustc_hash::FxHashMap<FunctionId, usize>,
        index: usize,
    ) {
        let (Rebuilt { function, graph, .. }, points) = (&functions[index], self.points[index]);
        let point = |value| point_of(module, points, value);
        let is_pointer = |value: &Value| module.as_pointer(module.type_in(function, *value)).is_some();
        for block in graph.order.iter().map(|&block| &function.blocks[block]) {
            if block.jump == Jump::Return {
                self.data.extend(block.args.iter().filter_map(|&value| Some((point(value)?, points.result))));
            }
            for &node in &block.nodes {
                let Node::Inst(id) = node else { continue };
                match (function.insts[id].op, function.operands_of(id)) {
                    (Op::Store, &[Operand::Value(pointer), Operand::Value(value), ..]) => {
                        self.data.extend(point(value).zip(point(function.root_of(pointer))));
                    }
                    (Op::FunctionCall, [Operand::Function(callee), ..]) if let Some(&callee) = places.get(callee) => {
                        let theirs = self.points[callee];
                        self.data.push((theirs.result, points.inst(id)));
                        for (arg, &param) in function.values_of(id).zip(&functions[callee].function.params) {
                            self.data.extend(point(arg).zip(Some(theirs.inst(param))));
                            self.data.extend(Some(theirs.inst(param)).zip(point(arg)).filter(|_| is_pointer(&arg)));
                        }
                    }
                    (Op::Load | Op::AccessChain, _) => {}
                    _ => {
                        for written in function.values_of(id).filter(is_pointer) {
                            self.data.extend(point(function.root_of(written)).map(|root| (points.inst(id), root)));
                        }
                    }
                }
            }
        }
    }

    fn add_control(&mut self, module: &Module, Rebuilt { function, graph, .. }: &Rebuilt, points: Points) {
        // For each construct, the outermost one that a jump within it leads to. That is the one made last.
        let mut furthest = vec![ConstructId(0); function.constructs.len()];
        for &block in graph.order.iter().rev() {
            let (own, owner) = (&function.blocks[block], graph.owners[block.index()]);
            let mut reach =
                if let Jump::Exit(target) | Jump::Continue(target) = own.jump { target } else { ConstructId(0) };
            self.control.extend(own.params.iter().map(|&phi| (points.construct(owner), points.inst(phi))));
            for id in function.constructs_in(block) {
                let (construct, point) = (&function.constructs[id], points.construct(id));
                self.control
                    .extend(construct.scrutinee().and_then(|value| point_of(module, points, value)).zip(Some(point)));
                self.control.extend(construct.results.iter().map(|&phi| (point, points.inst(phi))));
                if furthest[id.index()] > id {
                    self.control.push((point, points.construct(owner)));
                    reach = reach.max(furthest[id.index()]);
                }
            }
            if block != BlockId::BODY {
                furthest[owner.index()] = furthest[owner.index()].max(reach);
            }
        }
    }
}

#[inline]
fn point_of(module: &Module, points: Points, value: Value) -> Option<Point> {
    match value {
        Value::Inst(id) => Some(points.inst(id)),
        Value::Global(id @ GlobalId(point)) => is_followed(module.globals[id].storage).then_some(point),
        Value::Const(_) => None,
    }
}

/// Marks `start`, and all that `next` leads to from there by the steps that `may_step`.
pub(super) fn reach(next: &Groups<Point>, mut start: Vec<Point>, may_step: impl Fn(Point, Point) -> bool) -> Vec<bool> {
    let mut is_reached = vec![false; next.len()];
    while let Some(point) = start.pop() {
        if !std::mem::replace(&mut is_reached[point as usize], true) {
            start.extend(next[point].iter().filter(|&&to| may_step(point, to)));
        }
    }
    is_reached
}
