//! SPIR-V's grammar as inline SPIR-V needs it: rspirv's tables by name, and what they leave out about operands.

mod kinds;
mod operands;

use rspirv::grammar::{ExtInstOp, INSTRUCTION_TABLE, InstructionTable, LogicalOperand, OperandKind, ext_inst_table};

pub(crate) use self::kinds::{Enumerant, Kind};
pub(crate) use self::operands::{Expected, Role};
use super::{Op, spv};

/// Each extended instruction set: the prefix that Khronos's headers give its names, and the name that imports it.
const SETS: [(&str, &str); 15] = [
    ("GLSLstd450", "GLSL.std.450"),
    ("AMD_gcn_shader", "SPV_AMD_gcn_shader"),
    ("AMD_shader_ballot", "SPV_AMD_shader_ballot"),
    ("AMD_shader_explicit_vertex_parameter", "SPV_AMD_shader_explicit_vertex_parameter"),
    ("AMD_shader_trinary_minmax", "SPV_AMD_shader_trinary_minmax"),
    ("ArmMotionEngine", "Arm.MotionEngine.100"),
    ("DebugInfo", "DebugInfo"),
    ("NonSemanticClspvReflection", "NonSemantic.ClspvReflection"),
    ("NonSemanticDebugBreak", "NonSemantic.DebugBreak"),
    ("NonSemanticDebugPrintf", "NonSemantic.DebugPrintf"),
    ("NonSemanticShaderDebugInfo100", "NonSemantic.Shader.DebugInfo.100"),
    ("NonSemanticVkspReflection", "NonSemantic.VkspReflection"),
    ("OpenCLDebugInfo100", "OpenCL.DebugInfo.100"),
    ("OpenCLstd", "OpenCL.std"),
    ("TOSA", "TOSA.001000.1"),
];

/// The names that instructions had before they were promoted, which their extensions still use.
const FORMER_NAMES: [(&str, Op); 12] = {
    macro_rules! named {
        ($($name:ident)*) => { [$((stringify!($name), Op::$name)),*] };
    }
    named! {
        SDotKHR UDotKHR SUDotKHR SDotAccSatKHR UDotAccSatKHR SUDotAccSatKHR TypeCooperativeVectorNV
        GroupNonUniformPartitionNV ReportIntersectionNV TypeAccelerationStructureNV RayQueryGetClusterIdNV
        DemoteToHelperInvocationEXT
    }
};

/// An extended instruction set that the grammar describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Set(u8);

impl Set {
    pub fn all() -> impl Iterator<Item = Set> {
        (0..SETS.len() as u8).map(Set)
    }

    pub fn imported_as(name: &str) -> Option<Set> {
        Set::all().find(|set| set.import() == name)
    }

    pub fn name(self) -> &'static str {
        SETS[usize::from(self.0)].0
    }

    pub fn import(self) -> &'static str {
        SETS[usize::from(self.0)].1
    }

    fn table(self) -> &'static InstructionTable<ExtInstOp> {
        ext_inst_table(self.import()).expect("the table lists rspirv's sets")
    }
}

/// An instruction that the grammar describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instruction {
    pub set: Option<Set>,
    /// The opcode, or the number within the set.
    pub number: u32,
}

/// What the rows of core and of extended instructions have in common.
pub(crate) struct Row {
    /// Without `Op`.
    pub name: &'static str,
    pub capabilities: &'static [spv::Capability],
    pub extensions: &'static [&'static str],
    operands: &'static [LogicalOperand],
}

macro_rules! row {
    ($row:expr) => {{
        let row = $row;
        Row { name: row.opname, capabilities: row.capabilities, extensions: row.extensions, operands: row.operands }
    }};
}

