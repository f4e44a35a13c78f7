//! Moves each node down to its first use where that cannot raise register pressure.

use super::{Op, Program, Value};
use crate::gen12::isa::Opcode;
use crate::sorting::CompactSort;

/// The bytes of registers that may hold values from before a loop, only so that it need not compute them.
const HOISTED_BYTES: usize = 192;

impl Program {
    /// With `keeps_quads`, values of single lanes stay out of branches, where a derivative would miss its neighbours.
    pub(super) fn place(&mut self, keeps_quads: bool) {
        self.order = self.with_operands_first(&self.order);
        self.hoist_uniforms();
        // Nodes are numbered as they were made, which `Scope::start` relies on. A node runs just before the node
        // that it is anchored to. A message made since then shares the anchor of its first part.
        let mut first_use: Vec<Option<(Value, u32)>> = vec![None; self.nodes.len()];
        let mut common_scope: Vec<u32> = vec![0; self.nodes.len()];
        let mut anchored = Vec::with_capacity(self.order.len());
        let mut here = Value(u32::MAX);
        for &value in self.order.iter().rev() {
            here = here.min(value);
            let (mut anchor, mut scope) = (here, self[value].scope);
            if let Some((position, user_scope)) = first_use[value.index()] {
                if self.may_sink(value) {
                    let stays_outside = keeps_quads && !self[value].is_uniform;
                    scope = if stays_outside { scope } else { self.outside_loops(scope, common_scope[value.index()]) };
                    anchor = self.position_in(scope, position, user_scope);
                }
                // The address of a combined load may have been made for a later member, in a deeper scope.
                if !self.encloses(scope, common_scope[value.index()]) {
                    scope = self.common(scope, common_scope[value.index()]);
                    anchor = self.position_in(scope, position, user_scope);
                }
                anchor = anchor.min(position);
            }
            self.nodes[value.index()].scope = scope;
            anchored.push((anchor, value));
            for &arg in &self[value].args {
                let known = first_use[arg.index()];
                common_scope[arg.index()] = known.map_or(scope, |_| self.common(common_scope[arg.index()], scope));
                // Of two users with one anchor, that in the outer scope runs first.
                let rank = |(anchor, scope): (Value, u32)| (anchor, self.scopes[scope as usize].depth);
                if known.is_none_or(|known| rank((anchor, scope)) <= rank(known)) {
                    first_use[arg.index()] = Some((anchor, scope));
                }
            }
        }
        anchored.reverse();
        anchored.compact_sort_by_key(|&(anchor, value)| {
            (anchor, self.scopes[self[value].scope as usize].depth, anchor == value)
        });
        self.order = anchored.into_iter().map(|entry| entry.1).collect();
    }

    /// Gives the uniform values that a loop does not change the scope around it, as far as there is room.
    fn hoist_uniforms(&mut self) {
        let mut taken = vec![0; self.scopes.len()];
        for &value in &self.order {
            let node = &self[value];
            let bytes = match node.op {
                _ if !node.is_uniform || !node.op.is_pure() => continue,
                Op::Input(_) | Op::Part(_) => 0,
                // A descriptor that is computed may be valid only where the load is.
                Op::Send(request) if node.args[0] == Value::ZERO => 4 * usize::from(request.results).max(8),
                Op::Send(_) | Op::AssumeUniform => continue,
                _ => 4,
            };
            let parent = |&scope: &u32| (scope != 0).then(|| self.scopes[scope as usize].parent);
            let left = std::iter::successors(Some(node.scope), parent)
                .take_while(|&scope| node.args.iter().all(|&arg| !self.encloses(scope, self[arg].scope)));
            let outermost =
                left.filter(|&scope| self.scopes[scope as usize].is_loop).last().map(|scope| scope as usize);
            if let Some(scope) = outermost.filter(|&scope| taken[scope] + bytes <= HOISTED_BYTES) {
                taken[scope] += bytes;
                self.nodes[value.index()].scope = self.scopes[scope].parent;
            }
        }
    }

    /// Adds the operands that are missing from `order`, or come too late in it, before their first user.
    fn with_operands_first(&self, order: &[Value]) -> Vec<Value> {
        let mut is_placed: Vec<bool> =
            self.nodes.iter().map(|node| matches!(node.op, Op::Const(_) | Op::Undefined)).collect();
        let (mut result, mut stack) = (Vec::with_capacity(order.len()), Vec::new());
        for &root in order {
            stack.push(root);
            while let Some(&value) = stack.last() {
                match self[value].args.iter().find(|arg| !is_placed[arg.index()]) {
                    Some(&arg) => stack.push(arg),
                    None if std::mem::replace(&mut is_placed[value.index()], true) => _ = stack.pop(),
                    None => result.push(value),
                }
            }
        }
        result
    }

    fn may_sink(&self, value: Value) -> bool {
        let node = &self[value];
        let is_costly = |arg: &&Value| !self[**arg].is_uniform && !matches!(self[**arg].op, Op::Input(_));
        match node.op {
            // A flag is best set just before it is needed.
            Op::Compare(..) => true,
            Op::Alu(Opcode::And | Opcode::Or, _)
                if node.args.iter().all(|&arg| matches!(self[arg].op, Op::Compare(..))) =>
            {
                false
            }
            Op::Part(_) => node.is_uniform,
            Op::AssumeUniform => false,
            op => op.is_pure() && node.args.iter().filter(is_costly).count() <= 1,
        }
    }

    fn common(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            let deeper = if self.scopes[a as usize].depth > self.scopes[b as usize].depth { &mut a } else { &mut b };
            *deeper = self.scopes[*deeper as usize].parent;
        }
        a
    }

    /// The deepest scope on the way from `outer` to `inner` that is not in one more loop.
    fn outside_loops(&self, outer: u32, inner: u32) -> u32 {
        let (mut scope, mut best) = (inner, inner);
        while self.scopes[scope as usize].depth > self.scopes[outer as usize].depth {
            let entered = self.scopes[scope as usize];
            scope = entered.parent;
            if entered.is_loop {
                best = scope;
            }
        }
        best
    }

    /// The last place in `scope` itself that precedes `position`, which lies in the scope `inner`.
    fn position_in(&self, scope: u32, mut position: Value, mut inner: u32) -> Value {
        while inner != scope && inner != 0 {
            (position, inner) = (self.scopes[inner as usize].start, self.scopes[inner as usize].parent);
        }
        position
    }
}
