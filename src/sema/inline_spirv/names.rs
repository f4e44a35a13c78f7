//! The names of `<vk/spv.h>`, which no declaration spells: each is found in the grammar when it is looked up.

use crate::ir::grammar::{Enumerant, Instruction, Kind, Set};

/// What a name in `spv`, or in the namespace of an extended set, stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sema) enum GrammarName {
    /// `IAdd`
    Function(Instruction),
    /// `OpIAdd`, `GLSLstd450Sin`
    Opcode(Instruction),
    /// `ScopeDevice`, `MemoryAccessAlignedMask`
    Enumerant(Enumerant),
    /// `MemoryAccessAlignedShift`, the position of that bit.
    Shift(Enumerant),
    /// `Scope`, `MemoryAccessMask` and `Op`, which are `uint`.
    Type,
    /// `GLSLstd450`
    Set(Set),
}

impl GrammarName {
    #[cold]
    pub fn find(set: Option<Set>, name: &str) -> Option<Self> {
        let function = || Instruction::named(set, name).map(Self::Function);
        if set.is_some() {
            return function();
        }
        let of_kind = |kind: Kind| match name.strip_suffix("Shift").filter(|_| kind.is_mask()) {
            _ if !name.starts_with(kind.prefix()) => None,
            _ if name == kind.name() => Some(Self::Type),
            Some(bit) => kind.find(&format!("{bit}Mask")).map(Self::Shift),
            None => kind.find(name).map(Self::Enumerant),
        };
        let of_set = |set: Set| match name.strip_prefix(set.name())? {
            "" => Some(Self::Set(set)),
            own => Instruction::named(Some(set), own).map(Self::Opcode),
        };
        let of_opcodes = || match name.strip_prefix("Op")? {
            "" => Some(Self::Type),
            own => Instruction::named(None, own).map(Self::Opcode),
        };
        Kind::all().find_map(of_kind).or_else(|| Set::all().find_map(of_set)).or_else(of_opcodes).or_else(function)
    }

    /// The names worth offering: not the former ones, the shifts, or the functions that cannot be called.
    pub fn all(set: Option<Set>) -> Vec<String> {
        let functions = Instruction::all(set).filter(|(_, instruction)| instruction.misplacement().is_none());
        let mut names: Vec<String> = functions.map(|(name, _)| name.into()).collect();
        if set.is_none() {
            names.extend(Instruction::all(None).map(|(name, _)| format!("Op{name}")));
            for kind in Kind::all() {
                names.extend(kind.values().map(Enumerant::name).chain([kind.name()]));
            }
            for set in Set::all() {
                names.push(set.name().into());
                names.extend(Instruction::all(Some(set)).map(|(name, _)| format!("{}{name}", set.name())));
            }
        }
        names
    }

    /// The value of a constant.
    pub fn value(self) -> Option<u32> {
        match self {
            Self::Opcode(instruction) => Some(instruction.number),
            Self::Enumerant(enumerant) => Some(enumerant.value),
            Self::Shift(bit) => Some(bit.value.trailing_zeros()),
            Self::Function(_) | Self::Type | Self::Set(_) => None,
        }
    }
}
