//! The capabilities and extensions that a module declares.

use rspirv::dr::Operand as Enumerant;
use rustc_hash::FxHashSet;

use super::Writer;
use super::section::Section;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::spv::Capability;
use crate::ir::{Op, StringId};
use crate::options::TargetEnv;
use crate::source::Span;

/// Extensions that a minor version of SPIR-V took in.
const CORE_SINCE: &[(&str, u8)] = &[
    ("SPV_KHR_16bit_storage", 3),
    ("SPV_KHR_device_group", 3),
    ("SPV_KHR_multiview", 3),
    ("SPV_KHR_shader_draw_parameters", 3),
    ("SPV_KHR_storage_buffer_storage_class", 3),
    ("SPV_KHR_variable_pointers", 3),
    ("SPV_GOOGLE_decorate_string", 4),
    ("SPV_GOOGLE_hlsl_functionality1", 4),
    ("SPV_KHR_float_controls", 4),
    ("SPV_KHR_no_integer_wrap_decoration", 4),
    ("SPV_EXT_descriptor_indexing", 5),
    ("SPV_KHR_8bit_storage", 5),
    ("SPV_KHR_physical_storage_buffer", 5),
    ("SPV_KHR_vulkan_memory_model", 5),
    ("SPV_EXT_demote_to_helper_invocation", 6),
    ("SPV_KHR_integer_dot_product", 6),
    ("SPV_KHR_non_semantic_info", 6),
    ("SPV_KHR_terminate_invocation", 6),
];

/// Capabilities that older minor versions of SPIR-V lack even with an extension.
const FIRST_VERSION: &[(Capability, u8)] = &[
    (Capability::GroupNonUniform, 3),
    (Capability::VulkanMemoryModel, 3),
    (Capability::RayTracingKHR, 4),
    (Capability::MeshShadingEXT, 4),
    (Capability::WorkgroupMemoryExplicitLayoutKHR, 4),
];

#[derive(Default)]
pub(super) struct Features {
    /// Each with the first place that needs it.
    pub capabilities: Vec<(u32, Span)>,
    /// Sets of which one capability is needed. They wait, since something else may bring one.
    capability_choices: Vec<(Vec<Capability>, Span)>,
    extension_choices: Vec<(Vec<&'static str>, Span)>,
    /// Extensions that the source names.
    extensions: Vec<StringId>,
    /// Opcodes, decorations and so on whose rows in the grammar have been read.
    pub looked_up: FxHashSet<(Op, u32)>,
}

impl Features {
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.iter().any(|&(number, _)| number == capability as u32)
    }

    /// The declared capabilities that the grammar knows, and all that they imply.
    fn implied(&self) -> Vec<(Capability, Span)> {
        let known = self.capabilities.iter().filter_map(|&(number, span)| Some((Capability::from_u32(number)?, span)));
        let mut all: Vec<_> = known.collect();
        let mut visited = 0;
        while let Some(&(capability, span)) = all.get(visited) {
            // The grammar lists ray queries and pipelines for this one, but either will do, and one is declared.
            let is_either = capability == Capability::RayTraversalPrimitiveCullingKHR;
            for implied in Enumerant::Capability(capability).required_capabilities().into_iter().filter(|_| !is_either)
            {
                if !all.iter().any(|&(known, _)| known == implied) {
                    all.push((implied, span));
                }
            }
            visited += 1;
        }
        all
    }
}

/// Lower for the names of wider reach.
fn vendor_rank(name: &str) -> u8 {
    if name.starts_with("SPV_KHR_") {
        0
    } else if name.starts_with("SPV_EXT_") {
        1
    } else {
        2
    }
}

