//! Puts hlspv in the place of DXC's library, under an engine that knows only DXC. Needs no Vulkan driver.
//!
//! `cargo build --workspace && cargo run --example 14_dxc_library`
//!
//! Many engines do not start a compiler as a command. They load DXC's library, `dxcompiler`, and call it for each
//! shader. hlspv builds a library of the same name with the same interfaces, so moving such an engine means replacing
//! one file.
//!
//! The engine keeps its flags, and gets the bindings that it had. Direct3D has a `b0`, a `t0` and an `s0`, but a Vulkan
//! set has only one binding 0. So engines shift each class of register into a range of its own, as the flags here do.

// Nothing below names hlspv. hassle-rs is a wrapper that was written for DXC.
use hassle_rs::{Dxc, DxcIncludeHandler};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

const SHADER: &str = r#"
#include "frame.hlsli"

Texture2D scene : register(t0);
SamplerState filter : register(s0);

float4 tonemap(float2 uv : TEXCOORD) : SV_Target {
    float3 light = scene.Sample(filter, uv).rgb * exposure;
    return float4(light / (1 + light), 1);
}"#;

const FRAME: &str = "
cbuffer Frame : register(b0) {
    float exposure;
};";

const FLAGS: &str = "-spirv -fvk-t-shift 100 all -fvk-s-shift 200 all";

/// The engine serves headers from its own archive.
struct Archive;

impl DxcIncludeHandler for Archive {
    fn load_source(&mut self, path: String) -> Option<String> {
        println!("The engine is asked for {path}");
        path.ends_with("frame.hlsli").then(|| FRAME.into())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // An engine finds the library beside its program. Copy hlspv's there, and keep DXC's to go back to.
    let program = std::env::current_exe()?;
    let folder = program.ancestors().nth(2).ok_or("this program is not in Cargo's target folder")?;
    let dxc = Dxc::new(Some(folder.join(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}"))))?;
    let (compiler, library) = (dxc.create_compiler()?, dxc.create_library()?);

    let flags: Vec<_> = FLAGS.split(' ').collect();
    for text in [SHADER, &SHADER.replace("* exposure", "* exposur")] {
        let source = library.create_blob_with_encoding_from_str(text)?;
        let answer =
            match compiler.compile(&source, "tonemap.hlsl", "tonemap", "ps_6_0", &flags, Some(&mut Archive), &[]) {
                Ok(done) => compiler.disassemble(&done.get_result()?)?,
                Err((failed, _)) => failed.get_error_buffer()?,
            };
        // The bindings are DXC's. Errors have its form too, so an engine that parses them still finds their lines.
        let matters = |line: &&str| line.contains("Binding") || line.contains("error:");
        library.get_blob_as_string(&answer.into())?.lines().filter(matters).for_each(|line| println!("{line}"));
    }
    Ok(())
}

// It prints:
// The engine is asked for ./frame.hlsli
// OpDecorate %13 Binding 100
// OpDecorate %17 Binding 200
// OpDecorate %28 Binding 0
// The engine is asked for ./frame.hlsli
// tonemap.hlsl:8:51: error: unknown name `exposur` [E0301]
