//! The notation of the tables: a row has one type variable `T`, whose component and shape the arguments decide.

use super::operation::Operation;
use crate::sema::{Access, Dimension, ImageShape, NodeClass, ObjectKind, Scalar, Shape, TypeId};

#[derive(Debug)]
pub(crate) struct Row {
    pub name: &'static str,
    pub operation: Operation,
    pub(super) domain: Domain,
    pub(super) result: Pattern,
    pub(super) required: &'static [Pattern],
    /// A call may pass any number of these, from the first on.
    pub(super) optional: &'static [Pattern],
}

/// `DOMAIN RESULT(REQUIRED.. ; OPTIONAL..) => OPERATION`.
macro_rules! row {
    ($name:literal, $domain:ident $result:ident($($required:ident),* $(; $($optional:ident),*)?) => $operation:expr) => {
        Row {
            name: $name,
            operation: $operation,
            domain: $domain,
            result: $result,
            required: &[$($required),*],
            optional: &[$($($optional),*)?],
        }
    };
}
pub(super) use row;

/// What `T` can be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    pub components: Components,
    pub shapes: Shapes,
}

/// Arguments of other component types convert to the first that is named here, unless it says "only".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Components {
    Any,
    /// `float`, and all but `bool`.
    Numeric,
    /// `float` and `double`, and the narrower ones.
    Float,
    /// `float` and the narrower ones.
    Single,
    /// `int`, and the other integers of exact width.
    Integer,
    /// `int`, `uint`, `int16_t` and `uint16_t`.
    Packable,
    /// `int` and `uint`.
    Word,
    /// `int64_t` and `uint64_t`, by the sign of the argument.
    DoubleWord,
    Only16Bits,
    Only32Bits,
    OnlyDouble,
    OnlyWideInteger,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shapes {
    Any,
    /// Scalars too.
    Vector,
    Scalar,
    /// A scalar counts as one row and one column.
    Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    /// `T`.
    Generic,
    /// This component in the shape of `T`.
    ShapedLike(Scalar),
    /// The component of `T` in this shape.
    Sized(Shape),
    /// `T` with rows and columns exchanged.
    Transposed,
    Exactly(TypeId),
    /// `half2`, whatever `half` means.
    Half2,
    /// A place that receives a value.
    Out(&'static Pattern),
    /// The place that an atomic operation changes. Its type is `T`.
    Destination,
    /// The type argument of the object.
    Element,
    /// Four of its components.
    Gathered,
    /// The call's template argument, which defaults to the type of the argument, or to `uint`.
    Explicit,
    Struct,
    RayDesc,
    Object(ObjectKind),
    /// Records whose type argument is that of the object.
    Records(NodeClass),
    Image(Role),
}

/// A parameter of an image method. Its type, and whether it exists, follow from the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Sampler,
    ComparisonSampler,
    AnySampler,
    /// With the layer.
    Coordinate,
    /// Without the layer.
    Direction,
    /// In texels, with the layer, and then the mip level if the image has levels.
    Location,
    SampleIndex,
    Reference,
    Bias,
    Level,
    Gradient,
    Offset,
    Clamp,
    Status,
}

impl Row {
    /// The parameters that a call on this object has, or with `None`, a call of a function.
    pub(super) fn parameters(&self, object: Option<ObjectKind>) -> impl Iterator<Item = Pattern> {
        self.required.iter().chain(self.optional).filter(move |pattern| pattern.is_present(object)).copied()
    }

    /// How few and how many arguments it takes.
    pub(super) fn arity(&self, object: Option<ObjectKind>) -> std::ops::RangeInclusive<usize> {
        let count = |patterns: &[Pattern]| match object {
            None => patterns.len(),
            Some(_) => patterns.iter().filter(|pattern| pattern.is_present(object)).count(),
        };
        count(self.required)..=count(self.required) + count(self.optional)
    }

