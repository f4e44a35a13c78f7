//! The index of a module that every rule reads.

use std::fmt;
use std::ops::Range;

use rspirv::spirv::{AddressingModel, Capability, Decoration, MAGIC_NUMBER, Op, StorageClass};

use super::calls::{self, Function};
use super::decorations::Decorations;
use super::features::{Features, Set};
use super::forms::{Forms, Row};
use super::shapes::{self, Facts, Holds, Shape};
use super::{Checked, grammar, order};
use crate::options::{Options, TargetEnv};

pub(super) type Id = u32;

const HEADER_WORDS: usize = 5;
/// The id bound that every Vulkan implementation accepts.
const MAX_BOUND: u32 = 0x3F_FFFF;

#[derive(Clone, Copy)]
pub(super) struct Inst<'a> {
    /// `Nop` for an opcode that the grammar lacks.
    pub op: Op,
    pub row: Option<&'static Row>,
    /// The name in the grammar, or in the set of an extended instruction.
    pub name: &'static str,
    /// The offset in words.
    pub at: u32,
    /// The result's type and id, or 0.
    pub ty: Id,
    pub id: Id,
    /// The words after those two.
    pub args: &'a [u32],
    /// Counted from 1 through the module, and 0 outside of any.
    pub function: u32,
    pub block: u32,
    pub operands: Operands,
    /// Whether the opcode or an operand is newer than the grammar, so that no rule can speak of it.
    pub is_foreign: bool,
}

/// Which of an instruction's `args` are ids.
#[derive(Clone, Copy)]
pub(super) enum Operands {
    /// So many at the start, and no others.
    Leading(u16),
    /// A part of the module's list.
    Listed {
        start: u32,
        count: u16,
    },
    Unread,
}

impl<'a> Inst<'a> {
    /// What an id without a definition resolves to, and what faults of the whole module point at.
    pub const NONE: Inst<'static> = Inst {
        op: Op::Nop,
        row: None,
        name: "",
        at: 0,
        ty: 0,
        id: 0,
        args: &[],
        function: 0,
        block: 0,
        operands: Operands::Leading(0),
        is_foreign: false,
    };

    /// A missing word reads as 0, which is no id.
    pub fn arg(&self, index: usize) -> u32 {
        self.args.get(index).copied().unwrap_or(0)
    }

    pub fn args_from(&self, index: usize) -> &'a [u32] {
        self.args.get(index..).unwrap_or_default()
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.op, Op::Variable | Op::UntypedVariableKHR)
    }

    pub fn is_constant(&self) -> bool {
        self.op.is_constant() || matches!(self.op, Op::ConstantStringAMDX | Op::SpecConstantStringAMDX)
    }
}

impl fmt::Display for Inst<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_core = self.row.is_some_and(|row| row.opname == self.name);
        write!(out, "`{}{}`", if is_core { "Op" } else { "" }, self.name)
    }
}

/// The literal string at the start of `words`.
pub(in crate::spirv) fn text(words: &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The words that the literal string at the start of `words` takes, if it ends.
pub(super) fn text_words(words: &[u32]) -> Option<usize> {
    words.iter().position(|word| word.to_le_bytes().contains(&0)).map(|last| last + 1)
}

pub(super) struct Module<'a> {
    pub is_vulkan: bool,
    /// The minor version of SPIR-V.
    pub version: u8,
    pub features: Features,
    pub decorations: Decorations<'a>,
    pub functions: Vec<Function>,
    /// The first is [`Inst::NONE`].
    insts: Vec<Inst<'a>>,
    /// By id, the index of its definition.
    definitions: Vec<u32>,
    /// By the id of a type.
    facts: Vec<Facts>,
    operands: Vec<Id>,
    /// What any type holds. Few modules have the rarer things, and the others need not look for them.
    pub all_holds: Holds,
    /// What messages call some types.
    pub aliases: &'a [(Id, &'a str)],
}

