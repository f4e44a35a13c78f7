//! Reads of variables that nothing can have written, outputs that nothing writes, and results that are missing.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{DEEPEST, for_each_operand, object_kind};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::sema::{
    AttributeKind, Declared, ExprId, ExprKind, FunctionId, Program, StmtId, StmtKind, Storage, Type, TypeId, VariableId,
};
use crate::source::{Interner, Span};
use crate::syntax::ast::Modifiers;

pub(super) fn check(program: &Program, function: FunctionId, interner: &Interner, diagnostics: &mut Diagnostics) {
    let (declared, Some(body)) = (program[function].declared, program[function].body) else { return };
    let is_output = |&&parameter: &&VariableId| {
        let modifiers = program[parameter].declared.modifiers;
        // A mesh shader may well give no vertices.
        modifiers & (Modifiers::IN | Modifiers::OUT | Modifiers::VERTICES | Modifiers::INDICES | Modifiers::PRIMITIVES)
            == Modifiers::OUT
    };
    let mut walk = Walk { program, unwritten: SmallVec::new(), reads: Vec::new(), loops: 0, depth: 0 };
    program[program[function].parameters].iter().filter(is_output).for_each(|&parameter| walk.track(parameter));
    walk.statement(body);
    let name = |variable: VariableId| interner.resolve(program[variable].declared.name);
    // DXC follows only the outputs that are scalars, and `-WX` must fail no more than it does there.
    let is_followed_by_dxc = |variable: VariableId| {
        program[variable].storage == Storage::Parameter
            && matches!(program.ty(program[variable].declared.ty), Type::Scalar(_))
    };
    for Read { variable, span, .. } in walk.reads {
        let code = if is_followed_by_dxc(variable) { Code::ParameterUsage } else { Code::Uninitialized };
        let warning =
            Diagnostic::warning(code, span, format!("`{}` is read before anything is written to it", name(variable)));
        diagnostics.push(warning.label(program[variable].declared.span, "declared here without a value"));
    }
    for &output in program[program[function].parameters].iter().filter(is_output) {
        let Declared { span, attributes, .. } = program[output].declared;
        let is_never_written = walk.unwritten.contains(&output);
        if is_never_written && program.attribute(attributes, AttributeKind::MaybeUnused).is_some() {
        } else if is_followed_by_dxc(output)
            && let Some(exit) = unwritten_exit(program, body, output)
        {
            let message = format!("the output `{}` may be unwritten when the function returns here", name(output));
            diagnostics.push(Diagnostic::warning(Code::ParameterUsage, exit, message).label(span, "declared here"));
        } else if is_never_written {
            diagnostics.warning(Code::UnwrittenOutput, span, format!("the output `{}` is never written", name(output)));
        }
    }
    if declared.ty != TypeId::VOID && !declared.ty.is_error() && can_finish(program, body) {
        let message = format!("`{}` can reach its end without returning a value", interner.resolve(declared.name));
        diagnostics.warning(Code::MissingReturn, program[body].span.last(), message);
    }
}

/// More variables than this are not tracked at once, which keeps the walk linear.
const TRACKED: usize = 64;

#[derive(Clone, Copy)]
struct Read {
    variable: VariableId,
    span: Span,
    /// Whether a later write in the same loop may still come before it.
    in_loop: bool,
}

struct Walk<'a> {
    program: &'a Program,
    /// The variables that nothing so far writes any part of.
    unwritten: SmallVec<[VariableId; 8]>,
    /// The first read of each.
    reads: Vec<Read>,
    loops: u32,
    depth: usize,
}

