//! The instructions of `GLSL.std.450`.

use smallvec::{SmallVec, smallvec};

use super::arithmetic::integer_type;
use super::composite::{dot, pack};
use super::{Element, Lowering, Result, transcendental, wide};
use crate::gen12::isa::{Condition, Math, Opcode, Type as Hw};
use crate::gen12::scalar::{Builder, Op as Scalar, Value, Values, double};
use crate::ir::{Glsl, InstId, Op, Operand, ScalarKind};

impl Lowering<'_> {
    pub(super) fn extended(&mut self, id: InstId) -> Result<Option<Values>> {
        let Some((op, _)) = self.function.as_glsl(id) else {
            return match (self.function.insts[id].op, self.operands(id)) {
                (Op::ExtInst, [Operand::Text(set), Operand::Literal(number), ..]) => {
                    self.unsupported(format!("instruction {number} of {}", &self.module.strings[*set]))
                }
                _ => Ok(None),
            };
        };
        let first = self.arg(id, 2)?;
        match op {
            Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset => {
                return self.interpolate_at(id, op).map(Some);
            }
            Glsl::PackDouble2x32 | Glsl::UnpackDouble2x32 => return self.data(first).map(Some),
            _ => {}
        }
        let element = self.element(self.type_of(first));
        let writes_pointer = matches!(op, Glsl::Modf | Glsl::Frexp);
        let mut args: SmallVec<[Values; 3]> = SmallVec::new();
        for (index, value) in self.function.values_of(id).take(if writes_pointer { 1 } else { 3 }).enumerate() {
            args.push(if op == Glsl::Ldexp && index == 1 { self.integers(value)? } else { self.data(value)? });
        }
        let b = &mut self.b;
        let Some(mut values) = apply(b, op, element, &args) else {
            return self.unsupported(format!("{op:?} of GLSL.std.450 on this type"));
        };
        if writes_pointer {
            let pointer = self.pointer(self.arg(id, 3)?)?;
            self.write(&pointer, &values[args[0].len()..])?;
            values.truncate(args[0].len());
        }
        Ok(Some(values))
    }
}

/// The arguments and the result are dwords.
pub(super) fn apply(b: &mut Builder, op: Glsl, element: Element, args: &[Values]) -> Option<Values> {
    let joined = |(index, arg): (usize, &Values)| {
        if op == Glsl::Ldexp && index == 1 { arg.clone() } else { element.joined(b, arg) }
    };
    let args: SmallVec<[Values; 3]> = args.iter().enumerate().map(joined).collect();
    let results = on_vectors(b, op, element.hardware(), &args).or_else(|| on_components(b, op, element, &args))?;
    let exponents = if matches!(op, Glsl::Frexp | Glsl::FrexpStruct) { args[0].len() } else { 0 };
    let (numbers, exponents) = results.split_at(results.len() - exponents);
    Some(element.split(b, numbers).into_iter().chain(exponents.iter().copied()).collect())
}

fn on_components(b: &mut Builder, op: Glsl, element: Element, args: &[Values]) -> Option<Values> {
    let mut results = Values::new();
    for start in (0..args[0].len()).step_by(if element.kind == ScalarKind::Float { 1 } else { element.dwords() }) {
        let dword = |offset: usize| {
            [0, 1, 2]
                .map(|index| args.get(index).and_then(|arg| arg.get(start + offset)).copied().unwrap_or(Value::ZERO))
        };
        match element.kind {
            ScalarKind::Float => results.push(float(b, op, element.hardware(), dword(0))?),
            _ if element.width == 64 => {
                results.extend(wide_integer(b, op, [0, 1, 2].map(|i| [dword(0)[i], dword(1)[i]]))?)
            }
            _ => results.push(integer(b, op, element.width, dword(0))?),
        }
    }
    Some(results)
}

fn is_signed(op: Glsl) -> bool {
    matches!(op, Glsl::SAbs | Glsl::SSign | Glsl::SMin | Glsl::SMax | Glsl::SClamp | Glsl::FindSMsb)
}