impl Instruction {
    /// The instructions of a set, or with `None` the core ones, with their names.
    pub fn all(set: Option<Set>) -> impl Iterator<Item = (&'static str, Instruction)> {
        let core = set.is_none().then(|| INSTRUCTION_TABLE.iter().map(|row| (row.opname, row.opcode as u32)));
        let extended = set.map(|set| set.table().iter().map(|row| (row.opname, row.opcode.into())));
        let rows = core.into_iter().flatten().chain(extended.into_iter().flatten());
        rows.map(move |(name, number)| (name, Instruction { set, number }))
    }

    pub fn named(set: Option<Set>, name: &str) -> Option<Instruction> {
        let former = || FORMER_NAMES.iter().find(|row| set.is_none() && row.0 == name);
        let current = Instruction::all(set).find(|row| row.0 == name).map(|row| row.1);
        current.or_else(|| former().map(|&(_, op)| Instruction { set, number: op as u32 }))
    }

    /// `import` is empty for a core instruction.
    pub fn numbered(import: &str, number: u32) -> Option<Instruction> {
        if import.is_empty() {
            return Op::from_u32(number).map(|_| Instruction { set: None, number });
        }
        let set = Set::imported_as(import)?;
        set.table().lookup_opcode(number).map(|_| Instruction { set: Some(set), number })
    }

    /// `None` for an extended instruction.
    pub fn op(self) -> Option<Op> {
        Op::from_u32(self.number).filter(|_| self.set.is_none())
    }

    pub fn row(self) -> Row {
        const KNOWN: &str = "an instruction is made only from a row";
        match self.set {
            None => row!(INSTRUCTION_TABLE.lookup_opcode(self.number).expect(KNOWN)),
            Some(set) => row!(set.table().lookup_opcode(self.number).expect(KNOWN)),
        }
    }

    /// Whether it gives a value. The sets that only inform tools give none.
    pub fn has_result(self) -> bool {
        match self.set {
            None => self.row().operands.iter().any(|operand| operand.kind == OperandKind::IdResultType),
            Some(set) => !set.name().starts_with("NonSemantic") && !set.name().contains("DebugInfo"),
        }
    }

    /// If it cannot stand in the middle of a function, the rest of a sentence that says so.
    pub fn misplacement(self) -> Option<String> {
        use Op::*;
        let has = |kind| self.row().operands.iter().any(|operand| operand.kind == kind);
        let is_declaration = has(OperandKind::IdResult) && !has(OperandKind::IdResultType)
            || matches!(self.op()?, GraphEntryPointARM | AsmINTEL | ConstantFunctionPointerINTEL)
            || matches!(
                self.op()?,
                ConditionalExtensionINTEL | ConditionalEntryPointINTEL | ConditionalCapabilityINTEL
            )
            || self.row().name.ends_with("ContinuedINTEL");
        let advice = self.replacement().map(|replacement| format!("; use {replacement}"));
        let advice = advice.or(is_declaration.then(Default::default))?;
        Some(format!("cannot stand among a function's instructions{advice}"))
    }

    fn replacement(self) -> Option<&'static str> {
        use Op::*;
        Some(match self.op()? {
            Capability => "`vk::ext_capability`",
            Extension => "`vk::ext_extension`",
            ExecutionMode | ExecutionModeId => "`vk::ext_execution_mode`",
            ExtInstImport => "the name of the set in `vk::ext_instruction`",
            Phi | LoopMerge | SelectionMerge | Label | Branch | BranchConditional | Switch | Return | ReturnValue => {
                "HLSL's own control flow"
            }
            Function | FunctionParameter | FunctionEnd | EntryPoint => "an HLSL function",
            String => "a string as the operand",
            Source | SourceContinued | SourceExtension | Name | MemberName | ModuleProcessed => "`-fspv-debug`",
            MemoryModel => "`-fspv-use-vulkan-memory-model`",
            _ if self.row().name.starts_with("Type") => "`vk::SpirvType`",
            op if op.is_annotation() => "`vk::ext_decorate`",
            _ => return None,
        })
    }
}

/// `OpIAdd`, or for an extended instruction `Sqrt`.
impl std::fmt::Display for Instruction {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}{}", if self.set.is_none() { "Op" } else { "" }, self.row().name)
    }
}
