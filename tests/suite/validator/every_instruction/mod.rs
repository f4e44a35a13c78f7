//! Calls every function of `<vk/spv.h>`, and holds the validator's verdict against spirv-val's.
//!
//! The grammar gives the operands of a call, but not the types of its ids. Those are searched for: the argument that
//! an error points at becomes what the error asks for. So the search also tests where errors point, and what they say.

mod material;

use crate::harness::{self, Failure};
use hlspv::{Compiler, Diagnostic, Options, Source};
use material::{ANSWERS, DECLARATIONS, STAGES, STARTS};
use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OperandKind, OperandQuantifier, ext_inst_table};
use rspirv::spirv::Op;

/// The extended sets that a shader can call.
const SETS: [(&str, &str); 7] = [
    ("GLSLstd450", "GLSL.std.450"),
    ("AMD_gcn_shader", "SPV_AMD_gcn_shader"),
    ("AMD_shader_ballot", "SPV_AMD_shader_ballot"),
    ("AMD_shader_explicit_vertex_parameter", "SPV_AMD_shader_explicit_vertex_parameter"),
    ("AMD_shader_trinary_minmax", "SPV_AMD_shader_trinary_minmax"),
    ("NonSemanticDebugBreak", "NonSemantic.DebugBreak"),
    ("NonSemanticDebugPrintf", "NonSemantic.DebugPrintf"),
];

/// The line of the first argument. Each has its own, so that the line of an error says which one is meant.
const ARGUMENTS_LINE: usize = 3;

/// Stands for a value of the result's type.
const LIKE_RESULT: &str = "Undef<RESULT >()";

/// The first guess at an operand.
fn guess(kind: OperandKind, op: Op) -> &'static str {
    match kind {
        OperandKind::IdRef => LIKE_RESULT,
        OperandKind::IdScope => "ScopeSubgroup",
        OperandKind::IdMemorySemantics if op == Op::MemoryBarrier => {
            "MemorySemanticsAcquireReleaseMask | MemorySemanticsUniformMemoryMask"
        }
        OperandKind::ImageOperands => "ImageOperandsLodMask, 0.0f",
        OperandKind::LiteralString => "\"text\"",
        OperandKind::LiteralSpecConstantOpInteger => "OpIAdd, 1, 2",
        OperandKind::StorageClass => "StorageClassFunction",
        _ => "0",
    }
}

/// The first of some template arguments.
fn result_among(types: &str) -> &str {
    types.split_once(", ").filter(|(first, _)| !first.contains('<')).map_or(types, |(first, _)| first)
}

/// One call of a function, as far as the search has got.
struct Call {
    function: String,
    op: Op,
    /// That of an extended instruction.
    number: Option<u32>,
    stage: usize,
    /// The template arguments, which start with the result.
    types: Option<&'static str>,
    arguments: Vec<&'static str>,
    /// Each place, which is none for the result, with what has stood there.
    tried: Vec<(Option<usize>, &'static str)>,
}

impl Call {
    fn new(function: String, op: Op, number: Option<u32>, has_result: bool, operands: &[LogicalOperand]) -> Self {
        let start = STARTS.iter().find(|row| format!("{function}$").contains(row.0));
        let (types, first) = start.map_or(("uint", &[][..]), |row| (row.1, row.2));
        let is_given = |operand: &&LogicalOperand| {
            operand.quantifier == OperandQuantifier::One
                && !matches!(operand.kind, OperandKind::IdResult | OperandKind::IdResultType)
        };
        let takes_type = result_among(types) != types;
        let guessed = operands.iter().filter(is_given).map(|operand| guess(operand.kind, op));
        let arguments = first.iter().copied().chain(guessed.skip(first.len() + usize::from(takes_type))).collect();
        Call { function, op, number, stage: 0, types: has_result.then_some(types), arguments, tried: Vec::new() }
    }

    fn code(&self) -> String {
        let types = self.types.map(|types| format!("<{types} >")).unwrap_or_default();
        let result = self.types.map_or("uint", result_among);
        let call = format!("spv::{}{types}(\n{})", self.function, self.arguments.join(",\n").replace("RESULT", result));
        // A constant is written only if something uses it.
        let is_declaration = self.op.is_constant() || matches!(self.op, Op::Undef | Op::Variable);
        if is_declaration { format!("CopyObject<{result} >({call})") } else { call }
    }

    fn text(&self) -> String {
        let mut text = format!("{} {}; }}", STAGES[self.stage].2, self.code());
        for (name, declaration) in DECLARATIONS.iter().rev() {
            if text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == *name) {
                text = format!("{declaration} {text}");
            }
        }
        format!("#include <vk/spv.h>\nusing namespace spv; {text}")
    }

