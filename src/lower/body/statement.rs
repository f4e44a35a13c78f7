//! Statements and local variables.

use super::{Body, Breakable};
use crate::diagnostic::Code;
use crate::interface::Layout;
use crate::ir::{self, Flags, Value};
use crate::lower::emitter::Traits;
use crate::lower::places::{Place, Root};
use crate::lower::queries::{has_own_storage, has_semantic, hint, is_relaxed, root_variable};
use crate::sema::{Attribute, Case, ExprId, List, ObjectKind, StmtId, StmtKind, Storage, Type, TypeId, VariableId};

impl Body<'_, '_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let program = self.program;
        self.b.span = program[id].span;
        match program[id].kind {
            StmtKind::Block(statements) => {
                if self.options.debug.rich {
                    self.b.lexical_scope(program[id].span);
                }
                self.statements(&program[statements]);
            }
            StmtKind::Expr(expr) => self.discard(expr),
            StmtKind::Declare(variable) => self.declare(variable, false),
            StmtKind::If { .. } => self.branches(id),
            StmtKind::Loop { condition, step, body, test_first, attributes } => {
                let construct = self.b.begin_loop(hint(self.program, attributes));
                self.frame.breakable.push(Breakable { construct, is_loop: true });
                self.test(condition.filter(|_| test_first), construct);
                self.statement(body);
                self.b.begin_continuing();
                if let Some(step) = step {
                    self.discard(step);
                }
                self.test(condition.filter(|_| !test_first), construct);
                self.frame.breakable.pop();
                self.b.end();
            }
            StmtKind::Switch { selector, cases, attributes } => self.switch(selector, &program[cases], attributes),
            StmtKind::Break => {
                if let Some(&Breakable { construct, .. }) = self.frame.breakable.last() {
                    self.b.exit(construct);
                }
            }
            StmtKind::Continue => {
                if let Some(&Breakable { construct, .. }) = self.frame.breakable.iter().rfind(|outer| outer.is_loop) {
                    self.b.continue_loop(construct);
                }
            }
            StmtKind::Return(result) => {
                let value = result.map(|result| self.value(result));
                let ty = self.b.function().return_type;
                let mut value = (ty != ir::Type::VOID).then(|| value.unwrap_or_else(|| self.b.undef(ty)));
                if let Some((value, declared)) = value.as_mut().zip(self.frame.result) {
                    *value = self.b.marked(*value, declared.ty, self.b.stated_by(&declared));
                }
                self.b.ret(value);
            }
            StmtKind::Discard => self.entry.discard_pixel(self.b),
        }
    }

    fn statements(&mut self, statements: &[StmtId]) {
        for &statement in statements {
            self.statement(statement);
        }
    }

    fn test(&mut self, condition: Option<ExprId>, construct: ir::ConstructId) {
        if let Some(condition) = condition {
            let condition = self.value(condition);
            self.b.exit_unless(condition, construct);
        }
    }

    /// An `if`, and each `else if` after it.
    fn branches(&mut self, first: StmtId) {
        let (mut next, mut open) = (Some(first), 0);
        while let Some(id) = next {
            let StmtKind::If { condition, then, otherwise, attributes } = self.program[id].kind else {
                self.statement(id);
                break;
            };
            self.b.span = self.program[id].span;
            let tested = self.value(condition);
            if let Some(holds) = self.program.verdict(condition) {
                next = if holds { Some(then) } else { otherwise };
                continue;
            }
            self.b.begin_if(tested, hint(self.program, attributes));
            self.statement(then);
            if otherwise.is_some() {
                self.b.begin_else();
            }
            (next, open) = (otherwise, open + 1);
        }
        for _ in 0..open {
            self.b.end();
        }
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case], attributes: List<Attribute>) {
        let program = self.program;
        let selector = self.value(selector);
        let construct = self.b.begin_switch(selector, hint(self.program, attributes));
        self.frame.breakable.push(Breakable { construct, is_loop: false });
        for case in cases {
            if case.is_default || !case.labels.is_empty() {
                let labels: Vec<u64> =
                    program[case.labels].iter().filter_map(|&label| program.literal(label)).collect();
                self.b.begin_case(&labels, case.is_default);
            }
            for &statement in &program[case.body] {
                match program[statement].kind {
                    // A later case may use it.
                    StmtKind::Declare(variable) => self.declare(variable, true),
                    _ => self.statement(statement),
                }
            }
        }
        self.frame.breakable.pop();
        self.b.end();
    }

    fn declare(&mut self, id: VariableId, needs_memory: bool) {
        let variable = &self.program[id];
        let declared = variable.declared;
        self.b.span = declared.span;
        if variable.storage != Storage::Local || has_own_storage(self.program, &declared) {
            return self.initialize_in_place(id);
        }
        if declared.ty == TypeId::STRING {
            return;
        }
        let Some(initializer) = variable.initializer else {
            if matches!(self.program.ty(declared.ty), Type::Object(object) if object.kind == ObjectKind::BufferPointer)
            {
                self.b.error(Code::InvalidInitializer, "a `vk::BufferPointer` needs an initializer");
            }
            let place = self.local(id);
            if declared.ty.numeric().is_none() && self.b.traits(declared.ty, Layout::PLAIN).contains(Traits::HIT_OBJECT)
            {
                let nop = self.places().zero(declared.ty);
                self.places().store(&place, nop);
            }
            self.frame.locals.insert(id, place);
            return;
        };
        self.track_input(id, initializer);
        let traits = self.b.traits(declared.ty, Layout::PLAIN);
        if traits.contains(Traits::RESOURCE) && root_variable(self.program, initializer).is_some() {
            let source = self.place(initializer);
            // An array of descriptors cannot be copied, so the name is another for the same.
            let is_array = matches!(source.root, Root::Descriptors(_)) && traits.contains(Traits::ARRAY);
            if is_array && !self.usage.is_written(id) {
                self.frame.locals.insert(id, source.stating(self.b.stated_by(&declared)));
                return;
            }
            let value = self.places().load(&source);
            return self.bind(id, value, needs_memory);
        }
        if !self.usage.is_written(id) {
            let value = self.value(initializer);
            return self.bind(id, value, needs_memory);
        }
        // Its own initializer may write it.
        let place = self.local(id);
        self.frame.locals.insert(id, place.clone());
        let value = self.value(initializer);
        self.places().store(&place, value);
    }

    /// Gives a local or a parameter its first value. One that is never written, nor indexed as an array, is that value.
    pub(super) fn bind(&mut self, id: VariableId, value: Value, needs_memory: bool) {
        let declared = self.program[id].declared;
        let traits = self.b.traits(declared.ty, Layout::PLAIN);
        let needs_memory = needs_memory
            || self.usage.is_written(id)
            || self.options.debug.rich
            || traits.intersects(Traits::ARRAY | Traits::RAY_QUERY)
            || !declared.attributes.is_empty();
        let place = if needs_memory {
            let place = self.local(id);
            self.places().store(&place, value);
            place
        } else {
            Place::value(declared.ty, self.b.marked(value, declared.ty, self.b.stated_by(&declared)))
        };
        self.frame.locals.insert(id, place);
    }

    pub(super) fn describe_local(&mut self, variable: Value, id: VariableId) {
        let position = self.program[self.frame.parameters].iter().position(|&parameter| parameter == id);
        self.b.describe_variable(variable, id, position);
    }

    fn local(&mut self, id: VariableId) -> Place {
        let declared = self.program[id].declared;
        let ty = self.b.ty(declared.ty);
        let variable = self.b.variable(ty);
        if is_relaxed(self.program, declared.ty) {
            self.b.add_flags(variable, Flags::RELAXED_PRECISION);
        }
        if !declared.attributes.is_empty() && !has_semantic(self.program, &declared) {
            self.b.apply_attributes(variable, declared.attributes);
        }
        self.describe_local(variable, id);
        Place::memory(declared.ty, variable, Layout::PLAIN).stating(self.b.stated_by(&declared))
    }
}
