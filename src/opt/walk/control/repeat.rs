//! Loops that stay loops. One is kept only if a walk of it has changed nothing but what its header has phis for.

use super::carried::{Header, Shapes};
use super::{Edge, Flow, Goal, Values};
use crate::ir::{Args, BlockId, Construct, ConstructId, ConstructKind, Jump, Value};
use crate::opt::walk::variables::Mark;

#[derive(Clone, Copy)]
pub enum LoopPart {
    Body,
    Continuing,
}

/// How far a walk of a loop may correct the shapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    /// They are a guess, which may also be too wide.
    Narrowing,
    Widening,
    /// All that the loop might change is taken to change.
    Blunt,
}

/// How one walk of a loop ended. Unless it is done, the caller must go back to a checkpoint.
pub enum Attempt {
    Done(Values),
    Widened,
    Narrowed,
    NeverRepeats,
}

/// Walks the naive loop `id` once, taking it to change what `shapes` says, and corrects those where that was wrong.
pub fn try_rolled<'a, H: AsMut<Flow<'a>>>(
    host: &mut H,
    (id, naive): (ConstructId, &Construct),
    shapes: &mut Shapes,
    care: Care,
    walk: impl Fn(&mut H, LoopPart),
) -> Attempt {
    let flow = host.as_mut();
    flow.code.span = naive.span;
    let outer = flow.code.block;
    flow.begin_target(Goal::Exit(id), false);
    let (body, at_header) = flow.begin_body(shapes);

    flow.begin_region(Goal::Continue(id));
    walk(host, LoopPart::Body);
    let flow = host.as_mut();
    let continues = flow.end_target();
    if !continues.is_straight() && !continues.edges.is_empty() {
        flow.begin_continuing(body, &continues.edges);
    }
    if flow.is_open {
        flow.begin_region(Goal::Repeat);
        walk(host, LoopPart::Continuing);
        host.as_mut().end_region();
    }

    let flow = host.as_mut();
    let repeats = flow.is_open;
    let mut back_args = if repeats { flow.back_args(shapes, at_header, care) } else { None };
    let mut continuing = flow.code.block;
    flow.code.hide(continuing, 0);
    flow.code.hide(body, 0);
    if continues.is_straight() {
        // The continuing block's code lies in the body, whose values get out only as arguments.
        let join = flow.merge(&[Edge { args: back_args.clone().unwrap_or_default(), ..Edge::bare(body) }]);
        continuing = flow.code.add_block();
        flow.code.block_mut(body).args = join.args.into_iter().next().unwrap_or_default();
        flow.code.block_mut(continuing).params = join.phis;
        back_args = back_args.and(Some(join.results));
    }
    flow.code.hide_params(body);
    flow.code.hide_params(continuing);
    let exits = flow.end_target();
    flow.code.block = outer;

    let Some(back_args) = back_args else { return if repeats { Attempt::Widened } else { Attempt::NeverRepeats } };
    if care == Care::Narrowing && flow.narrow(shapes, body, &back_args) {
        return Attempt::Narrowed;
    }
    let end = flow.code.block_mut(continuing);
    (end.jump, end.args) = (Jump::Repeat, Args::from_slice(&back_args));
    flow.code.span = naive.span;
    let (made, results) = flow.close(ConstructKind::Loop { body, continuing }, naive.hint, &exits.edges);
    for edge in &continues.edges {
        flow.code.block_mut(edge.block).jump = Jump::Continue(made);
    }
    Attempt::Done(results)
}

impl Flow<'_> {
    /// Starts the body, in which what the loop changes has phis. Returns it, and a mark of the variables there.
    fn begin_body(&mut self, shapes: &mut Shapes) -> (BlockId, Mark) {
        let (mut header, mut replaced) = (Header::default(), Vec::new());
        for (id, shape) in &mut shapes.list {
            let entry = self.variables[*id].value;
            replaced.extend(self.code.settings.debug.then_some((*id, entry)));
            self.variables.assign(*id, shape.enter(&mut self.code, entry, &mut header));
        }
        let body = self.begin_block();
        // An earlier iteration may have written anything.
        self.code.touch_memory();
        let block = self.code.block_mut(body);
        (block.params, block.entry_args) = (header.params, header.entry_args);
        replaced.sort_by_key(|&(id, _)| id);
        replaced.into_iter().for_each(|(id, old)| self.variables.describe_change(&mut self.code, id, old));
        (body, self.variables.mark())
    }

    fn begin_continuing(&mut self, body: BlockId, edges: &[Edge]) {
        self.code.hide(body, 0);
        let continuing = self.begin_block();
        let join = self.merge(edges);
        self.code.block_mut(continuing).params = join.phis;
        edges.iter().zip(join.args).for_each(|(edge, args)| self.code.block_mut(edge.block).args = args);
    }

    /// The values of the header's phis in the next iteration. `None` if the shapes had to grow.
    fn back_args(&mut self, shapes: &mut Shapes, at_header: Mark, care: Care) -> Option<Values> {
        let mut grew = false;
        for (id, old) in self.variables.replaced_since(at_header) {
            grew |= shapes.of(id).widen(&mut self.code, old, self.variables[id].value, care == Care::Blunt);
        }
        let mut args = Values::new();
        for (id, shape) in shapes.list.iter().filter(|_| !grew) {
            shape.bind(&mut self.code, self.variables[*id].value, &mut args);
        }
        (!grew).then_some(args)
    }

    /// Drops the phis that never change, as where only dead code stores. Returns whether any went.
    fn narrow(&self, shapes: &mut Shapes, body: BlockId, back_args: &[Value]) -> bool {
        if shapes.list.iter().any(|(_, shape)| shape.has_resource()) {
            return false;
        }
        let body = &self.code.function().blocks[body];
        let carried = body.params.iter().zip(&body.entry_args).zip(back_args);
        let mut unchanged = carried.map(|((&param, &entry), &back)| back == Value::Inst(param) || back == entry);
        shapes.list.iter_mut().fold(false, |any, (_, shape)| shape.narrow(&mut unchanged) | any)
    }
}
