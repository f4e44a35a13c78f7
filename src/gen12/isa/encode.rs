//! Instructions to bytes. Unused bits take the values that `iga64` gives them.

use super::field::{self, Place};
use super::{Detail, Field, File, Inst, Opcode, Operand, REG, Region, Send, Token, compact};

/// Encodes instructions whose registers are physical and whose branches name instruction indices.
pub(crate) fn encode(insts: &[Inst]) -> Vec<u8> {
    let mut code = Vec::with_capacity(insts.len() * 16);
    let mut offsets = Vec::with_capacity(insts.len() + 1);
    for inst in insts {
        offsets.push(code.len());
        let bits = encode_one(inst);
        match compact::compact(inst.op, bits) {
            Some(short) => code.extend(short.to_le_bytes()),
            None => code.extend(bits.to_le_bytes()),
        }
    }
    offsets.push(code.len());
    // A branch is never compacted, so its targets can be filled in afterwards.
    for (inst, &at) in insts.iter().zip(&offsets) {
        if let Detail::Branch { jip, uip } = inst.detail {
            let distance = |target: u32| offsets[target as usize].wrapping_sub(at) as u32;
            let mut bits = encode_one(inst) | field::JIP.put(distance(jip));
            if inst.op.has_uip() {
                bits |= field::UIP.put(distance(uip));
                bits |= field::WRITES_ACCUMULATOR.put((inst.op == Opcode::Goto && offsets[uip as usize] <= at).into());
            }
            code[at..at + 16].copy_from_slice(&bits.to_le_bytes());
        }
    }
    code
}

fn encode_one(inst: &Inst) -> u128 {
    let function = match inst.detail {
        Detail::Math(function) => function as u32,
        Detail::Sync(function) => function as u32,
        Detail::Send(send) => send.unit as u32,
        _ => inst.condition.map_or(0, |condition| condition as u32),
    };
    let uses_flag = inst.predicate.is_some() || inst.condition.is_some();
    let common = field::OPCODE.put(inst.op as u32)
        | field::SCOREBOARD.put(scoreboard(inst).into())
        | field::LOG_WIDTH.put(inst.width.ilog2())
        | field::GROUP.put(u32::from(inst.group) / 4)
        | field::FLAG.put(if uses_flag { inst.flag.into() } else { 0 })
        | inst.predicate.map_or(0, |p| field::PREDICATE.put(p.lanes as u32) | field::INVERT.put(p.invert.into()))
        | field::NO_MASK.put(inst.no_mask.into())
        | field::WRITES_ACCUMULATOR.put(inst.writes_accumulator.into())
        | field::SATURATE.put(inst.saturate.into())
        | field::FUNCTION.put(function);
    common
        | match &inst.detail {
            Detail::Branch { .. } => {
                field::IS_IMMEDIATE[0].put(1) | field::IS_IMMEDIATE[1].put(inst.op.has_uip().into())
            }
            Detail::Send(send) => send_operands(inst, send),
            Detail::Sync(_) if inst.src[0].is_immediate() => field::DST.stride().put(1) | source(0, &inst.src[0]),
            Detail::Sync(_) => field::DST.stride().put(1),
            _ if inst.op.is_ternary() => ternary_operands(inst),
            _ => inst.sources().iter().enumerate().fold(destination(&inst.dst), |bits, (i, src)| bits | source(i, src)),
        }
}

fn scoreboard(inst: &Inst) -> u8 {
    match (inst.distance, inst.token) {
        (distance, Token::None) => distance,
        (0, Token::Written(token)) => 0x20 | token,
        (_, Token::Read(token)) => 0x30 | token,
        (0, Token::Take(token)) => 0x40 | token,
        (distance, Token::Written(token) | Token::Take(token)) => 0x80 | distance << 4 | token,
    }
}

fn stride_code(stride: u8) -> u32 {
    stride.checked_ilog2().map_or(0, |log| log + 1)
}

