//! Compiles HLSL to binary Vulkan SPIR-V.
mod diagnostic;
mod limits;
mod source;
mod syntax;
