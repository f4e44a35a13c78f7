//! Leaves only the jumps that SPIR-V has: out of the innermost loop or switch, or on to the innermost loop's
//! next iteration. Any other leaves one construct at a time, with a flag that says to go on.

use crate::ir::{Args, BlockId, ConstructId, ConstructKind, Function, Hint, Jump, Module, Node, Type, Value};

pub(super) fn legalize(module: &mut Module, function: &mut Function) {
    let depths = vec![0; function.constructs.len()];
    Exits { module, function, depths, open: Vec::new() }.visit(BlockId::BODY, 1, 0);
}

struct Exits<'a> {
    module: &'a mut Module,
    function: &'a mut Function,
    /// How many constructs each lies in, itself included.
    depths: Vec<usize>,
    /// The visited blocks whose jumps lead to a construct that is still being visited.
    open: Vec<BlockId>,
}

/// The jump that a block had, before it was made to leave only the innermost construct.
struct Stopped {
    edge: BlockId,
    jump: Jump,
    args: Args,
}

fn target_of(jump: Jump) -> Option<ConstructId> {
    if let Jump::Exit(target) | Jump::Continue(target) = jump { Some(target) } else { None }
}

impl Exits<'_> {
    /// `depth` is that of the constructs in `block`, and `loop_depth` that of the innermost loop around it.
    fn visit(&mut self, block: BlockId, depth: usize, loop_depth: usize) {
        let mut position = 0;
        while let Some(&node) = self.function.blocks[block].nodes.get(position) {
            position += 1;
            let Node::Construct(id) = node else { continue };
            let mut inner_loop_depth = loop_depth;
            if let ConstructKind::Loop { body, continuing } = self.function.constructs[id].kind {
                self.simplify_continuing(id, body, continuing);
                inner_loop_depth = depth;
            }
            self.depths.resize(self.function.constructs.len(), 0);
            self.depths[id.index()] = depth;
            let mark = self.open.len();
            for inner in self.function.constructs[id].blocks() {
                self.visit(inner, depth + 1, inner_loop_depth);
            }
            // What this adds is visited next.
            let added = self.stop_at(id, mark, inner_loop_depth);
            if !added.is_empty() {
                self.function.blocks[block].nodes.splice(position..position, added);
            }
        }
        if target_of(self.function.blocks[block].jump).is_some() {
            self.open.push(block);
        }
    }

    /// Makes the jumps that may not cross `id` leave it instead. Returns the nodes that take them on from there.
    fn stop_at(&mut self, id: ConstructId, mark: usize, loop_depth: usize) -> Vec<Node> {
        let depth = self.depths[id.index()];
        if let ConstructKind::If { .. } = self.function.constructs[id].kind {
            // Any jump may cross it.
            let leaves = |edge: BlockId| {
                target_of(self.function.blocks[edge].jump).is_some_and(|target| self.depths[target.index()] < depth)
            };
            self.open.extract_if(mark.., |&mut edge| !leaves(edge)).for_each(drop);
            return Vec::new();
        }
        let (mut exits, mut stopped) = (Vec::new(), Vec::new());
        for edge in self.open.split_off(mark) {
            let jump = self.function.blocks[edge].jump;
            let target_depth = target_of(jump).map_or(0, |target| self.depths[target.index()]);
            if jump == Jump::Exit(id) {
                exits.push(edge);
            } else if target_depth < depth {
                // A jump that leaves a loop may cross a switch on its way there.
                let may_cross = loop_depth < depth && target_depth <= loop_depth;
                if may_cross { &mut self.open } else { &mut stopped }.push(edge);
            }
        }
        let mut jumps: Vec<(Jump, Args)> = Vec::new();
        for &edge in &stopped {
            let block = &self.function.blocks[edge];
            if !jumps.iter().any(|(jump, _)| *jump == block.jump) {
                jumps.push((block.jump, block.args.clone()));
            }
        }
        if jumps.is_empty() {
            return Vec::new();
        }

        let results = &self.function.constructs[id].results;
        let blanks: Args = results.iter().map(|&phi| self.module.undef(self.function.insts[phi].ty)).collect();
        let taken: Vec<_> = (stopped.iter())
            .map(|&edge| {
                let block = &mut self.function.blocks[edge];
                let jump = std::mem::replace(&mut block.jump, Jump::Exit(id));
                Stopped { edge, jump, args: std::mem::replace(&mut block.args, blanks.clone()) }
            })
            .collect();
        let mut nodes = Vec::new();
        for (jump, sample) in jumps {
            let (yes, no) = (self.module.const_bool(true), self.module.const_bool(false));
            let flag = self.add_result(id, Type::BOOL, &exits, &taken, no, |own, _| (own == jump).then_some(yes));
            let mut args = Args::new();
            for (position, &value) in sample.iter().enumerate() {
                let is_fixed = !matches!(value, Value::Inst(_))
                    && taken.iter().all(|own| own.jump != jump || own.args[position] == value);
                let ty = self.module.type_in(self.function, value);
                let (blank, pick) = (self.module.undef(ty), |own, args: &Args| (own == jump).then(|| args[position]));
                args.push(if is_fixed { value } else { self.add_result(id, ty, &exits, &taken, blank, pick) });
            }
            let (then, otherwise) = (self.function.add_block(), self.function.add_block());
            let kind = ConstructKind::If { condition: flag, then, otherwise };
            let test = self.function.add_construct(kind, Hint::None, self.function.constructs[id].span);
            (self.function.blocks[then].jump, self.function.blocks[then].args) = (jump, args);
            self.function.blocks[otherwise].jump = Jump::Exit(test);
            nodes.push(Node::Construct(test));
        }
        nodes
    }

    /// Gives a construct a result, which is what `pick` says on a stopped jump, and `blank` otherwise.
    fn add_result(
        &mut self,
        id: ConstructId,
        ty: Type,
        exits: &[BlockId],
        stopped: &[Stopped],
        blank: Value,
        pick: impl Fn(Jump, &Args) -> Option<Value>,
    ) -> Value {
        exits.iter().for_each(|&edge| self.function.blocks[edge].args.push(blank));
        for Stopped { edge, jump, args } in stopped {
            self.function.blocks[*edge].args.push(pick(*jump, args).unwrap_or(blank));
        }
        let phi = self.function.add_phi(ty, self.function.constructs[id].span);
        self.function.constructs[id].results.push(phi);
        Value::Inst(phi)
    }

    /// A continuing block may be left only by its very last branch. Any other becomes the end of the body.
    fn simplify_continuing(&mut self, id: ConstructId, body: BlockId, continuing: BlockId) {
        let function = &mut *self.function;
        let nodes = &function.blocks[continuing].nodes;
        let is_final_test = |test: ConstructId| {
            nodes.last() == Some(&Node::Construct(test))
                && function
                    .conditional_jump(test)
                    .is_some_and(|(_, _, arm)| function.blocks[arm].jump == Jump::Exit(id))
        };
        let is_closed = |construct: ConstructId| {
            let blocks = function.blocks_within(construct);
            let inner: Vec<_> =
                blocks.iter().flat_map(|&block| function.constructs_in(block)).chain([construct]).collect();
            blocks.iter().all(|&block| match function.blocks[block].jump {
                Jump::Exit(target) | Jump::Continue(target) => inner.contains(&target),
                jump => matches!(jump, Jump::Repeat | Jump::Fallthrough),
            })
        };
        if function.constructs_in(continuing).all(|construct| is_final_test(construct) || is_closed(construct)) {
            return;
        }
        let (first, span) = (function.add_block(), function.constructs[id].span);
        let once = function.add_construct(ConstructKind::Block { body: first }, Hint::None, span);
        let (old_body, old_end) =
            (std::mem::take(&mut function.blocks[body]), std::mem::take(&mut function.blocks[continuing]));
        let block = &mut function.blocks[first];
        (block.nodes, block.jump, block.args) = (old_body.nodes, old_body.jump, old_body.args);
        for edge in function.blocks_within(once) {
            if function.blocks[edge].jump == Jump::Continue(id) {
                function.blocks[edge].jump = Jump::Exit(once);
            }
        }
        function.constructs[once].results = old_end.params;
        let params: Vec<_> =
            old_body.params.iter().map(|&phi| function.add_phi(function.insts[phi].ty, span)).collect();
        let block = &mut function.blocks[body];
        (block.params, block.entry_args) = (old_body.params, old_body.entry_args);
        block.nodes = [Node::Construct(once)].into_iter().chain(old_end.nodes).collect();
        (block.jump, block.args) = (Jump::Continue(id), old_end.args);
        let block = &mut function.blocks[continuing];
        (block.jump, block.args) = (Jump::Repeat, params.iter().map(|&phi| Value::Inst(phi)).collect());
        block.params = params;
    }
}