fn place(at: Place, operand: &Operand) -> u128 {
    let offset = u32::from(operand.offset);
    match operand.file {
        File::General => at.is_general().put(1) | at.register().put(offset / REG as u32) | at.byte().put(offset),
        File::Arf(arf) => at.register().put(arf as u32 + offset / REG as u32) | at.byte().put(offset),
        File::Indirect { word, .. } => at.address_register().put(word.into()) | at.displacement().put(offset),
        File::Null | File::Virtual(_) | File::Immediate(_) => 0,
    }
}

fn modifiers(operand: &Operand) -> u32 {
    u32::from(operand.negate) << 1 | u32::from(operand.abs)
}

fn destination(dst: &Operand) -> u128 {
    place(field::DST, dst)
        | field::DST.stride().put(stride_code(dst.region.row_stride.max(1)))
        | field::DST_TYPE.put(dst.ty as u32)
        | field::DST_INDIRECT.put(matches!(dst.file, File::Indirect { .. }).into())
}

fn source(index: usize, src: &Operand) -> u128 {
    let at = field::SRC[index];
    let ty = field::SRC_TYPE[index].put(src.ty as u32);
    let row_stride = match src.file {
        File::Immediate(bits) => return ty | field::IS_IMMEDIATE[index].put(1) | field::IMMEDIATE.put(bits),
        File::Indirect { per_lane: true, .. } => field::ADDRESS_PER_LANE,
        _ => stride_code(src.region.row_stride),
    };
    ty | place(at, src)
        | field::MODIFIERS[index].put(modifiers(src))
        | at.is_indirect().put(matches!(src.file, File::Indirect { .. }).into())
        | at.stride().put(stride_code(src.region.stride))
        | at.width().put(src.region.width.ilog2())
        | at.row_stride().put(row_stride)
}

fn ternary_operands(inst: &Inst) -> u128 {
    let mut bits = place(field::DST, &inst.dst)
        | field::TERNARY_IS_FLOAT.put(inst.dst.ty.is_float().into())
        | field::TERNARY_DST_TYPE.put(inst.dst.ty as u32)
        | field::TERNARY_DST_STRIDE.put((inst.dst.region == Region::strided(2)).into());
    for (index, src) in inst.src.iter().enumerate() {
        let at = field::SRC[index];
        bits |= field::TERNARY_TYPE[index].put(src.ty as u32);
        if let (File::Immediate(value), Some(is_immediate)) = (src.file, field::TERNARY_IS_IMMEDIATE[index]) {
            bits |= is_immediate.put(1) | at.short_immediate().put(value);
            continue;
        }
        // These sources have no width, so only evenly spaced elements can be named; the validator sees to that.
        let step = src.region.step().unwrap_or(0);
        bits |=
            place(at, src) | at.stride().put(stride_code(step)) | field::TERNARY_MODIFIERS[index].put(modifiers(src));
        if let Some(fields) = field::TERNARY_ROW_STRIDE.get(index) {
            bits |= Field::scatter(fields, if step == 0 { 0 } else { 3 });
        }
    }
    bits
}

fn send_operands(inst: &Inst, send: &Send) -> u128 {
    let descriptor = match send.descriptor_in_a0 {
        true => field::DESCRIPTOR_IN_A0.put(1),
        false => Field::scatter(&field::DESCRIPTOR, send.descriptor.into()),
    };
    let extended = match send.extended_in_a0 {
        true => field::EXTENDED_IN_A0.put(1) | field::EXTENDED_DWORD.put(1),
        false => Field::scatter(&field::EXTENDED, u64::from(send.extended) >> 6),
    };
    descriptor
        | extended
        | field::SATURATE.put(send.ends_thread.into())
        | place(field::DST, &inst.dst)
        | place(field::SRC[0], &inst.src[0])
        | place(field::SRC[1], &inst.src[1])
}
