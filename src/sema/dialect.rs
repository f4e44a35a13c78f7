//! The options that analysis depends on. It sees no others, but for the stage and the entry point.

use crate::diagnostic::Code;
use crate::options::{LanguageVersion, Options, ShaderModel, Stage, WarningLevel};
use crate::syntax::WarningPragmas;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Dialect {
    pub(super) language: LanguageVersion,
    pub(super) enable_16bit_types: bool,
    pub(super) row_major: bool,
    pub(super) is_library: bool,
    /// Shader Model 6.9 brings long vectors and the namespace `dx`.
    pub(super) since_6_9: bool,
    /// False if the flags turn `-Wconversion` off and no pragma turns it on. Engines silence thousands of these
    /// warnings, which are then not even worded.
    pub(super) warns_of_conversions: bool,
}

impl Dialect {
    pub fn of(options: &Options, pragmas: &WarningPragmas) -> Self {
        let &Options { language, enable_16bit_types, row_major, ref warnings, .. } = options;
        let warns_of_conversions =
            warnings.level(Code::Conversion) != WarningLevel::Ignore || pragmas.may_show(Code::Conversion);
        Dialect {
            language,
            enable_16bit_types,
            row_major,
            is_library: options.stage() == Stage::Library,
            since_6_9: options.shader_model() >= ShaderModel::new(6, 9),
            warns_of_conversions,
        }
    }
}
