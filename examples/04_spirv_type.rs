//! Uses types and instructions that HLSL lacks, by their names in SPIR-V. Needs no Vulkan driver.
//!
//! `cargo run --example 04_spirv_type`
//!
//! `#include <vk/spv.h>` gives a name to everything in SPIR-V's grammar. Opcodes and enumerants are constants, and each
//! instruction is a function whose template argument is the type of its result. The compiler declares the capabilities
//! and extensions that follow, and a wrong operand is an error at that argument.
//!
//! This shader brightens colors that take one byte for each channel, a type that HLSL cannot otherwise spell.

use hlspv::{Options, Source};

const SHADER: &str = "
#include <vk/spv.h>

// vk::SpirvType<Opcode, Size, Alignment, Operands...> is one OpType instruction. Its size and
// alignment, in bytes, lay it out in buffers.

// 1. A vk::Literal is written into the instruction as it stands: a width of 8 bits, and no sign.
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Byte = vk::SpirvType<spv::OpTypeInt, 1, 1, Word<8>, Word<0> >;

// 2. A type becomes that type's id.
using Byte4 = vk::SpirvType<spv::OpTypeVector, 4, 4, Byte, Word<4> >;

// 3. A vk::integral_constant becomes the id of a constant, as an array's length must be.
using Palette = vk::SpirvOpaqueType<spv::OpTypeArray, Byte4, vk::integral_constant<uint, 2> >;

RWStructuredBuffer<Byte4> colors;

[numthreads(1, 1, 1)]
void main() {
    // Such types have no operators. Instructions make and use their values.
    Palette both = spv::CompositeConstruct<Palette>(colors[0], colors[1]);
    // The grammar says that this index is a literal, and a constant takes the type that it needs.
    colors[2] = spv::IAdd<Byte4>(spv::CompositeExtract<Byte4>(both, 1), 16);
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::from_args(["-T", "cs_6_0", "-fspv-target-env=vulkan1.2"])?;
    let module = hlspv::compile(&Source::new("palette.hlsl", SHADER), &options).into_result()?;

    // The shader asks for no capability: the compiler saw the need.
    let words = ["OpCapability", "OpTypeInt", "OpTypeVector", "OpTypeArray", "OpComposite", "OpIAdd"];
    let matters = |line: &&str| words.iter().any(|word| line.contains(word));
    module.disassemble().lines().filter(matters).for_each(|line| println!("{line}"));

    let wrong = SHADER.replace("colors[0], colors[1]", "colors[0], 0.5");
    let outcome = hlspv::compile(&Source::new("palette.hlsl", &wrong), &options);
    outcome.diagnostics.iter().for_each(|error| println!("{error}"));
    Ok(())
}

// It prints:
// OpCapability Shader
// OpCapability Int8
// OpCapability StorageBuffer8BitAccess
// %5 = OpTypeInt 8 0
// %6 = OpTypeVector %5 4
// %13 = OpTypeInt 32 0
// %20 = OpTypeArray %6 %19
// %21 = OpCompositeConstruct %20 %15 %18
// %22 = OpCompositeExtract %6 %21 1
// %23 = OpIAdd %6 %22 %25
// palette.hlsl:22:64: error[E0402]: `OpCompositeConstruct` needs `Byte4` as its constituent (operand 2), not `float`
