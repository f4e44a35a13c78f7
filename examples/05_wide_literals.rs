//! Shows how a literal operand becomes words. Needs no Vulkan driver.
//!
//! `cargo run --example 05_wide_literals`

use hlspv::{Options, Source};

/// No tool knows this opcode, so its operands are written without any check.
const OPCODE: u32 = 60001;

const SHADER: &str = "
using Tagged = vk::SpirvOpaqueType<60001, vk::Literal<vk::integral_constant<OPERAND> > >;
[[vk::ext_instruction(60002)]] Tagged make();
[numthreads(1, 1, 1)] void main() { make(); }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A literal is read as an unsigned number of its type's width. It takes as few 32-bit words as hold it, the low
    // word first, and zero takes one.
    for operand in ["uint, 0", "bool, true", "int, -1", "uint64_t, 7", "uint64_t, 0x100000002", "int64_t, -2"] {
        let mut options = Options::new("cs_6_0".parse()?);
        options.defines.push(("OPERAND".into(), operand.into()));
        let module = hlspv::compile(&Source::new("tagged.hlsl", SHADER), &options).into_result()?;

        // After a header of five words, each instruction starts with its length and its opcode. A type's id is next.
        let mut rest = &module.words()[5..];
        while let Some(&first) = rest.first() {
            let instruction = rest.split_off(..first as usize >> 16).ok_or("the module is cut short")?;
            if first & 0xFFFF == OPCODE {
                println!("{operand:<22} {:X?}", &instruction[2..]);
            }
        }
    }
    Ok(())
}

// It prints:
// uint, 0                [0]
// bool, true             [1]
// int, -1                [FFFFFFFF]
// uint64_t, 7            [7]
// uint64_t, 0x100000002  [2, 1]
// int64_t, -2            [FFFFFFFE, FFFFFFFF]