fn integer(b: &mut Builder, op: Glsl, width: u32, args: [Value; 3]) -> Option<Value> {
    let (ty, [x, y, z]) = (integer_type(is_signed(op)), args.map(|arg| b.extend(arg, width, is_signed(op))));
    Some(match op {
        Glsl::SAbs => b.abs(ty, x),
        Glsl::SSign => {
            let (low, high) = (b.int(u32::MAX), b.int(1));
            clamp(b, ty, x, low, high)
        }
        Glsl::UMin | Glsl::SMin => b.min(ty, x, y),
        Glsl::UMax | Glsl::SMax => b.max(ty, x, y),
        Glsl::UClamp | Glsl::SClamp => clamp(b, ty, x, y, z),
        Glsl::FindILsb => b.unary(Opcode::Fbl, Hw::UD, x),
        Glsl::FindUMsb | Glsl::FindSMsb => {
            let sign = if op == Glsl::FindSMsb { b.with(Opcode::Asr, x, 31) } else { Value::ZERO };
            let bits = b.xor(x, sign);
            highest_bit(b, bits)
        }
        _ => return None,
    })
}

/// The index of the highest bit that is set, or -1.
pub(super) fn highest_bit(b: &mut Builder, x: Value) -> Value {
    let (top, zeros) = (b.int(31), b.unary(Opcode::Lzd, Hw::UD, x));
    b.sub(Hw::D, top, zeros)
}

fn wide_integer(b: &mut Builder, op: Glsl, [x, y, z]: [wide::Wide; 3]) -> Option<wide::Wide> {
    let extreme = |b: &mut Builder, condition, x, y| {
        let holds = wide::compare(b, condition, is_signed(op), x, y);
        wide::select(b, holds, x, y)
    };
    Some(match op {
        Glsl::SAbs => wide::abs(b, x),
        Glsl::UMin | Glsl::SMin => extreme(b, Condition::Lt, x, y),
        Glsl::UMax | Glsl::SMax => extreme(b, Condition::Gt, x, y),
        Glsl::UClamp | Glsl::SClamp | Glsl::SSign => {
            let (low, high) = if op == Glsl::SSign { ([b.int(u32::MAX); 2], [b.int(1), Value::ZERO]) } else { (y, z) };
            let raised = extreme(b, Condition::Gt, x, low);
            extreme(b, Condition::Lt, raised, high)
        }
        _ => return None,
    })
}

pub(super) fn clamp(b: &mut Builder, ty: Hw, x: Value, low: Value, high: Value) -> Value {
    let raised = b.max(ty, x, low);
    b.min(ty, raised, high)
}

pub(super) fn scale(b: &mut Builder, ty: Hw, x: Value, factor: f32) -> Value {
    let factor = b.float(ty, factor);
    b.mul(ty, x, factor)
}

fn float(b: &mut Builder, op: Glsl, ty: Hw, [x, y, z]: [Value; 3]) -> Option<Value> {
    let one = b.float(ty, 1.0);
    Some(match op {
        Glsl::Round | Glsl::RoundEven => b.unary(Opcode::RndE, ty, x),
        Glsl::Trunc => b.unary(Opcode::RndZ, ty, x),
        Glsl::Floor => b.unary(Opcode::RndD, ty, x),
        Glsl::Ceil => {
            // The negations are modifiers, which cost nothing.
            let negated = b.negate(ty, x);
            let floor = b.unary(Opcode::RndD, ty, negated);
            b.negate(ty, floor)
        }
        Glsl::Fract => b.unary(Opcode::Frc, ty, x),
        Glsl::FAbs => b.abs(ty, x),
        Glsl::FSign => {
            let [above, below] = [Condition::Gt, Condition::Lt].map(|test| b.compare(test, ty, x, Value::ZERO));
            let sign = b.sub(Hw::D, below, above);
            b.convert(ty, Hw::D, sign)
        }
        Glsl::Radians => scale(b, ty, x, 1f32.to_radians()),
        Glsl::Degrees => scale(b, ty, x, 1f32.to_degrees()),
        Glsl::Sin => b.math(Math::Sin, ty, x),
        Glsl::Cos => b.math(Math::Cos, ty, x),
        Glsl::Exp2 => b.math(Math::Exp, ty, x),
        Glsl::Log2 => b.math(Math::Log, ty, x),
        Glsl::Sqrt => b.math(Math::Sqrt, ty, x),
        Glsl::InverseSqrt => b.math(Math::Rsqrt, ty, x),
        Glsl::FMin | Glsl::NMin => b.min(ty, x, y),
        Glsl::FMax | Glsl::NMax => b.max(ty, x, y),
        Glsl::FClamp | Glsl::NClamp => clamp(b, ty, x, y, z),
        Glsl::Fma => b.emit(Scalar::Alu(Opcode::Mad, ty), &[z, x, y]),
        Glsl::FMix if b.is_precise => {
            let rest = b.sub(ty, one, z);
            dot(b, ty, [(x, rest), (y, z)])
        }
        Glsl::FMix => {
            let span = b.sub(ty, y, x);
            b.mul_add(ty, span, z, x)
        }
        Glsl::Step => {
            let is_past = b.compare(Condition::Ge, ty, y, x);
            b.and(is_past, one)
        }
        Glsl::SmoothStep => {
            let (along, span) = (b.sub(ty, z, x), b.sub(ty, y, x));
            let t = b.divide(ty, along, span);
            let (t, minus_two, three) = (b.saturate(ty, t), b.float(ty, -2.0), b.float(ty, 3.0));
            let (square, slope) = (b.mul(ty, t, t), b.mul_add(ty, t, minus_two, three));
            b.mul(ty, square, slope)
        }
        Glsl::Ldexp if ty == Hw::DF => double::ldexp(b, x, y),
        _ if ty == Hw::DF => return None,
        _ => {
            let x = b.convert(Hw::F, ty, x);
            let y = if op == Glsl::Ldexp { y } else { b.convert(Hw::F, ty, y) };
            let result = transcendental::function(b, op, x, y)?;
            b.convert(ty, Hw::F, result)
        }
    })
}

