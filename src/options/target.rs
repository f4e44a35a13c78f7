//! Stages, shader models, language versions and target environments.

use std::fmt;
use std::str::FromStr;

use super::ArgumentError;

/// A pipeline stage, or a library of several entry points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// `ps`.
    Pixel,
    /// `vs`.
    Vertex,
    /// `gs`.
    Geometry,
    /// `hs`: tessellation control.
    Hull,
    /// `ds`: tessellation evaluation.
    Domain,
    /// `cs`.
    Compute,
    /// `lib`. The stages that have no profile of their own occur only in a library.
    Library,
    /// `[shader("raygeneration")]`.
    RayGeneration,
    /// `[shader("intersection")]`.
    Intersection,
    /// `[shader("anyhit")]`.
    AnyHit,
    /// `[shader("closesthit")]`.
    ClosestHit,
    /// `[shader("miss")]`.
    Miss,
    /// `[shader("callable")]`.
    Callable,
    /// `ms`.
    Mesh,
    /// `as`: Vulkan's task stage.
    Amplification,
    /// `[shader("node")]`, in a work graph.
    Node,
}

/// A row for each [`Stage`], in its order, which is also that of `__SHADER_TARGET_STAGE`: its name in `[shader]`, its
/// profile's prefix, and the minor version of the first Shader Model 6 that has it.
const STAGES: [(Stage, &str, Option<&str>, u8); 16] = [
    (Stage::Pixel, "pixel", Some("ps"), 0),
    (Stage::Vertex, "vertex", Some("vs"), 0),
    (Stage::Geometry, "geometry", Some("gs"), 0),
    (Stage::Hull, "hull", Some("hs"), 0),
    (Stage::Domain, "domain", Some("ds"), 0),
    (Stage::Compute, "compute", Some("cs"), 0),
    (Stage::Library, "library", Some("lib"), 1),
    (Stage::RayGeneration, "raygeneration", None, 3),
    (Stage::Intersection, "intersection", None, 3),
    (Stage::AnyHit, "anyhit", None, 3),
    (Stage::ClosestHit, "closesthit", None, 3),
    (Stage::Miss, "miss", None, 3),
    (Stage::Callable, "callable", None, 3),
    (Stage::Mesh, "mesh", Some("ms"), 5),
    (Stage::Amplification, "amplification", Some("as"), 5),
    (Stage::Node, "node", None, 8),
];

impl Stage {
    /// The name that `[shader("...")]` gives it.
    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    /// What its profiles start with, such as `ps`.
    pub(crate) fn prefix(self) -> &'static str {
        STAGES[self as usize].2.unwrap_or("lib")
    }

    /// The stage that `[shader("...")]` names.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        STAGES.iter().find(|row| row.1 == name && row.0 != Self::Library).map(|row| row.0)
    }
}

/// The version in a profile. Later versions compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel {
    /// The 6 of 6.5.
    pub major: u8,
    /// The 5 of 6.5.
    pub minor: u8,
}

impl ShaderModel {
    pub(crate) const LATEST: Self = Self::new(6, 10);

    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A stage and a shader model. It parses from DXC's spelling, such as `ps_6_0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    /// The stage of the entry point.
    pub stage: Stage,
    /// The shader model.
    pub model: ShaderModel,
}

impl FromStr for Profile {
    type Err = ArgumentError;

    fn from_str(text: &str) -> Result<Self, ArgumentError> {
        let parse = || {
            let (prefix, version) = text.split_once('_')?;
            let &(stage, _, _, first_minor) = STAGES.iter().find(|row| row.2 == Some(prefix))?;
            let model = match version {
                // DXC promotes the profiles of Direct3D 10 and 11.
                "4_0" | "4_1" | "5_0" | "5_1" => ShaderModel::new(6, 0),
                "6_x" if stage == Stage::Library => ShaderModel::LATEST,
                _ => ShaderModel::new(6, version.strip_prefix("6_")?.parse().ok()?),
            };
            (model.minor >= first_minor && model <= ShaderModel::LATEST).then_some(Self { stage, model })
        };
        parse().ok_or_else(|| ArgumentError::new(format!("`{text}` is not a profile such as `ps_6_0` or `lib_6_3`")))
    }
}

/// A version of HLSL. Later versions compare greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LanguageVersion {
    /// FXC's language.
    V2016,
    /// Adds enums.
    V2017,
    /// Adds 16-bit types.
    V2018,
    /// Adds templates, operator overloading, bit-fields and short-circuiting.
    #[default]
    V2021,
    /// The next version, with C's literal types.
    V202x,
}

impl LanguageVersion {
    /// The value of `__HLSL_VERSION`.
    pub(crate) fn year(self) -> u32 {
        [2016, 2017, 2018, 2021, 2029][self as usize]
    }
}

/// The environment that will consume the module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TargetEnv {
    /// Vulkan 1.0, SPIR-V 1.0.
    #[default]
    Vulkan1_0,
    /// Vulkan 1.1, SPIR-V 1.3.
    Vulkan1_1,
    /// Vulkan 1.1 with `VK_KHR_spirv_1_4`.
    Vulkan1_1Spirv1_4,
    /// Vulkan 1.2, SPIR-V 1.5.
    Vulkan1_2,
    /// SPIR-V 1.5 without Vulkan's rules, so that a library can export functions.
    Universal1_5,
    /// Vulkan 1.3, SPIR-V 1.6.
    Vulkan1_3,
}

impl TargetEnv {
    /// The major and minor version of SPIR-V.
    pub fn spirv_version(self) -> (u8, u8) {
        (1, [0, 3, 4, 5, 5, 6][self as usize])
    }
}
