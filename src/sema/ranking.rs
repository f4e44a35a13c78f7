//! Which numeric type two others meet in, and what a conversion costs an overload.

use super::types::{Scalar, ScalarClass, Shape};

/// The bits that a type promises. `bool` and literals promise none, and so take on the other operand's.
pub(super) fn precision(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool | Scalar::LiteralInt | Scalar::LiteralFloat => 0,
        Scalar::Min10Float => 10,
        Scalar::Min12Int => 12,
        Scalar::Min16Int | Scalar::Min16Uint | Scalar::Min16Float => 16,
        other => other.bits(),
    }
}

/// The usual arithmetic conversions. Unlike C, nothing is promoted to `int` first, and unsigned wins at any width.
pub(super) fn common_scalar(a: Scalar, b: Scalar) -> Scalar {
    use Scalar::*;
    match (a, b) {
        _ if a == b => a,
        // A minimum-precision type lasts unless it meets the type that holds it, or a wider one.
        _ if (a.exact(), b.exact()) != (a, b) => {
            let common = common_scalar(a.exact(), b.exact());
            match (a.exact() == common, b.exact() == common) {
                (true, false) => a,
                (false, true) => b,
                _ => common,
            }
        }
        (LiteralInt, LiteralFloat) | (LiteralFloat, LiteralInt) => LiteralFloat,
        _ if a.is_float() != b.is_float() => if a.is_float() { a } else { b }.concrete(),
        // Floats are declared from narrowest to widest.
        _ if a.is_float() => a.max(b),
        _ => {
            let unsigned = a.class() == ScalarClass::Unsigned || b.class() == ScalarClass::Unsigned;
            let relaxed = [a, b].iter().all(|&scalar| scalar.is_relaxed() || precision(scalar) == 0);
            match (precision(a).max(precision(b)), unsigned, relaxed) {
                (12, ..) => Min12Int,
                (16, false, true) => Min16Int,
                (16, true, true) => Min16Uint,
                (16, false, false) => I16,
                (16, true, false) => U16,
                (64, false, _) => I64,
                (64, true, _) => U64,
                (_, false, _) => I32,
                (_, true, _) => U32,
            }
        }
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
    ToBase,
    Splat,
    Promotion,
    Demotion,
    ToUnsigned,
    FromUnsigned,
    Widening,
    Narrowing,
    Truncation,
}

impl Change {
    pub fn cost(self) -> u64 {
        1 << (7 * self as u32)
    }
}

/// Converting is scored as two steps: up to the common type, and from there down to the target.
pub(super) fn scalar_cost(from: Scalar, to: Scalar) -> u64 {
    if from == to {
        return 0;
    } else if (from.exact(), to.exact()) != (from, to) {
        let others = u64::from(from.exact() != from) + u64::from(to.exact() != to);
        return others * Change::ToBase.cost() + scalar_cost(from.exact(), to.exact());
    }
    let common = common_scalar(from, to);
    let step = |lesser: Scalar, changes: [Change; 3]| match () {
        () if lesser == common => 0,
        () if promotes(lesser, common) => changes[0].cost(),
        () if lesser.is_literal() && lesser.is_float() == common.is_float() && !common.is_relaxed() => 0,
        () if is_sized_integer(lesser) && is_sized_integer(common) && lesser.bits() == common.bits() => {
            changes[1].cost()
        }
        () => changes[2].cost(),
    };
    step(from, [Change::Promotion, Change::ToUnsigned, Change::Widening])
        + step(to, [Change::Demotion, Change::FromUnsigned, Change::Narrowing])
}

fn is_sized_integer(scalar: Scalar) -> bool {
    use Scalar::*;
    matches!(scalar, I16 | U16 | I32 | U32 | I64 | U64)
}

fn promotes(from: Scalar, to: Scalar) -> bool {
    match from {
        Scalar::LiteralFloat => false,
        _ if from.is_float() => to.is_float() && to > from,
        _ if from.is_relaxed() => to.class() == from.class() && precision(to) > precision(from),
        _ => is_sized_integer(from) && is_sized_integer(to) && to.bits() > from.bits(),
    }
}

pub(super) fn shape_cost(from: Shape, to: Shape) -> u64 {
    match from.components().cmp(&to.components()) {
        std::cmp::Ordering::Less => Change::Splat.cost(),
        // A `float2x2` fits a `float4`, but must lose to one.
        std::cmp::Ordering::Equal if from != to && from.components() > 1 => Change::ToBase.cost(),
        std::cmp::Ordering::Equal => 0,
        std::cmp::Ordering::Greater => Change::Truncation.cost(),
    }
}
