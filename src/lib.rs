//! Compiles HLSL to binary Vulkan SPIR-V.
#[cfg(feature = "capi")]
mod capi;
mod diagnostic;
mod driver;
#[cfg(feature = "gen12")]
pub mod gen12;
#[cfg(feature = "lsp")]
#[doc(hidden)]
pub mod ide;
mod interface;
mod ir;
mod limits;
mod lint;
mod lower;
mod opt;
mod options;
pub mod reflect;
mod sema;
mod source;
mod spirv;
mod syntax;

pub use diagnostic::{Fix, Label, Location, Report as Diagnostic, Severity};
pub use driver::{CompileError, Compiler, Module, Outcome, Source, compile};
pub use options::{
    ArgumentError, Binding, Bindings, CommandLine, DebugInfo, Denormals, DiagnosticsFormat, Emit, LanguageVersion,
    LayoutRules, Optimization, Options, Profile, Register, RegisterShift, ShaderModel, Stage, TargetEnv, Warnings,
};
pub use source::IncludeResolver;
