//! The instructions that compute in registers.

use half::f16;

use super::hazards::Touched;
use super::thread::Thread;
use crate::gen12::isa::{
    Arf, Condition, DST, Detail, FLOAT_DENORMALS, File, HALF_DENORMALS, Inst, Math, Opcode, Operand, REG, REGISTERS,
    Type,
};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Number {
    Integer(i64),
    Float(f32),
}

impl Number {
    fn from_bits(ty: Type, bits: u32) -> Self {
        let unused = 32 - 8 * ty.size();
        match ty {
            Type::F => Self::Float(f32::from_bits(bits)),
            Type::HF => Self::Float(f16::from_bits(bits as u16).to_f32()),
            _ if ty.is_signed() => Self::Integer(((bits << unused) as i32 >> unused).into()),
            _ => Self::Integer((bits << unused >> unused).into()),
        }
    }

    fn to_bits(self, ty: Type, saturates: bool) -> u32 {
        let bits = 8 * ty.size() - usize::from(ty.is_signed());
        let clamped = |integer: i64| integer.clamp(if ty.is_signed() { -1 << bits } else { 0 }, (1 << bits) - 1) as u32;
        let float = match self {
            Self::Integer(integer) if !ty.is_float() => {
                return if saturates { clamped(integer) } else { integer as u32 };
            }
            Self::Float(float) if !ty.is_float() => return clamped(float as i64),
            Self::Integer(integer) => integer as f32,
            Self::Float(float) => float,
        };
        let float = if !saturates {
            float
        } else if float > 0.0 {
            float.min(1.0)
        } else {
            0.0
        };
        if ty == Type::HF { f16::from_f32(float).to_bits().into() } else { float.to_bits() }
    }

    fn passes(self, condition: Condition) -> bool {
        condition.holds(self, if matches!(self, Self::Float(_)) { Self::Float(0.0) } else { Self::Integer(0) })
    }
}

impl Thread {
    /// The byte offset of a lane's element in its register file.
    fn place(&self, operand: &Operand, lane: usize) -> usize {
        let (word, element) = match operand.file {
            File::Indirect { word, per_lane: true } => (usize::from(word) + lane, 0),
            File::Indirect { word, .. } => (word.into(), operand.region.element(lane)),
            _ => return usize::from(operand.offset) + operand.region.element(lane) * operand.ty.size(),
        };
        (usize::from(self.addresses[word % 16].wrapping_add(operand.offset)) + element * operand.ty.size())
            % (REGISTERS * REG)
    }

    /// The bytes of general registers that an instruction may read and write.
    pub(super) fn touched(&self, inst: &Inst) -> Touched {
        let lengths = inst.send().map(|&send| self.descriptors_of(send).lengths());
        let enabled = self.enabled(inst) >> inst.group;
        // In a block without lanes a message is dropped, and its descriptor may be garbage.
        let lengths = lengths.map(|lengths| if self.active == 0 && enabled == 0 { [0; 3] } else { lengths });
        std::array::from_fn(|slot| {
            let (operand, start) = (inst.operand(slot), usize::from(inst.operand(slot).offset));
            match (operand.file, lengths) {
                (File::General, Some(lengths)) => start..start + REG * lengths[if slot == DST { 0 } else { slot + 1 }],
                (File::General, None) => start..start + operand.extent(inst.width),
                (File::Indirect { .. }, _) if self.active != 0 => {
                    let places = (0..inst.width.into())
                        .filter(|lane| enabled >> lane & 1 != 0)
                        .map(|lane| self.place(operand, lane));
                    places.clone().min().unwrap_or(0)..places.max().map_or(0, |last| last + operand.ty.size())
                }
                _ => 0..0,
            }
        })
    }

