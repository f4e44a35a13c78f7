//! Questions about the typed tree that lowering asks in many places.

use smallvec::SmallVec;

use crate::interface::{self, Layout, MatrixForm};
use crate::ir::{Decoration, Hint, StorageClass, spv};
use crate::sema::{
    Annotation, Attribute, AttributeKind, Declared, ExprId, ExprKind, Field, List, Object, ObjectKind, Program, Scalar,
    ScalarClass, Shape, Type, TypeId, VariableId,
};
use crate::syntax::ast::Modifiers;

/// The built-in class of an expression's type.
pub(super) fn object_of(program: &Program, expr: ExprId) -> Option<Object> {
    if let Type::Object(object) = program.ty(program[expr].ty) { Some(object) } else { None }
}

/// The variable that an expression is, or is a part of.
pub(super) fn root_variable(program: &Program, mut expr: ExprId) -> Option<VariableId> {
    loop {
        match program[expr].kind {
            ExprKind::Variable(variable) => return Some(variable),
            ExprKind::Field { base, .. } | ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } => expr = base,
            _ => return None,
        }
    }
}

pub(super) fn may_overlap(program: &Program, first: ExprId, second: ExprId) -> bool {
    let path = |mut expr: ExprId| {
        let mut steps = SmallVec::<[Option<u64>; 4]>::new();
        loop {
            let (base, step) = match program[expr].kind {
                ExprKind::Field { base, index } => (base, Some(index.into())),
                ExprKind::Index { base, index } => (base, program.literal(index)),
                ExprKind::Swizzle { base, .. } => (base, None),
                _ => return steps,
            };
            steps.push(step);
            expr = base;
        }
    };
    let differ = |(a, b): (Option<u64>, Option<u64>)| a.is_some() && b.is_some() && a != b;
    root_variable(program, first) == root_variable(program, second)
        && !path(first).into_iter().rev().zip(path(second).into_iter().rev()).any(differ)
}

pub(super) fn is_reference(program: &Program, parameter: VariableId) -> bool {
    is_output(program, &program[parameter].declared)
}

pub(super) fn has_effects(program: &Program, expr: ExprId) -> bool {
    let mut waiting = smallvec::SmallVec::<[ExprId; 16]>::from_slice(&[expr]);
    while let Some(next) = waiting.pop() {
        match program[next].kind {
            ExprKind::Literal(_) | ExprKind::String(_) | ExprKind::Variable(_) => {}
            ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } => waiting.push(base),
            ExprKind::Contents(only) | ExprKind::Convert(only) | ExprKind::Unary(_, only) => waiting.push(only),
            ExprKind::Index { base: left, index: right } | ExprKind::Binary(_, left, right) => {
                waiting.extend([left, right])
            }
            ExprKind::Construct(parts) => waiting.extend_from_slice(&program[parts]),
            _ => return true,
        }
    }
    false
}

pub(super) fn needs_code(program: &Program, id: VariableId) -> bool {
    let variable = &program[id];
    let is_computed = |value| program.literal(value).is_none() || has_own_storage(program, &variable.declared);
    variable.declared.ty != TypeId::STRING && variable.initializer.is_some_and(is_computed)
}

/// The decorations of such a parameter or member are its stage variable's.
pub(super) fn has_semantic(program: &Program, declared: &Declared) -> bool {
    program[declared.annotations].iter().any(|annotation| matches!(annotation, Annotation::Semantic { .. }))
}

/// Whether an attribute says where a variable lies.
pub(super) fn has_own_storage(program: &Program, declared: &Declared) -> bool {
    program[declared.attributes].iter().any(|attribute| match attribute.kind {
        AttributeKind::ExtStorageClass => program.integer(*attribute, 0) != Some(StorageClass::Function.0),
        kind => matches!(kind, AttributeKind::ExtBuiltinInput | AttributeKind::ExtBuiltinOutput),
    })
}

/// A bit-field may share its word with others, so an enum counts as its underlying type, and a `bool` as a `uint`.
pub(super) fn stored_type(program: &Program, field: &Field) -> TypeId {
    match field.bits.map(|_| program.underlying(field.declared.ty)) {
        Some(TypeId::BOOL) => TypeId::UINT,
        word => word.unwrap_or(field.declared.ty),
    }
}

/// Whether it is a minimum-precision type, or an array or image of one.
pub(super) fn is_relaxed(program: &Program, ty: TypeId) -> bool {
    let ty = program.array_element(ty);
    match program.ty(ty) {
        Type::Object(Object { kind: ObjectKind::Image(..) | ObjectKind::SubpassInput { .. }, element, .. }) => {
            is_relaxed(program, element)
        }
        _ => ty.component().is_some_and(Scalar::is_relaxed),
    }
}

pub(super) fn matrix_decorations(program: &Program, ty: TypeId, layout: Layout) -> Option<[Decoration; 2]> {
    let Type::Matrix(scalar, rows, columns) = program.ty(program.array_element(ty)) else { return None };
    let order = if layout.row_major { spv::Decoration::ColMajor } else { spv::Decoration::RowMajor };
    let stride = interface::matrix_stride(scalar, rows, columns, layout);
    (MatrixForm::of(scalar, rows, columns, layout) == MatrixForm::Native)
        .then(|| [Decoration::new(spv::Decoration::MatrixStride, &[stride]), Decoration::new(order, &[])])
}

/// The type whose values stand for those of an enum or a result id.
pub(super) fn held_as(program: &Program, ty: TypeId) -> TypeId {
    match program.ty(ty) {
        Type::ResultId(inner) => held_as(program, inner),
        _ => program.underlying(ty),
    }
}

pub(super) fn hint(program: &Program, attributes: List<Attribute>) -> Hint {
    let hint = |attribute: &Attribute| match attribute.kind {
        AttributeKind::Unroll => Some(Hint::Unroll),
        AttributeKind::Loop | AttributeKind::FastOpt => Some(Hint::DontUnroll),
        AttributeKind::Flatten => Some(Hint::Flatten),
        AttributeKind::Branch => Some(Hint::DontFlatten),
        _ => None,
    };
    program[attributes].iter().find_map(hint).unwrap_or_default()
}

pub(super) fn component_of(program: &Program, ty: TypeId) -> Scalar {
    program.underlying(ty).component().unwrap_or(Scalar::U32)
}

/// Chooses among what suits float, signed and unsigned components.
pub(super) fn by_class<T>(program: &Program, [float, signed, unsigned]: [T; 3], ty: TypeId) -> T {
    match component_of(program, ty).class() {
        ScalarClass::Float => float,
        ScalarClass::Signed => signed,
        ScalarClass::Unsigned | ScalarClass::Bool => unsigned,
    }
}

/// Whether a value of this type is a matrix or an array of rows in SPIR-V.
pub(super) fn is_held_as_rows(ty: TypeId) -> bool {
    matches!(ty.numeric(), Some((_, Shape::Matrix(2.., 2..) | Shape::LongVector(_))))
}

/// Whether a callee may write through this parameter.
pub(super) fn is_output(program: &Program, parameter: &Declared) -> bool {
    parameter.modifiers.contains(Modifiers::OUT)
        || program.attribute(parameter.attributes, AttributeKind::ExtReference).is_some()
}
