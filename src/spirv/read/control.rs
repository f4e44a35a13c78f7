//! Rebuilds the tree of constructs from a function's blocks, following their merge instructions.

use rspirv::grammar::LogicalOperand;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entity, Raw, Reader, Result};
use crate::ir::{BlockId, Case, ConstructId, ConstructKind, Function, FunctionId, Hint, Inst, InstId, Jump, Node, Op};
use crate::ir::{Type, TypeKind, Value};
use crate::limits::NESTING_DEPTH;

/// The jump that ends the current block, or else the label at which it goes on.
type Step = std::result::Result<Jump, u32>;

/// A function that is being read.
pub(super) struct Body<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub id: FunctionId,
    pub function: Function,
    pub block: BlockId,
    /// Whether the values of each block are in scope.
    pub is_open: Vec<bool>,
    pub phis: FxHashMap<u32, InstId>,
    pub late_stores: FxHashMap<Value, InstId>,
    pub grammars: FxHashMap<Op, &'static [LogicalOperand]>,
    /// The index of each `OpLabel`.
    labels: FxHashMap<u32, usize>,
    visited: FxHashSet<u32>,
    /// The constructs that some jump leaves (false) or continues (true).
    taken: FxHashSet<(ConstructId, bool)>,
    /// What a branch to a label of an open construct is.
    targets: FxHashMap<u32, Jump>,
    /// For the block around an open case, the label of the case that it falls through to.
    fallthroughs: FxHashMap<ConstructId, u32>,
    /// The labels of open switches' cases, each with the index of its switch in `open_cases`.
    case_labels: FxHashMap<u32, usize>,
    open_cases: Vec<ConstructId>,
}

impl Reader<'_> {
    /// Reads a function when it is first called.
    pub(super) fn function(&mut self, caller: &Raw, id: u32) -> Result<FunctionId> {
        let start = match self.entity(id) {
            Entity::Function(function) => return Ok(function),
            Entity::Body(start) => start,
            Entity::Open => return caller.malformed("is recursive"),
            _ => return caller.malformed(format!("needs a function for %{id}")),
        };
        self.ids[id as usize] = Entity::Open;
        let (header, span) = (&self.insts[start], self.span);
        let function = self.module.add_function(&self.name(id), &[], self.ty(header, header.ty)?, span);
        let insts = self.insts.iter().enumerate().skip(start).take_while(|(_, inst)| inst.op != Op::FunctionEnd);
        let mut body = Body {
            id: function,
            function: std::mem::take(&mut self.module.functions[function]),
            block: BlockId::BODY,
            is_open: Vec::new(),
            phis: FxHashMap::default(),
            late_stores: FxHashMap::default(),
            grammars: FxHashMap::default(),
            labels: insts.filter(|(_, inst)| inst.op == Op::Label).map(|(index, inst)| (inst.id, index)).collect(),
            visited: FxHashSet::default(),
            taken: FxHashSet::default(),
            targets: FxHashMap::default(),
            fallthroughs: FxHashMap::default(),
            case_labels: FxHashMap::default(),
            open_cases: Vec::new(),
            reader: self,
        };
        body.read(start)?;
        self.module.functions[function] = body.function;
        (self.ids[id as usize], self.span) = (Entity::Function(function), span);
        Ok(function)
    }
}

impl Body<'_, '_> {
    fn read(&mut self, start: usize) -> Result<()> {
        let header = &self.reader.insts[start];
        for (index, inst) in self.reader.insts.iter().enumerate().skip(start + 1) {
            match inst.op {
                Op::FunctionParameter => {
                    let param = self
                        .function
                        .add_inst(Inst::new(inst.op, self.reader.ty(inst, inst.ty)?, self.reader.span), []);
                    self.function.params.push(param);
                    self.define(index, Value::Inst(param), BlockId::BODY)?;
                }
                Op::Label => {
                    self.in_new_block(header, |body| body.follow(header, inst.id))?;
                    self.place_late_stores();
                    return Ok(());
                }
                _ if self.reader.debug_information(inst)? => {}
                _ => break,
            }
        }
        header.unsupported("a call of a function that has no body")
    }

