//! Loops: unrolled where the source asks and the count is known, and otherwise given a phi for what they change.

use super::control::Goal;
use super::emit::State;
use super::variable::VariableId;
use super::{Key, Values, Walker, derive_key};
use crate::ir::{
    Args, BlockId, ConstructId, ConstructKind, Function, Hint, InstId, Jump, Node, Op, Operand, Type, Value,
};
use crate::limits;

/// After this many walks of one loop, all that it might change is taken to change.
const CAREFUL_WALKS: usize = 6;
/// A loop with no plain test is taken to be uncounted once its copies have made this many conditional exits.
const UNTESTED_EXITS: usize = 64;

/// Which parts of a variable a loop changes.
#[derive(Clone, Default)]
enum Shape {
    #[default]
    Same,
    Phi,
    Parts(Vec<Shape>),
    /// A resource, which is one of these but for its indices.
    Resource(Vec<Value>),
}

/// What earlier walks of a loop have learnt.
#[derive(Default)]
pub(super) struct LoopMemo {
    stays_rolled: bool,
    /// It could be unrolled, but is left to the driver unless legality needs that.
    is_irregular: bool,
    never_repeats: bool,
    shapes: Option<Vec<(Key, Shape)>>,
}

impl Shape {
    fn has_resource(&self) -> bool {
        match self {
            Shape::Parts(parts) => parts.iter().any(Shape::has_resource),
            other => matches!(other, Shape::Resource(_)),
        }
    }

    /// The shapes of the parts, or `None` if the whole has one.
    fn parts(&mut self, count: u32) -> Option<&mut [Shape]> {
        if let Shape::Same = self {
            *self = Shape::Parts(vec![Shape::Same; count as usize]);
        }
        if let Shape::Parts(parts) = self { Some(parts) } else { None }
    }
}

impl LoopMemo {
    /// Values belong to one walk of the function.
    pub fn outlives_walk(&self) -> bool {
        !self.shapes.iter().flatten().any(|(_, shape)| shape.has_resource())
    }
}

/// A state of the walk to go back to.
struct Checkpoint {
    block: BlockId,
    nodes: usize,
    log: usize,
    era: u32,
    edges: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Loop {
    id: ConstructId,
    body: BlockId,
    continuing: BlockId,
}

/// Why a loop was not unrolled.
enum Refusal {
    Uncounted,
    /// An iteration may be left early or holds a loop. Copies of it tend to be no faster, and the driver still has the hint.
    Irregular,
}

/// How one walk of a rolled loop ended.
enum Attempt {
    Done(Values),
    Again,
    NeverRepeats,
}

/// The condition of the first node in `block` that only leaves the loop or not, and that node's position.
fn exit_test(source: &Function, the_loop: ConstructId, block: BlockId) -> Option<(usize, Value)> {
    source.blocks[block].nodes.iter().enumerate().find_map(|(position, &node)| {
        let Node::Construct(construct) = node else { return None };
        let (condition, _, arm) = source.conditional_jump(construct)?;
        // The test of `while (true)` says nothing of whether the loop is counted.
        let is_trivial = matches!(condition, Value::Const(_));
        (source.blocks[arm].jump == Jump::Exit(the_loop) && !is_trivial).then_some((position, condition))
    })
}

/// Whether a loop's step scales its counter, as in a reduction or a butterfly. Nothing in such a body tends to
/// fold, so copies of it would only be larger.
fn is_geometric(source: &Function, continuing: BlockId) -> bool {
    let has = |ops: &[Op]| {
        let is_among = |&node: &Node| matches!(node, Node::Inst(id) if ops.contains(&source.insts[id].op));
        source.blocks[continuing].nodes.iter().any(is_among)
    };
    has(&[Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic, Op::IMul, Op::UDiv, Op::SDiv])
        && !has(&[Op::IAdd, Op::ISub])
}

impl Walker<'_> {
    /// Something needs a constant. If unrolling the loops around it may give one, asks the next walk to do that.
    pub(super) fn try_unrolling_next(&mut self) -> bool {
        self.pins.unrolled.extend(&self.left_to_driver);
        self.pins.grew |= !self.left_to_driver.is_empty();
        !self.left_to_driver.is_empty()
    }