    fn read(&self, inst: &Inst, operand: &Operand, lane: usize) -> Number {
        let (at, size) = (self.place(operand, lane), operand.ty.size());
        let words =
            |words: &[u16]| words.iter().skip(at / 2).take(2).rev().fold(0, |bits, &word| bits << 16 | u32::from(word));
        let bits = match operand.file {
            File::Immediate(bits) if size == 1 => {
                let nibble = (bits >> (4 * (lane % 8))) << 28;
                return Number::Integer(if operand.ty.is_signed() {
                    (nibble as i32 >> 28).into()
                } else {
                    (nibble >> 28).into()
                });
            }
            File::Immediate(bits) => bits,
            File::General | File::Indirect { .. } => {
                self.registers.iter().skip(at).take(size).rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
            }
            File::Arf(Arf::Accumulator) => self.accumulator[at / size % 16] as u32,
            File::Arf(Arf::Flag0) => words(&self.flags[..2]),
            File::Arf(Arf::Flag1) => words(&self.flags[2..]),
            File::Arf(Arf::Address) => words(&self.addresses),
            File::Arf(Arf::Control) => self.control,
            // The lane mask knows nothing of lanes that were never dispatched.
            File::Arf(Arf::LaneMask) => u32::from(self.active) | !u32::from(self.dispatched),
            _ => 0,
        };
        match Number::from_bits(operand.ty, self.flushed(inst, operand.ty, bits)) {
            Number::Integer(integer) if inst.op.is_logic() => {
                Number::Integer(if operand.negate { !integer } else { integer })
            }
            Number::Integer(integer) => {
                Number::Integer(if operand.abs { integer.abs() } else { integer } * if operand.negate { -1 } else { 1 })
            }
            Number::Float(float) => {
                let size = if operand.abs { float.abs() } else { float };
                Number::Float(if operand.negate { -size } else { size })
            }
        }
    }

    /// A denormal as zero, unless `cr0` keeps it or the instruction only copies.
    fn flushed(&self, inst: &Inst, ty: Type, bits: u32) -> u32 {
        let (keeps, exponent, sign) = match ty {
            Type::F => (FLOAT_DENORMALS, 0x7F80_0000, 1 << 31),
            Type::HF => (HALF_DENORMALS, 0x7C00, 1 << 15),
            _ => return bits,
        };
        let copies = inst.op == Opcode::Mov && inst.src[0].ty == inst.dst.ty
            || inst.op == Opcode::Sel && inst.condition.is_none();
        if copies || self.control & keeps != 0 || bits & exponent != 0 { bits } else { bits & sign }
    }

    fn store(&mut self, operand: &Operand, lane: usize, value: Number, bits: u32) {
        let (at, size) = (self.place(operand, lane), operand.ty.size());
        let words = |words: &mut [u16]| {
            words
                .iter_mut()
                .skip(at / 2)
                .take(size / 2)
                .zip([bits, bits >> 16])
                .for_each(|(word, bits)| *word = bits as u16)
        };
        match (operand.file, value) {
            (File::General | File::Indirect { .. }, _) => self.write(at, &bits.to_le_bytes()[..size]),
            (File::Arf(Arf::Accumulator), Number::Integer(wide)) if !operand.ty.is_float() => {
                self.accumulator[at / size % 16] = wide
            }
            (File::Arf(Arf::Accumulator), _) => self.accumulator[at / size % 16] = bits.into(),
            (File::Arf(Arf::Flag0), _) => words(&mut self.flags[..2]),
            (File::Arf(Arf::Flag1), _) => words(&mut self.flags[2..]),
            (File::Arf(Arf::Control), _) => self.control = bits,
            (File::Arf(Arf::Address), _) => words(&mut self.addresses),
            _ => {}
        }
    }

    /// An instruction whose result fills two registers runs as two halves, the second seeing what the first wrote.
    pub(super) fn compute(&mut self, inst: &Inst) {
        let (enabled, predicate, width) =
            (self.enabled(inst) >> inst.group, self.predicate(inst) >> inst.group, usize::from(inst.width).min(16));
        let at_once = if width == 16 && inst.dst.extent(16) > REG { 8 } else { width };
        for first in (0..width).step_by(at_once) {
            let lanes = (first..first + at_once).filter(|lane| enabled >> lane & 1 != 0);
            let mut results = [(Number::Integer(0), false); 16];
            lanes.clone().for_each(|lane| results[lane] = self.evaluate(inst, lane, predicate >> lane & 1 != 0));
            for lane in lanes {
                let (value, holds) = results[lane];
                let bits = if inst.op == Opcode::Cmp {
                    u32::from(holds).wrapping_neg()
                } else {
                    self.flushed(inst, inst.dst.ty, value.to_bits(inst.dst.ty, inst.saturate))
                };
                self.store(&inst.dst, lane, value, bits);
                if let Some(condition) = inst.condition.filter(|_| inst.writes_flag()) {
                    let holds = if inst.op == Opcode::Cmp {
                        holds
                    } else {
                        Number::from_bits(inst.dst.ty, bits).passes(condition)
                    };
                    let (flag, bit) = (&mut self.flags[usize::from(inst.flag)], lane + usize::from(inst.group));
                    *flag = *flag & !(1 << bit) | u16::from(holds) << bit;
                }
            }
        }
    }

