//! What to compile for and how: the typed options, and DXC's command line that spells them.

mod command_line;
mod flags;
mod spelling;
mod target;
#[cfg(test)]
mod tests;

use crate::diagnostic::{Code, known_flags};
pub use command_line::{ArgumentError, CommandLine, DiagnosticsFormat, Emit};
pub use target::{LanguageVersion, Profile, ShaderModel, Stage, TargetEnv};

/// Everything that affects the result of a compile. Start from [`Options::new`] or [`Options::from_args`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// `-T`. Only preprocessing can do without it.
    pub profile: Option<Profile>,
    /// `-E`. See [`Options::entry`].
    pub entry_point: Option<String>,
    /// `-fspv-entrypoint-name`: the name in `OpEntryPoint`, if it is not the function's.
    pub entry_point_name: Option<String>,
    /// `-D`, as name and replacement. The name of a function-like macro includes its parameters.
    pub defines: Vec<(String, String)>,
    /// `-I`, in search order.
    pub include_paths: Vec<String>,
    /// Leaves `__spirv__` and the macros of its version undefined, to preprocess as DXC does without `-spirv`.
    pub hide_spirv_macros: bool,
    /// `-HV`.
    pub language: LanguageVersion,
    /// `-enable-16bit-types`.
    pub enable_16bit_types: bool,
    /// `-Zpr`: matrices are row-major unless declared otherwise.
    pub row_major: bool,
    /// `-ignore-line-directives`.
    pub ignore_line_directives: bool,
    /// `-flegacy-macro-expansion`: the operands of `##` are expanded first, as FXC did.
    pub legacy_macro_expansion: bool,
    /// `-O0` to `-O3`.
    pub optimization: Optimization,
    /// `-Gis`: floating-point arithmetic is kept as written.
    pub ieee_strict: bool,
    /// `-ffinite-math-only`: no value is NaN or infinite.
    pub finite_math_only: bool,
    /// `-denorm`, for 32-bit floats.
    pub denormals: Denormals,
    /// `-fspv-target-env`.
    pub target_env: TargetEnv,
    /// `-fspv-extension`. Empty allows all. See [`Options::allows_extension`].
    pub extensions: Vec<String>,
    /// `-fspv-max-id`: the largest id bound allowed, if it is not SPIR-V's 0x3FFFFF.
    pub max_id: Option<u32>,
    /// `-fvk-use-*-layout`.
    pub layout: LayoutRules,
    /// How registers become descriptor bindings.
    pub bindings: Bindings,
    /// `-fvk-stage-io-order=alpha`: locations follow the semantics' alphabetical order.
    pub alphabetical_stage_io: bool,
    /// `-pack-optimized`: stage variables share locations where they fit.
    pub pack_signatures: bool,
    /// `-fvk-invert-y`.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`.
    pub dx_position_w: bool,
    /// `-fvk-support-nonzero-base-instance`.
    pub nonzero_base_instance: bool,
    /// `-fvk-support-nonzero-base-vertex`.
    pub nonzero_base_vertex: bool,
    /// `-fspv-use-legacy-buffer-matrix-order`: matrices in raw buffers are row-major.
    pub legacy_buffer_matrix_order: bool,
    /// `-fspv-reflect`: semantics, counters and HLSL type names are kept as decorations.
    pub reflect_decorations: bool,
    /// Whether to make a [`Module::reflection`](crate::Module::reflection). `--reflect` and `--host-structs` set it.
    pub reflection: bool,
    /// `-fspv-flatten-resource-arrays`.
    pub flatten_resource_arrays: bool,
    /// `-fspv-preserve-bindings`.
    pub preserve_bindings: bool,
    /// `-fspv-preserve-interface`.
    pub preserve_interface: bool,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-fspv-use-vulkan-memory-model`.
    pub vulkan_memory_model: bool,
    /// `-fspv-use-unknown-image-format`.
    pub unknown_image_format: bool,
    /// `-fspv-use-descriptor-heap`: heaps use `SPV_EXT_descriptor_heap` rather than descriptor arrays.
    pub descriptor_heap: bool,
    /// `-res-may-alias`: buffers and storage images may overlap in memory.
    pub resources_may_alias: bool,
    /// `-Qstrip_debug`: the module has no names. The flag also turns [`Options::debug`] off.
    pub strip_names: bool,
    /// `-Vd`: the finished module is not checked against the rules of SPIR-V and Vulkan.
    pub skip_validation: bool,
    /// `-Zi` and `-fspv-debug`.
    pub debug: DebugInfo,
    /// `-W...`.
    pub warnings: Warnings,
}

impl Options {
    /// The defaults, for one profile.
    pub fn new(profile: Profile) -> Self {
        Self { profile: Some(profile), ..Self::default() }
    }

    /// Reads DXC's arguments. Those that name input and output files are accepted and dropped.
    pub fn from_args(args: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, ArgumentError> {
        CommandLine::parse(args).map(|line| line.options)
    }

    /// The name of the entry function: `main` unless `-E` says otherwise.
    pub fn entry(&self) -> &str {
        self.entry_point.as_deref().unwrap_or("main")
    }

    /// The profile's stage. Without a profile, a library.
    pub fn stage(&self) -> Stage {
        self.profile.map_or(Stage::Library, |profile| profile.stage)
    }

    /// The profile's shader model. Without a profile, the latest.
    pub fn shader_model(&self) -> ShaderModel {
        self.profile.map_or(ShaderModel::LATEST, |profile| profile.model)
    }

    /// Whether `-fspv-extension` names this extension, alone or as one of the `KHR` ones.
    pub fn requests_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|listed| listed == name || listed == "KHR" && name.starts_with("SPV_KHR_"))
    }

    /// Whether the module may use this SPIR-V extension.
    pub fn allows_extension(&self, name: &str) -> bool {
        self.extensions.is_empty() || self.requests_extension(name)
    }
}

/// How hard to optimize.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimization {
    /// `-O0` or `-Od`: only what makes the module legal.
    None,
    /// `-O1`, `-O2` or `-O3`, which are the same.
    #[default]
    Full,
}

/// What happens to denormal floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denormals {
    /// The device chooses.
    #[default]
    Any,
    /// They are kept.
    Preserve,
    /// They become zero.
    FlushToZero,
}

/// The rules that place members in buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayoutRules {
    /// std140 and std430, with vectors aligned as their components.
    #[default]
    Relaxed,
    /// Strict std140 and std430.
    OpenGl,
    /// Direct3D's packing.
    DirectX,
    /// `VK_EXT_scalar_block_layout`.
    Scalar,
}

/// The flags that choose descriptor sets and bindings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bindings {
    /// `-fvk-{b,s,t,u}-shift`, in order. See [`Bindings::shift`].
    pub shifts: Vec<RegisterShift>,
    /// `-fvk-auto-shift-bindings`: shifts also apply to resources without a register.
    pub auto_shift: bool,
    /// `-fvk-bind-register`.
    pub registers: Vec<(Register, Binding)>,
    /// `-auto-binding-space`: the set of resources that name none.
    pub default_space: u32,
    /// `-fvk-bind-globals`.
    pub globals: Option<Binding>,
    /// `-fvk-bind-resource-heap`.
    pub resource_heap: Option<Binding>,
    /// `-fvk-bind-sampler-heap`.
    pub sampler_heap: Option<Binding>,
    /// `-fvk-bind-counter-heap`.
    pub counter_heap: Option<Binding>,
}

impl Bindings {
    /// What is added to registers of a class (`b`, `s`, `t` or `u`) in a space. The last flag that applies wins.
    pub fn shift(&self, class: char, space: u32) -> u32 {
        let applies = |shift: &&RegisterShift| shift.class == class && shift.space.is_none_or(|only| only == space);
        self.shifts.iter().rfind(applies).map_or(0, |shift| shift.amount)
    }
}

/// One `-fvk-*-shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterShift {
    /// `b`, `s`, `t` or `u`.
    pub class: char,
    /// What is added to the register's number.
    pub amount: u32,
    /// The space it applies to, or `None` for all.
    pub space: Option<u32>,
}