impl Writer<'_> {
    pub(super) fn need(&mut self, capability: Capability) {
        self.need_number(capability as u32);
    }

    fn need_number(&mut self, capability: u32) {
        if !self.features.capabilities.iter().any(|&(number, _)| number == capability) {
            self.features.capabilities.push((capability, self.span));
        }
    }

    /// Needs one of these capabilities, if there are any.
    pub(super) fn need_one_of(&mut self, capabilities: &[Capability]) {
        let for_vulkan = |&&capability: &&Capability| !matches!(capability, Capability::Kernel | Capability::Addresses);
        let usable: Vec<_> = capabilities.iter().filter(for_vulkan).copied().collect();
        match usable[..] {
            [] => {}
            _ if usable.contains(&Capability::Shader) || usable.contains(&Capability::Matrix) => {}
            [only] => self.need(only),
            _ => self.features.capability_choices.push((usable, self.span)),
        }
    }

    /// Needs one of these extensions, if there are any and the target's version has taken in none.
    pub(super) fn need_extension(&mut self, names: &[&'static str]) {
        if !names.is_empty() && !self.features.extension_choices.iter().any(|(known, _)| known == names) {
            self.features.extension_choices.push((names.to_vec(), self.span));
        }
    }

    /// What a row of the grammar asks for. An enabling capability brings its own extension.
    pub(super) fn need_row(&mut self, capabilities: &[Capability], extensions: &[&'static str]) {
        self.need_one_of(capabilities);
        if capabilities.is_empty() || capabilities.contains(&Capability::Shader) {
            self.need_extension(extensions);
        }
    }

    pub(super) fn need_listed(&mut self, capabilities: &[u32], extensions: &[StringId]) {
        for &capability in capabilities {
            self.need_number(capability);
        }
        for extension in extensions {
            if !self.features.extensions.contains(extension) {
                self.features.extensions.push(*extension);
            }
        }
    }

    /// `what` is the reason why the module is one for a linker, which Vulkan does not load.
    pub(super) fn need_linkage(&mut self, span: Span, what: &str) {
        self.need(Capability::Linkage);
        if self.options.target_env != TargetEnv::Universal1_5 {
            let error = Diagnostic::error(Code::InvalidEntryPoint, span, format!("Vulkan cannot load a module {what}"));
            self.diagnostics.push(error.help("for a module to link later, pass `-fspv-target-env=universal1.5`"));
        }
    }

    pub(super) fn need_version(&mut self, minor: u8, what: &str) {
        if self.version < minor {
            let target = ["vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2", "vulkan1.3"][usize::from(minor.max(3) - 3)];
            let error = Diagnostic::error(Code::TargetTooOld, self.span, format!("{what} needs SPIR-V 1.{minor}"));
            self.diagnostics.push(error.help(format!("pass `-fspv-target-env={target}` or a later one")));
        }
    }

    fn is_core(&self, extension: &str) -> bool {
        CORE_SINCE.iter().any(|&(name, minor)| name == extension && self.version >= minor)
    }

    /// Whether the capability can be declared under `-fspv-extension`.
    pub(super) fn is_allowed(&self, capability: Capability) -> bool {
        let extensions = Enumerant::Capability(capability).required_extensions();
        extensions.is_empty() || extensions.iter().any(|name| self.is_core(name) || self.options.allows_extension(name))
    }

    /// Settles every choice, and returns the declarations.
    pub(super) fn write_features(&mut self) -> Section {
        let last_span = self.span;
        self.choose_capabilities();
        let implied = self.features.implied();
        for &(capability, span) in &implied {
            self.span = span;
            self.need_extension(&Enumerant::Capability(capability).required_extensions());
            if let Some(&(_, minor)) = FIRST_VERSION.iter().find(|row| row.0 == capability) {
                self.need_version(minor, &format!("the capability `{capability:?}`"));
            }
        }
        self.span = last_span;
        let mut section = Section::default();
        for &(capability, _) in &self.features.capabilities {
            section.add(Op::Capability, &[capability]);
        }
        for extension in self.choose_extensions() {
            section.add_with_text(Op::Extension, &[], &extension);
        }
        section
    }

    fn choose_capabilities(&mut self) {
        for (choice, span) in std::mem::take(&mut self.features.capability_choices) {
            if self.features.implied().iter().any(|(capability, _)| choice.contains(capability)) {
                continue;
            }
            let rank = |&&capability: &&Capability| {
                let extensions = Enumerant::Capability(capability).required_extensions();
                let reach = extensions.iter().map(|name| vendor_rank(name)).min();
                // Ray queries ask the least of a device, and work in every stage.
                (!self.is_allowed(capability), reach, capability != Capability::RayQueryKHR)
            };
            if let Some(&best) = choice.iter().min_by_key(rank) {
                self.span = span;
                self.need(best);
            }
        }
    }

    fn choose_extensions(&mut self) -> Vec<String> {
        let mut chosen: Vec<String> =
            self.features.extensions.iter().map(|&name| self.module.strings[name].to_string()).collect();
        let mut choices = std::mem::take(&mut self.features.extension_choices);
        choices.sort_by_key(|(names, _)| names.len());
        for (names, span) in choices {
            if names.iter().any(|name| self.is_core(name) || chosen.iter().any(|known| known == name)) {
                continue;
            }
            let rank = |name: &&&str| (!self.options.allows_extension(name), vendor_rank(name));
            let Some(&best) = names.iter().min_by_key(rank) else { continue };
            let is_asked_for = self.options.vulkan_memory_model && best == "SPV_KHR_vulkan_memory_model"
                || self.options.ieee_strict && best == "SPV_KHR_float_controls"
                || self.options.debug.rich && best == "SPV_KHR_non_semantic_info";
            if !is_asked_for && !self.options.allows_extension(best) {
                let message = format!("this needs the extension `{best}`, which `-fspv-extension` does not list");
                let error = Diagnostic::error(Code::MissingExtension, span, message);
                self.diagnostics.push(error.help(format!("add `-fspv-extension={best}`")));
            }
            chosen.push(best.to_owned());
        }
        chosen
    }
}