    pub(super) fn nested<T>(&mut self, inst: &Raw, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.reader.depth == NESTING_DEPTH {
            return inst.unsupported(format!("nesting deeper than {NESTING_DEPTH}"));
        }
        self.reader.depth += 1;
        let result = read(self);
        self.reader.depth -= 1;
        result
    }

    fn in_new_block(&mut self, inst: &Raw, fill: impl FnOnce(&mut Self) -> Result<Jump>) -> Result<BlockId> {
        let block = self.function.add_block();
        let outer = std::mem::replace(&mut self.block, block);
        self.is_open.push(true);
        let jump = self.nested(inst, fill)?;
        if let Jump::Exit(id) | Jump::Continue(id) = jump {
            self.taken.insert((id, jump != Jump::Exit(id)));
        }
        self.function.blocks[block].jump = jump;
        (self.is_open[block.index()], self.block) = (false, outer);
        Ok(block)
    }

    /// Appends a construct, whose kind is set once its blocks are read.
    fn begin(&mut self, hint: Hint) -> ConstructId {
        let id = self.function.add_construct(ConstructKind::Block { body: BlockId::BODY }, hint, self.reader.span);
        self.function.blocks[self.block].nodes.push(Node::Construct(id));
        id
    }

    fn with_target<T>(&mut self, label: u32, jump: Jump, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.targets.insert(label, jump);
        let result = read(self);
        match outer {
            Some(outer) => self.targets.insert(label, outer),
            None => self.targets.remove(&label),
        };
        result
    }

    fn start_of(&self, branch: &Raw, label: u32) -> Result<usize> {
        self.labels
            .get(&label)
            .map_or_else(|| branch.malformed(format!("needs a label for %{label}")), |&start| Ok(start))
    }

    fn is_target(&self, label: u32) -> bool {
        self.targets.contains_key(&label) || self.case_labels.contains_key(&label)
    }

    /// Reads blocks into the current one, from `label` until control leaves for an open construct.
    fn follow(&mut self, branch: &Raw, label: u32) -> Result<Jump> {
        let mut next = Err(label);
        loop {
            next = match next {
                Ok(jump) => return Ok(jump),
                Err(label) => match (self.targets.get(&label), self.case_labels.get(&label)) {
                    (Some(&jump), _) => Ok(jump),
                    (_, Some(&switch)) => {
                        self.fallthroughs.insert(self.open_cases[switch], label);
                        Ok(Jump::Exit(self.open_cases[switch]))
                    }
                    _ => self.enter(branch, label)?,
                },
            };
        }
    }

    fn follow_from(&mut self, branch: &Raw, step: Step) -> Result<Jump> {
        step.or_else(|label| self.follow(branch, label))
    }

    /// Reads one block, or the whole construct that it heads.
    fn enter(&mut self, branch: &Raw, label: u32) -> Result<Step> {
        let (start, insts) = (self.start_of(branch, label)?, self.reader.insts);
        if !self.visited.insert(label) {
            return insts[start].malformed("is reached in a way that is not structured");
        }
        let ends_block = |inst: &Raw| {
            rspirv::grammar::reflect::is_block_terminator(inst.op) || matches!(inst.op, Op::Label | Op::FunctionEnd)
        };
        let end = start + 1 + insts[start + 1..].iter().take_while(|inst| !ends_block(inst)).count();
        let merge = insts[start..end].iter().rfind(|inst| matches!(inst.op, Op::LoopMerge | Op::SelectionMerge));
        let Some(merge) = merge.filter(|merge| merge.op == Op::LoopMerge) else {
            return self.contents(start, end, merge);
        };

        let (exit, continuing) = (merge.args[0], merge.args[1]);
        let id = self.begin([Hint::None, Hint::Unroll, Hint::DontUnroll, Hint::None][merge.args[2] as usize & 3]);
        self.function.constructs[id].kind = self.with_target(exit, Jump::Exit(id), |this| {
            let body = this.with_target(continuing, Jump::Continue(id), |this| {
                this.in_new_block(merge, |this| {
                    this.contents(start, end, None).and_then(|step| this.follow_from(merge, step))
                })
            })?;
            let is_reached = this.taken.contains(&(id, true));
            let continuing = this.with_target(label, Jump::Repeat, |this| {
                this.in_new_block(
                    merge,
                    |this| if is_reached { this.follow(merge, continuing) } else { Ok(Jump::Repeat) },
                )
            })?;
            Ok(ConstructKind::Loop { body, continuing })
        })?;
        Ok(self.after(id, exit))
    }

