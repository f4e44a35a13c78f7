//! The capabilities, extensions and instruction sets that a module declares, and what they allow.

use std::fmt;

use rspirv::dr::Operand as Enumerant;
use rspirv::grammar::{self, ExtInstOp, INSTRUCTION_TABLE, InstructionTable};
use rspirv::spirv::{self as spv, AddressingModel, Capability, MemoryModel, Op};

use super::Checked;
use super::module::{Id, Inst, Module, text};
use super::wording::{either, list};

/// The extensions that SPIR-V 1.3, 1.4, 1.5 and 1.6 took in.
const ABSORBED: [&[&str]; 4] = [
    &[
        "SPV_KHR_16bit_storage",
        "SPV_KHR_device_group",
        "SPV_KHR_multiview",
        "SPV_KHR_shader_draw_parameters",
        "SPV_KHR_storage_buffer_storage_class",
        "SPV_KHR_variable_pointers",
    ],
    &[
        "SPV_GOOGLE_decorate_string",
        "SPV_GOOGLE_hlsl_functionality1",
        "SPV_KHR_float_controls",
        "SPV_KHR_no_integer_wrap_decoration",
    ],
    &[
        "SPV_EXT_descriptor_indexing",
        "SPV_EXT_physical_storage_buffer",
        "SPV_KHR_8bit_storage",
        "SPV_KHR_physical_storage_buffer",
        "SPV_KHR_vulkan_memory_model",
    ],
    &[
        "SPV_EXT_demote_to_helper_invocation",
        "SPV_KHR_integer_dot_product",
        "SPV_KHR_non_semantic_info",
        "SPV_KHR_terminate_invocation",
    ],
];

/// Extensions that are written against a later minor version than 0.
const BASED_ON: &[(&str, u8)] = &[
    ("SPV_KHR_vulkan_memory_model", 3),
    ("SPV_QCOM_cooperative_matrix_conversion", 3),
    ("SPV_EXT_mesh_shader", 4),
    ("SPV_EXT_shader_invocation_reorder", 4),
    ("SPV_KHR_opacity_micromap", 4),
    ("SPV_KHR_workgroup_memory_explicit_layout", 4),
    ("SPV_NV_cluster_acceleration_structure", 4),
    ("SPV_NV_linear_swept_spheres", 4),
    ("SPV_NV_shader_invocation_reorder", 4),
    ("SPV_QCOM_image_processing", 4),
    ("SPV_QCOM_image_processing2", 4),
];

/// Core capabilities that no version of Vulkan has.
const NOT_IN_VULKAN: &[Capability] = {
    use Capability::*;
    &[
        Addresses,
        AtomicStorage,
        BlockingPipesALTERA,
        DeviceEnqueue,
        Float16Buffer,
        GenericPointer,
        ImageBasic,
        ImageMipmap,
        ImageReadWrite,
        ImageRect,
        Kernel,
        Linkage,
        LiteralSampler,
        NamedBarrier,
        Pipes,
        PipeStorage,
        SampledRect,
        SubgroupDispatch,
        UniformDecoration,
        Vector16,
    ]
};

/// Ends a message about something that the grammar lacks.
pub(super) const UNLESS_NEW: &str = "; if it is new, declare its extension with `vk::ext_extension`";

