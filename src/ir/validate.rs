//! Checks the rules of structure that every pass must keep. Debug builds run it after each one.

use super::{BlockId, ConstructId, ConstructKind, Function, InstId, Jump, Module, Node, Op, Type, Value};

/// Says which rule a function breaks, if any. Operand types are left to `spirv-val`.
pub(crate) fn validate(module: &Module, function: &Function) -> Result<(), String> {
    let (visible, seen) = (vec![false; function.insts.len()], vec![false; function.blocks.len()]);
    let mut validator = Validator { module, function, visible, seen, open: Vec::new() };
    validator.show(&function.params, true);
    validator.show(&function.variables, true);
    validator.block(BlockId::BODY, None)
}

struct Validator<'a> {
    module: &'a Module,
    function: &'a Function,
    visible: Vec<bool>,
    seen: Vec<bool>,
    open: Vec<ConstructId>,
}

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint()) }
}

impl Validator<'_> {
    fn show(&mut self, ids: &[InstId], is_visible: bool) {
        ids.iter().for_each(|id| self.visible[id.index()] = is_visible);
    }

    fn uses(&self, values: impl IntoIterator<Item = Value>) -> Result<(), String> {
        match values.into_iter().find(|value| matches!(value, Value::Inst(id) if !self.visible[id.index()])) {
            Some(value) => Err(format!("{value:?} is used where it is not visible")),
            None => Ok(()),
        }
    }

    fn passes(&self, args: &[Value], phis: &[InstId]) -> Result<(), String> {
        self.uses(args.iter().copied())?;
        let given = args.iter().map(|&arg| self.module.type_in(self.function, arg));
        require(given.eq(phis.iter().map(|&phi| self.function.insts[phi].ty)), || {
            format!("{args:?} do not fit {phis:?}")
        })
    }

    /// `next` is the block that a `Repeat` or `Fallthrough` leads to, with the one of these that may end this block.
    fn block(&mut self, id: BlockId, next: Option<(Jump, BlockId)>) -> Result<(), String> {
        let function = self.function;
        let block = &function.blocks[id];
        require(!std::mem::replace(&mut self.seen[id.index()], true), || format!("{id:?} has two places"))?;
        self.show(&block.params, true);
        for &node in &block.nodes {
            match node {
                Node::Inst(inst) => {
                    let is_placeable =
                        !matches!(function.insts[inst].op, Op::Phi | Op::Variable | Op::FunctionParameter);
                    require(is_placeable && !self.visible[inst.index()], || format!("{inst:?} is misplaced"))?;
                    self.uses(function.values_of(inst))?;
                    self.show(&[inst], true);
                }
                Node::Construct(construct) => self.construct(construct)?,
            }
        }
        self.jump(id, next)?;
        self.show(&block.params, false);
        for &node in &block.nodes {
            match node {
                Node::Inst(inst) => self.show(&[inst], false),
                Node::Construct(construct) => self.show(&function.constructs[construct].results, false),
            }
        }
        Ok(())
    }

    fn jump(&self, id: BlockId, next: Option<(Jump, BlockId)>) -> Result<(), String> {
        let function = self.function;
        let block = &function.blocks[id];
        let stray = || Err(format!("{id:?} cannot end with {:?}", block.jump));
        match (block.jump, next) {
            (Jump::Exit(target), _) if self.open.contains(&target) => {
                self.passes(&block.args, &function.constructs[target].results)
            }
            (Jump::Continue(target), _) if self.open.contains(&target) => match function.constructs[target].kind {
                ConstructKind::Loop { continuing, .. } => self.passes(&block.args, &function.blocks[continuing].params),
                _ => stray(),
            },
            (jump, Some((allowed, next))) if jump == allowed => self.passes(&block.args, &function.blocks[next].params),
            (Jump::Return, _) if block.args.len() == usize::from(function.return_type != Type::VOID) => {
                self.uses(block.args.iter().copied())
            }
            (Jump::Halt, _) if matches!(block.nodes.last(), Some(Node::Inst(_))) => Ok(()),
            (Jump::Unreachable, _) => Ok(()),
            _ => stray(),
        }
    }

    fn construct(&mut self, id: ConstructId) -> Result<(), String> {
        let function = self.function;
        let construct = &function.constructs[id];
        let blocks = construct.blocks();
        self.uses(construct.scrutinee())?;
        self.open.push(id);
        for (index, &block) in blocks.iter().enumerate() {
            let next = match construct.kind {
                ConstructKind::Loop { body, .. } if block != body => {
                    self.show(&function.blocks[body].params, true);
                    self.block(block, Some((Jump::Repeat, body)))?;
                    self.show(&function.blocks[body].params, false);
                    continue;
                }
                ConstructKind::Switch { .. } => blocks.get(index + 1).map(|&next| (Jump::Fallthrough, next)),
                _ => None,
            };
            self.passes(&function.blocks[block].entry_args, &function.blocks[block].params)?;
            self.block(block, next)?;
        }
        self.open.pop();
        self.show(&construct.results, true);
        Ok(())
    }
}
