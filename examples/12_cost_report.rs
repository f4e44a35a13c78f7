//! Finds the line that makes a shader costly on Intel Gen12LP. Needs no Vulkan driver or GPU.
//!
//! `cargo run --example 12_cost_report`
//!
//! hlspv estimates the cycles that each line of a shader takes. Arithmetic is cheap, and waiting for a texture is dear.
//! It is dearest when one lookup needs the result of another, because the two waits cannot overlap.
//!
//! Cycles rank one version of a shader against another; they are not times. `hlspv gen report` shows the same figures
//! for a whole project, as a table, as JSON or as a page.

use hlspv::{Options, Source, gen12};

const SHADER: &str = "\
Texture2D<float4> offsets, colors;
SamplerState filter;
float4 main(float2 uv : TEXCOORD) : SV_Target {
    float2 bent = uv + BEND;
    float4 color = colors.Sample(filter, bent);
    return pow(color, 2.2);
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Is it cheaper to look an offset up, or to compute it?
    for bend in ["offsets.Sample(filter, uv).xy", "0.01 * sin(40 * uv.yx)"] {
        let mut options = Options::new("ps_6_0".parse()?);
        options.defines.push(("BEND".into(), bend.into()));
        let kernel = gen12::compile_hlsl(&Source::new("ripple.hlsl", SHADER), &options, &gen12::Options::default())?;

        // Look at spills first, then at the width: a shader drops to SIMD8 when 16 lanes overflow the 128 registers.
        let cost = kernel.statistics();
        println!("BEND is {bend}");
        println!("  SIMD{}, {} registers, {} spills", cost.simd, cost.registers, cost.spills);
        println!("  {} instructions, {} cycles, messages {:?}", cost.instructions, cost.cycles, cost.messages_by_unit);

        // Cycles are an estimate for one thread on its own, so a wait counts in full, against the line that is waited
        // for. Hardware hides some of it behind other threads. Use them to compare, not to predict a frame's time.
        let instructions = kernel.instructions();
        for (text, line) in SHADER.lines().zip(1..).skip(3).take(3) {
            let own = instructions.iter().filter(|inst| inst.location.is_some_and(|(_, at)| at == line));
            println!("  {:>5.0} {text}", own.map(|inst| inst.cycles).sum::<f64>());
        }
    }
    Ok(())
}

// It prints:
// BEND is offsets.Sample(filter, uv).xy
//   SIMD16, 12 registers, 0 spills
//   27 instructions, 1790 cycles, messages {"render_target": 1, "sampler": 2}
//     794     float2 bent = uv + BEND;
//     784     float4 color = colors.Sample(filter, bent);
//      98     return pow(color, 2.2);
// BEND is 0.01 * sin(40 * uv.yx)
//   SIMD16, 12 registers, 0 spills
//   32 instructions, 1054 cycles, messages {"render_target": 1, "sampler": 1}
//      64     float2 bent = uv + BEND;
//     784     float4 color = colors.Sample(filter, bent);
//      98     return pow(color, 2.2);
