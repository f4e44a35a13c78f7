//! Facts about resource classes: names, register classes, counters and image formats.

use rspirv::spirv::ImageFormat;

use crate::sema::{Access, Dimension, ImageShape, Object, ObjectKind, Program, Scalar, ScalarClass, Type, TypeId};
use crate::source::Interner;

/// The resource that a type is, or is an array of.
pub(crate) fn resource_of(program: &Program, ty: TypeId) -> Option<Object> {
    match program.ty(program.array_element(ty)) {
        Type::Object(object) if register_class(object.kind).is_some() => Some(object),
        _ => None,
    }
}

/// The letter of the registers that a resource is bound to; `None` for a class that takes no descriptor.
pub(crate) fn register_class(kind: ObjectKind) -> Option<char> {
    use ObjectKind::*;
    match kind {
        ConstantBuffer => Some('b'),
        Sampler { .. } => Some('s'),
        Image(_, Access::Read) | StructuredBuffer(Access::Read) | ByteAddressBuffer(Access::Read) => Some('t'),
        SampledImage(_) | SubpassInput { .. } | TextureBuffer | AccelerationStructure => Some('t'),
        Image(..) | StructuredBuffer(_) | ByteAddressBuffer(_) | AppendBuffer | ConsumeBuffer => Some('u'),
        _ => None,
    }
}

pub(crate) fn has_counter(kind: ObjectKind) -> bool {
    use ObjectKind::*;
    matches!(kind, AppendBuffer | ConsumeBuffer | StructuredBuffer(Access::ReadWrite | Access::RasterizerOrdered))
}

pub(crate) fn is_rasterizer_ordered(kind: ObjectKind) -> bool {
    use ObjectKind::*;
    matches!(kind, Image(_, access) | StructuredBuffer(access) | ByteAddressBuffer(access) if access == Access::RasterizerOrdered)
}

/// A resource's class as HLSL spells it.
pub(crate) fn class_name(kind: ObjectKind) -> String {
    let prefix = |access| match access {
        Access::Read => "",
        Access::ReadWrite => "RW",
        Access::RasterizerOrdered => "RasterizerOrdered",
    };
    let image = |shape: ImageShape| {
        let name = match shape.dimension {
            Dimension::D1 => "Texture1D",
            Dimension::D2 => "Texture2D",
            Dimension::D3 => "Texture3D",
            Dimension::Cube => "TextureCube",
            Dimension::Buffer => "Buffer",
        };
        [name, if shape.multisampled { "MS" } else { "" }, if shape.arrayed { "Array" } else { "" }].concat()
    };
    match kind {
        ObjectKind::Image(shape, access) => [prefix(access), &image(shape)].concat(),
        ObjectKind::SampledImage(shape) => ["Sampled", &image(shape)].concat(),
        ObjectKind::StructuredBuffer(access) => [prefix(access), "StructuredBuffer"].concat(),
        ObjectKind::ByteAddressBuffer(access) => [prefix(access), "ByteAddressBuffer"].concat(),
        ObjectKind::SubpassInput { multisampled } => ["SubpassInput", if multisampled { "MS" } else { "" }].concat(),
        ObjectKind::Sampler { comparison } => ["Sampler", if comparison { "Comparison" } else { "" }, "State"].concat(),
        ObjectKind::AppendBuffer => "AppendStructuredBuffer".into(),
        ObjectKind::ConsumeBuffer => "ConsumeStructuredBuffer".into(),
        ObjectKind::AccelerationStructure => "RaytracingAccelerationStructure".into(),
        other => format!("{other:?}"),
    }
}

/// A type as HLSL spells it, without template arguments.
pub(crate) fn type_name(program: &Program, interner: &Interner, ty: TypeId) -> String {
    match program.ty(ty) {
        Type::Scalar(scalar) => scalar.name().into(),
        Type::Vector(scalar, count) => format!("{}{count}", scalar.name()),
        Type::LongVector(scalar, count) => format!("vector<{}, {count}>", scalar.name()),
        Type::Matrix(scalar, rows, columns) => format!("{}{rows}x{columns}", scalar.name()),
        Type::Array(element, length) => format!("{}[{length}]", type_name(program, interner, element)),
        Type::SpecializedArray(element, length) => {
            format!("{}[{}]", type_name(program, interner, element), program.spell_specialized(interner, length))
        }
        Type::UnsizedArray(element) => format!("{}[]", type_name(program, interner, element)),
        Type::Struct(id) => {
            [program[id].qualifier.unwrap_or_default(), program[id].name].map(|part| interner.resolve(part)).concat()
        }
        Type::Enum(id) => interner.resolve(program[id].name).into(),
        Type::Object(object) => class_name(object.kind),
        _ => "SpirvType".into(),
    }
}

