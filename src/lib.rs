//! Compiles HLSL to binary Vulkan SPIR-V, with DXC's flags and bindings.
//!
//! [`compile`] turns a [`Source`] and [`Options`] into a [`Module`], with [`Diagnostic`]s. For many shaders, keep a
//! [`Compiler`] on each thread. The library does no I/O: includes come from an [`IncludeResolver`]. [`reflect`] describes
//! a module's interface, [`pack`] reads the packs that `hlspv build` makes, and `gen12` compiles SPIR-V for Intel GPUs.

#![warn(missing_docs)]

mod arena;
#[cfg(feature = "capi")]
mod capi;
mod diagnostic;
mod driver;
#[cfg(feature = "gen12")]
pub mod gen12;
#[cfg(feature = "ide")]
#[doc(hidden)]
pub mod ide;
mod interface;
mod ir;
mod limits;
mod lint;
mod lower;
mod opt;
mod options;
pub mod pack;
pub mod reflect;
mod sema;
mod sorting;
mod source;
mod spirv;
mod syntax;

pub use diagnostic::{Code, Fix, Label, Location, Report as Diagnostic, Severity, printable};
pub use driver::{CompileError, Compiler, Module, Outcome, Source, compile, disassemble};
#[cfg(feature = "ide")]
#[doc(hidden)]
pub use driver::{Listing, listing};
pub use options::{
    ArgumentError, Binding, Bindings, CommandLine, DebugInfo, Denormals, DiagnosticsFormat, Emit, LanguageVersion,
    LayoutRules, Optimization, Options, Profile, Register, RegisterShift, ShaderModel, Stage, TargetEnv, Warnings,
};
pub use source::{Include, IncludeResolver};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingPage;
