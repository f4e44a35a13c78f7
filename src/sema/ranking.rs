//! Which numeric type two others meet in, and what a conversion costs an overload.

use super::program::{EnumId, Program};
use super::types::{Scalar, ScalarClass, Shape, Type, TypeId};

/// The bits that a type promises. `bool` and literals promise none, and so take on the other operand's.
pub(super) fn precision(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool | Scalar::LiteralInt | Scalar::LiteralFloat => 0,
        Scalar::Min10Float | Scalar::Min10AsF16 => 10,
        Scalar::Min12Int | Scalar::Min12AsI16 => 12,
        Scalar::Min16Int | Scalar::Min16Uint | Scalar::Min16Float => 16,
        other => other.bits(),
    }
}

/// The usual arithmetic conversions. Unlike C, nothing is promoted to `int` first, and unsigned wins at any width.
fn common_scalar(a: Scalar, b: Scalar) -> Scalar {
    use Scalar::*;
    let (narrower, wider) = if precision(a) <= precision(b) { (a, b) } else { (b, a) };
    let is_unsigned = a.class() == ScalarClass::Unsigned || b.class() == ScalarClass::Unsigned;
    match (narrower, wider) {
        _ if a == b => a,
        _ if a.is_literal() && b.is_literal() => LiteralFloat,
        (Bool | LiteralInt | LiteralFloat, Half) => Half,
        _ if a.is_float() != b.is_float() => match if a.is_float() { a } else { b } {
            LiteralFloat | Half => F32,
            float => float,
        },
        (_, Half) => F32,
        (F16, Min16AsF16) => F16,
        _ if a.is_float() => wider,
        _ if wider.is_minimum() && (narrower.is_minimum() || precision(narrower) == 0) => match wider {
            Min16Int if is_unsigned => Min16Uint,
            Min16AsI16 if is_unsigned => Min16AsU16,
            _ => wider,
        },
        _ => match (precision(wider), is_unsigned) {
            (16, false) => I16,
            (16, true) => U16,
            (64, false) => I64,
            (64, true) => U64,
            (_, false) => I32,
            (_, true) => U32,
        },
    }
}

/// The components of an operand or an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Component {
    pub scalar: Scalar,
    /// The enum that it is, whose underlying type is then `scalar`.
    pub enumeration: Option<EnumId>,
}

impl Component {
    pub const fn plain(scalar: Scalar) -> Self {
        Component { scalar, enumeration: None }
    }

    /// What the two are converted to. An enum takes on the other's type as a literal does, unless it has 64 bits.
    #[inline]
    pub fn meet(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let yields = |it: Self| it.enumeration.is_some() && it.scalar.bits() < 64;
        let [a, b] = [self, other].map(|it| if yields(it) { Scalar::LiteralInt } else { it.scalar });
        let common = common_scalar(a, b);
        Component::plain(if yields(self) || yields(other) { common.concrete() } else { common })
    }
}

impl Program {
    /// The components and the shape of a scalar, a vector, a matrix or an enum.
    #[inline]
    pub(super) fn numbers_of(&self, ty: TypeId) -> Option<(Component, Shape)> {
        ty.numeric().map(|(scalar, shape)| (Component::plain(scalar), shape)).or_else(|| {
            let Type::Enum(id) = self.ty(ty) else { return None };
            Some((Component { scalar: self[id].underlying, enumeration: Some(id) }, Shape::Scalar))
        })
    }
}

/// Whether one shape becomes another by splatting, by truncation or by keeping every component.
pub(super) fn shape_converts(from: Shape, to: Shape) -> bool {
    let is_line =
        |shape| matches!(shape, Shape::Vector(_) | Shape::LongVector(_) | Shape::Matrix(1, _) | Shape::Matrix(_, 1));
    match (from, to) {
        _ if from.components() == 1 || to.components() == 1 => true,
        (Shape::Matrix(rows, columns), Shape::Matrix(kept_rows, kept_columns)) => {
            kept_rows <= rows && kept_columns <= columns
        }
        _ if is_line(from) && is_line(to) => to.components() <= from.components(),
        _ => to.components() == from.components(),
    }
}

/// The shape of a binary operation: the larger if the other converts to it, and else the smaller.
pub(super) fn common_shape(a: Shape, b: Shape) -> Option<Shape> {
    let (larger, smaller) = if a.components() >= b.components() { (a, b) } else { (b, a) };
    [(smaller, larger), (larger, smaller)].into_iter().find(|&(from, to)| shape_converts(from, to)).map(|(_, to)| to)
}

/// The kinds of change, from the mildest. A call's cost counts each kind over its arguments, and a worse kind outweighs
/// any number of milder ones.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// It only breaks a tie.
    Slight,
    Splat,
    Promotion,
    /// From the common type to the target, which differs only in its sign.
    SignOfTarget,
    /// The same from the source to the common type.
    SignOfSource,
    /// Any other change from the common type to the target.
    CastToTarget,
    CastFromSource,
    Truncation,
}

impl Change {
    pub fn cost(self) -> u64 {
        1 << (8 * self as u32)
    }
}

/// Converting is scored as two steps: up to the common type, and from there to the target.
pub(super) fn component_cost(from: Component, to: Scalar) -> u64 {
    let (source, common) = (from.scalar, from.meet(Component::plain(to)).scalar);
    let up = match () {
        () if from.enumeration.is_some() => Change::CastFromSource.cost(),
        () if source == common => 0,
        () if source.is_literal() && source.is_float() == common.is_float() && !common.is_minimum() => 0,
        () if promotes(source, common) => Change::Promotion.cost(),
        () if differ_in_sign(source, common) => Change::SignOfSource.cost(),
        () => Change::CastFromSource.cost(),
    };
    let down = match () {
        () if to == common => 0,
        () if differ_in_sign(common, to) => Change::SignOfTarget.cost(),
        () => Change::CastToTarget.cost(),
    };
    // Where DXC sees a tie, the type that holds an enum or a minimum-precision type wins.
    let is_held = from.enumeration.is_some() || source.exact() != source && source != to;
    up + down + if is_held && to != source.exact() { Change::Slight.cost() } else { 0 }
}

fn is_sized_integer(scalar: Scalar) -> bool {
    use Scalar::*;
    matches!(scalar, I16 | U16 | I32 | U32 | I64 | U64)
}

fn differ_in_sign(a: Scalar, b: Scalar) -> bool {
    is_sized_integer(a) && is_sized_integer(b) && a.bits() == b.bits()
}

/// Whether the step to `common`, which is another type, is a promotion.
fn promotes(from: Scalar, common: Scalar) -> bool {
    match from {
        _ if from.is_float() => !from.is_literal(),
        _ if from.is_minimum() => common.class() == from.class() && (precision(common) > 16 || common.is_minimum()),
        _ => is_sized_integer(from) && is_sized_integer(common) && common.bits() > from.bits(),
    }
}

pub(super) fn shape_cost(from: Shape, to: Shape) -> u64 {
    match from.components().cmp(&to.components()) {
        std::cmp::Ordering::Less => Change::Splat.cost(),
        // A `float2x2` fits a `float4`, but must lose to one.
        std::cmp::Ordering::Equal if from != to && from.components() > 1 => Change::Slight.cost(),
        std::cmp::Ordering::Equal => 0,
        std::cmp::Ordering::Greater => Change::Truncation.cost(),
    }
}
