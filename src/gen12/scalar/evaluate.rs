//! What an operation gives for operands that are known.

use super::Op;
use crate::gen12::isa::{Condition, Math, Opcode, Type};

fn sign_bit(ty: Type) -> u32 {
    1 << (ty.size() * 8 - 1)
}

pub(super) fn to_float(ty: Type, bits: u32) -> f32 {
    match ty {
        Type::F => f32::from_bits(bits),
        Type::HF => half::f16::from_bits(bits as u16).to_f32(),
        Type::D => bits as i32 as f32,
        _ => bits as f32,
    }
}

pub(super) fn from_float(ty: Type, value: f32) -> u32 {
    if ty == Type::HF { half::f16::from_f32(value).to_bits().into() } else { value.to_bits() }
}

/// An operation with one operand ignores `b`.
pub(super) fn evaluate(op: Op, a: u32, b: u32) -> Option<u32> {
    let holds = |condition: Condition, ty| match ty {
        Type::D => condition.holds(a as i32, b as i32),
        Type::UD => condition.holds(a, b),
        _ => condition.holds(to_float(ty, a), to_float(ty, b)),
    };
    Some(match op {
        Op::Negate(ty) if ty.is_float() => a ^ sign_bit(ty),
        Op::Abs(ty) if ty.is_float() => a & !sign_bit(ty),
        Op::Negate(_) => a.wrapping_neg(),
        Op::Abs(_) => (a as i32).unsigned_abs(),
        Op::Compare(condition, ty) => u32::from(holds(condition, ty)).wrapping_neg(),
        Op::Extreme(condition, ty) if holds(condition, ty) || ty.is_float() && to_float(ty, b).is_nan() => a,
        Op::Extreme(..) => b,
        Op::Extract(ty, byte) => {
            let unused = 32 - 8 * ty.size() as u32;
            let high = a >> (8 * byte) << unused;
            if ty.is_signed() { (high as i32 >> unused) as u32 } else { high >> unused }
        }
        Op::Convert { to, from } if to.is_float() => from_float(to, to_float(from, a)),
        Op::Convert { to: Type::D, from } if from.is_float() => to_float(from, a) as i32 as u32,
        Op::Convert { to: Type::UD, from } if from.is_float() => to_float(from, a) as u32,
        Op::Math(Math::Inv, ty) => from_float(ty, to_float(ty, a).recip()),
        Op::Math(Math::Log, ty) => from_float(ty, libm::log2f(to_float(ty, a))),
        Op::Math(Math::Quotient, Type::D) => (a as i32).checked_div(b as i32)? as u32,
        Op::Math(Math::Quotient, _) => a.checked_div(b)?,
        Op::Math(Math::Remainder, Type::D) => (a as i32).checked_rem(b as i32)? as u32,
        Op::Math(Math::Remainder, _) => a.checked_rem(b)?,
        Op::Alu(Opcode::Add, ty) if ty.is_float() => from_float(ty, to_float(ty, a) + to_float(ty, b)),
        Op::Alu(Opcode::Mul, ty) if ty.is_float() => from_float(ty, to_float(ty, a) * to_float(ty, b)),
        Op::Alu(Opcode::Add, _) => a.wrapping_add(b),
        Op::Alu(Opcode::Mul, _) => a.wrapping_mul(b),
        Op::Alu(Opcode::And, _) => a & b,
        Op::Alu(Opcode::Or, _) => a | b,
        Op::Alu(Opcode::Xor, _) => a ^ b,
        Op::Alu(Opcode::Not, _) => !a,
        Op::Alu(Opcode::Shl, _) => a.wrapping_shl(b),
        Op::Alu(Opcode::Shr, _) => a.wrapping_shr(b),
        Op::Alu(Opcode::Asr, _) => (a as i32).wrapping_shr(b) as u32,
        Op::Alu(Opcode::Lzd, _) => a.leading_zeros(),
        Op::MulHigh(Type::UD) => ((u64::from(a) * u64::from(b)) >> 32) as u32,
        _ => return None,
    })
}
