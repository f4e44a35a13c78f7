//! The names of `<vk/spv.h>` spelled as declarations, for editors.

use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::Capability;

use super::GrammarName;
use crate::ir::grammar::{Enumerant, Expected, Instruction, Kind, Role};
use crate::sorting::CompactSort;

impl GrammarName {
    pub(in crate::sema) fn declaration(self, name: &str) -> String {
        match (self, self.value()) {
            (Self::Function(instruction), _) => signature(instruction, name),
            (Self::Enumerant(Enumerant { kind, .. }), Some(value)) if kind.is_mask() => {
                format!("{} {name} = {value:#x}", kind.name())
            }
            (Self::Enumerant(Enumerant { kind, .. }), Some(value)) => format!("{} {name} = {value}", kind.name()),
            (_, Some(value)) => format!("uint {name} = {value}"),
            _ => name.into(),
        }
    }

    /// The instruction that it stands for, and what a module that uses it declares.
    pub(in crate::sema) fn explanation(self) -> Option<String> {
        let (subject, capabilities, extensions) = match self {
            Self::Function(instruction) | Self::Opcode(instruction) => {
                let row = instruction.row();
                let set = instruction.set.map(|set| format!(" of {}", set.import())).unwrap_or_default();
                let subject = format!("{instruction} ({}{set})", instruction.number);
                (subject, row.capabilities.to_vec(), row.extensions.to_vec())
            }
            Self::Enumerant(enumerant) | Self::Shift(enumerant) => {
                let described = enumerant.described()?;
                (enumerant.name(), described.required_capabilities(), described.required_extensions())
            }
            Self::Type | Self::Set(_) => return None,
        };
        let of_capability =
            |&capability: &Capability| rspirv::dr::Operand::Capability(capability).required_extensions();
        let mut extensions =
            if extensions.is_empty() { capabilities.iter().flat_map(of_capability).collect() } else { extensions };
        extensions.compact_sort();
        extensions.dedup();
        let capabilities: Vec<_> = capabilities.iter().map(|capability| format!("{capability:?}")).collect();
        let needs = [("capability", capabilities.join(" or ")), ("extension", extensions.join(" or "))];
        let needs = needs.iter().filter(|need| !need.1.is_empty()).map(|(what, names)| format!("; {what} {names}"));
        Some(subject + &needs.collect::<String>())
    }
}

/// `Result AtomicIAdd<Result>(inout auto pointer, Scope scope, MemorySemanticsMask semantics, Result value)`
fn signature(instruction: Instruction, name: &str) -> String {
    let operands = instruction.operands();
    let (types, values): (Vec<_>, Vec<_>) = operands.iter().enumerate().partition(|(_, it)| it.role == Role::Type);
    let result = instruction.has_result().then_some("Result");
    let types: Vec<_> = result.into_iter().chain(types.iter().map(|(_, operand)| operand.name)).collect();
    let types = if types.is_empty() { String::new() } else { format!("<{}>", types.join(", ")) };
    let parameters: Vec<_> = values.into_iter().map(|(index, operand)| parameter(index, operand)).collect();
    format!("{} {name}{types}({})", result.unwrap_or("void"), parameters.join(", "))
}

fn parameter(index: usize, operand: Expected) -> String {
    let ty = match (Kind::of(operand.kind), operand.kind, operand.role) {
        (Some(kind), ..) => kind.name(),
        (_, OperandKind::LiteralString, _) => "string".into(),
        (.., Role::LikeResult) => "Result".into(),
        (.., Role::Pointer) => "const auto&".into(),
        (.., Role::Target) => "inout auto".into(),
        (.., Role::Function) => "function".into(),
        (_, OperandKind::IdRef, Role::Value | Role::PartOfResult | Role::LikePeer) => "auto".into(),
        _ => "uint".into(),
    };
    let literal = if operand.is_id() { "" } else { "literal " };
    let name = if operand.name.is_empty() { format!("operand{}", index + 1) } else { operand.name.into() };
    match operand.quantifier {
        OperandQuantifier::One => format!("{literal}{ty} {name}"),
        OperandQuantifier::ZeroOrOne => format!("[{literal}{ty} {name}]"),
        OperandQuantifier::ZeroOrMore => format!("{literal}{ty}... {name}"),
    }
}
