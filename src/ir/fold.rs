//! Scalar constant arithmetic with SPIR-V's meaning, shared by sema and the optimizer.
//!
//! Each function gives `None` where the result is undefined or the operation is not one it knows.

use half::f16;
use num_bigint::BigInt;

use super::{Glsl, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ScalarKind {
    Bool,
    Int,
    Uint,
    Float,
}

/// A boolean (of width 1), an integer of up to 64 bits, or a float of 16, 32 or 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scalar {
    pub kind: ScalarKind,
    pub width: u32,
    /// Zero above `width`.
    pub bits: u64,
}

impl Scalar {
    /// Cuts `bits` to `width`.
    pub fn from_bits(kind: ScalarKind, width: u32, bits: u64) -> Self {
        Self { kind, width, bits: bits & (u64::MAX >> (64 - width)) }
    }

    pub fn bool(value: bool) -> Self {
        Self::from_bits(ScalarKind::Bool, 1, value.into())
    }

    pub fn int(width: u32, value: i64) -> Self {
        Self::from_bits(ScalarKind::Int, width, value as u64)
    }

    pub fn uint(width: u32, value: u64) -> Self {
        Self::from_bits(ScalarKind::Uint, width, value)
    }

    /// Rounds to the nearest float of `width`.
    pub fn float(width: u32, value: f64) -> Self {
        let bits = match width {
            // Where the processor converts, some round twice and some once.
            16 => f16::from_f64_const(value).to_bits().into(),
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        Self { kind: ScalarKind::Float, width, bits }
    }

    /// The bits, sign-extended.
    pub fn signed(self) -> i64 {
        (self.bits << (64 - self.width)) as i64 >> (64 - self.width)
    }

    /// The number that an integer stands for.
    pub fn exact(self) -> BigInt {
        if self.kind == ScalarKind::Int { self.signed().into() } else { self.bits.into() }
    }

    /// The numeric value, whatever the kind.
    pub fn to_f64(self) -> f64 {
        match (self.kind, self.width) {
            (ScalarKind::Float, 16) => f16::from_bits(self.bits as u16).to_f64(),
            (ScalarKind::Float, 32) => f32::from_bits(self.bits as u32).into(),
            (ScalarKind::Float, _) => f64::from_bits(self.bits),
            (ScalarKind::Int, _) => self.signed() as f64,
            _ => self.bits as f64,
        }
    }

    pub fn is_true(self) -> bool {
        self.to_f64() != 0.0
    }

    /// Converts the value as a cast does. A float that is out of an integer's range saturates.
    pub fn convert(self, kind: ScalarKind, width: u32) -> Self {
        use ScalarKind::*;
        let unsigned_max = u64::MAX >> (64 - width);
        let signed_max = (unsigned_max >> 1) as i64;
        match (self.kind, kind) {
            _ if (self.kind, self.width) == (kind, width) => self,
            (_, Bool) => Self::bool(self.is_true()),
            // Through `f64`, a 64-bit integer would be rounded twice.
            (Int, Float) if width == 32 => Self::float(32, (self.signed() as f32).into()),
            (Uint, Float) if width == 32 => Self::float(32, (self.bits as f32).into()),
            (_, Float) => Self::float(width, self.to_f64()),
            (Float, Int) => Self::int(width, (self.to_f64() as i64).clamp(-signed_max - 1, signed_max)),
            (Float, Uint) => Self::uint(width, (self.to_f64() as u64).min(unsigned_max)),
            (Int, _) => Self::from_bits(kind, width, self.signed() as u64),
            _ => Self::from_bits(kind, width, self.bits),
        }
    }

    fn with_bits(self, bits: u64) -> Self {
        Self::from_bits(self.kind, self.width, bits)
    }

    fn with_kind(self, kind: ScalarKind) -> Self {
        Self { kind, ..self }
    }
}

/// An operation whose result has the type of `a`, or is a boolean.
pub(crate) fn unary(op: Op, a: Scalar) -> Option<Scalar> {
    Some(match op {
        Op::SNegate => a.with_bits(a.bits.wrapping_neg()),
        Op::FNegate => a.with_bits(a.bits ^ (1 << (a.width - 1))),
        Op::Not | Op::LogicalNot => a.with_bits(!a.bits),
        Op::BitCount => a.with_bits(a.bits.count_ones().into()),
        Op::BitReverse => a.with_bits(a.bits.reverse_bits() >> (64 - a.width)),
        Op::IsNan => Scalar::bool(a.to_f64().is_nan()),
        Op::IsInf => Scalar::bool(a.to_f64().is_infinite()),
        _ => return None,
    })
}

/// A conversion instruction, with the kind and width of its result.
pub(crate) fn conversion(op: Op, a: Scalar, kind: ScalarKind, width: u32) -> Option<Scalar> {
    let (from, to) = match op {
        Op::Bitcast if a.width == width => return Some(a.with_kind(kind)),
        Op::ConvertFToU => (ScalarKind::Float, ScalarKind::Uint),
        Op::ConvertFToS => (ScalarKind::Float, ScalarKind::Int),
        Op::FConvert => (ScalarKind::Float, kind),
        Op::ConvertSToF | Op::SConvert => (ScalarKind::Int, kind),
        Op::ConvertUToF | Op::UConvert => (ScalarKind::Uint, kind),
        _ => return None,
    };
    Some(a.with_kind(from).convert(to, width).with_kind(kind))
}

/// An operation whose result has the type of `a`, or is a boolean. The opcode decides signedness.
pub(crate) fn binary(op: Op, a: Scalar, b: Scalar) -> Option<Scalar> {
    if a.kind == ScalarKind::Float {
        return float_binary(op, a.width, a.to_f64(), b.to_f64());
    }
    let (x, y, signed_x, signed_y) = (a.bits, b.bits, a.signed(), b.signed());
    let test = |holds| Some(Scalar::bool(holds));
    Some(a.with_bits(match op {
        Op::IAdd => x.wrapping_add(y),
        Op::ISub => x.wrapping_sub(y),
        Op::IMul => x.wrapping_mul(y),
        Op::UDiv => x.checked_div(y)?,
        Op::UMod => x.checked_rem(y)?,
        Op::SDiv if y != 0 => signed_x.wrapping_div(signed_y) as u64,
        Op::SRem if y != 0 => signed_x.wrapping_rem(signed_y) as u64,
        Op::SMod if y != 0 => match signed_x.wrapping_rem(signed_y) {
            rest if rest != 0 && (rest < 0) != (signed_y < 0) => (rest + signed_y) as u64,
            rest => rest as u64,
        },
        Op::ShiftLeftLogical if y < a.width.into() => x << y,
        Op::ShiftRightLogical if y < a.width.into() => x >> y,
        Op::ShiftRightArithmetic if y < a.width.into() => (signed_x >> y) as u64,
        Op::BitwiseAnd | Op::LogicalAnd => x & y,
        Op::BitwiseOr | Op::LogicalOr => x | y,
        Op::BitwiseXor => x ^ y,
        Op::IEqual | Op::LogicalEqual => return test(x == y),
        Op::INotEqual | Op::LogicalNotEqual => return test(x != y),
        Op::ULessThan => return test(x < y),
        Op::ULessThanEqual => return test(x <= y),
        Op::UGreaterThan => return test(x > y),
        Op::UGreaterThanEqual => return test(x >= y),
        Op::SLessThan => return test(signed_x < signed_y),
        Op::SLessThanEqual => return test(signed_x <= signed_y),
        Op::SGreaterThan => return test(signed_x > signed_y),
        Op::SGreaterThanEqual => return test(signed_x >= signed_y),
        _ => return None,
    }))
}

/// The exact result of integer arithmetic, if the type of `a` cannot hold it and [`binary`] has to wrap it around.
pub(crate) fn overflow(op: Op, a: Scalar, b: Scalar) -> Option<BigInt> {
    let wrapped = binary(op, a, b)?;
    let exact = match op {
        Op::IAdd => a.exact() + b.exact(),
        Op::ISub => a.exact() - b.exact(),
        Op::IMul => a.exact() * b.exact(),
        Op::SDiv => a.exact() / b.exact(),
        Op::ShiftLeftLogical => a.exact() << b.bits,
        _ => return None,
    };
    (exact != wrapped.exact()).then_some(exact)
}

/// Doubles have enough digits that rounding their result again gives the correctly rounded narrower float.
fn float_binary(op: Op, width: u32, x: f64, y: f64) -> Option<Scalar> {
    let unordered = x.is_nan() || y.is_nan();
    // Processors differ in the sign and the payload of the NaNs that they make.
    let canonical = |value: f64| if value.is_nan() { f64::from_bits(0x7FF8 << 48) } else { value };
    let number = |value| Some(Scalar::float(width, canonical(value)));
    Some(Scalar::bool(match op {
        Op::FAdd => return number(x + y),
        Op::FSub => return number(x - y),
        Op::FMul => return number(x * y),
        Op::FDiv => return number(x / y),
        Op::FRem => return number(x % y),
        Op::FMod => return number(x - y * (x / y).floor()),
        Op::FOrdEqual => x == y,
        Op::FOrdNotEqual => !unordered && x != y,
        Op::FOrdLessThan => x < y,
        Op::FOrdLessThanEqual => x <= y,
        Op::FOrdGreaterThan => x > y,
        Op::FOrdGreaterThanEqual => x >= y,
        Op::FUnordEqual => unordered || x == y,
        Op::FUnordNotEqual => x != y,
        Op::FUnordLessThan => unordered || x < y,
        Op::FUnordLessThanEqual => unordered || x <= y,
        Op::FUnordGreaterThan => unordered || x > y,
        Op::FUnordGreaterThanEqual => unordered || x >= y,
        _ => return None,
    }))
}

/// A componentwise instruction of `GLSL.std.450`, whose result has the type of its first argument.
pub(crate) fn glsl(op: Glsl, args: &[Scalar]) -> Option<Scalar> {
    let a = *args.first()?;
    if a.kind == ScalarKind::Float {
        let arg = |index: usize| args.get(index).map_or(f64::NAN, |arg| arg.to_f64());
        let result = float_glsl(op, arg(0), arg(1), arg(2))?;
        return (!result.is_nan()).then(|| Scalar::float(a.width, result));
    }
    let highest_bit = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    Some(a.with_bits(match (op, &args[1..]) {
        (Glsl::SAbs, []) => a.signed().unsigned_abs(),
        (Glsl::SSign, []) => a.signed().signum() as u64,
        (Glsl::FindILsb, []) => highest_bit(a.bits & a.bits.wrapping_neg()),
        (Glsl::FindUMsb, []) => highest_bit(a.bits),
        (Glsl::FindSMsb, []) => highest_bit(a.signed().max(!a.signed()) as u64),
        (Glsl::UMin, [b]) => a.bits.min(b.bits),
        (Glsl::UMax, [b]) => a.bits.max(b.bits),
        (Glsl::SMin, [b]) => a.signed().min(b.signed()) as u64,
        (Glsl::SMax, [b]) => a.signed().max(b.signed()) as u64,
        (Glsl::UClamp, [low, high]) => a.bits.max(low.bits).min(high.bits),
        (Glsl::SClamp, [low, high]) => a.signed().max(low.signed()).min(high.signed()) as u64,
        _ => return None,
    }))
}

fn float_glsl(op: Glsl, x: f64, y: f64, z: f64) -> Option<f64> {
    // Rust's own choose between the two zeros as the processor does.
    let min = |x: f64, y: f64| if y < x || x.is_nan() { y } else { x };
    let max = |x: f64, y: f64| if x < y || x.is_nan() { y } else { x };
    Some(match op {
        Glsl::Round | Glsl::RoundEven => x.round_ties_even(),
        Glsl::Trunc => x.trunc(),
        Glsl::FAbs => x.abs(),
        Glsl::FSign if x == 0.0 => 0.0,
        Glsl::FSign => x.signum(),
        Glsl::Floor => x.floor(),
        Glsl::Ceil => x.ceil(),
        Glsl::Fract => x - x.floor(),
        Glsl::Radians => x.to_radians(),
        Glsl::Degrees => x.to_degrees(),
        Glsl::Sin => libm::sin(x),
        Glsl::Cos => libm::cos(x),
        Glsl::Tan => libm::tan(x),
        Glsl::Asin => libm::asin(x),
        Glsl::Acos => libm::acos(x),
        Glsl::Atan => libm::atan(x),
        Glsl::Sinh => libm::sinh(x),
        Glsl::Cosh => libm::cosh(x),
        Glsl::Tanh => libm::tanh(x),
        Glsl::Atan2 => libm::atan2(x, y),
        Glsl::Pow if x > 0.0 || (x == 0.0 && y > 0.0) => libm::pow(x, y),
        Glsl::Exp => libm::exp(x),
        Glsl::Log => libm::log(x),
        Glsl::Exp2 => libm::exp2(x),
        Glsl::Log2 => libm::log2(x),
        Glsl::Sqrt => x.sqrt(),
        Glsl::InverseSqrt => x.sqrt().recip(),
        Glsl::FMin | Glsl::NMin => min(x, y),
        Glsl::FMax | Glsl::NMax => max(x, y),
        Glsl::FClamp | Glsl::NClamp => min(max(x, y), z),
        Glsl::FMix => x * (1.0 - z) + y * z,
        Glsl::Step => f64::from(u8::from(y >= x)),
        Glsl::SmoothStep if x < y => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        Glsl::Fma => libm::fma(x, y, z),
        _ => return None,
    })
}
