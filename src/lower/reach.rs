//! The code that the entry points can reach. Nothing else may have a bearing on the module.

use super::queries::has_effects;
use crate::sema::{ExprId, ExprKind, FunctionId, Global, Program, StmtId, StmtKind, Storage, Type, VariableId};

/// Each list is in the order of a walk from the roots, and holds nothing twice.
#[derive(Default)]
pub(super) struct Reach {
    pub functions: Vec<FunctionId>,
    pub variables: Vec<VariableId>,
    /// Assignments, steps and calls: all that can change a variable.
    pub actions: Vec<ExprId>,
}

/// It keeps stacks of its own, since a chain of calls may be as long as the file.
struct Search<'a> {
    program: &'a Program,
    found: Reach,
    is_function_seen: Vec<bool>,
    is_variable_seen: Vec<bool>,
    statements: Vec<StmtId>,
    exprs: Vec<ExprId>,
}

impl Reach {
    pub fn new(program: &Program) -> Self {
        let mut search = Search {
            program,
            found: Reach {
                actions: Vec::with_capacity(256),
                variables: Vec::with_capacity(128),
                functions: Vec::new(),
            },
            is_function_seen: vec![false; program.functions.len()],
            is_variable_seen: vec![false; program.variables.len()],
            statements: Vec::with_capacity(64),
            exprs: Vec::with_capacity(64),
        };
        for &root in &program.roots {
            search.function(root);
            program[root].patch_constant_function.into_iter().for_each(|function| search.function(function));
        }
        // These statics may be initialized although nothing names them.
        for &global in &program.globals {
            if let Global::Variable(id) = global
                && program[id].storage == Storage::Static
                && let Some(initializer) = program[id].initializer
                && (program.array_element(program[id].declared.ty).numeric().is_none()
                    || has_effects(program, initializer))
            {
                search.variable(id);
            }
        }
        loop {
            while let Some(expr) = search.exprs.pop() {
                search.expr(expr);
            }
            let Some(statement) = search.statements.pop() else { return search.found };
            search.statement(statement);
        }
    }
}

impl Search<'_> {
    fn function(&mut self, id: FunctionId) {
        if !std::mem::replace(&mut self.is_function_seen[id.index()], true) {
            self.found.functions.push(id);
            self.statements.extend(self.program[id].body);
        }
    }

    fn variable(&mut self, id: VariableId) {
        if !std::mem::replace(&mut self.is_variable_seen[id.index()], true) {
            self.found.variables.push(id);
            // A call that takes a default argument has it among its own.
            let variable = &self.program[id];
            self.exprs.extend(variable.initializer.filter(|_| variable.storage != Storage::Parameter));
        }
    }

    fn statement(&mut self, id: StmtId) {
        let program = self.program;
        match program[id].kind {
            StmtKind::Block(statements) => self.statements.extend(&program[statements]),
            StmtKind::Expr(expr) | StmtKind::Return(Some(expr)) => self.exprs.push(expr),
            StmtKind::Declare(variable) => self.variable(variable),
            StmtKind::If { condition, then, otherwise, .. } => {
                self.exprs.push(condition);
                self.statements.extend(program.live_arms(condition, then, otherwise).rev());
            }
            StmtKind::Loop { condition, step, body, .. } => {
                self.exprs.extend(condition.into_iter().chain(step));
                self.statements.push(body);
            }
            StmtKind::Switch { selector, cases, .. } => {
                self.exprs.push(selector);
                self.statements.extend(program[cases].iter().flat_map(|case| &program[case.body]));
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(None) | StmtKind::Discard => {}
        }
    }

    fn expr(&mut self, id: ExprId) {
        use ExprKind::*;
        let (program, kind) = (self.program, self.program[id].kind);
        if matches!(kind, Assign { .. } | Update { .. } | Step { .. } | Call { .. } | Builtin { .. }) {
            self.found.actions.push(id);
        }
        match kind {
            Error | Literal(_) | String(_) | This => {}
            Variable(variable) => self.variable(variable),
            Field { base: only, .. } | Swizzle { base: only, .. } | Step { target: only, .. } => self.exprs.push(only),
            Contents(only) | Convert(only) | Unary(_, only) => self.exprs.push(only),
            Index { base: first, index: second }
            | Element { object: first, index: second }
            | Binary(_, first, second)
            | Comma(first, second)
            | Assign { target: first, value: second }
            | Update { target: first, value: second, .. } => self.exprs.extend([first, second]),
            Texel { image, coordinate, level } => self.exprs.extend([image, coordinate].into_iter().chain(level)),
            Conditional { condition, then, otherwise } | Select { condition, then, otherwise } => {
                self.exprs.extend([condition, then, otherwise])
            }
            Construct(parts) if parts.is_empty() => {
                if let Type::Function(function) = program.ty(program[id].ty) {
                    self.function(function);
                }
            }
            Construct(parts) | Builtin { arguments: parts, .. } => self.exprs.extend(&program[parts]),
            Call { function, arguments } => {
                self.function(function);
                self.exprs.extend(&program[arguments]);
            }
        }
    }
}
