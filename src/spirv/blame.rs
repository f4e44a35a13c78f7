//! Validates a written module, and turns a fault in its words into an error in the source.

use rspirv::dr::Operand as Enumerant;

use super::validate::{self, Fault, validate};
use super::write::{self, Trace};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::ir::{Decoration, InlineUse, Module, Op, spv};
use crate::options::Options;
use crate::source::{SourceMap, Span};

/// `words` are what the writer made of `module`.
pub(crate) fn check(
    module: &mut Module,
    words: &[u32],
    options: &Options,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
) {
    if let Err(fault) = validate(words, options) {
        let trace = write::trace(module, options, sources);
        let aliases: Vec<_> = module.type_aliases.iter().map(|(ty, alias)| (trace.type_id(*ty), &**alias)).collect();
        let fault = validate::validate_with_aliases(words, options, &aliases).err().unwrap_or(fault);
        diagnostics.push(Blame { module, words, trace }.error(*fault));
    }
}

/// The source behind each instruction of `words`, which are what the writer made of `module`.
#[cfg(feature = "ide")]
pub(crate) fn places(module: &mut Module, words: &[u32], options: &Options, sources: &SourceMap) -> Vec<Span> {
    let trace = write::trace(module, options, sources);
    let blame = Blame { module, words, trace };
    let next = |&at: &usize| Some(at + (words[at] as usize >> 16).max(1)).filter(|&next| next < words.len());
    let place = |cause: Cause| if cause.is_code { cause.used } else { cause.spelled.or(cause.used) };
    std::iter::successors(Some(super::text::HEADER_WORDS), next).map(|at| place(blame.cause(at))).collect()
}

struct Blame<'a> {
    module: &'a Module,
    words: &'a [u32],
    trace: Trace,
}

/// The source behind one instruction.
#[derive(Default)]
struct Cause {
    /// The code or the declaration that brought it into the module.
    used: Span,
    /// The inline SPIR-V that spells it, if any does.
    spelled: Span,
    /// Whether an error belongs at `used` even so, as one in code does.
    is_code: bool,
}

