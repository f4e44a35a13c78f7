//! HLSL's types, interned so that comparing two types compares two integers.

use rustc_hash::FxHashMap;

use super::object::Object;
use super::program::{EnumId, FunctionId, SpecializedId, SpirvTypeId, StructId};
use crate::arena::{Arena, ids};
use crate::source::Symbol;

ids! {
    pub(crate) TypeId => Type;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// Stands where analysis gave up. It converts to and from everything, so that one mistake gives one error.
    Error,
    Void,
    Scalar(Scalar),
    /// One to four components. `float1` is a type of its own, although SPIR-V holds it as a scalar.
    Vector(Scalar, u8),
    /// Five components or more, since Shader Model 6.9.
    LongVector(Scalar, u16),
    /// Rows, then columns, one to four of each. Packing order belongs to the declaration, not to the type.
    Matrix(Scalar, u8, u8),
    Array(TypeId, u32),
    /// `T name[]` with no initializer: an unbounded descriptor array.
    UnsizedArray(TypeId),
    /// An array whose length the application decides. It has no size, and is one leaf of what holds it.
    SpecializedArray(TypeId, SpecializedId),
    Struct(StructId),
    Enum(EnumId),
    /// A resource or another built-in class.
    Object(Object),
    /// `vk::SpirvType`, `vk::SpirvOpaqueType` or `vk::ext_type`.
    Spirv(SpirvTypeId),
    /// `vk::integral_constant<T, v>`, with `v` as in [`super::ExprKind::Literal`].
    IntegralConstant(TypeId, u64),
    /// The same, with a value that depends on specialization constants.
    SpecializedConstant(SpecializedId),
    /// A string as the operand of an inline type.
    TextOperand(Symbol),
    /// That of a function's name where it is an argument. Its values hold nothing.
    Function(FunctionId),
    /// `vk::Literal<T>`.
    LiteralOperand(TypeId),
    /// `vk::ext_result_id<T>`: a value of `T` that is only ever an id, and is never stored.
    ResultId(TypeId),
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Scalar {
    Bool,
    /// An integer literal without a suffix, before HLSL 202x. It takes the type that its context asks for.
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16Uint,
    I16,
    U16,
    I32,
    U32,
    PackedI8x4,
    PackedU8x4,
    I64,
    U64,
    /// A float literal without a suffix, before HLSL 202x.
    LiteralFloat,
    Min10Float,
    Min16Float,
    F16,
    /// `half` without `-enable-16bit-types`: 32 bits wide, but overloads tell it from `float`. With that flag,
    /// it is `F16`.
    Half,
    F32,
    F64,
    /// The minimum-precision types with `-enable-16bit-types`. They are 16 bits wide, but overloads and templates tell
    /// them from the types that they are [held as](Scalar::exact).
    Min12AsI16,
    Min16AsI16,
    Min16AsU16,
    Min10AsF16,
    Min16AsF16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ScalarClass {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// A row for each [`Scalar`], in its order: name, class, and width in SPIR-V.
const SCALARS: [(Scalar, &str, ScalarClass, u8); 25] = {
    use ScalarClass::*;
    [
        (Scalar::Bool, "bool", Bool, 32),
        (Scalar::LiteralInt, "literal int", Signed, 32),
        (Scalar::Min12Int, "min12int", Signed, 32),
        (Scalar::Min16Int, "min16int", Signed, 32),
        (Scalar::Min16Uint, "min16uint", Unsigned, 32),
        (Scalar::I16, "int16_t", Signed, 16),
        (Scalar::U16, "uint16_t", Unsigned, 16),
        (Scalar::I32, "int", Signed, 32),
        (Scalar::U32, "uint", Unsigned, 32),
        (Scalar::PackedI8x4, "int8_t4_packed", Unsigned, 32),
        (Scalar::PackedU8x4, "uint8_t4_packed", Unsigned, 32),
        (Scalar::I64, "int64_t", Signed, 64),
        (Scalar::U64, "uint64_t", Unsigned, 64),
        (Scalar::LiteralFloat, "literal float", Float, 32),
        (Scalar::Min10Float, "min10float", Float, 32),
        (Scalar::Min16Float, "min16float", Float, 32),
        (Scalar::F16, "float16_t", Float, 16),
        (Scalar::Half, "half", Float, 32),
        (Scalar::F32, "float", Float, 32),
        (Scalar::F64, "double", Float, 64),
        (Scalar::Min12AsI16, "min12int", Signed, 16),
        (Scalar::Min16AsI16, "min16int", Signed, 16),
        (Scalar::Min16AsU16, "min16uint", Unsigned, 16),
        (Scalar::Min10AsF16, "min10float", Float, 16),
        (Scalar::Min16AsF16, "min16float", Float, 16),
    ]
};

impl Scalar {
    pub fn all() -> impl Iterator<Item = Self> {
        SCALARS.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    pub fn class(self) -> ScalarClass {
        SCALARS[self as usize].2
    }

    /// Width in SPIR-V, and for `bool` in a buffer. A literal that no context gave a type is 32 bits wide.
    pub fn bits(self) -> u32 {
        SCALARS[self as usize].3.into()
    }

    pub fn is_float(self) -> bool {
        self.class() == ScalarClass::Float
    }

    pub fn is_integer(self) -> bool {
        matches!(self.class(), ScalarClass::Signed | ScalarClass::Unsigned)
    }

    pub fn is_signed(self) -> bool {
        self.class() == ScalarClass::Signed
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    /// Whether SPIR-V holds it in 32 bits with `RelaxedPrecision`.
    pub fn is_relaxed(self) -> bool {
        matches!(self, Self::Min12Int | Self::Min16Int | Self::Min16Uint | Self::Min10Float | Self::Min16Float)
    }

    /// Whether it is a minimum-precision type, however it is held.
    pub(super) fn is_minimum(self) -> bool {
        self.is_relaxed() || self.exact() != self
    }

    /// The 16-bit type that holds a minimum-precision one under `-enable-16bit-types`; any other as it is.
    pub fn exact(self) -> Self {
        match self {
            Self::Min12AsI16 | Self::Min16AsI16 => Self::I16,
            Self::Min16AsU16 => Self::U16,
            Self::Min10AsF16 | Self::Min16AsF16 => Self::F16,
            other => other,
        }
    }

    /// The type that stands in for one that no target has.
    pub(super) fn widened(self) -> Self {
        match self {
            Self::Min12Int => Self::Min16Int,
            Self::Min10Float => Self::Min16Float,
            other => other.exact(),
        }
    }

    /// The type that a literal takes when nothing asks for another.
    pub fn concrete(self) -> Self {
        match self {
            Self::LiteralInt => Self::I32,
            Self::LiteralFloat => Self::F32,
            other => other,
        }
    }
}

/// The extent of a scalar, vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Scalar,
    Vector(u8),
    LongVector(u16),
    Matrix(u8, u8),
}

impl Shape {
    pub fn components(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Vector(count) => count.into(),
            Self::LongVector(count) => count.into(),
            Self::Matrix(rows, columns) => u32::from(rows * columns),
        }
    }

    /// A vector of either length.
    pub fn vector(components: u16) -> Self {
        if components <= 4 { Self::Vector(components as u8) } else { Self::LongVector(components) }
    }

    /// A vector, or for one component a scalar.
    pub fn of(components: u8) -> Self {
        if components == 1 { Self::Scalar } else { Self::Vector(components) }
    }
}

/// Numeric types have fixed ids, so making one needs no search: each scalar owns this many.
const SHAPES: u32 = 1 + 4 + 16;
const FIRST_NUMERIC: u32 = 3;
const FIRST_INTERNED: u32 = FIRST_NUMERIC + SHAPES * SCALARS.len() as u32;
/// The id of a long vector has this bit, its scalar in the third byte, and its length below that.
const LONG: u32 = 1 << 31;

/// What each fixed id stands for. Looking it up beats working it out, whose branches are hard to predict.
static NUMERIC_PARTS: [Option<(Scalar, Shape)>; FIRST_INTERNED as usize] = {
    let (mut table, mut id) = ([None; FIRST_INTERNED as usize], FIRST_NUMERIC);
    while id < FIRST_INTERNED {
        let shape = match ((id - FIRST_NUMERIC) % SHAPES) as u8 {
            0 => Shape::Scalar,
            count @ 1..=4 => Shape::Vector(count),
            slot => Shape::Matrix((slot - 1) / 4, (slot - 1) % 4 + 1),
        };
        table[id as usize] = Some((SCALARS[((id - FIRST_NUMERIC) / SHAPES) as usize].0, shape));
        id += 1;
    }
    table
};

/// The same, as types.
static FIXED: [Type; FIRST_INTERNED as usize] = {
    let (mut table, mut id) = ([Type::Error; FIRST_INTERNED as usize], 0);
    (table[TypeId::VOID.0 as usize], table[TypeId::STRING.0 as usize]) = (Type::Void, Type::String);
    while id < table.len() {
        table[id] = match NUMERIC_PARTS[id] {
            Some((scalar, Shape::Scalar)) => Type::Scalar(scalar),
            Some((scalar, Shape::Vector(count))) => Type::Vector(scalar, count),
            Some((scalar, Shape::Matrix(rows, columns))) => Type::Matrix(scalar, rows, columns),
            _ => table[id],
        };
        id += 1;
    }
    table
};

impl TypeId {
    pub const ERROR: Self = Self(0);
    pub const VOID: Self = Self(1);
    pub const STRING: Self = Self(2);
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const INT: Self = Self::scalar(Scalar::I32);
    pub const UINT: Self = Self::scalar(Scalar::U32);
    pub const FLOAT: Self = Self::scalar(Scalar::F32);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::shaped(scalar, Shape::Scalar)
    }

    pub const fn vector(scalar: Scalar, count: u8) -> Self {
        Self::shaped(scalar, Shape::Vector(count))
    }

    pub const fn shaped(scalar: Scalar, shape: Shape) -> Self {
        let slot = match shape {
            Shape::Scalar => 0,
            Shape::Vector(count) => count,
            Shape::LongVector(count) => return Self(LONG | (scalar as u32) << 16 | count as u32),
            Shape::Matrix(rows, columns) => rows * 4 + columns,
        };
        Self(FIRST_NUMERIC + scalar as u32 * SHAPES + slot as u32)
    }

    /// The parts of a scalar, vector or matrix. An enum is none of these.
    #[inline]
    pub fn numeric(self) -> Option<(Scalar, Shape)> {
        match NUMERIC_PARTS.get(self.0 as usize) {
            Some(&parts) => parts,
            None => self.is_long_vector().then(|| (self.long_scalar(), Shape::LongVector(self.0 as u16))),
        }
    }

    pub fn is_long_vector(self) -> bool {
        self.0 & LONG != 0
    }

    #[cold]
    fn long_scalar(self) -> Scalar {
        SCALARS[usize::from((self.0 >> 16) as u8)].0
    }

    /// The component type of a scalar, vector or matrix.
    pub fn component(self) -> Option<Scalar> {
        self.numeric().map(|(scalar, _)| scalar)
    }

    /// The same shape with other components. Any other type stays as it is.
    pub fn with_component(self, scalar: Scalar) -> Self {
        self.numeric().map_or(self, |(_, shape)| Self::shaped(scalar, shape))
    }

    /// See [`Scalar::concrete`].
    pub fn concrete(self) -> Self {
        self.component().map_or(self, |scalar| self.with_component(scalar.concrete()))
    }

    pub fn is_error(self) -> bool {
        self == Self::ERROR
    }
}

#[derive(Default)]
pub(crate) struct Types {
    interned: Vec<Type>,
    ids: FxHashMap<Type, TypeId>,
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Error => TypeId::ERROR,
            Type::Void => TypeId::VOID,
            Type::String => TypeId::STRING,
            Type::Scalar(scalar) => TypeId::scalar(scalar),
            Type::Vector(scalar, count) => TypeId::vector(scalar, count),
            Type::LongVector(scalar, count) => TypeId::shaped(scalar, Shape::LongVector(count)),
            Type::Matrix(scalar, rows, columns) => TypeId::shaped(scalar, Shape::Matrix(rows, columns)),
            _ => *self.ids.entry(ty).or_insert_with(|| TypeId(FIRST_INTERNED + self.interned.add(ty).0)),
        }
    }

    #[inline]
    pub fn get(&self, id: TypeId) -> Type {
        match FIXED.get(id.0 as usize).or_else(|| self.interned.get((id.0 - FIRST_INTERNED) as usize)) {
            Some(&ty) => ty,
            None => Type::LongVector(id.long_scalar(), id.0 as u16),
        }
    }
}
