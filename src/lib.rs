//! Compiles HLSL to binary Vulkan SPIR-V.
