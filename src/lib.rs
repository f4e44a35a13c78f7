//! Compiles HLSL to binary Vulkan SPIR-V.
mod diagnostic;
mod limits;
mod sema;
mod source;
mod syntax;
