//! The names that exist before the first line: numeric types here, and the rest through `builtins`.

use super::{Entity, ScopeId};
use crate::sema::template::TemplateName;
use crate::sema::type_spec::Qualified;
use crate::sema::*;

/// Each name of a scalar, with what it means without `-enable-16bit-types` and with it.
const SCALAR_NAMES: &[(&str, Option<Scalar>, Scalar)] = {
    use Scalar::*;
    &[
        ("float", Some(F32), F32),
        ("int", Some(I32), I32),
        ("uint", Some(U32), U32),
        ("bool", Some(Bool), Bool),
        ("half", Some(Half), F16),
        ("double", Some(F64), F64),
        ("dword", Some(U32), U32),
        ("min16float", Some(Min16Float), Min16AsF16),
        ("min10float", Some(Min10Float), Min10AsF16),
        ("min16int", Some(Min16Int), Min16AsI16),
        ("min12int", Some(Min12Int), Min12AsI16),
        ("min16uint", Some(Min16Uint), Min16AsU16),
        ("float16_t", None, F16),
        ("float32_t", Some(F32), F32),
        ("float64_t", Some(F64), F64),
        ("int16_t", None, I16),
        ("int32_t", Some(I32), I32),
        ("int64_t", Some(I64), I64),
        ("uint16_t", None, U16),
        ("uint32_t", Some(U32), U32),
        ("uint64_t", Some(U64), U64),
        ("int8_t4_packed", Some(PackedI8x4), PackedI8x4),
        ("uint8_t4_packed", Some(PackedU8x4), PackedU8x4),
    ]
};

/// Reads `float`, `float3` or `float3x4`.
pub fn numeric_type(name: &str, has_16bit_types: bool) -> Option<TypeId> {
    SCALAR_NAMES.iter().find_map(|&(prefix, without, with)| {
        let shape = match *name.strip_prefix(prefix)?.as_bytes() {
            [] => Shape::Scalar,
            [count @ b'1'..=b'4'] => Shape::Vector(count - b'0'),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => Shape::Matrix(rows - b'0', columns - b'0'),
            _ => return None,
        };
        Some(TypeId::shaped(if has_16bit_types { with } else { without? }, shape))
    })
}

/// The type names worth offering in an editor.
#[cfg(feature = "ide")]
pub fn names() -> impl Iterator<Item = String> {
    let shaped = |name| ["", "2", "3", "4", "2x2", "3x3", "3x4", "4x3", "4x4"].map(|shape| format!("{name}{shape}"));
    let (common, rare) = SCALAR_NAMES.split_at(6);
    let plain = rare.iter().map(|row| row.0).chain(["void", "vector", "matrix"]).map(String::from);
    common.iter().flat_map(move |row| shaped(row.0)).chain(plain)
}

#[cold]
pub(super) fn global(name: &str, has_16bit_types: bool) -> Option<Entity> {
    let plain = |ty| Entity::Type(Qualified::plain(ty));
    match name {
        "void" => Some(plain(TypeId::VOID)),
        "string" => Some(plain(TypeId::STRING)),
        "vector" => Some(Entity::Template(TemplateName::Vector)),
        "matrix" => Some(Entity::Template(TemplateName::Matrix)),
        "hlsl" => Some(Entity::Namespace(ScopeId::GLOBAL)),
        name => {
            (numeric_type(name, has_16bit_types).map(plain)).or_else(|| builtins::lookup(name, false).map(Entity::from))
        }
    }
}

pub(super) fn in_vk(name: &str) -> Option<Entity> {
    if name == "__grammar" {
        return Some(Entity::Namespace(ScopeId::GRAMMAR));
    }
    let inline = inline_spirv::InlineTemplate::named(name).map(TemplateName::Inline);
    inline.map(Entity::Template).or_else(|| builtins::lookup(name, true).map(Entity::from))
}

impl From<builtins::Name> for Entity {
    fn from(name: builtins::Name) -> Self {
        match name {
            builtins::Name::Class(class) => Entity::Template(TemplateName::Builtin(class)),
            builtins::Name::Value(value) => Entity::BuiltinValue(value),
            builtins::Name::Function(intrinsic) => Entity::Intrinsic(intrinsic),
        }
    }
}
