//! Where each part of an instruction lies in its 16-byte form.

use super::Field;

const fn bit(at: u32) -> Field {
    Field(at, at)
}

pub(super) const OPCODE: Field = Field(6, 0);
pub(super) const SCOREBOARD: Field = Field(15, 8);
pub(super) const LOG_WIDTH: Field = Field(18, 16);
pub(super) const GROUP: Field = Field(21, 19);
pub(super) const FLAG: Field = Field(23, 22);
pub(super) const PREDICATE: Field = Field(27, 24);
pub(super) const INVERT: Field = bit(28);
pub(super) const COMPACTED: Field = bit(29);
pub(super) const NO_MASK: Field = bit(31);
/// On `goto`, marks a backward branch.
pub(super) const WRITES_ACCUMULATOR: Field = bit(33);
/// On `send`, ends the thread.
pub(super) const SATURATE: Field = bit(34);
/// The condition, the function of `math` and `sync`, or the unit of `send`.
pub(super) const FUNCTION: Field = Field(95, 92);
pub(super) const IMMEDIATE: Field = Field(127, 96);
pub(super) const JIP: Field = IMMEDIATE;
pub(super) const UIP: Field = Field(95, 64);
pub(super) const IS_IMMEDIATE: [Field; 2] = [bit(46), bit(47)];

/// The place of a register operand, whose lowest bit is `.0`. All forms lay it out alike.
#[derive(Clone, Copy)]
pub(super) struct Place(u32);

impl Place {
    pub(super) fn stride(self) -> Field {
        Field(self.0 + 1, self.0)
    }
    pub(super) fn is_general(self) -> Field {
        bit(self.0 + 2)
    }
    pub(super) fn byte(self) -> Field {
        Field(self.0 + 7, self.0 + 3)
    }
    pub(super) fn register(self) -> Field {
        Field(self.0 + 15, self.0 + 8)
    }
    pub(super) fn displacement(self) -> Field {
        Field(self.0 + 11, self.0 + 2)
    }
    pub(super) fn address_register(self) -> Field {
        Field(self.0 + 15, self.0 + 12)
    }
    /// The 16-bit immediate of a three-source instruction.
    pub(super) fn short_immediate(self) -> Field {
        Field(self.0 + 15, self.0)
    }
    pub(super) fn is_indirect(self) -> Field {
        bit(self.0 + 16)
    }
    pub(super) fn width(self) -> Field {
        Field(self.0 + 19, self.0 + 17)
    }
    pub(super) fn row_stride(self) -> Field {
        Field(self.0 + 23, self.0 + 20)
    }
}

pub(super) const DST: Place = Place(48);
pub(super) const SRC: [Place; 3] = [Place(64), Place(96), Place(112)];
pub(super) const DST_INDIRECT: Field = bit(35);
pub(super) const DST_TYPE: Field = Field(39, 36);
pub(super) const SRC_TYPE: [Field; 2] = [Field(43, 40), Field(91, 88)];
/// Negate above absolute value.
pub(super) const MODIFIERS: [Field; 2] = [Field(45, 44), Field(121, 120)];
/// The row stride that stands for one address a lane.
pub(super) const ADDRESS_PER_LANE: u32 = 15;

pub(super) const TERNARY_IS_FLOAT: Field = bit(39);
pub(super) const TERNARY_DST_TYPE: Field = Field(38, 36);
pub(super) const TERNARY_DST_STRIDE: Field = bit(48);
pub(super) const TERNARY_TYPE: [Field; 3] = [Field(42, 40), Field(90, 88), Field(82, 80)];
pub(super) const TERNARY_MODIFIERS: [Field; 3] = [Field(45, 44), Field(87, 86), Field(85, 84)];
pub(super) const TERNARY_ROW_STRIDE: [[Field; 2]; 2] = [[bit(43), bit(35)], [bit(91), bit(83)]];
pub(super) const TERNARY_ROW_STRIDES: [u8; 4] = [0, 1, 4, 8];
pub(super) const TERNARY_IS_IMMEDIATE: [Option<Field>; 3] = [Some(bit(46)), None, Some(bit(47))];

pub(super) const DESCRIPTOR: [Field; 5] =
    [Field(123, 122), Field(71, 67), Field(55, 51), Field(121, 113), Field(91, 81)];
/// Bits 31 to 6 of the extended descriptor.
pub(super) const EXTENDED: [Field; 5] = [Field(127, 124), Field(97, 96), Field(65, 64), Field(47, 35), Field(103, 99)];
pub(super) const DESCRIPTOR_IN_A0: Field = bit(48);
pub(super) const EXTENDED_IN_A0: Field = bit(49);
/// Which dword of `a0` holds the extended descriptor.
pub(super) const EXTENDED_DWORD: Field = Field(42, 40);