/// Reading.
impl<'a> Module<'a> {
    /// Fails unless every instruction has the operands that the grammar gives it, and stands in its section.
    pub fn read(words: &'a [u32], options: &Options) -> Checked<Self> {
        let &[MAGIC_NUMBER, version, _, bound, 0, ..] = words else {
            fail!(Inst::NONE, "the module has no SPIR-V header");
        };
        let [0, minor, 1, 0] = version.to_le_bytes() else {
            fail!(Inst::NONE, "the module's version is malformed");
        };
        require!(minor <= options.target_env.spirv_version().1, Inst::NONE, "the target lacks SPIR-V 1.{minor}");
        require!(bound <= options.max_id.unwrap_or(0).max(MAX_BOUND), Inst::NONE, "the module has too many ids");

        let mut module = Module {
            is_vulkan: options.target_env != TargetEnv::Universal1_5,
            version: minor,
            features: Features::default(),
            decorations: Decorations::default(),
            functions: Vec::new(),
            insts: split(words)?,
            definitions: vec![0; bound as usize],
            facts: Vec::new(),
            operands: Vec::new(),
            all_holds: Holds::empty(),
            aliases: &[],
        };
        module.define_ids()?;
        module.features = Features::of(&module)?;
        module.read_operands()?;
        order::check(&module)?;
        module.decorations = Decorations::of(&module);
        module.facts = shapes::of_types(&module);
        module.all_holds |= module.facts.iter().map(|facts| facts.holds).collect();
        module.functions = calls::functions(&module)?;
        Ok(module)
    }

    fn define_ids(&mut self) -> Checked {
        for (index, inst) in (0..).zip(&self.insts) {
            if inst.id != 0 {
                let is_free = self.definitions.get(inst.id as usize) == Some(&0);
                need!(is_free, inst, "a result id of its own, below the module's bound");
                self.definitions[inst.id as usize] = index;
            }
        }
        // An unknown instruction defines whichever of its first two words nothing else does.
        for (index, inst) in (0..).zip(&mut self.insts).filter(|(_, inst)| inst.is_foreign) {
            let is_free = |&id: &Id| id != 0 && self.definitions.get(id as usize) == Some(&0);
            if let Some(position) = inst.args.iter().take(2).position(is_free) {
                (inst.ty, inst.id) = (if position == 1 { inst.args[0] } else { 0 }, inst.args[position]);
                self.definitions[inst.id as usize] = index;
            }
        }
        Ok(())
    }

    fn read_operands(&mut self) -> Checked {
        let mut reader = grammar::Reader::new(self.insts.len());
        for index in 1..self.insts.len() {
            if matches!(self.insts[index].operands, Operands::Unread) {
                self.insts[index] = reader.read(self, self.insts[index])?;
            }
            if self.insts[index].is_foreign {
                self.all_holds |= Holds::FOREIGN;
            }
        }
        self.operands = reader.into_ids();
        Ok(())
    }
}

fn split(words: &[u32]) -> Checked<Vec<Inst<'_>>> {
    let mut insts = Vec::with_capacity(words.len() / 4);
    insts.push(Inst::NONE);
    let (mut forms, mut at) = (Forms::default(), HEADER_WORDS);
    let (mut functions, mut blocks) = (0, 0);
    let (mut function, mut block) = (0, 0);
    while let Some(&first) = words.get(at) {
        let (form, length) = (forms.get(first as u16), first as usize >> 16);
        let mut inst = Inst { at: at as u32, is_foreign: form.is_none(), ..Inst::NONE };
        require!(length > 0 && at + length <= words.len(), inst, "an instruction has a wrong length");
        inst.args = &words[at + 1..at + length];
        at += length;
        if let Some(form) = form {
            (inst.op, inst.name, inst.row) = (form.row.opcode, form.row.opname, Some(form.row));
            (inst.ty, inst.id, inst.args) = match (form.has_type, form.has_result, inst.args) {
                (true, _, &[ty @ 1..=u32::MAX, id @ 1..=u32::MAX, ref rest @ ..]) => (ty, id, rest),
                (false, true, &[id @ 1..=u32::MAX, ref rest @ ..]) => (0, id, rest),
                (false, false, rest) => (0, 0, rest),
                _ => fail!(inst, "`Op{}` needs a result", form.row.opname),
            };
            inst.operands =
                form.leading_ids(inst.args.len()).map_or(Operands::Unread, |ids| Operands::Leading(ids as u16));
        }
        match inst.op {
            Op::Function => (functions, function) = (functions + 1, functions + 1),
            Op::Label => (blocks, block) = (blocks + 1, blocks + 1),
            Op::FunctionEnd => block = 0,
            _ => {}
        }
        insts.push(Inst { function, block, ..inst });
        if inst.op == Op::FunctionEnd {
            function = 0;
        }
    }
    Ok(insts)
}

/// Instructions and values.
impl<'a> Module<'a> {
    pub fn insts(&self) -> &[Inst<'a>] {
        &self.insts[1..]
    }

