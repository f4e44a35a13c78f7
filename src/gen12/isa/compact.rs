//! The 8-byte forms, which replace groups of fields by indices into tables that the hardware fixes.

use super::{Field, Opcode, Type, field};

/// The 8-byte form of an instruction, if it has one.
pub(super) fn compact(op: Opcode, bits: u128) -> Option<u64> {
    if op.is_branch() || op.takes_token() {
        return None;
    }
    if op == Opcode::Sync {
        let is_nop = bits & !HEAD.put(u32::MAX) == field::NO_MASK.put(1) | field::DST.stride().put(1);
        return is_nop.then_some(SYNC_NOP | u64::from(HEAD.get(bits)));
    }
    let form = form(op, bits);
    let mut short = HEAD.put(HEAD.get(bits)) | field::COMPACTED.put(1);
    for table in form.tables {
        let wanted = Field::gather(table.fields, bits & !immediate_mask(op, bits));
        short |= table.index.put(table.rows.iter().position(|&row| row == wanted)? as u32);
    }
    for (long, place) in form.copies {
        short |= place.put(long.get(bits));
    }
    if let Some(ty) = immediate_type(op, bits) {
        let value = field::IMMEDIATE.get(bits);
        short |= IMMEDIATE.put(if ty.is_float() { value >> 20 } else { value });
    }
    (expand(op, short as u64) == bits).then_some(short as u64)
}

/// The 16-byte form of a compacted instruction.
pub(super) fn expand(op: Opcode, short: u64) -> u128 {
    let short = u128::from(short);
    let look_up = |table: &Table| Field::scatter(table.fields, table.rows[table.index.get(short) as usize]);
    let types = look_up(&TYPES);
    let form = form(op, types);
    let mut bits = form.tables.iter().fold(HEAD.put(HEAD.get(short)), |bits, table| bits | look_up(table));
    for (long, place) in form.copies {
        bits |= long.put(place.get(short));
    }
    if let Some(ty) = immediate_type(op, types) {
        let value = IMMEDIATE.get(short);
        let signed = ((value as i32) << 20 >> 20) as u32;
        let value = match ty {
            Type::F => value << 20,
            Type::HF => (value << 4) * 0x1_0001,
            Type::D => signed,
            Type::W => (signed & 0xFFFF) * 0x1_0001,
            Type::UW => value * 0x1_0001,
            _ => value,
        };
        bits = bits & !field::IMMEDIATE.put(u32::MAX) | field::IMMEDIATE.put(value);
    }
    bits
}

fn immediate_type(op: Opcode, bits: u128) -> Option<Type> {
    let index = field::IS_IMMEDIATE.iter().position(|field| !op.is_ternary() && field.get(bits) != 0)?;
    Type::from_code(field::SRC_TYPE[index].get(bits))
}

fn immediate_mask(op: Opcode, bits: u128) -> u128 {
    immediate_type(op, bits).map_or(0, |_| field::IMMEDIATE.put(u32::MAX))
}

fn form(op: Opcode, bits: u128) -> Form {
    const DST: (Field, Field) = (Field(63, 56), Field(23, 16));
    const SRC0: (Field, Field) = (Field(79, 72), Field(47, 40));
    const SRC1: (Field, Field) = (Field(111, 104), Field(63, 56));
    const SRC2: (Field, Field) = (Field(127, 120), Field(55, 48));
    if op.is_ternary() {
        Form { tables: &[TERNARY_CONTROL, TERNARY_SOURCES, TERNARY_OFFSETS], copies: &[DST, SRC0, SRC1, SRC2] }
    } else if immediate_type(op, bits).is_some() {
        Form { tables: &[CONTROL, TYPES, OFFSETS, SRC0_REGION], copies: &[DST, SRC0] }
    } else {
        Form { tables: &[CONTROL, TYPES, OFFSETS, SRC0_REGION, SRC1_REGION], copies: &[DST, SRC0, SRC1] }
    }
}

struct Form {
    tables: &'static [Table],
    /// Fields kept whole: where they lie in the long form, and where in the short.
    copies: &'static [(Field, Field)],
}

struct Table {
    /// Where the short form keeps the row's number.
    index: Field,
    /// The fields of the long form that a row stands for.
    fields: &'static [Field],
    rows: &'static [u64],
}

/// The opcode and the scoreboard byte, which lie alike in both forms.
const HEAD: Field = Field(15, 0);
const IMMEDIATE: Field = Field(63, 52);
/// `(W) sync.nop null`, with the unused fields as `iga64` fills them.
const SYNC_NOP: u64 = 0x0011_0001_E200_0000;

const CONTROL: Table = Table {
    index: Field(28, 24),
    fields: &[Field(95, 92), Field(34, 31), Field(28, 16)],
    rows: &[
        0x4, 0x3, 0x2000, 0x2004, 0x2003, 0x80004, 0x24, 0xA0004, 0x0, 0x10004, 0x13, 0x60004, 0x20004, 0x22004,
        0x40004, 0x104, 0xA0003, 0x184, 0x2001, 0x144, 0x1C4, 0x82004, 0x23, 0x33, 0xA2004, 0x80003, 0x22000, 0x10003,
        0xA0084, 0x20003, 0x8003, 0x2024,
    ],
};