/// An extended instruction set.
#[derive(Clone, Copy)]
pub(super) enum Set {
    Glsl,
    DebugInfo,
    Printf,
    /// Any operands are right, if they are ids.
    NonSemantic,
    /// Only the grammar's rows are checked.
    Tabled(&'static InstructionTable<ExtInstOp>),
    Unchecked,
}

impl Set {
    fn named(name: &str) -> Option<Set> {
        Some(match name {
            "GLSL.std.450" => Set::Glsl,
            "NonSemantic.Shader.DebugInfo.100" => Set::DebugInfo,
            "NonSemantic.DebugPrintf" => Set::Printf,
            _ if name.starts_with("NonSemantic.") => Set::NonSemantic,
            "SPV_AMD_gcn_shader" => Set::Tabled(&grammar::SPV_AMD_GCN_SHADER_INSTRUCTION_TABLE),
            "SPV_AMD_shader_ballot" => Set::Tabled(&grammar::SPV_AMD_SHADER_BALLOT_INSTRUCTION_TABLE),
            "SPV_AMD_shader_trinary_minmax" => Set::Tabled(&grammar::SPV_AMD_SHADER_TRINARY_MINMAX_INSTRUCTION_TABLE),
            "SPV_AMD_shader_explicit_vertex_parameter" => {
                Set::Tabled(&grammar::SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER_INSTRUCTION_TABLE)
            }
            "OpenCL.std" | "OpenCL.DebugInfo.100" | "DebugInfo" | "TOSA.001000.1" | "Arm.MotionEngine.100" => {
                Set::Unchecked
            }
            _ => return None,
        })
    }

    pub fn table(self) -> Option<&'static InstructionTable<ExtInstOp>> {
        match self {
            Set::Glsl => Some(&grammar::GLSL_STD_450_INSTRUCTION_TABLE),
            Set::DebugInfo => Some(&grammar::NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE),
            Set::Tabled(table) => Some(table),
            Set::Printf | Set::NonSemantic | Set::Unchecked => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Features {
    pub addressing: u32,
    pub has_vulkan_memory_model: bool,
    version: u8,
    /// Those that are declared, and all that they imply.
    capabilities: Vec<Capability>,
    extensions: Vec<String>,
    sets: Vec<(Id, Set)>,
}

impl Features {
    pub fn of(module: &Module) -> Checked<Features> {
        let mut features = Features { version: module.version, ..Features::default() };
        let head = module.insts().iter().take_while(|inst| inst.op != Op::EntryPoint && !inst.op.is_type());
        for inst in head.clone() {
            match inst.op {
                Op::Capability => Capability::from_u32(inst.arg(0)).into_iter().for_each(|known| features.add(known)),
                Op::Extension => features.extensions.push(text(inst.args)),
                Op::MemoryModel => {
                    features.addressing = inst.arg(0);
                    features.has_vulkan_memory_model = inst.arg(1) == MemoryModel::Vulkan as u32;
                }
                _ => {}
            }
        }
        for inst in head {
            match inst.op {
                Op::Capability => features.check_capability(module, inst)?,
                Op::Extension => {
                    let name = text(inst.args);
                    let since = BASED_ON.iter().find(|row| row.0 == name).map_or(0, |row| row.1);
                    features.require_version(inst, &format_args!("the extension `{name}`"), since)?;
                }
                Op::ExtInstImport => features.import(module, inst)?,
                Op::MemoryModel => features.check_memory_model(module, inst)?,
                _ => {}
            }
        }
        Ok(features)
    }

    fn add(&mut self, capability: Capability) {
        if !self.has(capability) {
            self.capabilities.push(capability);
            Enumerant::Capability(capability).required_capabilities().into_iter().for_each(|implied| self.add(implied));
        }
    }

    fn check_capability(&self, module: &Module, inst: &Inst) -> Checked {
        let Some(capability) = Capability::from_u32(inst.arg(0)) else { return Ok(()) };
        let is_missing = NOT_IN_VULKAN.contains(&capability)
            || capability == Capability::Groups && !self.has_extension("SPV_AMD_shader_ballot");
        require!(!(module.is_vulkan && is_missing), inst, "Vulkan does not have the capability `{capability:?}`");
        let companion = match capability {
            Capability::BindlessTextureNV => Some(Op::SamplerImageAddressingModeNV),
            Capability::GraphARM => Some(Op::GraphEntryPointARM),
            _ => None,
        };
        if let Some(op) = companion.filter(|&op| module.insts().iter().all(|inst| inst.op != op)) {
            fail!(inst, "the capability `{capability:?}` needs an `Op{op:?}`, which HLSL cannot write");
        }
        let has_model = capability != Capability::CooperativeMatrixKHR || self.has(Capability::VulkanMemoryModel);
        require!(has_model, inst, "cooperative matrices need the capability `VulkanMemoryModel`");
        Ok(())
    }

    fn import(&mut self, module: &Module, inst: &Inst) -> Checked {
        let name = text(inst.args);
        let set = Set::named(&name);
        require!(
            set.is_some() || self.is_newer_than_grammar(module),
            inst,
            "no instruction set is named `{name}`{UNLESS_NEW}"
        );
        if matches!(set, Some(Set::DebugInfo | Set::Printf | Set::NonSemantic)) {
            self.require_extension(inst, &format_args!("`{name}`"), &["SPV_KHR_non_semantic_info"])?;
        }
        self.sets.push((inst.id, set.unwrap_or(Set::Unchecked)));
        Ok(())
    }

    fn check_memory_model(&self, module: &Module, inst: &Inst) -> Checked {
        let agrees = self.has_vulkan_memory_model || !self.has(Capability::VulkanMemoryModel);
        require!(agrees, inst, "the capability `VulkanMemoryModel` needs that memory model");
        let allowed = [AddressingModel::Logical as u32, AddressingModel::PhysicalStorageBuffer64 as u32];
        require!(!module.is_vulkan || allowed.contains(&self.addressing), inst, "Vulkan lacks this addressing model");
        Ok(())
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability)
    }

    /// Whether the module declares an extension, or has a version that took it in.
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|declared| declared == name)
            || (3..=self.version).zip(ABSORBED).any(|(_, names)| names.contains(&name))
    }

