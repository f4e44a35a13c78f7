//! Arithmetic on constant scalars, held as [`ExprKind::Literal`](super::ExprKind::Literal) holds them.
//!
//! An integer operation is done exactly and then wrapped to its type, which also tells whether it overflowed.

use num_bigint::{BigInt, Sign};
use num_traits::Zero;

use super::tree::{BinaryOp, UnaryOp};
use super::types::{Scalar, ScalarClass};

/// Literals are computed with 64 bits, whatever type they end in.
fn width(scalar: Scalar) -> u32 {
    if scalar.is_literal() { 64 } else { scalar.bits() }
}

/// The number that an integer's bits stand for.
pub(super) fn exact(bits: u64, scalar: Scalar) -> BigInt {
    if scalar.is_signed() { BigInt::from(bits as i64) } else { BigInt::from(bits) }
}

/// Reduces a number modulo the size of an integer type.
pub(super) fn wrap(value: &BigInt, scalar: Scalar) -> u64 {
    let low = value.iter_u64_digits().next().unwrap_or(0);
    extend(if value.sign() == Sign::Minus { low.wrapping_neg() } else { low }, scalar)
}

/// Keeps the bits that the type has, and extends them by its sign.
fn extend(bits: u64, scalar: Scalar) -> u64 {
    let unused = 64 - width(scalar);
    if scalar.is_signed() { ((bits << unused) as i64 >> unused) as u64 } else { bits << unused >> unused }
}

/// Rounds to a float type.
pub(super) fn round(value: f64, scalar: Scalar) -> u64 {
    match width(scalar) {
        16 => half::f16::from_f64(value).to_f64(),
        32 => f64::from(value as f32),
        _ => value,
    }
    .to_bits()
}

pub(super) fn convert(bits: u64, from: Scalar, to: Scalar) -> u64 {
    use ScalarClass::*;
    let float = f64::from_bits(bits);
    match (from.class(), to.class()) {
        (Float, Bool) => (float != 0.0).into(),
        (_, Bool) => (bits != 0).into(),
        (Float, Float) => round(float, to),
        // Out of range the result is undefined in SPIR-V. It saturates, as in Direct3D.
        (Float, Signed) => {
            let most = i64::MAX >> (64 - width(to));
            (float as i64).clamp(!most, most) as u64
        }
        (Float, Unsigned) => (float as u64).min(u64::MAX >> (64 - width(to))),
        // Going by way of `f64` would round a 64-bit integer twice.
        (Signed, Float) if width(to) == 32 => f64::from(bits as i64 as f32).to_bits(),
        (_, Float) if width(to) == 32 => f64::from(bits as f32).to_bits(),
        (Signed, Float) => round(bits as i64 as f64, to),
        (_, Float) => round(bits as f64, to),
        _ => extend(bits, to),
    }
}

pub(super) fn unary(op: UnaryOp, scalar: Scalar, bits: u64) -> u64 {
    match op {
        UnaryOp::Negate if scalar.is_float() => (-f64::from_bits(bits)).to_bits(),
        UnaryOp::Negate => extend(bits.wrapping_neg(), scalar),
        UnaryOp::Not => bits ^ 1,
        UnaryOp::Complement => extend(!bits, scalar),
    }
}

pub(super) struct Folded {
    pub bits: u64,
    /// The exact result, if a signed type cannot hold it.
    pub overflow: Option<BigInt>,
}

/// `None` for an integer division by zero.
pub(super) fn binary(op: BinaryOp, scalar: Scalar, a: u64, b: u64) -> Option<Folded> {
    let fits = |bits: u64| Some(Folded { bits, overflow: None });
    if scalar.is_float() {
        let (a, b) = (f64::from_bits(a), f64::from_bits(b));
        return fits(match op {
            BinaryOp::Add => round(a + b, scalar),
            BinaryOp::Subtract => round(a - b, scalar),
            BinaryOp::Multiply => round(a * b, scalar),
            BinaryOp::Divide => round(a / b, scalar),
            BinaryOp::Remainder => round(a % b, scalar),
            _ => compare(op, &a, &b).into(),
        });
    }
    let count = b % u64::from(width(scalar));
    let (x, y) = (exact(a, scalar), exact(b, scalar));
    let result = match op {
        BinaryOp::Add => x + y,
        BinaryOp::Subtract => x - y,
        BinaryOp::Multiply => x * y,
        BinaryOp::Divide | BinaryOp::Remainder if y.is_zero() => return None,
        BinaryOp::Divide => x / y,
        BinaryOp::Remainder => x % y,
        BinaryOp::ShiftLeft => return fits(wrap(&(x << count), scalar)),
        BinaryOp::ShiftRight => x >> count,
        BinaryOp::And => return fits(a & b),
        BinaryOp::Or => return fits(a | b),
        BinaryOp::Xor => return fits(a ^ b),
        _ => return fits(compare(op, &x, &y).into()),
    };
    let bits = wrap(&result, scalar);
    Some(Folded { bits, overflow: (scalar.is_signed() && exact(bits, scalar) != result).then_some(result) })
}

fn compare<T: PartialOrd>(op: BinaryOp, a: &T, b: &T) -> bool {
    match op {
        BinaryOp::Equal => a == b,
        BinaryOp::Less => a < b,
        BinaryOp::LessEqual => a <= b,
        BinaryOp::Greater => a > b,
        BinaryOp::GreaterEqual => a >= b,
        _ => a != b,
    }
}