    /// A lane's result, and the outcome of its comparison.
    fn evaluate(&mut self, inst: &Inst, lane: usize, is_chosen: bool) -> (Number, bool) {
        let count = inst.source_count();
        let [a, b, c] = [0, 1, 2]
            .map(|slot| if slot < count { self.read(inst, &inst.src[slot], lane) } else { Number::Integer(0) });
        let holds = inst
            .condition
            .is_some_and(|condition| if inst.op == Opcode::Csel { c.passes(condition) } else { condition.holds(a, b) });
        let value = match (inst.op, a, b, c) {
            (Opcode::Mov | Opcode::Cmp, ..) => a,
            // A minimum or a maximum prefers a number to a NaN.
            (Opcode::Sel, _, Number::Float(other), _) if inst.condition.is_some() && other.is_nan() => a,
            (Opcode::Sel | Opcode::Csel, ..) => {
                if inst.condition.map_or(is_chosen, |_| holds) {
                    a
                } else {
                    b
                }
            }
            (_, Number::Float(a), ..) => {
                Number::Float(float(inst, a, [b, c].map(|other| f32::from_bits(other.to_bits(Type::F, false)))))
            }
            _ => Number::Integer(self.integer(
                inst,
                lane,
                [a, b, c].map(|number| if let Number::Integer(integer) = number { integer } else { 0 }),
            )),
        };
        (value, holds)
    }

    fn integer(&mut self, inst: &Inst, lane: usize, [a, b, c]: [i64; 3]) -> i64 {
        let (bits, count) = (a as u32, b & 31);
        match (inst.op, inst.detail) {
            (Opcode::Add, _) => a + b,
            (Opcode::AddC, _) => {
                self.accumulator[lane] = (a + b) >> 32;
                a + b
            }
            // Only 16 bits of the second factor count. `mach` adds the product with the rest.
            (Opcode::Mul, _) => a * if inst.src[1].ty.size() == 4 { b & 0xFFFF } else { b },
            (Opcode::Mach, _) => {
                let product = self.accumulator[lane].wrapping_add(a.wrapping_mul(b & !0xFFFF));
                if inst.writes_accumulator {
                    self.accumulator[lane] = product;
                    return product >> 32;
                }
                product
            }
            (Opcode::Mad, _) => a.wrapping_add(b.wrapping_mul(c)),
            (Opcode::Not, _) => !a,
            (Opcode::And, _) => a & b,
            (Opcode::Or, _) => a | b,
            (Opcode::Xor, _) => a ^ b,
            (Opcode::Shl, _) => a.wrapping_shl(count as u32),
            (Opcode::Shr, _) => (bits >> count).into(),
            (Opcode::Asr, _) => (bits as i32 >> count).into(),
            (Opcode::Lzd, _) => bits.leading_zeros().into(),
            (Opcode::Fbl, _) if bits != 0 => bits.trailing_zeros().into(),
            (Opcode::Cbit, _) => bits.count_ones().into(),
            (Opcode::BfRev, _) => bits.reverse_bits().into(),
            (_, Detail::Math(Math::Quotient)) if b != 0 => a / b,
            (_, Detail::Math(Math::Remainder)) if b != 0 => a % b,
            _ => -1,
        }
    }
}

fn float(inst: &Inst, a: f32, [b, c]: [f32; 2]) -> f32 {
    match (inst.op, inst.detail) {
        (Opcode::Add, _) => a + b,
        (Opcode::Mul, _) => a * b,
        (Opcode::Mad, _) => b.mul_add(c, a),
        (Opcode::Frc, _) => a - a.floor(),
        (Opcode::RndD, _) => a.floor(),
        (Opcode::RndE, _) => a.round_ties_even(),
        (Opcode::RndZ, _) => a.trunc(),
        (_, Detail::Math(Math::Inv)) => a.recip(),
        (_, Detail::Math(Math::Log)) => libm::log2f(a),
        (_, Detail::Math(Math::Exp)) => libm::exp2f(a),
        (_, Detail::Math(Math::Sqrt)) => a.sqrt(),
        (_, Detail::Math(Math::Rsqrt)) => f64::from(a).sqrt().recip() as f32,
        (_, Detail::Math(Math::Sin)) => libm::sinf(a),
        (_, Detail::Math(Math::Cos)) => libm::cosf(a),
        _ => f32::NAN,
    }
}
