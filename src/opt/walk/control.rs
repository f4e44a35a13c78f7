//! Walking blocks, branches and jumps.

use super::emit::State;
use super::merge::Edge;
use super::{Values, Walker};
use crate::ir::{BlockId, Case, ConstructId, ConstructKind, Hint, Jump, Node, Op, Operand, Type, Value};

/// How many enclosing branches a condition is looked for among.
const RECALLED_CONDITIONS: usize = 16;

/// Where a jump of the naive function leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Exit(ConstructId),
    Continue(ConstructId),
    Repeat,
    Fallthrough,
    Return,
    /// The end of a construct that the walk has made up.
    Own,
}

/// A place that jumps lead to, and the state that was current before any of them.
pub(super) struct Target {
    pub goal: Goal,
    pub edges: Vec<Edge>,
    /// The block that holds the construct or region.
    pub block: BlockId,
    /// The first node of `block` from which an edge comes.
    pub first_node: usize,
    pub log_mark: usize,
    pub variable_mark: usize,
    pub outer_era: u32,
    /// A region has no construct until an edge comes from anywhere but its end.
    pub is_region: bool,
}

impl Target {
    /// Whether control just runs off the region's end, so that the walk's state is the one to go on with.
    pub fn is_straight(&self) -> bool {
        self.is_region && matches!(&self.edges[..], [only] if only.block == self.block)
    }
}

/// Blocks and jumps.
impl Walker<'_> {
    /// Walks a naive block to its jump. Afterwards, the current block has ended.
    pub(super) fn walk_block(&mut self, id: BlockId) {
        let block = &self.frame.source.blocks[id];
        self.walk_nodes(id, block.nodes.len());
        if !self.is_open {
            return;
        }
        let args: Values = block.args.iter().map(|&arg| self.translate(arg)).collect();
        match block.jump {
            Jump::Exit(construct) => self.jump(Goal::Exit(construct), args),
            Jump::Continue(construct) => self.jump(Goal::Continue(construct), args),
            Jump::Repeat => self.jump(Goal::Repeat, args),
            Jump::Fallthrough => self.jump(Goal::Fallthrough, args),
            Jump::Return if self.targets.iter().any(|target| target.goal == Goal::Return) => {
                self.jump(Goal::Return, args);
            }
            jump => {
                let args = args.into_iter().map(|arg| self.realize(arg)).collect();
                let own = &mut self.out.blocks[self.block];
                (own.jump, own.args, self.is_open) = (jump, args, false);
            }
        }
    }

    /// Declares the variables of a naive block, and walks its first `count` nodes.
    pub(super) fn walk_nodes(&mut self, id: BlockId, count: usize) {
        let in_scope = self.in_scope.len();
        self.depth += 1;
        self.is_open &= self.afford(count);
        if self.is_open {
            for variable in self.frame.scopes.clone().variables_of(id) {
                self.declare_local(variable);
            }
        }
        for &node in &self.frame.source.blocks[id].nodes[..count] {
            match node {
                _ if !self.is_open => break,
                Node::Inst(inst) => self.walk_inst(inst),
                Node::Construct(construct) => self.walk_construct(construct),
            }
        }
        self.depth -= 1;
        self.in_scope.truncate(in_scope);
    }

    pub(super) fn jump(&mut self, goal: Goal, args: Values) {
        self.is_open = false;
        let Some(index) = self.targets.iter().rposition(|target| target.goal == goal) else { return };
        // An inner region that was left early will yet move this jump into a construct.
        let is_last = self.targets[index..].iter().all(|inner| inner.edges.is_empty());
        let target = &mut self.targets[index];
        if target.edges.is_empty() {
            target.first_node = self.out.blocks[target.block].nodes.len();
        }
        let mut changes = Vec::new();
        if !(is_last && target.is_region && target.block == self.block) {
            let changed = self.log[target.log_mark..].iter().filter(|(id, _)| id.index() < target.variable_mark);
            changes.extend(changed.map(|&(id, _)| (id, self.variables[id.index()].value)));
            self.steps += (self.log.len() - target.log_mark) / 4;
        }
        target.edges.push(Edge { block: self.block, args, changes });
    }

    pub(super) fn begin_target(&mut self, goal: Goal, is_region: bool) {
        self.targets.push(Target {
            goal,
            edges: Vec::new(),
            block: self.block,
            first_node: 0,
            log_mark: self.log.len(),
            variable_mark: self.variables.len(),
            outer_era: self.era,
            is_region,
        });
        self.begin_era();
    }

    /// Removes the innermost target, and goes back to the state before it unless it is straight.
    pub(super) fn end_target(&mut self) -> Target {
        let target = self.targets.pop().expect("a target was begun");
        if target.is_straight() {
            self.forget_variables(target.log_mark, target.variable_mark);
            self.is_open = true;
        } else if !(target.is_region && target.edges.is_empty()) {
            // A region that nothing leaves may have run straight into the end of an outer one.
            self.roll_back(target.log_mark);
        }
        self.era = target.outer_era;
        target
    }

    /// Starts a new block of the function being made.
    pub(super) fn begin_block(&mut self) -> BlockId {
        (self.block, self.is_open) = (self.out.add_block(), true);
        self.control_time += 1;
        self.block
    }

    /// Runs `work`, which must jump, in a block of its own, and then undoes what it did to the variables.
    fn arm(&mut self, work: impl FnOnce(&mut Self)) -> BlockId {
        let (outer, mark) = (self.block, self.log.len());
        let block = self.begin_block();
        self.begin_era();
        work(self);
        self.set_state(block, 0, State::Hidden);
        self.roll_back(mark);
        self.block = outer;
        block
    }

    /// Starts code that runs in the current block, and that jumps may leave early.
    pub(super) fn begin_region(&mut self, goal: Goal) {
        self.begin_target(goal, true);
    }

    /// Ends a region, and returns its results. If it was left early, the part from there on becomes a construct.
    pub(super) fn end_region(&mut self) -> Values {
        let mut target = self.end_target();
        if target.is_straight() || target.edges.is_empty() {
            return target.edges.pop().map(|edge| edge.args).unwrap_or_default();
        }
        let (outer, start) = (self.block, target.first_node);
        self.set_state(outer, start, State::Hidden);
        let body = self.out.add_block();
        let own = &mut self.out.blocks[outer];
        let moved = (own.nodes.split_off(start), std::mem::take(&mut own.jump), std::mem::take(&mut own.args));
        let inner = &mut self.out.blocks[body];
        (inner.nodes, inner.jump, inner.args) = moved;
        for other in self.targets.iter_mut().chain([&mut target]).filter(|other| other.block == outer) {
            other.first_node = other.first_node.min(start);
        }
        // The jump that ended the region may lead to any target.
        for other in self.targets.iter_mut().chain([&mut target]) {
            if let Some(edge) = other.edges.last_mut().filter(|edge| edge.block == outer) {
                edge.block = body;
            }
        }
        self.close(ConstructKind::Block { body }, Hint::None, &target.edges)
    }

    /// Appends a construct whose exits are `edges`, and goes on after it. Returns its results.
    pub(super) fn close(&mut self, kind: ConstructKind, hint: Hint, edges: &[Edge]) -> Values {
        let id = self.out.add_construct(kind, hint, self.span);
        let join = self.merge(edges);
        for (edge, args) in edges.iter().zip(join.args) {
            let block = &mut self.out.blocks[edge.block];
            (block.jump, block.args) = (Jump::Exit(id), args);
        }
        self.out.constructs[id].results = join.phis;
        self.out.blocks[self.block].nodes.push(Node::Construct(id));
        self.is_open = !edges.is_empty();
        self.control_time += 1;
        self.out.constructs[id].origin = Some(self.frame.origin);
        join.changed.into_iter().for_each(|(variable, old)| self.describe_change(variable, old));
        join.results
    }
}

