//! Shows how a literal operand becomes words. Needs no Vulkan driver.
//!
//! `cargo run --example 05_wide_literals`
//!
//! A `vk::Literal` is read as an unsigned number of its type's width. It takes as few 32-bit words as hold it, the low
//! word first, and zero takes one. So one 64-bit literal may fill two operands.
//!
//! `OpTypeInt` takes two words, a width and a sign. The shader spells them in several ways, and widens a byte with
//! each type.

use hlspv::{Options, Source};

const SHADER: &str = "
#include <vk/spv.h>
template <typename T, T Value> using Words = vk::Literal<vk::integral_constant<T, Value> >;

// Two literals of one word each: 8 bits, and no sign. A small 64-bit value takes one word too.
using Unsigned = vk::SpirvType<spv::OpTypeInt, 1, 1, Words<uint64_t, 8>, Words<bool, false> >;

// One literal of two words: 8 in the low one, and 1 in the high one.
using Signed = vk::SpirvType<spv::OpTypeInt, 1, 1, Words<uint64_t, 0x100000008> >;

RWStructuredBuffer<int> numbers;

[numthreads(1, 1, 1)]
void main() {
    Signed low = spv::SConvert<Signed>(numbers[0]);
    numbers[1] = spv::SConvert<int>(low);
    numbers[2] = spv::UConvert<uint>(spv::Bitcast<Unsigned>(low));
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = hlspv::compile(&Source::new("words.hlsl", SHADER), &Options::new("cs_6_0".parse()?)).into_result()?;
    let matters = |line: &&str| ["OpTypeInt", "Convert", "OpBitcast"].iter().any(|word| line.contains(word));
    module.disassemble().lines().filter(matters).for_each(|line| println!("{line}"));
    Ok(())
}

// It prints:
// %5 = OpTypeInt 32 1
// %12 = OpTypeInt 32 0
// %15 = OpTypeInt 8 1
// %20 = OpTypeInt 8 0
// %16 = OpSConvert %15 %14
// %17 = OpSConvert %5 %16
// %21 = OpBitcast %20 %16
// %22 = OpUConvert %12 %21
// %23 = OpBitcast %5 %22
