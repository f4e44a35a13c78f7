//! Loops: unrolled where there is a [`Motive`] and the count is known, and otherwise given a phi for what they change.

use super::control::{self, Attempt, Care, Goal, LoopPart, Shape, Shapes};
use super::identity::{LoopKey, VariableKey};
use super::lessons::RolledLoop;
use super::variables::variable_of;
use super::{Path, Values, Walker, few};
use crate::ir::{BlockId, ConstructId, ConstructKind, Function, Hint, Jump, Node, Op, Value};
use crate::limits;
use crate::opt::stores::{Search, Stored};

/// After this many walks of one loop, all that it might change is taken to change.
const CAREFUL_WALKS: usize = 6;
/// A store of a whole aggregate with more leaves than this is likely to leave some as they were.
const GUESSED_LEAVES: u32 = 32;
/// A loop with no plain test is taken to be uncounted once its copies have made this many conditional exits.
const UNTESTED_EXITS: usize = 64;

/// Why a loop is to be unrolled. Each justifies at least what those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Motive {
    /// It has `[unroll]`, which the driver sees too if the loop stays.
    Hint,
    /// Constant indices would turn a table into its values. Drivers put a table in memory before they unroll.
    Lookup,
    /// Constant indices would keep an array out of memory, or spare a `switch` or a capability.
    Promotion,
    /// An operand must be a constant.
    Legality,
}

impl Motive {
    /// How many instructions the copies may have, counting those that turn out to be dead.
    fn allowance(self) -> usize {
        match self {
            Motive::Hint => 512,
            Motive::Lookup | Motive::Promotion => 2048,
            Motive::Legality => limits::UNROLLED_INSTRUCTIONS,
        }
    }
}

/// What earlier walks of a loop have found.
#[derive(Default)]
pub(super) struct LoopMemo {
    stays_rolled: bool,
    /// It could be unrolled, but that takes a stronger motive.
    is_not_worth_it: bool,
    never_repeats: bool,
    shapes: Option<Vec<(VariableKey, Shape)>>,
}

impl LoopMemo {
    /// Once a loop around it is unrolled, its count may be known.
    pub fn reconsider(&mut self) {
        (self.stays_rolled, self.is_not_worth_it) = (false, false);
    }

    /// Values belong to one walk of the function.
    pub fn outlives_walk(&self) -> bool {
        !self.shapes.iter().flatten().any(|(_, shape)| shape.has_resource())
    }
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
    /// Its copies would be large, or an iteration may be left early or holds a loop, so that they tend to be no faster.
    NotWorthIt,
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
    pub(super) fn walk_loop(&mut self, id: ConstructId, body: BlockId, continuing: BlockId) -> Values {
        let the_loop = Loop { id, body, continuing };
        match self.frame.source.constructs[id].hint {
            Hint::Unroll => self.learning(|walker| walker.walk_by_memo(the_loop)),
            _ => self.walk_by_memo(the_loop),
        }
    }

    fn walk_by_memo(&mut self, the_loop: Loop) -> Values {
        let key = LoopKey(self.frame.copy, the_loop.id);
        let mut memo = self.lessons.loops.remove(&key).unwrap_or_default();
        let left_to_driver = self.lessons.left_to_driver.len();
        let results =
            self.unroll_if_asked(the_loop, key, &mut memo).unwrap_or_else(|| self.walk_rolled(the_loop, &mut memo));
        self.lessons.left_to_driver.truncate(left_to_driver);
        self.lessons.loops.insert(key, memo);
        results
    }

    fn unroll_if_asked(&mut self, the_loop: Loop, key: LoopKey, memo: &mut LoopMemo) -> Option<Values> {
        let hint = self.frame.source.constructs[the_loop.id].hint;
        if hint == Hint::DontUnroll || memo.stays_rolled {
            return None;
        }
        let is_hinted = hint == Hint::Unroll;
        let by_hint = || (is_hinted && !is_geometric(self.frame.source, the_loop.continuing)).then_some(Motive::Hint);
        if let Some(motive) = self.lessons.motive_for(key).or_else(by_hint).filter(|_| !memo.is_not_worth_it) {
            match self.try_unrolled(the_loop, limits::UNROLLED_ITERATIONS, motive) {
                Ok(results) => return Some(results),
                Err(Refusal::NotWorthIt) => memo.is_not_worth_it = true,
                Err(Refusal::Uncounted) => memo.stays_rolled = true,
            }
        }
        if !memo.stays_rolled {
            self.lessons.left_to_driver.push(RolledLoop { key, is_hinted, since: self.lessons.now() });
        }
        None
    }