/// A Direct3D register, such as `register(t3, space1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    /// The letter, in lower case.
    pub class: char,
    /// The number after the letter.
    pub number: u32,
    /// The register space.
    pub space: u32,
}

/// A place in Vulkan's descriptor sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
}

/// The kinds of debug information to write. Names are written unless they are stripped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugInfo {
    /// File names.
    pub file: bool,
    /// The text of the files.
    pub source: bool,
    /// The line of each instruction.
    pub line: bool,
    /// The compiler's version and the command line.
    pub tool: bool,
    /// Scopes, types and variables, as `NonSemantic.Shader.DebugInfo.100`.
    pub rich: bool,
}

/// Which warnings are shown, and which stop the compile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warnings {
    /// `-no-warnings` or `-w`.
    pub suppress: bool,
    /// `-WX` or `-Werror`.
    pub as_errors: bool,
    /// What follows `-W` in each other flag, in order: `no-conversion`, `error=conversion`.
    pub flags: Vec<String>,
}

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WarningLevel {
    Ignore,
    Warn,
    Error,
}

impl Warnings {
    /// The names in the flags that no warning has.
    pub(crate) fn unknown_names(&self) -> impl Iterator<Item = &str> {
        let names = self.flags.iter().map(|flag| flag.strip_prefix("no-").unwrap_or(flag));
        let names =
            names.map(|name| name.strip_prefix("error=").or(name.strip_prefix("fatal-errors=")).unwrap_or(name));
        names.filter(|&name| known_flags().all(|known| known != name))
    }

    /// The fate of a warning.
    pub(crate) fn level(&self, code: Code) -> WarningLevel {
        let (mut shown, mut fatal) = (true, None);
        for flag in &self.flags {
            let (on, rest) = flag.strip_prefix("no-").map_or((true, flag.as_str()), |rest| (false, rest));
            match rest.strip_prefix("error=") {
                Some(rest) if code.answers_to(rest) => (shown, fatal) = (shown || on, Some(on)),
                None if code.answers_to(rest) || rest == "everything" => shown = on,
                _ => {}
            }
        }
        match fatal {
            Some(true) if shown => WarningLevel::Error,
            _ if !shown || self.suppress => WarningLevel::Ignore,
            None if self.as_errors && code.is_known_to_dxc() => WarningLevel::Error,
            _ => WarningLevel::Warn,
        }
    }
}
