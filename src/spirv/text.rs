//! The assembly text of a module, for `-Fc`.

use std::fmt::Write;

use rspirv::binary::Disassemble;

/// Text that `spirv-as` reads. A module that the grammar tables cannot decode, because its inline SPIR-V is
/// newer than they are, is listed as one line of raw words for each instruction.
pub(crate) fn disassemble(words: &[u32]) -> String {
    if let Ok(module) = rspirv::dr::load_words(words) {
        return module.disassemble() + "\n";
    }
    let mut text = String::from("; SPIR-V\n");
    let mut rest = words.get(5..).unwrap_or_default();
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at((first as usize >> 16).clamp(1, rest.len()));
        for word in instruction {
            let _ = write!(text, "!{word:#010x} ");
        }
        let row = rspirv::grammar::INSTRUCTION_TABLE.lookup_opcode(first & 0xFFFF);
        let _ = writeln!(text, "; Op{}", row.map_or("Unknown", |row| row.opname));
    }
    text
}