    fn walk_rolled(&mut self, the_loop: Loop, memo: &mut LoopMemo) -> Values {
        if memo.never_repeats {
            if let Ok(results) = self.try_unrolled(the_loop, 1, Motive::Legality) {
                return results;
            }
            memo.never_repeats = false;
        } else if let Some(results) = self.try_skipping(the_loop) {
            return results;
        }
        let mut is_guess = memo.shapes.is_none();
        let mut shapes = match memo.shapes.take() {
            Some(known) => self.recall_shapes(known),
            None => self.guess_shapes(the_loop),
        };
        let naive = (the_loop.id, &self.frame.source.constructs[the_loop.id]);
        let walk = |walker: &mut Self, part| match part {
            LoopPart::Body => walker.walk_block(the_loop.body),
            LoopPart::Continuing => walker.walk_block(the_loop.continuing),
        };
        for walks in 0.. {
            let care = match walks {
                ..CAREFUL_WALKS if is_guess => Care::Narrowing,
                ..CAREFUL_WALKS => Care::Widening,
                _ => Care::Blunt,
            };
            let checkpoint = self.flow.checkpoint();
            match control::try_rolled(self, naive, &mut shapes, care, walk) {
                Attempt::Done(results) => {
                    self.flow.commit(checkpoint);
                    let keyed = shapes.list.into_iter().map(|(id, shape)| (self.flow.variables[id].key, shape));
                    memo.shapes = Some(keyed.collect());
                    return results;
                }
                Attempt::Widened => self.flow.restore(checkpoint),
                Attempt::Narrowed => {
                    self.flow.restore(checkpoint);
                    is_guess = false;
                }
                Attempt::NeverRepeats => {
                    self.flow.restore(checkpoint);
                    memo.never_repeats = true;
                    break;
                }
            }
        }
        // What is known on entry is no less than what was known in that walk, so only a limit can stop this.
        self.try_unrolled(the_loop, 1, Motive::Legality).unwrap_or_else(|_| {
            self.flow.code.budget.spend(limits::OPTIMIZER_STEPS);
            self.flow.code.afford(0);
            self.flow.abandon();
            Values::new()
        })
    }

    /// Walks the loop's first test, which is all there is to do if that is known to fail.
    fn try_skipping(&mut self, the_loop: Loop) -> Option<Values> {
        let source = self.frame.source;
        let (position, _) = exit_test(source, the_loop.id, the_loop.body)?;
        let is_cheap = |&node: &Node| matches!(node, Node::Inst(inst) if source.insts[inst].op != Op::FunctionCall);
        if !source.blocks[the_loop.body].nodes[..position].iter().all(is_cheap) {
            return None;
        }
        let checkpoint = self.flow.checkpoint();
        self.flow.begin_region(Goal::Exit(the_loop.id));
        self.walk_nodes(the_loop.body, position + 1);
        if self.flow.is_open() {
            self.flow.restore(checkpoint);
            return None;
        }
        let results = self.flow.end_region();
        self.flow.commit(checkpoint);
        Some(results)
    }

    fn try_unrolled(&mut self, the_loop: Loop, most: usize, motive: Motive) -> Result<Values, Refusal> {
        let was_unrolling = std::mem::replace(&mut self.is_unrolling, true);
        let outcome = self.walk_copies(the_loop, most, motive);
        self.is_unrolling = was_unrolling;
        outcome
    }

