//! Reports what has survived the optimizer although Vulkan forbids it.

use super::walk::{image_offset, takes_variable_offset};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::ir::{ConstId, ConstantKind, Function, InstId, Module, Node, Op, Type, Value, spv};
use crate::source::Span;

fn holds_resource(module: &Module, ty: Type) -> bool {
    let ty = module.without_arrays(ty);
    module.is_resource(ty)
        || module
            .as_struct(ty)
            .is_some_and(|fields| fields.members.iter().any(|field| holds_resource(module, field.ty)))
}

/// Whether `value` is, or comes from, a resource that the walk could not trace to a global.
fn is_unresolved(module: &Module, function: &Function, value: Value) -> bool {
    match value {
        Value::Const(id) => holds_resource(module, module.constants[id].ty),
        Value::Inst(id) => {
            module.is_resource(function.insts[id].ty)
                && function.values_of(id).any(|operand| is_unresolved(module, function, operand))
        }
        Value::Global(_) => false,
    }
}

/// Whether keeping this instruction would cause no error.
pub(super) fn is_legal(module: &Module, function: &Function, id: InstId) -> bool {
    check(module, function, id).is_none() && !function.values_of(id).any(|value| is_unresolved(module, function, value))
}

pub(super) fn report_illegal(module: &Module, function: &Function, diagnostics: &mut Diagnostics) {
    let mut reported = None;
    let mut report = |error: Diagnostic| {
        if reported.replace(error.span) != Some(error.span) {
            diagnostics.push(error);
        }
    };
    for block in function.block_order() {
        let block = &function.blocks[block];
        for &node in &block.nodes {
            if let Node::Inst(id) = node
                && let Some(error) = check(module, function, id)
            {
                report(error);
            }
        }
        if block.args.iter().any(|&arg| matches!(arg, Value::Const(_)) && is_unresolved(module, function, arg)) {
            report(unresolved(function.span));
        }
    }
}

fn unresolved(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Legalization, span, "this resource cannot be traced to a global one")
        .note("Vulkan cannot keep a resource in memory, and has no empty one")
        .help("assign it a global resource before this use")
}

#[inline]
fn check(module: &Module, function: &Function, id: InstId) -> Option<Diagnostic> {
    let inst = &function.insts[id];
    let span = inst.span.or(function.span);
    let mut values = function.values_of(id);
    let is_number = |id: ConstId| matches!(module.constants[id].kind, ConstantKind::Scalar(_));
    if values.any(|value| matches!(value, Value::Const(id) if !is_number(id)) && is_unresolved(module, function, value))
    {
        return Some(unresolved(span));
    }
    if inst.op == Op::Store {
        let stored = module.type_in(function, function.values_of(id).nth(1)?);
        if module.is_handle(module.without_arrays(stored)) {
            return Some(Diagnostic::error(Code::Legalization, span, "a resource cannot be stored in memory"));
        }
    }
    if inst.op == Op::ImageTexelPointer {
        use spv::ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
        let image = module.as_image(module.pointee(module.type_in(function, function.values_of(id).next()?)))?;
        if !matches!(image.format, R32f | R32i | R32ui | R64i | R64ui) {
            let message = format!("Vulkan has no atomic operations on an image of the format `{:?}`", image.format);
            let error = Diagnostic::error(Code::Legalization, span, message);
            return Some(error.help("they need one component of 32 or 64 bits, such as `r32ui`"));
        }
    }
    if inst.is_atomic_update() && module.pointee(module.type_in(function, function.values_of(id).next()?)) != inst.ty {
        let message = "Vulkan can compare a float's bits atomically only in a buffer, and not in a matrix there";
        return Some(Diagnostic::error(Code::Legalization, span, message).help("keep the value as a `uint`"));
    }
    if !takes_variable_offset(inst.op) && image_offset(inst.op, function.operands_of(id)).is_some() {
        let error = Diagnostic::error(Code::Legalization, span, "this texel offset is not a constant");
        return Some(error.help("only `Gather` takes a variable offset; a loop that counts it needs constant bounds"));
    }
    None
}
