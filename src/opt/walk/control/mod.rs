//! Control flow: the places that jumps lead to, and the constructs that are made of them.
//!
//! Invariants:
//! - Targets nest, and each has a mark of the variables from before its first edge. An edge lists all that has changed
//!   since that mark, so a merge starts from the mark and needs nothing else.
//! - When a block ends, its values are hidden and its assignments undone. Only a merge brings either out.
//! - No instruction is appended while the flow is not open.

mod branch;
mod carried;
mod merge;
mod repeat;

pub use self::branch::{branch, branch_on, switch, switch_on};
pub use self::carried::{Shape, Shapes};
use self::merge::{ChangeTable, Edge};
pub use self::repeat::{Attempt, Care, LoopPart, try_rolled};
use super::Values;
use super::values::Emitter;
use super::variables::{Mark, Variables};
use crate::ir::{BlockId, ConstructId, ConstructKind, Hint, Jump, Value};

pub struct Flow<'a> {
    pub code: Emitter<'a>,
    pub variables: Variables,
    /// Where jumps can go, innermost last.
    targets: Vec<Target>,
    /// Whether the current block has yet to jump.
    is_open: bool,
    /// The conditions of the enclosing branches, each with the way that it went.
    assumptions: Vec<(Value, bool)>,
    /// Scratch space for merges.
    changes: ChangeTable,
}

/// What makes branches and loops takes any holder of a flow, and hands that to the code for each block.
impl<'a> AsMut<Flow<'a>> for Flow<'a> {
    fn as_mut(&mut self) -> &mut Flow<'a> {
        self
    }
}

/// Where a jump of the naive function leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Exit(ConstructId),
    Continue(ConstructId),
    Repeat,
    Fallthrough,
    Return,
    /// The end of a construct that the walk has made up.
    Own,
}

/// A place that jumps lead to, and the state that was current before any of them.
struct Target {
    goal: Goal,
    edges: Vec<Edge>,
    /// The block that holds the construct or region.
    block: BlockId,
    /// The first node of `block` from which an edge comes.
    first_node: usize,
    mark: Mark,
    /// A region has no construct until an edge comes from anywhere but its end.
    is_region: bool,
}

impl Target {
    /// Whether control just runs off the region's end, so that the walk's state is the one to go on with.
    fn is_straight(&self) -> bool {
        self.is_region && matches!(&self.edges[..], [only] if only.block == self.block)
    }
}

/// A state of the walk to go back to.
pub struct Checkpoint {
    block: BlockId,
    nodes: usize,
    mark: Mark,
    /// How many edges each target had.
    edges: Vec<usize>,
}

