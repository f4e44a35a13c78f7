//! Checks a finished module against the rules of SPIR-V and of Vulkan. It sees only words, and shares nothing with the
//! writer but rspirv's grammar, so that one mistake cannot hide in both.
//!
//! [`Module::read`] checks the binary form and indexes the words. Each other file holds one family of rules, as
//! functions that only read that index. The first broken rule ends the check.

/// Fails with a whole sentence about an instruction.
macro_rules! fail {
    ($inst:expr, $($message:tt)+) => {
        return Err($crate::spirv::validate::Fault::new(&$inst, format_args!($($message)+)))
    };
}

/// As `fail!`, unless the condition holds.
macro_rules! require {
    ($holds:expr, $inst:expr, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            fail!($inst, $($message)+);
        }
    }};
}

/// As `require!`, with the words that follow "`OpName` needs".
macro_rules! need {
    ($holds:expr, $inst:expr, $($message:tt)+) => {
        require!($holds, $inst, "{} needs {}", $inst, format_args!($($message)+))
    };
}

/// As `need!`, of the operand with this index: "`OpName` needs WANTED as its value, not GIVEN".
macro_rules! need_operand {
    ($holds:expr, $inst:expr, $index:expr, $wanted:expr, $given:expr) => {{
        let holds: bool = $holds;
        if !holds {
            let message = format_args!("{} needs {} as {}, not {}", $inst, $wanted, $inst.operand_name($index), $given);
            return $crate::spirv::validate::about($index, Err($crate::spirv::validate::Fault::new(&$inst, message)));
        }
    }};
}

mod arithmetic;
mod builtins;
mod calls;
mod composites;
mod cooperative;
mod debug_info;
mod decorations;
mod dominators;
mod entry_points;
mod features;
mod flow;
mod forms;
mod grammar;
mod ids;
mod images;
mod instructions;
mod interface;
mod layout;
mod memory;
mod module;
mod order;
mod rays;
mod shapes;
mod signatures;
mod stages;
mod structure;
mod synchronization;
mod types;
mod variables;
mod vendors;
mod wording;

use std::fmt;

use rspirv::spirv::Op;

pub(super) use self::module::text;
use self::module::{Id, Inst, Module};
use crate::options::Options;

/// A broken rule.
#[derive(Debug)]
pub(crate) struct Fault {
    /// The offset in words of the instruction that breaks it.
    pub at: usize,
    /// The offset of another instruction that has a part in it.
    pub related: Option<usize>,
    /// The index of the operand that is wrong, after the result and the two words that name an extended instruction.
    pub operand: Option<usize>,
    pub message: String,
}

impl Fault {
    #[cold]
    #[inline(never)]
    fn new(inst: &Inst, message: fmt::Arguments) -> Box<Fault> {
        Box::new(Fault { at: inst.at as usize, related: None, operand: None, message: message.to_string() })
    }
}

type Checked<T = ()> = Result<T, Box<Fault>>;

/// Names a second instruction in the fault of a check, if it has one.
fn involving<T>(other: &Inst, checked: Checked<T>) -> Checked<T> {
    checked.map_err(|fault| {
        Box::new(Fault { related: fault.related.or((other.at != 0).then_some(other.at as usize)), ..*fault })
    })
}

/// Names an operand in the fault of a check, if it has one.
fn about<T>(operand: usize, checked: Checked<T>) -> Checked<T> {
    checked.map_err(|fault| Box::new(Fault { operand: fault.operand.or(Some(operand)), ..*fault }))
}

/// Checks `words` for the environment and the layout rules of `options`.
pub(crate) fn validate(words: &[u32], options: &Options) -> Checked {
    validate_with_aliases(words, options, &[])
}

/// The same, with names for some types in the message.
pub(super) fn validate_with_aliases(words: &[u32], options: &Options, aliases: &[(Id, &str)]) -> Checked {
    let mut module = Module::read(words, options)?;
    module.aliases = aliases;
    let module = &module;
    ids::check(module)?;
    for inst in module.insts().iter().filter(|inst| !inst.op.is_annotation() && module.is_understood(inst)) {
        check_instruction(module, inst)
            .or_else(|fault| involving(memory::variable_behind(module, inst), Err(fault)))?;
    }
    types::check_distinct(module)?;
    debug_info::check(module)?;
    calls::check_recursion(module)?;
    flow::check(module)?;
    decorations::check(module)?;
    entry_points::check(module)?;
    layout::check(module, options.layout)?;
    builtins::check(module)?;
    interface::check(module)
}

/// The rules that look at one instruction and at what it names.
fn check_instruction(module: &Module, inst: &Inst) -> Checked {
    use Op::*;
    let signature = instructions::signature(inst.op);
    signature.map_or(Ok(()), |signature| signature.check(module, inst))?;
    memory::check_pointer_use(module, inst, signature.is_some())?;
    if module.all_holds.contains(shapes::Holds::ENCODED_FLOAT) {
        arithmetic::check_encodings(module, inst)?;
    }
    match inst.op {
        Load | Store | CopyMemory | CopyMemorySized | ArrayLength | UntypedArrayLengthKHR => {
            memory::check(module, inst)
        }
        PtrEqual | PtrNotEqual | PtrDiff | ConvertPtrToU | ConvertUToPtr => memory::check_address(module, inst),
        AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain => {
            memory::check_chain(module, inst)
        }
        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => memory::check_chain(module, inst),
        UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR => memory::check_chain(module, inst),

        Variable | UntypedVariableKHR => variables::check(module, inst),
        CompositeExtract
        | CompositeInsert
        | CompositeConstruct
        | CompositeConstructReplicateEXT
        | VectorShuffle
        | CopyObject
        | CopyLogical
        | Select
        | Undef => composites::check(module, inst),
        Function | FunctionParameter | FunctionCall | Return | ReturnValue => calls::check(module, inst),
        ExtInst => instructions::check_extended(module, inst),
        SpecConstantOp => check_instruction(module, &composites::specialized_operation(module, inst)?)
            .map_err(|fault| Box::new(Fault { operand: fault.operand.map(|index| index + 1), ..*fault })),
        MemberName | Line | Source => debug_info::check_core(module, inst),
        // Most of a module is these, and their signatures say all.
        op if (SNegate..=VectorTimesScalar).contains(&op) || (Any..=Not).contains(&op) || op >= Phi && op <= Switch => {
            Ok(())
        }
        op if op.is_type() => types::check(module, inst),
        op if op.is_constant() => composites::check_constant(module, inst),
        _ => {
            arithmetic::check(module, inst)?;
            cooperative::check(module, inst)?;
            images::check(module, inst)?;
            synchronization::check(module, inst)?;
            rays::check(module, inst)?;
            vendors::check(module, inst)?;
            entry_points::check_instruction(module, inst)
        }
    }
}