fn inner(b: &mut Builder, ty: Hw, x: &[Value], y: &[Value]) -> Value {
    dot(b, ty, x.iter().copied().zip(y.iter().copied()))
}

fn length(b: &mut Builder, ty: Hw, x: &[Value]) -> Value {
    let square = if let [only] = *x { return b.abs(ty, only) } else { inner(b, ty, x, x) };
    b.math(Math::Sqrt, ty, square)
}

/// The operations whose results are not one component for each of the argument's.
fn on_vectors(b: &mut Builder, op: Glsl, ty: Hw, args: &[Values]) -> Option<Values> {
    let (x, y) = (&args[0], args.get(1).unwrap_or(&args[0]));
    Some(match op {
        Glsl::Length => smallvec![length(b, ty, x)],
        Glsl::Distance => {
            let difference: Values = x.iter().zip(y).map(|(&x, &y)| b.sub(ty, x, y)).collect();
            smallvec![length(b, ty, &difference)]
        }
        Glsl::Normalize => {
            let square = inner(b, ty, x, x);
            let factor = b.math(Math::Rsqrt, ty, square);
            x.iter().map(|&x| b.mul(ty, x, factor)).collect()
        }
        Glsl::Cross => {
            [(1, 2), (2, 0), (0, 1)].into_iter().map(|(i, j)| determinant(b, ty, &[x[i], x[j], y[i], y[j]])).collect()
        }
        Glsl::FaceForward => {
            let facing = inner(b, ty, y, &args[2]);
            let keeps = b.compare(Condition::Lt, ty, facing, Value::ZERO);
            let flipped: Values = x.iter().map(|&x| b.negate(ty, x)).collect();
            x.iter().zip(flipped).map(|(&x, flipped)| b.select(keeps, x, flipped)).collect()
        }
        Glsl::Reflect => {
            let along = inner(b, ty, x, y);
            let factor = scale(b, ty, along, -2.0);
            x.iter().zip(y).map(|(&x, &y)| b.mul_add(ty, y, factor, x)).collect()
        }
        Glsl::Refract => refract(b, ty, x, y, args[2][0]),
        Glsl::Determinant => smallvec![determinant(b, ty, x)],
        Glsl::MatrixInverse => {
            let (size, whole) = (x.len().isqrt(), determinant(b, ty, x));
            let cofactors: Values = (0..x.len()).map(|cell| cofactor(b, ty, x, cell % size, cell / size)).collect();
            cofactors.into_iter().map(|cofactor| b.divide(ty, cofactor, whole)).collect()
        }
        Glsl::Modf | Glsl::ModfStruct => {
            let wholes: Values = x.iter().map(|&x| b.unary(Opcode::RndZ, ty, x)).collect();
            x.iter().zip(&wholes).map(|(&x, &whole)| b.sub(ty, x, whole)).chain(wholes.iter().copied()).collect()
        }
        Glsl::Frexp | Glsl::FrexpStruct => {
            let (fractions, exponents): (Values, Values) = x.iter().map(|&x| transcendental::frexp(b, ty, x)).unzip();
            fractions.into_iter().chain(exponents).collect()
        }
        Glsl::PackHalf2x16 => {
            let halves: Values = x.iter().map(|&x| b.convert(Hw::HF, Hw::F, x)).collect();
            smallvec![pack(b, &halves, 16)]
        }
        Glsl::UnpackHalf2x16 => {
            [x[0], b.extract(Hw::UW, 2, x[0])].into_iter().map(|half| b.convert(Hw::F, Hw::HF, half)).collect()
        }
        Glsl::PackUnorm4x8 => pack_normalized(b, Hw::UB, x),
        Glsl::PackSnorm4x8 => pack_normalized(b, Hw::B, x),
        Glsl::PackUnorm2x16 => pack_normalized(b, Hw::UW, x),
        Glsl::PackSnorm2x16 => pack_normalized(b, Hw::W, x),
        Glsl::UnpackUnorm4x8 => unpack_normalized(b, Hw::UB, x[0]),
        Glsl::UnpackSnorm4x8 => unpack_normalized(b, Hw::B, x[0]),
        Glsl::UnpackUnorm2x16 => unpack_normalized(b, Hw::UW, x[0]),
        Glsl::UnpackSnorm2x16 => unpack_normalized(b, Hw::W, x[0]),
        _ => return None,
    })
}