impl Blame<'_> {
    fn error(&self, fault: Fault) -> Diagnostic {
        let (cause, related) = (self.cause(fault.at), fault.related.map(|at| self.cause(at)).unwrap_or_default());
        let entry = self.module.roots().next().map_or(Span::NONE, |root| self.module.functions[root].span);
        let argument = fault.operand.map_or(Span::NONE, |index| self.argument(cause.used, index));
        let is_named = self.module.inline_uses.contains(&(InlineUse::Instruction(Span::NONE), cause.used));
        let place = if cause.is_code || is_named { cause.used } else { cause.spelled.or(cause.used).or(entry) };
        let span = argument.or(place);
        let has_inline = !self.module.inline_uses.is_empty();
        let mut error =
            Diagnostic::error(if has_inline { Code::InlineSpirv } else { Code::InvalidModule }, span, fault.message);
        for (other, text) in [
            (cause.spelled, "declared here"),
            (cause.used, "used here"),
            (related.spelled.or(related.used), "with this"),
        ] {
            if ![Span::NONE, place, span].contains(&other) && error.labels.iter().all(|known| known.span != other) {
                error = error.label(other, text);
            }
        }
        match (has_inline, cause.spelled.or(related.spelled).is_none() && !is_named) {
            (true, false) => error,
            (true, true) => error.note("unless the shader's inline SPIR-V is the cause, this is a bug in hlspv"),
            (false, _) => {
                error.note("the module would be invalid; if the source is valid HLSL, this is a bug in hlspv")
            }
        }
    }

    /// The argument of an inline instruction's call that gives an operand.
    fn argument(&self, call: Span, operand: usize) -> Span {
        let given = self.module.inline_uses.iter().filter_map(|&(ref inline, span)| match *inline {
            InlineUse::Operand { call: own, index } if own == call && index <= operand => Some((index, span)),
            _ => None,
        });
        given.max().map_or(Span::NONE, |(_index, span)| span)
    }

    fn cause(&self, at: usize) -> Cause {
        if let Some(used) = self.trace.of_code(at) {
            return Cause { used, spelled: self.first_used_at(used), is_code: true };
        }
        let Some(op) = Op::from_u32(self.words[at] & 0xFFFF).filter(|_| at > 0) else { return Cause::default() };
        let operands = &self.words[at + 1..at + (self.words[at] as usize >> 16).max(1)];
        let word = |index: usize| operands.get(index).copied().unwrap_or(0);
        let used = match op {
            Op::Capability => return self.capability_cause(word(0)),
            Op::Extension => return self.extension_cause(&validate::text(operands)),
            Op::MemoryModel => Span::NONE,
            Op::EntryPoint | Op::Variable | Op::UntypedVariableKHR | Op::Undef | Op::ExtInst | Op::Function => {
                self.trace.of_id(word(1))
            }
            _ => self.trace.of_id(word(usize::from(op.is_constant()))),
        };
        let spells = |inline: &InlineUse| match (inline, op) {
            (InlineUse::Mode(mode), Op::ExecutionMode | Op::ExecutionModeId) => *mode == word(1),
            (InlineUse::Decoration(given), Op::Decorate | Op::DecorateId | Op::DecorateString) => {
                is_same(given, &operands[1..])
            }
            (InlineUse::Decoration(given), _) if op.is_annotation() => is_same(given, &operands[2..]),
            (InlineUse::Type(ty), _) => op.is_type() && self.trace.type_id(*ty) == word(0),
            (InlineUse::Variable(global), Op::Variable) => self.trace.global_id(*global) == word(1),
            _ => false,
        };
        // A mode is used by its entry point, and the later of two is the one that is too many.
        let is_mode = matches!(op, Op::ExecutionMode | Op::ExecutionModeId);
        let spelled = self.nearest(if is_mode { Span::token(u32::MAX - 1) } else { used }, spells);
        Cause { used, spelled: spelled.or(self.first_used_at(used)), is_code: false }
    }

    fn capability_cause(&self, capability: u32) -> Cause {
        let used = self.trace.capabilities().iter().find(|row| row.0 == capability).map_or(Span::NONE, |row| row.1);
        let spelled = self.nearest(used, |inline| *inline == InlineUse::Capability(capability));
        let asks = |inline: &InlineUse| {
            enumerant(inline).is_some_and(|it| it.required_capabilities().iter().any(|&it| it as u32 == capability))
        };
        Cause { used, spelled: spelled.or(self.nearest(used, asks)).or(self.first_used_at(used)), is_code: false }
    }

    /// An extension that the source does not name comes with a capability.
    fn extension_cause(&self, name: &str) -> Cause {
        let is_named =
            |inline: &InlineUse| matches!(*inline, InlineUse::Extension(it) if self.module.strings[it] == *name);
        let brings = |&&(capability, _): &&(u32, Span)| {
            let known = enumerant(&InlineUse::Capability(capability));
            known.is_some_and(|it| it.required_extensions().contains(&name))
        };
        match (self.nearest(Span::NONE, is_named), self.trace.capabilities().iter().find(brings)) {
            (spelled, Some(&(capability, _))) if spelled.is_none() => self.capability_cause(capability),
            (spelled, _) => Cause { spelled, ..Cause::default() },
        }
    }

    /// Several places may spell the same thing. An attribute stands right before what it is for.
    fn nearest(&self, used: Span, spells: impl Fn(&InlineUse) -> bool) -> Span {
        let places = self.module.inline_uses.iter().filter(|(inline, _)| spells(inline)).map(|&(_, span)| span);
        places.min_by_key(|span| (span.start() > used.end(), span.start().abs_diff(used.start()))).unwrap_or(Span::NONE)
    }

    /// Where an instruction, a variable or a type is declared that `used` brought into the module.
    fn first_used_at(&self, used: Span) -> Span {
        let found = self.module.inline_uses.iter().filter_map(|&(ref inline, span)| match *inline {
            InlineUse::Instruction(declared) if span == used => Some((0, declared)),
            InlineUse::Variable(global) if self.trace.of_id(self.trace.global_id(global)) == used => Some((1, span)),
            InlineUse::Type(ty) if self.trace.of_id(self.trace.type_id(ty)) == used => Some((2, span)),
            _ => None,
        });
        found.min().filter(|_| !used.is_none()).map_or(Span::NONE, |(_rank, span)| span)
    }
}

/// The entry in the grammar that says what a piece of inline SPIR-V needs.
fn enumerant(inline: &InlineUse) -> Option<Enumerant> {
    match *inline {
        InlineUse::Capability(capability) => spv::Capability::from_u32(capability).map(Enumerant::Capability),
        InlineUse::Mode(mode) => spv::ExecutionMode::from_u32(mode).map(Enumerant::ExecutionMode),
        InlineUse::Decoration(ref given) => {
            match Decoration::find(std::slice::from_ref(given), spv::Decoration::BuiltIn) {
                Some(builtin) => spv::BuiltIn::from_u32(builtin).map(Enumerant::BuiltIn),
                None => spv::Decoration::from_u32(given.kind).map(Enumerant::Decoration),
            }
        }
        _ => None,
    }
}

/// Whether `words`, from the number of a decoration on, can be `given`. Only literals are compared.
fn is_same(given: &Decoration, words: &[u32]) -> bool {
    let literals = given.operands.iter().map_while(|operand| operand.literal());
    words.first() == Some(&given.kind) && literals.zip(&words[1..]).all(|(literal, &word)| literal == word)
}