    /// Whether each argument may be changed, from the first on. `first` is that argument's class, if it has one.
    pub fn writes(&self, first: Option<ObjectKind>) -> impl Iterator<Item = bool> {
        let is_function =
            matches!(self.required.first(), Some(Pattern::Object(_))) && first != Some(ObjectKind::RayQuery);
        let object = first.filter(|_| !is_function);
        let rest = std::iter::repeat(self.operation == Operation::Image(super::Image::Dimensions));
        let parameters = self.parameters(object).map(Pattern::is_place);
        let sets_hit = self.operation == Operation::Hit(super::Hit::SetTableIndex);
        object.map(|kind| kind == ObjectKind::RayQuery || sets_hit).into_iter().chain(parameters).chain(rest)
    }

    /// What each argument of an image method is for.
    pub fn roles(&self, object: ObjectKind) -> impl Iterator<Item = Role> {
        self.parameters(Some(object))
            .filter_map(|pattern| if let Pattern::Image(role) = pattern { Some(role) } else { None })
    }
}

impl Pattern {
    #[inline]
    fn is_present(&self, object: Option<ObjectKind>) -> bool {
        match (self, object) {
            (Pattern::Image(role), Some(object)) => role.applies_to(object),
            _ => true,
        }
    }

    pub(super) fn is_place(self) -> bool {
        matches!(self, Self::Out(_) | Self::Destination | Self::Image(Role::Status))
    }
}

impl Role {
    #[inline(never)]
    fn applies_to(self, object: ObjectKind) -> bool {
        let Some((shape, access)) = object.image() else { return true };
        match self {
            Self::Sampler | Self::ComparisonSampler | Self::AnySampler => matches!(object, ObjectKind::Image(..)),
            Self::SampleIndex => shape.multisampled,
            Self::Offset => access == Access::Read && !matches!(shape.dimension, Dimension::Cube | Dimension::Buffer),
            _ => true,
        }
    }
}

impl ObjectKind {
    /// The shape of a texture, a sampled texture or a typed buffer, and what may be done to it.
    pub fn image(self) -> Option<(ImageShape, Access)> {
        match self {
            Self::Image(shape, access) => Some((shape, access)),
            Self::SampledImage(shape) => Some((shape, Access::Read)),
            _ => None,
        }
    }

    /// Whether this is an image whose mip level can be chosen.
    pub fn has_levels(self) -> bool {
        matches!(self.image(), Some((shape, Access::Read)) if !shape.multisampled && shape.dimension != Dimension::Buffer)
    }
}

impl ImageShape {
    /// The components of a coordinate, without the layer.
    pub fn axes(self) -> u8 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    /// The components of a coordinate, with the layer.
    pub fn coordinates(self) -> u8 {
        self.axes() + u8::from(self.arrayed)
    }

    /// The components of its size. A cube's faces are flat.
    pub fn extents(self) -> u8 {
        self.coordinates() - u8::from(self.dimension == Dimension::Cube)
    }
}

/// The words that rows are written in.
pub(super) mod notation {
    use super::{Components, Domain, Pattern, Pattern::*, Role, Shapes};
    use crate::sema::{NodeClass, ObjectKind, Scalar, Scalar::*, Shape, TypeId};

    macro_rules! domains {
        ($($name:ident = $components:ident $shapes:ident;)*) => {
            $(pub const $name: Domain = Domain { components: Components::$components, shapes: Shapes::$shapes };)*
        };
    }

    domains! {
        FIXED = Any Any;
        ANY = Any Any;
        NUMERIC = Numeric Any;
        NUMERIC_VECTOR = Numeric Vector;
        REAL = Float Any;
        SINGLE = Single Any;
        SINGLE_VECTOR = Single Vector;
        SINGLE_SQUARE = Single Square;
        INTEGER = Integer Any;
        PACKABLE = Packable Vector;
        WORD = Word Scalar;
        DOUBLE_WORD = DoubleWord Scalar;
        BITS16 = Only16Bits Any;
        BITS32 = Only32Bits Any;
        DOUBLE = OnlyDouble Any;
        ATOMIC = OnlyWideInteger Scalar;
        EXCHANGEABLE = Numeric Scalar;
    }