    /// Everything before the first function.
    pub fn declarations(&self) -> impl Iterator<Item = &Inst<'a>> {
        self.insts().iter().take_while(|inst| inst.function == 0)
    }

    pub fn bound(&self) -> usize {
        self.definitions.len()
    }

    pub fn def(&self, id: Id) -> &Inst<'a> {
        &self.insts[self.definitions.get(id as usize).map_or(0, |&index| index as usize)]
    }

    pub fn type_of(&self, value: Id) -> Id {
        self.def(value).ty
    }

    /// The ids that an instruction names, without its result and that one's type.
    pub fn operands<'m>(&'m self, inst: &Inst<'m>) -> &'m [Id] {
        match inst.operands {
            Operands::Leading(count) => &inst.args[..count.into()],
            Operands::Listed { start, count } => &self.operands[start as usize..][..count.into()],
            Operands::Unread => &[],
        }
    }

    /// Whether rules can speak of an instruction: neither it nor anything that it names is foreign.
    #[inline]
    pub fn is_understood(&self, inst: &Inst) -> bool {
        let is_foreign_type = |ty| self.holds(ty, Holds::FOREIGN);
        let is_foreign = |&id: &Id| self.def(id).is_foreign || is_foreign_type(id) || is_foreign_type(self.type_of(id));
        !self.all_holds.contains(Holds::FOREIGN)
            || !(inst.is_foreign || is_foreign_type(inst.ty) || self.operands(inst).iter().any(is_foreign))
    }

    /// The function that an instruction lies in.
    pub fn function_of(&self, inst: &Inst) -> Option<&Function> {
        self.functions.get((inst.function as usize).checked_sub(1)?)
    }

    pub fn slice(&self, range: &Range<usize>) -> &[Inst<'a>] {
        &self.insts()[range.clone()]
    }

    /// The bits of an integer constant that cannot be specialized.
    pub fn integer(&self, id: Id) -> Option<u64> {
        let constant = self.def(id);
        let is_fixed =
            matches!(constant.op, Op::Constant | Op::ConstantNull) && self.def(constant.ty).op == Op::TypeInt;
        is_fixed.then(|| u64::from(constant.arg(0)) | u64::from(constant.arg(1)) << 32)
    }

    pub fn is_negative(&self, id: Id) -> bool {
        let constant = self.def(id);
        constant.op == Op::Constant
            && self.shape(constant.ty).kind == shapes::SIGNED
            && constant.args.last().is_some_and(|&word| word >> 31 == 1)
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.features.has(capability)
    }

    pub fn is_logical(&self) -> bool {
        self.features.addressing == AddressingModel::Logical as u32
    }

    pub fn is_decorated(&self, id: Id, kind: Decoration) -> bool {
        self.decorations.find(id, None, kind).is_some()
    }

    pub fn is_non_semantic(&self, inst: &Inst) -> bool {
        matches!(inst.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
            && matches!(self.features.set(inst.arg(0)), Some(Set::DebugInfo | Set::Printf | Set::NonSemantic))
    }
}

/// A pointer type.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub storage: StorageClass,
    /// 0 if the pointer is untyped.
    pub pointee: Id,
}

/// Types.
impl Module<'_> {
    pub fn facts(&self, ty: Id) -> &Facts {
        self.facts.get(ty as usize).unwrap_or(&Facts::NONE)
    }

    pub fn shape(&self, ty: Id) -> Shape {
        self.facts(ty).shape
    }

    pub fn shape_of(&self, value: Id) -> Shape {
        self.shape(self.type_of(value))
    }

    /// Whether a type is, or has a part that is, one of these things.
    pub fn holds(&self, ty: Id, things: Holds) -> bool {
        self.facts(ty).holds.intersects(things)
    }

    pub fn pointer(&self, ty: Id) -> Option<Pointer> {
        let ty = self.def(ty);
        matches!(ty.op, Op::TypePointer | Op::TypeUntypedPointerKHR).then_some(())?;
        Some(Pointer { storage: StorageClass::from_u32(ty.arg(0))?, pointee: ty.arg(1) })
    }

    /// Where a variable lies, and the type of its contents.
    pub fn contents(&self, variable: &Inst) -> Option<Pointer> {
        let pointer = self.pointer(variable.ty).filter(|_| variable.is_variable())?;
        Some(if variable.op == Op::Variable { pointer } else { Pointer { pointee: variable.arg(1), ..pointer } })
    }

    /// The element of an array, and any other type itself.
    pub fn without_array(&self, ty: Id) -> Id {
        let array = self.def(ty);
        if matches!(array.op, Op::TypeArray | Op::TypeRuntimeArray) { array.arg(0) } else { ty }
    }

    /// The length of an array, if no specialization can change it.
    pub fn length(&self, ty: Id) -> Option<u64> {
        let array = self.def(ty);
        self.integer(array.arg(1)).filter(|_| array.op == Op::TypeArray)
    }

    pub fn is_block(&self, ty: Id) -> bool {
        self.is_decorated(ty, Decoration::Block) || self.is_decorated(ty, Decoration::BufferBlock)
    }
}
