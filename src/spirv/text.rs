//! The assembly text of a module, for `-Fc`.
//!
//! `spirv-as --preserve-numeric-ids` makes the same words of it. Whatever has no certain spelling is listed as raw
//! words, such as `!7`, which the assembler copies.

use std::fmt::Write;

use rspirv::binary::{Assemble, Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::grammar::{self, ExtInstOp, INSTRUCTION_TABLE, InstructionTable, LogicalOperand, OperandKind};
use rspirv::spirv::{MAGIC_NUMBER, Op};
use rustc_hash::FxHashMap;

pub(super) const HEADER_WORDS: usize = 5;

pub(crate) fn disassemble(words: &[u32]) -> String {
    let Some((&[_, version, generator, bound, _], mut rest)) = words.split_first_chunk::<HEADER_WORDS>() else {
        return String::new();
    };
    let (major, minor) = (version >> 16, version >> 8 & 0xFF);
    let mut text = format!("; SPIR-V\n; Version: {major}.{minor}\n; Generator: {generator}\n; Bound: {bound}\n");
    let mut known = Known::default();
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at((first as usize >> 16).clamp(1, rest.len()));
        text += &known.line(instruction);
        text.push('\n');
    }
    text
}

/// What earlier instructions say about the spelling of later ones.
#[derive(Default)]
struct Known {
    /// The scalar types, and the values that have them.
    numbers: FxHashMap<u32, Number>,
    sets: FxHashMap<u32, &'static InstructionTable<ExtInstOp>>,
}

impl Known {
    fn line(&mut self, instruction: &[u32]) -> String {
        let opcode = instruction[0] & 0xFFFF;
        let has = |row: &grammar::Instruction, kind| row.operands.iter().any(|operand| operand.kind == kind);
        let leading =
            |row| usize::from(has(row, OperandKind::IdResultType)) + usize::from(has(row, OperandKind::IdResult));
        let Some(row) = INSTRUCTION_TABLE.lookup_opcode(opcode).filter(|&row| leading(row) < instruction.len()) else {
            return format!("OpUnknown({opcode}, {}){}", instruction.len(), raw(&instruction[1..]));
        };
        let (ids, operands) = instruction[1..].split_at(leading(row));
        let head = match *ids {
            [ty, result] => format!("%{result} = Op{} %{ty}", row.opname),
            [result] => format!("%{result} = Op{}", row.opname),
            _ => format!("Op{}", row.opname),
        };
        let spelled = match (row.opcode, ids) {
            (Op::Constant | Op::SpecConstant, &[ty, _]) => self.numbers.get(&ty).and_then(|it| it.spell(operands)),
            (Op::Switch, _) => self.switch(operands),
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, _) => self.extended(operands),
            (Op::SpecConstantOp, _) => specialized(ids, operands),
            (Op::ExtInstImport, &[id]) => self.import(id, instruction),
            _ => parse(instruction).map(|parsed| spell_operands(&parsed.operands)),
        };
        let number = match (row.opcode, ids, operands) {
            (Op::TypeInt, _, &[bits @ 1..=64, signed]) => Some(Number::Integer { bits, is_signed: signed != 0 }),
            (Op::TypeFloat, _, &[bits @ (16 | 32 | 64)]) => Some(Number::Float { bits }),
            (_, [ty, _], _) => self.numbers.get(ty).copied(),
            _ => None,
        };
        self.numbers.extend(ids.last().copied().zip(number));
        head + &spelled.unwrap_or_else(|| raw(operands))
    }

    fn switch(&self, operands: &[u32]) -> Option<String> {
        let (ids @ [selector, _], cases) = operands.split_first_chunk()?;
        let number = self.numbers.get(selector)?;
        let mut text = spell_ids(ids);
        for case in cases.chunks(number.words() + 1) {
            let (value, label) = case.split_at(case.len() - 1);
            text.extend([number.spell(value)?, spell_ids(label)]);
        }
        Some(text)
    }

    /// The assembler refuses the name of a set that it does not know, unless it is non-semantic.
    fn import(&mut self, id: u32, instruction: &[u32]) -> Option<String> {
        let operands = parse(instruction)?.operands;
        let [Operand::LiteralString(name)] = &operands[..] else { return None };
        let table = grammar::ext_inst_table(name);
        self.sets.extend(table.map(|table| (id, table)));
        (table.is_some() || name.starts_with("NonSemantic.")).then(|| spell_operands(&operands))
    }

    fn extended(&self, operands: &[u32]) -> Option<String> {
        let (&[set, number], arguments) = operands.split_first_chunk()?;
        let row = self.sets.get(&set)?.lookup_opcode(number)?;
        let is_required = |it: &&LogicalOperand| it.quantifier == grammar::OperandQuantifier::One;
        let repeats = row.operands.last().is_some_and(|it| it.quantifier == grammar::OperandQuantifier::ZeroOrMore);
        let fits = arguments.len() >= row.operands.iter().filter(is_required).count()
            && (repeats || arguments.len() <= row.operands.len());
        let is_id = |it: &LogicalOperand| matches!(it.kind, OperandKind::IdRef | OperandKind::PairIdRefIdRef);
        (fits && row.operands.iter().all(is_id)).then(|| format!(" %{set} {}{}", row.opname, spell_ids(arguments)))
    }
}