const TYPES: Table = Table {
    index: Field(34, 30),
    fields: &[Field(98, 98), Field(91, 88), Field(66, 66), Field(50, 46), Field(43, 35)],
    rows: &[
        0xD6954, 0x6954, 0x2B54, 0x56D54, 0xD4954, 0xD2954, 0x54D54, 0x800, 0xD0954, 0x2ECCC, 0xB68CC, 0x52D54,
        0x96844, 0x50D54, 0x36CCC, 0x16C44, 0x7154, 0x2CCCC, 0x822, 0x2844, 0x26C2A, 0xEC22, 0x97044, 0x694C, 0x8C8CC,
        0x6854, 0x2EC4C, 0x2822, 0x6834, 0x6814, 0x68D4, 0x2954,
    ],
};

const OFFSETS: Table = Table {
    index: Field(39, 35),
    fields: &[Field(103, 99), Field(71, 67), Field(55, 51)],
    rows: &[
        0x0, 0x4000, 0x1000, 0x3000, 0x80, 0x2000, 0x5000, 0x8, 0x100, 0x6000, 0x7000, 0x200, 0x4, 0x300, 0x280, 0x180,
        0x380, 0x1C, 0x10, 0xC, 0x18, 0x14, 0x2, 0x140, 0x40, 0x84, 0x5C, 0x42, 0x18C, 0x20, 0x60, 0x6300,
    ],
};

const SRC0_REGION: Table = Table {
    index: Field(51, 48),
    fields: &[Field(87, 80), Field(65, 64), Field(45, 44)],
    rows: &[0x464, 0x0, 0x466, 0x465, 0x2, 0x200, 0x240, 0x340, 0x224, 0x300, 0x226, 0x344, 0x467, 0x100, 0x1, 0xF10],
};

const SRC1_REGION: Table = Table {
    index: Field(55, 52),
    fields: &[Field(121, 112), Field(97, 96)],
    rows: &[0x119, 0x0, 0x919, 0x800, 0x519, 0x8D0, 0x80, 0x89, 0x889, 0xD0, 0xD1, 0xC0, 0xD19, 0x400, 0xC00, 0x8D1],
};

const TERNARY_CONTROL: Table = Table {
    index: Field(28, 24),
    fields: &[
        Field(95, 92),
        Field(90, 88),
        Field(82, 80),
        Field(50, 50),
        Field(48, 48),
        Field(42, 36),
        Field(34, 31),
        Field(28, 16),
    ],
    rows: &[
        0x4A540004, 0x4A540003, 0x48540003, 0x4A542003, 0x48542003, 0x48540013, 0x4A540013, 0x48542013, 0x4A542013,
        0x4A542004, 0x48540004, 0x4A550004, 0x4A540024, 0x48542004, 0x4A542000, 0x4A550003, 0x48542033, 0x48542023,
        0x4A542033, 0x4A542023, 0x48540023, 0x48540033, 0x4A540023, 0x4A540033, 0x48550004, 0x4A552004, 0x4A542024,
        0x4A442000, 0x48540024, 0x4A550024, 0x4A542002, 0x48550003,
    ],
};

const TERNARY_SOURCES: Table = Table {
    index: Field(34, 30),
    fields: &[
        Field(114, 112),
        Field(98, 96),
        Field(91, 91),
        Field(87, 83),
        Field(66, 64),
        Field(47, 43),
        Field(35, 35),
    ],
    rows: &[
        0x12C300, 0x12C242, 0x16C343, 0x12C343, 0x160143, 0x16C34B, 0x14C343, 0x10C300, 0x16C300, 0x16CB43, 0x16E343,
        0x160100, 0x10C343, 0x12E300, 0x12E343, 0x12C34B, 0x120143, 0x12C308, 0x120100, 0x16E300, 0x12CB00, 0x14C300,
        0x12CB43, 0x16CB4B, 0x14C34B, 0x16E34B, 0x162143, 0x160943, 0x16C308, 0x16CB00, 0x120943, 0x14CB43,
    ],
};

const TERNARY_OFFSETS: Table = Table {
    index: Field(39, 35),
    fields: &[Field(119, 115), Field(103, 99), Field(71, 67), Field(55, 51)],
    rows: &[
        0x0, 0x20000, 0x180, 0xA0000, 0x80380, 0x60000, 0x40000, 0x2000, 0x1000, 0xC0000, 0x80000, 0xE0000, 0x6000,
        0x80, 0x4000, 0x3000, 0x5000, 0x7000, 0x100, 0x200, 0x300, 0x280, 0x380, 0xC0380, 0x20100, 0x20180, 0x40180,
        0x80300, 0x80280, 0x60080, 0xA0380, 0x40080,
    ],
};