    fn flags(&self) -> Vec<&'static str> {
        vec!["-T", STAGES[self.stage].1, "-fspv-target-env=vulkan1.3", "-O0", "-no-warnings"]
    }

    /// Gives an error what it asks for. False if nothing is left to try.
    fn mend(&mut self, error: &Diagnostic) -> bool {
        if let Some((_, stages)) =
            error.message.split_once("only in").or(error.message.split_once("the execution mode"))
        {
            let next = STAGES.iter().position(|stage| stages.to_lowercase().contains(stage.0));
            // Derivatives need no execution mode in a pixel shader.
            let next = if stages.contains("Derivative") { Some(1) } else { next };
            return next.filter(|&next| next > self.stage).inspect(|&next| self.stage = next).is_some();
        }
        let line = error.location.as_ref().map_or(0, |location| location.line as usize);
        let place = line.checked_sub(ARGUMENTS_LINE).filter(|&index| index < self.arguments.len());
        let asked = error.message.split(", not ").next().unwrap_or_default();
        let answers =
            ANSWERS.iter().filter(|row| asked.contains(row.0)).map(|row| if place.is_some() { row.2 } else { row.1 });
        // An operand that must be like the one before it.
        let earlier =
            place.filter(|_| asked.contains("the type of")).and_then(|index| self.arguments.get(index.checked_sub(1)?));
        let mut answers = earlier.copied().into_iter().chain(answers);
        let Some(answer) = answers.find(|&answer| !answer.is_empty() && !self.tried.contains(&(place, answer))) else {
            return false;
        };
        self.tried.push((place, answer));
        match place {
            Some(index) => self.arguments[index] = answer,
            None if asked.contains("as its result") => self.types = Some(answer),
            None => return false,
        }
        true
    }

    fn is_in(&self, words: &[u32]) -> bool {
        let mut rest = &words[5..];
        std::iter::from_fn(|| rest.split_off(..*rest.first()? as usize >> 16)).any(|instruction| {
            instruction[0] & 0xFFFF == self.op as u32 && self.number.is_none_or(|number| instruction[4] == number)
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    /// Both take a call.
    Valid,
    /// Both refuse the last call that the search makes.
    Invalid,
    /// It has no place in a function's body.
    NoFunction,
}

fn judge(call: &mut Call, compiler: &mut Compiler) -> Result<Verdict, Failure> {
    let mut compile = |call: &Call, more: &[&str]| {
        let options = Options::from_args([&call.flags(), more].concat()).unwrap();
        compiler.compile(&Source::new("call.hlsl", &call.text()), &options)
    };
    let error = loop {
        let outcome = compile(call, &[]);
        if let Some(module) = outcome.value {
            harness::validate(&module.to_bytes(), &call.flags())?;
            return if call.is_in(module.words()) { Ok(Verdict::Valid) } else { Err("the instruction is gone".into()) };
        } else if outcome.diagnostics[0].message.contains("cannot stand") {
            return Ok(Verdict::NoFunction);
        } else if !call.mend(&outcome.diagnostics[0]) {
            break outcome.diagnostics[0].message.clone();
        }
    };
    println!("`{}` has no valid call: {error}", call.function);
    match harness::validate(&compile(call, &["-Vd"]).into_result()?.to_bytes(), &call.flags()) {
        Ok(()) => Err(format!("spirv-val takes it, but {error}").into()),
        Err(_) => Ok(Verdict::Invalid),
    }
}

#[test]
fn the_validator_and_spirv_val_agree_on_every_function() {
    // These names are those of types.
    let is_function = |op| !matches!(op, Op::Capability | Op::ExecutionMode | Op::MemoryModel);
    let core = INSTRUCTION_TABLE.iter().filter(|row| is_function(row.opcode)).map(|row| {
        let has_result = row.operands.iter().any(|operand| operand.kind == OperandKind::IdResultType);
        Call::new(row.opname.into(), row.opcode, None, has_result, row.operands)
    });
    let extended = SETS.iter().flat_map(|&(namespace, set)| {
        ext_inst_table(set).unwrap().iter().map(move |row| {
            let (function, has_result) = (format!("{namespace}::{}", row.opname), !set.starts_with("NonSemantic"));
            Call::new(function, Op::ExtInst, Some(row.opcode.into()), has_result, row.operands)
        })
    });
    let (mut compiler, mut verdicts, mut failures) = (Compiler::new(), Vec::new(), Vec::new());
    for mut call in core.chain(extended) {
        match judge(&mut call, &mut compiler) {
            Ok(verdict) => verdicts.push(verdict),
            Err(why) => failures.push(format!("{}: {why}", call.code().replace('\n', " "))),
        }
    }
    let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    let [valid, invalid, others] = [Verdict::Valid, Verdict::Invalid, Verdict::NoFunction].map(count);
    println!("{valid} functions have a valid call, {invalid} have none, and {others} instructions are no functions");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(valid >= 760, "the search finds a valid call of only {valid} functions");
}