    pub(super) fn walk_loop(&mut self, id: ConstructId, body: BlockId, continuing: BlockId) -> Values {
        let the_loop = Loop { id, body, continuing };
        let key = derive_key(self.frame.key, !id.0);
        let mut memo = self.loops.remove(&key).unwrap_or_default();
        let left_to_driver = self.left_to_driver.len();
        let results =
            self.unroll_if_asked(the_loop, key, &mut memo).unwrap_or_else(|| self.walk_rolled(the_loop, &mut memo));
        self.left_to_driver.truncate(left_to_driver);
        self.loops.insert(key, memo);
        results
    }

    fn unroll_if_asked(&mut self, the_loop: Loop, key: Key, memo: &mut LoopMemo) -> Option<Values> {
        if self.frame.source.constructs[the_loop.id].hint != Hint::Unroll || memo.stays_rolled {
            return None;
        }
        let is_needed = self.pins.unrolled.contains(&key);
        if is_needed || !memo.is_irregular && !is_geometric(self.frame.source, the_loop.continuing) {
            match self.try_unrolled(the_loop, limits::UNROLLED_ITERATIONS, !is_needed) {
                Ok(results) => return Some(results),
                Err(Refusal::Irregular) => memo.is_irregular = true,
                Err(Refusal::Uncounted) => memo.stays_rolled = true,
            }
        }
        if !memo.stays_rolled {
            self.left_to_driver.push(key);
        }
        None
    }

    fn walk_rolled(&mut self, the_loop: Loop, memo: &mut LoopMemo) -> Values {
        if memo.never_repeats {
            if let Ok(results) = self.try_unrolled(the_loop, 1, false) {
                return results;
            }
            memo.never_repeats = false;
        } else if let Some(results) = self.try_skipping(the_loop) {
            return results;
        }
        let is_guess = memo.shapes.is_none();
        let mut shapes = match memo.shapes.take() {
            Some(known) => {
                known.into_iter().filter_map(|(key, shape)| Some((self.find_variable(key)?, shape))).collect()
            }
            None => self.guess_shapes(the_loop),
        };
        for walks in 0.. {
            let checkpoint = self.checkpoint();
            match self.try_rolled(the_loop, &mut shapes, is_guess && walks == 0, walks >= CAREFUL_WALKS) {
                Attempt::Done(results) => {
                    self.era = checkpoint.era;
                    let keyed = shapes.into_iter().map(|(id, shape)| (self.variables[id.index()].key, shape));
                    memo.shapes = Some(keyed.collect());
                    return results;
                }
                Attempt::Again => self.restore(checkpoint),
                Attempt::NeverRepeats => {
                    self.restore(checkpoint);
                    memo.never_repeats = true;
                    break;
                }
            }
        }
        // What is known on entry is no less than what was known in that walk, so only a limit can stop this.
        self.try_unrolled(the_loop, 1, false).unwrap_or_else(|_| {
            self.is_open = false;
            Values::new()
        })
    }

    fn checkpoint(&mut self) -> Checkpoint {
        let edges = self.targets.iter().map(|target| target.edges.len()).collect();
        let nodes = self.out.blocks[self.block].nodes.len();
        let checkpoint = Checkpoint { block: self.block, nodes, log: self.log.len(), era: self.era, edges };
        self.begin_era();
        checkpoint
    }

    fn restore(&mut self, checkpoint: Checkpoint) {
        self.targets.truncate(checkpoint.edges.len());
        for (target, count) in self.targets.iter_mut().zip(checkpoint.edges) {
            target.edges.truncate(count);
        }
        self.roll_back(checkpoint.log);
        self.set_state(checkpoint.block, checkpoint.nodes, State::Hidden);
        let block = &mut self.out.blocks[checkpoint.block];
        block.nodes.truncate(checkpoint.nodes);
        (block.jump, block.args) = Default::default();
        (self.block, self.is_open, self.era) = (checkpoint.block, true, checkpoint.era);
    }

