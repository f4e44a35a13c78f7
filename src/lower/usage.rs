//! What must be known about a program's expressions before any is lowered, from one pass over them all.

use super::builtins;
use crate::sema::{AttributeKind, Declared, ExprId, ExprKind, Id, ObjectKind, Program, Type, VariableId};
use crate::syntax::ast::Modifiers;

pub(super) struct Usage {
    written: Vec<bool>,
    /// The variables that `DispatchMesh` is given.
    pub task_payloads: Vec<VariableId>,
    /// Whether any intrinsic evaluates a pixel shader's input again.
    pub evaluates_inputs: bool,
}

impl Usage {
    pub fn new(program: &Program) -> Self {
        let written = vec![false; program.variables.len()];
        let mut usage = Self { written, task_payloads: Vec::new(), evaluates_inputs: false };
        for (_, expr) in program.exprs.iter() {
            match expr.kind {
                ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } | ExprKind::Step { target, .. } => {
                    usage.write(program, target);
                }
                ExprKind::Call { function, arguments } => {
                    let function = &program[function];
                    let this = function.has_this.then_some(true);
                    let parameters = program[function.parameters].iter();
                    let references =
                        this.into_iter().chain(parameters.map(|&id| is_output(program, &program[id].declared)));
                    for (&argument, _) in
                        program[arguments].iter().zip(references).filter(|&(_, is_reference)| is_reference)
                    {
                        usage.write(program, argument);
                    }
                }
                ExprKind::Builtin { builtin, arguments } => {
                    builtins::note_usage(&mut usage, program, builtin, &program[arguments])
                }
                _ => {}
            }
        }
        usage
    }

    /// Notes that a place may change.
    pub fn write(&mut self, program: &Program, mut place: ExprId) {
        loop {
            place = match program[place].kind {
                ExprKind::Variable(variable) => return self.written[variable.index()] = true,
                ExprKind::Field { base, .. } | ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } => base,
                ExprKind::Comma(_, second) => second,
                ExprKind::Element { object, .. } => match program.ty(program[object].ty) {
                    Type::Object(patch) if matches!(patch.kind, ObjectKind::InputPatch | ObjectKind::OutputPatch) => {
                        object
                    }
                    _ => return,
                },
                _ => return,
            };
        }
    }

    /// Whether a variable may change after it takes its first value.
    pub fn is_written(&self, variable: VariableId) -> bool {
        self.written[variable.index()]
    }
}

/// Whether a callee may write through this parameter.
pub(super) fn is_output(program: &Program, parameter: &Declared) -> bool {
    parameter.modifiers.contains(Modifiers::OUT)
        || program.attribute(parameter.attributes, AttributeKind::ExtReference).is_some()
}
