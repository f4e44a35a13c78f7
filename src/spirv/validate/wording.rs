//! Types and variables in HLSL's words, for messages.

use rspirv::spirv::{Dim, FPEncoding, Op, StorageClass};

use super::module::{Id, Inst, Module, text};
use super::shapes::{BOOL, FLOAT, SIGNED};
use crate::ir::grammar::{Instruction, Set};

/// Parts nested deeper than this are left out of a type's name.
const SHOWN_DEPTH: u32 = 4;

impl Inst<'_> {
    /// "its scope", or "operand 2".
    pub fn operand_name(&self, index: usize) -> String {
        let set = if self.op == Op::ExtInst { Set::imported_as("GLSL.std.450") } else { None };
        let expected = Instruction::named(set, self.name).and_then(|instruction| instruction.operands().at(index));
        expected.map_or_else(|| format!("operand {}", index + 1), |expected| expected.describe(index))
    }
}

impl Module<'_> {
    /// A type, in backticks.
    pub fn show(&self, ty: Id) -> String {
        if self.def(ty).op.is_type() { format!("`{}`", self.spell(ty, 0)) } else { "something that is no value".into() }
    }

    /// The type of a value, in backticks.
    pub fn show_type_of(&self, value: Id) -> String {
        self.show(self.type_of(value))
    }

    /// A variable, in backticks if it has a name.
    pub fn show_name(&self, id: Id) -> String {
        self.name(id).map_or_else(|| "this variable".into(), |name| format!("`{name}`"))
    }

    /// A member of a struct, as "`Light::color`".
    pub fn show_member(&self, ty: Id, member: u32) -> String {
        let name = self.declarations().find(|inst| inst.op == Op::MemberName && inst.args.starts_with(&[ty, member]));
        match name {
            Some(name) => format!("`{}::{}`", self.spell(ty, 0), text(name.args_from(2))),
            None => format!("member {member} of {}", self.show(ty)),
        }
    }

    fn name(&self, id: Id) -> Option<String> {
        let name = text(self.declarations().find(|inst| inst.op == Op::Name && inst.arg(0) == id)?.args_from(1));
        let bare = ["in.var.", "out.var.", "type."].iter().find_map(|prefix| name.strip_prefix(prefix));
        Some(bare.unwrap_or(&name).to_owned())
    }

    fn spell(&self, ty: Id, depth: u32) -> String {
        let (inst, shape) = (self.def(ty), self.shape(ty));
        let part = |index| if depth < SHOWN_DEPTH { self.spell(inst.arg(index), depth + 1) } else { "...".into() };
        match inst.op {
            _ if let Some(&(_, alias)) = self.aliases.iter().find(|alias| alias.0 == ty) => alias.into(),
            Op::TypeFloat if let Some(encoding) = inst.args.get(1).and_then(|&word| FPEncoding::from_u32(word)) => {
                format!("{encoding:?}")
            }
            Op::TypeVoid => "void".into(),
            Op::TypeBool | Op::TypeInt | Op::TypeFloat if shape.kind != 0 => match (shape.kind, shape.bits) {
                (BOOL, _) => "bool".into(),
                (FLOAT, 32) => "float".into(),
                (FLOAT, 64) => "double".into(),
                (FLOAT, _) => "float16_t".into(),
                (SIGNED, 32) => "int".into(),
                (SIGNED, bits) => format!("int{bits}_t"),
                (_, 32) => "uint".into(),
                (_, bits) => format!("uint{bits}_t"),
            },
            Op::TypeVector => format!("{}{}", part(0), inst.arg(1)),
            Op::TypeVectorIdEXT if shape.kind != 0 => format!("vector<{}, {}>", part(0), shape.lanes),
            // HLSL's rows are SPIR-V's columns.
            Op::TypeMatrix if shape.kind != 0 && depth < SHOWN_DEPTH => {
                format!("{}{}x{}", self.spell(shape.component, depth + 1), shape.columns, shape.lanes)
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                format!("{}[{}]", part(0), self.length(ty).map_or_else(String::new, |length| length.to_string()))
            }
            Op::TypeStruct => self.name(ty).unwrap_or_else(|| "struct".into()),
            Op::TypePointer => match StorageClass::from_u32(inst.arg(0)) {
                Some(storage) => format!("{storage:?} pointer to {}", part(1)),
                None => format!("pointer to {}", part(1)),
            },
            Op::TypeImage => {
                let base = match Dim::from_u32(inst.arg(1)) {
                    Some(Dim::Dim1D) => "Texture1D",
                    Some(Dim::Dim3D) => "Texture3D",
                    Some(Dim::DimCube) => "TextureCube",
                    Some(Dim::DimBuffer) => "Buffer",
                    Some(Dim::DimSubpassData) => return format!("SubpassInput<{}>", part(0)),
                    _ => "Texture2D",
                };
                let word = |index, value, word| if inst.arg(index) == value { word } else { "" };
                format!("{}{base}{}{}<{}>", word(5, 2, "RW"), word(4, 1, "MS"), word(3, 1, "Array"), part(0))
            }
            Op::TypeSampledImage => format!("sampled {}", part(0)),
            Op::TypeSampler => "SamplerState".into(),
            Op::TypeAccelerationStructureKHR => "RaytracingAccelerationStructure".into(),
            Op::TypeRayQueryKHR => "RayQuery".into(),
            _ => format!("Op{}", inst.name),
        }
    }
}

/// The words joined as "a, b or c".
pub(super) fn list(words: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// The names of some enumerants, as "`A` or `B`".
pub(super) fn either(enumerants: &[impl std::fmt::Debug]) -> String {
    list(enumerants.iter().map(|enumerant| format!("`{enumerant:?}`")), "or")
}