    /// Goes on at a construct's merge block. One that nothing reaches may use values that were never made.
    fn after(&self, id: ConstructId, merge: u32) -> Step {
        if self.taken.contains(&(id, false)) { Err(merge) } else { Ok(Jump::Unreachable) }
    }

    fn contents(&mut self, start: usize, end: usize, selection: Option<&Raw>) -> Result<Step> {
        let insts = self.reader.insts;
        for index in (start + 1..end).filter(|&index| !matches!(insts[index].op, Op::LoopMerge | Op::SelectionMerge)) {
            self.instruction(index)?;
        }
        let (from, last) = (insts[start].id, &insts[end]);
        Ok(Ok(match last.op {
            Op::Branch => {
                self.feed_phis(from, self.start_of(last, last.args[0])?)?;
                return Ok(Err(last.args[0]));
            }
            Op::BranchConditional => return self.conditional(from, last, selection),
            Op::Switch => match selection {
                Some(merge) => return self.switch(from, last, merge.args[0]),
                None => return last.malformed("has no merge instruction"),
            },
            Op::Return | Op::ReturnValue => {
                let value = last.args.first().map(|&id| self.value(last, id)).transpose()?;
                if value.map_or(Type::VOID, |value| self.type_of(value)) != self.function.return_type {
                    return last.malformed("does not agree with its function's type");
                }
                self.function.blocks[self.block].args.extend(value);
                Jump::Return
            }
            Op::Unreachable => Jump::Unreachable,
            Op::Kill | Op::TerminateInvocation => {
                self.append(last.op, Type::VOID, &[]);
                Jump::Halt
            }
            Op::Label | Op::FunctionEnd => return last.malformed("follows a block that does not end"),
            op => return last.unsupported(format!("Op{op:?}")),
        }))
    }

    fn conditional(&mut self, from: u32, branch: &Raw, selection: Option<&Raw>) -> Result<Step> {
        let (condition, labels) = (self.value(branch, branch.args[0])?, [branch.args[1], branch.args[2]]);
        if self.type_of(condition) != Type::BOOL {
            return branch.malformed("needs a boolean");
        }
        for label in labels {
            self.feed_phis(from, self.start_of(branch, label)?)?;
        }
        // Without a merge instruction one way leaves a construct, and the other serves as the merge block.
        let rank = |label: &u32| (!self.is_target(*label), self.targets.get(label) == Some(&Jump::Repeat));
        let (merge, control) = match selection {
            Some(merge) => (merge.args[0], merge.args[1]),
            None => (std::cmp::max_by_key(labels[0], labels[1], rank), 0),
        };
        let id = self.begin([Hint::None, Hint::Flatten, Hint::DontFlatten, Hint::None][control as usize & 3]);
        self.function.constructs[id].kind = self.with_target(merge, Jump::Exit(id), |this| {
            let then = this.in_new_block(branch, |this| this.follow(branch, labels[0]))?;
            if labels[0] == labels[1] {
                return Ok(ConstructKind::Block { body: then });
            }
            let otherwise = this.in_new_block(branch, |this| this.follow(branch, labels[1]))?;
            Ok(ConstructKind::If { condition, then, otherwise })
        })?;
        Ok(self.after(id, merge))
    }

