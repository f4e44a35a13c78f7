//! A run of encoded instructions.

use crate::ir::Op;

#[derive(Default)]
pub(super) struct Section {
    pub words: Vec<u32>,
    /// Whether an instruction was too long to encode.
    pub overflowed: bool,
}

impl Section {
    pub fn with_capacity(words: usize) -> Self {
        Section { words: Vec::with_capacity(words), overflowed: false }
    }

    #[inline]
    pub fn add(&mut self, op: Op, operands: &[u32]) {
        self.add_opcode(op as u16, operands);
    }

    #[inline]
    pub fn add_opcode(&mut self, opcode: u16, operands: &[u32]) {
        let first = self.first_word(opcode, operands.len() + 1);
        self.words.push(first);
        self.words.extend_from_slice(operands);
    }

    /// An instruction whose last operand is a string.
    pub fn add_with_text(&mut self, op: Op, operands: &[u32], text: &str) {
        let start = self.words.len();
        self.add(op, operands);
        push_text(&mut self.words, text);
        self.words[start] = self.first_word(op as u16, self.words.len() - start);
    }

    #[inline]
    fn first_word(&mut self, opcode: u16, length: usize) -> u32 {
        let length = u16::try_from(length).unwrap_or_else(|_| {
            self.overflowed = true;
            0
        });
        u32::from(length) << 16 | u32::from(opcode)
    }
}

/// Appends a literal string, which ends at its first NUL.
pub(super) fn push_text(words: &mut Vec<u32>, text: &str) {
    let length = text.bytes().position(|byte| byte == 0).unwrap_or(text.len());
    let (whole, rest) = text.as_bytes()[..length].as_chunks::<4>();
    words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    words.push(rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
}
