//! Holds operands against SPIR-V's grammar. What the tables do not know passes.

use std::ops::RangeInclusive;

use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::Op;

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::grammar::{self, Instruction, Kind, Role};
use crate::source::Span;

pub(super) type Outcome = Result<(), Box<Diagnostic>>;

/// One operand as the user gave it; a wide literal is one for each word.
#[derive(Clone, Copy)]
pub(super) struct Given {
    pub sort: Sort,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Word(u32),
    Text,
    /// The id of an `OpString`.
    String,
    /// The id of a type.
    Type,
    /// The id of a constant or of another value.
    Value,
}

/// Enumerants from here on belong to extensions, so one that the tables lack may well exist.
pub(super) const FIRST_VENDOR_ENUMERANT: u32 = 4096;

/// What the grammar does not say of types' operands: their names, and the literals' ranges.
struct TypeOperand(&'static str, Expected);

enum Expected {
    Type,
    Constant,
    Range(RangeInclusive<u32>),
    AsInGrammar,
}

const TYPE_OPERANDS: &[(Op, &[TypeOperand])] = {
    use self::TypeOperand as O;
    use Expected::*;
    const POSITIVE: Expected = Range(1..=u32::MAX);
    const FLAG: Expected = Range(0..=1);
    &[
        (Op::TypeInt, &[O("width", POSITIVE), O("signedness", FLAG)]),
        (Op::TypeFloat, &[O("width", POSITIVE), O("encoding", AsInGrammar)]),
        (Op::TypeVector, &[O("component type", Type), O("component count", Range(2..=u32::MAX))]),
        (Op::TypeMatrix, &[O("column type", Type), O("column count", Range(2..=u32::MAX))]),
        (
            Op::TypeImage,
            &[
                O("sampled type", Type),
                O("dimensionality", AsInGrammar),
                O("depth flag", Range(0..=2)),
                O("arrayed flag", FLAG),
                O("multisampled flag", FLAG),
                O("sampled flag", Range(0..=2)),
                O("format", AsInGrammar),
            ],
        ),
        (Op::TypeSampledImage, &[O("image type", Type)]),
        (Op::TypeArray, &[O("element type", Type), O("length", Constant)]),
        (Op::TypeRuntimeArray, &[O("element type", Type)]),
        (Op::TypePointer, &[O("storage class", AsInGrammar), O("pointee type", Type)]),
        (Op::TypeVectorIdEXT, &[O("component type", Type), O("component count", Constant)]),
        (
            Op::TypeCooperativeMatrixKHR,
            &[
                O("component type", Type),
                O("scope", Constant),
                O("rows", Constant),
                O("columns", Constant),
                O("use", Constant),
            ],
        ),
    ]
};

pub(super) fn error(span: Span, message: String) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Code::InlineSpirv, span, message))
}

pub(super) fn check_type(opcode: u16, given: &[Given], opcode_span: Span, span: Span) -> Outcome {
    let Some(instruction) = Instruction::numbered("", opcode.into()) else { return Ok(()) };
    let op = instruction.op();
    if !instruction.row().name.starts_with("Type") || op == Some(Op::TypeForwardPointer) {
        return Err(error(opcode_span, format!("`{instruction}` does not declare a type")));
    }
    let details = TYPE_OPERANDS.iter().find(|row| Some(row.0) == op).map_or(&[][..], |(_, details)| details);
    let members = given.iter().filter(|_| op == Some(Op::TypeStruct)).find(|member| member.sort != Sort::Type);
    if let Some(member) = members {
        return Err(error(member.span, format!("`{instruction}` takes only types")));
    }
    Spelled { instruction, details, spells_type: true, span }.check(given)
}

pub(super) fn check_instruction(set: &str, number: u32, has_result: bool, given: &[Given], span: Span) -> Outcome {
    let Some(instruction) = Instruction::numbered(set, number) else { return Ok(()) };
    let problem = match instruction.op() {
        None => "",
        Some(Op::ExtInst | Op::FunctionCall) => return Ok(()),
        Some(op) if op.is_type() => "declares a type: spell it with `vk::SpirvOpaqueType`",
        _ if instruction.has_result() == has_result => "",
        _ if has_result => "has no result, so its function must return `void`",
        _ => "has a result, so its function cannot return `void`",
    };
    if !problem.is_empty() {
        return Err(error(span, format!("`{instruction}` {problem}")));
    }
    Spelled { instruction, details: &[], spells_type: false, span }.check(given)
}

/// Whether the first operand of an opcode is a pointer that it writes through.
pub(super) fn writes_first_operand(opcode: u32) -> bool {
    let first = Instruction::numbered("", opcode).and_then(|instruction| instruction.operands().peek());
    first.is_some_and(|first| first.role == Role::Target)
}