    /// Walks the loop's first test, which is all there is to do if that is known to fail.
    fn try_skipping(&mut self, the_loop: Loop) -> Option<Values> {
        let source = self.frame.source;
        let (position, _) = exit_test(source, the_loop.id, the_loop.body)?;
        let is_cheap = |&node: &Node| matches!(node, Node::Inst(inst) if source.insts[inst].op != Op::FunctionCall);
        if !source.blocks[the_loop.body].nodes[..position].iter().all(is_cheap) {
            return None;
        }
        let checkpoint = self.checkpoint();
        self.begin_region(Goal::Exit(the_loop.id));
        self.walk_nodes(the_loop.body, position + 1);
        if self.is_open {
            self.restore(checkpoint);
            return None;
        }
        Some(self.end_region())
    }

    fn try_unrolled(&mut self, the_loop: Loop, most: usize, only_regular: bool) -> Result<Values, Refusal> {
        let source = self.frame.source;
        let test =
            exit_test(source, the_loop.id, the_loop.continuing).or(exit_test(source, the_loop.id, the_loop.body));
        let (checkpoint, size) = (self.checkpoint(), self.out.insts.len());
        self.begin_region(Goal::Exit(the_loop.id));
        let mut refusal = Refusal::Uncounted;
        // The last pass only fails the test.
        for _ in 0..=most {
            let (constructs, mut is_irregular) = (self.out.constructs.len(), false);
            for (goal, block) in [(Goal::Continue(the_loop.id), the_loop.body), (Goal::Repeat, the_loop.continuing)] {
                if self.is_open {
                    self.begin_region(goal);
                    self.walk_block(block);
                    is_irregular |= self.targets.last().is_some_and(|region| region.edges.len() > 1);
                    self.end_region();
                }
            }
            if !self.is_open {
                self.span = source.constructs[the_loop.id].span;
                return Ok(self.end_region());
            }
            let is_counted = match test {
                Some((_, condition)) => self.module.as_u32(self.translate(condition)).is_some(),
                None => self.targets.last().is_some_and(|region| region.edges.len() < UNTESTED_EXITS),
            };
            if !is_counted || most == 1 || self.out.insts.len() - size > limits::UNROLLED_INSTRUCTIONS {
                break;
            }
            let edges_before = checkpoint.edges.iter().chain([&0]);
            is_irregular |= self.targets.iter().zip(edges_before).any(|(target, &count)| target.edges.len() > count);
            let mut made =
                (constructs..self.out.constructs.len()).map(|id| &self.out.constructs[ConstructId(id as u32)]);
            if only_regular && (is_irregular || made.any(|inner| matches!(inner.kind, ConstructKind::Loop { .. }))) {
                refusal = Refusal::Irregular;
                break;
            }
        }
        self.restore(checkpoint);
        Err(refusal)
    }

    /// The scalars, vectors and matrices that the loop's own code stores to.
    fn guess_shapes(&mut self, the_loop: Loop) -> Vec<(VariableId, Shape)> {
        let source = self.frame.source;
        let mut shapes = Vec::new();
        let mut pending = vec![the_loop.body, the_loop.continuing];
        while let Some(block) = pending.pop() {
            self.steps += source.blocks[block].nodes.len() / 8;
            for &node in &source.blocks[block].nodes {
                match node {
                    Node::Construct(inner) => pending.extend(source.constructs[inner].blocks()),
                    Node::Inst(store) if source.insts[store].op == Op::Store => {
                        self.guess_store(source.values_of(store).next(), &mut shapes);
                    }
                    Node::Inst(_) => {}
                }
            }
        }
        shapes
    }

    fn guess_store(&mut self, pointer: Option<Value>, shapes: &mut Vec<(VariableId, Shape)>) -> Option<()> {
        let source = self.frame.source;
        let (mut pointer, mut reversed) = (pointer?, Values::new());
        while let Value::Inst(id) = pointer
            && let (Op::AccessChain, [Operand::Value(base), indices @ ..]) =
                (source.insts[id].op, source.operands_of(id))
        {
            reversed.extend(indices.iter().rev().filter_map(|index| index.value()));
            pointer = *base;
        }
        let (id, mut path) = self.variable_of(self.translate(pointer))?;
        path.extend(reversed.into_iter().rev());
        let variable = &self.variables[id.index()];
        // Of the pointers that the loop itself defines, the frame holds nothing or something stale.
        if !variable.cells.is_empty() || self.in_scope.binary_search(&id).is_err() {
            return None;
        }
        let (mut ty, mut steps) = (variable.ty, Vec::new());
        for index in path {
            let Some(count) = self.split_count(ty) else { break };
            let index = self.module.as_u32(index).filter(|&index| index < count)?;
            steps.push((count, index));
            ty = self.module.part_type(ty, index);
        }
        self.module.scalar_kind(ty)?;
        let mut shape = self.shape_of(shapes, id);
        for (count, index) in steps {
            shape = &mut shape.parts(count)?[index as usize];
        }
        *shape = Shape::Phi;
        Some(())
    }