    fn walk_copies(&mut self, the_loop: Loop, most: usize, motive: Motive) -> Result<Values, Refusal> {
        let source = self.frame.source;
        let test =
            exit_test(source, the_loop.id, the_loop.continuing).or(exit_test(source, the_loop.id, the_loop.body));
        let (checkpoint, size) = (self.flow.checkpoint(), self.flow.code.function().insts.len());
        self.flow.begin_region(Goal::Exit(the_loop.id));
        let mut refusal = Refusal::Uncounted;
        // The last pass only fails the test.
        for _ in 0..=most {
            let (constructs, mut is_irregular) = (self.flow.code.function().constructs.len(), false);
            for (goal, block) in [(Goal::Continue(the_loop.id), the_loop.body), (Goal::Repeat, the_loop.continuing)] {
                if self.flow.is_open() {
                    self.flow.begin_region(goal);
                    self.walk_block(block);
                    is_irregular |= self.flow.edge_count() > 1;
                    self.flow.end_region();
                }
            }
            if !self.flow.is_open() {
                self.flow.code.span = source.constructs[the_loop.id].span;
                let results = self.flow.end_region();
                self.flow.commit(checkpoint);
                return Ok(results);
            }
            let is_counted = match test {
                Some((_, condition)) => self.flow.code.module.as_u32(self.translate(condition)).is_some(),
                None => self.flow.edge_count() < UNTESTED_EXITS,
            };
            let made = self.flow.code.function();
            if !is_counted || most == 1 {
                break;
            }
            let mut inner = made.constructs.iter().skip(constructs);
            let has_loop = inner.any(|inner| matches!(inner.kind, ConstructKind::Loop { .. }));
            is_irregular |= has_loop || self.flow.has_left_since(&checkpoint);
            if motive <= Motive::Lookup && is_irregular || made.insts.len() - size > motive.allowance() {
                refusal = Refusal::NotWorthIt;
                break;
            }
        }
        self.flow.restore(checkpoint);
        Err(refusal)
    }

    fn recall_shapes(&mut self, known: Vec<(VariableKey, Shape)>) -> Shapes {
        let mut shapes = Shapes::default();
        for (key, shape) in known {
            if let Some(id) = self.flow.variables.find(key) {
                *shapes.of(id) = shape;
            }
        }
        shapes
    }

    /// The scalars, vectors and matrices that the loop and its callees visibly store to.
    fn guess_shapes(&mut self, the_loop: Loop) -> Shapes {
        let mut search = Search::new(self.naive, self.flow.code.module, self.frame.source);
        search.scan(&[the_loop.body, the_loop.continuing]);
        let Search { found, steps, .. } = search;
        self.flow.code.budget.spend((steps + found.len()) / 8);
        let mut shapes = Shapes::default();
        for stored in &found {
            self.guess_store(stored, &mut shapes);
        }
        shapes
    }

    fn guess_store(&mut self, stored: &Stored, shapes: &mut Shapes) -> Option<()> {
        let (id, first) = variable_of(&self.flow.code, self.translate(stored.root))?;
        // Of the pointers that the loop itself defines, the frame holds nothing or something stale.
        if !self.flow.variables.is_in_scope(id) {
            return None;
        }
        let (code, variable) = (&self.flow.code, &self.flow.variables[id]);
        let first = first.iter().map(|index| index.value().and_then(|index| code.module.as_u32(index)));
        let path: Path = few(first.map(|index| index.unwrap_or(u32::MAX)).chain(stored.path.iter().copied()));
        if variable.cells.iter().any(|cell| path.starts_with(&cell.path) || cell.path.starts_with(&path)) {
            return None;
        }
        let (code, mut ty, mut counts) = (&mut self.flow.code, variable.ty, Path::new());
        for &index in &path {
            let Some(count) = code.split_count(ty) else { break };
            counts.push((index < count).then_some(count)?);
            ty = code.module.part_type(ty, index);
        }
        if code.facts_of(ty).leaves > GUESSED_LEAVES {
            return None;
        }
        let mut shape = shapes.of(id);
        for (&count, &index) in counts.iter().zip(&path) {
            shape = &mut shape.parts(count)?[index as usize];
        }
        shape.cover(code, ty);
        Some(())
    }
}