/// Jumps and regions.
impl<'a> Flow<'a> {
    pub fn new(code: Emitter<'a>) -> Self {
        let (variables, targets, assumptions, changes) = Default::default();
        Flow { code, variables, targets, is_open: true, assumptions, changes }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Gives up the current block, since a limit is passed.
    pub fn abandon(&mut self) {
        self.is_open = false;
    }

    /// Ends the current block with a jump that has no target in the function.
    pub fn leave_function(&mut self, jump: Jump, args: Values) {
        let args = args.into_iter().map(|arg| self.code.realize(arg)).collect();
        let own = self.code.block_mut(self.code.block);
        (own.jump, own.args, self.is_open) = (jump, args, false);
    }

    pub fn jump(&mut self, goal: Goal, args: Values) {
        self.is_open = false;
        let Some(index) = self.targets.iter().rposition(|target| target.goal == goal) else { return };
        // An inner region that was left early will yet move this jump into a construct.
        let is_last = self.targets[index..].iter().all(|inner| inner.edges.is_empty());
        let (target, block) = (&mut self.targets[index], self.code.block);
        if target.edges.is_empty() {
            target.first_node = self.code.function().blocks[target.block].nodes.len();
        }
        let mut changes = Vec::new();
        if !(is_last && target.is_region && target.block == block) {
            changes = self.variables.changes_since(target.mark);
            self.code.budget.spend(self.variables.history_since(target.mark) / 4);
        }
        target.edges.push(Edge { block, args, changes });
    }

    /// How many jumps have led to the innermost target so far.
    pub fn edge_count(&self) -> usize {
        self.targets.last().map_or(0, |target| target.edges.len())
    }

    /// Starts code that runs in the current block, and that jumps may leave early.
    pub fn begin_region(&mut self, goal: Goal) {
        self.begin_target(goal, true);
    }

    /// Ends a region, and returns its results. If it was left early, the part from there on becomes a construct.
    pub fn end_region(&mut self) -> Values {
        let mut target = self.end_target();
        if target.is_straight() || target.edges.is_empty() {
            return target.edges.pop().map(|edge| edge.args).unwrap_or_default();
        }
        let (outer, start) = (self.code.block, target.first_node);
        self.code.hide(outer, start);
        let body = self.code.add_block();
        let own = self.code.block_mut(outer);
        let moved = (own.nodes.split_off(start), std::mem::take(&mut own.jump), std::mem::take(&mut own.args));
        let inner = self.code.block_mut(body);
        (inner.nodes, inner.jump, inner.args) = moved;
        for other in self.targets.iter_mut().chain([&mut target]) {
            if other.block == outer {
                other.first_node = other.first_node.min(start);
            }
            // The jump that ended the region may lead to any target.
            if let Some(edge) = other.edges.last_mut().filter(|edge| edge.block == outer) {
                edge.block = body;
            }
        }
        self.close(ConstructKind::Block { body }, Hint::None, &target.edges).1
    }

    fn begin_target(&mut self, goal: Goal, is_region: bool) {
        let (block, mark) = (self.code.block, self.variables.mark());
        self.targets.push(Target { goal, edges: Vec::new(), block, first_node: 0, mark, is_region });
    }

    /// Removes the innermost target, and goes back to the state before it unless it is straight.
    fn end_target(&mut self) -> Target {
        let target = self.targets.pop().expect("a target was begun");
        if target.is_straight() {
            self.variables.forget_since(target.mark);
            self.is_open = true;
        } else if !(target.is_region && target.edges.is_empty()) {
            // A region that nothing leaves may have run straight into the end of an outer one.
            self.variables.roll_back(target.mark);
        }
        self.variables.release(target.mark);
        target
    }

    /// Starts a new block of the function being made.
    fn begin_block(&mut self) -> BlockId {
        (self.code.block, self.is_open) = (self.code.add_block(), true);
        self.code.touch_control();
        self.code.block
    }

    /// Appends a construct whose exits are `edges`, and goes on after it. Returns it, and its results.
    fn close(&mut self, kind: ConstructKind, hint: Hint, edges: &[Edge]) -> (ConstructId, Values) {
        let id = self.code.add_construct(kind, hint);
        let join = self.merge(edges);
        for (edge, args) in edges.iter().zip(join.args) {
            let block = self.code.block_mut(edge.block);
            (block.jump, block.args) = (Jump::Exit(id), args);
        }
        self.code.place_construct(id, join.phis);
        self.is_open = !edges.is_empty();
        for (variable, old) in join.changed {
            self.variables.describe_change(&mut self.code, variable, old);
        }
        (id, join.results)
    }
}

/// Trying something, and taking it back.
impl Flow<'_> {
    pub fn checkpoint(&mut self) -> Checkpoint {
        let edges = self.targets.iter().map(|target| target.edges.len()).collect();
        let block = self.code.block;
        Checkpoint { block, nodes: self.code.function().blocks[block].nodes.len(), mark: self.variables.mark(), edges }
    }

    /// Keeps what was done since `checkpoint`.
    pub fn commit(&mut self, checkpoint: Checkpoint) {
        self.variables.release(checkpoint.mark);
    }

    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.targets.truncate(checkpoint.edges.len());
        for (target, count) in self.targets.iter_mut().zip(checkpoint.edges) {
            target.edges.truncate(count);
        }
        self.variables.roll_back(checkpoint.mark);
        self.variables.release(checkpoint.mark);
        self.code.hide(checkpoint.block, checkpoint.nodes);
        let block = self.code.block_mut(checkpoint.block);
        block.nodes.truncate(checkpoint.nodes);
        (block.jump, block.args) = Default::default();
        (self.code.block, self.is_open) = (checkpoint.block, true);
    }

    /// Whether a jump has led to a target from before `checkpoint`, or to the first one begun after it.
    pub fn has_left_since(&self, checkpoint: &Checkpoint) -> bool {
        let counts = checkpoint.edges.iter().chain([&0]);
        self.targets.iter().zip(counts).any(|(target, &count)| target.edges.len() > count)
    }
}