    pub fn set(&self, id: Id) -> Option<Set> {
        self.sets.iter().find(|row| row.0 == id).map(|row| row.1)
    }

    /// Passes if there are no `choices`, as the next one does.
    pub fn require_capability(&self, inst: &Inst, what: &dyn fmt::Display, choices: &[Capability]) -> Checked {
        let is_met = choices.is_empty() || choices.iter().any(|&capability| self.has(capability));
        require!(is_met, inst, "{what} needs the capability {}", either(choices));
        Ok(())
    }

    pub fn require_extension(&self, inst: &Inst, what: &dyn fmt::Display, choices: &[&str]) -> Checked {
        let is_met = choices.is_empty() || choices.iter().any(|name| self.has_extension(name));
        let names = choices.iter().map(|name| format!("`{name}`"));
        require!(is_met, inst, "{what} needs the extension {}", list(names, "or"));
        Ok(())
    }

    pub fn require_version(&self, inst: &Inst, what: &dyn fmt::Display, minor: u8) -> Checked {
        require!(self.version >= minor, inst, "{what} needs SPIR-V 1.{minor}, which `-fspv-target-env` can select");
        Ok(())
    }

    /// Whether the module has an opcode or an extension that the grammar lacks. Then a number or a name that the
    /// grammar lacks too is taken for a part of that extension, and not for a mistake. This is slow, and seldom asked.
    pub fn is_newer_than_grammar(&self, module: &Module) -> bool {
        /// Khronos has given out no larger number for an enumerant.
        const NUMBERS: u32 = 8192;
        let enumerants = (0..NUMBERS).flat_map(|number| {
            [
                Capability::from_u32(number).map(Enumerant::Capability),
                spv::Decoration::from_u32(number).map(Enumerant::Decoration),
                spv::ExecutionMode::from_u32(number).map(Enumerant::ExecutionMode),
            ]
        });
        let mut known: Vec<&str> = enumerants.flatten().flat_map(|enumerant| enumerant.required_extensions()).collect();
        known.extend(INSTRUCTION_TABLE.iter().flat_map(|row| row.extensions).chain(ABSORBED.into_iter().flatten()));
        module.insts().iter().any(|inst| inst.row.is_none())
            || self.extensions.iter().any(|name| !known.contains(&name.as_str()) && Set::named(name).is_none())
    }
}