/// Constructs.
impl Walker<'_> {
    fn walk_construct(&mut self, id: ConstructId) {
        let construct = &self.frame.source.constructs[id];
        self.span = construct.span;
        let results = match construct.kind {
            ConstructKind::If { condition, then, otherwise } => {
                let arm = |walker: &mut Self, taken| walker.walk_block(if taken { then } else { otherwise });
                self.branch(Goal::Exit(id), self.translate(condition), construct.hint, arm)
            }
            ConstructKind::Loop { body, continuing } => self.walk_loop(id, body, continuing),
            ConstructKind::Switch { selector, ref cases } => {
                let case = |walker: &mut Self, index: usize| walker.walk_block(cases[index].body);
                self.switch(Goal::Exit(id), self.translate(selector), construct.hint, cases, case)
            }
            ConstructKind::Block { body } => {
                self.begin_region(Goal::Exit(id));
                self.walk_block(body);
                self.span = construct.span;
                self.end_region()
            }
        };
        for (&result, value) in construct.results.iter().zip(results) {
            self.define(result, value);
        }
    }

    /// What a condition is known to be here.
    pub(super) fn truth_of(&self, condition: Value) -> Option<bool> {
        if let Some(&[Operand::Value(inner)]) = self.made_by(condition, Op::LogicalNot) {
            return self.truth_of(inner).map(|truth| !truth);
        }
        let mut recent = self.assumptions.iter().rev().take(RECALLED_CONDITIONS);
        let assumed = || recent.find(|&&(known, _)| known == condition).map(|&(_, truth)| truth);
        self.module.as_u32(condition).map(|bits| bits != 0).or_else(assumed)
    }

    /// An `if`. `arm` walks either side.
    fn branch(&mut self, goal: Goal, mut condition: Value, hint: Hint, arm: impl Fn(&mut Self, bool)) -> Values {
        let span = self.span;
        if let Some(known) = self.truth_of(condition) {
            self.begin_region(goal);
            arm(self, known);
            return self.end_region();
        }
        let mut is_negated = false;
        if let Some(&[Operand::Value(inner)]) = self.made_by(condition, Op::LogicalNot) {
            (condition, is_negated) = (inner, true);
        }
        self.begin_target(goal, false);
        let [mut then, mut otherwise] = [true, false].map(|taken| {
            self.assumptions.push((condition, taken != is_negated));
            let block = self.arm(|walker| arm(walker, taken));
            self.assumptions.pop();
            block
        });
        if is_negated {
            std::mem::swap(&mut then, &mut otherwise);
        }
        let mut edges = self.end_target().edges;
        self.span = span;
        let mut kind = ConstructKind::If { condition, then, otherwise };
        if edges.iter().any(|edge| edge.block != then && edge.block != otherwise) {
            // SPIR-V lets only an arm's own end leave an `if`.
            let (inner, body) = (self.out.add_construct(kind, hint, span), self.out.add_block());
            self.out.blocks[body].nodes.push(Node::Construct(inner));
            kind = ConstructKind::Block { body };
        } else if edges.len() == 1
            && let Some(edge) = edges.pop()
        {
            // The one arm that comes back may as well follow the construct.
            let nodes = std::mem::take(&mut self.out.blocks[edge.block].nodes);
            self.close(kind, hint, &[Edge { block: edge.block, args: Values::new(), changes: Vec::new() }]);
            let start = self.out.blocks[self.block].nodes.len();
            self.out.blocks[self.block].nodes.extend(nodes);
            self.set_state(self.block, start, State::Visible);
            edge.changes.into_iter().for_each(|(variable, value)| self.assign(variable, value));
            return edge.args;
        }
        self.close(kind, hint, &edges)
    }

    /// A `switch`. `case` walks the case at an index of `cases`.
    fn switch(
        &mut self,
        goal: Goal,
        selector: Value,
        hint: Hint,
        cases: &[Case],
        case: impl Fn(&mut Self, usize),
    ) -> Values {
        let span = self.span;
        let default = cases.iter().position(|case| case.is_default).unwrap_or(0);
        let known = self.module.as_scalar(selector).map(|selector| selector.bits);
        if known.is_some() || cases.len() == 1 {
            let first = cases.iter().position(|case| known.is_some_and(|bits| case.values.contains(&bits)));
            self.begin_region(goal);
            for index in first.unwrap_or(default)..cases.len() {
                if self.is_open {
                    self.begin_region(Goal::Fallthrough);
                    case(self, index);
                    self.end_region();
                }
            }
            return self.end_region();
        }
        let header = self.block;
        self.begin_target(goal, false);
        let mut made = Vec::with_capacity(cases.len());
        let mut fallen: Option<Edge> = None;
        for (index, source) in cases.iter().enumerate() {
            self.begin_target(Goal::Fallthrough, false);
            let body = self.arm(|walker| {
                if let Some(edge) = fallen.take() {
                    walker.enter_fallen_into(header, edge);
                }
                case(walker, index);
            });
            self.out.blocks[body].params.iter().for_each(|param| self.slots[param.index()].state = State::Hidden);
            fallen = self.end_target().edges.pop();
            made.push(Case { values: source.values.clone(), is_default: source.is_default, body });
        }
        let edges = self.end_target().edges;
        self.span = span;
        self.close(ConstructKind::Switch { selector, cases: made }, hint, &edges)
    }

    /// Starts a case that is reached both from its switch and from the case before.
    fn enter_fallen_into(&mut self, header: BlockId, fallen: Edge) {
        let before = fallen.block;
        let mut join = self.merge(&[Edge { block: header, args: Values::new(), changes: Vec::new() }, fallen]);
        let block = &mut self.out.blocks[before];
        (block.jump, block.args) = (Jump::Fallthrough, join.args.pop().unwrap_or_default());
        let block = &mut self.out.blocks[self.block];
        (block.params, block.entry_args) = (join.phis, join.args.pop().unwrap_or_default().into_vec());
    }

    /// The value that `arm` gives for whichever way `condition` goes.
    pub(super) fn branch_on(&mut self, condition: Value, arm: impl Fn(&mut Self, bool) -> Value) -> Value {
        let results = self.branch(Goal::Own, condition, Hint::None, |walker, taken| {
            let value = arm(walker, taken);
            walker.leave_with(value);
        });
        results[0]
    }

    /// The value that `case` gives for whichever of `0..count` the selector is.
    pub(super) fn switch_on(&mut self, selector: Value, count: u32, case: impl Fn(&mut Self, u32) -> Value) -> Value {
        let label =
            |index| Case { values: vec![u64::from(index)], is_default: index + 1 == count, body: BlockId::BODY };
        let cases: Vec<_> = (0..count).map(label).collect();
        self.steps += cases.len();
        let results = self.switch(Goal::Own, selector, Hint::None, &cases, |walker, index| {
            let value = case(walker, index as u32);
            walker.leave_with(value);
        });
        results[0]
    }

    fn leave_with(&mut self, value: Value) {
        let value = if self.type_of(value) == Type::VOID { self.module.undef(Type::VOID) } else { value };
        self.jump(Goal::Own, Values::from_elem(value, 1));
    }
}
