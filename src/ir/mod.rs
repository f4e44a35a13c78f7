//! A structured SSA form whose instructions and types are SPIR-V's.
//!
//! A [`Module`] interns types and constants and holds globals and functions. A [`Function`] is a
//! tree of [`Block`]s and [`Construct`]s. Code is made with a [`Builder`].

mod builder;
mod constants;
mod debug;
mod discard;
mod effects;
pub(crate) mod fold;
mod function;
pub(crate) mod grammar;
mod id_table;
mod memory;
mod module;
mod stage_rules;
mod strings;
mod text;
mod types;
mod validate;

pub(crate) use builder::Builder;
pub(crate) use constants::{Constant, ConstantKind};
pub(crate) use debug::*;
pub(crate) use discard::{derives_after_discard, kill_at_once, replace_discards};
pub(crate) use effects::Effect;
pub(crate) use fold::{Scalar, ScalarKind};
pub(crate) use function::*;
pub(crate) use id_table::{IdTable, short_hash};
pub(crate) use memory::{MemoryModel, Qualities, Sharing, builtin_follows_lane};
pub(crate) use module::*;
/// SPIR-V's enumerations: `spv::Decoration`, `spv::Capability`, `spv::Scope` and so on.
pub(crate) use rspirv::spirv as spv;
pub(crate) use spv::{GlslStd450Op as Glsl, Op};
pub(crate) use stage_rules::check_stages;
pub(crate) use types::*;
pub(crate) use validate::validate;

crate::arena::ids! {
    /// An interned type: two types are the same exactly when their ids are.
    pub(crate) Type => TypeKind;
    pub(crate) ConstId => Constant;
    pub(crate) GlobalId => Global;
    pub(crate) FunctionId => Function;
    pub(crate) StringId => strings::Spelling;
    /// The default, [`NotesId::NONE`], is the empty set.
    pub(crate) NotesId => Notes;
    pub(crate) InstId => Inst;
    pub(crate) BlockId => Block;
    pub(crate) ConstructId => Construct;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Value {
    /// An instruction, variable, parameter or construct result of the current function.
    Inst(InstId),
    Const(ConstId),
    /// The pointer to a global variable.
    Global(GlobalId),
}

/// An operand of an instruction, a decoration, an execution mode or an opaque type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Value(Value),
    /// One word, copied as it is.
    Literal(u32),
    Type(Type),
    /// A literal string.
    Text(StringId),
    /// The id of an `OpString`, such as the format of `printf`.
    String(StringId),
    Function(FunctionId),
}

impl Operand {
    #[inline]
    pub fn value(self) -> Option<Value> {
        if let Operand::Value(value) = self { Some(value) } else { None }
    }

    #[inline]
    pub fn literal(self) -> Option<u32> {
        if let Operand::Literal(word) = self { Some(word) } else { None }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Operand::Value(value)
    }
}

impl From<GlobalId> for Value {
    fn from(global: GlobalId) -> Self {
        Value::Global(global)
    }
}