/// The operands of `OpSpecConstantOp` are an opcode and then the operands of that.
fn specialized(ids: &[u32], operands: &[u32]) -> Option<String> {
    let (&opcode, rest) = operands.split_first()?;
    let first = ((1 + ids.len() + rest.len()) as u32) << 16 | opcode;
    let inner = parse(&[&[first], ids, rest].concat())?;
    Some(format!(" {}{}", inner.class.opname, spell_operands(&inner.operands)))
}

fn raw(words: &[u32]) -> String {
    words.iter().map(|word| format!(" !{word}")).collect()
}

fn spell_ids(ids: &[u32]) -> String {
    ids.iter().map(|id| format!(" %{id}")).collect()
}

/// After one raw word the assembler reads no more names, so all but ids are raw from there on.
fn spell_operands(operands: &[Operand]) -> String {
    let (mut text, mut is_raw) = (String::new(), false);
    for operand in operands {
        match spell_operand(operand).filter(|_| !is_raw || operand.id_ref_any().is_some()) {
            Some(spelled) => _ = write!(text, " {spelled}"),
            None => {
                is_raw = true;
                text += &raw(&operand.assemble());
            }
        }
    }
    text
}

fn spell_operand(operand: &Operand) -> Option<String> {
    // A string has no escapes but for these two, so one that could steer a terminal is left to raw words.
    let is_plain = |text: &str| text.lines().all(|line| crate::printable(line) == line);
    Some(match operand {
        Operand::LiteralString(text) if !is_plain(text) => return None,
        Operand::LiteralString(text) => format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"")),
        Operand::RayFlags(mask) => mask.disassemble(),
        Operand::FragmentShadingRate(mask) => mask.disassemble(),
        Operand::RawAccessChainOperands(mask) => mask.disassemble(),
        Operand::CooperativeMatrixOperands(mask) => mask.disassemble(),
        Operand::CooperativeMatrixReduce(mask) => mask.disassemble(),
        Operand::TensorAddressingOperands(mask) => mask.disassemble(),
        Operand::MatrixMultiplyAccumulateOperands(mask) => mask.disassemble(),
        Operand::TensorOperands(mask) => mask.disassemble(),
        // The float that follows would be read as an integer.
        _ if operand.additional_operands().iter().any(|next| next.kind == OperandKind::LiteralFloat) => return None,
        _ => operand.disassemble(),
    })
}

/// One instruction by the grammar, if that accounts for each of its words.
fn parse(instruction: &[u32]) -> Option<Instruction> {
    let mut parsed = Parsed(None);
    parse_words([&[MAGIC_NUMBER, 0, 0, 0, 0], instruction].concat(), &mut parsed).ok()?;
    parsed.0.filter(|parsed| parsed.assemble() == instruction)
}

struct Parsed(Option<Instruction>);

impl Consumer for Parsed {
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
        self.0 = Some(instruction);
        ParseAction::Continue
    }
}

/// The type of a literal.
#[derive(Clone, Copy)]
enum Number {
    Integer { bits: u32, is_signed: bool },
    Float { bits: u32 },
}

impl Number {
    fn words(self) -> usize {
        let (Number::Integer { bits, .. } | Number::Float { bits }) = self;
        bits.div_ceil(32) as usize
    }

    /// A literal after a space, if the words are one of this type.
    fn spell(self, words: &[u32]) -> Option<String> {
        let value = words.iter().rev().fold(0, |value, &word| value << 32 | u64::from(word));
        let signed = if let [word] = *words { i64::from(word as i32) } else { value as i64 };
        match self {
            _ if words.len() != self.words() => None,
            Number::Integer { bits, is_signed: true } => {
                matches!(signed >> (bits - 1), 0 | -1).then(|| format!(" {signed}"))
            }
            Number::Integer { bits, .. } | Number::Float { bits } if value.unbounded_shr(bits) != 0 => None,
            Number::Integer { .. } => Some(format!(" {value}")),
            Number::Float { bits } => Some(format!(" {}", spell_float(value, bits))),
        }
    }
}

/// Ordinary values are decimal. Denormals, infinities and NaNs are hexadecimal, which keeps each bit.
fn spell_float(value: u64, bits: u32) -> String {
    let (fraction_bits, decimal) = match bits {
        16 => (10, format!("{:?}", half::f16::from_bits(value as u16).to_f64())),
        32 => (23, format!("{:?}", f32::from_bits(value as u32))),
        _ => (52, format!("{:?}", f64::from_bits(value))),
    };
    let (sign, fraction) = (if value >> (bits - 1) == 0 { "" } else { "-" }, value & ((1 << fraction_bits) - 1));
    let highest: u64 = (1 << (bits - 1 - fraction_bits)) - 1;
    let (exponent, bias) = (value >> fraction_bits & highest, highest / 2);
    let digits = fraction_bits.div_ceil(4);
    let aligned = fraction << (4 * digits - fraction_bits);
    match exponent {
        0 if fraction != 0 => format!("{sign}0x{fraction:x}p-{}", bias - 1 + u64::from(fraction_bits)),
        _ if exponent == highest => format!("{sign}0x1.{aligned:0width$x}p+{}", bias + 1, width = digits as usize),
        _ => decimal.trim_end_matches(".0").into(),
    }
}
