//! The assembly text of a module, for `-Fc`.

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, load_words};
use rspirv::spirv::Op;

/// Text that `spirv-as --preserve-numeric-ids` reads. An instruction that is newer than the grammar's tables is
/// listed as raw words.
pub(crate) fn disassemble(words: &[u32]) -> String {
    if let Ok(module) = load_words(words) {
        return module.disassemble() + "\n";
    }
    let (mut text, (header, mut rest)) = (String::from("; SPIR-V\n"), words.split_at(words.len().min(5)));
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at((first as usize >> 16).clamp(1, rest.len()));
        let mut decoded = Line(None);
        _ = parse_words([header, instruction].concat(), &mut decoded);
        text += &decoded.0.unwrap_or_else(|| raw(instruction));
        text.push('\n');
    }
    text
}

fn raw(instruction: &[u32]) -> String {
    let operands: String = instruction[1..].iter().map(|word| format!(" !{word}")).collect();
    let opcode = instruction[0] & 0xFFFF;
    let row = rspirv::grammar::INSTRUCTION_TABLE.lookup_opcode(opcode);
    let name = row.map_or_else(|| format!("opcode {opcode}"), |row| format!("Op{}", row.opname));
    format!("!{:#010x}{operands} ; {name}", instruction[0])
}

/// The text of one instruction, unless its spelling depends on others.
struct Line(Option<String>);

impl Consumer for Line {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        let stands_alone =
            !matches!(instruction.class.opcode, Op::Constant | Op::SpecConstant | Op::Switch | Op::ExtInst);
        self.0 = stands_alone.then(|| instruction.disassemble());
        ParseAction::Continue
    }
}