    fn switch(&mut self, from: u32, switch: &Raw, merge: u32) -> Result<Step> {
        let selector = self.value(switch, switch.args[0])?;
        let &TypeKind::Int { width, .. } = self.reader.module.kind(self.type_of(selector)) else {
            return switch.malformed("needs an integer");
        };
        let pairs = switch.args[2..].chunks_exact(width.div_ceil(32) as usize + 1);
        if !pairs.remainder().is_empty() {
            return switch.malformed("has a case without a label");
        }
        let mut cases = vec![(switch.args[1], Case { values: Vec::new(), is_default: true, body: BlockId::BODY })];
        let mut positions = FxHashMap::from_iter([(switch.args[1], 0)]);
        for (&label, words) in pairs.filter_map(<[u32]>::split_last).filter(|pair| *pair.0 != switch.args[1]) {
            let position = *positions.entry(label).or_insert_with(|| {
                cases.push((label, Case { values: Vec::new(), is_default: false, body: BlockId::BODY }));
                cases.len() - 1
            });
            cases[position].1.values.push(
                words.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word)) & u64::MAX >> (64 - width),
            );
        }
        for &(label, _) in &cases {
            self.feed_phis(from, self.start_of(switch, label)?)?;
        }
        let id = self.begin(Hint::None);
        let mut successors = vec![None; cases.len()];
        self.with_target(merge, Jump::Exit(id), |this| {
            let own: FxHashSet<u32> = cases.iter().map(|case| case.0).filter(|&label| !this.is_target(label)).collect();
            this.case_labels.extend(own.iter().map(|&label| (label, this.open_cases.len())));
            for ((label, case), successor) in cases.iter_mut().zip(&mut successors) {
                let next;
                (case.body, next) = this.case(switch, *label, own.contains(label))?;
                *successor = next.map(|label| positions[&label]);
            }
            own.iter().for_each(|label| _ = this.case_labels.remove(label));
            Ok(())
        })?;
        // A case must come right before the one that it falls through to.
        let followers: FxHashSet<usize> = successors.iter().flatten().copied().collect();
        let chains = (0..cases.len()).filter(|first| !followers.contains(first));
        let order = chains.flat_map(|first| std::iter::successors(Some(first), |&case| successors[case]));
        let ordered: Vec<Case> = order.take(cases.len() + 1).map(|case| cases[case].1.clone()).collect();
        if ordered.len() != cases.len() || followers.len() != successors.iter().flatten().count() {
            return switch.malformed("has cases that fall through in no single order");
        }
        self.function.constructs[id].kind = match &ordered[..] {
            [only] => ConstructKind::Block { body: only.body },
            _ => ConstructKind::Switch { selector, cases: ordered },
        };
        Ok(self.after(id, merge))
    }

    /// Reads a case, and gives the label that it falls through to.
    fn case(&mut self, switch: &Raw, label: u32, is_own: bool) -> Result<(BlockId, Option<u32>)> {
        // Falling through from a nested construct is leaving a block around the case.
        let wrapper =
            self.function.add_construct(ConstructKind::Block { body: BlockId::BODY }, Hint::None, self.reader.span);
        self.open_cases.push(wrapper);
        let body = self.in_new_block(switch, |this| {
            let step = if is_own { this.enter(switch, label)? } else { Err(label) };
            this.follow_from(switch, step)
        })?;
        self.open_cases.pop();
        self.function.constructs[wrapper].kind = ConstructKind::Block { body };
        let Some(next) = self.fallthroughs.remove(&wrapper) else { return Ok((body, None)) };
        let outer = self.in_new_block(switch, |this| {
            this.function.blocks[this.block].nodes.push(Node::Construct(wrapper));
            Ok(Jump::Fallthrough)
        })?;
        Ok((outer, Some(next)))
    }
}