fn refract(b: &mut Builder, ty: Hw, incident: &[Value], normal: &[Value], eta: Value) -> Values {
    let (cosine, one, minus_one) = (inner(b, ty, normal, incident), b.float(ty, 1.0), b.float(ty, -1.0));
    let (minus_sine_squared, eta_squared) = (b.mul_add(ty, cosine, cosine, minus_one), b.mul(ty, eta, eta));
    let k = b.mul_add(ty, eta_squared, minus_sine_squared, one);
    let (root, passes) = (b.math(Math::Sqrt, ty, k), b.compare(Condition::Ge, ty, k, Value::ZERO));
    let bend = b.mul_add(ty, eta, cosine, root);
    let bend = b.negate(ty, bend);
    let refracted: Values = incident.iter().zip(normal).map(|(&i, &n)| dot(b, ty, [(eta, i), (bend, n)])).collect();
    refracted.into_iter().map(|component| b.and(passes, component)).collect()
}

fn cofactor(b: &mut Builder, ty: Hw, matrix: &[Value], column: usize, row: usize) -> Value {
    let size = matrix.len().isqrt();
    let minor: SmallVec<[Value; 9]> =
        (0..matrix.len()).filter(|cell| cell / size != column && cell % size != row).map(|cell| matrix[cell]).collect();
    let value = determinant(b, ty, &minor);
    if (column + row).is_multiple_of(2) { value } else { b.negate(ty, value) }
}

fn determinant(b: &mut Builder, ty: Hw, matrix: &[Value]) -> Value {
    if let [only] = *matrix {
        return only;
    }
    let terms: SmallVec<[_; 4]> =
        (0..matrix.len().isqrt()).map(|row| (matrix[row], cofactor(b, ty, matrix, 0, row))).collect();
    dot(b, ty, terms)
}

fn largest(part: Hw) -> f32 {
    ((1u32 << (part.size() * 8 - usize::from(part.is_signed()))) - 1) as f32
}

fn pack_normalized(b: &mut Builder, part: Hw, x: &[Value]) -> Values {
    let (low, high) = (b.float(Hw::F, if part.is_signed() { -1.0 } else { 0.0 }), b.float(Hw::F, 1.0));
    let quantize = |&x: &Value| {
        let clamped = clamp(b, Hw::F, x, low, high);
        let scaled = scale(b, Hw::F, clamped, largest(part));
        let rounded = b.unary(Opcode::RndE, Hw::F, scaled);
        b.convert(Hw::D, Hw::F, rounded)
    };
    let parts: Values = x.iter().map(quantize).collect();
    smallvec![pack(b, &parts, part.size() as u32 * 8)]
}

fn unpack_normalized(b: &mut Builder, part: Hw, packed: Value) -> Values {
    let normalize = |byte| {
        let integer = b.extract(part, byte, packed);
        let (float, low) = (b.convert(Hw::F, Hw::D, integer), b.float(Hw::F, -1.0));
        let scaled = scale(b, Hw::F, float, largest(part).recip());
        if part.is_signed() { b.max(Hw::F, scaled, low) } else { scaled }
    };
    (0..4).step_by(part.size()).map(normalize).collect()
}