    macro_rules! patterns {
        ($($name:ident = $pattern:expr;)*) => { $(pub const $name: Pattern = $pattern;)* };
    }

    const fn vector(scalar: Scalar, count: u8) -> Pattern {
        Exactly(TypeId::vector(scalar, count))
    }

    patterns! {
        T = Generic;
        T1 = Sized(Shape::Scalar);
        T3 = Sized(Shape::Vector(3));
        T4 = Sized(Shape::Vector(4));
        TRANSPOSED = Transposed;
        BOOLS = ShapedLike(Bool);
        INTS = ShapedLike(I32);
        UINTS = ShapedLike(U32);
        FLOATS = ShapedLike(F32);
        DOUBLES = ShapedLike(F64);
        INT16S = ShapedLike(I16);
        UINT16S = ShapedLike(U16);
        FLOAT16S = ShapedLike(F16);

        VOID = Exactly(TypeId::VOID);
        BOOL = Exactly(TypeId::BOOL);
        INT = Exactly(TypeId::INT);
        UINT = Exactly(TypeId::UINT);
        FLOAT = Exactly(TypeId::FLOAT);
        UINT64 = Exactly(TypeId::scalar(U64));
        PACKED_I8 = Exactly(TypeId::scalar(PackedI8x4));
        PACKED_U8 = Exactly(TypeId::scalar(PackedU8x4));
        HALF2 = Half2;
        INT2 = vector(I32, 2);
        INT4 = vector(I32, 4);
        UINT2 = vector(U32, 2);
        UINT3 = vector(U32, 3);
        UINT4 = vector(U32, 4);
        SHORT4 = vector(I16, 4);
        USHORT4 = vector(U16, 4);
        FLOAT2 = vector(F32, 2);
        FLOAT3 = vector(F32, 3);
        FLOAT4 = vector(F32, 4);
        FLOAT3X4 = Exactly(TypeId::shaped(F32, Shape::Matrix(3, 4)));
        FLOAT4X3 = Exactly(TypeId::shaped(F32, Shape::Matrix(4, 3)));

        OUT_T = Out(&T);
        OUT_UINT = Out(&UINT);
        OUT_UINTS = Out(&UINTS);
        OUT_UINT64 = Out(&UINT64);
        OUT_FLOAT = Out(&FLOAT);
        OUT_FLOAT2 = Out(&FLOAT2);
        OUT_FLOAT3 = Out(&FLOAT3);
        OUT_FLOAT4 = Out(&FLOAT4);
        OUT_FLOATS = Out(&FLOATS);
        OUT_STRUCT = Out(&STRUCT);
        DESTINATION = Destination;

        ELEMENT = Element;
        GATHERED = Gathered;
        EXPLICIT = Explicit;
        STRUCT = Struct;
        RAY = RayDesc;
        GROUP_RECORDS = Records(NodeClass::GroupRecords);
        THREAD_RECORDS = Records(NodeClass::ThreadRecords);
        SCENE = Object(ObjectKind::AccelerationStructure);
        RAY_QUERY = Object(ObjectKind::RayQuery);
        HIT_OBJECT = Object(ObjectKind::HitObject);

        SAMPLER = Image(Role::Sampler);
        COMPARER = Image(Role::ComparisonSampler);
        ANY_SAMPLER = Image(Role::AnySampler);
        COORDINATE = Image(Role::Coordinate);
        DIRECTION = Image(Role::Direction);
        LOCATION = Image(Role::Location);
        SAMPLE_INDEX = Image(Role::SampleIndex);
        REFERENCE = Image(Role::Reference);
        BIAS = Image(Role::Bias);
        LEVEL = Image(Role::Level);
        GRADIENT = Image(Role::Gradient);
        OFFSET = Image(Role::Offset);
        CLAMP = Image(Role::Clamp);
        STATUS = Image(Role::Status);
    }
}
