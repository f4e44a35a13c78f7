//! Intrinsics and methods spelled as declarations, for editors.

use super::call::{Binding, Call, Matcher};
use super::signature::Pattern;
use super::{Hit, Image, Intrinsic, Operation, Role, Row, methods};
use crate::sema::checker::Checker;
use crate::sema::{ExprId, ImageShape, Object, ObjectKind, Scalar, Shape, TypeId};
use crate::source::Span;

/// One row of a table, for one class of object.
pub(in crate::sema) struct RowForm {
    /// For a method, the prefix of its name in the manual.
    pub receiver: Option<&'static str>,
    pub result: Slot,
    pub parameters: Vec<Slot>,
    pub required: usize,
}

/// A parameter or a result.
pub(in crate::sema) struct Slot {
    pub spelled: String,
    /// There is none if the arguments decide.
    pub ty: Option<TypeId>,
    /// Its name, if it belongs to an image.
    pub role: &'static str,
}

pub(in crate::sema) fn method_names(object: ObjectKind) -> impl Iterator<Item = &'static str> {
    methods::METHODS.keys().copied().filter(move |name| methods::find(name, object).next().is_some())
}

fn receiver(kind: ObjectKind) -> &'static str {
    match kind {
        ObjectKind::ByteAddressBuffer(_) => "bytes.",
        ObjectKind::StructuredBuffer(_) | ObjectKind::AppendBuffer | ObjectKind::ConsumeBuffer => "structured.",
        _ => "",
    }
}

/// The receiver and the name of each row, and how many of its parameters have no role to be named by.
#[cfg(test)]
pub(in crate::sema) fn rows_to_name() -> impl Iterator<Item = (Option<&'static str>, &'static str, usize)> {
    use crate::sema::Access::ReadWrite;
    let describe = |receiver, row: &Row| {
        (receiver, row.name, row.parameters(None).filter(|it| !matches!(it, Pattern::Image(_))).count())
    };
    use super::intrinsics::{DX, GLOBAL, OF_HIT_OBJECT, VK};
    let functions = [&GLOBAL, &VK, &DX, &OF_HIT_OBJECT].into_iter().flat_map(|table| table.values().copied().flatten());
    let buffers =
        [ObjectKind::ByteAddressBuffer(ReadWrite), ObjectKind::StructuredBuffer(ReadWrite), ObjectKind::AppendBuffer];
    let methods = methods::METHODS.values().copied().flatten().map(move |(applies, row)| {
        describe(Some(buffers.into_iter().find(|&kind| applies(kind)).map_or("", receiver)), row)
    });
    functions.map(move |row| describe(None, row)).chain(methods)
}

impl Row {
    /// The type of the result, unless the arguments decide it.
    pub(in crate::sema) fn fixed_result(&self) -> Option<TypeId> {
        if let Pattern::Exactly(ty) = self.result { Some(ty) } else { None }
    }
}

impl Checker<'_> {
    pub(in crate::sema) fn intrinsic_forms(&mut self, rows: Intrinsic) -> Vec<RowForm> {
        rows.iter().map(|row| self.row_form(row, None)).collect()
    }

    pub(in crate::sema) fn method_forms(&mut self, object: ExprId, name: &str) -> Vec<RowForm> {
        let Some(class) = self.program.object_of(object) else { return Vec::new() };
        let forms = |row: &Row| match class.kind.image() {
            Some((shape, _)) if row.operation == Operation::Image(Image::Dimensions) => {
                let with_level = class.kind.has_levels().then(|| dimensions(shape, true));
                [dimensions(shape, false)].into_iter().chain(with_level).collect()
            }
            _ => vec![self.row_form(row, Some((object, class)))],
        };
        methods::find(name, class.kind).flat_map(forms).collect()
    }

    fn row_form(&mut self, row: &Row, object: Option<(ExprId, Object)>) -> RowForm {
        let (call, kind) =
            (Call { object, explicit: &[], arguments: &[], span: Span::NONE }, object.map(|it| it.1.kind));
        let mut parameters: Vec<Slot> = Vec::new();
        for pattern in row.parameters(kind) {
            let mut slot = self.slot(pattern, call);
            if pattern.is_place() {
                slot.spelled.insert_str(0, if pattern == Pattern::Destination { "inout " } else { "out " });
            }
            if let Pattern::Image(role) = pattern {
                slot.role = role_name(role, parameters.last().map_or("", |before| before.role));
            }
            parameters.push(slot);
        }
        let (result, required) = (self.slot(row.result, call), *row.arity(kind).start());
        // The name of this static method is also that of an intrinsic.
        let is_static = row.operation == Operation::Hit(Hit::Trace);
        RowForm { receiver: kind.map(receiver).or(is_static.then_some("")), result, parameters, required }
    }

    /// `T` is the type that the arguments decide, and `N` its shape.
    fn slot(&mut self, pattern: Pattern, call: Call) -> Slot {
        let generic = |spelled| Slot { spelled, ty: None, role: "" };
        match pattern {
            Pattern::Generic | Pattern::Destination | Pattern::Transposed | Pattern::Explicit | Pattern::Struct => {
                generic("T".into())
            }
            Pattern::ShapedLike(scalar) => generic(format!("{}N", scalar.name())),
            Pattern::Sized(shape) => generic(format!("T{}", shape.components())),
            Pattern::Out(&inner) => self.slot(inner, call),
            _ => {
                let ty = Matcher { checker: self, call }.pattern_type(
                    pattern,
                    Binding { scalar: Scalar::F32, shape: Shape::Scalar },
                    None,
                );
                Slot { spelled: self.type_name(ty), ty: Some(ty), role: "" }
            }
        }
    }
}

/// The name of a parameter, after one that is named `before`.
fn role_name(role: Role, before: &str) -> &'static str {
    match (role, before) {
        (Role::Sampler | Role::ComparisonSampler | Role::AnySampler, _) => "sampler",
        (Role::Coordinate | Role::Direction, _) => "coordinate",
        (Role::Location, _) => "location",
        (Role::SampleIndex, _) => "sampleIndex",
        (Role::Reference, _) => "reference",
        (Role::Bias, _) => "bias",
        (Role::Level, _) => "level",
        (Role::Gradient, "ddx") => "ddy",
        (Role::Gradient, _) => "ddx",
        (Role::Offset, "offset") => "offset2",
        (Role::Offset, "offset2") => "offset3",
        (Role::Offset, "offset3") => "offset4",
        (Role::Offset, _) => "offset",
        (Role::Clamp, _) => "minLevel",
        (Role::Status, _) => "status",
    }
}

/// An image's `GetDimensions`, whose row has no parameters.
fn dimensions(shape: ImageShape, with_level: bool) -> RowForm {
    let slot = |spelled: &str, ty, role| Slot { spelled: spelled.into(), ty: Some(ty), role };
    let sizes = ["width", "height", "depth"].into_iter().take(usize::from(shape.extents() - u8::from(shape.arrayed)));
    let counts = [(shape.arrayed, "layers"), (shape.multisampled, "samples"), (with_level, "levels")];
    let outputs = sizes.chain(counts.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)));
    let level = with_level.then(|| slot("uint", TypeId::UINT, "level"));
    let parameters: Vec<_> =
        level.into_iter().chain(outputs.map(|name| slot("out uint", TypeId::UINT, name))).collect();
    RowForm { receiver: Some(""), result: slot("void", TypeId::VOID, ""), required: parameters.len(), parameters }
}