/// The text of a resource's `UserTypeGOOGLE`, if it has one. A bare class was written without template arguments.
pub(crate) fn user_type(program: &Program, interner: &Interner, object: Object, is_bare: bool) -> Option<String> {
    let (class, element) = (class_name(object.kind).to_lowercase(), type_name(program, interner, object.element));
    match (object.kind, object.value) {
        (ObjectKind::Sampler { .. } | ObjectKind::SampledImage(_), ..) => None,
        _ if is_bare || object.element == TypeId::VOID => Some(class),
        (_, 0) => Some(format!("{class}:<{element}>")),
        (_, samples) => Some(format!("{class}:<{element},{samples}>")),
    }
}

/// The first scalar type in an image's element, and how many scalars there are.
pub(crate) fn texel_components(program: &Program, element: TypeId) -> (Scalar, u32) {
    match program.ty(element) {
        Type::Array(inner, length) => {
            let (scalar, count) = texel_components(program, inner);
            (scalar, count.saturating_mul(length))
        }
        Type::Struct(id) => {
            let fields = program[id].fields.iter().map(|field| texel_components(program, field.declared.ty));
            fields.reduce(|(scalar, sum), (_, count)| (scalar, sum.saturating_add(count))).unwrap_or((Scalar::F32, 0))
        }
        _ => program
            .underlying(element)
            .numeric()
            .map_or((Scalar::F32, 0), |(scalar, shape)| (scalar, shape.components())),
    }
}

/// The format of a storage image or a typed buffer that does not name one.
pub(crate) fn derived_format(program: &Program, element: TypeId) -> ImageFormat {
    use ImageFormat::*;
    let (scalar, count) = texel_components(program, element);
    let [one, two, four] = match scalar {
        Scalar::F32 => [R32f, Rg32f, Rgba32f],
        Scalar::I32 => [R32i, Rg32i, Rgba32i],
        Scalar::U32 => [R32ui, Rg32ui, Rgba32ui],
        Scalar::Half | Scalar::Min10Float | Scalar::Min16Float => [R16f, Rg16f, Rgba16f],
        Scalar::Min12Int | Scalar::Min16Int => [R16i, Rg16i, Rgba16i],
        Scalar::Min16Uint => [R16ui, Rg16ui, Rgba16ui],
        Scalar::I64 => [R64i, Unknown, Unknown],
        Scalar::U64 => [R64ui, Unknown, Unknown],
        _ => [Unknown; 3],
    };
    match count {
        1 => one,
        2 => two,
        4 => four,
        _ => Unknown,
    }
}

/// The format that `vk::image_format` names. Its spelling is SPIR-V's in lower case, with one exception.
pub(crate) fn named_format(name: &str) -> Option<ImageFormat> {
    if name == "r11g11b10f" {
        return Some(ImageFormat::R11fG11fB10f);
    }
    (0..).map_while(ImageFormat::from_u32).find(|format| format!("{format:?}").eq_ignore_ascii_case(name))
}

/// How many channels a format has, if it is known.
pub(crate) fn channels(format: ImageFormat) -> Option<u32> {
    use ImageFormat::*;
    Some(match format {
        Unknown => return None,
        R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R64i | R32i | R16i | R8i | R64ui | R32ui | R16ui | R8ui => 1,
        Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm | Rg32i | Rg16i | Rg8i | Rg32ui | Rg16ui | Rg8ui => 2,
        R11fG11fB10f => 3,
        _ => 4,
    })
}

/// Whether Vulkan lets texels of this format be read as this scalar.
pub(super) fn format_suits(format: ImageFormat, scalar: Scalar) -> bool {
    let name = format!("{format:?}");
    let class = match name.strip_suffix('i') {
        Some(rest) if rest.ends_with('u') => ScalarClass::Unsigned,
        Some(_) => ScalarClass::Signed,
        None => ScalarClass::Float,
    };
    format == ImageFormat::Unknown
        || (scalar.class(), scalar.bits().max(32)) == (class, if name.contains("64") { 64 } else { 32 })
}