    fn shape_of<'s>(&mut self, shapes: &'s mut Vec<(VariableId, Shape)>, id: VariableId) -> &'s mut Shape {
        let row = &mut self.variables[id.index()].row;
        if shapes.get(*row).is_none_or(|&(known, _)| known != id) {
            *row = shapes.iter().position(|&(known, _)| known == id).unwrap_or_else(|| {
                shapes.push((id, Shape::Same));
                shapes.len() - 1
            });
        }
        &mut shapes[*row].1
    }

    /// Walks the loop once, taking it to change what `shapes` says, and corrects those where that was wrong.
    fn try_rolled(
        &mut self,
        the_loop: Loop,
        shapes: &mut Vec<(VariableId, Shape)>,
        may_narrow: bool,
        is_blunt: bool,
    ) -> Attempt {
        let construct = &self.frame.source.constructs[the_loop.id];
        self.span = construct.span;
        let (outer, variable_mark) = (self.block, self.variables.len());
        self.begin_target(Goal::Exit(the_loop.id), false);
        let (mut params, mut entry_args) = (Vec::new(), Vec::new());
        for (id, shape) in shapes.iter_mut() {
            let value = self.enter(shape, self.variables[id.index()].value, &mut params, &mut entry_args);
            self.assign(*id, value);
        }
        let header_mark = self.log.len();

        let body = self.begin_block();
        self.touch_memory();
        if self.settings.debug {
            let carried = self.changed_since(self.targets[self.targets.len() - 1].log_mark, variable_mark);
            carried.into_iter().for_each(|(id, old)| self.describe_change(id, old));
        }

        self.begin_region(Goal::Continue(the_loop.id));
        self.walk_block(the_loop.body);
        let continues = self.end_target();
        let is_straight = continues.is_straight();
        if !is_straight && !continues.edges.is_empty() {
            self.set_state(body, 0, State::Hidden);
            let continuing = self.begin_block();
            let join = self.merge(&continues.edges);
            self.out.blocks[continuing].params = join.phis;
            continues.edges.iter().zip(join.args).for_each(|(edge, args)| self.out.blocks[edge.block].args = args);
        }
        if self.is_open {
            self.begin_region(Goal::Repeat);
            self.walk_block(the_loop.continuing);
            self.end_region();
        }

        let repeats = self.is_open;
        let mut is_wrong = false;
        let mut back_args = Vec::new();
        if repeats {
            for (id, at_header) in self.changed_since(header_mark, variable_mark) {
                let now = self.variables[id.index()].value;
                let shape = self.shape_of(shapes, id);
                is_wrong |= self.widen(shape, at_header, now, is_blunt);
            }
        }
        if repeats && !is_wrong {
            for (id, shape) in shapes.iter() {
                self.bind(shape, self.variables[id.index()].value, &mut back_args);
            }
        }
        let mut continuing = self.block;
        self.set_state(continuing, 0, State::Hidden);
        self.set_state(body, 0, State::Hidden);
        if is_straight {
            let join = self.carry_out(body, &back_args);
            continuing = self.out.add_block();
            self.out.blocks[body].args = join.args.into_iter().next().unwrap_or_default();
            (self.out.blocks[continuing].params, back_args) = (join.phis, join.results.into_vec());
        }
        for phi in params.iter().chain(&self.out.blocks[continuing].params) {
            self.slots[phi.index()].state = State::Hidden;
        }

        let exits = self.end_target();
        self.block = outer;
        if !repeats {
            return Attempt::NeverRepeats;
        }
        if may_narrow && !is_wrong {
            // What only dead code stores to is worth another walk.
            let carried = params.iter().zip(&entry_args).zip(&back_args);
            let mut unchanged = carried.map(|((&param, &entry), &back)| back == Value::Inst(param) || back == entry);
            shapes.iter_mut().for_each(|(_, shape)| is_wrong |= narrow(shape, &mut unchanged));
        }
        if is_wrong {
            return Attempt::Again;
        }

        (self.out.blocks[body].params, self.out.blocks[body].entry_args) = (params, entry_args);
        (self.out.blocks[continuing].jump, self.out.blocks[continuing].args) =
            (Jump::Repeat, Args::from_vec(back_args));
        self.span = construct.span;
        let results = self.close(ConstructKind::Loop { body, continuing }, construct.hint, &exits.edges);
        let made = ConstructId(self.out.constructs.len() as u32 - 1);
        let last = continues.edges.iter().map(|edge| if is_straight { body } else { edge.block });
        last.for_each(|block| self.out.blocks[block].jump = Jump::Continue(made));
        Attempt::Done(results)
    }

    /// The value at the loop's header of what is `entry` before it.
    fn enter(&mut self, shape: &mut Shape, entry: Value, params: &mut Vec<InstId>, args: &mut Vec<Value>) -> Value {
        let ty = self.type_of(entry);
        let mut carry = |walker: &mut Self, value: Value, ty: Type| {
            args.push(walker.realize(value));
            params.push(walker.new_phi(ty));
            Value::Inst(params[params.len() - 1])
        };
        match shape {
            Shape::Same => entry,
            Shape::Phi => carry(self, entry, ty),
            Shape::Resource(forms) => {
                self.add_forms(forms, entry);
                let inputs = self.inputs_for(forms, entry);
                let phis: Values = inputs.into_iter().map(|input| carry(self, input, self.type_of(input))).collect();
                self.resource_from(forms, &phis)
            }
            Shape::Parts(shapes) => {
                let mut parts = Vec::with_capacity(shapes.len());
                for (index, shape) in (0..).zip(shapes) {
                    let part = self.extract(entry, index);
                    parts.push(Operand::Value(self.enter(shape, part, params, args)));
                }
                self.aggregate(ty, &parts)
            }
        }
    }

    /// Makes `shape` cover the difference between two values. Returns whether it had to grow.
    fn widen(&mut self, shape: &mut Shape, header: Value, back: Value, is_blunt: bool) -> bool {
        let ty = self.type_of(header);
        let is_unchanged = header == back || self.module.is_undef(back);
        if matches!(shape, Shape::Phi) || is_unchanged && (!is_blunt || self.is_merged_by_shape(&[header])) {
            return false;
        }
        if let Some(count) = self.split_count(ty) {
            let mut grew = false;
            for (index, shape) in (0..).zip(shape.parts(count).unwrap_or_default()) {
                let (header, back) = (self.extract(header, index), self.extract(back, index));
                grew |= self.widen(shape, header, back, is_blunt);
            }
            return grew;
        }
        if let Shape::Resource(forms) = shape {
            return self.add_forms(forms, back);
        }
        *shape = Shape::Phi;
        if self.is_merged_by_shape(&[header, back]) {
            let mut forms = Vec::new();
            self.add_forms(&mut forms, header);
            self.add_forms(&mut forms, back);
            *shape = Shape::Resource(forms);
        }
        true
    }

    /// Appends the arguments that make the header's value `value`.
    fn bind(&mut self, shape: &Shape, value: Value, args: &mut Vec<Value>) {
        match shape {
            Shape::Same => {}
            Shape::Phi => args.push(self.realize(value)),
            Shape::Resource(forms) => args.extend(self.inputs_for(forms, value)),
            Shape::Parts(shapes) => {
                for (index, shape) in (0..).zip(shapes).filter(|(_, shape)| !matches!(shape, Shape::Same)) {
                    let part = self.extract(value, index);
                    self.bind(shape, part, args);
                }
            }
        }
    }
}

/// Drops the phis for which `is_needless` yields true, in a shape without resources. Returns whether any went.
fn narrow(shape: &mut Shape, is_needless: &mut impl Iterator<Item = bool>) -> bool {
    match shape {
        Shape::Phi if is_needless.next() == Some(true) => {
            *shape = Shape::Same;
            true
        }
        Shape::Parts(parts) => parts.iter_mut().filter_map(|part| narrow(part, is_needless).then_some(())).count() > 0,
        _ => false,
    }
}