/// An instruction or a type as the source spells it.
struct Spelled {
    instruction: Instruction,
    details: &'static [TypeOperand],
    spells_type: bool,
    span: Span,
}

impl Spelled {
    fn check(&self, given: &[Given]) -> Outcome {
        let (name, mut wanted) = (self.instruction, self.instruction.operands());
        for (position, &operand) in given.iter().enumerate() {
            let Some(expected) = wanted.peek() else {
                let most = crate::sema::describe::count(position, "operand");
                return Err(error(operand.span, format!("`{name}` takes no more than {most}")));
            };
            // A string may be spelled as its words.
            let is_words = expected.kind == OperandKind::LiteralString && matches!(operand.sort, Sort::Word(_));
            if is_words || has_open_form(expected.kind) {
                return Ok(());
            }
            self.check_operand(expected, position, operand)?;
            let word = if let Sort::Word(word) = operand.sort { Some(word) } else { None };
            // A bit that the grammar lacks may bring operands of its own.
            let mask = Kind::of(expected.kind).filter(|kind| kind.is_mask());
            if mask.zip(word).is_some_and(|(mask, word)| !mask.has(word)) {
                return Ok(());
            }
            wanted.take(word);
        }
        let Some(missing) = wanted.peek().filter(|next| next.quantifier == OperandQuantifier::One) else {
            return Ok(());
        };
        let (what, role) = (self.describe(missing, given.len()), self.role(missing, given.len()));
        Err(error(self.span, format!("`{name}` needs {what} as {role}")))
    }

    fn check_operand(&self, expected: grammar::Expected, position: usize, given: Given) -> Outcome {
        let is_text = expected.kind == OperandKind::LiteralString;
        let fits = match (given.sort, self.details.get(position).map(|it| &it.1)) {
            (sort, Some(Expected::Type)) => sort == Sort::Type,
            (sort, Some(Expected::Constant)) => sort == Sort::Value,
            (Sort::Word(word), Some(Expected::Range(range))) => range.contains(&word),
            (Sort::Word(word), _) => {
                let may_exist = |kind: Kind| kind.is_mask() || word >= FIRST_VENDOR_ENUMERANT || kind.has(word);
                !expected.is_id() && Kind::of(expected.kind).is_none_or(may_exist)
            }
            (Sort::Text, _) => is_text,
            (Sort::Type | Sort::Value | Sort::String, _) => expected.is_id(),
        };
        if fits {
            return Ok(());
        }
        let found = match given.sort {
            Sort::Word(word) => format!("the literal {word}"),
            Sort::Text => "a literal string".into(),
            Sort::String => "the id of a string".into(),
            Sort::Type => "a type".into(),
            Sort::Value => format!("the id of a {}", if self.spells_type { "constant" } else { "value" }),
        };
        let (what, role) = (self.describe(expected, position), self.role(expected, position));
        let mut error = error(given.span, format!("`{}` takes {what} as {role}, not {found}", self.instruction));
        error.help = match (expected.is_id(), given.sort, self.spells_type) {
            (false, Sort::Value | Sort::String, true) => Some("wrap it in `vk::Literal<...>`".into()),
            (false, Sort::Value, false) => Some("mark the parameter `[[vk::ext_literal]]`".into()),
            (true, Sort::Word(_), false) => Some("remove `[[vk::ext_literal]]` from the parameter".into()),
            _ => None,
        };
        Err(error)
    }

    fn role(&self, expected: grammar::Expected, position: usize) -> String {
        self.details.get(position).map_or_else(|| expected.describe(position), |detail| format!("its {}", detail.0))
    }

    fn describe(&self, expected: grammar::Expected, position: usize) -> String {
        match self.details.get(position).map(|it| &it.1) {
            Some(Expected::Type) => "a type".into(),
            Some(Expected::Constant) => "a `vk::integral_constant`".into(),
            Some(Expected::Range(range)) if *range.end() == u32::MAX => {
                format!("a literal of at least {}", range.start())
            }
            Some(Expected::Range(range)) => format!("a literal from {} to {}", range.start(), range.end()),
            _ if expected.is_id() => "an id".into(),
            _ if expected.kind == OperandKind::LiteralInteger => "a literal".into(),
            _ if expected.kind == OperandKind::LiteralString => "a literal string".into(),
            _ => format!("a literal `{:?}`", expected.kind),
        }
    }
}

/// Kinds whose length the grammar leaves open, so that nothing from them on can be checked.
fn has_open_form(kind: OperandKind) -> bool {
    use OperandKind::*;
    matches!(
        kind,
        LiteralContextDependentNumber
            | PairLiteralIntegerIdRef
            | PairIdRefLiteralInteger
            | PairIdRefIdRef
            | Decoration
            | ExecutionMode
    )
}
