//! Compiles a pixel shader and looks at the result. Needs no Vulkan driver.
//!
//! `cargo run --example 01_first_shader`
//!
//! A GPU's driver does not read HLSL. Vulkan takes SPIR-V, a list of simple instructions that name their results by
//! numbers such as `%10`. hlspv turns the one into the other.
//!
//! The profile, `ps_6_0`, says that `main` is a pixel shader, which runs once for each pixel. The words after its
//! colons are semantics: `COLOR` names an input that the vertex shader hands over, and `SV_Target` is the color that
//! is drawn.

use hlspv::{Options, Source};

const SHADER: &str = "
float4 main(float3 color : COLOR) : SV_Target {
    return float4(color * 0.5, 1);
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The name is only for messages: the library reads no files.
    let source = Source::new("dim.hlsl", SHADER);

    // The profile is the stage and the shader model. `Options::from_args(["-T", "ps_6_0"])` says the same.
    let options = Options::new("ps_6_0".parse()?);

    // An outcome holds warnings too. `into_result` keeps only the module, or the errors.
    let module = hlspv::compile(&source, &options).into_result()?;

    // These words go straight to `vkCreateShaderModule`.
    println!("The module starts with {:#010x}.", module.words()[0]);

    // Inputs and outputs have DXC's names, and the whole body is one multiplication.
    let matters = |line: &&str| ["OpEntryPoint", "OpName", "OpFMul"].iter().any(|word| line.contains(word));
    module.disassemble().lines().filter(matters).for_each(|line| println!("{line}"));
    Ok(())
}

// It prints:
// The module starts with 0x07230203.
// OpEntryPoint Fragment %1 "main" %9 %19
// OpName %1 "main"
// OpName %9 "in.var.COLOR"
// OpName %19 "out.var.SV_Target"
// %10 = OpFMul %6 %7 %12