impl Walk<'_> {
    fn track(&mut self, variable: VariableId) {
        if self.unwritten.len() < TRACKED && self.holds_numbers(self.program[variable].declared.ty) {
            self.unwritten.push(variable);
        }
    }

    fn holds_numbers(&self, ty: TypeId) -> bool {
        match self.program.ty(self.program.array_element(ty)) {
            Type::Scalar(_) | Type::Vector(..) | Type::LongVector(..) | Type::Matrix(..) | Type::Enum(_) => true,
            Type::Struct(id) => {
                self.program[id].fields.last().is_some_and(|field| self.holds_numbers(field.declared.ty))
            }
            _ => false,
        }
    }

    fn statement(&mut self, id: StmtId) {
        let program = self.program;
        match program[id].kind {
            StmtKind::Block(items) => program[items].iter().for_each(|&item| self.statement(item)),
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) => self.read(value),
            StmtKind::Declare(variable) => match program[variable].initializer {
                Some(value) => self.read(value),
                None if program[variable].storage == Storage::Local
                    && program[variable].declared.attributes.is_empty() =>
                {
                    self.track(variable)
                }
                None => {}
            },
            StmtKind::If { condition, then, otherwise, .. } => {
                self.read(condition);
                [then].into_iter().chain(otherwise).for_each(|arm| self.statement(arm));
            }
            StmtKind::Loop { condition, step, body, .. } => {
                self.loops += 1;
                self.statement(body);
                step.into_iter().chain(condition).for_each(|value| self.read(value));
                self.loops -= 1;
                if self.loops == 0 {
                    self.reads.iter_mut().for_each(|read| read.in_loop = false);
                }
            }
            StmtKind::Switch { selector, cases, .. } => {
                self.read(selector);
                program[cases].iter().flat_map(|case| &program[case.body]).for_each(|&item| self.statement(item));
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Discard | StmtKind::Return(None) => {}
        }
    }

    fn read(&mut self, id: ExprId) {
        if self.depth == DEEPEST {
            // The rest of the expression may write anything.
            self.unwritten.clear();
            self.reads.retain(|read| !read.in_loop);
        } else if !self.unwritten.is_empty() {
            self.depth += 1;
            self.read_operands(id);
            self.depth -= 1;
        }
    }

    fn read_operands(&mut self, id: ExprId) {
        let program = self.program;
        match program[id].kind {
            ExprKind::Variable(variable) => {
                if self.unwritten.contains(&variable) && !self.reads.iter().any(|read| read.variable == variable) {
                    self.reads.push(Read { variable, span: program[id].span, in_loop: self.loops > 0 });
                }
            }
            ExprKind::Assign { target, value } => {
                self.read(value);
                self.write(target);
            }
            ExprKind::Update { target, value, .. } => {
                self.read(value);
                self.update(target);
            }
            ExprKind::Step { target, .. } => self.update(target),
            ExprKind::Convert(_) if program[id].ty == TypeId::VOID => {}
            ExprKind::Call { function, arguments } => {
                let may_write = |&parameter: &VariableId| {
                    let declared = &program[parameter].declared;
                    declared.modifiers.contains(Modifiers::OUT)
                        || program.attribute(declared.attributes, AttributeKind::ExtReference).is_some()
                };
                let object = program[function].has_this.then_some(true);
                self.pass(
                    &program[arguments],
                    object.into_iter().chain(program[program[function].parameters].iter().map(may_write)),
                );
            }
            ExprKind::Builtin { builtin, arguments } => {
                let first = program[arguments].first().and_then(|&first| object_kind(program, first));
                self.pass(&program[arguments], builtin.writes(first));
            }
            kind => for_each_operand(program, kind, |operand| self.read(operand)),
        }
    }

    fn pass(&mut self, arguments: &[ExprId], may_write: impl Iterator<Item = bool>) {
        for (&argument, may_write) in arguments.iter().zip(may_write) {
            if may_write { self.write(argument) } else { self.read(argument) }
        }
    }

    /// `x += 1` does not give `x` a value, so even in a loop its read stands.
    fn update(&mut self, target: ExprId) {
        let known = self.reads.len();
        self.read(target);
        let is_whole = matches!(self.program[target].kind, ExprKind::Variable(_));
        self.reads[known..].iter_mut().for_each(|read| read.in_loop &= !is_whole);
        self.write(target);
    }

    fn write(&mut self, id: ExprId) {
        match self.program[id].kind {
            ExprKind::Variable(variable) => {
                self.unwritten.retain(|other| *other != variable);
                self.reads.retain(|read| read.variable != variable || !read.in_loop);
            }
            ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } => self.write(base),
            ExprKind::Index { base, index } => {
                self.read(index);
                self.write(base);
            }
            _ => self.read(id),
        }
    }
}

/// A place where a function returns on a path that has not written `output`.
fn unwritten_exit(program: &Program, body: StmtId, output: VariableId) -> Option<Span> {
    match passes_unwritten(program, body, output) {
        ControlFlow::Break(exit) => Some(exit),
        ControlFlow::Continue(passes) => passes.then(|| program[body].span.last()),
    }
}

/// Whether a path leads through a statement without writing `output`, or else the `return` that one ends at. A loop
/// or a `switch` that writes it anywhere counts as writing it.
fn passes_unwritten(program: &Program, id: StmtId, output: VariableId) -> ControlFlow<Span, bool> {
    let spares = |visit: &dyn Fn(&mut Walk)| {
        let mut walk =
            Walk { program, unwritten: SmallVec::from_slice(&[output]), reads: Vec::new(), loops: 0, depth: 0 };
        visit(&mut walk);
        walk.unwritten.contains(&output)
    };
    ControlFlow::Continue(match program[id].kind {
        StmtKind::Block(items) => {
            for &item in &program[items] {
                if !passes_unwritten(program, item, output)? {
                    return ControlFlow::Continue(false);
                }
            }
            true
        }
        StmtKind::If { condition, then, otherwise, .. } => {
            let (known, mut passes) = (program.literal(condition), false);
            if spares(&|walk| walk.read(condition)) {
                for (arm, taken) in [(Some(then), 1), (otherwise, 0)] {
                    if known.is_none_or(|known| known == taken) {
                        passes |=
                            arm.map_or(ControlFlow::Continue(true), |arm| passes_unwritten(program, arm, output))?;
                    }
                }
            }
            passes
        }
        StmtKind::Return(_) if spares(&|walk| walk.statement(id)) => return ControlFlow::Break(program[id].span),
        _ => spares(&|walk| walk.statement(id)),
    })
}

/// Whether control surely can leave a statement at its end. Loops and switches are given the benefit of the doubt.
fn can_finish(program: &Program, id: StmtId) -> bool {
    match program[id].kind {
        StmtKind::Return(_) | StmtKind::Discard | StmtKind::Loop { .. } | StmtKind::Switch { .. } => false,
        StmtKind::Block(items) => program[items].iter().rev().all(|&item| can_finish(program, item)),
        StmtKind::If { condition, then, otherwise, .. } => {
            let otherwise = || otherwise.is_none_or(|arm| can_finish(program, arm));
            match program.literal(condition) {
                Some(0) => otherwise(),
                Some(_) => can_finish(program, then),
                None => can_finish(program, then) || otherwise(),
            }
        }
        _ => true,
    }
}
