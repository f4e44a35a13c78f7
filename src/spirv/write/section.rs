//! A run of encoded instructions.

use crate::ir::Op;

#[derive(Default)]
pub(super) struct Section {
    pub words: Vec<u32>,
    /// Whether an instruction was too long to encode.
    pub overflowed: bool,
}

impl Section {
    pub fn add(&mut self, op: Op, operands: &[u32]) {
        self.add_opcode(op as u16, operands);
    }

    pub fn add_opcode(&mut self, opcode: u16, operands: &[u32]) {
        let length = u16::try_from(operands.len() + 1).unwrap_or_else(|_| {
            self.overflowed = true;
            0
        });
        self.words.push(u32::from(length) << 16 | u32::from(opcode));
        self.words.extend_from_slice(operands);
    }

    /// An instruction whose last operand is a string.
    pub fn add_with_text(&mut self, op: Op, operands: &[u32], text: &str) {
        let mut words = Vec::with_capacity(operands.len() + text.len() / 4 + 1);
        words.extend_from_slice(operands);
        push_text(&mut words, text);
        self.add(op, &words);
    }
}

/// Appends a literal string, which ends at its first NUL.
pub(super) fn push_text(words: &mut Vec<u32>, text: &str) {
    let text = text.split('\0').next().unwrap_or_default();
    let (whole, rest) = text.as_bytes().as_chunks::<4>();
    words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    words.push(u32::from_le_bytes(last));
}
